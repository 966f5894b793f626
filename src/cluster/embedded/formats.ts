import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { Database } from '../../lib/database.ts';
import { requireWholeObjects, requireWholePages } from './damage.ts';

/** Takes a database from one format to the next. It runs in a transaction of its own. */
export type Migration = (database: Database) => void;

/** The first makes format 1 of an empty file. A released one never changes: add another. */
export const migrations: readonly Migration[] = [
  (database) =>
    database.script(`
      CREATE TABLE objects (
        resource TEXT NOT NULL,
        namespace TEXT NOT NULL,
        name TEXT NOT NULL,
        body TEXT NOT NULL,
        PRIMARY KEY (resource, namespace, name)
      );
      CREATE INDEX objects_by_namespace ON objects (namespace);
      CREATE TABLE revision (latest INTEGER NOT NULL);
      INSERT INTO revision VALUES (0);`),
];

export const formatVersion = migrations.length;

export function formatOf(database: Database): number {
  return database.rows<{ user_version: number }>('PRAGMA user_version')[0]?.user_version ?? 0;
}

/** Throws unless this version can read the database, as it is or after migrations. Writes nothing. */
export function requireReadable(database: Database, newest = formatVersion): void {
  const format = formatOf(database);
  if (format > newest) {
    throw new Error(`it has format ${format}, and this version of Tenantry reads up to ${newest}.`);
  }
  if (format < 1 && database.rows('SELECT 1 FROM sqlite_master LIMIT 1').length > 0) {
    throw new Error('it holds tables, but was not made by Tenantry.');
  }
  requireWholePages(database);
  if (format > 0) requireWholeObjects(database);
}

/** Makes a new database, which appears whole or not at all. So an empty file is always one that was damaged. */
export function createDatabase(path: string): void {
  const model = new Database(':memory:');
  migrate(model, path);
  keepCopy(model, path);
  model.close();
}

/** Brings the database at `path` to the newest format, and leaves a copy beside it that the old version opens. */
export function migrate(database: Database, path: string, steps = migrations): void {
  const found = formatOf(database);
  if (found > 0 && found < steps.length) keepCopy(database, `${path}.format-${found}`);
  for (const [index, step] of steps.entries()) {
    if (index < found) continue;
    database.transaction(() => {
      step(database);
      database.script(`PRAGMA user_version = ${index + 1}`);
    });
  }
}

function keepCopy(database: Database, path: string): void {
  const partial = `${path}.partial`;
  for (const stale of [partial, `${partial}-journal`]) rmSync(stale, { force: true });
  database.run('VACUUM INTO ?', partial);
  // SQLite does not sync such a copy.
  writeFileSync(partial, '', { flag: 'a', flush: true });
  renameSync(partial, path);
}
