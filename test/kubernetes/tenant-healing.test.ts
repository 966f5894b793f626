import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { OnboardTenantDocument, RetireTenantDocument } from '../generated/operations.ts';
import { uniqueName } from '../support/backend.ts';
import { kubectl } from '../support/cluster/control.ts';
import type { Match } from '../support/cluster/fault-proxy.ts';
import { CountingClock, onNamespaces, startProxied } from '../support/proxied-server.ts';
import { startServer } from '../support/server.ts';
import {
  annotationsOf,
  comesToRest,
  deployHello,
  follow,
  makeNamespace,
  noHealthCheck,
  phasesOf,
  provisioned,
  reaches,
  setLabel,
  withoutWarmPods,
} from '../support/tenants.ts';

const rbacWrites: Match = ({ method, path }) =>
  method !== 'GET' && path.includes('/rbac.authorization.k8s.io/');

test('kubectl label onboards a tenant whose accounts may read its code and no more', async () => {
  const server = await startServer({ settings: { ...noHealthCheck, TENANTRY_GATEWAY_CIDR: '' } });
  const name = await makeNamespace(server.cluster, 'kubectl');
  const stream = await follow(server, name);
  const may = (account: string, request: string, namespace = name) =>
    kubectl([
      'auth',
      'can-i',
      ...request.split(' '),
      '-n',
      namespace,
      `--as=system:serviceaccount:${name}:${account}`,
    ]).then(
      (answer) => answer.trim(),
      (error) => (error.cause.code === 1 ? 'no' : error.message),
    );

  await kubectl(['label', 'ns', name, 'fission.io/managed=true']);
  await expect.poll(() => phasesOf(stream)).toEqual(['DISCOVERED', 'REGISTERING', 'ACTIVE']);
  expect((await server.admin.tenant(name)).warnings).toEqual([
    expect.stringContaining('TENANTRY_GATEWAY_SELECTOR'),
  ]);
  expect(await provisioned(server.cluster, name)).toHaveLength(6);
  expect(
    await Promise.all([
      may('fission-fetcher', 'get packages.fission.io'),
      may('fission-builder', 'get secrets'),
      may('fission-fetcher', 'list secrets'),
      may('fission-fetcher', 'get secrets', 'default'),
      may('fission-builder', 'create pods'),
    ]),
  ).toEqual(['yes', 'yes', 'no', 'no', 'no']);

  await kubectl(['label', 'ns', name, 'fission.io/managed-']);
  await expect.poll(() => phasesOf(stream).slice(3)).toEqual(['DEREGISTERING', 'REMOVED']);
  await expect.poll(() => may('fission-fetcher', 'get packages.fission.io')).toBe('no');
});

test('refused RBAC writes show on the record, the Namespace and in Events, and heal unaided', async () => {
  const { server, proxy } = await startProxied();
  const name = await makeNamespace(server.cluster, 'outage');
  const lift = proxy.fail(rbacWrites, { status: 503, message: 'etcd is away' });
  await setLabel(server.cluster, name, true);

  const { lastError, parts } = await reaches(server, name, 'FAILED');
  expect(lastError).toMatch(/^provisioner: \w+ tenantry-fetcher could not be written: .* 503: etcd is away$/);
  expect(parts).toMatchObject([
    { name: 'provisioner', state: 'FAILED', nextRetryAt: expect.any(String) },
    { name: 'executor', state: 'PENDING' },
    { name: 'router', state: 'ACTIVE' },
    { name: 'buildermgr', state: 'PENDING' },
    { name: 'timer', state: 'PENDING' },
  ]);
  const annotations = () => annotationsOf(server.cluster, name);
  await expect
    .poll(annotations)
    .toMatchObject({ 'tenantry.io/phase': 'FAILED', 'tenantry.io/last-error': lastError });

  lift();
  await comesToRest(server, name);
  expect(await annotations()).not.toHaveProperty(['tenantry.io/last-error']);
  const events = async () =>
    (await server.cluster.list(kinds.event, { namespace: name })).items
      .map(({ type, reason, message }) => `${type} ${reason} ${message}`)
      .sort();
  await expect
    .poll(events)
    .toEqual(['Normal TenantRecovered Every part is active again.', `Warning TenantFailed ${lastError}`]);

  const liftAgain = proxy.fail(rbacWrites, { status: 503 });
  await server.admin.change(RetireTenantDocument, { name });
  await expect.poll(annotations).toMatchObject({
    'tenantry.io/phase': 'DEREGISTERING',
    'tenantry.io/last-error': expect.stringContaining('could not be deleted'),
  });
  liftAgain();
  await reaches(server, name, 'REMOVED');
  expect(await provisioned(server.cluster, name)).toEqual([]);
});

