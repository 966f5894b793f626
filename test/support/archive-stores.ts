import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { onTestFinished } from 'vitest';
import { EmbeddedCluster } from '../../src/cluster/embedded/embedded-cluster.ts';
import { Installation } from '../../src/cluster/installation.ts';
import type { Basics } from '../../src/lib/index.ts';
import type { ArchiveKey, ArchiveStore } from '../../src/storage/archives/archive-store.ts';
import { temporaryDirectory } from './backend.ts';

/** An installation with a cluster of its own, for one test. */
export async function newInstallation(basics: Basics) {
  const cluster = new EmbeddedCluster(basics.clock, join(temporaryDirectory(), 'tenantry.db'));
  onTestFinished(() => cluster.close());
  const installation = new Installation(basics, cluster, 'tenantry');
  await installation.load();
  return { cluster, installation };
}

export async function put(
  store: ArchiveStore,
  content: Buffer = Buffer.from('code'),
  namespaceUid: string = randomUUID(),
): Promise<ArchiveKey> {
  const key = { namespaceUid, id: randomUUID() };
  await store.put(key, () => Readable.from([content]), content.length);
  return key;
}

export async function idsIn(store: ArchiveStore, namespaceUid?: string): Promise<string[]> {
  const stored = await Readable.from(store.list(namespaceUid)).toArray();
  return stored.map(({ key }) => key.id).sort();
}
