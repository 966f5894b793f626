// The stream of tenants that near or reach a limit. Any replica adds to it, so followers read it from the store.
import { inChunks, type Sql } from '../tables.ts';
import { newMark } from './cursor-codec.ts';
import { EventReader } from './event-rows.ts';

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
  const count = events.length;
  if (count === 0) return;
  const { head } = await sql
    .insertInto('streams')
    .values({ name: stream, mark: 0, head: count, floor: 0 })
    .onConflict((conflict) =>
      conflict.column('name').doUpdateSet((build) => ({ head: build('streams.head', '+', count) })),
    )
    .returning('head')
    .executeTakeFirstOrThrow();
  const mark = newMark();
  const rows = events.map((event, index) => {
    const { at, tenant } = event;
    return { stream, position: head - count + index + 1, mark, at, tenant, body: JSON.stringify(event) };
  });
  await inChunks(rows, (chunk) => sql.insertInto('events').values(chunk).execute());
}
