import type { Basics } from '../lib/index.ts';
import type { MergePatch } from '../lib/merge-patch.ts';
import { onAbort } from '../lib/signals.ts';
import { Cache, type CacheOptions } from './cache.ts';
import type {
  Cluster,
  DeleteOptions,
  Listing,
  ObjectRef,
  PatchOptions,
  RequestOptions,
  Scope,
} from './index.ts';
import type { Kind } from './kinds.ts';
import { ListWatch, type WatchHealth } from './list-watch.ts';
import type { ClusterObject, Draft } from './objects.ts';

/**
 * The cluster as the rest of the server uses it: it owns every watch, and the result of each write is
 * in the caches before the writer goes on.
 */
export class CachedCluster implements Omit<Cluster, 'watch'> {
  readonly #basics: Basics;
  readonly #backend: Cluster;
  readonly #caches = new Map<Kind, Array<Cache<ClusterObject>>>();
  readonly #optionalCaches = new Map<Kind, Cache<ClusterObject>>();
  readonly #watches: Array<ListWatch<ClusterObject>> = [];

  constructor(basics: Basics, backend: Cluster) {
    this.#basics = basics;
    this.#backend = backend;
  }

  /** Declares a cache. All of them are declared before `start`, so that no tenant ever adds a watch. */
  cache<T extends ClusterObject>(kind: Kind<T>, options?: CacheOptions<T>): Cache<T> {
    const cache = new Cache(kind, this.#basics.log, options);
    // The map is keyed by kind, so a cache is only ever handed objects of its own type.
    const untyped = cache as unknown as Cache<ClusterObject>;
    this.#caches.set(kind, [...this.#cachesOf(kind), untyped]);
    this.#watches.push(new ListWatch(this.#basics, this.#backend, untyped));
    return cache;
  }

  /**
   * Caches a kind that the cluster need not have, until the signal aborts. Resolves to the cache once it has
   * synced, or to nothing if there is no such kind. Neither the server's start nor its health depends on it.
   */
  async cacheIfServed<T extends ClusterObject>(
    kind: Kind<T>,
    until: AbortSignal,
  ): Promise<Cache<T> | undefined> {
    const cache = new Cache(kind, this.#basics.log);
    const watch = new ListWatch({ ...this.#basics, signal: until }, this.#backend, cache);
    if (!(await watch.startIfServed()) || until.aborted) return undefined;
    this.#optionalCaches.set(kind, cache as unknown as Cache<ClusterObject>);
    onAbort(until, () => this.#optionalCaches.delete(kind));
    return cache;
  }

  /** Resolves when every cache has synced, however long that takes. */
  async start(): Promise<void> {
    await Promise.all(this.#watches.map((watch) => watch.start()));
  }

  declaredCaches<T extends ClusterObject>(kind: Kind<T>): Array<Cache<T>> {
    return (this.#caches.get(kind) ?? []) as unknown as Array<Cache<T>>;
  }

  watchHealth(): WatchHealth[] {
    return this.#watches.map((watch) => watch.health);
  }

  /** Makes every cache current for one namespace, without relying on its watch. */
  async reloadNamespace(namespace: string): Promise<void> {
    const { signal } = this.#basics;
    const caches = [...this.#caches.values()]
      .flat()
      .filter(({ kind, scope }) => kind.namespaced && (scope.namespace ?? namespace) === namespace);
    await Promise.all(
      caches.map((cache) =>
        cache.reloadNamespace(namespace, () =>
          this.list(cache.kind, { ...cache.scope, namespace }, { signal }),
        ),
      ),
    );
  }

  /** Makes a cache current, without relying on its watch. */
  catchUp<T extends ClusterObject>(cache: Cache<T>, signal: AbortSignal): Promise<void> {
    return cache.catchUp(() => this.list(cache.kind, cache.scope, { signal }));
  }

  get<T extends ClusterObject>(
    kind: Kind<T>,
    ref: ObjectRef,
    options?: RequestOptions,
  ): Promise<T | undefined> {
    return this.#backend.get(kind, ref, options);
  }

  list<T extends ClusterObject>(kind: Kind<T>, scope: Scope, options?: RequestOptions): Promise<Listing<T>> {
    return this.#backend.list(kind, scope, options);
  }

  async create<T extends ClusterObject>(
    kind: Kind<T>,
    draft: Draft<T>,
    options?: RequestOptions,
  ): Promise<T> {
    return this.#written(kind, await this.#backend.create(kind, draft, options));
  }

  async update<T extends ClusterObject>(kind: Kind<T>, object: T, options?: RequestOptions): Promise<T> {
    return this.#written(kind, await this.#backend.update(kind, object, options));
  }

  async patch<T extends ClusterObject>(
    kind: Kind<T>,
    ref: ObjectRef,
    patch: MergePatch<NoInfer<T>>,
    options?: PatchOptions,
  ): Promise<T> {
    return this.#written(kind, await this.#backend.patch(kind, ref, patch, options));
  }

  async delete<T extends ClusterObject>(
    kind: Kind<T>,
    ref: ObjectRef & { uid: string },
    options?: DeleteOptions,
  ): Promise<T | undefined> {
    const lingering = await this.#backend.delete(kind, ref, options);
    if (lingering) return this.#written(kind, lingering);
    for (const cache of this.#cachesOf(kind)) cache.applyDeletion(ref);
    return undefined;
  }

  #written<T extends ClusterObject>(kind: Kind<T>, object: T): T {
    for (const cache of this.#cachesOf(kind)) cache.applyWrite(object);
    return object;
  }

  #cachesOf(kind: Kind): Array<Cache<ClusterObject>> {
    const optional = this.#optionalCaches.get(kind);
    return this.#caches.get(kind) ?? (optional ? [optional] : []);
  }
}
