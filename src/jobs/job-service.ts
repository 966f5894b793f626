import type { Headers } from '../calls/headers.ts';
import { mayReachSpecialize } from '../calls/paths.ts';
import type { History } from '../history/index.ts';
import { revive } from '../history/queue/attempts.ts';
import type { QueueEdit } from '../history/queue/edit.ts';
import type { JobQueue } from '../history/queue/index.ts';
import type { Job, JobAnswer, JobRequest } from '../history/queue/job.ts';
import {
  type Backlog,
  backlogs,
  countDeadJobs,
  countJobs,
  type JobFilter,
  type JobSearch,
  jobWithId,
  pageOfJobs,
} from '../history/queue/queries.ts';
import { readMessages } from '../history/queue/rows.ts';
import type { Clock } from '../lib/clock.ts';
import { Problems, quote, Refusal, refusal } from '../lib/refusal.ts';
import type { Tenant } from '../tenants/record.ts';
import { holdsOwnToken, withoutCredentials } from './credentials.ts';
import { type JobOptions, newJob } from './new-job.ts';
import { jobBounds, maxBodyBytes } from './policy.ts';
import type { Target } from './targets.ts';
import { cancel } from './transitions.ts';
import { type Wait, type WaitDeps, waitOf } from './waits.ts';

export interface JobServiceDeps extends WaitDeps {
  readonly clock: Clock;
  readonly history: History;
  readonly queue: JobQueue;
  readonly adminToken: string;
  readonly perTenant: { readonly jobs: number; readonly bytes: number };
}

/** A request as it would be sent, credentials and all. */
export interface GivenRequest extends Omit<JobRequest, 'headers' | 'body' | 'droppedHeaders'> {
  readonly headers: Headers;
  readonly body: Buffer | null;
}

export interface Enqueued {
  readonly job: Job;
  /** False if its key had been used, so that this is the job which was made then. */
  readonly isNew: boolean;
}

const maxHeaderBytes = 16 * 1024;
const maxKeyLength = 256;
const mostDaysAhead = 366;

export const bodyTooLarge = (): Refusal =>
  refusal('TOO_LARGE', `The body of a job may have at most ${maxBodyBytes} bytes.`, 'body');
export const noSuchJob = (id: string): Refusal => refusal('NOT_FOUND', `There is no job ${quote(id)}.`, 'id');

/** Stores, finds and mends jobs. Whoever calls it has decided that its own caller may. */
export class JobService {
  readonly #deps: JobServiceDeps;

  constructor(deps: JobServiceDeps) {
    this.#deps = deps;
  }

  /** Refuses unless the function can be given jobs now. */
  targetOf({ name, tenancy }: Tenant, functionName: string): Target {
    const target = this.#deps.targets.named({ tenant: name, tenancy }, functionName);
    if (!target) throw refusal('NOT_FOUND', `There is no function ${quote(functionName)}.`, 'functionName');
    if (target.tenant.suspended) throw refusal('SUSPENDED', 'The tenant is suspended.');
    return target;
  }

