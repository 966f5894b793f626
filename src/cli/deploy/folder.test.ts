import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeFiles } from '../../../test/support/cli.ts';
import { listFolder } from './folder.ts';
import { patternFor } from './ignore-file.ts';

type Files = Parameters<typeof writeFiles>[0];

const empty = (names: string): Files => Object.fromEntries(names.split(' ').map((name) => [name, '']));
const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');

/** What is sent, but for the ignore files themselves. */
async function sent(files: Files, folder = '.'): Promise<string> {
  const { entries } = await listFolder(writeFiles(files)(folder));
  return entries.flatMap(({ name }) => (name.endsWith('ignore') ? [] : [name])).join(' ');
}

test.each(['.', 'apps', 'apps/shop'])('%s of a repository holds what git would add', async (folder) => {
  const names =
    'a.log keep.log top.txt build/a build/keep.log docs/a.md docs/in/a.md logs/a logs/keep #a Icon';
  const places = ['', 'apps/', 'apps/shop/', 'apps/shop/lib/'];
  const path = writeFiles({
    ...empty(places.flatMap((place) => names.split(' ').map((name) => place + name)).join(' ')),
    '.gitignore':
      '*.log\n!keep.log\n/top.txt\nbuild/\napps/shop/docs/*.md\n**/logs/*\n!**/logs/keep\nIcon\r\r\n',
    'apps/.gitignore': '# A comment\n\\#a\nshop/top.txt\n',
    'apps/shop/.gitignore': '!/build/\n',
    'apps/shop/lib/.gitignore': '!a.log\nkeep.log\ndocs/**\n',
  });
  const git = (cwd: string, ...args: string[]) =>
    execFileSync('git', args, { cwd, env: { PATH: process.env.PATH }, encoding: 'utf8' });
  git(path('.'), 'init', '--quiet');
  const added = git(path(folder), 'ls-files', '--others', '--exclude-standard').trim().split('\n');
  expect((await listFolder(path(folder))).entries.map(({ name }) => name)).toEqual(added.sort());
});

test('ignore files above the repository, or outside any, are not read', async () => {
  const files = { '.gitignore': 'a', 'shop/a': '' };
  expect(await sent(files, 'shop')).toBe('a');
  expect(await sent({ ...files, ...empty('.git/HEAD shop/.git') }, 'shop')).toBe('a');
});

test.each(['dist', 'dist/', 'dist/*\n!dist/.gitkeep', '/dist/**'])(
  'a folder that is ignored by %j can be deployed or included, and other patterns hold in it',
  async (pattern) => {
    const files = { '.gitignore': `*.pem\n${pattern}`, ...empty('.git/HEAD dist/a dist/in/b dist/key.pem') };
    expect(await sent(files)).toBe('');
    expect(await sent(files, 'dist')).toBe('a in/b');
    expect(await sent({ ...files, '.tenantryignore': '!dist/' })).toBe('dist/a dist/in/b');
  },
);

test.each([
  ['', 'a lib/b'],
  ['lib/\n!*.log', 'a a.log'],
  ['!lib/b.log', 'a lib/b lib/b.log'],
  ['!/out/in/c', 'a lib/b out/in/c'],
  ['!out/**', 'a lib/b out/d out/in/c'],
  ['!out/d\nout/', 'a lib/b'],
  ['!out/.env\n!.aws/config', '.aws/config a lib/b out/.env'],
  ['!*', 'a a.log lib/b lib/b.log out/d out/in/c'],
])('.tenantryignore has the last word with %j', async (rules, expected) => {
  const files = {
    ...empty('a a.log lib/b lib/b.log out/d out/in/c out/.env .aws/config .aws/credentials'),
    '.gitignore': '*.log\nout/\n!.aws/',
    'lib/.gitignore': 'b.log',
  };
  expect(await sent({ ...files, '.tenantryignore': rules })).toBe(expected);
});

test('credentials are left out at any depth, and what only resembles them is sent', async () => {
  const secret =
    '.pypirc .git-credentials keys/id_rsa id_ed25519 auth.json .docker/config.json .kube/config .gnupg/a ' +
    'in/.env.local .config/gcloud/a .bundle/config terraform.tfstate';
  const harmless = '.config/app.json ca.pem composer.json en/auth.json environment.js keys/id_rsa.pub';
  expect(await sent(empty(`${secret} ${harmless}`))).toBe(harmless);
});

test('a virtual environment is told by what it holds, and a data directory is never sent', async () => {
  const path = writeFiles({
    ...empty('py/pyvenv.cfg in/lab/conda-meta/history venv/mine.py state/lock state/admin-token'),
    '.tenantryignore': '!state/\n!state/admin-token',
  });
  symlinkSync(path('py'), path('linked'));
  expect((await listFolder(path('.'))).leftOut).toEqual([
    { path: 'in/lab/', reason: 'virtual environment' },
    { path: 'linked', reason: 'virtual environment' },
    { path: 'py/', reason: 'virtual environment' },
    { path: 'state/', reason: 'data directory' },
  ]);
});

