import { describe, expect, test, vi } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { asRefusal } from '../../src/cluster/refusals.ts';
import * as op from '../generated/operations.ts';
import { uniqueName } from '../support/backend.ts';
import { labelWithPlan, quotaObjectOf, setPlan, storedQuotaOf } from '../support/plans.ts';
import { sharedServer, startServer, type TestServer } from '../support/server.ts';
import {
  comesToRest,
  deployHello,
  makeNamespace,
  noHealthCheck,
  provisioned,
  withoutWarmPods,
} from '../support/tenants.ts';

const termsOf = (server: TestServer, name: string) => server.admin.send(op.TenantTermsDocument, { name });

describe('a plan', () => {
  const server = sharedServer({ settings: noHealthCheck });

  async function tenantOn(plan: string | null, quota: Record<string, string> = {}): Promise<string> {
    const overrides = Object.entries(quota).map(([resource, limit]) => ({ resource, limit }));
    const { name } = await server.admin.onboard(uniqueName('customer'), { quota: overrides });
    await labelWithPlan(server, name, plan);
    return name;
  }
  const newPlan = async (quota = {}, limits = {}) =>
    (await setPlan(server, uniqueName('plan'), quota, limits)).name;
  const whyNoFunction = async (namespace: string) =>
    server.admin.refusals(op.CreateFunctionDocument, {
      namespace,
      name: 'more',
      language: 'NODEJS',
      code: '1',
    });

  test('changes for all its tenants, apart from their overrides, and for no other', async () => {
    const plan = await newPlan({ functions: '5', pods: '7' }, { instances: 3, concurrentCalls: 9 });
    const [plain, special, outsider] = [
      await tenantOn(plan),
      await tenantOn(plan, { functions: '8' }),
      await tenantOn(null),
    ];
    const annotations = { 'tenantry.io/limits': '{"instances":1}' };
    await server.cluster.patch(kinds.namespace, { name: special }, { metadata: { annotations } });

    expect(
      await setPlan(server, plan, { functions: '50' }, { instances: 4, concurrentCalls: null }),
    ).toMatchObject({
      applying: false,
      tenantCount: 2,
      quota: [
        { name: 'functions', limit: '50' },
        { name: 'pods', limit: '7' },
      ],
    });
    expect(await storedQuotaOf(server, plain)).toMatchObject({
      functions: '50',
      routes: '50',
      packages: '100',
      pods: '7',
    });
    expect(await storedQuotaOf(server, special)).toMatchObject({ functions: '8', routes: '20', pods: '7' });
    expect(await storedQuotaOf(server, outsider)).toMatchObject({ functions: '20', pods: '30' });
    expect((await termsOf(server, plain)).limits).toMatchObject({ instances: 4, concurrentCalls: null });
    await expect
      .poll(() => termsOf(server, special))
      .toMatchObject({
        limits: { instances: 1 },
        overrides: { quota: [{ name: 'functions', limit: '8' }], limits: { instances: 1 } },
      });
    const itself = await server.admin.withNewToken(plain);
    expect(await itself.send(op.TenantTermsDocument, { name: plain })).toMatchObject({
      limits: { instances: 4 },
      overrides: null,
    });

    await labelWithPlan(server, plain, null);
    expect(await storedQuotaOf(server, plain)).toMatchObject({ functions: '20', pods: '30' });
    expect((await quotaObjectOf(server, plain)).metadata.labels).not.toHaveProperty(['tenantry.io/plan']);
    expect(await server.admin.send(op.PlanDocument, { name: plan })).toMatchObject({ tenantCount: 1 });
  });

  test('that is lowered deletes nothing, and refusals name it and use plain words', async () => {
    const plan = await newPlan();
    const name = await tenantOn(plan);
    await withoutWarmPods(server, name);
    for (const fn of ['a', 'b']) await deployHello(server, name, fn);
    const refusedWith = async (message: string) =>
      expect(await whyNoFunction(name)).toMatchObject([{ code: 'QUOTA_EXCEEDED', message }]);

    await setPlan(server, plan, { functions: '1' });
    await refusedWith(`The tenant has reached its quota of 1 function. It is on the plan "${plan}".`);
    expect((await server.cluster.list(kinds.function, { namespace: name })).items).toHaveLength(2);

    await setPlan(server, plan, { functions: null });
    await server.admin.change(op.UpdateTenantQuotaDocument, {
      name,
      quota: [{ resource: 'routes', limit: '2' }],
    });
    await refusedWith('The tenant has reached its quota of 2 routes.');

    const hard = { 'count/functions.fission.io': '2' };
    await server.cluster.create(kinds.resourceQuota, {
      metadata: { namespace: name, name: 'theirs' },
      spec: { hard },
    });
    await expect.poll(() => server.app.controlPlane.caches.quotas.countIn(name)).toBe(2);
    await refusedWith(
      'The tenant has reached its quota of 2 functions. The ResourceQuota "theirs" sets that limit.',
    );
  });

  test("the cluster's own refusal is put in the same words", async () => {
    const namespace = await tenantOn(await newPlan({ schedules: '0' }));
    const spec = { cron: '@yearly', functionref: { type: 'name', name: 'f' } };
    const create = () =>
      server.cluster.create(kinds.timeTrigger, { metadata: { namespace, name: uniqueName('t') }, spec });
    await expect
      .poll(() =>
        create().then(
          () => 'created',
          (error) => asRefusal(error).message,
        ),
      )
      .toBe('The tenant has reached its quota of 0 schedules.');
  });

  test('that changes while a deploy borrows room takes effect after it, with no failure', async () => {
    const plan = await newPlan({ packages: '1' });
    const name = await tenantOn(plan);
    await withoutWarmPods(server, name);
    await deployHello(server, name);
    const { cluster } = server.app.controlPlane;
    const create = cluster.create.bind(cluster);
    // A fault: the write for which the room was lent takes as long as the plan's change.
    const slowed = vi.spyOn(cluster, 'create').mockImplementationOnce(async (kind, draft) => {
      await setPlan(server, plan, { functions: '33', packages: '5' });
      return create(kind, draft);
    });
    await server.admin.change(op.UpdateFunctionDocument, {
      namespace: name,
      name: 'hello',
      code: 'exports.a = 1',
      check: false,
    });
    slowed.mockRestore();
    await expect.poll(() => storedQuotaOf(server, name)).toMatchObject({ functions: '33', packages: '5' });
    expect((await server.admin.tenant(name)).transitions.map(({ to }) => to)).not.toContain('FAILED');
  });

  test('cannot be deleted while a tenant is on it, or a retired one whose data is kept', async () => {
    const plan = await newPlan();
    const name = await tenantOn(plan);
    const refusals = () => server.admin.refusals(op.DeletePlanDocument, { name: plan });
    expect(await refusals()).toMatchObject([
      { code: 'CONFLICT', message: expect.stringContaining(`the tenant "${name}" is on it`) },
    ]);
    await server.admin.retire(name);
    expect(await server.admin.send(op.PlanDocument, { name: plan })).toMatchObject({
      tenantCount: 0,
      retiredTenantCount: 1,
    });
    expect(await refusals()).toMatchObject([
      { message: expect.stringContaining(`the retired tenant "${name}"`) },
    ]);

    await server.admin.change(op.RetireTenantDocument, { name, mode: 'PURGE' });
    await expect
      .poll(() => server.admin.send(op.PlanDocument, { name: plan }))
      .toMatchObject({ retiredTenantCount: 0 });
    expect(await refusals()).toEqual([]);
    expect(await refusals()).toMatchObject([{ code: 'NOT_FOUND' }]);
    expect(await server.admin.send(op.PlanDocument, { name: plan })).toBeNull();
  });

  test('is never both given to a tenant and deleted', async () => {
    const { plans } = server.app.controlPlane.services;
    const plan = await newPlan();
    await plans.assigning(plan, 'plan', () =>
      expect(plans.delete(plan)).rejects.toThrow('a tenant is being put on it'),
    );

    const deletion = plans.delete(plan);
    // The deletion has then begun, and waits for the cluster.
    await Promise.resolve();
    await expect(plans.assigning(plan, 'plan', async () => {})).rejects.toThrow('is being deleted');
    await deletion;
    await expect(plans.assigning(plan, 'plan', async () => {})).rejects.toThrow('There is no plan named');
  });
});

