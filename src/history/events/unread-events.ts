// The events that have yet to be made into webhooks' deliveries. Pruning spares them.
import type { Sql, Tables } from '../tables.ts';
import { type StreamName, streamNames } from './event-rows.ts';

/** A stream's events after `position`, up to `head`. */
export interface Unread {
  readonly stream: StreamName;
  /** Missing if it has never been read. */
  readonly position: number | undefined;
  readonly head: number;
}

export type StoredEvent = Tables['events'];

const eventsPerRead = 200;

/** The streams that have any, and those that have no position yet, since only a position holds pruning back. */
export async function unreadStreams(sql: Sql): Promise<Unread[]> {
  // A stream that has never had an event has no row of its own, but can have a position.
  const heads = await sql.selectFrom('streams').select(['name', 'head']).execute();
  const positions = await sql.selectFrom('webhook_positions').selectAll().execute();
  return streamNames.flatMap((stream) => {
    const head = heads.find(({ name }) => name === stream)?.head ?? 0;
    const position = positions.find((row) => row.stream === stream)?.position;
    return head > (position ?? -1) ? [{ stream, head, position }] : [];
  });
}

/** The next of them, which count as read if this transaction is committed. */
export async function takeUnread(
  sql: Sql,
  { stream, position = 0, head }: Unread,
): Promise<{ events: StoredEvent[]; reached: number }> {
  const events = await sql
    .selectFrom('events')
    .selectAll()
    .where('stream', '=', stream)
    .where('position', '>', position)
    .orderBy('position')
    .limit(eventsPerRead)
    .execute();
  const reached = events[eventsPerRead - 1]?.position ?? head;
  await markRead(sql, stream, reached);
  return { events, reached };
}

export async function markRead(sql: Sql, stream: StreamName, position: number): Promise<void> {
  await sql
    .insertInto('webhook_positions')
    .values({ stream, position })
    .onConflict((conflict) => conflict.column('stream').doUpdateSet({ position }))
    .execute();
}

export async function hasPositions(sql: Sql): Promise<boolean> {
  return (await sql.selectFrom('webhook_positions').select('stream').execute()).length > 0;
}

export async function forgetPositions(sql: Sql): Promise<void> {
  await sql.deleteFrom('webhook_positions').execute();
}
