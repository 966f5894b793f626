import { randomUUID } from 'node:crypto';
import { firstKeyAt } from '../history/keys.ts';
import { bytesOf, type Job, type JobRequest } from '../history/queue/job.ts';
import { jobPolicyOf } from './policy.ts';
import type { Target } from './targets.ts';

export interface JobOptions
  extends Partial<
    Pick<Job, 'key' | 'isPublic' | 'atMostOnce' | 'isPunctual' | 'series' | 'schedule' | 'parentId'>
  > {
  readonly maxAttempts?: number | undefined;
  readonly runAt?: number | undefined;
  readonly depth?: number | undefined;
}

let latest = { at: 0, count: 0 };

/** Ids sort in the order in which one server made them, and none can be guessed from another. */
function nextId(now: number): string {
  latest = { at: now, count: latest.at === now ? latest.count + 1 : 0 };
  return firstKeyAt(now) + latest.count.toString(16).padStart(5, '0') + randomUUID().slice(-12);
}

/** A job keeps the attempts and the age that it was given here, whatever its function is changed to. */
export function newJob({ tenant, fn }: Target, request: JobRequest, options: JobOptions, now: number): Job {
  const policy = jobPolicyOf(fn);
  const { runAt = now, maxAttempts = policy.maxAttempts, depth = 0, ...rest } = options;
  const [dueAt, maxAgeMs] = [Math.max(runAt, now), policy.maxAgeSeconds * 1000];
  return {
    ...rest,
    id: nextId(now),
    tenant: tenant.name,
    tenancy: tenant.tenancy,
    functionName: fn.metadata.name,
    functionUid: fn.metadata.uid,
    status: 'QUEUED',
    createdAt: now,
    dueAt,
    expiresAt: dueAt + maxAgeMs,
    maxAgeMs,
    maxAttempts,
    failures: 0,
    attempts: [],
    depth,
    requestBytes: bytesOf(request),
    answerBytes: 0,
  };
}
