import { Histogram } from '../../lib/histogram.ts';
import { Pacer } from '../../lib/pacer.ts';
import type { History } from '../index.ts';
import type { Sql } from '../tables.ts';
import { sumsOf } from './sums.ts';

/** A whole tenancy, one of its functions, or one revision of that. */
export interface Subject {
  readonly tenancy: string;
  readonly fn?: { readonly name: string; readonly uid: string } | undefined;
  readonly revision?: number | undefined;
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
  /** The end of the last, which may be shorter than the others. */
  readonly to: number;
  /** Whole minutes. */
  readonly stepMs: number;
  /** Whether it reaches back to calls that are only known by the hour. All of the above are whole hours then. */
  readonly byHour?: boolean;
}

export interface CallCounts {
  readonly calls: number;
  readonly errors: number;
}

function rowsSince(sql: Sql, table: 'call_minutes' | 'figure_hours', subject: Subject, from: number) {
  const { tenancy, fn, revision } = subject;
  return sql
    .selectFrom(table)
    .where((where) => where.and({ tenancy, function_name: fn?.name, function_uid: fn?.uid, revision }))
    .where('at', '>=', from);
}

/** `from` must be a whole hour, so that the counts do not change when old minutes are moved. */
export async function countCalls(history: History, subject: Subject, from: number): Promise<CallCounts> {
  const rows = await history.read((sql) => {
    const rowsOf = (table: 'call_minutes' | 'figure_hours') =>
      rowsSince(sql, table, subject, from).select(['calls', 'errors']);
    return rowsOf('call_minutes').unionAll(rowsOf('figure_hours')).execute();
  });
  return sumsOf(rows, ['calls', 'errors']);
}

/** One tally for each step, oldest first. */
export async function readFigures(history: History, subject: Subject, steps: Steps): Promise<Tally[]> {
  const { from, to, stepMs, byHour } = steps;
  const rows = await history.read((sql) => {
    const rowsOf = (table: 'call_minutes' | 'figure_hours') =>
      rowsSince(sql, table, subject, from)
        .select(['at', 'calls', 'errors', 'cold_starts', 'latency'])
        .where('at', '<', to);
    const minutes = rowsOf('call_minutes');
    // One statement, so that minutes which are being moved are seen once.
    return (byHour ? minutes.unionAll(rowsOf('figure_hours')) : minutes).execute();
  });
  const count = Math.ceil((to - from) / stepMs);
  const tallies = Array.from({ length: count }, (_, index) => new Tally(from + index * stepMs));
  const pacer = new Pacer();
  for (const { at, calls, errors, cold_starts, latency } of rows) {
    const tally = tallies[Math.floor((at - from) / stepMs)] as Tally;
    tally.calls += calls;
    tally.errors += errors;
    tally.coldStarts += cold_starts;
    tally.latency.mergeEncoded(latency);
    await pacer.pause();
  }
  return tallies;
}
