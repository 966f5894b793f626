// Moves things in and out: one tenant as an export, a whole data directory as a backup, and archives from
// Fission's storage service.
//
// An import goes through the same services as the API, so all of their rules hold, and its tenant stays
// suspended until it is whole. Nothing is left out unless the caller has allowed it.

import { type FissionArchiveDeps, FissionArchives } from './fission-archives.ts';
import { type ExportDeps, TenantExport } from './tenant/tenant-export.ts';
import { type ImportDeps, TenantImport } from './tenant/tenant-import.ts';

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
