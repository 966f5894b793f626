import { once } from 'node:events';
import { renameSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inferLanguage, inferName } from '../../src/cli/deploy/infer.ts';
import { openSource } from '../../src/cli/deploy/source.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { builtBy } from '../support/builds.ts';
import { failure, sharedServerAndCli, writeFiles } from '../support/cli.ts';
import { zip } from '../support/zip.ts';

const { server, newTenant } = sharedServerAndCli();

const empty = (names: string) => Object.fromEntries(names.split(' ').map((name) => [name, '']));

test.each([
  ['Send Mail.mjs', {}, 'send-mail', 'NODEJS'],
  ['shop/main.py', empty('shop/main.py'), 'shop', 'PYTHON'],
  ['shop/config.ru', empty('shop/config.ru'), 'shop', 'RUBY'],
  ['a.ts', empty('a.ts'), 'a', 'NODEJS'],
  ['a.zip', { 'a.zip': zip(empty('wrapper/job.py wrapper/static/a.js')) }, 'a', 'PYTHON'],
])('the name and language of %s are told from its path', async (name, files, ...expected) => {
  const cwd = writeFiles({ ...files, 'Send Mail.mjs': '' })('.');
  expect([
    inferName(cwd, name),
    inferLanguage((await openSource({ cwd, signal: new AbortController().signal }, name)).seen),
  ]).toEqual(expected);
});

test.each([
  ['app.py b.py chart.js', 'PYTHON'],
  ['x.go x_test.go', 'GO'],
  ['package.json lib/x.js', 'NODEJS'],
  ['package.json tsconfig.json src/index.ts release.py', 'NODEJS'],
  ['index.js requirements.txt tools/report.py', 'NODEJS'],
  ['pyproject.toml src/shop/api.py', 'PYTHON'],
  ['requirements.txt app/main.py package.json build.js src/index.js', 'PYTHON'],
  ['app.py requirements.txt index.js package.json', 'PYTHON'],
  ['job.py tailwind.config.js', 'PYTHON'],
  ['manage.py site/wsgi.py index.js package.json', 'PYTHON'],
  ['Pipfile shop/__init__.py package.json assets/a.js', 'PYTHON'],
  ['config.ru package.json index.js', 'RUBY'],
  ['x.php y.rb', undefined],
])('a folder with %s is in %s', (names, language) => {
  expect(inferLanguage(names.split(' '))).toBe(language);
});

test('a file is deployed, called, updated, rolled back and deleted', async () => {
  const { namespace, cli } = await newTenant();
  const path = writeFiles({
    'hello.js': answering('"one"'),
    'echo.js': `export default ({ request: { method, url, headers, body } }) =>
      ({ status: 418, body: [method, url, headers['x-a'], body] });`,
    'broken.js': '\nexport default (]',
    'other.py': 'def main(): pass',
    'notes.txt': 'Not code',
  });
  const url = `${server.routerUrl}/${namespace}/hi`;
  const settings = '--public --route /hi --methods get,post --timeout 7 --ttl 2h'.split(' ');
  expect(await cli.ok('fn', 'deploy', path('hello.js'), ...settings)).toBe(`${url}\n`);
  expect(await call(url, { method: 'POST' })).toEqual({ status: 200, body: 'one' });

  const deploy = (file: string) => cli.run('fn', 'deploy', path(file), '--name', 'hello');
  expect(await deploy('broken.js')).toEqual(failure(1, `${path('broken.js')}:2:17: Unexpected token`));
  expect(await deploy('other.py')).toEqual(failure(1, 'hello is a nodejs function, and this is python.'));
  expect(await deploy('absent.js')).toEqual(failure(1, 'absent.js: it does not exist.'));
  expect(await cli.run('fn', 'deploy', path('notes.txt'))).toEqual(failure(2, 'Cannot tell the language'));

  expect(await deploy('echo.js')).toMatchObject({ code: 0, stderr: expect.stringContaining('revision 2') });
  expect(await cli.json('fn', 'get', 'hello')).toMatchObject({
    url,
    tenantUrl: `http://${namespace}.localhost:${new URL(url).port}/hi`,
    timeoutSeconds: 7,
    expiresAt: expect.any(String),
  });
  expect(
    await cli.fed('{"n":1}', 'fn', 'invoke', 'hello', '/x?y', '-X', 'put', '-H', 'X-A: b', '-d', '@-'),
  ).toEqual({
    code: 1,
    stdout: '["PUT","/x?y","b",{"n":1}]',
    stderr: 'tenantry: hello answered 418.\n',
  });

  expect(await cli.ok('fn', 'rollback', 'hello')).toBe('hello is back at revision 1.\n');
  expect((await call(url)).body).toBe('one');
  expect(await cli.ok('fn', 'list')).toMatch(/\nhello +nodejs +READY +1 +public +http/);
  await cli.ok('fn', 'delete', 'hello');
  expect(await cli.run('fn', 'logs', 'hello')).toEqual(
    failure(3, `no function named "hello" in ${namespace}`),
  );
});

