import { expect, test } from 'vitest';
import { behindMirror } from './registry.ts';

test("a lockfile's public addresses lead to the mirror, and those of a registry that is named stay", () => {
  const settings = new Map([
    ['registry', 'http://mirror.test/npm'],
    ['@shop:registry', 'https://registry.shop.test/'],
  ]);
  const lockfile = (first: string) =>
    [first, 'https://registry.shop.test/@shop/b/-/b-1.0.0.tgz', 'https://files.test/c.tgz']
      .map((url) => `  resolved "${url}"\n`)
      .join('');
  const original = lockfile('https://registry.example.test/a/-/a-1.0.0.tgz');
  expect(behindMirror(original, settings)).toBe(lockfile('http://mirror.test/npm/a/-/a-1.0.0.tgz'));
  expect(behindMirror(original, new Map())).toBe(original);
});
