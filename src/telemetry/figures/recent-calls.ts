import type { CallRecord } from '../../calls/call.ts';
import { Histogram } from '../../lib/histogram.ts';

export const minuteMs = 60_000;
export const minutesKept = 60;
export const callsKept = 50;

/** The calls that ended in a stretch of time. */
export class Tally {
  readonly from: number;
  readonly latency = new Histogram();
  calls = 0;
  errors = 0;
  coldStarts = 0;

  constructor(from: number) {
    this.from = from;
  }

  add({ failed, coldStart, latencyMs }: CallRecord): void {
    this.calls++;
    if (failed) this.errors++;
    if (coldStart) this.coldStarts++;
    this.latency.add(latencyMs);
  }

  static sum(tallies: readonly Tally[]): Tally {
    const sum = new Tally(tallies[0]?.from ?? 0);
    for (const { calls, errors, coldStarts, latency } of tallies) {
      sum.calls += calls;
      sum.errors += errors;
      sum.coldStarts += coldStarts;
      sum.latency.merge(latency);
    }
    return sum;
  }
}

const minuteOf = (time: number): number => Math.floor(time / minuteMs) * minuteMs;

/** The last hour of one function's or tenant's calls by minute, and the latest ones in full. */
export class RecentCalls {
  readonly #minutes = new Map<number, Tally>();
  readonly #ring: CallRecord[] = [];
  #recorded = 0;

  add(call: CallRecord): void {
    const minute = minuteOf(call.endedAt);
    let tally = this.#minutes.get(minute);
    if (!tally) {
      tally = new Tally(minute);
      this.#minutes.set(minute, tally);
    }
    tally.add(call);
    this.#ring[this.#recorded++ % callsKept] = call;
  }

  /** Oldest first, ending with the present minute, and with none left out. */
  minutes(now: number, count: number): Tally[] {
    return Array.from({ length: count }, (_, index) => {
      const minute = minuteOf(now) - (count - 1 - index) * minuteMs;
      return this.#minutes.get(minute) ?? new Tally(minute);
    });
  }

  /** Newest first. */
  latest(count: number): CallRecord[] {
    const oldest = this.#recorded % callsKept;
    return [...this.#ring.slice(oldest), ...this.#ring.slice(0, oldest)].reverse().slice(0, count);
  }

  /** Forgets what is over an hour old. Tells whether that was all. */
  expire(now: number): boolean {
    for (const minute of this.#minutes.keys())
      if (Math.abs(now - minute) > minutesKept * minuteMs) this.#minutes.delete(minute);
    return this.#minutes.size === 0;
  }
}
