// The job that a slot becomes, and what is told of it afterwards.
import { createHash } from 'node:crypto';
import { addRouting, type Headers } from '../calls/headers.ts';
import { asRequestPath } from '../calls/paths.ts';
import type { Run } from '../cluster/annotations.ts';
import type { TimeTrigger } from '../cluster/fission.ts';
import { accountsOf, idOf, post, type ScheduleKey } from '../history/ledgers/slots.ts';
import { latestOf } from '../history/queue/attempts.ts';
import type { QueueEdit } from '../history/queue/edit.ts';
import type { Job, JobRequest } from '../history/queue/job.ts';
import { storable } from '../jobs/job-service.ts';
import type { JobOptions } from '../jobs/new-job.ts';
import { cancel } from '../jobs/transitions.ts';
import { methodOf, runOptionsOf } from './time-trigger.ts';

/** It goes by name, so that a schedule which is deleted and made again does not overlap with its last run. */
export const seriesOf = (tenancy: string, name: string): string => `schedule ${tenancy} ${name}`;

export function callOf(trigger: TimeTrigger): string {
  const { functionref, subpath = '' } = trigger.spec;
  const call = JSON.stringify([functionref.name, methodOf(trigger), asRequestPath(subpath)]);
  return createHash('sha256').update(call).digest('base64url').slice(0, 16);
}

export function jobFor(tenancy: string, trigger: TimeTrigger, slot: number): [JobRequest, JobOptions] {
  const [{ name, uid }, { maxAttempts, catchUp }] = [trigger.metadata, runOptionsOf(trigger)];
  const path = asRequestPath(trigger.spec.subpath ?? '');
  const headers: Headers = { 'x-fission-timer-name': name, 'x-tenantry-slot': new Date(slot).toISOString() };
  addRouting(headers, path, []);
  return [
    storable({ method: methodOf(trigger), path, headers, body: null }),
    {
      maxAttempts,
      atMostOnce: maxAttempts === 1 || undefined,
      isPunctual: catchUp === 0 || undefined,
      series: seriesOf(tenancy, name),
      schedule: { name, uid, slot },
    },
  ];
}

/** A queued job is cancelled. A running one is left to finish, and is not tried again. */
export async function withdraw(edit: QueueEdit, job: Job, reason: string): Promise<Job> {
  if (job.status === 'QUEUED') return cancel(edit, job, reason);
  return job.atMostOnce ? job : edit.change(job, { atMostOnce: true, maxAttempts: job.failures + 1 });
}

/** Copies each attempt that has ended, or that could not be made, to its schedule's account, which outlasts the job. */
export async function noteRuns({ sql, changes }: QueueEdit): Promise<void> {
  const ended: Array<ScheduleKey & { lastRun: Run }> = [];
  for (const { before, job } of changes) {
    const lastRun = before?.status === 'RUNNING' ? runOf(job) : missedRunOf(job);
    if (lastRun && job.schedule) ended.push({ tenancy: job.tenancy, uid: job.schedule.uid, lastRun });
  }
  const accounts = await accountsOf(sql, ended);
  for (const run of ended) {
    const account = accounts.get(idOf(run));
    if (account) accounts.set(idOf(run), { ...account, lastRun: run.lastRun });
  }
  await post(
    sql,
    [...accounts.values()].map((account) => ({ account, entries: [] })),
  );
}

function missedRunOf({ schedule, status, attempts, reason }: Job): Run | undefined {
  if (!schedule || status !== 'DEAD' || attempts.length > 0) return undefined;
  return { slot: new Date(schedule.slot).toISOString(), status: 503, durationMs: 0, error: reason };
}

function runOf(job: Job): Run | undefined {
  const attempt = job.schedule && latestOf(job);
  if (!job.schedule || attempt?.endedAt === undefined) return undefined;
  const wasAnswered = attempt.status !== undefined && job.answerBytes > 0;
  return {
    slot: new Date(job.schedule.slot).toISOString(),
    // An attempt that was cut short from our side has no status of its own.
    status: attempt.status ?? 503,
    durationMs: Math.max(0, attempt.endedAt - attempt.startedAt),
    error: wasAnswered ? undefined : attempt.error,
  };
}