test('the default plan may come after its tenants, spares foreign workloads, and stands in for a missing one', async () => {
  const [free, typo] = [uniqueName('free'), uniqueName('typo')];
  const server = await startServer({ settings: { ...noHealthCheck, TENANTRY_DEFAULT_PLAN: free } });
  const { admin, cluster } = server;
  const { name: made, warnings } = await admin.onboard(uniqueName('made'));
  expect(warnings).toContain(`There is no plan named "${free}", so the server's defaults apply.`);
  const [adopted, mislabelled] = [
    await makeNamespace(cluster, 'adopted', true),
    await makeNamespace(cluster, 'mislabelled', true),
  ];
  await labelWithPlan(server, mislabelled, typo);
  await comesToRest(server, adopted);

  const plan = await setPlan(server, free, { functions: '2', pods: '3' }, { callsPerMonth: 1000 });
  expect(plan).toMatchObject({ isDefault: true, tenantCount: 3 });
  expect((await admin.tenant(made)).warnings.join()).not.toContain('no plan');
  expect(await storedQuotaOf(server, made)).toMatchObject({ functions: '2', pods: '3' });
  expect(await storedQuotaOf(server, adopted)).toEqual({
    functions: '2',
    packages: '40',
    routes: '20',
    environments: '10',
    schedules: '20',
  });
  expect(await provisioned(cluster, adopted)).not.toContain('LimitRange tenantry');
  expect((await termsOf(server, adopted)).limits).toMatchObject({ callsPerMonth: 1000 });
  expect(await storedQuotaOf(server, mislabelled)).toMatchObject({ functions: '2', pods: '3' });
  expect((await termsOf(server, mislabelled)).limits).toMatchObject({ callsPerMonth: 1000 });
  expect((await admin.tenant(mislabelled)).warnings).toContain(
    `There is no plan named "${typo}", so the default plan, "${free}", applies.`,
  );
  expect(await admin.send(op.TenantSettingsDocument, { name: mislabelled })).toMatchObject({ plan: free });
  // Refusals take the plan's name from here.
  expect((await quotaObjectOf(server, mislabelled)).metadata.labels).toMatchObject({
    'tenantry.io/plan': free,
  });
  expect(await admin.refusals(op.DeletePlanDocument, { name: free })).toMatchObject([
    { code: 'CONFLICT', message: expect.stringContaining('it is the default plan') },
  ]);

  await setPlan(server, typo, { functions: '9' });
  expect(await storedQuotaOf(server, mislabelled)).toMatchObject({ functions: '9', pods: '30' });
});

