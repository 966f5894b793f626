// Counts of calls. A server adds to one row for each revision and minute, which is all that calls cost the
// store. Some hours later the leader moves those rows into quarter hours for usage, and hours for figures.
import type { Histogram } from '../../lib/histogram.ts';
import type { Parcel } from '../outbox.ts';
import { type Charges, type Counts, inChunks, type RevisionKey, type Tables } from '../tables.ts';
import { adding } from './sums.ts';

export const minuteMs = 60_000;
/** Every time zone's days begin on one. */
export const quarterMs = 15 * minuteMs;
export const hourMs = 60 * minuteMs;
/** Calls are known by the minute for at least this long. */
export const minutesKeptMs = 6 * hourMs;

export const floorTo = (time: number, stepMs: number): number => Math.floor(time / stepMs) * stepMs;
export const ceilTo = (time: number, stepMs: number): number => Math.ceil(time / stepMs) * stepMs;

export const countColumns = ['calls', 'errors', 'cold_starts'] as const;
export const chargeColumns = ['billed_calls', 'billed_errors', 'execution_ms', 'bytes_sent'] as const;

/** One minute of one revision's calls on this server. */
export interface MinuteTally extends RevisionKey {
  readonly tenant: string;
  readonly at: number;
  /** What the store has yet to be told of. */
  readonly sums: Counts & Charges;
  /** Of the whole minute, since it cannot be added to in SQL. */
  readonly latency: Histogram;
}

export const noSums = (): Counts & Charges => ({
  calls: 0,
  errors: 0,
  cold_starts: 0,
  billed_calls: 0,
  billed_errors: 0,
  execution_ms: 0,
  bytes_sent: 0,
});

export function parcelOfTallies(writer: string, tallies: readonly MinuteTally[]): Parcel {
  const tenancies = new Map(
    tallies.map(({ tenancy, tenant, at }) => [tenancy, { tenancy, tenant, last_at: at }]),
  );
  const rowOf = ({ tenant: _, sums, latency, ...key }: MinuteTally): Tables['call_minutes'] => ({
    ...key,
    ...sums,
    writer,
    latency: latency.encode(),
  });
  return {
    kind: 'usage',
    size: tallies.reduce((sum, { sums }) => sum + sums.calls, 0),
    async write(sql) {
      await inChunks([...tenancies.values()], (chunk) =>
        sql
          .insertInto('tenancies')
          .values(chunk.map((row) => ({ ...row, billed_calls: 0, execution_ms: 0 })))
          .onConflict((conflict) =>
            conflict
              .column('tenancy')
              .doUpdateSet(({ ref }) => ({ last_at: ref('excluded.last_at') }))
              .whereRef('tenancies.last_at', '<', 'excluded.last_at'),
          )
          .execute(),
      );
      await inChunks(tallies, (chunk) =>
        sql
          .insertInto('call_minutes')
          .values(chunk.map(rowOf))
          .onConflict((conflict) =>
            conflict
              .columns(['tenancy', 'function_name', 'at', 'function_uid', 'revision', 'writer'])
              .doUpdateSet(({ ref }) => ({
                ...adding('call_minutes', [...countColumns, ...chargeColumns]),
                latency: ref('excluded.latency'),
              })),
          )
          .execute(),
      );
    },
  };
}
