import { statfsSync } from 'node:fs';
import { codeOf } from './errors.ts';

const troubles: Record<string, string> = {
  ENOSPC: 'is full',
  EDQUOT: 'is over its quota',
  EROFS: 'is read-only',
  EIO: 'is failing',
};

/** What to tell a caller, without any path, if the error is the disk's and not that of what was asked of it. */
export function diskTroubleOf(error: unknown): string | undefined {
  const trouble = troubles[codeOf(error) ?? ''];
  if (trouble) return `The server's disk ${trouble}.`;
  const isDenied = codeOf(error) === 'EACCES' && error instanceof Error && 'path' in error;
  return isDenied ? 'The server lacks permission for one of its own folders.' : undefined;
}

/** Not zero, since a program that runs out of room tends to remove a few files as it ends. */
const leastRoom = { bytes: 2 ** 20, files: 32 };

/** The error that a write would get, if the disk of one of the folders is full. */
export function lackOfRoomIn(folders: readonly string[]): Error | undefined {
  const full = folders.find(isFull);
  return full ? Object.assign(new Error(`There is no room in ${full}`), { code: 'ENOSPC' }) : undefined;
}

function isFull(folder: string): boolean {
  try {
    const { blocks, bavail, bsize, files, ffree } = statfsSync(folder);
    // A file system that sets no limit reports a total of zero.
    return (blocks > 0 && bavail * bsize < leastRoom.bytes) || (files > 0 && ffree < leastRoom.files);
  } catch {
    // A folder that is gone says nothing about its disk.
    return false;
  }
}
