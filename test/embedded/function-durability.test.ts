import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { ClusterError } from '../../src/cluster/index.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { madeFor, triggerName } from '../../src/functions/function-objects.ts';
import { buildCachesIn } from '../../src/workloads/processes/process-builds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { built, builtBy } from '../support/builds.ts';
import * as fission from '../support/fission.ts';
import { sharedServer } from '../support/server.ts';
import { archiveFiles, namesIn } from '../support/stored.ts';
import { comesToRest } from '../support/tenants.ts';

const server = sharedServer();
const whole = ['nodejs-env', 'f-pkg', 'f', 'f-route'];
const sized = (word: string, bytes: number) => `${answering(`'${word}'`)}//`.padEnd(bytes, '.');
const newFunction = async () => ({
  namespace: (await server.admin.onboard(uniqueName('t'))).name,
  name: 'f',
});
const storedSizes = () => archiveFiles(server).map((path) => statSync(path).size);

afterEach(() => vi.restoreAllMocks());

test('code of 256 KB or more lives in the archive store for as long as its function', async () => {
  const fn = await newFunction();
  const { url } = await server.admin.deploy({ ...fn, code: sized('literal', 256 * 1024 - 1) });
  expect(archiveFiles(server)).toEqual([]);

  for (const [word, bytes] of [
    ['smallest', 256 * 1024],
    ['largest', 2 ** 20],
  ] as const) {
    const code = sized(word, bytes);
    await server.admin.change(op.UpdateFunctionDocument, { ...fn, code });
    expect(storedSizes()).toContain(bytes);
    await server.restart();
    expect(await call(url)).toEqual({ status: 200, body: word });
    expect((await server.admin.fn(fn.namespace, fn.name)).code).toBe(code);
  }
  await server.admin.change(op.DeleteFunctionDocument, fn);
  expect(archiveFiles(server)).toEqual([]);
});

test('a new function is first shown to subscribers with its route', async () => {
  const fn = await newFunction();
  const events = server.admin.subscribe(op.FunctionEventsDocument, fn);
  await events.until(({ kind }) => kind === 'SYNCED');
  const { route } = await server.admin.deploy({ ...fn, code: answering('1') });
  await server.admin.change(op.DeleteFunctionDocument, fn);
  await events.until(({ kind }) => kind === 'DELETED');
  expect(events.events.slice(1)).toMatchObject([
    { kind: 'CREATED', function: { route } },
    { kind: 'DELETED' },
  ]);
});

test('a function whose archive is lost says so', async () => {
  const fn = await newFunction();
  const { url } = await server.admin.deploy({ ...fn, code: sized('lost', 300_000) });
  rmSync(archiveFiles(server)[0]);
  expect((await call(url)).status).toBe(502);
  expect(await server.admin.fn(fn.namespace, fn.name)).toMatchObject({
    status: 'FAILED',
    statusMessage: 'The code is missing from the archive store. Deploy it again.',
    code: null,
  });
  await server.admin.change(op.UpdateFunctionDocument, { ...fn, code: sized('lost', 300_000) });
  expect(await call(url)).toEqual({ status: 200, body: 'lost' });
  await server.admin.change(op.DeleteFunctionDocument, fn);
});

test.each([
  ['a syntax error', '\nmodule.exports = (;', /^SyntaxError: Unexpected token ';' \(.+:2\)$/],
  ['a throw', "throw new Error('no database');", /^Error: no database \(.+:1\)$/],
  ['an exit', 'process.exit(3);', /^The process exited with code 3 while the code was loading\.$/],
])('%s at load makes it FAILED, across a restart, until it is updated', async (_what, code, message) => {
  const fn = await newFunction();
  const { url } = await server.admin.deploy({ ...fn, code });
  const failed = { status: 'FAILED', statusMessage: expect.stringMatching(message), instances: [] };

  const { status, body } = await call(url);
  expect([status, JSON.parse(body).error]).toEqual([502, 'The function failed to load.']);
  const found = await server.admin.fn(fn.namespace, fn.name);
  expect(found).toMatchObject(failed);
  expect(await server.admin.refusals(op.InvokeFunctionDocument, fn)).toEqual([
    { code: 'NOT_READY', field: null, message: `The function failed to load. ${found.statusMessage}` },
  ]);

  await expect
    .poll(async () => (await server.cluster.get(kinds.function, fn)).metadata.annotations)
    .toHaveProperty(['tenantry.io/last-error']);
  await server.restart();
  expect(await server.admin.fn(fn.namespace, fn.name)).toMatchObject(failed);

  const mended = await server.admin.change(op.UpdateFunctionDocument, { ...fn, code: answering('1') });
  expect(mended.function).toMatchObject({ status: 'READY', statusMessage: null });
  expect(await call(url)).toEqual({ status: 200, body: '1' });
});

