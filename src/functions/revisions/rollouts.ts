// The patches of a Function that start and end a rollout. Pure: the services and the reconciler write them.
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { fitted } from '../../cluster/annotation-writer.ts';
import { functionMarks, type Revision, type Rollout } from '../../cluster/annotations.ts';
import type { FissionFunction } from '../../cluster/fission.ts';
import { isUnbuilt } from '../../cluster/packages.ts';
import {
  activeNumberOf,
  activePackageName,
  highestNumberOf,
  liveRolloutOf,
  removingPatch,
  rolloutOf,
  storedRevisionsOf,
} from '../../cluster/revisions.ts';
import type { ServingRecord } from '../../executor/index.ts';
import { combinedPatch, type MergePatch, replacingPatch } from '../../lib/merge-patch.ts';
import { memoryLimitIn } from '../../workloads/memory-limit.ts';
import { imageIn, podSpecAfter } from '../container-image.ts';
import { memoryPatch } from '../memory.ts';
import {
  canRun,
  type Fn,
  type Packages,
  packageOf,
  revisionsKept,
  revisionsOf,
  spareRevisions,
} from './revisions.ts';

export type RolloutOptions = Pick<Rollout, 'unchecked' | 'borrowed' | 'canary' | 'route' | 'removals'> &
  Pick<Rollout['spec'], 'resources'>;
type Patch = MergePatch<FissionFunction>;

export const rolloutPatch = (rollout: Rollout): Patch => ({
  metadata: { annotations: functionMarks.write({ rollout }) },
});

function historyPatch(fn: Fn, rollout: Rollout | null, revisions: Revision[]): Patch {
  const highest = highestNumberOf(fn);
  const lastRevision = revisions.some(({ number }) => number >= highest) ? null : highest;
  return { metadata: { annotations: functionMarks.write({ rollout, revisions, lastRevision }) } };
}

/** The fields of a Function's spec that make it run this revision. */
export function specOf(caches: Packages, fn: Fn, revision: Revision): Rollout['spec'] {
  const { namespace, name } = fn.metadata;
  if (revision.image) {
    const isSame = isDeepStrictEqual(revision.image, imageIn(fn.spec.podspec));
    return { podspec: (isSame && fn.spec.podspec) || podSpecAfter(name, fn.spec.podspec, revision.image) };
  }
  // Where an archive has no checksum, the version in the reference is part of the spec hash.
  const known =
    revision.package === activePackageName(fn) ? fn.spec.package.packageref?.resourceversion : undefined;
  const resourceversion = known ?? packageOf(caches, fn, revision)?.metadata.resourceVersion ?? '';
  const packageref = { namespace, name: revision.package, resourceversion };
  return { package: { packageref, functionName: revision.entrypoint } };
}

/** The memory limit that it brings, if it brings one. Empty for the default. */
export function memoryOf(rollout: Rollout | undefined): string | undefined {
  return rollout?.spec.resources && (memoryLimitIn(rollout.spec.resources) ?? '');
}

/** Whether it only checks what already serves. */
export function changesNothing({ spec }: Fn, { spec: next }: Pick<Rollout, 'spec'>): boolean {
  if (next.resources) return false;
  if (!next.package) return isDeepStrictEqual(imageIn(next.podspec), imageIn(spec.podspec));
  const { packageref, functionName } = next.package;
  return (
    packageref.name === spec.package.packageref?.name && functionName === (spec.package.functionName ?? '')
  );
}

/** Starts a rollout of the revision, which may be a new one, in place of any that is under way. */
export function startingPatch(
  caches: Packages,
  fn: Fn,
  target: Revision,
  { resources, ...options }: RolloutOptions,
): Patch {
  const { number } = target;
  const reason = `Revision ${number} was deployed before it had taken over.`;
  const others = withoutRollout(caches, fn, reason).filter((each) => each.number !== number);
  const asCanary = options.canary && (true as const);
  const all = [...others, { ...target, error: undefined, asCanary }].sort((a, b) => a.number - b.number);
  const dropped = spareRevisions(caches, fn, all, number).slice(0, Math.max(0, all.length - revisionsKept));
  const rollout = {
    id: randomUUID(),
    revision: number,
    spec: { ...specOf(caches, fn, target), resources },
    ...options,
    borrowed: options.borrowed ?? liveRolloutOf(fn)?.borrowed,
  };
  return historyPatch(
    fn,
    rollout,
    all.filter((each) => !dropped.includes(each)),
  );
}

