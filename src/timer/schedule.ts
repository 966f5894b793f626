// Fission's cron dialect. Its fields are spelled out here as plain lists, so that the library which finds
// the next match, time zones included, never applies a dialect of its own.
import { Cron } from 'croner';
import { centuryMs, parseGoDuration } from '../lib/duration.ts';
import { quote } from '../lib/refusal.ts';

export interface Schedule {
  /** The first slot later than the given time. */
  next(after: number): number | undefined;
}

export class ScheduleError extends Error {}

interface Field {
  readonly name: string;
  readonly least: number;
  readonly most: number;
  readonly words?: readonly string[];
}

const fields: readonly Field[] = [
  { name: 'second', least: 0, most: 59 },
  { name: 'minute', least: 0, most: 59 },
  { name: 'hour', least: 0, most: 23 },
  { name: 'day of the month', least: 1, most: 31 },
  { name: 'month', least: 1, most: 12, words: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { name: 'weekday', least: 0, most: 6, words: 'sun mon tue wed thu fri sat'.split(' ') },
];

const descriptors = new Map([
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
  ['@monthly', '0 0 1 * *'],
  ['@weekly', '0 0 * * 0'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@hourly', '0 * * * *'],
]);

const maxLength = 500;

/** `@every` counts from `origin`, so that its slots are the same after a restart. */
export function parseSchedule(text: string, origin: number): Schedule {
  if (text.length > maxLength) throw new ScheduleError(`It is longer than ${maxLength} characters.`);
  const words = text.trim().split(/\s+/).filter(Boolean);
  const zone = /^(?:CRON_)?TZ=(.*)$/.exec(words[0] ?? '')?.[1];
  if (zone !== undefined) words.shift();
  const timezone = zone === undefined ? undefined : knownZone(zone);
  const [first = '', ...rest] = words;
  if (first === '@every') return interval(rest.join(' '), origin);
  if (!first.startsWith('@')) return calendar(words, timezone, origin);
  const meaning = descriptors.get(words.join(' '));
  if (meaning) return calendar(meaning.split(' '), timezone, origin);
  const known = [...descriptors.keys(), '@every <duration>'].join(', ');
  throw new ScheduleError(`${quote(words.join(' '))} is not a descriptor. Use one of: ${known}.`);
}

function knownZone(timeZone: string): string {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new ScheduleError(`${quote(timeZone)} is not a time zone, such as Europe/Berlin or UTC.`);
  }
}

function interval(duration: string, origin: number): Schedule {
  const ms = parseGoDuration(duration);
  if (!ms || ms > centuryMs)
    throw new ScheduleError(`${quote(duration)} is not a duration, such as 30s, 5m or 1h30m.`);
  const step = Math.max(1, Math.floor(ms / 1000)) * 1000;
  const start = Math.floor(origin / 1000) * 1000;
  return { next: (after) => start + (Math.max(0, Math.floor((after - start) / step)) + 1) * step };
}

function calendar(words: string[], timezone: string | undefined, origin: number): Schedule {
  if (words.length !== 5 && words.length !== 6) {
    const order = 'minute, hour, day, month and weekday, or six with the second first';
    throw new ScheduleError(`Give five fields, not ${words.length}: ${order}.`);
  }
  const all = words.length === 5 ? ['0', ...words] : words;
  const cron = new Cron(fields.map((field, index) => spelledOut(all[index] ?? '', field)).join(' '), {
    timezone,
  });
  const next = (after: number): number | undefined => cron.nextRun(new Date(after))?.getTime();
  if (next(origin) === undefined) throw new ScheduleError('That date never comes.');
  return { next };
}

/** A star stays one, since the two day fields are alternatives only when both are restricted. */
function spelledOut(text: string, field: Field): string {
  const terms = text.split(',');
  const values = new Set(terms.flatMap((term) => valuesOf(term, field)));
  return terms.some((term) => /^[*?](\/1)?$/.test(term)) ? '*' : [...values].join(',');
}

function valuesOf(term: string, field: Field): number[] {
  const [, star, low, high, step] = /^(?:([*?])|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(term) ?? [];
  if (!star && !low) throw new ScheduleError(`${quote(term)} is not a valid ${field.name}.`);
  const from = low ? numberOf(low, field) : field.least;
  const to = high ? numberOf(high, field) : star || step ? field.most : from;
  if (from > to) throw new ScheduleError(`The ${field.name} range ${quote(term)} ends before it begins.`);
  const stride = Number(step ?? 1);
  if (stride === 0) throw new ScheduleError(`The step in ${quote(term)} must be 1 or more.`);
  return Array.from({ length: Math.floor((to - from) / stride) + 1 }, (_, index) => from + index * stride);
}

function numberOf(text: string, { name, least, most, words = [] }: Field): number {
  const value = /^\d+$/.test(text) ? Number(text) : least + words.indexOf(text.toLowerCase());
  if (value >= least && value <= most) return value;
  const spelled = words.length > 0 ? `, or ${words[0]} to ${words.at(-1)}` : '';
  throw new ScheduleError(`${quote(text)} is not a valid ${name}: use ${least} to ${most}${spelled}.`);
}
