import { createReadStream, createWriteStream, readFile, type Stats } from 'node:fs';
import { lstat, readdir, readlink, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { crc32, createDeflateRaw, deflateRaw, deflateRawSync } from 'node:zlib';
import { diskTroubleOf } from '../../lib/disk-trouble.ts';
import { quote } from '../../lib/refusal.ts';
import { windowBytes } from './file-window.ts';
import { linkStaysInside, type UnzipLimits } from './zip-entry.ts';
import { type Member, type Named, wholeMember, writeZip } from './zip-writer.ts';

/** Speed matters more than size: the result never leaves the installation. */
const level = 1;
const maxWholeBytes = 2 ** 20;
/** With a callback it makes no FileHandle, which for a small file costs more than the reading. */
const readWhole = promisify(readFile);

/**
 * Zips a folder's contents, within the limits that unpacking will apply. The folder may be the work of a
 * tenant's build, so links are stored as links and never followed.
 */
async function zipFolder(root: string, zipPath: string, limits: UnzipLimits): Promise<void> {
  const scratch = `${zipPath}.part`;
  async function* members(): AsyncGenerator<Member> {
    let [entries, files, bytes] = [0, 0, 0];
    for await (const name of namesBelow(root)) {
      const path = join(root, name);
      const stats = await lstat(path);
      if (++entries > limits.maxEntries) throw new Error(`It has more than ${limits.maxEntries} files.`);
      if (stats.isFile()) {
        files++;
        bytes += stats.size;
        if (bytes > limits.maxUnpackedBytes)
          throw new Error(`It has more than ${limits.maxUnpackedBytes} bytes.`);
        yield await (stats.size > maxWholeBytes
          ? largeFile(path, named(name, stats), scratch)
          : smallFile(path, named(name, stats)));
      } else {
        const target = await readlink(path);
        if (!linkStaysInside(name, target)) throw new Error(`The link ${quote(name)} leads outside it.`);
        yield wholeMember(named(name, stats), Buffer.from(target));
      }
    }
    if (files === 0) throw new Error('It has no files.');
  }
  await writeZip(members(), zipPath).finally(() => rm(scratch, { force: true }));
}

/** Of files and links. */
async function* namesBelow(root: string): AsyncGenerator<string> {
  const folders = [''];
  for (const folder of folders) {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      if (entry.isFile() || entry.isSymbolicLink()) yield folder + entry.name;
    }
  }
}

function named(name: string, stats: Stats): Named {
  const isExecutable = (stats.mode & 0o111) !== 0;
  return { name, kind: stats.isFile() ? 'file' : 'link', isExecutable, modified: dosTime(stats.mtime) };
}

/** It holds the years from 1980 to 2107, and every other second. */
function dosTime(at: Date): number {
  const years = Math.min(Math.max(at.getFullYear() - 1980, 0), 127);
  const date = (years << 9) | ((at.getMonth() + 1) << 5) | at.getDate();
  return date * 0x10000 + ((at.getHours() << 11) | (at.getMinutes() << 5) | (at.getSeconds() >> 1));
}

async function smallFile(path: string, entry: Named): Promise<Member> {
  const content = await readWhole(path);
  const options = { level, chunkSize: content.length + 64 };
  const deflate = content.length > windowBytes ? promisify(deflateRaw) : deflateRawSync;
  return wholeMember(entry, content, await deflate(content, options));
}

/** It is deflated to `scratch` first, since its header comes before its data and tells their size. */
async function largeFile(path: string, entry: Named, scratch: string): Promise<Member> {
  let [crc, size] = [0, 0];
  async function* measured(): AsyncGenerator<Buffer> {
    for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
      [crc, size] = [crc32(chunk, crc), size + chunk.length];
      yield chunk;
    }
  }
  const output = createWriteStream(scratch, { mode: 0o600 });
  await pipeline(measured, createDeflateRaw({ level, chunkSize: 2 * windowBytes }), output);
  return [
    { ...entry, isDeflated: true, crc, size, packedSize: output.bytesWritten },
    createReadStream(scratch),
  ];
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
