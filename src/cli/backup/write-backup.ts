import { createReadStream, existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { type AddFile, writeBundle } from '../../storage/zip/bundle.ts';
import { Failure } from '../failure.ts';
import { generatedAdminToken } from '../local-server.ts';
import { writeNewFile } from '../new-file.ts';
import { count } from '../terminal/format.ts';
import { archiveFile, type BackupSummary, backupFormat, databaseFile, tokenFile } from './format.ts';
import { onKubernetesInstead, type Site } from './site.ts';
import { copyDatabase, type NeededArchive, readSnapshot, type Snapshot } from './snapshot.ts';

const maxSnapshots = 10;

/** Writes the site's database, archives and admin token to a new file, whether or not a server is running. */
export async function writeBackup(site: Site, path: string, allowPartial: boolean): Promise<BackupSummary> {
  if (!existsSync(site.databasePath)) {
    const hint = `Name the data directory with --data-dir. ${onKubernetesInstead}`;
    throw new Failure('notFound', `There is no database in ${site.dataDir}. ${hint}`);
  }
  return writeNewFile(path, async (draft) => {
    const counts = { functions: 0, archives: 0 };
    const contents = await writeBundle(draft, backupFormat, async (add) => {
      const copy = `${draft}.db`;
      const { snapshot, missing, createdAt } = await snapshotWithArchives(site, copy, add);
      if (missing.length > 0 && !allowPartial) throw missingFailure(missing);
      await add(databaseFile, createReadStream(copy), { compress: true });
      const token = generatedAdminToken(site.dataDir);
      if (token) await add(tokenFile, Readable.from([Buffer.from(`${token}\n`)]));
      counts.functions = snapshot.functions;
      counts.archives = snapshot.archives.length - missing.length;
      const missingArchives = missing.map(({ key }) => archiveFile(key));
      return { createdAt, hasAdminToken: Boolean(token), missingArchives };
    });
    return { ...contents, ...counts };
  });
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
  throw new Failure('unavailable', 'Archives keep being deleted before they can be copied. Try again.');
}

function missingFailure(missing: readonly NeededArchive[]): Failure {
  const names = missing.slice(0, 5).map(({ neededBy }) => neededBy);
  const more = missing.length > names.length ? ' and more' : '';
  return new Failure(
    'failed',
    `The store lacks ${count(missing.length, 'archive')}, of ${names.join(', ')}${more}. If the server keeps them in S3, set its STORAGE_S3_ variables here too. To back up the rest, give --allow-partial.`,
  );
}