test('code that does not load fails its deploy, by its own name and line, and harms nothing', async () => {
  const path = writeFiles({
    'good.js': answering('1'),
    'bad.js': '\nimport x from "./missing.js";\nexport default x;',
  });
  const cli = (await newTenant()).cli.with({}, { cwd: path('') });
  const deploy = (...more: string[]) => cli.run('fn', 'deploy', '--name', 'f', ...more);
  expect(await deploy('bad.js')).toEqual(failure(1, '(bad.js:2)\nf was not created.'));
  expect(await cli.json('fn', 'list')).toEqual([]);

  await deploy('good.js');
  expect(await deploy('bad.js')).toEqual(failure(1, '(bad.js:2)\nCalls still go to revision 1.'));
  expect(await deploy('good.js', '-e', 'DEBUG=1')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Its code has not changed.'),
  });
  expect(await cli.ok('fn', 'get', 'f')).toMatch(
    /\n {2}2 .* FAILED +Revision 2 failed to load.*\n {2}1 .* SERVING/,
  );
  expect(await deploy('bad.js', '--no-check')).toMatchObject({ code: 0 });
});

test('a canary is started, given another share, aborted and promoted', async () => {
  const path = writeFiles({ 'one.js': answering('1'), 'two.js': answering('2') });
  const { cli } = await newTenant();
  const deploy = (file: string, ...more: string[]) =>
    cli.run('fn', 'deploy', path(file), '--name', 'f', ...more);
  await deploy('one.js');
  expect(await deploy('two.js', '--step', '10')).toEqual(failure(2, 'need --canary'));
  await deploy(
    'two.js',
    '--canary',
    '20%',
    '--step',
    '30',
    '--step-every',
    '5m',
    '--max-errors',
    '1',
    '--min-calls',
    '7',
  );
  expect((await cli.json('fn', 'get', 'f')).canary).toEqual({
    revision: 2,
    percent: 20,
    stepPercent: 30,
    stepSeconds: 300,
    maxErrorPercent: 1,
    minCalls: 7,
  });
  expect(await cli.ok('fn', 'promote', 'f', '--to', '50')).toBe('Revision 2 of f has 50% of the calls.\n');
  expect(await cli.ok('fn', 'abort', 'f')).toBe('Revision 1 of f has all the calls again.\n');
  await deploy('two.js', '--canary', '1');
  for (const verb of ['promote', 'abort'])
    expect(await cli.run('fn', verb, 'f', '--expect-revision', '2')).toEqual(failure(1, 'revision 3'));
  expect(await cli.ok('fn', 'promote', 'f', '--expect-revision', '3')).toBe(
    'Revision 3 of f has taken over.\n',
  );
  expect(await cli.ok('fn', 'invoke', 'f')).toBe('2');
});

