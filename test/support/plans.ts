import { expect } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { labels } from '../../src/cluster/markers.ts';
import { nameOfResource } from '../../src/cluster/quota-words.ts';
import * as op from '../generated/operations.ts';
import type { TestServer } from './server.ts';

export async function setPlan(
  server: TestServer,
  name: string,
  quota: Record<string, string | null> = {},
  limits?: op.TenantLimitsInput,
) {
  const changes = Object.entries(quota).map(([resource, limit]) => ({ resource, limit }));
  return (await server.admin.change(op.SetPlanDocument, { name, quota: changes, limits })).plan;
}

/** As `kubectl label` would. Resolves once the server's record shows it. */
export async function labelWithPlan(server: TestServer, name: string, plan: string | null): Promise<void> {
  const { metadata } = await server.cluster.patch(
    kinds.namespace,
    { name },
    { metadata: { labels: { [labels.plan]: plan } } },
  );
  const { caches, services } = server.app.controlPlane;
  await expect
    .poll(() => BigInt(caches.namespaces.get('', name).metadata.resourceVersion))
    .toBeGreaterThanOrEqual(BigInt(metadata.resourceVersion));
  await services.manager.caughtUp(name, 30_000);
}

export const quotaObjectOf = (server: TestServer, namespace: string) =>
  server.cluster.get(kinds.resourceQuota, { namespace, name: 'tenantry' });

/** What the cluster holds the tenant to, by short name. */
export async function storedQuotaOf(server: TestServer, namespace: string): Promise<Record<string, string>> {
  const hard = (await quotaObjectOf(server, namespace))?.spec.hard ?? {};
  return Object.fromEntries(
    Object.entries(hard).map(([resource, limit]) => [nameOfResource(resource), limit]),
  );
}
