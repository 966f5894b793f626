import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryDirectory } from '../../../test/support/backend.ts';
import { link, zip } from '../../../test/support/zip.ts';
import { unzip } from './unzip.ts';

function unpack(entries) {
  const directory = temporaryDirectory();
  writeFileSync(join(directory, 'in.zip'), zip(entries));
  const root = join(directory, 'out');
  return {
    directory,
    root,
    done: unzip(join(directory, 'in.zip'), root, { maxUnpackedBytes: 1000, maxEntries: 5 }),
  };
}

test('files keep their execute bit and no other, and links that stay inside work', async () => {
  const { root, done } = unpack([
    { name: 'lib/tool', content: 'run', mode: 0o104700 },
    { name: 'plain', mode: 0o100600 },
    link('bin/tool', '../lib/tool'),
  ]);
  await done;
  expect(readFileSync(join(root, 'bin/tool'), 'utf8')).toBe('run');
  expect(['lib/tool', 'plain'].map((name) => statSync(join(root, name)).mode & 0o7777)).toEqual([
    0o755, 0o644,
  ]);
});

test.each([
  ['a path that climbs', [{ name: 'a/../../x' }], 'leads outside'],
  ['an absolute path', [{ name: '/x' }], 'leads outside'],
  ['a link that climbs', [link('a/l', '../..')], 'leads outside'],
  ['an absolute link', [link('l', '/etc')], 'leads outside'],
  ['a link that climbs through another', [link('here', '.'), link('l', 'here/..')], 'leads outside'],
  ['a link inside a link', [link('a', '.'), link('a/l', '..')], 'both a file and a folder'],
  ['too many bytes', [{ name: 'a', content: 'x'.repeat(1001) }], 'more than 1000 bytes'],
  [
    'a header that understates its size',
    [{ name: 'a', content: 'x'.repeat(5000), claimedSize: 10 }],
    'larger than its header says',
  ],
  ['too many entries', [...'abcdef'].map((name) => ({ name })), 'more than 5 entries'],
])('%s is refused', async (_title, entries, reason) => {
  const { directory, done } = unpack(entries);
  await expect(done).rejects.toThrow(reason);
  expect(readdirSync(directory).filter((name) => name !== 'out')).toEqual(['in.zip']);
});