test('bytes that are no text go to a function and come back as they are', async () => {
  const echo = 'module.exports = async ({ request }) => ({ status: 200, body: request.body });';
  const bytes = Buffer.from([0xff, 0, 0x80]);
  const path = writeFiles({ 'echo.js': echo, 'in.bin': bytes });
  const { cli } = await newTenant();
  await cli.ok('fn', 'deploy', path('echo.js'));
  const invoke = ['fn', 'invoke', 'echo', '--data-binary', path('in.bin')];
  const { child, ended } = cli.spawn(...invoke);
  const [[printed]] = await Promise.all([once(child.stdout.setEncoding('hex'), 'data'), ended]);
  expect(printed).toBe('ff0080');
  expect((await cli.json(...invoke)).bodyBase64).toBe('/wCA');
  expect((await cli.with({}, { isTTY: true }).run(...invoke)).stderr).toContain('3 bytes that are not text');
});

test('every route of a function is listed, and a public one keeps it from being called private', async () => {
  const path = writeFiles({ 'a.js': answering('1') });
  const { namespace, cli } = await newTenant();
  await cli.ok('fn', 'deploy', path('a.js'));
  await server.admin.change(op.CreateHttpTriggerDocument, {
    namespace,
    name: 'door',
    public: true,
    functions: [{ name: 'a' }],
  });
  expect(await cli.ok('fn', 'get', 'a')).toMatch(
    /Access +public.*\n {2}a-route +private .*\/fn\/.*\n {2}door +public /s,
  );
  expect(await cli.run('fn', 'deploy', path('a.js'), '--private')).toEqual(
    failure(1, 'the HTTP trigger "door"'),
  );
});

test('files are found from the current folder, and read as their byte order mark says', async () => {
  const marked = (text: string, encoding: BufferEncoding) => Buffer.from(`\ufeff${text}`, encoding);
  const path = writeFiles({
    'echo/index.js': marked(answering('"café " + context.request.body.n'), 'utf16le'),
    'echo/body.json': marked('{"n":1}', 'utf8'),
    'echo/latin.js': Buffer.from(answering('"café"'), 'latin1'),
  });
  const cli = (await newTenant()).cli.with({}, { cwd: path('echo') });
  await cli.ok('fn', 'deploy', 'index.js');
  expect(await cli.ok('fn', 'invoke', 'echo', '-d', '@body.json')).toBe('café 1');
  expect(await cli.run('fn', 'deploy', 'latin.js')).toEqual(
    failure(1, 'latin.js is not UTF-8 text. Save it as UTF-8. If it declares another encoding'),
  );
  const argument = Buffer.from('key=café', 'latin1').toString();
  expect(await cli.run('config', 'set', 'menu', argument)).toEqual(
    failure(2, 'An argument is not UTF-8 text.'),
  );
});

test('a build is shown, and one that fails leaves the previous revision serving', async () => {
  const { cli } = await newTenant();
  const archive = (script: string, answer: string) =>
    Buffer.from(builtBy(script, answering(answer)).archiveBase64, 'base64');
  const path = writeFiles({
    'good.zip': archive('console.log("compiling")', '"good"'),
    'bad.zip': archive('console.log("out of luck"); process.exit(1)', '"bad"'),
  });
  const good = await cli.run('fn', 'deploy', path('good.zip'));
  expect(good).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/Building.*compiling.*Created good/s),
  });
  const bad = await cli.run('fn', 'deploy', path('bad.zip'), '--name', 'good');
  expect(bad).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/out of luck.*still go to revision 1/s),
  });
  expect(await cli.ok('fn', 'invoke', 'good')).toBe('good');
});

test('a folder is deployed without its secrets, and again on each save', async () => {
  const { namespace, cli } = await newTenant();
  const path = writeFiles({
    'shop/index.js': answering('require("node:fs").readdirSync(__dirname).sort()'),
    'shop/lib/word.js': '',
    'shop/.env': 'KEY=secret',
    'shop/.git/config': '',
    'shop/state/lock': '',
    'shop/state/admin-token': 'secret',
  });
  const watch = cli.start('fn', 'deploy', path('shop'), '--public', '--watch');
  const answer = async () => (await call(`${server.routerUrl}/${namespace}/shop`)).body;
  await expect.poll(answer).toBe('index.js,lib');

  writeFileSync(path('shop/index.js'), 'module.exports = (');
  await expect.poll(() => watch.stderr).toContain('Nothing was deployed.');
  expect(await answer()).toBe('index.js,lib');
  writeFileSync(path('next'), answering('"saved by renaming"'));
  renameSync(path('next'), path('shop/index.js'));
  await expect.poll(answer).toBe('saved by renaming');
  expect(await watch.interrupt()).toBe(130);
});

