// The queries behind a stream of events.
import type { History } from '../index.ts';
import { type Chore, dayMs, inSteps, rowsPerStep } from '../pruning.ts';
import { inChunks, type Sql, type Tables } from '../tables.ts';
import { newMark, type Place } from './cursor-codec.ts';
import type { PastPage } from './event-log.ts';

export const streamNames = ['namespaces', 'functions', 'jobs', 'limits'] as const;
export type StreamName = (typeof streamNames)[number];

/** How one stream's changes are stored. */
export interface StreamFormat<Change> {
  readonly name: StreamName;
  about(change: Change): { readonly tenant: string; readonly at: number };
  encode(change: Change): string;
  decode(body: string): Change;
}

export interface Claim<Change> {
  readonly base: Place;
  /** The last change of everything that exists. */
  readonly states: Change[];
}

export interface Addition<Change> {
  readonly mark: number;
  /** The position of the last event that this mark's holder knows to be stored. */
  readonly head: number;
  /** The position before the first of `changes`. It is past `head` if some were dropped. */
  readonly from: number;
  readonly changes: readonly Change[];
  /** By id, the last change of each thing, or nothing if the thing is gone. */
  readonly states: ReadonlyMap<string, Change | undefined>;
}

interface StoredPage<Change> extends PastPage<Change> {
  readonly events: ReadonlyArray<Place & { readonly at: number; readonly change: Change }>;
}

/** The start of a stream, which is the same place whoever leads. */
const start: Place = { position: 0, mark: 0 };
const statesPerRead = 1000;
const eventsPerRead = 200;

export class EventReader<Change> {
  protected readonly stream: string;
  readonly #decode: (body: string) => Change;

  constructor({ name, decode }: Pick<StreamFormat<Change>, 'name' | 'decode'>) {
    this.stream = name;
    this.#decode = decode;
  }

  async holds(sql: Sql, { position, mark }: Place): Promise<boolean> {
    return (position === start.position ? start : await this.placeAt(sql, position))?.mark === mark;
  }

