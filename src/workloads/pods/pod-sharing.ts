import { podMarks } from '../../cluster/annotations.ts';
import { type Cache, keyOf } from '../../cluster/cache.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import { ignoring } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { Pod } from '../../cluster/workload-objects.ts';
import type { Cancel } from '../../lib/clock.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { KeyedQueue, type Outcome } from '../../lib/keyed-queue.ts';
import type { Sharing } from '../index.ts';

const stampIntervalMs = 5000;
/** A pod whose stamp has not changed for this long has no call on any replica. */
const quietMs = 2.5 * stampIntervalMs;
/** A reserved pod may still be loading its code. */
const reservedQuietMs = 300_000;

/**
 * Lets replicas share pods. Each stamps those that it has calls on. The leader marks a pod as retiring,
 * which ends new calls everywhere, and deletes it only once the stamps have stopped.
 */
export class PodSharing implements Sharing, Module {
  readonly #basics: Basics;
  readonly #cluster: CachedCluster;
  readonly #pods: Cache<Pod>;
  readonly #remove: (pod: Pod) => void;
  /** By pod, our calls on it, and whether one has begun since its last stamp. */
  readonly #uses = new Map<string, { calls: number; unstamped: boolean }>();
  /** By pod, when we saw its marks change. The times in them are of other machines' clocks. */
  readonly #seenAt = new Map<string, number>();
  readonly #stamps: KeyedQueue;

  constructor(
    basics: Basics,
    cluster: CachedCluster,
    pods: Cache<Pod>,

    remove: (pod: Pod) => void,
  ) {
    this.#basics = basics;
    this.#cluster = cluster;
    this.#pods = pods;
    this.#remove = remove;
    const backoff = { firstMs: 250, maxMs: stampIntervalMs / 2 };
    this.#stamps = new KeyedQueue(basics, {
      name: 'pod stamps',
      concurrency: 16,
      backoff,
      work: (key) => this.#stamp(key),
    });
    const marksOf = (pod?: Pod): string | undefined =>
      pod && (['usedAt', 'retiring', 'claimedAt'] as const).map((mark) => podMarks.read(pod, mark)).join();
    pods.onChange(({ object, current, previous }) => {
      const key = keyOf(object.metadata);
      if (!current) return void this.#seenAt.delete(key);
      if (marksOf(current) !== marksOf(previous)) this.#seenAt.set(key, basics.clock.now());
    });
  }

  lead(term: AbortSignal): void {
    const removals = new KeyedQueue(this.#basics, {
      name: 'retiring pods',
      concurrency: 4,
      until: term,
      work: async (key) => this.#removeIfQuiet(key),
    });
    // While there was no leader the API server may have been away, and no stamp could be written.
    for (const key of this.#seenAt.keys()) this.#seenAt.set(key, this.#basics.clock.now());
    this.#pods.track(({ current }) => {
      if (current && patienceWith(current) !== undefined) removals.add(keyOf(current.metadata));
    }, term);
  }

  /** Keeps the pod stamped until the call ends. */
  hold(pod: { namespace: string; name: string }): Cancel {
    const key = keyOf(pod);
    const known = this.#uses.get(key);
    const use = known ?? { calls: 0, unstamped: true };
    use.calls++;
    use.unstamped = true;
    if (!known) {
      this.#uses.set(key, use);
      this.#stamps.add(key);
    }
    return () => use.calls--;
  }

  /** Until when some replica may have had a call on it. */
  usedUntil(pod: { namespace: string; name: string }): number {
    return (this.#seenAt.get(keyOf(pod)) ?? 0) + stampIntervalMs;
  }

  async #stamp(key: string): Promise<Outcome> {
    const { clock, signal } = this.#basics;
    const [use, pod] = [this.#uses.get(key), this.#pods.at(key)];
    if (!use || !pod || (use.calls === 0 && !use.unstamped)) return void this.#uses.delete(key);
    use.unstamped = false;
    const metadata = { annotations: podMarks.write({ usedAt: clock.now() }) };
    await this.#cluster
      .patch(kinds.pod, pod.metadata, { metadata }, { signal })
      .catch(ignoring('NotFound', 'Conflict'));
    return { recheckAfterMs: stampIntervalMs };
  }

  #removeIfQuiet(key: string): Outcome {
    const pod = this.#pods.at(key);
    const patienceMs = pod && patienceWith(pod);
    if (!pod || patienceMs === undefined) return undefined;
    const leftMs = (this.#seenAt.get(key) ?? 0) + patienceMs - this.#basics.clock.now();
    return leftMs > 0 ? { recheckAfterMs: leftMs } : void this.#remove(pod);
  }
}

/** How long after its last stamp the pod is deleted, if it is one that no executor of the leader's looks after. */
function patienceWith(pod: Pod): number | undefined {
  if (podMarks.read(pod, 'retiring')) return quietMs;
  return podMarks.read(pod, 'reservedFor') ? reservedQuietMs : undefined;
}
