import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson } from './json.ts';
import { jsonPieces } from './json-pieces.ts';
import { JsonReader, maxJsonDepth } from './json-reader.ts';
import { Pacer } from './pacer.ts';
import { slicesOf } from './slices.ts';

const limit = (most = 10_000) => ({ most, exceeded: () => new RangeError('too many') });
const inPieces = (text: string, length: number) => text.match(new RegExp(`[^]{1,${length}}`, 'g')) ?? [];

async function read(pieces: Iterable<string>, most?: number) {
  const reader = new JsonReader(new Pacer(), limit(most));
  await reader.read(pieces);
  return reader.value;
}

const signs = [
  '[',
  ']',
  '{',
  '}',
  ',',
  ':',
  '"',
  '"a"',
  '"__proto__"',
  '\\',
  'u00e9',
  '1',
  '-',
  '.',
  'e',
  'null',
  ' ',
  '\n',
];
const nearlyJson = fc.array(fc.constantFrom(...signs), { maxLength: 7 }).map((parts) => parts.join(''));
const damaged = fc
  .tuple(fc.json(), fc.nat(), fc.constantFrom('', ...signs))
  .map(([text, at, sign]) => text.slice(0, at % text.length) + sign + text.slice((at % text.length) + 1));

test('it takes and refuses what JSON.parse does, wherever the text is cut', async () => {
  const texts = fc.oneof(fc.json({ stringUnit: 'binary' }), nearlyJson, damaged);
  await fc.assert(
    fc.asyncProperty(texts, fc.integer({ min: 1, max: 9 }), async (text, length) => {
      const [expected, pieces] = [parseJson(text), inPieces(text, length)];
      const orNothing = (error) => expect(error).toBeInstanceOf(SyntaxError) && undefined;
      expect(await read(pieces).catch(orNothing)).toEqual(expected);
      expect(Boolean(await new JsonReader(new Pacer()).read(pieces).catch(orNothing))).toBe(
        expected !== undefined,
      );
    }),
    { numRuns: 2000 },
  );
});

test.each(['', 'é'])('a long string that ends in %j is read whole', async (end) => {
  const text = `${'abc\n'.repeat(400_000)}${end}`;
  expect((await read(slicesOf(JSON.stringify(text)))) === text).toBe(true);
});

test('a key named __proto__ is only a key', async () => {
  expect(Object.keys(await read(['{"__proto__": {"admin": true}}']))).toEqual(['__proto__']);
});

test.each([
  ['[', '{},', 'too many'],
  ['', '[', `${maxJsonDepth} levels`],
  ['{"', 'k', 'A key'],
  ['', '1', 'A number'],
])('%j and then %j without end is refused early', async (start, unit, message) => {
  function* endless() {
    yield start;
    for (let count = 0; count < 20; count++) yield unit.repeat(1000);
    throw new Error('It read on.');
  }
  await expect(read(endless())).rejects.toThrow(message);
});

test('what is written in pieces is what JSON.stringify writes, and no piece is long', async () => {
  const value = {
    a: [1, undefined, null, { b: undefined, at: new Date(0) }],
    long: 'a😀\0"'.repeat(100_000),
  };
  const pieces = [];
  for await (const piece of jsonPieces(value, new Pacer())) pieces.push(piece);
  expect(pieces.join('') === JSON.stringify(value)).toBe(true);
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(250_000);
});
