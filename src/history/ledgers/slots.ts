// What became of each slot of each schedule. A schedule's account says how far its slots are settled. It is read and
// written in the transaction that settles more of them, so no slot is settled twice.
import type { Run } from '../../cluster/annotations.ts';
import { rowsPerStep } from '../pruning.ts';
import { upsert } from '../queue/rows.ts';
import { inChunks, type Sql, type Tables } from '../tables.ts';

export type SkipReason =
  | 'PREVIOUS_RUN_UNFINISHED'
  | 'SERVER_DOWN'
  | 'STORE_AWAY'
  | 'TOO_LATE'
  | 'QUEUE_FULL'
  | 'TENANT_SUSPENDED'
  | 'TENANT_RETIRED'
  | 'FUNCTION_MISSING'
  | 'SCHEDULE_INVALID'
  | 'SCHEDULE_CHANGED';

/** One slot that got a job, or a stretch of slots that were skipped for one reason. */
export interface SlotEntry {
  /** It counts up within its schedule. */
  readonly number: number;
  readonly first: number;
  readonly last: number;
  readonly count: number;
  readonly jobId?: string | undefined;
  readonly reason?: SkipReason | undefined;
}

/** When a schedule has slots, and why they are all skipped, if they are. */
export interface Standing {
  readonly cron: string;
  readonly pause?: SkipReason | undefined;
}

export interface ScheduleKey {
  readonly tenancy: string;
  readonly uid: string;
}

export interface ScheduleAccount extends ScheduleKey {
  readonly tenant: string;
  readonly name: string;
  /** Every slot up to this time has its entry. */
  readonly settled: number;
  /** The latest slot that may have run. */
  readonly taken: number;
  /** As it was last seen, which is taken to have held while no server looked. */
  readonly standing: Standing;
  /** Stands for the function, the method and the path that its jobs were made with. */
  readonly call: string;
  readonly latest?: SlotEntry | undefined;
  readonly lastRun?: Run | undefined;
}

export const entriesKept = 10_000;
const entriesPerPruning = 50;

export const idOf = ({ tenancy, uid }: ScheduleKey): string => `${tenancy} ${uid}`;

const parsed = <T>({ body }: { body: string }): T => JSON.parse(body) as T;

/** By id. */
export async function accountsOf(
  sql: Sql,
  keys: readonly ScheduleKey[],
): Promise<Map<string, ScheduleAccount>> {
  const found = new Map<string, ScheduleAccount>();
  await inChunks(keys.map(idOf), async (ids) => {
    const rows = await sql.selectFrom('schedules').select(['id', 'body']).where('id', 'in', ids).execute();
    for (const row of rows) found.set(row.id, parsed(row));
  });
  return found;
}

export async function accountsOfTenant(sql: Sql, tenant: string): Promise<ScheduleAccount[]> {
  const rows = await sql.selectFrom('schedules').select('body').where('tenant', '=', tenant).execute();
  return rows.map(parsed<ScheduleAccount>);
}

export async function tenantsWithAccounts(sql: Sql): Promise<string[]> {
  return (await sql.selectFrom('schedules').select('tenant').distinct().execute()).map(
    ({ tenant }) => tenant,
  );
}

export interface Posting {
  readonly account: ScheduleAccount;
  /** Those that are new or have changed. */
  readonly entries: readonly SlotEntry[];
}

/** A schedule's oldest entries go as its new ones come, so the ledger needs no chore. */
export async function post(sql: Sql, postings: readonly Posting[]): Promise<void> {
  const accounts: Array<Tables['schedules']> = [];
  const rows: Array<Tables['schedule_slots']> = [];
  for (const { account, entries } of postings) {
    const id = idOf(account);
    accounts.push({ id, tenant: account.tenant, body: JSON.stringify(account) });
    for (const entry of entries)
      rows.push({ schedule: id, number: entry.number, body: JSON.stringify(entry) });
  }
  await upsert(sql, 'schedules', 'id', ['body'], accounts);
  await inChunks(rows, (chunk) =>
    sql
      .insertInto('schedule_slots')
      .values(chunk)
      .onConflict((conflict) =>
        conflict.columns(['schedule', 'number']).doUpdateSet(({ ref }) => ({ body: ref('excluded.body') })),
      )
      .execute(),
  );
  for (const { schedule, number } of rows) {
    if (number <= entriesKept || number % entriesPerPruning !== 0) continue;
    await sql
      .deleteFrom('schedule_slots')
      .where('schedule', '=', schedule)
      .where('number', '<=', number - entriesKept)
      .execute();
  }
}

/** Newest first, from before the entry with that number. */
export async function pageOfEntries(
  sql: Sql,
  key: ScheduleKey,
  before: number | undefined,
  limit: number,
): Promise<SlotEntry[]> {
  const rows = await sql
    .selectFrom('schedule_slots')
    .select('body')
    .where('schedule', '=', idOf(key))
    .where('number', '<', before ?? Number.MAX_SAFE_INTEGER)
    .orderBy('number', 'desc')
    .limit(limit)
    .execute();
  return rows.map(parsed<SlotEntry>);
}

export async function countEntries(sql: Sql, key: ScheduleKey): Promise<number> {
  const { count } = await sql
    .selectFrom('schedule_slots')
    .select(sql.fn.countAll<number>().as('count'))
    .where('schedule', '=', idOf(key))
    .executeTakeFirstOrThrow();
  return count;
}

/** Deletes the entries that begin after that time, and resolves to the latest that is left. */
export async function dropEntriesAfter(
  sql: Sql,
  key: ScheduleKey,
  time: number,
): Promise<SlotEntry | undefined> {
  for (;;) {
    const [latest] = await pageOfEntries(sql, key, undefined, 1);
    if (!latest || latest.first <= time) return latest;
    await sql
      .deleteFrom('schedule_slots')
      .where('schedule', '=', idOf(key))
      .where('number', '=', latest.number)
      .execute();
  }
}

/** One step of erasing a few schedules. It tells whether there is more to do. The accounts go last, so that a crash leaves a trace. */
export async function eraseSome(sql: Sql, keys: readonly ScheduleKey[]): Promise<boolean> {
  const ids = keys.map(idOf);
  const some = sql
    .selectFrom('schedule_slots')
    .select(['schedule', 'number'])
    .where('schedule', 'in', ids)
    .limit(rowsPerStep);
  const gone = await sql
    .deleteFrom('schedule_slots')
    .where(({ eb, refTuple }) =>
      eb(refTuple('schedule', 'number'), 'in', some.$asTuple('schedule', 'number')),
    )
    .returning('number')
    .execute();
  if (gone.length === rowsPerStep) return true;
  await sql.deleteFrom('schedules').where('id', 'in', ids).execute();
  return false;
}
