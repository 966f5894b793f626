import { expect, test } from 'vitest';
import { leaseOf, startExecutor } from '../../test/support/executor.ts';
import { strategy } from '../../test/support/fission.ts';

const service = (scale: object) => ({ ...strategy('newdeploy', scale), idletimeout: 10 });

test('a service starts with no call, goes to zero when idle, and comes back for a call', async () => {
  const { clock, call, inFlight, running } = await startExecutor(service({}));
  await expect.poll(inFlight).toEqual([0]);
  await clock.advance(10_000);
  expect(running()).toHaveLength(1);
  await clock.advance(500);
  await expect.poll(running).toEqual([]);
  expect((await leaseOf(call())).coldStart).toBe(true);
});

test('it grows with its calls to its maximum, and goes back to its minimum only once all have ended', async () => {
  const { clock, call, calls, inFlight } = await startExecutor(service({ MinScale: 1, MaxScale: 2 }));
  await expect.poll(inFlight).toEqual([0]);
  const burst = calls(4);
  await expect.poll(inFlight).toEqual([4, 0]);
  const last = call();
  expect(inFlight()).toEqual([4, 1]);

  for (const { lease } of burst) lease.release();
  await clock.advance(20_000);
  expect(inFlight()).toEqual([0, 1]);
  last.lease.release();
  await clock.advance(10_500);
  await expect.poll(inFlight).toEqual([0]);
});

test("another replica's calls scale it, until that replica's report is stale", async () => {
  const { clock, executor, tenant, running } = await startExecutor(service({ MaxScale: 2 }));
  executor.noteCallsOf('other', { namespace: tenant.name, functionName: 'f', calls: 2 });
  await expect.poll(running).toHaveLength(2);

  // A report lasts 3 s, and the idle time begins after it.
  await clock.advance(13_000);
  expect(running()).toHaveLength(2);
  await clock.advance(500);
  await expect.poll(running).toEqual([]);
});

test('calls to a service whose code fails to load are refused with the cause', async () => {
  const { call } = await startExecutor(service({}), { code: 'throw new Error("no database");' });
  const waiting = call();
  await expect.poll(() => waiting.state).toBe('load-failed');
  expect(call()).toMatchObject({ error: { message: expect.stringContaining('no database') } });
});

test('an instance is held to the number of calls that the API was given, and to no other', async () => {
  const { calls, change, inFlight } = await startExecutor({ ...service({}), requestsPerPod: 1 });
  await change({ metadata: { annotations: { 'tenantry.io/held-requests': '1' } } });
  await expect.poll(inFlight).toEqual([0]);
  const [first, second] = calls(4);
  expect(inFlight()).toEqual([1]);
  first.lease.release();
  expect([second.state, inFlight()]).toEqual(['granted', [1]]);

  await change({ spec: { requestsPerPod: 2 } });
  expect(inFlight()).toEqual([3]);
});
