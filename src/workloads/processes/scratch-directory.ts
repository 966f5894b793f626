import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sha256 } from '../../lib/json.ts';

/** A unix socket's whole path may have about 100 bytes, and ours add up to 50 to the root. */
const longestRoot = 50;

/**
 * Makes the private folder for hosts' sockets and code, and removes any that a killed server left. It is
 * not inside the data directory, whose path may be too long for a socket.
 */
export function makeScratchDirectory(dataDir: string): string {
  const root = Buffer.byteLength(tmpdir()) <= longestRoot ? tmpdir() : '/tmp';
  // We hold the data directory's lock, so no running server has a folder with this prefix.
  const prefix = `tenantry-${sha256(`${process.getuid?.()}:${dataDir}`).slice(0, 10)}-`;
  for (const name of readdirSync(root)) {
    if (name.startsWith(prefix)) rmSync(join(root, name), { recursive: true, force: true });
  }
  const directory = mkdtempSync(join(root, prefix));
  // Stops Node.js from applying some outer project's module type to functions' code.
  writeFileSync(join(directory, 'package.json'), '{}');
  return directory;
}
