// How a manifest's functions are compared: their code, what others did to them, and the order of their steps.
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { builtFiles, zipped } from '../support/builds.ts';
import { fn, RawTenant, strategy } from '../support/fission.ts';
import { inWords, TenantManifest, usualCode } from '../support/function-manifests.ts';
import { startGate } from '../support/gate.ts';
import { sharedServer } from '../support/server.ts';
import { zip } from '../support/zip.ts';

const server = sharedServer();
const app = `module.exports = require('node:http').createServer((request, response) => response.end());`;
const prune = { prune: true };

async function newTenant(more = {}) {
  const namespace = uniqueName('t');
  await server.admin.onboard(namespace, more);
  return helpersFor(namespace);
}

function helpersFor(namespace: string) {
  const change = (document, input: object) => server.admin.change(document, { namespace, ...input });
  return {
    namespace,
    manifest: new TenantManifest(server.admin, namespace),
    change,
    update: (name: string, input: object) =>
      change(op.UpdateFunctionDocument, { name, check: false, ...input }),
    read: (name: string, fields: string) =>
      server.admin.send(`{ function(namespace: "${namespace}", name: "${name}") { ${fields} } }`),
  };
}

test('code is sent only when it differs, as after a hand deploy or a rollback', async () => {
  const { namespace, manifest, change, update, read } = await newTenant();
  const files = { 'app/index.js': usualCode };
  await server.admin.deploy({ namespace, name: 'f', public: false, ...zipped(files) });
  const file = (more = {}) => ({ functions: { f: { code: files, ...more } } });
  expect(await manifest.apply(file())).toEqual([]);
  const spelledOut = {
    style: 'FISSION',
    entrypoint: 'index',
    route: 'f',
    methods: ['GET', 'GET'],
    public: false,
  };
  expect(await manifest.apply(file({ ...spelledOut, timeoutSeconds: 60, requestsPerInstance: 100 }))).toEqual(
    [],
  );

  const tuned = file({ memory: '1Gi', variables: { TOKEN: 'hush' } });
  const [step] = (await manifest.difference(tuned)).steps;
  expect(step.needsCode).toBe(false);
  expect(JSON.stringify(step.changes)).not.toContain('hush');
  await manifest.apply(tuned);
  expect(await manifest.apply(file({ memory: '1024Mi', variables: { TOKEN: 'hush' } }))).toEqual([]);
  expect(await read('f', 'revision')).toEqual({ revision: 1 });

  await update('f', { code: answering('2'), ttl: '1d' });
  expect(await manifest.apply(tuned)).toEqual(['UPDATE FUNCTION f (code, ttl)']);
  await change(op.RollbackFunctionDocument, { name: 'f', revision: 2, check: false });
  expect(await manifest.apply(tuned)).toEqual(['UPDATE FUNCTION f (code)']);
  expect(await read('f', 'revision expiresAt')).toEqual({ revision: 4, expiresAt: null });
});

test('a style that the file leaves out is told from the code, as for a new function', async () => {
  const { manifest, read } = await newTenant();
  const apply = (f: object) => manifest.apply({ functions: { f } });
  await apply({ code: app, style: 'APP' });
  expect(await apply({ code: app })).toEqual(['UPDATE FUNCTION f (style)']);
  expect(await read('f', 'revision style')).toEqual({ revision: 1, style: 'APP' });
  await apply({});
  expect(await read('f', 'style methods')).toEqual({ style: 'FISSION', methods: ['GET'] });
});

test('code that failed is tried again, and a canary of the same code is left alone', async () => {
  const { manifest, update, read } = await newTenant();
  await manifest.apply({ functions: { f: {} } });
  const broken = { functions: { f: { code: 'throw new Error("no");', route: '/moved' } } };
  const { steps } = await manifest.difference(broken);
  expect(await manifest.send(steps[0], broken, true)).toMatchObject([{ code: 'LOAD_FAILED' }]);
  expect((await manifest.difference(broken)).steps).toEqual(steps);

  const code = answering('2');
  await update('f', { code, check: true, canary: { percent: 10 } });
  expect(await manifest.difference({ functions: { f: { code } } })).toMatchObject({
    steps: [],
    remarks: [{ message: expect.stringContaining('is a canary') }],
  });
  await manifest.apply({ functions: { f: { code, public: true } } });
  expect(await read('f', 'public canary { revision }')).toEqual({ public: true, canary: { revision: 3 } });
  expect(await manifest.apply({ functions: { f: { public: true } } })).toEqual(['UPDATE FUNCTION f (code)']);
  expect(await read('f', 'revision canary { revision }')).toEqual({ revision: 1, canary: null });
});

