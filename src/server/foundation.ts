// What the features stand on: the stores, the backend's workloads, and who is a tenant.

import { CachedCluster } from '../cluster/cached-cluster.ts';
import { declareCaches } from '../cluster/caches.ts';
import { Election } from '../cluster/election.ts';
import { Installation } from '../cluster/installation.ts';
import type { PublicUrls } from '../functions/views/route-view.ts';
import { pruneEvents } from '../history/events/event-rows.ts';
import type { History } from '../history/index.ts';
import { AuditLog } from '../history/ledgers/audit-log.ts';
import { LimitCrossings } from '../history/ledgers/limit-crossings.ts';
import { LogLines } from '../history/ledgers/log-lines.ts';
import { pruneByKey } from '../history/pruning.ts';
import type { Basics } from '../lib/index.ts';
import { KeyedLock } from '../lib/keyed-lock.ts';
import { DomainTable } from '../router/domains/domain-table.ts';
import type { Config } from '../settings/index.ts';
import { Archives } from '../storage/archives/archives.ts';
import { archivePruner } from '../storage/archives/pruner.ts';
import { s3LocationOf } from '../storage/archives/s3-location.ts';
import type { DataDirectory } from '../storage/data-directory.ts';
import { openArchiveStore } from '../storage/index.ts';
import { Spool } from '../storage/spool.ts';
import { NamespaceManager } from '../tenants/manager.ts';
import { PodNetwork } from '../tenants/provisioner/pod-network.ts';
import { provisionerName } from '../tenants/provisioner/provisioner.ts';
import type { Backend } from './backends/backend.ts';
import { podNetworkSettingsOf } from './exposure.ts';
import type { FeatureSettings } from './feature-settings.ts';
import { tenantHostsOf } from './origins.ts';

export interface FoundationDeps {
  readonly config: Config;
  readonly backend: Backend;
  readonly dataDir: DataDirectory;
  readonly history: History;
  readonly urls: PublicUrls;
  /** Where functions call one another. */
  functionsUrl(): string;
  /** Aborts when the server begins to drain. */
  readonly stopping: AbortSignal;
}

export function layFoundation(basics: Basics, deps: FoundationDeps, settings: FeatureSettings) {
  const { config, backend, dataDir, history, urls, functionsUrl, stopping } = deps;
  const ownNamespace = config.namespace;

  const cluster = new CachedCluster(basics, backend.cluster);
  const caches = declareCaches(cluster);
  const installation = new Installation(basics, cluster, ownNamespace);
  const election = config.leaderElection ? new Election(basics, cluster, ownNamespace) : undefined;
  const store = openArchiveStore(basics, s3LocationOf(config), dataDir.archivesPath, installation);
  const gatewayUrl = (): string => config.gatewayUrl ?? urls().api;
  const archives = new Archives(store, installation, gatewayUrl);
  const logLines = new LogLines(history, settings.logLines);
  const manager = new NamespaceManager(basics, settings.manager);
  const hosts = tenantHostsOf(config);
  const { namespaces, packages } = caches;
  const domainTable = new DomainTable(basics, { namespaces, hosts, policy: settings.tenants.policy });

  const stores = { cluster, caches, installation, archives, manager, logLines, domainTable };
  const attached = backend.attach({ ...stores, store, functionsUrl, replicaId: election?.replicaId });
  const network =
    config.backend === 'kubernetes'
      ? new PodNetwork(basics, podNetworkSettingsOf(config, gatewayUrl), {
          cluster,
          backend: backend.cluster,
          packages,
          archives,
          changed: (tenant) => manager.redoPart(provisionerName, tenant),
        })
      : undefined;

  const { languages, instances, sharing, metering, outputs } = attached;
  return {
    /** Every feature is offered these, and the type of its dependencies says which of them it takes. */
    shared: {
      ...stores,
      ...{ languages, instances, sharing, metering, outputs },
      clock: basics.clock,
      records: manager.records,
      history,
      auditLog: new AuditLog(history),
      crossings: new LimitCrossings(basics, history),
      spool: new Spool(dataDir.spoolPath),
      locks: new KeyedLock(),
      limits: settings.code,
      ownNamespace,
      hosts,
      urls,
      stopping,
      isAlone: !election,
    },
    attached,
    network,
    election,
    modules: [
      ...attached.modules,
      ...(config.pruneEnabled ? [archivePruner(basics, { store, cluster, ...settings.archivePruner })] : []),
    ],
    chores: [
      pruneEvents(history, settings.events),
      pruneByKey(history, 'audit', config.auditRetentionDays),
      pruneByKey(history, 'timeline', config.auditRetentionDays),
    ],
  };
}
