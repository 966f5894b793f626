// How much CPU and memory a pod's containers get where nobody has said.
import type { V1ResourceRequirements } from '@kubernetes/client-node';
import type { LimitRange, ResourceQuota, StringMap } from '../../cluster/objects.ts';
import { parseQuantity } from '../../cluster/quantity.ts';
import { givenResources } from '../function-settings.ts';
import type { PodSettings } from './pod-containers.ts';

const resourceNames = ['cpu', 'memory'] as const;
type Resource = (typeof resourceNames)[number];

/** In millicores or mebibytes. */
interface Size {
  readonly limit: number;
  readonly request: number;
  /** Whether a quota counts requests. Kubernetes would set a missing one to the limit, and soon fill that quota. */
  readonly isRationed: boolean;
}

export type ContainerSize = Readonly<Record<Resource, Size>>;

export interface PodSizes {
  readonly runtime: ContainerSize;
  readonly fetcher: ContainerSize;
}

const units = { cpu: { suffix: 'm', size: 0.001 }, memory: { suffix: 'Mi', size: 2 ** 20 } };
/** Small enough for a full default quota of pods, one of them a build's. */
const runtimeRequests = { cpu: 20, memory: 48 };
/** With less, ordinary code does not fit or crawls, so a tight quota holds fewer pods instead. */
const least = { runtimeMemory: 256, podCpu: 400 };
/** A quota is shared among no more than these, so that allowing more pods never takes memory from functions. */
const mostShares = 30;

function amountOf(resource: Resource, quantity: unknown): number | undefined {
  const value = parseQuantity(String(quantity));
  return value && Math.ceil(Number((value / units[resource].size).toFixed(6)));
}

const quantityOf = (resource: Resource, amount: number): string =>
  `${Math.max(1, Math.floor(amount))}${units[resource].suffix}`;

/** The tightest limit on each resource among a namespace's quotas. */
export function hardLimitsOf(quotas: readonly ResourceQuota[]): StringMap {
  const loosestFirst = quotas
    .flatMap(({ spec }) => Object.entries(spec?.hard ?? {}))
    .sort(([, a], [, b]) => (parseQuantity(b) ?? 0) - (parseQuantity(a) ?? 0));
  return Object.fromEntries(loosestFirst);
}

/** The settings' sizes, cut down to a pod's share of the quota and held within what LimitRanges allow. */
export function podSizes(
  { runtimeLimits, fetcherResources }: Pick<PodSettings, 'runtimeLimits' | 'fetcherResources'>,
  quota: Readonly<StringMap>,
  ranges: readonly LimitRange[],
): PodSizes {
  const total = (resource: Resource, name: string): number => amountOf(resource, quota[name]) ?? Infinity;
  const wanted = (resource: Resource) => ({
    runtime: amountOf(resource, runtimeLimits[resource]) ?? 0,
    fetcher: amountOf(resource, fetcherResources.limits?.[resource]) ?? 0,
  });
  const [cpu, memory] = [wanted('cpu'), wanted('memory')];
  const [allCpu, allMemory] = [total('cpu', 'limits.cpu'), total('memory', 'limits.memory')];
  const allowedPods = Math.min(Math.max(1, parseQuantity(quota.pods ?? '') ?? Infinity), mostShares);

  // However tight the quota is, one pod fits.
  memory.fetcher = Math.min(memory.fetcher, allMemory / 2);
  const memoryShare = Math.max(allMemory / allowedPods - memory.fetcher, least.runtimeMemory);
  memory.runtime = Math.min(memory.runtime, memoryShare, allMemory - memory.fetcher);
  const pods = Math.min(allowedPods, Math.floor(allMemory / (memory.runtime + memory.fetcher)) || 1);
  const cpuShare = Math.max(allCpu / pods, Math.min(least.podCpu, allCpu));
  const cpuScale = Math.min(1, cpuShare / (cpu.runtime + cpu.fetcher));
  const limits = { memory, cpu: { runtime: cpu.runtime * cpuScale, fetcher: cpu.fetcher * cpuScale } };

  function sizeOf(container: keyof PodSizes, resource: Resource): Size {
    // In a quota, a bare `cpu` or `memory` means requests.
    const share = Math.min(total(resource, `requests.${resource}`), total(resource, resource)) / pods;
    const fetcher = Math.min(amountOf(resource, fetcherResources.requests?.[resource]) ?? 0, share / 2);
    const request = container === 'fetcher' ? fetcher : Math.min(runtimeRequests[resource], share - fetcher);
    const size = { limit: limits[resource][container], request, isRationed: share < Infinity };
    return withinRanges(size, resource, ranges, container === 'runtime');
  }
  return {
    runtime: { cpu: sizeOf('runtime', 'cpu'), memory: sizeOf('runtime', 'memory') },
    fetcher: { cpu: sizeOf('fetcher', 'cpu'), memory: sizeOf('fetcher', 'memory') },
  };
}

