// What becomes of one job.
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { maxDepth } from '../../src/executor/call-error.ts';
import { startJobBench } from '../support/job-bench.ts';
import { away } from './store.ts';

export function attemptsContract(newStore): void {
  test('each outcome ends a job or has it retried, as its status says', async () => {
    const { acme, arrival, reaches } = await startJobBench(newStore);
    await acme.deploy('f');
    const fates = {
      SUCCEEDED: [200, 204, 302, 303],
      QUEUED: [408, 429, 500, 503],
      DEAD: [301, 307, 308, 400, 404, 422],
    };
    for (const [fate, statuses] of Object.entries(fates)) {
      for (const status of statuses) {
        const job = await acme.enqueue('f');
        (await arrival()).answer(status);
        expect(await reaches(job, fate)).toMatchObject({ attempts: [{ number: 1, status }] });
      }
    }
  });

  test('a failure is retried after a growing wait, up to its attempts, and a dead job can be retried', async () => {
    const { acme, arrival, reaches, pass, jobs, clock, desk } = await startJobBench(newStore);
    await acme.deploy('f');
    const job = await acme.enqueue('f', {}, 'é');
    for (const [attempt, waitMs] of [
      [1, 1000],
      [2, 2000],
    ]) {
      const { headers, body, answer } = await arrival();
      const told = { 'x-fission-invocation-id': job.id, 'x-fission-invocation-attempt': String(attempt) };
      expect({ headers, body }).toMatchObject({ headers: told, body: 'é' });
      answer(500, attempt === 2 ? { exit: true } : {});
      const { dueAt, attempts } = await reaches(job, 'QUEUED');
      expect(attempts.at(-1).requestId).toBe(headers['x-request-id']);
      expect(dueAt - clock.now()).toSatisfy((ms) => ms >= waitMs && ms <= waitMs * 1.2);
      await pass(waitMs - 1);
      expect((await jobs.get(job.id)).status).toBe('QUEUED');
      await pass(waitMs / 5 + 1);
    }
    (await arrival()).answer(503, { body: 'no', headers: { 'set-cookie': 'session=1', 'x-why': 'down' } });
    const dead = await reaches(job, 'DEAD');
    expect(dead.attempts.map(({ status }) => status)).toEqual([500, 502, 503]);
    expect(dead.reason).toBe('The function answered 503. That was the last of its 3 attempts.');
    const answer = await jobs.answerOf(dead);
    expect([String(answer.body), answer.headers['x-why'], answer.headers['set-cookie']]).toEqual([
      'no',
      'down',
      undefined,
    ]);

    await jobs.retry(dead);
    (await arrival()).answer(200, { body: 'x'.repeat(100_000) });
    const done = await reaches(job, 'SUCCEEDED');
    expect([done.reason, desk.arrivals[3].headers['x-fission-invocation-attempt']]).toEqual([undefined, '4']);
    expect(await jobs.answerOf(done)).toMatchObject({ size: 100_000, body: Buffer.from('x'.repeat(16_384)) });
    expect(await jobs.requestOf(done)).toBeUndefined();
    await expect(jobs.retry(done)).rejects.toThrow('this one is SUCCEEDED');
  });

  test('Retry-After is heeded in both of its forms, unless it is past the greatest age', async () => {
    const { acme, arrival, reaches, clock } = await startJobBench(newStore);
    await acme.deploy('f', { maxAgeSeconds: 3600 });
    const after = async (value: string, status: string) => {
      const job = await acme.enqueue('f');
      (await arrival()).answer(429, { headers: { 'retry-after': value } });
      const { dueAt, reason } = await reaches(job, status);
      return { seconds: (dueAt - clock.now()) / 1000, reason };
    };
    for (const value of ['100', new Date(clock.now() + 100_000).toUTCString()])
      expect((await after(value, 'QUEUED')).seconds).toSatisfy((s) => s >= 100 && s <= 110);
    for (const value of ['soon', '-5']) expect((await after(value, 'QUEUED')).seconds).toBeLessThan(2);
    for (const value of ['4000', '9'.repeat(400)])
      expect((await after(value, 'DEAD')).reason).toContain('greatest age, 3600 s');
  });

  test('a timeout is retried, and code that fails to load uses up attempts', async () => {
    const { acme, arrival, reaches, clock } = await startJobBench(newStore);
    await acme.deploy('slow', {}, { functionTimeout: 2 });
    await acme.deploy('broken', { maxAttempts: 1 }, {}, 'throw new Error("no licence")');
    expect((await reaches(await acme.enqueue('broken'), 'DEAD')).reason).toContain('no licence');
    const job = await acme.enqueue('slow');
    await arrival();
    await clock.advance(2000);
    expect(await reaches(job, 'QUEUED')).toMatchObject({ failures: 1, attempts: [{ status: 504 }] });
  });

  test('a job waits for its time, and its age counts from then', async () => {
    const { acme, reaches, pass, clock, desk, jobs } = await startJobBench(newStore);
    await acme.deploy('f', { maxAgeSeconds: 10 });
    desk.always = 200;
    const job = await acme.enqueue('f', { runAt: clock.now() + 60_000 });
    await pass(59_999);
    expect(await jobs.get(job.id)).toMatchObject({ status: 'QUEUED', attempts: [] });
    await clock.advance(1);
    await reaches(job, 'SUCCEEDED');
  });

  test('a suspension uses no attempt, and jobs go on as it ends, but for those that it has made too old', async () => {
    const { acme, arrival, reaches, pass, jobs, desk } = await startJobBench(newStore);
    await acme.deploy('f', { maxAttempts: 1, concurrency: 1 });
    const [running, queued] = [await acme.enqueue('f'), await acme.enqueue('f')];
    await acme.configure('f', { maxAgeSeconds: 20, concurrency: 1 });
    const hasty = await acme.enqueue('f');
    const call = await arrival();
    const suspended = acme.setSuspended(true);
    call.answer(200, { exit: true });
    await suspended;
    await reaches(running, 'QUEUED');
    await expect(acme.enqueue('f')).rejects.toThrow('suspended');
    await pass(40_000);
    expect(await jobs.get(queued.id)).toMatchObject({ status: 'QUEUED', attempts: [] });
    expect(await jobs.get(hasty.id)).toMatchObject({
      status: 'DEAD',
      reason: expect.stringContaining('20 s'),
    });

    desk.always = 200;
    await acme.setSuspended(false);
    expect((await reaches(running, 'SUCCEEDED')).attempts.map(({ status }) => status)).toEqual([
      undefined,
      200,
    ]);
    await reaches(queued, 'SUCCEEDED');
  });

  test('a job that gets no instance uses no attempt', async () => {
    const { acme, arrival, reaches, pass, desk } = await startJobBench(
      newStore,
      {},
      { TENANTRY_INSTANCES_PER_TENANT: '1' },
    );
    await acme.deploy('busy');
    await acme.deploy('f', { maxAttempts: 1 });
    const other = await acme.enqueue('busy');
    const call = await arrival();
    const job = await acme.enqueue('f');
    expect(await reaches(job, 'QUEUED')).toMatchObject({ attempts: [], failures: 0 });
    desk.always = 200;
    call.answer();
    await reaches(other, 'SUCCEEDED');
    await pass(1000);
    expect((await reaches(job, 'SUCCEEDED')).attempts).toMatchObject([{ number: 1 }]);
  });

  test('a job of 15 minutes runs once beside another replica, also through an outage of the store', async () => {
    const { acme, arrival, reaches, pass, desk, faults, startReplica } = await startJobBench(newStore);
    await acme.deploy('f');
    const job = await acme.enqueue('f');
    const call = await arrival();
    const other = await startReplica();
    await pass(14 * 60_000, 6000);
    faults.refusal = other.faults.refusal = away;
    await pass(60_000);
    other.faults.refusal = undefined;
    await expect.poll(() => other.history.problem).toBeUndefined();
    await pass(3000);
    faults.refusal = undefined;
    await expect.poll(() => acme.count('RUNNING').catch(() => 0)).toBe(1);
    await pass(30_000);
    call.answer();
    expect((await reaches(job, 'SUCCEEDED')).attempts).toHaveLength(1);
    expect(desk.arrivals).toHaveLength(1);
  });

  test('the jobs of a replica that has gone silent are taken up with no attempt used, unless they may run only once', async () => {
    const { acme, arrival, pass, faults, startReplica, desk } = await startJobBench(newStore);
    await acme.deploy('f', { maxAttempts: 1 });
    const [job, once] = [await acme.enqueue('f'), await acme.enqueue('f', { atMostOnce: true })];
    const calls = [await arrival(), await arrival()];
    const { jobs } = await startReplica();
    faults.refusal = away;
    await pass(18_000);
    const again = await arrival();
    expect(again.headers).toMatchObject({
      'x-fission-invocation-id': job.id,
      'x-fission-invocation-attempt': '2',
    });
    expect(await jobs.get(once.id)).toMatchObject({
      status: 'DEAD',
      reason: expect.stringContaining('may have run'),
    });

    // What the silent one has to say, when it is back, no longer counts.
    for (const call of calls) call.answer(400);
    faults.refusal = undefined;
    await expect.poll(() => acme.count().catch(() => 0)).toBe(2);
    await pass(3000);
    again.answer();
    await expect.poll(async () => (await jobs.get(job.id)).status).toBe('SUCCEEDED');
    expect(desk.arrivals).toHaveLength(3);
  });

  test('a server that stops gives its jobs back, and one that is alone takes up what its predecessor left at once', async () => {
    const { acme, arrival, reaches, stop, startReplica } = await startJobBench(newStore);
    await acme.deploy('f');
    const job = await acme.enqueue('f');
    await arrival();
    await stop();
    expect(await reaches(job, 'QUEUED')).toMatchObject({ failures: 0 });
    const second = await startReplica();
    await arrival();
    second.faults.refusal = away;
    await startReplica({ isAlone: true });
    (await arrival()).answer();
    expect((await reaches(job, 'SUCCEEDED')).attempts).toHaveLength(3);
  });

  test('an outcome whose commit was not confirmed is stored once', async () => {
    const { acme, arrival, faults, history, rounds, clock, jobs, desk } = await startJobBench(newStore);
    await acme.deploy('after');
    await acme.deploy('f', { onSuccess: 'after' });
    await acme.configure('after', { concurrency: 1 });
    await acme.enqueue('after');
    await arrival();
    const job = await acme.enqueue('f');
    const call = await arrival();
    await rounds();
    faults.lostAnswer = away;
    call.answer();
    await expect.poll(() => faults.lostAnswer).toBeUndefined();
    await expect.poll(() => history.problem).toBeUndefined();
    await clock.advance(1000);
    await expect.poll(async () => (await jobs.get(job.id)).status).toBe('SUCCEEDED');
    await rounds();
    expect([await acme.count(), desk.arrivals.length]).toEqual([3, 2]);
  });

  test('cancelling cuts off the call, on whichever replica it runs', async () => {
    const { acme, arrival, invoker, jobs, pass, startReplica } = await startJobBench(newStore);
    await acme.deploy('f');
    const statuses: number[] = [];
    invoker.onCall(({ status }) => statuses.push(status));
    const [here, there] = [await acme.enqueue('f'), await acme.enqueue('f')];
    await Promise.all([arrival(), arrival()]);
    expect(await jobs.cancel(here, 'No.')).toMatchObject({
      status: 'CANCELLED',
      attempts: [{ error: 'No.' }],
    });
    expect(statuses).toEqual([499]);
    await (await startReplica()).jobs.cancel(there, 'No.');
    await pass(3000);
    expect([statuses, await acme.count('CANCELLED')]).toEqual([[499, 499], 2]);
  });

  test('successes and dead jobs are handed to the functions that are named for them', async () => {
    const { acme, arrival, reaches, jobs, cluster } = await startJobBench(newStore, {
      perTenant: { jobs: 1, bytes: 2 ** 28 },
    });
    await acme.deploy('heard');
    await acme.deploy('f', { onSuccess: 'heard', onDead: 'heard' });
    const reportOf = async (status: number, body: string) => {
      const job = await acme.enqueue('f', {}, body);
      (await arrival()).answer(status, { body: 'said' });
      const { headers, body: text, answer } = await arrival();
      answer();
      expect(await reaches({ id: headers['x-fission-invocation-id'] }, 'SUCCEEDED')).toMatchObject({
        parentId: job.id,
        depth: 1,
      });
      return JSON.parse(text);
    };
    expect(await reportOf(200, 'asked')).toMatchObject({
      job: { functionName: 'f', status: 'SUCCEEDED', attempts: 1 },
      request: { method: 'POST', body: 'asked' },
      answer: { status: 200, body: 'said', truncated: false },
    });
    expect(await reportOf(400, 'x'.repeat(2 ** 20))).toMatchObject({
      job: { status: 'DEAD', reason: expect.stringContaining('400') },
      request: { bodyOmitted: true },
    });

    await cluster.delete(kinds.function, { namespace: 'acme', name: 'heard' });
    const job = await acme.enqueue('f');
    (await arrival()).answer();
    expect((await reaches(job, 'SUCCEEDED')).reason).toBe(
      'It was not handed to "heard", since there is no such function.',
    );
    expect(await jobs.backlogs()).toEqual([]);
  });

  test('a chain that goes round ends', async () => {
    const { acme, desk, jobs } = await startJobBench(newStore);
    desk.always = 200;
    await acme.deploy('a', { onSuccess: 'b' });
    await acme.deploy('b', { onSuccess: 'a' });
    await acme.enqueue('a', {}, '"\\');
    await expect.poll(() => acme.count('QUEUED', 'RUNNING')).toBe(0);
    const all = await jobs.page({ tenancy: acme.tenant.tenancy }, undefined, 100);
    expect(all).toHaveLength(maxDepth + 1);
    expect(all[0].reason).toContain(`only ${maxDepth} steps`);
  });
}
