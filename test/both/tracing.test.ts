import { beforeAll, expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: { TENANTRY_OPERATOR_PORT: '0' } });
const namespace = uniqueName('tracing');
const trace = {
  traceparent: '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01',
  tracestate: 'vendor=1',
  'x-request-id': 'order-17',
};
const anyId = expect.stringMatching(/^[0-9a-f-]{36}$/);
const asInput = (headers: Record<string, string>) =>
  Object.entries(headers).map(([name, value]) => ({ name, value }));

beforeAll(async () => {
  await server.admin.onboard(namespace);
  const code = answering('JSON.stringify(context.request.headers)');
  await server.admin.deploy({ namespace, name: 'echo', code });
});

/** The headers that the function sees when `invokeFunction` is sent in a request with these. */
async function seenByInvocation(requestHeaders: object, input: object = {}) {
  const { body } = await call(`${server.admin.url}/graphql`, {
    method: 'POST',
    headers: { ...server.admin.headers, 'content-type': 'application/json', ...requestHeaders },
    body: JSON.stringify({
      query: String(op.InvokeFunctionDocument),
      variables: { input: { namespace, name: 'echo', ...input } },
    }),
  });
  return JSON.parse(JSON.parse(body).data.invokeFunction.invocation.body);
}

test.each([
  ['a public route', () => `${server.routerUrl}/${namespace}/echo`],
  ['/fn/', () => `${server.admin.url}/fn/${namespace}/echo`],
  ['the operator port', () => `${server.app.urls.operator}/fission-function/${namespace}/echo`],
])('a call through %s carries its trace and id to the function', async (_way, url) => {
  const response = await fetch(url(), { headers: { ...server.admin.headers, ...trace } });
  expect(await response.json()).toMatchObject(trace);
  expect(response.headers.get('x-request-id')).toBe('order-17');
});

test('invokeFunction passes on the trace and id of its request, and nothing else of it', async () => {
  const seen = await seenByInvocation({ ...trace, 'x-other': '1' });
  expect(seen).toMatchObject(trace);
  expect(seen).not.toHaveProperty('x-other');
  expect(seen).not.toHaveProperty('authorization');
});

test("the console's invoke does the same", async () => {
  const tenant = await server.admin.withNewToken(namespace);
  const { body } = await call(`${tenant.url}/console/api/functions/echo/invoke`, {
    method: 'POST',
    headers: { ...tenant.headers, 'content-type': 'application/json', ...trace },
    body: '{}',
  });
  const seen = JSON.parse(JSON.parse(body).response_raw);
  expect(seen).toMatchObject(trace);
  expect(seen).not.toHaveProperty('authorization');
});

test("a trace in the input replaces the request's, state included", async () => {
  const own = { traceparent: `00-${'1'.repeat(32)}-${'2'.repeat(16)}-00`, 'x-request-id': 'own' };
  const seen = await seenByInvocation(trace, { headers: asInput(own) });
  expect(seen).toMatchObject(own);
  expect(seen).not.toHaveProperty('tracestate');
});

test('over a WebSocket the trace travels in the input', async () => {
  const input = { namespace, name: 'echo', headers: asInput(trace) };
  const { data } = await server.admin.raw(op.InvokeFunctionDocument, { input }, 'ws');
  expect(JSON.parse(data.invokeFunction.invocation.body)).toMatchObject(trace);
});

test('a call with no usable id gets one, and no trace is made up', async () => {
  const seen = await seenByInvocation({ 'x-request-id': 'two words' });
  expect(seen['x-request-id']).toEqual(anyId);
  expect(seen).not.toHaveProperty('traceparent');
});
