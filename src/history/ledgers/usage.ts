// Usage is billed from, so it is never read while some of this server's is waiting to be stored.
import { sql as raw } from 'kysely';
import type { History } from '../index.ts';
import { dayMs } from '../pruning.ts';
import type { Charges, Sql } from '../tables.ts';
import { grouped, sumsOf } from './sums.ts';
import { ceilTo, chargeColumns, floorTo, hourMs, minuteMs, minutesKeptMs, quarterMs } from './tallies.ts';

/** Of the calls that got an instance. */
export interface Usage {
  readonly calls: number;
  readonly executionMs: number;
  readonly since: number;
}

export type Period = 'HOUR' | 'DAY' | 'MONTH';

export interface UsageQuery {
  readonly from: number;
  readonly to: number;
  readonly now: number;
  readonly tenant?: string | undefined;
  readonly tenancy?: string | undefined;
  readonly byFunction: boolean;
  readonly period: Period | undefined;
}

/** Rows sort by these. */
export type UsageKey = readonly [tenant: string, tenancy: string, from: number, functionName: string];

export interface UsageRow extends Charges {
  readonly key: UsageKey;
  readonly tenant: string;
  readonly tenancy: string;
  readonly functionName: string | undefined;
  readonly from: number;
  readonly to: number;
}

export interface Span {
  readonly from: number;
  /** Not included. */
  readonly to: number;
}

const mostTenanciesAtOnce = 256;

export async function readUsage(history: History, tenancy: string): Promise<Usage> {
  await history.flush();
  const parts = await history.readStored((sql) => {
    const totalIn = (table: 'tenancies' | 'call_minutes') =>
      sql
        .selectFrom(table)
        .select(sumsIn(['billed_calls', 'execution_ms']))
        .where('tenancy', '=', tenancy);
    return totalIn('tenancies').unionAll(totalIn('call_minutes')).execute();
  });
  const { billed_calls, execution_ms } = sumsOf(parts, ['billed_calls', 'execution_ms']);
  return { calls: billed_calls, executionMs: execution_ms, since: history.createdAt };
}

/** The calendar month, in UTC. */
export function monthAround(time: number): Span {
  const [from, to] = spanOf('MONTH', time);
  return { from, to };
}

/** The calls that a usage report has for the same stretch of time. */
export async function billedCallsIn(sql: Sql, tenancy: string, { from, to }: Span): Promise<number> {
  const totalIn = (table: 'usage_quarters' | 'call_minutes') =>
    sql
      .selectFrom(table)
      .select(sumsIn(['billed_calls']))
      .where('tenancy', '=', tenancy)
      .where('at', '>=', from)
      .where('at', '<', to);
  const parts = await totalIn('usage_quarters').unionAll(totalIn('call_minutes')).execute();
  return sumsOf(parts, ['billed_calls']).billed_calls;
}

/** The rows after a key, in order. It reads a few tenancies at a time, so a page costs what it shows. */
export async function* usageRows(
  history: History,
  query: UsageQuery,
  after?: UsageKey,
): AsyncGenerator<UsageRow> {
  await history.flush();
  const resolutionAt = (time: number): number => (time < query.now - minutesKeptMs ? quarterMs : minuteMs);
  const from = floorTo(query.from, resolutionAt(query.from));
  const to = ceilTo(query.to, resolutionAt(query.to));
  let [tenant, tenancy] = after ?? ['', ''];
  for (let count = 1, isFirst = true; ; count = Math.min(2 * count, mostTenanciesAtOnce), isFirst = false) {
    const owners = await history.readStored((sql) =>
      sql
        .selectFrom('tenancies')
        .select(['tenant', 'tenancy'])
        .where((where) => where.and({ tenant: query.tenant, tenancy: query.tenancy }))
        .where('last_at', '>=', from)
        // The cursor's own tenancy may have more rows.
        .where(({ eb, refTuple, tuple }) =>
          eb(refTuple('tenant', 'tenancy'), isFirst ? '>=' : '>', tuple(tenant, tenancy)),
        )
        .orderBy('tenant')
        .orderBy('tenancy')
        .limit(count)
        .execute(),
    );
    const last = owners.at(-1);
    if (!last) return;
    const rows = await history.readStored((sql) => rowsOf(sql, { ...query, from, to }, owners));
    yield* rows.filter(({ key }) => !after || compare(key, after) > 0).sort((a, b) => compare(a.key, b.key));
    ({ tenant, tenancy } = last);
  }
}

async function rowsOf(
  sql: Sql,
  { from, to, period, byFunction }: UsageQuery,
  owners: ReadonlyArray<{ tenant: string; tenancy: string }>,
): Promise<UsageRow[]> {
  const names = new Map(owners.map(({ tenant, tenancy }) => [tenancy, tenant]));
  // Months differ in length, so SQL adds up their days.
  const start = period
    ? raw<number>`at - at % ${raw.lit(period === 'HOUR' ? hourMs : dayMs)}`
    : raw<number>`0`;
  const name = byFunction ? raw.ref<string>('function_name') : raw<string>`''`;
  const sumsFrom = (table: 'usage_quarters' | 'call_minutes') =>
    sql
      .selectFrom(table)
      .select(['tenancy', start.as('start'), name.as('name'), ...sumsIn(chargeColumns)])
      .where('tenancy', 'in', [...names.keys()])
      .where('at', '>=', from)
      .where('at', '<', to)
      .where(({ eb }) => eb('billed_calls', '>', 0).or('execution_ms', '>', 0))
      .groupBy(raw`1, 2, 3`);
  // One statement, so that minutes which are being moved are seen once.
  const sums = await sumsFrom('usage_quarters').unionAll(sumsFrom('call_minutes')).execute();

  return grouped(sums, (row) => [row.tenancy, row.name, ...spanOf(period, row.start)] as const).map(
    ({ key: [tenancy, functionName, begins, ends], rows }) => {
      const tenant = names.get(tenancy) ?? '';
      return {
        key: [tenant, tenancy, begins, functionName],
        tenant,
        tenancy,
        functionName: byFunction ? functionName : undefined,
        from: Math.max(from, begins),
        to: Math.min(to, ends),
        ...sumsOf(rows, chargeColumns),
      };
    },
  );
}

function spanOf(period: Period | undefined, start: number): [from: number, to: number] {
  if (!period) return [0, Number.MAX_SAFE_INTEGER];
  if (period !== 'MONTH') return [start, start + (period === 'HOUR' ? hourMs : dayMs)];
  const [year, month] = [new Date(start).getUTCFullYear(), new Date(start).getUTCMonth()];
  return [Date.UTC(year, month), Date.UTC(year, month + 1)];
}

function sumsIn<Column extends keyof Charges>(columns: readonly Column[]) {
  return columns.map((column) => raw<number>`coalesce(sum(${raw.ref(column)}), 0)`.as(column));
}

function compare(a: UsageKey, b: UsageKey): number {
  const index = a.findIndex((part, at) => part !== b[at]);
  return index < 0 ? 0 : (a[index] ?? '') < (b[index] ?? '') ? -1 : 1;
}
