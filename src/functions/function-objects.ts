// The Fission objects that stand for a function made through the API. Pure: the service writes them.
import { randomInt } from 'node:crypto';
import type { Archive, Environment, FissionFunction, HttpTrigger, Package } from '../cluster/fission.ts';
import { annotations, isOurs, labels, madeByUs } from '../cluster/markers.ts';
import { deriveName } from '../cluster/names.ts';
import type { ClusterObject, Draft, DraftMeta, StringMap } from '../cluster/objects.ts';
import { applyMergePatch, type MergePatch } from '../lib/json.ts';
import { type Language, languageOf } from '../workloads/languages.ts';
import { imageFields, imagePodSpec } from './container-image.ts';
import type { FunctionChanges, NewFunction } from './function-input.ts';
import { scalingPatch } from './scaling.ts';
import { triggerDraft } from './trigger-objects.ts';
import { parseTtl } from './ttl.ts';

/** Fission's default is one call at a time, which would start a process for each concurrent call. */
const concurrentCalls: Partial<Record<Language, number>> = { nodejs: 100 };
const concurrentCallsOfAnImage = 100;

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

/** The Function, but for its package. `environment` is missing for a container image. */
export function functionDraft(
  namespace: string,
  input: NewFunction,
  environment: Draft<Environment> | undefined,
  now: number,
): Draft<FissionFunction> {
  const language = environment && languageOf(environment);
  const ttlMs = input.ttl === undefined ? undefined : parseTtl(input.ttl);
  const expiry: StringMap =
    ttlMs === undefined ? {} : { [annotations.expiresAt]: new Date(now + ttlMs).toISOString() };
  const defaults: Draft<FissionFunction> = {
    metadata: { namespace, name: input.name, labels: madeByUs, annotations: expiry },
    spec: {
      environment: environment ? { namespace, name: environment.metadata.name } : { namespace: '', name: '' },
      package: {},
      InvokeStrategy: {
        StrategyType: 'execution',
        ExecutionStrategy: { ExecutorType: environment ? 'poolmgr' : 'container' },
      },
      functionTimeout: 60,
      requestsPerPod: environment ? ((language && concurrentCalls[language]) ?? 1) : concurrentCallsOfAnImage,
    },
  };
  return applyMergePatch(defaults, functionPatch(defaults, input)) as Draft<FissionFunction>;
}

/** All of the changes but new code. */
export function functionPatch(
  { metadata, spec }: Draft<FissionFunction>,
  changes: FunctionChanges,
): MergePatch<FissionFunction> {
  const changesImage = imageFields.some((field) => changes[field] !== undefined);
  return {
    spec: {
      ...scalingPatch(spec, changes),
      package: { functionName: changes.entrypoint?.trim() },
      functionTimeout: changes.timeoutSeconds,
      podspec: changesImage ? imagePodSpec(metadata.name, spec.podspec, changes) : undefined,
    },
  };
}

/** A Function, or a patch of one, that also points at the package, if there is one. */
export function withPackage<T extends MergePatch<Draft<FissionFunction>>>(
  fn: T,
  pkg: Package | undefined,
): T {
  if (!pkg) return fn;
  const { namespace, name, resourceVersion: resourceversion } = pkg.metadata;
  return {
    ...fn,
    spec: { ...fn.spec, package: { ...fn.spec?.package, packageref: { namespace, name, resourceversion } } },
  };
}

export function functionTriggerDraft(
  namespace: string,
  fn: string,
  changes: FunctionChanges,
): Draft<HttpTrigger> {
  return triggerDraft(madeFor(namespace, fn, triggerName(fn)), fn, changes);
}
