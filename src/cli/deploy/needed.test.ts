// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are code for the deploy to read.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Cli, writeFiles } from '../../../test/support/cli.ts';

const node = (manifest: object, more = {}) => ({
  'package.json': JSON.stringify(manifest),
  'index.js': '',
  ...more,
});
const installed = { 'node_modules/a/index.js': '' };
const dependencies = { a: '^1.0.0' };
const devDependencies = { tool: '^1.0.0' };
const ignored = 'node_modules/\nvendor/\ndist/\nout/*\nmain.py\n*.so\n*.gen.go\n';

const credential = '//x/:_authToken=x';

const dryRun = (folder: string, ...args: string[]) =>
  new Cli().run('fn', 'deploy', folder, '--dry-run', ...args);
const advisedIn = (stderr: string): string[] => stderr.match(/(?<=^ {2})!.*/gm) ?? [];

test.each<[string, Record<string, string>, string, ...string[]]>([
  ['a built main', { 'package.json': '{"main":"dist/app"}', 'dist/app.js': '' }, '!/dist/'],
  ['exports', node({ exports: { '.': { import: './out/a.js' } } }, { 'out/a.js': '' }), '!/out/**'],
  ['a given entrypoint', node({}, { 'dist/a.js': '' }), '!/dist/', '--entrypoint', 'dist/a.run'],
  ['an inferred entrypoint', { 'main.py': 'def main(): pass', 'other.py': '' }, '!/main.py'],
  [
    'a file that is loaded during a call',
    {
      'index.js': "require('./lib/a')",
      'lib/a.js': 'exports.later = () => import("../dist/b.js")',
      'dist/b.js': '',
    },
    '!/dist/',
  ],
  ...(
    [
      ['index.js', "read('out/a.csv')"],
      ['index.js', "read(join(__dirname, 'out', name))"],
      ['index.js', 'read(`${__dirname}/out/${name}.csv`)'],
      ['index.js', "/* don't cache */ read('out/a.csv')"],
      ['app.py', "def main(): importlib.import_module('out.tables')"],
      ['index.js', "execSync('sort < out/a.csv | head')"],
      ['app.py', 'def main(): open(f"out/{name}.csv")'],
      ['app.py', 'def main():\n    from out import tables'],
      ['a.rb', "def handler = File.read(File.join(__dir__, 'out', 'a.csv'))"],
      ['index.php', "<?php readfile(__DIR__ . '/out/a.csv');"],
    ] as const
  ).map(([name, code]): [string, Record<string, string>, string] => [
    code,
    { [name]: code, 'out/a.csv': '', 'out/tables.py': '' },
    '!/out/**',
  ]),
  [
    'what a Python module reads',
    {
      'app.py': 'import lib.a\ndef main(): pass',
      'lib/a.py': 'from . import b',
      'lib/b.py': 'load("c.so")',
      'lib/c.so': '',
    },
    '!/lib/c.so',
  ],
  ['a path with a blank', { 'index.js': 'load(`${name}.so`)', 'a.so': '' }, '!/a.so'],
  [
    'a folder that is listed',
    { 'index.js': "list('plugins')", 'plugins/a.txt': '', 'plugins/b.so': '' },
    '!/plugins/b.so',
  ],
  ['generated Go', { 'a.go': '', 'b.gen.go': '' }, '!/b.gen.go'],
  ['packages that nothing names', { 'index.js': '', ...installed }, '!/node_modules/'],
  [
    'packages beside the entry file',
    { 'package.json': '{"main":"app/a.js"}', 'app/a.js': '', 'app/node_modules/a/a.js': '' },
    '!/app/node_modules/',
  ],
  ['a workspace package', node({ dependencies: { a: 'workspace:*' } }, installed), '!/node_modules/'],
  ['a package from outside', node({ dependencies: { a: 'file:../a' } }, installed), '!/node_modules/'],
  [
    'a local package',
    node({ dependencies: { a: 'file:vendor/a.tgz' } }, { 'vendor/a.tgz': '' }),
    '!/vendor/',
  ],
  ["Bun's versions", node({ dependencies }, { ...installed, 'bun.lock': '' }), '!/node_modules/'],
  ['a private registry', node({ dependencies }, { '.npmrc': credential }), '!/.npmrc'],
  ["Yarn's private registry", node({ dependencies }, { '.yarnrc.yml': 'npmAuthToken: x' }), '!/.yarnrc.yml'],
  [
    'data that a build script does not make',
    node({ scripts: { build: 'tool' } }, { 'index.js': "read('./a.so')", 'a.so': '' }),
    '!/a.so',
  ],
  [
    "Composer's autoloader",
    { 'index.php': '', 'composer.json': '{}', 'vendor/autoload.php': '' },
    '!/vendor/',
  ],
  [
    "Composer's credentials",
    { 'index.php': '', 'composer.json': '{"require":{"a/b":"*"}}', 'auth.json': '' },
    '!/auth.json',
  ],
  [
    'a gem from outside',
    { 'a.rb': '', Gemfile: "gem 'a', path: '../a'", 'vendor/bundle/a': '' },
    '!/vendor/',
  ],
  [
    'a module from outside',
    { 'a.go': '', 'go.mod': 'replace a => ../a', 'vendor/modules.txt': '' },
    '!/vendor/',
  ],
  ['a local wheel', { 'a.py': '', 'requirements.txt': 'dist/a.whl', 'dist/a.whl': '' }, '!/dist/'],
  [
    'part of a pip package',
    { 'a.py': '', 'b.dist-info/RECORD': 'b/c.so,,\n', 'b/c.so': '', 'b/d.py': '' },
    '!/b/c.so',
  ],
])('a deploy stops for %s, and either line that it advises mends that', async (_, files, line, ...args) => {
  const path = writeFiles({ ...files, '.gitignore': ignored });
  const { code, stderr } = await dryRun(path('.'), ...args);
  expect({ code, advised: advisedIn(stderr) }).toEqual({ code: 1, advised: [line] });
  for (const rule of [line, line.slice(1)]) {
    writeFileSync(path('.tenantryignore'), rule);
    expect(await dryRun(path('.'), ...args)).toMatchObject({ code: 0 });
  }
});

