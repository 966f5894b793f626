import { type Cancel, finishesWithin, systemClock } from '../../lib/clock.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { Refusal } from '../../lib/refusal.ts';
import { whenAborted } from '../../lib/signals.ts';
import { type CutShort, latestOf, start } from './attempts.ts';
import type { QueueEdit } from './edit.ts';
import type { JobQueue, LastStep } from './index.ts';
import { type Job, type JobRequest, placesOf } from './job.ts';
import { pastDeadline, renewLeases } from './queries.ts';
import { type TurnRules, takeTurns, wake } from './turns.ts';

export interface QueueWorkerDeps {
  readonly queue: JobQueue;
  /** The places that this server has for jobs. */
  readonly atOnce: { readonly total: number };
  /** If so, no other server holds a lease or adds a job. */
  readonly isAlone: boolean;
  /** Once it aborts, no more jobs are started. */
  readonly stopping: AbortSignal;
}

/** What a queue's jobs mean. */
export interface Work<Outcome> extends Pick<TurnRules, 'placesOf' | 'concurrencyOf'> {
  /** Rejects if the signal aborts. */
  attempt(job: Job, request: JobRequest, signal: AbortSignal): Promise<Outcome | CutShort>;
  /** Ends a running job, or puts it back in the queue. */
  settle(edit: QueueEdit, job: Job, outcome: Outcome | CutShort, endedAt: number): Promise<void>;
  /** Ends a queued job that has reached its greatest age. */
  expire(edit: QueueEdit, job: Job): Promise<void>;
  /** Ends the jobs that must not begin late, and tells whether that was all. None starts until it was. */
  endMissed?(edit: QueueEdit, steadyForMs: number): Promise<boolean>;
}

/** A job that this server has the lease of, until its outcome is stored. */
interface Held<Outcome> {
  readonly job: Job;
  readonly abort: AbortController;
  ending?: { readonly outcome: Outcome | CutShort; readonly at: number };
}

/** How often leases are renewed, which is a fifth of their length. */
const upkeepMs = 3000;
const steadyMs = 2 * upkeepMs;
/** How soon a replica sees the jobs that another has stored and had no room for. */
const pollMs = 500;
const overduePerRound = 200;
const lastRoundMs = 2000;
const serverStopped = { kind: 'interrupted', error: 'The server stopped during the attempt.' } as const;

const holds = (stored: Job | undefined, { job }: Held<unknown>): stored is Job =>
  stored?.status === 'RUNNING' && latestOf(stored)?.requestId === latestOf(job)?.requestId;

/**
 * Runs a queue's jobs on this replica. It works in rounds, each of which ends a transaction of the queue: it stores the
 * outcomes that it has, renews its leases, and starts the jobs whose turn has come.
 */
export class QueueWorker<Outcome> implements Module {
  readonly #basics: Basics;
  readonly #deps: QueueWorkerDeps;
  readonly #work: Work<Outcome>;
  readonly #held = new Set<Held<Outcome>>();
  readonly #toWake = new Set<string>();
  readonly #idleWaiters: Array<() => void> = [];
  #round: Promise<void> | undefined;
  #cancelTimer: Cancel | undefined;
  #upkeptAt = Number.NEGATIVE_INFINITY;
  /** The stretch of time in which it has had rounds with no long gap. */
  #steady = { since: 0, until: Number.NEGATIVE_INFINITY };
  /** Until it is cleared, every running job is one that this server's predecessor has left. */
  #inherits: boolean;

  constructor(basics: Basics, deps: QueueWorkerDeps, work: Work<Outcome>) {
    this.#work = work;
    this.#basics = basics;
    this.#deps = deps;
    this.#inherits = deps.isAlone;
  }