/** Calls off any rollout, and forgets one that has failed. */
export function cancellingPatch(caches: Packages, fn: Fn, reason: string): Patch {
  return historyPatch(fn, null, withoutRollout(caches, fn, reason));
}

/** The revisions once the rollout is called off. Dropping one that is being built ends its build. */
function withoutRollout(caches: Packages, fn: Fn, reason: string): Revision[] {
  return revisionsOf(caches, fn).flatMap((revision) => {
    const { number, servedUntil } = revision;
    if (number !== liveRolloutOf(fn)?.revision || number === activeNumberOf(fn) || servedUntil)
      return revision;
    if (canRun(caches, fn, revision)) return { ...revision, error: reason };
    return isUnbuilt(packageOf(caches, fn, revision)) ? [] : revision;
  });
}

/** Unless its caller has been told, the failure stays on the function until the next deploy or rollback. */
export function failingPatch(
  caches: Packages,
  fn: Fn,
  rollout: Rollout,
  reason: string,
  isTold: boolean,
): Patch {
  const error = fitted(reason);
  // What keeps such a one from loading now is its surroundings, so it stays one to roll back to.
  const hasProvedItself = ({ number, servedUntil, unchecked }: Revision): boolean =>
    number === activeNumberOf(fn) || (servedUntil !== undefined && !unchecked);
  const revisions = revisionsOf(caches, fn).map((each) =>
    each.number === rollout.revision && !hasProvedItself(each) ? { ...each, error } : each,
  );
  return historyPatch(fn, isTold ? null : { ...rollout, error }, revisions);
}

/** Makes calls go to the rollout's revision, and notes what is known of the one that had them. */
export function switchingPatch(
  caches: Packages,
  fn: Fn,
  rollout: Rollout,
  former: ServingRecord,
  now: number,
): Patch {
  const { revision, spec, unchecked } = rollout;
  const revisions = revisionsOf(caches, fn).flatMap((each): Revision | [] => {
    if (each.number === revision) {
      const entrypoint = spec.package?.functionName ?? '';
      return {
        ...each,
        entrypoint,
        error: undefined,
        unchecked: unchecked && (changesNothing(fn, rollout) ? each.unchecked : true),
      };
    }
    if (each.number !== activeNumberOf(fn)) return each;
    if (isUnbuilt(packageOf(caches, fn, each))) return [];
    const error = former.loadError && fitted(former.loadError);
    const servedUntil = new Date(now).toISOString();
    return { ...each, servedUntil, error };
  });
  const marks = functionMarks.write({ imageRevision: spec.podspec && revision });
  const podspec =
    spec.podspec && (replacingPatch(fn.spec.podspec, spec.podspec) as MergePatch<typeof spec.podspec>);
  const resources = memoryPatch(fn.spec.resources, memoryOf(rollout));
  const switching = { metadata: { annotations: marks }, spec: { package: spec.package, podspec, resources } };
  return combinedPatch<Patch>(
    historyPatch(fn, null, revisions),
    combinedPatch<Patch>(switching, removingPatch(fn, rollout)),
  );
}

/** Notes that the revision which serves has loaded, if it took over with no check and that is news. */
export function provingPatch(caches: Packages, fn: Fn, { isRunning }: ServingRecord): Patch | undefined {
  if (!isRunning || !servesUnchecked(fn)) return undefined;
  const revisions = revisionsOf(caches, fn).map((each) =>
    each.number === activeNumberOf(fn) ? { ...each, unchecked: undefined } : each,
  );
  return historyPatch(fn, rolloutOf(fn) ?? null, revisions);
}

export const servesUnchecked = (fn: Fn): boolean =>
  storedRevisionsOf(fn).some(({ number, unchecked }) => unchecked && number === activeNumberOf(fn));

/** Gives a function that is yet to be created these revisions, of which it runs `active`. */
export function foundingPatch(caches: Packages, fn: Fn, revisions: Revision[], active: Revision): Patch {
  const marks = functionMarks.write({ revisions, imageRevision: active.image && active.number });
  return { metadata: { annotations: marks }, spec: specOf(caches, fn, active) };
}
