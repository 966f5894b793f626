// Every way in which a function's job ends, or goes back to the queue.
import { maxDepth } from '../executor/call-error.ts';
import { askedRetryAt, closed } from '../history/queue/attempts.ts';
import type { QueueEdit } from '../history/queue/edit.ts';
import type { Job, JobAnswer } from '../history/queue/job.ts';
import { backoffDelay } from '../lib/backoff.ts';
import { quote } from '../lib/refusal.ts';
import type { Outcome } from './attempt.ts';
import { handOverRequest } from './hand-over.ts';
import { newJob } from './new-job.ts';
import { jobPolicyOf } from './policy.ts';
import type { Targets } from './targets.ts';

const retryBackoff = { firstMs: 1000, maxMs: 15 * 60_000 };
const instanceBackoff = { firstMs: 250, maxMs: 30_000 };

export function cancel(edit: QueueEdit, job: Job, reason: string): Promise<Job> {
  const attempts =
    job.status === 'RUNNING' ? closed(job, { endedAt: edit.now, error: reason }) : job.attempts;
  return edit.change(job, { status: 'CANCELLED', endedAt: edit.now, reason, attempts });
}

export function expire(edit: QueueEdit, targets: Targets, job: Job, cause = ''): Promise<void> {
  const reason = `It reached its greatest age, ${job.maxAgeMs / 1000} s, while it was queued. ${cause}`;
  return end(edit, targets, job, { status: 'DEAD', reason: reason.trim() });
}

export function miss(edit: QueueEdit, targets: Targets, job: Job, cause: string): Promise<void> {
  return end(edit, targets, job, { status: 'DEAD', reason: `It could not run on time. ${cause}` });
}

/** Takes in the outcome of a running job's attempt. */
export async function settle(
  edit: QueueEdit,
  targets: Targets,
  job: Job,
  outcome: Outcome,
  endedAt: number,
): Promise<void> {
  const { lane } = await edit.accounts.of(job);
  if (outcome.kind === 'unsent') {
    // The function's other jobs would fare no better, so all of them pause, and this one keeps its place.
    if (lane.paused_until <= edit.now)
      lane.paused_until = edit.now + backoffDelay(instanceBackoff, ++lane.setbacks);
    return void (await edit.change(job, { status: 'QUEUED', attempts: job.attempts.slice(0, -1) }));
  }
  if (outcome.kind === 'interrupted') {
    const attempts = closed(job, { endedAt, error: outcome.error });
    const reason = `${outcome.error} It may have run, so it was not tried again.`;
    if (job.atMostOnce) return end(edit, targets, job, { status: 'DEAD', attempts, reason });
    return void (await edit.change(job, { status: 'QUEUED', attempts }));
  }
  lane.setbacks = 0;
  const { kind, status, error, answer = null } = outcome;
  const attempts = closed(job, { endedAt, status, error });
  if (kind === 'succeeded') return end(edit, targets, job, { status: 'SUCCEEDED', attempts }, answer);

  const failures = job.failures + 1;
  const dueAt = Math.max(
    endedAt + backoffDelay(retryBackoff, failures),
    askedRetryAt(outcome.retryAfter, endedAt),
  );
  const reason = whyNoRetry({ ...job, failures, dueAt }, kind);
  if (reason)
    return end(
      edit,
      targets,
      job,
      { status: 'DEAD', attempts, failures, reason: `${error} ${reason}` },
      answer,
    );
  await edit.change(job, { status: 'QUEUED', attempts, failures, dueAt }, answer);
}

function whyNoRetry(
  { failures, maxAttempts, dueAt, expiresAt, maxAgeMs }: Job,
  kind: Outcome['kind'],
): string | undefined {
  if (kind === 'rejected') return 'That status is not retried.';
  if (failures >= maxAttempts)
    return maxAttempts === 1
      ? 'That was its only attempt.'
      : `That was the last of its ${maxAttempts} attempts.`;
  return dueAt > expiresAt ? `A retry would come after its greatest age, ${maxAgeMs / 1000} s.` : undefined;
}

/** The job that hears of it is stored in the same transaction, and whatever the queue's bounds, so that none is lost. */
async function end(
  edit: QueueEdit,
  targets: Targets,
  job: Job,
  given: Partial<Job> & { status: 'SUCCEEDED' | 'DEAD' },
  answer?: JobAnswer | null,
): Promise<void> {
  const changes = { ...given, endedAt: edit.now };
  const fn = targets.of(job)?.fn;
  const name = fn && jobPolicyOf(fn)[changes.status === 'DEAD' ? 'onDead' : 'onSuccess'];
  const target = name ? targets.named(job, name) : undefined;
  const isTooDeep = job.depth >= maxDepth;
  if (name && (!target || isTooDeep)) {
    const why = target ? `a chain may have only ${maxDepth} steps` : 'there is no such function';
    changes.reason = `${changes.reason ?? ''} It was not handed to ${quote(name)}, since ${why}.`.trim();
  }
  const request = target && !isTooDeep ? (await edit.requestsOf([job])).get(job.id) : undefined;
  const ended = await edit.change(job, changes, answer);
  if (!target || !request) return;
  const report = handOverRequest(ended, request, answer ?? undefined);
  await edit.add(newJob(target, report, { depth: job.depth + 1, parentId: job.id }, edit.now), report);
}
