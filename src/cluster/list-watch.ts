import { type Backoff, backoffDelay } from '../lib/backoff.ts';
import { sleep } from '../lib/clock.ts';
import { messageOf } from '../lib/errors.ts';
import type { Basics } from '../lib/index.ts';
import type { Cache } from './cache.ts';
import { type Cluster, ClusterError, failedWith } from './index.ts';
import type { ClusterObject } from './objects.ts';

export interface WatchHealth {
  readonly name: string;
  /** Whether the cache has been filled and its watch opened, at least once. */
  readonly synced: boolean;
  /** What keeps the watch down, while it is. */
  readonly error: string | undefined;
  /** When the cluster last answered or sent anything on this watch. */
  readonly lastContactAt: number | undefined;
  readonly lists: number;
  readonly failures: number;
}

const reconnect: Backoff = { firstMs: 100, maxMs: 5000 };
/** A watch that ends sooner than this is not reopened at once, so that no fault can make us spin. */
const healthyLifeMs = 1000;

/** Keeps one cache in step with the cluster until the server stops, whatever goes wrong meanwhile. */
export class ListWatch<T extends ClusterObject> {
  readonly #basics: Basics;
  readonly #cluster: Cluster;
  readonly #cache: Cache<T>;
  readonly #health: { -readonly [K in keyof WatchHealth]: WatchHealth[K] };
  /** Where to resume; undefined when a list is due. */
  #version: string | undefined;

  constructor(basics: Basics, cluster: Cluster, cache: Cache<T>) {
    this.#basics = basics;
    this.#cluster = cluster;
    this.#cache = cache;
    const name = cache.scope.name ? `${cache.kind.resource}/${cache.scope.name}` : cache.kind.resource;
    this.#health = { name, synced: false, error: undefined, lastContactAt: undefined, lists: 0, failures: 0 };
  }

  get health(): WatchHealth {
    return { ...this.#health };
  }

  /** Resolves when the cache has synced. The watch goes on afterwards. */
  start(): Promise<void> {
    return new Promise((synced) => void this.#run(synced, () => false));
  }

  /** Like `start`, but the watch ends for good if the cluster lacks its kind. Resolves to whether it synced. */
  startIfServed(): Promise<boolean> {
    const isFinal = (error: unknown): boolean => failedWith(error, 'NotServed');
    return new Promise((resolve) => {
      void this.#run(() => resolve(true), isFinal).then(() => {
        // Objects go with their CRD, whether or not the watch lasted long enough to say so.
        for (const { metadata } of this.#cache.all()) this.#cache.applyDeletion(metadata);
        resolve(false);
      });
    });
  }

  async #run(onSynced: () => void, isFinal: (error: unknown) => boolean): Promise<void> {
    const { clock, signal } = this.#basics;
    let shortLives = 0;
    while (!signal.aborted) {
      let openedAt: number | undefined;
      let askedToWaitMs = 0;
      try {
        await this.#listAndWatch(() => {
          openedAt = clock.now();
          onSynced();
        });
      } catch (error) {
        if (signal.aborted || isFinal(error)) return;
        this.#noteFailure(error);
        if (error instanceof ClusterError) askedToWaitMs = error.retryAfterMs ?? 0;
      }
      shortLives = openedAt !== undefined && clock.now() - openedAt >= healthyLifeMs ? 0 : shortLives + 1;
      if (shortLives > 0)
        await sleep(clock, Math.max(askedToWaitMs, backoffDelay(reconnect, shortLives)), signal);
    }
  }

  async #listAndWatch(onOpen: () => void): Promise<void> {
    const { clock, log, signal } = this.#basics;
    const { kind, scope } = this.#cache;
    if (this.#version === undefined) {
      this.#version = await this.#cache.reload(() => this.#cluster.list(kind, scope, { signal }));
      this.#health.lists++;
    }
    const events = await this.#cluster.watch(kind, scope, this.#version, signal);
    if (this.#health.error) log.info({ watch: this.#health.name }, 'watch is back');
    Object.assign(this.#health, { synced: true, error: undefined, lastContactAt: clock.now() });
    onOpen();
    for await (const event of events) {
      this.#health.lastContactAt = clock.now();
      this.#version = event.object.metadata.resourceVersion;
      this.#cache.applyEvent(event);
    }
  }

  #noteFailure(error: unknown): void {
    if (failedWith(error, 'Expired')) {
      this.#version = undefined;
      return;
    }
    const message = messageOf(error);
    if (message !== this.#health.error) {
      this.#basics.log.warn({ watch: this.#health.name, error: message }, 'watch is down');
    }
    this.#health.error = message;
    this.#health.failures++;
  }
}
