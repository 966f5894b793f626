// What an import refuses, what it leaves when it fails, and what it changes on the way.
import { readFileSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { namespaceOfLogin, routePrefix } from '../../src/tenants/logins.ts';
import * as op from '../generated/operations.ts';
import { type Api, answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { built, builtBy } from '../support/builds.ts';
import { failure, writeFiles } from '../support/cli.ts';
import { RawTenant } from '../support/fission.ts';
import { suiteNeeding } from '../support/needs.ts';
import { sharedServer, startServer } from '../support/server.ts';
import { archiveFiles } from '../support/stored.ts';
import {
  cliOf,
  filesOfZip,
  makeSampleTenant,
  newPath,
  portraitOf,
  withManifest,
} from '../support/transfer.ts';
import { largeCode } from '../support/uploads.ts';
import { zip } from '../support/zip.ts';

const server = sharedServer({ settings: { TENANTRY_DEMO_AUTH: 'true' } });
let sample: Record<string, Buffer>;

function post(path: string, body?: Buffer, api: Api = server.admin): Promise<Response> {
  return fetch(api.url + path, { method: 'POST', headers: api.headers, body });
}

async function exported(name: string): Promise<Record<string, Buffer>> {
  const path = newPath();
  writeFileSync(path, Buffer.from(await (await post(`/export?name=${name}`)).arrayBuffer()));
  return filesOfZip(path);
}

async function imported(name: string, files: Record<string, Buffer> | Buffer, more = '') {
  const response = await post(`/import?name=${name}${more}`, Buffer.isBuffer(files) ? files : zip(files));
  return { status: response.status, ...(await response.json()) };
}

const edited = (edit: (contents) => unknown) => withManifest(sample, ({ contents }) => edit(contents));
const named = (items, name: string) => items.find((item) => item.name === name);
const refusedWith = (cause: string) => ({ error: expect.stringContaining(cause) });

beforeAll(async () => {
  await makeSampleTenant(server.admin, 'sample');
  sample = await exported('sample');
});

test('only an admin may export or import, and each try is audited', async () => {
  const tenant = await server.admin.withNewToken('sample');
  const file = newPath();
  writeFileSync(file, zip([{ name: 'large', content: Buffer.alloc(20 * 2 ** 20), method: 0 }]));
  expect((await post('/export?name=sample', undefined, tenant)).status).toBe(403);
  const reader = await server.admin.withNewToken('sample', { scope: 'READ' });
  expect((await post('/export?name=sample', undefined, reader)).status).toBe(403);
  expect((await post('/export?name=sample', undefined, tenant.as(undefined))).status).toBe(401);
  expect(await cliOf(tenant).run('import', file)).toEqual(failure(4, 'Only an admin'));
  expect(await cliOf(server.admin).run('export', 'nobody', newPath())).toEqual(failure(3, 'not a tenant'));
  await post('/import', zip(sample));
  const audited = server.logs.filter(({ action }) => /^(ex|im)portTenant$/.test(String(action)));
  expect(audited.map(({ action, tenant, outcome }) => `${action} ${tenant} ${outcome}`)).toEqual([
    'exportTenant sample OK',
    'exportTenant sample FORBIDDEN',
    'exportTenant sample FORBIDDEN',
    'importTenant sample FORBIDDEN',
    'exportTenant nobody NOT_FOUND',
    'importTenant sample ALREADY_EXISTS',
  ]);
});

test.each<[string, () => Record<string, Buffer> | Buffer]>([
  ['it is not a zip', () => Buffer.from('{}')],
  ['it is cut off', () => zip(sample).subarray(0, -40)],
  ['it has no manifest.json', () => ({ 'index.js': Buffer.from('1') })],
  ['is not JSON', () => ({ 'manifest.json': Buffer.from('{,') })],
  [
    'it is for "tenantry restore"',
    () => withManifest(sample, (all) => Object.assign(all, { kind: 'tenantry-backup' })),
  ],
  ['has format 3', () => withManifest(sample, (all) => Object.assign(all, { version: 3 }))],
  [
    'Unrecognized key: "podspec"',
    () => edited(({ functions }) => Object.assign(functions[0], { podspec: {} })),
  ],
  ['A name appears twice', () => edited(({ secrets }) => secrets.push(secrets[0]))],
  [
    'it lacks "../../etc/passwd"',
    () => edited(({ functions }) => Object.assign(functions[0].revisions[0], { file: '../../etc/passwd' })),
  ],
  [
    'its checksum is wrong',
    () =>
      zip(
        Object.entries(sample).map(([name, content]) => ({
          name,
          content,
          claimedCrc: name.endsWith('.zip') ? 1 : undefined,
        })),
      ),
  ],
  ['TENANTRY_MAX_CODE_BYTES', () => ({ ...sample, 'code/versions/3.txt': Buffer.alloc(2 ** 21) })],
  [
    'The export has 5 functions, and the limit is 2',
    () => edited(({ quota }) => Object.assign(quota, { 'count/functions.fission.io': '2' })),
  ],
  ['is not yours to set', () => edited(({ labels }) => Object.assign(labels, { 'managed-by': 'me' }))],
  [
    "is Kubernetes' own",
    () =>
      edited(({ labels }) => Object.assign(labels, { 'pod-security.kubernetes.io/enforce': 'privileged' })),
  ],
])('a file is refused before anything is made: %s', async (cause, file) => {
  expect(await imported('refused', file())).toMatchObject(refusedWith(cause));
  expect(await server.admin.tenant('refused')).toBeNull();
});

test('names that the API refuses are refused, and so is a file over the limit', async () => {
  expect(await imported('kube-system', sample)).toMatchObject(refusedWith('system namespace'));
  expect(await imported('tenantry', sample)).toMatchObject(refusedWith('system namespace'));
  const small = await startServer({ settings: { TENANTRY_MAX_IMPORT_BYTES: '100' } });
  expect((await post('/import', zip(sample), small.admin)).status).toBe(413);
});

test("the services' rules hold, a failed import serves nothing, and the next one replaces it", async () => {
  const archivesBefore = archiveFiles(server).length;
  const change = (list: string, name: string, fields: object) =>
    edited((contents) => Object.assign(named(contents[list], name), fields));
  const hostile: Array<[string, Record<string, Buffer>]> = [
    ['is not a valid key', change('secrets', 'db', { data: { '../key': '' } })],
    ['poolSize must be between', change('environments', 'own', { poolSize: 1000 })],
    ['is not a valid name', change('functions', 'configured', { name: '../other' })],
    ['is not a valid variable name', change('functions', 'configured', { variables: { TENANTRY_X: '' } })],
    ['There is no secret named "theirs"', change('functions', 'configured', { secrets: ['theirs'] })],
    ['must be one of its revisions', change('functions', 'configured', { activeRevision: 9 })],
    ['further off than any ttl', change('functions', 'configured', { expiresAt: '9000-01-01T00:00:00Z' })],
    ['leads outside it', { ...sample, 'code/large/1.zip': zip({ '../escape.js': '' }) }],
    ['is already the route of', change('routes', 'large-route', { route: '/versions' })],
    ['Give at least one function', change('routes', 'large-route', { functions: [] })],
    ['The schedule "leap-day" cannot be imported', change('schedules', 'leap-day', { cron: 'never' })],
  ];
  for (const [cause, files] of hostile) {
    const { error } = await imported('retried', files, '&allowPartial=true');
    expect(error).toContain(cause);
    expect(error).toContain('stays suspended');
  }
  expect((await call(`${server.routerUrl}/retried/versions`)).status).toBe(503);
  expect((await post('/export?name=retried')).status).toBe(409);

  await server.restart();
  expect(await imported('retried', sample)).toMatchObject({ status: 200, changed: true });
  expect(await portraitOf(server.admin, 'retried')).toEqual(await portraitOf(server.admin, 'sample'));
  expect(archiveFiles(server)).toHaveLength(archivesBefore + 1);

  // Its route was made with it, as before the move.
  await server.admin.change(op.DeleteFunctionDocument, { namespace: 'retried', name: 'large' });
  expect(
    await server.admin.send('{ httpTrigger(namespace: "retried", name: "large-route") { name } }'),
  ).toBeNull();
  expect(await imported('retried', sample)).toMatchObject({ status: 200, changed: false });
  expect(await imported('retried', change('secrets', 'db', { data: {} }))).toMatchObject(
    refusedWith('not empty'),
  );
});

test('a failed import that was resumed is no longer replaced, nor is a tenant that has only a secret', async () => {
  await imported(
    'resumed',
    edited(({ schedules }) => Object.assign(schedules[0], { cron: 'never' })),
  );
  await server.admin.change(op.ResumeTenantDocument, { name: 'resumed' });
  await server.admin.change(op.SuspendTenantDocument, { name: 'resumed' });
  expect(await imported('resumed', sample)).toMatchObject({ status: 409, ...refusedWith('not empty') });

  await server.admin.onboard('secretive');
  await server.admin.change(op.SetSecretDocument, { namespace: 'secretive', name: 'kept', entries: [] });
  expect(await imported('secretive', sample)).toMatchObject({ status: 409 });
  expect(await portraitOf(server.admin, 'secretive')).toMatchObject({
    namespace: { suspended: false },
    secrets: [{ name: 'kept' }],
  });
});

test('a namespace that is not served, retired or never a tenant, is left exactly as it is', async () => {
  await server.admin.onboard('retired');
  await server.admin.change(op.SetSecretDocument, { namespace: 'retired', name: 'kept', entries: [] });
  await server.admin.retire('retired');
  await server.cluster.create(kinds.namespace, { metadata: { name: 'unrelated' } });
  await expect.poll(() => server.app.controlPlane.caches.namespaces.get('', 'unrelated')).toBeDefined();
  for (const name of ['retired', 'unrelated']) {
    const marks = async () => {
      const { labels, annotations } = (await server.cluster.get(kinds.namespace, { name })).metadata;
      return [labels, annotations?.['tenantry.io/quota']];
    };
    const before = await marks();
    const answer = await imported(name, sample);
    expect(await marks()).toEqual(before);
    expect(answer).toMatchObject({ status: 409, ...refusedWith('is not served') });
  }
});

test('an empty tenant without a quota gets none from a file that sets no limit', async () => {
  const { name } = await new RawTenant(server).start(false);
  const files = edited((contents) => Object.assign(contents, { quota: {} }));
  expect(await imported(name, files)).toMatchObject({ status: 200 });
  expect((await server.admin.tenant(name)).quota).toEqual([]);
});

test('an empty tenant keeps its own limits, and two imports at once make one', async () => {
  await server.admin.onboard('roomy', { quota: [{ resource: 'count/functions.fission.io', limit: '50' }] });
  const tight = edited(({ quota }) => Object.assign(quota, { 'count/functions.fission.io': '2' }));
  const results = await Promise.all([imported('roomy', tight), imported('roomy', tight)]);
  expect(results.map(({ changed }) => changed).sort()).toEqual([false, true]);
});

test('what has expired stays behind, and what cannot run here does so only if that is allowed', async () => {
  const files = edited(({ functions, environments }) => {
    named(functions, 'routeless').expiresAt = '2001-01-01T05:30:00+05:30';
    Object.assign(named(environments, 'own'), { language: undefined, image: 'example.com/own:1' });
  });
  expect(await imported('partial', files)).toMatchObject(refusedWith('cannot run container images'));
  const { functions, leftOut } = await imported('partial', files, '&allowPartial=true');
  expect([functions, ...leftOut.map((what) => /^The \w+ "[\w-]+"/.exec(what)[0])]).toEqual([
    3,
    'The environment "own"',
    'The function "service"',
    'The route "service-route"',
    'The route "hosted"',
  ]);
});

test("a login's tenant keeps its owner and suspension, and loses the owner only knowingly", async () => {
  const owner = { issuer: 'demo', subject: uniqueName('login') };
  const name = namespaceOfLogin(owner);
  await server.admin.onboard(name, { owner });
  // A path that begins with the name that the tenant is to get.
  await server.admin.deploy({ namespace: name, name: 'f', code: answering("'f'"), route: '/renamed/f' });
  await server.admin.change(op.SuspendTenantDocument, { name });
  const files = await exported(name);

  const other = await startServer({ settings: { TENANTRY_DEMO_AUTH: 'true' } });
  expect((await post('/import', zip(files), other.admin)).status).toBe(200);
  expect((await other.admin.as(owner.subject).send(op.ViewerDocument)).namespace).toMatchObject({
    name,
    suspended: true,
  });
  expect((await other.admin.fn(name, 'f')).route).toBe(`${routePrefix(name)}/renamed/f`);

  expect(await imported('renamed', files)).toMatchObject(refusedWith('The owner'));
  await imported('renamed', files, '&allowPartial=true');
  expect((await server.admin.tenant('renamed')).owner).toBeNull();
  expect((await server.admin.fn('renamed', 'f')).route).toBe('/renamed/renamed/f');
});

test('an export that was unpacked, edited on Windows and zipped in its folder is read', async () => {
  const manifest = Buffer.from(
    `\ufeff${String(sample['manifest.json']).replaceAll('\n', '\r\n')}`,
    'utf16le',
  );
  const files = Object.entries({ ...sample, 'manifest.json': manifest }).map(([name, content]) => [
    `sample/${name}`,
    content,
  ]);
  const rezipped = { '__MACOSX/sample/._manifest.json': Buffer.from('?'), ...Object.fromEntries(files) };
  expect(await imported('rezipped', rezipped)).toMatchObject({ status: 200, functions: 5 });
});

test('code that the store has damaged is never exported as if it were whole', async () => {
  await server.admin.onboard('damaged');
  const before = archiveFiles(server);
  await server.admin.deploy({ namespace: 'damaged', name: 'f', code: largeCode('f') });
  const archive = archiveFiles(server).find((path) => !before.includes(path));
  writeFileSync(archive, readFileSync(archive).subarray(1));
  expect(await (await post('/export?name=damaged')).json()).toEqual(
    refusedWith('does not match its checksum'),
  );
});

suiteNeeding('importing what needs a build', { npm: ['npm', '--version'] }, () => {
  test('it is built afresh from its source, and then takes over', async () => {
    const namespace = 'building';
    const script =
      "require('fs').writeFileSync('stamp.json', JSON.stringify(require('crypto').randomUUID()));";
    await server.admin.onboard(namespace);
    await server.admin.deploy({ namespace, name: 'f', code: answering("'old'") });
    await server.admin.change(op.UpdateFunctionDocument, {
      namespace,
      name: 'f',
      ...builtBy(script, answering("require('./stamp.json')")),
    });
    await built(server.admin, namespace, 'f');
    const stampOf = async (name: string) => (await call(`${server.routerUrl}/${name}/f`)).body;
    await expect.poll(() => stampOf(namespace)).toHaveLength(36);

    const waiting = withManifest(await exported(namespace), ({ contents }) =>
      Object.assign(contents.functions[0], { activeRevision: 1, nextRevision: 2 }),
    );
    await imported('rebuilt', waiting);
    await expect.poll(() => stampOf('rebuilt')).toHaveLength(36);
    expect(await stampOf('rebuilt')).not.toBe(await stampOf(namespace));
  });
});

test('an old revision with a mistyped entrypoint does not keep a tenant from moving', async () => {
  const fn = { namespace: 'slip', name: 'f' };
  const archiveBase64 = zip({ 'index.js': answering("'a'") }).toString('base64');
  await server.admin.onboard(fn.namespace);
  await server.admin.deploy({ ...fn, code: undefined, archiveBase64 });
  await server.admin.change(op.UpdateFunctionDocument, { ...fn, entrypoint: 'typo.handler', check: false });
  await server.admin.change(op.UpdateFunctionDocument, { ...fn, entrypoint: '', archiveBase64 });
  expect(await imported('slip-moved', await exported(fn.namespace))).toMatchObject({ status: 200 });
});

test('CORS, a stream timeout, a route of all paths and one with a star in it arrive as they were', async () => {
  const tenant = await new RawTenant(server).start(false);
  const cors = { allowOrigins: ['https://app.example'], allowHeaders: [], allowCredentials: true };
  const code = answering('1');
  await server.admin.deploy({
    namespace: tenant.name,
    name: 'f',
    code,
    route: '/*',
    cors,
    streamSeconds: 900,
  });
  await server.admin.deploy({ namespace: tenant.name, name: 'g', code });
  await tenant.patch(kinds.httpTrigger, 'g-route', { spec: { relativeurl: `/${tenant.name}/a*b` } });
  expect((await imported('arrived', await exported(tenant.name))).status).toBe(200);
  const { functions } = await server.admin.send(`{ namespace(name: "arrived") { functions { nodes {
    route streamSeconds cors { allowOrigins allowHeaders allowCredentials }
  } } } }`);
  expect(functions.nodes).toEqual([
    { route: '/arrived/*', streamSeconds: 900, cors },
    { route: '/arrived/a%2Ab', streamSeconds: 0, cors: null },
  ]);
});

test('an app keeps its style, its build secret and its CORS setting', async () => {
  const cli = cliOf(server.admin);
  const app = "require('node:http').createServer((req, res) => res.end(req.method + req.url)).listen(3000);";
  const path = writeFiles({ 'shop/server.js': app });
  const origin = 'https://shop.example.test';
  await server.admin.onboard('apps');
  await cli.ok('secret', 'set', 'registry', 'NPM_TOKEN=made-for-this-test', '-t', 'apps');
  const options = ['--public', '--build-secret', 'registry', '--cors', origin];
  await cli.ok('fn', 'deploy', path('shop'), '-t', 'apps', ...options);

  expect(await imported('apps-copy', await exported('apps'))).toMatchObject({ status: 200 });
  expect(await cli.json('fn', 'get', 'shop', '-t', 'apps-copy')).toMatchObject({
    style: 'APP',
    buildSecret: 'registry',
  });
  const answer = await fetch(`${server.routerUrl}/apps-copy/shop/a`, { method: 'PUT', headers: { origin } });
  expect([await answer.text(), answer.headers.get('access-control-allow-origin')]).toEqual(['PUT/a', origin]);
});
