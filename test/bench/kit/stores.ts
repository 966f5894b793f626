import { spawnSync } from 'node:child_process';
import type { Engine } from '../../../src/history/engines/engine.ts';
import { Postgresql, postgresqlNeeds } from '../../support/postgresql.ts';
import { afterCase } from './programs.ts';

/** By each store's name, what gives the URL of a new database, or nothing for SQLite. Both sync their commits. */
export async function startStores(): Promise<Record<string, () => Promise<string | undefined>>> {
  const SQLite = async () => undefined;
  const [program, ...args] = postgresqlNeeds.PostgreSQL;
  if (spawnSync(program, args).status !== 0) {
    console.error('Skipped the cases on PostgreSQL, for lack of: PostgreSQL');
    return { SQLite };
  }
  const postgresql = new Postgresql();
  afterCase(() => postgresql.destroy());
  await postgresql.create(['fsync=on']);
  return { SQLite, PostgreSQL: () => postgresql.newDatabase() };
}

/** Inserts a row for each `n` from 1 to `rows`, whose columns are SQL expressions of it. */
export async function fill(engine: Engine, table: string, columns: string, rows: number): Promise<void> {
  for (let from = 0; from < rows; from += 50_000) {
    const numbers = `with recursive numbers (n) as (select ${from + 1} union all select n + 1 from numbers where n < ${Math.min(from + 50_000, rows)})`;
    await engine.transaction((run) => run(`${numbers} insert into ${table} select ${columns} from numbers`));
  }
}
