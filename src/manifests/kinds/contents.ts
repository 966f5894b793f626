import type { CompareKind } from '../tenant-comparison.ts';

/** All that a tenant can hold. Their order here has no bearing on that of the steps. */
export const contents: readonly CompareKind[] = [];
