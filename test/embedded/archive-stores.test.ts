import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sha256 } from '../../src/lib/hash.ts';
import { readConfig } from '../../src/settings/index.ts';
import type { ArchiveStore } from '../../src/storage/archives/archive-store.ts';
import { DiskArchiveStore } from '../../src/storage/archives/disk-archive-store.ts';
import { S3ArchiveStore } from '../../src/storage/archives/s3-archive-store.ts';
import { s3LocationOf } from '../../src/storage/archives/s3-location.ts';
import { CreateFunctionDocument, DeleteFunctionDocument } from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { idsIn, newInstallation, put } from '../support/archive-stores.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { Cli, failure } from '../support/cli.ts';
import { fakeBasics } from '../support/fake-clock.ts';
import { suiteNeeding } from '../support/needs.ts';
import { s3Needs, s3Settings, sharedS3 } from '../support/s3.ts';
import { startServer } from '../support/server.ts';
import { archiveFiles, namesIn } from '../support/stored.ts';
import { newPath } from '../support/transfer.ts';
import { largeCode } from '../support/uploads.ts';

const unknownKey = () => ({ namespaceUid: randomUUID(), id: randomUUID() });

async function s3Store(settings: Record<string, string>, basics = fakeBasics()): Promise<ArchiveStore> {
  const { installation } = await newInstallation(basics);
  return new S3ArchiveStore(basics, s3LocationOf(readConfig(settings)), installation);
}

/** Each call of `newStore` gives another installation's store in the same place. */
function storeContract(newStore: () => Promise<ArchiveStore>): void {
  test.each([0, 1, 9_000_000])('%i bytes come back as they were put', async (size) => {
    const [store, content] = [await newStore(), randomBytes(size)];
    const key = await put(store, content);
    expect(sha256(await buffer(await store.open(key)))).toBe(sha256(content));
    expect(await store.open({ ...key, namespaceUid: randomUUID() })).toBeUndefined();
  });

  test('a write whose source fails leaves nothing', async () => {
    const [store, key] = [await newStore(), unknownKey()];
    async function* failing() {
      yield randomBytes(100_000);
      throw new Error('the source broke');
    }
    await expect(store.put(key, () => Readable.from(failing()), 200_000)).rejects.toThrow('the source broke');
    expect(await store.open(key)).toBeUndefined();
    expect(await idsIn(store)).toEqual([]);
  });

  test("deleting takes one archive or one namespace's, and can be repeated", async () => {
    const store = await newStore();
    const [first, other] = [await put(store), await put(store)];
    const second = await put(store, undefined, first.namespaceUid);
    for (const _ of [1, 2]) await store.delete(first);
    expect(await idsIn(store, first.namespaceUid)).toEqual([second.id]);
    for (const _ of [1, 2]) await store.deleteAll(first.namespaceUid);
    await expect(async () => store.deleteAll('')).rejects.toThrow('namespace');
    expect(await idsIn(store)).toEqual([other.id]);
  });

  test('an installation lists its own archives with their times and sizes, and cannot reach the others', async () => {
    const [ours, theirs] = [await newStore(), await newStore()];
    // Stores round times down.
    const before = Date.now() - 2000;
    const [key, foreign] = [await put(ours), await put(theirs)];
    const listed = await Readable.from(ours.list()).toArray();
    const storedAt = expect.toSatisfy((at) => at >= before && at <= Date.now());
    expect(listed).toEqual([{ key, storedAt, bytes: (await buffer(await ours.open(key))).length }]);
    expect(await ours.open(foreign)).toBeUndefined();
    await ours.deleteAll(foreign.namespaceUid);
    expect(await idsIn(theirs)).toEqual([foreign.id]);
  });
}

describe('the disk store', () => {
  const root = temporaryDirectory();
  storeContract(async () => new DiskArchiveStore(root, (await newInstallation(fakeBasics())).installation));
});

