import type { History } from '../index.ts';
import { inSteps, rowsPerStep } from '../pruning.ts';
import { inChunks, type Read, type Sql } from '../tables.ts';

/** Small values by id, kept as JSON in the table `states` under a name of their own. */
export class StateRows<Value> {
  readonly #stream: string;

  constructor(name: string) {
    this.#stream = name;
  }

  async get(sql: Sql, ids: readonly string[]): Promise<Map<string, Value>> {
    const found = new Map<string, Value>();
    await inChunks(ids, async (chunk) => {
      const rows = await this.#rows(sql).where('id', 'in', chunk).execute();
      for (const { id, body } of rows) found.set(id, JSON.parse(body));
    });
    return found;
  }

  set(sql: Sql, values: ReadonlyMap<string, Value>): Promise<void> {
    return inChunks([...values], (chunk) =>
      sql
        .insertInto('states')
        .values(chunk.map(([id, value]) => ({ stream: this.#stream, id, body: JSON.stringify(value) })))
        .onConflict((conflict) =>
          conflict.columns(['stream', 'id']).doUpdateSet(({ ref }) => ({ body: ref('excluded.body') })),
        )
        .execute(),
    );
  }

  /** Those whose id has more after the prefix, a page for each read. */
  async *all(read: Read, prefix = ''): AsyncGenerator<Value> {
    for (let after: string | undefined = prefix; after !== undefined; ) {
      const from: string = after;
      const rows = (await read((sql) => this.#page(sql, from))).filter(({ id }) => id.startsWith(prefix));
      for (const { body } of rows) yield JSON.parse(body);
      after = rows[rowsPerStep - 1]?.id;
    }
  }

  prune(history: History, term: AbortSignal, isSpent: (value: Value) => boolean): Promise<void> {
    let after = '';
    return inSteps(history, term, async (sql) => {
      const rows = await this.#page(sql, after);
      const spent = rows.filter(({ body }) => isSpent(JSON.parse(body))).map(({ id }) => id);
      await inChunks(spent, (ids) =>
        sql.deleteFrom('states').where('stream', '=', this.#stream).where('id', 'in', ids).execute(),
      );
      after = rows.at(-1)?.id ?? after;
      return rows.length === rowsPerStep;
    });
  }

  #page(sql: Sql, after: string): Promise<Array<{ id: string; body: string }>> {
    return this.#rows(sql).where('id', '>', after).orderBy('id').limit(rowsPerStep).execute();
  }

  #rows(sql: Sql) {
    return sql.selectFrom('states').select(['id', 'body']).where('stream', '=', this.#stream);
  }
}
