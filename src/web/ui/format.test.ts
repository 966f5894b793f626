import { expect, test } from 'vitest';
import { formatRelative } from './format.ts';

const day = 86_400_000;

test.each([
  [7 * day - 5000, 'in 7 d'],
  [6.6 * day, 'in 6 d'],
  [-7 * day + 5000, '6 d ago'],
  [-2000, 'just now'],
])('%d ms from now is %s', (ms, text) => {
  expect(formatRelative(ms)).toBe(text);
});
