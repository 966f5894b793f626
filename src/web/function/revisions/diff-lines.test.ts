import { expect, test } from 'vitest';
import { diffLines } from './diff-lines.ts';

const file = (count: number, word: string) =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join('');

test('a small change to a large file gives the lines around it, with their numbers', () => {
  const before = file(5000, 'line');
  const lines = diffLines(before, before.replace('line 4000\n', 'new\nnewer\n'));
  expect(lines?.map(({ kind, number }) => `${kind} ${number ?? ''}`.trim()).join()).toBe(
    'gap,kept 3997,kept 3998,kept 3999,removed 4000,added 4000,added 4001,kept 4002,kept 4003,kept 4004',
  );
});

test('large files with nothing in common are not compared', () => {
  expect(diffLines(file(5000, 'a'), file(5000, 'b'))).toBeUndefined();
});

test('line endings make no difference', () => {
  expect(diffLines('a\r\nb\r\n', 'a\nb\n')).toEqual([]);
});
