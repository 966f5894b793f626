import { namespaceMarks } from '../cluster/annotations.ts';
import type { Caches } from '../cluster/caches.ts';
import type { Namespace, StringMap } from '../cluster/objects.ts';
import { parseQuantity } from '../cluster/quantity.ts';
import { countedResources, nameOfResource, resourceNamed } from '../cluster/quota-words.ts';
import { Problems, quote } from '../lib/refusal.ts';
import type { Metering } from '../workloads/index.ts';

export const quotaResources = [
  ...Object.values(countedResources),
  'pods',
  'requests.cpu',
  'limits.cpu',
  'requests.memory',
  'limits.memory',
] as const;
export type QuotaResource = (typeof quotaResources)[number];

export interface QuotaUsage {
  readonly resource: string;
  /** Unknown where the backend does not count the resource, or has yet to. */
  readonly used: string | undefined;
  readonly limit: string;
}

export interface QuotaReport extends QuotaUsage {
  readonly enforced: boolean;
}

/** Limits to set, by resource or by its short name. `null` unsets one. */
export type QuotaChanges = Readonly<Record<string, string | null>>;

export function collectQuotaProblems(problems: Problems, changes: QuotaChanges): void {
  for (const [resource, limit] of Object.entries(changes))
    problems.add('quota', limitProblem(resource, limit ?? '0'));
}

/**
 * Kubernetes reads `512` as bytes and `512m` as half a byte, so either would stop all of a tenant's instances.
 * It is for what people type: an export that holds such a limit must still import.
 */
function missingUnitProblem(resource: string, limit: string): string | undefined {
  const bytes = parseQuantity(limit) ?? 0;
  if (!resource.endsWith('.memory') || bytes === 0 || bytes >= 2 ** 20) return undefined;
  return `The limit for ${resource} needs a unit such as Mi or Gi, since ${quote(limit)} is less than 1Mi.`;
}

/** The changes that a caller has typed. */
export function quotaChangesOf(
  quota: ReadonlyArray<{ readonly resource: string; readonly limit?: string | null }>,
): QuotaChanges {
  const problems = new Problems();
  for (const { resource, limit } of quota) problems.add('quota', missingUnitProblem(resource, limit ?? '0'));
  problems.throwIfAny();
  return Object.fromEntries(quota.map(({ resource, limit }) => [resource, limit ?? null]));
}

export function quotaAfter(quota: Readonly<StringMap>, changes: QuotaChanges): StringMap {
  const after = { ...quota };
  for (const [name, limit] of Object.entries(changes)) {
    if (limit === null) delete after[resourceNamed(name)];
    else after[resourceNamed(name)] = limit;
  }
  return after;
}

export function quotaOverridesAfter(namespace: Namespace | undefined, changes: QuotaChanges): StringMap {
  return quotaAfter((namespace && quotaOverridesOf(namespace).overrides) ?? {}, changes);
}

/** Why this is no valid limit, if it is not. */
export function limitProblem(name: string, limit: unknown): string | undefined {
  const resource = resourceNamed(name);
  if (!(quotaResources as readonly string[]).includes(resource)) {
    return `${quote(name)} is not a quota resource. Use one of: ${quotaResources.map(nameOfResource).join(', ')}.`;
  }
  const value = typeof limit === 'string' ? parseQuantity(limit) : undefined;
  const isCount = !resource.endsWith('.cpu') && !resource.endsWith('.memory');
  if (value !== undefined && (!isCount || Number.isInteger(value))) return undefined;
  const expected = isCount
    ? 'a whole number'
    : `a quantity such as ${resource.endsWith('.cpu') ? '500m' : '2Gi'}`;
  return `The limit for ${name} must be ${expected}, not ${quote(String(limit))}.`;
}

/** The limits that a namespace's annotation sets. Anyone with kubectl can write it, so it is checked. */
export function quotaOverridesOf(namespace: Namespace): { overrides?: StringMap; warnings: string[] } {
  if (!namespaceMarks.has(namespace, 'quota')) return { warnings: [] };
  const [parsed, { key }] = [namespaceMarks.read(namespace, 'quota'), namespaceMarks.fields.quota];
  if (!parsed)
    return { overrides: {}, warnings: [`${key} is not a JSON object, so the default quota applies.`] };
  const overrides: StringMap = {};
  const warnings: string[] = [];
  for (const [resource, value] of Object.entries(parsed)) {
    const limit = typeof value === 'number' ? String(value) : value;
    const problem = limitProblem(resource, limit);
    if (problem) warnings.push(`${key}: ${problem}`);
    else overrides[resourceNamed(resource)] = String(limit);
  }
  return { overrides, warnings };
}

/** How many objects of a counted resource the namespace has, if a cache holds them. */
export function objectCount(caches: Caches, namespace: string, resource: string): number | undefined {
  const counted = [
    caches.functions,
    caches.packages,
    caches.httpTriggers,
    caches.environments,
    caches.timeTriggers,
  ];
  return counted.find((cache) => resource === `count/${cache.kind.resource}`)?.countIn(namespace);
}

/**
 * The tightest limit on each resource among all of a namespace's quotas, whoever made them. Objects are
 * counted from the caches, because a quota's own figures lag.
 */
export function quotaUsage(caches: Caches, namespace: string): QuotaUsage[] {
  const usage = new Map<string, QuotaUsage>();
  for (const quota of caches.quotas.in(namespace)) {
    for (const [resource, limit] of Object.entries(quota.spec?.hard ?? {})) {
      const other = usage.get(resource);
      if (other && (parseQuantity(other.limit) ?? 0) <= (parseQuantity(limit) ?? 0)) continue;
      const count = objectCount(caches, namespace, resource);
      usage.set(resource, { resource, limit, used: count?.toString() ?? quota.status?.used?.[resource] });
    }
  }
  return [...usage.values()].sort((a, b) => a.resource.localeCompare(b.resource));
}

/** How full one limit of a quota is. CPU is in cores, and memory in bytes. */
export interface QuotaLevel {
  /** The resource's short name, such as `routes`. */
  readonly name: string;
  readonly used: number;
  readonly most: number;
}

/** The enforced limits whose use is known, as numbers. */
export function quotaLevels(report: readonly QuotaReport[]): QuotaLevel[] {
  return report.flatMap(({ resource, enforced, ...amounts }) => {
    const [used, most] = [parseQuantity(amounts.used ?? ''), parseQuantity(amounts.limit)];
    return enforced && used !== undefined && most !== undefined
      ? { name: nameOfResource(resource), used, most }
      : [];
  });
}

/** As `quotaUsage`, with what the server counts and enforces itself where there is no cluster to do so. */
export function quotaReport(
  caches: Caches,
  namespace: string,
  metering: Metering | undefined,
): QuotaReport[] {
  return quotaUsage(caches, namespace).map((usage) => {
    if (!metering || usage.resource.startsWith('count/')) return { ...usage, enforced: true };
    const used = meteredUse(metering, namespace, usage.resource);
    return { ...usage, used, enforced: used !== undefined };
  });
}

function meteredUse(metering: Metering, namespace: string, resource: string): string | undefined {
  if (resource === 'pods') return String(metering.countIn(namespace));
  if (resource !== 'limits.memory' || !metering.memory) return undefined;
  const bytes = metering.memory.holders(namespace).reduce((sum, holder) => sum + holder.bytes, 0);
  return bytes === 0 ? '0' : `${Math.ceil(bytes / 2 ** 20)}Mi`;
}
