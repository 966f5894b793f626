// What a Function's annotations say of its revisions. Its spec always has the one that serves, so Fission's
// tools and every replica agree on that, and nothing that is only wanted can get a call.
import type { MergePatch } from '../lib/merge-patch.ts';
import { functionMarks, type Revision, type Rollout } from './annotations.ts';
import type { FissionFunction } from './fission.ts';
import type { Draft } from './objects.ts';

type Fn = Draft<FissionFunction>;

/** Objects never change, so each is parsed once. */
export function once<Value>(read: (fn: Fn) => Value): (fn: Fn) => Value {
  const known = new WeakMap<Fn, Value>();
  return (fn) => {
    if (!known.has(fn)) known.set(fn, read(fn));
    return known.get(fn) as Value;
  };
}

export const activePackageName = (fn: Fn): string | undefined => fn.spec.package.packageref?.name;
export const activeImageName = (fn: Fn): string | undefined => fn.spec.podspec?.containers?.[0]?.image;

/** Oldest first. */
export const storedRevisionsOf = once((fn): readonly Revision[] => functionMarks.read(fn, 'revisions') ?? []);

/** The last rollout, if it is under way or has failed. */
export const rolloutOf = once((fn): Rollout | undefined => functionMarks.read(fn, 'rollout'));

export function liveRolloutOf(fn: Fn): Rollout | undefined {
  const rollout = rolloutOf(fn);
  return rollout?.error === undefined ? rollout : undefined;
}

const highestStored = (fn: Fn): number =>
  Math.max(functionMarks.read(fn, 'lastRevision') ?? 0, ...storedRevisionsOf(fn).map(({ number }) => number));

/** No number is ever used again. */
export const highestNumberOf = (fn: Fn): number => Math.max(highestStored(fn), activeNumberOf(fn));

/** The number of the revision that its spec has. Code that came by kubectl counts as the newest. */
export function activeNumberOf(fn: Fn): number {
  const stored = storedRevisionsOf(fn);
  // Several revisions may have the same image, but never the same package.
  const isActive = ({ number, image, package: name }: Revision): boolean =>
    image
      ? number === functionMarks.read(fn, 'imageRevision') && image.image === activeImageName(fn)
      : name === activePackageName(fn);
  return stored.find(isActive)?.number ?? highestStored(fn) + 1;
}

/** Takes away the variables, secrets and config maps that go when the rollout takes over. */
export function removingPatch(fn: Fn, { removals }: Rollout): MergePatch<FissionFunction> {
  if (!removals) return {};
  const variables = Object.entries(functionMarks.read(fn, 'variables') ?? {}).filter(
    ([name]) => !removals.variables.includes(name),
  );
  const left = (field: 'secrets' | 'configmaps') =>
    fn.spec[field]?.filter(({ name }) => !removals[field].includes(name));
  const marks = functionMarks.write({
    variables: variables.length > 0 ? Object.fromEntries(variables) : null,
  });
  return {
    metadata: { annotations: marks },
    spec: { secrets: left('secrets'), configmaps: left('configmaps') },
  };
}
