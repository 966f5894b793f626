import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/lib/database.ts';
import * as op from '../generated/operations.ts';
import { Api, answering, call } from '../support/api.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { startBuiltServer } from '../support/built-server.ts';
import { Cli, failure, outcomeOf } from '../support/cli.ts';
import { startGate } from '../support/gate.ts';
import { jobsOn } from '../support/queued-jobs.ts';
import { sharedServer, startServer } from '../support/server.ts';
import { archiveFiles } from '../support/stored.ts';
import { freePorts } from '../support/tools.ts';
import {
  cliOf,
  expectSampleAnswers,
  filesOfZip,
  makeSampleTenant,
  newPath,
  portraitOf,
  withManifest,
} from '../support/transfer.ts';
import { largeCode } from '../support/uploads.ts';
import { zip } from '../support/zip.ts';

const server = sharedServer({ settings: { TENANTRY_ADMIN_TOKEN: '' } });
const at = (dataDir: string, variables = {}) => new Cli({ TENANTRY_DATA_DIR: dataDir, ...variables });
const backup = newPath();
let admin: Api;

beforeAll(async () => {
  admin = new Api(server.app.urls.api, server.app.adminToken);
  await makeSampleTenant(admin, 'sample');
});

function asFile(content: Buffer): string {
  const path = newPath();
  writeFileSync(path, content);
  return path;
}

test('a running server comes back whole, with its tokens, in files that only their owner reads', async () => {
  const tenant = await admin.withNewToken('sample');
  const narrow = { scope: 'CALL', functionNames: ['hello'] } as const;
  await admin.withNewToken('sample', narrow);
  const dataDir = newPath('restored');
  // From another process, since that is where SQLite's locks come into play.
  expect(await outcomeOf(at(server.app.dataDir.path).spawn('backup', backup))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('5 functions, 1 archive and the history.'),
  });
  expect(readdirSync(dirname(backup))).toEqual(['file.zip']);
  await at(dataDir).ok('restore', backup);
  const written = readdirSync(dataDir, { recursive: true, encoding: 'utf8' }).filter(
    (name) => name !== 'lock',
  );
  const paths = [backup, dataDir, ...written.map((name) => join(dataDir, name))];
  expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);

  const restored = await startServer({ settings: { TENANTRY_DATA_DIR: dataDir, TENANTRY_ADMIN_TOKEN: '' } });
  expect(await portraitOf(restored.admin.as(admin.token), 'sample')).toEqual(
    await portraitOf(admin, 'sample'),
  );
  expect((await restored.admin.as(tenant.token).send(op.ViewerDocument)).namespace.name).toBe('sample');
  expect((await restored.admin.as(tenant.token).send(op.TenantTokensDocument)).at(-1)).toMatchObject(narrow);
  await expectSampleAnswers(restored.routerUrl, 'sample');
});

test('a server that was killed is backed up with every change that it acknowledged', async () => {
  const killed = await startBuiltServer();
  await killed.admin.onboard('acme');
  await killed.admin.deploy({ namespace: 'acme', name: 'last', code: largeCode('last') });
  killed.child.kill('SIGKILL');
  await killed.ended;
  expect(await at(killed.settings.TENANTRY_DATA_DIR).json('backup', newPath())).toMatchObject({
    functions: 1,
    archives: 1,
    hasAdminToken: false,
    history: 'included',
  });
});

