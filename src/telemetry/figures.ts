import type { History } from '../history/index.ts';
import { requireInOrder, type Stretch } from '../history/keys.ts';
import {
  type CallCounts,
  countCalls,
  readFigures,
  type Subject,
  type Tally,
} from '../history/ledgers/figures.ts';
import type { KeyedCall, RecentCalls } from '../history/ledgers/recent-calls.ts';
import { ceilTo, floorTo, hourMs, minuteMs, minutesKeptMs } from '../history/ledgers/tallies.ts';
import {
  readUsage,
  type Usage,
  type UsageKey,
  type UsageQuery,
  type UsageRow,
  usageRows,
} from '../history/ledgers/usage.ts';
import { dayMs } from '../history/pruning.ts';
import type { Clock } from '../lib/clock.ts';

export interface FigureDeps {
  readonly clock: Clock;
  readonly history: History;
  readonly recentCalls: RecentCalls;
  readonly figureDays: number;
}

export interface FigureRange {
  readonly stepMs: number;
  readonly steps: Tally[];
  readonly to: number;
}

/** Reads what all replicas have counted of calls. */
export class Figures {
  readonly #deps: FigureDeps;

  constructor(deps: FigureDeps) {
    this.#deps = deps;
  }

  /** Oldest first, ending with the present minute. */
  lastMinutes(subject: Subject, count: number): Promise<Tally[]> {
    const from = floorTo(this.#deps.clock.now(), minuteMs) - (count - 1) * minuteMs;
    return readFigures(this.#deps.history, subject, { from, to: from + count * minuteMs, stepMs: minuteMs });
  }

  /** In the finest steps that are still known of all of it, or multiples of those. What is yet to come or has expired is left out. */
  async between(
    subject: Subject,
    from: number,
    to: number | undefined,
    leastStepMs = 1,
  ): Promise<FigureRange> {
    const { clock, history, figureDays } = this.#deps;
    const now = clock.now();
    requireInOrder(from, to);
    const byHour = from < floorTo(now - minutesKeptMs, hourMs);
    const finestMs = byHour ? hourMs : minuteMs;
    const first = floorTo(Math.max(from, now - figureDays * dayMs), finestMs);
    const end = Math.max(first, ceilTo(Math.min(to ?? now + 1, now + 1), finestMs));
    const stepMs = ceilTo(leastStepMs, finestMs);
    const steps = await readFigures(history, subject, { from: first, to: end, stepMs, byHour });
    return { stepMs, steps, to: end };
  }

  /** Resolves to a way to count the calls that all replicas make from now on. */
  async startCounting(subject: Subject): Promise<() => Promise<CallCounts>> {
    const { clock, history } = this.#deps;
    const from = floorTo(clock.now(), hourMs);
    const before = await countCalls(history, subject, from);
    return async () => {
      const { calls, errors } = await countCalls(history, subject, from);
      return { calls: calls - before.calls, errors: errors - before.errors };
    };
  }

  /** Newest first. */
  latestCalls(subject: Subject, stretch: Stretch, count: number): Promise<KeyedCall[]> {
    return this.#deps.recentCalls.latest(subject, stretch, count);
  }

  countLatestCalls(subject: Subject, stretch: Stretch): Promise<number> {
    return this.#deps.recentCalls.count(subject, stretch);
  }

  usageOf({ tenancy }: Subject): Promise<Usage> {
    return readUsage(this.#deps.history, tenancy);
  }

  usageRows(query: Omit<UsageQuery, 'now'>, after?: UsageKey): AsyncGenerator<UsageRow> {
    requireInOrder(query.from, query.to);
    return usageRows(this.#deps.history, { ...query, now: this.#deps.clock.now() }, after);
  }
}