/**
 * Makes the store fail one kind of write. Failing deletes too leaves behind what a crash would. A write that is
 * to pass is named and not counted, since status annotations are written in between.
 */
function failWrites(method: 'create' | 'patch' | 'delete', kind?: unknown, passes = (_ref, _patch) => false) {
  const { cluster } = server.app.controlPlane;
  const real = cluster[method].bind(cluster);
  vi.spyOn(cluster, method).mockImplementation((target, ...rest) =>
    (kind && target !== kind) || passes(...rest)
      ? real(target, ...rest)
      : Promise.reject(new ClusterError('Unavailable', 'down')),
  );
}

describe.each([
  ['package', kinds.package, 1],
  ['function', kinds.function, 2],
])('a create that is cut short before its %s', (_step, kind, leftovers) => {
  async function cutShort(crash: boolean) {
    const fn = await newFunction();
    failWrites('create', kind);
    if (crash) failWrites('delete');
    const input = { ...fn, language: 'NODEJS' as const, route: '/old', code: sized('old', 300_000) };
    expect(await server.admin.refusals(op.CreateFunctionDocument, input)).toMatchObject([
      { code: 'UNAVAILABLE' },
    ]);
    expect(await namesIn(server, fn.namespace)).toHaveLength(crash ? leftovers : 0);
    vi.restoreAllMocks();
    return fn;
  }

  test('is undone', async () => {
    await cutShort(false);
    expect(archiveFiles(server)).toEqual([]);
  });

  test('is not in the way of a retry, even if it could not be undone', async () => {
    const fn = await cutShort(true);
    const { url } = await server.admin.deploy({ ...fn, code: answering("'new'") });
    expect(await call(url)).toEqual({ status: 200, body: 'new' });
    expect([await namesIn(server, fn.namespace), archiveFiles(server)]).toEqual([whole, []]);
  });

  test('is otherwise cleared away at the next start', async () => {
    const fn = await cutShort(true);
    await server.restart();
    await expect.poll(() => namesIn(server, fn.namespace)).toEqual([]);
    expect(archiveFiles(server)).toEqual([]);
  });
});

test("clearing away a package spares the route of a function whose name is no label's value", async () => {
  const fn = { ...(await newFunction()), name: 'a.b' };
  const stray = {
    ...fission.pkg(fn.namespace, 'stray', '1'),
    metadata: madeFor(fn.namespace, fn.name, 'stray'),
  };
  await server.cluster.create(kinds.function, fission.fn(fn.namespace, fn.name));
  await server.admin.change(op.UpdateFunctionDocument, { ...fn, route: '/kept' });
  await server.cluster.create(kinds.package, stray);
  await server.restart();

  await expect.poll(() => namesIn(server, fn.namespace)).not.toContain('stray');
  expect(await namesIn(server, fn.namespace)).toEqual([fn.name, triggerName(fn.name)]);
});

test('an update whose write fails leaves the old code on the old route', async () => {
  const fn = await newFunction();
  const before = await server.admin.deploy({ ...fn, code: answering("'old'") });
  failWrites('patch', kinds.function);
  const changes = { ...fn, code: sized('new', 300_000), route: '/moved', public: false };
  expect(await server.admin.refusals(op.UpdateFunctionDocument, changes)).toMatchObject([
    { code: 'UNAVAILABLE' },
  ]);

  expect(await server.admin.fn(fn.namespace, fn.name)).toMatchObject(before);
  expect(await call(before.url)).toEqual({ status: 200, body: 'old' });
  expect([await namesIn(server, fn.namespace), archiveFiles(server)]).toEqual([whole, []]);
});

test('an update of a function that may not be written leaves nothing behind', async () => {
  const fn = await newFunction();
  await server.admin.deploy({ ...fn, code: answering("'old'") });
  await comesToRest(server, fn.namespace);
  vi.spyOn(server.cluster, 'patch').mockRejectedValue(new ClusterError('Forbidden', 'a policy denies it'));
  expect(
    await server.admin.refusals(op.UpdateFunctionDocument, { ...fn, code: sized('new', 300_000) }),
  ).toMatchObject([{ message: expect.stringContaining('a policy denies it') }]);
  expect([await namesIn(server, fn.namespace), archiveFiles(server)]).toEqual([whole, []]);
});

