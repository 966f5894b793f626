import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { asking } from '../support/asking.ts';
import { startGate } from '../support/gate.ts';
import { scrape, withMetrics } from '../support/metrics.ts';
import { jobsOn } from '../support/queued-jobs.ts';
import { startServer } from '../support/server.ts';

const work = { namespace: 'acme', name: 'work' };
const ofWork = { function_namespace: 'acme', function_name: 'work' };
const code = `module.exports = async ({ request: { query, headers } }) => {
  if (query.gate) await ${asking('query.gate')};
  const statuses = (query.statuses ?? '200').split(',');
  return { status: Number(statuses[headers['x-fission-invocation-attempt'] - 1]), body: '' };
};`;
const tomorrow = () => ({ runAt: Date.now() + 86_400_000 });

async function startWithWork() {
  const server = await startServer({ settings: withMetrics });
  await server.admin.onboard('acme');
  await server.admin.deploy({ ...work, code, jobSettings: { concurrency: 1 } });
  const valuesOf = async (name: string, label = 'function_name') =>
    Object.fromEntries(
      (await scrape(server)).all(name, ofWork).map(({ labels, value }) => [labels[label], value]),
    );
  return { server, jobs: jobsOn(server, 'acme'), valuesOf };
}

test('each job and each attempt is counted once, by how it ended', async () => {
  const { server, jobs, valuesOf } = await startWithWork();
  const gate = await startGate();
  const later = await jobs.enqueue('work', '/', { ...tomorrow(), key: 'same' });
  await jobs.enqueue('work', '/', { key: 'same' });
  expect(await valuesOf('tenantry_jobs_ended_total', 'status')).toEqual({
    SUCCEEDED: 0,
    DEAD: 0,
    CANCELLED: 0,
  });

  await jobs.reaches(await jobs.enqueue('work', '/?statuses=500,200'), 'SUCCEEDED');
  const dead = await jobs.reaches(await jobs.enqueue('work', '/?statuses=400'), 'DEAD');
  const running = await jobs.enqueue('work', `/${gate.query}`);
  await gate.holding(1);
  for (const job of [later, dead, running]) await jobs.service.cancel(job, 'The test says so.');

  expect(await valuesOf('tenantry_jobs_enqueued_total')).toEqual({ work: 4 });
  expect(await valuesOf('tenantry_jobs_ended_total', 'status')).toEqual({
    SUCCEEDED: 1,
    DEAD: 1,
    CANCELLED: 2,
  });
  expect(await valuesOf('tenantry_job_attempts_total', 'outcome')).toEqual({
    succeeded: 1,
    failed: 2,
    interrupted: 1,
  });
  expect((await scrape(server)).sum('tenantry_job_wait_seconds_count')).toBe(4);
});

test('a queue has an age only while a job is due and its tenant is served and not suspended', async () => {
  const { server, jobs, valuesOf } = await startWithWork();
  const age = async () => (await valuesOf('tenantry_job_oldest_due_seconds')).work;
  const gate = await startGate();
  await jobs.enqueue('work', '/', tomorrow());
  await jobs.enqueue('work', `/${gate.query}`);
  await gate.holding(1);
  expect(await valuesOf('tenantry_jobs', 'status')).toEqual({ QUEUED: 1, RUNNING: 1 });
  expect(await age()).toBeUndefined();

  await jobs.enqueue('work');
  await expect.poll(age).toBeGreaterThan(0);
  await server.admin.change(op.SuspendTenantDocument, { name: 'acme' });
  await expect.poll(age).toBeUndefined();
  expect((await valuesOf('tenantry_jobs', 'status')).QUEUED).toBeGreaterThanOrEqual(2);

  gate.open();
  await server.admin.retire('acme');
  expect(await jobs.service.backlogs()).toHaveLength(1);
  expect((await scrape(server)).text).not.toContain('acme');
});

test("a deleted function's series go, and its jobs do not count for a new one of its name", async () => {
  const { server, jobs } = await startWithWork();
  const job = await jobs.enqueue('work', '/', tomorrow());
  await server.admin.change(op.DeleteFunctionDocument, work);
  await server.admin.deploy({ ...work, code });
  await jobs.reaches(job, 'CANCELLED');
  expect((await scrape(server)).text).not.toContain('"work"');
});
