const [minute, hour, day] = [60_000, 3_600_000, 86_400_000];

export const presets = {
  hour: { label: 'Last hour', lengthMs: hour, stepMs: minute },
  day: { label: 'Last 24 hours', lengthMs: day, stepMs: hour },
  week: { label: 'Last 7 days', lengthMs: 7 * day, stepMs: 3 * hour },
  month: { label: 'Last 30 days', lengthMs: 30 * day, stepMs: 12 * hour },
};

export type Preset = keyof typeof presets;

export interface Period {
  readonly from: number;
  readonly to: number;
}

/** A preset reaches up to now, and moves with it. */
export type TimeRange = Preset | Period;

export const isPreset = (name: string): name is Preset => Object.hasOwn(presets, name);

/** Reads `?range=`, or `?from=` and `?to=`. */
export function rangeIn(parameters: URLSearchParams): { range?: TimeRange; problem?: string } {
  if (parameters.has('from') || parameters.has('to')) {
    const [from, to] = [Date.parse(parameters.get('from') ?? ''), Date.parse(parameters.get('to') ?? '')];
    const problem = problemOf({ from, to });
    return problem ? { problem } : { range: { from, to } };
  }
  const name = parameters.get('range');
  if (!name) return {};
  return isPreset(name)
    ? { range: name }
    : { problem: `A range is one of ${Object.keys(presets).join(', ')}.` };
}

export function problemOf({ from, to }: Period): string | undefined {
  if (!(from >= 0 && to < Date.UTC(10_000, 0))) return 'A range needs a start and an end, from 1970 to 9999.';
  return to > from ? undefined : 'The end must be after the start.';
}

const roundMinutes = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440, 2880, 4320, 10_080];

/** The shortest round length that divides a stretch into at most so many parts. */
function roundMinutesFor(lengthMs: number, mostParts: number): number {
  const least = lengthMs / minute / mostParts;
  return roundMinutes.find((minutes) => minutes >= least) ?? Math.ceil(least / 1440) * 1440;
}

/** What to ask the server for. A preset ends with the step that is under way, so it changes once a step. */
export function boundsOf(range: TimeRange, now: number): { from: string; to?: string; stepSeconds: number } {
  const iso = (at: number): string => new Date(at).toISOString();
  if (typeof range !== 'string') {
    const minutes = roundMinutesFor(Math.min(range.to, now) - range.from, 72);
    // Of a very long range only the end is still kept, which longer steps would squeeze into one bar.
    return { from: iso(range.from), to: iso(range.to), stepSeconds: Math.min(minutes, 1440) * 60 };
  }
  const { lengthMs, stepMs } = presets[range];
  // The server's hours are those of UTC, so a zone's odd half hour cannot be followed.
  const zoneMs = Math.round(new Date(now).getTimezoneOffset() / 60) * hour;
  const end = (Math.floor((now - zoneMs) / stepMs) + 1) * stepMs + zoneMs;
  return { from: iso(end - lengthMs), stepSeconds: stepMs / 1000 };
}

const dayFormat = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short' });
const clockFormat = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });

/** Round local times for an axis. Midnight is named by its date. */
export function ticksOf({ from, to }: Period) {
  const minutes = roundMinutesFor(to - from, 5);
  const ticks: Array<{ at: number; label: string }> = [];
  for (let index = 0; ; index++) {
    const tick = new Date(from);
    const at = tick.setHours(0, index * minutes, 0, 0);
    if (at > to) return ticks;
    const format = tick.getHours() + tick.getMinutes() === 0 ? dayFormat : clockFormat;
    if (at >= from && at !== ticks.at(-1)?.at) ticks.push({ at, label: format.format(at) });
  }
}

/** Such as `4 Jan 14:00 – 15:00`, in local time. */
export function formatPeriod({ from, to }: Period, now: number): string {
  const isThisYear = (at: number) => new Date(at).getFullYear() === new Date(now).getFullYear();
  const dayOf = (at: number): string =>
    dayFormat.format(at) + (isThisYear(at) ? '' : ` ${new Date(at).getFullYear()}`);
  const lastDay = dayOf(to) === dayOf(from) ? '' : `${dayOf(to)} `;
  return `${dayOf(from)} ${clockFormat.format(from)} – ${lastDay}${clockFormat.format(to)}`;
}
