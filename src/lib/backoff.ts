export interface Backoff {
  readonly firstMs: number;
  readonly maxMs: number;
}

const jitter = 0.2;

/** The wait after the nth failure in a row: doubling and jittered, within the policy's bounds. */
export function backoffDelay({ firstMs, maxMs }: Backoff, failures: number): number {
  const base = Math.min(firstMs * 2 ** (failures - 1), maxMs / (1 + jitter));
  return Math.round(base * (1 + jitter * Math.random()));
}
