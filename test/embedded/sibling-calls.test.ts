// What a function's address and token can and cannot do, and how loops end.
import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { startGate } from '../support/gate.ts';
import { suiteNeeding } from '../support/needs.ts';
import { sharedServer, startServer, type TestServer } from '../support/server.ts';
import { cutAtDepth, examplesIn, relay, unfollowedRelay } from '../support/siblings.ts';

const shared = sharedServer({ settings: { TENANTRY_DEMO_AUTH: 'true' } });

async function tenantWith(functions: Record<string, object>, server: TestServer = shared) {
  const { name: namespace } = await server.admin.onboard(uniqueName('siblings'));
  const deploy = (name: string, input: object = {}) =>
    server.admin.deploy({ namespace, name, code: relay, ...input });
  for (const [name, input] of Object.entries(functions)) await deploy(name, input);
  const ask = (path: string) => call(`${server.routerUrl}/${namespace}/${path}`);
  async function accessOf(name: string) {
    const { url, token } = JSON.parse((await ask(`${name}?access`)).body);
    const send = (path: string, { headers = {}, ...init }: RequestInit = {}) =>
      call(`${url}/${path}`, { ...init, headers: { authorization: `Bearer ${token}`, ...headers } });
    return { url, token, send };
  }
  return { namespace, deploy, ask, accessOf };
}

const chain = (length: number, ...names: string[]) =>
  Array.from({ length }, (_, at) => names[at % names.length]).join();
const atDepth = (depth: number) => ({ status: 200, body: String(depth) });

