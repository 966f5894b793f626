// Finding jobs. Each query reads a stretch of one index, so its cost does not depend on how many jobs are kept.
import { sql as raw } from 'kysely';
import { inChunks, type Sql, type Tables } from '../tables.ts';
import type { Lane } from './accounts.ts';
import type { QueueEdit } from './edit.ts';
import { type Job, type JobStatus, jobStatuses } from './job.ts';
import { jobIn, leaseMs } from './rows.ts';

export interface JobFilter {
  readonly tenancy: string;
  readonly functionName?: string | undefined;
  readonly statuses?: readonly JobStatus[] | undefined;
}

/** Without a tenancy it is of all tenants, and a function's name then has no index. That is for an admin's queries alone. */
export type JobSearch = Omit<JobFilter, 'tenancy'> & { readonly tenancy: string | undefined };

/** It sorts after every id. */
const pastLastId = 'g';

/** The matching jobs, in order from beyond an id. */
function beyond(
  sql: Sql,
  { tenancy, functionName }: JobSearch,
  status: JobStatus | undefined,
  id: string,
  order: 'asc' | 'desc',
) {
  const past = order === 'asc' ? '>' : '<';
  const jobs = sql
    .selectFrom('jobs')
    .select(['id', 'position', 'body'])
    .where((where) => where.and({ tenancy, function_name: functionName }));
  if (status === undefined) return jobs.where('id', past, id).orderBy('id', order);
  // Given `status =` and an order by id alone, PostgreSQL would walk the primary key, past every other job.
  return jobs
    .where(raw`(status, id)`, past, raw`(${status}, ${id})`)
    .where('status', order === 'asc' ? '<=' : '>=', status)
    .orderBy('status', order)
    .orderBy('id', order);
}

export async function jobWithId(sql: Sql, id: string): Promise<Job | undefined> {
  const row = await sql.selectFrom('jobs').select('body').where('id', '=', id).executeTakeFirst();
  return row && jobIn(row);
}

/** Newest first, from before the job with that id. `position` is that of each one's last event. */
export async function pageOfRows(
  sql: Sql,
  filter: JobSearch,
  before: string | undefined,
  limit: number,
): Promise<Array<Pick<Tables['jobs'], 'id' | 'position' | 'body'>>> {
  // Each index has the status before the id, but for the table's own.
  const statuses = filter.statuses ?? (filter.tenancy === undefined ? [undefined] : jobStatuses);
  // One statement, so that a job which changes its status meanwhile is neither missed nor listed twice.
  const [first, ...others] = [...new Set(statuses)].map((status) => {
    const newest = beyond(sql, filter, status, before ?? pastLastId, 'desc').limit(limit);
    return sql.selectFrom(newest.as('newest')).selectAll();
  });
  if (!first) return [];
  return first.unionAll(others).orderBy('id', 'desc').limit(limit).execute();
}

export async function pageOfJobs(...page: Parameters<typeof pageOfRows>): Promise<Job[]> {
  return (await pageOfRows(...page)).map(jobIn);
}

export async function countJobs(
  sql: Sql,
  { tenancy, functionName, statuses = jobStatuses }: JobSearch,
): Promise<number> {
  if (statuses.length === 0) return 0;
  const { count } = await sql
    .selectFrom('jobs')
    .select(sql.fn.countAll<number>().as('count'))
    .where((where) => where.and({ tenancy, function_name: functionName }))
    .where('status', 'in', statuses)
    .executeTakeFirstOrThrow();
  return count;
}

/** How many dead jobs each function has, also one that has been deleted. */
export function countDeadJobs(sql: Sql, { tenancy, functionName }: JobFilter) {
  return sql
    .selectFrom('jobs')
    .select(['function_name', 'function_uid', sql.fn.countAll<number>().as('count')])
    .where((where) => where.and({ tenancy, function_name: functionName, status: 'DEAD' }))
    .groupBy(['function_name', 'function_uid'])
    .execute();
}

/** Oldest first, from after the job with that id. */
export function nextJobs(
  edit: QueueEdit,
  filter: JobFilter,
  status: JobStatus,
  after: string,
  limit: number,
): Promise<Job[]> {
  return edit.find(beyond(edit.sql, filter, status, after, 'asc').limit(limit));
}

