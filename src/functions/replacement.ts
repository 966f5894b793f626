// An update with `replace`: what it leaves out returns to what a new function has. Those defaults come from the
// draft of a new function. Fields that only kubectl can set stay.
import { functionMarks } from '../cluster/annotations.ts';
import type { Environment, FissionFunction } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import type { Draft } from '../cluster/objects.ts';
import { type MergePatch, replacingPatch } from '../lib/merge-patch.ts';
import { pick } from '../lib/pick.ts';
import { noSuchObject } from '../tenants/tenant-changes.ts';
import type { Caps } from '../workloads/caps.ts';
import { settingsOf } from '../workloads/function-settings.ts';
import { variablesOf } from '../workloads/variables.ts';
import { imageIn, podSpecAfter } from './container-image.ts';
import type { FunctionUpdate } from './function-input.ts';
import { functionDraft } from './function-objects.ts';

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

/** Gives it the scaling, timeouts, job settings and expiry of a new function with these settings. */
export function replacedTuning(
  fn: Fn,
  changes: FunctionUpdate,
  environment: Draft<Environment> | undefined,
  now: number,
  caps: Caps,
): MergePatch<FissionFunction> {
  const { namespace, name } = fn.metadata;
  if (!environment && settingsOf(fn).executor !== 'container')
    throw noSuchObject(kinds.environment, fn.spec.environment.name, 'environment');
  const fresh = functionDraft(namespace, { ...changes, name }, environment, now, caps);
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
