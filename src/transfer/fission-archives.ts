// Moves a Package's archives from Fission's storage service into our store, and back.

import { packageMarks } from '../cluster/annotations.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { Package } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import { archivePatch } from '../cluster/packages.ts';
import type { PackageView } from '../functions/views/package-view.ts';
import { sha256OfFile } from '../lib/files.ts';
import { refusal } from '../lib/refusal.ts';
import type { Archives } from '../storage/archives/archives.ts';
import type { NamespaceRecord } from '../tenants/record.ts';
import { changeTenant, existing, type TenantChangeDeps } from '../tenants/tenant-changes.ts';

const archiveRoles = ['source', 'deployment'] as const;
export type ArchiveRole = (typeof archiveRoles)[number];

export interface FissionArchive {
  readonly role: ArchiveRole;
  /** As the storage service knows it. */
  readonly id: string;
}

export interface FissionArchiveDeps extends TenantChangeDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly archives: Archives;
}

const formerOf = (pkg: Package) => packageMarks.read(pkg, 'formerArchives') ?? {};

/** Fission writes its service's address, or for S3 the bucket's. */
function storageIdIn(text = ''): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.pathname.endsWith('/v1/archive')) return url.searchParams.get('id') || undefined;
  return url?.hostname.endsWith('.s3.amazonaws.com') ? url.pathname.slice(1) : undefined;
}

export class FissionArchives {
  readonly #deps: FissionArchiveDeps;

  constructor(deps: FissionArchiveDeps) {
    this.#deps = deps;
  }

  /** Those that are still to be moved. */
  of({ tenant, object: { spec } }: Pick<PackageView, 'tenant' | 'object'>): FissionArchive[] {
    return archiveRoles.flatMap((role) => {
      const id = this.#deps.archives.currentUrl(tenant.uid, spec[role])
        ? undefined
        : storageIdIn(spec[role]?.url);
      return id === undefined ? [] : [{ role, id }];
    });
  }

  /** Those that were moved and have not been replaced since, so that their old copy is still right. */
  movedIn(pkg: Package): ArchiveRole[] {
    const former = formerOf(pkg);
    return archiveRoles.filter((role) => former[role] && former[role].sum === pkg.spec[role]?.checksum?.sum);
  }

  /** `path` is the archive as the storage service gave it. The Package's build status stays as it is. */
  move(tenant: NamespaceRecord, name: string, role: ArchiveRole, path: string): Promise<Package> {
    const { cluster, caches, archives } = this.#deps;
    return changeTenant(this.#deps, tenant, 'allowed', async () => {
      const pkg = existing(caches.packages, tenant, name);
      const { url = '', checksum } = pkg.spec[role] ?? {};
      if (!this.of({ tenant, object: pkg }).some((each) => each.role === role))
        throw refusal('CONFLICT', `Its ${role} is not in Fission's storage service.`, 'role');
      const sum = await sha256OfFile(path);
      if (checksum?.sum && checksum.sum.toLowerCase() !== sum)
        throw refusal(
          'INVALID',
          `The archive's SHA-256 is ${sum}, and the Package has ${checksum.sum}.`,
          'upload',
        );

      const archive = await archives.packFile(tenant.uid, path);
      const former = { ...formerOf(pkg), [role]: { url, sum } };
      const metadata = {
        resourceVersion: pkg.metadata.resourceVersion,
        annotations: packageMarks.write({ formerArchives: former }),
      };
      return cluster.patch(kinds.package, pkg.metadata, {
        metadata,
        spec: { [role]: archivePatch(archive) },
      });
    });
  }

  /** Our copies are left to the pruner. */
  moveBack(tenant: NamespaceRecord, name: string): Promise<Package> {
    const { cluster, caches } = this.#deps;
    return changeTenant(this.#deps, tenant, 'allowed', () => {
      const pkg = existing(caches.packages, tenant, name);
      const former = formerOf(pkg);
      const restored = this.movedIn(pkg).map((role) => [
        role,
        archivePatch({ type: 'url', url: former[role]?.url }),
      ]);
      const metadata = {
        resourceVersion: pkg.metadata.resourceVersion,
        annotations: packageMarks.write({ formerArchives: null }),
      };
      return cluster.patch(kinds.package, pkg.metadata, { metadata, spec: Object.fromEntries(restored) });
    });
  }
}
