import { isUtf8 } from 'node:buffer';
import type { Cache } from '../cluster/cache.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { Environment, FissionFunction, HttpTrigger, Package } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import type { ClusterObject } from '../cluster/objects.ts';
import { hasContent } from '../cluster/packages.ts';
import { withoutBulk } from '../cluster/trim.ts';
import type { FunctionHealth } from '../executor/health.ts';
import type { Executor, InstanceUse } from '../executor/index.ts';
import { isPublic } from '../router/route.ts';
import type { Archives } from '../storage/archives/archives.ts';
import { looksLikeZip } from '../storage/zip/zip-format.ts';
import { isLive, type NamespaceRecord } from '../tenants/record.ts';
import type { RecordStore } from '../tenants/record-store.ts';
import { type Revision, revisionsOf, wantedPackageName } from './revisions/revisions.ts';
import { pathOfTrigger, triggerOf } from './routes/function-route.ts';

/** An object together with the tenant that it was read for. */
export interface Owned<T> {
  readonly tenant: NamespaceRecord;
  readonly object: T;
}

export interface FunctionView extends Owned<FissionFunction> {
  /** Set in an event, which shows the function as it was then. */
  readonly state?: {
    readonly health: FunctionHealth;
    readonly instances: InstanceUse[];
    readonly trigger: HttpTrigger | undefined;
  };
}

export interface ReaderDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly records: RecordStore;
  readonly archives: Archives;
  readonly executor: Executor;
  /** The addresses at which callers reach the two ports. */
  readonly urls: () => { readonly api: string; readonly router: string };
}

const byName = (a: ClusterObject, b: ClusterObject): number => (a.metadata.name < b.metadata.name ? -1 : 1);

/**
 * Reads a tenant's objects. A record may be old, as in a replayed event, so every read first checks that
 * its namespace is still the one of that name: nothing of a successor is ever shown through it.
 */
export class FunctionReader {
  readonly #deps: ReaderDeps;
  /** One query may ask for the same code many times over. */
  readonly #readings = new Map<Package, Promise<string | undefined>>();

  constructor(deps: ReaderDeps) {
    this.#deps = deps;
  }

  get<T extends ClusterObject>(cache: Cache<T>, tenant: NamespaceRecord, name: string): Owned<T> | undefined {
    const object = this.serves(tenant) ? cache.get(tenant.name, name) : undefined;
    return object && { tenant, object };
  }

  /** In order of name. */
  list<T extends ClusterObject>(cache: Cache<T>, tenant: NamespaceRecord): Array<Owned<T>> {
    const objects = this.serves(tenant) ? cache.in(tenant.name) : [];
    return objects.sort(byName).map((object) => ({ tenant, object }));
  }

  serves({ name, uid }: NamespaceRecord): boolean {
    const record = this.#deps.records.get(name);
    return record?.uid === uid && isLive(record);
  }

  environmentOf({ tenant, object }: FunctionView): Owned<Environment> | undefined {
    return this.get(this.#deps.caches.environments, tenant, object.spec.environment.name);
  }

  frozen(view: FunctionView): FunctionView {
    const instances = this.instancesOf(view).map(({ instance, inFlight }) => ({ instance, inFlight }));
    return { ...view, state: { health: this.healthOf(view), instances, trigger: this.triggerOf(view) } };
  }

  triggerOf({ tenant, object, state }: FunctionView): HttpTrigger | undefined {
    if (state) return state.trigger;
    return this.serves(tenant) ? triggerOf(this.#deps.caches, object) : undefined;
  }

  urlOf(trigger: HttpTrigger): string {
    const { api, router } = this.#deps.urls();
    return (isPublic(trigger) ? router : `${api}/fn`) + pathOfTrigger(trigger);
  }

  healthOf({ tenant, object, state }: FunctionView): FunctionHealth {
    if (state) return state.health;
    return this.serves(tenant) ? this.#deps.executor.healthOf(tenant, object) : { status: 'READY' };
  }

  instancesOf({ tenant, object, state }: FunctionView): InstanceUse[] {
    return state?.instances ?? this.#deps.executor.instancesOf(tenant, object.metadata.name);
  }

  /** The package that was last deployed, which may still be building. */
  wantedPackageOf({ tenant, object }: FunctionView): Owned<Package> | undefined {
    return this.get(this.#deps.caches.packages, tenant, wantedPackageName(object) ?? '');
  }

  revisionsOf({ tenant, object }: FunctionView): Revision[] {
    return this.serves(tenant) ? revisionsOf(this.#deps.caches, object) : [];
  }

  /** In order of name, with the literals and logs that the cache leaves out. This reads the cluster. */
  async wholePackages(tenant: NamespaceRecord): Promise<Package[]> {
    const { items } = await this.#deps.cluster.list(kinds.package, { namespace: tenant.name });
    return this.serves(tenant) ? items.map(withoutBulk).sort(byName) : [];
  }

  /** A package's source, if that is a single text file. Code is not cached, so this reads the cluster. */
  async codeOf(cached: Owned<Package> | undefined): Promise<string | undefined> {
    if (!cached) return undefined;
    const reading = this.#readings.get(cached.object) ?? this.#readCode(cached);
    this.#readings.set(cached.object, reading);
    return reading.finally(() => this.#readings.delete(cached.object));
  }

  async #readCode(cached: Owned<Package>): Promise<string | undefined> {
    const { cluster, archives } = this.#deps;
    const pkg = await cluster.get(kinds.package, cached.object.metadata);
    if (pkg?.metadata.uid !== cached.object.metadata.uid) return undefined;
    const { source, deployment } = pkg.spec;
    const stream = await archives.open(cached.tenant.uid, hasContent(source) ? source : deployment);
    const chunks: Buffer[] = [];
    for await (const chunk of stream ?? []) {
      if (chunks.length === 0 && looksLikeZip(chunk)) return undefined;
      chunks.push(chunk);
    }
    const content = Buffer.concat(chunks);
    return content.length > 0 && isUtf8(content) ? content.toString() : undefined;
  }
}
