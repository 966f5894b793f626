// Onboardings and purges that are decided while the server's view of a namespace is out of date.
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { uniqueName } from '../support/backend.ts';
import { SettableClock } from '../support/fake-clock.ts';
import { onNamespaces, startProxied } from '../support/proxied-server.ts';
import { annotationsOf, comesToRest, makeNamespace, setLabel } from '../support/tenants.ts';

test('an onboarding goes by what the cluster holds, and not by what the watch has told', async () => {
  const { server, proxy } = await startProxied();
  const { admin, cluster } = server;
  const { name: left } = await admin.onboard(uniqueName('left'));
  await comesToRest(server, left);
  proxy.stallWatches(onNamespaces);
  const [taken, adoptable] = [
    await makeNamespace(cluster, 'taken', true),
    await makeNamespace(cluster, 'theirs'),
  ];
  await setLabel(cluster, left, false);

  const tenants: op.TenantInput[] = [
    { name: taken, expect: 'NEW' },
    { name: adoptable, expect: 'EXISTING' },
    { name: left },
  ];
  const { results } = await admin.change(op.OnboardTenantsDocument, { tenants });
  expect(results.map(({ outcome, userErrors }) => outcome ?? userErrors[0].code)).toEqual([
    'ALREADY_EXISTS',
    'ADOPTED',
    'REVIVED',
  ]);
});

test('of two purges that are due, the one whose tenant is labelled again at the last moment deletes nothing', async () => {
  const clock = new SettableClock();
  const { server, proxy } = await startProxied({ clock });
  const [back, gone] = [uniqueName('back'), uniqueName('gone')];
  for (const name of [back, gone]) {
    await server.admin.onboard(name);
    await server.admin.change(op.RetireTenantDocument, { name, purgeAfterSeconds: 3600, wait: true });
    await expect
      .poll(() => annotationsOf(server.cluster, name))
      .toMatchObject({ 'tenantry.io/phase': 'REMOVED' });
  }
  const writesIt = ({ method, path }) => method !== 'GET' && path === `/api/v1/namespaces/${back}`;
  const lift = proxy.hang(writesIt);
  await server.restart({}, async () => {
    clock.aheadMs = 3_600_000;
  });
  await expect.poll(() => proxy.requests.some((each) => writesIt(each) && !each.status)).toBe(true);
  await setLabel(server.cluster, back, true);
  lift();

  await comesToRest(server, back);
  await expect
    .poll(async () => (await server.admin.send(op.AuditLogDocument, { action: 'purgeTenant' })).nodes)
    .toMatchObject([{ tenant: gone, outcome: 'OK' }]);
  await expect.poll(() => annotationsOf(server.cluster, back)).not.toHaveProperty(['tenantry.io/purge-at']);
  expect(
    (await server.cluster.get(kinds.namespace, { name: back })).metadata.deletionTimestamp,
  ).toBeUndefined();
  expect(await server.admin.tenant(gone)).toMatchObject({ purged: true });
});
