import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

export type Variables = Readonly<Record<string, string | undefined>>;

/** Where a program is on the PATH, if it is. */
export function findProgram(name: string, { PATH = '' }: Variables): string | undefined {
  return PATH.split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The first thing that a failed program said, or else why it could not be run. */
export function complaintOf(error: unknown): string {
  const { stderr, message } = error as { stderr?: string; message: string };
  return (stderr?.trim() || message).split('\n', 1).join('').replace(/\.$/, '');
}
