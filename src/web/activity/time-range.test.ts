import { expect, test } from 'vitest';
import { boundsOf, presets, rangeIn, ticksOf } from './time-range.ts';

const local = (day: number, hour = 0, minute = 0): number => new Date(2030, 0, day, hour, minute).getTime();

test.each(['hour', 'day', 'week', 'month'] as const)('the last %s ends with the step under way', (preset) => {
  const now = local(10, 14, 20);
  const { from, stepSeconds } = boundsOf(preset, now);
  const beyondMs = Date.parse(from) + presets[preset].lengthMs - now;
  expect(beyondMs).toBeGreaterThan(0);
  expect(beyondMs).toBeLessThanOrEqual(stepSeconds * 1000);
});

test('an axis has round times, and dates at midnight', () => {
  const labels = (from: number, to: number) => ticksOf({ from, to }).map(({ label }) => label);
  expect(labels(local(1, 13, 21), local(1, 14, 21))).toEqual(['13:30', '13:45', '14:00', '14:15']);
  expect(labels(local(1, 15), local(2, 15))).toEqual(['18:00', '2 Jan', '06:00', '12:00']);
  expect(labels(local(1, 15), local(8, 15))).toEqual(['3 Jan', '5 Jan', '7 Jan']);
});

test.each([
  ['range=constructor', 'one of hour, day'],
  ['from=2030-01-01', 'a start and an end'],
  ['from=2030-01-02&to=2030-01-01', 'after the start'],
])('?%s is no range', (query, problem) => {
  expect(rangeIn(new URLSearchParams(query))).toEqual({ problem: expect.stringContaining(problem) });
});
