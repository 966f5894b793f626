// Why a queued job has not started.
import type { Meters } from '../calls/meters.ts';
import type { Executor } from '../executor/index.ts';
import type { Job } from '../history/queue/job.ts';
import { concurrencyWithin, jobPolicyOf } from './policy.ts';
import type { Destination, Targets } from './targets.ts';

export type WaitReason =
  | 'NOT_DUE'
  | 'TENANT_SUSPENDED'
  | 'TENANT_NOT_SERVED'
  | 'MONTHLY_LIMIT_REACHED'
  | 'FUNCTION_BUILDING'
  | 'FUNCTION_BROKEN'
  | 'NO_INSTANCE'
  | 'PREVIOUS_RUN_UNFINISHED'
  | 'TURN';

export interface Wait {
  readonly reason: WaitReason;
  readonly message: string;
}

export interface WaitDeps {
  readonly targets: Targets;
  readonly meters: Pick<Meters, 'of'>;
  readonly executor: Pick<Executor, 'capacityOf' | 'servingHealthOf' | 'servingRecordOf'>;
}

const notServed: Wait = { reason: 'TENANT_NOT_SERVED', message: 'The tenant is retired, or not yet served.' };

/** What keeps every job of a function from running, as opposed to other work that is ahead of them. */
export function hindranceOf(
  { targets, executor, meters }: WaitDeps,
  destination: Destination,
): Wait | undefined {
  const target = targets.of(destination);
  if (!target) return notServed;
  const { tenant, fn } = target;
  if (tenant.suspended) return { reason: 'TENANT_SUSPENDED', message: 'The tenant is suspended.' };
  if (meters.of(tenant)?.hasSpentMonth())
    return {
      reason: 'MONTHLY_LIMIT_REACHED',
      message: 'The tenant has reached its limit of calls for this month.',
    };
  const { status, message = '', failedSpecHash } = executor.servingHealthOf(tenant, fn);
  if (status === 'BUILDING') return { reason: 'FUNCTION_BUILDING', message: 'The function is being built.' };
  // Code that fails to load is called all the same, and uses up attempts.
  if (status === 'READY' || failedSpecHash)
    return executor.capacityOf(tenant, fn) > 0 ? undefined : notServed;
  // The lines after the first are a build's log.
  const cause = message.slice(0, 500).split('\n')[0];
  return executor.servingRecordOf(tenant, fn).specHash === undefined
    ? { reason: 'FUNCTION_BROKEN', message: `The function cannot run. ${cause}` }
    : { reason: 'NO_INSTANCE', message: `No instance of the function can be started. ${cause}` };
}

export function waitOf(deps: WaitDeps, job: Job, now: number): Wait | undefined {
  if (job.status !== 'QUEUED') return undefined;
  if (job.dueAt > now) return { reason: 'NOT_DUE', message: 'It is not due yet.' };
  const [target, hindrance] = [deps.targets.of(job), hindranceOf(deps, job)];
  if (hindrance || !target) return hindrance;
  if (job.isHeld)
    return { reason: 'PREVIOUS_RUN_UNFINISHED', message: 'An earlier run of its schedule has not ended.' };
  const most = concurrencyWithin(deps.executor.capacityOf(target.tenant, target.fn), jobPolicyOf(target.fn));
  return {
    reason: 'TURN',
    message: `It waits for its turn. The function's jobs run at most ${most} at a time.`,
  };
}
