import { functionMarks, type JobSettings } from '../cluster/annotations.ts';
import { once } from '../cluster/revisions.ts';

/** What a function's job settings, and a job's own, may be at most. */
export const jobBounds = { maxAttempts: 100, maxAgeSeconds: 30 * 86_400, concurrency: 1000 } as const;

export interface JobPolicy extends JobSettings {
  readonly maxAttempts: number;
  readonly maxAgeSeconds: number;
  readonly allowPublic: boolean;
}

/** A function's job settings, with the defaults filled in. Anyone with kubectl can write any number. */
export const jobPolicyOf = once((fn): JobPolicy => {
  const {
    maxAttempts = 3,
    maxAgeSeconds = 86_400,
    allowPublic = false,
    ...rest
  } = functionMarks.read(fn, 'jobs') ?? {};
  return {
    ...rest,
    maxAttempts: Math.min(maxAttempts, jobBounds.maxAttempts),
    maxAgeSeconds: Math.min(maxAgeSeconds, jobBounds.maxAgeSeconds),
    allowPublic,
  };
});

const mostByDefault = 100;

/**
 * How many jobs may run at once, of a function that can have `capacity` calls. The rest is left to its direct
 * calls: half by default, and never nothing unless it takes only one call.
 */
export function concurrencyWithin(capacity: number, { concurrency }: JobPolicy): number {
  if (capacity <= 1) return capacity;
  return concurrency === undefined
    ? Math.min(Math.floor(capacity / 2), mostByDefault)
    : Math.min(concurrency, capacity - 1);
}
