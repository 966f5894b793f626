import { expect, test } from 'vitest';
import { FakeClock } from '../../../test/support/fake-clock.ts';
import { CanaryJudge, usualRules } from './canary.ts';

function judging(rules: object) {
  const clock = new FakeClock();
  const since = clock.now();
  let counts = { calls: 0, errors: 0 };
  const judge = new CanaryJudge(clock, async () => {
    counts = { calls: 0, errors: 0 };
    return async () => counts;
  });
  /** The judgement once this much more time has passed, with this many more calls. */
  return async (seconds: number, calls: number, errors = 0) => {
    const ask = () => judge.judge({ ...usualRules, ...rules }, 20, since);
    await ask();
    await clock.advance(seconds * 1000);
    counts = { calls: counts.calls + calls, errors: counts.errors + errors };
    return ask();
  };
}

test('too few calls decide nothing, however long they take and however they end', async () => {
  const after = judging({ stepPercent: 30 });
  expect(await after(3600, 19, 19)).toEqual({ kind: 'hold' });
  expect(await after(1, 1)).toEqual({
    kind: 'roll back',
    reason: '19 of its last 20 calls failed, and 10% may.',
  });
});

test('a step needs both its time and its calls, and errors up to the threshold are allowed', async () => {
  const after = judging({ stepPercent: 90 });
  expect(await after(59, 100, 10)).toEqual({ kind: 'hold' });
  expect(await after(1, 0)).toEqual({ kind: 'step up', percent: 100 });
});

test('a canary that waits for a hand is still rolled back, however many good calls came before', async () => {
  const after = judging({});
  expect(await after(86_400, 1_000_000)).toEqual({ kind: 'hold' });
  expect(await after(5, 20, 3)).toMatchObject({ kind: 'roll back' });
});
