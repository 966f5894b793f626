// The most memory and time that a tenant's functions may have. What asks for more is held to it, and keeps its spec.
import type { V1ResourceRequirements } from '@kubernetes/client-node';
import type { Environment, FissionFunction } from '../cluster/fission.ts';
import { parseQuantity } from '../cluster/quantity.ts';
import { memoryLimitIn } from './memory-limit.ts';

export interface Caps {
  readonly memoryMiB?: number | undefined;
  readonly timeoutSeconds?: number | undefined;
}

const bytesOf = (quantity: unknown): number => parseQuantity(String(quantity)) ?? 0;

export const sameCaps = (a: Caps, b: Caps): boolean =>
  a.memoryMiB === b.memoryMiB && a.timeoutSeconds === b.timeoutSeconds;

export const exceedsMemory = (quantity: string | undefined, { memoryMiB = Infinity }: Caps): boolean =>
  bytesOf(quantity) > memoryMiB * 2 ** 20;

export const heldMemory = (quantity: string, caps: Caps): string =>
  exceedsMemory(quantity, caps) ? `${caps.memoryMiB}Mi` : quantity;

/** The most that the function or its environment asks for, in any of the places where it can. */
export function statedMemoryOf(
  fn: FissionFunction,
  environment: Environment | undefined,
): string | undefined {
  const { resources, runtime } = environment?.spec ?? {};
  const containers = [runtime?.container, ...((runtime ?? fn.spec).podspec?.containers ?? [])];
  const others = [resources, ...containers.map((container) => container?.resources)];
  const limits = others.flatMap((each) => memoryLimitIn(each ?? undefined) ?? []);
  return memoryLimitIn(fn.spec.resources) ?? limits.sort((a, b) => bytesOf(b) - bytesOf(a))[0];
}

/** A container's resources, with a memory limit and request that are within the cap. */
export function heldResources(
  resources: V1ResourceRequirements | undefined,
  caps: Caps,
): V1ResourceRequirements | undefined {
  if (caps.memoryMiB === undefined) return resources;
  const { limits, requests } = resources ?? {};
  return {
    ...resources,
    limits: { ...limits, memory: heldMemory(memoryLimitIn(resources) ?? `${caps.memoryMiB}Mi`, caps) },
    requests: requests?.memory ? { ...requests, memory: heldMemory(requests.memory, caps) } : requests,
  };
}
