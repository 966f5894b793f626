// An API server may carry out a write long after we gave up waiting for it. So each change of a Function
// names the version that it expects, and any write in between makes a late one fail.
import { randomUUID } from 'node:crypto';
import { functionMarks } from '../cluster/annotations.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { FissionFunction } from '../cluster/fission.ts';
import { failedWith, ignoring } from '../cluster/index.ts';
import { kinds } from '../cluster/kinds.ts';
import { combinedPatch, type MergePatch } from '../lib/merge-patch.ts';

const mostAttempts = 5;

/** A write by someone else is no reason to refuse this one, which is then sent again. */
export async function patchFunction(
  cluster: CachedCluster,
  { metadata }: FissionFunction,
  patch: MergePatch<FissionFunction>,
): Promise<FissionFunction> {
  for (let { resourceVersion } = metadata, attempt = 1; ; attempt++) {
    try {
      return await cluster.patch(
        kinds.function,
        metadata,
        combinedPatch(patch, { metadata: { resourceVersion } }),
      );
    } catch (error) {
      if (!failedWith(error, 'Conflict') || attempt === mostAttempts) throw error;
      const current = await cluster.get(kinds.function, metadata);
      if (current?.metadata.uid !== metadata.uid) throw error;
      resourceVersion = current.metadata.resourceVersion;
    }
  }
}

/** Resolves to the Function in a state that no change which is still under way can alter. */
export async function fenceFunction(cluster: CachedCluster, fn: FissionFunction): Promise<FissionFunction> {
  const mark = { metadata: { annotations: functionMarks.write({ fence: randomUUID() }) } };
  // What refuses even this write refuses a late one too.
  const refused = ignoring('NotFound', 'Forbidden', 'Invalid');
  return (await cluster.patch(kinds.function, fn.metadata, mark).catch(refused)) ?? fn;
}
