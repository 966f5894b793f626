// What a TimeTrigger's fields and annotations add up to. It may come from our API or from kubectl.
import * as z from 'zod';
import { httpMethods, isHttpMethod } from '../client/http-methods.ts';
import type { TimeTrigger } from '../cluster/fission.ts';
import { annotationOf } from '../cluster/markers.ts';
import { parseJson } from '../lib/json.ts';
import { quote } from '../lib/refusal.ts';
import { parseSchedule, type Schedule, ScheduleError } from './schedule.ts';

const storedRun = z.object({
  slot: z.iso.datetime(),
  status: z.int32(),
  durationMs: z.number(),
  error: z.string().optional(),
});
export type Run = z.infer<typeof storedRun>;

export function lastRunOf(trigger: TimeTrigger): Run | undefined {
  return storedRun.safeParse(parseJson(annotationOf(trigger, 'lastRun') ?? '')).data;
}

export function lastSlotOf(trigger: TimeTrigger): number {
  return Date.parse(annotationOf(trigger, 'lastSlot') ?? '') || 0;
}

export function methodOf({ spec }: TimeTrigger): string {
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
export function scheduleOf(trigger: TimeTrigger): Schedule | { problem: string } {
  const method = methodOf(trigger);
  if (!isHttpMethod(method))
    return { problem: `${quote(method)} is not a method. Use one of: ${httpMethods.join(', ')}.` };
  return readSchedule(trigger.spec.cron, Date.parse(trigger.metadata.creationTimestamp));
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
