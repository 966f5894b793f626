// What Fission's main branch has for asynchronous invocation.
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { adminToken } from '../support/backend.ts';
import { fn, RawTenant, trigger } from '../support/fission.ts';
import { jobsOn } from '../support/queued-jobs.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: { TENANTRY_OPERATOR_PORT: '0' } });

const to = (name: string, more = {}) => ({
  function: { type: 'name', name, functionweights: null, ...more },
});
const idIn = ({ body }: { body: string }) => ({ id: JSON.parse(body).invocationId });
const defaults = { maxAttempts: 3, maxAgeSeconds: 86_400, onSuccess: null, onDead: null };

function described({ name }: RawTenant) {
  return server.admin.send(`{ function(namespace: "${name}", name: "f") {
    unsupportedFields jobSettings { maxAttempts maxAgeSeconds onSuccess onDead }
  } }`);
}

test('a job has the attempts, the age and the destinations of spec.invocation', async () => {
  const tenant = await new RawTenant(server).start({ poolsize: 0 });
  const invocation = {
    retry: { maxAttempts: 1 },
    maxAge: '1h30m0s',
    onSuccess: to('yes'),
    onFailure: to('no'),
  };
  const code = 'module.exports = async ({ request }) => ({ status: Number(request.query.status), body: "" })';
  await tenant.deploy('f', code, { invocation });
  for (const name of ['yes', 'no']) await tenant.deploy(name, answering('1'));
  const jobs = jobsOn(server, tenant.name);

  const good = await jobs.reaches(await jobs.enqueue('f', '/?status=200'), 'SUCCEEDED');
  const bad = await jobs.reaches(await jobs.enqueue('f', '/?status=500'), 'DEAD');
  expect(bad).toMatchObject({ attempts: [{ status: 500 }], maxAgeMs: 5_400_000 });
  expect(await jobs.of('yes')).toMatchObject([{ parentId: good.id }]);
  expect(await jobs.of('no')).toMatchObject([{ parentId: bad.id }]);
  expect((await described(tenant)).unsupportedFields).toEqual([]);
});

test('a setting of the API takes precedence until it is null again, and leaves the spec alone', async () => {
  const tenant = await new RawTenant(server).start({ poolsize: 0 });
  const invocation = { retry: { maxAttempts: 5 }, maxAge: '2h' };
  await tenant.deploy('f', answering('1'), { invocation });
  for (const [maxAttempts, shown] of [
    [9, 9],
    [null, 5],
  ]) {
    const input = { namespace: tenant.name, name: 'f', jobSettings: { maxAttempts } };
    await server.admin.change(op.UpdateFunctionDocument, input);
    expect((await described(tenant)).jobSettings).toMatchObject({ maxAttempts: shown, maxAgeSeconds: 7200 });
  }
  expect((await tenant.get(kinds.function, 'f')).spec.invocation).toEqual(invocation);
});

test.each([
  [{ retry: {} }, '', {}],
  [{ retry: { maxAttempts: 500 }, maxAge: '9000h' }, '', { maxAttempts: 100, maxAgeSeconds: 30 * 86_400 }],
  [
    { retry: { maxAttempts: 2, backoffBase: '1s', backoffCap: '1m', jitter: false } },
    'retry.backoffBase retry.backoffCap retry.jitter',
    { maxAttempts: 2 },
  ],
  [
    { onSuccess: { topic: { messageQueueType: 'statestore', topic: 'done' } }, onFailure: to('g') },
    'onSuccess',
    { onDead: 'g' },
  ],
  [
    { onSuccess: to('g', { alias: 'prod' }), onFailure: to('g', { version: 'g-v1' }) },
    'onFailure onSuccess',
    {},
  ],
  [{ retry: { maxAttempts: 0 }, maxAge: '2d', onSuccess: 'g' }, 'maxAge onSuccess retry.maxAttempts', {}],
  [{ retry: { maxAttempts: '2' }, maxAge: 60, onFailure: to('') }, 'maxAge onFailure retry.maxAttempts', {}],
])('of %j, what is not followed is named', async (invocation, named, followed) => {
  const tenant = await new RawTenant(server).start(false);
  await tenant.create(fn(tenant.name, 'f', { invocation }));
  expect(await described(tenant)).toEqual({
    unsupportedFields: (named.match(/\S+/g) ?? []).map((field) => `spec.invocation.${field}`),
    jobSettings: { ...defaults, ...followed },
  });
});

test('an async trigger makes a job of every request, unless its function refuses public ones', async () => {
  const tenant = await new RawTenant(server).start({ poolsize: 0 });
  const namespace = tenant.name;
  const url = await tenant.deploy('f', answering('1'), {}, { invocationMode: 'async' });
  const other = (name: string, invocationMode: string) =>
    trigger(namespace, name, { functionref: { name: 'f' }, invocationMode });
  await tenant.create(other('plain', ''), other('odd', 'later'));
  const inMode = (mode: string) => ({ headers: { 'x-fission-invoke-mode': mode } });

  for (const init of [{}, inMode('sync')]) {
    const answer = await call(url, init);
    expect(answer.status).toBe(202);
    await jobsOn(server, namespace).reaches(idIn(answer), 'SUCCEEDED');
  }
  const plain = `${server.routerUrl}/${namespace}/plain`;
  expect([(await call(plain)).status, (await call(plain, inMode('async'))).status]).toEqual([200, 403]);
  expect((await call(`${server.routerUrl}/${namespace}/odd`)).status).toBe(404);
  await expect.poll(() => tenant.lastError(kinds.httpTrigger, 'odd')).toContain('spec.invocationMode');

  const closing = { namespace, name: 'f', jobSettings: { allowPublic: false } };
  await server.admin.change(op.UpdateFunctionDocument, closing);
  expect((await call(url)).status).toBe(403);
});

test('the request of "fission fn test --async" makes a job on the operator port, with the admin token', async () => {
  const tenant = await new RawTenant(server).start({ poolsize: 0 });
  await tenant.deploy('f', answering('[context.request.method, context.request.url, context.request.body]'));
  const send = (headers: object) =>
    fetch(`${server.app.urls.operator}/fission-function/${tenant.name}/f/below?a=1`, {
      method: 'POST',
      headers: { 'x-fission-invoke-mode': 'async', 'content-type': 'text/plain', ...headers },
      body: 'hello',
    });
  expect((await send({})).status).toBe(401);

  const answer = await send({ authorization: `Bearer ${adminToken}` });
  const id = answer.headers.get('x-fission-invocation-id');
  expect([answer.status, await answer.json()]).toEqual([202, { invocationId: id }]);
  const jobs = jobsOn(server, tenant.name);
  const { body } = await jobs.service.answerOf(await jobs.reaches({ id }, 'SUCCEEDED'));
  expect(String(body)).toBe('POST,/below?a=1,hello');
});
