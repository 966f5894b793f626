import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { answering } from '../support/api.ts';
import { Cli, failure, sharedServerAndCli, writeFiles } from '../support/cli.ts';
import { zip } from '../support/zip.ts';

const { newTenant } = sharedServerAndCli();

const listsItsFiles = answering('require("node:fs").readdirSync(__dirname).sort()');

test('credentials and ignored files are not uploaded, and the command says so', async () => {
  const { cli } = await newTenant();
  const secrets = ['.npmrc', '.netrc', '.ssh/id_rsa', '.aws/credentials', '.envrc', 'key.pem'];
  const path = writeFiles({
    ...Object.fromEntries(secrets.map((name) => [name, 'secret'])),
    '.gitignore': 'key.pem',
    'ca.pem': 'public',
    'index.js': listsItsFiles,
  });
  const { stderr } = await cli.run('fn', 'deploy', path('.'), '--name', 'shop');
  expect(stderr).toContain('Left out as credentials: .aws/, .envrc, .netrc, .npmrc, .ssh/\n');
  expect(stderr).toContain('Left out by .gitignore: key.pem\n');
  expect(await cli.ok('fn', 'invoke', 'shop')).toBe('.gitignore,ca.pem,index.js');
});

test('a virtual environment is left out, with its link to the interpreter', async () => {
  const { cli } = await newTenant();
  const path = writeFiles({
    'main.py': 'import os\ndef main(): return str("venv" in os.listdir(os.path.dirname(__file__)))',
    'venv/pyvenv.cfg': 'home = /usr/bin',
  });
  mkdirSync(path('venv/bin'));
  symlinkSync('/usr/bin/python3', path('venv/bin/python'));
  const { stderr } = await cli.run('fn', 'deploy', path('.'), '--name', 'shop');
  expect(stderr).toContain('Left out as virtual environments: venv/\n');
  expect(await cli.ok('fn', 'invoke', 'shop')).toBe('False');
});

test('the server installs ignored packages', async () => {
  const { cli } = await newTenant();
  const path = writeFiles({
    '.gitignore': 'node_modules',
    'package.json': '{"dependencies":{"word":"file:word"}}',
    'word/package.json': '{"name":"word","version":"1.0.0"}',
    'word/index.js': 'module.exports = "installed"',
    'node_modules/word/index.js': 'module.exports = "sent"',
    'index.js': answering('require("word")'),
  });
  await cli.ok('fn', 'deploy', path('.'), '--name', 'shop');
  expect(await cli.ok('fn', 'invoke', 'shop')).toBe('installed');
});

test("an update stops if the function's own entrypoint is ignored, and changes nothing", async () => {
  const { cli } = await newTenant();
  const path = writeFiles({ 'index.js': '', 'dist/app.js': answering('"one"') });
  const deploy = ['fn', 'deploy', path('.'), '--name', 'shop'];
  await cli.ok(...deploy, '--entrypoint', 'dist/app');
  writeFileSync(path('.gitignore'), 'dist/');
  expect(await cli.run(...deploy)).toEqual(failure(1, `${path('.tenantryignore')}:\n  !/dist/\n`));
  writeFileSync(path('.tenantryignore'), '!/dist/');
  expect(await cli.json(...deploy)).toMatchObject({ revision: 2 });
  expect(await cli.ok('fn', 'invoke', 'shop')).toBe('one');
});

test('code that loads an ignored file does not replace code that works', async () => {
  const { cli } = await newTenant();
  const path = writeFiles({
    'index.js': `const word = require('./word.json');${answering('word')}`,
    'word.json': '"one"',
  });
  const deploy = ['fn', 'deploy', path('.'), '--name', 'shop'];
  await cli.ok(...deploy);
  writeFileSync(path('.gitignore'), 'word.json');
  expect(await cli.run(...deploy)).toEqual(failure(1, 'word.json\nTo send one of these, add the line'));
  expect(await cli.ok('fn', 'invoke', 'shop')).toBe('one');
});

test('--watch follows the ignore files, and not what they leave out', async () => {
  const { cli } = await newTenant();
  const path = writeFiles({
    '.git/HEAD': '',
    '.gitignore': '*.log',
    'shop/index.js': listsItsFiles,
    'shop/a.log': '',
  });
  const watch = cli.start('fn', 'deploy', path('shop'), '--watch');
  const rounds = () => watch.stderr.match(/Watching/g)?.length;
  await expect.poll(rounds).toBe(1);

  // A second watch shows that enough time has passed for the first to have seen the changes.
  const clock = writeFiles({ 'clock.js': answering('1') })('clock.js');
  const other = cli.start('fn', 'deploy', clock, '--watch');
  await expect.poll(() => other.stderr).toContain('Watching');
  for (const name of ['shop/a.log', 'shop/.env']) writeFileSync(path(name), 'changed');
  writeFileSync(clock, answering('2'));
  await expect.poll(() => other.stderr).toContain('Updated clock');
  expect(watch.stderr.match(/Deploying/g)).toHaveLength(1);

  writeFileSync(path('.gitignore'), Buffer.from([0xe9]));
  await expect.poll(rounds).toBe(2);
  expect(watch.stderr).toContain('.gitignore is not UTF-8 text.');
  writeFileSync(path('.gitignore'), '');
  await expect.poll(rounds).toBe(3);
  expect(await cli.ok('fn', 'invoke', 'shop')).toBe('a.log,index.js');
});

test('--dry-run lists a folder, a file or a zip, with no server or tenant', async () => {
  const cwd = writeFiles({
    'shop/index.js': '',
    'shop/.gitignore': '*.log',
    'shop/logs/in/a.log': '',
    'shop/.env': '',
    'shop.zip': zip({ 'main.py': '', '.env': '' }),
  })('.');
  const cli = new Cli().with({}, { cwd });
  expect(await cli.ok('fn', 'deploy', 'shop', '--dry-run')).toBe('.gitignore\nindex.js\n');
  expect(await cli.json('fn', 'deploy', 'shop', '--dry-run')).toEqual({
    files: ['.gitignore', 'index.js'],
    leftOut: [
      { path: '.env', reason: 'credentials' },
      { path: 'logs/', reason: '.gitignore' },
    ],
  });
  expect(await cli.ok('fn', 'deploy', 'shop/index.js', '--dry-run')).toBe('index.js\n');
  expect(await cli.json('fn', 'deploy', 'shop.zip', '--dry-run')).toEqual({
    files: ['.env', 'main.py'],
    leftOut: [],
  });
  expect(await cli.run('fn', 'deploy', 'shop', '--dry-run', '--watch')).toEqual(
    failure(2, 'cannot be used with'),
  );
});

test('names stay text, and a deploy names only a few', async () => {
  const { cli } = await newTenant();
  const logs = Array.from({ length: 20 }, (_, index) => [`${index}.log`, '']);
  const path = writeFiles({
    ...Object.fromEntries(logs),
    '\x1b[2J\n.log': '',
    'a\x1b[31m\n\u202e.txt': '',
    '.gitignore': '*.log',
    'index.js': answering('1'),
  });
  expect(await cli.ok('fn', 'deploy', path('.'), '--dry-run')).toBe(
    '.gitignore\n"a\\u001b[31m\\n\\u202e.txt"\nindex.js\n',
  );
  writeFileSync(path('.tenantryignore'), '*.txt');
  const { stderr } = await cli.run('fn', 'deploy', path('.'), '--name', 'shop');
  expect(stderr).toMatch(/by \.gitignore: "\\u001b\[2J\\n\.log", (\d+\.log, ){6}\d+\.log and 13 more\n/);
});
