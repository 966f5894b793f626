// How one container or pod spec is laid over another, by Fission's rules.
import type { V1Container, V1PodSpec } from '@kubernetes/client-node';
import { isRecord } from '../../lib/json.ts';
import { quote } from '../../lib/refusal.ts';
import { WorkloadError } from '../index.ts';

/** Go clients write unset fields as empty values, which therefore override nothing. */
function isUnset(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return (
    value === undefined ||
    value === null ||
    value === '' ||
    (isRecord(value) && Object.values(value).every(isUnset))
  );
}

/** Fission's CLI writes 0 where nobody chose a grace period, and Kubernetes refuses our preStop sleep beside that. */
export function givenGrace(seconds: number | undefined): number | undefined {
  return seconds && seconds > 0 ? seconds : undefined;
}

/** Values override, lists append, and objects merge field by field. */
function overlay(base: unknown, extra: unknown): unknown {
  if (isUnset(extra)) return base;
  if (Array.isArray(base) && Array.isArray(extra)) return [...base, ...extra];
  if (!isRecord(base) || !isRecord(extra)) return extra;
  const keys = new Set([...Object.keys(base), ...Object.keys(extra)]);
  return Object.fromEntries([...keys].map((key) => [key, overlay(base[key], extra[key])]));
}

export function mergeContainer(
  base: V1Container,
  extra: Partial<V1Container> | null | undefined,
): V1Container {
  // A handler is one of several kinds, so two cannot be merged.
  const lifecycle = isUnset(extra?.lifecycle) ? base.lifecycle : { ...base.lifecycle, ...extra?.lifecycle };
  const merged = { ...(overlay(base, extra) as V1Container), name: base.name, lifecycle };
  for (const field of ['ports', 'env', 'volumeMounts'] as const)
    requireUniqueNames(merged[field], `${field} of ${base.name}`);
  return merged;
}

export function mergePodSpec(base: V1PodSpec, extra: V1PodSpec | null | undefined): V1PodSpec {
  if (!extra) return base;
  const merged: V1PodSpec = {
    ...(overlay(base, extra) as V1PodSpec),
    containers: mergeByName(base.containers, extra.containers),
    initContainers: mergeByName(base.initContainers, extra.initContainers),
    securityContext: isUnset(extra.securityContext) ? base.securityContext : extra.securityContext,
    affinity: isUnset(extra.affinity) ? base.affinity : extra.affinity,
    terminationGracePeriodSeconds:
      givenGrace(extra.terminationGracePeriodSeconds) ?? base.terminationGracePeriodSeconds,
    // A tenant can narrow the operator's choice of nodes, but not change it.
    nodeSelector: overlay(extra.nodeSelector ?? undefined, base.nodeSelector) as V1PodSpec['nodeSelector'],
  };
  requireUniqueNames(merged.volumes, 'volumes');
  return merged;
}

function mergeByName(base: V1Container[] = [], given: V1Container[] | null | undefined): V1Container[] {
  const extra = given ?? [];
  return [
    ...base.map((container) =>
      mergeContainer(
        container,
        extra.find(({ name }) => name === container.name),
      ),
    ),
    ...extra.filter(({ name }) => !base.some((container) => container.name === name)),
  ];
}

function requireUniqueNames(items: ReadonlyArray<{ name?: string }> | undefined, where: string): void {
  const names = (items ?? []).flatMap(({ name }) => name || []);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated)
    throw new WorkloadError('start', `The name ${quote(repeated)} appears twice in the ${where}.`);
}
