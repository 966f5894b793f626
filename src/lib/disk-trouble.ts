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
