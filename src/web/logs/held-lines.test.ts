import { expect, test } from 'vitest';
import { advanced, linesKept } from './held-lines.ts';

const lines = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, index) => ({ id: String(from + index).padStart(6, '0') }));
const held = { lines: lines(0, 10), hasOlder: false };

test('lines that a stream repeats are held once', () => {
  expect(advanced(held, lines(8, 12), true)).toEqual({ lines: lines(0, 12), hasOlder: false });
});

test('old lines go only while the reader follows the end', () => {
  const end = linesKept.following + 5;
  expect(advanced(held, lines(9, end), true)).toEqual({ lines: lines(5, end), hasOlder: true });
  expect(advanced(held, lines(9, end), false)).toEqual({ lines: lines(0, end), hasOlder: false });
  expect(advanced(held, lines(9, linesKept.reading + 1), false)).toEqual({ ...held, behind: true });
});

test('lines with a gap between them are never shown together', () => {
  const waiting = advanced(held, lines(50, 60), false);
  expect(waiting).toEqual({ ...held, behind: true });
  expect(advanced(waiting, lines(50, 60), true)).toEqual({ lines: lines(50, 60), hasOlder: true });
});