describe("a function's token", () => {
  test('calls a private function, or one with no route, which is sent the request without the token', async () => {
    const code = answering(
      'JSON.stringify([context.request.method, context.request.url, context.request.body, context.request.headers])',
    );
    const { namespace, accessOf } = await tenantWith({
      a: {},
      echo: { code, public: false, executor: 'NEWDEPLOY' },
    });
    const { token, send } = await accessOf('a');
    const headers = { 'x-own': 'kept', 'x-copy': `is ${token}`, 'content-type': 'text/plain' };
    const echoed = () => send('echo/items/7?q=1', { method: 'PUT', body: 'text', headers });
    const { body } = await echoed();
    expect(JSON.parse(body)).toMatchObject(['PUT', '/items/7?q=1', 'text', { 'x-own': 'kept' }]);
    expect(body).not.toContain(token);

    await shared.admin.change(op.DeleteHttpTriggerDocument, { namespace, name: 'echo-route' });
    expect(await shared.admin.fn(namespace, 'echo')).toMatchObject({ route: null });
    expect((await echoed()).status).toBe(200);
    expect(await send('echo/v2/specialize', { method: 'POST' })).toMatchObject({ status: 404 });
    expect(await send('absent')).toEqual({ status: 404, body: expect.stringContaining('no function named') });
    expect(await send('echo', { headers: { 'x-fission-call': '-5' } })).toEqual({
      status: 400,
      body: expect.stringContaining('X-Fission-Call'),
    });
  });

  test('does nothing else, and no other token does what it does', async () => {
    const [own, other] = [
      await tenantWith({ a: {} }),
      await tenantWith({ a: {}, theirs: { public: false } }),
    ];
    const { url, token, send } = await own.accessOf('a');
    const holder = shared.admin.as(token);
    const paths = [
      '/graphql?query={viewer{subject}}',
      '/console/api/functions',
      `/fn/${own.namespace}/a`,
      '/export',
      '/uploads',
    ];
    for (const path of paths) {
      expect((await call(holder.url + path, { headers: holder.headers })).status, path).toBe(401);
      expect((await send(path.slice(1))).status, path).toBe(404);
    }
    for (const path of ['theirs', `${other.namespace}/theirs`, `../${other.namespace}/theirs`])
      expect((await send(path)).status, path).toBe(404);

    const ofTenant = (await shared.admin.withNewToken(own.namespace)).token;
    for (const each of [
      '',
      shared.admin.token,
      ofTenant,
      token.replace(own.namespace, other.namespace),
      token.slice(0, -1),
    ])
      expect(await call(`${url}/a`, { headers: { authorization: `Bearer ${each}` } })).toEqual({
        status: 401,
        body: expect.stringContaining('TENANTRY_FUNCTIONS_TOKEN'),
      });
  });

  test('ends with its function, and with its tenant', async () => {
    const { namespace, deploy, accessOf } = await tenantWith({ a: {}, b: {} });
    const statusOf = async ({ send }) => (await send('b')).status;
    const first = await accessOf('a');
    expect(await statusOf(first)).toBe(200);
    await shared.admin.change(op.DeleteFunctionDocument, { namespace, name: 'a' });
    expect(await statusOf(first)).toBe(401);
    await deploy('a');
    const second = await accessOf('a');
    expect([await statusOf(first), await statusOf(second)]).toEqual([401, 200]);

    await shared.admin.change(op.SuspendTenantDocument, { name: namespace });
    await expect.poll(() => statusOf(second)).toBe(401);
    await shared.admin.change(op.ResumeTenantDocument, { name: namespace });
    await expect.poll(() => statusOf(second)).toBe(200);
    await shared.admin.retire(namespace);
    expect(await statusOf(second)).toBe(401);
    await shared.admin.retire(namespace, 'PURGE');
    await shared.admin.onboard(namespace);
    for (const name of ['a', 'b']) await deploy(name);
    expect([await statusOf(second), await statusOf(await accessOf('a'))]).toEqual([401, 200]);
  });

  test('is hidden where the code prints or throws it, and is in no view or stored object', async () => {
    const printing = `console.log(process.env); ${relay}`;
    const { namespace, deploy, ask, accessOf } = await tenantWith({ a: { code: printing } });
    const { token } = await accessOf('a');
    const reader = await shared.admin.withNewToken(namespace, { scope: 'READ' });
    const logOf = async (name: string) => JSON.stringify(await reader.send(op.LogsDocument, { name }));
    await expect.poll(() => logOf('a')).toContain(`TENANTRY_FUNCTIONS_TOKEN: 'tnt_fn_${namespace}_a_***`);
    await deploy('broken', { code: `throw new Error(process.env.TENANTRY_FUNCTIONS_TOKEN); ${relay}` });
    expect((await ask('broken')).status).toBe(502);
    await expect
      .poll(async () => (await reader.fn(namespace, 'broken')).statusMessage)
      .toContain('_broken_***');

    const stored = shared.app.controlPlane.caches.functions.in(namespace);
    const seen = [
      await logOf('a'),
      await logOf('broken'),
      await reader.fn(namespace, 'a'),
      stored,
      shared.logs,
    ];
    const anyToken = /tnt_fn_[\w-]+_[\da-f]{64}/;
    expect(token).toMatch(anyToken);
    expect(JSON.stringify(seen)).not.toMatch(anyToken);
  });

  test('still works for a call that is finishing while the server stops', async () => {
    const server = await startServer();
    const { ask } = await tenantWith({ a: {}, b: {} }, server);
    const gate = await startGate();
    const answer = ask(`a?before=${gate.url}&via=b`);
    await gate.holding(1);
    const stopped = server.app.stop();
    gate.open();
    expect(await answer).toEqual(atDepth(1));
    await stopped;
  });
});