test('a build that is under way is waited for, and one that has failed is a difference', async () => {
  const { manifest, read } = await newTenant();
  const gate = await startGate();
  const code = builtFiles(`fetch('${gate.url}').then(() => process.exit(1));`, usualCode);
  await manifest.apply({ functions: { f: { variables: { OLD: '1' } } } });
  const file = { functions: { f: { code, route: '/moved', memory: '256Mi' } } };
  const steps = async () => (await manifest.difference(file)).steps;
  expect(await manifest.send((await steps())[0], file, true)).toEqual([]);
  expect((await steps()).map(inWords)).toEqual(['WAIT FUNCTION f']);
  gate.open();
  await expect
    .poll(async () => (await steps())[0].changes[0], { timeout: 60_000 })
    .toMatchObject({ field: 'code', from: 'revision 2, which has failed' });
  expect(await manifest.apply({ functions: { f: { variables: { OLD: '1' } } } })).toEqual([
    'UPDATE FUNCTION f (code)',
  ]);
  expect(await read('f', 'revision memory')).toEqual({ revision: 1, memory: null });
});

test("what Fission's CLI made is taken as it is, and its later edits are drift", async () => {
  const raw = await new RawTenant(server).start();
  const { manifest, read } = helpersFor(raw.name);
  const files = { 'index.js': usualCode };
  await raw.deploy('f', zip(files), {
    InvokeStrategy: { ExecutionStrategy: { SpecializationTimeout: 300 } },
  });
  const f = { code: files, environment: 'node', route: '/own', requestsPerInstance: 1 };
  expect(await manifest.apply({ functions: { f } })).toEqual([
    'UPDATE FUNCTION f (code, route, methods, public, functions)',
  ]);
  expect(await read('f', 'revision httpTriggers { name public }')).toEqual({
    revision: 1,
    httpTriggers: [
      { name: 'f', public: true },
      { name: 'f-route', public: false },
    ],
  });
  expect(
    (await raw.get(kinds.function, 'f')).spec.InvokeStrategy.ExecutionStrategy.SpecializationTimeout,
  ).toBe(300);

  const literal = zip({ 'index.js': answering('2') }).toString('base64');
  await raw.patch(kinds.package, 'f', { spec: { deployment: { literal } } });
  expect(await manifest.apply({ functions: { f } })).toEqual(['UPDATE FUNCTION f (code)']);
  expect(await manifest.apply({}, prune)).toEqual([]);
});

test('an image is matched with its port and command, and neither it nor a language turns into another', async () => {
  const raw = await new RawTenant(server).start();
  const { manifest, read } = helpersFor(raw.name);
  const podspec = { containers: [{ name: 'box', image: 'example.com/box:1' }] };
  const environment = { namespace: '', name: '' };
  await raw.create(
    fn(raw.name, 'box', { ...strategy('container'), environment, package: { packageref: null }, podspec }),
  );
  await manifest.apply({
    functions: { box: { image: 'example.com/box:2', port: 80, command: ['run', '$(X)'] }, f: {} },
  });
  expect(await manifest.apply({ functions: { box: { image: 'example.com/box:2' } } })).toEqual([
    'UPDATE FUNCTION box (port, command)',
  ]);
  expect(await read('box', 'port command')).toEqual({ port: 8888, command: [] });

  const advice = 'Give the new one another name, or delete this one first.';
  const toPython = { namespace: raw.name, name: 'f', language: 'PYTHON' } as const;
  expect(await server.admin.refusals(op.UpdateFunctionDocument, toPython)).toMatchObject([
    { code: 'CONFLICT' },
  ]);
  expect(await manifest.problems({ functions: { box: {}, f: { language: 'PYTHON' } } })).toEqual([
    `functions.box: A function cannot change between code and a container image. ${advice}`,
    `functions.f.language: A function cannot change from nodejs to python. ${advice}`,
  ]);
});

