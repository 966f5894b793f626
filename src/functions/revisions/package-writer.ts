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
import { packageOf, revisionsOf, spareRevisions } from './revisions.ts';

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

/** The function's own come first, so that the tenant's other functions are looked at only if it has none. */
function* sparePackages({ caches }: PackageDeps, deploying: Draft<FissionFunction>): Generator<Package> {
  const { namespace, name } = deploying.metadata;
  const spareOf = (fn: FissionFunction): Package[] => {
    // The deploy that needs the room takes the place of its function's rollout.
    const next = fn.metadata.name === name ? undefined : liveRolloutOf(fn)?.revision;
    return spareRevisions(caches, fn, revisionsOf(caches, fn), next)
      .flatMap((revision) => packageOf(caches, fn, revision) ?? [])
      .filter(
        (pkg) => makerOf(pkg) && caches.functions.find(namespace, byPackage, pkg.metadata.name).length === 1,
      );
  };
  const own = caches.functions.get(namespace, name);
  if (own) yield* spareOf(own);
  // Each function gives up its first before any gives up its second.
  yield* caches.functions
    .in(namespace)
    .flatMap((fn) => spareOf(fn).map((pkg, rank) => ({ pkg, rank, at: pkg.metadata.creationTimestamp })))
    .sort((a, b) => a.rank - b.rank || a.at.localeCompare(b.at))
    .map(({ pkg }) => pkg);
}
