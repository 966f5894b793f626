import { describe, expect, test } from 'vitest';
import { leaseOf, startExecutor, statesOf } from '../../test/support/executor.ts';
import { identifying } from '../../test/support/fission.ts';

const single = { concurrency: 1 };
const neverLoads = 'await new Promise(() => setInterval(() => {}, 1000)); export default () => 1;';

describe('calls that find no room', () => {
  test('wait up to the queue limit, and are served in order', async () => {
    const { call, calls } = await startExecutor(single, { settings: { TENANTRY_QUEUE_LIMIT: '2' } });
    const first = await leaseOf(call());
    const rest = calls(3);
    expect(statesOf(rest)).toEqual(['waiting', 'waiting', 'overloaded']);

    first.release();
    expect(statesOf(rest)).toEqual(['granted', 'waiting', 'overloaded']);
    expect([first.coldStart, rest[0].lease.coldStart]).toEqual([true, false]);
  });

  test('lose their place if they withdraw, and gain none from a second release', async () => {
    const { call, calls, inFlight } = await startExecutor(single);
    const first = await leaseOf(call());
    const rest = calls(3);
    rest[0].withdraw();
    first.release();
    first.release();
    expect([statesOf(rest), inFlight()]).toEqual([['waiting', 'granted', 'waiting'], [1]]);
  });

  test.each([
    [5, 30_000],
    [45, 45_000],
  ])('with a timeout of %i s are refused after %i ms', async (functionTimeout, waitMs) => {
    const { clock, call } = await startExecutor({ ...single, functionTimeout });
    await leaseOf(call());
    const queued = call();
    await clock.advance(waitMs - 1);
    expect(queued.state).toBe('waiting');
    await clock.advance(1);
    expect(queued.state).toBe('overloaded');
  });

  test("count against their tenant's limit, as do those that run", async () => {
    const { call, calls } = await startExecutor(single, { settings: { TENANTRY_CALLS_PER_TENANT: '2' } });
    const first = await leaseOf(call());
    expect(statesOf(calls(2))).toEqual(['waiting', 'too-many-calls']);
    first.release();
    expect(statesOf(calls(2))).toEqual(['waiting', 'too-many-calls']);
  });
});

test('a call for which no instance starts in time is told so, and not that there are too many', async () => {
  const { clock, call } = await startExecutor({ functionTimeout: 5 }, { code: neverLoads });
  const waiting = call();
  await clock.advance(30_000);
  expect(waiting).toMatchObject({
    state: 'unavailable',
    error: { message: expect.stringContaining('None was ready within 30 s.') },
  });
});

test('after new code no call goes to the old instance, which stops with its last call', async () => {
  const { call, setCode, running } = await startExecutor({ requestsPerPod: 10 });
  const old = await leaseOf(call());
  await setCode(identifying('new'));
  const fresh = await leaseOf(call());
  const addresses = () => running().map(({ address }) => address);
  expect(addresses()).toEqual([old.address, fresh.address]);

  old.release();
  expect(addresses()).toEqual([fresh.address]);
});

test('deleting a function refuses the calls that wait, and lets the one in flight finish', async () => {
  const { call, deleteFunction, running } = await startExecutor(single);
  const [lease, queued] = [await leaseOf(call()), call()];
  await deleteFunction();
  expect([statesOf([queued, call()]), running().length]).toEqual([['no-route', 'no-route'], 1]);
  lease.release();
  expect(running()).toEqual([]);
});

test('a broken instance gets no more calls, and stops once its others have ended', async () => {
  const { call, calls, running } = await startExecutor({ requestsPerPod: 2 });
  const [broken, other] = await Promise.all(calls(2).map(leaseOf));
  broken.release('broken');
  const next = await leaseOf(call());
  expect(running()).toHaveLength(2);
  other.release();
  expect(running()).toMatchObject([{ address: next.address }]);
});

describe('an instance that callers leave without a word from it', () => {
  test('is stopped when the first of two in a row would have timed out', async () => {
    const { clock, call, running } = await startExecutor({ functionTimeout: 5 });
    (await leaseOf(call())).release('silent');
    await clock.advance(3000);
    call().lease.release('silent');
    await clock.advance(1999);
    expect(running()).toHaveLength(1);
    await clock.advance(1);
    expect(running()).toEqual([]);
  });

  test('is kept if it answers in between', async () => {
    const { clock, call, running } = await startExecutor({ functionTimeout: 5 });
    (await leaseOf(call())).release('silent');
    call().lease.release();
    call().lease.release('silent');
    await clock.advance(10_000);
    expect(running()).toHaveLength(1);
  });
});

test('only the leader lets an idle instance go', async () => {
  const { clock, call, running, stepDown, lead } = await startExecutor({ idletimeout: 1 });
  (await leaseOf(call())).release();
  stepDown();
  await clock.advance(5000);
  expect(running()).toHaveLength(1);
  lead();
  await clock.advance(500);
  expect(running()).toEqual([]);
});
