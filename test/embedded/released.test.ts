// Whatever a release stored, answered or documented must keep working. CONTRIBUTING.md tells of the recordings.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSchema, findBreakingChanges } from 'graphql';
import { describe, expect, test } from 'vitest';
import * as library from '../../src/index.ts';
import { answerTo, type Exchange } from '../released/exchange.ts';
import { listNames } from '../released/list-names.mjs';
import { temporaryDirectory } from '../support/backend.ts';
import { Cli, outcomeOf } from '../support/cli.ts';
import { startServer } from '../support/server.ts';
import { cliOf, expectSampleAnswers } from '../support/transfer.ts';

const recordings = 'test/released/recordings';
const files = 'test/released/files';

/** What matches the saved value, and any that has more fields or longer lists. */
function atLeast(saved: unknown): unknown {
  if (typeof saved !== 'object' || saved === null) return saved;
  const parts = Object.entries(saved).map(([key, value]) => [key, atLeast(value)]);
  if (!Array.isArray(saved)) return expect.objectContaining(Object.fromEntries(parts));
  return expect.arrayContaining(parts.map(([, value]) => value));
}

/** The one answer that differs on purpose: routes and packages now follow a tenant's quota of 33 functions. */
const withRoomForFunctions = (stored: string): string =>
  stored.replace(
    '"limit":"33"},{"resource":"count/httptriggers.fission.io","limit":"20"},{"resource":"count/packages.fission.io","limit":"40"}',
    '"limit":"33"},{"resource":"count/httptriggers.fission.io","limit":"33"},{"resource":"count/packages.fission.io","limit":"66"}',
  );

describe.each(readdirSync(recordings))('release %s', (release) => {
  const read = (file: string) => readFileSync(join(recordings, release, file), 'utf8');

  test('its data directory opens with everything in it, and its clients get the answers that they got', async () => {
    const dataDir = temporaryDirectory();
    cpSync(join(recordings, release, 'data'), dataDir, { recursive: true });
    const settings = { TENANTRY_DATA_DIR: dataDir, TENANTRY_ADMIN_TOKEN: '', TENANTRY_DEMO_AUTH: 'true' };
    const { app } = await startServer({ settings });
    const target = { ...app.urls, adminToken: read('data/admin-token').trim() };
    for (const file of ['stored.json', 'calls.json']) {
      for (const [index, exchange] of (
        JSON.parse(withRoomForFunctions(read(file))) as Exchange[]
      ).entries()) {
        const { title, answer: saved, listsMayGrow } = exchange;
        const answer = expect.soft(await answerTo(exchange, target), `${file}:${index + 2}, ${title}`);
        if (listsMayGrow) answer.toEqual(atLeast(saved));
        else answer.toMatchObject(saved);
      }
    }
  });

  test('no change to the GraphQL schema breaks it', () => {
    const today = buildSchema(readFileSync('schema/schema.graphql', 'utf8'));
    expect(findBreakingChanges(buildSchema(read('schema.graphql')), today)).toEqual([]);
  });

  test('the routes, settings, commands, flags, exports, labels and annotations of its manual are still there', async () => {
    const cli = new Cli({});
    const helpOf = (words: string[]) =>
      words[0] === 'serve' ? outcomeOf(cli.spawn(...words, '--help')) : cli.run(...words, '--help');
    const today = await listNames('.', library, helpOf);
    expect(
      read('names.txt')
        .trim()
        .split('\n')
        .filter((name) => !today.includes(name)),
    ).toEqual([]);
  });
});

test.each(readdirSync(files))('%s is still read', async (file) => {
  const [path, dataDir] = [join(files, file), temporaryDirectory()];
  const isBackup = file.startsWith('backup');
  if (isBackup) await new Cli().ok('restore', path, '--data-dir', dataDir);
  const server = await startServer({ settings: { TENANTRY_DATA_DIR: dataDir } });
  if (!isBackup) await cliOf(server.admin).ok('import', path);
  await expectSampleAnswers(server.routerUrl, 'acme');
});
