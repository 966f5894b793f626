import type { Basics } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import type { MergePatch } from '../lib/merge-patch.ts';
import type { AnnotationPatch } from './annotation-codec.ts';
import { type Cache, keyOf } from './cache.ts';
import type { CachedCluster } from './cached-cluster.ts';
import { ignoring, type ObjectRef } from './index.ts';
import type { ClusterObject } from './objects.ts';

/**
 * Keeps status annotations on the objects of one kind, since Fission's CRDs have no status fields.
 * It works in the background, and writes only what differs.
 */
export class AnnotationWriter<T extends ClusterObject> {
  readonly #basics: Basics;
  readonly #cluster: CachedCluster;
  readonly #cache: Cache<T>;
  readonly #marksFor: (object: T) => AnnotationPatch;
  #queue: KeyedQueue | undefined;

  constructor(
    basics: Basics,
    cluster: CachedCluster,
    cache: Cache<T>,
    marksFor: (object: T) => AnnotationPatch,
  ) {
    this.#basics = basics;
    this.#cluster = cluster;
    this.#cache = cache;
    this.#marksFor = marksFor;
  }

  /** Looks at every object, and then at each that changes, until the signal aborts. */
  run(signal: AbortSignal): void {
    this.#queue = new KeyedQueue(this.#basics, {
      name: `status of ${this.#cache.kind.resource}`,
      concurrency: 2,
      until: signal,
      work: (key) => this.#write(key, signal),
    });
    this.#cache.track(({ current }) => current && this.refresh(current.metadata), signal);
  }

  /** Call it when something other than the object itself has changed what it should say. */
  refresh(ref: ObjectRef): void {
    this.#queue?.nudge(keyOf(ref));
  }

  async #write(key: string, signal: AbortSignal): Promise<Outcome> {
    const object = this.#cache.at(key);
    if (!object) return undefined;
    const changes = Object.entries(this.#marksFor(object))
      .map(([annotation, text]) => [annotation, text && fitted(text)] as const)
      .filter(([annotation, text]) => (object.metadata.annotations?.[annotation] ?? null) !== text);
    if (changes.length === 0) return undefined;
    // Conditional, so that it cannot undo a change made meanwhile. That change brings us back here.
    const metadata = {
      resourceVersion: object.metadata.resourceVersion,
      annotations: Object.fromEntries(changes),
    };
    await this.#cluster
      .patch(this.#cache.kind, object.metadata, { metadata } as MergePatch<T>, { signal })
      .catch(ignoring('NotFound', 'Conflict'));
    return undefined;
  }
}

/** All of an object's annotations must fit in 256 KB. */
export function fitted(text: string): string {
  // The round trip through UTF-8 mends a character that was cut in half, as the API server would.
  return Buffer.from(text.length > 2000 ? `${text.slice(0, 1999)}…` : text).toString();
}
