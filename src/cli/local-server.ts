// How a server tells the commands beside it where it listens: through a file in its data directory.
import { existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { codeOf } from '../lib/errors.ts';
import { dataFiles, defaultDataDir } from '../storage/data-files.ts';
import { unreadable } from './file-failures.ts';
import type { Shell } from './shell.ts';

interface Address {
  readonly url: string;
  readonly backend: string;
  readonly pid: number;
}

export function findDataDir({ cwd, env }: Shell, flag: string | undefined): string {
  return resolve(cwd, flag?.trim() || env.TENANTRY_DATA_DIR?.trim() || defaultDataDir);
}

/**
 * The default data directory of this folder, or else of the nearest one above it, as git finds a repository.
 * Another user's does not count there, since anyone can make one in a folder such as /tmp.
 */
export function nearestDataDir({ cwd }: Shell): string | undefined {
  for (let folder = cwd; ; folder = dirname(folder)) {
    const path = join(folder, defaultDataDir);
    const isOwn = () => !process.getuid || statSync(path).uid === process.getuid();
    if (existsSync(path) && (folder === cwd || isOwn())) return path;
    if (folder === dirname(folder)) return undefined;
  }
}

/** Returns a function that withdraws the address. */
export function publishAddress(dataDir: string, url: string, backend: string): () => void {
  const path = join(dataDir, dataFiles.address);
  const address: Address = { url, backend, pid: process.pid };
  writeFileSync(`${path}.partial`, `${JSON.stringify(address)}\n`, { mode: 0o600 });
  renameSync(`${path}.partial`, path);
  return () => {
    try {
      rmSync(path, { force: true });
    } catch {
      // On a read-only disk it stays, as after a crash, and the server still has to drain.
    }
  };
}

/** The server that is running on this data directory, if one is. */
export function localServer(dataDir: string): Address | undefined {
  const path = join(dataDir, dataFiles.address);
  try {
    // A file that came with a checkout is not private, and must not decide where a token goes.
    if (statSync(path).mode & 0o077) return undefined;
    const address = JSON.parse(readFileSync(path, 'utf8')) as Address;
    // A crash leaves the file behind, and another program may have the port by now.
    return isRunning(address.pid) ? address : undefined;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw unreadable(path, error);
  }
}

export function generatedAdminToken(dataDir: string): string | undefined {
  const path = join(dataDir, dataFiles.adminToken);
  try {
    return readFileSync(path, 'utf8').trim();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw unreadable(path, error);
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
