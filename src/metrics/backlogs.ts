import type { Backlog } from '../history/queue/queries.ts';
import type { JobService } from '../jobs/job-service.ts';
import type { Targets } from '../jobs/targets.ts';
import { finishesWithin } from '../lib/clock.ts';
import { messageOf } from '../lib/errors.ts';
import type { Basics, Module } from '../lib/index.ts';
import { Refusal } from '../lib/refusal.ts';
import { type FunctionLabels, functionLabelNames } from './function-series.ts';
import { type Meter, scrapePatienceMs } from './meter.ts';

export interface BacklogDeps {
  readonly jobs: Pick<JobService, 'backlogs'>;
  readonly targets: Targets;
}

/**
 * The jobs that wait in the store. All replicas share those, so only the leader reports them. That is one query
 * for each scrape, with a row for each function that has unfinished jobs. Await `refresh` before each scrape.
 */
export function measureBacklogs(
  meter: Meter,
  { clock, log, signal }: Basics,
  { jobs, targets }: BacklogDeps,
): Module & { refresh(): Promise<void> } {
  let term: AbortSignal | undefined;
  let last: { rows: readonly Backlog[]; at: number; term: AbortSignal } | undefined;
  let reading: Promise<void> | undefined;

  /** Of functions that exist, in tenants that are served. `lateMs` is missing unless a job could start. */
  function* served(): Generator<{ labels: FunctionLabels; row: Backlog; lateMs: number | undefined }> {
    if (!last || last.term.aborted) return;
    for (const row of last.rows) {
      const { tenant, tenancy, function_name: functionName, function_uid: functionUid, due_at: dueAt } = row;
      const target = targets.of({ tenant, tenancy, functionName, functionUid });
      if (!target) continue;
      const isDue = dueAt !== null && dueAt <= last.at && !target.tenant.suspended;
      const labels = { function_namespace: tenant, function_name: functionName };
      yield { labels, row, lateMs: isDue ? last.at - dueAt : undefined };
    }
  }

  meter.readGauge(
    'tenantry_jobs',
    'Jobs that are queued or running, on all replicas. Only the leader reports it.',
    [...functionLabelNames, 'status'],
    function* () {
      for (const { labels, row } of served()) {
        yield [{ ...labels, status: 'QUEUED' }, row.unfinished - row.running];
        yield [{ ...labels, status: 'RUNNING' }, row.running];
      }
    },
  );
  meter.readGauge(
    'tenantry_job_oldest_due_seconds',
    'For how long the oldest queued job has been due, unless its tenant is suspended. Only the leader reports it.',
    functionLabelNames,
    function* () {
      for (const { labels, lateMs } of served()) if (lateMs !== undefined) yield [labels, lateMs / 1000];
    },
  );

  async function read(term: AbortSignal): Promise<void> {
    const at = clock.now();
    try {
      last = { rows: await jobs.backlogs(), at, term };
    } catch (error) {
      // Other replicas may have run those jobs since, so no figure is better than an old one.
      last = undefined;
      if (!signal.aborted && !(error instanceof Refusal))
        log.warn({ error: messageOf(error) }, 'cannot count jobs');
    }
  }

  return {
    lead(given) {
      term = given;
    },
    async refresh() {
      if (!term || term.aborted) return;
      reading ??= read(term).finally(() => {
        reading = undefined;
      });
      await finishesWithin(clock, scrapePatienceMs, reading);
    },
  };
}
