import { writeStatus } from '../../builder/package-status.ts';
import type { Revision, Rollout } from '../../cluster/annotations.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { FissionFunction, Package } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import { hasContent, isBuilding, whyLeftAlone } from '../../cluster/packages.ts';
import { activeNumberOf, liveRolloutOf, rolloutOf } from '../../cluster/revisions.ts';
import { withoutBulk } from '../../cluster/trim.ts';
import type { MergePatch } from '../../lib/merge-patch.ts';
import { Problems, quote, refusal } from '../../lib/refusal.ts';
import { byName } from '../../tenants/catalog.ts';
import type { QuotaDeps } from '../../tenants/quota-gate.ts';
import {
  type ChangeTarget,
  changeTenant,
  existing,
  type TenantChangeDeps,
} from '../../tenants/tenant-changes.ts';
import type { Change, Reconciler } from '../changes/reconciler.ts';
import type { Turns } from '../changes/turns.ts';
import { patchFunction } from '../changes/writes.ts';
import type { Judgement } from './canary.ts';
import { canRun, revisionsOf, soundRevisions, wantedRevision } from './revisions.ts';
import { cancellingPatch, failingPatch, rolloutPatch, startingPatch } from './rollouts.ts';

export interface RevisionDeps extends TenantChangeDeps, QuotaDeps {
  readonly reconciler: Reconciler;
  readonly turns: Turns;
}

type Patch = MergePatch<FissionFunction>;

export function requireRevision(caches: Caches, fn: FissionFunction, expected: number | undefined): void {
  const actual = wantedRevision(caches, fn)?.number;
  if (expected === undefined || expected === actual) return;
  const state = actual === undefined ? 'has no revisions' : `is at revision ${actual}`;
  throw refusal('CONFLICT', `The function ${state}, not ${expected}. Read it again.`, 'expectedRevision');
}

/** Moves a function between the revisions that it has. */
export class RevisionService {
  readonly #deps: RevisionDeps;

  constructor(deps: RevisionDeps) {
    this.#deps = deps;
  }

