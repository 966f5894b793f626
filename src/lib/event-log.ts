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

/**
 * A bounded, ordered log of changes. A follower holds only a position in it and pulls at its own pace,
 * so a slow one costs no memory; one that falls off the end is reset.
 */
export class EventLog<Change> {
  readonly #capacity: number;
  readonly #ring: Change[] = [];
  readonly #cursors = new CursorCodec();
  readonly #sleepers = new Set<() => void>();
  /** The number of changes ever appended. A follower at position n has seen the first n. */
  #head = 0;
  #resets = 0;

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
    for (const wake of this.#sleepers) wake();
  }

  /** A snapshot or the missed changes, then `synced`, then every change. Ends when the signal aborts. */
  async *follow<Item>(
    follower: Follower<Item, Change>,
    signal: AbortSignal,
  ): AsyncGenerator<Step<Item, Change>> {
    let position = follower.after === undefined ? undefined : this.#cursors.decode(follower.after);
    let fresh = follower.after === undefined;
    let syncAt: number | undefined = this.#head;

    while (!signal.aborted) {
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
        await this.#grown(signal);
      } else {
        const change = this.#ring[position++ % this.#capacity] as Change;
        if (follower.wants(change)) yield { step: 'change', change, cursor: this.#cursors.encode(position) };
      }
    }
  }

  #grown(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        this.#sleepers.delete(wake);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      this.#sleepers.add(wake);
      signal.addEventListener('abort', wake);
    });
  }
}
