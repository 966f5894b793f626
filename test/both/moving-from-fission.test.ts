import { expect, onTestFinished, test } from 'vitest';
import { kinds, unsupportedFissionKinds } from '../../src/cluster/kinds.ts';
import { sha256 } from '../../src/lib/hash.ts';
import { SuspendTenantDocument } from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { onKubernetes } from '../support/backend.ts';
import { Cli, failure } from '../support/cli.ts';
import { installDefinition } from '../support/definitions.ts';
import { fn, pkg, RawTenant, startStorage, trigger } from '../support/fission.ts';
import { sharedServer } from '../support/server.ts';
import { cliOf } from '../support/transfer.ts';
import { largeCode, postArchive } from '../support/uploads.ts';

const server = sharedServer({ settings: { TENANTRY_HEALTH_CHECK_SECONDS: '1' } });

test("archives move out of Fission's storage service, each on its own, and back", async () => {
  const tenant = await new RawTenant(server).start();
  const large = `${answering('"large"')}//`.padEnd(300_000, '.');
  const small = answering('"small"');
  const storage = await startStorage({ '/fission/a b': large, 'in/s3': small, damaged: 'other' });
  const service = 'http://storagesvc.fission/v1/archive?id=';
  const archives = {
    damaged: { url: `${service}damaged`, checksum: { type: 'sha256', sum: sha256(small) } },
    elsewhere: { url: 'https://example.com/code.zip' },
    large: { url: `${service}%2Ffission%2Fa+b`, checksum: { type: 'sha256', sum: sha256(large) } },
    lost: { url: `${service}lost` },
    small: { url: 'https://bucket.s3.amazonaws.com/in/s3' },
  };
  for (const [name, archive] of Object.entries(archives)) {
    const object = pkg(tenant.name, name, '');
    await tenant.create({ ...object, spec: { ...object.spec, deployment: { type: 'url', ...archive } } });
  }
  const urls = () =>
    Promise.all(
      Object.keys(archives).map(async (name) => (await tenant.get(kinds.package, name)).spec.deployment.url),
    );
  const before = await urls();
  const cli = cliOf(server.admin);
  expect(await cli.json('fission', 'move-archives', storage, '--dry-run')).toHaveLength(4);
  expect(await urls()).toEqual(before);

  const { code, stdout } = await cli.run('fission', 'move-archives', storage, '--json');
  expect([code, JSON.parse(stdout).map(({ result }) => result)]).toEqual([
    1,
    [expect.stringContaining('SHA-256'), 'moved', 'The storage service answered 404.', 'moved'],
  ]);
  for (const name of ['large', 'small']) {
    await tenant.create(fn(tenant.name, name), trigger(tenant.name, name));
    expect(await call(`${server.routerUrl}/${tenant.name}/${name}`)).toEqual({ status: 200, body: name });
    await tenant.delete(kinds.function, name);
  }
  expect(await cli.json('fission', 'move-archives', storage, '--dry-run')).toHaveLength(2);

  expect(await cli.json('fission', 'move-back')).toHaveLength(2);
  expect(await urls()).toEqual(before);
  expect((await tenant.get(kinds.package, 'small')).spec.deployment.literal).toBeUndefined();
  await server.admin.retire(tenant.name, 'PURGE');
});

const inCluster = 'http://storagesvc.elsewhere';

async function moveBack(...args: string[]) {
  const { code, stdout } = await cliOf(server.admin).run('fission', 'move-back', ...args, '--json');
  return {
    code,
    ...Object.fromEntries(JSON.parse(stdout).map((row) => [row.package.split('/')[1], row.result])),
  };
}

