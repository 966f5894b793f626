import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ClusterError } from '../../src/cluster/index.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import type { ArchiveKey } from '../../src/storage/archives/archive-store.ts';
import { Archives } from '../../src/storage/archives/archives.ts';
import { DiskArchiveStore } from '../../src/storage/archives/disk-archive-store.ts';
import { archivePruner } from '../../src/storage/archives/pruner.ts';
import { idsIn, newInstallation, put } from '../support/archive-stores.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { FakeClock, fakeBasics } from '../support/fake-clock.ts';
import { startServer } from '../support/server.ts';
import { archiveFiles } from '../support/stored.ts';
import { largeCode } from '../support/uploads.ts';

const minute = 60_000;

/** A pruner with rounds of 40 minutes and a grace time of 60. Files seem years old to its clock. */
async function startPruner() {
  const basics = fakeBasics();
  const { clock } = basics;
  const { cluster, installation } = await newInstallation(basics);
  const root = temporaryDirectory();
  const store = new DiskArchiveStore(root, installation);
  await cluster.create(kinds.namespace, { metadata: { name: 'unmanaged' } });
  void archivePruner(basics, { store, cluster, intervalMs: 40 * minute, graceMs: 60 * minute }).lead(
    basics.signal,
  );
  const pathOf = ({ namespaceUid, id }: ArchiveKey) => join(root, installation.id, namespaceUid, id);
  return {
    root,
    store,
    pathOf,
    archives: new Archives(store, installation, () => 'http://an-earlier-host'),
    list: vi.spyOn(cluster, 'list'),
    writtenNow: (key: ArchiveKey) => utimesSync(pathOf(key), clock.now() / 1000, clock.now() / 1000),
    refer: (archives: object) =>
      cluster.create(kinds.package, {
        metadata: { namespace: 'unmanaged', name: randomUUID() },
        spec: { environment: { namespace: 'unmanaged', name: 'node' }, ...archives },
      }),
    async round() {
      const waiting = clock.pendingTimers;
      await clock.advance(40 * minute);
      await expect.poll(() => clock.pendingTimers).toBe(waiting);
    },
  };
}

test('an archive stays while any Package anywhere names it, in any form', async () => {
  const { root, store, archives, refer, round } = await startPruner();
  const pack = () => archives.pack(randomUUID(), Buffer.from(largeCode('')));
  await refer({ deployment: await pack() });
  await refer({ source: await pack() });
  writeFileSync(join(root, 'upload'), 'code');
  const cliId = await archives.cli.add(join(root, 'upload'));
  await refer({ deployment: { url: `http://storagesvc.fission/v1/archive?id=${cliId}` } });
  await refer({ source: { url: `https://mirror.example/get?key=a%2F${(await put(store)).id}&v=2` } });
  await refer({ deployment: { layers: [await pack()] } });
  const used = await idsIn(store);
  expect(used).toHaveLength(5);

  await Promise.all([pack(), archives.cli.add(join(root, 'upload'))]);
  await round();
  expect(await idsIn(store)).toEqual(used);
});

test('within the grace time an archive stays, and the cluster is not asked', async () => {
  const { store, list, writtenNow, round } = await startPruner();
  const key = await put(store);
  writtenNow(key);
  await round();
  expect(await idsIn(store)).toEqual([key.id]);
  expect(list).not.toHaveBeenCalled();
  await round();
  expect(await idsIn(store)).toEqual([]);
});

test('a failed list removes nothing, and the next round makes up for it', async () => {
  const { store, list, round } = await startPruner();
  const key = await put(store);
  list.mockRejectedValueOnce(new ClusterError('Unavailable', 'The API server is down.'));
  await round();
  expect(list).toHaveBeenCalledOnce();
  expect(await idsIn(store)).toEqual([key.id]);
  await round();
  expect(await idsIn(store)).toEqual([]);
});

test("a killed server's half-written file goes; one being written, and what others wrote, stays", async () => {
  const { root, store, pathOf, writtenNow, refer, round } = await startPruner();
  const key = await put(store);
  await refer({ deployment: { url: `http://host/${key.id}` } });
  const [abandoned, current] = [1, 2].map(() => `${key.id}.${randomUUID()}.partial`);
  for (const id of [abandoned, current, 'notes.txt']) writeFileSync(pathOf({ ...key, id }), 'half');
  writtenNow({ ...key, id: current });
  const foreign = join(root, randomUUID(), key.namespaceUid);
  mkdirSync(foreign, { recursive: true });
  writeFileSync(join(foreign, randomUUID()), 'code');

  await round();
  expect(readdirSync(pathOf({ ...key, id: '' })).sort()).toEqual([key.id, current, 'notes.txt']);
  expect(readdirSync(foreign)).toHaveLength(1);
});

test('a server prunes at its start and every PRUNE_INTERVAL minutes, unless PRUNE_ENABLED is false', async () => {
  const clock = new FakeClock();
  const server = await startServer({ clock, settings: { PRUNE_ENABLED: 'false', PRUNE_INTERVAL: '2' } });
  const store = () =>
    server.app.controlPlane.services.archives.pack(randomUUID(), Buffer.from(largeCode('')));
  await store();
  await clock.advance(6 * minute);
  await server.restart();
  expect(archiveFiles(server)).toHaveLength(1);
  await server.restart({ PRUNE_ENABLED: 'true' });
  expect(archiveFiles(server)).toEqual([]);
  await store();
  await clock.advance(minute);
  expect(archiveFiles(server)).toHaveLength(1);
  await clock.advance(minute);
  await expect.poll(() => archiveFiles(server)).toEqual([]);
});
