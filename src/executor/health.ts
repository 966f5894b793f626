import { functionMarks } from '../cluster/annotations.ts';
import type { Package } from '../cluster/fission.ts';
import { buildStatusOf, isBuilding, isRunnable } from '../cluster/packages.ts';
import { type Deployable, type Instances, WorkloadError } from '../workloads/index.ts';
import type { FunctionRunner } from './function-runner.ts';
import { buildFailureOf, type Unresolved } from './resolver.ts';

export const functionStatuses = ['BUILDING', 'READY', 'FAILED'] as const;
export type FunctionStatus = (typeof functionStatuses)[number];

export interface FunctionHealth {
  readonly status: FunctionStatus;
  readonly message?: string | undefined;
  /** Set when the code itself failed to load. That verdict is stored, and outlasts a restart. */
  readonly failedSpecHash?: string;
}

/** What a build means for a function that has code to serve meanwhile. `next` is an update's package. */
export function buildHealthOf(
  active: Package | undefined,
  next: Package | undefined,
): FunctionHealth | undefined {
  const pkg = next ?? active;
  if (!pkg || !isRunnable(active)) return undefined;
  const serving = 'The previous code is still served.';
  if (buildStatusOf(pkg) === 'failed')
    return { status: 'FAILED', message: `${serving} ${buildFailureOf(pkg)}` };
  return next || isBuilding(pkg)
    ? { status: 'BUILDING', message: `Its package is being built. ${serving}` }
    : undefined;
}

export function healthOf(
  resolved: Deployable | Unresolved,
  runner: FunctionRunner | undefined,
  instances: Instances,
): FunctionHealth {
  if ('problem' in resolved)
    return { status: resolved.building ? 'BUILDING' : 'FAILED', message: resolved.problem };
  const { fn, environment, specHash } = resolved;
  const ready = { status: 'READY', message: instances.warningOf(resolved) } as const;
  if (runner?.slots.some((slot) => slot.instance.specHash === specHash)) return ready;

  const failure = runner?.failure;
  if (failure instanceof WorkloadError && failure.stage === 'load') {
    return { status: 'FAILED', message: failure.message, failedSpecHash: specHash };
  }
  const problem = runner?.service ? failure : environment && instances.poolProblem(environment);
  if (problem) return { status: 'FAILED', message: problem.message };
  if (functionMarks.read(fn, 'failedSpecHash') === specHash) {
    return { status: 'FAILED', message: functionMarks.read(fn, 'lastError'), failedSpecHash: specHash };
  }
  return ready;
}
