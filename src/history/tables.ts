// The history's tables, as `migrations.ts` leaves them. Times are milliseconds since the epoch.
//
// A `tenancy` is the UID of a namespace, with more after it if the namespace has outlasted a purge. A `key`
// comes from `Keys`, and sorts by time.
import type { Kysely } from 'kysely';

export type Sql = Kysely<Tables>;
/** Runs a query. Whoever reads in pages is given one, and calls it for each page. */
export type Read = <T>(query: (sql: Sql) => Promise<T>) => Promise<T>;

export interface Counts {
  /** Of every call, those that were refused included. */
  calls: number;
  errors: number;
  cold_starts: number;
}

/** Of the calls that got an instance. */
export interface Charges {
  billed_calls: number;
  billed_errors: number;
  execution_ms: number;
  bytes_sent: number;
}

export interface FunctionKey {
  tenancy: string;
  function_name: string;
  function_uid: string;
}

export interface RevisionKey extends FunctionKey {
  /** 0 for calls that got no instance. */
  revision: number;
}

export interface Tables {
  /** One row. */
  history: { format: number; installation: string; created_at: number };
  /** The last batch that each server has stored, by which it can tell whether a commit got through. */
  writers: { id: string; batch: number; at: number };

  /** Events up to `floor` may be missing. Only the holder of `mark` may add to those up to `head`. */
  streams: { name: string; mark: number; head: number; floor: number };
  events: { stream: string; position: number; mark: number; at: number; tenant: string; body: string };
  /** The last event of each tenant and function that exists. */
  states: { stream: string; id: string; body: string };
  timeline: { key: string; tenancy: string; body: string };

  audit: {
    key: string;
    action: string;
    tenant: string | null;
    tenancy: string | null;
    caller: string;
    outcome: string;
    body: string;
  };

  /** Each server adds to rows of its own. After some hours they move to the two tables below. */
  call_minutes: RevisionKey & Counts & Charges & { at: number; writer: string; latency: string };
  figure_hours: RevisionKey & Counts & { at: number; latency: string };
  usage_quarters: Omit<FunctionKey, 'function_uid'> & Charges & { at: number };
  /** Each tenancy that has had a call, with the totals of what has left `call_minutes`. */
  tenancies: { tenancy: string; tenant: string; last_at: number; billed_calls: number; execution_ms: number };

  log_lines: TrailRow & { instance: string | null; request_id: string | null; notice: number; text: string };
  calls: TrailRow & { body: string };
  /** What each function has in the two tables above. `oldest` is at or before its first key there. */
  trails: FunctionKey & { kind: string; tenant: string; bytes: number; oldest: string };
  /** How far each container's log has been read. */
  log_bookmarks: { source: string; stamp: string; at: number };

  /** The queue. `body` is the whole job, and the other columns are there to find it by. */
  jobs: FunctionKey & {
    id: string;
    status: string;
    /** Set while it can be started, from that time on. */
    due_at: number | null;
    /** When a queued job expires, a running one's lease ends, or a finished one ended. */
    deadline: number;
    key: string | null;
    /** Set while it is unfinished. */
    series: string | null;
    /** Of its last event. */
    position: number;
    body: string;
  };
  /** These are apart from `jobs`, so that no change of a job rewrites a megabyte. `body` is in base64. */
  job_requests: { id: string; head: string; body: string };
  job_answers: Tables['job_requests'];
  /** Each tenancy that has jobs. `running` counts their places. */
  job_accounts: TurnTaker & { request_bytes: number; kept_bytes: number };
  /** Each function that has unfinished jobs. `setbacks` counts the pauses in a row for want of an instance. */
  job_lanes: TurnTaker &
    FunctionKey & {
      setbacks: number;
      paused_until: number;
      /** When it was last seen that nothing hindered its jobs. It is kept up only while one is of a series. */
      open_at: number;
    };

  /** Each schedule's account, and what became of its slots. */
  schedules: { id: string; tenant: string; body: string };
  schedule_slots: { schedule: string; number: number; body: string };

  /** The queue of webhooks' deliveries. A webhook stands for both tenancy and function, and a type for the name. */
  deliveries: Tables['jobs'];
  delivery_requests: Tables['job_requests'];
  delivery_answers: Tables['job_answers'];
  delivery_accounts: Tables['job_accounts'];
  delivery_lanes: Tables['job_lanes'];
  /** How far each stream's events have been made into deliveries. It is empty while there is no webhook. */
  webhook_positions: { stream: string; position: number };
}

export interface TurnTaker {
  tenancy: string;
  tenant: string;
  unfinished: number;
  running: number;
  /** When to look next for a job that can start. It may be too early, and is never too late. */
  turn_at: number | null;
}

export interface TrailRow {
  function_uid: string;
  key: string;
  tenancy: string;
  bytes: number;
}

/** With at most 20 values a row, far below what either database takes in one statement. */
const rowsPerStatement = 200;

/** Writes many rows a statement at a time, between which calls are served. */
export async function inChunks<Row>(
  rows: readonly Row[],
  write: (chunk: Row[]) => Promise<unknown>,
): Promise<void> {
  for (let from = 0; from < rows.length; from += rowsPerStatement)
    await write(rows.slice(from, from + rowsPerStatement));
}
