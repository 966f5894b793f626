/** Each begins with the word for what it is about. */
export const eventTypes = [
  'tenant.active',
  'tenant.failed',
  'tenant.updated',
  'tenant.suspended',
  'tenant.resumed',
  'tenant.removed',
  'tenant.purged',
  'function.deployed',
  'function.failed',
  'function.deleted',
  'job.dead',
  'limit.nearing',
  'limit.reached',
] as const;
export type EventType = (typeof eventTypes)[number];

/** It is sent only when asked for, and whatever the webhook's types. */
export const testType = 'webhook.test';
