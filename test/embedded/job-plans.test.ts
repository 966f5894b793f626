// PostgreSQL chooses an index by its statistics, which take a table's jobs to be evenly mixed. They never are.
import { expect, onTestFinished, test } from 'vitest';
import { sqlOver } from '../../src/history/engines/engine.ts';
import { engineFor } from '../../src/history/index.ts';
import { migrate } from '../../src/history/migrations.ts';
import { QueueEdit } from '../../src/history/queue/edit.ts';
import { lanesWithSeries, nextJobs, pageOfJobs, seriesJobsOf } from '../../src/history/queue/queries.ts';
import { suiteNeeding } from '../support/needs.ts';
import { postgresqlNeeds, sharedPostgresql } from '../support/postgresql.ts';

suiteNeeding('jobs on PostgreSQL', postgresqlNeeds, () => {
  const postgresql = sharedPostgresql();

  test('a page of jobs of one status is read without passing over those of another', async () => {
    const engine = await engineFor(await postgresql.newDatabase(), '');
    onTestFinished(() => engine.close());
    await engine.transaction(async (run) => {
      await migrate(engine, run, { installation: 'ours', now: 0 });
      await run(`insert into jobs
        select 100000 + n, case when n % 10 < 7 then 'busy' else 't' || n % 50 end, 'f', 'u',
          case when n > 8000 then 'QUEUED' else 'SUCCEEDED' end, null, n, null, null, n, repeat('x', 600)
        from generate_series(1, 10000) as n`);
      await run('analyze');
    });
    const plans: string[] = [];
    const sql = sqlOver(engine, async (text, values) => {
      const lines = await engine.read(`explain analyze ${text}`, values);
      plans.push(lines.map((line) => line['QUERY PLAN']).join('\n'));
      return [];
    });

    for (const filter of [{ tenancy: 'busy' }, { tenancy: 'busy', functionName: 'f' }]) {
      for (const before of [undefined, '109000']) await pageOfJobs(sql, filter, before, 50);
      await nextJobs(new QueueEdit(sql, 0), filter, 'QUEUED', '', 50);
    }
    for (const statuses of [['SUCCEEDED'], ['DEAD', 'QUEUED']] as const)
      await pageOfJobs(sql, { tenancy: undefined, statuses }, undefined, 50);
    await seriesJobsOf(new QueueEdit(sql, 0), ['u']);
    await lanesWithSeries(new QueueEdit(sql, 0));
    expect(plans).toHaveLength(10);
    expect(plans.filter((plan) => /(Removed by Filter: |actual .* rows=)\d{4}/.test(plan))).toEqual([]);
  });
});
