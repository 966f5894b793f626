import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { OnboardTenantsDocument, SummaryDocument, SystemDocument } from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { restartApiServer } from '../support/cluster/control.ts';
import { onNamespaces, startProxied, watchHealth } from '../support/proxied-server.ts';
import { startServer, type TestServer } from '../support/server.ts';
import {
  comesToRest,
  deployHello,
  follow,
  makeNamespace,
  phasesOf,
  reaches,
  setLabel,
} from '../support/tenants.ts';

/** Around the fault, one tenant loses its label and another gains it. The records must follow. */
async function expectConvergence(server: TestServer, fault: (change: () => Promise<void>) => Promise<void>) {
  const leaving = await makeNamespace(server.cluster, 'leaving', true);
  const coming = await makeNamespace(server.cluster, 'coming');
  await comesToRest(server, leaving);
  await fault(async () => {
    await setLabel(server.cluster, leaving, false);
    await setLabel(server.cluster, coming, true);
  });
  await reaches(server, leaving, 'REMOVED');
  await reaches(server, coming, 'ACTIVE');
}

test('records converge after a silent stall', async () => {
  const { server, proxy } = await startProxied({ settings: { TENANTRY_WATCH_STALL_SECONDS: '3' } });
  await expectConvergence(server, async (change) => {
    await expect.poll(() => proxy.openWatches(onNamespaces)).toBe(1);
    proxy.stallWatches();
    await change();
  });
  await expect
    .poll(() => server.logs)
    .toContainEqual(
      expect.objectContaining({ msg: 'watch is down', error: expect.stringContaining('no answer for 3 s') }),
    );
  await expect.poll(() => watchHealth(server, 'namespaces')).toMatchObject({ healthy: true, lists: 1 });
});

test.each(['status', 'stream'] as const)('records converge by a relist after 410 in the %s', async (how) => {
  const { server, proxy } = await startProxied();
  await expectConvergence(server, async (change) => {
    const lift = proxy.hang((request) => onNamespaces(request) && !request.isWatch);
    proxy.expireWatches(how, onNamespaces);
    await change();
    lift();
  });
  expect(await watchHealth(server, 'namespaces')).toMatchObject({ healthy: true, lists: 2, failures: 0 });
});

test('a namespace that is deleted and made again while the watches are cut has nothing of the old', async () => {
  const { server, proxy } = await startProxied();
  const { admin, cluster } = server;
  const [old, gone] = await Promise.all(['reborn', 'gone'].map((stem) => admin.onboard(uniqueName(stem))));
  const { name } = old;
  const { url } = await deployHello(server, name);
  await Promise.all([name, gone.name].map((tenant) => comesToRest(server, tenant)));
  const stream = await follow(server, name);

  // Only the namespace watch comes back, and only by a relist: every other cache still holds the old objects.
  proxy.cutWatches((request) => !onNamespaces(request));
  const lift = proxy.hang((request) => onNamespaces(request) && !request.isWatch);
  proxy.expireWatches('status', onNamespaces);
  for (const tenant of [old, gone]) await cluster.delete(kinds.namespace, tenant);
  for (const tenant of [old, gone])
    await expect.poll(() => cluster.get(kinds.namespace, tenant)).toBeUndefined();
  const { metadata } = await cluster.create(kinds.namespace, {
    metadata: { name, labels: { 'fission.io/managed': 'true' } },
  });
  lift();

  await expect
    .poll(() => phasesOf(stream))
    .toEqual(['DEREGISTERING', 'REMOVED', 'DISCOVERED', 'REGISTERING', 'ACTIVE']);
  await reaches(server, gone.name, 'REMOVED');
  expect(await admin.tenant(name)).toMatchObject({ uid: metadata.uid, quota: [] });
  expect(await admin.fn(name, 'hello')).toBeNull();
  expect((await call(url)).status).toBe(404);
  expect(await cluster.get(kinds.serviceAccount, { namespace: name, name: 'fission-fetcher' })).toBeDefined();
});

test('records converge after the API server restarts', async () => {
  const server = await startServer();
  await expectConvergence(server, async (change) => {
    await restartApiServer();
    await change();
  });
  await expect.poll(async () => (await server.admin.send(SystemDocument)).problems).toEqual([]);
});

test('200 tenants hold the watches of one, and neither idling nor a restart sends anything else', async () => {
  const { server, proxy } = await startProxied();
  const { watches } = await server.admin.send(SystemDocument);
  const first = await makeNamespace(server.cluster, 'many', true);
  await comesToRest(server, first);
  expect(proxy.openWatches()).toBe(watches.length);

  const names = await Promise.all(Array.from({ length: 199 }, () => makeNamespace(server.cluster, 'many')));
  const tenants = names.map((name) => ({ name }));
  const { results } = await server.admin.change(OnboardTenantsDocument, { tenants, wait: true });
  expect(results.flatMap(({ userErrors }) => userErrors)).toEqual([]);
  for (const name of names) await comesToRest(server, name);
  expect((await server.admin.send(SummaryDocument)).phases).toContainEqual({ phase: 'ACTIVE', count: 200 });
  await expect.poll(() => proxy.openWatches()).toBe(watches.length);

  const restartedAt = proxy.requests.length;
  await server.restart({ TENANTRY_WATCH_STALL_SECONDS: '3', TENANTRY_HEALTH_CHECK_SECONDS: '1' });
  await expect
    .poll(async () => (await server.admin.send(SummaryDocument)).phases)
    .toContainEqual({ phase: 'ACTIVE', count: 200 });
  const idleAt = proxy.requests.length;
  // Each watch lasts a second or more, so two rounds of renewals span a health check.
  const renewals = () => proxy.requests.slice(idleAt).filter(({ isWatch }) => isWatch);
  await expect.poll(() => renewals().length).toBeGreaterThanOrEqual(2 * watches.length);
  expect(proxy.requests.slice(idleAt).filter(({ query }) => query.allowWatchBookmarks !== 'true')).toEqual(
    [],
  );
  expect(proxy.requests.slice(restartedAt).filter(({ method }) => method !== 'GET')).toEqual([]);

  // Unmarked, they are not deleted after the test, which would slow the cluster down for the tests to come.
  const unmarked = { metadata: { labels: { 'fission.io/managed': null }, annotations: null } };
  await Promise.all(names.map((name) => server.cluster.patch(kinds.namespace, { name }, unmarked)));
  await expect.poll(async () => (await server.admin.send(SummaryDocument)).total).toBe(1);
});
