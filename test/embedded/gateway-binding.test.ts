import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { roles } from '../../src/tenants/provisioner/roles.ts';
import { startServer } from '../support/server.ts';

const { name, rules } = roles.gateway;

test("tenants bind the gateway's account for as long as a setting names it", async () => {
  const server = await startServer({ settings: { TENANTRY_GATEWAY_ACCOUNT: 'gateway' } });
  const binding = () => server.cluster.get(kinds.roleBinding, { namespace: 'acme', name });
  await server.admin.onboard('acme');
  expect(await server.cluster.get(kinds.clusterRole, { name })).toMatchObject({ rules });
  expect(await binding()).toMatchObject({
    roleRef: { kind: 'ClusterRole', name },
    subjects: [{ kind: 'ServiceAccount', namespace: 'tenantry', name: 'gateway' }],
  });

  await server.restart({ TENANTRY_GATEWAY_ACCOUNT: '' });
  await expect.poll(binding).toBeUndefined();
});

test('a role that came with a chart is left as it is, even if it differs', async () => {
  const server = await startServer({ settings: { TENANTRY_GATEWAY_ACCOUNT: 'gateway' } });
  const metadata = { name, labels: { 'app.kubernetes.io/managed-by': 'Helm' } };
  const theirs = await server.cluster.create(kinds.clusterRole, { metadata, rules: [] });
  await server.admin.onboard('acme');
  expect(await server.cluster.get(kinds.clusterRole, { name })).toEqual(theirs);
});
