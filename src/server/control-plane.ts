import type { Services } from '../api/services.ts';
import { BuildManager } from '../builder/index.ts';
import type { CallRecord } from '../calls/call.ts';
import { CachedCluster } from '../cluster/cached-cluster.ts';
import { declareCaches } from '../cluster/caches.ts';
import { Election } from '../cluster/election.ts';
import { Installation } from '../cluster/installation.ts';
import { Linter } from '../code/linter.ts';
import { Uploads } from '../code/uploads.ts';
import { Executor } from '../executor/index.ts';
import { pollConfiguration } from '../functions/configuration/configuration-poller.ts';
import { ConfigurationService } from '../functions/configuration/configuration-service.ts';
import { EnvironmentService } from '../functions/environment-service.ts';
import { FunctionFeed } from '../functions/function-feed.ts';
import { FunctionReader } from '../functions/function-reader.ts';
import { FunctionService } from '../functions/function-service.ts';
import { keepHouse } from '../functions/housekeeping.ts';
import { RevisionService } from '../functions/revisions/revision-service.ts';
import type { Basics } from '../lib/index.ts';
import { KeyedLock } from '../lib/keyed-lock.ts';
import { alwaysLeading } from '../lib/leadership.ts';
import { Listeners } from '../lib/listeners.ts';
import { Router } from '../router/index.ts';
import { keepIngresses } from '../router/ingresses.ts';
import { type Config, defaultQuotaOf } from '../settings/index.ts';
import { Archives } from '../storage/archives/archives.ts';
import { keepPruning } from '../storage/archives/pruner.ts';
import type { DataDirectory } from '../storage/data-directory.ts';
import { openArchiveStore } from '../storage/index.ts';
import { Spool } from '../storage/spool.ts';
import { Figures } from '../telemetry/figures/figures.ts';
import { LogStore } from '../telemetry/logs/log-store.ts';
import type { TenancyPolicy } from '../tenants/facts.ts';
import { LoginTenants } from '../tenants/login-tenants.ts';
import { NamespaceManager } from '../tenants/manager.ts';
import { declareOwnSecrets } from '../tenants/own-secrets.ts';
import type { GatewayPeers } from '../tenants/provisioner/blueprint.ts';
import { Provisioner, provisionerName } from '../tenants/provisioner/provisioner.ts';
import { annotateNamespaces } from '../tenants/status-annotations.ts';
import { recordClusterEvents } from '../tenants/status-events.ts';
import { logTransitions } from '../tenants/status-log.ts';
import { onLeaderOnly, type Subscriber } from '../tenants/subscriber.ts';
import { TenantService } from '../tenants/tenant-service.ts';
import { Tokens } from '../tenants/tokens.ts';
import { UnsupportedObjects } from '../tenants/unsupported-objects.ts';
import { watchNamespaces } from '../tenants/watcher.ts';
import { Timer } from '../timer/index.ts';
import { FissionArchives } from '../transfer/fission-archives.ts';
import { TenantExport } from '../transfer/tenant/tenant-export.ts';
import { TenantImport } from '../transfer/tenant/tenant-import.ts';
import { TriggerService } from '../triggers/http-trigger-service.ts';
import { TimeTriggerService } from '../triggers/time-trigger-service.ts';
import type { Backend } from './backends/backend.ts';
import { sweepAfterCrash } from './backends/crash-sweep.ts';

export interface ControlPlaneNeeds {
  readonly config: Config;
  readonly backend: Backend;
  readonly dataDir: DataDirectory;
  readonly subscribers: readonly Subscriber[];
  /** Known only once the ports are open. */
  readonly urls: () => { readonly api: string; readonly router: string };
}

/** Everything but the ports, wired together. */
export interface ControlPlane {
  readonly services: Services;
  readonly cluster: CachedCluster;
  readonly installation: Installation;
  /** Set where there may be other replicas. */
  readonly election: Election | undefined;
  /** Resolves when calls can be served. It keeps trying, so it does not reject. */
  start(ownUrl: string): Promise<void>;
  /** What keeps it from starting, from following the cluster, or from writing. */
  obstacles(): string[];
  close(): Promise<void>;
}

/** At start, a part that is slow for some tenants may hold up the rest for no longer than this. */
const firstRoundMs = 5000;

