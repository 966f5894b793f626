import { httpTriggerMarks } from '../../cluster/annotations.ts';
import type { FunctionReference, HttpTrigger } from '../../cluster/fission.ts';
import type { Draft, NamespacedMeta } from '../../cluster/objects.ts';
import { applyMergePatch, type MergePatch, replacingPatch } from '../../lib/merge-patch.ts';
import { pick } from '../../lib/pick.ts';
import { routePrefix } from '../../tenants/logins.ts';
import { belowPrefix, type RouteChanges } from './route-input.ts';

/** A private GET route to the function of the given name, at that name, with the changes laid over it. */
export function triggerDraft(
  metadata: NamespacedMeta,
  name: string,
  changes: RouteChanges,
): Draft<HttpTrigger> {
  const defaults: Draft<HttpTrigger> = {
    metadata: { ...metadata, annotations: httpTriggerMarks.write({ visibility: 'private' }) },
    spec: {
      functionref: { type: 'name', name },
      relativeurl: `${routePrefix(metadata.namespace)}/${name}`,
      methods: ['GET'],
    },
  };
  return applyMergePatch(defaults, triggerPatch(defaults, changes)) as Draft<HttpTrigger>;
}

export function triggerPatch(
  { metadata, spec }: Draft<HttpTrigger>,
  changes: RouteChanges,
): MergePatch<HttpTrigger> {
  const { methods, functions } = changes;
  const { route, prefix } = changes.route?.endsWith('/*')
    ? { route: undefined, prefix: changes.route.slice(0, -2) }
    : changes;
  const below = (path: string): string => belowPrefix(metadata.namespace, path);
  const visibility = changes.public ? 'public' : 'private';
  return {
    metadata: changes.public === undefined ? {} : { annotations: httpTriggerMarks.write({ visibility }) },
    spec: {
      ...(route !== undefined && { relativeurl: below(route), prefix: null }),
      ...(prefix !== undefined && { relativeurl: '', prefix: below(prefix) }),
      ...(methods && { methods: [...new Set(methods)], method: null }),
      ...(functions && {
        functionref: replacingPatch(
          pick(spec.functionref, 'functionweights'),
          referenceTo(functions),
        ) as FunctionReference,
      }),
      keepPrefix: changes.keepPrefix,
      host: changes.host?.toLowerCase(),
    },
  };
}

function referenceTo(functions: NonNullable<RouteChanges['functions']>): FunctionReference {
  const [only] = functions;
  if (only && functions.length === 1) return { type: 'name', name: only.name };
  const functionweights = Object.fromEntries(functions.map(({ name, weight }) => [name, weight ?? 0]));
  return { type: 'function-weights', name: '', functionweights };
}
