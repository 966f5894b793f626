import { createReadStream } from 'node:fs';
import { readlink, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { digestOf, type HashedEntry } from '../../code/content-hash.ts';
import { sha256 } from '../../lib/hash.ts';
import { Refusal } from '../../lib/refusal.ts';
import { Failure } from '../failure.ts';
import type { Shell } from '../shell.ts';
import type { Folder } from './folder.ts';
import { readSource } from './source.ts';

/** The server's own limits apply once the zip is sent. */
const noLimits = { maxEntries: Number.POSITIVE_INFINITY, maxUnpackedBytes: Number.POSITIVE_INFINITY };

/** Stands for the code that `openSource` would send: its names, content, links and executable bits. */
export function codeDigest(shell: Shell, path: string): Promise<string> {
  return readSource(shell, path, {
    folder: folderDigest,
    zip: (location) => zipDigest(path, location),
    text: async (code) => sha256(code),
    namedText: (code) =>
      digestOf([{ name: basename(path), kind: 'file', target: '', isExecutable: false }], () => [
        Buffer.from(code),
      ]),
  });
}

async function folderDigest({ root, entries }: Folder): Promise<string> {
  const zipped: Array<HashedEntry & { location: string }> = [];
  for (const entry of entries) {
    const location = join(root, entry.name);
    zipped.push({
      location,
      // A zip knows no backslash in a name.
      name: entry.name.replaceAll('\\', '/'),
      kind: entry.isLink ? 'link' : 'file',
      target: entry.isLink ? await readlink(location) : '',
      isExecutable: entry.isLink || ((await stat(location)).mode & 0o111) !== 0,
    });
  }
  return digestOf(zipped, ({ kind, target, location }) =>
    kind === 'link' ? [Buffer.from(target)] : createReadStream(location),
  );
}

async function zipDigest(path: string, location: string): Promise<string> {
  const { readZip } = await import('../../storage/zip/zip-reader.ts');
  return readZip(location, noLimits, (zip) => digestOf(zip.entries, (entry) => zip.content(entry))).catch(
    (error: unknown) => {
      throw error instanceof Refusal ? new Failure('failed', `${path}: ${error.message}`) : error;
    },
  );
}
