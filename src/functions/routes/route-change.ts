// A change to a function's own route. It is stored on the Function first, and written to the trigger from there.
import { isDeepStrictEqual } from 'node:util';
import { httpMethods } from '../../client/http-methods.ts';
import { functionMarks, type RouteChange } from '../../cluster/annotations.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { FissionFunction, HttpTrigger } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import { deriveName } from '../../cluster/names.ts';
import type { Draft } from '../../cluster/objects.ts';
import { combinedPatch, type MergePatch } from '../../lib/merge-patch.ts';
import { quote, refusal } from '../../lib/refusal.ts';
import { isPublic } from '../../router/route.ts';
import { createWithinQuota, type QuotaDeps, requireRoom } from '../../tenants/quota-gate.ts';
import type { Style } from '../../workloads/styles.ts';
import { patchFunction, patchTrigger, routeIn } from '../changes/writes.ts';
import { madeFor, triggerName, wasMadeFor } from '../function-objects.ts';
import {
  madeTriggerAmong,
  ownTriggerAmong,
  requireFreeRoute,
  requireSoundCors,
  triggersOf,
} from './function-route.ts';
import { triggerAfter, triggerDraft, triggerPatch } from './trigger-objects.ts';

type Fn = Draft<FissionFunction>;

export function routeChangeIn({
  route,
  methods,
  public: isOpen,
  cors,
  replace,
}: RouteChange): RouteChange | undefined {
  const given = Object.entries({
    route,
    methods,
    public: isOpen,
    cors,
    replace: replace || undefined,
  }).filter(([, value]) => value !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

/** One change that does what both do. */
export function combinedRoute(
  first: RouteChange | undefined,
  second: RouteChange | undefined,
): RouteChange | undefined {
  return second?.replace ? second : combinedPatch(first, second);
}

/** HEAD comes with GET. Named, it would reach code that knows only GET, as FastAPI's routes do. */
const everyMethod = httpMethods.filter((method) => method !== 'HEAD');

/** Code of any style but Fission's tells paths and methods apart by itself. */
export function usualRoute(name: string, style: Style = 'fission'): RouteChange {
  return style === 'fission'
    ? { route: `/${name}`, methods: ['GET'] }
    : { route: `/${name}/*`, methods: everyMethod };
}

/** The function's own trigger, if it has one, and what the change makes of that. */
export function outcomeOf(
  caches: Caches,
  fn: Fn,
  change: RouteChange,
): { before?: HttpTrigger; after: Draft<HttpTrigger> } {
  const { namespace, name } = fn.metadata;
  // A new function gets a route of its own, whatever led to its name before it.
  const mayOwn = (trigger: HttpTrigger): boolean =>
    !functionMarks.has(fn, 'creating') || wasMadeFor(trigger, name);
  // Nor may a replacement take over a route that merely leads to the function.
  const ownAmong = change.replace ? madeTriggerAmong : ownTriggerAmong;
  const before = ownAmong(triggersOf(caches, fn).filter(mayOwn), name);
  if (before) return { before, after: triggerAfter(before, change, name) };
  // The usual name may have stayed with a route that now leads elsewhere.
  let free = triggerName(name);
  for (let count = 2; caches.httpTriggers.get(namespace, free); count++)
    free = deriveName(name, 'route', String(count));
  return { after: triggerDraft(madeFor(namespace, name, free), name, change) };
}

/** Refuses a change that cannot be made, or that would leave a function public although it says otherwise. */
export function checkRouteChange(caches: Caches, fn: Fn, change: RouteChange): void {
  const { before, after } = outcomeOf(caches, fn, change);
  if (!before) requireRoom(caches, fn.metadata.namespace, [kinds.httpTrigger]);
  requireFreeRoute(caches, after);
  requireSoundCors(after, change);
  const open =
    change.public === false && !change.replace
      ? triggersOf(caches, fn).filter((each) => each !== before && isPublic(each))
      : [];
  if (open.length === 0) return;
  const names = open.slice(0, 5).map(({ metadata }) => quote(metadata.name));
  const message = `It would stay public through the HTTP trigger ${names.join(' and ')}. Make that private, or delete it.`;
  throw refusal('CONFLICT', message, 'public');
}

/** The patch that has the change made next, together with any that is still pending. */
export function pendingRoutePatch(
  caches: Caches,
  fn: Fn,
  change: RouteChange | undefined,
): MergePatch<FissionFunction> {
  if (!change) return {};
  const pending = functionMarks.read(fn, 'pendingRoute');
  const { before, after } = outcomeOf(caches, fn, change);
  if (!pending && before && isDeepStrictEqual(routeIn(before), routeIn(after))) return {};
  return {
    metadata: { annotations: functionMarks.write({ pendingRoute: combinedRoute(pending, change) }) },
  };
}

export async function writePendingRoute(deps: QuotaDeps, fn: FissionFunction | undefined): Promise<void> {
  if (!fn || !functionMarks.has(fn, 'pendingRoute')) return;
  const change = functionMarks.read(fn, 'pendingRoute') ?? {};
  const { before, after } = outcomeOf(deps.caches, fn, change);
  if (before) await patchTrigger(deps, before, triggerPatch(before, change, fn.metadata.name));
  else await createWithinQuota(deps, kinds.httpTrigger, after);
  const done = functionMarks.write({ pendingRoute: null, creating: null });
  await patchFunction(deps, fn, { metadata: { annotations: done } });
}
