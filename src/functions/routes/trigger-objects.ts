import { httpTriggerMarks } from '../../cluster/annotations.ts';
import type { CorsConfig, FunctionReference, HttpTrigger } from '../../cluster/fission.ts';
import type { Draft, NamespacedMeta } from '../../cluster/objects.ts';
import { applyMergePatch, combinedPatch, type MergePatch, replacingPatch } from '../../lib/merge-patch.ts';
import { pick } from '../../lib/pick.ts';
import { corsConfigOf } from '../../router/cors.ts';
import { routePrefix } from '../../tenants/logins.ts';
import { pathAskedBy, type RouteChanges, writtenRoute } from './route-input.ts';

/** A private GET route to the function of the given name, at that name, with the changes laid over it. */
export function triggerDraft(
  metadata: NamespacedMeta,
  name: string,
  changes: RouteChanges,
): Draft<HttpTrigger> {
  const defaults: Draft<HttpTrigger> = {
    metadata: {
      ...metadata,
      annotations: { ...metadata.annotations, ...httpTriggerMarks.write({ visibility: 'private' }) },
    },
    spec: {
      functionref: { type: 'name', name },
      relativeurl: `${routePrefix(metadata.namespace)}/${name}`,
      methods: ['GET'],
    },
  };
  return applyMergePatch(defaults, changingPatch(defaults, changes)) as Draft<HttpTrigger>;
}

/** `name` is what a replaced trigger takes its usual path and function from. */
export function triggerPatch(
  trigger: Draft<HttpTrigger>,
  changes: RouteChanges,
  name = trigger.metadata.name,
): MergePatch<HttpTrigger> {
  if (!changes.replace) return changingPatch(trigger, changes);
  const fresh = triggerDraft(pick(trigger.metadata, 'namespace', 'name'), name, changes);
  return replacingPatch(settableIn(trigger), settableIn(fresh)) as MergePatch<HttpTrigger>;
}

export function triggerAfter<T extends Draft<HttpTrigger>>(
  trigger: T,
  changes: RouteChanges,
  name?: string,
): T {
  return applyMergePatch(trigger, triggerPatch(trigger, changes, name)) as T;
}

/** Fields that the API cannot set outlast a replacement. */
function settableIn(trigger: Draft<HttpTrigger>): object {
  const { visibility, cors } = httpTriggerMarks.fields;
  const { metadata, spec } = trigger;
  return {
    metadata: { annotations: pick(metadata.annotations ?? {}, visibility.key, cors.key) },
    spec: {
      ...pick(spec, 'relativeurl', 'prefix', 'keepPrefix', 'host', 'method', 'methods', 'corsConfig'),
      functionref: pick(spec.functionref, 'type', 'name', 'functionweights'),
    },
  };
}

function changingPatch(trigger: Draft<HttpTrigger>, changes: RouteChanges): MergePatch<HttpTrigger> {
  const { metadata, spec } = trigger;
  const { methods, functions } = changes;
  // A form sends back what it has read, which may be a path that the API could not have made.
  const asked =
    changes.route === writtenRoute(trigger) ? undefined : pathAskedBy(metadata.namespace, changes);
  const cors = changes.cors && corsAfter(trigger, changes.cors);
  const annotations = httpTriggerMarks.write({
    visibility: changes.public === undefined ? undefined : changes.public ? 'public' : 'private',
    // A trigger that has Fission's field shows that its CRD keeps that.
    cors: cors && spec.corsConfig ? null : cors,
  });
  return {
    metadata: Object.keys(annotations).length > 0 ? { annotations } : {},
    spec: {
      ...(asked?.isPrefix === false && { relativeurl: asked.path, prefix: null }),
      ...(asked?.isPrefix && { relativeurl: '', prefix: asked.path }),
      ...(spec.corsConfig && { corsConfig: cors }),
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

/** What a page needs in order to send JSON or a token, with no preflight before each call. */
const usualCors: CorsConfig = { allowHeaders: ['*'], maxAge: '10m' };

function corsAfter(trigger: Draft<HttpTrigger>, changes: CorsConfig): CorsConfig | null {
  if (changes.allowOrigins?.length === 0) return null;
  const after = combinedPatch(corsConfigOf(trigger) ?? usualCors, changes);
  // Fission's CRD takes each list as a set.
  const distinct = (value: unknown): unknown => (Array.isArray(value) ? [...new Set(value)] : value);
  return Object.fromEntries(Object.entries(after).map(([field, value]) => [field, distinct(value)]));
}

function referenceTo(functions: NonNullable<RouteChanges['functions']>): FunctionReference {
  const [only] = functions;
  if (only && functions.length === 1) return { type: 'name', name: only.name };
  const functionweights = Object.fromEntries(functions.map(({ name, weight }) => [name, weight ?? 0]));
  return { type: 'function-weights', name: '', functionweights };
}
