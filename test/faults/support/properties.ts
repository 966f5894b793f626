import fc from 'fast-check';
import { seed, sized } from './plan.ts';

export function check<Given>(property: fc.IRawProperty<Given>, numRuns = sized(20_000, 200)) {
  return fc.assert(property, { seed, numRuns });
}

/** Text made of these pieces, which reaches a parser's corners far sooner than random characters do. */
export function textOf(pieces: string[], maxLength = 8): fc.Arbitrary<string> {
  return fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((parts) => parts.join(''));
}