  async run(signal: AbortSignal): Promise<void> {
    const { queue } = this.#deps;
    const step: LastStep = (edit) => this.#step(edit);
    queue.lastStep = step;
    queue.onChanges((changes) => {
      const cancelled = new Set(changes.flatMap(({ job }) => (job.status === 'CANCELLED' ? job.id : [])));
      if (cancelled.size > 0)
        for (const held of this.#held) if (cancelled.has(held.job.id)) held.abort.abort();
    }, signal);
    void this.#askForRound();

    await whenAborted(signal);
    this.#cancelTimer?.();
    // Another server can take these up at once, with no wait for their leases to end.
    for (const held of this.#held) this.#end(held, serverStopped);
    await finishesWithin(systemClock, lastRoundMs, this.idle());
    // The worker of a later term may have begun meanwhile.
    if (queue.lastStep === step) queue.lastStep = undefined;
  }

  /** Gives a tenancy's jobs a turn, since what held them back may have changed. */
  wake(tenancy: string): void {
    this.#toWake.add(tenancy);
    void this.#askForRound();
  }

  /** Resolves when no job runs here, and every outcome is stored. */
  idle(): Promise<void> {
    return new Promise((resolve) => (this.#held.size === 0 ? resolve() : this.#idleWaiters.push(resolve)));
  }

  #askForRound(): Promise<void> {
    this.#round ??= this.#deps.queue
      .edit(async () => {
        this.#round = undefined;
      })
      .catch((err: unknown) => {
        if (!(err instanceof Refusal)) this.#basics.log.error({ err }, 'a round of jobs failed');
        this.#round = undefined;
        this.#roundAt(this.#basics.clock.now() + pollMs);
      });
    return this.#round;
  }

  #roundAt(time: number): void {
    const { clock, signal } = this.#basics;
    this.#cancelTimer?.();
    if (signal.aborted) return;
    if (time <= clock.now()) void this.#askForRound();
    else this.#cancelTimer = clock.after(time - clock.now(), () => void this.#askForRound());
  }

  /** It forgets and starts no job until its transaction is committed, so a round that fails is simply made again. */
  async #step(edit: QueueEdit): Promise<() => void> {
    const { isAlone } = this.#deps;
    const isSteady = Math.abs(edit.now - this.#steady.until) <= steadyMs;
    const steady = { since: isSteady ? this.#steady.since : edit.now, until: edit.now };
    const isUpkeepDue = Math.abs(edit.now - this.#upkeptAt) >= upkeepMs;
    const ended = [...this.#held].filter((held) => held.ending);
    const running = [...this.#held].filter((held) => !held.ending);
    const looked = await edit.load([...ended, ...(isUpkeepDue ? running : [])].map(({ job }) => job.id));
    const stored = new Map(looked.map((job) => [job.id, job]));
    for (const held of ended) {
      const job = stored.get(held.job.id);
      if (held.ending && holds(job, held))
        await this.#work.settle(edit, job, held.ending.outcome, held.ending.at);
    }
    const lost = isUpkeepDue ? running.filter((held) => !holds(stored.get(held.job.id), held)) : [];
    const kept = running.filter((held) => !lost.includes(held)).map(({ job }) => job);
    if (isUpkeepDue) await renewLeases(edit, kept);
    const steadyForMs = edit.now - steady.since;
    const hasMoreMissed = isUpkeepDue && (await this.#work.endMissed?.(edit, steadyForMs)) === false;
    const isUpkept = isUpkeepDue && (await this.#endOverdue(edit, steadyForMs)) && !hasMoreMissed;
    const woken = [...this.#toWake];
    this.#toWake.clear();
    if (woken.length > 0) await wake(edit, woken);

    const taken = running.reduce((sum, { job }) => sum + placesOf(job), 0);
    const mayStart =
      !this.#deps.stopping.aborted &&
      !this.#basics.signal.aborted &&
      !hasMoreMissed &&
      (isUpkept || !this.#inherits);
    const { started, nextAt } = await this.#startDue(edit, mayStart ? this.#deps.atOnce.total - taken : 0);
    const requests = await edit.requestsOf(started);
    // A commit may get through although it is not answered. The next round then finds these, and puts them back.
    const ending = { outcome: { kind: 'unsent' }, at: edit.now } as const;
    const unconfirmed = started.map((job): Held<Outcome> => ({ job, abort: new AbortController(), ending }));
    for (const held of unconfirmed) this.#held.add(held);

    return () => {
      this.#steady = steady;
      for (const held of [...ended, ...unconfirmed]) this.#held.delete(held);
      for (const held of lost) held.abort.abort();
      if (isUpkept) [this.#upkeptAt, this.#inherits] = [edit.now, false];
      for (const job of started) void this.#attempt(job, requests.get(job.id) as JobRequest);
      if (this.#held.size === 0) for (const resolve of this.#idleWaiters.splice(0)) resolve();
      const pollAt = edit.now + (isAlone ? upkeepMs : pollMs);
      this.#roundAt(Math.min(nextAt ?? pollAt, pollAt, this.#upkeptAt + upkeepMs));
    };
  }

  /** Takes up the jobs whose leases have ended, and ends those that are too old. Tells whether that was all. */
  async #endOverdue(edit: QueueEdit, steadyForMs: number): Promise<boolean> {
    // After an outage or a jump of the clock every lease has run out, and the other replicas need a moment to renew theirs.
    const isInDoubt = steadyForMs < steadyMs && !this.#inherits;
    const leasesEndedBy = this.#inherits ? Number.MAX_SAFE_INTEGER : edit.now;
    const abandoned = isInDoubt ? [] : await pastDeadline(edit, 'RUNNING', leasesEndedBy, overduePerRound);
    for (const job of abandoned) await this.#work.settle(edit, job, serverStopped, edit.now);
    const expired = await pastDeadline(edit, 'QUEUED', edit.now, overduePerRound);
    for (const job of expired) await this.#work.expire(edit, job);
    return Math.max(abandoned.length, expired.length) < overduePerRound;
  }

  async #startDue(edit: QueueEdit, free: number): Promise<{ started: Job[]; nextAt?: number | undefined }> {
    const [started, expired]: [Job[], Job[]] = [[], []];
    if (free <= 0) return { started };
    const nextAt = await takeTurns(edit, {
      free,
      placesOf: (account) => this.#work.placesOf(account),
      concurrencyOf: (lane, others) => this.#work.concurrencyOf(lane, others),
      async start(job) {
        const isExpired = job.expiresAt < edit.now;
        if (isExpired) expired.push(job);
        else started.push(await start(edit, job));
        return !isExpired;
      },
    });
    for (const job of expired) await this.#work.expire(edit, job);
    return { started, nextAt: expired.length > 0 ? edit.now : nextAt };
  }

  async #attempt(job: Job, request: JobRequest): Promise<void> {
    const held: Held<Outcome> = { job, abort: new AbortController() };
    this.#held.add(held);
    if (this.#basics.signal.aborted) return this.#end(held, { kind: 'unsent' });
    this.#end(held, await this.#work.attempt(job, request, held.abort.signal).catch(() => serverStopped));
  }

  #end(held: Held<Outcome>, outcome: Outcome | CutShort): void {
    held.ending ??= { outcome, at: this.#basics.clock.now() };
    if (outcome === serverStopped) held.abort.abort();
    void this.#askForRound();
  }
}
