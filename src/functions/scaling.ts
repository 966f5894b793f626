import type { FissionFunction } from '../cluster/fission.ts';
import type { Draft } from '../cluster/objects.ts';
import { applyMergePatch, type MergePatch } from '../lib/merge-patch.ts';
import { Problems } from '../lib/refusal.ts';
import { type ExecutorType, settingsOf } from '../workloads/function-settings.ts';

/** How a function's instances come and go. A field that is left out stays as it is. */
export interface ScalingChanges {
  readonly executor?: ExecutorType;
  readonly requestsPerInstance?: number;
  readonly minInstances?: number;
  readonly maxInstances?: number;
  readonly idleSeconds?: number;
  readonly onceOnly?: boolean;
  readonly targetCpuPercent?: number;
}

type Spec = FissionFunction['spec'];

export function collectScalingProblems(problems: Problems, changes: ScalingChanges): void {
  problems.requireWithin('requestsPerInstance', changes.requestsPerInstance, 1, 10_000);
  problems.requireWithin('minInstances', changes.minInstances, 0, 100);
  problems.requireWithin('maxInstances', changes.maxInstances, 1, 10_000);
  problems.requireWithin('idleSeconds', changes.idleSeconds, 0, 30 * 86_400);
  problems.requireWithin('targetCpuPercent', changes.targetCpuPercent, 1, 99);
}

/**
 * The patch for these changes; refuses those that do not fit the rest of the spec. Fission has a pair
 * of limits for pools and another for services. Both are written, so that they survive a change of executor.
 */
export function scalingPatch(
  { metadata, spec }: Draft<FissionFunction>,
  changes: ScalingChanges,
): MergePatch<Spec> {
  const { executor, minInstances, maxInstances, onceOnly, targetCpuPercent } = changes;
  const patch = {
    requestsPerPod: changes.requestsPerInstance,
    idletimeout: changes.idleSeconds,
    retainPods: minInstances,
    concurrency: maxInstances,
    onceOnly,
    InvokeStrategy: {
      ExecutionStrategy: {
        ExecutorType: executor,
        MinScale: minInstances,
        MaxScale: maxInstances,
        TargetCPUPercent: targetCpuPercent,
      },
    },
  };
  const next = applyMergePatch(spec, patch) as Spec;
  const settings = settingsOf({ metadata, spec: next });
  const pooled = settings.executor === 'poolmgr';
  const chosenMax = pooled ? next.concurrency : next.InvokeStrategy.ExecutionStrategy?.MaxScale;

  const problems = new Problems();
  if (onceOnly && !pooled) problems.add('onceOnly', 'onceOnly is only for the POOLMGR executor.');
  if (targetCpuPercent && pooled)
    problems.add('targetCpuPercent', 'targetCpuPercent is not for the POOLMGR executor.');
  if (chosenMax && settings.minInstances > chosenMax) {
    const field = minInstances === undefined ? 'maxInstances' : 'minInstances';
    problems.add(
      field,
      `minInstances (${settings.minInstances}) cannot be above maxInstances (${chosenMax}).`,
    );
  }
  problems.throwIfAny();
  // Fission's webhook wants a service's maximum spelled out.
  if (!pooled) patch.InvokeStrategy.ExecutionStrategy.MaxScale = settings.maxInstances;
  return patch;
}
