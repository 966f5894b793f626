import type { Services } from '../api/services.ts';
import { BuildManager } from '../builder/index.ts';
import { Invoker } from '../calls/index.ts';
import { Meters } from '../calls/meters.ts';
import { CachedCluster } from '../cluster/cached-cluster.ts';
import { type Caches, declareCaches } from '../cluster/caches.ts';
import { Election } from '../cluster/election.ts';
import { Installation } from '../cluster/installation.ts';
import { createCode } from '../code/index.ts';
import { Executor } from '../executor/index.ts';
import { createFunctions } from '../functions/index.ts';
import { ownTriggerAmong, triggersOf } from '../functions/routes/function-route.ts';
import { tokenHolders } from '../functions/token-holders.ts';
import type { PublicUrls } from '../functions/views/route-view.ts';
import { pruneEvents } from '../history/events/event-rows.ts';
import type { StreamDeps } from '../history/events/event-stream.ts';
import { JobFeed } from '../history/events/job-feed.ts';
import { engineFor, type History } from '../history/index.ts';
import { AuditLog } from '../history/ledgers/audit-log.ts';
import { LimitCrossings } from '../history/ledgers/limit-crossings.ts';
import { LogLines } from '../history/ledgers/log-lines.ts';
import { pruneByKey, pruner } from '../history/pruning.ts';
import { createJobs } from '../jobs/index.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedLock } from '../lib/keyed-lock.ts';
import { pick } from '../lib/pick.ts';
import { DomainService } from '../router/domains/domain-service.ts';
import { createDomainRoutes } from '../router/domains/index.ts';
import { Enqueuer } from '../router/enqueue.ts';
import { Router } from '../router/index.ts';
import { type Config, defaultQuotaOf } from '../settings/index.ts';
import { Archives } from '../storage/archives/archives.ts';
import { archivePruner } from '../storage/archives/pruner.ts';
import { s3LocationOf } from '../storage/archives/s3-location.ts';
import type { DataDirectory } from '../storage/data-directory.ts';
import { openArchiveStore } from '../storage/index.ts';
import { Spool } from '../storage/spool.ts';
import { createTelemetry } from '../telemetry/index.ts';
import type { TenancyPolicy } from '../tenants/facts.ts';
import { createTenants } from '../tenants/index.ts';
import { type ManagerOptions, NamespaceManager } from '../tenants/manager.ts';
import { PodNetwork } from '../tenants/provisioner/pod-network.ts';
import { provisionerName } from '../tenants/provisioner/provisioner.ts';
import { purgeSchedule } from '../tenants/purge-schedule.ts';
import { logTransitions } from '../tenants/status-log.ts';
import { withSteps } from '../tenants/steps/index.ts';
import { onLeaderOnly, type Subscriber } from '../tenants/subscriber.ts';
import { scheduleCleanUp } from '../timer/clean-up.ts';
import { Timer } from '../timer/index.ts';
import { createTransfer } from '../transfer/index.ts';
import { canaryConfigWatch } from '../triggers/canary-configs/watch.ts';
import { createTriggers } from '../triggers/index.ts';
import { createWebhooks } from '../webhooks/index.ts';
import type { Backend } from './backends/backend.ts';
import { podNetworkSettingsOf } from './exposure.ts';
import type { Modules } from './modules.ts';
import { domainFrontOf, tenantHostsOf } from './origins.ts';

export interface ControlPlaneDeps {
  readonly config: Config;
  readonly backend: Backend;
  readonly dataDir: DataDirectory;
  readonly adminToken: string;
  readonly history: History;
  readonly subscribers: readonly Subscriber[];
  readonly urls: PublicUrls;
  /** Where functions call one another. */
  functionsUrl(): string;
  /** Aborts when the server begins to drain. */
  readonly stopping: AbortSignal;
}

