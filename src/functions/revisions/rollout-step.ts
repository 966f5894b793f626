import { fitted } from '../../cluster/annotation-writer.ts';
import { functionMarks, type Rollout } from '../../cluster/annotations.ts';
import type { FissionFunction } from '../../cluster/fission.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import { isRunnable, isUnbuilt } from '../../cluster/packages.ts';
import { activeNumberOf, activePackageName, liveRolloutOf } from '../../cluster/revisions.ts';
import type { Executor } from '../../executor/index.ts';
import { buildFailureOf } from '../../executor/resolver.ts';
import { combinedPatch } from '../../lib/merge-patch.ts';
import { quote, Refusal, refusal, type UserErrorCode } from '../../lib/refusal.ts';
import type { QuotaDeps } from '../../tenants/quota-gate.ts';
import { patchFunction, refreshed } from '../changes/writes.ts';
import { checkRouteChange, pendingRoutePatch } from '../routes/route-change.ts';
import { routeOfRollout } from '../routes/style-routes.ts';
import { changesNothing, failingPatch, provingPatch, rolloutPatch, switchingPatch } from './rollouts.ts';

export interface RolloutDeps extends QuotaDeps {
  readonly executor: Pick<Executor, 'verdictOn' | 'servingRecordOf' | 'onChange'>;
}

/** What a rollout's caller hears. With no error it has taken over, or waits for something that takes long. */
export interface Conclusion {
  readonly error?: unknown;
}

/** A revision that was stored, and then did not take over. */
export class RolloutFailure extends Refusal {}

/** Takes the function's rollout as far as it can go now. Resolves to nothing while its check is running. */
export async function advanceRollout(
  deps: RolloutDeps,
  tenant: NamespaceId,
  fn: FissionFunction,
  isAwaited: boolean,
): Promise<Conclusion | undefined> {
  const { cluster, caches, executor, clock } = deps;
  const proving = provingPatch(caches, fn, executor.servingRecordOf(tenant, fn));
  if (proving) return advanceRollout(deps, tenant, await patchFunction(deps, fn, proving), isAwaited);
  const rollout = liveRolloutOf(fn);
  if (!rollout) return {};
  const subject = rollout.revision === activeNumberOf(fn) ? 'The function' : `Revision ${rollout.revision}`;
  async function fail(code: UserErrorCode, message: string, failed: Rollout): Promise<Conclusion> {
    await patchFunction(deps, fn, failingPatch(caches, fn, failed, message, isAwaited));
    return { error: new RolloutFailure([{ code, message }]) };
  }

  // A first revision that is still being built has no calls to protect, and its build would hold up this one's.
  const active = caches.packages.get(tenant.name, activePackageName(fn) ?? '');
  if (isAwaited && active && isUnbuilt(active) && rollout.revision !== activeNumberOf(fn)) {
    const early = switchingPatch(caches, fn, rollout, executor.servingRecordOf(tenant, fn), clock.now());
    const routed = { ...rollout, route: routeOfRollout(caches, fn, rollout) };
    const switched = await patchFunction(deps, fn, combinedPatch(early, rolloutPatch(routed)));
    return advanceRollout(deps, tenant, switched, isAwaited);
  }

  const name = rollout.spec.package?.packageref.name;
  if (name) {
    const ref = { namespace: tenant.name, name };
    const pkg = caches.packages.get(tenant.name, name) ?? (await refreshed(cluster, caches.packages, ref));
    if (!pkg)
      return fail('CONFLICT', `${subject} has lost its package ${quote(name)}. Deploy it again.`, rollout);
    // Any other rollout stays, so that a new build of its package can still take over.
    if (rollout.canary && !isRunnable(pkg) && !isUnbuilt(pkg))
      return fail('INVALID', buildFailureOf(pkg), rollout);
    if (!isRunnable(pkg)) return {};
  }

  const verdict = rollout.unchecked ? ({ state: 'loaded' } as const) : executor.verdictOn(tenant, fn);
  switch (verdict.state) {
    case 'waiting':
      return undefined;
    case 'blocked':
      return {};
    case 'crowded out':
      return fail('UNAVAILABLE', `${subject} got no instance to be checked on. ${verdict.message}`, rollout);
    case 'failed': {
      const message = `${subject} failed to load. ${verdict.message}`;
      if (!changesNothing(fn, rollout)) return fail('LOAD_FAILED', message, rollout);
      // The code that serves is at fault, which is stored as it is when a call finds that out.
      const failedSpecHash = executor.servingRecordOf(tenant, fn).specHash;
      const marks = functionMarks.write({
        rollout: null,
        failedSpecHash,
        stillServes: null,
        lastError: fitted(verdict.message),
      });
      await patchFunction(deps, fn, { metadata: { annotations: marks } });
      return { error: new RolloutFailure(refusal('LOAD_FAILED', message).errors) };
    }
  }

  const { canary } = rollout;
  if (canary) {
    const since = new Date(clock.now()).toISOString();
    if (!canary.since)
      await patchFunction(deps, fn, rolloutPatch({ ...rollout, canary: { ...canary, since } }));
    return {};
  }
  const route = routeOfRollout(caches, fn, rollout);
  try {
    if (route) checkRouteChange(caches, fn, route);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return fail(error.code, `${subject} cannot have its route. ${error.message}`, rollout);
  }
  const switching = switchingPatch(caches, fn, rollout, executor.servingRecordOf(tenant, fn), clock.now());
  await patchFunction(deps, fn, combinedPatch(switching, pendingRoutePatch(caches, fn, route)));
  return {};
}
