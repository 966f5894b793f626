import { functionMarks } from '../cluster/annotations.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { FissionFunction } from '../cluster/fission.ts';
import type { NamespacedObject } from '../cluster/objects.ts';
import { sleep } from '../lib/clock.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue, type KeyedQueueOptions, type Outcome } from '../lib/keyed-queue.ts';
import type { Archives } from '../storage/archives/archives.ts';
import { isLive, isSettled, type NamespaceRecord } from '../tenants/record.ts';
import type { RecordStore } from '../tenants/record-store.ts';
import type { FunctionService } from './function-service.ts';
import { isBeingDeleted, namesWithLeftovers } from './leftovers.ts';
import type { RevisionService } from './revisions/revision-service.ts';
import { isProvisional } from './routes/route-change.ts';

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
/** Time for a leader that has just handed over to finish a change itself. */
const handOverMs = 5000;

/**
 * What happens to functions of its own accord: a built update takes over, and expired functions, the
 * leftovers of a crash or an outage and deleted namespaces' archives are deleted.
 */
export function housekeeping(basics: Basics, deps: HousekeepingDeps): Module {
  return { lead: (term) => keepHouse(basics, deps, term) };
}

function keepHouse(basics: Basics, deps: HousekeepingDeps, term: AbortSignal): void {
  const { cluster, caches, records, archives, functions, revisions } = deps;
  const queueOf = (name: string, work: KeyedQueueOptions['work']): KeyedQueue =>
    new KeyedQueue(basics, { name, concurrency: 4, until: term, work });
  /** Its keys are namespaces, and those that are not served are passed over. */
  const tenantQueueOf = (name: string, work: (tenant: NamespaceRecord) => Promise<Outcome>): KeyedQueue =>
    queueOf(name, async (namespace) => {
      const record = records.get(namespace);
      return record && isLive(record) ? work(record) : undefined;
    });
  const timeLeft = (fn: FissionFunction): number =>
    (functionMarks.read(fn, 'expiresAt') ?? Number.POSITIVE_INFINITY) - basics.clock.now();

  const expiries = tenantQueueOf('expiry', async (tenant) => {
    for (const fn of caches.functions.in(tenant.name)) {
      if (timeLeft(fn) <= 0)
        await functions.delete(tenant, fn.metadata.name, (current) => timeLeft(current) <= 0);
    }
    const next = caches.functions
      .in(tenant.name)
      .reduce((least, fn) => Math.min(least, timeLeft(fn)), Infinity);
    return Number.isFinite(next) ? { recheckAfterMs: Math.min(next, longestWaitMs) } : undefined;
  });
  const leftovers = tenantQueueOf('leftovers', async (tenant) => {
    for (const name of namesWithLeftovers(caches, tenant.name)) await functions.tidy(tenant, name);
    return undefined;
  });
  // Until the store is back this fails and is retried. By then the watches may still be behind.
  const interrupted = queueOf('interrupted changes', async (namespace) => {
    await cluster.reloadNamespace(namespace);
    return void leftovers.add(namespace);
  });
  const builtUpdates = tenantQueueOf('built updates', async (tenant) => {
    if (caches.functions.in(tenant.name).some((fn) => functionMarks.read(fn, 'nextPackage')))
      await revisions.promoteBuilt(tenant);
    return undefined;
  });
  const deletedNamespaces = queueOf('archives of a deleted namespace', (uid) =>
    archives.discardAll(uid).then(() => undefined),
  );

  function review(record: NamespaceRecord): void {
    const { name, uid, phase } = record;
    // Also after its deletion was seen, since a build may have stored its result before it was stopped.
    if (phase === 'REMOVED' && uid !== '' && caches.namespaces.get('', name)?.metadata.uid !== uid)
      deletedNamespaces.add(uid);
    if (isLive(record) && isSettled(record))
      for (const queue of [expiries, leftovers, builtUpdates]) queue.add(name);
  }
  /** A watch that was behind when the term began shows a former leader's half-done change only later. */
  const sweepSoon = ({ metadata }: NamespacedObject): void =>
    void sleep(basics.clock, handOverMs, term).then(() => leftovers.add(metadata.namespace));

  for (const record of records.after()) review(record);
  records.onResume(review, term);
  records.onChange(({ record, previousPhase }) => {
    if (record.phase === 'REMOVED' || previousPhase === 'REGISTERING') review(record);
  }, term);
  caches.functions.onChange(({ object, current }) => {
    if (functionMarks.read(object, 'expiresAt') !== undefined) expiries.add(object.metadata.namespace);
    if (functionMarks.read(object, 'nextPackage')) builtUpdates.add(object.metadata.namespace);
    if (current && isBeingDeleted(current)) sweepSoon(current);
  }, term);
  caches.httpTriggers.onChange(
    ({ current }) => current && isProvisional(current) && sweepSoon(current),
    term,
  );
  caches.packages.onChange(({ object }) => builtUpdates.add(object.metadata.namespace), term);
  caches.namespaces.onChange(
    ({ object, current }) => current || deletedNamespaces.add(object.metadata.uid),
    term,
  );
  functions.onInterrupted((namespace) => interrupted.add(namespace), term);
}
