import { sleep, systemClock } from '../../lib/clock.ts';
import { Refusal } from '../../lib/refusal.ts';
import type { History } from '../index.ts';
import type { Outbox, Parcel } from '../outbox.ts';
import type { Sql } from '../tables.ts';
import type { Place } from './cursor-codec.ts';
import type { Past, PastPage } from './event-log.ts';
import type { EventRows } from './event-rows.ts';

/** While the store is away, the oldest beyond these are dropped. 5,000 onboardings are 65,000 events. */
const eventsWaiting = 100_000;
const retryMs = 500;

export interface RecordingDeps<Change> {
  readonly history: History;
  readonly rows: EventRows<Change>;
  /** What is stored with the events, or not at all. */
  readonly companion: Outbox | undefined;
  stored(position: number): void;
  /** The store takes no more under this claim. */
  refused(): void;
}

/** The stored side of one claim on a stream: it adds what is appended, and reads what has left memory. */
export class Recording<Change> implements Outbox, Past<Change> {
  readonly #deps: RecordingDeps<Change>;
  readonly #mark: number;
  #changes: Change[] = [];
  /** It has one entry for each thing, so the states come out right even if events have to be dropped. */
  #states = new Map<string, Change | undefined>();
  /** The position before the first of `#changes`. */
  #from: number;
  #stored: number;

  constructor(deps: RecordingDeps<Change>, mark: number, base: Place) {
    this.#deps = deps;
    this.#mark = mark;
    this.#from = this.#stored = base.position;
  }

  append(change: Change): void {
    const { history } = this.#deps;
    if (this.#changes.push(change) <= eventsWaiting || !history.problem) return;
    const dropped = this.#changes.splice(0, eventsWaiting / 10).length;
    this.#from += dropped;
    history.lose('events', dropped);
  }

  setState(id: string, change: Change | undefined): void {
    this.#states.set(id, change);
  }

  /** Adding nothing still shows whether the store has been restored, or claimed by another. */
  take(isProbe: boolean): Parcel | undefined {
    const { history, rows, companion, stored, refused } = this.#deps;
    const [changes, states, alongside] = [this.#changes, this.#states, companion?.take(isProbe)];
    if (changes.length + states.size === 0 && !alongside && !isProbe) return undefined;
    const addition = { mark: this.#mark, head: this.#stored, from: this.#from, changes, states };
    [this.#changes, this.#states] = [[], new Map()];
    this.#from += changes.length;
    return {
      kind: 'events',
      size: changes.length,
      async write(sql) {
        return (await rows.add(sql, addition)) && alongside?.write(sql);
      },
      ended: (committed) => {
        if (!committed && alongside) history.lose(alongside.kind, alongside.size);
        if (!committed) return refused();
        this.#stored = addition.from + changes.length;
        stored(this.#stored);
      },
    };
  }

  holds(place: Place, signal: AbortSignal): Promise<boolean | undefined> {
    return this.#onceStored(place.position, signal, (sql) => this.#deps.rows.holds(sql, place));
  }

  after(
    position: number,
    { upTo, tenant }: Parameters<Past<Change>['after']>[1],
    signal: AbortSignal,
  ): Promise<PastPage<Change> | undefined> {
    return this.#onceStored(position + 1, signal, (sql) =>
      this.#deps.rows.after(sql, position, { upTo: Math.min(upTo, this.#stored), tenant }),
    );
  }

  async #onceStored<T>(
    position: number,
    signal: AbortSignal,
    query: (sql: Sql) => Promise<T>,
  ): Promise<T | undefined> {
    for (; !signal.aborted; await sleep(systemClock, retryMs, signal)) {
      try {
        if (position <= this.#stored) return await this.#deps.history.readStored(query);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    }
    return undefined;
  }
}
