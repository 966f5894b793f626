// Fission's cron dialect, in which 7 is Sunday too.
import { splitZone } from '../client/cron-zone.ts';
import { centuryMs, parseGoDuration } from '../lib/duration.ts';
import { quote } from '../lib/refusal.ts';
import { countTimes, firstTime, serverZone, type Zone, zoneNamed } from './calendar.ts';
import type { Pattern } from './wall-clock.ts';

export interface Schedule {
  /** The first slot later than the given time. */
  next(after: number): number | undefined;
  /** How many slots are later than the first time, and no later than the second. It does not go through them. */
  count(after: number, until: number): number;
}

export class ScheduleError extends Error {}

interface Field {
  readonly name: string;
  readonly least: number;
  readonly most: number;
  readonly words?: readonly string[];
}

const second: Field = { name: 'second', least: 0, most: 59 };
const minute: Field = { name: 'minute', least: 0, most: 59 };
const hour: Field = { name: 'hour', least: 0, most: 23 };
const date: Field = { name: 'day of the month', least: 1, most: 31 };
const month: Field = {
  name: 'month',
  least: 1,
  most: 12,
  words: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' '),
};
const weekday: Field = {
  name: 'weekday',
  least: 0,
  most: 7,
  words: 'sun mon tue wed thu fri sat'.split(' '),
};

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
  const { zone, times } = splitZone(text);
  const words = times.split(/\s+/).filter(Boolean);
  const timezone = zone === undefined ? serverZone : knownZone(zone);
  const [first = '', ...rest] = words;
  if (first === '@every') return interval(rest.join(' '), origin);
  if (!first.startsWith('@')) return calendar(words, timezone, origin);
  const meaning = descriptors.get(words.join(' '));
  if (meaning) return calendar(meaning.split(' '), timezone, origin);
  const known = [...descriptors.keys(), '@every <duration>'].join(', ');
  throw new ScheduleError(`${quote(words.join(' '))} is not a descriptor. Use one of: ${known}.`);
}

function knownZone(timeZone: string): Zone {
  try {
    return zoneNamed(timeZone);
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
  const slotsUpTo = (time: number): number => Math.max(0, Math.floor((time - start) / step));
  return {
    next: (after) => start + (slotsUpTo(after) + 1) * step,
    count: (after, until) => Math.max(0, slotsUpTo(until) - slotsUpTo(after)),
  };
}

function calendar(words: string[], zone: Zone, origin: number): Schedule {
  if (words.length !== 5 && words.length !== 6) {
    const order = 'minute, hour, day, month and weekday, or six with the second first';
    throw new ScheduleError(`Give five fields, not ${words.length}: ${order}.`);
  }
  const pattern = patternOf(words.length === 5 ? ['0', ...words] : words);
  const inSeconds = (ms: number): number => Math.floor(ms / 1000);
  const next = (after: number): number | undefined => {
    const time = firstTime(pattern, zone, inSeconds(after));
    return time && time * 1000;
  };
  if (next(origin) === undefined) throw new ScheduleError('That date never comes.');
  return { next, count: (after, until) => countTimes(pattern, zone, inSeconds(after), inSeconds(until)) };
}

function patternOf(words: string[]): Pattern {
  const terms = words.map((word) => word.split(','));
  const [seconds = [], minutes = [], hours = [], dates = [], months = [], weekdays = []] = [
    second,
    minute,
    hour,
    date,
    month,
    weekday,
  ].map((field, index) =>
    [...new Set(terms[index]?.flatMap((term) => valuesOf(term, field)))].sort((a, b) => a - b),
  );
  // The two day fields are alternatives only when neither is a star.
  const hasStar = [terms[3], terms[5]].flat().some((term = '') => /^[*?](\/1)?$/.test(term));
  const isOnDay: Pattern['isOnDay'] = (ofMonth, ofWeek) =>
    hasStar
      ? dates.includes(ofMonth) && weekdays.includes(ofWeek)
      : dates.includes(ofMonth) || weekdays.includes(ofWeek);
  return { seconds, minutes, hours, months, isOnDay };
}

function valuesOf(term: string, field: Field): number[] {
  const [, star, low, high, step] = /^(?:([*?])|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(term) ?? [];
  if (!star && !low) throw new ScheduleError(`${quote(term)} is not a valid ${field.name}.`);
  let from = low ? numberOf(low, field) : field.least;
  let to = high ? numberOf(high, field) : star || step ? field.most : from;
  // Sunday begins a range as 0 and ends one as 7. An open range ends on Saturday, as in Fission.
  if (field === weekday) {
    if (!high && (star || step)) to = 6;
    if (from === 7 && to < 7) from = 0;
    if (from > 0 && to === 0) to = 7;
  }
  if (from > to) throw new ScheduleError(`The ${field.name} range ${quote(term)} ends before it begins.`);
  const stride = Math.min(Number(step ?? 1), field.most + 1);
  if (stride === 0) throw new ScheduleError(`The step in ${quote(term)} must be 1 or more.`);
  const values = Array.from(
    { length: Math.floor((to - from) / stride) + 1 },
    (_, index) => from + index * stride,
  );
  return field === weekday ? values.map((day) => day % 7) : values;
}

function numberOf(text: string, { name, least, most, words = [] }: Field): number {
  const value = /^\d+$/.test(text) ? Number(text) : least + words.indexOf(text.toLowerCase());
  if (value >= least && value <= most) return value;
  const spelled = words.length > 0 ? `, or ${words[0]} to ${words.at(-1)}` : '';
  throw new ScheduleError(`${quote(text)} is not a valid ${name}: use ${least} to ${most}${spelled}.`);
}
