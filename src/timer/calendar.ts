// The moments at which a time zone's clocks match a pattern. Where the clocks change, a time that is skipped comes as
// the gap ends, and one that is repeated counts the first time only. A pattern for every hour keeps its pace instead.
// Times are in seconds here.
import { RecentMap } from '../lib/recent-map.ts';
import { countMatches, daySeconds, firstMatch, type Pattern } from './wall-clock.ts';

/** How far its clocks are ahead of UTC at a time. */
export type Zone = (time: number) => number;

export const serverZone: Zone = (time) => Math.round(-60 * new Date(time * 1000).getTimezoneOffset());

/** A format takes far longer to make than to use, and a schedule is read anew at each look. */
const formats = new RecentMap<string, Intl.DateTimeFormat>(500);

/** Throws a RangeError if there is no such zone. */
export function zoneNamed(timeZone: string): Zone {
  const known =
    formats.get(timeZone) ?? new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  formats.set(timeZone, known);
  return (time) => {
    const [, sign, hours = 0, minutes = 0] = /GMT(\D)(\d+):(\d+)/.exec(known.format(time * 1000)) ?? [];
    return (sign === '+' ? 60 : -60) * (Number(hours) * 60 + Number(minutes));
  };
}

/** Readings of the clocks that count, all with one offset. */
interface Readings {
  readonly after: number;
  readonly until: number;
  readonly offset: number;
}

/** No zone changes its clocks twice within this time. */
const steadySeconds = 6 * daySeconds;

export function firstTime(pattern: Pattern, zone: Zone, after: number): number | undefined {
  for (let from = after; ; ) {
    const until = from + 2 * daySeconds;
    for (const readings of readingsBetween(pattern, zone, from, until)) {
      const match = firstMatch(pattern, readings.after);
      if (match !== undefined && match <= readings.until) return match - readings.offset;
    }
    // No zone is a day away from UTC, so it can go straight on to the day before the next match.
    const match = firstMatch(pattern, until - daySeconds);
    if (match === undefined) return undefined;
    from = Math.max(until, match - daySeconds);
  }
}

export function countTimes(pattern: Pattern, zone: Zone, after: number, until: number): number {
  let count = 0;
  for (const readings of readingsBetween(pattern, zone, after, until))
    count += countMatches(pattern, readings.after, readings.until);
  return count;
}

function* readingsBetween(pattern: Pattern, zone: Zone, after: number, until: number): Generator<Readings> {
  const keepsPace = pattern.hours.length === 24;
  // It may begin in a repeated hour, which only the change before it tells.
  const start = after - daySeconds;
  let [offset, seen] = [zone(start), Number.NEGATIVE_INFINITY];
  for (const change of changesBetween(zone, start, until)) {
    yield { after: Math.max(seen, after + offset), until: change - 1 + offset, offset };
    const was = change + offset;
    offset = zone(change);
    const is = change + offset;
    seen = keepsPace ? is - 1 : Math.max(was - 1, is);
    const inGap = keepsPace || change <= after ? undefined : firstMatch(pattern, was - 1);
    if (inGap !== undefined && inGap <= is) yield { after: inGap - 1, until: inGap, offset: inGap - change };
  }
  yield { after: Math.max(seen, after + offset), until: until + offset, offset };
}

/** The first second of each new offset. */
function* changesBetween(zone: Zone, after: number, until: number): Generator<number> {
  for (let from = after; from < until; from += steadySeconds) {
    const [offset, to] = [zone(from), Math.min(from + steadySeconds, until)];
    if (zone(to) !== offset) yield firstWhere(from, to, (time) => zone(time) !== offset);
  }
}

/** The first whole number above `low` that passes a test which, once passed, is passed by all up to `high`. */
export function firstWhere(low: number, high: number, passes: (value: number) => boolean): number {
  if (high - low <= 1) return high;
  const middle = Math.floor((low + high) / 2);
  return passes(middle) ? firstWhere(low, middle, passes) : firstWhere(middle, high, passes);
}