test("a timeout that is taken out follows its tenant's cap again", async () => {
  const { namespace, manifest } = await newTenant({ limits: { timeoutSeconds: 30 } });
  expect(await manifest.problems({ functions: { f: { timeoutSeconds: 31 } } })).toEqual([
    expect.stringContaining('functions.f.timeoutSeconds: A timeout of 31 s is more than'),
  ]);
  await manifest.apply({ functions: { f: { timeoutSeconds: 30 } } });
  await manifest.apply({ functions: { f: {} } });
  const stored = await server.cluster.get(kinds.function, { namespace, name: 'f' });
  expect(stored.spec).not.toHaveProperty('functionTimeout');
});

test('functions may name each other, and they and routes may swap paths', async () => {
  const { manifest } = await newTenant();
  const file = (a: string, b: string, r: string, s: string) => ({
    functions: {
      a: { route: a, jobSettings: { onDead: 'b' } },
      b: { route: b, jobSettings: { onSuccess: 'a', onDead: 'c' } },
      c: {},
    },
    routes: { r: { route: r, functions: [{ name: 'a' }] }, s: { route: s, functions: [{ name: 'b' }] } },
  });
  expect((await manifest.apply(file('/1', '/2', '/3', '/4'))).slice(0, 4)).toEqual([
    'CREATE FUNCTION a',
    'CREATE FUNCTION c',
    'CREATE FUNCTION b',
    'UPDATE FUNCTION a (jobSettings.onDead)',
  ]);
  await manifest.apply(file('/2', '/1', '/4', '/3'));
  await manifest.apply(file('/4', '/2', '/3', '/1'));
  expect(await manifest.apply(file('/4', '/2', '/1', '/5'))).toEqual([
    'UPDATE ROUTE s (route)',
    'UPDATE ROUTE r (route)',
  ]);
});

test('a function that is renamed serves until its successor exists, and a prune takes along nothing else', async () => {
  const { manifest, change } = await newTenant();
  const file = (name: string) => ({
    functions: { [name]: { route: '/shop' } },
    schedules: { nightly: { functionName: name, cron: '@yearly' } },
  });
  await manifest.apply(file('old'));
  expect(await manifest.problems(file('new'))).toEqual([
    expect.stringContaining('is already the route of old-route'),
  ]);
  expect(await manifest.apply(file('new'), prune)).toEqual([
    'CREATE FUNCTION new',
    'UPDATE SCHEDULE nightly (functionName)',
    'DELETE FUNCTION old',
    'UPDATE FUNCTION new (route)',
  ]);

  await change(op.CreateTimeTriggerDocument, { name: 'mine', functionName: 'new', cron: '@yearly' });
  expect(await manifest.problems(file('newer'), prune)).toEqual([
    'functions.newer: It needs the route of the function "new", which is still in use.',
  ]);
  expect(await manifest.apply({}, prune)).toEqual(['DELETE SCHEDULE nightly']);
});

test('a function or a route that waits for its path is private meanwhile', async () => {
  const { manifest } = await newTenant();
  const file = (name: string, route: string, other: string) => ({
    functions: { [name]: { route, public: true } },
    routes: { r: { route: other, public: true, functions: [{ name }] } },
  });
  await manifest.apply(file('old', '/1', '/2'));
  const { steps } = await manifest.difference(file('new', '/2', '/1'), prune);
  expect(steps.filter(({ input }) => input.route?.startsWith('/.moving/'))).toMatchObject([
    { kind: 'FUNCTION', input: { public: false } },
    { kind: 'ROUTE', input: { public: false } },
  ]);
  await manifest.apply(file('new', '/2', '/1'), prune);
});

test('a prune makes room in the quota for a new function', async () => {
  const { manifest } = await newTenant({ quota: [{ resource: 'packages', limit: '2' }] });
  await manifest.apply({ functions: { a: {}, b: {} } });
  expect(await manifest.problems({ functions: { a: {}, c: {} } })).toEqual([
    expect.stringContaining('quota of 2 packages has no room for the function "c"'),
  ]);
  expect(await manifest.apply({ functions: { a: {}, c: { route: '/b' } } }, prune)).toContain(
    'DELETE FUNCTION b',
  );
});

