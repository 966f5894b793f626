import type { History } from '../history/index.ts';
import { billedCallsIn, monthAround, type Span } from '../history/ledgers/usage.ts';
import { finishesWithin, systemClock } from '../lib/clock.ts';
import type { Basics } from '../lib/index.ts';
import { Refusal } from '../lib/refusal.ts';

export interface MonthCountDeps {
  readonly history: History;
  /** If so, no other server makes calls, and a count that has been read stays right. */
  readonly isAlone: boolean;
}

/** How long calls wait for the first reading. The wait is for the store, so it goes by the real clock. */
const patienceMs = 2000;
const retryMs = 5000;
/** A reading puts right what lost or late reports between replicas have left wrong. */
const rereadMs = 30_000;

/** A tenant's billed calls in this month: what the history had when it was read, and those that have come since. */
export class MonthCount {
  /** Set while calls should wait for the first reading. */
  pending: Promise<void> | undefined;
  readonly #basics: Basics;
  readonly #deps: MonthCountDeps;
  readonly #tenancy: string;
  #month: Span;
  #calls = 0;
  #readAt: number;

  constructor(basics: Basics, deps: MonthCountDeps, tenancy: string) {
    this.#basics = basics;
    this.#deps = deps;
    this.#tenancy = tenancy;
    this.#month = monthAround(basics.clock.now());
    this.#readAt = Number.POSITIVE_INFINITY;
    const reading = this.#read();
    if (deps.history.problem) return;
    this.pending = finishesWithin(systemClock, patienceMs, reading).then(() => {
      this.pending = undefined;
    });
  }

  get endsAt(): number {
    return this.#month.to;
  }

  /** Adds some calls, and tells how many there are then. */
  count(now: number, added = 0): number {
    if (now >= this.#month.to) [this.#month, this.#calls] = [monthAround(now), 0];
    this.#calls += added;
    if (now >= this.#readAt) void this.#read();
    return this.#calls;
  }

  async #read(): Promise<void> {
    const { clock, log } = this.#basics;
    const { history, isAlone } = this.#deps;
    const [month, before] = [this.#month, this.#calls];
    this.#readAt = Number.POSITIVE_INFINITY;
    const stored = await history
      .read((sql) => billedCallsIn(sql, this.#tenancy, month))
      .catch((err: unknown) => {
        if (!(err instanceof Refusal)) log.error({ err }, "a month's calls could not be read");
        return undefined;
      });
    // A store that can be read but not written lacks this server's latest calls.
    const isWhole = stored !== undefined && !history.problem;
    if (stored !== undefined && month === this.#month)
      this.#calls += isWhole ? stored - before : Math.max(0, stored - before);
    if (!isWhole || !isAlone) this.#readAt = clock.now() + (isWhole ? rereadMs : retryMs);
  }
}
