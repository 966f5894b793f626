import { EventEmitter, on } from 'node:events';
import { ClusterError, inScope, type Scope, type WatchEvent } from '../index.ts';
import type { ClusterObject } from '../objects.ts';
import type { StoredChange } from './object-store.ts';

export interface FeedChange extends StoredChange {
  readonly previous: ClusterObject | undefined;
}

/** Watches here never break, so the kept changes only have to bridge the moment between a list and its watch. */
const changesKept = 100;

/** Delivers committed changes to watches. */
export class ChangeFeed {
  readonly #live = new EventEmitter().setMaxListeners(0);
  readonly #recent: FeedChange[] = [];
  /** The newest version whose change is no longer kept. */
  #forgotten: number;

  constructor(version: number) {
    this.#forgotten = version;
  }

  publish(change: FeedChange): void {
    this.#recent.push(change);
    if (this.#recent.length > changesKept) this.#forgotten = this.#recent.shift()?.version ?? 0;
    this.#live.emit(change.resource, change);
  }

  watch<T>(resource: string, scope: Scope, after: number, signal: AbortSignal): AsyncIterable<WatchEvent<T>> {
    if (after < this.#forgotten) throw new ClusterError('Expired', `Resource version ${after} is too old.`);
    const missed = this.#recent.filter((change) => change.version > after && change.resource === resource);
    return eventsOf<T>(missed, on(this.#live, resource, { signal }), scope, signal);
  }
}

async function* eventsOf<T>(
  missed: FeedChange[],
  live: AsyncIterable<FeedChange[]>,
  scope: Scope,
  signal: AbortSignal,
): AsyncGenerator<WatchEvent<T>> {
  try {
    yield* missed.splice(0).flatMap((change) => asSeenFrom<T>(scope, change));
    for await (const changes of live) yield* changes.flatMap((change) => asSeenFrom<T>(scope, change));
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/** An object that enters or leaves a watch's scope is added or deleted, as far as that watch goes. */
function asSeenFrom<T>(scope: Scope, { object, previous, deleted }: FeedChange): Array<WatchEvent<T>> {
  const was = previous !== undefined && inScope(previous, scope);
  const is = !deleted && inScope(object, scope);
  if (is) return [{ type: was ? 'MODIFIED' : 'ADDED', object: object as T }];
  return was ? [{ type: 'DELETED', object: object as T }] : [];
}