test('usage, the audit log and logs come back, and only a cursor from before the backup resumes', async () => {
  const original = await startServer();
  await original.admin.onboard('acme');
  await original.admin.deploy({ namespace: 'acme', name: 'f', code: answering('console.log("called")') });
  await call(`${original.routerUrl}/acme/f`);
  const historyOf = async (api: Api) => {
    const cli = cliOf(api);
    return {
      calls: (await cli.json('usage', '--from', '1h')).map(({ calls }) => calls),
      audit: await cli.json('audit'),
      logs: await cli.ok('fn', 'logs', 'f', '--tenant', 'acme', '--json'),
    };
  };
  const events = original.admin.subscribe(op.NamespaceEventsDocument, {});
  const before = await events.until(({ kind }) => kind === 'SYNCED');
  await original.admin.onboard('kept');
  await expect
    .poll(() => historyOf(original.admin))
    .toMatchObject({ calls: [1], logs: expect.stringContaining('called') });
  const history = await historyOf(original.admin);

  const [file, dataDir] = [newPath(), temporaryDirectory()];
  await at(original.app.dataDir.path).ok('backup', file);
  await original.admin.onboard('lost');
  const after = await events.until(({ namespace }) => namespace?.name === 'lost');
  await at(dataDir).ok('restore', file);
  const { admin: restored } = await startServer({ settings: { TENANTRY_DATA_DIR: dataDir } });
  expect(await historyOf(restored)).toEqual(history);

  // Its events take the positions that those of the lost tenant had.
  await restored.onboard('newer');
  const replayAfter = async ({ cursor }: op.EventFragment) => {
    const replay = restored.subscribe(op.NamespaceEventsDocument, { after: cursor });
    await replay.until(({ kind }) => kind === 'SYNCED');
    return [...new Set(replay.events.map(({ kind, namespace }) => namespace?.name ?? kind))];
  };
  expect(await replayAfter(before)).toEqual(['kept', 'newer', 'SYNCED']);
  expect(await replayAfter(after)).toEqual(['RESET', 'acme', 'kept', 'newer', 'SYNCED']);
});

test('jobs come back, and the restored server runs those that were queued or running', async () => {
  const [original, gate] = await Promise.all([startServer(), startGate()]);
  await original.admin.onboard('acme');
  const code = `module.exports = async ({ request: { query, body } }) => {
    if (query.gate) await fetch(query.gate);
    return { status: Number(query.status ?? 200), body };
  };`;
  await original.admin.deploy({ namespace: 'acme', name: 'f', code, jobSettings: { concurrency: 1 } });
  const before = jobsOn(original, 'acme');
  const dead = await before.reaches(await before.enqueue('f', '/?status=400'), 'DEAD');
  const running = await before.enqueue('f', `/${gate.query}`);
  await gate.holding(1);
  const queued = await before.enqueue('f', '/', { key: 'once' }, Buffer.from('the body'));

  const [file, dataDir] = [newPath(), temporaryDirectory()];
  await at(original.app.dataDir.path).ok('backup', file);
  gate.open();
  await at(dataDir).ok('restore', file);
  const after = jobsOn(await startServer({ settings: { TENANTRY_DATA_DIR: dataDir } }), 'acme');
  expect(await after.reaches(running, 'SUCCEEDED')).toMatchObject({ failures: 0, attempts: { length: 2 } });
  const answer = await after.service.answerOf(await after.reaches(queued, 'SUCCEEDED'));
  expect(String(answer.body)).toBe('the body');
  expect((await after.enqueue('f', '/', { key: 'once' })).id).toBe(queued.id);
  expect(await after.service.get(dead.id)).toEqual(dead);
});

test('a history in PostgreSQL is said to be left out, and a file from before does not stand in for it', async () => {
  const [dataDir, file, [port]] = [temporaryDirectory(), newPath(), await freePorts(1)];
  const postgresql = { TENANTRY_DATABASE_URL: `postgres://tenantry@127.0.0.1:${port}/tenantry` };
  const says = (text: string) => ({ code: 0, stderr: expect.stringContaining(text) });
  const leftOut = says('The history is not in the backup, because the server keeps it in PostgreSQL.');
  expect(await at(dataDir, postgresql).run('restore', backup)).toMatchObject(says('does not read'));
  expect(await at(dataDir, postgresql).run('backup', newPath())).toMatchObject(leftOut);

  const { child, ended } = await startBuiltServer({ TENANTRY_DATA_DIR: dataDir, ...postgresql });
  child.kill('SIGKILL');
  await ended;
  expect(await at(dataDir).run('backup', file)).toMatchObject(leftOut);
  expect(await filesOfZip(file)).not.toHaveProperty(['history.db']);
  expect(await at(temporaryDirectory()).run('restore', file)).toMatchObject(leftOut);
});

