// An update's change of route. It is written before the Function, with what it replaces, and stands only
// if the Function then comes to name it. So no crash leaves a new route on the old code.
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { functionMarks, httpTriggerMarks, type ProvisionalChange } from '../../cluster/annotations.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { FissionFunction, HttpTrigger } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { Draft } from '../../cluster/objects.ts';
import { applyMergePatch, type MergePatch, replacingPatch } from '../../lib/merge-patch.ts';
import type { QuotaDeps } from '../../tenants/quota-gate.ts';
import type { FunctionChanges } from '../function-input.ts';
import { functionTriggerDraft } from '../function-objects.ts';
import { addTrigger, changeTrigger, triggerOf } from './function-route.ts';
import { triggerPatch } from './trigger-objects.ts';

type Route = NonNullable<ProvisionalChange['before']>;

const routeOf = (trigger: Draft<HttpTrigger>): Route => ({
  visibility: httpTriggerMarks.read(trigger, 'visibility'),
  spec: { ...trigger.spec },
});

/** Changes the function's route, if asked to. Resolves to the patch of the Function that makes that count. */
export async function changeRoute(
  deps: QuotaDeps,
  fn: FissionFunction,
  changes: FunctionChanges,
): Promise<MergePatch<FissionFunction>> {
  if (changes.route === undefined && changes.methods === undefined && changes.public === undefined) return {};
  const trigger = triggerOf(deps.caches, fn);
  const change: ProvisionalChange = { id: randomUUID(), before: trigger && routeOf(trigger) };
  if (trigger) {
    const after = applyMergePatch(trigger, triggerPatch(trigger, changes)) as HttpTrigger;
    if (isDeepStrictEqual(routeOf(after), change.before)) return {};
    await changeTrigger(deps, trigger, changes, change);
  } else {
    const draft = functionTriggerDraft(fn.metadata.namespace, fn.metadata.name, changes);
    const mark = { metadata: { annotations: httpTriggerMarks.write({ provisional: change }) } };
    await addTrigger(deps, applyMergePatch(draft, mark) as typeof draft);
  }
  return { metadata: { annotations: functionMarks.write({ routeChange: change.id }) } };
}

export const isProvisional = (trigger: HttpTrigger): boolean => httpTriggerMarks.has(trigger, 'provisional');

/** Confirms the trigger's provisional change if the function names it, and otherwise undoes it. */
export async function settleRoute(
  cluster: CachedCluster,
  trigger: HttpTrigger,
  fn: FissionFunction | undefined,
): Promise<void> {
  const change = httpTriggerMarks.read(trigger, 'provisional');
  const stands = !change || (fn && functionMarks.read(fn, 'routeChange') === change.id);
  const route = stands ? routeOf(trigger) : change.before;
  if (!route) return void (await cluster.delete(kinds.httpTrigger, trigger.metadata));
  await cluster.patch(kinds.httpTrigger, trigger.metadata, {
    metadata: {
      resourceVersion: trigger.metadata.resourceVersion,
      annotations: httpTriggerMarks.write({ provisional: null, visibility: route.visibility ?? null }),
    },
    spec: replacingPatch(trigger.spec, route.spec) as MergePatch<HttpTrigger['spec']>,
  });
}