test('installed packages are sent whole or not at all, and lockfiles always', async () => {
  const files = {
    ...empty('node_modules/a/dist/a.js node_modules/tmp/b.js package-lock.json'),
    'node_modules/tmp/.gitignore': '*.js',
  };
  const ignoring = (more: string) => sent({ ...files, '.gitignore': `dist\ntmp\n*.json\n${more}` });
  expect(await ignoring('')).toBe('node_modules/a/dist/a.js node_modules/tmp/b.js package-lock.json');
  expect(await ignoring('node_modules/')).toBe('package-lock.json');
  expect(await ignoring('node_modules/*')).toBe('package-lock.json');
});

test.each([
  ['.npmrc', 'legacy-peer-deps=true\n@a:registry=https://npm.example/\n', true],
  ['.npmrc', `//npm.example/:_authToken=\${TOKEN}\r\n`, true],
  ['.yarnrc.yml', 'nodeLinker: node-modules\n\nyarnPath: .yarn/releases/yarn-4.1.0.cjs\n', true],
  ['.npmrc', '//npm.example/:_authToken=abc', false],
  ['.npmrc', '# _auth=abc', false],
  ['.npmrc', 'registry=https://ann:abc@npm.example/', false],
  ['.npmrc', 'registry=https://npm.example/a1b2c3d4e5f6a7b8c9d0e1/ann/', false],
  ['.npmrc', utf16('\ufeff_authToken=abc'), false],
  ['.yarnrc.yml', 'npmScopes:\n  a:\n    npmAuthIdent: "ann:abc"', false],
])('%s with %j is sent: %s', async (name, text, isSent) => {
  expect(await sent({ [name]: text })).toBe(isSent ? name : '');
});

test("tools' caches are left out, and what a build or an app reads is sent", async () => {
  const caches = '.pytest_cache/a .mypy_cache/a .turbo/a tsconfig.tsbuildinfo';
  const read = 'pnpm-lock.yaml static/a.css templates/a.html tsconfig.json uv.lock';
  expect(await sent({ ...empty(`${caches} ${read}`), '.gitignore': '*.lock\n*.yaml' })).toBe(read);
});

test.each([
  [
    'that a build will install afresh',
    { main: 'dist/a.js', scripts: { build: 'tsc' } },
    'src/index.ts',
    false,
  ],
  ['beside what was built with them', { main: 'dist/a.js', scripts: { build: 'tsc' } }, 'dist/a.js', true],
  ["that are tools for another language's assets", { devDependencies: { a: '1' } }, 'manage.py', false],
  ['that another language may serve', { dependencies: { a: '1' } }, 'manage.py', true],
])('packages %s', async (_, manifest, file, areSent) => {
  const files = { 'package.json': JSON.stringify(manifest), ...empty(`${file} node_modules/a/a.js`) };
  expect((await sent(files)).includes('node_modules')).toBe(areSent);
  expect(await sent({ ...files, '.tenantryignore': '!/node_modules/' })).toContain('node_modules');
});

test.each([
  ['.pnpm/a@1/node_modules/a', true],
  ['../../node_modules/.pnpm/a@1/node_modules/a', false],
])("pnpm's packages, with a link to %s, are sent: %s", async (target, areSent) => {
  const path = writeFiles(empty('index.js package.json node_modules/.pnpm/a@1/node_modules/a/a.js'));
  symlinkSync(target, path('node_modules/a'));
  const { entries } = await listFolder(path('.'));
  expect(entries.some(({ name }) => name === 'node_modules/a')).toBe(areSent);
});

test('an ignored folder is not walked', async () => {
  // Reading this ignore file would fail.
  expect(await sent({ '.gitignore': 'cache/', 'cache/.gitignore': '\0', a: '' })).toBe('a');
});

test.each([
  ['CRLF', 'key.pem\r\ncafé/\r\n'],
  ['carriage returns', 'key.pem\rcafé/\r'],
  ['a byte order mark', '\ufeffkey.pem\ncafé/'],
  ['UTF-16', utf16('\ufeffkey.pem\r\ncafé/\r\n')],
  ['big-endian UTF-16', utf16('\ufeffkey.pem\ncafé/').swap16()],
  ['trailing blanks', 'key.pem  \r\ncafé/\t\n'],
  ['a separate accent', 'key.pem\ncafe\u0301/'],
])('an ignore file with %s means the same', async (_, rules) => {
  for (const name of ['.gitignore', '.tenantryignore'])
    expect(await sent({ ...empty('a key.pem café/b'), [name]: rules })).toBe('a');
});

test.each([
  [Buffer.from('# café\nkey.pem', 'latin1'), '.gitignore is not UTF-8 text. Save it as UTF-8.'],
  [Buffer.concat([Buffer.from('a\n'), utf16('key.pem\r\n')]), '.gitignore has NUL characters'],
])('an ignore file that could be misread is refused (%#)', async (rules, message) => {
  await expect(sent({ '.gitignore': rules })).rejects.toThrow(message);
});

test.each(['[id].js', 'a*b', 'space ', '!#a', 'two\nlines'])(
  'the pattern for %j includes it',
  async (name) => {
    const files = { [name]: '', i: '', aab: '', '.gitignore': '*\n!i' };
    const included = await sent({ ...files, '.tenantryignore': `!${patternFor(name)}\ni` });
    expect(included).toBe(name);
  },
);
