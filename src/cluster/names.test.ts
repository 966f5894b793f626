import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deriveName, labelsProblem, nameProblem } from './names.ts';

test('short parts are only joined', () => {
  expect(deriveName('hello', 'pkg')).toBe('hello-pkg');
  expect(deriveName('a'.repeat(59), 'pkg')).toBe(`${'a'.repeat(59)}-pkg`);
});

test('names that differ only in what is cut or replaced stay different', () => {
  const long = 'a'.repeat(63);
  expect(deriveName(long, 'one')).toMatch(/^a{54}-[0-9a-f]{8}$/);
  expect(deriveName(long, 'one')).not.toBe(deriveName(long, 'two'));
  expect(deriveName('a.b')).not.toBe(deriveName('a-b'));
});

test('any parts give a legal name and label value', () => {
  const part = fc.oneof(fc.string(), fc.stringMatching(/^[-a-z0-9.]{40,80}$/));
  fc.assert(
    fc.property(fc.array(part, { minLength: 1, maxLength: 3 }), (parts) => {
      const name = deriveName(...parts);
      expect([nameProblem(name), labelsProblem({ key: name })]).toEqual([undefined, undefined]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
