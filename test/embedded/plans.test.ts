import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering } from '../support/api.ts';
import { Cli, failure, startServerAndCli } from '../support/cli.ts';
import { labelWithPlan, setPlan, storedQuotaOf } from '../support/plans.ts';
import { startServer } from '../support/server.ts';
import { newPath } from '../support/transfer.ts';

const onPro = { TENANTRY_DEFAULT_PLAN: 'pro' };

test('plans are set, listed, shown and deleted from the command line, and audited', async () => {
  const { server, cli } = await startServerAndCli();
  await cli.ok(...'plan set pro --quota functions=50 --quota pods=9 --limit instances=3'.split(' '));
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

test('with `expectExisting`, a plan is neither overwritten nor brought back', async () => {
  const { admin } = await startServer();
  const input = (expectExisting: boolean, instances: number) => ({
    name: 'pro',
    expectExisting,
    limits: { instances },
  });
  expect(await admin.refusals(op.SetPlanDocument, input(true, 1))).toMatchObject([{ code: 'NOT_FOUND' }]);
  await admin.change(op.SetPlanDocument, input(false, 2));
  expect(await admin.refusals(op.SetPlanDocument, input(false, 3))).toMatchObject([
    { code: 'ALREADY_EXISTS' },
  ]);
  expect(
    (await admin.change(op.SetPlanDocument, { name: 'pro', expectExisting: true })).plan.limits.instances,
  ).toBe(2);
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

test("someone else's Secret is never taken for a plan's", async () => {
  const { admin, cluster } = await startServer();
  const metadata = { namespace: 'tenantry', name: 'plan-b' };
  const { data } = await cluster.create(kinds.secret, { metadata, data: { password: btoa('theirs') } });
  expect(await admin.refusals(op.SetPlanDocument, { name: 'b' })).toMatchObject([
    { code: 'CONFLICT', message: expect.stringContaining('tenantry/plan-b is in the way') },
  ]);
  expect((await cluster.get(kinds.secret, metadata)).data).toEqual(data);
});

test('a lowered package quota costs no more past revisions than a full one', async () => {
  const server = await startServer({ settings: onPro });
  const { admin, cluster } = server;
  const { name: namespace } = await admin.onboard('acme');
  const packages = async () => (await cluster.list(kinds.package, { namespace })).items.length;
  const update = (version: number) =>
    admin.change(op.UpdateFunctionDocument, { namespace, name: 'a', code: answering(String(version)) });
  const create = (name: string) =>
    admin.refusals(op.CreateFunctionDocument, { namespace, name, language: 'NODEJS', code: answering('1') });
  await create('a');
  for (const version of [2, 3, 4, 5]) await update(version);

  await setPlan(server, 'pro', { packages: '2' });
  expect(await packages()).toBe(5);
  expect([await create('b'), await packages()]).toEqual([[], 5]);
  expect(await create('c')).toMatchObject([{ message: expect.stringContaining('its quota of 2 packages') }]);
  expect(await packages()).toBe(5);
  await update(6);
  await admin.change(op.UpdateFunctionDocument, { namespace, name: 'a', memory: '200Mi' });
  await admin.change(op.RollbackFunctionDocument, { namespace, name: 'a' });
  expect(await packages()).toBe(5);
  await expect.poll(() => storedQuotaOf(server, namespace)).toMatchObject({ packages: '2' });
});

test('a deployment at a full package quota spares other functions, if it pushes out a revision of its own', async () => {
  const server = await startServer({ settings: onPro });
  const { admin, cluster } = server;
  const { name: namespace } = await admin.onboard('acme');
  const update = (name: string, version: number) =>
    admin.change(op.UpdateFunctionDocument, { namespace, name, code: answering(`${version}`), check: false });
  for (const name of ['older', 'newer']) {
    await admin.change(op.CreateFunctionDocument, {
      namespace,
      name,
      language: 'NODEJS',
      code: answering('1'),
    });
    for (const version of [2, 3, 4, 5]) await update(name, version);
  }
  await setPlan(server, 'pro', { packages: '10' });
  await update('newer', 6);
  const names = (await cluster.list(kinds.package, { namespace })).items.map(({ metadata }) => metadata.name);
  expect(names.filter((name) => name.startsWith('older'))).toHaveLength(5);
});

test('a tenant is put on a plan at onboarding or later, but never on one that does not exist', async () => {
  const { server, cli } = await startServerAndCli();
  const { admin } = server;
  await setPlan(server, 'free', { functions: '2' });
  await setPlan(server, 'pro', { functions: '50' });
  const update = async (input: object) => {
    const text =
      'mutation ($input: UpdateTenantInput!) { updateTenant(input: $input) { userErrors { code field } } }';
    return (await admin.raw(text, { input: { name: 'acme', ...input } })).data.updateTenant.userErrors;
  };
  const missing = [{ code: 'NOT_FOUND', field: ['input', 'plan'] }];
  expect(await admin.refusals(op.OnboardTenantDocument, { name: 'acme', plan: 'gold' })).toMatchObject(
    missing,
  );
  await admin.onboard('acme', { plan: 'free' });
  expect(await storedQuotaOf(server, 'acme')).toMatchObject({ functions: '2' });
  expect(await update({ plan: 'gold' })).toMatchObject(missing);
  // A label would get round the check that the plan exists.
  const labels = [{ key: 'tenantry.io/plan', value: 'gold' }];
  expect(await update({ labels })).toHaveLength(1);

  expect(await update({ plan: 'pro' })).toEqual([]);
  expect(await storedQuotaOf(server, 'acme')).toMatchObject({ functions: '50', routes: '50' });
  await admin.change(op.DeletePlanDocument, { name: 'free' });
  expect(await cli.ok('tenant', 'get', 'acme')).toMatch(/routes +0 of 50/);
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
