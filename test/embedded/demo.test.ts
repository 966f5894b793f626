import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../support/api.ts';
import { baseSettings, temporaryDirectory } from '../support/backend.ts';
import { Cli, failure, outcomeOf } from '../support/cli.ts';
import { withoutConsent } from '../support/server.ts';

test('with only Node.js, the demo has tenants whose functions answer, and leaves nothing behind', async () => {
  const settings = {
    ...baseSettings(),
    ...withoutConsent,
    TENANTRY_ADMIN_TOKEN: '',
    PATH: temporaryDirectory(),
  };
  const demo = new Cli(settings).spawn('serve', '--demo');
  await expect.poll(() => demo.stdout).toContain('This is a demo');
  const dataDir = /export TENANTRY_DATA_DIR='(.*)'/.exec(demo.stdout)[1];
  const cli = new Cli({ TENANTRY_DATA_DIR: dataDir });
  expect(await call(/curl '(.*)'/.exec(demo.stdout)[1])).toEqual({ status: 200, body: '{"hello":"Ada"}' });

  const functions = (await cli.json('fn', 'list')).filter((fn) => fn.public);
  expect(functions.map(({ name }) => name)).toContain('quote');
  for (const { namespace, url } of functions) {
    const { status, body } = await call(url.replace('{item}', 'anvil'));
    expect(status, `${url}: ${body}`).toBe(namespace.name === 'initech' ? 503 : 200);
  }
  await expect.poll(() => cli.ok('fn', 'logs', 'inventory', '-t', 'globex')).toContain('stock is in step');

  demo.child.kill('SIGINT');
  expect(await demo.ended).toBe(0);
  expect([existsSync(dataDir), readdirSync(settings.TENANTRY_DATA_DIR)]).toEqual([false, []]);
});

test('the demo refuses a data directory that would outlast it', async () => {
  const settings = baseSettings();
  const demo = new Cli(settings).spawn('serve', '--demo', '--data-dir', settings.TENANTRY_DATA_DIR);
  expect(await outcomeOf(demo)).toEqual(failure(1, 'Leave out --data-dir.'));
});
