import { inChunks, type Sql, type Tables } from '../tables.ts';
import { isUnfinished, type Job, keptBytesOf, placesOf } from './job.ts';
import { upsert } from './rows.ts';

export type Account = Tables['job_accounts'];
export type Lane = Tables['job_lanes'];

/** A turn is never brought before the present, so that nobody gets ahead of those who wait for theirs. */
export function bringTurnForward(row: Account | Lane, at: number, now: number): void {
  row.turn_at = Math.min(row.turn_at ?? Number.POSITIVE_INFINITY, Math.max(at, now));
}

/** The rows of tenants and functions that one transaction has in hand. Whoever gets one may change it. */
export class Accounts {
  readonly #sql: Sql;
  readonly #accounts = new Map<string, Account>();
  readonly #lanes = new Map<string, Lane>();
  readonly #unsavedAccounts = new Set<Account>();
  readonly #unsavedLanes = new Set<Lane>();

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** Takes the rows of all these jobs in hand with two queries, where asking for each would make two a job. */
  async fetch(
    jobs: ReadonlyArray<Pick<Job, 'tenant' | 'tenancy' | 'functionName' | 'functionUid'>>,
  ): Promise<void> {
    const missing = jobs.filter(
      ({ functionUid, tenancy }) => !this.#lanes.has(functionUid) || !this.#accounts.has(tenancy),
    );
    const tenancies = new Set(missing.map((job) => job.tenancy).filter((id) => !this.#accounts.has(id)));
    await inChunks([...tenancies], async (ids) => {
      const rows = await this.#sql
        .selectFrom('job_accounts')
        .selectAll()
        .where('tenancy', 'in', ids)
        .execute();
      for (const row of rows) this.#accounts.set(row.tenancy, row);
    });
    const functions = new Set(missing.map((job) => job.functionUid).filter((id) => !this.#lanes.has(id)));
    await inChunks([...functions], async (ids) => {
      const rows = await this.#sql
        .selectFrom('job_lanes')
        .selectAll()
        .where('function_uid', 'in', ids)
        .execute();
      for (const row of rows) this.#lanes.set(row.function_uid, row);
    });
    for (const { tenant, tenancy, functionName, functionUid } of missing) {
      const idle = { tenant, tenancy, unfinished: 0, running: 0, turn_at: null };
      if (!this.#accounts.has(tenancy))
        this.#accounts.set(tenancy, { ...idle, request_bytes: 0, kept_bytes: 0 });
      const lane = {
        function_uid: functionUid,
        function_name: functionName,
        setbacks: 0,
        paused_until: 0,
        open_at: 0,
      };
      if (!this.#lanes.has(functionUid)) this.#lanes.set(functionUid, { ...idle, ...lane });
    }
  }

  async of(job: Job): Promise<{ account: Account; lane: Lane }> {
    await this.fetch([job]);
    return {
      account: this.account(this.#accounts.get(job.tenancy) as Account),
      lane: this.lane(this.#lanes.get(job.functionUid) as Lane),
    };
  }

  /** The one copy of a row that a query has given, which is saved with the rest. */
  account(row: Account): Account {
    const held = this.#accounts.get(row.tenancy) ?? row;
    this.#accounts.set(row.tenancy, held);
    this.#unsavedAccounts.add(held);
    return held;
  }

  lane(row: Lane): Lane {
    const held = this.#lanes.get(row.function_uid) ?? row;
    this.#lanes.set(row.function_uid, held);
    this.#unsavedLanes.add(held);
    return held;
  }

  /** Counts a change of a job, and gives its function a turn if the change may let a job start. */
  async count(before: Job | undefined, after: Job | undefined, now: number): Promise<void> {
    const { account, lane } = await this.of((after ?? before) as Job);
    for (const [job, sign] of [
      [before, -1],
      [after, 1],
    ] as const) {
      if (!job) continue;
      const [unfinished, running] = [isUnfinished(job) ? sign : 0, job.status === 'RUNNING' ? sign : 0];
      lane.unfinished += unfinished;
      lane.running += running;
      account.unfinished += unfinished;
      account.running += running * placesOf(job);
      account.request_bytes += sign * job.requestBytes;
      account.kept_bytes += sign * keptBytesOf(job);
    }
    const dueAt = after?.status === 'QUEUED' && !after.isHeld ? after.dueAt : undefined;
    const turnAt = before?.status === 'RUNNING' ? now : dueAt;
    if (turnAt !== undefined) for (const row of [account, lane]) bringTurnForward(row, turnAt, now);
  }

  /** A row that counts nothing is deleted, so idle tenants and functions cost nothing here. */
  async save(): Promise<void> {
    const [sql, accounts, lanes] = [this.#sql, [...this.#unsavedAccounts], [...this.#unsavedLanes]];
    this.#unsavedAccounts.clear();
    this.#unsavedLanes.clear();
    for (const row of [...accounts, ...lanes]) if (row.unfinished === 0) row.turn_at = null;
    const isEmpty = (account: Account): boolean => account.request_bytes + account.kept_bytes === 0;
    const shared = ['unfinished', 'running', 'turn_at'] as const;
    await upsert(
      sql,
      'job_accounts',
      'tenancy',
      [...shared, 'request_bytes', 'kept_bytes'],
      accounts.filter((row) => !isEmpty(row)),
    );
    await upsert(
      sql,
      'job_lanes',
      'function_uid',
      [...shared, 'setbacks', 'paused_until', 'open_at'],
      lanes.filter((row) => row.unfinished > 0),
    );
    await inChunks(accounts.filter(isEmpty), (rows) =>
      sql
        .deleteFrom('job_accounts')
        .where(
          'tenancy',
          'in',
          rows.map((row) => row.tenancy),
        )
        .execute(),
    );
    await inChunks(
      lanes.filter((row) => row.unfinished === 0),
      (rows) =>
        sql
          .deleteFrom('job_lanes')
          .where(
            'function_uid',
            'in',
            rows.map((row) => row.function_uid),
          )
          .execute(),
    );
  }
}