describe.each([
  ['once the store is back', async () => void vi.restoreAllMocks()],
  ['at the next start', () => server.restart()],
])('%s', (_when, recover) => {
  test('a create that has its Function gets its route', async () => {
    const fn = await newFunction();
    failWrites('create', kinds.httpTrigger);
    const input = { ...fn, language: 'NODEJS' as const, public: true, code: answering('1') };
    expect(await server.admin.refusals(op.CreateFunctionDocument, input)).toMatchObject([
      { code: 'UNAVAILABLE', message: expect.stringMatching(/^The change is stored, and will be finished/) },
    ]);
    await recover();
    await expect
      .poll(() => call(`${server.routerUrl}/${fn.namespace}/f`))
      .toEqual({ status: 200, body: '1' });
  });

  test('an update that has switched its code gets its route, and not before', async () => {
    const fn = await newFunction();
    await server.admin.deploy({ ...fn, public: false, code: answering("'old'") });
    failWrites('patch', kinds.httpTrigger);
    const changes = { ...fn, code: answering("'new'"), route: '/moved', public: true };
    expect(await server.admin.refusals(op.UpdateFunctionDocument, changes)).toMatchObject([
      { code: 'UNAVAILABLE' },
    ]);
    expect(await server.admin.fn(fn.namespace, fn.name)).toMatchObject({ public: false });

    await recover();
    await expect
      .poll(() => call(`${server.routerUrl}/${fn.namespace}/moved`))
      .toEqual({ status: 200, body: 'new' });
  });

  test('a function is READY after its build only once the route that came with it is there', async () => {
    const fn = await newFunction();
    await server.admin.deploy({ ...fn, code: answering("'old'") });
    failWrites('patch', kinds.httpTrigger);
    const changes = { ...fn, ...builtBy('', answering("'new'")), route: '/moved' };
    await server.admin.change(op.UpdateFunctionDocument, changes);
    await expect
      .poll(async () => (await server.admin.send(op.RevisionsDocument, fn)).servingRevision)
      .toBe(2);
    expect((await server.admin.fn(fn.namespace, fn.name)).status).toBe('BUILDING');

    await recover();
    const { status, url } = await built(server.admin, fn.namespace, fn.name);
    expect([status, url]).toEqual(['READY', `${server.routerUrl}/${fn.namespace}/moved`]);
  });

  test('code that is meant to be private takes over only once its route is closed', async () => {
    const fn = await newFunction();
    const { url } = await server.admin.deploy({ ...fn, code: answering("'old'") });
    failWrites('patch', kinds.httpTrigger);
    await server.admin.refusals(op.UpdateFunctionDocument, {
      ...fn,
      code: answering("'secret'"),
      public: false,
      check: false,
    });
    expect(await call(url)).toEqual({ status: 200, body: 'old' });

    await recover();
    await expect
      .poll(async () => (await server.admin.send(op.RevisionsDocument, fn)).servingRevision)
      .toBe(2);
    expect((await call(url)).status).toBe(404);
  });

  test('a deletion that has taken a trigger is finished', async () => {
    const fn = await newFunction();
    await server.admin.deploy({ ...fn, code: answering('1') });
    await server.admin.change(op.CreateHttpTriggerDocument, {
      ...fn,
      name: 'alias',
      functions: [{ name: 'f' }],
    });
    await comesToRest(server, fn.namespace);
    failWrites('delete', undefined, ({ name }) => name === 'alias');
    await server.admin.refusals(op.DeleteFunctionDocument, fn);
    expect(await namesIn(server, fn.namespace)).toEqual(whole);

    await recover();
    await expect.poll(() => namesIn(server, fn.namespace)).toEqual([]);
  });
});

test('a purge that fails leaves the tenant its tokens', async () => {
  const { namespace } = await newFunction();
  const tenant = await server.admin.withNewToken(namespace);
  failWrites('delete', kinds.namespace);
  const refusals = await server.admin.refusals(op.RetireTenantDocument, { name: namespace, mode: 'PURGE' });
  expect([refusals, await tenant.tenant(namespace)]).toMatchObject([
    [{ code: 'UNAVAILABLE' }],
    { phase: 'ACTIVE' },
  ]);
});

test("a start removes the build cache of a namespace that is gone, and keeps a tenant's", async () => {
  const { uid } = await server.admin.onboard(uniqueName('t'));
  const caches = buildCachesIn(server.app.dataDir.path);
  for (const folder of [uid, randomUUID()]) mkdirSync(join(caches, folder, 'go-build'), { recursive: true });
  await server.restart();
  expect(readdirSync(caches)).toEqual([uid]);
});