/** The unfinished jobs of those series. */
export async function jobsOfSeries(edit: QueueEdit, series: readonly string[]): Promise<Job[]> {
  await edit.save();
  const jobs: Job[] = [];
  await inChunks(series, async (chunk) =>
    jobs.push(...(await edit.find(edit.sql.selectFrom('jobs').select('body').where('series', 'in', chunk)))),
  );
  return jobs;
}

/** As a range, so that it is read from the index of series, which has no other job. */
const isOfSeries = raw<boolean>`series > ''`;

/** The functions that have unfinished jobs of a series. */
export async function lanesWithSeries(edit: QueueEdit): Promise<Lane[]> {
  await edit.save();
  const functions = edit.sql.selectFrom('jobs').select('function_uid').where(isOfSeries);
  return edit.sql.selectFrom('job_lanes').selectAll().where('function_uid', 'in', functions).execute();
}

/** The unfinished jobs of those functions that are of a series. */
export async function seriesJobsOf(edit: QueueEdit, functionUids: readonly string[]): Promise<Job[]> {
  const ofSeries = edit.sql.selectFrom('jobs').select('body').where(isOfSeries);
  const jobs: Job[][] = [];
  // The expression keeps the function's own indexes out of it, which have all of its jobs.
  await inChunks(functionUids, async (chunk) =>
    jobs.push(await edit.find(ofSeries.where(raw`function_uid || ''`, 'in', chunk))),
  );
  return jobs.flat();
}

/** Queued jobs that expired before that time, running ones whose leases ended, or finished ones that ended. */
export async function pastDeadline(
  edit: QueueEdit,
  status: JobStatus,
  time: number,
  limit: number,
): Promise<Job[]> {
  await edit.save();
  return edit.find(
    edit.sql
      .selectFrom('jobs')
      .select('body')
      .where('status', '=', status)
      .where('deadline', '<', time)
      .orderBy('deadline')
      .limit(limit),
  );
}

export function renewLeases({ sql, now }: QueueEdit, jobs: readonly Job[]): Promise<void> {
  return inChunks(
    jobs.map(({ id }) => id),
    (ids) =>
      sql
        .updateTable('jobs')
        .set({ deadline: now + leaseMs })
        .where('id', 'in', ids)
        .execute(),
  );
}

export interface Backlog
  extends Pick<Lane, 'tenant' | 'tenancy' | 'function_name' | 'function_uid' | 'unfinished' | 'running'> {
  /** When the first of its queued jobs is or was due. */
  readonly due_at: number | null;
}

/** One for each function that has unfinished jobs. */
export function backlogs(sql: Sql): Promise<Backlog[]> {
  return sql
    .selectFrom('job_lanes')
    .select(['tenant', 'tenancy', 'function_name', 'function_uid', 'unfinished', 'running'])
    .select(({ selectFrom }) =>
      selectFrom('jobs')
        .select('due_at')
        .whereRef('jobs.function_uid', '=', 'job_lanes.function_uid')
        .where('due_at', 'is not', null)
        .orderBy('due_at')
        .limit(1)
        .as('due_at'),
    )
    .execute();
}

export function accountsAfter(sql: Sql, tenancy: string, limit: number): Promise<Array<{ tenancy: string }>> {
  return sql
    .selectFrom('job_accounts')
    .select('tenancy')
    .where('tenancy', '>', tenancy)
    .orderBy('tenancy')
    .limit(limit)
    .execute();
}

export function accountsKeepingOver(
  sql: Sql,
  bytes: number,
): Promise<Array<{ tenancy: string; kept_bytes: number }>> {
  return sql
    .selectFrom('job_accounts')
    .select(['tenancy', 'kept_bytes'])
    .where('kept_bytes', '>', bytes)
    .execute();
}

/** Nothing if the tenancy has no jobs at all. */
export async function holdingsOf(
  sql: Sql,
  tenancy: string,
): Promise<{ tenant: string; lanes: Lane[] } | undefined> {
  const account = await sql
    .selectFrom('job_accounts')
    .select('tenant')
    .where('tenancy', '=', tenancy)
    .executeTakeFirst();
  return (
    account && {
      ...account,
      lanes: await sql.selectFrom('job_lanes').selectAll().where('tenancy', '=', tenancy).execute(),
    }
  );
}
