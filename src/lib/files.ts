import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, open, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

/** Writes a private file that is on disk, whole, when this resolves, and never seen in part. */
export async function writeDurably(path: string, content: string | AsyncIterable<Uint8Array>): Promise<void> {
  const partial = `${path}.${randomUUID()}.partial`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  try {
    await writeFile(partial, content, { mode: 0o600, flush: true });
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    throw error;
  }
  await syncToDisk(dirname(path));
}

/** For a folder, this makes the names in it last. */
export async function syncToDisk(path: string): Promise<void> {
  const file = await open(path);
  await file.sync().finally(() => file.close());
}

/** Removes what writes of this file left when their process was killed. */
export async function removePartialsOf(path: string): Promise<void> {
  const isPartial = (name: string): boolean =>
    name.startsWith(`${basename(path)}.`) && name.endsWith('.partial');
  for (const name of (await readdir(dirname(path))).filter(isPartial)) await rm(join(dirname(path), name));
}

export async function sha256OfFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) hash.update(chunk);
  return hash.digest('hex');
}
