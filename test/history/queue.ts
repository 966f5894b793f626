// How jobs share the queue.
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { dayMs } from '../../src/history/pruning.ts';
import { rowsIn } from '../support/history.ts';
import { startJobBench } from '../support/job-bench.ts';

const times = <T>(count: number, make: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));
const later = { runAt: Date.UTC(2030, 5, 1) };

async function expectEmpty(history): Promise<void> {
  for (const table of ['jobs', 'job_requests', 'job_answers', 'job_accounts', 'job_lanes'])
    await expect.poll(() => rowsIn(history, table)).toEqual([]);
}

export function queueContract(newStore): void {
  test("a key makes one job for each function, on whichever replica, and a stranger's keys are apart", async () => {
    const { acme, startReplica, jobs, desk, reaches } = await startJobBench(newStore);
    await Promise.all([acme.deploy('f'), acme.deploy('g')]);
    desk.always = 200;
    const both = [jobs, (await startReplica()).jobs];
    const request = { method: 'GET', path: '/', headers: {}, body: null };
    const made = await times(20, (index) => both[index % 2].enqueue(acme.tenant, 'f', request, { key: 'k' }));
    expect(made.filter(({ isNew }) => isNew)).toHaveLength(1);
    expect(new Set(made.map(({ job }) => job.id)).size).toBe(1);
    await reaches(made[0].job, 'SUCCEEDED');
    expect(await acme.enqueue('f', { key: 'k' })).toMatchObject({ id: made[0].job.id, status: 'SUCCEEDED' });
    await acme.enqueue('g', { key: 'k', ...later });
    await acme.enqueue('f', { key: 'k', isPublic: true, ...later });
    expect(await acme.count()).toBe(3);
  });

  test("a tenant's queue is bounded in jobs and in bytes, and dead jobs hold their bytes until they are given up", async () => {
    const { acme, addTenant, jobs, desk, reaches } = await startJobBench(newStore, {
      perTenant: { jobs: 3, bytes: 20_000 },
    });
    const other = await addTenant('other');
    await Promise.all([acme.deploy('f'), other.deploy('f')]);
    desk.always = 400;
    const dead = await reaches(await acme.enqueue('f', {}, 'x'.repeat(15_000)), 'DEAD');
    await expect(acme.enqueue('f', later, 'x'.repeat(5000))).rejects.toThrow(
      '20000 bytes (TENANTRY_JOB_BYTES_PER_TENANT)',
    );
    const tries = await times(5, (index) => acme.enqueue('f', { ...later, key: `${index}` }).catch(String));
    expect(tries.slice(3)).toEqual(
      Array(2).fill(expect.stringContaining('3 jobs (TENANTRY_JOBS_PER_TENANT)')),
    );
    expect(await acme.enqueue('f', { key: '0' })).toEqual(tries[0]);
    await expect(jobs.retry(dead)).rejects.toThrow('3 jobs');
    await other.enqueue('f', later);

    expect(await jobs.cancelAll({ tenancy: acme.tenant.tenancy }, 'No.')).toBe(3);
    await jobs.cancel(dead, 'No.');
    await acme.enqueue('f', later, 'x'.repeat(19_000));
  });

  test("tenants take turns, and so do a tenant's functions", async () => {
    const { acme, addTenant, arrival, pass } = await startJobBench(newStore, {
      atOnce: { total: 1, perTenant: 1 },
    });
    const other = await addTenant('other');
    await Promise.all([acme.deploy('f'), acme.deploy('g'), other.deploy('h')]);
    await times(300, () => acme.enqueue('f'));
    await times(3, () => Promise.all([acme.enqueue('g'), other.enqueue('h')]));
    let order = '';
    while (order.length < 9) {
      const { headers, answer } = await arrival();
      order += headers['x-fission-function-name'];
      await pass(1);
      answer();
    }
    expect(order).toMatch(/^f(h[fg]|[fg]h){3}/);
    expect(order.replaceAll('h', '')).toMatch(/^f(fg|gf){2}/);
  });

  test.each([
    ['half of what the function takes', {}, 4],
    ['what it asks for', { concurrency: 2 }, 2],
    ['all but one place', { concurrency: 50 }, 7],
  ])('jobs on all replicas together take %s, and a direct call gets in', async (_title, settings, most) => {
    const { acme, desk, startReplica, pass, invoker } = await startJobBench(newStore);
    await startReplica();
    await acme.deploy('f', settings, { concurrency: 1, requestsPerPod: 8 });
    await times(20, () => acme.enqueue('f'));
    await pass(31_000, 10_000);
    await expect.poll(() => desk.arrivals.length).toBe(most);
    expect(await acme.count('RUNNING')).toBe(most);
    desk.always = 200;
    const direct = {
      tenant: acme.tenant,
      functionName: 'f',
      method: 'GET',
      path: '/',
      headers: {},
      body: null,
    };
    expect((await invoker.complete(direct, undefined)).status).toBe(200);
  });

  test("the jobs of several functions together leave some of the tenant's instances to direct calls", async () => {
    const { acme, desk, invoker } = await startJobBench(newStore, {}, { TENANTRY_INSTANCES_PER_TENANT: '4' });
    for (const name of ['f', 'g']) await acme.deploy(name, {}, { requestsPerPod: 1 });
    await times(2, () => acme.enqueue('f'));
    await times(5, () => acme.enqueue('g'));
    expect(await acme.count('RUNNING')).toBe(3);
    await expect.poll(() => desk.arrivals.length).toBe(3);
    desk.always = 200;
    const direct = {
      tenant: acme.tenant,
      functionName: 'f',
      method: 'GET',
      path: '/',
      headers: {},
      body: null,
    };
    expect((await invoker.complete(direct, undefined)).status).toBe(200);
  });

  test("a change of concurrency counts at once, and a tenant's jobs at once are bounded, a large one as several", async () => {
    const { acme, rounds } = await startJobBench(newStore, { atOnce: { total: 100, perTenant: 10 } });
    await acme.deploy('f', { concurrency: 1 });
    await acme.enqueue('f', {}, 'x'.repeat(600_000));
    await times(20, () => acme.enqueue('f'));
    expect(await acme.count('RUNNING')).toBe(1);
    await acme.configure('f', { concurrency: 50 });
    await expect.poll(() => acme.count('RUNNING')).toBe(6);
    await rounds();
    expect(await acme.count('RUNNING')).toBe(6);
  });

  test('the jobs of a series run one after another, through retries and cancellations', async () => {
    const { acme, arrival, pass, jobs, reaches } = await startJobBench(newStore);
    await acme.deploy('f');
    const [first, second, third] = await times(3, (index) => acme.enqueue('f', { series: 's' }, `${index}`));
    (await arrival()).answer(500);
    await reaches(first, 'QUEUED');
    expect(await acme.count('RUNNING')).toBe(0);
    await pass(2000);
    (await arrival()).answer(400);
    expect((await arrival()).body).toBe('1');
    await jobs.retry(first);
    expect(await acme.count('RUNNING')).toBe(1);
    await jobs.cancel(second, 'No.');
    for (const body of ['0', '2']) {
      const call = await arrival();
      expect([call.body, await acme.count('RUNNING')]).toEqual([body, 1]);
      call.answer();
    }
    await reaches(third, 'SUCCEEDED');
  });

  test('all dead jobs are retried once, and lists are paged newest first', async () => {
    const { acme, jobs, pass } = await startJobBench(newStore);
    await Promise.all(['f', 'g'].map((name) => acme.deploy(name, { maxAgeSeconds: 1 })));
    const runAt = Date.UTC(2030, 0, 1, 0, 0, 1);
    const made = await times(620, (index) => acme.enqueue(index < 610 ? 'f' : 'g', { runAt }));
    await acme.setSuspended(true);
    await pass(3000);
    await expect.poll(() => acme.count('DEAD')).toBe(620);
    const { tenancy } = acme.tenant;
    expect(await jobs.countRetryable(acme.tenant, undefined)).toBe(620);
    expect(await jobs.countRetryable(acme.tenant, 'f')).toBe(610);
    expect(await jobs.retryAll({ tenancy, functionName: 'f' })).toEqual({ count: 610, refused: undefined });
    const ids = async (filter, before, limit) =>
      (await jobs.page({ tenancy, ...filter }, before, limit)).map(({ id }) => id);
    const newest = made.map(({ id }) => id).reverse();
    expect(await ids({}, newest[4], 10)).toEqual(newest.slice(5, 15));
    expect(await ids({ statuses: ['DEAD', 'RUNNING'] }, undefined, 50)).toEqual(newest.slice(0, 10));
    expect(await ids({ functionName: 'f' }, undefined, 2)).toEqual(newest.slice(10, 12));
  });

  test("a deleted function's jobs are cancelled and reach no successor, and a purged tenant's are deleted", async () => {
    const { acme, arrival, reaches, cluster, lead, history, desk } = await startJobBench(newStore);
    await acme.deploy('f', { concurrency: 1 });
    await acme.deploy('g');
    const [running, queued, kept] = [
      await acme.enqueue('f'),
      await acme.enqueue('f'),
      await acme.enqueue('g', later),
    ];
    await arrival();
    await cluster.delete(kinds.function, { namespace: 'acme', name: 'f' });
    await cluster.delete(kinds.package, { namespace: 'acme', name: 'f' });
    await acme.deploy('f');
    const ofSuccessor = await acme.enqueue('f', later);
    lead();
    for (const job of [running, queued])
      expect((await reaches(job, 'CANCELLED')).reason).toBe('Its function was deleted.');
    await reaches(ofSuccessor, 'QUEUED');
    await cluster.delete(kinds.function, { namespace: 'acme', name: 'g' });
    await reaches(kept, 'CANCELLED');
    expect(desk.arrivals).toHaveLength(1);

    await cluster.delete(kinds.namespace, { name: 'acme' });
    await expectEmpty(history);
  });

  test('finished jobs go when they are old, and the oldest sooner if they hold too much', async () => {
    const kept = { days: 2, bytesPerTenant: 25_000 };
    const { acme, arrival, reaches, lead, clock, history, jobs } = await startJobBench(newStore, { kept });
    await acme.deploy('f');
    const ids: string[] = [];
    for (const status of [400, 200, 200, 200]) {
      const job = await acme.enqueue('f');
      (await arrival()).answer(status, { body: 'x'.repeat(10_000) });
      ids.unshift((await reaches(job, status === 200 ? 'SUCCEEDED' : 'DEAD')).id);
    }
    lead();
    await expect.poll(() => acme.count()).toBe(3);
    expect(await jobs.get(ids[2])).toBeUndefined();
    clock.step(2 * dayMs);
    await expect.poll(() => clock.advance(30_000).then(() => acme.count())).toBe(0);
    await expectEmpty(history);
  });
}
