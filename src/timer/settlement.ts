// Decides what becomes of the slots of one schedule that have fallen due since it was last settled. It does no I/O.
import type { SkipReason, SlotEntry, Standing } from '../history/ledgers/slots.ts';
import { latenessAllowedMs } from '../jobs/missed.ts';
import { firstWhere } from './calendar.ts';
import type { Schedule } from './schedule.ts';
import { readSchedule, slotsAfter } from './time-trigger.ts';

/** A schedule's standing from some time on, until the next era begins. */
export interface Era extends Standing {
  from: number;
}

export interface Situation {
  readonly now: number;
  readonly settled: number;
  /** What `@every` counts from. */
  readonly origin: number;
  /** Oldest first. The last one is the present. */
  readonly eras: readonly Era[];
  /** Since when this server has attended to it. */
  readonly watchedFrom: number;
  /** What has kept this server from settling it, if anything is known to have. */
  readonly hindrance: SkipReason | undefined;
  readonly catchUp: number;
  readonly unfinishedJobs: number;
}

export type Stretch = Omit<SlotEntry, 'number'>;

export interface Settlement {
  /** In order. All of them come before the slots that run. */
  readonly skipped: Stretch[];
  readonly toRun: number[];
  readonly settled: number;
  /** The first slot that is left. If it is due, it waits for the previous run to end. */
  readonly next: number | undefined;
}

export const isSameStanding = (a: Standing, b: Standing | undefined): boolean =>
  a.cron === b?.cron && a.pause === b.pause;

export function settle(situation: Situation): Settlement {
  const { now, origin, watchedFrom, catchUp, unfinishedJobs } = situation;
  const room = catchUp + 1 - unfinishedJobs;
  const hindrance = situation.hindrance ?? (room > 0 ? undefined : 'PREVIOUS_RUN_UNFINISHED');
  const eras = situation.eras.filter((era, index, all) => !isSameStanding(era, all[index - 1]));
  const skipped: Stretch[] = [];
  let { settled } = situation;

  function skip(schedule: Schedule, until: number, reason: SkipReason): void {
    const stretch = stretchOf(schedule, settled, until);
    if (stretch) skipped.push({ ...stretch, reason });
    settled = stretch?.last ?? settled;
  }

  function miss(schedule: Schedule, until: number, otherwise: SkipReason): void {
    skip(schedule, Math.min(until, watchedFrom), 'SERVER_DOWN');
    skip(schedule, until, hindrance ?? otherwise);
  }

  for (const [index, { cron, pause, from }] of eras.entries()) {
    const [schedule, following] = [readSchedule(cron, origin), eras[index + 1]];
    const until = Math.min(following?.from ?? now, now);
    settled = Math.max(settled, Math.min(from, now));
    if ('problem' in schedule) continue;
    if (pause) skip(schedule, until, pause);
    else if (following) miss(schedule, until, following.pause ?? 'SCHEDULE_CHANGED');
    if (following) continue;

    const since = catchUp > 0 && room > 0 ? settled : Math.max(settled, now - latenessAllowedMs);
    const kept = latestSlots(schedule, since, now, Math.max(1, Math.min(catchUp, room)));
    miss(schedule, (kept[0] ?? now + 1) - 1, 'TOO_LATE');
    const toRun = room > 0 ? kept : [];
    settled = toRun.at(-1) ?? settled;
    return { skipped, toRun, settled, next: schedule.next(settled) };
  }
  return { skipped, toRun: [], settled, next: undefined };
}

/** The slots that are later than one time and no later than another, if there are any. */
export function stretchOf(schedule: Schedule, after: number, until: number): Stretch | undefined {
  const [last] = latestSlots(schedule, after, until, 1);
  return last === undefined
    ? undefined
    : { first: schedule.next(after) ?? last, last, count: schedule.count(after, until) };
}

function latestSlots(schedule: Schedule, after: number, until: number, most: number): number[] {
  const count = until > after ? schedule.count(after, until) : 0;
  if (count <= most) return slotsAfter(schedule, after, count);
  const leavesFewEnough = (second: number): boolean => schedule.count(second * 1000, until) <= most;
  const second = firstWhere(Math.floor(after / 1000), Math.floor(until / 1000), leavesFewEnough);
  return slotsAfter(schedule, second * 1000, most);
}
