import { randomUUID } from 'node:crypto';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import { ignoring } from '../cluster/index.ts';
import { kinds } from '../cluster/kinds.ts';
import type { ClusterEvent, Draft } from '../cluster/objects.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import type { NamespaceRecord } from './record.ts';
import type { RecordStore } from './record-store.ts';

/** While Events cannot be written, only a tenant's latest wait their turn. */
const pendingPerTenant = 10;

/** Writes a Kubernetes Event for each failure and recovery, in the background. */
export function clusterEventRecorder(basics: Basics, cluster: CachedCluster, records: RecordStore): Module {
  return { lead: (term) => recordEvents(basics, cluster, records, term) };
}

function recordEvents(basics: Basics, cluster: CachedCluster, records: RecordStore, term: AbortSignal): void {
  const pending = new Map<string, NamespaceRecord[]>();

  const queue = new KeyedQueue(basics, {
    name: 'Kubernetes Events',
    concurrency: 2,
    until: term,
    async work(name) {
      const backlog = pending.get(name) ?? [];
      for (let record = backlog[0]; record; record = backlog[0]) {
        if (record.uid !== '' && record.uid === records.get(name)?.uid) {
          await cluster
            .create(kinds.event, eventFor(record), { signal: term })
            .catch(ignoring('NotFound', 'Terminating', 'Forbidden'));
        }
        if (backlog[0] === record) backlog.shift();
      }
      pending.delete(name);
      return undefined;
    },
  });

  records.onChange(({ kind, record, previousPhase }) => {
    const recovered = record.phase === 'ACTIVE' && previousPhase === 'FAILED';
    if (kind !== 'PHASE_CHANGED' || !(record.phase === 'FAILED' || recovered)) return;
    const backlog = pending.get(record.name) ?? [];
    if (backlog.push(record) > pendingPerTenant) backlog.shift();
    pending.set(record.name, backlog);
    queue.add(record.name);
  }, term);
}

function eventFor({ name, uid, phase, lastError = '', updatedAt }: NamespaceRecord): Draft<ClusterEvent> {
  const at = new Date(updatedAt).toISOString();
  return {
    metadata: { namespace: name, name: `${name}.${randomUUID()}` },
    // Naming its own namespace lets the Event live there, where `kubectl get events -n` finds it.
    involvedObject: { apiVersion: 'v1', kind: 'Namespace', name, namespace: name, uid },
    ...(phase === 'FAILED'
      ? { type: 'Warning', reason: 'TenantFailed', message: lastError.slice(0, 1000) }
      : { type: 'Normal', reason: 'TenantRecovered', message: 'Every part is active again.' }),
    source: { component: 'tenantry' },
    firstTimestamp: at,
    lastTimestamp: at,
    count: 1,
  };
}
