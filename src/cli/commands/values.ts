// The kinds of value that an option can have. Commander shows what is thrown after the option and its value.
import { InvalidArgumentError } from '@commander-js/extra-typings';
import { httpMethods } from '../../client/http-methods.ts';

/** The values that a shell's completion offers. */
export interface Offering {
  readonly choices?: readonly string[];
}

export type Parse<T> = ((text: string) => T) & Offering;

export function offering<F extends object>(choices: Offering['choices'], parse: F): F & Offering {
  return Object.assign(parse, { choices });
}

export function expected(what: string): never {
  throw new InvalidArgumentError(`Expected ${what}.`);
}

export const wholeNumber: Parse<number> = (text) =>
  /^\d{1,9}$/.test(text) ? Number(text) : expected('a whole number');

export const positiveNumber: Parse<number> = (text) => wholeNumber(text) || expected('at least 1');

/** An unset shell variable must not pass for no filter at all. */
export const someText: Parse<string> = (text) => text || expected('some text');

/** One of an enum's values, in any case. */
export function oneOf<const T extends string>(values: readonly T[]): Parse<T> {
  const choices = values.map((each) => each.toLowerCase());
  return offering(
    choices,
    (text: string) =>
      values.find((each) => each === text.toUpperCase()) ?? expected(`one of ${choices.join(', ')}`),
  );
}

export const httpMethod = oneOf(httpMethods);

export function pair(separator: string): Parse<[name: string, value: string]> {
  return (text) => {
    const at = text.indexOf(separator);
    if (at < 1) expected(`a name and a value with "${separator}" between them`);
    return [text.slice(0, at), text.slice(at + 1)];
  };
}

export function repeated<T>(parse: Parse<T>) {
  return offering(parse.choices, (text: string, earlier: T[] = []): T[] => [...earlier, parse(text)]);
}

/** Values with commas between them. `''` gives an empty list. */
export function commaList<T>(parse: Parse<T>) {
  return offering(parse.choices, (text: string, earlier: T[] = []): T[] => [
    ...earlier,
    ...(text.match(/[^,\s]+/g) ?? []).map(parse),
  ]);
}

/** At least one of an enum's values, with commas between them. */
export function someOf<const T extends string>(values: readonly T[]) {
  const parse = oneOf(values);
  return offering(parse.choices, (text: string, earlier: T[] = []): T[] => [
    ...earlier,
    ...text.split(',').map((each) => parse(each.trim())),
  ]);
}

/** Nothing, if none of the options that make up these fields was given. */
export function unlessEmpty<Fields extends object>(fields: Fields): Fields | undefined {
  return Object.values(fields).some((value) => value !== undefined) ? fields : undefined;
}