test('variables, secrets, config maps and a schedule reach a function', async () => {
  const { namespace, cli } = await newTenant();
  const path = writeFiles({
    'report.js': `const { env } = process;
      const read = (path) => require('node:fs').readFileSync(path, 'utf8');
      module.exports = async () => ({ status: 200, body: [
        env.STAGE,
        read(env.TENANTRY_SECRETS_DIR + '/${namespace}/db/password'),
        read(env.TENANTRY_SECRETS_DIR + '/${namespace}/db/key'),
        read(env.TENANTRY_CONFIGS_DIR + '/${namespace}/shop/query'),
      ] });`,
    key: 'from a file\n',
  });
  const setSecret = (input: string | Buffer) =>
    cli.fed(input, 'secret', 'set', 'db', '--stdin', 'password', '--file', `key=${path('key')}`);
  expect(await setSecret('')).toEqual(failure(1, 'Standard input is empty.'));
  expect(await setSecret(Buffer.from([0xff]))).toEqual(failure(1, 'standard input is not UTF-8 text'));
  expect(await setSecret('hunter2\n')).toMatchObject({
    code: 0,
    stdout: 'The secret db has: key, password.\n',
  });
  await cli.ok('config', 'set', 'shop', 'query=a=b');
  await cli.ok(
    'fn',
    'deploy',
    path('report.js'),
    '-e',
    'STAGE=test',
    '--secrets',
    'db',
    '--config-maps',
    'shop',
  );
  expect(JSON.parse(await cli.ok('fn', 'invoke', 'report'))).toEqual([
    'test',
    'hunter2',
    'from a file\n',
    'a=b',
  ]);
  expect(await cli.ok('secret', 'list')).toMatch(/\ndb +key, password +report/);
  expect(await cli.ok('config', 'get', 'shop')).toBe('query=a=b\n');

  await cli.ok('schedule', 'set', 'often', '--function', 'report', '--cron', '@daily');
  const hourly = await cli.ok(
    'schedule',
    'set',
    'often',
    '--cron',
    'TZ=UTC 0 12 * * ? *',
    '--max-attempts',
    '2',
    '--catch-up',
    '3',
  );
  const runs = hourly.match(/\S+:12:00Z/g).map(Date.parse);
  expect(runs.map((run) => run - runs[0])).toEqual([0, 3_600_000, 7_200_000]);
  const saved = await cli.ok('schedule', 'set', 'often', '--cron', '@every 1s', '--json');
  expect(JSON.parse(saved)).toMatchObject({ maxAttempts: 2, catchUp: 3 });
  await expect.poll(() => cli.ok('schedule', 'list')).toMatch(/\noften +report +@every 1s +200/);
  expect(await cli.ok('schedule', 'history', 'often')).toMatch(/\n\S+Z +SUCCEEDED +\w{29}/);
  await cli.ok('schedule', 'delete', 'often');

  expect(await cli.run('secret', 'delete', 'db')).toEqual(failure(1, 'report'));
  await cli.ok(
    'fn',
    'deploy',
    path('report.js'),
    '--unset-env',
    'STAGE',
    '--secrets',
    '',
    '--config-maps',
    '',
  );
  expect(await cli.json('fn', 'get', 'report')).toMatchObject({
    variables: [],
    secrets: [],
    timeTriggers: [],
  });
  expect(await cli.json('secret', 'delete', 'db')).toEqual({ deletedName: 'db' });
  expect(await cli.json('config', 'delete', 'shop')).toEqual({ deletedName: 'shop' });
});
