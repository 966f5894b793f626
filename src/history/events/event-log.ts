import { onAbort, whenAborted } from '../../lib/signals.ts';
import type { CursorCodec, Place } from './cursor-codec.ts';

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
  /** Set if it wants nothing of any other tenant, which spares reading theirs from the store. */
  readonly tenant?: string | undefined;
}

export interface PastPage<Change> {
  readonly events: ReadonlyArray<Place & { readonly change: Change }>;
  /** The position up to which the store has been searched. */
  readonly reached: number;
}

/** The events that have left memory. Both methods wait while the store is away, until the signal aborts. */
export interface Past<Change> {
  /** Whether the store has this very event. */
  holds(place: Place, signal: AbortSignal): Promise<boolean | undefined>;
  /** The next events up to a position, or nothing if some are gone. */
  after(
    position: number,
    scope: { readonly upTo: number; readonly tenant: string | undefined },
    signal: AbortSignal,
  ): Promise<PastPage<Change> | undefined>;
}

export interface EventLogOptions<Change> {
  readonly capacity: number;
  readonly cursors: CursorCodec;
  /** The last event before this log. */
  readonly base: Place;
  /** Of the events that are appended to this log. */
  readonly mark: number;
  /** Missing for a log that began while the store was away, and so does not know what came before it. */
  readonly past: Past<Change> | undefined;
  onReset(): void;
}

const stepsShared = 1024;
const followersPerGatherMs = 25;
const mostGatherMs = 50;

/**
 * The latest changes of one stream, in order. A follower holds only a position and pulls at its own pace,
 * so a slow one costs no memory. One that is further behind than this log reaches reads from the store.
 */
export class EventLog<Change> {
  readonly #options: EventLogOptions<Change>;
  readonly #ring: Change[] = [];
  readonly #sleepers = new Set<() => void>();
  readonly #followers = new Set<AbortController>();
  /** The latest steps. Followers get the very same one, and so can share whatever they make of it. */
  readonly #steps: Array<{ position: number; step: Step<never, Change> }> = [];
  /** The position of the last change. A follower at position n has seen the first n. */
  #head: number;
  /** Followers see the changes up to here. */
  #released: number;
  #offering = false;
  #closed = false;

  constructor(options: EventLogOptions<Change>) {
    this.#options = options;
    this.#head = this.#released = options.base.position;
  }

  get head(): number {
    return this.#head;
  }

  /** The followers that have caught up and wait for more. */
  get waiting(): number {
    return this.#sleepers.size;
  }

  append(change: Change): void {
    this.#ring[this.#slotOf(++this.#head)] = change;
  }

  /** Lets followers have the changes up to this position. */
  release(position: number): void {
    if (position <= this.#released) return;
    this.#released = position;
    if (this.#offering || this.#sleepers.size === 0) return;
    // Followers wake after the writer has gone on, once for all that has changed by then. Waking costs each
    // of them a write to a socket, so the more there are, the longer a burst is given to gather.
    this.#offering = true;
    const gatherMs = Math.min(Math.floor(this.#sleepers.size / followersPerGatherMs), mostGatherMs);
    if (gatherMs > 0) setTimeout(this.#offerToAll, gatherMs);
    else setImmediate(this.#offerToAll);
  }

  /** Ends every follower's stream. Their clients resume on the log that takes this one's place. */
  close(): void {
    this.#closed = true;
    for (const follower of this.#followers) follower.abort();
  }

  readonly #offerToAll = (): void => {
    this.#offering = false;
    for (const offer of this.#sleepers) offer();
  };

  /** A snapshot or the missed changes, then `synced`, then every change. Ends when the signal aborts. */
  async *follow<Item>(
    follower: Follower<Item, Change>,
    gone: AbortSignal,
  ): AsyncGenerator<Step<Item, Change>> {
    const { cursors, past, onReset } = this.#options;
    const stream = new AbortController();
    const { signal } = stream;
    let [ended, wake] = [false, (): void => {}];
    let position: number | undefined;
    /** Where `synced` is due, until it has been sent. */
    let syncAt: number | undefined;

    /** Changes that are not wanted are passed over here, which costs far less than waking up for them. */
    const offer = (): void => {
      const isUnwanted = (at: number): boolean =>
        at < this.#released && this.#hasAfter(at) && !follower.wants(this.#changeAt(at + 1));
      while (syncAt === undefined && position !== undefined && isUnwanted(position)) position++;
      if (syncAt === undefined && position === this.#released && !ended) return;
      this.#sleepers.delete(offer);
      wake();
    };
    const released = (): Promise<void> =>
      new Promise((resolve) => {
        wake = resolve;
        this.#sleepers.add(offer);
      });
    this.#followers.add(stream);
    onAbort(signal, () => {
      ended = true;
      this.#followers.delete(stream);
      offer();
    });
    onAbort(gone, () => stream.abort());
    if (this.#closed) stream.abort();

    let fresh = follower.after === undefined;
    if (follower.after !== undefined) position = await this.#positionOf(follower.after, signal);
    syncAt = this.#head;
    while (!ended) {
      if (position === undefined) {
        if (!fresh) {
          onReset();
          yield { step: 'reset' };
        }
        fresh = false;
        // Taken in one step with the position, so that no change falls between the two.
        const items = follower.snapshot();
        position = syncAt = this.#head;
        while (this.#released < position && !ended) await released();
        if (!ended) for (const item of items) yield { step: 'snapshot', item };
      } else if (position === syncAt) {
        syncAt = undefined;
        yield { step: 'synced', cursor: this.#cursorAt(position) };
      } else if (position >= this.#released) {
        await released();
      } else if (this.#hasAfter(position)) {
        const change = this.#changeAt(++position);
        if (follower.wants(change)) yield this.#stepAt(position, change);
      } else {
        const scope = { upTo: syncAt ?? this.#released, tenant: follower.tenant };
        const page: PastPage<Change> | undefined = await past?.after(position, scope, signal);
        for (const { change, ...place } of page?.events ?? [])
          if (follower.wants(change)) yield { step: 'change', change, cursor: cursors.encode(place) };
        position = page?.reached;
      }
    }
  }

  async #positionOf(cursor: string, signal: AbortSignal): Promise<number | undefined> {
    const { cursors, base, mark, past } = this.#options;
    const place = cursors.decode(cursor);
    if (!place) return undefined;
    if (place.mark === mark || (place.mark === base.mark && place.position === base.position))
      return place.position;
    // The cursor may well be good. Its client asks again once this log has given way to one that can tell.
    if (!past) return void (await whenAborted(signal));
    return place.position < base.position && (await past.holds(place, signal)) ? place.position : undefined;
  }

  #hasAfter(position: number): boolean {
    return position >= Math.max(this.#options.base.position, this.#head - this.#options.capacity);
  }

  #slotOf(position: number): number {
    return (position - this.#options.base.position - 1) % this.#options.capacity;
  }

  #changeAt(position: number): Change {
    return this.#ring[this.#slotOf(position)] as Change;
  }

  #cursorAt(position: number): string {
    const { cursors, base, mark } = this.#options;
    return cursors.encode(position === base.position ? base : { position, mark });
  }

  #stepAt(position: number, change: Change): Step<never, Change> {
    const known = this.#steps[position % stepsShared];
    if (known?.position === position) return known.step;
    const step = { step: 'change', change, cursor: this.#cursorAt(position) } as const;
    this.#steps[position % stepsShared] = { position, step };
    return step;
  }
}
