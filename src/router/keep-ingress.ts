import { isDeepStrictEqual } from 'node:util';
import { controllerMarks } from '../cluster/annotations.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import { failedWith } from '../cluster/index.ts';
import { kinds } from '../cluster/kinds.ts';
import type { Draft, StringMap } from '../cluster/objects.ts';
import type { OpaqueObject } from '../cluster/workload-objects.ts';
import { fingerprint } from '../lib/hash.ts';

/** An issuer of certificates may add such a path for as long as it proves that the name is ours. */
const challengePath = '/.well-known/acme-challenge/';

/**
 * Creates an Ingress, or puts it right if it was edited or written from another draft. Controllers add labels,
 * annotations and finalizers of their own, and the API server adds a default class. Those are no edits.
 */
export async function keepIngress(
  cluster: CachedCluster,
  cached: OpaqueObject | undefined,
  draft: Draft<OpaqueObject>,
  signal: AbortSignal,
): Promise<void> {
  const stamp = fingerprint(draft);
  const annotations = { ...draft.metadata.annotations, ...controllerMarks.write({ stamp }) };
  let found = cached;
  if (!found) {
    try {
      await cluster.create(
        kinds.ingress,
        { ...draft, metadata: { ...draft.metadata, annotations } },
        { signal },
      );
      return;
    } catch (error) {
      // One that has lost our labels has left the cache.
      if (failedWith(error, 'AlreadyExists'))
        found = await cluster.get(kinds.ingress, draft.metadata, { signal });
      if (!found) throw error;
    }
  }
  const { metadata } = found;
  const spec = { ...draft.spec, ingressClassName: classOf(draft) ?? classOf(found) };
  const isIntact =
    includes(metadata.annotations, annotations) &&
    includes(metadata.labels, draft.metadata.labels) &&
    isDeepStrictEqual(essenceOf(found.spec), essenceOf(spec));
  if (isIntact) return;
  // What an earlier draft had cannot be told from what others have added.
  const others = controllerMarks.read(found, 'stamp') === stamp ? metadata.annotations : {};
  const labels = { ...metadata.labels, ...draft.metadata.labels };
  const repaired = {
    ...found,
    spec,
    metadata: { ...metadata, labels, annotations: { ...others, ...annotations } },
  };
  await cluster.update(kinds.ingress, repaired, { signal });
}

const classOf = ({ spec }: { spec?: { ingressClassName?: string } }): string | undefined =>
  spec?.ingressClassName;

function includes(whole: StringMap = {}, part: StringMap = {}): boolean {
  return Object.entries(part).every(([key, value]) => whole[key] === value);
}

/** Without the empty fields that an API server drops, and without challenges. */
function essenceOf(spec: unknown): unknown {
  const text = JSON.stringify(spec ?? {}, (key, value: unknown) => {
    if (!Array.isArray(value)) return value;
    const items =
      key === 'paths' ? value.filter(({ path }) => !String(path).startsWith(challengePath)) : value;
    return items.length > 0 ? items : undefined;
  });
  return JSON.parse(text);
}
