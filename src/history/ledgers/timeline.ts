import type { History } from '../index.ts';
import { boundsOf, type Stretch, timeOf } from '../keys.ts';
import type { Outbox, Parcel } from '../outbox.ts';
import { inChunks, type Sql, type Tables } from '../tables.ts';

export type Dated<Entry> = Entry & { readonly key: string; readonly at: number };

const entriesWaiting = 50_000;

/** What has happened to each tenancy. Its owner decides when it is stored, so it is not among the outboxes. */
export class Timeline<Entry extends object> implements Outbox {
  readonly #history: History;
  #waiting: Array<Tables['timeline']> = [];

  constructor(history: History) {
    this.#history = history;
  }

  add(tenancy: string, at: number, entry: Entry): void {
    const history = this.#history;
    if (history.problem && this.#waiting.length >= entriesWaiting) history.lose('timeline', 1);
    else this.#waiting.push({ key: history.keys.next(at), tenancy, body: JSON.stringify(entry) });
  }

  take(): Parcel | undefined {
    const rows = this.#waiting;
    if (rows.length === 0) return undefined;
    this.#waiting = [];
    return {
      kind: 'timeline',
      size: rows.length,
      write: (sql) => inChunks(rows, (chunk) => sql.insertInto('timeline').values(chunk).execute()),
    };
  }

  /** Newest first. */
  async page(tenancy: string, stretch: Stretch, limit: number): Promise<Array<Dated<Entry>>> {
    const rows = await this.#history.read((sql) =>
      within(sql, tenancy, stretch).select(['key', 'body']).orderBy('key', 'desc').limit(limit).execute(),
    );
    return rows.map(({ key, body }) => ({ ...(JSON.parse(body) as Entry), key, at: timeOf(key) }));
  }

  async count(tenancy: string, stretch: Stretch): Promise<number> {
    const { count } = await this.#history.read((sql) =>
      within(sql, tenancy, stretch).select(sql.fn.countAll<number>().as('count')).executeTakeFirstOrThrow(),
    );
    return count;
  }
}

function within(sql: Sql, tenancy: string, stretch: Stretch) {
  const [least, end] = boundsOf(stretch);
  return sql
    .selectFrom('timeline')
    .where('tenancy', '=', tenancy)
    .where('key', '>=', least)
    .where('key', '<', end);
}
