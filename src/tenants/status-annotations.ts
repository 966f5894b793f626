import type { AnnotationPatch } from '../cluster/annotation-codec.ts';
import { AnnotationWriter } from '../cluster/annotation-writer.ts';
import { namespaceMarks } from '../cluster/annotations.ts';
import type { Cache } from '../cluster/cache.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Namespace } from '../cluster/objects.ts';
import type { History } from '../history/index.ts';
import type { Basics, Module } from '../lib/index.ts';
import { type StandingPolicy, standingOf } from './facts.ts';
import { isLive, isSettled, type NamespaceRecord } from './record.ts';
import type { RecordStore } from './record-store.ts';

export interface StatusDeps {
  readonly cluster: CachedCluster;
  readonly namespaces: Cache<Namespace>;
  readonly records: RecordStore;
  readonly policy: StandingPolicy;
  readonly history: History;
}

/** Shows each tenant's phase and last error on its Namespace, and marks there that it is or was one. */
export function namespaceAnnotator(
  basics: Basics,
  { cluster, namespaces, records, policy, history }: StatusDeps,
): Module {
  const writer = new AnnotationWriter(basics, cluster, namespaces, (namespace) => {
    const record = records.get(namespace.metadata.name);
    if (record?.uid !== namespace.metadata.uid) return {};
    return marksFor(record, namespace, policy);
  });
  records.onChange(({ record }) => {
    const refresh = (): void => writer.refresh(record);
    // Subscribers wait for the change to be stored, and this write would only slow that down.
    if (isSettled(record)) history.flush().then(refresh, refresh);
  });
  records.onResume((record) => writer.refresh(record));
  return { lead: (term) => writer.run(term) };
}

function marksFor(record: NamespaceRecord, namespace: Namespace, policy: StandingPolicy): AnnotationPatch {
  const { phase, lastError = null } = record;
  // Phases that pass in a moment are not worth a write, nor a rewrite at each restart.
  if (!isSettled(record) || (phase === 'DEREGISTERING' && !lastError)) return {};
  if (phase === 'DEREGISTERING') return namespaceMarks.write({ phase, lastError });
  if (isLive(record)) {
    const onboarded = namespaceMarks.has(namespace, 'onboarded') ? undefined : record.createdAt;
    return namespaceMarks.write({ phase, lastError, onboarded, detached: null });
  }
  if (standingOf(namespace, policy).standing !== 'former')
    return namespaceMarks.write({ phase: null, lastError });
  const detached = namespaceMarks.has(namespace, 'detached') ? undefined : record.updatedAt;
  return namespaceMarks.write({ phase, lastError, onboarded: null, detached });
}
