import { describe, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { madeByUs } from '../../src/cluster/markers.ts';
import { onKubernetes, uniqueName } from '../support/backend.ts';
import { sharedServer } from '../support/server.ts';
import { follow, makeNamespace, noHealthCheck, phasesOf, provisioned } from '../support/tenants.ts';

const server = sharedServer({ settings: noHealthCheck });
const clusterAdmin = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'cluster-admin' };

async function onboarded(): Promise<string> {
  return (await server.admin.onboard(uniqueName('provision'))).name;
}

test('a new tenant gets accounts, bindings, limits and, where it has pods, network policies', async () => {
  const namespace = await onboarded();
  expect(await provisioned(server.cluster, namespace)).toEqual([
    'ServiceAccount fission-builder',
    'ServiceAccount fission-fetcher',
    'RoleBinding tenantry-builder',
    'RoleBinding tenantry-fetcher',
    'ResourceQuota tenantry',
    'LimitRange tenantry',
    ...(onKubernetes ? ['NetworkPolicy tenantry-builders', 'NetworkPolicy tenantry-functions'] : []),
  ]);
});

describe('drift', () => {
  const cases = [
    [kinds.serviceAccount, 'fission-fetcher', { automountServiceAccountToken: true }],
    [kinds.roleBinding, 'tenantry-builder', { subjects: [] }],
    [kinds.resourceQuota, 'tenantry', { spec: { hard: { pods: '999' } } }],
    [kinds.limitRange, 'tenantry', { spec: { limits: [{ type: 'Container', default: { cpu: '9' } }] } }],
    ...(onKubernetes ? [[kinds.networkPolicy, 'tenantry-functions', { spec: { ingress: [{}] } }]] : []),
    [kinds.clusterRole, 'tenantry-fetcher', { rules: [] }],
  ].map(([kind, name, edit]) => ({ kind, name, edit, title: `${kind.kind} ${name}` }));

  test.each(cases)('is repaired when $title is edited or deleted', async ({ kind, name, edit, title }) => {
    const tenant = await onboarded();
    const ref = { namespace: kind.namespaced ? tenant : undefined, name };
    const contents = async () => ({ ...(await server.cluster.get(kind, ref)), metadata: null, status: null });
    const original = await contents();
    const stream = await follow(server, tenant);

    await server.cluster.patch(kind, ref, edit);
    await expect.poll(() => phasesOf(stream)).toEqual(['FAILED', 'ACTIVE']);
    expect(await contents()).toEqual(original);

    await server.cluster.delete(kind, (await server.cluster.get(kind, ref)).metadata);
    await expect.poll(() => phasesOf(stream)).toEqual(['FAILED', 'ACTIVE', 'FAILED', 'ACTIVE']);
    expect(await contents()).toEqual(original);
    expect(stream.events.flatMap(({ reason }) => reason ?? [])).toEqual([
      `provisioner: ${title} was changed.`,
      'Every part is active.',
      `provisioner: ${title} is missing.`,
      'Every part is active.',
    ]);
  });

  test('is repaired when a binding of our name has another role', async () => {
    const namespace = await makeNamespace(server.cluster, 'role');
    const metadata = { namespace, name: 'tenantry-fetcher' };
    await server.cluster.create(kinds.roleBinding, { metadata, roleRef: { ...clusterAdmin, name: 'view' } });
    await server.admin.onboard(namespace);
    expect(await server.cluster.get(kinds.roleBinding, metadata)).toMatchObject({
      metadata: { labels: madeByUs },
      roleRef: { name: 'tenantry-fetcher' },
    });
  });
});

describe('what an outside console made', () => {
  test.each([kinds.roleBinding, kinds.clusterRoleBinding])(
    'is left alone, with a warning while a $kind grants cluster-admin',
    async (kind) => {
      const { cluster, admin } = server;
      const namespace = await makeNamespace(cluster, 'outside');
      const account = await cluster.create(kinds.serviceAccount, {
        metadata: { namespace, name: 'fission-fetcher' },
      });
      const grant = await cluster.create(kind, {
        metadata: { namespace: kind.namespaced ? namespace : undefined, name: namespace },
        roleRef: clusterAdmin,
        subjects: [{ kind: 'ServiceAccount', name: 'fission-fetcher', namespace }],
      });
      const warning = `${kind.kind} ${namespace} grants cluster-admin to fission-fetcher. Tenantry does not need it: delete it.`;
      await admin.onboard(namespace);
      await expect.poll(async () => (await admin.tenant(namespace)).warnings).toEqual([warning]);

      await admin.retire(namespace, 'PURGE');
      expect(await provisioned(cluster, namespace)).toEqual([]);
      expect(await cluster.get(kinds.serviceAccount, account.metadata)).toEqual(account);
      expect(await cluster.get(kind, grant.metadata)).toEqual(grant);

      expect((await admin.onboard(namespace)).warnings).toEqual([warning]);
      await cluster.delete(kind, grant.metadata);
      await expect.poll(async () => (await admin.tenant(namespace)).warnings).toEqual([]);
    },
  );
});
