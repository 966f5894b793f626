import { expect, test } from 'vitest';
import { parseDuration } from './duration.ts';

test.each([
  ['90s', 90_000, 90_000],
  ['0m', 0, 0],
  ['5ms', 5, 5],
  ['1h30m', undefined, 5_400_000],
  ['1.5h', undefined, 5_400_000],
  ['.5s', undefined, 500],
  ['7d', undefined, undefined],
  ['1h 30m', undefined, undefined],
  ['1h30', undefined, undefined],
  ['-1h', undefined, undefined],
  ['1H', undefined, undefined],
  ['h', undefined, undefined],
  ['', undefined, undefined],
])('"%s" is %s ms as a simple duration, and %s ms as a compound one', (text, simple, compound) => {
  const units = ['h', 'm', 's', 'ms'] as const;
  expect(parseDuration(text, units)).toBe(simple);
  expect(parseDuration(text, units, { compound: true })).toBe(compound);
});
