import { expect, test } from 'vitest';
import { Refusal } from '../data/errors.ts';
import { sortProblems } from './problems.ts';

const fields = [
  { name: 'minInstances', label: 'Fewest instances', apiNames: [] },
  { name: 'maxInstances', label: 'Most instances', apiNames: [] },
  { name: 'memory', label: 'Memory limit', apiNames: [] },
  { name: 'expiry', label: 'Expiry', apiNames: ['ttl'] },
  { name: 'limits.cpu', label: 'CPU limits', apiNames: ['quota'] },
  { name: 'pods', label: 'Pods', apiNames: ['quota'] },
];
const sorted = (field, message) =>
  sortProblems(new Refusal([{ code: 'INVALID_INPUT', field: ['input', field], message }]), fields);

test.each([
  [
    'minInstances',
    'minInstances (5) is above maxInstances (2).',
    'minInstances',
    '“Fewest instances” (5) is above “Most instances” (2).',
  ],
  [
    'memory',
    '"minInstances" is not an amount of memory.',
    'memory',
    '"minInstances" is not an amount of memory.',
  ],
  ['pods', 'The time trigger "time trigger" exists.', 'pods', 'The schedule "time trigger" exists.'],
  ['ttl', 'ttl is too long.', 'expiry', '“Expiry” is too long.'],
  [
    'quota',
    'The limit for limits.cpu is not "pods".',
    'limits.cpu',
    'The limit for “CPU limits” is not "pods".',
  ],
])('a problem with %s goes to its field, in the words of the form', (path, message, name, shown) => {
  expect(sorted(path, message)).toEqual({ messagesByField: new Map([[name, [shown]]]), error: undefined });
});

test('a problem with no field on show is left to the form', () => {
  expect(sorted('code', 'The code is empty.').error.message).toBe('The code is empty.');
});
