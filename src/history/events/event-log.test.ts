import { expect, test } from 'vitest';
import { logInMemory } from '../../../test/support/history.ts';
import { interruptible } from '../../lib/interruptible.ts';

/** A log of the numbers from 1, whose snapshot is the latest of them. */
function counting(capacity: number) {
  const log = logInMemory<number>(capacity);
  let latest = 0;
  return {
    log,
    append(count: number) {
      for (let index = 0; index < count; index++) log.append(++latest);
    },
    follow(after?: string, wants = (_change: number) => true) {
      const steps = interruptible(new AbortController().signal, (signal) =>
        log.follow({ after, wants, snapshot: () => [latest] }, signal),
      );
      const reader = {
        steps,
        cursor: after,
        async take(count: number) {
          const taken = [];
          while (taken.length < count) {
            const { value } = await steps.next();
            reader.cursor = value.cursor;
            taken.push(value.step === 'snapshot' ? `state ${value.item}` : (value.change ?? value.step));
          }
          return taken;
        },
      };
      return reader;
    },
  };
}

test('changes made during a snapshot follow its end', async () => {
  const { append, follow } = counting(4);
  append(1);
  const reader = follow();
  expect(await reader.take(1)).toEqual(['state 1']);
  append(2);
  expect(await reader.take(3)).toEqual(['synced', 2, 3]);
});

test.each([
  [0, ['synced']],
  [4, [1, 2, 3, 4, 'synced']],
  [5, ['reset', 'state 5', 'synced']],
])('a follower that resumes %i changes behind in a log of 4 gets %j', async (behind, expected) => {
  const { append, follow } = counting(4);
  const first = follow();
  await first.take(2);
  append(behind);

  const resumed = follow(first.cursor);
  expect(await resumed.take(expected.length)).toEqual(expected);
  append(1);
  expect(await resumed.take(1)).toEqual([behind + 1]);
});

test('a slow follower that falls off the end is reset, and holds up no other', async () => {
  const { append, follow } = counting(2);
  const [slow, quick] = [follow(), follow()];
  await Promise.all([slow.take(2), quick.take(2)]);
  for (const change of [1, 2, 3]) {
    append(1);
    expect(await quick.take(1)).toEqual([change]);
  }
  expect(await slow.take(3)).toEqual(['reset', 'state 3', 'synced']);
});

test('a follower that falls off during a replay is synced only once', async () => {
  const { append, follow } = counting(2);
  const first = follow();
  await first.take(2);
  append(2);
  const resumed = follow(first.cursor);
  expect(await resumed.take(1)).toEqual([1]);
  append(2);
  expect(await resumed.take(3)).toEqual(['reset', 'state 4', 'synced']);
  append(1);
  expect(await resumed.take(1)).toEqual([5]);
});

test("garbage, or another log's cursor, gets a reset", async () => {
  const foreign = counting(4).follow();
  await foreign.take(2);
  for (const cursor of ['', 'garbage', 'A'.repeat(22), foreign.cursor]) {
    expect(await counting(4).follow(cursor).take(3)).toEqual(['reset', 'state 0', 'synced']);
  }
});

test('unwanted changes are passed over', async () => {
  const { append, follow } = counting(8);
  const reader = follow(undefined, (change) => change % 2 === 0);
  await reader.take(2);
  append(4);
  expect(await reader.take(2)).toEqual([2, 4]);
});

test('a follower that leaves while it waits is let go at once', async () => {
  const { log, follow } = counting(4);
  const reader = follow();
  await reader.take(2);
  const pending = reader.steps.next();
  await expect.poll(() => log.waiting).toBe(1);

  await reader.steps.return();
  expect([(await pending).done, log.waiting]).toEqual([true, 0]);
});
