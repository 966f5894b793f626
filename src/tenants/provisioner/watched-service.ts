import type { CachedCluster } from '../../cluster/cached-cluster.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { StringMap } from '../../cluster/objects.ts';

interface ServiceSpec {
  clusterIP?: string;
  selector?: StringMap;
  ports?: Array<{ port: number; targetPort?: number | string }>;
}

/** Gives the Service as it is now, if there is one. */
export type WatchedService = () => ServiceSpec | undefined;

export function watchService(
  cluster: CachedCluster,
  scope: { namespace: string; name: string },
  changed: () => void,
): WatchedService {
  const cache = cluster.cache(kinds.service, { scope });
  cache.onChange(changed);
  return () => cache.get(scope.namespace, scope.name)?.spec;
}
