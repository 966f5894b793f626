// A copy of the embedded database at one moment, and what that copy needs beside it.

import { namespaceMarks } from '../../cluster/annotations.ts';
import { requireReadable } from '../../cluster/embedded/formats.ts';
import { installationSecret } from '../../cluster/installation.ts';
import { kinds } from '../../cluster/kinds.ts';
import { isConfiguration } from '../../cluster/markers.ts';
import type { Namespace, Secret } from '../../cluster/objects.ts';
import { Database } from '../../lib/database.ts';
import { messageOf } from '../../lib/errors.ts';
import { refusal } from '../../lib/refusal.ts';
import { type ArchiveKey, isArchiveId } from '../../storage/archives/archive-store.ts';
import { keyInDownloadUrl } from '../../storage/archives/archive-urls.ts';

export interface NeededArchive {
  readonly key: ArchiveKey;
  /** As `namespace/package`. */
  readonly neededBy: string;
}

export interface Snapshot {
  readonly installation: { readonly id: string };
  readonly functions: number;
  readonly archives: readonly NeededArchive[];
}

/** It reads in one transaction, beside which a running server goes on writing. */
export function copyDatabase(path: string, copy: string): void {
  withDatabase(path, `Cannot copy the database ${path}`, (database) => {
    database.script('PRAGMA busy_timeout = 10000');
    database.run('VACUUM INTO ?', copy);
  });
}

/** Fails for a database that is damaged or of a newer format. `title` is what a failure calls it. */
export function readSnapshot(path: string, title: string, ownNamespace: string): Snapshot {
  return withDatabase(path, `Cannot use ${title}`, (database) => {
    requireReadable(database);
    const counting = 'SELECT count(*) AS total FROM objects WHERE resource = ?';
    return {
      installation: { id: installationIdIn(database, ownNamespace) },
      functions: database.rows<{ total: number }>(counting, kinds.function.resource)[0]?.total ?? 0,
      archives: archivesNeededBy(database),
    };
  });
}

/** Moves to `until` each purge that is due before it, and names the tenants. No server may have the file open. */
export function putOffPurges(path: string, until: number): string[] {
  return withDatabase(path, "Cannot put off the backup's purges", (database) => {
    const { resource } = kinds.namespace;
    const due = database
      .rows<{ body: string }>('SELECT body FROM objects WHERE resource = ? ORDER BY name', resource)
      .map(({ body }) => JSON.parse(body) as Namespace)
      .filter((namespace) => (namespaceMarks.read(namespace, 'purgeAt') ?? until) < until)
      .map(({ metadata }) => metadata.name);
    const patch = JSON.stringify({ metadata: { annotations: namespaceMarks.write({ purgeAt: until }) } });
    const sql = `
      UPDATE objects SET body = json_patch(body, ?)
      WHERE resource = ? AND name IN (SELECT value FROM json_each(?))`;
    if (due.length > 0) database.run(sql, patch, resource, JSON.stringify(due));
    return due;
  });
}

function installationIdIn(database: Database, ownNamespace: string): string {
  const sql = 'SELECT body FROM objects WHERE resource = ? AND name = ? ORDER BY namespace = ? DESC';
  const secret = database
    .rows<{ body: string }>(sql, kinds.secret.resource, installationSecret, ownNamespace)
    .map(({ body }) => JSON.parse(body) as Secret)
    // A tenant may give a secret of its own that name.
    .find((each) => !isConfiguration(each));
  const id = Buffer.from(secret?.data?.id ?? '', 'base64').toString();
  // It becomes the name of a folder.
  if (!isArchiveId(id)) throw new Error('it has no valid installation id.');
  return id;
}

function archivesNeededBy(database: Database): NeededArchive[] {
  const sql = `
    SELECT namespace || '/' || name AS neededBy,
      body ->> '$.spec.source.url' AS source, body ->> '$.spec.deployment.url' AS deployment
    FROM objects WHERE resource = ?`;
  type Row = { neededBy: string; source: string | null; deployment: string | null };
  return database.rows<Row>(sql, kinds.package.resource).flatMap(({ neededBy, source, deployment }) =>
    [source, deployment].flatMap((url) => {
      const key = keyInDownloadUrl(url ?? '');
      return key ? [{ key, neededBy }] : [];
    }),
  );
}

function withDatabase<T>(path: string, problem: string, use: (database: Database) => T): T {
  let database: Database | undefined;
  try {
    database = new Database(path);
    return use(database);
  } catch (error) {
    throw refusal('INVALID', `${problem}: ${messageOf(error)}`);
  } finally {
    database?.close();
  }
}
