// The options whose value is a time. `Date.parse` alone would guess: it takes 30 February for 2 March.
import { monthAround, type Range } from '../../client/month.ts';
import { parseDuration } from '../../lib/duration.ts';
import { Failure } from '../failure.ts';
import { spanUnits, utcTime } from '../terminal/format.ts';
import { expected, type Parse } from './values.ts';

const isoTime =
  /^(?<month>\d{4}-\d\d)(?:-(?<day>\d\d)(?:[T ](?<clock>\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?<zone>Z|UTC|[+-]\d\d:?\d\d)?)?)?$/i;

/** A time, or a span that counts from now. A date alone is UTC, and a time of day with no zone is local. */
export function moment(direction: 'ago' | 'ahead'): Parse<string> {
  return (text) => {
    // Six digits keep the time within the years that the API takes.
    const span = text.length <= 7 ? parseDuration(text, spanUnits) : undefined;
    const time = span === undefined ? spelledOut(text) : Date.now() + (direction === 'ago' ? -span : span);
    if (!(time >= 0)) expected('a time from 1970 on');
    return new Date(time).toISOString();
  };
}

/** For a report, which must come out the same on every machine and leave no doubt about where it ends. */
export const exactMoment: Parse<string> = (text) => {
  const time = moment('ago')(text);
  const { month, day, clock, zone } = isoTime.exec(text)?.groups ?? {};
  if (month && !day) expected(`a day too, such as ${month}-01`);
  if (clock && !zone) expected(`a zone after the time of day, such as ${month}-${day}T${clock}Z for UTC`);
  return time;
};

export const calendarMonth: Parse<Range> = (text) =>
  /^\d{4}-\d\d$/.test(text) ? monthAround(moment('ago')(text)) : expected('a month such as 2030-01');

type Bound = readonly [title: string, time: string | undefined];

/** An empty range is a slip, which would otherwise pass for a time in which nothing happened. */
export function requireOrder([startTitle, start]: Bound, [endTitle, end]: Bound): void {
  if (!start || !end || Date.parse(start) < Date.parse(end)) return;
  throw new Failure(
    'usage',
    `The range is empty: ${startTitle} (${utcTime(start)}) is not before ${endTitle} (${utcTime(end)}), which is not included.`,
  );
}

function spelledOut(text: string): number {
  const { month, day = '01', clock, zone = '' } = isoTime.exec(text)?.groups ?? {};
  if (!month)
    expected(
      'a span such as 10m, or a time that starts with its year, such as 2030-01-31 or 2030-01-31T12:00Z',
    );
  if (Number.isNaN(Date.parse(`${month}-01T00:00Z`))) expected('a month from 01 to 12');
  const days = new Date(Date.parse(monthAround(`${month}-01`).to) - 1).getUTCDate();
  if (Number(day) < 1 || Number(day) > days) expected(`a day that exists: ${month} has ${days} days`);
  const time = Date.parse(`${month}-${day}${clock ? `T${clock}${zone.replace(/utc/i, 'Z')}` : ''}`);
  return Number.isNaN(time) ? expected('a time of day and a zone that exist') : time;
}
