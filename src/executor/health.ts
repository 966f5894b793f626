import { functionMarks, type Rollout } from '../cluster/annotations.ts';
import type { Package } from '../cluster/fission.ts';
import { buildStatusOf, hasContent, isBuilding, isRunnable } from '../cluster/packages.ts';
import { exceedsMemory, statedMemoryOf } from '../workloads/caps.ts';
import { givenResources } from '../workloads/function-settings.ts';
import { type Deployable, type Instances, WorkloadError } from '../workloads/index.ts';
import type { FunctionRunner } from './function-runner.ts';
import { buildFailureOf, type Unresolved } from './resolver.ts';
import type { Verdict } from './trial.ts';

export const functionStatuses = ['BUILDING', 'READY', 'FAILED'] as const;
export type FunctionStatus = (typeof functionStatuses)[number];

export interface FunctionHealth {
  readonly status: FunctionStatus;
  readonly message?: string | undefined;
  /** Set when the code itself failed to load. That verdict is stored, and outlasts a restart. */
  readonly failedSpecHash?: string;
}

export interface RolloutState {
  readonly rollout: Rollout;
  readonly pkg: Package | undefined;
  readonly verdict: Verdict;
  /** Whether it would replace the code that serves, and not only check that. */
  readonly isNewCode: boolean;
}

const previousServes = 'The previous code is still served.';

/** How the revision that serves is doing, whatever is to follow it. */
export function servingHealthOf(
  resolved: Deployable | Unresolved,
  runner: FunctionRunner | undefined,
  instances: Instances,
): FunctionHealth {
  if ('problem' in resolved)
    return { status: resolved.building ? 'BUILDING' : 'FAILED', message: resolved.problem };
  const { fn, environment, specHash } = resolved;
  const warning = sentences(...capNotesOf(resolved), instances.warningOf(resolved) ?? '');
  const ready = { status: 'READY', message: warning || undefined } as const;
  if (runner?.slots.some((slot) => slot.instance.specHash === specHash)) return ready;

  const failure = runner?.failure;
  if (failure instanceof WorkloadError && failure.stage === 'load') {
    return { status: 'FAILED', message: failure.message, failedSpecHash: specHash };
  }
  // With resources of its own, a pooled function can be refused a pod while its pool is well.
  const isRefused =
    failure instanceof WorkloadError && failure.stage === 'start' && failure.passing !== 'outage';
  const refusal = isRefused && givenResources(fn.spec.resources) ? failure : undefined;
  const problem = runner?.service
    ? failure
    : (refusal ?? (environment && instances.poolProblem(environment)));
  if (problem) return { status: 'FAILED', message: problem.message };
  if (functionMarks.read(fn, 'failedSpecHash') === specHash) {
    return { status: 'FAILED', message: functionMarks.read(fn, 'lastError'), failedSpecHash: specHash };
  }
  return ready;
}

/** What it asks for and does not get. A default that is lowered needs no word. */
function capNotesOf({ fn, environment, caps }: Deployable): string[] {
  const { memoryMiB, timeoutSeconds: most } = caps;
  const notes: string[] = [];
  const memory = memoryMiB === undefined ? undefined : statedMemoryOf(fn, environment);
  if (exceedsMemory(memory, caps))
    notes.push(`Its memory of ${memory} is held to the tenant's limit of ${memoryMiB} MiB.`);
  if (most === undefined) return notes;
  const stated = {
    timeout: fn.spec.functionTimeout,
    'stream timeout': functionMarks.read(fn, 'streamSeconds'),
  };
  for (const [what, seconds = 0] of Object.entries(stated))
    if (seconds > most) notes.push(`Its ${what} of ${seconds} s is held to the tenant's limit of ${most} s.`);
  return notes;
}

/** What a build means for a function that has a result to serve, be that the latest or an earlier one. */
export function builtHealthOf({ fn, pkg }: Deployable): FunctionHealth | undefined {
  if (!pkg) return undefined;
  // The route follows the code in a write of its own, and whoever waits for the build reads the URL next.
  const lacksRoute = hasContent(pkg.spec.source) && functionMarks.has(fn, 'pendingRoute');
  return (
    buildHealthOf(pkg, previousServes) ??
    (lacksRoute ? { status: 'BUILDING', message: 'Its route is being changed.' } : undefined)
  );
}

/** What a rollout adds to the health of the revision that serves, if anything. */
export function rolloutHealthOf(
  { rollout, pkg, verdict, isNewCode }: RolloutState,
  serving: FunctionHealth,
): FunctionHealth | undefined {
  const meanwhile = isNewCode && serving.status === 'READY' ? previousServes : '';
  if (rollout.error !== undefined) return { status: 'FAILED', message: sentences(meanwhile, rollout.error) };
  if (pkg && !isRunnable(pkg)) return buildHealthOf(pkg, meanwhile);
  if (verdict.state === 'blocked')
    return { ...serving, message: `Revision ${rollout.revision} waits for an instance. ${verdict.message}` };
  // Whoever waits for a build to end expects the next call to see its result.
  const followsBuild = hasContent(pkg?.spec.source) && !rollout.canary?.since;
  return followsBuild
    ? { status: 'BUILDING', message: sentences('Its code is being checked.', meanwhile) }
    : undefined;
}

function buildHealthOf(pkg: Package, meanwhile: string): FunctionHealth | undefined {
  if (buildStatusOf(pkg) === 'failed')
    return { status: 'FAILED', message: sentences(meanwhile, buildFailureOf(pkg)) };
  return isBuilding(pkg)
    ? { status: 'BUILDING', message: sentences('Its package is being built.', meanwhile) }
    : undefined;
}

const sentences = (...parts: string[]): string => parts.join(' ').trim();
