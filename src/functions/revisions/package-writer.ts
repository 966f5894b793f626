import { join } from 'node:path';
import { packageMarks } from '../../cluster/annotations.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { Archive, FissionFunction, Package } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import { makerOf } from '../../cluster/markers.ts';
import { deriveName } from '../../cluster/names.ts';
import type { Draft, NamespaceId } from '../../cluster/objects.ts';
import { hasContent, whyLeftAlone } from '../../cluster/packages.ts';
import { byMaker, byPackage } from '../../cluster/references.ts';
import { liveRolloutOf } from '../../cluster/revisions.ts';
import type { CodeDeps, VettedCode } from '../../code/code-input.ts';
import { digestOf, hashesIn } from '../../code/content-hash.ts';
import { Refusal } from '../../lib/refusal.ts';
import { LostCode } from '../../storage/archives/archives.ts';
import { readZip } from '../../storage/zip/zip-reader.ts';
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
    if (!isUpdate && isFull())
      requireRoom(caches, tenant.name, [kinds.package], neededPackagesIn(caches, tenant.name));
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

const givenArchiveOf = (pkg: Package | undefined): Archive | undefined =>
  [pkg?.spec.source, pkg?.spec.deployment].find(hasContent);

/** Whether the package was made from the text, or from a zip of the files, that has this hash. */
export function hasContentHash(pkg: Package | undefined, contentHash: string): boolean {
  const given = givenArchiveOf(pkg);
  if (!pkg || !given) return false;
  const mark = packageMarks.read(pkg, 'contentHash');
  return given.checksum?.sum === contentHash || mark === contentMark({ contentHash }, given);
}

/** Whether the package was made from the same code, to be built and called in the same way. */
export function holdsCode(pkg: Package | undefined, code: VettedCode): boolean {
  if (!pkg || !hasContentHash(pkg, code.contentHash)) return false;
  return styleOf(pkg) === code.style && packageMarks.read(pkg, 'buildSecret') === code.buildSecret;
}

/** A zip from Fission's CLI or from 0.1.0 has no hash on record. It gets one if it proves to have these files. */
export async function markIfHolding(
  { cluster, archives, spool, limits }: LeftoverDeps & CodeDeps,
  tenant: NamespaceId,
  cached: Package | undefined,
  code: VettedCode,
): Promise<void> {
  const given = givenArchiveOf(cached);
  if (!cached || !given?.checksum?.sum || code.sourceType !== 'archive') return;
  if (packageMarks.has(cached, 'contentHash') || hasContent(cached.spec.source) !== code.needsBuild) return;
  const stored = await spool
    .withFolder(async (folder) => {
      const path = join(folder, 'stored');
      // The cache leaves code out.
      await archives.saveTo(
        tenant.uid,
        givenArchiveOf(await cluster.get(kinds.package, cached.metadata)),
        path,
      );
      return readZip(path, limits, (zip) => digestOf(zip.entries, (entry) => zip.content(entry)));
    })
    .catch((error: unknown) => {
      // What is lost, or is no zip, is other code.
      if (error instanceof Refusal || error instanceof LostCode) return '';
      throw error;
    });
  if (hashesIn(stored)[0] !== code.contentHash) return;
  const annotations = packageMarks.write({ contentHash: contentMark(code, given) });
  await cluster.patch(kinds.package, cached.metadata, { metadata: { annotations } });
}

/** Code is built in the environment that its package names, and the one that a function leaves may be deleted. */
export async function movePackages({ cluster, caches }: LeftoverDeps, fn: FissionFunction): Promise<void> {
  const [{ namespace, name }, { environment }] = [fn.metadata, fn.spec];
  for (const pkg of caches.packages.find(namespace, byMaker, deriveName(name)))
    if (pkg.spec.environment.name !== environment.name && !whyLeftAlone(pkg))
      await cluster.patch(kinds.package, pkg.metadata, { spec: { environment } });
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
  const spare = areInTheWay() ? sparePackages(deps.caches, tenant.name, deploying) : [];
  for (const pkg of spare) {
    await deletePackage(deps, tenant, pkg);
    if (canBorrow(deps.caches, tenant.name, quotaResource) || !areInTheWay()) break;
  }
  return spare.length > 0;
}

/** How many count against a new function. Past revisions are given up to make room for one. */
export const neededPackagesIn = (caches: Caches, namespace: string): number =>
  caches.packages.countIn(namespace) - sparePackages(caches, namespace).length;

/** First the one that the deploy would push out anyway, then the tenant's failed ones, and then those furthest back. */
function sparePackages(caches: Caches, namespace: string, deploying?: string): Package[] {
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
