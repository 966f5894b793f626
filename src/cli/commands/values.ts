// The kinds of value that an option can have. Commander shows what is thrown after the option and its value.
import { InvalidArgumentError } from '@commander-js/extra-typings';
import { httpMethods } from '../../client/http-methods.ts';
import { parseDuration } from '../../lib/duration.ts';
import { spanUnits } from '../terminal/format.ts';

type Parse<T> = (text: string) => T;

function expected(what: string): never {
  throw new InvalidArgumentError(`Expected ${what}.`);
}

export const wholeNumber: Parse<number> = (text) =>
  /^\d{1,9}$/.test(text) ? Number(text) : expected('a whole number');

/** One of an enum's values, in any case. */
export function oneOf<const T extends string>(values: readonly T[]): Parse<T> {
  return (text) =>
    values.find((each) => each === text.toUpperCase()) ??
    expected(`one of ${values.join(', ').toLowerCase()}`);
}

export const httpMethod = oneOf(httpMethods);

export function pair(separator: string): Parse<[name: string, value: string]> {
  return (text) => {
    const at = text.indexOf(separator);
    if (at < 1) expected(`a name and a value with "${separator}" between them`);
    return [text.slice(0, at), text.slice(at + 1)];
  };
}

/** A time, or a span that counts from now. */
export function moment(direction: 'ago' | 'ahead'): Parse<string> {
  return (text) => {
    // Six digits keep the time within the years that the API takes.
    const span = text.length <= 7 ? parseDuration(text, spanUnits) : undefined;
    const spelledOut = /^\d{4}-/.test(text) ? Date.parse(text) : Number.NaN;
    const time = span === undefined ? spelledOut : Date.now() + (direction === 'ago' ? -span : span);
    if (!(time > 0)) expected('a span such as 10m, or a time such as 2030-01-31T12:00Z');
    return new Date(time).toISOString();
  };
}

export function repeated<T>(parse: Parse<T>) {
  return (text: string, earlier: T[] = []): T[] => [...earlier, parse(text)];
}

/** Values with commas between them. `''` gives an empty list. */
export function commaList<T>(parse: Parse<T>) {
  return (text: string, earlier: T[] = []): T[] => [...earlier, ...(text.match(/[^,\s]+/g) ?? []).map(parse)];
}
