import type { V1ResourceRequirements } from '@kubernetes/client-node';
import { parseQuantity } from '../cluster/quantity.ts';

/** The memory limit that a function or environment sets. Fission's CLI writes 0 for none, and kubectl may write a number. */
export function memoryLimitIn(resources: V1ResourceRequirements | undefined): string | undefined {
  const limit = String(resources?.limits?.memory);
  return parseQuantity(limit) ? limit : undefined;
}