test('a damaged history stops the backup unless that is allowed, and a missing one does not', async () => {
  const dataDir = temporaryDirectory();
  const [cli, history] = [at(dataDir), join(dataDir, 'history.db')];
  await cli.ok('restore', backup);
  writeFileSync(history, readFileSync(history).fill('x', 4096));
  expect(await cli.run('backup', newPath())).toEqual(failure(1, 'Cannot copy the history'));
  expect(await cli.json('backup', newPath(), '--allow-partial')).toMatchObject({ history: 'unreadable' });
  rmSync(history);
  expect(await cli.json('backup', newPath())).toMatchObject({ history: 'none' });
  expect(existsSync(history)).toBe(false);
});

test('an archive that is deleted during the backup calls for a newer snapshot', async () => {
  const busy = await startServer();
  await busy.admin.onboard('acme');
  await busy.admin.deploy({ namespace: 'acme', name: 'a', code: largeCode('a') });
  // The backup waits at this archive, with its first snapshot taken, until the test writes to the pipe.
  const [slow] = archiveFiles(busy);
  const content = readFileSync(slow);
  await busy.admin.deploy({ namespace: 'acme', name: 'b', code: largeCode('b') });
  rmSync(slow);
  execFileSync('mkfifo', [slow]);

  const [file, dataDir] = [newPath(), temporaryDirectory()];
  const backingUp = at(busy.app.dataDir.path).ok('backup', file);
  const pipe = await open(slow, 'w');
  await busy.admin.change(op.DeleteFunctionDocument, { namespace: 'acme', name: 'b' });
  await busy.admin.deploy({ namespace: 'acme', name: 'c', code: largeCode('c') });
  await pipe.writeFile(content).finally(() => pipe.close());
  await backingUp;

  await at(dataDir).ok('restore', file);
  const { routerUrl } = await startServer({ settings: { TENANTRY_DATA_DIR: dataDir } });
  const answers = await Promise.all(['a', 'b', 'c'].map((name) => call(`${routerUrl}/acme/${name}`)));
  expect(answers).toMatchObject([{ body: 'a' }, { status: 404 }, { body: 'c' }]);
});

test('a backup that is interrupted leaves no draft, which would hold secrets', async () => {
  const [[archive], aside, file] = [archiveFiles(server), newPath(), newPath()];
  renameSync(archive, aside);
  onTestFinished(() => renameSync(aside, archive));
  execFileSync('mkfifo', [archive]);
  const { child, ended } = at(server.app.dataDir.path).spawn('backup', file);
  const pipe = await open(archive, 'w');
  onTestFinished(() => pipe.close());
  expect(readdirSync(dirname(file))).toEqual([expect.stringContaining('.partial-')]);

  child.kill('SIGINT');
  await ended;
  expect([child.signalCode, readdirSync(dirname(file))]).toEqual(['SIGINT', []]);
});

test('an archive that the store has lost stops the backup, unless that is allowed', async () => {
  const [[archive], aside, file] = [archiveFiles(server), newPath(), newPath()];
  const cli = at(server.app.dataDir.path);
  renameSync(archive, aside);
  try {
    expect(await cli.run('backup', file)).toEqual(failure(1, 'lacks 1 archive, of sample/large-pkg'));
    expect(readdirSync(dirname(file))).toEqual([]);
    await cli.ok('backup', file, '--allow-partial');
  } finally {
    renameSync(aside, archive);
  }
  expect(await at(temporaryDirectory()).run('restore', file)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Left out'),
  });
});

