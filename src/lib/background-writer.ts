import Libsql from 'libsql/promise';
import type { Bindable } from './database.ts';

export type Statement = readonly [sql: string, ...values: Bindable[]];

interface Prepared {
  run(values: Bindable[]): unknown;
}

/** A connection to a SQLite file that waits for locks, the disk and checkpoints on a thread of libsql's. */
export class BackgroundWriter {
  readonly #connection: Libsql;
  readonly #statements = new Map<string, Prepared>();
  #configured = false;

  constructor(path: string) {
    this.#connection = new Libsql(path, {});
  }

  /** Runs all of the statements or none, and resolves once they are on disk. One call at a time. */
  async transaction(statements: readonly Statement[]): Promise<void> {
    if (!this.#configured)
      await this.#connection.exec('PRAGMA synchronous = FULL; PRAGMA busy_timeout = 2000');
    this.#configured = true;
    await this.#connection.exec('BEGIN IMMEDIATE');
    try {
      for (const [sql, ...values] of statements) {
        (this.#statements.get(sql) ?? (await this.#prepare(sql))).run(values);
      }
      await this.#connection.exec('COMMIT');
    } catch (error) {
      // This fails where SQLite has rolled back by itself, as it does on a full disk.
      await this.#connection.exec('ROLLBACK').catch(() => {});
      throw error;
    }
  }

  close(): void {
    this.#statements.clear();
    this.#connection.close();
  }

  async #prepare(sql: string): Promise<Prepared> {
    const statement: Prepared = await this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
