import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { FissionFunction } from '../cluster/fission.ts';
import { annotationOf } from '../cluster/markers.ts';
import type { Basics } from '../lib/index.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import type { Archives } from '../storage/archives/archives.ts';
import { isLive, isSettled, type NamespaceRecord } from '../tenants/record.ts';
import type { RecordStore } from '../tenants/record-store.ts';
import type { FunctionService } from './function-service.ts';
import { namesWithLeftovers } from './leftovers.ts';
import type { RevisionService } from './revisions/revision-service.ts';
import { expiryOf } from './ttl.ts';

export interface HousekeepingDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly records: RecordStore;
  readonly archives: Archives;
  readonly functions: FunctionService;
  readonly revisions: RevisionService;
}

/** A far expiry is approached in steps: timers overflow at 24 days, and the clock may be set meanwhile. */
const longestWaitMs = 60_000;

/**
 * What happens to functions of its own accord: a built update takes over, and expired functions, the
 * leftovers of a crash or an outage and deleted namespaces' archives are deleted.
 */
export function keepHouse(basics: Basics, deps: HousekeepingDeps): void {
  const { cluster, caches, records, archives, functions, revisions } = deps;
  const served = (namespace: string): NamespaceRecord | undefined => {
    const record = records.get(namespace);
    return record && isLive(record) ? record : undefined;
  };
  const isDeleted = ({ name, uid }: NamespaceRecord): boolean =>
    uid !== '' && caches.namespaces.get('', name)?.metadata.uid !== uid;
  const timeLeft = (fn: FissionFunction): number =>
    (expiryOf(fn) ?? Number.POSITIVE_INFINITY) - basics.clock.now();

  const expiries = new KeyedQueue(basics, {
    name: 'expiry',
    concurrency: 4,
    async work(namespace) {
      const tenant = served(namespace);
      if (!tenant) return undefined;
      for (const fn of caches.functions.in(namespace)) {
        if (timeLeft(fn) <= 0)
          await functions.delete(tenant, fn.metadata.name, (current) => timeLeft(current) <= 0);
      }
      const next = caches.functions
        .in(namespace)
        .reduce((least, fn) => Math.min(least, timeLeft(fn)), Infinity);
      return Number.isFinite(next) ? { recheckAfterMs: Math.min(next, longestWaitMs) } : undefined;
    },
  });

  const leftovers = new KeyedQueue(basics, {
    name: 'leftovers',
    concurrency: 4,
    async work(namespace) {
      const tenant = served(namespace);
      if (tenant)
        for (const name of namesWithLeftovers(caches, namespace)) await functions.tidy(tenant, name);
      return undefined;
    },
  });

  // Until the store is back this fails and is retried. By then the watches may still be behind.
  const interrupted = new KeyedQueue(basics, {
    name: 'interrupted changes',
    concurrency: 4,
    async work(namespace) {
      await cluster.reloadNamespace(namespace);
      leftovers.add(namespace);
      return undefined;
    },
  });

  const builtUpdates = new KeyedQueue(basics, {
    name: 'built updates',
    concurrency: 4,
    async work(namespace) {
      const tenant = served(namespace);
      const waits = caches.functions.in(namespace).some((fn) => annotationOf(fn, 'nextPackage'));
      if (tenant && waits) await revisions.promoteBuilt(tenant);
      return undefined;
    },
  });

  const deletedNamespaces = new KeyedQueue(basics, {
    name: 'archives of a deleted namespace',
    concurrency: 4,
    work: (uid) => archives.discardAll(uid).then(() => undefined),
  });

  caches.functions.onChange(({ object }) => {
    if (expiryOf(object) !== undefined) expiries.add(object.metadata.namespace ?? '');
    if (annotationOf(object, 'nextPackage')) builtUpdates.add(object.metadata.namespace ?? '');
  });
  caches.packages.onChange(({ object }) => builtUpdates.add(object.metadata.namespace ?? ''));
  caches.namespaces.onChange(({ object, current }) => current || deletedNamespaces.add(object.metadata.uid));
  functions.onInterrupted((namespace) => interrupted.add(namespace));
  records.onChange(({ record, previousPhase }) => {
    // Again, since a build may have stored its result before it was stopped.
    if (record.phase === 'REMOVED' && isDeleted(record)) deletedNamespaces.add(record.uid);
    if (previousPhase !== 'REGISTERING' || !isSettled(record)) return;
    expiries.add(record.name);
    leftovers.add(record.name);
    builtUpdates.add(record.name);
  });
}