  /** Resolves once the job is stored. */
  async enqueue(
    tenant: Tenant,
    functionName: string,
    given: GivenRequest,
    options: JobOptions = {},
  ): Promise<Enqueued> {
    const target = this.targetOf(tenant, functionName);
    requireValid(given, options, this.#deps);
    const request = storable(given, this.#deps.adminToken);
    return unlessRefused(
      await this.#deps.queue.edit((edit) => this.add(edit, target, request, options), request.body.length),
    );
  }

  /** The part of `enqueue` that is in the transaction, for one that stores more with the job. */
  async add(
    edit: QueueEdit,
    target: Target,
    request: JobRequest,
    options: JobOptions,
  ): Promise<Enqueued | Refusal> {
    const job = newJob(target, request, options, edit.now);
    const twin = await edit.twinOf(job);
    if (twin) return { job: twin, isNew: false };
    const full = await this.#lackOfRoom(edit, job, job.requestBytes);
    return full ?? { job: await edit.add(job, request), isNew: true };
  }

  get(id: string): Promise<Job | undefined> {
    return this.#deps.history.readStored((sql) => jobWithId(sql, id));
  }

  /** Newest first. */
  page(filter: JobSearch, before: string | undefined, limit: number): Promise<Job[]> {
    return this.#deps.history.readStored((sql) => pageOfJobs(sql, filter, before, limit));
  }

  count(filter: JobSearch): Promise<number> {
    return this.#deps.history.readStored((sql) => countJobs(sql, filter));
  }

  /** Nothing once the job has succeeded or was cancelled. */
  async requestOf({ id }: Job): Promise<JobRequest | undefined> {
    return (await this.#deps.history.readStored((sql) => readMessages(sql, 'job_requests', [id]))).get(id);
  }

  /** That of its latest attempt which ran to an end, if the function gave one. */
  async answerOf({ id }: Job): Promise<JobAnswer | undefined> {
    return (await this.#deps.history.readStored((sql) => readMessages(sql, 'job_answers', [id]))).get(id);
  }

  /** Nothing unless it is queued. */
  waitOf(job: Job): Wait | undefined {
    return waitOf(this.#deps, job, this.#deps.clock.now());
  }

  backlogs(): Promise<Backlog[]> {
    return this.#deps.history.readStored(backlogs);
  }

  retry({ id }: Job): Promise<Job> {
    return this.#change(id, async (edit, job) => {
      if (job.status !== 'DEAD')
        return refusal('CONFLICT', `Only a dead job can be retried, and this one is ${job.status}.`, 'id');
      if (!this.#deps.targets.of(job))
        return refusal('NOT_FOUND', `Its function ${quote(job.functionName)} has been deleted.`, 'id');
      return (await this.#lackOfRoom(edit, job, 0)) ?? revive(edit, job);
    });
  }

  /** How many jobs `retryAll` would queue, given room. */
  async countRetryable({ name: tenant, tenancy }: Tenant, functionName: string | undefined): Promise<number> {
    const { history, targets } = this.#deps;
    const dead = await history.readStored((sql) => countDeadJobs(sql, { tenancy, functionName }));
    return dead
      .filter((row) =>
        targets.of({ tenant, tenancy, functionName: row.function_name, functionUid: row.function_uid }),
      )
      .reduce((sum, { count }) => sum + count, 0);
  }

  /** Retries the dead jobs whose functions exist, oldest first. `refused` says why it stopped short, if it did. */
  async retryAll(filter: JobFilter): Promise<{ count: number; refused: Refusal | undefined }> {
    let refused: Refusal | undefined;
    const count = await this.#deps.queue.changeAll(filter, 'DEAD', async (edit, job) => {
      if (!this.#deps.targets.of(job)) return undefined;
      refused ??= await this.#lackOfRoom(edit, job, 0);
      return refused ? undefined : revive(edit, job);
    });
    return { count, refused };
  }

  /** A running job's call is cut off. A dead job is given up, which frees the room that its request takes. */
  cancel({ id }: Job, reason: string): Promise<Job> {
    return this.#change(id, async (edit, job) => {
      if (job.status === 'SUCCEEDED') return refusal('CONFLICT', 'The job has already succeeded.', 'id');
      return job.status === 'CANCELLED' ? job : cancel(edit, job, reason);
    });
  }

  /** Cancels the matching jobs, which by default are the queued and running ones. Resolves to how many. */
  async cancelAll(filter: JobFilter, reason: string, only = (_job: Job): boolean => true): Promise<number> {
    const { statuses = ['QUEUED', 'RUNNING'] } = filter;
    // The queued ones come twice, since a running job may go back to them between two steps.
    const order = (['QUEUED', 'RUNNING', 'QUEUED', 'DEAD'] as const).filter((status) =>
      statuses.includes(status),
    );
    let count = 0;
    for (const status of order)
      count += await this.#deps.queue.changeAll(filter, status, async (edit, job) =>
        only(job) ? cancel(edit, job, reason) : undefined,
      );
    return count;
  }

  async #change(id: string, change: (edit: QueueEdit, job: Job) => Promise<Job | Refusal>): Promise<Job> {
    return unlessRefused(
      await this.#deps.queue.edit(async (edit) => {
        const [job] = await edit.load([id]);
        return job ? change(edit, job) : noSuchJob(id);
      }),
    );
  }

  async #lackOfRoom(edit: QueueEdit, job: Job, moreBytes: number): Promise<Refusal | undefined> {
    const [{ account }, { jobs, bytes }] = [await edit.accounts.of(job), this.#deps.perTenant];
    if (account.unfinished >= jobs)
      return refusal(
        'QUOTA_EXCEEDED',
        `The tenant's queue is at its limit of ${jobs} jobs (TENANTRY_JOBS_PER_TENANT).`,
      );
    if (moreBytes === 0 || account.request_bytes + moreBytes <= bytes) return undefined;
    return refusal(
      'QUOTA_EXCEEDED',
      `The tenant's queue is at its limit of ${bytes} bytes (TENANTRY_JOB_BYTES_PER_TENANT). Dead jobs count until they are retried or cancelled.`,
    );
  }
}

function unlessRefused<T>(result: T | Refusal): T {
  if (result instanceof Refusal) throw result;
  return result;
}

/** What is stored of a request. Each attempt has its own length and id, and its answer is for people to read. */
export function storable({ headers, body, ...rest }: GivenRequest, adminToken?: string): JobRequest {
  const kept = withoutCredentials(
    {
      ...headers,
      'content-length': undefined,
      'x-request-id': undefined,
      'accept-encoding': undefined,
    },
    adminToken,
  );
  const droppedHeaders = kept.droppedHeaders.length > 0 ? kept.droppedHeaders : undefined;
  return { ...rest, headers: kept.headers, droppedHeaders, body: body ?? Buffer.alloc(0) };
}

function requireValid(
  { path, headers, body }: GivenRequest,
  { key, maxAttempts, runAt }: JobOptions,
  { clock, adminToken }: JobServiceDeps,
): void {
  if (body && body.length > maxBodyBytes) throw bodyTooLarge();
  const problems = new Problems();
  if (mayReachSpecialize(path)) problems.add('path', `The path ${quote(path)} is reserved for the runtime.`);
  if (Object.entries(headers).flat(2).join('').length > maxHeaderBytes)
    problems.add('headers', `The headers of a job may have at most ${maxHeaderBytes} bytes.`, 'TOO_LARGE');
  problems.requireWithin('maxAttempts', maxAttempts, 1, jobBounds.maxAttempts);
  if (runAt !== undefined && runAt > clock.now() + mostDaysAhead * 86_400_000)
    problems.add('runAt', `runAt may be at most ${mostDaysAhead} days ahead.`);
  if (key !== undefined && (key === '' || key.length > maxKeyLength || /[\p{Cc}\p{Cs}]/u.test(key)))
    problems.add('idempotencyKey', `An idempotency key must be one line of 1 to ${maxKeyLength} characters.`);
  else if (key !== undefined && holdsOwnToken(key, adminToken))
    problems.add('idempotencyKey', 'An idempotency key is stored and shown, so it must not hold a token.');
  problems.throwIfAny();
}
