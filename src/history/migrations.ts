import { StartError } from '../lib/errors.ts';
import { type Engine, type Run, sqlOver } from './engines/engine.ts';
import type { Tables } from './tables.ts';

/** The statements that take the history from one format to the next. */
export type Migration = (spelling: Engine['spelling']) => string[];

/** A released one never changes: add another. Replicas of the version before must be able to go on beside it. */
export const migrations: readonly Migration[] = [
  ({ text, keyedTable }) => {
    const [word, whole] = [`${text} not null`, 'bigint not null'];
    const counts = `calls ${whole}, errors ${whole}, cold_starts ${whole}, latency ${word}`;
    const totals = `billed_calls ${whole}, execution_ms double precision not null`;
    const charges = `${totals}, billed_errors ${whole}, bytes_sent ${whole}`;
    const ofFunction = `tenancy ${word}, function_name ${word}, function_uid ${word}`;
    const ofRevision = `${ofFunction}, revision ${whole}`;
    const trailRow = `function_uid ${word}, key ${word}, tenancy ${word}, bytes ${whole}`;
    return [
      `create table writers (id ${word} primary key, batch ${whole}, at ${whole}) ${keyedTable}`,

      `create table streams (name ${word} primary key, mark ${whole}, head ${whole}, floor ${whole})
        ${keyedTable}`,
      `create table events (stream ${word}, position ${whole}, mark ${whole}, at ${whole}, tenant ${word},
        body ${word}, primary key (stream, position))`,
      'create index events_by_tenant on events (stream, tenant, position)',
      `create table states (stream ${word}, id ${word}, body ${word}, primary key (stream, id))`,
      `create table timeline (key ${word} primary key, tenancy ${word}, body ${word}) ${keyedTable}`,
      'create index timeline_by_tenancy on timeline (tenancy, key)',

      `create table audit (key ${word} primary key, action ${word}, tenant ${text}, tenancy ${text},
        caller ${word}, outcome ${word}, body ${word})`,
      ...['action', 'tenant', 'tenancy', 'caller', 'outcome'].map(
        (column) => `create index audit_by_${column} on audit (${column}, key)`,
      ),

      `create table call_minutes (${ofRevision}, at ${whole}, writer ${word}, ${counts}, ${charges},
        primary key (tenancy, function_name, at, function_uid, revision, writer))`,
      'create index call_minutes_by_time on call_minutes (at)',
      `create table figure_hours (${ofRevision}, at ${whole}, ${counts},
        primary key (tenancy, function_name, at, function_uid, revision))`,
      'create index figure_hours_by_time on figure_hours (at)',
      `create table usage_quarters (tenancy ${word}, at ${whole}, function_name ${word}, ${charges},
        primary key (tenancy, at, function_name)) ${keyedTable}`,
      'create index usage_quarters_by_time on usage_quarters (at)',
      `create table tenancies (tenancy ${word} primary key, tenant ${word}, last_at ${whole}, ${totals})
        ${keyedTable}`,
      'create index tenancies_by_name on tenancies (tenant, tenancy)',

      `create table log_lines (${trailRow}, instance ${text}, request_id ${text}, notice ${whole},
        text ${word}, primary key (function_uid, key))`,
      `create index log_lines_by_request on log_lines (function_uid, request_id, key)
        where request_id is not null`,
      `create table calls (${trailRow}, body ${word}, primary key (function_uid, key)) ${keyedTable}`,
      'create index calls_by_tenancy on calls (tenancy, key)',
      `create table trails (kind ${word}, ${ofFunction}, tenant ${word}, bytes ${whole}, oldest ${word},
        primary key (kind, tenancy, function_uid)) ${keyedTable}`,
      `create table log_bookmarks (source ${word} primary key, stamp ${word}, at ${whole}) ${keyedTable}`,
    ];
  },
  ({ text, keyedTable }) => {
    const [word, whole] = [`${text} not null`, 'bigint not null'];
    const ofFunction = `function_name ${word}, function_uid ${word}`;
    const turnTaker = `tenancy ${word}, tenant ${word}, unfinished ${whole}, running ${whole}, turn_at bigint`;
    return [
      `create table jobs (id ${word} primary key, tenancy ${word}, ${ofFunction}, status ${word}, due_at bigint,
        deadline ${whole}, key ${text}, series ${text}, position ${whole}, body ${word})`,
      'create index jobs_due on jobs (function_uid, due_at, id) where due_at is not null',
      'create index jobs_by_deadline on jobs (status, deadline)',
      'create index jobs_by_status on jobs (status, id)',
      'create index jobs_by_tenancy on jobs (tenancy, status, id)',
      'create index jobs_by_function on jobs (tenancy, function_name, status, id)',
      'create unique index jobs_by_key on jobs (function_uid, key) where key is not null',
      'create index jobs_by_series on jobs (series) where series is not null',
      `create table job_requests (id ${word} primary key, head ${word}, body ${word})`,
      `create table job_answers (id ${word} primary key, head ${word}, body ${word})`,
      `create table job_accounts (${turnTaker}, request_bytes ${whole}, kept_bytes ${whole},
        primary key (tenancy)) ${keyedTable}`,
      'create index job_accounts_by_turn on job_accounts (turn_at, running) where turn_at is not null',
      `create table job_lanes (${turnTaker}, ${ofFunction}, setbacks ${whole}, paused_until ${whole},
        open_at ${whole}, primary key (function_uid)) ${keyedTable}`,
      'create index job_lanes_by_turn on job_lanes (tenancy, turn_at, running)',

      `create table schedules (id ${word} primary key, tenant ${word}, body ${word}) ${keyedTable}`,
      'create index schedules_by_tenant on schedules (tenant)',
      `create table schedule_slots (schedule ${word}, number ${whole}, body ${word},
        primary key (schedule, number)) ${keyedTable}`,
    ];
  },
  ({ text, keyedTable }) => {
    const [word, whole] = [`${text} not null`, 'bigint not null'];
    const ofFunction = `function_name ${word}, function_uid ${word}`;
    const turnTaker = `tenancy ${word}, tenant ${word}, unfinished ${whole}, running ${whole}, turn_at bigint`;
    return [
      `create table deliveries (id ${word} primary key, tenancy ${word}, ${ofFunction}, status ${word},
        due_at bigint, deadline ${whole}, key ${text}, series ${text}, position ${whole}, body ${word})`,
      'create index deliveries_due on deliveries (function_uid, due_at, id) where due_at is not null',
      'create index deliveries_by_deadline on deliveries (status, deadline)',
      'create index deliveries_by_webhook on deliveries (tenancy, status, id)',
      'create index deliveries_by_type on deliveries (tenancy, function_name, status, id)',
      `create table delivery_requests (id ${word} primary key, head ${word}, body ${word})`,
      `create table delivery_answers (id ${word} primary key, head ${word}, body ${word})`,
      `create table delivery_accounts (${turnTaker}, request_bytes ${whole}, kept_bytes ${whole},
        primary key (tenancy)) ${keyedTable}`,
      `create table delivery_lanes (${turnTaker}, ${ofFunction}, setbacks ${whole}, paused_until ${whole},
        open_at ${whole}, primary key (function_uid)) ${keyedTable}`,
      `create table webhook_positions (stream ${word} primary key, position ${whole}) ${keyedTable}`,
    ];
  },
];

