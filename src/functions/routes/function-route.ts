import type { Caches } from '../../cluster/caches.ts';
import { type FissionFunction, type HttpTrigger, weightsOf } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { Draft } from '../../cluster/objects.ts';
import { byTarget } from '../../cluster/references.ts';
import { refusal } from '../../lib/refusal.ts';
import { corsConfigOf, corsProblem } from '../../router/cors.ts';
import { compileRoute, sharedMethods } from '../../router/route.ts';
import { byName } from '../../tenants/catalog.ts';
import { patchTrigger, type Store } from '../changes/writes.ts';
import { triggerName, wasMadeFor } from '../function-objects.ts';
import type { RouteChanges } from './route-input.ts';
import { triggerPatch } from './trigger-objects.ts';

export function pathOfTrigger({ spec }: Pick<HttpTrigger, 'spec'>): string {
  return spec.prefix || spec.relativeurl || '';
}

/** Every trigger that leads to the function, in order of name. */
export function triggersOf(caches: Caches, { metadata }: Draft<FissionFunction>): HttpTrigger[] {
  return caches.httpTriggers.find(metadata.namespace, byTarget, metadata.name).sort(byName);
}

/** Of those, the one that counts as its route: that which is named after it or was made for it, else any that calls only it. */
export function ownTriggerAmong(triggers: readonly HttpTrigger[], name: string): HttpTrigger | undefined {
  return madeTriggerAmong(triggers, name) ?? triggers.find((trigger) => byTarget(trigger).length === 1);
}

/** The one that is named after the function, or was made for it. */
export function madeTriggerAmong(triggers: readonly HttpTrigger[], name: string): HttpTrigger | undefined {
  return (
    triggers.find((trigger) => trigger.metadata.name === triggerName(name)) ??
    triggers.find((trigger) => wasMadeFor(trigger, name))
  );
}

function byShape(trigger: HttpTrigger): string[] {
  const route = compileRoute(trigger);
  return 'problem' in route ? [] : [route.pattern.shape];
}

/** Refuses a trigger that would take the requests of another that its tenant has. */
export function requireFreeRoute(caches: Caches, draft: Draft<HttpTrigger>): void {
  const { namespace, name } = draft.metadata;
  const wanted = compileRoute(draft);
  if ('problem' in wanted) throw refusal('INVALID', wanted.problem, 'route');
  for (const trigger of caches.httpTriggers.find(namespace, byShape, wanted.pattern.shape)) {
    const clash = trigger.metadata.name === name ? undefined : clashOf(draft, trigger);
    if (clash) throw refusal('CONFLICT', clash, 'route');
  }
}

/** Says which of the holder's requests the draft would take, if it would take any. */
export function clashOf(draft: Draft<HttpTrigger>, holder: Draft<HttpTrigger>): string | undefined {
  const [wanted, held] = [compileRoute(draft), compileRoute(holder)];
  const shared = 'problem' in wanted || 'problem' in held ? [] : sharedMethods(wanted, held);
  if (shared.length === 0) return undefined;
  return `${shared.join(', ')} ${pathOfTrigger(holder)} is already the route of ${holder.metadata.name}.`;
}

/** Refuses a change of CORS that is wrong together with what the trigger had before. */
export function requireSoundCors(after: Draft<HttpTrigger>, { cors }: RouteChanges): void {
  const config = cors && corsConfigOf(after);
  if (!config) return;
  const problem = config.allowOrigins?.length ? corsProblem(config) : 'Give the origins that CORS allows.';
  if (problem) throw refusal('INVALID', problem, 'cors');
}

/** Gives the function's share of a route to the others, or deletes the route if it has no other. */
export async function takeOutOfRoute(store: Store, trigger: HttpTrigger, name: string): Promise<void> {
  const others = weightsOf(trigger.spec.functionref).filter(([other]) => other !== name);
  if (others.length === 0) await store.cluster.delete(kinds.httpTrigger, trigger.metadata);
  else await patchTrigger(store, trigger, triggerPatch(trigger, { functions: scaledTo100(others) }));
}

/** Whole weights in the same proportions, or equal ones if none had any. */
function scaledTo100(weights: ReadonlyArray<[string, number]>): Array<{ name: string; weight: number }> {
  const hasAny = weights.some(([, weight]) => weight > 0);
  const shares = weights.map(([name, weight]) => ({ name, share: hasAny ? Math.max(0, weight) : 1 }));
  const total = shares.reduce((sum, { share }) => sum + share, 0);
  let [sharesSoFar, given] = [0, 0];
  // Rounding the running sum, and not each weight, makes them add up.
  return shares.map(({ name, share }) => {
    sharesSoFar += share;
    const weight = Math.round((100 * sharesSoFar) / total) - given;
    given += weight;
    return { name, weight };
  });
}
