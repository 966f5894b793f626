// What a TimeTrigger's fields and annotations add up to. It may come from our API or from kubectl.

import { requestPathProblem } from '../calls/invocation.ts';
import { httpMethods, isHttpMethod } from '../client/http-methods.ts';
import { timeTriggerMarks } from '../cluster/annotations.ts';
import type { Caches } from '../cluster/caches.ts';
import type { TimeTrigger } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import type { Draft } from '../cluster/objects.ts';
import { unsupportedProblem } from '../cluster/unsupported-fields.ts';
import { jobBounds } from '../jobs/policy.ts';
import { quote } from '../lib/refusal.ts';
import { parseSchedule, type Schedule, ScheduleError } from './schedule.ts';

export const mostCatchUp = 100;

export interface RunOptions {
  readonly maxAttempts: number;
  /** How many missed slots are run all the same, and may wait for the one before them. */
  readonly catchUp: number;
}

/** With the defaults filled in. Anyone with kubectl can write any number. */
export function runOptionsOf(trigger: Draft<TimeTrigger>): RunOptions {
  const within = (name: keyof RunOptions, least: number, most: number): number =>
    Math.max(least, Math.min(Math.floor(timeTriggerMarks.read(trigger, name) ?? least), most));
  return {
    maxAttempts: within('maxAttempts', 1, jobBounds.maxAttempts),
    catchUp: within('catchUp', 0, mostCatchUp),
  };
}

export function lastSlotOf(trigger: TimeTrigger): number | undefined {
  return timeTriggerMarks.read(trigger, 'lastSlot');
}

export function methodOf({ spec }: Draft<TimeTrigger>): string {
  return spec.method?.toUpperCase() || 'POST';
}

/** The schedule, or why the text is none. */
export function readSchedule(cron: string, origin: number): Schedule | { problem: string } {
  try {
    return parseSchedule(cron, origin);
  } catch (error) {
    if (!(error instanceof ScheduleError)) throw error;
    return { problem: `${quote(cron)} is not a valid schedule. ${error.message}` };
  }
}

/** When the trigger fires, or why it cannot. */
export function scheduleOf({ functions }: Caches, trigger: TimeTrigger): Schedule | { problem: string } {
  const unsupported = unsupportedProblem(kinds.timeTrigger, trigger);
  if (unsupported) return unsupported;
  const method = methodOf(trigger);
  if (!isHttpMethod(method))
    return { problem: `${quote(method)} is not a method. Use one of: ${httpMethods.join(', ')}.` };
  const { metadata, spec } = trigger;
  const badPath = requestPathProblem(spec.subpath ?? '');
  if (badPath) return { problem: badPath };
  const schedule = readSchedule(spec.cron, Date.parse(metadata.creationTimestamp));
  if ('problem' in schedule || functions.get(metadata.namespace, spec.functionref.name)) return schedule;
  return { problem: `Its function ${quote(spec.functionref.name)} does not exist.` };
}

export function slotsAfter(schedule: Schedule, after: number, count: number): number[] {
  const slots: number[] = [];
  while (slots.length < count) {
    const slot = schedule.next(slots.at(-1) ?? after);
    if (slot === undefined) break;
    slots.push(slot);
  }
  return slots;
}
