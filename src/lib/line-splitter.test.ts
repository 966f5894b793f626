import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineSplitter } from './line-splitter.ts';

function split(pieces: string[], maxLength: number): string[] {
  const splitter = new LineSplitter(maxLength);
  return [...pieces.flatMap((piece) => splitter.push(piece)), ...splitter.end()];
}

test('lines are whole, whatever the pieces and the kind of line break', () => {
  expect(split(['a', 'b\r', '\n\nc\nd'], 10)).toEqual(['ab', '', 'c', 'd']);
});

test('long lines are broken up between characters, and nothing is lost', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '🎉', '\n') });
  fc.assert(
    fc.property(fc.array(text), (pieces) => {
      const lines = split(pieces, 5);
      expect(lines.join('')).toBe(pieces.join('').replaceAll('\n', ''));
      expect(lines.filter((line) => line.length > 5 || !line.isWellFormed())).toEqual([]);
    }),
  );
});
