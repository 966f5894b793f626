// The kinds of flags and positional arguments. Each turns what was typed into a typed value.

import { httpMethods } from '../../client/http-methods.ts';
import { parseDuration } from '../../lib/duration.ts';
import { quote } from '../../lib/refusal.ts';
import { Failure } from '../failure.ts';
import { spanUnits } from '../terminal/format.ts';

export interface Flag<T> {
  readonly help: string;
  /** What stands for its value in the help. A flag without one takes no value. */
  readonly placeholder?: string;
  readonly short?: string;
  /** `given` has one item for each time that the flag appears. */
  read(given: string[], flag: string): T;
}

export interface Argument<T> {
  readonly help: string;
  usage(name: string): string;
  /** Removes its words from the front of `remaining`. */
  take(remaining: string[], name: string): T;
}

export type Parse<T> = (text: string, flag: string) => T;

export function badValue(text: string, flag: string, expected: string): Failure {
  return new Failure('usage', `Bad value ${quote(text)} for ${flag}: expected ${expected}.`);
}

export const anyText: Parse<string> = (text) => text;

export const wholeNumber: Parse<number> = (text, flag) => {
  if (!/^\d{1,9}$/.test(text)) throw badValue(text, flag, 'a whole number');
  return Number(text);
};

/** One of an enum's values, in any case. */
export function oneOf<const T extends string>(values: readonly T[]): Parse<T> {
  return (text, flag) => {
    const value = values.find((each) => each === text.toUpperCase());
    if (!value) throw badValue(text, flag, `one of ${values.join(', ').toLowerCase()}`);
    return value;
  };
}

export function pair(separator: string): Parse<[name: string, value: string]> {
  return (text, flag) => {
    const at = text.indexOf(separator);
    if (at < 1) throw badValue(text, flag, `a name and a value with "${separator}" between them`);
    return [text.slice(0, at), text.slice(at + 1)];
  };
}

/** A time, or a span that counts from now. */
export function moment(direction: 'ago' | 'ahead'): Parse<string> {
  return (text, flag) => {
    // Six digits keep the time within the years that the API takes.
    const span = text.length <= 7 ? parseDuration(text, spanUnits) : undefined;
    const spelledOut = /^\d{4}-/.test(text) ? Date.parse(text) : Number.NaN;
    const time = span === undefined ? spelledOut : Date.now() + (direction === 'ago' ? -span : span);
    if (!(time > 0)) throw badValue(text, flag, 'a span such as 10m, or a time such as 2030-01-31T12:00Z');
    return new Date(time).toISOString();
  };
}

export const httpMethod = oneOf(httpMethods);

export function toggle(help: string): Flag<boolean> {
  return { help, read: (given) => given.length > 0 };
}

/** The last one given counts. */
export function single<T>(placeholder: string, help: string, parse: Parse<T>): Flag<T | undefined> {
  return { placeholder, help, read: (given, flag) => given.map((text) => parse(text, flag)).at(-1) };
}

export function text(placeholder: string, help: string): Flag<string | undefined> {
  return single(placeholder, help, anyText);
}

export function repeated<T>(placeholder: string, help: string, parse: Parse<T>): Flag<T[]> {
  return {
    placeholder,
    help: `${help}. Repeatable`,
    read: (given, flag) => given.map((text) => parse(text, flag)),
  };
}

/** Values with commas between them. Undefined unless given, and empty if given as `''`. */
export function commaList<T>(placeholder: string, help: string, parse: Parse<T>): Flag<T[] | undefined> {
  const read = (given: string[], flag: string): T[] =>
    given.flatMap((text) => text.match(/[^,\s]+/g) ?? []).map((text) => parse(text, flag));
  return {
    placeholder: `${placeholder},...`,
    help,
    read: (given, flag) => (given.length > 0 ? read(given, flag) : undefined),
  };
}

export function short<T>(letter: string, flag: Flag<T>): Flag<T> {
  return { ...flag, short: letter };
}

export function required(help: string): Argument<string> {
  return {
    help,
    usage: (name) => `<${name}>`,
    take(remaining, name) {
      const word = remaining.shift();
      if (!word) throw new Failure('usage', `<${name}> is missing.`);
      return word;
    },
  };
}

export function optional(help: string): Argument<string | undefined> {
  return { help, usage: (name) => `[${name}]`, take: (remaining) => remaining.shift() };
}

export function rest(help: string): Argument<string[]> {
  return { help, usage: (name) => `[${name}...]`, take: (remaining) => remaining.splice(0) };
}
