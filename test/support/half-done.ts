import type { Cluster } from '../../src/cluster/index.ts';
import { kinds } from '../../src/cluster/kinds.ts';

/** The first write of an update that makes a private function public, by a 0.1.0 that dies after it. */
export async function publishProvisionally(cluster: Omit<Cluster, 'watch'>, namespace: string, name: string) {
  const { metadata, spec } = await cluster.get(kinds.httpTrigger, { namespace, name: `${name}-route` });
  const provisional = { id: 'the-change', before: { visibility: 'private', spec } };
  const annotations = {
    'tenantry.io/visibility': 'public',
    'tenantry.io/provisional': JSON.stringify(provisional),
  };
  await cluster.patch(kinds.httpTrigger, metadata, { metadata: { annotations } });
}
