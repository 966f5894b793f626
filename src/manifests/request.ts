import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { ClusterObject, NamespaceId } from '../cluster/objects.ts';
import type { FunctionServices } from '../functions/index.ts';
import type { Pacer } from '../lib/pacer.ts';
import type { DomainServices } from '../router/domains/index.ts';
import type { TenantServices } from '../tenants/index.ts';
import type { RecordStore } from '../tenants/record-store.ts';
import type { TriggerServices } from '../triggers/index.ts';
import type { Wanted } from './wanted.ts';

export type ManifestDeps = TenantServices &
  DomainServices &
  FunctionServices &
  TriggerServices & {
    readonly cluster: CachedCluster;
    readonly caches: Caches;
    readonly records: RecordStore;
  };

/** The rights of the caller. */
export interface Asker {
  readonly admin: boolean;
  readonly ownTenant: NamespaceId | undefined;
  /** Anyone else could guess a secret's value by sending digests. */
  readonly maySetSecrets: boolean;
  /** Why it may not change what runs, although its scope would let it. */
  readonly deployRefusal: string | undefined;
}

export interface Options {
  readonly dropped: readonly string[];
  /** By plan, how many tenants the steps of other pages take off it, less those that they put on it. */
  readonly leaving: ReadonlyMap<string, number>;
  readonly prune: boolean;
  readonly revive: boolean;
  readonly adopt: boolean;
  readonly asker: Asker;
  readonly pacer: Pacer;
  /** Refuses a domain that would close the API to the caller. */
  checkHost(host: string): void;
  /** The `id` that the API gives an object of this GraphQL type. */
  idOf(type: string, tenant: string, object: ClusterObject): string;
}

/** One comparison, whose manifest has the right shape. */
export interface Request extends Options {
  readonly deps: ManifestDeps;
  readonly manifest: Wanted;
}
