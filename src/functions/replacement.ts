// An update with `replace`: what it leaves out returns to what a new function has. Those defaults come from the
// draft of a new function. Fields that only kubectl can set stay.
import { functionMarks } from '../cluster/annotations.ts';
import type { FissionFunction } from '../cluster/fission.ts';
import type { Draft } from '../cluster/objects.ts';
import { type MergePatch, replacingPatch } from '../lib/merge-patch.ts';
import { pick } from '../lib/pick.ts';
import { settingsOf } from '../workloads/function-settings.ts';
import { variablesOf } from '../workloads/variables.ts';
import { imageIn, podSpecAfter } from './container-image.ts';
import type { FunctionUpdate } from './function-input.ts';

type Fn = Draft<FissionFunction>;

/** A replacement that says "none" for all that goes with the code, so that those are taken away as in any update. */
export function spelledOut(fn: Fn, changes: FunctionUpdate): FunctionUpdate {
  if (!changes.replace) return changes;
  const { memory = '', secrets = [], configMaps = [], variables = [], buildSecret = '' } = changes;
  const given = new Set(variables.map(({ name }) => name));
  const dropped = Object.keys(variablesOf(fn)).flatMap((name) => (given.has(name) ? [] : { name }));
  const whole = { ...changes, memory, secrets, configMaps, variables: [...dropped, ...variables] };
  if (settingsOf(fn).executor !== 'container') return { ...whole, buildSecret };
  return {
    ...whole,
    ...pick(imageIn(podSpecAfter(fn.metadata.name, undefined, changes)), 'port', 'command'),
  };
}

/** Gives it the scaling, timeouts, job settings and expiry of the draft of a new function. */
export function replacingTuning(fn: Fn, fresh: Fn): MergePatch<FissionFunction> {
  return replacingPatch(tuningIn(fn), tuningIn(fresh)) as MergePatch<FissionFunction>;
}

function tuningIn({ metadata, spec }: Fn): object {
  const { expiresAt, heldRequests, streamSeconds, jobs } = functionMarks.fields;
  const marks = [expiresAt, heldRequests, streamSeconds, jobs].map(({ key }) => key);
  const strategy = spec.InvokeStrategy.ExecutionStrategy ?? {};
  return {
    metadata: { annotations: pick(metadata.annotations ?? {}, ...marks) },
    spec: {
      ...pick(
        spec,
        'functionTimeout',
        'requestsPerPod',
        'idletimeout',
        'retainPods',
        'concurrency',
        'onceOnly',
      ),
      InvokeStrategy: {
        ExecutionStrategy: pick(strategy, 'ExecutorType', 'MinScale', 'MaxScale', 'TargetCPUPercent'),
      },
    },
  };
}
