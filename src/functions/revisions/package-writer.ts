import { packageMarks } from '../../cluster/annotations.ts';
import type { FissionFunction, Package } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import { makerOf } from '../../cluster/markers.ts';
import type { Draft, NamespaceId } from '../../cluster/objects.ts';
import { hasContent, whyLeftAlone } from '../../cluster/packages.ts';
import { byPackage } from '../../cluster/references.ts';
import { liveRolloutOf } from '../../cluster/revisions.ts';
import type { VettedCode } from '../../code/code-input.ts';
import {
  canBorrow,
  createWithinQuota,
  hasRoom,
  isOverQuota,
  type QuotaDeps,
  type QuotaLender,
  requireRoom,
} from '../../tenants/quota-gate.ts';
import { styleOf } from '../../workloads/styles.ts';
import { deletePackage, type LeftoverDeps } from '../changes/leftovers.ts';
import { contentMark, firstPackageName, nextPackageName, packageDraft } from '../function-objects.ts';
import { failureOf, packageOf, revisionsKept, revisionsOf, spareRevisions } from './revisions.ts';

export interface PackageDeps extends LeftoverDeps, QuotaDeps {
  readonly lendQuota: QuotaLender;
}

const quotaResource = 'count/packages.fission.io';

export interface NewPackage {
  readonly name: string;
  /** Whether it has gone past the quota with no revision given up for it, so that one is owed. */
  readonly isBorrowed: boolean;
}

/** Stores the code and writes its Package. Code that replaces other code, or a past revision, may go past the quota. */
export async function createPackage(
  deps: PackageDeps,
  tenant: NamespaceId,
  fn: Draft<FissionFunction>,
  code: VettedCode,
): Promise<NewPackage> {
  const { caches, archives } = deps;
  const first = firstPackageName(fn.metadata.name);
  const isUpdate = caches.functions.get(tenant.name, fn.metadata.name) !== undefined;
  const isFull = (): boolean => !hasRoom(caches, tenant.name, kinds.package);
  const isFirst = !isUpdate && !caches.packages.get(tenant.name, first);
  const archive = await code.store(tenant.uid);
  try {
    if (!isUpdate && isFull()) {
      const needed = caches.packages.countIn(tenant.name) - sparePackages(deps, tenant.name).length;
      requireRoom(caches, tenant.name, [kinds.package], needed);
    }
    const hasPaid = await dropSpareRevisions(deps, tenant, isFull, fn.metadata.name);
    const draft = packageDraft(fn, isFirst ? first : nextPackageName(fn.metadata.name), code, archive);
    const create = (): Promise<Package> => createWithinQuota(deps, kinds.package, draft);
    const needsRoom = isFull();
    const { metadata } = await (needsRoom ? deps.lendQuota(tenant.name, quotaResource, create) : create());
    return { name: metadata.name, isBorrowed: needsRoom && !hasPaid };
  } catch (error) {
    await archives.discard(tenant.uid, archive);
    throw error;
  }
}

/** Whether the package was made from the same text, or from a zip of the same files, to be built and called in the same way. */
export function holdsCode(pkg: Package | undefined, code: VettedCode): boolean {
  const given = [pkg?.spec.source, pkg?.spec.deployment].find(hasContent);
  if (!pkg || !given) return false;
  if (styleOf(pkg) !== code.style || packageMarks.read(pkg, 'buildSecret') !== code.buildSecret) return false;
  if (code.sourceType === 'code') return given.checksum?.sum === code.contentHash;
  return packageMarks.read(pkg, 'contentHash') === contentMark(code, given);
}

/** Gives back the room that an update took past the quota, once its rollout has ended. */
export async function repayPackages(deps: LeftoverDeps, tenant: NamespaceId): Promise<void> {
  await dropSpareRevisions(deps, tenant, () => isOverQuota(deps.caches, tenant.name, quotaResource));
}

/**
 * Gives up a past revision that stands in the way, so that those never block a deploy, and tells whether it has.
 * One is enough where room can be borrowed, so a tenant over a lowered quota keeps as many packages as it had.
 */
async function dropSpareRevisions(
  deps: LeftoverDeps,
  tenant: NamespaceId,
  areInTheWay: () => boolean,
  deploying?: string,
): Promise<boolean> {
  const spare = areInTheWay() ? sparePackages(deps, tenant.name, deploying) : [];
  for (const pkg of spare) {
    await deletePackage(deps, tenant, pkg);
    if (canBorrow(deps.caches, tenant.name, quotaResource) || !areInTheWay()) break;
  }
  return spare.length > 0;
}

/** First the one that the deploy would push out anyway, then the tenant's failed ones, and then those furthest back. */
function sparePackages({ caches }: LeftoverDeps, namespace: string, deploying?: string): Package[] {
  const spare = caches.functions.in(namespace).flatMap((fn) => {
    const next = liveRolloutOf(fn)?.revision;
    // The deploy that needs the room takes the place of its function's rollout.
    const [isDeploying, all] = [fn.metadata.name === deploying, revisionsOf(caches, fn)];
    const revisions = spareRevisions(caches, fn, all, isDeploying ? undefined : next);
    return revisions.flatMap((revision, index) => {
      const pkg = packageOf(caches, fn, revision);
      const isLost = revision.number === next || failureOf(caches, fn, revision) !== undefined;
      const goesAnyway = isDeploying && index === 0 && all.length >= revisionsKept;
      const distance = goesAnyway ? revisionsKept + 1 : isLost ? revisionsKept : revisions.length - index;
      return pkg ? { pkg, distance } : [];
    });
  });
  return spare
    .filter(
      ({ pkg }) =>
        makerOf(pkg) &&
        !whyLeftAlone(pkg) &&
        caches.functions.find(namespace, byPackage, pkg.metadata.name).length === 1,
    )
    .sort(
      (a, b) =>
        b.distance - a.distance ||
        a.pkg.metadata.creationTimestamp.localeCompare(b.pkg.metadata.creationTimestamp),
    )
    .map(({ pkg }) => pkg);
}
