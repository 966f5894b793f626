import { beforeAll, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering } from '../support/api.ts';
import { failure } from '../support/cli.ts';
import { setPlan } from '../support/plans.ts';
import { sharedServer } from '../support/server.ts';
import { annotationsOf, deployHello } from '../support/tenants.ts';
import { cliOf, newPath } from '../support/transfer.ts';

const [source, target] = [sharedServer(), sharedServer()];
const settings = {
  displayName: 'Müller & Söhne',
  labels: [{ key: 'region', value: 'eu' }],
  metadata: { customerId: 'cus_42', seats: [1, 2] },
  plan: 'pro',
};
let file: string;

const settingsOf = (name: string) => target.admin.send(op.TenantSettingsDocument, { name });
const importAs = (name: string, ...flags: string[]) =>
  cliOf(target.admin).run('import', file, '--as', name, ...flags);

beforeAll(async () => {
  await setPlan(source, 'pro', { functions: '50' }, { concurrentCalls: 9 });
  await source.admin.onboard('acme', { ...settings, limits: { instances: 3, requestsPerSecond: 70 } });
  for (const name of ['one', 'two']) await deployHello(source, 'acme', name);
  file = newPath();
  await cliOf(source.admin).ok('export', 'acme', file);
});

test('a plan that the server does not have stops an import, unless it may be left out', async () => {
  expect(await importAs('planless')).toEqual(failure(1, 'The plan "pro", which this server does not have.'));
  expect(await settingsOf('planless')).toBeNull();
  expect(await importAs('planless', '--allow-partial')).toMatchObject({ code: 0 });
  expect(await settingsOf('planless')).toEqual({ ...settings, plan: null });
});

test('what was set for an empty tenant stays, and the file gives the rest', async () => {
  await setPlan(target, 'local');
  await target.admin.onboard('prepared', { plan: 'local', metadata: { id: 1 }, limits: { instances: 8 } });
  expect(await importAs('prepared')).toMatchObject({ code: 0 });
  expect(await settingsOf('prepared')).toEqual({ ...settings, plan: 'local', metadata: { id: 1 } });
  expect(await annotationsOf(target.cluster, 'prepared')).toMatchObject({
    'tenantry.io/limits': '{"requestsPerSecond":70,"instances":8}',
  });
});

test("a tenant arrives with its own settings, and must fit its plan's terms on the new server", async () => {
  await setPlan(target, 'pro', { functions: '1' });
  expect(await importAs('acme')).toEqual(failure(1, 'The export has 2 functions, and the limit is 1'));
  await setPlan(target, 'pro', { functions: '2' });
  expect(await importAs('acme')).toMatchObject({ code: 0 });
  expect(await settingsOf('acme')).toEqual(settings);
  expect(await annotationsOf(target.cluster, 'acme')).toMatchObject({
    'tenantry.io/limits': '{"requestsPerSecond":70,"instances":3}',
    'tenantry.io/quota': '{}',
  });
});

test('a stored memory quota with no unit, which the API now refuses, still imports', async () => {
  const { name } = await source.admin.onboard('unitless');
  const annotations = { 'tenantry.io/quota': '{"requests.memory":"2048"}' };
  await source.cluster.patch(kinds.namespace, { name }, { metadata: { annotations } });
  const path = newPath();
  await cliOf(source.admin).ok('export', name, path);
  await cliOf(target.admin).ok('import', path);
  expect(await annotationsOf(target.cluster, name)).toMatchObject(annotations);
});

test('a revision that was a canary is imported as one, with its outcome', async () => {
  const [fn, path] = [{ namespace: 'miner', name: 'hello' }, newPath()];
  await source.admin.onboard('miner');
  await deployHello(source, 'miner', 'hello');
  const canary = { percent: 5 };
  await source.admin.change(op.UpdateFunctionDocument, { ...fn, code: answering('2'), canary });
  await source.admin.change(op.AbortCanaryDocument, fn);
  await cliOf(source.admin).ok('export', 'miner', path);
  await cliOf(target.admin).ok('import', path);
  expect(await target.admin.send(op.CanaryProgressDocument, { ...fn, revision: 2 })).toMatchObject({
    revisions: [{ asCanary: true, error: 'Its canary was aborted.' }],
  });
});
