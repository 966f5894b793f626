import Libsql from 'libsql';
import { RecentMap } from './recent-map.ts';

/** libsql aborts the process when it is given a boolean or a Buffer to bind, so nothing else gets through. */
export type Bindable = string | number | null;

const statementsKept = 100;

/** A SQLite file, with prepared statements kept for reuse. */
export class Database {
  readonly #connection: Libsql.Database;
  #statements = new RecentMap<string, Libsql.Statement>(statementsKept);

  constructor(path: string) {
    this.#connection = new Libsql(path);
  }

  script(sql: string): void {
    this.#connection.exec(sql);
  }

  run(sql: string, ...values: Bindable[]): void {
    this.#prepared(sql).run(values);
  }

  /** The first row. Unlike `rows`, it leaves no native cursor for the collector to finalise. */
  row<Row>(sql: string, ...values: Bindable[]): Row | undefined {
    return this.#prepared(sql).get(values) as Row | undefined;
  }

  rows<Row>(sql: string, ...values: Bindable[]): Row[] {
    return this.#prepared(sql).all(values) as Row[];
  }

  transaction(work: () => void): void {
    this.script('BEGIN IMMEDIATE');
    try {
      work();
      this.script('COMMIT');
    } catch (error) {
      // SQLite has already rolled back after some errors, such as a full disk.
      if (this.#connection.inTransaction) this.script('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    this.#statements = new RecentMap(0);
    this.#connection.close();
  }

  #prepared(sql: string): Libsql.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#connection.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}
