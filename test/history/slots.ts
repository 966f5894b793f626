// How the slots of schedules become jobs, or entries that say why not.
import { setMaxListeners } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { timeTriggerMarks } from '../../src/cluster/annotations.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { accountsOf, entriesKept, post } from '../../src/history/ledgers/slots.ts';
import { dayMs } from '../../src/history/pruning.ts';
import { scheduleCleanUp } from '../../src/timer/clean-up.ts';
import { Timer } from '../../src/timer/index.ts';
import { settle } from '../support/fake-clock.ts';
import { timeTrigger } from '../support/fission.ts';
import { rowsIn } from '../support/history.ts';
import { startJobBench } from '../support/job-bench.ts';
import { away } from './store.ts';

const start = Date.UTC(2030, 0, 1);
const ref = { namespace: 'acme', name: 'tick' };

async function startSchedules(newStore, given = {}) {
  const bench = await startJobBench(newStore, { isAlone: true, ...given });
  const { basics, caches, cluster, clock, acme, jobs, history, desk } = bench;
  await acme.deploy('f');

  async function lead(replica = bench) {
    const term = new AbortController();
    setMaxListeners(0, term.signal);
    onTestFinished(() => term.abort());
    const deps = { cluster, caches, history: replica.history, ...replica.services };
    const timer = new Timer(basics, { ...deps, isAlone: false, stopping: term.signal });
    await timer.add(acme.tenant);
    timer.lead(term.signal);
    void scheduleCleanUp(basics, deps).lead(term.signal);
    await quiet();
    return { timer, stop: () => term.abort() };
  }
  /** Resolves once what is due has been stored, or could not be. */
  async function quiet(): Promise<void> {
    for (let round = 0; round < 3; round++) await settle().then(bench.rounds);
  }
  const leader = await lead();
  const key = () => ({
    tenancy: acme.tenant.tenancy,
    uid: caches.timeTriggers.get('acme', 'tick').metadata.uid,
  });
  const entries = async () => (await leader.timer.entries(key(), undefined, 1000)).reverse();
  return {
    ...bench,
    ...{ leader, lead, quiet, key, entries },
    async schedule(cron: string, marks = {}, name = 'tick') {
      const { spec } = timeTrigger('acme', 'f', { cron });
      const metadata = { ...ref, name, annotations: timeTriggerMarks.write(marks) };
      return cluster.create(kinds.timeTrigger, { metadata, spec });
    },
    change: (spec: object) => cluster.patch(kinds.timeTrigger, ref, { spec }),
    async pass(seconds: number) {
      await quiet();
      await clock.advance(seconds * 1000);
      await quiet();
    },
    /** Each entry is its seconds from the start, and its job's status or its count and reason. */
    shows: (...expected: string[]) =>
      expect
        .poll(async () =>
          Promise.all(
            (await entries()).map(
              async ({ first, count, reason, jobId }) =>
                `${(first - start) / 1000} ${reason ? `${count} ${reason}` : (await jobs.get(jobId)).status}`,
            ),
          ),
        )
        .toEqual(expected),
    called: () => desk.arrivals.map(({ headers }) => (Date.parse(headers['x-tenantry-slot']) - start) / 1000),
    rows: async () => [...(await rowsIn(history, 'schedules')), ...(await rowsIn(history, 'schedule_slots'))],
  };
}

