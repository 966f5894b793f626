import { expect, test } from 'vitest';
import { judge } from '../soak/verdict.ts';

test.each<[string, (round: number) => number, boolean]>([
  ['noise', (round) => 100 + (round % 2), true],
  ['a few spikes', (round) => (round % 7 === 1 ? 500 : 100), true],
  ['a slow leak', (round) => 100 + round * 0.15, false],
  ['a leak under a sawtooth', (round) => 100 + (round % 5) * 10 + round * 0.15, false],
  ['a leak that begins late', (round) => 100 + Math.max(0, round - 20), false],
])("the soak's verdict on %s", (_what, measure, level) => {
  const samples = Array.from({ length: 30 }, (_, round) => measure(round));
  expect(judge(samples, 2).level).toBe(level);
});
