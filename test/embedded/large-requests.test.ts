// Requests and answers that are too large to be worked on in one go, on every transport.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import * as op from '../generated/operations.ts';
import { type Api, call, type Transport } from '../support/api.ts';
import { sharedServer } from '../support/server.ts';
import { zip } from '../support/zip.ts';

const transports: Transport[] = ['http', 'sse', 'ws'];
const server = sharedServer({
  settings: {
    TENANTRY_MAX_BUFFERED_BYTES: String(32 * 2 ** 20),
    TENANTRY_MAX_ANSWER_BYTES: '10000000',
    TENANTRY_REQUESTS_PER_SECOND: '100000',
  },
});
let noisy: Api;
let quiet: Api;

/** Answers with its request's body and type, or with `?zeros=` zero bytes. */
const echo = `module.exports = async ({ request }) => ({
  status: 200,
  headers: { 'x-type': request.headers['content-type'] ?? '' },
  body: request.query.zeros ? Buffer.alloc(Number(request.query.zeros)) : request.body,
});`;

beforeAll(async () => {
  const signUp = async (name: string) => server.admin.withNewToken((await server.admin.onboard(name)).name);
  [noisy, quiet] = [await signUp('noisy'), await signUp('quiet')];
  for (const api of [noisy, quiet]) await api.deploy({ name: 'echo', code: echo });
});

const refusal = (code: string, text: string) => [
  { message: expect.stringContaining(text), extensions: { code } },
];
const invocation = (fields: string) =>
  `mutation ($input: InvokeFunctionInput!) { invokeFunction(input: $input) { invocation { ${fields} } userErrors { code message } } }`;
const zeros = (bytes: number) => ({ input: { name: 'echo', path: `/?zeros=${bytes}` } });
const post = (path: string, body: string, headers = {}) =>
  call(noisy.url + path, { method: 'POST', headers: { ...noisy.headers, ...headers }, body });
const nested = (depth: number) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));
const tooLong = 'x'.repeat(2 ** 21 + 1);

describe.each(transports)('over %s', (transport) => {
  test.each([
    ['1000 levels', '{ __typename }', { a: nested(1000) }],
    ['A key', '{ __typename }', { ['k'.repeat(2000)]: 1 }],
    ['Pass long values as variables', `{ __typename } #${tooLong}`, {}],
    ['The text of id', 'query ($id: ID!) { node(id: $id) { id } }', { id: tooLong }],
  ])('a refusal says "%s"', async (text, query, variables) => {
    expect((await noisy.raw(query, variables, transport)).errors).toMatchObject(refusal('TOO_LARGE', text));
  });

  test('an error does not repeat a long variable', async () => {
    const { errors } = await noisy.raw(invocation('status'), { input: { body: tooLong } }, transport);
    expect(errors).toMatchObject(refusal('BAD_USER_INPUT', '(2097153 characters)'));
  });

  test('a zip of megabytes is taken in base64 with line breaks', async () => {
    const archive = zip({ 'a.js': '1', 'data.bin': randomBytes(2_500_000) });
    const variables = { zip: archive.toString('base64').replace(/.{76}/g, '$&\r\n') };
    const query = 'query ($zip: String) { lintArchive(archiveBase64: $zip) { ok } }';
    expect(await noisy.raw(query, variables, transport)).toEqual({ data: { lintArchive: { ok: true } } });
  });

  test('any bytes go to a function and back in base64', async () => {
    const bodyBase64 = randomBytes(1_000_000).toString('base64');
    const input = { name: 'echo', bodyBase64 };
    const { data } = await noisy.raw(invocation('bodyBase64 headers { name value }'), { input }, transport);
    expect(data.invokeFunction.invocation.bodyBase64 === bodyBase64).toBe(true);
    expect(data.invokeFunction.invocation.headers).toContainEqual({
      name: 'x-type',
      value: 'application/octet-stream',
    });
  });

  test('an answer is measured after escaping', async () => {
    const { errors } = await noisy.raw(invocation('body'), zeros(2_000_000), transport);
    expect(errors).toMatchObject(refusal('TOO_LARGE', 'TENANTRY_MAX_ANSWER_BYTES'));
  });

  test("answers that do not fit a tenant's part together all come, one after another", async () => {
    const asked = [1, 2, 3].map(() => noisy.raw(invocation('body'), zeros(1_000_000), transport));
    for (const { data } of await Promise.all(asked))
      expect(data.invokeFunction.invocation.body.length).toBe(1_000_000);
  });

  test('a costly query has the answer of a cheap one, also once it is compiled', async () => {
    const query = 'query ($n: Int) { functions(first: $n) { nodes { name code httpTriggers { route } } } }';
    const cheap = await noisy.raw(query, { n: 1 }, transport);
    expect(cheap.errors).toBeUndefined();
    const costly = await Promise.all(
      Array.from({ length: 12 }, () => noisy.raw(query, { n: 1000 }, transport)),
    );
    expect(costly).toEqual(Array(12).fill(cheap));
  });
});

