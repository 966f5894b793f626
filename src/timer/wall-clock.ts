// The readings of a clock on the wall that a cron expression matches, with no regard to time zones. A reading is
// the seconds since 1970 that it would be in UTC.

export const daySeconds = 86_400;
/** Two leap days can be eight years apart. */
const longestGapDays = 8 * 366;

/** The values of each field, in order. */
export interface Pattern {
  readonly seconds: readonly number[];
  readonly minutes: readonly number[];
  readonly hours: readonly number[];
  readonly months: readonly number[];
  isOnDay(date: number, weekday: number): boolean;
}

export function firstMatch(pattern: Pattern, after: number): number | undefined {
  const { seconds, minutes, hours } = pattern;
  const today = Math.floor(after / daySeconds);
  for (const day of matchingDays(pattern, today, today + longestGapDays)) {
    const index = matchesUpTo(pattern, day, after);
    const minute = Math.floor(index / seconds.length);
    const hour = hours[Math.floor(minute / minutes.length)];
    if (hour === undefined) continue;
    const inHour = (minutes[minute % minutes.length] ?? 0) * 60 + (seconds[index % seconds.length] ?? 0);
    return day * daySeconds + hour * 3600 + inHour;
  }
  return undefined;
}

/** It takes a step for each day, however many matches a day has. */
export function countMatches(pattern: Pattern, after: number, until: number): number {
  let count = 0;
  for (const day of matchingDays(pattern, Math.floor(after / daySeconds), Math.floor(until / daySeconds)))
    count += matchesUpTo(pattern, day, until) - matchesUpTo(pattern, day, after);
  return Math.max(count, 0);
}

function* matchingDays({ months, isOnDay }: Pattern, first: number, last: number): Generator<number> {
  for (let day = first; day <= last; day++) {
    const date = new Date(day * daySeconds * 1000);
    if (!months.includes(date.getUTCMonth() + 1)) day += Math.max(0, 28 - date.getUTCDate());
    else if (isOnDay(date.getUTCDate(), date.getUTCDay())) yield day;
  }
}

/** How many of that day's matches come no later than the reading. */
function matchesUpTo({ seconds, minutes, hours }: Pattern, day: number, reading: number): number {
  const time = reading - day * daySeconds;
  if (time < 0) return 0;
  const [hour, minute] = [Math.floor(time / 3600), Math.floor(time / 60) % 60];
  const below = (values: readonly number[], limit: number): number =>
    values.filter((value) => value < limit).length;
  const inMinute = minutes.includes(minute) ? below(seconds, (time % 60) + 1) : 0;
  const inHour = hours.includes(hour) ? below(minutes, minute) * seconds.length + inMinute : 0;
  return below(hours, hour) * minutes.length * seconds.length + inHour;
}