export function assembleControlPlane(basics: Basics, needs: ControlPlaneNeeds): ControlPlane {
  const { config, backend, dataDir, urls } = needs;
  const cluster = new CachedCluster(basics, backend.cluster);
  const caches = declareCaches(cluster);
  const installation = new Installation(basics, cluster, config.namespace);
  const election = config.leaderElection ? new Election(basics, cluster, config.namespace) : undefined;
  const leadership = election ?? alwaysLeading;
  /** For the pieces that write of their own accord. */
  const led = { ...basics, leadership };
  const store = openArchiveStore(basics, config, dataDir.archivesPath, installation);
  const archives = new Archives(store, installation, () => config.gatewayUrl ?? urls().api);
  const workloads = backend.workloads({ cluster, caches, archives, installation, replica: election });
  const manager = new NamespaceManager(basics, {
    parts: {
      timeoutMs: config.partTimeoutSeconds * 1000,
      retry: { firstMs: 1000, maxMs: 30_000 },
      concurrency: 16,
    },
    healthCheckMs: config.healthCheckSeconds * 1000,
    retention: { ms: config.removedRecordSeconds * 1000, count: config.removedRecordCount },
  });
  const { records } = manager;
  const policy = tenancyPolicyOf(config);
  const shared = {
    ...basics,
    cluster,
    caches,
    archives,
    spool: new Spool(dataDir.spoolPath),
    workloads,
    manager,
    records,
    policy,
    limits: config,
    locks: new KeyedLock(),
    ownSecrets: declareOwnSecrets(cluster, config.namespace),
    calls: new Listeners<[CallRecord]>((err) => basics.log.error({ err }, 'a call listener failed')),
  };

  const unsupported = new UnsupportedObjects(led, cluster, (name) => manager.recheck(name, provisionerName));
  const provisioner = new Provisioner({
    moreWarnings: (name) => unsupported.warningsFor(name),
    ...shared,
    gateway: gatewayPeersOf(config),
    gatewayAccount: config.gatewayAccount
      ? { namespace: config.namespace, name: config.gatewayAccount }
      : undefined,
    runsPods: backend.isKubernetes,
  });
  const executor = new Executor(led, shared);
  const router = new Router(led, { ...shared, allowUnprefixed: config.unprefixedRoutes });
  const builds = new BuildManager(led, {
    ...shared,
    timeoutSeconds: config.buildTimeoutSeconds,
    atOnce: { total: config.buildsAtOnce, perTenant: config.buildsPerTenant },
  });
  const timer = new Timer(led, { ...shared, executor });
  for (const subscriber of [
    onLeaderOnly(leadership, provisioner),
    executor,
    router,
    builds,
    timer,
    ...needs.subscribers.map((extra) => onLeaderOnly(leadership, extra)),
  ])
    manager.subscribe(subscriber);

  const prefixInUse = (namespace: string): boolean => router.prefixInUse(namespace);
  const tokens = new Tokens(led, shared);
  const tenants = new TenantService({
    ...shared,
    tokens,
    provisioner,
    ownNamespace: config.namespace,
    prefixInUse,
  });
  const functions = new FunctionService({ ...shared, poolSize: config.poolSize });
  const revisions = new RevisionService(shared);
  const reader = new FunctionReader({ ...shared, executor, urls });
  const environments = new EnvironmentService({ ...shared, poolSize: config.poolSize });
  const triggers = new TriggerService(shared);
  const configuration = new ConfigurationService(shared);
  const functionFeed = new FunctionFeed(basics, { ...shared, executor, reader });

  annotateNamespaces(led, { ...shared, namespaces: caches.namespaces });
  if (backend.isKubernetes) recordClusterEvents(led, cluster, records);
  keepHouse(led, { ...shared, functions, revisions });
  pollConfiguration(led, { ...shared, executor, configuration });
  const { namespace, ingressService: service } = config;
  const startIngresses =
    service && backend.isKubernetes ? keepIngresses(led, { ...shared, namespace, service }) : undefined;

  return {
    services: {
      ...shared,
      executor,
      router,
      tenants,
      tokens,
      logins: new LoginTenants(caches, tenants, config),
      functions,
      environments,
      triggers,
      timeTriggers: new TimeTriggerService(shared),
      timer,
      configuration,
      logs: new LogStore(basics, shared),
      figures: new Figures(led, shared),
      linter: new Linter(basics, config),
      reader,
      functionFeed,
      revisions,
      fissionArchives: new FissionArchives(shared),
      tenantExport: new TenantExport({ ...shared, configuration }),
      tenantImport: new TenantImport({
        ...shared,
        tenants,
        ownNamespace: namespace,
        poolSize: config.poolSize,
      }),
      builds,
      uploads: new Uploads(basics, shared.spool),
    },
    cluster,
    installation,
    election,
    async start(ownUrl) {
      await Promise.all([cluster.start(), installation.load()]);
      // Before any tenant is served, so that nothing is on its way into the folder.
      if (config.pruneEnabled && !backend.isKubernetes) await sweepAfterCrash(basics, dataDir, store, caches);
      await election?.stand(ownUrl);
      if (leadership.leads) workloads.followOutput?.();
      leadership.onChange(() => {
        if (!leadership.leads) return;
        workloads.followOutput?.();
        manager.takeOver();
        provisioner.removeLeftovers();
      });
      watchNamespaces(basics, { ...shared, namespaces: caches.namespaces });
      provisioner.removeLeftovers();
      tokens.removeLeftovers();
      startIngresses?.();
      if (backend.isKubernetes) unsupported.keepCounting(config.healthCheckSeconds * 1000);
      if (config.pruneEnabled) {
        const times = {
          intervalMs: config.pruneInterval * 60_000,
          graceMs: config.pruneGraceMinutes * 60_000,
        };
        void keepPruning(led, { store, cluster, ...times });
      }
      await manager.caughtUp(undefined, firstRoundMs);
      logTransitions(basics.log, records);
    },
    obstacles: () =>
      [
        ...cluster.watchHealth().map((watch) => watch.error),
        installation.problem,
        backend.diskProblem?.(),
      ].filter((text) => text !== undefined),
    close: () => builds.close().then(() => workloads.close()),
  };
}

function tenancyPolicyOf(config: Config): TenancyPolicy {
  return {
    staticNamespaces: new Set([config.resourceNamespaces ?? [], config.defaultNamespace ?? []].flat()),
    removalStrategy: config.removalStrategy,
    defaultQuota: defaultQuotaOf(config),
  };
}

function gatewayPeersOf({ namespace, gatewaySelector, gatewayCidr = [] }: Config): GatewayPeers | undefined {
  const known = gatewaySelector !== undefined || gatewayCidr.length > 0;
  return known ? { namespace, podLabels: gatewaySelector, cidrs: gatewayCidr } : undefined;
}
