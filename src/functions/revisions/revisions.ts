// A function's revisions: which it has, what state each is in, and which go first. They are one annotation on
// the Function, so the write that adds one also decides which packages are kept.
import type { Revision } from '../../cluster/annotations.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { FissionFunction, Package } from '../../cluster/fission.ts';
import type { Draft } from '../../cluster/objects.ts';
import { isBuilding, isRunnable } from '../../cluster/packages.ts';
import {
  activeNumberOf,
  activePackageName,
  liveRolloutOf,
  rolloutOf,
  storedRevisionsOf,
} from '../../cluster/revisions.ts';
import type { ServingRecord } from '../../executor/index.ts';
import { buildFailureOf } from '../../executor/resolver.ts';
import { settingsOf } from '../../workloads/function-settings.ts';
import { imageIn } from '../container-image.ts';

export type Fn = Draft<FissionFunction> & { metadata: { creationTimestamp?: string } };
export type Packages = Pick<Caches, 'packages'>;
export type RevisionState = 'BUILDING' | 'CHECKING' | 'CANARY' | 'SERVING' | 'FAILED' | 'EARLIER';

export const revisionsKept = 5;

export const packageOf = (
  { packages }: Packages,
  fn: Fn,
  revision: Pick<Revision, 'package'>,
): Package | undefined => packages.get(fn.metadata.namespace, revision.package);

/** Oldest first, without those whose package is gone. The active one is as the spec has it, which kubectl may change. */
export function revisionsOf(caches: Packages, fn: Fn): Revision[] {
  const [stored, number] = [storedRevisionsOf(fn), activeNumberOf(fn)];
  const inSpec =
    settingsOf(fn).executor === 'container'
      ? { package: '', entrypoint: '', image: imageIn(fn.spec.podspec) }
      : { package: activePackageName(fn) ?? '', entrypoint: fn.spec.package.functionName ?? '' };
  const at = (packageOf(caches, fn, inSpec) ?? fn).metadata.creationTimestamp ?? '';
  const active = { number, at, ...stored.find((each) => each.number === number), ...inSpec };
  return [...stored.filter((each) => each.number !== number), active]
    .filter((revision: Revision) => revision.image || packageOf(caches, fn, revision))
    .sort((a, b) => a.number - b.number);
}

/** The one that was last deployed or rolled back to: that of its rollout, or else the active one. */
export function wantedRevision(caches: Packages, fn: Fn, countedRollout = rolloutOf): Revision | undefined {
  const [all, rollout] = [revisionsOf(caches, fn), countedRollout(fn)];
  const next = all.find(({ number }) => number === rollout?.revision);
  if (next) return { ...next, entrypoint: rollout?.spec.package?.functionName ?? '' };
  return all.find(({ number }) => number === activeNumberOf(fn));
}

export const canRun = (caches: Packages, fn: Fn, revision: Revision): boolean =>
  revision.image !== undefined || isRunnable(packageOf(caches, fn, revision));

/** Why it failed to build, to load or as a canary, if it did. */
export function failureOf(caches: Packages, fn: Fn, revision: Revision): string | undefined {
  const pkg = packageOf(caches, fn, revision);
  return revision.error ?? (pkg && !isRunnable(pkg) && !isBuilding(pkg) ? buildFailureOf(pkg) : undefined);
}

export function stateOf(
  caches: Packages,
  fn: Fn,
  revision: Revision,
  serving: Omit<ServingRecord, 'specHash'>,
): { state: RevisionState; error?: string } {
  const isActive = revision.number === activeNumberOf(fn);
  const error = (isActive ? serving.loadError : undefined) ?? failureOf(caches, fn, revision);
  if (error !== undefined) return { state: 'FAILED', error };
  if (!canRun(caches, fn, revision)) return { state: 'BUILDING' };
  const rollout = liveRolloutOf(fn);
  if (rollout?.revision !== revision.number) return { state: isActive ? 'SERVING' : 'EARLIER' };
  if (isActive && serving.isRunning) return { state: 'SERVING' };
  return { state: rollout.canary?.since ? 'CANARY' : 'CHECKING' };
}

/** Revisions that 0.1.0 made have no such time. */
const lastServedAt = ({ servedUntil, at }: Revision): number => Date.parse(servedUntil ?? at);

/** Those that have served and never failed, in the order in which they last did. The active one is last. */
export function soundRevisions(caches: Packages, fn: Fn, all: readonly Revision[]): Revision[] {
  const [active, next] = [activeNumberOf(fn), liveRolloutOf(fn)?.revision];
  const hasServed = ({ number, servedUntil }: Revision): boolean =>
    number === active || number !== next || !!servedUntil;
  const timeOf = (revision: Revision): number =>
    revision.number === active ? Number.MAX_SAFE_INTEGER : lastServedAt(revision);
  return all
    .filter((each) => hasServed(each) && each.error === undefined && canRun(caches, fn, each))
    .sort((a, b) => timeOf(a) - timeOf(b));
}

/**
 * Those that may be dropped, in the order in which they go: the failed ones first. The active one stays, and so
 * do the one that is on its way and the last that served without having skipped its check.
 */
export function spareRevisions(
  caches: Packages,
  fn: Fn,
  all: readonly Revision[],
  next?: number,
): Revision[] {
  const sound = soundRevisions(caches, fn, all);
  const kept = [
    activeNumberOf(fn),
    next,
    sound.findLast((each) => !each.unchecked && each.number !== next)?.number,
  ];
  return [...all.filter((each) => !sound.includes(each)), ...sound].filter(
    ({ number }) => !kept.includes(number),
  );
}
