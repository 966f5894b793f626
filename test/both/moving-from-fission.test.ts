import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { kinds, unsupportedFissionKinds } from '../../src/cluster/kinds.ts';
import { sha256 } from '../../src/lib/hash.ts';
import { answering, call } from '../support/api.ts';
import { onKubernetes } from '../support/backend.ts';
import { Cli } from '../support/cli.ts';
import { installDefinition } from '../support/definitions.ts';
import { fn, pkg, RawTenant, trigger } from '../support/fission.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: { TENANTRY_HEALTH_CHECK_SECONDS: '1' } });

/** Answers downloads as Fission's storage service does. */
async function startStorage(archives: Record<string, string>): Promise<string> {
  const storage = createServer((request, response) => {
    const content = archives[new URL(request.url, 'http://host').searchParams.get('id')];
    response.writeHead(content ? 200 : 404).end(content);
  });
  await once(storage.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => storage.close().closeAllConnections());
  return `http://127.0.0.1:${storage.address().port}`;
}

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
  const cli = new Cli().with({ TENANTRY_URL: server.admin.url, TENANTRY_TOKEN: server.admin.token });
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