  /** Nothing if some of the events after the position are gone. */
  async after(
    sql: Sql,
    position: number,
    { upTo, tenant }: { upTo: number; tenant: string | undefined },
  ): Promise<StoredPage<Change> | undefined> {
    const rows = await sql
      .selectFrom('events')
      .select(['position', 'mark', 'at', 'body'])
      .where((where) => where.and({ stream: this.stream, tenant }))
      .where('position', '>', position)
      .where('position', '<=', upTo)
      .orderBy('position')
      .limit(eventsPerRead)
      .execute();
    // Read last, so that pruning between the two cannot hide a gap.
    if (position < (await this.#floor(sql))) return undefined;
    return {
      events: rows.map(({ body, ...place }) => ({ ...place, change: this.#decode(body) })),
      reached: rows[eventsPerRead - 1]?.position ?? upTo,
    };
  }

  async last(sql: Sql): Promise<Place> {
    const last = await sql
      .selectFrom('events')
      .select(['position', 'mark'])
      .where('stream', '=', this.stream)
      .orderBy('position', 'desc')
      .limit(1)
      .executeTakeFirst();
    return last ?? start;
  }

  /** The tenants that have events after one place, up to another. Nothing if some of those are gone. */
  async tenantsAfter(sql: Sql, from: Place, upTo: Place): Promise<string[] | undefined> {
    const rows = await sql
      .selectFrom('events')
      .select('tenant')
      .distinct()
      .where('stream', '=', this.stream)
      .where('position', '>', from.position)
      .where('position', '<=', upTo.position)
      .execute();
    const isWhole = (await this.holds(sql, from)) && from.position >= (await this.#floor(sql));
    return isWhole ? rows.map(({ tenant }) => tenant) : undefined;
  }

  async #floor(sql: Sql): Promise<number> {
    const stream = sql.selectFrom('streams').select('floor').where('name', '=', this.stream);
    return (await stream.executeTakeFirst())?.floor ?? 0;
  }

  protected placeAt(sql: Sql, position: number): Promise<Place | undefined> {
    return sql
      .selectFrom('events')
      .select(['position', 'mark'])
      .where((where) => where.and({ stream: this.stream, position }))
      .executeTakeFirst();
  }
}

/** For a stream that any replica adds to. Resolves to the position of the first of them. */
export async function appendEvents(
  sql: Sql,
  stream: StreamName,
  events: ReadonlyArray<Pick<Tables['events'], 'at' | 'tenant' | 'body'>>,
): Promise<number> {
  const count = events.length;
  const { head } = await sql
    .insertInto('streams')
    .values({ name: stream, mark: 0, head: count, floor: 0 })
    .onConflict((conflict) =>
      conflict.column('name').doUpdateSet((build) => ({ head: build('streams.head', '+', count) })),
    )
    .returning('head')
    .executeTakeFirstOrThrow();
  // With a mark for each write, a position that a restore gives to another event never has its old mark.
  const [mark, first] = [newMark(), head - count + 1];
  const rows = events.map((event, index) => ({ stream, position: first + index, mark, ...event }));
  await inChunks(rows, (chunk) => sql.insertInto('events').values(chunk).execute());
  return first;
}

/** For a stream that only the leader adds to. */
export class EventRows<Change> extends EventReader<Change> {
  readonly #format: StreamFormat<Change>;

  constructor(format: StreamFormat<Change>) {
    super(format);
    this.#format = format;
  }

  /** From here on only this mark can add to the stream. */
  async claim(sql: Sql, mark: number): Promise<Claim<Change>> {
    const { head } = await sql
      .insertInto('streams')
      .values({ name: this.stream, mark, head: 0, floor: 0 })
      .onConflict((conflict) => conflict.column('name').doUpdateSet({ mark }))
      .returning('head')
      .executeTakeFirstOrThrow();
    const states: Change[] = [];
    for (let after: string | undefined = ''; after !== undefined; ) {
      const rows: Array<{ id: string; body: string }> = await sql
        .selectFrom('states')
        .select(['id', 'body'])
        .where('stream', '=', this.stream)
        .where('id', '>', after)
        .orderBy('id')
        .limit(statesPerRead)
        .execute();
      for (const { body } of rows) states.push(this.#format.decode(body));
      after = rows[statesPerRead - 1]?.id;
    }
    return { base: (await this.placeAt(sql, head)) ?? start, states };
  }

  /** Tells whether it was accepted. It is not if the stream has another holder, or was restored meanwhile. */
  async add(sql: Sql, { mark, head, from, changes, states }: Addition<Change>): Promise<boolean> {
    const [stream, { about, encode }] = [this.stream, this.#format];
    const accepted = await sql
      .updateTable('streams')
      .set({ head: from + changes.length, ...(from > head && { floor: from }) })
      .where((where) => where.and({ name: stream, mark, head }))
      .returning('name')
      .executeTakeFirst();
    if (!accepted) return false;

    let position = from;
    await inChunks(changes, (chunk) => {
      const rows = chunk.map((change) => {
        return { stream, position: ++position, mark, ...about(change), body: encode(change) };
      });
      return sql.insertInto('events').values(rows).execute();
    });
    const gone = [...states].flatMap(([id, change]) => (change === undefined ? [id] : []));
    await inChunks(gone, (ids) =>
      sql.deleteFrom('states').where('stream', '=', stream).where('id', 'in', ids).execute(),
    );
    const kept = [...states].filter((state): state is [string, Change] => state[1] !== undefined);
    await inChunks(kept, (chunk) =>
      sql
        .insertInto('states')
        .values(chunk.map(([id, change]) => ({ stream, id, body: encode(change) })))
        .onConflict((conflict) =>
          conflict.columns(['stream', 'id']).doUpdateSet(({ ref }) => ({ body: ref('excluded.body') })),
        )
        .execute(),
    );
    return true;
  }
}

/**
 * The newest of the expired events stays, since a client whose cursor it is has missed nothing that is gone. So do
 * all that have yet to be read for webhooks.
 */
export function pruneEvents(history: History, kept: { days: number; count: number }): Chore {
  async function step(sql: Sql, stream: string, now: number): Promise<boolean> {
    const { head = 0 } =
      (await sql.selectFrom('streams').select('head').where('name', '=', stream).executeTakeFirst()) ?? {};
    const read = await sql
      .selectFrom('webhook_positions')
      .select('position')
      .where('stream', '=', stream)
      .executeTakeFirst();
    const oldest = await sql
      .selectFrom('events')
      .select(['position', 'at'])
      .where('stream', '=', stream)
      .where('position', '<=', read?.position ?? Number.MAX_SAFE_INTEGER)
      .orderBy('position')
      .limit(rowsPerStep)
      .execute();
    const firstKept = oldest.findIndex(
      ({ position, at }) => at >= now - kept.days * dayMs && position > head - kept.count,
    );
    const expired = firstKept < 0 ? oldest : oldest.slice(0, firstKept);
    const floor = expired.at(-1)?.position;
    if (floor === undefined || expired.length === 1) return false;
    await sql.deleteFrom('events').where('stream', '=', stream).where('position', '<', floor).execute();
    await sql
      .updateTable('streams')
      .set({ floor })
      .where('name', '=', stream)
      .where('floor', '<', floor)
      .execute();
    return expired.length === rowsPerStep;
  }
  return async (now, term) => {
    for (const stream of streamNames) await inSteps(history, term, (sql) => step(sql, stream, now));
  };
}