test.each(['sse', 'ws'] as const)('large events reach every subscriber over %s', async (transport) => {
  const name = `large-${transport}`;
  const query = `subscription { functionEvents(name: "${name}") { kind function { code } } }`;
  const subscribers = [1, 2].map(() => noisy.subscribe(query, {}, transport));
  for (const each of subscribers) await each.until(({ kind }) => kind === 'SYNCED');
  const code = '//'.padEnd(200_000, '.');
  await noisy.deploy({ name, code });
  for (const each of subscribers) await each.until((event) => event.function?.code === code);
  await noisy.change(op.DeleteFunctionDocument, { name });
  for (const each of subscribers) await each.until(({ kind }) => kind === 'DELETED');
});

test('a large answer is framed as a part too', async () => {
  const body = JSON.stringify({ query: invocation('body'), variables: zeros(100_000) });
  const answer = await post('/graphql', body, {
    'content-type': 'application/json',
    accept: 'multipart/mixed',
  });
  const [, json] = /\r\n\r\n(.*)\r\n-----\r\n$/.exec(answer.body);
  expect(JSON.parse(json).data.invokeFunction.invocation.body.length).toBe(100_000);
});

test("a tenant that does not read its large answer keeps its own next one waiting, and no other tenant's", async () => {
  const headers = { ...noisy.headers, 'content-type': 'application/json' };
  const unread = request(`${noisy.url}/graphql`, { method: 'POST', headers }).on('error', () => {});
  onTestFinished(() => void unread.destroy());
  await once(
    unread.end(JSON.stringify({ query: invocation('bodyBase64'), variables: zeros(7_400_000) })),
    'response',
  );
  const order: string[] = [];
  const own = noisy.raw(invocation('body'), zeros(100_000)).finally(() => order.push('own'));
  await quiet.send(invocation('body'), zeros(500_000));
  await noisy.send(invocation('body'), zeros(100));
  order.push('others');
  unread.destroy();
  expect((await own).errors).toBeUndefined();
  expect(order).toEqual(['others', 'own']);
});

test('a body is given in one way, and base64 must be that', async () => {
  for (const [input, text] of [
    [{ body: 'a', bodyBase64: 'YQ==' }, 'only one'],
    [{ bodyBase64: 'data:,a' }, 'not base64'],
  ]) {
    const { userErrors } = await noisy.send(invocation('status'), { input: { name: 'echo', ...input } });
    expect(userErrors).toEqual([{ code: 'INVALID', message: expect.stringContaining(text) }]);
  }
});

test('a form is small', async () => {
  const type = { 'content-type': 'application/x-www-form-urlencoded' };
  const answer = await post('/graphql', `query=${'+'.repeat(300_000)}`, type);
  expect(answer).toEqual({ status: 413, body: expect.stringContaining('Send JSON') });
});

test('a socket is closed for a ping that is over a limit, also before it has a credential', async () => {
  const socket = new WebSocket(`${noisy.url}/graphql`, 'graphql-transport-ws');
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'ping', payload: { a: Array(60_000).fill(0) } }));
  expect((await once(socket, 'close')).join()).toMatch(/^1009,.*TENANTRY_MAX_QUERY_TOKENS/);
});

describe('the console API', () => {
  const manyValues = JSON.stringify(Array(60_000).fill({}));

  test.each([
    ['/functions', manyValues, 'TENANTRY_MAX_QUERY_TOKENS'],
    ['/functions', JSON.stringify({ name: tooLong }), 'The text of name'],
    ['/auth', '['.repeat(2000), '1000 levels'],
  ])('%s refuses case %#', async (path, body, text) => {
    expect(await post(`/console/api${path}`, body)).toEqual({
      status: 413,
      body: expect.stringContaining(text),
    });
  });

  test('a function is passed JSON with any number of values', async () => {
    const { body } = await post('/console/api/functions/echo/invoke', manyValues);
    expect(JSON.parse(body)).toEqual({
      status: 200,
      latency_ms: expect.any(Number),
      response_raw: manyValues,
    });
  });

  test('an answer that is no text also comes in base64', async () => {
    await noisy.deploy({
      name: 'bytes',
      code: 'module.exports = () => ({ status: 200, body: Buffer.from([255, 0]) });',
    });
    expect(JSON.parse((await post('/console/api/functions/bytes/invoke', '')).body).response_base64).toBe(
      '/wA=',
    );
  });
});
