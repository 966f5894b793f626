import { randomBytes } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { KubernetesCluster } from '../../src/cluster/kubernetes/kubernetes-cluster.ts';
import { systemClock } from '../../src/lib/clock.ts';
import { clusterFile } from './cluster/control.ts';
import { images } from './images.ts';

/** The backend that this run of the suite is for. */
export const backend: 'embedded' | 'kubernetes' = inject('backend');
export const onKubernetes = backend === 'kubernetes';
export const adminToken = 'tnt_the-admin-token-of-the-tests';

/** Tests share a cluster, so each takes names of its own. */
export function uniqueName(stem: string): string {
  return `${stem}-${randomBytes(3).toString('hex')}`;
}

/** It is removed with the rest of the run's temporary files. */
export function temporaryDirectory(): string {
  return mkdtempSync(join(inject('temporaryRoot'), 'dir-'));
}

/** The settings of a server under test, as variables. */
export function baseSettings(): Record<string, string> {
  return {
    TENANTRY_BACKEND: backend,
    TENANTRY_PORT: '0',
    TENANTRY_ROUTER_PORT: '0',
    TENANTRY_DATA_DIR: temporaryDirectory(),
    TENANTRY_ADMIN_TOKEN: adminToken,
    TENANTRY_POOL_SIZE: '1',
    // Functions reach gates on loopback, and a network for each host would add to the cost of every test.
    TENANTRY_EGRESS_ALLOW: 'all',
    // Tenants can then deploy on a machine with no sandbox, and one that has a sandbox still uses it.
    TENANTRY_EXPOSE_WITHOUT_SANDBOX: 'true',
    ...(onKubernetes && {
      KUBECONFIG: clusterFile('kubeconfig'),
      TENANTRY_GATEWAY_CIDR: `${process.env.NODE_IP}/32`,
      // The node's address, where pods can download archives too.
      TENANTRY_HOST: process.env.NODE_IP,
      TENANTRY_EXPOSE_DEMO_AUTH: 'true',
      TENANTRY_IMAGE: images.gateway,
      TENANTRY_NODEJS_IMAGE: images.nodejs,
    }),
  };
}

/** A connection to the test cluster of the test's own. */
export function openKubernetes(kubeconfig = clusterFile('kubeconfig')): Promise<KubernetesCluster> {
  return KubernetesCluster.open(systemClock, { kubeconfig, requestMs: 30_000, watchStallMs: 60_000 });
}
