import { AnnotationWriter } from '../cluster/annotation-writer.ts';
import { fissionObjectMarks } from '../cluster/annotations.ts';
import type { Cache } from '../cluster/cache.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { NamespacedObject } from '../cluster/objects.ts';
import { unsupportedFields } from '../cluster/unsupported-fields.ts';
import type { Basics, Module } from '../lib/index.ts';
import { isLive } from './record.ts';
import type { RecordStore } from './record-store.ts';

/** Names, on each of a tenant's objects, the fields of it that Tenantry does not support. */
export function unsupportedFieldNotes(
  basics: Basics,
  { cluster, caches }: { readonly cluster: CachedCluster; readonly caches: Caches },
  records: RecordStore,
): Module {
  function annotate<T extends NamespacedObject>(cache: Cache<T>, term: AbortSignal): void {
    const notes = new AnnotationWriter(basics, cluster, cache, (object) => {
      const record = records.get(object.metadata.namespace);
      if (!record || !isLive(record)) return {};
      const unsupported = unsupportedFields(cache.kind, object).join(', ') || null;
      return fissionObjectMarks.write({ unsupported });
    });
    notes.run(term);
    records.onChange(({ kind, record }) => {
      if (kind === 'PHASE_CHANGED') for (const { metadata } of cache.in(record.name)) notes.refresh(metadata);
    }, term);
  }

  return {
    lead(term) {
      annotate(caches.environments, term);
      annotate(caches.packages, term);
      annotate(caches.functions, term);
      annotate(caches.httpTriggers, term);
      annotate(caches.timeTriggers, term);
    },
  };
}
