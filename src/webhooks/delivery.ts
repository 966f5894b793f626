// A delivery is one message to one webhook, as a job in the queue of deliveries. This is every way in which it changes.
import { createHash } from 'node:crypto';
import { firstKeyAt } from '../history/keys.ts';
import { dayMs } from '../history/pruning.ts';
import { askedRetryAt, type CutShort, closed } from '../history/queue/attempts.ts';
import type { QueueEdit } from '../history/queue/edit.ts';
import { bytesOf, type Job } from '../history/queue/job.ts';
import { backoffDelay } from '../lib/backoff.ts';
import type { Sent } from './send.ts';
import type { Webhook } from './webhook.ts';

/** Its `tenancy` and `functionUid` are its webhook's id, and its `functionName` is its type. */
export type Delivery = Job;

export interface Occurrence {
  readonly type: string;
  readonly at: number;
  readonly data: object;
  /** The name of the tenant that it is about, or empty. */
  readonly tenant: string;
  /** Orders those of one millisecond. */
  readonly position: number;
  /** Tells it from all others of its time and position. */
  readonly origin: string;
}

const [minuteMs, hourMs] = [60_000, 3_600_000];
/** The wait after each failure, as Standard Webhooks suggests. The last attempt comes after about three days. */
const retryDelaysMs = [5000, 5 * minuteMs, 30 * minuteMs, ...[2, 5, 10, 14, 20, 24].map((n) => n * hourMs)];
const jitter = 0.1;
const maxAgeMs = 5 * dayMs;
/** With these an endpoint says that it is overloaded, so its other deliveries pause too. */
const overloadStatuses = [429, 502, 503, 504];
const overloadBackoff = { firstMs: 1000, maxMs: minuteMs };
const maxAskedPauseMs = hourMs;
export const goneStatus = 410;

/** That of a disabled webhook is dead from the start, so that it is sent only if an admin asks for it. */
const unsentReason = 'It was not sent, since the webhook was disabled.';

/** The id follows from the event alone, so even one that is read again after a restore keeps it. */
export function addDelivery(edit: QueueEdit, webhook: Webhook, occurrence: Occurrence): Promise<Delivery> {
  const { type, at, data, tenant, position, origin } = occurrence;
  const digest = createHash('sha256').update(`${webhook.id} ${origin} ${type}`).digest('hex');
  const body = Buffer.from(JSON.stringify({ type, timestamp: new Date(at).toISOString(), data }));
  const request = { method: 'POST', path: '', headers: {}, body };
  const delivery: Delivery = {
    id: firstKeyAt(at) + position.toString(16).padStart(10, '0') + digest.slice(0, 14),
    tenant,
    tenancy: webhook.id,
    functionName: type,
    functionUid: webhook.id,
    status: 'QUEUED',
    createdAt: edit.now,
    dueAt: edit.now,
    expiresAt: edit.now + maxAgeMs,
    maxAgeMs,
    maxAttempts: retryDelaysMs.length + 1,
    failures: 0,
    attempts: [],
    depth: 0,
    requestBytes: bytesOf(request),
    answerBytes: 0,
  };
  const unsent = { status: 'DEAD', endedAt: edit.now, reason: unsentReason } as const;
  return edit.add(webhook.disabled === undefined ? delivery : { ...delivery, ...unsent }, request);
}

export async function expire(edit: QueueEdit, delivery: Delivery): Promise<void> {
  const reason = `It could not be delivered within ${maxAgeMs / dayMs} days.`;
  await edit.change(delivery, { status: 'DEAD', endedAt: edit.now, reason });
}

/** Takes in the outcome of an attempt. One that was cut short from our side is no failure. */
export async function settle(
  edit: QueueEdit,
  delivery: Delivery,
  outcome: Sent | CutShort,
  endedAt: number,
): Promise<void> {
  if (outcome.kind === 'unsent')
    return void (await edit.change(delivery, { status: 'QUEUED', attempts: delivery.attempts.slice(0, -1) }));
  if (outcome.kind === 'interrupted') {
    const attempts = closed(delivery, { endedAt, error: outcome.error });
    return void (await edit.change(delivery, { status: 'QUEUED', attempts }));
  }
  const { error, answer = null } = outcome;
  const status = answer?.status;
  const attempts = closed(delivery, { endedAt, status, error });
  const askedAt = askedRetryAt(outcome.retryAfter, endedAt);
  const { lane } = await edit.accounts.of(delivery);
  if (!overloadStatuses.includes(status ?? 0)) lane.setbacks = 0;
  else {
    // Attempts that ran side by side are one setback.
    if (lane.paused_until <= edit.now)
      lane.paused_until = edit.now + backoffDelay(overloadBackoff, ++lane.setbacks);
    lane.paused_until = Math.max(lane.paused_until, Math.min(askedAt, endedAt + maxAskedPauseMs));
  }
  if (error === undefined)
    return void (await edit.change(delivery, { status: 'SUCCEEDED', endedAt, attempts }, answer));

  const failures = delivery.failures + 1;
  const delayMs = retryDelaysMs[failures - 1];
  if (status === goneStatus || delayMs === undefined) {
    const why =
      status === goneStatus ? 'That status is not retried.' : `That was the last of ${failures} attempts.`;
    const reason = `${error} ${why}`;
    return void (await edit.change(
      delivery,
      { status: 'DEAD', endedAt, attempts, failures, reason },
      answer,
    ));
  }
  const scheduledAt = endedAt + Math.round(delayMs * (1 + jitter * Math.random()));
  const dueAt = Math.max(scheduledAt, Math.min(askedAt, endedAt + dayMs));
  await edit.change(delivery, { status: 'QUEUED', attempts, failures, dueAt }, answer);
}