export interface Owner {
  readonly installation: string;
  readonly now: number;
}

/** Why this server must not use a history, if it must not. */
export function problemOf(
  found: Tables['history'],
  installation: string,
  newest = migrations.length,
): string | undefined {
  if (found.format > newest)
    return `it has format ${found.format}, and this version of Tenantry reads up to ${newest}.`;
  // Each would take the other's tenants for deleted ones of its own.
  if (found.installation !== installation)
    return `it belongs to the installation ${found.installation}, and this is ${installation}. Give each its own.`;
  return undefined;
}

/**
 * Brings the history to the newest format, and resolves to when it began. It runs in one transaction, so of
 * replicas that start together one migrates and the others find that done.
 */
export async function migrate(engine: Engine, run: Run, owner: Owner, steps = migrations): Promise<number> {
  const { installation, now } = owner;
  const sql = sqlOver(engine, run);
  await run(`create table if not exists history
    (format bigint not null, installation text not null, created_at bigint not null)`);
  const found = await sql.selectFrom('history').selectAll().executeTakeFirst();
  const problem = found && problemOf(found, installation, steps.length);
  if (problem) throw new StartError(`Cannot use the history in ${engine.title}: ${problem}`);
  if (found?.format === steps.length) return found.created_at;

  for (const step of steps.slice(found?.format))
    for (const statement of step(engine.spelling)) await run(statement);
  const row = { format: steps.length, installation, created_at: found?.created_at ?? now };
  await (found ? sql.updateTable('history').set(row) : sql.insertInto('history').values(row)).execute();
  return row.created_at;
}
