import { httpTriggerMarks, midChangeMarks } from '../../cluster/annotations.ts';
import type { Cache } from '../../cluster/cache.ts';
import { keyOf } from '../../cluster/cache.ts';
import type { FissionFunction, HttpTrigger } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { NamespacedObject } from '../../cluster/objects.ts';
import { activeNumberOf, rolloutOf } from '../../cluster/revisions.ts';
import type { Basics, Module } from '../../lib/index.ts';
import type { KeyedLock } from '../../lib/keyed-lock.ts';
import { KeyedQueue } from '../../lib/keyed-queue.ts';
import { combinedPatch, type MergePatch, replacingPatch } from '../../lib/merge-patch.ts';
import { pick } from '../../lib/pick.ts';
import { revisionsOf } from '../revisions/revisions.ts';
import { startingPatch } from '../revisions/rollouts.ts';
import { patchFunction, patchTrigger, refreshed, type Store } from './writes.ts';

/** Settles the changes that 0.1.0 had under way. Each of its marks goes with the write that settles it. */
export function midChangeMigration(basics: Basics, deps: Store & { readonly locks: KeyedLock }): Module {
  return {
    lead(term) {
      function migrate<T extends NamespacedObject>(
        cache: Cache<T>,
        mark: 'provisional' | 'nextPackage',
        settle: (store: Store, object: T) => Promise<unknown>,
      ): void {
        const work = (key: string): Promise<undefined> =>
          deps.locks.run(key.split('/')[0] ?? '', async () => {
            const object = cache.at(key);
            if (object && midChangeMarks.has(object, mark)) await settle(deps, object);
            return undefined;
          });
        const name = `migration of ${cache.kind.resource}`;
        const queue = new KeyedQueue(basics, { name, concurrency: 4, until: term, work });
        cache.track(
          ({ current }) => current && midChangeMarks.has(current, mark) && queue.add(keyOf(current.metadata)),
          term,
        );
      }
      migrate(deps.caches.httpTriggers, 'provisional', settleRoute);
      migrate(deps.caches.functions, 'nextPackage', resumeUpdate);
    },
  };
}

/** It wrote a changed route first, which stands only if the Function then came to name that change. */
async function settleRoute(store: Store, trigger: HttpTrigger): Promise<unknown> {
  const { cluster, caches } = store;
  const { namespace } = trigger.metadata;
  const change = midChangeMarks.read(trigger, 'provisional');
  const fn = await refreshed(cluster, caches.functions, { namespace, name: trigger.spec.functionref.name });
  const unmarked = { metadata: { annotations: midChangeMarks.write({ provisional: null }) } };
  if (!change || (fn && midChangeMarks.read(fn, 'routeChange') === change.id))
    return patchTrigger(store, trigger, unmarked);
  if (!change.before) return cluster.delete(kinds.httpTrigger, trigger.metadata);
  // Only these can be its doing. Any other field that the trigger has gained since is somebody else's.
  const changed = pick(trigger.spec, 'relativeurl', 'prefix', 'methods', 'method');
  const undoing: MergePatch<HttpTrigger> = {
    metadata: { annotations: httpTriggerMarks.write({ visibility: change.before.visibility ?? null }) },
    spec: replacingPatch(changed, change.before.spec) as MergePatch<HttpTrigger['spec']>,
  };
  return patchTrigger(store, trigger, combinedPatch(undoing, unmarked));
}

/** An update that waited for its build becomes a rollout, unless a later one has overtaken it. */
async function resumeUpdate(store: Store, fn: FissionFunction): Promise<unknown> {
  const { cluster, caches } = store;
  const name = midChangeMarks.read(fn, 'nextPackage');
  if (name) await refreshed(cluster, caches.packages, { namespace: fn.metadata.namespace, name });
  const next = revisionsOf(caches, fn).find((revision) => revision.package === name);
  const isDue = next && next.number > activeNumberOf(fn) && !rolloutOf(fn);
  const unmarked = { metadata: { annotations: midChangeMarks.write({ nextPackage: null }) } };
  return patchFunction(store, fn, combinedPatch(isDue ? startingPatch(caches, fn, next, {}) : {}, unmarked));
}
