// The only place that knows which backend is in use.
import type { Archives } from './archives/archives.ts';
import type { CachedCluster } from './cluster/cached-cluster.ts';
import type { Cluster } from './cluster/cluster.ts';
import { EmbeddedCluster } from './cluster/embedded/embedded-cluster.ts';
import type { Installation } from './cluster/installation.ts';
import { KubernetesCluster } from './cluster/kubernetes/kubernetes-cluster.ts';
import type { Config } from './config.ts';
import type { DataDirectory } from './data-directory.ts';
import type { Basics } from './lib/basics.ts';
import { ProcessWorkloads } from './workloads/processes/process-workloads.ts';
import type { Workloads } from './workloads/workloads.ts';

export interface WorkloadNeeds {
  readonly cluster: CachedCluster;
  readonly archives: Archives;
  readonly installation: Installation;
}

export interface Backend {
  readonly cluster: Cluster;
  /** Whether this is a real cluster, where network policies matter and someone reads Events. */
  readonly isKubernetes: boolean;
  workloads(needs: WorkloadNeeds): Workloads;
  close(): void;
}

export async function openBackend(basics: Basics, config: Config, dataDir: DataDirectory): Promise<Backend> {
  const processes = (needs: WorkloadNeeds): Workloads =>
    new ProcessWorkloads(basics, { ...needs, dataDir: dataDir.path, warmHosts: config.warmHosts });
  if (config.backend === 'embedded') {
    const cluster = new EmbeddedCluster(basics.clock, dataDir.databasePath);
    return { cluster, isKubernetes: false, workloads: processes, close: () => cluster.close() };
  }
  const cluster = await KubernetesCluster.open(basics.clock, {
    kubeconfig: config.kubeconfig,
    requestMs: config.requestTimeoutSeconds * 1000,
    watchStallMs: config.watchStallSeconds * 1000,
  });
  return { cluster, isKubernetes: true, workloads: processes, close() {} };
}
