// What the store needs of a database. Everything above this is the same for SQLite and PostgreSQL.
import { type CompiledQuery, type DatabaseConnection, type Dialect, Kysely, type QueryResult } from 'kysely';
import type { Sql } from '../tables.ts';

export type Value = string | number | null;

/** Runs one statement, and resolves to its rows. It rejects with a StoreError. */
export type Run = (text: string, values?: readonly Value[]) => Promise<unknown[]>;

export interface Engine {
  /** What an operator knows it by. It has no password. */
  readonly title: string;
  readonly grammar: Omit<Dialect, 'createDriver'>;
  /** The spelling of what the two do not spell alike. Text sorts by its bytes in both. */
  readonly spelling: { readonly text: string; readonly keyedTable: string };
  /** For statements that only read. They never wait for a writer. */
  readonly read: Run;
  /** One transaction at a time runs on a database, whichever servers share it. Begin one at a time. */
  transaction<T>(work: (run: Run) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export class StoreError extends Error {
  /**
   * `away` and `full` pass by themselves. `setUp` needs an operator, as a wrong password does. `data` is
   * about the values of one statement, and would come again.
   */
  readonly trouble: 'away' | 'full' | 'setUp' | 'data';

  constructor(trouble: StoreError['trouble'], message: string) {
    super(message);
    this.trouble = trouble;
  }
}

/** The query builder, for statements that go to `run`. */
export function sqlOver({ grammar }: Engine, run: Run): Sql {
  const connection: DatabaseConnection = {
    async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
      return { rows: (await run(sql, parameters.map(storable))) as Row[] };
    },
    streamQuery: unsupported,
  };
  const nothing = async (): Promise<void> => {};
  return new Kysely({
    dialect: {
      ...grammar,
      createDriver: () => ({
        init: nothing,
        acquireConnection: async () => connection,
        releaseConnection: nothing,
        destroy: nothing,
        beginTransaction: unsupported,
        commitTransaction: unsupported,
        rollbackTransaction: unsupported,
      }),
    },
  });
}

function unsupported(): never {
  throw new Error('Read in pages, and take transactions from the store.');
}

/** PostgreSQL refuses a NUL in text, and libsql aborts the process on a value of any other type. */
function storable(value: unknown): Value {
  if (typeof value === 'string') return value.includes('\0') ? value.replaceAll('\0', '\uFFFD') : value;
  if (typeof value === 'number' || value === null) return value;
  throw new TypeError(`The history cannot store a value of the type ${typeof value}.`);
}
