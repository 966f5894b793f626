import { isIP } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import type { Cache } from '../../cluster/cache.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { Package } from '../../cluster/fission.ts';
import type { Cluster } from '../../cluster/index.ts';
import type { Draft, NetworkPolicy } from '../../cluster/objects.ts';
import { finishesWithin } from '../../lib/clock.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { KeyedQueue, type Outcome } from '../../lib/keyed-queue.ts';
import { onAbort } from '../../lib/signals.ts';
import type { Archives } from '../../storage/archives/archives.ts';
import { isPrivate, rangeOf } from '../../workloads/egress.ts';
import { addressesOf, hostOf, type UrlHost } from '../../workloads/url-hosts.ts';
import { ApiServerAddresses } from './api-server-addresses.ts';
import {
  type Destination,
  type Needs,
  type NetworkRules,
  networkPolicy,
  type Pods,
} from './network-policies.ts';
import { type WatchedService, watchService } from './watched-service.ts';

export interface PodNetworkSettings extends NetworkRules {
  /** Where pods download archives. It may be known only once the ports are open. */
  gatewayUrl(): string;
  readonly registries: readonly UrlHost[];
}

export interface PodNetworkDeps {
  readonly cluster: CachedCluster;
  /** For a watch on which the server's start does not depend. */
  readonly backend: Cluster;
  readonly packages: Cache<Package>;
  readonly archives: Pick<Archives, 'currentUrl'>;
  /** What one tenant's policies should be has just changed, or what all tenants' should be. */
  changed(tenant?: string): void;
}

const lookUpAgainMs = { found: 60_000, failed: 10_000 };
/** A resolver that is away holds tenants up for no longer than this. */
const lookUpPatienceMs = 2000;

/** The name of a Service, with or without `.svc` and the cluster's domain. */
const serviceName = /^([a-z][a-z\d-]*)\.([a-z\d-]+)(?:\.svc(?:\..*)?)?$/;

/** Says what each tenant's network policies should be, and follows the addresses that go into them. */
export class PodNetwork implements Module {
  readonly #basics: Basics;
  readonly #settings: PodNetworkSettings;
  readonly #deps: PodNetworkDeps;
  /** Undefined where everything is open, and so nothing need be followed. */
  readonly #apiServer: ApiServerAddresses | undefined;
  /** By host, for the registries that may be in the cluster. */
  readonly #services = new Map<string, WatchedService>();
  /** By host. Public addresses are left out, since they are open and change all the time. */
  readonly #privateAddresses = new Map<string, string[]>();
  #announced: unknown;
  #markLoaded = (): void => {};
  readonly #loaded = new Promise<void>((resolve) => {
    this.#markLoaded = resolve;
  });

  constructor(basics: Basics, settings: PodNetworkSettings, deps: PodNetworkDeps) {
    this.#basics = basics;
    this.#settings = settings;
    this.#deps = deps;
    if (settings.allowed === 'all') return;
    const changed = (): void => this.#announceChange();
    this.#apiServer = new ApiServerAddresses(basics, deps.cluster, deps.backend, changed);
    for (const host of new Set(settings.registries.map((registry) => registry.host))) {
      const [, name, namespace] = serviceName.exec(host) ?? [];
      if (name && namespace)
        this.#services.set(host, watchService(deps.cluster, { namespace, name }, changed));
    }
  }

  /** On every replica, so that a new leader has the addresses at once. */
  run(signal: AbortSignal): void {
    const apiServer = this.#apiServer;
    if (!apiServer) return;
    apiServer.start();
    onAbort(signal, this.#markLoaded);
    const work = (): Promise<Outcome> => this.#load(apiServer, signal);
    new KeyedQueue(this.#basics, { name: 'pod network', concurrency: 1, work }).add('all');
    this.#deps.packages.onChange(({ object, current, previous }) => {
      const [was, is] = [previous, current].map((pkg) => pkg && this.#storesOf(pkg)[0]);
      if (was !== is) this.#deps.changed(object.metadata.namespace);
    }, signal);
  }

  /** A policy that is written before this has resolved would shut running pods out. */
  async loaded(): Promise<void> {
    if (this.#apiServer) await this.#loaded;
  }

  policy(namespace: string, pods: Pods): Draft<NetworkPolicy> {
    const fissionStorage = this.#deps.packages.has(namespace, this.#storesOf, 'fission');
    return networkPolicy(namespace, pods, this.#settings, { ...this.#sharedNeeds(), fissionStorage });
  }

  get warnings(): string[] {
    return this.#apiServer?.warnings ?? [];
  }

  /** Fission's CLI gives the archives that it uploads to us the same kind of URL. */
  readonly #storesOf = ({ spec }: Package): string[] =>
    [spec.source, spec.deployment].some(
      (archive) => archive?.url?.includes('/v1/archive?') && !this.#deps.archives.currentUrl('', archive),
    )
      ? ['fission']
      : [];

  async #load(apiServer: ApiServerAddresses, signal: AbortSignal): Promise<Outcome> {
    const { gatewayUrl, registries } = this.#settings;
    const hosts = [hostOf(gatewayUrl()), ...registries].map(({ host }) => host);
    const lookUps = Promise.all(hosts.map((host) => this.#lookUp(host)));
    await Promise.all([
      apiServer.load(signal),
      finishesWithin(this.#basics.clock, lookUpPatienceMs, lookUps),
    ]);
    this.#markLoaded();
    const allFound = (await lookUps).every(Boolean);
    return hosts.every(isIP) ? undefined : { recheckAfterMs: lookUpAgainMs[allFound ? 'found' : 'failed'] };
  }

  /** A name that fails to resolve keeps the addresses that it had. */
  async #lookUp(host: string): Promise<boolean> {
    const addresses = await addressesOf(host);
    if (addresses) this.#privateAddresses.set(host, addresses.filter(isPrivate).sort());
    this.#announceChange();
    return addresses !== undefined;
  }

  #sharedNeeds(): Omit<Needs, 'fissionStorage'> {
    const { gatewayUrl, registries } = this.#settings;
    return {
      ...(this.#apiServer?.needs ?? { apiServer: [], apiServerPort: undefined }),
      archives: this.#destinationsOf(hostOf(gatewayUrl())),
      registries: registries.flatMap((registry) => this.#destinationsOf(registry)),
    };
  }

  #destinationsOf({ host, port }: UrlHost): Destination[] {
    const addresses = this.#privateAddresses.get(host) ?? [];
    const ranges = addresses.map((address) => ({ range: rangeOf(address), port }));
    const { selector, ports, clusterIP } = this.#services.get(host)?.() ?? {};
    if (!selector) return ranges;
    // A headless Service translates no port.
    const target = clusterIP === 'None' ? port : ports?.find((each) => each.port === port)?.targetPort;
    const namespace = serviceName.exec(host)?.[2];
    return target && namespace ? [...ranges, { namespace, podLabels: selector, port: target }] : ranges;
  }

  /** In the same turn as the change, so that no check takes a policy that is now out of date for drift. */
  #announceChange(): void {
    const needs = this.#sharedNeeds();
    if (isDeepStrictEqual(needs, this.#announced)) return;
    this.#announced = needs;
    this.#deps.changed();
  }
}
