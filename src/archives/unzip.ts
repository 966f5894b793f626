import { createWriteStream } from 'node:fs';
import { mkdir, open, rename, rm, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import yauzl, { type Entry, type Options, type ZipFile } from 'yauzl';
import { codeOf, messageOf } from '../lib/errors.ts';
import { quote } from '../lib/refusal.ts';

export interface UnzipLimits {
  readonly maxUnpackedBytes: number;
  readonly maxEntries: number;
}

export const defaultUnzipLimits: UnzipLimits = { maxUnpackedBytes: 250 * 2 ** 20, maxEntries: 50_000 };

const openZip = promisify<string, Options, ZipFile>(yauzl.open);
const fileTypeMask = 0o170000;
const symlinkType = 0o120000;
const maxLinkBytes = 4096;

export function looksLikeZip(start: Uint8Array): boolean {
  return start[0] === 0x50 && start[1] === 0x4b && (start[2] === 3 || start[2] === 5);
}

/** Moves a fetched archive to where the runtime expects it: a zip as a folder, anything else as one file. */
export async function installArchive(
  file: string,
  destination: string,
  keepZipped: boolean,
  limits: UnzipLimits,
): Promise<void> {
  const unpacked = `${destination}.unpacked`;
  try {
    const unpack = !keepZipped && (await isZipFile(file));
    if (unpack) await unzip(file, unpacked, limits);
    await rename(unpack ? unpacked : file, destination);
  } finally {
    await Promise.all([file, unpacked].map((path) => rm(path, { recursive: true, force: true })));
  }
}

async function isZipFile(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(4), 0, 4, 0).finally(() => file.close());
  return looksLikeZip(buffer);
}

/** Unpacks into a new folder. Nothing is written outside it, and no link that is made leads outside. */
export async function unzip(zipPath: string, root: string, limits: UnzipLimits): Promise<void> {
  // yauzl refuses names that are absolute or climb, and data that is longer than its header says.
  const zip = await openZip(zipPath, { lazyEntries: true, autoClose: false });
  try {
    if (zip.entryCount > limits.maxEntries) throw new Error(`it has more than ${limits.maxEntries} entries`);
    await mkdir(root);
    const links = new Map<string, string>();
    let bytes = 0;
    for (let entry = await nextEntry(zip); entry; entry = await nextEntry(zip)) {
      bytes += entry.uncompressedSize;
      if (bytes > limits.maxUnpackedBytes)
        throw new Error(`it unpacks to more than ${limits.maxUnpackedBytes} bytes`);
      await extract(zip, entry, root, links);
    }
    // Last, and only into real folders, so that nothing is ever written through a link.
    for (const [name, target] of links) await symlink(target, join(root, name));
  } catch (error) {
    const clash = ['EEXIST', 'ENOTDIR', 'EISDIR'].includes(codeOf(error) ?? '');
    throw new Error(
      `The zip cannot be unpacked: ${clash ? 'two entries have the same name' : messageOf(error)}.`,
    );
  } finally {
    zip.close();
  }
}

async function extract(zip: ZipFile, entry: Entry, root: string, links: Map<string, string>): Promise<void> {
  const path = join(root, entry.fileName);
  if (entry.fileName.endsWith('/')) return void (await mkdir(path, { recursive: true }));
  if (entry.isEncrypted()) throw new Error('it is encrypted');
  await mkdir(dirname(path), { recursive: true });
  const content = await promisify<Entry, Readable>(zip.openReadStream.bind(zip))(entry);
  const mode = entry.externalFileAttributes >>> 16;
  if ((mode & fileTypeMask) !== symlinkType) {
    // The runtime may be another user than the one who unpacks, so everything is readable.
    return pipeline(content, createWriteStream(path, { flags: 'wx', mode: mode & 0o111 ? 0o755 : 0o644 }));
  }
  const target =
    entry.uncompressedSize <= maxLinkBytes ? Buffer.concat(await content.toArray()).toString() : '';
  if (!linkStaysInside(entry.fileName, target))
    throw new Error(`the link ${quote(entry.fileName)} leads outside it`);
  links.set(entry.fileName, target);
}

/** A target may climb only at its start: after any other segment, which might be a link, `..` could be anywhere. */
export function linkStaysInside(name: string, target: string): boolean {
  const meaningful = (path: string): string[] =>
    path.split('/').filter((part) => part !== '' && part !== '.');
  const segments = meaningful(target);
  const climbs = segments.lastIndexOf('..') + 1;
  const onlyAtStart = segments.slice(0, climbs).every((segment) => segment === '..');
  return target !== '' && !target.startsWith('/') && onlyAtStart && climbs < meaningful(name).length;
}

function nextEntry(zip: ZipFile): Promise<Entry | undefined> {
  return new Promise((resolve, reject) => {
    zip.removeAllListeners('entry').removeAllListeners('end').removeAllListeners('error');
    zip.once('entry', resolve).once('end', resolve).once('error', reject).readEntry();
  });
}
