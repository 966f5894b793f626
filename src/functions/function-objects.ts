// The Fission objects that stand for a function made through the API. Pure: the service writes them.
import { randomInt } from 'node:crypto';
import type { Archive, Environment, FissionFunction, HttpTrigger, Package } from '../cluster/fission.ts';
import { annotations, isOurs, labels, madeByUs } from '../cluster/markers.ts';
import { deriveName } from '../cluster/names.ts';
import type { ClusterObject, Draft, DraftMeta, StringMap } from '../cluster/objects.ts';
import { applyMergePatch, type MergePatch } from '../lib/json.ts';
import { routePrefix } from '../tenants/logins.ts';
import { type Language, languageOf, stockImage } from '../workloads/languages.ts';
import { belowPrefix, type FunctionChanges, type NewFunction } from './function-input.ts';
import { parseTtl } from './ttl.ts';

/** Fission's default is one call at a time, which would start a process for each concurrent call. */
const concurrentCalls: Partial<Record<Language, number>> = { nodejs: 100 };

export const environmentName = (language: Language): string => deriveName(language, 'env');
export const triggerName = (fn: string): string => deriveName(fn, 'route');
export const firstPackageName = (fn: string): string => deriveName(fn, 'pkg');

export function nextPackageName(fn: string): string {
  const suffix = randomInt(36 ** 6)
    .toString(36)
    .padStart(6, '0');
  return deriveName(fn, 'pkg', suffix);
}

function madeFor(namespace: string, fn: string, name: string): DraftMeta {
  return { namespace, name, labels: { ...madeByUs, [labels.function]: deriveName(fn) } };
}

/** The function, as a label value, that we made this package or trigger for. */
export function makerOf(object: ClusterObject): string | undefined {
  return isOurs(object) ? object.metadata.labels?.[labels.function] : undefined;
}

export function wasMadeFor(object: ClusterObject, fn: string): boolean {
  return makerOf(object) === deriveName(fn);
}

export function environmentDraft(
  namespace: string,
  language: Language,
  poolSize: number,
): Draft<Environment> {
  return {
    metadata: {
      namespace,
      name: environmentName(language),
      labels: { ...madeByUs, [labels.automatic]: 'true' },
      annotations: { [annotations.builtInHost]: 'true' },
    },
    // It names Fission's stock image, so that Fission could run these functions too.
    spec: { version: 3, runtime: { image: stockImage(language) }, poolsize: poolSize },
  };
}

export function packageDraft(
  fn: DraftMeta,
  name: string,
  environment: string,
  deployment: Archive,
): Draft<Package> {
  const { namespace = '' } = fn;
  return {
    metadata: { ...madeFor(namespace, fn.name, name), annotations: { [annotations.sourceType]: 'code' } },
    spec: { environment: { namespace, name: environment }, deployment },
    status: { buildstatus: 'succeeded' },
  };
}

export function functionDraft(
  input: NewFunction,
  environment: Environment,
  pkg: Package,
  now: number,
): Draft<FissionFunction> {
  const { namespace = '', name } = environment.metadata;
  const language = languageOf(environment);
  const ttlMs = input.ttl === undefined ? undefined : parseTtl(input.ttl);
  const expiry: StringMap =
    ttlMs === undefined ? {} : { [annotations.expiresAt]: new Date(now + ttlMs).toISOString() };
  const defaults: Draft<FissionFunction> = {
    metadata: { namespace, name: input.name, labels: madeByUs, annotations: expiry },
    spec: {
      environment: { namespace, name },
      package: {},
      InvokeStrategy: { StrategyType: 'execution', ExecutionStrategy: { ExecutorType: 'poolmgr' } },
      functionTimeout: 60,
      requestsPerPod: (language && concurrentCalls[language]) ?? 1,
    },
  };
  return applyMergePatch(defaults, functionPatch(input, pkg)) as Draft<FissionFunction>;
}

export function functionPatch(
  changes: FunctionChanges,
  pkg: Package | undefined,
): MergePatch<FissionFunction> {
  const packageref = pkg && {
    namespace: pkg.metadata.namespace,
    name: pkg.metadata.name,
    resourceversion: pkg.metadata.resourceVersion,
  };
  return {
    spec: {
      package: { packageref, functionName: changes.entrypoint?.trim() },
      functionTimeout: changes.timeoutSeconds,
      requestsPerPod: changes.requestsPerInstance,
      concurrency: changes.maxInstances,
      idletimeout: changes.idleSeconds,
    },
  };
}

export function triggerDraft(namespace: string, fn: string, changes: FunctionChanges): Draft<HttpTrigger> {
  const defaults: Draft<HttpTrigger> = {
    metadata: {
      ...madeFor(namespace, fn, triggerName(fn)),
      annotations: { [annotations.visibility]: 'private' },
    },
    spec: {
      functionref: { type: 'name', name: fn },
      relativeurl: `${routePrefix(namespace)}/${fn}`,
      methods: ['GET'],
    },
  };
  return applyMergePatch(defaults, triggerPatch(namespace, changes)) as Draft<HttpTrigger>;
}

export function triggerPatch(namespace: string, changes: FunctionChanges): MergePatch<HttpTrigger> {
  const visibility = changes.public ? 'public' : 'private';
  return {
    metadata: changes.public === undefined ? {} : { annotations: { [annotations.visibility]: visibility } },
    spec: {
      ...(changes.route !== undefined && {
        relativeurl: belowPrefix(namespace, changes.route),
        prefix: null,
      }),
      ...(changes.methods && { methods: [...new Set(changes.methods)], method: null }),
    },
  };
}
