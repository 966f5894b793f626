// Finds damage before anything is written, since a start on what is left would bury the rest.
import { statSync } from 'node:fs';
import type { Database } from '../../lib/database.ts';
import { codeOf, messageOf } from '../../lib/errors.ts';

const smallestPageBytes = 512;

class DamageError extends Error {
  constructor(finding: string) {
    super(`it is damaged (${finding}).`);
  }
}

const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size;

/** Call it before opening the file. SQLite takes an empty one for a new database, and deletes its log. */
export function requireWholeFile(path: string): void {
  const bytes = sizeOf(path);
  if (bytes === undefined && sizeOf(`${path}-wal`)) throw new DamageError('only its log is there');
  if (bytes !== undefined && bytes < smallestPageBytes) throw new DamageError(`it has ${bytes} bytes`);
}

export function requireWholePages(database: Database): void {
  // Unlike `quick_check` it compares the indexes too, through which objects could vanish unnoticed.
  const [{ integrity_check: finding = '' } = {}] = database.rows<{ integrity_check: string }>(
    'PRAGMA integrity_check(1)',
  );
  if (finding !== 'ok') throw new DamageError(finding.split('\n').at(-1) ?? '');
}

/** SQLite checks how its pages fit together, but not what they hold. */
export function requireWholeObjects(database: Database): void {
  const [bad] = database.rows<{ key: string }>(`
    SELECT resource || ' ' || ltrim(namespace || '/' || name, '/') AS key FROM objects
    WHERE iif(json_valid(body), body ->> '$.metadata.name', NULL) IS NOT name LIMIT 1`);
  if (bad) throw new DamageError(`the row of ${bad.key} is not that object's JSON`);
}

/** SQLite reports some damage by failing whatever it is asked. */
export function asDamage(error: unknown): Error | undefined {
  if (error instanceof DamageError) return error;
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '') ? new DamageError(messageOf(error)) : undefined;
}
