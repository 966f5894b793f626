import { expect, test } from 'vitest';
import { minuteMs, RecentCalls, Tally } from './recent-calls.ts';

const call = (minute: number, latencyMs: number) => ({ endedAt: minute * minuteMs + 5, latencyMs });

test('quantiles over several minutes are within 2.5%', () => {
  const history = new RecentCalls();
  for (let ms = 1; ms <= 1000; ms++) history.add(call(100 + (ms % 3), ms));
  const { calls, latency } = Tally.sum(history.minutes(102 * minuteMs, 60));
  expect(calls).toBe(1000);
  for (const share of [0.5, 0.95, 0.99])
    expect(Math.abs(latency.quantile(share) / (share * 1000) - 1)).toBeLessThan(0.025);
});

test('quiet minutes are listed, only the latest calls are kept, and an hour ends it all', () => {
  const history = new RecentCalls();
  for (let ms = 1; ms <= 70; ms++) history.add(call(ms <= 30 ? 100 : 102, ms));
  expect(history.minutes(103 * minuteMs, 5).map(({ calls }) => calls)).toEqual([0, 30, 0, 40, 0]);
  expect(history.latest(100).map(({ latencyMs }) => latencyMs)).toEqual(
    Array.from({ length: 50 }, (_, index) => 70 - index),
  );
  expect([history.expire(162 * minuteMs), history.expire(163 * minuteMs)]).toEqual([false, true]);
});
