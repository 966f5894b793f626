// Beginning and ending attempts, which is the same in every queue.
import { randomUUID } from 'node:crypto';
import { retryAfterMs } from '../../lib/retry-after.ts';
import type { QueueEdit } from './edit.ts';
import type { Attempt, Job } from './job.ts';

/** How an attempt ends if whatever it was sent to has had no say. */
export type CutShort =
  /** Nothing was sent. */
  | { readonly kind: 'unsent' }
  /** It was cut short from our side, and may have arrived. */
  | { readonly kind: 'interrupted'; readonly error: string };

/** Each event holds the whole job, so this bounds them too. */
export const attemptsKept = 20;

/** The attempt that is under way, or else the last one. */
export const latestOf = (job: Job): Attempt | undefined => job.attempts.at(-1);

export function start(edit: QueueEdit, job: Job): Promise<Job> {
  const attempt = { number: (latestOf(job)?.number ?? 0) + 1, requestId: randomUUID(), startedAt: edit.now };
  return edit.change(job, { status: 'RUNNING', attempts: [...job.attempts, attempt] });
}

/** Its attempts, once the last has ended so. */
export function closed({ attempts }: Job, ending: Partial<Attempt>): Attempt[] {
  const last = attempts.length - 1;
  return attempts.map((each, index) => (index === last ? { ...each, ...ending } : each)).slice(-attemptsKept);
}

/** Gives a finished job all of its attempts and its age again. */
export function revive(edit: QueueEdit, job: Job): Promise<Job> {
  const fresh = { failures: 0, dueAt: edit.now, expiresAt: edit.now + job.maxAgeMs, isPunctual: undefined };
  return edit.change(job, { status: 'QUEUED', endedAt: undefined, reason: undefined, ...fresh });
}

/** When a `Retry-After` asks for the next attempt. The jitter keeps jobs that were told the same from coming back together. */
export function askedRetryAt(header: unknown, now: number): number {
  const waitMs = retryAfterMs(header, now) ?? 0;
  return waitMs > 0 ? Math.ceil(now + waitMs + Math.random() * Math.min(waitMs / 10, 60_000)) : now;
}