export function slotsContract(newStore): void {
  test('two leaders store each slot once and write nothing to the Cluster', async () => {
    const { schedule, lead, startReplica, pass, shows, called, desk, cluster, acme } = await startSchedules(
      newStore,
      { isAlone: false },
    );
    await lead(await startReplica());
    desk.always = 200;
    const { metadata } = await schedule('@every 2s');
    await pass(2);
    await shows('2 SUCCEEDED');
    await pass(2);
    await shows('2 SUCCEEDED', '4 SUCCEEDED');
    expect([called(), await acme.count()]).toEqual([[2, 4], 2]);
    expect((await cluster.get(kinds.timeTrigger, ref)).metadata).toEqual(metadata);
  });

  test('a slot whose commit was not confirmed is not stored again', async () => {
    const { schedule, pass, entries, faults, jobQueue, history, acme } = await startSchedules(newStore, {
      atOnce: { total: 0, perTenant: 0 },
    });
    await schedule('@every 10s', { catchUp: 5 });
    let lost = 0;
    jobQueue.followers.push(async ({ changes }) => {
      if (changes.length > 0 && lost++ === 0) faults.lostAnswer = away;
    });
    await pass(10);
    await expect.poll(() => lost > 0 && history.problem).toBeUndefined();
    await pass(10);
    expect((await entries()).map(({ first, reason }) => [first - start, reason])).toEqual([
      [10_000, undefined],
      [20_000, undefined],
    ]);
    expect(await acme.count()).toBe(2);
  });

  test("a year's downtime is one entry, and only the latest slot runs", async () => {
    const { schedule, leader, lead, quiet, clock, desk, shows, entries } = await startSchedules(newStore);
    desk.always = 200;
    await schedule('CRON_TZ=Europe/Berlin * * * * * *');
    await quiet();
    leader.stop();
    clock.step(365 * dayMs);
    await lead();
    await shows('1 31535999 SERVER_DOWN', '31536000 SUCCEEDED');
    expect((await entries())[0].last).toBe(clock.now() - 1000);
  });

  test('catching up runs the latest slots in order, and as many may wait behind a run', async () => {
    const { schedule, leader, lead, quiet, pass, clock, arrival, desk, shows, called } =
      await startSchedules(newStore);
    await schedule('@every 100s', { catchUp: 2 });
    await quiet();
    leader.stop();
    clock.step(590_000);
    await lead();
    const first = await arrival();
    for (const seconds of [10, 100, 100]) await pass(seconds);
    await shows(
      '100 3 SERVER_DOWN',
      '400 RUNNING',
      '500 QUEUED',
      '600 QUEUED',
      '700 1 PREVIOUS_RUN_UNFINISHED',
    );
    desk.always = 200;
    first.answer();
    await expect.poll(called).toEqual([400, 500, 600, 800]);
  });

  test('a slot waits for the previous run for a minute, and no longer', async () => {
    const { schedule, pass, arrival, shows } = await startSchedules(newStore);
    await schedule('@every 100s');
    await pass(100);
    await arrival();
    await pass(159);
    await shows('100 RUNNING');
    await pass(2);
    await shows('100 RUNNING', '200 1 PREVIOUS_RUN_UNFINISHED');
  });

  test('a run has one attempt unless the schedule asks for more, and its last run outlasts the job', async () => {
    const { schedule, leader, key, pass, desk, shows, called, cluster, jobs, jobQueue, entries } =
      await startSchedules(newStore);
    desk.always = 500;
    await schedule('@every 20s');
    await pass(20);
    await shows('20 DEAD');
    await cluster.patch(kinds.timeTrigger, ref, {
      metadata: { annotations: timeTriggerMarks.write({ maxAttempts: 2 }) },
    });
    await pass(20);
    await expect.poll(async () => (await leader.timer.lastRun(key())).slot).toContain('00:00:40');
    await pass(5);
    await shows('20 DEAD', '40 DEAD');
    expect(called()).toEqual([20, 40, 40]);
    const made = await Promise.all((await entries()).map(({ jobId }) => jobs.get(jobId)));
    expect(made.map(({ atMostOnce }) => atMostOnce)).toEqual([true, undefined]);
    await jobQueue.edit((edit) => edit.remove(made));
    expect(await leader.timer.lastRun(key())).toEqual({
      slot: '2030-01-01T00:00:40.000Z',
      status: 500,
      durationMs: expect.any(Number),
    });
  });

  test('slots are skipped while the store is away, and a suspension in that time is told apart', async () => {
    const { schedule, leader, acme, pass, faults, history, desk, shows } = await startSchedules(newStore);
    desk.always = 200;
    await schedule('@every 2s', { catchUp: 1 });
    await pass(1);
    faults.refusal = away;
    for (const suspended of [true, false]) {
      await pass(4);
      await leader.timer.add({ ...acme.tenant, suspended });
    }
    await pass(4);
    faults.refusal = undefined;
    await expect.poll(() => history.problem).toBeUndefined();
    await pass(1);
    await shows('2 2 STORE_AWAY', '6 2 TENANT_SUSPENDED', '10 2 STORE_AWAY', '14 SUCCEEDED');
  });

  test('a full queue, a missing function and a reserved path each give their reason', async () => {
    const { schedule, change, acme, pass, shows } = await startSchedules(newStore, {
      perTenant: { jobs: 1, bytes: 2 ** 20 },
    });
    await acme.enqueue('f', { runAt: start + dayMs });
    await schedule('@every 2s');
    for (const spec of [
      { functionref: { name: 'absent' } },
      { functionref: { name: 'f' }, subpath: '/v2/specialize' },
    ]) {
      await pass(2);
      await pass(2);
      await change(spec);
    }
    await pass(2);
    await shows('2 2 QUEUE_FULL', '6 2 FUNCTION_MISSING', '10 1 SCHEDULE_INVALID');
  });

  test("a broken function's slots die at once with the cause, and none runs after the repair", async () => {
    const {
      schedule,
      leader,
      key,
      pass,
      shows,
      called,
      desk,
      cluster,
      caches,
      acme,
      jobs,
      entries,
      reaches,
    } = await startSchedules(newStore);
    desk.always = 200;
    const { environment } = caches.functions.get('acme', 'f').spec;
    const use = (name: string) =>
      cluster.patch(kinds.function, { ...ref, name: 'f' }, { spec: { environment: { name } } });
    await use('absent');
    const ordinary = await acme.enqueue('f');
    await schedule('@every 10s');
    for (const seconds of [10, 4, 6, 4]) await pass(seconds);
    await shows('10 DEAD', '20 DEAD');
    const message = 'The function cannot run. Its environment "absent" does not exist.';
    expect(await leader.timer.lastRun(key())).toMatchObject({
      slot: '2030-01-01T00:00:20.000Z',
      status: 503,
      error: `It could not run on time. ${message}`,
    });
    expect(jobs.waitOf(await jobs.get(ordinary.id))).toEqual({ reason: 'FUNCTION_BROKEN', message });

    // One that is retried by hand waits like any other job.
    await jobs.retry({ id: (await entries())[0].jobId });
    await pass(4);
    await shows('10 QUEUED', '20 DEAD');
    await use(environment.name);
    await reaches(ordinary, 'SUCCEEDED');
    await shows('10 SUCCEEDED', '20 DEAD');
    expect(called()).not.toContain(20);
  });

  test.each([
    ['a short suspension', 40, 0, 'SUCCEEDED', undefined],
    ['a long suspension', 80, 0, 'DEAD', 'The tenant is suspended.'],
    ['a long suspension, if its schedule catches up', 80, 1, 'SUCCEEDED', undefined],
    ['a short downtime', 40, 0, 'SUCCEEDED', undefined],
    ['a long downtime', 80, 0, 'DEAD', 'No server was running jobs'],
  ])(
    'a slot that has waited its turn for minutes meets %s',
    async (what, seconds, catchUp, status, cause) => {
      const bench = await startSchedules(newStore, { atOnce: { total: 0, perTenant: 0 } });
      const { schedule, pass, clock, rounds, acme, desk, entries, reaches, stop, startReplica } = bench;
      async function wait(span: number): Promise<void> {
        for (let left = span; left > 0; left -= 5) {
          clock.step(5000);
          await rounds();
        }
      }
      desk.always = 200;
      await schedule('CRON_TZ=UTC 5 0 0 1 1 *', { catchUp });
      await pass(5);
      await wait(120);
      if (what.includes('suspension')) {
        await acme.setSuspended(true);
        await wait(seconds);
        await acme.setSuspended(false);
        await stop();
      } else {
        await stop();
        clock.step(seconds * 1000);
      }
      await startReplica({ atOnce: { total: 1, perTenant: 1 } });
      await pass(30);
      const { reason } = await reaches({ id: (await entries())[0].jobId }, status);
      expect([reason, desk.arrivals.length]).toEqual(
        cause ? [expect.stringContaining(cause), 0] : [undefined, 1],
      );
    },
  );

  test('a slot that still waits when its schedule gets new times is skipped as changed', async () => {
    const { schedule, change, pass, clock, quiet, desk, shows } = await startSchedules(newStore);
    desk.always = 200;
    await schedule('@every 10s');
    await quiet();
    // The slot is due, and its timer has not gone off yet.
    clock.step(11_000);
    await change({ cron: '@every 15s' });
    await pass(4);
    await shows('10 1 SCHEDULE_CHANGED', '15 SUCCEEDED');
  });

  test('a queued job says what it waits for', async () => {
    const { schedule, acme, jobs, pass, arrival, entries, records } = await startSchedules(newStore);
    await acme.configure('f', { concurrency: 1 });
    await schedule('@every 2s', { catchUp: 1 });
    await pass(2);
    await arrival();
    await pass(2);
    const ids = (await entries()).map(({ jobId }) => jobId);
    for (const runAt of [undefined, start + dayMs]) ids.push((await acme.enqueue('f', { runAt })).id);
    const all = await Promise.all(ids.map((id) => jobs.get(id)));
    const reasons = () => all.map((job) => jobs.waitOf(job)?.reason);
    expect(reasons()).toEqual([undefined, 'PREVIOUS_RUN_UNFINISHED', 'TURN', 'NOT_DUE']);
    expect(jobs.waitOf(all[2]).message).toContain('at most 1 at a time');
    records.set('acme', { ...records.get('acme'), suspended: true });
    expect(reasons()).toEqual([undefined, 'TENANT_SUSPENDED', 'TENANT_SUSPENDED', 'NOT_DUE']);
    records.set('acme', { ...records.get('acme'), phase: 'REMOVED' });
    expect(reasons()).toEqual([undefined, 'TENANT_NOT_SERVED', 'TENANT_NOT_SERVED', 'NOT_DUE']);
  });

  test('slots that were skipped while the clock was far ahead come again', async () => {
    const { schedule, pass, clock, desk, shows } = await startSchedules(newStore);
    desk.always = 200;
    await schedule('@every 200s');
    await pass(1);
    clock.step(dayMs + 100_000);
    await pass(30);
    await shows('200 432 TOO_LATE');
    clock.step(500_000 - dayMs - 131_000);
    await pass(30);
    await pass(70);
    await shows('200 2 TOO_LATE', '600 SUCCEEDED');
  });

  test('new times keep the queued runs, another call cancels them, and so does a deletion, which erases the rest', async () => {
    const { schedule, change, pass, arrival, shows, entries, cluster, reaches, rows, called } =
      await startSchedules(newStore);
    await schedule('@every 2s', { catchUp: 3, maxAttempts: 3 });
    await pass(2);
    const running = await arrival();
    await pass(2);
    await change({ cron: '@every 3s' });
    await pass(2);
    await shows('2 RUNNING', '4 QUEUED', '6 QUEUED');
    await change({ subpath: '/other' });
    await pass(3);
    await shows('2 RUNNING', '4 CANCELLED', '6 CANCELLED', '9 QUEUED');

    const ids = (await entries()).map(({ jobId }) => ({ id: jobId }));
    await cluster.delete(kinds.timeTrigger, ref);
    expect(await reaches(ids[3], 'CANCELLED')).toMatchObject({ reason: 'Its schedule was deleted.' });
    await expect.poll(rows).toEqual([]);
    running.answer(500);
    await reaches(ids[0], 'DEAD');
    expect([await rows(), called()]).toEqual([[], [2]]);
  });

  test('a schedule keeps its latest entries, and all go if it is deleted while nobody leads', async () => {
    const { schedule, leader, lead, quiet, key, history, cluster, rows } = await startSchedules(newStore);
    await schedule('@yearly');
    await quiet();
    const entries = Array.from({ length: entriesKept + 100 }, (_, index) => ({ number: index + 1 }));
    await history.transaction(async (sql) =>
      post(sql, [{ account: [...(await accountsOf(sql, [key()])).values()][0], entries }]),
    );
    expect(await leader.timer.countEntries(key())).toBe(entriesKept);
    expect(await leader.timer.entries(key(), 102, 5)).toEqual([{ number: 101 }]);
    leader.stop();
    await cluster.delete(kinds.timeTrigger, ref);
    await lead();
    await expect.poll(rows).toEqual([]);
  });

  test("0.1.0's last slot is where a ledger begins, and without one it begins with the history", async () => {
    const { schedule, leader, lead, clock, desk, shows, cluster, services, startReplica, called } =
      await startSchedules(newStore);
    desk.always = 200;
    leader.stop();
    await schedule('@every 10s', { lastSlot: start + 20_000, catchUp: 9 });
    await schedule('@every 10s', { catchUp: 9 }, 'unrecorded');
    clock.step(35_000);
    const { history } = await startReplica({ isAlone: false, atOnce: { total: 0, perTenant: 0 } });
    await lead({ services, history: Object.defineProperty(history, 'createdAt', { value: clock.now() }) });
    await shows('30 SUCCEEDED');
    expect(called()).toEqual([30]);
    await expect
      .poll(async () => timeTriggerMarks.has(await cluster.get(kinds.timeTrigger, ref), 'lastSlot'))
      .toBe(false);
  });

  test('3,000 that are due in one second all run, however long they wait for the function', {
    timeout: 150_000,
  }, async () => {
    const { schedule, acme, arrival, desk, clock, pass, rounds } = await startSchedules(newStore);
    await Promise.all(
      Array.from({ length: 3000 }, (_, index) => schedule('CRON_TZ=UTC 5 0 0 1 1 *', {}, `s${index}`)),
    );
    await pass(5);
    await expect.poll(() => acme.count()).toBe(3000);
    await arrival();
    for (let step = 0; step < 6; step++) {
      clock.step(20_000);
      await rounds();
    }
    desk.always = 200;
    for (const { answer } of desk.arrivals) answer();
    await expect.poll(() => acme.count('SUCCEEDED'), { timeout: 100_000 }).toBe(3000);
    expect(desk.arrivals.map(({ headers }) => headers['x-fission-timer-name']).sort()).toEqual(
      Array.from({ length: 3000 }, (_, index) => `s${index}`).sort(),
    );
  });
}