/** Everything but the ports, wired together. */
export interface ControlPlane {
  readonly services: Services;
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly executor: Executor;
  readonly installation: Installation;
  readonly history: History;
  /** Set where there may be other replicas. */
  readonly election: Election | undefined;
  /** Resolves when calls can be served. It keeps trying, and rejects only if the history is unusable. */
  start(runner: Modules, ownUrl: string): Promise<void>;
  /** Resolves when no job runs on this replica. */
  jobsEnded(): Promise<void>;
  /** What keeps it from starting, from following the cluster, or from writing. */
  obstacles(): string[];
}

/** At start, a part that is slow for some tenants may hold up the rest for no longer than this. */
const firstRoundMs = 5000;

/** Makes each feature, lowest first, from exactly what it needs. Nothing runs until `start`. */
export function assembleControlPlane(basics: Basics, deps: ControlPlaneDeps): ControlPlane {
  const { clock } = basics;
  const { config, backend, dataDir, history, urls, stopping } = deps;
  const { namespace: ownNamespace, poolSize } = config;
  const policy = tenancyPolicyOf(config);
  const limits = pick(config, 'maxCodeBytes', 'maxArchiveBytes', 'maxUnpackedBytes', 'maxEntries');

  const cluster = new CachedCluster(basics, backend.cluster);
  const caches = declareCaches(cluster);
  const installation = new Installation(basics, cluster, ownNamespace);
  const election = config.leaderElection ? new Election(basics, cluster, ownNamespace) : undefined;
  const store = openArchiveStore(basics, s3LocationOf(config), dataDir.archivesPath, installation);
  const gatewayUrl = (): string => config.gatewayUrl ?? urls().api;
  const archives = new Archives(store, installation, gatewayUrl);
  const pruning = {
    store,
    cluster,
    intervalMs: config.pruneInterval * 60_000,
    graceMs: config.pruneGraceMinutes * 60_000,
  };
  const spool = new Spool(dataDir.spoolPath);
  const locks = new KeyedLock();
  const manager = new NamespaceManager(basics, managerOptionsOf(config));
  const { records } = manager;

  const auditLog = new AuditLog(history);
  const logLines = new LogLines(history, {
    days: config.logRetentionDays,
    bytes: config.logBytes,
    bytesPerTenant: config.logBytesPerTenant,
  });
  /** A lone server has just listed everything. A replica's watches may be behind those of the last leader. */
  const streamsAfter = (catchUp: (term: AbortSignal) => Promise<unknown>): StreamDeps => ({
    history,
    installation,
    catchUp: async (term) => void (election && (await catchUp(term))),
  });

  const hosts = tenantHostsOf(config);
  const domainRoutes = createDomainRoutes(basics, {
    caches,
    policy,
    hosts,
    ownTriggerOf: (fn) => ownTriggerAmong(triggersOf(caches, fn), fn.metadata.name),
    frontUrl: () => domainFrontOf(config, urls().router),
    changed: (tenant) => manager.recheck(tenant, router.name),
  });

  const replicaId = election?.replicaId;
  const attached = backend.attach({
    cluster,
    caches,
    store,
    archives,
    installation,
    manager,
    logLines,
    replicaId,
    domains: domainRoutes.table,
    functionsUrl: deps.functionsUrl,
  });
  const { languages, instances, sharing, metering, outputs } = attached;
  const network =
    config.backend === 'kubernetes'
      ? new PodNetwork(basics, podNetworkSettingsOf(config, gatewayUrl), {
          cluster,
          backend: backend.cluster,
          packages: caches.packages,
          archives,
          changed: (tenant) => manager.redoPart(provisionerName, tenant),
        })
      : undefined;
  const tenants = createTenants(basics, {
    cluster,
    caches,
    manager,
    archives,
    locks,
    policy,
    ownNamespace,
    loginPolicy: pick(config, 'selfOnboarding', 'maxLoginTenants', 'consoleIssuer'),
    network,
    gatewayAccount: config.gatewayAccount
      ? { namespace: ownNamespace, name: config.gatewayAccount }
      : undefined,
    streams: streamsAfter(async (term): Promise<void> => {
      await cluster.catchUp(caches.namespaces, term);
      await tenants.services.plans.catchUp(term);
    }),
    metering,
    moreWarnings: attached.warningsFor,
    nameConflict: (namespace) => router.nameConflict(namespace),
  });
  const instanceLimits = pick(
    config,
    'maxInstances',
    'instancesPerTenant',
    'queueLimit',
    'callsPerTenant',
    'instanceMemory',
  );
  const executor = new Executor(basics, {
    cluster,
    caches,
    instances,
    sharing,
    metering,
    limits: instanceLimits,
  });
  const builds = new BuildManager(basics, {
    cluster,
    caches,
    archives,
    spool,
    limits,
    builds: attached.builds,
    timeoutSeconds: config.buildTimeoutSeconds,
    atOnce: { total: config.buildsAtOnce, perTenant: config.buildsPerTenant },
  });
  const crossings = new LimitCrossings(basics, history);
  const meters = new Meters(basics, { history, records, executor, crossings, isAlone: !election });
  const invoker = new Invoker(basics, { executor, meters });
  const router = new Router(basics, {
    cluster,
    caches,
    allowUnprefixed: config.unprefixedRoutes,
    hosts,
    domains: domainRoutes,
  });
  const jobs = createJobs(basics, {
    cluster,
    caches,
    records,
    history,
    invoker,
    executor,
    meters,
    stopping,
    adminToken: deps.adminToken,
    isAlone: !election,
    atOnce: {
      total: config.jobsAtOnce,
      perTenant: config.jobsAtOncePerTenant,
    },
    perTenant: { jobs: config.jobsPerTenant, bytes: config.jobBytesPerTenant },
    kept: { days: config.jobRetentionDays, bytesPerTenant: config.finishedJobBytesPerTenant },
  });
  const timer = new Timer(basics, {
    cluster,
    caches,
    history,
    stopping,
    isAlone: !election,
    ...jobs.services,
  });
  const telemetry = createTelemetry(basics, {
    history,
    caches,
    invoker,
    outputs,
    records,
    executor,
    metering,
    meters,
    crossings,
    installation,
    usual: {
      concurrentCalls: config.callsPerTenant,
      instances: config.instancesPerTenant,
      logRetentionDays: config.logRetentionDays,
    },
    lines: logLines,
    linesPerSecond: config.logLinesPerSecond,
    days: {
      logs: config.logRetentionDays,
      figures: config.figureRetentionDays,
      usage: config.usageRetentionDays,
    },
  });
  const code = createCode(basics, spool, limits);
  const functions = createFunctions(basics, {
    linter: code.linter,
    clock,
    cluster,
    caches,
    records,
    locks,
    archives,
    spool,
    limits,
    languages,
    poolSize,
    memoryBounds: metering ? { budget: metering.memory?.budget } : { fetcher: config.fetcherMaxMem },
    executor,
    figures: telemetry.services.figures,
    lendQuota: tenants.provisioner.lendQuota,
    lateWritesMs: backend.lateWritesMs,
    urls,
    manager,
    streams: streamsAfter((term) =>
      Promise.all([cluster.catchUp(caches.functions, term), cluster.catchUp(caches.httpTriggers, term)]),
    ),
  });
  const triggers = createTriggers({ clock, cluster, caches, records, locks, router, timer, urls });
  const webhooks = createWebhooks(basics, {
    cluster,
    ownSecrets: tenants.ownSecrets,
    history,
    records,
    stopping,
    isAlone: !election,
    keptDays: config.eventRetentionDays,
  });

  const domains = new DomainService(basics, {
    cluster,
    caches,
    hosts,
    table: domainRoutes.table,
    writer: tenants.services.tenants.writer,
  });
  const builtIn = [onLeaderOnly(tenants.provisioner), executor, router, builds, timer];
  /** The steps of serving a tenant, each after those that it waits for. */
  const parts: ReadonlyArray<Subscriber & Module> = [
    ...builtIn,
    ...withSteps(basics, {
      builtIn,
      subscribers: deps.subscribers,
      ...pick(config, 'steps', 'partTimeoutSeconds'),
    }).map(onLeaderOnly),
  ];
  for (const part of parts) manager.subscribe(part);
  const modules: readonly Module[] = [
    ...attached.modules,
    ...tenants.modules,
    purgeSchedule(basics, {
      namespaces: caches.namespaces,
      retirement: tenants.services.tenants.retirement,
      policy: tenants.policy,
      history,
      auditLog,
    }),
    ...parts,
    meters,
    domains,
    ...jobs.modules,
    scheduleCleanUp(basics, { cluster, caches, history, jobQueue: jobs.services.jobQueue }),
    ...telemetry.modules,
    ...functions.modules,
    ...webhooks.modules,
    canaryConfigWatch(basics, { cluster, caches, records, locks, figures: telemetry.services.figures }),
    pruner(basics, history, [
      ...telemetry.chores,
      pruneEvents(history, { days: config.eventRetentionDays, count: config.maxEvents }),
      pruneByKey(history, 'audit', config.auditRetentionDays),
      pruneByKey(history, 'timeline', config.auditRetentionDays),
    ]),
    ...(config.pruneEnabled ? [archivePruner(basics, pruning)] : []),
  ];

  const [{ configuration, environments }, { httpTriggers, timeTriggers }] = [functions.services, triggers];
  return {
    services: {
      clock,
      auditLog,
      manager,
      archives,
      spool,
      languages,
      builds,
      tokenHolders: tokenHolders(attached.access, records, caches.functions),
      invoker,
      meters,
      router,
      domains,
      domainRoutes,
      enqueuer: new Enqueuer(basics, jobs.services.jobs),
      ...jobs.services,
      jobFeed: new JobFeed(basics, { history, installation, queue: jobs.services.jobQueue }),
      ...code,
      ...tenants.services,
      ...telemetry.services,
      ...functions.services,
      ...triggers,
      ...webhooks.services,
      views: { ...functions.services.views, ...triggers.views },
      transfer: createTransfer({
        domains,
        clock,
        cluster,
        caches,
        records,
        locks,
        archives,
        spool,
        limits,
        languages,
        policy: tenants.policy,
        ownNamespace,
        configuration,
        environments,
        httpTriggers,
        timeTriggers,
        tenants: tenants.services.tenants,
        functions: functions.services.functions,
      }),
    },
    cluster,
    caches,
    executor,
    installation,
    history,
    election,
    async start(runner, ownUrl) {
      await Promise.all([cluster.start(), installation.load()]);
      if (basics.signal.aborted) return;
      const { id } = installation;
      await Promise.all([
        history.open(await engineFor(config.databaseUrl, backend.historyPath(id)), id),
        attached.recover(),
      ]);
      await election?.stand(ownUrl);
      manager.hold();
      runner.start(tenants.first);
      await tenants.services.recordFeed.stream.opened();
      manager.resume();
      runner.start(modules);
      await Promise.all([
        // Until the router has every tenant, a 404 could be a lie. A call that another part is not ready for gets 503.
        manager.partCaughtUp(router.name),
        manager.caughtUp(undefined, firstRoundMs),
        functions.services.functionFeed.stream.opened(),
      ]);
      logTransitions(basics.log, records);
    },
    jobsEnded: jobs.idle,
    obstacles: () =>
      [
        ...cluster.watchHealth().map((watch) => watch.error),
        installation.problem,
        backend.diskProblem(),
        history.problem,
      ].filter((text) => text !== undefined),
  };
}

function managerOptionsOf(config: Config): ManagerOptions {
  return {
    parts: {
      timeoutMs: config.partTimeoutSeconds * 1000,
      retry: { firstMs: 1000, maxMs: 30_000 },
      concurrency: 16,
    },
    healthCheckMs: config.healthCheckSeconds * 1000,
    retention: { ms: config.removedRecordSeconds * 1000, count: config.removedRecordCount },
  };
}

export function tenancyPolicyOf(config: Config): Omit<TenancyPolicy, 'plans'> {
  return {
    staticNamespaces: new Set([config.resourceNamespaces ?? [], config.defaultNamespace ?? []].flat()),
    removalStrategy: config.removalStrategy,
    serverQuota: defaultQuotaOf(config),
    defaultPlan: config.defaultPlan,
  };
}
