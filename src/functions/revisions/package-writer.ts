import type { FissionFunction, Package } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import { makerOf } from '../../cluster/markers.ts';
import type { Draft, NamespaceId } from '../../cluster/objects.ts';
import type { VettedCode } from '../../code/code-input.ts';
import { createWithinQuota, hasRoom, type QuotaDeps } from '../../tenants/quota-gate.ts';
import { firstPackageName, nextPackageName, packageDraft } from '../function-objects.ts';
import { deletePackage, type LeftoverDeps } from '../leftovers.ts';
import { activePackageName, packageNamesOf, wantedPackageName } from './revisions.ts';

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
    await makeRoomForPackage(deps, tenant);
    const draft = packageDraft(fn, isFirst ? first : nextPackageName(fn.metadata.name), code, archive);
    return await createWithinQuota(deps, kinds.package, draft);
  } catch (error) {
    await archives.discard(tenant.uid, archive);
    throw error;
  }
}

/** Gives up the tenant's oldest past revisions while they stand in the way, so that they never block a deploy. */
async function makeRoomForPackage(deps: PackageDeps, tenant: NamespaceId): Promise<void> {
  const { caches } = deps;
  if (hasRoom(caches, tenant.name, kinds.package)) return;
  const functions = caches.functions.in(tenant.name);
  const needed = new Set(functions.flatMap((fn) => [activePackageName(fn), wantedPackageName(fn)]));
  const past = functions
    .flatMap(packageNamesOf)
    .flatMap((name) => (needed.has(name) ? [] : (caches.packages.get(tenant.name, name) ?? [])))
    .filter((pkg) => makerOf(pkg) !== undefined)
    .sort((a, b) => a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp));
  for (const pkg of past) {
    if (!hasRoom(caches, tenant.name, kinds.package)) await deletePackage(deps, tenant, pkg);
  }
}
