import { Histogram } from '../../lib/histogram.ts';
import { Pacer } from '../../lib/pacer.ts';
import type { History } from '../index.ts';
import { floorTo, minuteMs } from './tallies.ts';

/** A whole tenancy, or one of its functions. */
export interface Subject {
  readonly tenancy: string;
  readonly fn?: { readonly name: string; readonly uid: string } | undefined;
}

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

export interface Steps {
  /** The start of the first. */
  readonly from: number;
  readonly count: number;
  /** A minute or an hour. */
  readonly stepMs: number;
}

/** One tally for each step, oldest first. */
export async function readFigures(
  history: History,
  { tenancy, fn }: Subject,
  steps: Steps,
): Promise<Tally[]> {
  const { from, count, stepMs } = steps;
  const rows = await history.read((sql) => {
    const rowsOf = (table: 'call_minutes' | 'figure_hours') =>
      sql
        .selectFrom(table)
        .select(['at', 'calls', 'errors', 'cold_starts', 'latency'])
        .where((where) => where.and({ tenancy, function_name: fn?.name, function_uid: fn?.uid }))
        .where('at', '>=', from)
        .where('at', '<', from + count * stepMs);
    const minutes = rowsOf('call_minutes');
    // One statement, so that minutes which are being moved are seen once.
    return (stepMs === minuteMs ? minutes : minutes.unionAll(rowsOf('figure_hours'))).execute();
  });
  const tallies = Array.from({ length: count }, (_, index) => new Tally(from + index * stepMs));
  const pacer = new Pacer();
  for (const { at, calls, errors, cold_starts, latency } of rows) {
    const tally = tallies[(floorTo(at, stepMs) - from) / stepMs] as Tally;
    tally.calls += calls;
    tally.errors += errors;
    tally.coldStarts += cold_starts;
    tally.latency.mergeEncoded(latency);
    await pacer.pause();
  }
  return tallies;
}
