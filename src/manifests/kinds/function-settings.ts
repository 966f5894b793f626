// How a function's settings and own route differ from those that an update with `replace` would leave it with.
import { functionMarks } from '../../cluster/annotations.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { FissionFunction, HttpTrigger, Package } from '../../cluster/fission.ts';
import type { Draft, StringMap } from '../../cluster/objects.ts';
import { liveRolloutOf, removingPatch } from '../../cluster/revisions.ts';
import { namesIn } from '../../functions/configuration/function-configuration.ts';
import type { NewFunction } from '../../functions/function-input.ts';
import { replacingTuning } from '../../functions/replacement.ts';
import { memoryOf } from '../../functions/revisions/rollouts.ts';
import { routeOfRollout } from '../../functions/routes/style-routes.ts';
import { triggerAfter } from '../../functions/routes/trigger-objects.ts';
import { jobPolicyOf } from '../../jobs/policy.ts';
import { applyMergePatch } from '../../lib/merge-patch.ts';
import type { Caps } from '../../workloads/caps.ts';
import { settingsOf } from '../../workloads/function-settings.ts';
import { memoryLimitIn } from '../../workloads/memory-limit.ts';
import { variablesOf } from '../../workloads/variables.ts';
import { asSet, changesBetween, spelledAs } from '../changes.ts';
import type { FieldChange } from '../steps.ts';

type Fn = Draft<FissionFunction>;

export interface WantedSettings {
  readonly input: NewFunction;
  /** The draft of a new function with this input. */
  readonly fresh: Fn;
  readonly variables: StringMap;
}

export const withoutRollout = (fn: FissionFunction): FissionFunction =>
  applyMergePatch(fn, {
    metadata: { annotations: functionMarks.write({ rollout: null }) },
  }) as FissionFunction;

/** With what a rollout that is under way will bring. */
export const comingMemoryOf = (fn: Fn): string | undefined =>
  (memoryOf(liveRolloutOf(fn)) ?? memoryLimitIn(fn.spec.resources)) || undefined;

/** The function's own trigger once the changes that the function holds for it are written. */
export function comingTrigger(caches: Caches, fn: FissionFunction, own: HttpTrigger): Draft<HttpTrigger> {
  const rollout = liveRolloutOf(fn);
  return [functionMarks.read(fn, 'pendingRoute'), rollout && routeOfRollout(caches, fn, rollout)].reduce(
    (trigger, change) => (change ? triggerAfter(trigger, change, fn.metadata.name) : trigger),
    own,
  );
}

export function settingChanges(
  stored: FissionFunction,
  pkg: Package | undefined,
  { input, fresh, variables }: WantedSettings,
  caps: Caps,
): FieldChange[] {
  const rollout = liveRolloutOf(stored);
  const fn = rollout ? (applyMergePatch(stored, removingPatch(stored, rollout)) as Fn) : stored;
  const [after, memory] = [applyMergePatch(fn, replacingTuning(fn, fresh)) as Fn, comingMemoryOf(fn)];
  const now = {
    ...described(fn, pkg, caps),
    environment: fn.spec.environment.name || undefined,
    memory,
    secrets: asSet(namesIn(fn, 'secrets')),
    configMaps: asSet(namesIn(fn, 'configmaps')),
  };
  const will = {
    ...described(after, pkg, caps),
    environment: fresh.spec.environment.name || now.environment,
    memory: spelledAs(memory, input.memory),
    secrets: asSet(input.secrets),
    configMaps: asSet(input.configMaps),
  };
  return [...changesBetween(now, will), ...variableChanges(variablesOf(fn), variables)];
}

/** As in the audit log, their values are left out. They often come from a `.env` file, and a CI job's log is public. */
export function variableChanges(now: StringMap, wanted: StringMap): FieldChange[] {
  return changesBetween(now, wanted, 'variables.').map(({ field, from, to }) => ({
    field,
    from: from === undefined ? undefined : '(a value)',
    to: to === undefined ? undefined : from === undefined ? '(a value)' : '(another value)',
  }));
}

function described(fn: Fn, pkg: Package | undefined, caps: Caps) {
  const { executor, loadTimeoutSeconds: _, holdsToRequests, ...settings } = settingsOf(fn, pkg);
  const { timeoutSeconds, requestsPerInstance } = settings;
  const [cap = timeoutSeconds, expiresAt] = [caps.timeoutSeconds, functionMarks.read(fn, 'expiresAt')];
  return {
    ...settings,
    executor: executor.toUpperCase(),
    timeoutSeconds: cap < timeoutSeconds ? `${timeoutSeconds}, held to ${cap}` : timeoutSeconds,
    requestsPerInstance: holdsToRequests
      ? requestsPerInstance
      : `${requestsPerInstance}, and more if need be`,
    targetCpuPercent: fn.spec.InvokeStrategy.ExecutionStrategy?.TargetCPUPercent || undefined,
    jobSettings: jobPolicyOf(fn),
    ttl: expiresAt && `until ${new Date(expiresAt).toISOString()}`,
  };
}
