// A function's revisions. They are one annotation on the Function, so that the write which switches
// the code also decides which packages are kept. Pure: the service writes.
import { functionMarks, type Revision } from '../../cluster/annotations.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { FissionFunction, Package } from '../../cluster/fission.ts';
import type { Draft } from '../../cluster/objects.ts';
import { isRunnable } from '../../cluster/packages.ts';
import type { MergePatch } from '../../lib/merge-patch.ts';

type Fn = Draft<FissionFunction>;
type Packages = Pick<Caches, 'packages'>;

export const revisionsKept = 5;

export const activePackageName = (fn: Fn): string | undefined => fn.spec.package.packageref?.name;

/** The package that was last deployed: the active one, or one that takes over once it is built. */
export const wantedPackageName = (fn: Fn): string | undefined =>
  functionMarks.read(fn, 'nextPackage') ?? activePackageName(fn);

const storedOf = (fn: Fn): Revision[] => functionMarks.read(fn, 'revisions') ?? [];

export function packageNamesOf(fn: Fn): string[] {
  return [activePackageName(fn) ?? [], storedOf(fn).map((revision) => revision.package)].flat();
}

/** Oldest first, without those whose package is gone. Code that came by kubectl counts as the newest. */
export function revisionsOf({ packages }: Packages, fn: Fn): Revision[] {
  const packageOf = (name = ''): Package | undefined => packages.get(fn.metadata.namespace, name);
  const stored = storedOf(fn);
  const active = packageOf(activePackageName(fn));
  const entrypoint = fn.spec.package.functionName ?? '';
  if (active && !stored.some((revision) => revision.package === active.metadata.name)) {
    const { name, creationTimestamp } = active.metadata;
    stored.push({ number: nextNumber(stored), package: name, entrypoint, at: creationTimestamp });
  }
  return stored
    .filter((revision) => packageOf(revision.package))
    .map((revision) => (revision.package === active?.metadata.name ? { ...revision, entrypoint } : revision));
}

export function wantedRevision(caches: Packages, fn: Fn): Revision | undefined {
  return revisionsOf(caches, fn).find((revision) => revision.package === wantedPackageName(fn));
}

const nextNumber = (revisions: readonly Revision[]): number =>
  Math.max(0, ...revisions.map(({ number }) => number)) + 1;

/** The patch that deploys a new package. One that needs a build waits its turn, if there is code to serve meanwhile. */
export function deployingPatch(
  caches: Packages,
  fn: Fn,
  pkg: Package,
  details: Omit<Revision, 'number' | 'package'>,
): MergePatch<FissionFunction> {
  const runs = (name = ''): boolean => isRunnable(caches.packages.get(fn.metadata.namespace, name));
  const before = revisionsOf(caches, fn);
  const added = { ...details, number: nextNumber([...storedOf(fn), ...before]), package: pkg.metadata.name };
  const waits = !isRunnable(pkg) && runs(activePackageName(fn));

  // One that never built cannot be rolled back to, so it pushes out none that can.
  const kept = [...before.filter((revision) => runs(revision.package)), added];
  while (kept.length > revisionsKept) {
    const spared = waits && kept[0]?.package === activePackageName(fn);
    kept.splice(spared ? 1 : 0, 1);
  }
  if (!waits) return activatingPatch(kept, added, pkg);
  return { metadata: { annotations: functionMarks.write({ revisions: kept, nextPackage: added.package }) } };
}

/** The patch that makes calls go to this revision, in place of any that waits for its build. */
export function activatingPatch(
  all: Revision[],
  { entrypoint }: Revision,
  { metadata: { namespace, name, resourceVersion: resourceversion } }: Package,
): MergePatch<FissionFunction> {
  return {
    metadata: { annotations: functionMarks.write({ revisions: all, nextPackage: null }) },
    spec: { package: { packageref: { namespace, name, resourceversion }, functionName: entrypoint } },
  };
}

/** The patch that changes the entrypoint of the code that was last deployed, be it still building. */
export function entrypointPatch(caches: Packages, fn: Fn, entrypoint: string): MergePatch<FissionFunction> {
  const next = functionMarks.read(fn, 'nextPackage');
  const all = revisionsOf(caches, fn);
  if (!all.some((revision) => revision.package === next))
    return { spec: { package: { functionName: entrypoint } } };
  const changed = all.map((revision) => (revision.package === next ? { ...revision, entrypoint } : revision));
  return { metadata: { annotations: functionMarks.write({ revisions: changed }) } };
}
