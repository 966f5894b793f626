import { expect, test } from 'vitest';
import { parseQuantity, sameQuantity } from './quantity.ts';

test.each([
  ['0', 0],
  ['250m', 0.25],
  ['.5', 0.5],
  ['+3k', 3000],
  ['1.5Gi', 1_610_612_736],
  ['2e3', 2000],
  ['1E', 1e18],
  ['1E2', 100],
])('%s is %d', (text, value) => {
  expect(parseQuantity(text)).toBe(value);
});

test.each(['', '-1', '1K', '1gi', '1 Gi', 'Mi', '1e', '8Ei', '1e999'])('%j is no quantity', (text) => {
  expect(parseQuantity(text)).toBeUndefined();
});

test.each([
  ['1000m', '1', true],
  ['0.5Gi', '512Mi', true],
  ['1500u', '2m', true],
  ['1m', '2m', false],
  ['1G', '1Gi', false],
  ['x', 'x', false],
])('whether the API server may respell %s as %s: %s', (a, b, same) => {
  expect(sameQuantity(a, b)).toBe(same);
});
