// An API server may carry out a write long after we gave up waiting for it, and a cache may be behind. So each
// of these writes names the version that it was decided on, and fails if that no longer holds.
import { isDeepStrictEqual } from 'node:util';
import { functionMarks, httpTriggerMarks } from '../../cluster/annotations.ts';
import type { Cache } from '../../cluster/cache.ts';
import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { FissionFunction, HttpTrigger } from '../../cluster/fission.ts';
import { failedWith } from '../../cluster/index.ts';
import type { ClusterObject, Draft } from '../../cluster/objects.ts';
import { combinedPatch, type MergePatch } from '../../lib/merge-patch.ts';

export interface Store {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
}

const mostAttempts = 5;

export function patchFunction(
  { cluster, caches }: Store,
  fn: FissionFunction,
  patch: MergePatch<FissionFunction>,
): Promise<FissionFunction> {
  const marks = ['revisions', 'rollout', 'pendingRoute', 'deleting'] as const;
  return patchSeen(cluster, caches.functions, fn, patch, (each) => [
    each.spec.package,
    marks.map((mark) => functionMarks.read(each, mark)),
  ]);
}

/** All that a trigger says, without what the router reports of it. */
export const routeIn = (trigger: Draft<HttpTrigger>): unknown => [
  trigger.spec,
  httpTriggerMarks.read(trigger, 'visibility'),
  httpTriggerMarks.read(trigger, 'cors'),
];

export function patchTrigger(
  { cluster, caches }: Store,
  trigger: HttpTrigger,
  patch: MergePatch<HttpTrigger>,
): Promise<HttpTrigger> {
  return patchSeen(cluster, caches.httpTriggers, trigger, patch, routeIn);
}

/** Reads the object from the cluster, and brings its cache up to date with that. */
export async function refreshed<T extends ClusterObject>(
  cluster: CachedCluster,
  cache: Cache<T>,
  ref: { readonly namespace?: string; readonly name: string },
): Promise<T | undefined> {
  const { namespace = '', name } = ref;
  const current = await cluster.get(cache.kind, { namespace, name });
  if (current) cache.applyWrite(current);
  return current && cache.get(namespace, name);
}

/** Another's write is no reason to refuse this one, unless it has changed the basis of the decision. */
async function patchSeen<T extends ClusterObject>(
  cluster: CachedCluster,
  cache: Cache<T>,
  seen: T,
  patch: MergePatch<NoInfer<T>>,
  basisOf: (object: T) => unknown,
): Promise<T> {
  for (let { resourceVersion } = seen.metadata, attempt = 1; ; attempt++) {
    try {
      const conditional = combinedPatch(patch, { metadata: { resourceVersion } } as MergePatch<T>);
      return await cluster.patch(cache.kind, seen.metadata, conditional);
    } catch (error) {
      if (!failedWith(error, 'Conflict') || attempt === mostAttempts) throw error;
      const current = await refreshed(cluster, cache, seen.metadata);
      if (current?.metadata.uid !== seen.metadata.uid || !isDeepStrictEqual(basisOf(current), basisOf(seen)))
        throw error;
      resourceVersion = current.metadata.resourceVersion;
    }
  }
}
