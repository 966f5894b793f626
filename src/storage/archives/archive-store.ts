import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';

/** Archives are filed under their namespace's UID, so a later namespace of the same name has none. */
export interface ArchiveKey {
  readonly namespaceUid: string;
  readonly id: string;
}

export interface StoredArchive {
  readonly key: ArchiveKey;
  /** When it was written, by the store's own clock. */
  readonly storedAt: number;
  readonly bytes: number;
}

/** Where code lives that is too large for a Package's literal. */
export interface ArchiveStore {
  /** The archive is stored whole and durably when this resolves, or not at all. Each attempt calls `read`. */
  put(key: ArchiveKey, read: () => Readable, size: number): Promise<void>;
  open(key: ArchiveKey): Promise<Readable | undefined>;
  /**
   * What this installation wrote, for one namespace or for all. The remains of a write that was cut
   * short are listed too, under a key that is no archive id.
   */
  list(namespaceUid?: string): AsyncIterable<StoredArchive>;
  delete(key: ArchiveKey): Promise<void>;
  deleteAll(namespaceUid: string): Promise<void>;
}

export function archiveIdsIn(text: string): string[] {
  return text.match(/[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g) ?? [];
}

export function isArchiveId(text: string): boolean {
  return archiveIdsIn(text)[0] === text;
}

export async function putFile(store: ArchiveStore, key: ArchiveKey, path: string): Promise<void> {
  const { size } = await stat(path);
  await store.put(key, () => createReadStream(path), size);
}
