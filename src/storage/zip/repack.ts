import type { ZipEntry } from './zip-entry.ts';
import type { ZipReader } from './zip-reader.ts';
import { type Member, wholeMember, writeZip } from './zip-writer.ts';

/**
 * Writes entries of a zip to a new one. Their data is copied still compressed, so the result is about as large
 * as the original and quick to make.
 */
export function repack(zip: ZipReader, entries: readonly ZipEntry[], path: string): Promise<void> {
  function* members(): Generator<Member> {
    for (const entry of entries)
      yield entry.kind === 'file' && entry.size > 0
        ? [entry, zip.packed(entry)]
        : wholeMember(entry, Buffer.from(entry.target));
  }
  return writeZip(members(), path);
}
