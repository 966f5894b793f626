import { existsSync, rmSync } from 'node:fs';
import { link, mkdtemp, rename } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { codeOf } from '../lib/errors.ts';
import { syncToDisk } from '../lib/files.ts';
import { Failure } from './failure.ts';
import { unwritable } from './file-failures.ts';
import type { Shell } from './shell.ts';

/**
 * Makes a file that appears whole or not at all, and never in place of another. `write` makes it at
 * `draft`, in a private folder that it may also use for scratch files.
 */
export async function writeNewFile<T>(
  { cwd, signal }: Shell,
  path: string,
  write: (draft: string) => Promise<T>,
): Promise<T> {
  if (path === '-') throw new Failure('usage', 'Name a file: this cannot go to standard output.');
  const location = resolve(cwd, path);
  if (existsSync(location)) throw alreadyThere(path);
  const folder = await mkdtemp(`${location}.partial-`).catch((error: unknown) => {
    throw unwritable(dirname(path), error);
  });
  const discard = (): void => rmSync(folder, { recursive: true, force: true });
  // A draft holds secrets, so none may be left by Ctrl-C or a terminal that closes.
  signal.addEventListener('abort', discard);
  try {
    const draft = join(folder, basename(location));
    const result = await write(draft);
    signal.throwIfAborted();
    // Unlike a rename, a link fails if the name was taken meanwhile. Some file systems have no links.
    await link(draft, location).catch((error: unknown) => {
      if (codeOf(error) === 'EEXIST' || existsSync(location)) throw alreadyThere(path);
      return rename(draft, location);
    });
    await syncToDisk(dirname(location));
    return result;
  } catch (error) {
    throw ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(error) ?? '') ? unwritable(path, error) : error;
  } finally {
    signal.removeEventListener('abort', discard);
    discard();
  }
}

function alreadyThere(path: string): Failure {
  return new Failure('failed', `${path} exists already, and is never overwritten. Name a new file.`);
}
