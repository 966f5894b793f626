import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256 } from '../../src/lib/hash.ts';
import * as op from '../generated/operations.ts';
import { type Api, answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { zipped } from '../support/builds.ts';
import { startBuiltServer } from '../support/built-server.ts';
import { suiteNeeding } from '../support/needs.ts';
import { startServer } from '../support/server.ts';
import { namesIn } from '../support/stored.ts';
import { zip } from '../support/zip.ts';

const megabyte = 2 ** 20;
const hello = { 'index.js': answering("'hello'") };

async function upload(api: Api, body: Buffer | FormData) {
  const response = await fetch(`${api.url}/uploads`, { method: 'POST', headers: api.headers, body });
  return { status: response.status, ...(await response.json()) };
}

suiteNeeding('large archives', { Linux: ['test', '-e', '/proc/self/status'] }, () => {
  test('a 40 MB archive runs and a zip bomb is refused, and neither is ever held in memory', async () => {
    const { admin, child } = await startBuiltServer();
    const namespace = uniqueName('large');
    const peak = () =>
      Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]) * 1024;
    const summing = answering(
      "require('crypto').createHash('sha256').update(require('fs').readFileSync(__dirname + '/data')).digest('hex')",
    );
    async function deploy(name: string, data: Buffer) {
      // In one folder, so that it is repacked too.
      const sent = await upload(admin, zip({ 'project/index.js': summing, 'project/data': data }));
      const { url } = await admin.deploy({ namespace, name, upload: sent.upload });
      expect(await call(url)).toEqual({ status: 200, body: sha256(data) });
    }
    await admin.onboard(namespace);
    // Streaming leaves garbage until the collector runs, which a first archive brings to its usual level.
    await deploy('first', randomBytes(20 * megabyte));
    const before = peak();
    await deploy('large', randomBytes(40 * megabyte));
    const bomb = await upload(admin, zip({ ...hello, zeros: Buffer.alloc(300 * megabyte) }));
    expect(
      await admin.refusals(op.CreateFunctionDocument, {
        namespace,
        name: 'bomb',
        language: 'NODEJS',
        upload: bomb.upload,
      }),
    ).toMatchObject([{ code: 'TOO_LARGE', field: ['input', 'upload'] }]);
    expect(peak() - before).toBeLessThan(40 * megabyte);
  });
});

test('an upload is for its sender alone, lasts until it is deployed, and leaves no file', async () => {
  const server = await startServer({
    settings: { TENANTRY_DEMO_AUTH: 'true', TENANTRY_MAX_ARCHIVE_BYTES: '100000' },
  });
  const [owner, stranger] = [server.admin.as(uniqueName('owner')), server.admin.as(uniqueName('stranger'))];
  const spooled = () => readdirSync(join(server.app.dataDir.path, 'spool'));
  const form = new FormData();
  form.set('archive', new Blob([zip(hello)]), 'hello.zip');
  const input = { name: 'hello', language: 'NODEJS', upload: (await upload(owner, form)).upload } as const;
  const missing = [{ code: 'NOT_FOUND', field: ['input', 'upload'] }];

  expect(await stranger.refusals(op.CreateFunctionDocument, input)).toMatchObject(missing);
  expect(await owner.refusals(op.CreateFunctionDocument, { ...input, name: 'Bad Name' })).toHaveLength(1);
  expect(await owner.send(op.LintArchiveDocument, { upload: input.upload })).toMatchObject({ ok: true });
  expect((await call((await owner.deploy(input)).url)).body).toBe('hello');
  expect(
    await owner.refusals(op.UpdateFunctionDocument, { name: 'hello', upload: input.upload }),
  ).toMatchObject(missing);

  expect(await upload(owner.as(undefined), zip(hello))).toMatchObject({ status: 401 });
  expect(await upload(owner, randomBytes(2 * megabyte))).toEqual({
    status: 413,
    error: 'The archive is larger than 100000 bytes.',
  });
  expect(spooled()).toEqual([]);

  const dropped = request(`${owner.url}/uploads`, { method: 'POST', headers: owner.headers }).on(
    'error',
    () => {},
  );
  dropped.write('the start of it');
  await expect.poll(spooled).toHaveLength(1);
  dropped.destroy();
  await expect.poll(spooled).toEqual([]);

  for (let count = 0; count < 12; count++) await upload(owner, zip(hello));
  await expect.poll(spooled).toHaveLength(10);
});

test('a zip that cannot work is refused with the cause, and nothing is made', async () => {
  const server = await startServer({ settings: { TENANTRY_MAX_ARCHIVE_BYTES: '1000' } });
  const namespace = uniqueName('refused');
  await server.admin.onboard(namespace);
  const cases = [
    [{ archiveBase64: 'data:application/zip;base64,UEsD' }, 'INVALID', /not base64/],
    [{ archiveBase64: Buffer.from('plain text').toString('base64') }, 'INVALID', /not a zip/],
    [{ archiveBase64: '' }, 'INVALID', /empty/],
    [{ ...zipped(hello), entrypoint: 'app.run' }, 'INVALID', /index\.js/],
    [zipped({ ...hello, data: randomBytes(1000) }), 'TOO_LARGE', /larger than 1000 bytes/],
  ] as const;
  for (const [input, code, message] of cases) {
    const errors = await server.admin.refusals(op.CreateFunctionDocument, {
      namespace,
      name: 'f',
      language: 'NODEJS',
      ...input,
    });
    expect(errors).toMatchObject([
      { code, message: expect.stringMatching(message), field: ['input', 'archiveBase64'] },
    ]);
  }
  expect(await namesIn(server, namespace)).toEqual([]);

  const inLines = zipped(hello).archiveBase64.replace(/.{76}/g, '$&\n');
  const { url } = await server.admin.deploy({ namespace, name: 'f', archiveBase64: inLines });
  expect((await call(url)).body).toBe('hello');
});
