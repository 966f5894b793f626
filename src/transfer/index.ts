// Moves things in and out: one tenant as an export, a whole data directory as a backup, and archives from
// Fission's storage service.
//
// An import goes through the same services as the API, so all of their rules hold, and its tenant stays
// suspended until it is whole. Nothing is left out unless the caller has allowed it.

import type { FissionArchiveDeps } from './fission-archives.js';
import { FissionArchives } from './fission-archives.js';
import type { ExportDeps } from './tenant/tenant-export.js';
import { TenantExport } from './tenant/tenant-export.js';
import type { ImportDeps } from './tenant/tenant-import.js';
import { TenantImport } from './tenant/tenant-import.js';

export interface Transfer {
  readonly export: TenantExport;
  readonly import: TenantImport;
  readonly fissionArchives: FissionArchives;
}

export function createTransfer(deps: ExportDeps & ImportDeps & FissionArchiveDeps): Transfer {
  return {
    export: new TenantExport(deps),
    import: new TenantImport(deps),
    fissionArchives: new FissionArchives(deps),
  };
}
