import { mkdir, open, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../../lib/errors.ts';
import { type UnzipLimits, unusableZip, type ZipEntry } from './zip-entry.ts';
import { looksLikeZip } from './zip-format.ts';
import { readZip, type ZipReader } from './zip-reader.ts';

export const defaultUnzipLimits: UnzipLimits = { maxUnpackedBytes: 250 * 2 ** 20, maxEntries: 50_000 };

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

export async function isZipFile(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(4), 0, 4, 0).finally(() => file.close());
  return looksLikeZip(buffer);
}

/** Unpacks into a new folder. Nothing is written outside it, and no link that is made leads outside. */
export function unzip(zipPath: string, root: string, limits: UnzipLimits): Promise<void> {
  return readZip(zipPath, limits, async (zip) => {
    await mkdir(root);
    await extract(zip, root).catch((error: unknown) => {
      // Names that the zip tells apart can still be one to a file system that ignores case.
      const clash = ['EEXIST', 'ENOTDIR', 'EISDIR'].includes(codeOf(error) ?? '');
      throw clash ? unusableZip('two entries have the same name') : error;
    });
  });
}

async function extract(zip: ZipReader, root: string): Promise<void> {
  const folders = new Set<string>();
  const links: ZipEntry[] = [];
  for (const entry of zip.entries) {
    const path = join(root, entry.name);
    const folder = entry.kind === 'folder' ? path : dirname(path);
    if (!folders.has(folder)) await mkdir(folder, { recursive: true });
    folders.add(folder);
    if (entry.kind === 'link') links.push(entry);
    // The runtime may be another user than the one who unpacks, so everything is readable.
    const mode = entry.isExecutable ? 0o755 : 0o644;
    if (entry.kind === 'file') await writeFile(path, zip.content(entry), { flag: 'wx', mode });
  }
  // Last, and only into real folders, so that nothing is ever written through a link.
  for (const { name, target } of links) await symlink(target, join(root, name));
}
