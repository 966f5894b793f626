import { mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Logger } from 'pino';
import { messageOf } from '../../lib/errors.ts';
import { sha256 } from '../../lib/hash.ts';
import { removeTree } from './remove-tree.ts';
import { endStrays } from './strays.ts';

/** A unix socket's whole path may have about 100 bytes, and ours add up to 55 to the root. */
const longestRoot = 48;

export const scratchRoot = (): string => (Buffer.byteLength(tmpdir()) <= longestRoot ? tmpdir() : '/tmp');

/**
 * Makes the private folder for hosts' sockets and code, and removes any that a killed server left. It is
 * not inside the data directory, whose path may be too long for a socket.
 */
export async function makeScratchDirectory(
  log: Logger,
  dataDir: string,
): Promise<{ path: string; remove(): Promise<void> }> {
  const root = scratchRoot();
  // We hold the data directory's lock, so no running server has a folder with this prefix.
  const prefix = `tenantry-${sha256(`${process.getuid?.()}:${dataDir}`).slice(0, 10)}-`;
  const leftovers = readdirSync(root).filter((name) => name.startsWith(prefix));
  const swept = Promise.all(leftovers.map((name) => sweep(join(root, name)))).catch((error: unknown) =>
    log.warn({ error: messageOf(error) }, "could not remove an earlier server's folder"),
  );
  const directory = mkdtempSync(join(root, prefix));
  // Stops Node.js from applying some outer project's module type to functions' code.
  writeFileSync(join(directory, 'package.json'), '{}');
  return { path: directory, remove: () => swept.then(() => removeTree(directory)) };
}

async function sweep(folder: string): Promise<void> {
  await endStrays(folder);
  await removeTree(folder);
}
