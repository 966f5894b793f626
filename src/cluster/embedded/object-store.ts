import { Database } from '../../lib/database.ts';
import { messageOf, StartError } from '../../lib/errors.ts';
import { ClusterError } from '../cluster.ts';
import type { ClusterObject } from '../objects.ts';

const formatVersion = 1;

const schema = `
  CREATE TABLE objects (
    resource TEXT NOT NULL,
    namespace TEXT NOT NULL,
    name TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (resource, namespace, name)
  );
  CREATE INDEX objects_by_namespace ON objects (namespace);
  CREATE TABLE revision (latest INTEGER NOT NULL);
  INSERT INTO revision VALUES (0);
  PRAGMA user_version = ${formatVersion};`;

export interface StoredChange {
  readonly resource: string;
  readonly revision: number;
  /** The object with its new resourceVersion; for a deletion, its last state. */
  readonly object: ClusterObject;
  readonly deleted: boolean;
}

/** Objects as JSON rows in SQLite, with one revision counter for all of them. */
export class ObjectStore {
  readonly #database: Database;
  #revision: number;

  constructor(path: string) {
    try {
      this.#database = new Database(path);
      this.#prepareFormat();
      this.#revision = this.#database.rows<{ latest: number }>('SELECT latest FROM revision')[0]?.latest ?? 0;
    } catch (error) {
      throw new StartError(`Cannot open the database ${path}: ${messageOf(error)}`);
    }
  }

  get revision(): number {
    return this.#revision;
  }

  get<T extends ClusterObject>(resource: string, namespace: string, name: string): T | undefined {
    return this.#select<T>('resource = ? AND namespace = ? AND name = ?', resource, namespace, name)[0];
  }

  list<T extends ClusterObject>(resource: string, namespace?: string): T[] {
    return namespace === undefined
      ? this.#select('resource = ?', resource)
      : this.#select('resource = ? AND namespace = ?', resource, namespace);
  }

  count(resource: string, namespace: string): number {
    const sql = 'SELECT count(*) AS total FROM objects WHERE resource = ? AND namespace = ?';
    return this.#database.rows<{ total: number }>(sql, resource, namespace)[0]?.total ?? 0;
  }

  resourcesIn(namespace: string): string[] {
    const sql = 'SELECT DISTINCT resource FROM objects WHERE namespace = ?';
    return this.#database.rows<{ resource: string }>(sql, namespace).map((row) => row.resource);
  }

  /** Writes all of the changes or none. They are on disk when this returns. */
  commit(changes: readonly StoredChange[]): void {
    const revision = changes.at(-1)?.revision ?? this.#revision;
    try {
      this.#database.transaction(() => {
        for (const change of changes) this.#write(change);
        this.#database.run('UPDATE revision SET latest = ?', revision);
      });
    } catch (error) {
      throw new ClusterError('Unavailable', `The database cannot be written: ${messageOf(error)}`);
    }
    this.#revision = revision;
  }

  close(): void {
    this.#database.close();
  }

  #write({ resource, object, deleted }: StoredChange): void {
    const key = [resource, object.metadata.namespace ?? '', object.metadata.name];
    if (deleted)
      this.#database.run('DELETE FROM objects WHERE resource = ? AND namespace = ? AND name = ?', ...key);
    else
      this.#database.run(
        'INSERT OR REPLACE INTO objects VALUES (?, ?, ?, ?)',
        ...key,
        JSON.stringify(object),
      );
  }

  #select<T>(condition: string, ...values: string[]): T[] {
    const sql = `SELECT body FROM objects WHERE ${condition} ORDER BY namespace, name`;
    return this.#database.rows<{ body: string }>(sql, ...values).map((row) => JSON.parse(row.body) as T);
  }

  #prepareFormat(): void {
    const found = this.#database.rows<{ user_version: number }>('PRAGMA user_version')[0]?.user_version ?? 0;
    if (found > formatVersion) {
      throw new Error(`it has format ${found}, and this version of Tenantry reads up to ${formatVersion}.`);
    }
    this.#database.script('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA busy_timeout = 2000');
    if (found === 0) this.#database.transaction(() => this.#database.script(schema));
  }
}
