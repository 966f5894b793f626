// Reads all that the check needs from the cluster.
import { setMaxListeners } from 'node:events';
import type { Cache } from '../cluster/cache.ts';
import { CachedCluster } from '../cluster/cached-cluster.ts';
import { type Caches, declareCaches } from '../cluster/caches.ts';
import type { CanaryConfig } from '../cluster/fission.ts';
import { type Cluster, ClusterError, failedWith, type Listing, type Scope } from '../cluster/index.ts';
import { type Kind, kind, kinds } from '../cluster/kinds.ts';
import { isOurs } from '../cluster/markers.ts';
import type { Binding, ClusterObject, EndpointSlice, NamespacedObject } from '../cluster/objects.ts';
import type { Basics } from '../lib/index.ts';
import { type Config, readConfig } from '../settings/index.ts';
import { executorTypes } from '../workloads/function-settings.ts';
import { type Definition, moreKinds, type WebhookConfiguration, type Workload } from './kinds.ts';

export type Variables = Readonly<Record<string, string | undefined>>;

export interface Survey {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly canaryConfigs: Cache<CanaryConfig>;
  /** Those of Fission's kinds that Tenantry does not act on. */
  readonly unsupported: NamespacedObject[];
  /** Fission's own programs. Each has its name in the label `svc`. */
  readonly components: Workload[];
  /** Tenantry's Deployment, if the chart installed it. */
  readonly gateway: Workload | undefined;
  readonly config: Config;
  readonly webhooks: WebhookConfiguration[];
  readonly endpoints: EndpointSlice[];
  readonly bindings: Binding[];
  readonly storageServices: NamespacedObject[];
  /** The pools, services and builders that Fission made. */
  readonly leftovers: NamespacedObject[];
}

export const fissionGroup = 'fission.io';

/** Lists across all namespaces, and notes what it may not, so that one error can name every missing right. */
class Reader {
  readonly #backend: Cluster;
  readonly #namespaces: Caches['namespaces'];
  readonly #signal: AbortSignal;
  readonly #refused = new Set<string>();

  constructor(backend: Cluster, namespaces: Caches['namespaces'], signal: AbortSignal) {
    this.#namespaces = namespaces;
    this.#backend = backend;
    // Each request listens to it, and all are made at once.
    this.#signal = AbortSignal.any([signal]);
    setMaxListeners(0, this.#signal);
  }

  listing<T extends ClusterObject>(kind: Kind<T>, labels?: Scope['labels']): Promise<Listing<T>> {
    return this.#backend.list(kind, { labels }, { signal: this.#signal }).catch((error: unknown) => {
      if (!failedWith(error, 'Forbidden')) throw error;
      this.#refused.add(kind.resource);
      return { items: [], resourceVersion: '0' };
    });
  }

  /** Without what is being deleted, by itself or with its namespace. */
  async list<T extends ClusterObject>(kinds: ReadonlyArray<Kind<T>>, labels?: Scope['labels']): Promise<T[]> {
    const listings = await Promise.all(kinds.map((each) => this.listing(each, labels)));
    const isGoing = (object: ClusterObject | undefined): unknown => object?.metadata.deletionTimestamp;
    return listings
      .flatMap(({ items }) => items)
      .filter((each) => !isGoing(each) && !isGoing(this.#namespaces.get('', each.metadata.namespace ?? '')));
  }

  fill<T extends ClusterObject>(cache: Cache<T>): Promise<unknown> {
    return cache.reload(() => this.listing(cache.kind));
  }

  requireNoRefusal(): void {
    if (this.#refused.size === 0) return;
    const resources = [...this.#refused].sort().join(', ');
    throw new ClusterError(
      'Forbidden',
      `The account needs the right to list these in all namespaces: ${resources}.`,
    );
  }
}

export async function survey(basics: Basics, backend: Cluster, variables: Variables): Promise<Survey> {
  const cluster = new CachedCluster(basics, backend);
  const [caches, canaryConfigs] = [declareCaches(cluster), cluster.cache(kinds.canaryConfig)];
  const { namespaces, environments, packages, functions, httpTriggers, timeTriggers } = caches;
  const reader = new Reader(backend, namespaces, basics.signal);
  await reader.fill(namespaces);
  const fissionKinds = (await reader.list([moreKinds.definition])).flatMap(fissionKindOf);
  const isAmong = (all: readonly Kind[], { resource }: Kind): boolean =>
    all.some((each) => each.resource === resource);
  const workloadKinds: Array<Kind<NamespacedObject>> = [
    kinds.deployment,
    kinds.autoscaler,
    kinds.service,
    kinds.pod,
  ];

  const [
    unsupported,
    labelled,
    gateways,
    webhooks,
    endpoints,
    bindings,
    storageServices,
    executors,
    builders,
  ] = await Promise.all([
    reader.list(fissionKinds.filter((each) => !isAmong(Object.values(kinds), each))),
    reader.list([moreKinds.deployment, moreKinds.daemonSet], { svc: true }),
    reader.list([moreKinds.deployment], { 'app.kubernetes.io/name': 'tenantry' }),
    reader.list([moreKinds.mutatingWebhooks, moreKinds.validatingWebhooks]),
    reader.list([kinds.endpointSlice]),
    reader.list<Binding>([kinds.clusterRoleBinding, kinds.roleBinding]),
    reader.list([kinds.service], { application: 'fission-storage' }),
    reader.list(workloadKinds, { executorType: true }),
    reader.list(workloadKinds, { owner: 'buildermgr' }),
    reader.fill(environments),
    reader.fill(packages),
    reader.fill(functions),
    reader.fill(httpTriggers),
    reader.fill(timeTriggers),
    isAmong(fissionKinds, kinds.canaryConfig) && reader.fill(canaryConfigs),
  ]);
  reader.requireNoRefusal();

  const hasExecutor = ({ metadata }: ClusterObject): boolean =>
    executorTypes.some((type) => type === metadata.labels?.executorType);
  // A function's Deployment has whatever labels its tenant gave it.
  const gateway = gateways.find((each) => !hasExecutor(each));
  return {
    cluster,
    caches,
    canaryConfigs,
    unsupported,
    components: labelled.filter(
      ({ spec }) => spec.template.spec.containers[0]?.command?.[0] === '/fission-bundle',
    ),
    gateway,
    // An election's settings come from the pod and from a Secret, and change no verdict.
    config: readConfig({
      ...(gateway ? variablesOf(gateway) : variables),
      TENANTRY_LEADER_ELECTION: 'false',
    }),
    webhooks,
    endpoints,
    bindings,
    storageServices,
    leftovers: [...executors.filter(hasExecutor), ...builders].filter((each) => !isOurs(each)),
  };
}

/** A kind that is in no namespace, such as a newer Fission's list of tenants, runs no code. */
function fissionKindOf({
  spec: { group, scope, names, versions },
}: Definition): Array<Kind<NamespacedObject>> {
  const version = versions.find(({ served }) => served)?.name;
  return group === fissionGroup && scope === 'Namespaced' && version
    ? [kind(`${group}/${version}`, names.kind, names.plural)]
    : [];
}

/** A variable that comes from a Secret is there, with no value. */
export function variablesOf({ spec }: Workload): Variables {
  return Object.fromEntries(
    (spec.template.spec.containers[0]?.env ?? []).map(({ name, value }) => [name, value]),
  );
}

export function componentNamed({ components }: Survey, name: string): Workload | undefined {
  return components.find(({ metadata }) => metadata.labels?.svc === name);
}
