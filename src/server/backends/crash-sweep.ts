import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Caches } from '../../cluster/caches.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Basics } from '../../lib/index.ts';
import type { ArchiveStore } from '../../storage/archives/archive-store.ts';
import { DiskArchiveStore } from '../../storage/archives/disk-archive-store.ts';
import { idsNamedBy } from '../../storage/archives/pruner.ts';
import type { DataDirectory } from '../../storage/data-directory.ts';
import { buildCachesIn } from '../../workloads/processes/process-builds.ts';
import { removeTree } from '../../workloads/processes/remove-tree.ts';

/**
 * Removes the archives and build caches that a killed server left in its data directory. For the embedded
 * backend alone: nobody else writes there, so the synced caches know all that is in use and no grace is due.
 */
export async function sweepAfterCrash(
  { log, signal }: Basics,
  dataDir: DataDirectory,
  store: ArchiveStore,
  caches: Caches,
): Promise<void> {
  if (signal.aborted) return;
  const uids = new Set(caches.namespaces.all().map(({ metadata }) => metadata.uid));
  const ids = new Set(caches.packages.all().flatMap(idsNamedBy));
  const buildCaches = buildCachesIn(dataDir.path);
  try {
    if (store instanceof DiskArchiveStore) await store.keepOnly(uids, ids);
    for (const uid of existsSync(buildCaches) ? await readdir(buildCaches) : [])
      if (!uids.has(uid)) await removeTree(join(buildCaches, uid));
  } catch (error) {
    log.warn({ error: messageOf(error) }, "could not remove an earlier server's files");
  }
}
