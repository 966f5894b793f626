import { expect, test } from 'vitest';
import { invalidSelectors, labelled, selections } from '../../test/support/label-selectors.ts';
import { isMet, parseLabelSelector } from './label-selector.ts';

const parse = (text: string) => parseLabelSelector(text, 'labelSelector');

test.each(selections)('%j selects %j', (selector, names) => {
  const selected = Object.entries(labelled).filter(([, labels]) => {
    const values = new Map(Object.entries(labels));
    return parse(selector).every((requirement) => isMet(requirement, values.get(requirement.key)));
  });
  expect(selected.map(([name]) => name).join('')).toBe(names);
});

test.each(invalidSelectors)('%j is refused', (selector) => {
  expect(() => parse(selector)).toThrow(/^labelSelector is not valid\. /);
});

test.each([
  ['Expected "," or ")", but found "us" at character 15.', 'region in (eu us)'],
  ['Expected a label key, but found the end.', 'region,'],
  ['"e/u" is not a valid label value', 'region=e/u'],
  ['It has 51 requirements; the most is 50.', Array(51).fill('a').join()],
  ['It has 4097 characters; the most is 4096.', ' '.repeat(4097)],
])('a refusal says: %s', (message, selector) => {
  expect(() => parse(selector)).toThrow(message);
});
