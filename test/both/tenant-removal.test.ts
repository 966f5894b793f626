import { describe, expect, test, vi } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { RetireTenantDocument, SuspendTenantDocument, TenantsDocument } from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { sharedServer } from '../support/server.ts';
import {
  annotationsOf,
  deployHello,
  fissionKindsIn,
  makeNamespace,
  provisioned,
  reaches,
} from '../support/tenants.ts';

const server = sharedServer();

async function withFunction(name: string) {
  const { uid } = await server.admin.onboard(name);
  return { name, uid, url: (await deployHello(server, name)).url };
}

test('DETACH takes away the label, the route and what was provisioned, and keeps the functions', async () => {
  const { admin, cluster } = server;
  const { name, url } = await withFunction(uniqueName('detach'));
  expect(await admin.retire(name)).toMatchObject({ phase: 'REMOVED', lastError: null });

  expect(
    (await cluster.get(kinds.namespace, { name })).metadata.labels?.['fission.io/managed'],
  ).toBeUndefined();
  expect((await call(url)).status).toBe(404);
  expect(await provisioned(cluster, name)).toEqual([]);
  expect(await fissionKindsIn(cluster, name)).toEqual(['Environment', 'Package', 'Function', 'HTTPTrigger']);
  expect((await admin.send(TenantsDocument, { search: name })).nodes).toEqual([]);
  expect((await admin.send(TenantsDocument, { search: name, phases: ['REMOVED'] })).nodes).toEqual([
    { name, phase: 'REMOVED' },
  ]);
  expect(await admin.refusals(SuspendTenantDocument, { name })).toMatchObject([{ code: 'NOT_FOUND' }]);

  await admin.onboard(name);
  expect(await admin.fn(name, 'hello')).toMatchObject({ url });
  expect(await call(url)).toEqual({ status: 200, body: 'hello' });
});

// Kubernetes takes seconds to delete a namespace, so these wait together.
describe.concurrent('a namespace is gone, and its successor inherits nothing,', () => {
  async function expectCleanSuccessor(old: { name: string; uid: string; url: string }): Promise<void> {
    expect(await server.cluster.get(kinds.namespace, { name: old.name })).toBeUndefined();
    expect((await server.admin.onboard(old.name)).uid).not.toBe(old.uid);
    expect((await server.admin.tenant(old.name)).transitions.map(({ to }) => to)).toEqual([
      'DISCOVERED',
      'REGISTERING',
      'ACTIVE',
    ]);
    expect(await server.admin.fn(old.name, 'hello')).toBeNull();
    expect((await call(old.url)).status).toBe(404);
  }

  test('after PURGE of one that we created', async () => {
    const tenant = await withFunction(uniqueName('purge'));
    expect(await server.admin.retire(tenant.name, 'PURGE')).toMatchObject({
      phase: 'REMOVED',
      lastError: null,
    });
    await expectCleanSuccessor(tenant);
  });

  test('after PURGE of one that was detached', async () => {
    const tenant = await withFunction(uniqueName('purge'));
    await server.admin.retire(tenant.name);
    expect(await server.admin.retire(tenant.name, 'PURGE')).toMatchObject({ phase: 'REMOVED', warnings: [] });
    await expectCleanSuccessor(tenant);
  });

  test('after PURGE of one that the console created', async () => {
    const name = uniqueName('console');
    await server.cluster.create(kinds.namespace, {
      metadata: { name, labels: { 'managed-by': 'fission-console' } },
    });
    const tenant = await withFunction(name);
    await server.admin.retire(name, 'PURGE');
    await expectCleanSuccessor(tenant);
  });

  test('after someone deletes it', async () => {
    const tenant = await withFunction(uniqueName('delete'));
    await server.cluster.delete(kinds.namespace, tenant);
    const removed = async () => (await server.admin.tenant(tenant.name)).phase === 'REMOVED';
    await vi.waitUntil(removed, { timeout: 60_000 });
    await expectCleanSuccessor(tenant);
  });
});

test.each(['live', 'detached'])(
  "PURGE of a %s tenant in someone else's namespace takes only Fission's objects and ours",
  async (state) => {
    const { admin, cluster } = server;
    const { name, uid } = await withFunction(await makeNamespace(cluster, 'borrowed'));
    const theirs = await cluster.create(kinds.secret, { metadata: { namespace: name, name: 'theirs' } });
    if (state === 'detached') await admin.retire(name);
    await admin.retire(name, 'PURGE');

    await reaches(server, name, 'REMOVED');
    expect([await fissionKindsIn(cluster, name), await provisioned(cluster, name)]).toEqual([[], []]);
    expect(await cluster.get(kinds.secret, theirs.metadata)).toEqual(theirs);
    const { metadata } = await cluster.get(kinds.namespace, { name });
    expect([metadata.uid, metadata.deletionTimestamp]).toEqual([uid, undefined]);
    await expect
      .poll(() => annotationsOf(cluster, name))
      .toEqual({ 'tenantry.io/purged': expect.any(String) });
  },
);

test('what never was a tenant cannot be purged', async () => {
  const name = uniqueName('never');
  const created = await server.cluster.create(kinds.namespace, {
    metadata: { name, labels: { 'managed-by': 'fission-console' } },
  });
  expect(await server.admin.refusals(RetireTenantDocument, { name, mode: 'PURGE' })).toMatchObject([
    { code: 'NOT_FOUND' },
  ]);
  expect(await server.cluster.get(kinds.namespace, { name })).toEqual(created);
});