  rollback(
    tenant: ChangeTarget,
    name: string,
    wish: { revision?: number; check?: boolean },
  ): Promise<FissionFunction> {
    const { caches, turns } = this.#deps;
    const rollBack = (): Promise<FissionFunction> =>
      this.#change(tenant, name, { whileSuspended: 'refused', awaitsRollout: true }, (fn) => {
        const target = rollbackTarget(caches, fn, wish.revision);
        if (target.number === activeNumberOf(fn))
          return cancellingPatch(caches, fn, 'The function was rolled back before it served.');
        const hasServed = soundRevisions(caches, fn, [target]).length > 0;
        const servedUntil = target.servedUntil ?? (hasServed ? target.at : undefined);
        return startingPatch(
          caches,
          fn,
          { ...target, servedUntil },
          { unchecked: wish.check === false || undefined },
        );
      });
    return wish.check === false ? rollBack() : turns.take(tenant, name, rollBack);
  }

  /** Gives the canary this share of the calls. At 100 it takes over. */
  promoteCanary(
    tenant: ChangeTarget,
    name: string,
    { percent = 100, expectedRevision }: { percent?: number; expectedRevision?: number },
  ): Promise<FissionFunction> {
    const problems = new Problems();
    problems.requireWithin('percent', percent, 1, 100);
    problems.throwIfAny();
    return this.#change(tenant, name, { whileSuspended: 'refused', awaitsRollout: true }, (fn) =>
      this.#sharePatch(canaryOf(fn, expectedRevision), percent),
    );
  }

  abortCanary(tenant: ChangeTarget, name: string, expectedRevision?: number): Promise<FissionFunction> {
    return this.#change(tenant, name, { whileSuspended: 'allowed' }, (fn) => {
      canaryOf(fn, expectedRevision);
      return cancellingPatch(this.#deps.caches, fn, 'Its canary was aborted.');
    });
  }

  /** Does nothing if the canary is no longer at the step that was judged. */
  async carryOut(
    tenant: ChangeTarget,
    name: string,
    judged: Rollout,
    judgement: Exclude<Judgement, { kind: 'hold' }>,
  ): Promise<void> {
    await this.#change(tenant, name, { whileSuspended: 'allowed' }, (fn) => {
      const rollout = liveRolloutOf(fn);
      if (rollout?.id !== judged.id || rollout.canary?.since !== judged.canary?.since) return {};
      if (judgement.kind === 'step up') return this.#sharePatch(rollout, judgement.percent);
      const reason = `The canary of revision ${rollout.revision} was rolled back: ${judgement.reason}`;
      return failingPatch(this.#deps.caches, fn, rollout, reason, false);
    });
  }

  /** In order of name, with the literals and logs that the cache leaves out. This reads the cluster. */
  async wholePackages(tenant: NamespaceId): Promise<Package[]> {
    const { items } = await this.#deps.cluster.list(kinds.package, { namespace: tenant.name });
    return this.#deps.records.serves(tenant) ? items.map(withoutBulk).sort(byName) : [];
  }

  rebuild(tenant: ChangeTarget, name: string): Promise<Package> {
    return changeTenant(this.#deps, tenant, 'refused', async () => {
      const pkg = existing(this.#deps.caches.packages, tenant, name);
      const leftAlone = whyLeftAlone(pkg);
      if (leftAlone)
        throw refusal(
          'UNSUPPORTED',
          `The package ${quote(name)} is left alone, because ${leftAlone}.`,
          'name',
        );
      if (!hasContent(pkg.spec.source))
        throw refusal('INVALID', `The package ${quote(name)} has no source to build.`, 'name');
      return isBuilding(pkg) ? pkg : writeStatus(this.#deps, pkg, { status: 'pending' });
    });
  }

  #sharePatch(rollout: Rollout, percent: number): Patch {
    const { canary } = rollout;
    const since = canary?.since && new Date(this.#deps.clock.now()).toISOString();
    return rolloutPatch({
      ...rollout,
      canary: canary && percent < 100 ? { ...canary, percent, since } : undefined,
    });
  }

  async #change(
    tenant: ChangeTarget,
    name: string,
    options: Omit<Change, 'write'>,
    patchFor: (fn: FissionFunction) => Patch,
  ): Promise<FissionFunction> {
    const current = (): FissionFunction => existing(this.#deps.caches.functions, tenant, name);
    const write = async (): Promise<unknown> => patchFunction(this.#deps, current(), patchFor(current()));
    await this.#deps.reconciler.change(tenant, name, { ...options, write });
    return current();
  }
}

function canaryOf(fn: FissionFunction, expected: number | undefined): Rollout {
  const rollout = liveRolloutOf(fn);
  if (!rollout?.canary)
    throw refusal('NOT_FOUND', `The function ${quote(fn.metadata.name)} has no canary.`, 'name');
  if (expected !== undefined && expected !== rollout.revision)
    throw refusal(
      'CONFLICT',
      `The canary is now revision ${rollout.revision}, not ${expected}.`,
      'expectedRevision',
    );
  return rollout;
}

/**
 * Without a number: the last that served, of those older than the one last deployed. So each rollback goes
 * further back, and none returns to a revision that an earlier one fled from. While a rollout is under way or
 * has failed, that is the revision which still serves.
 */
function rollbackTarget(caches: Caches, fn: FissionFunction, number: number | undefined): Revision {
  const all = revisionsOf(caches, fn);
  const usable = all.filter((each) => canRun(caches, fn, each));
  const active = activeNumberOf(fn);
  const isBehind = (each: Revision): boolean =>
    each.number < active || (each.number === active && !!rolloutOf(fn));
  const earlier = soundRevisions(caches, fn, all).filter(isBehind);
  const lastServed = earlier.findLast((each) => !each.unchecked || each.number === active) ?? earlier.at(-1);
  const target = number === undefined ? lastServed : usable.find((each) => each.number === number);
  if (target) return target;
  const wanted = number === undefined ? 'earlier revision' : `revision ${number}`;
  const choice = usable.filter(({ error }) => error === undefined).map((each) => each.number);
  throw refusal(
    'NOT_FOUND',
    `There is no ${wanted} to roll back to. Those that can run: ${choice.join(', ') || 'none'}.`,
    'revision',
  );
}
