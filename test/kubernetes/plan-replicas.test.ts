import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { uniqueName } from '../support/backend.ts';
import { suiteNeeding } from '../support/needs.ts';
import { labelWithPlan, setPlan, storedQuotaOf } from '../support/plans.ts';
import { postgresqlNeeds, replicaSettings, sharedPostgresql } from '../support/postgresql.ts';
import { onNamespaces, openProxy, startBehind, startProxied } from '../support/proxied-server.ts';
import { startServer, type TestServer } from '../support/server.ts';
import { comesToRest } from '../support/tenants.ts';

const writesQuota = ({ method, path }) => method !== 'GET' && /\/(resourcequotas|limitranges)/.test(path);

suiteNeeding('plans with replicas', postgresqlNeeds, () => {
  const postgresql = sharedPostgresql();

  test('a change reaches a follower, and one that has missed a change takes over without undoing it', async () => {
    const plan = uniqueName('pro');
    const settings = { ...(await replicaSettings(postgresql)), TENANTRY_DEFAULT_PLAN: plan };
    const proxy = await openProxy();
    const leader = await startServer({ settings });
    const follower = await startBehind(proxy, { settings });
    const { name } = await leader.admin.onboard(uniqueName('acme'));
    const recordOn = (server: TestServer) => server.app.controlPlane.services.manager.records.get(name);
    const onFollower = () => recordOn(follower)?.limits.instances;
    await setPlan(follower, plan, { functions: '30' }, { instances: 1 });
    await expect.poll(onFollower).toBe(1);

    proxy.stallWatches(({ path }) => path.endsWith('/secrets'));
    await setPlan(leader, plan, { functions: '40' }, { instances: 2 });
    await comesToRest(leader, name);
    const { updatedAt } = recordOn(leader);
    expect(onFollower()).toBe(1);
    await leader.app.stop();
    await expect.poll(async () => (await follower.admin.raw(op.SummaryDocument)).data).toBeTruthy();
    await follower.app.controlPlane.services.manager.caughtUp(name, 30_000);

    expect(onFollower()).toBe(2);
    expect(recordOn(follower)).toMatchObject({ updatedAt });
    expect(await storedQuotaOf(follower, name)).toMatchObject({ functions: '40' });
    expect(proxy.requests.filter(writesQuota)).toEqual([]);
  });
});

test('only what a change alters is written, and a label that the watch has yet to bring keeps its plan', async () => {
  const { proxy, server } = await startProxied();
  const [plan, next] = [
    (await setPlan(server, uniqueName('pro'))).name,
    (await setPlan(server, uniqueName('next'))).name,
  ];
  const { name } = await server.admin.onboard(uniqueName('acme'));
  await labelWithPlan(server, name, plan);
  await comesToRest(server, name);
  async function writtenFor(quota, limits = {}) {
    const seen = proxy.requests.length;
    await setPlan(server, plan, quota, limits);
    const writes = proxy.requests
      .slice(seen)
      .filter(({ method, status }) => method !== 'GET' && status < 300);
    return writes.map(({ path }) => path.split('/').at(-2));
  }
  expect(await writtenFor({}, { instances: 3 })).toEqual(['secrets']);
  expect(await writtenFor({ functions: '50' })).toEqual(['secrets', 'resourcequotas']);
  expect(await writtenFor({ functions: '50' })).toEqual([]);

  proxy.stallWatches(onNamespaces);
  await server.cluster.patch(
    kinds.namespace,
    { name },
    { metadata: { labels: { 'tenantry.io/plan': next } } },
  );
  expect(await server.admin.refusals(op.DeletePlanDocument, { name: next })).toMatchObject([
    { code: 'CONFLICT' },
  ]);
});
