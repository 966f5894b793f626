import { expect, test, vi } from 'vitest';
import { CallError } from '../../src/executor/call-error.ts';
import { Targets } from '../../src/jobs/targets.ts';
import { measureBacklogs } from '../../src/metrics/backlogs.ts';
import { FunctionSeries } from '../../src/metrics/function-series.ts';
import { measureJobs } from '../../src/metrics/jobs.ts';
import { Meter, scrapePatienceMs } from '../../src/metrics/meter.ts';
import { fakeBasics } from '../support/fake-clock.ts';
import { startJobBench } from '../support/job-bench.ts';
import { Scrape } from '../support/metrics.ts';
import { away } from './store.ts';

type Bench = Awaited<ReturnType<typeof startJobBench>>;

/** The metrics of one replica, for a bench whose only function is `f`. */
function metricsOf({ clock, records, caches }: Bench, { jobs, jobQueue }) {
  const basics = { ...fakeBasics(), clock };
  const [meter, targets] = [new Meter(basics), new Targets(records, caches)];
  const series = new FunctionSeries('acme', 'f');
  measureJobs(meter, { jobQueue, targets, reported: { of: () => series, all: () => [series] } });
  const backlogs = measureBacklogs(meter, basics, { jobs, targets });
  return {
    lead() {
      const term = new AbortController();
      void backlogs.lead(term.signal);
      return term;
    },
    async scrape() {
      await backlogs.refresh();
      return new Scrape(await meter.registry.metrics());
    },
  };
}

export function metricsContract(newStore): void {
  test('the sum over replicas counts each job once, through a change of leader', async () => {
    const bench = await startJobBench(newStore);
    const replicas = [bench, await bench.startReplica()].map((replica) => metricsOf(bench, replica));
    const total = async (name: string, labels?) => {
      const scrapes = await Promise.all(replicas.map(({ scrape }) => scrape()));
      return scrapes.reduce((sum, each) => sum + (each.sum(name, labels) ?? 0), 0);
    };
    await bench.acme.deploy('f', { concurrency: 1 });
    const first = await bench.acme.enqueue('f');
    const running = await bench.arrival();
    const second = await bench.acme.enqueue('f');
    await bench.pass(6000);
    for (const replica of replicas) {
      const term = replica.lead();
      expect(await total('tenantry_jobs', { status: 'QUEUED' })).toBe(1);
      expect(await total('tenantry_jobs', { status: 'RUNNING' })).toBe(1);
      expect(await total('tenantry_job_oldest_due_seconds')).toBe(6);
      term.abort();
    }

    bench.desk.always = 200;
    running.answer();
    for (const job of [first, second]) await bench.reaches(job, 'SUCCEEDED');
    await bench.rounds();
    for (const name of [
      'jobs_enqueued_total',
      'job_attempts_total',
      'jobs_ended_total',
      'job_wait_seconds_count',
    ])
      expect(await total(`tenantry_${name}`), name).toBe(2);
    expect(await total('tenantry_job_wait_seconds_sum')).toBe(6);
  });

  test('a start that gets no instance is no attempt, and the wait goes on through it', async () => {
    const bench = await startJobBench(newStore);
    const { scrape } = metricsOf(bench, bench);
    await bench.acme.deploy('f');
    bench.desk.always = 200;
    const refused = vi
      .spyOn(bench.invoker, 'complete')
      .mockResolvedValueOnce({ status: 503, headers: {}, error: new CallError('unavailable') });
    const job = await bench.acme.enqueue('f');
    await expect.poll(() => refused.mock.settledResults).toHaveLength(1);
    await bench.rounds();
    await bench.pass(3000);
    await bench.reaches(job, 'SUCCEEDED');
    await bench.rounds();

    const metrics = await scrape();
    expect([
      metrics.sum('tenantry_job_attempts_total'),
      metrics.sum('tenantry_job_wait_seconds_sum'),
    ]).toEqual([1, 3]);
  });

  test('a scrape has the last figures while the store is slow, and none while it is away', async () => {
    const bench = await startJobBench(newStore);
    const { jobs, history, faults, clock } = bench;
    const { scrape, lead } = metricsOf(bench, bench);
    const queued = async () => (await scrape()).sum('tenantry_jobs');
    lead();
    await bench.acme.deploy('f');
    await bench.acme.enqueue('f', { runAt: clock.now() + 3_600_000 });
    expect(await queued()).toBe(1);

    let answer: (rows: []) => void;
    const slow = vi.spyOn(jobs, 'backlogs').mockReturnValueOnce(new Promise((resolve) => (answer = resolve)));
    const scrapes = Promise.all([queued(), queued()]);
    await clock.advance(scrapePatienceMs);
    expect([await scrapes, slow.mock.calls.length]).toEqual([[1, 1], 1]);
    answer([]);
    await expect.poll(queued).toBe(1);

    faults.refusal = away;
    await bench.rounds();
    const metrics = await scrape();
    expect([metrics.sum('tenantry_jobs'), metrics.sum('tenantry_jobs_enqueued_total')]).toEqual([
      undefined,
      1,
    ]);
    faults.refusal = undefined;
    await expect.poll(() => history.problem).toBeUndefined();
    expect(await queued()).toBe(1);
  });
}
