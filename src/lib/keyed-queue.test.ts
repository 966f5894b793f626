import { expect, test } from 'vitest';
import { fakeBasics, settle } from '../../test/support/fake-clock.ts';
import type { QueueStats } from './index.ts';
import { KeyedQueue, type Outcome } from './keyed-queue.ts';

/** A queue whose work lasts until the test ends it. */
function setUp(concurrency = 4) {
  const basics = fakeBasics();
  const started: string[] = [];
  const running = new Map<string, (outcome: Outcome | Error) => void>();
  const queue = new KeyedQueue(basics, {
    name: 'test',
    concurrency,
    backoff: { firstMs: 1000, maxMs: 30_000 },
    work: (key) =>
      new Promise((resolve, reject) => {
        started.push(key);
        running.set(key, (outcome) => (outcome instanceof Error ? reject(outcome) : resolve(outcome)));
      }),
  });
  async function add(...keys: string[]): Promise<void> {
    for (const key of keys) queue.add(key);
    await settle();
  }
  async function end(key: string, outcome?: Outcome | Error): Promise<void> {
    running.get(key)?.(outcome);
    await settle();
  }
  return { ...basics, queue, started, add, end };
}

test('duplicates merge', async () => {
  const { add, end, started } = setUp();
  await add('a', 'b', 'a', 'a');
  await end('a');
  expect(started).toEqual(['a', 'b']);
});

test('a key added while it runs waits for that run, then runs once more', async () => {
  const { add, end, started } = setUp();
  await add('a');
  await add('a', 'a');
  expect(started).toEqual(['a']);
  await end('a');
  await end('a');
  expect(started).toEqual(['a', 'a']);
});

test('no more keys run at once than there are slots', async () => {
  const { add, end, started } = setUp(2);
  await add('a', 'b', 'c', 'd');
  expect(started).toEqual(['a', 'b']);
  await end('b');
  expect(started).toEqual(['a', 'b', 'c']);
});

test('a hung key gives up its slot after a second, and gets no second worker', async () => {
  const { add, clock, started } = setUp(1);
  await add('hung');
  await add('hung', 'b');
  await clock.advance(999);
  expect(started).toEqual(['hung']);
  await clock.advance(5000);
  expect(started).toEqual(['hung', 'b']);
});

test('a throw is retried with a doubling wait, which a success resets', async () => {
  const { add, end, clock, started } = setUp();
  async function expectRetryAfter(baseMs: number): Promise<void> {
    const runs = started.length;
    await end('a', new Error('no'));
    await clock.advance(baseMs - 1);
    expect(started).toHaveLength(runs);
    await clock.advance(baseMs * 0.2 + 1);
    expect(started).toHaveLength(runs + 1);
  }
  await add('a');
  for (const baseMs of [1000, 2000, 4000]) await expectRetryAfter(baseMs);
  await end('a');
  await add('a');
  await expectRetryAfter(1000);
});

test('add cuts a wait short', async () => {
  const { add, end, clock, started } = setUp();
  await add('a');
  await end('a', { recheckAfterMs: 500 });
  await add('a');
  await end('a');
  expect([started, clock.pendingTimers]).toEqual([['a', 'a'], 0]);
});

test('nudge respects a wait, even one that the current run ends with', async () => {
  const { queue, add, end, clock, started } = setUp();
  await add('a');
  queue.nudge('a');
  await end('a', { recheckAfterMs: 500 });
  queue.nudge('a');
  await clock.advance(499);
  expect(started).toEqual(['a']);
  await clock.advance(1);
  expect(started).toEqual(['a', 'a']);
});

test('a key nudged while it runs is run again if it settles', async () => {
  const { queue, add, end, started } = setUp();
  await add('a');
  queue.nudge('a');
  await end('a');
  expect(started).toEqual(['a', 'a']);
});

test('idle waits for running work but not for a recheck', async () => {
  const { queue, add, end } = setUp();
  const idle: string[] = [];
  await add('a', 'b');
  void queue.idle('a').then(() => idle.push('a'));
  void queue.idle().then(() => idle.push('all'));
  await end('a', { recheckAfterMs: 500 });
  expect(idle).toEqual(['a']);
  await end('b');
  expect(idle).toEqual(['a', 'all']);
});

test('after the stop nothing starts and no timer is left', async () => {
  const { add, end, stop, clock, started } = setUp(1);
  await add('waiting');
  await end('waiting', { recheckAfterMs: 500 });
  await add('running', 'ready');
  stop();
  await end('running', new Error('cancelled'));
  await add('late');
  expect([started, clock.pendingTimers]).toEqual([['waiting', 'running'], 0]);
});

test('it tells its depth and its retries until it stops', async () => {
  const basics = { ...fakeBasics(), queues: new Set<() => QueueStats>() };
  const stats = () => [...basics.queues].map((read) => read());
  const work = (key: string) =>
    key === 'fails' ? Promise.reject(new Error('no')) : new Promise<never>(() => {});
  const queue = new KeyedQueue(basics, { name: 'test', concurrency: 1, work });
  for (const key of ['fails', 'hangs', 'waits', 'waits too']) queue.add(key);
  await settle();
  expect(stats()).toEqual([{ name: 'test', depth: 2, retries: 1 }]);
  basics.stop();
  expect(stats()).toEqual([]);
});
