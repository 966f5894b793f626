import { expect, test } from 'vitest';
import { answering } from '../support/api.ts';
import { RawTenant } from '../support/fission.ts';
import { sharedServer } from '../support/server.ts';
import { cliOf, newPath } from '../support/transfer.ts';

const server = sharedServer();

test('job settings go with an export, whichever function is imported first', async () => {
  const [cli, path, namespace, code] = [cliOf(server.admin), newPath(), 'acme', answering('1')];
  const jobSettings = {
    maxAttempts: 7,
    maxAgeSeconds: 60,
    concurrency: 2,
    allowPublic: true,
    onDead: 'last',
  };
  await server.admin.onboard(namespace);
  await server.admin.deploy({ namespace, name: 'last', code });
  await server.admin.deploy({ namespace, name: 'first', code, jobSettings });
  await cli.ok('export', namespace, path);
  await cli.ok('import', path, '--as', 'copy');
  expect((await cli.json('fn', 'get', 'first', '-t', 'copy')).jobSettings).toMatchObject(jobSettings);
});

test("an export keeps Fission's spec.invocation, and says that it would lose an async trigger's mode", async () => {
  const [cli, path] = [cliOf(server.admin), newPath()];
  const tenant = await new RawTenant(server).start({ poolsize: 0 });
  await tenant.deploy('f', answering('1'), { invocation: { maxAge: '2h' } }, { invocationMode: 'async' });
  expect(await cli.run('export', tenant.name, path)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('invocationMode'),
  });
  await cli.ok('export', tenant.name, path, '--allow-partial');
  await cli.ok('import', path, '--as', 'raw-copy');
  expect((await cli.json('fn', 'get', 'f', '-t', 'raw-copy')).jobSettings.maxAgeSeconds).toBe(7200);
});
