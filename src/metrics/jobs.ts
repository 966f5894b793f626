import { latestOf } from '../history/queue/attempts.ts';
import type { JobChange } from '../history/queue/edit.ts';
import { isUnfinished } from '../history/queue/job.ts';
import type { JobServices } from '../jobs/index.ts';
import type { Targets } from '../jobs/targets.ts';
import { type FunctionLabels, functionLabelNames, JobCounts } from './function-series.ts';
import type { ReportedFunctions } from './functions.ts';
import type { Labels, Meter } from './meter.ts';

export interface JobDeps extends Pick<JobServices, 'jobQueue'> {
  readonly targets: Targets;
  readonly reported: ReportedFunctions;
}

/** What happens to jobs. Each change is committed by one replica, and only that one counts it. */
export function measureJobs(meter: Meter, { jobQueue, targets, reported }: JobDeps): void {
  function* counted(): Generator<[FunctionLabels, JobCounts]> {
    for (const { labels, jobs } of reported.all()) if (jobs) yield [labels, jobs];
  }
  const countsBy = (name: string, field: 'attempts' | 'ended') =>
    function* () {
      for (const [labels, counts] of counted())
        for (const [value, count] of Object.entries(counts[field]))
          yield [{ ...labels, [name]: value }, count] as [Labels<string>, number];
    };
  meter.readCounter('tenantry_jobs_enqueued_total', 'Jobs that were stored.', functionLabelNames, () =>
    [...counted()].map(([labels, { enqueued }]) => [labels, enqueued]),
  );
  meter.readCounter(
    'tenantry_job_attempts_total',
    'Attempts that have ended.',
    [...functionLabelNames, 'outcome'],
    countsBy('outcome', 'attempts'),
  );
  meter.readCounter(
    'tenantry_jobs_ended_total',
    'Jobs that have ended.',
    [...functionLabelNames, 'status'],
    countsBy('status', 'ended'),
  );
  const waits = meter.histogram(
    'tenantry_job_wait_seconds',
    'From when an attempt was due until it began.',
    [],
  );

  function count({ before, job }: JobChange): void {
    const tenant = targets.of(job)?.tenant;
    const series = tenant && reported.of(tenant, job.functionName);
    if (!series) return;
    series.jobs ??= new JobCounts();
    const counts = series.jobs;
    if (!before) counts.enqueued++;
    // A dead job that is cancelled has ended before.
    if (job.status !== 'QUEUED' && job.status !== 'RUNNING' && (!before || isUnfinished(before)))
      counts.ended[job.status]++;

    // A start that got no instance is taken back, so only its end shows that it was an attempt.
    const attempt = latestOf(job);
    if (before?.status !== 'RUNNING' || job.status === 'RUNNING') return;
    if (!attempt || attempt.requestId !== latestOf(before)?.requestId) return;
    const failure = attempt.status === undefined ? 'interrupted' : 'failed';
    counts.attempts[job.status === 'SUCCEEDED' ? 'succeeded' : failure]++;
    // An interrupted job keeps its place, and with that the time at which it was first due.
    const dueAt = Math.max(before.dueAt, job.attempts.at(-2)?.endedAt ?? 0);
    waits.observe(Math.max(attempt.startedAt - dueAt, 0) / 1000);
  }

  jobQueue.onChanges((changes) => changes.forEach(count));
}
