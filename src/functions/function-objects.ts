// The Fission objects that stand for a function made through the API. Pure: the service writes them.

import { randomInt } from 'node:crypto';
import { functionMarks, packageMarks } from '../cluster/annotations.ts';
import type { Archive, Environment, FissionFunction, Package } from '../cluster/fission.ts';
import { markAnnotations } from '../cluster/manifest-marks.ts';
import { labels, madeByUs, makerOf } from '../cluster/markers.ts';
import { deriveName } from '../cluster/names.ts';
import type { ClusterObject, Draft, NamespacedMeta } from '../cluster/objects.ts';
import type { VettedCode } from '../code/code-input.ts';
import { fingerprint } from '../lib/hash.ts';
import { applyMergePatch, type MergePatch } from '../lib/merge-patch.ts';
import type { Caps } from '../workloads/caps.ts';
import { defaultTimeoutSeconds } from '../workloads/function-settings.ts';
import { type Language, languageOf } from '../workloads/languages.ts';
import { unlessFission } from '../workloads/styles.ts';
import { podSpecAfter } from './container-image.ts';
import type { FunctionChanges, NewFunction } from './function-input.ts';
import { jobSettingsAfter } from './job-settings.ts';
import { scalingPatch } from './scaling.ts';
import { parseTtl } from './ttl.ts';

/** Fission's default is one call at a time, which would start a process for each concurrent call. */
const concurrentCalls: Record<Language, number> = { nodejs: 100, go: 100, python: 10, ruby: 10, php: 8 };
const concurrentCallsOfAnImage = 100;

function concurrentCallsIn(environment: Draft<Environment>): number {
  const language = languageOf(environment);
  return language ? concurrentCalls[language] : 1;
}

export const triggerName = (fn: string): string => deriveName(fn, 'route');
export const firstPackageName = (fn: string): string => deriveName(fn, 'pkg');

export function nextPackageName(fn: string): string {
  const suffix = randomInt(36 ** 6)
    .toString(36)
    .padStart(6, '0');
  return deriveName(fn, 'pkg', suffix);
}

export function madeFor(namespace: string, fn: string, name: string): NamespacedMeta {
  return { namespace, name, labels: { ...madeByUs, [labels.function]: deriveName(fn) } };
}

export function wasMadeFor(object: ClusterObject, fn: string): boolean {
  return makerOf(object) === deriveName(fn);
}

/** It is tied to the archive, since Fission's CLI replaces that and leaves the annotations as they are. */
export const contentMark = ({ contentHash }: Pick<VettedCode, 'contentHash'>, archive: Archive): string =>
  fingerprint([contentHash, archive.checksum?.sum]);

export function packageDraft(
  fn: Draft<FissionFunction>,
  name: string,
  code: VettedCode,
  archive: Archive,
): Draft<Package> {
  const { namespace } = fn.metadata;
  const { sourceType, filename, style, buildSecret, needsBuild } = code;
  const marks = packageMarks.write({
    sourceType,
    style: unlessFission(style),
    buildSecret,
    archiveFilename: filename?.slice(0, 255) || undefined,
    contentHash: sourceType === 'archive' ? contentMark(code, archive) : undefined,
  });
  return {
    metadata: { ...madeFor(namespace, fn.metadata.name, name), annotations: marks },
    spec: {
      environment: { namespace, name: fn.spec.environment.name },
      ...(needsBuild ? { source: archive } : { deployment: archive }),
    },
    status: { buildstatus: needsBuild ? 'pending' : 'succeeded' },
  };
}

/** The Function, but for its package. `environment` is missing for a container image. */
export function functionDraft(
  namespace: string,
  input: NewFunction,
  environment: Draft<Environment> | undefined,
  now: number,
  { timeoutSeconds: longest = Infinity }: Caps = {},
): Draft<FissionFunction> {
  const defaults: Draft<FissionFunction> = {
    metadata: { namespace, name: input.name, labels: madeByUs, annotations: markAnnotations(input) },
    spec: {
      environment: environment ? { namespace, name: environment.metadata.name } : { namespace: '', name: '' },
      package: {},
      InvokeStrategy: {
        StrategyType: 'execution',
        ExecutionStrategy: { ExecutorType: environment ? 'poolmgr' : 'container' },
      },
      // Left out, it is no wish that the tenant's limit denies, and it rises again with that limit.
      functionTimeout: longest < defaultTimeoutSeconds ? undefined : defaultTimeoutSeconds,
      resources: input.memory ? { limits: { memory: input.memory } } : undefined,
      requestsPerPod: environment ? concurrentCallsIn(environment) : concurrentCallsOfAnImage,
      podspec: environment ? undefined : podSpecAfter(input.name, undefined, input),
    },
  };
  return applyMergePatch(defaults, functionPatch(defaults, input, now)) as Draft<FissionFunction>;
}

/** The changes to its settings: all but those to its code, memory, configuration and route. */
export function functionPatch(
  fn: Draft<FissionFunction>,
  changes: FunctionChanges,
  now: number,
): MergePatch<FissionFunction> {
  const ttlMs = parseTtl(changes.ttl ?? '');
  const expiresAt = ttlMs === undefined ? null : now + ttlMs;
  const marks = functionMarks.write({
    expiresAt: changes.ttl === undefined ? undefined : expiresAt,
    heldRequests: changes.requestsPerInstance,
    streamSeconds: changes.streamSeconds === 0 ? null : changes.streamSeconds,
    jobs: jobSettingsAfter(fn, changes.jobSettings),
  });
  return {
    metadata: { annotations: marks },
    spec: { ...scalingPatch(fn, changes), functionTimeout: changes.timeoutSeconds },
  };
}
