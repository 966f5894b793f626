import type { Basics } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import type { MergePatch } from '../lib/merge-patch.ts';
import { type Cache, keyOf } from './cache.ts';
import type { CachedCluster } from './cached-cluster.ts';
import { ignoring, type ObjectRef } from './index.ts';
import { annotations } from './markers.ts';
import type { ClusterObject } from './objects.ts';

/** The annotations that an object should have; `undefined` removes one, and those left out stay. */
export type Marks = Partial<Record<keyof typeof annotations, string | undefined>>;

/**
 * Keeps status annotations on the objects of one kind, since Fission's CRDs have no status fields.
 * It works in the background, and writes only what differs.
 */
export class AnnotationWriter<T extends ClusterObject> {
  readonly #queue: KeyedQueue;

  constructor(basics: Basics, cluster: CachedCluster, cache: Cache<T>, marksFor: (object: T) => Marks) {
    async function write(key: string): Promise<Outcome> {
      const object = cache.at(key);
      if (!object) return undefined;
      const changes = Object.entries(marksFor(object))
        .map(
          ([mark, text]) =>
            [annotations[mark as keyof Marks], text === undefined ? null : fitted(text)] as const,
        )
        .filter(([annotation, text]) => (object.metadata.annotations?.[annotation] ?? null) !== text);
      if (changes.length === 0) return undefined;

      // Conditional, so that it cannot undo a change made meanwhile. That change brings us back here.
      const metadata = {
        resourceVersion: object.metadata.resourceVersion,
        annotations: Object.fromEntries(changes),
      };
      await cluster
        .patch(cache.kind, object.metadata, { metadata } as MergePatch<T>, { signal: basics.signal })
        .catch(ignoring('NotFound', 'Conflict'));
      return undefined;
    }
    this.#queue = new KeyedQueue(basics, {
      name: `status of ${cache.kind.resource}`,
      concurrency: 2,
      work: write,
    });
    cache.onChange(({ current }) => current && this.refresh(current.metadata));
  }

  /** Call it when something other than the object itself has changed what it should say. */
  refresh(ref: ObjectRef): void {
    this.#queue.nudge(keyOf(ref));
  }
}

/** All of an object's annotations must fit in 256 KB. */
function fitted(text: string): string {
  // The round trip through UTF-8 mends a character that was cut in half, as the API server would.
  return Buffer.from(text.length > 2000 ? `${text.slice(0, 1999)}…` : text).toString();
}