test('a restart, and a plan set to what it is, publish nothing and write nothing', async () => {
  const plan = uniqueName('pro');
  const server = await startServer({ settings: { TENANTRY_DEFAULT_PLAN: plan } });
  await setPlan(server, plan, { functions: '70' }, { instances: 2 });
  const { name } = await server.admin.onboard(uniqueName('steady'));
  await comesToRest(server, name);
  const { cluster } = server.app.controlPlane;
  const ownNamespace = cluster.declaredCaches(kinds.secret).find(({ scope }) => scope.namespace)
    .scope.namespace;
  const versions = async () => [
    server.app.controlPlane.services.manager.records.get(name).updatedAt,
    (await server.cluster.get(kinds.secret, { namespace: ownNamespace, name: `plan-${plan}` })).metadata
      .resourceVersion,
    (await server.cluster.get(kinds.limitRange, { namespace: name, name: 'tenantry' })).metadata
      .resourceVersion,
    (await quotaObjectOf(server, name)).spec,
  ];
  const before = await versions();

  await server.restart();
  await setPlan(server, plan, { functions: '70' });
  await server.app.controlPlane.services.manager.caughtUp(name, 30_000);
  expect(await versions()).toEqual(before);
  expect(await server.admin.send(op.PlanDocument, { name: plan })).toMatchObject({
    tenantCount: 1,
    limits: { instances: 2 },
  });
});
