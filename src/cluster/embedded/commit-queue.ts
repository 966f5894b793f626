import { ClusterError } from '../index.ts';
import type { ChangeFeed, FeedChange } from './change-feed.ts';
import type { ObjectStore } from './object-store.ts';

/** Adds a change to the commit that is being gathered, and returns its object with the new resourceVersion. */
export type Stage = (change: Omit<FeedChange, 'version'>) => FeedChange['object'];

interface Write {
  readonly namespace: string;
  /** Stages the changes, and returns what tells the caller that they are on disk. */
  readonly decide: (stage: Stage) => () => void;
  readonly reject: (error: unknown) => void;
}

/** All that follows from a commit's writes runs in one turn of the event loop, and holds up calls that long. */
const writesPerCommit = 4;

/**
 * Lets writes that wait at the same time share one sync to disk.
 *
 * - A commit holds one write of a namespace at most, so each is decided on what is stored.
 * - A namespace's writes keep their order.
 * - Neither a caller nor a watch hears of a change before it is on disk.
 */
export class CommitQueue {
  readonly #store: ObjectStore;
  readonly #feed: ChangeFeed;
  readonly #waiting = new Set<Write>();
  #working: Promise<void> | undefined;
  #closed = false;

  constructor(store: ObjectStore, feed: ChangeFeed) {
    this.#store = store;
    this.#feed = feed;
  }

  /** `decide` may depend only on that namespace and its contents, and may not throw once it has staged. */
  write<T>(namespace: string, decide: (stage: Stage) => T): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw new ClusterError('Unavailable', 'The server is stopping.');
      this.#waiting.add({ namespace, reject, decide: (stage) => resolve.bind(undefined, decide(stage)) });
      this.#working ??= this.#work();
    });
  }

  /** Refuses further writes, and resolves when the earlier ones have ended. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.#working;
  }

  async #work(): Promise<void> {
    while (this.#waiting.size > 0) await this.#commit(this.#takeGroup());
    this.#working = undefined;
  }

  #takeGroup(): Write[] {
    const group = new Map<string, Write>();
    for (const write of this.#waiting) {
      if (group.has(write.namespace)) continue;
      this.#waiting.delete(write);
      if (group.set(write.namespace, write).size === writesPerCommit) break;
    }
    return [...group.values()];
  }

  async #commit(group: Write[]): Promise<void> {
    const changes: FeedChange[] = [];
    const stage: Stage = (change) => {
      const version = this.#store.version + changes.length + 1;
      const metadata = { ...change.object.metadata, resourceVersion: String(version) };
      const object = { ...change.object, metadata };
      changes.push({ ...change, version, object });
      return object;
    };
    const answers = group.flatMap(({ decide, reject }) => {
      try {
        return decide(stage);
      } catch (error) {
        reject(error);
        return [];
      }
    });
    try {
      if (changes.length > 0) await this.#store.commit(changes);
    } catch (error) {
      for (const { reject } of group) reject(error);
      return;
    }
    for (const change of changes) this.#feed.publish(change);
    for (const answer of answers) answer();
  }
}
