import { access, constants, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { codeOf, messageOf } from '../lib/errors.ts';
import { Failure } from './failure.ts';

const fileProblems: Record<string, string> = {
  ENOENT: 'it does not exist',
  EACCES: 'permission is denied',
  EISDIR: 'it is a folder',
  ENOSPC: 'the disk is full',
};

export function unreadable(path: string, error: unknown): Failure {
  return new Failure('failed', `Cannot read ${path}: ${causeOf(error)}.`);
}

export function unwritable(path: string, error: unknown): Failure {
  return new Failure('failed', `Cannot write to ${path}: ${causeOf(error)}.`);
}

function causeOf(error: unknown): string {
  return fileProblems[codeOf(error) ?? ''] ?? messageOf(error);
}

/** The absolute path of a file that is read in pieces and out of order, as a pipe cannot be. */
export async function requireFile(cwd: string, path: string): Promise<string> {
  const location = resolve(cwd, path);
  try {
    await access(location, constants.R_OK);
    if (!(await stat(location)).isFile()) throw new Error('it is not a plain file');
    return location;
  } catch (error) {
    throw unreadable(path, error);
  }
}
