import type { Cache } from '../cluster/cache.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Namespace } from '../cluster/objects.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import { factsOf, type TenancyPolicy } from './facts.ts';
import type { NamespaceManager } from './manager.ts';

export interface WatcherDeps {
  readonly cluster: CachedCluster;
  readonly namespaces: Cache<Namespace>;
  readonly manager: NamespaceManager;
  readonly policy: TenancyPolicy;
}

export interface NamespaceWatcher extends Module {
  /** Reports a namespace that has not changed, because what it means has. */
  reportAgain(name: string): void;
}

const deletedNamesKept = 10_000;

/**
 * Tells the manager about every namespace, now and as they change.
 *
 * Each kind has its own watch, and any of them may be behind. So when the name of a deleted namespace
 * comes back, the other caches may still hold the old owner's objects under it. They are reloaded for
 * that name before the manager hears of the newcomer.
 */
export function namespaceWatcher(basics: Basics, deps: WatcherDeps): NamespaceWatcher {
  const { cluster, namespaces, manager, policy } = deps;
  const deletedNames = new Set<string>();
  const report = (name: string, namespace: Namespace | undefined): void =>
    manager.observe(name, factsOf(name, namespace, policy));

  const newcomers = new KeyedQueue(basics, {
    name: 'reload of a reused namespace',
    concurrency: 4,
    async work(name) {
      const uid = namespaces.get('', name)?.metadata.uid;
      if (uid === undefined || !deletedNames.has(name)) return undefined;
      await cluster.reloadNamespace(name);
      if (namespaces.get('', name)?.metadata.uid !== uid) return undefined;
      deletedNames.delete(name);
      report(name, namespaces.get('', name));
      return undefined;
    },
  });

  function run(signal: AbortSignal): void {
    namespaces.track(({ object: { metadata }, current }) => {
      if (!current) {
        deletedNames.add(metadata.name);
        if (deletedNames.size > deletedNamesKept)
          deletedNames.delete(deletedNames.values().next().value ?? '');
      }
      if (current && deletedNames.has(metadata.name)) newcomers.add(metadata.name);
      else report(metadata.name, current);
    }, signal);
    for (const name of policy.staticNamespaces) report(name, namespaces.get('', name));
  }

  return {
    run,
    reportAgain(name) {
      // A newcomer is reported once its name has been reloaded, and no sooner.
      if (!deletedNames.has(name)) report(name, namespaces.get('', name));
    },
  };
}
