// What a function's style means for its own route.
import { isDeepStrictEqual } from 'node:util';
import type { Rollout, RouteChange } from '../../cluster/annotations.ts';
import type { Caches } from '../../cluster/caches.ts';
import { type FissionFunction, methodsOf } from '../../cluster/fission.ts';
import type { Draft } from '../../cluster/objects.ts';
import { byTarget } from '../../cluster/references.ts';
import { activeNumberOf, activePackageName, liveRolloutOf } from '../../cluster/revisions.ts';
import { combinedPatch } from '../../lib/merge-patch.ts';
import { Refusal } from '../../lib/refusal.ts';
import { routePrefix } from '../../tenants/logins.ts';
import { type Style, styleOf } from '../../workloads/styles.ts';
import { ownTriggerAmong, triggersOf } from './function-route.ts';
import { checkRouteChange, routeChangeIn, usualRoute } from './route-change.ts';
import { belowPrefix, writtenRoute } from './route-input.ts';

type Fn = Draft<FissionFunction>;

/** The route of a new function, which is the usual one but for what is given. */
export function firstRoute({ metadata }: Fn, given: RouteChange, style: Style = 'fission'): RouteChange {
  const route = style === 'fission' ? given.route : asPrefix(metadata.namespace, given.route);
  return { ...wholeUsualRoute(metadata, style), ...routeChangeIn({ ...given, route }) };
}

/** The change that gives any function the route of a new one. */
export function replacingRoute(fn: Fn, given: RouteChange, style: Style): RouteChange {
  return { public: false, ...firstRoute(fn, given, style), replace: true };
}

/** What an update asks of the function's route. `style` is that of its code, if it brings any. */
export function routeMeant(
  caches: Caches,
  fn: Fn,
  given: RouteChange,
  style = styleIn(caches, fn, liveRolloutOf(fn)),
): RouteChange {
  if (given.replace) return replacingRoute(fn, given, style);
  const { route } = given;
  if (style === 'fission') return { route };
  const own = ownTriggerAmong(triggersOf(caches, fn), fn.metadata.name);
  const isSentBack = own && route === writtenRoute(own) && styleIn(caches, fn) !== 'fission';
  return { route: isSentBack ? route : asPrefix(fn.metadata.namespace, route) };
}

/** The change of route with which a rollout takes over: its own, and any that its style brings along. */
export function routeOfRollout(caches: Caches, fn: Fn, rollout: Rollout): RouteChange | undefined {
  if (rollout.route?.replace) return rollout.route;
  const { metadata } = fn;
  const was = wholeUsualRoute(metadata, styleIn(caches, fn));
  const will = wholeUsualRoute(metadata, styleIn(caches, fn, rollout));
  const own = ownTriggerAmong(triggersOf(caches, fn), metadata.name);
  if (was.route === will.route || !own || byTarget(own).length > 1) return rollout.route;
  if (writtenRoute(own) !== was.route && rollout.route?.route === undefined) return rollout.route;
  const hasUsualMethods = isDeepStrictEqual(new Set(methodsOf(own)), new Set(was.methods));
  const change = combinedPatch<RouteChange | undefined>(
    hasUsualMethods ? will : { route: will.route },
    rollout.route,
  );
  // A rollback is wanted in a hurry, and goes ahead although another trigger has taken that route.
  const isRollback = rollout.revision < activeNumberOf(fn);
  return change && isRollback && !isPossible(caches, fn, change) ? rollout.route : change;
}

function isPossible(caches: Caches, fn: Fn, change: RouteChange): boolean {
  try {
    checkRouteChange(caches, fn, change);
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** Of the rollout's code, or else of the code that serves. */
function styleIn(caches: Caches, fn: Fn, rollout?: Rollout): Style {
  const name = rollout?.spec.package?.packageref.name ?? activePackageName(fn);
  return styleOf(caches.packages.get(fn.metadata.namespace, name ?? ''));
}

/** Spelled out, or a function that is named as its tenant is would get all of the tenant's paths. */
function wholeUsualRoute({ namespace, name }: Fn['metadata'], style: Style): RouteChange {
  const { route, methods } = usualRoute(name, style);
  return { route: routePrefix(namespace) + route, methods };
}

function asPrefix(namespace: string, route: string | undefined): string | undefined {
  if (route === undefined || /[{*]/.test(route)) return route;
  return `${belowPrefix(namespace, route).replace(/\/$/, '')}/*`;
}
