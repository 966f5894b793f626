import type { Invoker } from '../calls/index.ts';
import type { Executor } from '../executor/index.ts';
import type { Lane } from '../history/queue/accounts.ts';
import type { Job, JobRequest } from '../history/queue/job.ts';
import { QueueWorker, type QueueWorkerDeps } from '../history/queue/worker.ts';
import type { Basics, Module } from '../lib/index.ts';
import { attempt, type Outcome } from './attempt.ts';
import { endMissed } from './missed.ts';
import { Pacing, type PacingDeps } from './pacing.ts';
import { concurrencyWithin, jobPolicyOf } from './policy.ts';
import { destinationOf } from './targets.ts';
import { expire, settle } from './transitions.ts';
import { hindranceOf, type WaitDeps } from './waits.ts';

export interface WorkerDeps extends WaitDeps, QueueWorkerDeps {
  readonly atOnce: { readonly total: number; readonly perTenant: number };
  readonly invoker: Invoker;
  readonly executor: WaitDeps['executor'] & PacingDeps['executor'] & Pick<Executor, 'shareOf' | 'onChange'>;
}

/** Runs jobs on this replica, as calls of their functions. */
export class Worker implements Module {
  readonly #deps: WorkerDeps;
  readonly #worker: QueueWorker<Outcome>;
  /** By name, the tenancies whose jobs may be held back by something that the executor will tell of. */
  readonly #waiting = new Map<string, string>();

  constructor(basics: Basics, deps: WorkerDeps) {
    const { targets } = deps;
    this.#deps = deps;
    const pacing = new Pacing(basics, deps, (tenancy) => this.#worker.wake(tenancy));
    this.#worker = new QueueWorker<Outcome>(basics, deps, {
      placesOf: (account) => {
        this.#waiting.set(account.tenant, account.tenancy);
        return pacing.placesOf(account);
      },
      concurrencyOf: (lane, others) => this.#concurrencyOf(lane, others),
      attempt: (job, request, signal) => this.#attempt(job, request, signal),
      settle: (edit, job, outcome, endedAt) => settle(edit, targets, job, outcome, endedAt),
      expire(edit, job) {
        const hindrance = hindranceOf(deps, job);
        return expire(
          edit,
          targets,
          job,
          hindrance?.reason === 'MONTHLY_LIMIT_REACHED' ? hindrance.message : '',
        );
      },
      endMissed: (edit, steadyForMs) => endMissed(deps, edit, steadyForMs),
    });
  }

  run(signal: AbortSignal): Promise<void> {
    this.#deps.executor.onChange((tenant) => {
      const tenancy = this.#waiting.get(tenant);
      if (tenancy === undefined) return;
      this.#waiting.delete(tenant);
      this.#worker.wake(tenancy);
    }, signal);
    return this.#worker.run(signal);
  }

  /** Resolves when no job runs here, and every outcome is stored. */
  idle(): Promise<void> {
    return this.#worker.idle();
  }

  /** Each function's jobs take part of the room that the others' have left, so together they never take it all. */
  #concurrencyOf(lane: Lane, others: readonly Lane[]): number {
    const { executor, targets } = this.#deps;
    const target = targets.of(destinationOf(lane));
    this.#waiting.set(lane.tenant, lane.tenancy);
    if (!target || target.tenant.suspended) return 0;
    let taken = 0;
    for (const other of others) {
      const fn = targets.of(destinationOf(other))?.fn;
      if (fn) taken += executor.shareOf(target.tenant, fn, other.running);
    }
    return concurrencyWithin(executor.capacityOf(target.tenant, target.fn, taken), jobPolicyOf(target.fn));
  }

  async #attempt(job: Job, request: JobRequest, signal: AbortSignal): Promise<Outcome> {
    const { targets, invoker } = this.#deps;
    const tenant = targets.of(job)?.tenant;
    if (!tenant) return { kind: 'unsent' };
    const outcome = await attempt(invoker, tenant, job, request, signal);
    // A tenant that is suspended or retired loses its instances, with the calls that they have.
    const wasCut =
      outcome.kind === 'failed' && !outcome.answer && targets.of(job)?.tenant.suspended !== false;
    return wasCut
      ? { kind: 'interrupted', error: 'The tenant or the function was stopped during the attempt.' }
      : outcome;
  }
}
