// The composition root. It chooses the backend, makes each feature, opens the ports and runs the modules.
//
// Only this folder sees the whole `Config`, and only it knows which backend is in use. A start that fails
// releases all that it took, and a stop lets calls in flight finish first.
import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { isIPv6 } from 'node:net';
import type { Logger } from 'pino';
import { Audit } from '../api/audit.ts';
import { Authenticator } from '../api/auth/authenticator.ts';
import { Lapses } from '../api/auth/lapses.ts';
import { guardedFromBrowsers } from '../api/browser-guard.ts';
import { operatorPort } from '../api/fission/operator-port.ts';
import { apiPort } from '../api/index.ts';
import { Allowances } from '../api/limits.ts';
import type { ApiDeps } from '../api/services.ts';
import { Commons } from '../api/sharing/share.ts';
import { siblingCalls, siblingsPath, withSiblingCalls } from '../api/sibling-calls.ts';
import { TrustedProxies } from '../calls/forwarding.ts';
import { kinds } from '../cluster/kinds.ts';
import { podAddressesIn } from '../cluster/pod-addresses.ts';
import type { PublicUrls } from '../functions/views/route-view.ts';
import { History } from '../history/index.ts';
import { type Clock, finishesWithin, sleep, systemClock } from '../lib/clock.ts';
import { diskTroubleOf } from '../lib/disk-trouble.ts';
import { messageOf, StartError } from '../lib/errors.ts';
import { type HttpHandlers, HttpListener } from '../lib/http-listener.ts';
import type { QueueStats } from '../lib/index.ts';
import { packageVersion } from '../lib/package-root.ts';
import { Readiness } from '../lib/readiness.ts';
import { closedOnDomains } from '../router/domains/closed-port.ts';
import { publicPort } from '../router/public-port.ts';
import { type Config, sharesArchives } from '../settings/index.ts';
import { DataDirectory } from '../storage/data-directory.ts';
import type { Subscriber } from '../tenants/subscriber.ts';
import { openBackend } from './backends/backend.ts';
import { assembleControlPlane, type ControlPlane } from './control-plane.ts';
import { apiLimitsOf, browserPolicyOf, missingSandboxOf, requireSafeExposure } from './exposure.ts';
import { Modules } from './modules.ts';
import { basePathIn, publicOriginsOf } from './origins.ts';
import { Replication } from './replicas.ts';

export interface AppOptions {
  readonly log: Logger;
  readonly clock?: Clock;
  /** More parts for every tenant, after the built-in ones. */
  readonly subscribers?: readonly Subscriber[];
}

export interface App {
  /** Where the ports listen, which public URLs may differ from. */
  readonly urls: { api: string; router: string; operator?: string; metrics?: string };
  readonly adminToken: string;
  readonly dataDir: DataDirectory;
  /** Why functions run with the server's own rights, if they do. */
  readonly sandboxProblem: string | undefined;
  readonly readiness: Readiness;
  readonly controlPlane: ControlPlane;
  /** Resolves if the server finds that it cannot go on. Its owner should then stop it. */
  readonly failed: Promise<Error>;
  /** Closes subscriptions, lets calls in flight finish, and releases everything. */
  stop(): Promise<void>;
}

const keepAliveEndMs = 1000;
/** Beyond the drain time, so that one call which uses all of that does not cost every instance its clean-up. */
const lastCleanUpMs = 1000;

