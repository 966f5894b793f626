import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryDirectory } from '../../../test/support/backend.ts';
import { suiteNeeding } from '../../../test/support/needs.ts';
import { defaultUnzipLimits } from './unzip.ts';
import { fileOfResult } from './zip-folder.ts';
import { readZip } from './zip-reader.ts';
import { wholeMember, writeZip } from './zip-writer.ts';

function folderOf(files, links = {}) {
  const directory = temporaryDirectory();
  const root = join(directory, 'result');
  fs.mkdirSync(join(root, 'lib'), { recursive: true });
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(join(root, name), content);
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, join(root, name));
  return { directory, root, zipPath: join(directory, 'result.zip') };
}

suiteNeeding("a build's zip", { unzip: ['unzip', '-v'] }, () => {
  test('gives another unzip the files of every size, with their links, times and execute bits', async () => {
    const sizes = { empty: 0, 'lib/größe': 100, medium: 200_000, large: 1_500_000, 'lib/large': 1_200_000 };
    const files = Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, randomBytes(size)]));
    const { directory, root, zipPath } = folderOf(files, { 'lib/link': '../large' });
    const at = new Date(2024, 1, 29, 13, 14, 16);
    fs.chmodSync(join(root, 'large'), 0o700);
    fs.utimesSync(join(root, 'large'), at, at);
    fs.utimesSync(join(root, 'empty'), 0, 0);
    await fileOfResult(root, zipPath, defaultUnzipLimits);
    expect(fs.readdirSync(directory).sort()).toEqual(['result', 'result.zip']);

    const out = join(directory, 'out');
    execFileSync('unzip', ['-q', zipPath, '-d', out], { env: { ...process.env, LC_ALL: 'C.UTF-8' } });
    for (const [name, content] of Object.entries(files))
      expect(fs.readFileSync(join(out, name)).equals(content), name).toBe(true);
    expect(fs.readlinkSync(join(out, 'lib/link'))).toBe('../large');
    expect(fs.statSync(join(out, 'large'))).toMatchObject({ mode: 0o100755, mtime: at });
    expect(fs.statSync(join(out, 'medium')).mode).toBe(0o100644);
  });
});

test.each([
  ['too many files', { a: '', b: '', c: '' }, { d: 'a' }, 'more than 3 files'],
  [
    'too many bytes',
    { a: Buffer.alloc(1_500_000), b: Buffer.alloc(1_500_000) },
    {},
    'more than 2000000 bytes',
  ],
  ['a link that leads outside', { a: '' }, { 'lib/l': '../..' }, 'leads outside'],
  ['no file', {}, { l: 'lib' }, 'no files'],
])('a result with %s is refused, and leaves no file', async (_title, files, links, reason) => {
  const { directory, root, zipPath } = folderOf(files, links);
  await expect(fileOfResult(root, zipPath, { maxEntries: 3, maxUnpackedBytes: 2e6 })).rejects.toThrow(reason);
  expect(fs.readdirSync(directory)).toEqual(['result']);
});

test('an entry may be larger than 4 GB', async () => {
  const zipPath = join(temporaryDirectory(), 'wide.zip');
  const [header, packed] = wholeMember({ name: 'model', kind: 'file', modified: 0 }, Buffer.from('packed'));
  await writeZip([[{ ...header, isDeflated: true, size: 5e9 }, packed]], zipPath);
  const entries = await readZip(
    zipPath,
    { maxEntries: 1, maxUnpackedBytes: 5e9 },
    async (zip) => zip.entries,
  );
  expect(entries).toMatchObject([{ name: 'model', size: 5e9, packedSize: 6, headerStart: 0 }]);
});
