import { createWriteStream } from 'node:fs';
import { lstat, readdir, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import { diskTroubleOf } from '../../lib/disk-trouble.ts';
import { quote } from '../../lib/refusal.ts';
import { linkStaysInside, type UnzipLimits } from './zip-entry.ts';

/**
 * Zips a folder's contents, within the limits that unpacking will apply. The folder may be the work of a
 * tenant's build, so links are stored as links and never followed.
 */
async function zipFolder(root: string, zipPath: string, limits: UnzipLimits): Promise<void> {
  const zip = new ZipFile();
  const files: string[] = [];
  const links = new Map<string, string>();
  let bytes = 0;
  const folders = [''];
  for (const folder of folders) {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
      const name = folder + entry.name;
      if (entry.isDirectory()) folders.push(`${name}/`);
      if (entry.isSymbolicLink()) links.set(name, await readlink(join(root, name)));
      if (entry.isFile()) {
        files.push(name);
        bytes += (await lstat(join(root, name))).size;
      }
    }
    if (files.length + links.size > limits.maxEntries)
      throw new Error(`It has more than ${limits.maxEntries} files.`);
    if (bytes > limits.maxUnpackedBytes)
      throw new Error(`It has more than ${limits.maxUnpackedBytes} bytes.`);
  }
  if (files.length === 0) throw new Error('It has no files.');
  for (const [name, target] of links) {
    if (!linkStaysInside(name, target)) throw new Error(`The link ${quote(name)} leads outside it.`);
    zip.addBuffer(Buffer.from(target), name, { mode: 0o120777, compress: false });
  }
  // Speed matters more than size: the result never leaves the installation.
  for (const name of files) zip.addFile(join(root, name), name, { compressionLevel: 1 });
  zip.end();
  const output = zip.outputStream as Readable;
  zip.on('error', (error: Error) => output.destroy(error));
  await pipeline(output, createWriteStream(zipPath));
}

/** Makes one file of what a build left at `result`: a folder is zipped, and a file is taken as it is. */
export async function fileOfResult(result: string, zipPath: string, limits: UnzipLimits): Promise<string> {
  const found = await lstat(result).catch(() => undefined);
  if (found?.isFile() && found.size > 0 && found.size <= limits.maxUnpackedBytes) return result;
  if (!found?.isDirectory()) throw new Error('The build wrote nothing that can be run to $DEPLOY_PKG.');
  await zipFolder(result, zipPath, limits).catch((error: Error) => {
    if (diskTroubleOf(error)) throw error;
    throw new Error(`The build's result cannot be used. ${error.message}`);
  });
  return zipPath;
}
