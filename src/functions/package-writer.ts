import type { FissionFunction, Package } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import { makerOf } from '../cluster/markers.ts';
import type { Draft, NamespaceId } from '../cluster/objects.ts';
import type { VettedCode } from './function-code.ts';
import { firstPackageName, nextPackageName, packageDraft } from './function-objects.ts';
import { deletePackage, type LeftoverParts } from './leftovers.ts';
import { createWithinQuota, hasRoom, type QuotaParts } from './quota-gate.ts';
import { activePackageName, packageNamesOf, wantedPackageName } from './revisions.ts';

type PackageParts = LeftoverParts & QuotaParts;

/** Stores the code and writes its Package. */
export async function createPackage(
  parts: PackageParts,
  tenant: NamespaceId,
  fn: Draft<FissionFunction>,
  code: VettedCode,
): Promise<Package> {
  const { caches, archives } = parts;
  const first = firstPackageName(fn.metadata.name);
  const isFirst =
    !caches.functions.get(tenant.name, fn.metadata.name) && !caches.packages.get(tenant.name, first);
  const archive = await code.store(tenant.uid);
  try {
    await makeRoomForPackage(parts, tenant);
    const draft = packageDraft(fn, isFirst ? first : nextPackageName(fn.metadata.name), code, archive);
    return await createWithinQuota(parts, kinds.package, draft);
  } catch (error) {
    await archives.discard(tenant.uid, archive);
    throw error;
  }
}

/** Gives up the tenant's oldest past revisions while they stand in the way, so that history never blocks a deploy. */
async function makeRoomForPackage(parts: PackageParts, tenant: NamespaceId): Promise<void> {
  const { caches } = parts;
  if (hasRoom(caches, tenant.name, kinds.package)) return;
  const functions = caches.functions.in(tenant.name);
  const needed = new Set(functions.flatMap((fn) => [activePackageName(fn), wantedPackageName(fn)]));
  const past = functions
    .flatMap(packageNamesOf)
    .flatMap((name) => (needed.has(name) ? [] : (caches.packages.get(tenant.name, name) ?? [])))
    .filter((pkg) => makerOf(pkg) !== undefined)
    .sort((a, b) => a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp));
  for (const pkg of past) {
    if (!hasRoom(caches, tenant.name, kinds.package)) await deletePackage(parts, tenant, pkg);
  }
}