test('nothing is overwritten, and a backup is never made of the wrong thing', async () => {
  const [live, occupied, empty] = [server.app.dataDir.path, temporaryDirectory(), temporaryDirectory()];
  writeFileSync(join(occupied, 'admin-token'), 'theirs');
  const runs = [
    at(live).run('backup', backup),
    at(live).run('restore', backup),
    at(occupied).run('restore', backup),
    at(empty).run('backup', newPath()),
    at(live, { TENANTRY_BACKEND: 'kubernetes' }).run('backup', newPath()),
  ];
  expect(await Promise.all(runs)).toEqual([
    failure(1, 'exists already'),
    failure(1, 'Another Tenantry server is using'),
    failure(1, 'is not empty (it has admin-token)'),
    failure(3, 'There is no database'),
    failure(1, '"tenantry export"'),
  ]);
  expect([readFileSync(join(occupied, 'admin-token'), 'utf8'), readdirSync(empty)]).toEqual(['theirs', []]);
});

test('a damaged, newer or hostile backup is refused with the cause, and leaves nothing', async () => {
  const files = await filesOfZip(backup);
  const archive = Object.keys(files).find((name) => name.startsWith('archives/'));
  const { [archive]: _archive, ...withoutArchive } = files;
  const { 'history.db': history, ...withoutHistory } = files;
  const withHistory = (content: Buffer) => zip({ ...files, 'history.db': content });
  const afterSql = (sql: string, name = 'tenantry.db') => {
    const path = asFile(files[name]);
    const database = new Database(path);
    database.script(sql);
    database.close();
    return zip({ ...files, [name]: readFileSync(path) });
  };
  const whole = readFileSync(backup);
  const cases: Array<[string, Buffer]> = [
    ['cut off', whole.subarray(0, whole.length / 2)],
    ['its checksum is wrong', Buffer.from(whole).fill('y', 100_000, 100_001)],
    ['it lacks "archives/', zip(withoutArchive)],
    ['leads outside it', zip({ ...files, '../outside': 'x' })],
    ['The backup has format 3', zip(withManifest(files, (all) => Object.assign(all, { version: 3 })))],
    ['it has format 99', afterSql('PRAGMA user_version = 99')],
    ['it lacks "history.db"', zip(withoutHistory)],
    ["backup's history: it has format 99", afterSql('UPDATE history SET format = 99', 'history.db')],
    ['the installation other', afterSql("UPDATE history SET installation = 'other'", 'history.db')],
    ["Cannot use the backup's history", withHistory(Buffer.alloc(0))],
    ["Cannot use the backup's history", withHistory(history.subarray(0, history.length / 2))],
    ["backup's history: it is damaged", withHistory(Buffer.from(history).fill('x', history.length - 4096))],
    [
      'no valid installation id',
      afterSql(`UPDATE objects SET body = json_set(body, '$.data.id', '${btoa('../..')}')`),
    ],
  ];
  const refuses = async ([cause, content]) => {
    const dataDir = temporaryDirectory();
    expect(await at(dataDir).run('restore', asFile(content))).toEqual(failure(1, cause));
    expect(readdirSync(dataDir).filter((name) => name !== 'lock')).toEqual([]);
  };
  await Promise.all(cases.map(refuses));
});

test('no server starts on a restore that was cut short, and the next restore finishes it', async () => {
  const dataDir = temporaryDirectory();
  await at(dataDir).ok('restore', backup);
  // As it is just before the last step.
  mkdirSync(join(dataDir, 'restoring'));
  renameSync(join(dataDir, 'tenantry.db'), join(dataDir, 'restoring/tenantry.db'));
  await expect(startServer({ settings: { TENANTRY_DATA_DIR: dataDir } })).rejects.toThrow('was cut short');
  await at(dataDir).ok('restore', backup);
  expect(['tenantry.db', 'restoring'].map((name) => existsSync(join(dataDir, name)))).toEqual([true, false]);
});

test('the history of a restore that was cut short does not end up beside another backup', async () => {
  const dataDir = temporaryDirectory();
  mkdirSync(join(dataDir, 'restoring'));
  writeFileSync(join(dataDir, 'history.db'), (await filesOfZip(backup))['history.db']);
  expect(await at(dataDir).json('restore', 'test/released/files/backup-1.zip')).toMatchObject({
    history: 'none',
  });
  expect(existsSync(join(dataDir, 'history.db'))).toBe(false);
});
