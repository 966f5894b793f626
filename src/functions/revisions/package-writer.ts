import { packageMarks } from '../../cluster/annotations.ts';
import type { FissionFunction, Package } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import { makerOf } from '../../cluster/markers.ts';
import type { Draft, NamespaceId } from '../../cluster/objects.ts';
import { hasContent } from '../../cluster/packages.ts';
import { byPackage } from '../../cluster/references.ts';
import { liveRolloutOf } from '../../cluster/revisions.ts';
import type { VettedCode } from '../../code/code-input.ts';
import { createWithinQuota, hasRoom, type QuotaDeps } from '../../tenants/quota-gate.ts';
import { deletePackage, type LeftoverDeps } from '../changes/leftovers.ts';
import { contentMark, firstPackageName, nextPackageName, packageDraft } from '../function-objects.ts';
import { failureOf, packageOf, revisionsKept, revisionsOf, spareRevisions } from './revisions.ts';

type PackageDeps = LeftoverDeps & QuotaDeps;

/** Stores the code and writes its Package. */
export async function createPackage(
  deps: PackageDeps,
  tenant: NamespaceId,
  fn: Draft<FissionFunction>,
  code: VettedCode,
): Promise<Package> {
  const { caches, archives } = deps;
  const first = firstPackageName(fn.metadata.name);
  const isFirst =
    !caches.functions.get(tenant.name, fn.metadata.name) && !caches.packages.get(tenant.name, first);
  const archive = await code.store(tenant.uid);
  try {
    await makeRoomForPackage(deps, tenant, fn);
    const draft = packageDraft(fn, isFirst ? first : nextPackageName(fn.metadata.name), code, archive);
    return await createWithinQuota(deps, kinds.package, draft);
  } catch (error) {
    await archives.discard(tenant.uid, archive);
    throw error;
  }
}

/** Whether the package was made from the same text, or from a zip of the same files. */
export function holdsCode(pkg: Package | undefined, code: VettedCode): boolean {
  const given = [pkg?.spec.source, pkg?.spec.deployment].find(hasContent);
  if (!pkg || !given) return false;
  if (code.sourceType === 'code') return given.checksum?.sum === code.contentHash;
  return packageMarks.read(pkg, 'contentHash') === contentMark(code, given);
}

/** Gives up past revisions while they stand in the way, so that they never block a deploy. */
async function makeRoomForPackage(
  deps: PackageDeps,
  tenant: NamespaceId,
  fn: Draft<FissionFunction>,
): Promise<void> {
  const isFull = (): boolean => !hasRoom(deps.caches, tenant.name, kinds.package);
  if (!isFull()) return;
  for (const pkg of sparePackages(deps, fn)) {
    await deletePackage(deps, tenant, pkg);
    if (!isFull()) return;
  }
}

/** The failed ones of all the tenant's functions come first, and then those that lie furthest back. */
function sparePackages({ caches }: PackageDeps, deploying: Draft<FissionFunction>): Package[] {
  const { namespace, name } = deploying.metadata;
  const spare = caches.functions.in(namespace).flatMap((fn) => {
    const next = liveRolloutOf(fn)?.revision;
    // The deploy that needs the room takes the place of its function's rollout.
    const revisions = spareRevisions(
      caches,
      fn,
      revisionsOf(caches, fn),
      fn.metadata.name === name ? undefined : next,
    );
    return revisions.flatMap((revision, index) => {
      const pkg = packageOf(caches, fn, revision);
      const isLost = revision.number === next || failureOf(caches, fn, revision) !== undefined;
      return pkg ? { pkg, distance: isLost ? revisionsKept : revisions.length - index } : [];
    });
  });
  return spare
    .filter(
      ({ pkg }) =>
        makerOf(pkg) && caches.functions.find(namespace, byPackage, pkg.metadata.name).length === 1,
    )
    .sort(
      (a, b) =>
        b.distance - a.distance ||
        a.pkg.metadata.creationTimestamp.localeCompare(b.pkg.metadata.creationTimestamp),
    )
    .map(({ pkg }) => pkg);
}
