import { existsSync } from 'node:fs';
import { BackgroundWriter, type Statement } from '../../lib/background-writer.ts';
import { Database } from '../../lib/database.ts';
import { messageOf, StartError } from '../../lib/errors.ts';
import { ClusterError } from '../index.ts';
import type { ClusterObject } from '../objects.ts';
import { asDamage, requireWholeFile } from './damage.ts';
import { createDatabase, migrate, requireReadable } from './formats.ts';

export interface StoredChange {
  readonly resource: string;
  readonly version: number;
  /** The object with its new resourceVersion; for a deletion, its last state. */
  readonly object: ClusterObject;
  readonly deleted: boolean;
}

/** Objects as JSON rows in SQLite, with one version counter for all of them. Reads see only what is on disk. */
export class ObjectStore {
  readonly #database: Database;
  readonly #writer: BackgroundWriter;
  #version: number;

  constructor(path: string) {
    try {
      requireWholeFile(path);
      if (!existsSync(path)) createDatabase(path);
      this.#database = new Database(path);
      requireReadable(this.#database);
      this.#database.script(
        'PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA busy_timeout = 2000',
      );
      migrate(this.#database, path);
      this.#writer = new BackgroundWriter(path);
      this.#version = this.#database.rows<{ latest: number }>('SELECT latest FROM revision')[0]?.latest ?? 0;
    } catch (error) {
      const damage = asDamage(error);
      const cause = damage ? `${damage.message} It was left as it is. Restore a backup.` : messageOf(error);
      throw new StartError(`Cannot open the database ${path}: ${cause}`);
    }
  }

  get version(): number {
    return this.#version;
  }

  get<T extends ClusterObject>(resource: string, namespace: string, name: string): T | undefined {
    const sql = 'SELECT body FROM objects WHERE resource = ? AND namespace = ? AND name = ?';
    return reading(() => {
      const row = this.#database.row<{ body: string }>(sql, resource, namespace, name);
      return row && (JSON.parse(row.body) as T);
    });
  }

  list<T extends ClusterObject>(resource: string, namespace?: string): T[] {
    return namespace === undefined
      ? this.#select('resource = ?', resource)
      : this.#select('resource = ? AND namespace = ?', resource, namespace);
  }

  count(resource: string, namespace: string): number {
    const sql = 'SELECT count(*) AS total FROM objects WHERE resource = ? AND namespace = ?';
    return reading(() => this.#database.row<{ total: number }>(sql, resource, namespace)?.total ?? 0);
  }

  resourcesIn(namespace: string): string[] {
    const sql = 'SELECT DISTINCT resource FROM objects WHERE namespace = ?';
    return reading(() =>
      this.#database.rows<{ resource: string }>(sql, namespace).map((row) => row.resource),
    );
  }

  /** Writes all of the changes or none, and resolves once they are on disk. One call at a time. */
  async commit(changes: readonly StoredChange[]): Promise<void> {
    const version = changes.at(-1)?.version ?? this.#version;
    try {
      await this.#writer.transaction([
        ...changes.map(statementFor),
        ['UPDATE revision SET latest = ?', version],
      ]);
    } catch (error) {
      throw new ClusterError('Unavailable', `The database cannot be written: ${messageOf(error)}`);
    }
    this.#version = version;
  }

  close(): void {
    this.#writer.close();
    try {
      // libsql closes the file only at a later collection. Until then the log would hold the newest changes.
      this.#database.script('PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // On a full disk, for one, they stay there, where the next start finds them.
    }
    this.#database.close();
  }

  #select<T>(condition: string, ...values: string[]): T[] {
    const sql = `SELECT body FROM objects WHERE ${condition} ORDER BY namespace, name`;
    return reading(() =>
      this.#database.rows<{ body: string }>(sql, ...values).map((row) => JSON.parse(row.body) as T),
    );
  }
}

/** For damage that came after the start's check. */
function reading<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    // The parser's own message would quote the row, which may be a secret.
    const cause = error instanceof SyntaxError ? 'a row is not JSON' : messageOf(error);
    throw new ClusterError('Unavailable', `The database cannot be read: ${cause}`);
  }
}

function statementFor({ resource, object, deleted }: StoredChange): Statement {
  const key = [resource, object.metadata.namespace ?? '', object.metadata.name];
  return deleted
    ? ['DELETE FROM objects WHERE resource = ? AND namespace = ? AND name = ?', ...key]
    : ['INSERT OR REPLACE INTO objects VALUES (?, ?, ?, ?)', ...key, JSON.stringify(object)];
}
