import { httpTriggerMarks, type ProvisionalChange } from '../../cluster/annotations.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { FissionFunction, HttpTrigger } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { Draft } from '../../cluster/objects.ts';
import { applyMergePatch, combinedPatch } from '../../lib/merge-patch.ts';
import { refusal } from '../../lib/refusal.ts';
import { compileRoute, sharedMethods } from '../../router/route.ts';
import { createWithinQuota, type QuotaDeps } from '../../tenants/quota-gate.ts';
import { requireFreeName } from '../../tenants/tenant-changes.ts';
import { triggerName } from '../function-objects.ts';
import type { RouteChanges } from './route-input.ts';
import { triggerPatch } from './trigger-objects.ts';

export function pathOfTrigger({ spec }: Pick<HttpTrigger, 'spec'>): string {
  return spec.prefix || spec.relativeurl || '';
}

/** The trigger that counts as a function's route: the one named after it, else any that calls only it. */
export function triggerOf(caches: Caches, { metadata }: FissionFunction): HttpTrigger | undefined {
  const { namespace, name } = metadata;
  const calls = (trigger: HttpTrigger | undefined): boolean => trigger?.spec.functionref.name === name;
  const named = caches.httpTriggers.get(namespace, triggerName(name));
  return calls(named) ? named : caches.httpTriggers.in(namespace).find(calls);
}

/** Refuses a trigger that would take the name or the requests of one that its tenant already has. */
export function requireFreeRoute(caches: Caches, draft: Draft<HttpTrigger>, replaces?: HttpTrigger): void {
  const { namespace, name } = draft.metadata;
  if (!replaces) requireFreeName(caches.httpTriggers, { name: namespace }, name);
  const wanted = compileRoute(draft);
  if ('problem' in wanted) throw refusal('INVALID', wanted.problem, 'route');
  for (const trigger of caches.httpTriggers.in(namespace)) {
    const other = trigger === replaces ? undefined : compileRoute(trigger);
    const shared = other && !('problem' in other) ? sharedMethods(wanted, other) : [];
    if (shared.length === 0) continue;
    const message = `${shared.join(', ')} ${pathOfTrigger(trigger)} is already the route of ${trigger.metadata.name}.`;
    throw refusal('CONFLICT', message, 'route');
  }
}

export async function addTrigger(deps: QuotaDeps, draft: Draft<HttpTrigger>): Promise<HttpTrigger> {
  requireFreeRoute(deps.caches, draft);
  return createWithinQuota(deps, kinds.httpTrigger, draft);
}

/** A change that is not `provisional` itself is made to what its caller saw, and so confirms any that was. */
export async function changeTrigger(
  { cluster, caches }: QuotaDeps,
  trigger: HttpTrigger,
  changes: RouteChanges,
  provisional: ProvisionalChange | null = null,
): Promise<HttpTrigger> {
  const mark = { metadata: { annotations: httpTriggerMarks.write({ provisional }) } };
  const patch = combinedPatch(triggerPatch(trigger, changes), mark);
  requireFreeRoute(caches, applyMergePatch(trigger, patch) as HttpTrigger, trigger);
  return cluster.patch(kinds.httpTrigger, trigger.metadata, patch);
}
