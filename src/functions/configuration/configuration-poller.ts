import { isDeepStrictEqual } from 'node:util';
import { functionMarks } from '../../cluster/annotations.ts';
import { keyOf } from '../../cluster/cache.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { FissionFunction } from '../../cluster/fission.ts';
import type { Executor } from '../../executor/index.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { KeyedQueue } from '../../lib/keyed-queue.ts';
import { isLive, type NamespaceRecord } from '../../tenants/record.ts';
import type { RecordStore } from '../../tenants/record-store.ts';
import type { ConfigurationService } from './configuration-service.ts';
import { hasReferences } from './function-configuration.ts';

export interface PollerDeps {
  readonly caches: Caches;
  readonly records: RecordStore;
  readonly executor: Executor;
  readonly configuration: ConfigurationService;
}

const intervalMs = 15_000;

/**
 * Notices secrets and config maps that change behind the API's back. Watching them would take the right to
 * read every Secret in the cluster, so each is read by name, and only while a function runs or fails on it.
 */
export function configurationPoller(basics: Basics, deps: PollerDeps): Module {
  return { lead: (term) => poll(basics, deps, term) };
}

function poll(basics: Basics, deps: PollerDeps, term: AbortSignal): void {
  const { caches, records, executor, configuration } = deps;
  async function refresh(tenant: NamespaceRecord, name: string): Promise<void> {
    try {
      await configuration.refresh(tenant, name);
    } catch (error) {
      // A tenant that was retired meanwhile leaves nothing to retry or to warn of.
      if (records.serves(tenant)) throw error;
    }
  }
  const queue = new KeyedQueue(basics, {
    name: 'configuration',
    concurrency: 4,
    until: term,
    backoff: { firstMs: 1000, maxMs: intervalMs },
    async work(key) {
      const fn = caches.functions.at(key);
      const tenant = fn && records.get(fn.metadata.namespace);
      if (!tenant || !isLive(tenant) || !hasReferences(fn)) return undefined;
      const { name } = fn.metadata;
      const matters =
        executor.instancesOf(tenant, name).length > 0 || executor.healthOf(tenant, fn).status === 'FAILED';
      if (matters || !functionMarks.read(fn, 'configuration')) await refresh(tenant, name);
      return matters ? { recheckAfterMs: intervalMs } : undefined;
    },
  });

  const referencesOf = (fn?: FissionFunction): unknown => [fn?.spec.secrets, fn?.spec.configmaps];
  caches.functions.track(({ current, previous }) => {
    if (
      current &&
      hasReferences(current) &&
      !isDeepStrictEqual(referencesOf(current), referencesOf(previous))
    )
      queue.add(keyOf(current.metadata));
  }, term);
  executor.onChange((namespace, names) => {
    for (const fn of names.map((name) => caches.functions.get(namespace, name)))
      if (fn && hasReferences(fn)) queue.nudge(keyOf(fn.metadata));
  }, term);
}
