// A function's memory limit: which amounts can work, and how one is stored.
import type { V1ResourceRequirements } from '@kubernetes/client-node';
import { parseQuantity } from '../cluster/quantity.ts';
import type { MergePatch } from '../lib/merge-patch.ts';
import { quote } from '../lib/refusal.ts';
import { memoryLimitIn } from '../workloads/memory-limit.ts';

/** What bounds an instance on this backend, beside its tenant's quota. Each is a quantity. */
export interface MemoryBounds {
  /** For all instances together, where they are processes. */
  readonly budget?: string | undefined;
  /** The limit of the fetcher, where one runs beside the code and counts toward the quota. */
  readonly fetcher?: string | undefined;
}

/** No language's host starts in less. */
const least = '16Mi';
const maxLength = 32;

const bytesOf = (quantity = ''): number => parseQuantity(quantity) ?? 0;

/** Why this is no memory limit for an instance, if it is not. An empty one stands for the default. */
export function memoryProblem(memory: string | undefined): string | undefined {
  if (!memory) return undefined;
  if (memory.length <= maxLength && bytesOf(memory) >= bytesOf(least)) return undefined;
  const [, number, unit] = /^([1-9]\d{0,4}) ?(m?|mi?b?|gi?b?)$/i.exec(memory) ?? [];
  const meant = number && `${number}${/^g/i.test(unit ?? '') ? 'Gi' : 'Mi'}`;
  const advice = bytesOf(meant) >= bytesOf(least) ? `. Did you mean ${meant}?` : ', such as 256Mi.';
  return `${quote(memory)} is not an amount of memory of ${least} or more${advice}`;
}

/** Why no instance could ever have this much, if that is so. `quota` is the tenant's `limits.memory`. */
export function excessProblem(
  { memory, hasFetcher }: { memory: string | undefined; hasFetcher: boolean },
  quota: string | undefined,
  { budget, fetcher }: MemoryBounds,
): string | undefined {
  if (!memory) return undefined;
  const beside = hasFetcher ? fetcher : undefined;
  if (quota !== undefined && bytesOf(memory) + bytesOf(beside) > bytesOf(quota)) {
    const needed = beside ? `${memory}, with ${beside} for its pod's fetcher,` : memory;
    return `${needed} is more than the tenant's whole memory quota of ${quota} (limits.memory).`;
  }
  return budget !== undefined && bytesOf(memory) > bytesOf(budget)
    ? `${memory} is more than the server's whole memory budget of ${budget} (TENANTRY_MEMORY_BUDGET).`
    : undefined;
}

/** Sets the limit, or removes it for an empty one. There is no patch if it is so already. */
export function memoryPatch(
  resources: V1ResourceRequirements | undefined,
  memory: string | undefined,
): MergePatch<V1ResourceRequirements> | undefined {
  if (memory === undefined || memory === (memoryLimitIn(resources) ?? '')) return undefined;
  const limits = { memory: memory || null };
  // Kubernetes refuses a request above its limit, and the default limit may be any amount.
  return bytesOf(String(resources?.requests?.memory)) > bytesOf(memory)
    ? { limits, requests: limits }
    : { limits };
}
