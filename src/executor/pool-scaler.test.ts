import { expect, test } from 'vitest';
import { leaseOf, startExecutor, statesOf } from '../../test/support/executor.ts';
import { identifying } from '../../test/support/fission.ts';

test('a burst gets as many instances as it needs, and later calls fill the first so that the rest go', async () => {
  const { clock, call, calls, inFlight } = await startExecutor({ requestsPerPod: 2, idletimeout: 10 });
  const leases = await Promise.all(calls(3).map(leaseOf));
  expect(inFlight()).toEqual([2, 1]);
  for (const lease of leases) lease.release();

  await clock.advance(9000);
  call().lease.release();
  await clock.advance(1000);
  expect(inFlight()).toEqual([0]);
});

test('a busy instance outlasts its idle timeout, and goes once it has been idle for that long', async () => {
  const { clock, call, inFlight, running } = await startExecutor({ idletimeout: 1 });
  const lease = await leaseOf(call());
  await clock.advance(5000);
  expect(inFlight()).toEqual([1]);

  lease.release();
  await clock.advance(999);
  expect(running()).toHaveLength(1);
  await clock.advance(1);
  expect(running()).toEqual([]);
});

test('retainPods keeps that many idle instances', async () => {
  const { clock, call, calls, running } = await startExecutor({ idletimeout: 0, retainPods: 1 });
  const leases = await Promise.all(calls(2).map(leaseOf));
  expect(running()).toHaveLength(2);
  for (const lease of leases) lease.release();

  await clock.advance(10_000);
  expect(running()).toHaveLength(1);
  expect(leases.map(({ address }) => address)).toContainEqual(call().lease.address);
});

test('onceOnly keeps to the limit on instances', async () => {
  const settings = { TENANTRY_QUEUE_LIMIT: '2' };
  const { call, calls, running } = await startExecutor({ onceOnly: true, concurrency: 1 }, { settings });
  const leases = [await leaseOf(call())];
  const rest = calls(3);
  expect(statesOf(rest)).toEqual(['waiting', 'waiting', 'overloaded']);

  for (const next of rest.slice(0, 2)) {
    leases.at(-1).release();
    leases.push(await leaseOf(next));
    expect(running()).toHaveLength(1);
  }
  expect(new Set(leases.map(({ address }) => JSON.stringify(address))).size).toBe(3);
});

test('code that fails to load is tried again only after a pause that doubles, or when it changes', async () => {
  const { clock, call, setCode } = await startExecutor({}, { code: 'throw new Error("no database");' });
  async function expectPauseAfterFailure(pauseMs: number): Promise<void> {
    const attempt = call();
    expect(attempt.state).toBe('waiting');
    await expect.poll(() => attempt.state).toBe('load-failed');
    await clock.advance(pauseMs - 1);
    expect(call()).toMatchObject({ error: { message: expect.stringContaining('no database') } });
  }
  await expectPauseAfterFailure(1000);
  // Each pause has up to a fifth added at random.
  await clock.advance(201);
  await expectPauseAfterFailure(2000);
  await setCode(identifying());
  expect((await leaseOf(call())).coldStart).toBe(true);
});

test("at its tenant's limit on instances, a call waits for one that the function has", async () => {
  const { call, running } = await startExecutor({}, { settings: { TENANTRY_INSTANCES_PER_TENANT: '1' } });
  const [first, second] = [call(), call()];
  const lease = await leaseOf(first);
  expect([second.state, running().length]).toEqual(['waiting', 1]);
  lease.release();
  expect(second.lease.address).toEqual(lease.address);
});

test('a minimum runs with no call, is replaced when it dies, and is let go when it is lowered', async () => {
  const { clock, call, change, inFlight } = await startExecutor({ idletimeout: 1, retainPods: 2 });
  await expect.poll(inFlight).toEqual([0, 0]);
  call().lease.release('broken');
  await expect.poll(inFlight).toEqual([0, 0]);
  await change({ spec: { retainPods: 0 } });
  await clock.advance(1500);
  expect(inFlight()).toEqual([]);
});

test('a lower maximum drains the busy instances beyond it, and a higher one takes them back', async () => {
  const { call, calls, change, inFlight, running } = await startExecutor({ requestsPerPod: 2 });
  const leases = await Promise.all(calls(6).map(leaseOf));
  await change({ spec: { concurrency: 1 } });
  for (const index of [2, 4]) leases[index].release();
  const waiting = call();
  expect([waiting.state, inFlight()]).toEqual(['waiting', [2, 1, 1]]);

  await change({ spec: { concurrency: 2 } });
  expect([waiting.state, inFlight()]).toEqual(['granted', [2, 2, 1]]);
  leases[5].release();
  expect(running()).toHaveLength(2);
});
