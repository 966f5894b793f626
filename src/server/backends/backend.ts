import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { Cluster } from '../../cluster/index.ts';
import type { Installation } from '../../cluster/installation.ts';
import type { LogLines } from '../../history/ledgers/log-lines.ts';
import type { Basics, Module } from '../../lib/index.ts';
import type { DomainTable, OwnedDomain } from '../../router/domains/domain-table.ts';
import type { Config } from '../../settings/index.ts';
import type { ArchiveStore } from '../../storage/archives/archive-store.ts';
import type { Archives } from '../../storage/archives/archives.ts';
import type { DataDirectory } from '../../storage/data-directory.ts';
import type { NamespaceManager } from '../../tenants/manager.ts';
import type { Workloads } from '../../workloads/index.ts';
import { openEmbedded } from './embedded.ts';
import { openKubernetes } from './kubernetes.ts';

export interface Backend {
  readonly cluster: Cluster;
  /** Whether functions run where they cannot reach this machine's loopback. */
  readonly isolatesLoopback: boolean;
  /** For how long its cluster may still carry out a write that we have given up waiting for. */
  readonly lateWritesMs: number;
  /** Why functions run with the server's own rights, if they do. */
  readonly sandboxProblem: string | undefined;
  /** What is wrong with the disks that its objects and functions are on, if it can tell. */
  diskProblem(): string | undefined;
  /** The SQLite file for the history, unless that is in PostgreSQL. */
  historyPath(installationId: string): string;
  /** Makes what the backend adds to the control plane. It starts nothing. */
  attach(deps: BackendDeps): Attachment;
  close(): Promise<void>;
}

export interface BackendDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly store: ArchiveStore;
  readonly archives: Archives;
  readonly installation: Installation;
  readonly manager: NamespaceManager;
  readonly logLines: LogLines;
  readonly domainTable: DomainTable;
  /** Set where there may be other replicas. */
  readonly replicaId: string | undefined;
  /** Where the server takes functions' calls of one another. It is known once the ports are open. */
  functionsUrl(): string;
}

export interface Attachment extends Workloads {
  readonly modules: readonly Module[];
  /** Cleans up after a server that was killed. It is called once the caches have synced, before any module. */
  recover(): Promise<void>;
  /** What an operator should know of a tenant on this backend. */
  warningsFor(namespace: string): string[];
  /** Set where domains get Ingresses. */
  readonly ingressRefusalOf?: ((domain: OwnedDomain) => string | undefined) | undefined;
}

/** The only place that chooses a backend. */
export function openBackend(basics: Basics, config: Config, dataDir: DataDirectory): Promise<Backend> {
  return config.backend === 'embedded'
    ? openEmbedded(basics, config, dataDir)
    : openKubernetes(basics, config, dataDir);
}
