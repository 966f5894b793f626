import { fingerprint } from '../lib/hash.ts';
import { controllerMarks } from './annotations.ts';
import type { CachedCluster } from './cached-cluster.ts';
import { failedWith } from './index.ts';
import type { Kind } from './kinds.ts';
import type { ClusterObject, Draft } from './objects.ts';

/**
 * Creates an object, or replaces it if it was written from a different draft. The API server adds
 * defaults to what it stores, so drafts are compared by a stamp: a hash of `identity`.
 */
export async function converge<T extends ClusterObject>(
  cluster: CachedCluster,
  kind: Kind<T>,
  found: T | undefined,
  draft: Draft<NoInfer<T>>,
  options: { readonly identity?: unknown; readonly signal: AbortSignal },
): Promise<T> {
  const { identity = draft, signal } = options;
  const stamp = fingerprint(identity);
  if (found && controllerMarks.read(found, 'stamp') === stamp) return found;
  const metadata = {
    ...draft.metadata,
    annotations: { ...draft.metadata.annotations, ...controllerMarks.write({ stamp }) },
  };
  if (found) {
    try {
      // With no version, since controllers keep writing the status and we mean to replace the rest anyway.
      const replacement = { ...draft, metadata: { ...metadata, uid: found.metadata.uid } } as unknown as T;
      return await cluster.update(kind, replacement, { signal });
    } catch (error) {
      if (!failedWith(error, 'Invalid') || !error.message.includes('immutable')) throw error;
      await cluster.delete(kind, found.metadata, { signal });
    }
  }
  return cluster.create(kind, { ...draft, metadata }, { signal });
}
