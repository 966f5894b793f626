import { createReadStream, existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { Refusal, refusal } from '../../lib/refusal.ts';
import { type AddFile, writeBundle } from '../../storage/zip/bundle.ts';
import {
  archiveFile,
  type BackupContents,
  type BackupSummary,
  backupFormat,
  databaseFile,
  historyFile,
  tokenFile,
} from './format.ts';
import { copyHistory, requireUsableHistory } from './history-file.ts';
import type { Site } from './site.ts';
import { copyDatabase, type NeededArchive, readSnapshot, type Snapshot } from './snapshot.ts';

const maxSnapshots = 10;

/**
 * Writes the site's database, history, archives and admin token to `path`, whether or not a server is running.
 * It leaves copies of the first two beside that file, so `path` must be in a private scratch folder.
 */
export async function writeBackup(
  site: Site,
  path: string,
  { adminToken, allowPartial }: { adminToken: string | undefined; allowPartial: boolean },
): Promise<BackupSummary> {
  const counts = { functions: 0, archives: 0 };
  const contents = await writeBundle(path, backupFormat, async (add) => {
    const [copy, historyCopy] = [`${path}.db`, `${path}.history`];
    const { snapshot, missing, createdAt } = await snapshotWithArchives(site, copy, add);
    if (missing.length > 0 && !allowPartial) throw lacking(missing);
    // After the database, so that every change in the backup has its audit entry there too.
    const history = await snapshotHistory(site, historyCopy, snapshot, allowPartial);
    await add(databaseFile, createReadStream(copy), { compress: true });
    if (history === 'included') await add(historyFile, createReadStream(historyCopy), { compress: true });
    if (adminToken) await add(tokenFile, Readable.from([Buffer.from(`${adminToken}\n`)]));
    counts.functions = snapshot.functions;
    counts.archives = snapshot.archives.length - missing.length;
    const missingArchives = missing.map(({ key }) => archiveFile(key));
    return { createdAt, hasAdminToken: Boolean(adminToken), missingArchives, history };
  });
  return { ...contents, ...counts };
}

/**
 * Leaves a snapshot at `copy`, and adds its archives. The server deletes an archive only after its Package,
 * so one that has gone calls for a newer snapshot, and one that this still needs was lost beforehand.
 */
async function snapshotWithArchives(
  site: Site,
  copy: string,
  add: AddFile,
): Promise<{ snapshot: Snapshot; missing: NeededArchive[]; createdAt: string }> {
  const added = new Set<string>();
  const soughtInVain = new Set<string>();
  for (let taken = 0; taken < maxSnapshots; taken++) {
    await rm(copy, { force: true });
    const createdAt = new Date().toISOString();
    copyDatabase(site.databasePath, copy);
    const snapshot = readSnapshot(copy, `the database ${site.databasePath}`, site.ownNamespace);
    const store = site.archivesOf(snapshot);
    const missing: NeededArchive[] = [];
    for (const needed of snapshot.archives) {
      const name = archiveFile(needed.key);
      if (added.has(name)) continue;
      const content = await store.open(needed.key);
      if (content) await add(name, content).then(() => added.add(name));
      else missing.push(needed);
    }
    if (missing.every(({ key }) => soughtInVain.has(key.id))) return { snapshot, missing, createdAt };
    for (const { key } of missing) soughtInVain.add(key.id);
  }
  throw refusal('CONFLICT', 'Archives keep being deleted before they can be copied. Try again.');
}

/** Leaves a snapshot at `copy` if it resolves to `included`. */
async function snapshotHistory(
  { historyStore, historyPath }: Site,
  copy: string,
  snapshot: Snapshot,
  allowPartial: boolean,
): Promise<BackupContents['history']> {
  if (historyStore === 'postgresql') return 'postgresql';
  try {
    if (!existsSync(historyPath) || !(await copyHistory(historyPath, copy))) return 'none';
    await requireUsableHistory(copy, `the history ${historyPath}`, snapshot);
    return 'included';
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!allowPartial)
      throw refusal(error.code, `${error.message} To back up the rest, give --allow-partial.`);
    // It may be what filled the disk.
    await rm(copy, { force: true });
    return 'unreadable';
  }
}

function lacking(missing: readonly NeededArchive[]): Refusal {
  const names = missing.slice(0, 5).map(({ neededBy }) => neededBy);
  const more = missing.length > names.length ? ' and more' : '';
  return refusal(
    'NOT_FOUND',
    `The store lacks ${missing.length} archive${missing.length === 1 ? '' : 's'}, of ${names.join(', ')}${more}. If the server keeps them in S3, set its STORAGE_S3_ variables here too. To back up the rest, give --allow-partial.`,
  );
}