describe('a loop', () => {
  test('is cut off past a depth of 16, and no sooner', async () => {
    const { ask, accessOf } = await tenantWith({ a: {}, b: { executor: 'NEWDEPLOY' } });
    expect(await ask('a?loop=a')).toEqual(cutAtDepth);
    expect(await ask('a?loop=b,a')).toEqual(cutAtDepth);
    expect(await ask(`a?via=${chain(16, 'b', 'a')}`)).toEqual(atDepth(16));
    expect(await ask(`a?via=${chain(17, 'b', 'a')}`)).toEqual(cutAtDepth);
    const { send } = await accessOf('a');
    expect(await send('b', { headers: { 'x-fission-call': '0, 16-abc' } })).toEqual(atDepth(1));
  });

  test('is cut off although no call waits for the next', async () => {
    const code = `module.exports = ({ request }) => {
      const headers = { authorization: 'Bearer ' + process.env.TENANTRY_FUNCTIONS_TOKEN };
      const depth = parseInt(request.headers['x-fission-call']);
      const left = Number(request.query.left) - 1;
      if (left > 0) fetch(process.env.TENANTRY_FUNCTIONS_URL + '/a?left=' + left, { headers }).then(({ status }) => console.log(depth, status));
      return { status: 200 };
    };`;
    const { namespace, ask } = await tenantWith({ a: { code } });
    await ask('a?left=40');
    const log = async () =>
      (await shared.admin.send(op.LogsDocument, { namespace, name: 'a' })).logs.map(({ text }) => text);
    await expect.poll(log).toContain('16 508');
  });

  test.each([
    ['whose host follows its requests', relay],
    ['with a client of its own', unfollowedRelay],
  ])('is not seen in steady recursion or a fan-out, in code %s', async (_, code) => {
    const { ask } = await tenantWith({ a: { code }, b: { code } });
    const paths = [
      `a?via=${chain(16, 'a')}`,
      `a?via=${chain(16, 'b', 'a')}`,
      'b?via=a,b',
      'a?via=a&wide=40',
      'a?via=b,a&wide=40',
      'b',
    ];
    const statuses = new Set<number>();
    await Promise.all(
      paths.map(async (path) => {
        for (let round = 0; round < 10; round++) statuses.add((await ask(path)).status);
      }),
    );
    expect([...statuses]).toEqual([200]);
  });

  test('is cut off while shallow calls are on the same instance, which deep ones do not affect', async () => {
    const { ask } = await tenantWith({ a: {} });
    const gate = await startGate();
    const held = ask(`a?via=${chain(16, 'a')}&gate=${gate.url}`);
    await gate.holding(1);
    expect(await ask('a?loop=a')).toEqual(cutAtDepth);
    expect(await ask('a?via=a')).toEqual(atDepth(1));
    gate.open();
    expect(await held).toEqual(atDepth(16));
  });

  test('gets deeper in code with a client of its own, by the shallowest call that the function has', async () => {
    const { accessOf, ask } = await tenantWith({ a: {}, own: { code: unfollowedRelay } });
    const { send } = await accessOf('a');
    const from = (depth: number) => send('own?via=a', { headers: { 'x-fission-call': String(depth) } });
    expect([await from(14), await from(15)]).toEqual([atDepth(16), cutAtDepth]);
    const gate = await startGate();
    const held = ask(`own${gate.query}`);
    await gate.holding(1);
    expect(await from(15)).toEqual(atDepth(1));
    gate.open();
    await held;
  });

  test("in code with a client of its own is cut off at the tenant's limit, or once it has filled the function", async () => {
    const server = await startServer({ settings: { TENANTRY_CALLS_PER_TENANT: '40' } });
    const small = { code: unfollowedRelay, maxInstances: 1, requestsPerInstance: 3, timeoutSeconds: 6 };
    const { ask, accessOf } = await tenantWith(
      { a: { code: unfollowedRelay }, b: { code: unfollowedRelay }, small },
      server,
    );
    expect(await ask('a?loop=b,a')).toEqual({
      status: 508,
      body: expect.stringContaining('TENANTRY_CALLS_PER_TENANT'),
    });
    expect(await ask('small?loop=b,small')).toEqual({
      status: 508,
      body: expect.stringContaining('maxInstances'),
    });

    const gate = await startGate();
    const { send } = await accessOf('a');
    const fanOut = ask(`a?via=b&wide=39&gate=${gate.url}`);
    await gate.holding(39);
    expect((await send('b')).status, 'with no circle').toBe(429);
    gate.open();
    await fanOut;
  });
});

