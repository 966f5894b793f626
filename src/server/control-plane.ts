import type { Services } from '../api/services.ts';
import { BuildManager } from '../builder/index.ts';
import { Invoker } from '../calls/index.ts';
import { Meters } from '../calls/meters.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { Election } from '../cluster/election.ts';
import type { Installation } from '../cluster/installation.ts';
import { createCode } from '../code/index.ts';
import { Executor } from '../executor/index.ts';
import { createFunctions } from '../functions/index.ts';
import { ownTriggerAmong, triggersOf } from '../functions/routes/function-route.ts';
import { tokenHolders } from '../functions/token-holders.ts';
import { JobFeed } from '../history/events/job-feed.ts';
import { engineFor, type History } from '../history/index.ts';
import { pruner } from '../history/pruning.ts';
import { createJobs } from '../jobs/index.ts';
import type { Basics, Module } from '../lib/index.ts';
import { pick } from '../lib/pick.ts';
import { createManifests } from '../manifests/index.ts';
import { createDomains } from '../router/domains/index.ts';
import { Enqueuer } from '../router/enqueue.ts';
import { Router } from '../router/index.ts';
import { createTelemetry } from '../telemetry/index.ts';
import { createTenants } from '../tenants/index.ts';
import { logTransitions } from '../tenants/status-log.ts';
import { withSteps } from '../tenants/steps/index.ts';
import { onLeaderOnly, type Subscriber } from '../tenants/subscriber.ts';
import { scheduleCleanUp } from '../timer/clean-up.ts';
import { Timer } from '../timer/index.ts';
import { createTransfer } from '../transfer/index.ts';
import { canaryConfigWatch } from '../triggers/canary-configs/watch.ts';
import { createTriggers } from '../triggers/index.ts';
import { createWebhooks } from '../webhooks/index.ts';
import { featureSettingsOf } from './feature-settings.ts';
import { type FoundationDeps, layFoundation } from './foundation.ts';
import type { Modules } from './modules.ts';
import { domainFrontOf } from './origins.ts';

export interface ControlPlaneDeps extends FoundationDeps {
  readonly adminToken: string;
  readonly subscribers: readonly Subscriber[];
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

/** Makes each feature, lowest first. Nothing runs until `start`. */
export function assembleControlPlane(basics: Basics, deps: ControlPlaneDeps): ControlPlane {
  const { config, backend, adminToken, subscribers } = deps;
  const settings = featureSettingsOf(config);
  const { shared, attached, network, election, ...foundation } = layFoundation(basics, deps, settings);
  const { cluster, caches, installation, history, manager, records, metering } = shared;

  const tenants = createTenants(basics, {
    ...shared,
    ...settings.tenants,
    network,
    moreWarnings: attached.warningsFor,
    nameConflict: (namespace): string | undefined => router.nameConflict(namespace),
  });
  const code = createCode(basics, shared.spool, settings.code);
  const executor = new Executor(basics, { ...shared, ...settings.executor });
  const builds = new BuildManager(basics, { ...shared, ...settings.builds, builds: attached.builds });
  const meters = new Meters(basics, { ...shared, executor });
  const invoker = new Invoker(basics, { executor, meters });
  const calling = { ...shared, executor, meters, invoker };
  const jobs = createJobs(basics, { ...calling, ...settings.jobs, adminToken });
  const timer = new Timer(basics, { ...shared, ...jobs.services });
  const domains = createDomains(basics, {
    ...shared,
    writer: tenants.services.tenants.writer,
    ownTriggerOf: (fn) => ownTriggerAmong(triggersOf(caches, fn), fn.metadata.name),
    ownSecrets: tenants.ownSecrets,
    ingressRefusalOf: attached.ingressRefusalOf,
    frontUrl: () => domainFrontOf(config, deps.urls().router),
    changed: (tenant): void => manager.recheck(tenant, router.name),
  });
  const router = new Router(basics, {
    ...shared,
    ...settings.router,
    domains: domains.services.domainRoutes,
  });
  const telemetry = createTelemetry(basics, { ...calling, ...settings.telemetry, lines: shared.logLines });
  const { figures } = telemetry.services;
  const functions = createFunctions(basics, {
    ...shared,
    executor,
    figures,
    linter: code.linter,
    lendQuota: tenants.provisioner.lendQuota,
    poolSize: config.poolSize,
    memoryBounds: metering ? { budget: metering.memory?.budget } : { fetcher: config.fetcherMaxMem },
    lateWritesMs: backend.lateWritesMs,
  });
  const triggers = createTriggers({ ...shared, router, timer });
  const webhooks = createWebhooks(basics, {
    ...shared,
    ...settings.webhooks,
    ownSecrets: tenants.ownSecrets,
  });
  const changing = { ...tenants.services, ...domains.services, ...functions.services, ...triggers };
  const transfer = createTransfer({ ...shared, ...changing, policy: tenants.services.plans.policy });
  const views = { ...functions.services.views, ...triggers.views };
  const manifests = createManifests({ ...shared, ...changing, views });

  const builtIn = [onLeaderOnly(tenants.provisioner), executor, router, builds, timer];
  /** The steps of serving a tenant, each after those that it waits for. */
  const parts: ReadonlyArray<Subscriber & Module> = [
    ...builtIn,
    ...withSteps(basics, { ...settings.steps, builtIn, subscribers }).map(onLeaderOnly),
  ];
  for (const part of parts) manager.subscribe(part);
  const modules: readonly Module[] = [
    ...foundation.modules,
    ...tenants.modules,
    ...parts,
    meters,
    ...domains.modules,
    ...jobs.modules,
    scheduleCleanUp(basics, { ...shared, ...jobs.services }),
    ...telemetry.modules,
    ...functions.modules,
    ...webhooks.modules,
    canaryConfigWatch(basics, { ...shared, figures }),
    pruner(basics, history, [...telemetry.chores, ...foundation.chores]),
  ];

  return {
    services: {
      ...pick(shared, 'clock', 'auditLog', 'manager', 'archives', 'spool', 'languages'),
      ...changing,
      ...code,
      ...jobs.services,
      ...telemetry.services,
      ...webhooks.services,
      builds,
      invoker,
      meters,
      router,
      transfer,
      manifests,
      enqueuer: new Enqueuer(basics, jobs.services.jobs),
      jobFeed: new JobFeed(basics, { ...shared, queue: jobs.services.jobQueue }),
      tokenHolders: tokenHolders(attached.access, records, caches.functions),
      views,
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
