// What an update asks of a function's code and memory, and the patch that starts that.
import { isDeepStrictEqual } from 'node:util';
import type { Removals, Revision, Rollout, RouteChange } from '../../cluster/annotations.ts';
import type { FissionFunction } from '../../cluster/fission.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import { activeNumberOf, highestNumberOf, liveRolloutOf, rolloutOf } from '../../cluster/revisions.ts';
import type { CodeDeps, VettedCode } from '../../code/code-input.ts';
import { applyMergePatch, combinedPatch, type MergePatch } from '../../lib/merge-patch.ts';
import { memoryLimitIn } from '../../workloads/memory-limit.ts';
import { removalsAfter } from '../configuration/function-configuration.ts';
import { imageIn, podSpecAfter } from '../container-image.ts';
import { changesImage, type FunctionUpdate } from '../function-input.ts';
import { memoryPatch } from '../memory.ts';
import { combinedRoute, outcomeOf, pendingRoutePatch, routeChangeIn } from '../routes/route-change.ts';
import { usualRules } from './canary.ts';
import { chosenAfter, entrypointAfter } from './code-update.ts';
import { createPackage, holdsCode, markIfHolding, type PackageDeps } from './package-writer.ts';
import { canRun, failureOf, packageOf, revisionsOf, wantedRevision } from './revisions.ts';
import type { RolloutDeps } from './rollout-step.ts';
import { changesNothing, memoryOf, rolloutPatch, specOf, startingPatch } from './rollouts.ts';

export type DeployDeps = PackageDeps & RolloutDeps & CodeDeps;

export interface Deploy {
  readonly tenant: NamespaceId;
  readonly fn: FissionFunction;
  readonly changes: FunctionUpdate;
  readonly code: VettedCode | undefined;
  readonly author: string;
}

/** Stores any new code. Resolves to the patch for the update's revision, its memory and its route. */
export async function deployingPatch(deps: DeployDeps, deploy: Deploy): Promise<MergePatch<FissionFunction>> {
  const { caches } = deps;
  const { fn, changes } = deploy;
  const [route, former] = [routeChangeIn(changes), liveRolloutOf(fn)];
  const active = revisionsOf(caches, fn).find(({ number }) => number === activeNumberOf(fn));
  const serves = active !== undefined && canRun(caches, fn, active);
  // With too little memory the code that serves would not load, and with too much it would get no pod.
  const checksMemory = serves && changes.check !== false && asksOtherMemory(deploy);
  const asked = await targetOf(deps, deploy);
  const target = asked?.revision ?? (checksMemory ? wantedRevision(caches, fn, liveRolloutOf) : undefined);
  const resizing = memoryPatch(fn.spec.resources, changes.memory ?? memoryOf(former));
  const last = rolloutOf(fn);
  const removals = removalsAfter(fn, changes, last?.removals);
  if (!target) {
    const resizesNow = changes.memory !== undefined && (!serves || changes.check === false);
    const amended = last && {
      ...last,
      spec: resizesNow ? { ...last.spec, resources: undefined } : last.spec,
      route: former?.route && route ? combinedRoute(former.route, route) : last.route,
      removals: last.removals && removals,
    };
    const rest = combinedPatch(amended ? rolloutPatch(amended) : {}, pendingRoutePatch(caches, fn, route));
    return resizesNow ? combinedPatch(rest, { spec: { resources: resizing } }) : rest;
  }

  const continued = former?.revision === target.number ? former : undefined;
  const hasRival = serves && active.number !== target.number;
  // The same code again, as with a new variable, must not promote its canary.
  const canary = changes.canary ? { ...usualRules, ...changes.canary } : continued?.canary;
  const starting = startingPatch(caches, fn, target, {
    unchecked: changes.check === false || undefined,
    borrowed: asked?.isBorrowed || undefined,
    canary: hasRival && canary && changes.check !== false ? { ...canary, since: undefined } : undefined,
    route: combinedRoute(continued?.route, route),
    resources: resizing && (applyMergePatch(fn.spec.resources, resizing) as Rollout['spec']['resources']),
    removals: changesNothing(fn, { spec: specOf(caches, fn, target) }) ? undefined : removals,
  });
  // New code that is meant to be private must never be on a public route, and closing one cannot wait.
  const closes = route?.public === false && (!route.replace || outcomeOf(caches, fn, route).before);
  const closing: RouteChange | undefined = closes ? { public: false } : undefined;
  return combinedPatch(starting, pendingRoutePatch(caches, fn, closing));
}

function asksOtherMemory({ fn, changes: { memory } }: Deploy): boolean {
  const wanted = memoryOf(liveRolloutOf(fn)) ?? memoryLimitIn(fn.spec.resources) ?? '';
  return memory !== undefined && memory !== wanted;
}

/** What an update leaves to the code that serves, because it has started a rollout that takes it away. */
export function heldRemovals(before: FissionFunction, after: FissionFunction): Removals | undefined {
  const rollout = rolloutOf(after);
  return rollout?.id === rolloutOf(before)?.id ? undefined : rollout?.removals;
}

interface Target {
  readonly revision: Revision;
  readonly isBorrowed?: boolean;
}

/** The revision that the update wants checked and served, if it asks for one. */
async function targetOf(deps: DeployDeps, deploy: Deploy): Promise<Target | undefined> {
  const { caches, clock } = deps;
  const { tenant, fn, changes, code, author } = deploy;
  const entrypoint = code?.entrypoint ?? entrypointAfter(caches, fn, changes);
  // A change that brings no code of its own must not bring back a revision that has failed.
  const wanted = wantedRevision(caches, fn, liveRolloutOf);
  const fresh = {
    number: highestNumberOf(fn) + 1,
    entrypoint,
    author,
    at: new Date(clock.now()).toISOString(),
  };
  const chosen = chosenAfter(changes, wantedRevision(caches, fn));
  if (code) {
    const candidates = reusable(deps, deploy).filter((each) => each.entrypoint === entrypoint);
    for (const each of candidates) await markIfHolding(deps, tenant, packageOf(caches, fn, each), code);
    const same = candidates.find((each) => holdsCode(packageOf(caches, fn, each), code));
    if (same) return { revision: { ...same, chosen } };
    const { name, isBorrowed } = await createPackage(deps, tenant, fn, code);
    return { revision: { ...fresh, package: name, chosen }, isBorrowed };
  }
  if (changesImage(changes)) {
    const { name } = fn.metadata;
    const image = imageIn(
      podSpecAfter(name, podSpecAfter(name, fn.spec.podspec, wanted?.image ?? {}), changes),
    );
    const same = reusable(deps, deploy).find((each) => isDeepStrictEqual(each.image, image));
    if (!same) return { revision: { ...fresh, package: '', image } };
    // A form sends the image along with any setting, and must not disturb a rollout by that.
    return same.number === wanted?.number && !changes.canary && changes.check === undefined
      ? undefined
      : { revision: same };
  }
  const isChanged = changes.entrypoint !== undefined && wanted?.entrypoint !== entrypoint;
  return wanted && isChanged ? { revision: { ...wanted, entrypoint, chosen } } : undefined;
}

/** The same code again makes no revision, unless the one that has it has failed: its stored code may be at fault. */
function reusable({ caches, executor }: DeployDeps, { tenant, fn }: Deploy): Revision[] {
  const active =
    executor.servingRecordOf(tenant, fn).loadError === undefined ? activeNumberOf(fn) : undefined;
  return revisionsOf(caches, fn).filter(
    (each) => [liveRolloutOf(fn)?.revision, active].includes(each.number) && !failureOf(caches, fn, each),
  );
}
