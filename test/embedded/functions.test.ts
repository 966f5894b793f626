import { beforeAll, describe, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { RawTenant } from '../support/fission.ts';
import { sharedServer } from '../support/server.ts';
import { namesIn } from '../support/stored.ts';
import { zip } from '../support/zip.ts';

const server = sharedServer();
const namespace = 'acme';
const echo = `module.exports = async ({ request: { method, url, headers, body } }) =>
  ({ status: 201, headers: { 'x-made': 'here' }, body: { method, url, headers, body } });`;
const invoke = async (input: op.InvokeFunctionInput) =>
  (await server.admin.change(op.InvokeFunctionDocument, { namespace, ...input })).invocation;

beforeAll(() =>
  server.admin.onboard(namespace, {
    quota: [
      { resource: 'count/functions.fission.io', limit: '40' },
      { resource: 'count/httptriggers.fission.io', limit: '40' },
    ],
  }),
);

test("a function is four Fission objects, with the console's names and defaults", async () => {
  const { name: namespace } = await server.admin.onboard('defaults');
  const code = answering("'héllo'");
  await server.admin.change(op.CreateFunctionDocument, {
    namespace,
    name: 'hello',
    language: 'NODEJS',
    code,
  });

  expect(await server.admin.fn(namespace, 'hello')).toMatchObject({
    language: 'NODEJS',
    status: 'READY',
    statusMessage: null,
    entrypoint: null,
    code,
    route: '/defaults/hello',
    url: `${server.admin.url}/fn/defaults/hello`,
    methods: ['GET'],
    public: false,
    timeoutSeconds: 60,
    expiresAt: null,
    instances: [],
  });
  expect(await namesIn(server, namespace)).toEqual(['nodejs-env', 'hello-pkg', 'hello', 'hello-route']);
  const specOf = async (kind, name: string) => (await server.cluster.get(kind, { namespace, name })).spec;
  const environment = { namespace, name: 'nodejs-env' };
  expect(await specOf(kinds.package, 'hello-pkg')).toMatchObject({
    environment,
    deployment: { type: 'literal', literal: Buffer.from(code).toString('base64') },
  });
  expect(await specOf(kinds.function, 'hello')).toMatchObject({
    environment,
    package: { packageref: { namespace, name: 'hello-pkg' } },
    functionTimeout: 60,
  });
  expect(await specOf(kinds.httpTrigger, 'hello-route')).toEqual({
    functionref: { type: 'name', name: 'hello' },
    relativeurl: '/defaults/hello',
    methods: ['GET'],
  });
});

test('an update adds a package, and the environment goes with its last function', async () => {
  const { name: namespace } = await server.admin.onboard('objects');
  const long = 'x'.repeat(57);
  await server.admin.deploy({ namespace, name: 'a', code: answering('1') });
  await server.admin.deploy({ namespace, name: long, language: null, environment: 'nodejs-env', code: '1' });
  await server.admin.change(op.UpdateFunctionDocument, { namespace, name: long, code: answering('2') });
  expect(await call(`${server.routerUrl}/objects/${long}`)).toEqual({ status: 200, body: '2' });
  await server.admin.change(op.DeleteFunctionDocument, { namespace, name: long });

  await server.admin.change(op.UpdateFunctionDocument, { namespace, name: 'a', code: answering('3') });
  const pkg = expect.stringMatching(/^a-pkg-[a-z0-9]{6}$/);
  expect(await namesIn(server, namespace)).toEqual(['nodejs-env', 'a-pkg', pkg, 'a', 'a-route']);

  const { deletedName } = await server.admin.change(op.DeleteFunctionDocument, { namespace, name: 'a' });
  expect([deletedName, await server.admin.fn(namespace, 'a')]).toEqual(['a', null]);
  expect((await call(`${server.routerUrl}/objects/a`)).status).toBe(404);
  expect(await namesIn(server, namespace)).toEqual([]);
});

test.each([
  ['CommonJS', "module.exports = async () => ({ status: 200, body: require('node:path').sep });"],
  [
    'an ES module',
    "import { sep } from 'node:path'; export default async () => ({ status: 200, body: sep });",
  ],
  ['a callback', "module.exports = (context, callback) => setImmediate(callback, 200, '/');"],
])('code may be %s', async (_style, code) => {
  const { url } = await server.admin.deploy({ namespace, name: uniqueName('style'), code });
  expect(await call(url)).toEqual({ status: 200, body: '/' });
});

test.each([
  ['v1/items', '/acme/v1/items'],
  ['/v2/items', '/acme/v2/items'],
  ['/acme/v3', '/acme/v3'],
  ['/acmeish', '/acme/acmeish'],
  ['/', '/acme/'],
])("the route %s lies below the tenant's prefix, at %s", async (route, path) => {
  const fn = await server.admin.deploy({ namespace, name: uniqueName('route'), route, code: answering('1') });
  expect([fn.route, await call(server.routerUrl + path)]).toEqual([path, { status: 200, body: '1' }]);
});

test('a private function answers only to a credential, until it is made public', async () => {
  const fn = { namespace, name: 'guarded' };
  await server.admin.deploy({ ...fn, public: false, code: answering('1') });
  const { headers, url } = server.admin;
  const statuses = async () => ({
    router: (await call(`${server.routerUrl}/acme/guarded`, { headers })).status,
    stranger: (await call(`${url}/fn/acme/guarded`)).status,
    signedIn: (await call(`${url}/fn/acme/guarded`, { headers })).status,
    invoked: (await invoke(fn)).status,
  });

  for (const [isPublic, router] of [
    [undefined, 404],
    [true, 200],
    [false, 404],
  ] as const) {
    await server.admin.change(op.UpdateFunctionDocument, { ...fn, public: isPublic });
    expect(await statuses()).toEqual({ router, stranger: 401, signedIn: 200, invoked: 200 });
  }
});

describe('updateFunction', () => {
  const fn = { namespace, name: 'changing' };
  const code = (word: string) => `module.exports = () => '${word}'; module.exports.other = () => 'other';`;
  const update = (changes: object) => server.admin.change(op.UpdateFunctionDocument, { ...fn, ...changes });
  beforeAll(() => server.admin.deploy({ ...fn, code: code('first'), ttl: '1d' }));

  test.each<[object, string, string, number | string]>([
    [{ code: code('second') }, 'GET', '/acme/changing', 'second'],
    [{ entrypoint: 'index.other' }, 'GET', '/acme/changing', 'other'],
    [{ methods: ['PUT', 'POST'] }, 'GET', '/acme/changing', 405],
    [{ route: '/acme/moved' }, 'PUT', '/acme/changing', 404],
    [{ timeoutSeconds: 5 }, 'PUT', '/acme/moved', 'other'],
    [{ requestsPerInstance: 2, maxInstances: 3, idleSeconds: 400 }, 'POST', '/acme/moved', 'other'],
    [{ public: false }, 'POST', '/acme/moved', 404],
  ])('%j changes nothing else, and %s %s then gives %s', async (changes, method, path, expected) => {
    const before = await server.admin.fn(namespace, fn.name);
    await update(changes);
    const { status, body } = await call(server.routerUrl + path, { method });
    expect(status === 200 ? body : status).toBe(expected);
    const live = { instances: expect.any(Array), url: expect.any(String) };
    expect(await server.admin.fn(namespace, fn.name)).toEqual({ ...before, ...live, ...changes });
  });

  test('null is the same as leaving a field out, and an empty entrypoint is the default', async () => {
    await update({ entrypoint: 'index.other' });
    const { instances: _, ...before } = await server.admin.fn(namespace, fn.name);
    await update({
      code: null,
      route: null,
      methods: null,
      public: null,
      timeoutSeconds: null,
      entrypoint: '',
    });
    expect(await server.admin.fn(namespace, fn.name)).toMatchObject({ ...before, entrypoint: null });
  });
});

describe('what a function is sent', () => {
  const name = 'echo';
  beforeAll(() => server.admin.deploy({ namespace, name, code: echo, public: false }));

  test.each<[object, object]>([
    [{}, { method: 'GET', url: '/' }],
    [{ body: '{"a":1}' }, { method: 'POST', body: { a: 1 } }],
    [{ body: 'null' }, { headers: { 'content-type': 'text/plain; charset=utf-8' } }],
    [
      { method: 'DELETE', path: 'a b/é?x=1' },
      { method: 'DELETE', url: '/a%20b/%C3%A9?x=1' },
    ],
    [
      { headers: ['X-Mine', 'X-Fission-Function-Name'].map((name) => ({ name, value: 'given' })) },
      { headers: { 'x-mine': 'given', 'x-fission-function-name': name } },
    ],
  ])('invokeFunction with %j reaches a GET-only function as %j', async (input, expected) => {
    const { status, body, headers } = await invoke({ name, ...input });
    expect([status, headers]).toEqual([201, expect.arrayContaining([{ name: 'x-made', value: 'here' }])]);
    expect(JSON.parse(body)).toMatchObject(expected);
  });

  test("never holds the caller's credential", async () => {
    const headers = { ...server.admin.headers, 'x-auth-token': server.admin.token };
    for (const answer of [
      await call(`${server.admin.url}/fn/acme/echo`, { headers }),
      await invoke({ name }),
    ]) {
      expect([answer.status, answer.body.includes(server.admin.token)]).toEqual([201, false]);
    }
  });
});

test('the first call is a cold start, and later ones reuse its instance', async () => {
  const name = 'counter';
  await server.admin.deploy({ namespace, name, code: `let calls = 0; ${answering('++calls')}` });
  expect([await invoke({ name }), await invoke({ name })]).toMatchObject([
    { body: '1', coldStart: true },
    { body: '2', coldStart: false },
  ]);
  expect((await server.admin.fn(namespace, name)).instances).toMatchObject([{ inFlight: 0 }]);
});

test("a host has none of the server's environment", async () => {
  const code = answering('Object.keys(process.env).sort()');
  const { url } = await server.admin.deploy({ namespace, name: 'env', code });
  const setByTheShell = ['PWD', 'SHLVL', '_'];
  const names = (await call(url)).body.split(',').filter((name) => !setByTheShell.includes(name));
  expect(names).toEqual([
    'HOME',
    'LANG',
    'PATH',
    'TENANTRY_CONFIGS_DIR',
    'TENANTRY_FUNCTIONS_TOKEN',
    'TENANTRY_FUNCTIONS_URL',
    'TENANTRY_SECRETS_DIR',
    'TMPDIR',
    'TZ',
  ]);
});

test('a secret is rotated while its tenant is suspended, and nothing else can be set', async () => {
  const { admin } = server;
  const leak = { namespace: (await admin.onboard('leaking')).name, name: 'leak' };
  const holding = (value: string) => ({ ...leak, entries: [{ key: 'key', value }] });
  for (const set of [op.SetSecretDocument, op.SetConfigMapDocument])
    await admin.change(set, holding('leaked'));
  const atLoad = `require('node:fs').readFileSync(process.env.TENANTRY_SECRETS_DIR + '/leaking/leak/key')`;
  const code = `const key = ${atLoad}; ${answering('key')}`;
  const { url } = await admin.deploy({ ...leak, code, secrets: ['leak'] });
  expect((await call(url)).body).toBe('leaked');

  await admin.change(op.SuspendTenantDocument, { name: leak.namespace });
  await admin.change(op.SetSecretDocument, holding('fresh'));
  expect([
    ...(await admin.refusals(op.SetSecretDocument, { ...holding('fresh'), name: 'another' })),
    ...(await admin.refusals(op.SetConfigMapDocument, holding('fresh'))),
  ]).toMatchObject([{ code: 'SUSPENDED' }, { code: 'SUSPENDED' }]);
  await admin.change(op.ResumeTenantDocument, { name: leak.namespace });
  expect(await call(url)).toEqual({ status: 200, body: 'fresh' });
});

test('a zip is unpacked for the built-in hosts even if its environment has keeparchive', async () => {
  const tenant = await new RawTenant(server).start({ keeparchive: true });
  const url = await tenant.deploy('zipped', zip({ 'index.js': answering('"unpacked"') }));
  expect(await call(url)).toEqual({ status: 200, body: 'unpacked' });
});
