import { beforeAll, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { RawTenant } from '../support/fission.ts';
import { steadyCalls } from '../support/gate.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();
const namespace = uniqueName('config');
const entriesOf = (values: object) => Object.entries(values).map(([key, value]) => ({ key, value }));
const setSecret = (name: string, values: object, where = namespace) =>
  server.admin.change(op.SetSecretDocument, { namespace: where, name, entries: entriesOf(values) });
const reading = (variable: string, path: string) =>
  answering(`require('node:fs').readFileSync(process.env.${variable} + '/${namespace}/${path}', 'utf8')`);

beforeAll(() => server.admin.onboard(namespace));

test.each(['POOLMGR', 'NEWDEPLOY'] as const)('variables reach the next call of %s', async (executor) => {
  const fn = { namespace, name: executor.toLowerCase() };
  const tricky = 'Zoë "$(HOME)" $$ \n=';
  const code = `const first = process.env.A; ${answering('JSON.stringify([first, process.env.B])')}`;
  const variables = [
    { name: 'A', value: tricky },
    { name: 'B', value: 'b' },
  ];
  const { url } = await server.admin.deploy({ ...fn, executor, code, variables });
  expect(JSON.parse((await call(url)).body)).toEqual([tricky, 'b']);

  await server.admin.change(op.UpdateFunctionDocument, { ...fn, variables: [{ name: 'B' }] });
  expect(JSON.parse((await call(url)).body)).toEqual([tricky, null]);
  expect((await server.admin.send(op.ConfigurationDocument, fn)).variables).toEqual([variables[0]]);
});

test('a rotated secret is seen by the next call, and no call fails', async () => {
  await setSecret('db', { password: 'öld', user: 'ann' });
  const code = reading('TENANTRY_SECRETS_DIR', 'db/password');
  const { url } = await server.admin.deploy({ namespace, name: 'rotating', code, secrets: ['db'] });
  expect(await call(url)).toEqual({ status: 200, body: 'öld' });

  const load = steadyCalls(url);
  await expect.poll(() => load.answers.length).toBeGreaterThan(20);
  expect((await setSecret('db', { password: 'new' })).secret.keys).toEqual(['password', 'user']);
  expect(await call(url)).toEqual({ status: 200, body: 'new' });
  expect((await load.stop()).filter(({ status }) => status !== 200)).toEqual([]);
  expect(await server.admin.send(op.SecretsDocument, { namespace })).toEqual([
    { name: 'db', keys: ['password', 'user'], functions: [{ name: 'rotating' }] },
  ]);
});

test('a set that expects a config map to exist, or not to, changes nothing otherwise', async () => {
  const ref = { namespace, name: 'expected' };
  const set = async (value: string, expectExisting: boolean) => {
    const input = { ...ref, entries: entriesOf({ value }), expectExisting };
    return (await server.admin.send(op.SetConfigMapDocument, { input })).userErrors.map(({ code }) => code);
  };
  const read = () =>
    server.admin.send(`{ configMap(namespace: "${namespace}", name: "expected") { entries { value } } }`);
  expect(await set('1', true)).toEqual(['NOT_FOUND']);
  expect(await read()).toBeNull();
  expect(await set('2', false)).toEqual([]);
  expect(await set('3', false)).toEqual(['ALREADY_EXISTS']);
  expect(await read()).toEqual({ entries: [{ value: '2' }] });
  expect(await set('4', true)).toEqual([]);
  await server.admin.change(op.DeleteConfigMapDocument, ref);
});

test('a config map that is changed with kubectl reaches the function too', async () => {
  const ref = { namespace, name: 'site' };
  await server.admin.change(op.SetConfigMapDocument, { ...ref, entries: entriesOf({ title: 'one' }) });
  const code = reading('TENANTRY_CONFIGS_DIR', 'site/title');
  const { url } = await server.admin.deploy({ ...ref, code, configMaps: ['site'] });
  expect((await call(url)).body).toBe('one');

  await server.cluster.patch(kinds.configMap, ref, { data: { title: 'two' } });
  await expect.poll(async () => (await call(url)).body, { timeout: 60_000, interval: 200 }).toBe('two');
  expect(await server.admin.send(op.ConfigMapsDocument, { namespace })).toEqual([
    { name: 'site', entries: [{ key: 'title', value: 'two' }] },
  ]);

  expect(await server.admin.refusals(op.DeleteConfigMapDocument, ref)).toMatchObject([{ code: 'CONFLICT' }]);
  await server.admin.change(op.UpdateFunctionDocument, { ...ref, configMaps: [] });
  await server.admin.change(op.DeleteConfigMapDocument, ref);
  expect((await call(url)).status).toBe(500);
});

test('the API neither shows, lends, changes nor deletes a secret that it did not make', async () => {
  const tenant = await new RawTenant(server).start(false);
  const ref = { namespace: tenant.name, name: 'theirs' };
  const theirs = await server.cluster.create(kinds.secret, { metadata: ref, data: { key: btoa('x') } });
  const codesOf = async (operation, more = {}) =>
    (await server.admin.refusals(operation, { ...ref, ...more })).map(({ code }) => code);

  expect(await server.admin.send(op.SecretsDocument, { namespace: tenant.name })).toEqual([]);
  expect(await codesOf(op.SetSecretDocument, { entries: entriesOf({ key: 'y' }) })).toEqual(['CONFLICT']);
  expect(await codesOf(op.DeleteSecretDocument)).toEqual(['NOT_FOUND']);
  const borrowing = { language: 'NODEJS', code: '1', secrets: ['theirs'] };
  expect(await codesOf(op.CreateFunctionDocument, borrowing)).toEqual(['NOT_FOUND']);

  await setSecret('ours', { key: 'z' }, tenant.name);
  await server.admin.retire(tenant.name, 'PURGE');
  const { items } = await server.cluster.list(kinds.secret, { namespace: tenant.name });
  expect(items).toMatchObject([{ metadata: { resourceVersion: theirs.metadata.resourceVersion } }]);
});

test('secrets count against the quota, and a deleted one makes room', async () => {
  const quota = [{ resource: 'count/secrets', limit: '1' }];
  const { name: small } = await server.admin.onboard(uniqueName('small'), { quota });
  await setSecret('a', { k: 'v' }, small);
  expect(
    await server.admin.refusals(op.SetSecretDocument, { namespace: small, name: 'b', entries: [] }),
  ).toMatchObject([{ code: 'QUOTA_EXCEEDED' }]);
  await server.admin.change(op.DeleteSecretDocument, { namespace: small, name: 'a' });
  await setSecret('b', { k: 'v' }, small);
});

test.each([
  [op.SetSecretDocument, { entries: entriesOf({ '../up': 'x' }) }, 'INVALID', 'entries'],
  [op.SetSecretDocument, { entries: entriesOf({ '..': 'x' }) }, 'INVALID', 'entries'],
  [op.SetConfigMapDocument, { entries: entriesOf({ k: 'x'.repeat(300_000) }) }, 'TOO_LARGE', 'entries'],
  [op.CreateFunctionDocument, { variables: [{ name: 'A=B', value: '' }] }, 'INVALID', 'variables'],
  [op.CreateFunctionDocument, { variables: [{ name: 'A', value: '\0' }] }, 'INVALID', 'variables'],
  [op.CreateFunctionDocument, { secrets: ['../x'] }, 'NOT_FOUND', 'secrets'],
])('bad configuration %# is refused', async (operation, more, code, field) => {
  const basics = operation === op.CreateFunctionDocument ? { language: 'NODEJS', code: '1' } : {};
  expect(
    await server.admin.refusals(operation, { namespace, name: 'bad', ...basics, ...more }),
  ).toMatchObject([{ code, field: ['input', field] }]);
});