test('onboarding does not wait for status to be written', async () => {
  const { server, proxy } = await startProxied();
  const lift = proxy.hang(({ method, path }) => method === 'PATCH' || path.endsWith('/events'));
  const { name } = await server.admin.onboard(uniqueName('status'));
  expect(await annotationsOf(server.cluster, name)).not.toHaveProperty(['tenantry.io/phase']);
  lift();
  await comesToRest(server, name);
});

test('50 quick flips of the label end as the label says, with nothing left over', async () => {
  const clock = new CountingClock();
  const { server, proxy } = await startProxied({ clock });
  const { records } = server.app.controlPlane.services.manager;
  const name = await makeNamespace(server.cluster, 'flip');
  const baseline = { watches: proxy.openWatches(), timers: clock.pending.size, audience: records.audience };

  for (const labelled of [false, true]) {
    for (let left = 49; left >= 0; left--)
      await setLabel(server.cluster, name, left % 2 === 0 ? labelled : !labelled);
    // The watch is ordered, so the server has seen every flip once it has seen this.
    const marker = await makeNamespace(server.cluster, 'marker', true);
    await reaches(server, marker, 'ACTIVE');
    await server.admin.retire(marker);
    await reaches(server, name, labelled ? 'ACTIVE' : 'REMOVED');
    await expect.poll(() => provisioned(server.cluster, name)).toHaveLength(labelled ? 6 : 0);
    await expect.poll(() => clock.pending.size).toBeLessThanOrEqual(baseline.timers);
    await expect
      .poll(() => [proxy.openWatches(), records.audience])
      .toEqual([baseline.watches, baseline.audience]);
  }
});

test('a Terminating namespace says what blocks it, gets nothing back and cannot be onboarded', async () => {
  const { server, proxy } = await startProxied();
  const { admin, cluster } = server;
  const { name } = await admin.onboard(uniqueName('blocked'));
  const blocker = { namespace: name, name: 'blocker', finalizers: ['example.com/hold'] };
  await cluster.create(kinds.secret, { metadata: blocker });
  await comesToRest(server, name);
  const conflict = [{ code: 'CONFLICT', message: expect.stringContaining('still being deleted') }];

  const lift = proxy.cutWatches(onNamespaces);
  const { metadata } = await cluster.delete(kinds.namespace, { name });
  expect(metadata).not.toHaveProperty('finalizers');
  const since = proxy.requests.length;
  expect(await admin.refusals(OnboardTenantDocument, { name })).toMatchObject(conflict);
  lift();

  await expect
    .poll(() => admin.tenant(name))
    .toMatchObject({ phase: 'DEREGISTERING', lastError: expect.stringContaining('example.com/hold') });
  expect(await admin.refusals(OnboardTenantDocument, { name })).toMatchObject(conflict);
  await cluster.patch(kinds.secret, blocker, { metadata: { finalizers: null } });
  expect(await reaches(server, name, 'REMOVED')).toMatchObject({ lastError: null });
  expect(proxy.requests.slice(since).filter(({ method }) => method === 'POST')).toEqual([]);
});

test('a create succeeds although the quota controller has not counted its kind', async () => {
  const server = await startServer();
  const { name } = await server.admin.onboard(uniqueName('uncounted'));
  const quota = { namespace: name, name: 'tenantry' };
  const resource = 'count/functions.fission.io';
  const used = async () => (await server.cluster.get(kinds.resourceQuota, quota)).status.used?.[resource];
  await withoutWarmPods(server, name);
  await deployHello(server, name, 'first');

  // This is how the controller leaves a quota made before it has discovered the CRDs.
  await server.cluster.patch(
    kinds.resourceQuota,
    quota,
    { status: { used: { [resource]: null } } },
    { subresource: 'status' },
  );
  await deployHello(server, name, 'second');
  await expect.poll(used).toBe('2');
});
