import type { Caches } from '../cluster/caches.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import type { Archives } from '../storage/archives/archives.ts';
import type { NamespaceRecord } from '../tenants/record.ts';
import type { RecordStore } from '../tenants/record-store.ts';

export interface ArchiveCleanerDeps {
  readonly caches: Caches;
  readonly records: RecordStore;
  readonly archives: Archives;
}

/** Deletes the archives of each namespace that is deleted. */
export function archiveCleaner(basics: Basics, { caches, records, archives }: ArchiveCleanerDeps): Module {
  return {
    lead(term) {
      const queue = new KeyedQueue(basics, {
        name: 'archives of a deleted namespace',
        concurrency: 4,
        until: term,
        work: (uid) => archives.discardAll(uid).then(() => undefined),
      });
      // Also after its deletion was seen, since a build may have stored its result before it was stopped.
      function review({ name, uid, phase }: NamespaceRecord): void {
        if (phase === 'REMOVED' && uid !== '' && caches.namespaces.get('', name)?.metadata.uid !== uid)
          queue.add(uid);
      }
      for (const record of records.after()) review(record);
      records.onResume(review, term);
      records.onChange(({ record }) => review(record), term);
      caches.namespaces.onChange(({ object, current }) => current || queue.add(object.metadata.uid), term);
    },
  };
}
