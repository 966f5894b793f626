import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { getIntrospectionQuery } from 'graphql';
import { auditServer } from 'graphql-http';
import { describe, expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import * as op from '../generated/operations.ts';
import { answering, call, type Transport } from '../support/api.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { identifying } from '../support/fission.ts';
import { startGate, steadyCalls } from '../support/gate.ts';
import { printing } from '../support/printing.ts';
import { sharedServer, startServer } from '../support/server.ts';

const transports: Transport[] = ['http', 'sse', 'ws'];
const limitNamed = ({ errors }) =>
  errors?.map(({ message, extensions }) => `${extensions.code} ${/TENANTRY_\w+/.exec(message)}`).join();

describe('the size of an operation', () => {
  const server = sharedServer({
    settings: { TENANTRY_MAX_REQUEST_BYTES: '200000', TENANTRY_MAX_ANSWER_BYTES: '500000' },
  });
  const aliases = (count: number) =>
    Array.from({ length: count }, (_, index) => `a${index}: __typename`).join(' ');
  const nested = (rounds: number) =>
    `{ function(namespace: "a", name: "b") { ${'package { environment { namespace { functions(first: 1) { nodes { '.repeat(rounds)}name${' } } } } }'.repeat(rounds)} } }`;
  const doubling = Array.from(
    { length: 40 },
    (_, n) => `fragment F${n} on Viewer { ...F${n + 1} ...F${n + 1} }`,
  ).join(' ');
  const pages =
    'query ($n: Int) { namespaces(first: $n) { nodes { functions(first: $n) { nodes { name } } } } }';

  describe.each(transports)('over %s', (transport) => {
    test.each([
      ['REQUEST_BYTES', '{ __typename }', { padding: 'x'.repeat(200_000) }],
      ['QUERY_TOKENS', `{ namespaces(phases: [${'ACTIVE '.repeat(5000)}]) { totalCount } }`],
      ['QUERY_ALIASES', `{ ${aliases(101)} }`],
      ['QUERY_ALIASES', `{ viewer { ${'admin '.repeat(101)} } }`],
      [
        'QUERY_TOKENS',
        'query ($p: [NamespacePhase!]) { namespaces(phases: $p) { totalCount } }',
        { p: Array(50_100).fill(0) },
      ],
      ['QUERY_DEPTH', nested(3)],
      ['QUERY_COST', '{ timeTriggers(first: 200) { nodes { nextRuns(first: 100) } } }'],
      ['QUERY_COST', '{ __schema { a: types { ...T } } } fragment T on __Type { name }'],
      ['QUERY_COST', pages, { n: 1000 }],
      ['QUERY_COST', `{ viewer { ...F0 } } ${doubling} fragment F40 on Viewer { admin }`],
    ])('case %# is over MAX_%s', async (limit, query, variables = {}) => {
      expect(limitNamed(await server.admin.raw(query, variables, transport))).toBe(
        `TOO_LARGE TENANTRY_MAX_${limit}`,
      );
    });

    test('real use is within every limit', async () => {
      for (const query of [
        `{ ${aliases(100)} }`,
        nested(2),
        getIntrospectionQuery(),
        String(op.TenantsDocument),
        pages,
      ])
        expect(
          (await server.admin.raw(query, { n: 400, first: 1000 }, transport)).errors,
          query,
        ).toBeUndefined();
    });
  });

  test('an answer cannot multiply long text without bound', async () => {
    await server.admin.onboard('wordy');
    await server.admin.deploy({ namespace: 'wordy', name: 'f', code: '//'.padEnd(150_000, '.') });
    const copies = (count: number) =>
      server.admin.raw(
        `{ function(namespace: "wordy", name: "f") { ${aliases(count).replaceAll('__typename', 'code')} } }`,
      );
    expect(limitNamed(await copies(3))).toBeUndefined();
    expect(limitNamed(await copies(4))).toBe('TOO_LARGE TENANTRY_MAX_ANSWER_BYTES');
  });

  test('a body that does not announce its length, or an endless name, is refused too', async () => {
    const headers = { ...server.admin.headers, 'content-type': 'application/json' };
    const body = new Blob([JSON.stringify({ query: ' '.repeat(300_000) })]).stream();
    const answer = await fetch(`${server.admin.url}/graphql`, {
      method: 'POST',
      headers,
      body,
      duplex: 'half',
    });
    expect(limitNamed(await answer.json())).toBe('TOO_LARGE TENANTRY_MAX_REQUEST_BYTES');
    expect((await server.admin.raw(`{ ${'a'.repeat(1000)} }`)).errors).toMatchObject([
      { message: 'A name is over 256 characters.' },
    ]);
  });

  test('a connection goes on serving after a body was refused halfway', async () => {
    const agent = new Agent({ keepAlive: true, maxSockets: 1 });
    onTestFinished(() => agent.destroy());
    const post = async (query: string) => {
      const headers = { ...server.admin.headers, 'content-type': 'application/json' };
      const sent = request(`${server.admin.url}/graphql`, { method: 'POST', headers, agent });
      sent.write(JSON.stringify({ query }));
      const [answer] = await once(sent.end(), 'response');
      await once(answer.resume(), 'end');
      return answer.statusCode;
    };
    expect(await post(' '.repeat(5_000_000))).toBe(413);
    expect(await post('{ __typename }')).toBe(200);
  });

  test("graphql-http's audit finds no error", async () => {
    const results = await auditServer({
      url: `${server.admin.url}/graphql`,
      fetchFn: (url, init) => fetch(url, { ...init, headers: { ...init?.headers, ...server.admin.headers } }),
    });
    expect(results.length).toBeGreaterThan(50);
    expect(results.filter(({ status }) => status === 'error').map(({ name }) => name)).toEqual([]);
  });
});

async function twoTenants(settings: Record<string, string>, clock?: FakeClock) {
  const server = await startServer({ settings, clock });
  const signUp = async (name: string) => server.admin.withNewToken((await server.admin.onboard(name)).name);
  return { server, noisy: await signUp('noisy'), quiet: await signUp('quiet') };
}

test("a tenant's requests count together over all transports, and not against others", async () => {
  const clock = new FakeClock();
  const { noisy, quiet } = await twoTenants({ TENANTRY_REQUESTS_PER_SECOND: '1' }, clock);
  const ask = async (api, transport: Transport) => limitNamed(await api.raw('{ __typename }', {}, transport));
  for (const transport of [...transports, 'ws', 'http']) expect(await ask(noisy, transport)).toBeUndefined();
  for (const transport of transports) {
    expect(await ask(noisy, transport)).toBe('RATE_LIMITED TENANTRY_REQUESTS_PER_SECOND');
    expect(await ask(quiet, transport)).toBeUndefined();
  }
  const upload = await fetch(`${noisy.url}/uploads`, { method: 'POST', headers: noisy.headers });
  expect([upload.status, upload.headers.get('retry-after')]).toEqual([429, '1']);
  await clock.advance(1000);
  expect(await ask(noisy, 'ws')).toBeUndefined();

  const costly = '{ functions(first: 100) { nodes { code } } }';
  expect(limitNamed(await quiet.raw(costly))).toBeUndefined();
  await clock.advance(5000);
  expect(await ask(quiet, 'http')).toBe('RATE_LIMITED TENANTRY_REQUESTS_PER_SECOND');
});

test('subscriptions are counted for a connection and for a tenant, and one that ends makes room', async () => {
  const { noisy, quiet } = await twoTenants({
    TENANTRY_SUBSCRIPTIONS_PER_CONNECTION: '2',
    TENANTRY_SUBSCRIPTIONS_PER_TENANT: '3',
  });
  const query = String(op.SummaryChangesDocument);
  const socket = noisy.socket();
  const onSocket = async () => limitNamed((await socket.iterate({ query }).next()).value);
  expect([await onSocket(), await onSocket(), await onSocket()]).toEqual([
    undefined,
    undefined,
    'RATE_LIMITED TENANTRY_SUBSCRIPTIONS_PER_CONNECTION',
  ]);

  const third = noisy.subscribe(query, {}, 'sse');
  await third.until(() => true);
  for (const transport of ['ws', 'sse'] as const) {
    expect(limitNamed(await noisy.raw(query, {}, transport))).toBe(
      'RATE_LIMITED TENANTRY_SUBSCRIPTIONS_PER_TENANT',
    );
    expect(limitNamed(await quiet.raw(query, {}, transport))).toBeUndefined();
  }
  third.stop();
  await expect.poll(async () => limitNamed(await noisy.raw(query, {}, 'ws'))).toBeUndefined();
});

test('a socket has little time and few bytes to show a credential', async () => {
  const clock = new FakeClock();
  const { admin } = await startServer({ clock });
  const [silent, talkative] = [1, 2].map(() =>
    new WebSocket(`${admin.url}/graphql`, 'graphql-transport-ws').on('error', () => {}),
  );
  const [late, large] = [silent, talkative].map(
    (socket) => new Promise((resolve) => socket.on('close', (code, reason) => resolve(`${code} ${reason}`))),
  );
  await Promise.all([once(silent, 'open'), once(talkative, 'open')]);
  talkative.send('x'.repeat(300_000), { fin: false });
  expect(await large).toMatch(/^100[69]/);
  await clock.advance(10_000);
  expect(await late).toBe('4408 No credential within 10 s (TENANTRY_SOCKET_AUTH_SECONDS).');
});

test("a tenant's instances and memory are reported, and the limits that are not enforced are marked", async () => {
  const server = await startServer();
  const namespace = 'acme';
  await server.admin.onboard(namespace, { quota: [{ resource: 'pods', limit: '1' }] });
  for (const name of ['a', 'b']) {
    const { url } = await server.admin.deploy({ namespace, name, code: answering('1') });
    expect((await call(url)).status).toBe(200);
  }
  const quota = async () =>
    Object.fromEntries(
      (await server.admin.tenant(namespace)).quota.map(({ resource, ...rest }) => [resource, rest]),
    );
  await expect.poll(quota).toMatchObject({
    pods: { used: '1', enforced: true },
    'limits.memory': { used: expect.stringMatching(/^\d+Mi$/), enforced: true },
    'count/secrets': { enforced: true },
    'requests.memory': { used: null, enforced: false },
    'limits.cpu': { used: null, enforced: false },
  });
});

test("while one tenant floods calls, logs and subscriptions up to its limits, another's calls all succeed", async () => {
  const { noisy, quiet } = await twoTenants({
    TENANTRY_CALLS_PER_TENANT: '50',
    TENANTRY_SUBSCRIPTIONS_PER_TENANT: '100',
  });
  const gate = await startGate();
  const held = await noisy.deploy({ name: 'held', code: identifying() });
  const loud = await noisy.deploy({ name: 'loud', code: printing });
  const steady = steadyCalls((await quiet.deploy({ name: 'f', code: answering('1') })).url, 3, 20);

  const socket = noisy.socket();
  const refusals = [];
  for (let count = 0; count < 110; count++) {
    const sink = { next: ({ errors = [] }) => refusals.push(...errors), error() {}, complete() {} };
    socket.subscribe({ query: String(op.FunctionLogsDocument), variables: { name: 'loud' } }, sink);
  }
  await expect.poll(() => refusals.length).toBe(10);
  await Promise.all(Array.from({ length: 10 }, () => call(`${loud.url}?say=noise&times=10000`)));
  const waiting = Array.from({ length: 50 }, () => call(held.url + gate.query));
  await gate.holding(50);
  const excess = await Promise.all(Array.from({ length: 200 }, () => call(held.url)));
  expect(new Set(excess.map(({ status, body }) => `${status} ${JSON.parse(body).error}`))).toEqual(
    new Set(['429 The tenant is at its limit of concurrent calls.']),
  );
  expect(await noisy.refusals(op.InvokeFunctionDocument, { name: 'loud' })).toMatchObject([
    { code: 'RATE_LIMITED', message: expect.stringContaining('TENANTRY_CALLS_PER_TENANT') },
  ]);
  const soFar = steady.answers.length;
  await expect.poll(() => steady.answers.length).toBeGreaterThan(soFar + 10);
  gate.open();

  const statuses = [...(await steady.stop()), ...(await Promise.all(waiting)), await call(held.url)].map(
    ({ status }) => status,
  );
  expect(new Set(statuses)).toEqual(new Set([200]));
});
