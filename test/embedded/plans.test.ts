import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { Cli, failure, startServerAndCli } from '../support/cli.ts';
import { labelWithPlan, setPlan, storedQuotaOf } from '../support/plans.ts';
import { startServer } from '../support/server.ts';
import { newPath } from '../support/transfer.ts';

const onPro = { TENANTRY_DEFAULT_PLAN: 'pro' };

test('plans are set, listed, shown and deleted from the command line, and audited', async () => {
  const { server, cli } = await startServerAndCli();
  await cli.ok(
    'plan',
    'set',
    'pro',
    '--quota',
    'functions=50',
    '--quota',
    'pods=9',
    '--limit',
    'instances=3',
  );
  await cli.ok(
    ...'plan set pro --quota pods=default --limit instances=default --limit callsPerMonth=0'.split(' '),
  );
  expect(await cli.ok('plan', 'list')).toMatch(/^pro +0 +functions=50 +callsPerMonth=0$/m);
  expect(await cli.ok('plan', 'get', 'pro')).toMatch(/functions +50\n +routes +50 +\(not set by the plan\)/);
  expect(await cli.json('plan', 'list')).toMatchObject([{ name: 'pro', limits: { instances: null } }]);
  expect(await cli.run('plan', 'set', 'pro', '--limit', 'speed=1')).toEqual(
    failure(2, 'one of requestsPerSecond'),
  );
  expect(await cli.run('plan', 'set', 'pro', '--limit', 'instances=')).toEqual(failure(2, 'a whole number'));
  expect(await cli.json('plan', 'delete', 'pro')).toMatchObject({ deletedName: 'pro' });
  expect((await cli.run('plan', 'get', 'pro')).stderr).toContain('There is no plan named "pro"');

  const { nodes } = await server.admin.send(op.AuditLogDocument, { action: 'setPlan' });
  expect(nodes.at(-1)).toMatchObject({
    tenant: null,
    target: 'pro',
    changes: [
      { field: 'limits.instances', value: '3' },
      { field: 'quota.functions', value: '50' },
      { field: 'quota.pods', value: '9' },
    ],
  });
});

test('all that is wrong with a plan is told at once, and nothing is stored', async () => {
  const { admin } = await startServer();
  const quota = [
    { resource: 'routes', limit: '1.5' },
    { resource: 'constructor', limit: '1' },
  ];
  const refusals = await admin.refusals(op.SetPlanDocument, { name: 'Pro', quota, limits: { instances: 0 } });
  expect(refusals.map(({ field, message }) => `${field[1]}: ${message}`)).toEqual([
    expect.stringContaining('name: "Pro" is not a valid name'),
    'quota: The limit for routes must be a whole number, not "1.5".',
    expect.stringContaining(
      'quota: "constructor" is not a quota resource. Use one of: functions, packages, routes',
    ),
    'limits: instances must be a whole number between 1 and 1000000, not 0.',
  ]);
  expect((await admin.send(op.PlansDocument)).nodes).toEqual([]);
});

test('a backup holds the plans, and who is on them', async () => {
  const server = await startServer();
  await setPlan(server, 'pro', { functions: '50' });
  await labelWithPlan(server, (await server.admin.onboard('acme')).name, 'pro');
  const [file, dataDir] = [newPath(), newPath('restored')];
  await server.restart({}, () => new Cli({ TENANTRY_DATA_DIR: server.app.dataDir.path }).ok('backup', file));
  await new Cli({ TENANTRY_DATA_DIR: dataDir }).ok('restore', file);
  const restored = await startServer({ settings: { TENANTRY_DATA_DIR: dataDir } });
  expect((await restored.admin.send(op.PlansDocument)).nodes).toMatchObject([
    { name: 'pro', tenantCount: 1, quota: [{ name: 'functions', limit: '50' }] },
  ]);
});

test('a stored plan that was made invalid fails no tenant, and can be set again', async () => {
  const server = await startServer({ settings: onPro });
  await setPlan(server, 'pro', { functions: '50' });
  await server.admin.onboard('acme');
  const value = btoa(JSON.stringify({ name: 'pro', quota: { pods: 'many' }, limits: {} }));
  await server.cluster.patch(kinds.secret, { namespace: 'tenantry', name: 'plan-pro' }, { data: { value } });
  await expect.poll(() => storedQuotaOf(server, 'acme')).toMatchObject({ functions: '20', pods: '30' });
  await setPlan(server, 'pro', { functions: '60' });
  expect(await storedQuotaOf(server, 'acme')).toMatchObject({ functions: '60' });
});

test('a change goes to a few tenants at a time, and a newer one overtakes it', async () => {
  const given = new Map<string, number>();
  let release: () => void;
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  const billing = {
    name: 'billing',
    async add({ name, limits }) {
      given.set(name, limits.instances);
      if (limits.instances === 2) await held;
    },
    resync: async () => {},
    remove: async () => {},
  };
  const server = await startServer({ settings: onPro, subscribers: [billing] });
  const { plans, manager } = server.app.controlPlane.services;
  await setPlan(server, 'pro', {}, { instances: 1 });
  const tenants = Array.from({ length: 100 }, (_, index) => ({ name: `tenant-${index}` }));
  await server.admin.change(op.OnboardTenantsDocument, { tenants, wait: true });
  const withSecond = () => [...manager.records.after()].filter(({ limits }) => limits.instances === 2).length;

  const second = plans.set('pro', { limits: { instances: 2 } });
  await expect.poll(() => [...given.values()]).toContain(2);
  expect(withSecond()).toBeLessThan(100);
  expect(plans.isSpreading(plans.get('pro'))).toBe(true);
  const third = plans.set('pro', { limits: { instances: 3 } });
  await expect.poll(() => plans.get('pro').limits.instances).toBe(3);
  release();
  await Promise.all([second, third]);
  await expect.poll(() => plans.isSpreading(plans.get('pro'))).toBe(false);
  expect([...given.values()]).toEqual(tenants.map(() => 3));
});
