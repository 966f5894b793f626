import type { Cache } from './cache.ts';
import type { CachedCluster } from './cached-cluster.ts';
import type { Environment, FissionFunction, HttpTrigger, Package, TimeTrigger } from './fission.ts';
import { kinds } from './kinds.ts';
import type { Namespace, ResourceQuota } from './objects.ts';
import { withoutLiterals } from './trim.ts';

/** The caches that several layers read. One that a single piece reads is declared by that piece. */
export interface Caches {
  readonly namespaces: Cache<Namespace>;
  readonly quotas: Cache<ResourceQuota>;
  readonly environments: Cache<Environment>;
  readonly packages: Cache<Package>;
  readonly functions: Cache<FissionFunction>;
  readonly httpTriggers: Cache<HttpTrigger>;
  readonly timeTriggers: Cache<TimeTrigger>;
}

export function declareCaches(cluster: CachedCluster): Caches {
  return {
    namespaces: cluster.cache(kinds.namespace),
    quotas: cluster.cache(kinds.resourceQuota),
    environments: cluster.cache(kinds.environment),
    packages: cluster.cache(kinds.package, { trim: withoutLiterals }),
    functions: cluster.cache(kinds.function),
    httpTriggers: cluster.cache(kinds.httpTrigger),
    timeTriggers: cluster.cache(kinds.timeTrigger),
  };
}
