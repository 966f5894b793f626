import { expect, test } from 'vitest';
import { dayRange } from './day-range.ts';

test('a range takes in the whole of its last day', () => {
  expect(dayRange('2030-01-31', '2030-01-31')).toEqual({
    from: new Date(2030, 0, 31).toISOString(),
    to: new Date(2030, 1, 1).toISOString(),
  });
  expect(dayRange('', '')).toEqual({});
});

test.each([
  ['2030-02-30', '', '“2030-02-30” is not a date'],
  ['', 'soon', '“soon” is not a date'],
  ['2030-02-02', '2030-02-01', 'is after'],
])('%j to %j is refused', (first, last, problem) => {
  expect(dayRange(first, last)).toEqual({ problem: expect.stringContaining(problem) });
});