test.each<[string, Record<string, string>]>([
  ['npm installs', node({ dependencies }, { ...installed, '.npmrc': 'save-exact=true' })],
  ['pnpm installs', node({ dependencies }, { ...installed, 'pnpm-lock.yaml': '' })],
  ['a workspace installs', node({ workspaces: ['*'], dependencies: { a: 'workspace:*' } }, installed)],
  [
    'an install script uses',
    node({ dependencies, devDependencies, scripts: { prepare: 'tool' } }, installed),
  ],
  [
    'a build script makes',
    node(
      { main: 'dist/a.js', scripts: { build: 'tool' } },
      { 'index.js': "static('dist')", 'dist/a.js': '' },
    ),
  ],
  ['only development uses', node({ devDependencies }, installed)],
  ['only TypeScript reads', node({ exports: { types: './dist/a.d.ts' } }, { 'dist/a.d.ts': '' })],
  [
    'Composer installs',
    {
      'index.php': "<?php require './vendor/autoload.php';",
      'composer.json': '{"require":{"a/b":"*"}}',
      'vendor/autoload.php': '',
    },
  ],
  [
    'only a tool names',
    { 'index.js': 'reply(`${a} ${b}`, "/", ".")', 'lint.config.js': "['dist']", 'dist/a.js': '' },
  ],
  ['Bundler installs', { 'a.rb': '', Gemfile: "gem 'a'", 'vendor/bundle/a': '' }],
  ['Go downloads', { 'a.go': '', 'go.mod': 'module a', 'vendor/modules.txt': '' }],
])('what %s is left out', async (_, files) => {
  const path = writeFiles({ ...files, '.gitignore': ignored });
  expect(await dryRun(path('.'))).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/Left out by .gitignore: (node_modules|vendor|dist)\/\n/),
  });
});

test.each([
  ['index.js', "writeFileSync('/tmp/out.txt'); writeFileSync(`/tmp/${id}.txt`); appendFileSync('debug.log')"],
  ['index.js', "if (request.path === '/logs') reply({ 'coverage': 1 }) // see 'coverage/a' and `logs`"],
  ['app.py', "def main():\n    boto3.client('logs')  # open('tmp/a')\n    return {'coverage': 0.9}"],
  ['a.rb', "def handler = { 'logs' => 1 }"],
  ['a.go', 'func Handler(w http.ResponseWriter) { w.Header().Set("X-App", "tmp") }'],
])('a word, a route, a comment or a log stops no deploy: %s with %s', async (name, code) => {
  const litter = { 'tmp/a': '', 'tmp/out.txt': '', 'logs/a': '', 'coverage/a': '', 'debug.log': '' };
  const path = writeFiles({ [name]: code, ...litter, '.gitignore': 'tmp\nlogs\ncoverage\n*.log' });
  expect(await dryRun(path('.'))).toMatchObject({ code: 0 });
});

test("a linked package is not replaced by the registry's, and a link does not lose its target", async () => {
  const path = writeFiles({ ...node({ dependencies }), '.gitignore': ignored, 'dist/data': '' });
  mkdirSync(path('node_modules'));
  symlinkSync(writeFiles({ 'index.js': '' })('.'), path('node_modules/a'));
  symlinkSync('dist/data', path('data'));
  expect(advisedIn((await dryRun(path('.'))).stderr)).toEqual(['!/node_modules/', '!/dist/']);
});

test('private packages are asked for, and not the credentials that would install them', async () => {
  const npmrc = { '.npmrc': credential, '.gitignore': ignored };
  const path = writeFiles(node({ dependencies }, { ...installed, ...npmrc }));
  expect(advisedIn((await dryRun(path('.'))).stderr)).toEqual(['!/node_modules/']);
  writeFileSync(path('.tenantryignore'), '!/node_modules/');
  expect(await dryRun(path('.'))).toMatchObject({ code: 0, stdout: expect.not.stringContaining('.npmrc') });
});

test('a build secret stands in for the credentials that are left out', async () => {
  const path = writeFiles(
    node({ dependencies }, { ...installed, '.npmrc': credential, '.gitignore': ignored }),
  );
  expect(await dryRun(path('.'), '--build-secret', 'npm')).toMatchObject({
    code: 0,
    stdout: '.gitignore\nindex.js\npackage.json\n',
  });
});

test("Django's development database stops no deploy", async () => {
  const path = writeFiles({ 'app.py': 'open("db.sqlite3")', 'db.sqlite3': '', '.gitignore': '*.sqlite3' });
  expect(await dryRun(path('.'))).toMatchObject({ code: 0, stdout: '.gitignore\napp.py\n' });
});
