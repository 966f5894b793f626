import { expect, test } from 'vitest';
import { withLineEndsOf, withPlainLineEnds } from './line-ends.ts';

test.each([
  ['CRLF', 'a\r\nb\r\n', 'a\r\nb\r\nc\r\n'],
  ['LF', 'a\nb\n', 'a\nb\nc\n'],
  ['both', 'a\r\nb\n', 'a\nb\nc\n'],
  ['none', 'a', 'ac\n'],
])('a line is added to text with line ends of the kind %s', (_kind, before, after) => {
  expect(withLineEndsOf(before, `${withPlainLineEnds(before)}c\n`)).toBe(after);
});
