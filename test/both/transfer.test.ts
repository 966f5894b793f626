// Moving tenants between an embedded server and one on the suite's backend.
import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { onKubernetes, uniqueName } from '../support/backend.ts';
import { failure } from '../support/cli.ts';
import { fn, pkg, RawTenant } from '../support/fission.ts';
import { images } from '../support/images.ts';
import { sharedServer } from '../support/server.ts';
import { cliOf, expectSampleAnswers, makeSampleTenant, newPath, portraitOf } from '../support/transfer.ts';

const embedded = sharedServer({ settings: { TENANTRY_BACKEND: 'embedded', TENANTRY_HOST: '127.0.0.1' } });
const server = sharedServer();

test('a tenant moves from an embedded server and back under another name, whole and callable', async () => {
  const [name, there, back] = [uniqueName('moving'), newPath(), newPath()];
  await makeSampleTenant(embedded.admin, name);
  const token = await embedded.admin.withNewToken(name);
  const portrait = await portraitOf(embedded.admin, name);

  await cliOf(embedded.admin).ok('export', name, there);
  expect(statSync(there).mode & 0o777).toBe(0o600);
  expect(await cliOf(server.admin).run('import', there)).toEqual({
    code: 0,
    stdout: `Imported ${name}, with 5 functions.\n`,
    stderr: expect.stringContaining('Tokens do not move'),
  });
  expect(await portraitOf(server.admin, name)).toEqual(portrait);
  await expectSampleAnswers(server.routerUrl, name);
  expect((await server.admin.tenant(name)).quota).toContainEqual({
    resource: 'count/functions.fission.io',
    used: '5',
    enforced: true,
    limit: '33',
  });
  expect((await server.cluster.get(kinds.namespace, { name })).metadata.labels.team).toBe('a');
  expect((await server.admin.as(token.token).raw(op.ViewerDocument)).errors).toHaveLength(1);

  await cliOf(server.admin).ok('export', name, back);
  await cliOf(embedded.admin).ok('import', back, '--as', 'returned');
  expect(await portraitOf(embedded.admin, 'returned')).toEqual(portrait);
  await expectSampleAnswers(embedded.routerUrl, 'returned');
  await embedded.admin.change(op.RollbackFunctionDocument, {
    namespace: 'returned',
    name: 'versions',
    revision: 3,
  });
  expect((await call(`${embedded.routerUrl}/returned/versions`)).body).toBe('v3');
});

test('what only kubectl can write is named, and left out only if that is allowed', async () => {
  const tenant = await new RawTenant(server).start({ poolsize: 0, runtime: { image: 'fission/node-env' } });
  const { name } = tenant;
  const limited = {
    resources: { limits: { cpu: '2' } },
    secrets: [{ namespace: name, name: 'foreign' }],
  };
  await tenant.deploy('raw', "module.exports = async () => ({ status: 200, body: 'raw' });", limited);
  await tenant.create(
    pkg(name, 'plugin', Buffer.from([0x7f, 0xff])),
    fn(name, 'plugin'),
    pkg(name, 'unused', '1'),
  );

  const file = newPath();
  expect(await cliOf(server.admin).run('export', name, file)).toEqual(failure(1, 'give --allow-partial'));
  expect((await cliOf(server.admin).json('export', name, file, '--allow-partial')).leftOut.sort()).toEqual([
    'All of the function "plugin", which has no code to run.',
    'Of the function "plugin", revision 1. Its code is neither text nor a zip.',
    'Of the function "raw", its use of "foreign", which the API did not make.',
    'Of the function "raw", what the API cannot set: resources.',
    'The package "unused", which no function uses.',
  ]);
  await cliOf(embedded.admin).ok('import', file);
  expect(await call(`${embedded.routerUrl}/${name}/raw`)).toEqual({ status: 200, body: 'raw' });
});

if (onKubernetes) {
  test('a container image moves within Kubernetes, and the embedded backend says that it cannot', async () => {
    const [namespace, copy, file] = [uniqueName('image'), uniqueName('copy'), newPath()];
    const program = "require('http').createServer((_, response) => response.end('$(HOME) $$')).listen(3000)";
    const image = { image: images.nodejs, port: 3000, command: ['node', '-e', program], language: undefined };
    await server.admin.onboard(namespace);
    await server.admin.deploy({ namespace, name: 'image', ...image });
    await cliOf(server.admin).ok('export', namespace, file);

    await cliOf(server.admin).ok('import', file, '--as', copy);
    expect((await call(`${server.routerUrl}/${copy}/image`)).body).toBe('$(HOME) $$');
    expect(await cliOf(embedded.admin).run('import', file)).toEqual(
      failure(1, 'cannot run container images'),
    );
  });
}
