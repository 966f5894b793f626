import { statfs } from 'node:fs/promises';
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

/** Fails as a write would if the folder's disk is full. For when another process failed, and gave no error code. */
export async function requireRoomIn(folder: string): Promise<void> {
  const disk = await statfs(folder).catch(() => undefined);
  if (!disk) return;
  // A file system that sets no limit reports a total of zero.
  const lacksBytes = disk.blocks > 0 && disk.bavail * disk.bsize < leastRoom.bytes;
  const lacksFiles = disk.files > 0 && disk.ffree < leastRoom.files;
  if (lacksBytes || lacksFiles) throw Object.assign(new Error(`No room in ${folder}`), { code: 'ENOSPC' });
}
