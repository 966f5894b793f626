import { readdirSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Readable } from 'node:stream';
import { millisecondsIn } from '../../lib/duration.ts';
import { syncToDisk, writeDurably } from '../../lib/files.ts';
import { refusal } from '../../lib/refusal.ts';
import { DataDirectory } from '../../storage/data-directory.ts';
import { type Bundle, readBundle } from '../../storage/zip/bundle.ts';
import { purgeGraceDays } from '../../tenants/facts.ts';
import {
  archiveFile,
  type BackupContents,
  type BackupSummary,
  backupFormat,
  databaseFile,
  historyFile,
  tokenFile,
} from './format.ts';
import { requireUsableHistory } from './history-file.ts';
import type { Site } from './site.ts';
import { putOffPurges, readSnapshot } from './snapshot.ts';

export interface RestoreSummary extends BackupSummary {
  /** The retired tenants whose purge was due, or nearly. */
  readonly purgesPutOff: readonly string[];
}

/**
 * Fills an empty data directory from a backup. The database waits in a folder of its own and takes its
 * place last. Until then no server starts there, and another restore may clear what this one wrote.
 */
export async function restoreBackup(site: Site, path: string): Promise<RestoreSummary> {
  return readBundle(path, backupFormat, async (backup) => {
    const directory = new DataDirectory(site.dataDir);
    try {
      requireEmpty(site, directory.hasUnfinishedRestore);
      await clear(site);
      return await fill(site, backup).catch(async (error: unknown) => {
        if (directory.hasUnfinishedRestore) await clear(site);
        throw error;
      });
    } finally {
      directory.release();
    }
  });
}

/** What an unfinished restore may have written, with its mark last. */
const writtenBy = (site: Site): string[] => [
  site.archivesPath,
  site.adminTokenPath,
  site.historyPath,
  site.restoringPath,
];

function requireEmpty(site: Site, wasCutShort: boolean): void {
  const ours = [site.lockPath, ...(wasCutShort ? writtenBy(site) : [])].map((path) => basename(path));
  // A volume of its own comes with lost+found.
  const others = readdirSync(site.dataDir).filter((name) => ![...ours, 'lost+found'].includes(name));
  if (others.length === 0) return;
  throw refusal(
    'ALREADY_EXISTS',
    `${site.dataDir} is not empty (it has ${others.slice(0, 3).join(', ')}), and a restore overwrites nothing. Move it away, or name a new one with --data-dir.`,
  );
}

async function clear(site: Site): Promise<void> {
  for (const path of writtenBy(site)) await rm(path, { recursive: true, force: true });
}

async function fill(site: Site, backup: Bundle<BackupContents>): Promise<RestoreSummary> {
  const { hasAdminToken, missingArchives } = backup.contents;
  await mkdir(site.restoringPath, { mode: 0o700 });
  await syncToDisk(site.dataDir);
  const [database, token] = [join(site.restoringPath, databaseFile), join(site.restoringPath, tokenFile)];
  await writeDurably(database, backup.file(databaseFile).read());
  const snapshot = readSnapshot(database, "the backup's database", site.ownNamespace);
  const purgesPutOff = putOffPurges(database, Date.now() + purgeGraceDays * millisecondsIn('d'));
  if (hasAdminToken) await writeDurably(token, backup.file(tokenFile).read());
  const history = backup.contents.history === 'included' && join(site.restoringPath, historyFile);
  if (history) {
    await writeDurably(history, backup.file(historyFile).read());
    await requireUsableHistory(history, "the backup's history", snapshot);
  }

  const archives = snapshot.archives
    .filter(({ key }) => !missingArchives.includes(archiveFile(key)))
    .map(({ key }) => ({ key, file: backup.file(archiveFile(key)) }));
  // All are proved first, since S3 would keep an archive whose damage shows only at its last byte.
  for (const { file } of archives) await file.prove();
  const store = site.archivesOf(snapshot);
  for (const { key, file } of archives) {
    const present = await store.open(key);
    if (present) present.destroy();
    else await store.put(key, () => Readable.from(file.read(), { objectMode: false }), file.size);
  }

  if (hasAdminToken) await rename(token, site.adminTokenPath);
  if (history) await rename(history, site.historyPath);
  // A power cut must not leave the database in place without the rest.
  await syncToDisk(site.dataDir);
  await rename(database, site.databasePath);
  await rm(site.restoringPath, { recursive: true });
  await syncToDisk(site.dataDir);
  return { ...backup.contents, functions: snapshot.functions, archives: archives.length, purgesPutOff };
}
