import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AuditLogDocument, TenantsDocument } from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { cliBeside } from '../support/cli.ts';
import { ownerOf } from '../support/domains.ts';
import { startGate } from '../support/gate.ts';
import { loadingAfter, project } from '../support/manifests.ts';
import { startServer } from '../support/server.ts';
import { noHealthCheck } from '../support/tenants.ts';

// One test, since fifty namespaces are the dear part on a cluster. Only one tenant has a function, and so pods.
test('a manifest of 50 tenants is killed half way, finished, applied again, changed and pruned', async () => {
  const [server, gate] = [await startServer({ settings: noHealthCheck }), await startGate()];
  const name = uniqueName('platform');
  const names = Array.from({ length: 50 }, (_, index) => `${name}-${index}`);
  const [first, second] = names;
  const [host, plan] = [`${name}.example.com`, `${name}-pro`];
  const { cli, path, write, steps } = project(cliBeside(server).with({ DB_PASSWORD: 'hunter2' }), {
    'hello/index.mjs': loadingAfter(gate.url, 'one'),
  });
  const tenants = Object.fromEntries(
    names.map((tenant) => [tenant, { plan, configMaps: { shop: { currency: 'EUR' } } }]),
  );
  Object.assign(tenants[first], {
    secrets: { db: { password: { variable: 'DB_PASSWORD' } } },
    functions: { hello: { path: 'hello', public: true, secrets: ['db'] } },
    routes: { home: { route: '/home', public: true, functions: [{ name: 'hello' }] } },
    schedules: { yearly: { functionName: 'hello', cron: '@yearly' } },
    domains: { [host]: {} },
  });
  const manifest = { name, plans: { [plan]: { limits: { instances: 5 } } }, tenants };
  write(manifest);
  const home = async () => (await call(`${server.routerUrl}/${first}/home`)).body;
  const active = async () =>
    (await server.admin.send(TenantsDocument, { search: name, phases: ['ACTIVE'], first: 100 })).nodes.length;

  // The gate keeps the function from loading, so the apply cannot end before the signal does it.
  const killed = cli.spawn('apply', '--file', path('tenantry.yaml'));
  killed.child.stderr.on('data', () => killed.stderr.includes('[50/') && killed.child.kill('SIGKILL'));
  await killed.ended;
  expect(killed.child.signalCode, killed.stderr).toBe('SIGKILL');
  expect((await cli.run('apply', '--dry-run')).code).toBe(7);
  gate.open();

  const rest = await steps();
  expect(rest).toContain(`CREATE SCHEDULE ${first}/yearly`);
  expect(rest).not.toContain(`CREATE PLAN ${plan}`);
  expect([await active(), await home()]).toEqual([50, 'one']);

  const lastChange = async () => (await server.admin.send(AuditLogDocument, { first: 1 })).nodes;
  const before = await lastChange();
  expect(await cli.run('apply', '--prune')).toEqual({
    code: 0,
    stdout: 'Nothing to change. The server matches the manifest.\n',
    stderr: '',
  });
  expect(await lastChange()).toEqual(before);
  expect(await cli.json('fn', 'get', 'hello', '--tenant', first)).toMatchObject({ revision: 1 });

  writeFileSync(path('hello/index.mjs'), answering("'two'").replace('module.exports =', 'export default'));
  manifest.plans[plan].limits.instances = 6;
  tenants[first].schedules.yearly.cron = '0 0 2 1 *';
  tenants[second].configMaps.shop.currency = 'USD';
  write(manifest);
  expect(await steps()).toEqual([
    `UPDATE CONFIG_MAP ${second}/shop`,
    `UPDATE FUNCTION ${first}/hello`,
    `UPDATE PLAN ${plan}`,
    `UPDATE SCHEDULE ${first}/yearly`,
  ]);
  expect(await home()).toBe('two');

  // The domain moves, the first tenant is emptied, and all but two are dropped.
  write({
    name,
    tenants: { [first]: {}, [second]: { ...tenants[second], domains: { [host]: {} } } },
    plans: manifest.plans,
  });
  await cli.ok('config', 'set', 'by-hand', 'a=b', '--tenant', first);
  expect(await steps('--prune')).toEqual(
    [
      `UPDATE TENANT ${first}`,
      `CREATE DOMAIN ${second}/${host}`,
      ...[
        'CONFIG_MAP shop',
        `DOMAIN ${host}`,
        'FUNCTION hello',
        'ROUTE home',
        'SCHEDULE yearly',
        'SECRET db',
      ].map((object) => `DELETE ${object.replace(' ', ` ${first}/`)}`),
      ...names.slice(2).map((tenant) => `DETACH TENANT ${tenant}`),
    ].sort(),
  );
  expect([await active(), await ownerOf(server, host)]).toEqual([2, second]);
  expect(await server.admin.tenant(names[49])).toMatchObject({ phase: 'REMOVED', purged: false });
  expect(await cli.json('config', 'list', '--tenant', first)).toMatchObject([{ name: 'by-hand' }]);
  expect(await steps('--prune', '--dry-run')).toEqual([]);
});
