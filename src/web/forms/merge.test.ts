import { expect, test } from 'vitest';
import { changedEntries, isSame, merge } from './merge.ts';

const entries = (values) => Object.entries(values).map(([key, value]) => ({ key, value }));

test.each([
  ['nobody else changed', '5', '7', '5', '7', false],
  ['both changed alike', '5', '7', '7', '7', false],
  ['both changed differently', '5', '7', '9', '7', true],
  ['one ticked and the other unticked something else', ['a'], ['a', 'b'], [], ['b'], false],
  ['both ticked something', [], ['a'], ['b'], ['a', 'b'], false],
])('a field that %s', (_, basis, mine, theirs, value, conflict) => {
  expect(merge(basis, mine, theirs)).toEqual({ value, conflict });
});

test.each([
  ['different keys', { a: '2', b: '1' }, { a: '1', b: '3', c: '4' }, { a: '2', b: '3', c: '4' }, false],
  ['a key each, by removal', { b: '1' }, { a: '1' }, {}, false],
  ['one key', { a: '2', b: '1' }, { a: '3', b: '5' }, { a: '2', b: '5' }, true],
  ['a key that the other removed', { a: '2', b: '1' }, { b: '1' }, { a: '2', b: '1' }, true],
])('entries of which two people changed %s', (_, mine, theirs, value, conflict) => {
  const merged = merge(entries({ a: '1', b: '1' }), entries(mine), entries(theirs));
  expect(merged).toEqual({ value: entries(value), conflict });
});

test('the order of a list is no change, and a repeated key is one', () => {
  expect(isSame(['a', 'b'], ['b', 'a'])).toBe(true);
  expect(isSame([...entries({ a: '1' }), ...entries({ a: '1' })], entries({ a: '1', b: '1' }))).toBe(false);
});

test('only changed entries are set or removed', () => {
  expect(changedEntries(entries({ a: '1', b: '1', c: '1' }), entries({ a: '1', b: '2', d: '' }))).toEqual({
    set: entries({ b: '2', d: '' }),
    removed: ['c'],
  });
});
