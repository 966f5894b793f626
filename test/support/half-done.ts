import { httpTriggerMarks } from '../../src/cluster/annotations.ts';
import type { Cluster } from '../../src/cluster/index.ts';
import { kinds } from '../../src/cluster/kinds.ts';

/** The first write of an update that makes a private function public, by a leader that dies after it. */
export async function publishProvisionally(cluster: Omit<Cluster, 'watch'>, namespace: string, name: string) {
  const { metadata, spec } = await cluster.get(kinds.httpTrigger, { namespace, name: `${name}-route` });
  const provisional = { id: 'never-committed', before: { visibility: 'private', spec } };
  const annotations = httpTriggerMarks.write({ visibility: 'public', provisional });
  await cluster.patch(kinds.httpTrigger, metadata, { metadata: { annotations } });
}
