import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryDirectory } from '../../../test/support/backend.ts';
import { Database } from '../../lib/database.ts';
import { formatOf, formatVersion, type Migration, migrate, migrations } from './formats.ts';
import { ObjectStore } from './object-store.ts';

function open(path = join(temporaryDirectory(), 'tenantry.db')) {
  const database = new Database(path);
  onTestFinished(() => database.close());
  return { path, database };
}

function withOneObject() {
  const { path, database } = open();
  migrate(database, path);
  database.run("INSERT INTO objects VALUES ('things', '', 'one', ?)", '{"metadata":{"name":"one"},"size":1}');
  return { path, database };
}

const sizes = (database: Database) =>
  database.rows('SELECT body FROM objects').map(({ body }) => JSON.parse(body).size);
const double: Migration = (database) =>
  database.run("UPDATE objects SET body = json_set(body, '$.size', json_extract(body, '$.size') * 2)");

test('each missing migration runs once, and the old format is kept beside the new', () => {
  const { path, database } = withOneObject();
  const steps = [...migrations, double, double];
  migrate(database, path, steps);
  migrate(database, path, steps);

  expect([formatOf(database), sizes(database)]).toEqual([formatVersion + 2, [4]]);
  const kept = open(`${path}.format-${formatVersion}`).database;
  expect([formatOf(kept), sizes(kept)]).toEqual([formatVersion, [1]]);
});

test('a migration that fails halfway changes nothing, and the next start goes on from there', () => {
  const { path, database } = withOneObject();
  const failing: Migration = () => {
    double(database);
    throw new Error('no room');
  };
  expect(() => migrate(database, path, [...migrations, double, failing])).toThrow('no room');
  expect([formatOf(database), sizes(database)]).toEqual([formatVersion + 1, [2]]);

  migrate(database, path, [...migrations, double, double]);
  expect(sizes(database)).toEqual([4]);
});

test.each([
  [
    'a newer format',
    (database: Database) => database.script(`PRAGMA user_version = ${formatVersion + 1}`),
    `it has format ${formatVersion + 1}, and this version of Tenantry reads up to ${formatVersion}.`,
  ],
  [
    "another program's database",
    (database: Database) => database.script('PRAGMA user_version = 0'),
    'was not made by Tenantry',
  ],
  [
    'a damaged page',
    (_: Database, path: string) => writeFileSync(path, readFileSync(path).fill(0xff, 4096, 4200)),
    /damaged|malformed/,
  ],
])('%s is refused and left as it is', (_, spoil, message) => {
  const { path, database } = withOneObject();
  spoil(database, path);
  const before = readFileSync(path);

  expect(() => new ObjectStore(path)).toThrow(message);
  expect(readFileSync(path).equals(before)).toBe(true);
});
