import { functionMarks, type JobSettings } from '../cluster/annotations.ts';
import { ageSecondsIn, attemptsIn, destinationIn } from '../cluster/invocation.ts';
import { once } from '../cluster/revisions.ts';

export const maxBodyBytes = 2 ** 20;

/** What a function's job settings, and a job's own, may be at most. */
export const jobBounds = { maxAttempts: 100, maxAgeSeconds: 30 * 86_400, concurrency: 1000 } as const;

export interface JobPolicy extends JobSettings {
  readonly maxAttempts: number;
  readonly maxAgeSeconds: number;
  readonly allowPublic: boolean;
}

const atMost = (value: number | undefined, most: number): number | undefined =>
  value && Math.min(value, most);

/** What is set for a function, by its annotation or else by Fission's fields. Anyone with kubectl can write any number. */
export const jobSettingsOf = once((fn): JobSettings => {
  const { retry, maxAge, onSuccess, onFailure } = fn.spec.invocation ?? {};
  const settings = {
    maxAttempts: attemptsIn(retry?.maxAttempts),
    maxAgeSeconds: ageSecondsIn(maxAge),
    onSuccess: destinationIn(onSuccess),
    onDead: destinationIn(onFailure),
    ...functionMarks.read(fn, 'jobs'),
  };
  return {
    ...settings,
    maxAttempts: atMost(settings.maxAttempts, jobBounds.maxAttempts),
    maxAgeSeconds: atMost(settings.maxAgeSeconds, jobBounds.maxAgeSeconds),
    concurrency: atMost(settings.concurrency, jobBounds.concurrency),
  };
});

/** A function's job settings, with the defaults filled in. */
export const jobPolicyOf = once((fn): JobPolicy => {
  const { maxAttempts = 3, maxAgeSeconds = 86_400, allowPublic = false, ...rest } = jobSettingsOf(fn);
  return { ...rest, maxAttempts, maxAgeSeconds, allowPublic };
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
