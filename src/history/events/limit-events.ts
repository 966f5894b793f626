// The stream of tenants that near or reach a limit. Any replica adds to it, so followers read it from the store.
import type { Sql } from '../tables.ts';
import { appendEvents, EventReader } from './event-rows.ts';

export const limitEventKinds = ['NEARING', 'REACHED'] as const;

export interface LimitEvent {
  readonly kind: (typeof limitEventKinds)[number];
  readonly tenant: string;
  readonly tenancy: string;
  /** The name of a limit, such as `callsPerMonth`, or of what a quota counts, such as `routes`. */
  readonly limit: string;
  readonly used: number;
  readonly most: number;
  readonly at: number;
}

const stream = 'limits';

export const limitEventRows = new EventReader<LimitEvent>({
  name: stream,
  decode: (body) => JSON.parse(body),
});

/** Call it in a transaction. */
export async function addLimitEvents(sql: Sql, events: readonly LimitEvent[]): Promise<void> {
  const rows = events.map((event) => ({ at: event.at, tenant: event.tenant, body: JSON.stringify(event) }));
  if (rows.length > 0) await appendEvents(sql, stream, rows);
}