/** Resolves once the ports are open; `readiness` tells when calls can be served. Rejects with a StartError. */
export async function startApp(
  config: Config,
  { log, clock = systemClock, subscribers = [] }: AppOptions,
): Promise<App> {
  const lifetime = new AbortController();
  setMaxListeners(0, lifetime.signal);
  const overdue = new AbortController();
  const queues = new Set<() => QueueStats>();
  const basics = { clock, log, signal: lifetime.signal, overdue: overdue.signal, queues };
  /** Run from last to first, at the end or when a later step of the start fails. */
  const cleanUps: Array<() => unknown> = [];
  const cleanUp = async (): Promise<void> => {
    lifetime.abort();
    for (const step of cleanUps.splice(0).reverse()) await step();
  };

  try {
    const dataDir = new DataDirectory(config.dataDir);
    cleanUps.push(() => dataDir.release());
    dataDir.requireNoUnfinishedRestore();
    const adminToken = config.adminToken ?? (await dataDir.adminToken());
    const backend = await openBackend(basics, config, dataDir);
    cleanUps.push(() => backend.close());
    requireSafeExposure(config, backend.sandboxProblem);

    const historyStore = config.databaseUrl ? 'postgresql' : 'sqlite';
    dataDir.noteWhereHistoryIs(historyStore);
    const history = new History(basics);
    cleanUps.push(() => history.close());

    const urls: App['urls'] = { api: '', router: '' };
    let functionsUrl = '';
    const origins = publicOriginsOf(config);
    const publicUrls: PublicUrls = () => ({
      api: config.publicUrl ?? urls.api,
      router: config.routerUrl ?? urls.router,
      hosts: origins.hosts,
      domains: controlPlane.services.domainRoutes,
    });
    const readiness = new Readiness(clock, () => controlPlane.obstacles());
    const controlPlane: ControlPlane = assembleControlPlane(basics, {
      config,
      backend,
      dataDir,
      adminToken,
      history,
      subscribers,
      urls: publicUrls,
      functionsUrl: () => functionsUrl,
      stopping: readiness.stopping,
    });
    const modules = new Modules(lifetime.signal);
    cleanUps.push(() => modules.ended());

    const { services, cluster, caches, executor, election } = controlPlane;
    const { logins, tokens, manager, auditLog, functionFeed } = services;
    if (election) election.onTerm((term) => modules.lead(term));
    else modules.lead(lifetime.signal);
    const system = {
      backend: config.backend,
      isolatesLoopback: backend.isolatesLoopback,
      version: packageVersion(),
      readiness,
      historyStore,
      history,
      watches: () => cluster.watchHealth(),
    };
    const authenticator = new Authenticator(basics, {
      logins,
      tokens,
      adminToken,
      demoLogins: config.demoAuth,
      missingSandbox: missingSandboxOf(config, backend.sandboxProblem),
      issuers: config.oidcIssuers ?? [],
      endpoints: config.validationEndpoints ?? [],
      readiness,
    });
    const limits = apiLimitsOf(config);
    const api: ApiDeps = {
      services,
      system,
      authenticator,
      limits,
      lapses: new Lapses(clock, tokens),
      allowances: new Allowances(basics, limits),
      commons: new Commons(basics, services, limits),
      audit: new Audit(basics, { history, auditLog, records: manager.records, functionFeed }),
    };

    const replication = election && new Replication(basics, sharesArchives(config), election, controlPlane);
    const isTenants = podAddressesIn(cluster.declaredCaches(kinds.pod));
    const proxies = new TrustedProxies(config.trustedProxies ?? [], isTenants);
    const prepare = (request: IncomingMessage): void => {
      if (!replication?.hasPassedOn(request)) proxies.settle(request);
    };
    const listeners: HttpListener[] = [];
    const listenerFor = (handlers: HttpHandlers): HttpListener => {
      const listener = new HttpListener(log, { ...handlers, prepare }, config.clientTimeoutSeconds * 1000);
      cleanUps.push(() => listener.destroy());
      return listener;
    };
    const open = async (
      handlers: HttpHandlers,
      host: string,
      port: number,
      setting: string,
    ): Promise<string> => {
      const listener = listenerFor(handlers);
      listeners.push(listener);
      return urlOf(host, await listener.listen(host, port, setting));
    };
    modules.start(replication ? [api.allowances, replication] : [api.allowances]);
    const ownApi = apiPort(basics, api, basePathIn(config.publicUrl));
    const guardedApi = guardedFromBrowsers(
      browserPolicyOf(config),
      replication?.apiPort(ownApi, readiness) ?? ownApi,
    );
    const openApi = (handlers: HttpHandlers): Promise<string> =>
      open(
        closedOnDomains(services.domainRoutes, readiness, handlers),
        config.host,
        config.port,
        'TENANTRY_PORT',
      );
    if (backend.isolatesLoopback) {
      // Pods can reach the API port already, at an address that all replicas share.
      const handlers = withSiblingCalls(siblingCalls(api, siblingsPath, replication?.peers), guardedApi);
      urls.api = await openApi(handlers);
      functionsUrl = (config.gatewayUrl ?? publicUrls().api) + siblingsPath;
    } else {
      urls.api = await openApi(guardedApi);
      // The sandbox opens this port alone. It is not drained, since the calls that are finishing may need it.
      const port = await listenerFor(siblingCalls(api, '')).listen('127.0.0.1', 0, 'TENANTRY_PORT');
      functionsUrl = urlOf('127.0.0.1', port);
    }
    urls.router = await open(
      publicPort(services, origins, readiness, authenticator.isOwnToken),
      config.host,
      config.routerPort,
      'TENANTRY_ROUTER_PORT',
    );
    if (config.operatorPort !== undefined) {
      urls.operator = await open(
        guardedFromBrowsers({ hosts: [], origins: [] }, operatorPort(api)),
        '127.0.0.1',
        config.operatorPort,
        'TENANTRY_OPERATOR_PORT',
      );
    }
    if (config.metricsPort !== undefined) {
      const { metricsPort } = await import('../metrics/index.ts');
      const { allowances } = api;
      const handlers = metricsPort(basics, { ...services, system, allowances, caches, executor, urls });
      modules.start(handlers.modules);
      const guarded = guardedFromBrowsers(browserPolicyOf(config), handlers);
      urls.metrics = await open(guarded, config.host, config.metricsPort, 'TENANTRY_METRICS_PORT');
    }

    const starting = controlPlane
      .start(modules, urlOf(config.podAddress ?? config.host, Number(new URL(urls.api).port || 80)))
      // Without the archives of the leader, it could serve only some of the functions.
      .then(() => (sharesArchives(config) ? undefined : election?.won()))
      .then(() => readiness.markStarted());
    const startFailed = new Promise<Error>((resolve) => void starting.catch(resolve));

    let stopped: Promise<void> | undefined;
    const stop = async (): Promise<void> => {
      readiness.markStopping();
      for (const listener of listeners) listener.endKeepAlive();
      // Callers whose connections are busy move to another replica first, so that none finds its own closed.
      if (replication) await Promise.all([replication.handOver(), sleep(clock, keepAliveEndMs)]);
      // A lone server leads for as long as it has calls, which may be waiting for an instance.
      const ended = [...listeners.map((each) => each.drain()), controlPlane.jobsEnded()];
      const drained = Promise.all(ended).then(() => modules.stepDown());
      const drainMs = config.drainSeconds * 1000;
      const cancelDeadline = clock.after(drainMs + lastCleanUpMs, () => overdue.abort());
      await finishesWithin(clock, drainMs, drained);
      await cleanUp().finally(cancelDeadline);
    };
    const { sandboxProblem } = backend;
    return {
      urls,
      adminToken,
      dataDir,
      sandboxProblem,
      readiness,
      controlPlane,
      failed: Promise.race([
        startFailed,
        modules.failed,
        history.unusable,
        ...(replication ? [replication.impossible] : []),
      ]),
      stop: () => (stopped ??= stop()),
    };
  } catch (error) {
    await cleanUp();
    const trouble = diskTroubleOf(error);
    throw trouble ? new StartError(`${trouble} ${messageOf(error)}`) : error;
  }
}

function urlOf(host: string, port: number): string {
  // A port on `::` takes IPv4 too, and a machine with IPv6 turned off has no `::1`.
  const reachable = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}
