import * as z from 'zod';
import type { ArchiveKey } from '../../storage/archives/archive-store.ts';
import type { BundleFormat } from '../../storage/zip/bundle.ts';

const contents = z.object({
  createdAt: z.iso.datetime(),
  /** False where the server was given a token of its own. */
  hasAdminToken: z.boolean(),
  /** The files of archives that the database refers to and the store did not have. */
  missingArchives: z.array(z.string()),
  /** Whether the history is in the backup, or else why not. Format 1 had none. */
  history: z.enum(['included', 'none', 'postgresql', 'unreadable']).default('none'),
});

export type BackupContents = z.infer<typeof contents>;
export const backupFormat: BundleFormat<BackupContents> = { kind: 'backup', version: 2, contents };

export const databaseFile = 'tenantry.db';
export const historyFile = 'history.db';
export const tokenFile = 'admin-token';
export const archiveFile = ({ namespaceUid, id }: ArchiveKey): string => `archives/${namespaceUid}/${id}`;

export interface BackupSummary extends BackupContents {
  readonly functions: number;
  readonly archives: number;
}
