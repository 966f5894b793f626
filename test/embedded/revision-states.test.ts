// The rules of checks and of a function's history, which are the same on both backends.
import { describe, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { builtBy } from '../support/builds.ts';
import { startGate, steadyCalls } from '../support/gate.ts';
import { sharedServer, startServer, type TestServer } from '../support/server.ts';
import { namesIn } from '../support/stored.ts';
import { zip } from '../support/zip.ts';

const shared = sharedServer();
const version = (number: number) => answering(`'v${number}'`);
const broken = (number = 0) => `\nthrow new Error('broken ${number}');`;
/** ES module code that loads only once the gate is open. */
const gated = (url: string, word: string) =>
  `await fetch('${url}'); export default () => ({ status: 200, body: '${word}' });`;

async function deployed(input: object = {}, server: TestServer = shared) {
  const { admin } = server;
  const fn = { namespace: (await admin.onboard(uniqueName('t'))).name, name: 'f' };
  const { url } = await admin.deploy({ ...fn, code: version(1), ...input });
  const history = () => server.admin.send(op.RevisionsDocument, fn);
  return {
    fn,
    url,
    history,
    answer: async () => (await call(url)).body,
    view: () => server.admin.fn(fn.namespace, fn.name),
    states: async () => (await history()).revisions.map(({ number, state }) => `${number} ${state}`),
    update: (changes: object) => server.admin.refusals(op.UpdateFunctionDocument, { ...fn, ...changes }),
    rollback: (more: object = {}) => server.admin.refusals(op.RollbackFunctionDocument, { ...fn, ...more }),
  };
}

describe('a check', () => {
  test("gives the caller the load error, with the user's own line", async () => {
    const { update, history } = await deployed();
    const message = expect.stringMatching(/^Revision 2 failed to load\. Error: broken 0 \(.+:2\)$/);
    expect(await update({ code: broken() })).toEqual([{ code: 'LOAD_FAILED', field: null, message }]);
    expect(await history()).toMatchObject({
      revision: 1,
      servingRevision: 1,
      revisions: [{ error: message }, { error: null }],
    });
  });

  test('covers a change of entrypoint alone, which makes no revision', async () => {
    const code = ['a', 'b']
      .map((name) => `exports.${name} = () => ({ status: 200, body: '${name}' });`)
      .join('');
    const { update, answer, states } = await deployed({ code, entrypoint: 'index.a' });
    expect(await update({ entrypoint: 'index.c' })).toMatchObject([{ code: 'LOAD_FAILED' }]);
    expect([await answer(), await states()]).toEqual(['a', ['1 SERVING']]);
    expect(await update({ entrypoint: 'index.b' })).toEqual([]);
    expect([await answer(), await states()]).toEqual(['b', ['1 SERVING']]);
  });

  test('covers a rollback, unless that is told to skip it', async () => {
    const needy = `if (!process.env.KEY) throw new Error('no key'); ${version(1)}`;
    const { update, rollback, answer, url } = await deployed({
      code: needy,
      variables: [{ name: 'KEY', value: '1' }],
    });
    await update({ code: version(2) });
    await update({ variables: [{ name: 'KEY' }] });
    expect(await rollback()).toMatchObject([{ message: expect.stringContaining('no key') }]);
    expect(await answer()).toBe('v2');
    expect(await rollback({ revision: 1, check: false })).toEqual([]);
    expect((await call(url)).status).toBe(502);
  });

  test('holds back no variable, not even one that comes with code which fails', async () => {
    const { update, answer } = await deployed({ code: answering('process.env.KEY') });
    expect(await update({ code: broken(), variables: [{ name: 'KEY', value: 'new' }] })).toMatchObject([
      { message: expect.stringContaining('The changes to settings and configuration have been made') },
    ]);
    expect(await answer()).toBe('new');
  });

  test('leaves the serving code what an update removes, until new code has loaded without it', async () => {
    const needy = (word: string) => `if (!process.env.OLD) throw new Error('no OLD');${answering(word)}`;
    const { fn, update, answer } = await deployed({
      code: needy("'one'"),
      variables: [{ name: 'OLD', value: 'a' }],
    });
    await shared.admin.change(op.SetSecretDocument, { namespace: fn.namespace, name: 's', entries: [] });
    await update({ secrets: ['s'] });
    const removing = { variables: [{ name: 'OLD' }], secrets: [] };
    const secrets = async () =>
      (await shared.cluster.get(kinds.function, fn)).spec.secrets.map(({ name }) => name);

    expect(await update({ ...removing, code: needy("'two'") })).toMatchObject([
      { message: expect.stringMatching(/no OLD.*The previous code keeps "OLD", "s"/s) },
    ]);
    expect([await answer(), await secrets()]).toEqual(['one', ['s']]);
    expect(await update({ ...removing, code: answering("process.env.OLD ?? 'gone'") })).toEqual([]);
    expect([await answer(), await secrets()]).toEqual(['gone', []]);
  });

  test('removes nothing that was given again meanwhile, and holds back no removal by itself', async () => {
    const variables = ['A', 'B', 'C'].map((name) => ({ name, value: name }));
    const all = (word: string) =>
      answering(`'${word}' + ['A', 'B', 'C'].map((name) => process.env[name] ?? '').join('')`);
    const { fn, update, answer } = await deployed({ code: all('one'), variables });
    await update({ code: all('two'), variables: [{ name: 'A' }, { name: 'B' }], canary: { percent: 1 } });
    await update({ variables: [{ name: 'A', value: 'a' }, { name: 'C' }] });
    await expect.poll(answer).toBe('oneaB');
    await shared.admin.change(op.PromoteCanaryDocument, fn);
    expect(await answer()).toBe('twoa');
  });

  test('that is still running shows as such, serves nothing, and holds up no other change', async () => {
    const gate = await startGate();
    const { update, answer, states } = await deployed({ code: answering('process.env.KEY') });
    const deploying = update({ code: gated(gate.url, 'two') });
    await gate.holding(1);
    expect(await update({ variables: [{ name: 'KEY', value: 'new' }] })).toEqual([]);
    expect([await answer(), await states()]).toEqual(['new', ['2 CHECKING', '1 SERVING']]);
    gate.open();
    expect([await deploying, await answer()]).toEqual([[], 'two']);
  });

  test.each([
    ['an unchecked deploy', op.UpdateFunctionDocument, { code: version(3), check: false }],
    ['a deletion', op.DeleteFunctionDocument, {}],
  ])('is called off by %s, and its caller is told', async (_what, operation, input) => {
    const gate = await startGate();
    const { fn, update } = await deployed();
    const deploying = update({ code: gated(gate.url, 'two') });
    await gate.holding(1);
    await shared.admin.change(operation, { ...fn, ...input });
    expect(await deploying).toMatchObject([{ code: 'CONFLICT' }]);
    await gate.holding(0);
  });

  test('goes on after a restart', async () => {
    const [gate, server] = [
      await startGate(),
      await startServer({ settings: { TENANTRY_DRAIN_SECONDS: '1' } }),
    ];
    const { update, answer, states } = await deployed({}, server);
    const deploying = update({ code: gated(gate.url, 'two') }).catch(() => []);
    await gate.holding(1);
    await server.restart();
    await deploying;
    expect(await answer()).toBe('v1');
    gate.open();
    await expect.poll(states).toEqual(['2 SERVING', '1 EARLIER']);
    expect(await answer()).toBe('two');
  });

  test('is made of a first deploy only on request, and then leaves nothing if it fails', async () => {
    const { fn, view } = await deployed({ code: broken() });
    expect(await view()).toMatchObject({ status: 'READY', instances: [] });
    await shared.admin.change(op.DeleteFunctionDocument, fn);

    const input = { ...fn, language: 'NODEJS', code: broken(), check: true } as const;
    expect(await shared.admin.refusals(op.CreateFunctionDocument, input)).toMatchObject([
      {
        code: 'LOAD_FAILED',
        message: expect.stringMatching(/^The function failed to load\. Error: broken 0/),
      },
    ]);
    expect(await namesIn(shared, fn.namespace)).toEqual([]);
  });

  test('finds room at the limit of instances, and does not stay beyond it', async () => {
    const server = await startServer({ settings: { TENANTRY_INSTANCES_PER_TENANT: '1' } });
    const { fn, url, update, answer } = await deployed({}, server);
    const load = steadyCalls(url);
    await expect.poll(() => load.answers.length).toBeGreaterThan(0);
    expect(await update({ code: broken() })).toMatchObject([{ code: 'LOAD_FAILED' }]);
    expect([await update({ code: version(2) }), await answer()]).toEqual([[], 'v2']);

    const idle = { namespace: fn.namespace, name: 'idle' };
    await server.admin.deploy({ ...idle, code: version(1) });
    await server.admin.change(op.UpdateFunctionDocument, { ...idle, code: version(2) });
    expect(await server.admin.fn(fn.namespace, 'idle')).toMatchObject({ code: version(2), instances: [] });
    expect(new Set((await load.stop()).map(({ status }) => status))).toEqual(new Set([200]));
  });
});

describe('the history', () => {
  test('drops failed revisions first', async () => {
    const { update, states, answer } = await deployed();
    await update({ code: version(2) });
    for (let count = 0; count < 5; count++) await update({ code: broken() });
    expect(await states()).toEqual(['7 FAILED', '6 FAILED', '5 FAILED', '2 SERVING', '1 EARLIER']);
    expect(await answer()).toBe('v2');
  });

  test('keeps the last revision that served through any number of unchecked deploys', async () => {
    const { update, states, rollback, answer, url } = await deployed();
    for (let count = 0; count < 6; count++) await update({ code: broken(count), check: false });
    expect(await states()).toEqual(['7 SERVING', '6 EARLIER', '5 EARLIER', '4 EARLIER', '1 EARLIER']);
    expect((await call(url)).status).toBe(502);
    await rollback();
    expect([await answer(), (await states())[0]]).toEqual(['v1', '7 FAILED']);
  });

  test('rolls back to the last that served: not to one that failed, nor to one that was fled from', async () => {
    const { update, rollback, answer } = await deployed();
    await update({ code: version(2) });
    await rollback();
    await update({ code: broken() });
    await update({ code: version(4) });
    expect([await rollback(), await answer()]).toEqual([[], 'v1']);
  });

  test('counts an unchecked revision as having served once it has loaded', async () => {
    const { update, rollback, answer } = await deployed();
    await update({ code: version(2), check: false });
    await answer();
    await update({ code: broken(), check: false });
    expect([await rollback(), await answer()]).toEqual([[], 'v2']);
  });

  test('keeps a revision to roll back to that only its configuration kept from loading', async () => {
    const { update, rollback, answer } = await deployed({
      code: `if (process.env.DOWN) throw 1; ${version(1)}`,
    });
    await update({ code: version(2) });
    await update({ variables: [{ name: 'DOWN', value: '1' }] });
    expect(await rollback()).toMatchObject([{ code: 'LOAD_FAILED' }]);
    await update({ variables: [{ name: 'DOWN' }] });
    expect([await rollback(), await answer()]).toEqual([[], 'v1']);
  });

  test("gives up another function's failed revisions for the quota before any good one", async () => {
    const { fn, update, states } = await deployed();
    const quota = [{ resource: 'count/packages.fission.io', limit: '4' }];
    await shared.admin.change(op.UpdateTenantQuotaDocument, { name: fn.namespace, quota });
    await expect
      .poll(async () => (await shared.cluster.list(kinds.resourceQuota, { namespace: fn.namespace })).items)
      .toHaveLength(1);
    await update({ code: version(2) });
    await shared.admin.deploy({ namespace: fn.namespace, name: 'junk', code: version(1) });
    await update({ name: 'junk', code: broken() });
    await update({ code: version(3) });
    expect(await states()).toEqual(['3 SERVING', '2 EARLIER', '1 EARLIER']);
    expect(await shared.admin.send(op.RevisionsDocument, { ...fn, name: 'junk' })).toMatchObject({
      revisions: [{ number: 1 }],
    });
  });

  test('never uses a number again, not even that of a build that was called off', async () => {
    const gate = await startGate();
    const { update, rollback, states } = await deployed();
    await update(builtBy(`fetch('${gate.url}')`, version(2)));
    await gate.holding(1);
    expect(await states()).toEqual(['2 BUILDING', '1 SERVING']);
    await rollback();
    await gate.holding(0);
    await update({ code: version(3) });
    expect(await states()).toEqual(['3 SERVING', '1 EARLIER']);
  });

  test('gets no revision from unchanged code, be it a text or a zip that was made again', async () => {
    const { update, states, view } = await deployed({ code: answering('process.env.DEBUG') });
    await update({ code: answering('process.env.DEBUG'), variables: [{ name: 'DEBUG', value: '1' }] });
    expect(await states()).toEqual(['1 SERVING']);

    const files = { 'index.js': version(2), 'notes.txt': 'a' };
    const zipped = (entries) => ({ archiveBase64: zip(entries).toString('base64') });
    await update(zipped(files));
    const { instances } = await view();
    await update(zipped(Object.fromEntries(Object.entries(files).reverse())));
    expect(await states()).toEqual(['2 SERVING', '1 EARLIER']);
    expect((await view()).instances).toEqual(instances);
    await update(zipped({ ...files, 'notes.txt': 'b' }));
    expect(await states()).toHaveLength(3);
  });
});

describe('a change of route that comes with code', () => {
  test('waits for that code, and is not made if it fails', async () => {
    const gate = await startGate();
    const { update, view, fn } = await deployed({ public: false });
    const moved = `${shared.routerUrl}/${fn.namespace}/moved`;
    await update({ code: broken(), route: '/moved', public: true });
    const deploying = update({ code: gated(gate.url, 'two'), route: '/moved', public: true });
    await gate.holding(1);
    expect([await view(), (await call(moved)).status]).toMatchObject([
      { public: false, route: `/${fn.namespace}/f` },
      404,
    ]);
    gate.open();
    expect([await deploying, await call(moved)]).toEqual([[], { status: 200, body: 'two' }]);
  });

  test('closes a public route at once, and gives way to a later change', async () => {
    const gate = await startGate();
    const { update, view, url, fn } = await deployed();
    const deploying = update({ code: gated(gate.url, 'secret'), route: '/first', public: false });
    await gate.holding(1);
    expect((await call(url)).status).toBe(404);
    await update({ route: '/second' });
    gate.open();
    await deploying;
    expect(await view()).toMatchObject({ public: false, route: `/${fn.namespace}/second` });
  });
});