test('the way back copies all that only Tenantry has, and lists what it cannot', async () => {
  const tenant = await new RawTenant(server).start({ poolsize: 0 });
  const [{ name: namespace }, { admin }] = [tenant, server];
  const held = { kept: largeCode('kept'), pruned: largeCode('pruned') };
  let onUpload = async () => {};
  const storage = await startStorage(held, () => onUpload());
  for (const name of Object.keys(held)) {
    const { spec, ...rest } = pkg(namespace, name, '');
    const deployment = { type: 'url', url: `http://storagesvc.fission/v1/archive?id=${name}` };
    await tenant.create({ ...rest, spec: { ...spec, deployment } });
  }
  await cliOf(admin).ok('fission', 'move-archives', storage);
  delete held.pruned;
  const deploy = (name: string, more: object) =>
    admin.deploy({ namespace, name, language: undefined, environment: 'node', ...more });
  await deploy('large', { code: largeCode('large') });
  await deploy('small', { code: answering('1') });
  // A build pod uploads its result, however small that is.
  const { archives } = server.app.controlPlane.services;
  const { uid } = (await server.cluster.get(kinds.namespace, { name: namespace })).metadata;
  const target = archives.uploadUrl(uid, Date.now() + 600_000);
  const { id } = await (await postArchive(target, 'built')).json();
  const result = archives.uploaded(uid, `${target}/v1/archive?id=${id}`, {
    type: 'sha256',
    sum: sha256('built'),
  });
  const { spec, ...rest } = pkg(namespace, 'built', 'source');
  await tenant.create({ ...rest, spec: { ...spec, source: spec.deployment, deployment: result } });
  const deploymentOf = async (name: string) => (await tenant.get(kinds.package, name)).spec.deployment;

  const stranded = expect.stringContaining("only in Tenantry's store");
  expect(await moveBack('--dry-run')).toEqual({
    code: 1,
    kept: 'to move',
    pruned: 'to move',
    'built deployment': stranded,
    'large-pkg deployment': stranded,
  });

  // The code changes while it is on its way.
  const newer = await archives.pack(uid, Buffer.from(largeCode('newer')));
  onUpload = () => tenant.patch(kinds.package, 'large-pkg', { spec: { deployment: newer } });
  expect(await moveBack(storage, '--in-cluster', inCluster)).toEqual({
    code: 1,
    'built deployment': 'moved',
    'kept deployment': 'moved',
    'large-pkg deployment': expect.stringContaining('has changed since it was copied'),
    'pruned deployment': 'moved',
  });
  onUpload = async () => {};

  await admin.retire(namespace);
  expect(await moveBack(storage, '--in-cluster', inCluster)).toEqual({
    code: 1,
    'large-pkg deployment': expect.stringContaining('no tenant'),
  });
  await admin.onboard(namespace);
  expect(await moveBack(storage, '--in-cluster', inCluster)).toEqual({
    code: 0,
    'large-pkg deployment': 'moved',
  });
  expect(await moveBack()).toEqual({ code: 0 });

  expect((await deploymentOf('kept')).url).toBe('http://storagesvc.fission/v1/archive?id=kept');
  const copied = { built: 'built', 'large-pkg': largeCode('newer'), pruned: largeCode('pruned') };
  for (const [name, code] of Object.entries(copied)) {
    const { url, checksum } = await deploymentOf(name);
    expect(url).toContain(`${inCluster}/v1/archive?id=%2Ffission`);
    const { body } = await call(url.replace(inCluster, storage));
    expect([sha256(body), checksum.sum], name).toEqual([sha256(code), sha256(code)]);
  }
  await admin.retire(namespace, 'PURGE');
});

test('the way back lists a build that has not ended', async () => {
  const tenant = await new RawTenant(server).start(false);
  await server.admin.change(SuspendTenantDocument, { name: tenant.name });
  const { spec, ...rest } = pkg(tenant.name, 'waiting', 'source');
  const sourceOnly = { environment: spec.environment, source: spec.deployment };
  await tenant.create({ ...rest, spec: sourceOnly, status: { buildstatus: 'pending' } });
  expect(await moveBack()).toEqual({ code: 1, waiting: expect.stringContaining('has not ended') });
});

test.each([
  [['http://127.0.0.1:8000'], '--in-cluster'],
  [['--in-cluster', inCluster], "storage service's address"],
  [['http://127.0.0.1:8000', '--in-cluster', 'storagesvc.fission'], 'as a URL'],
])('move-back %j is a usage error', async (args, message) => {
  expect(await new Cli().run('fission', 'move-back', ...args)).toEqual(failure(2, message));
});

if (onKubernetes) {
  test('a tenant with a kind of trigger that is not supported gets a warning', async () => {
    const kind = unsupportedFissionKinds.find(({ plural }) => plural === 'messagequeuetriggers');
    onTestFinished(await installDefinition(kind));
    const tenant = await new RawTenant(server).start(false);
    const metadata = { namespace: tenant.name, name: 'orders' };
    const warnings = async () => (await server.admin.tenant(tenant.name)).warnings;

    await server.cluster.create(kind, { metadata });
    await server.restart();
    await expect.poll(warnings).toEqual([expect.stringContaining('messagequeuetriggers.fission.io')]);
    await server.cluster.delete(kind, metadata);
    await expect.poll(warnings).toEqual([]);
  });
}
