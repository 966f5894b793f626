import { cpSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { Database } from '../../src/lib/database.ts';
import { sha256 } from '../../src/lib/hash.ts';
import * as op from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { baseSettings, temporaryDirectory } from '../support/backend.ts';
import { runNode, startBuiltServer } from '../support/built-server.ts';
import { TestServer } from '../support/server.ts';
import { archive, inline } from './support/operations.ts';

const pageBytes = 4096;
const originals = { 'a clean stop': temporaryDirectory(), 'a crash': temporaryDirectory() };

beforeAll(async () => {
  const server = await new TestServer({}).start();
  await server.admin.onboard('acme');
  await server.admin.deploy({ namespace: 'acme', name: 'small', ...inline('small') });
  await server.admin.deploy({ namespace: 'acme', name: 'large', ...archive('large') });
  await server.dispose();
  const { path, databasePath } = server.app.dataDir;
  const database = new Database(databasePath);
  const copyTo = (folder: string) =>
    cpSync(path, folder, { recursive: true, filter: (file) => !file.endsWith('-shm') });
  database.script('PRAGMA wal_checkpoint(TRUNCATE)');
  copyTo(originals['a clean stop']);
  // A crash leaves the last commits in the log.
  database.script('UPDATE revision SET latest = latest + 1');
  copyTo(originals['a crash']);
  database.close();
});

function copyOf(original: string): string {
  const dataDir = temporaryDirectory();
  cpSync(original, dataDir, { recursive: true });
  return dataDir;
}

/** By path, all that holds data. The index of the log is made afresh by whoever reads the database. */
function contentsOf(dataDir: string) {
  const paths = readdirSync(dataDir, { recursive: true, encoding: 'utf8' }).filter((path) => {
    const file = statSync(join(dataDir, path));
    return file.isFile() && file.size > 0 && !path.endsWith('-shm');
  });
  return Object.fromEntries(paths.map((path) => [path, sha256(readFileSync(join(dataDir, path)))]));
}

const overwrite = (path: string, at: number, text: string) =>
  writeFileSync(path, readFileSync(path).fill(text, at, at + text.length));

/** Replaces the text wherever it is, since pages keep stale copies of rows that have moved. */
const replace = (path: string, text: string, other: string) =>
  writeFileSync(path, readFileSync(path, 'latin1').replaceAll(text, other), 'latin1');

const damages: Array<[string, (path: string) => void, string]> = [
  ['no length', (path) => truncateSync(path, 0), 'it has 0 bytes'],
  ['a garbage header', (path) => overwrite(path, 0, 'garbage '.repeat(12)), 'file is not a database'],
  ['half its length', (path) => truncateSync(path, statSync(path).size / 2), ''],
  ['a damaged inner page', (path) => overwrite(path, pageBytes, 'garbage '.repeat(512)), ''],
  ['a damaged index', (path) => replace(path, 'acmelarge-pkg{', 'acmelarge-pkh{'), 'missing from index'],
  [
    'a row that is not JSON',
    (path) => replace(path, 'acmesmall{"', 'acmesmall??'),
    "the row of functions.fission.io acme/small is not that object's JSON",
  ],
];

async function expectRefusal(original: string, damage: (path: string) => void, finding: string) {
  const dataDir = copyOf(original);
  const path = join(dataDir, 'tenantry.db');
  damage(path);
  const before = contentsOf(dataDir);

  const run = runNode(['dist/main.js', 'serve'], { ...baseSettings(), TENANTRY_DATA_DIR: dataDir });
  await expect.poll(() => run.child.exitCode ?? run.stderr).toBe(1);
  await run.ended;
  expect(run.stderr).toMatch(
    /^tenantry: Cannot open the database \S+tenantry\.db: it is damaged \(.+\)\. It was left as it is\. Restore a backup\.\n$/,
  );
  expect(run.stderr).toContain(finding);
  expect(contentsOf(dataDir)).toEqual(before);
}

describe.each(Object.entries(originals))('after %s', (_how, original) => {
  test.each(damages)(
    'a database with %s is reported in one line, and left as it is',
    (_what, damage, finding) => expectRefusal(original, damage, finding),
  );
});

test('so is a log that has lost its database', () =>
  expectRefusal(originals['a crash'], rmSync, 'only its log is there'));

test('a row that is damaged while the server runs fails what needs it, and nothing else', async () => {
  const dataDir = copyOf(originals['a crash']);
  const { admin, routerUrl } = await startBuiltServer({ TENANTRY_DATA_DIR: dataDir });
  const database = new Database(join(dataDir, 'tenantry.db'));
  database.script("PRAGMA busy_timeout = 30000; UPDATE objects SET body = 'garbage' WHERE name = 'small'");

  const change = { namespace: 'acme', name: 'small', timeoutSeconds: 5 };
  expect(await admin.refusals(op.UpdateFunctionDocument, change)).toMatchObject([
    { code: 'UNAVAILABLE', message: 'The database cannot be read: a row is not JSON' },
  ]);
  expect(database.rows("SELECT body FROM objects WHERE name = 'small'")).toEqual([{ body: 'garbage' }]);
  database.close();
  expect(await call(`${routerUrl}/acme/large`)).toEqual({ status: 200, body: 'large' });
});
