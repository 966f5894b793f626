import type { Readable } from 'node:stream';

/** Archives are filed under their namespace's UID, so a later namespace of the same name has none. */
export interface ArchiveKey {
  readonly namespaceUid: string;
  readonly id: string;
}

/** Where code lives that is too large for a Package's literal. */
export interface ArchiveStore {
  /** The archive is stored whole and durably when this resolves, or not at all. */
  put(key: ArchiveKey, content: Readable, size: number): Promise<void>;
  open(key: ArchiveKey): Promise<Readable | undefined>;
  delete(key: ArchiveKey): Promise<void>;
  deleteAll(namespaceUid: string): Promise<void>;
}
