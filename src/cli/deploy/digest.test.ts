import { chmodSync, renameSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeFiles } from '../../../test/support/cli.ts';
import { hashesIn } from '../../code/content-hash.ts';
import { vetZip } from '../../code/vet-zip.ts';
import { sha256 } from '../../lib/hash.ts';
import type { Shell } from '../shell.ts';
import { codeDigest } from './digest.ts';
import { openSource } from './source.ts';

const limits = { maxEntries: 100, maxUnpackedBytes: 2 ** 20 };

test.each(['flat', 'wrapped', 'library', 'one.ts'])(
  'the digest of %s has the hash that the server stores, as has that of its zip',
  async (name) => {
    const path = writeFiles({
      'flat/index.js': 'a',
      'flat/bin/run': '#!/bin/sh',
      'flat/cafe\u0301.txt': '',
      'flat/._index.js': 'litter',
      'wrapped/app/index.js': 'a',
      'library/pkg/__init__.py': '',
      'one.ts': '\ufeffexport default () => 1;\r\n',
    });
    chmodSync(path('flat/bin/run'), 0o755);
    symlinkSync('bin/run', path('flat/start'));
    const shell = { cwd: path('.') } as Shell;
    const { content } = await openSource(shell, name);
    writeFileSync(path('sent.zip'), 'zip' in content ? content.zip : '');
    const { contentHash } = await vetZip(path('sent.zip'), path('.'), { limits });
    const digest = await codeDigest(shell, name);
    expect(hashesIn(digest)).toContain(contentHash);
    expect(await codeDigest(shell, 'sent.zip')).toBe(digest);
  },
);

test('a digest changes with names, content, links and the executable bit, but not with times', async () => {
  const path = writeFiles({ 'f/index.js': 'a', 'f/b': 'b', 'one.js': '\ufeffa', 'bad.zip': 'a' });
  const shell = { cwd: path('.') } as Shell;
  const digests = [await codeDigest(shell, 'f')];
  utimesSync(path('f/b'), 1e9, 1e9);
  expect(await codeDigest(shell, 'f')).toBe(digests[0]);
  for (const change of [
    () => writeFileSync(path('f/b'), 'c'),
    () => chmodSync(path('f/b'), 0o755),
    () => renameSync(path('f/b'), path('f/c')),
    () => symlinkSync('c', path('f/d')),
  ]) {
    change();
    digests.push(await codeDigest(shell, 'f'));
  }
  expect(new Set(digests).size).toBe(5);
  expect(await codeDigest(shell, 'one.js')).toBe(sha256('a'));
  await expect(codeDigest(shell, 'bad.zip')).rejects.toThrow('bad.zip: The archive is not a zip.');
  await expect(codeDigest(shell, 'gone')).rejects.toThrow('Cannot read gone: it does not exist.');
});
