import type { ArchiveStore } from '../../storage/archives/archive-store.ts';
import type { DataPaths } from '../../storage/data-directory.ts';
import type { Snapshot } from './snapshot.ts';

/** Where an embedded server keeps what it has. */
export interface Site extends DataPaths {
  readonly dataDir: string;
  readonly ownNamespace: string;
  /** With PostgreSQL, a file at `historyPath` is left over from before, and is out of date. */
  readonly historyStore: 'sqlite' | 'postgresql';
  archivesOf(snapshot: Snapshot): ArchiveStore;
}
