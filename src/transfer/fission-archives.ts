// Moves a Package's archives from Fission's storage service into our store, and back.

import { packageMarks } from '../cluster/annotations.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { Package } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import { archivePatch } from '../cluster/packages.ts';
import type { PackageView } from '../functions/views/package-view.ts';
import { sha256OfFile } from '../lib/files.ts';
import { quote, refusal } from '../lib/refusal.ts';
import type { Archives } from '../storage/archives/archives.ts';
import type { NamespaceRecord } from '../tenants/record.ts';
import { changeTenant, existing, type TenantChangeDeps } from '../tenants/tenant-changes.ts';

export const archiveRoles = ['source', 'deployment'] as const;
export type ArchiveRole = (typeof archiveRoles)[number];

export interface FissionArchive {
  readonly role: ArchiveRole;
  /** As the storage service knows it. */
  readonly id: string;
  readonly url: string;
}

/** An archive that is in our store, and so out of Fission's reach once we are gone. */
export interface StoredArchive {
  readonly namespace: string;
  readonly packageName: string;
  readonly role: ArchiveRole;
  /** Its signed address, without the host. */
  readonly path: string;
  readonly checksum: string | undefined;
  /** Where it was moved from, if it has not been replaced since. */
  readonly former: FissionArchive | undefined;
  /** Whether its namespace is a tenant, as it must be for us to change the Package. */
  readonly isServed: boolean;
}

export interface FissionArchiveDeps extends TenantChangeDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly archives: Archives;
}

const formerOf = (pkg: Package) => packageMarks.read(pkg, 'formerArchives') ?? {};

/** Fission writes its service's address, or for S3 the bucket's. */
export function storageIdIn(text = ''): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.pathname.endsWith('/v1/archive')) return url.searchParams.get('id') || undefined;
  return url?.hostname.endsWith('.s3.amazonaws.com') ? url.pathname.slice(1) : undefined;
}

function fissionArchiveAt(role: ArchiveRole, url = ''): FissionArchive | undefined {
  const id = storageIdIn(url);
  return id === undefined ? undefined : { role, id, url };
}

export class FissionArchives {
  readonly #deps: FissionArchiveDeps;

  constructor(deps: FissionArchiveDeps) {
    this.#deps = deps;
  }

  /** Those that are still to be moved. */
  of({ tenant, object: { spec } }: Pick<PackageView, 'tenant' | 'object'>): FissionArchive[] {
    return archiveRoles.flatMap((role) => {
      const isOurs = this.#deps.archives.currentUrl(tenant.uid, spec[role]) !== undefined;
      return (!isOurs && fissionArchiveAt(role, spec[role]?.url)) || [];
    });
  }

  /** Those of every namespace, since a retired tenant's Packages still point at our store. */
  stored(): StoredArchive[] {
    return this.#deps.caches.packages.all().flatMap((pkg) => this.#storedIn(pkg));
  }

  #storedIn(pkg: Package): StoredArchive[] {
    const { caches, archives, records } = this.#deps;
    const { namespace, name: packageName } = pkg.metadata;
    const uid = caches.namespaces.get('', namespace)?.metadata.uid ?? '';
    return archiveRoles.flatMap((role) => {
      const url = archives.currentUrl(uid, pkg.spec[role]);
      if (!url) return [];
      return {
        namespace,
        packageName,
        role,
        path: url.slice(url.lastIndexOf('/archives/')),
        checksum: pkg.spec[role]?.checksum?.sum || undefined,
        former: this.movedIn(pkg).includes(role)
          ? fissionArchiveAt(role, formerOf(pkg)[role]?.url)
          : undefined,
        isServed: records.serves({ name: namespace, uid }),
      };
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

  /** Points the Package at `url`, which has a copy of the stored archive at `path`. Ours is left to the pruner. */
  handOver(
    tenant: NamespaceRecord,
    name: string,
    { role, path, url }: Pick<StoredArchive, 'role' | 'path'> & { readonly url: string },
  ): Promise<Package> {
    const { cluster, caches, archives } = this.#deps;
    return changeTenant(this.#deps, tenant, 'allowed', () => {
      if (!storageIdIn(url) || archives.currentUrl(tenant.uid, { url }))
        throw refusal('INVALID', `${quote(url)} is not an archive in Fission's storage service.`, 'url');
      const pkg = existing(caches.packages, tenant, name);
      if (!this.#storedIn(pkg).some((each) => each.role === role && each.path === path))
        throw refusal('CONFLICT', `Its ${role} has changed since it was copied. Copy it again.`, 'path');
      const { [role]: _returned, ...former } = formerOf(pkg);
      const metadata = {
        resourceVersion: pkg.metadata.resourceVersion,
        annotations: packageMarks.write({ formerArchives: Object.keys(former).length > 0 ? former : null }),
      };
      return cluster.patch(kinds.package, pkg.metadata, { metadata, spec: { [role]: { url } } });
    });
  }

  /** Trusts that the old copies are still there. Ours are left to the pruner. */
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