function withinRanges(
  size: Size,
  resource: Resource,
  ranges: readonly LimitRange[],
  takesLargerDefault: boolean,
): Size {
  const rules = ranges.flatMap(({ spec }) => spec?.limits ?? []).filter(({ type }) => type === 'Container');
  const all = (field: 'min' | 'max' | 'default'): number[] =>
    rules.flatMap((rule) => amountOf(resource, rule[field]?.[resource]) ?? []);
  const ratios = rules.flatMap((rule) => parseQuantity(rule.maxLimitRequestRatio?.[resource] ?? '') || []);
  const raised = Math.max(
    size.limit,
    size.request,
    ...all('min'),
    ...(takesLargerDefault ? all('default') : []),
  );
  const limit = Math.max(1, Math.floor(Math.min(raised, ...all('max'))));
  const request = Math.max(size.request, ...all('min'), ...ratios.map((ratio) => Math.ceil(limit / ratio)));
  return { ...size, limit, request: Math.min(request, limit) };
}

/** What was given, and the rest filled in so that it agrees with that. */
export function filledResources(
  stated: V1ResourceRequirements | undefined,
  size: ContainerSize,
): V1ResourceRequirements {
  const given = givenResources(stated);
  const [limits, requests] = [{ ...given?.limits }, { ...given?.requests }];
  for (const resource of resourceNames) {
    const usual = size[resource];
    const [limit, request] = [amountOf(resource, limits[resource]), amountOf(resource, requests[resource])];
    limits[resource] ??= quantityOf(resource, Math.max(usual.limit, request ?? 0));
    if (limit === undefined) {
      requests[resource] ??= quantityOf(resource, usual.request);
    } else if (request === undefined && usual.isRationed) {
      // In proportion, so that the quotas of limits and of requests fill together.
      const amount = Math.min(Math.ceil(usual.request * Math.max(1, limit / usual.limit)), limit);
      requests[resource] ??= amount < limit ? quantityOf(resource, amount) : limits[resource];
    } else if (request !== undefined && request > limit) {
      // A function may have a lower limit than its environment's request.
      requests[resource] = limits[resource];
    }
  }
  return { ...stated, limits, requests };
}

/** Why no such pod can ever start under the quota, if that is so. Stopping others would not help it. */
export function oversizeProblem(
  containers: ReadonlyArray<{ resources?: V1ResourceRequirements }>,
  quota: Readonly<StringMap>,
): string | undefined {
  for (const field of ['limits', 'requests'] as const) {
    for (const resource of resourceNames) {
      const name = `${field}.${resource}`;
      const needed = containers.reduce(
        (sum, { resources }) => sum + (amountOf(resource, resources?.[field]?.[resource]) ?? 0),
        0,
      );
      if (needed > (amountOf(resource, quota[name]) ?? Infinity))
        return `Its pod needs ${quantityOf(resource, needed)} of ${name}, and the tenant's whole quota is ${quota[name]}.`;
    }
  }
  return undefined;
}