describe('a function with no free place', () => {
  const places = (requestsPerInstance: number) => ({
    maxInstances: 1,
    requestsPerInstance,
    timeoutSeconds: 600,
  });

  test.each(['POOLMGR', 'NEWDEPLOY'])(
    'refuses a call whose own chain holds them all, under %s',
    async (executor) => {
      const { ask } = await tenantWith({ a: { ...places(2), executor }, b: {} });
      const filled = { status: 508, body: expect.stringContaining('maxInstances times requestsPerInstance') };
      expect(await ask('a?via=a')).toEqual(atDepth(1));
      expect([await ask('a?via=a,a'), await ask('a?loop=b,a')]).toEqual([filled, filled]);
    },
  );

  test('refuses one of the chains that have filled it together, so that the other ends', async () => {
    const { ask } = await tenantWith({ a: places(2) });
    const gate = await startGate();
    const answers = Promise.all([1, 2].map(() => ask(`a?before=${gate.url}&via=a`)));
    await gate.holding(2);
    gate.open();
    expect((await answers).map(({ status }) => status).sort()).toEqual([200, 429]);
  });

  test('lets calls wait for their turn, or for a further instance', async () => {
    const { ask } = await tenantWith({
      a: places(2),
      one: places(1),
      grows: { maxInstances: 3, requestsPerInstance: 1 },
    });
    expect(await ask('a?via=a&wide=30')).toEqual(atDepth(1));
    expect(await ask('a?via=one&wide=30')).toEqual(atDepth(1));
    expect(await ask('grows?via=grows,grows')).toEqual(atDepth(2));
  });
});

suiteNeeding('a job that a function queues', { curl: ['curl', '--version'] }, () => {
  const jobs = () => shared.app.controlPlane.services.jobs;
  async function jobsOf(namespace: string) {
    const { tenancy } = shared.app.controlPlane.services.manager.records.get(namespace);
    return (await jobs().page({ tenancy }, undefined, 100)).reverse();
  }

  test("runs as the guide's example has it, and nothing of it holds a token", async () => {
    const gate = await startGate();
    const code = answering(`await fetch('${gate.url}') && process.env.TENANTRY_FUNCTIONS_TOKEN`);
    const { namespace, accessOf } = await tenantWith({ a: {}, greet: { code, public: false } });
    const { url, token } = await accessOf('a');
    const env = { PATH: process.env.PATH, TENANTRY_FUNCTIONS_URL: url, TENANTRY_FUNCTIONS_TOKEN: token };
    const { invocationId } = JSON.parse((await promisify(exec)(examplesIn('sh')[1], { env })).stdout);
    await gate.holding(1);
    const job = await jobs().get(invocationId);
    const request = await jobs().requestOf(job);
    expect([job, request]).toMatchObject([{ functionName: 'greet', depth: 1 }, { path: '/?name=Ada' }]);
    expect(JSON.stringify([job, request])).not.toContain('tnt_');
    gate.open();
    await expect.poll(() => jobsOf(namespace)).toMatchObject([{ status: 'SUCCEEDED' }]);
    expect(String((await jobs().answerOf(job)).body)).toBe(`tnt_fn_${namespace}_greet_${'*'.repeat(64)}`);
  });

  test.each([
    ['whose host follows its requests', relay],
    ['with a client of its own', unfollowedRelay],
  ])('cannot queue itself for ever, in code %s', async (_, code) => {
    const { namespace, ask } = await tenantWith({ a: { code, maxInstances: 1, requestsPerInstance: 1 } });
    await ask('a?job&loop=a');
    const log = async () =>
      (await shared.admin.send(op.LogsDocument, { namespace, name: 'a' })).logs.map(({ text }) => text);
    await expect.poll(log).toContain('queued at 16: 508');
    const expected = Array.from({ length: 16 }, (_, at) => ({
      depth: at + 1,
      status: 'SUCCEEDED',
      failures: 0,
    }));
    await expect.poll(() => jobsOf(namespace)).toMatchObject(expected);
  });

  test('is one of any number that one call queues', async () => {
    const { namespace, ask } = await tenantWith({ a: {} });
    await ask('a?job&via=a,a&wide=40');
    await expect
      .poll(async () => (await jobsOf(namespace)).filter(({ status }) => status === 'SUCCEEDED'))
      .toHaveLength(80);
  });
});
