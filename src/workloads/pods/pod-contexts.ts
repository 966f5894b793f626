import type { KeyObject } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Cache } from '../../cluster/cache.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { Caches } from '../../cluster/caches.ts';
import { fetcherAccount } from '../../cluster/fission.ts';
import type { Installation } from '../../cluster/installation.ts';
import { kinds } from '../../cluster/kinds.ts';
import { isOurs } from '../../cluster/markers.ts';
import type { LimitRange, ServiceAccount, StringMap } from '../../cluster/objects.ts';
import { keyFromSeed, publicHalf } from '../../fetcher/protocol.ts';
import type { Caps } from '../caps.ts';
import type { PodSettings } from './pod-containers.ts';
import { hardLimitsOf, type PodSizes, podSizes } from './pod-sizes.ts';

/** All that a pod's spec takes from the server and from its namespace. */
export interface PodContext {
  readonly settings: PodSettings;
  /** The public half of the namespace's fetcher key. */
  readonly publicKey: string;
  /** Whether the namespace admits only `restricted` pods. */
  readonly enforcesRestricted: boolean;
  readonly quota: Readonly<StringMap>;
  readonly sizes: PodSizes;
  /** The most memory for a container of the tenant's. */
  readonly memoryMiB: number | undefined;
  /** Of the fetcher's service account. A pod's token dies with the account that it was made for. */
  readonly accountUid: string | undefined;
}

export interface ContextDeps {
  readonly settings: PodSettings;
  readonly installation: Installation;
  readonly cluster: CachedCluster;
  readonly caches: Pick<Caches, 'namespaces' | 'quotas'>;
  capsOf(namespace: string): Caps | undefined;
}

const enforceLabel = 'pod-security.kubernetes.io/enforce';

/** Each namespace's context, which is the same object for as long as nothing in it changes. */
export class PodContexts {
  readonly accounts: Cache<ServiceAccount>;
  readonly limitRanges: Cache<LimitRange>;
  readonly #deps: ContextDeps;
  readonly #known = new Map<string, { sources: unknown[]; context: PodContext }>();

  constructor(deps: ContextDeps) {
    this.#deps = deps;
    this.accounts = deps.cluster.cache(kinds.serviceAccount, { scope: { name: fetcherAccount } });
    this.limitRanges = deps.cluster.cache(kinds.limitRange);
    deps.caches.namespaces.onChange(({ object, current }) => {
      if (!current) this.#known.delete(object.metadata.name);
    });
  }

  /** The key that fetchers in this namespace, and in no other or later one, obey. */
  fetcherKey(namespaceUid: string): KeyObject {
    return keyFromSeed(this.#deps.installation.sign('fetcher', namespaceUid));
  }

  of(name: string): PodContext {
    const { settings, caches } = this.#deps;
    const [namespace, account] = [caches.namespaces.get('', name), this.accounts.get(name, fetcherAccount)];
    const [quotas, ranges] = [
      caches.quotas.in(name),
      this.limitRanges.in(name).filter((each) => !isOurs(each)),
    ];
    const memoryMiB = this.#deps.capsOf(name)?.memoryMiB;
    const sources = [namespace, account, memoryMiB, ...quotas, ...ranges];
    const known = this.#known.get(name);
    if (known?.sources.length === sources.length && known.sources.every((each, at) => each === sources[at]))
      return known.context;

    const quota = hardLimitsOf(quotas);
    const fresh = {
      settings,
      publicKey: publicHalf(this.fetcherKey(namespace?.metadata.uid ?? '')),
      enforcesRestricted: namespace?.metadata.labels?.[enforceLabel] === 'restricted',
      quota,
      sizes: podSizes(settings, quota, ranges),
      memoryMiB,
      // While there is no account, no pod could take the place of those that there are.
      accountUid: account?.metadata.uid ?? known?.context.accountUid,
    };
    const context = known && isDeepStrictEqual(known.context, fresh) ? known.context : fresh;
    if (namespace) this.#known.set(name, { sources, context });
    return context;
  }
}
