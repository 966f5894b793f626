import { sql as raw } from 'kysely';
import { appendEvents } from '../events/event-rows.ts';
import { inChunks, type Sql, type Tables } from '../tables.ts';
import { Accounts } from './accounts.ts';
import { bytesOf, isUnfinished, type Job, type JobAnswer, type JobRequest, keyOf } from './job.ts';
import { jobLayout, type QueueLayout } from './layouts.ts';
import { jobIn, readMessages, rowOf, upsert, writeMessages } from './rows.ts';

export interface JobChange {
  readonly before: Job | undefined;
  readonly job: Job;
}

/**
 * The changes to jobs in one transaction. All of them come through here, which keeps the counts, the turns and
 * the events in step with the jobs. No other server writes meanwhile, so what it has read stays true.
 */
export class QueueEdit {
  /** For queries of its own, which see the changes up to the last `save`. */
  readonly sql: Sql;
  readonly now: number;
  readonly accounts: Accounts;
  readonly changes: JobChange[] = [];
  readonly #layout: QueueLayout;
  #saved = 0;
  /** By id, and by function and key, each job that has changed. */
  readonly #changed = new Map<string, Job>();
  readonly #requests = new Map<string, JobRequest | undefined>();
  readonly #answers = new Map<string, JobAnswer | undefined>();
  readonly #seriesToAdvance = new Set<string>();

  constructor(sql: Sql, now: number, layout = jobLayout) {
    this.#layout = layout;
    this.sql = layout.view(sql);
    this.now = now;
    this.accounts = new Accounts(this.sql);
  }

  /** The jobs that a query has found, as they are now. */
  async find(query: { execute(): Promise<Array<{ body: string }>> }): Promise<Job[]> {
    const jobs = (await query.execute()).map(jobIn).map((job) => this.#changed.get(job.id) ?? job);
    await this.accounts.fetch(jobs);
    return jobs;
  }

  async load(ids: readonly string[]): Promise<Job[]> {
    const jobs: Job[] = [];
    await inChunks(ids, async (chunk) =>
      jobs.push(...(await this.find(this.sql.selectFrom('jobs').select('body').where('id', 'in', chunk)))),
    );
    return jobs;
  }

  /** The job that its function already has under this one's key. */
  async twinOf(job: Job): Promise<Job | undefined> {
    const key = keyOf(job);
    if (key === null) return undefined;
    const stored = this.sql
      .selectFrom('jobs')
      .select('body')
      .where('function_uid', '=', job.functionUid)
      .where('key', '=', key);
    return this.#changed.get(`${job.functionUid} ${key}`) ?? (await this.find(stored))[0];
  }

  async requestsOf(jobs: readonly Job[]): Promise<Map<string, JobRequest>> {
    return readMessages(
      this.sql,
      'job_requests',
      jobs.map(({ id }) => id),
    );
  }

  add(job: Job, request: JobRequest): Promise<Job> {
    this.#requests.set(job.id, request);
    return this.#put(undefined, job);
  }

  /** Each change is an event. An `answer` takes the place of the last one, and null leaves none. */
  change(before: Job, changes: Partial<Job>, answer?: JobAnswer | null): Promise<Job> {
    let job = { ...before, ...changes };
    // Only a job that can still run, or be retried, needs its request.
    if ((job.status === 'SUCCEEDED' || job.status === 'CANCELLED') && !this.#layout.keepsRequests) {
      job = { ...job, requestBytes: 0 };
      this.#requests.set(job.id, undefined);
    }
    if (answer || (answer === null && job.answerBytes > 0)) {
      job = { ...job, answerBytes: answer ? bytesOf(answer) : 0 };
      this.#answers.set(job.id, answer ?? undefined);
    }
    return this.#put(before, job);
  }

  /** Forgets jobs, with no event. */
  async remove(jobs: readonly Job[]): Promise<void> {
    await this.save();
    for (const job of jobs) await this.accounts.count(job, undefined, this.now);
    await inChunks(
      jobs.map(({ id }) => id),
      async (ids) => {
        for (const table of ['jobs', 'job_requests', 'job_answers'] as const)
          await this.sql.deleteFrom(table).where('id', 'in', ids).execute();
      },
    );
  }

  async save(): Promise<void> {
    await this.#saveJobs();
    await this.#advanceSeries();
    await writeMessages(this.sql, 'job_requests', this.#requests);
    await writeMessages(this.sql, 'job_answers', this.#answers);
    this.#requests.clear();
    this.#answers.clear();
    await this.accounts.save();
  }

  async #put(before: Job | undefined, changed: Job): Promise<Job> {
    let job = changed;
    if (job.series !== undefined && isUnfinished(job) !== (before !== undefined && isUnfinished(before))) {
      this.#seriesToAdvance.add(job.series);
      job = { ...job, isHeld: isUnfinished(job) || undefined };
    }
    await this.accounts.count(before, job, this.now);
    this.changes.push({ before, job });
    this.#changed.set(job.id, job);
    if (job.key !== undefined) this.#changed.set(`${job.functionUid} ${keyOf(job)}`, job);
    return job;
  }

  /** Lets the first job of a series go, where all of its jobs are held. That is no event. */
  async #advanceSeries(): Promise<void> {
    const series = [...this.#seriesToAdvance];
    this.#seriesToAdvance.clear();
    await inChunks(series, async (chunk) => {
      const firsts = this.sql
        .selectFrom('jobs')
        .select(({ fn }) => fn.min('id').as('id'))
        .where('series', 'in', chunk)
        .groupBy('series')
        .having(raw<boolean>`count(case when status = 'RUNNING' or due_at is not null then 1 end) = 0`);
      const rows: Array<Tables['jobs']> = [];
      for (const held of await this.find(
        this.sql.selectFrom('jobs').select('body').where('id', 'in', firsts),
      )) {
        const job = { ...held, isHeld: undefined };
        await this.accounts.count(held, job, this.now);
        this.#changed.set(job.id, job);
        rows.push(rowOf(job, JSON.stringify(job), 0, this.now));
      }
      await upsert(this.sql, 'jobs', 'id', ['due_at', 'body'], rows);
    });
  }

  async #saveJobs(): Promise<void> {
    const changes = this.changes.slice(this.#saved);
    this.#saved = this.changes.length;
    if (changes.length === 0) return;
    const { stream } = this.#layout;
    const changed = changes.map(({ job }) => ({ job, body: JSON.stringify(job) }));
    const events = changed.map(({ job, body }) => ({ at: this.now, tenant: job.tenant, body }));
    const first = stream === undefined ? undefined : await appendEvents(this.sql, stream, events);
    const rows = new Map<string, Tables['jobs']>();
    for (const [index, { job, body }] of changed.entries())
      rows.set(job.id, rowOf(job, body, first === undefined ? 0 : first + index, this.now));
    await upsert(
      this.sql,
      'jobs',
      'id',
      ['status', 'due_at', 'deadline', 'series', 'position', 'body'],
      [...rows.values()],
    );
  }
}