test("a function's own route is put back, and is not taken from the file's other routes", async () => {
  const { namespace, manifest, change, read } = await newTenant();
  const file = (f = {}) => ({
    functions: { f, g: {} },
    routes: { alias: { public: true, functions: [{ name: 'f' }] } },
  });
  await manifest.apply(file());
  const functions = [
    { name: 'f', weight: 50 },
    { name: 'g', weight: 50 },
  ];
  await change(op.UpdateHttpTriggerDocument, { name: 'f-route', host: 'a.example', functions });
  expect(await manifest.apply(file())).toEqual(['UPDATE FUNCTION f (host, functions)']);
  await change(op.DeleteHttpTriggerDocument, { name: 'f-route' });
  await manifest.apply(file({ code: answering('2') }));
  expect((await read('f', 'httpTriggers { route public }')).httpTriggers).toEqual([
    { route: `/${namespace}/alias`, public: true },
    { route: `/${namespace}/f`, public: false },
  ]);
});

test('an automatic environment that the file lists outlasts its functions', async () => {
  const { manifest } = await newTenant();
  const environments = { 'nodejs-env': { language: 'NODEJS' } };
  await manifest.apply({ functions: { f: {} } });
  expect(await manifest.apply({ environments, functions: { f: {} } }, { adopt: true })).toContain(
    'UPDATE ENVIRONMENT nodejs-env (automatic, manifest)',
  );
  expect(await manifest.apply({ functions: { f: {} } }, prune)).toEqual([]);
  expect(await manifest.problems({ environments: { 'nodejs-env': { language: 'PYTHON' } } })).toEqual([
    expect.stringContaining('It cannot change from nodejs to python. Functions still use it: f.'),
  ]);
  expect(await manifest.apply({ environments }, prune)).toEqual(['DELETE FUNCTION f']);
});

test('what the services would refuse is a problem at its place, also for a tenant that does not exist yet', async () => {
  const to = [{ name: 'ok' }];
  const file = {
    environments: { none: {}, small: { language: 'NODEJS', memory: '1Mi' } },
    functions: {
      ok: { style: 'FISSION' },
      Bad: {},
      twin: { route: '/ok' },
      range: { timeoutSeconds: 0, jobSettings: { maxAttempts: 0 } },
      itself: { jobSettings: { onDead: 'itself' } },
      scaling: { minInstances: 2, maxInstances: 1 },
      styled: { language: 'GO', style: 'APP' },
      named: { variables: { '1A': '' } },
      cors: { cors: { maxAge: '1h' } },
      homeless: { environment: 'gone' },
      lacking: {
        secrets: ['gone'],
        configMaps: ['gone'],
        buildSecret: 'gone',
        jobSettings: { onDead: 'gone' },
      },
      both: { image: 'example.com/a', codeDigest: 'a' },
    },
    routes: {
      'ok-route': { functions: to },
      one: { route: '/at/{a}', functions: to },
      two: { route: '/at/{b}', functions: to },
      weights: {
        functions: [
          { name: 'ok', weight: 1 },
          { name: 'gone', weight: 1 },
        ],
      },
    },
    schedules: { never: { functionName: 'gone', cron: '61 * * * *' } },
  };
  for (const manifest of [(await newTenant()).manifest, new TenantManifest(server.admin, 'not-yet')]) {
    const places = (await manifest.problems(file)).map((problem) => problem.split(':')[0]);
    expect(places.sort()).toEqual([
      'environments.none.language',
      'environments.small.memory',
      'functions.Bad',
      'functions.both',
      'functions.cors.cors',
      'functions.homeless.environment',
      'functions.itself.jobSettings.onDead',
      'functions.lacking.buildSecret',
      'functions.lacking.configMaps.0',
      'functions.lacking.jobSettings.onDead',
      'functions.lacking.secrets.0',
      'functions.named.variables',
      'functions.range.jobSettings.maxAttempts',
      'functions.range.timeoutSeconds',
      'functions.scaling.minInstances',
      'functions.styled.style',
      'functions.twin.route',
      'routes.ok-route',
      'routes.two.route',
      'routes.weights.functions',
      'routes.weights.functions.1',
      'schedules.never.cron',
      'schedules.never.functionName',
    ]);
  }
});
