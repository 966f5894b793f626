import { existsSync, rmSync } from 'node:fs';
import { link, mkdtemp, rename } from 'node:fs/promises';
import { constants } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { codeOf } from '../lib/errors.ts';
import { syncToDisk } from '../lib/files.ts';
import { Failure } from './failure.ts';
import { unwritable } from './file-failures.ts';

/** A draft holds secrets, so none may be left by Ctrl-C or a terminal that closes. */
const interruptions = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Makes a file that appears whole or not at all, and never in place of another. `write` makes it at
 * `draft`, in a private folder that it may also use for scratch files.
 */
export async function writeNewFile<T>(path: string, write: (draft: string) => Promise<T>): Promise<T> {
  if (path === '-') throw new Failure('usage', 'Name a file: this cannot go to standard output.');
  if (existsSync(path)) throw alreadyThere(path);
  const folder = await mkdtemp(`${path}.partial-`).catch((error: unknown) => {
    throw unwritable(dirname(path), error);
  });
  const discard = (): void => rmSync(folder, { recursive: true, force: true });
  const interrupt = (signal: NodeJS.Signals): void => {
    discard();
    process.exit(128 + constants.signals[signal]);
  };
  for (const signal of interruptions) process.on(signal, interrupt);
  try {
    const draft = join(folder, basename(path));
    const result = await write(draft);
    await publish(draft, path);
    return result;
  } catch (error) {
    throw ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(error) ?? '') ? unwritable(path, error) : error;
  } finally {
    for (const signal of interruptions) process.off(signal, interrupt);
    discard();
  }
}

async function publish(draft: string, path: string): Promise<void> {
  // Unlike a rename, a link fails if the name was taken meanwhile. Some file systems have no links.
  await link(draft, path).catch((error: unknown) => {
    if (codeOf(error) === 'EEXIST' || existsSync(path)) throw alreadyThere(path);
    return rename(draft, path);
  });
  await syncToDisk(dirname(path));
}

function alreadyThere(path: string): Failure {
  return new Failure('failed', `${path} exists already, and is never overwritten. Name a new file.`);
}