suiteNeeding('the S3 store', s3Needs, () => {
  const s3 = sharedS3();
  storeContract(() => s3Store(s3.settings));

  test('a listing goes on past its first page', async () => {
    const [store, namespaceUid] = [await s3Store(s3.settings), randomUUID()];
    for (let round = 0; round < 143; round++) {
      await Promise.all(Array.from({ length: 7 }, () => put(store, Buffer.alloc(0), namespaceUid)));
    }
    expect(new Set(await idsIn(store)).size).toBe(1001);
  });

  test.each([
    ['SignatureDoesNotMatch', { STORAGE_S3_SECRET_ACCESS_KEY: 'wrong' }],
    ['NoSuchBucket', { STORAGE_S3_BUCKET_NAME: 'absent' }],
  ])('a wrong setting is told apart from a missing archive: %s', async (cause, wrong) => {
    const store = await s3Store({ ...s3.settings, ...wrong });
    await expect(store.open(unknownKey())).rejects.toThrow(`cannot be used: ${cause}.`);
  });

  test('a large function lives in the bucket, runs after a restart, and goes with its tenant', async () => {
    const server = await startServer({ settings: { ...s3.settings, STORAGE_S3_SUB_DIR: '/my code/' } });
    await server.admin.onboard('acme');
    const { url } = await server.admin.deploy({ namespace: 'acme', name: 'big', code: largeCode('from S3') });
    expect(await s3.keys('my code/')).toHaveLength(1);
    expect(archiveFiles(server)).toEqual([]);
    await server.restart();
    expect(await call(url)).toEqual({ status: 200, body: 'from S3' });
    await server.admin.retire('acme', 'PURGE');
    expect(await s3.keys('my code/')).toEqual([]);
  });

  test('a backup takes the archives from the bucket, and a restore puts them into one', async () => {
    const [from, to] = ['from', 'to'].map((folder) => ({
      ...s3.settings,
      STORAGE_S3_SUB_DIR: folder,
      TENANTRY_DATA_DIR: temporaryDirectory(),
    }));
    const [server, file] = [await startServer({ settings: from }), newPath()];
    await server.admin.onboard('acme');
    await server.admin.deploy({ namespace: 'acme', name: 'big', code: largeCode('restored') });
    expect(await new Cli({ TENANTRY_DATA_DIR: from.TENANTRY_DATA_DIR }).run('backup', file)).toEqual(
      failure(1, 'STORAGE_S3_'),
    );
    await new Cli(from).ok('backup', file);
    await new Cli(to).ok('restore', file);
    const { routerUrl } = await startServer({ settings: to });
    expect(await call(`${routerUrl}/acme/big`)).toEqual({ status: 200, body: 'restored' });
  });
});

describe('S3 that does not work', () => {
  async function faultyS3(handler: RequestListener): Promise<Record<string, string>> {
    const faulty = createServer(handler).listen(0, '127.0.0.1');
    onTestFinished(() => faulty.close().closeAllConnections());
    await once(faulty, 'listening');
    return s3Settings(`http://127.0.0.1:${(faulty.address() as AddressInfo).port}`);
  }

  test('half of the settings stop the start, which names the rest', async () => {
    const settings = { STORAGE_S3_BUCKET_NAME: 'archives', STORAGE_S3_ACCESS_KEY_ID: 'key' };
    await expect(startServer({ settings })).rejects.toThrow(
      'needs STORAGE_S3_SECRET_ACCESS_KEY, and STORAGE_S3_ENDPOINT or STORAGE_S3_REGION.',
    );
  });

  test('a deploy is refused with the cause, and leaves nothing', async () => {
    const server = await startServer({ settings: await faultyS3((request) => request.socket.destroy()) });
    await server.admin.onboard('acme');
    const input = { namespace: 'acme', name: 'big', language: 'NODEJS', code: largeCode('') };
    expect(await server.admin.refusals(CreateFunctionDocument, input)).toMatchObject([
      { code: 'UNAVAILABLE', message: expect.stringMatching(/^The S3 archive store cannot be used: E/) },
    ]);
    expect(await namesIn(server, 'acme')).toEqual([]);
  });

  test('a function can be deleted while its archive is out of reach', async () => {
    const settings = await faultyS3((request, response) =>
      request.method === 'PUT' ? request.resume().on('end', () => response.end()) : request.socket.destroy(),
    );
    const { admin, logs } = await startServer({ settings });
    const input = { namespace: (await admin.onboard('acme')).name, name: 'big' };
    await admin.deploy({ ...input, code: largeCode('') });
    await admin.change(DeleteFunctionDocument, input);
    expect(await admin.fn('acme', 'big')).toBeNull();
    expect(logs).toContainEqual(expect.objectContaining({ msg: 'an S3 request failed' }));
  });

  test('silence ends at a deadline, before the answer and in the middle of it', async () => {
    const basics = fakeBasics();
    let writes = 0;
    const settings = await faultyS3((request, response) => {
      if (request.method === 'GET') response.writeHead(200, { 'content-length': 100 }).write('half');
      else writes++;
    });
    const store = await s3Store(settings, basics);
    const outcomes = Promise.allSettled([buffer(await store.open(unknownKey())), put(store)]);
    await expect.poll(() => writes).toBe(1);
    await basics.clock.advance(31_000);
    expect((await outcomes).map(({ reason }) => reason.message)).toEqual([
      'The S3 archive store took too long to send the archive.',
      'The S3 archive store cannot be used: no answer in time.',
    ]);
  });
});
