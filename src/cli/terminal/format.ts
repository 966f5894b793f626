import { millisecondsIn } from '../../lib/duration.ts';
import { dim, green, red, type Text, yellow } from './text.ts';

/** The units in which spans of time are shown and typed, longest first. */
export const spanUnits = ['d', 'h', 'm', 's'] as const;

/** Such as `5m ago` or `in 2h`. */
export function relativeTime(moment: string): string {
  const ahead = Date.parse(moment) - Date.now();
  const unit = spanUnits.find((each) => Math.abs(ahead) >= millisecondsIn(each));
  if (!unit) return 'now';
  const span = `${Math.round(Math.abs(ahead) / millisecondsIn(unit))}${unit}`;
  return ahead > 0 ? `in ${span}` : `${span} ago`;
}

/** In the longest unit that divides it, such as `90m` or `2d`. */
export function exactSpan(ms: number): string {
  const unit = spanUnits.find((each) => ms % millisecondsIn(each) === 0) ?? 's';
  return `${ms / millisecondsIn(unit)}${unit}`;
}

export function duration(ms: number): string {
  return ms < 1000 ? `${ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function clockTime(moment: string): string {
  return new Date(moment).toTimeString().slice(0, 8);
}

/** The clock time, after the date unless that is today's. */
export function localTime(moment: string): string {
  const date = new Date(moment);
  if (date.toDateString() === new Date().toDateString()) return clockTime(moment);
  const day = new Date(date.getTime() - date.getTimezoneOffset() * millisecondsIn('m'));
  return `${day.toISOString().slice(0, 10)} ${clockTime(moment)}`;
}

/** To the second, such as `2030-01-31T12:00:00Z`. */
export function utcTime(moment: string): string {
  return moment.replace(/\.\d+Z$/, 'Z');
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

/** A phase or status in its colour. */
export function state(name: string): Text {
  if (['ACTIVE', 'READY', 'SUCCEEDED', 'SERVING'].includes(name)) return green(name);
  if (['FAILED', 'DEAD'].includes(name)) return red(name);
  return ['REMOVED', 'PENDING', 'EARLIER', 'CANCELLED'].includes(name) ? dim(name) : yellow(name);
}

export function httpStatus(status: number): Text {
  return (status < 400 ? green : red)(String(status));
}

/** Stands in for what could not be read from the history. */
export const unavailable = yellow('unavailable');

export function callFigures(
  tally: { calls: number; errors: number; p95Ms: number | null } | undefined,
): Text {
  if (!tally) return unavailable;
  if (tally.p95Ms === null) return 'no calls';
  return `${count(tally.calls, 'call')}, ${count(tally.errors, 'error')}, p95 ${duration(tally.p95Ms)}`;
}

export function canaryPlan(
  canary: Record<'percent' | 'stepPercent' | 'stepSeconds' | 'maxErrorPercent', number>,
): string {
  const { percent, stepPercent, stepSeconds, maxErrorPercent } = canary;
  return [
    `${percent}% of the calls`,
    stepPercent > 0 ? `${stepPercent}% more every ${stepSeconds} s` : [],
    maxErrorPercent < 100 ? `rolled back if over ${maxErrorPercent}% fail` : [],
  ]
    .flat()
    .join(', ');
}
