import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { sha256 } from '../../src/lib/hash.ts';
import { call } from '../support/api.ts';
import { fn, pkg, RawTenant, trigger } from '../support/fission.ts';
import { sharedServer } from '../support/server.ts';
import { archiveFiles } from '../support/stored.ts';
import { largeCode, postArchive } from '../support/uploads.ts';

const server = sharedServer({ settings: { TENANTRY_MAX_UNPACKED_BYTES: '400000' } });
const archives = () => server.app.controlPlane.services.archives;
const inAnHour = () => Date.now() + 3_600_000;
const [mine, theirs] = [randomUUID(), randomUUID()];

test("a builder's upload becomes an ordinary archive of its namespace, and of no other", async () => {
  const base = archives().uploadUrl(mine, inAnHour());
  const response = await postArchive(base, 'built');
  expect(response.status).toBe(200);
  const reported = `${base}/v1/archive?id=${(await response.json()).id}`;
  const checksum = { type: 'sha256', sum: sha256('built') };

  const archive = archives().uploaded(mine, reported, checksum);
  expect(archive).toEqual({ type: 'url', url: archives().currentUrl(mine, archive), checksum });
  expect(await call(archive.url)).toEqual({ status: 200, body: 'built' });
  expect(archives().uploaded(theirs, reported, checksum)).toBeUndefined();
  expect(archives().uploaded(mine, `${base}/v1/archive?id=${randomUUID()}`, checksum)).toBeUndefined();
  expect((await call(reported)).status).toBe(404);
});

test('one upload URL never holds more than one archive', async () => {
  const base = archives().uploadUrl(mine, inAnHour());
  const before = archiveFiles(server).length;
  await postArchive(base, 'first try');
  const { id } = await (await postArchive(base, 'second try')).json();
  expect(archiveFiles(server)).toHaveLength(before + 1);
  expect((await call(archives().uploaded(mine, `${base}/v1/archive?id=${id}`, {}).url)).body).toBe(
    'second try',
  );
});

test('an expired, altered or oversized upload stores nothing', async () => {
  const before = archiveFiles(server);
  const [past, future] = [Date.now() - 1, inAnHour()];
  const [expired, valid] = [archives().uploadUrl(mine, past), archives().uploadUrl(mine, future)];
  const answer = async (base: string, content = 'built') => {
    const response = await postArchive(base, content);
    return `${response.status} ${(await response.json()).error}`;
  };

  expect(await answer(expired)).toBe('403 This upload URL has expired.');
  expect(await answer(expired.replace(`${past}`, `${future}`))).toMatch(/^404/);
  expect(await answer(valid.replace(mine, theirs))).toMatch(/^404/);
  expect(await answer(valid, 'x'.repeat(400_001))).toBe('413 The archive is larger than 400000 bytes.');
  expect(archiveFiles(server)).toEqual(before);
  expect(readdirSync(server.app.dataDir.spoolPath)).toEqual([]);
});

test("a tenant can neither guess another's archive nor use or delete it through a Package", async () => {
  const [owner, other] = await Promise.all([new RawTenant(server).start(), new RawTenant(server).start()]);
  await server.admin.deploy({ namespace: owner.name, name: 'large', code: largeCode('private') });
  const { items } = await server.cluster.list(kinds.package, { namespace: owner.name });
  const { deployment } = items[0].spec;
  const otherUid = (await server.cluster.get(kinds.namespace, { name: other.name })).metadata.uid;
  const ownSignature = new URL((await archives().pack(otherUid, Buffer.from(largeCode('own')))).url).search;
  const [unsigned] = deployment.url.split('?');
  for (const guess of [unsigned, `${unsigned}?signature=`, unsigned + ownSignature]) {
    expect((await call(guess)).status).toBe(404);
  }

  const borrowed = pkg(other.name, 'borrowed', '');
  const spec = { ...borrowed.spec, deployment };
  await other.create({ ...borrowed, spec }, fn(other.name, 'borrowed'), trigger(other.name, 'borrowed'));
  expect((await call(`${server.routerUrl}/${other.name}/borrowed`)).status).toBeGreaterThanOrEqual(500);
  expect(await archives().open(otherUid, deployment)).toBeUndefined();
  await archives().discard(otherUid, deployment);
  expect(await call(deployment.url)).toEqual({ status: 200, body: largeCode('private') });
});

test("the embedded backend has no upload for Fission's CLI", async () => {
  await server.restart({ TENANTRY_OPERATOR_PORT: '0' });
  const { api, router, operator } = server.app.urls;
  for (const url of [api, router, operator]) expect((await postArchive(url, 'code')).status).toBe(404);
});
