// What becomes of the counts of calls as they get older.
import { type RawBuilder, sql as raw } from 'kysely';
import { Histogram } from '../../lib/histogram.ts';
import type { History } from '../index.ts';
import { type Chore, dayMs, inSteps, rowsPerStep } from '../pruning.ts';
import { inChunks, type Sql, type Tables } from '../tables.ts';
import { adding, grouped, sumsOf } from './sums.ts';
import { chargeColumns, countColumns, floorTo, hourMs, minutesKeptMs, quarterMs } from './tallies.ts';

/** Moves old minutes on, in the transaction that deletes them, so that every call is in exactly one place. */
export function rollUpMinutes(history: History): Chore {
  return (now, term) =>
    inSteps(history, term, async (sql) => {
      const key = ['tenancy', 'function_name', 'at', 'function_uid', 'revision', 'writer'] as const;
      const oldest = sql
        .selectFrom('call_minutes')
        .select(key)
        .where('at', '<', floorTo(now - minutesKeptMs, hourMs))
        .orderBy('at')
        .limit(rowsPerStep);
      const minutes = await sql
        .deleteFrom('call_minutes')
        .where(isAmong(key, oldest))
        .returningAll()
        .execute();
      await addToUsage(sql, minutes);
      await addToFigures(sql, minutes);
      return minutes.length === rowsPerStep;
    });
}

export function pruneTallies(
  history: History,
  table: 'usage_quarters' | 'figure_hours',
  days: number,
): Chore {
  const key = ['tenancy', 'function_name', 'at'] as const;
  return (now, term) =>
    inSteps(history, term, async (sql) => {
      const expired = sql
        .selectFrom(table)
        .select(key)
        .where('at', '<', floorTo(now - days * dayMs, hourMs))
        .orderBy('at')
        .limit(rowsPerStep);
      const gone = await sql.deleteFrom(table).where(isAmong(key, expired)).returning('at').execute();
      return gone.length >= rowsPerStep;
    });
}

/** Forgets the running totals of tenancies that have ended, once the rest of their usage has expired. */
export function pruneTenancies(
  history: History,
  days: number,
  hasEnded: (owner: { tenant: string; tenancy: string }) => boolean,
): Chore {
  return (now, term) => {
    let after = '';
    return inSteps(history, term, async (sql) => {
      const idle = await sql
        .selectFrom('tenancies')
        .select(['tenancy', 'tenant'])
        .where('tenancy', '>', after)
        .where('last_at', '<', floorTo(now - days * dayMs, hourMs))
        .orderBy('tenancy')
        .limit(rowsPerStep)
        .execute();
      const ended = idle.filter(hasEnded).map(({ tenancy }) => tenancy);
      await inChunks(ended, (chunk) => sql.deleteFrom('tenancies').where('tenancy', 'in', chunk).execute());
      after = idle.at(-1)?.tenancy ?? after;
      return idle.length === rowsPerStep;
    });
  };
}

type Minute = Tables['call_minutes'];

async function addToUsage(sql: Sql, minutes: readonly Minute[]): Promise<void> {
  const billed = minutes.filter(({ billed_calls, execution_ms }) => billed_calls > 0 || execution_ms > 0);
  const quarters = grouped(billed, ({ tenancy, function_name, at }) => ({
    tenancy,
    function_name,
    at: floorTo(at, quarterMs),
  }));
  await inChunks(quarters, (chunk) =>
    sql
      .insertInto('usage_quarters')
      .values(chunk.map(({ key, rows }) => ({ ...key, ...sumsOf(rows, chargeColumns) })))
      .onConflict((conflict) =>
        conflict
          .columns(['tenancy', 'at', 'function_name'])
          .doUpdateSet(adding('usage_quarters', chargeColumns)),
      )
      .execute(),
  );
  const totals = ['billed_calls', 'execution_ms'] as const;
  // Each of these rows came with its first minute, so this only ever adds to one.
  await inChunks(
    grouped(billed, ({ tenancy }) => ({ tenancy, tenant: '', last_at: 0 })),
    (chunk) =>
      sql
        .insertInto('tenancies')
        .values(chunk.map(({ key, rows }) => ({ ...key, ...sumsOf(rows, totals) })))
        .onConflict((conflict) => conflict.column('tenancy').doUpdateSet(adding('tenancies', totals)))
        .execute(),
  );
}

async function addToFigures(sql: Sql, minutes: readonly Minute[]): Promise<void> {
  const key = ['tenancy', 'function_name', 'at', 'function_uid', 'revision'] as const;
  const hourOf = ({ tenancy, function_name, function_uid, revision, at }: Tables['figure_hours']) => ({
    tenancy,
    function_name,
    function_uid,
    revision,
    at: floorTo(at, hourMs),
  });
  await inChunks(
    grouped<Tables['figure_hours'], ReturnType<typeof hourOf>>(minutes, hourOf),
    async (chunk) => {
      // Latencies cannot be added in SQL, so what is there is taken out and put back with them.
      const earlier = await sql
        .deleteFrom('figure_hours')
        .where((where) => where.or(chunk.map((hour) => where.and(hour.key))))
        .returning([...key, ...countColumns, 'latency'])
        .execute();
      const hours = grouped([...earlier, ...chunk.flatMap(({ rows }) => rows)], hourOf).map((hour) => {
        const latency = new Histogram();
        for (const row of hour.rows) latency.mergeEncoded(row.latency);
        return { ...hour.key, ...sumsOf(hour.rows, countColumns), latency: latency.encode() };
      });
      await sql.insertInto('figure_hours').values(hours).execute();
    },
  );
}

function isAmong(columns: readonly string[], selection: object): RawBuilder<boolean> {
  return raw`(${raw.join(columns.map(raw.ref))}) in ${selection}`;
}
