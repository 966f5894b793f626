import { CursorCodec } from './cursor-codec.ts';

/** One step of a stream that follows a log. Only the steps that can be resumed from have a cursor. */
export type Step<Item, Change> =
  | { readonly step: 'reset' }
  | { readonly step: 'snapshot'; readonly item: Item }
  | { readonly step: 'synced'; readonly cursor: string }
  | { readonly step: 'change'; readonly change: Change; readonly cursor: string };

export interface Follower<Item, Change> {
  /** The cursor to resume from, if any. */
  readonly after: string | undefined;
  /** The state that the log's changes so far add up to. */
  readonly snapshot: () => Item[];
  readonly wants: (change: Change) => boolean;
}

const stepsShared = 1024;
const followersPerGatherMs = 25;
const mostGatherMs = 50;

/**
 * A bounded, ordered log of changes. A follower holds only a position in it and pulls at its own pace,
 * so a slow one costs no memory; one that falls off the end is reset.
 */
export class EventLog<Change> {
  readonly #capacity: number;
  readonly #ring: Change[] = [];
  readonly #cursors = new CursorCodec();
  readonly #sleepers = new Set<() => void>();
  /** The latest steps. Followers get the very same one, and so can share whatever they make of it. */
  readonly #steps: Array<{ position: number; step: Step<never, Change> }> = [];
  /** The number of changes ever appended. A follower at position n has seen the first n. */
  #head = 0;
  #resets = 0;
  #offering = false;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** The followers that have caught up and wait for more. */
  get waiting(): number {
    return this.#sleepers.size;
  }

  /** How often a follower has had to start over. */
  get resets(): number {
    return this.#resets;
  }

  append(change: Change): void {
    this.#ring[this.#head++ % this.#capacity] = change;
    if (this.#offering || this.#sleepers.size === 0) return;
    // Followers wake after the writer has gone on, once for all that has changed by then. Waking costs each
    // of them a write to a socket, so the more there are, the longer a burst is given to gather.
    this.#offering = true;
    const gatherMs = Math.min(Math.floor(this.#sleepers.size / followersPerGatherMs), mostGatherMs);
    if (gatherMs > 0) setTimeout(this.#offerToAll, gatherMs);
    else setImmediate(this.#offerToAll);
  }

  readonly #offerToAll = (): void => {
    this.#offering = false;
    for (const offer of this.#sleepers) offer();
  };

  /** A snapshot or the missed changes, then `synced`, then every change. Ends when the signal aborts. */
  async *follow<Item>(
    follower: Follower<Item, Change>,
    signal: AbortSignal,
  ): AsyncGenerator<Step<Item, Change>> {
    let position = follower.after === undefined ? undefined : this.#cursors.decode(follower.after);
    let fresh = follower.after === undefined;
    let syncAt: number | undefined = this.#head;

    let wake = (): void => {};
    let ended = signal.aborted;
    /** Changes that are not wanted are passed over here, which costs far less than waking up for them. */
    const offer = (): void => {
      const isUnwanted = (at: number): boolean =>
        at < this.#head && at >= this.#head - this.#capacity && !follower.wants(this.#changeAt(at));
      while (position !== undefined && isUnwanted(position)) position++;
      if (position === this.#head && !ended) return;
      this.#sleepers.delete(offer);
      wake();
    };
    signal.addEventListener('abort', () => {
      ended = true;
      offer();
    });

    while (!ended) {
      if (position === undefined || position < this.#head - this.#capacity) {
        if (!fresh) {
          this.#resets++;
          yield { step: 'reset' };
        }
        fresh = false;
        // Taken in one step with the position, so that no change falls between the two.
        position = this.#head;
        for (const item of follower.snapshot()) yield { step: 'snapshot', item };
        yield { step: 'synced', cursor: this.#cursors.encode(position) };
        syncAt = undefined;
      } else if (position === syncAt) {
        syncAt = undefined;
        yield { step: 'synced', cursor: this.#cursors.encode(position) };
      } else if (position === this.#head) {
        await new Promise<void>((resolve) => {
          wake = resolve;
          this.#sleepers.add(offer);
        });
      } else {
        const change = this.#changeAt(position++);
        if (follower.wants(change)) yield this.#stepAt(position, change);
      }
    }
  }

  #changeAt(position: number): Change {
    return this.#ring[position % this.#capacity] as Change;
  }

  #stepAt(position: number, change: Change): Step<never, Change> {
    const known = this.#steps[position % stepsShared];
    if (known?.position === position) return known.step;
    const step = { step: 'change', change, cursor: this.#cursors.encode(position) } as const;
    this.#steps[position % stepsShared] = { position, step };
    return step;
  }
}
