import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { temporaryDirectory } from '../../test/support/backend.ts';
import { link, type ZipEntry, zip } from '../../test/support/zip.ts';
import { defaultUnzipLimits as limits } from '../storage/zip/unzip.ts';
import { readZip } from '../storage/zip/zip-reader.ts';
import { CodeTree } from './code-tree.ts';
import { needsBuild } from './needs-build.ts';

/** An object stands for its JSON. */
type Files = Record<string, string | object>;

function withTree<T>(files: Files, more: ZipEntry[], use: (tree: CodeTree) => Promise<T>): Promise<T> {
  const path = join(temporaryDirectory(), 'code.zip');
  const entries = Object.entries(files).map(([name, content]) => ({
    name,
    content: typeof content === 'string' ? content : JSON.stringify(content),
  }));
  writeFileSync(path, zip([...entries, ...more]));
  return readZip(path, limits, async (reader) => use(await CodeTree.of(reader, limits)));
}
const asks = (language, files: Files, { more = [], style = undefined, entrypoint = undefined } = {}) =>
  withTree(files, more, (tree) => needsBuild(tree, language, style, entrypoint));

describe('Node.js', () => {
  const wants = (dependencies: object, more?: object) => ({ 'package.json': { dependencies, ...more } });
  const has = (name: string, version: string, more?: object) => ({
    [`node_modules/${name}/package.json`]: { name, version, ...more },
  });
  const locks = (name: string, version: string, padding = '') => ({
    'package-lock.json': { padding, packages: { [`node_modules/${name}`]: { version } } },
  });
  const ms = { ...wants({ ms: '^2.0.0' }), ...has('ms', '2.0.0') };
  const debug = { ...wants({ debug: '4' }), ...has('debug', '4.0.0', { dependencies: { ms: '2' } }) };
  const yarnLock = { 'yarn.lock': 'ms@^2.0.0:\r\n  version "2.1.3"\r\n' };

  test.each([
    ['a version in its range', ms, false],
    ['an old version under a pin', { ...ms, ...wants({ ms: '2.1.3' }) }, true],
    ['one of two dependencies', { ...ms, ...wants({ ms: '2', other: '1' }) }, true],
    ['an alias of the right version', { ...ms, ...wants({ ms: 'npm:@a/b@2' }) }, false],
    ['an alias of another version', { ...ms, ...wants({ ms: 'npm:@a/b@3' }) }, true],
    ['a package from Git', { ...ms, ...wants({ ms: 'github:a/b' }) }, false],
    [
      'no optional package',
      { ...ms, ...wants({ ms: '2' }, { optionalDependencies: { fsevents: '2' } }) },
      false,
    ],
    ['the locked version', { ...ms, ...locks('ms', '2.0.0') }, false],
    [
      'the locked version of a large lockfile',
      { ...ms, ...locks('ms', '2.0.0', ' '.repeat(2 ** 21)) },
      false,
    ],
    ['another version than the locked one', { ...ms, ...locks('ms', '2.1.3') }, true],
    [
      'another than in the first format',
      {
        ...ms,
        'npm-shrinkwrap.json': { dependencies: { a: { dependencies: { ms: { version: '2.1.3' } } } } },
      },
      true,
    ],
    ['another than in an old pnpm-lock.yaml', { ...ms, 'pnpm-lock.yaml': 'packages:\n  /ms/2.1.3:\n' }, true],
    ['another than in yarn.lock', { ...ms, ...yarnLock }, true],
    [
      'another than in a lockfile that is not used',
      {
        ...ms,
        ...yarnLock,
        ...locks('ms', '2.0.0'),
        ...wants({ ms: '2' }, { packageManager: 'npm@11.0.0' }),
      },
      false,
    ],
    ['no indirect dependency', debug, true],
    ['an overridden indirect dependency', { ...debug, ...has('ms', '3.0.0') }, false],
    [
      'an indirect dependency that is not the locked one',
      { ...debug, ...has('ms', '2.0.0'), ...locks('ms', '2.1.3') },
      true,
    ],
    ['workspaces that are not linked', { 'package.json': { workspaces: ['a'] } }, true],
    [
      'TypeScript alone',
      { 'src/index.ts': '', 'package.json': { devDependencies: { typescript: '5' } } },
      false,
    ],
  ])('a zip with %s', async (_title, files, expected) => {
    expect(await asks('nodejs', files)).toBe(expected);
  });

  test('links that go round are no package', async () => {
    const more = [link('node_modules/a', 'b'), link('node_modules/b', 'a')];
    expect(await asks('nodejs', wants({ a: '1' }), { more })).toBe(true);
  });

  const later = (name: string) => [{ name, day: 2 }];
  const dist = { 'dist/index.js': '', 'src/index.ts': '' };
  test.each([
    ['no output', { 'src/index.ts': '' }, {}, true],
    ['no output, and a stray script', { 'src/index.ts': '', 'eslint.config.mjs': '' }, {}, true],
    ['its output', dist, {}, false],
    ['output that is older than a source', dist, { more: later('src/other.ts') }, true],
    ['output that is older than a source beside it', dist, { more: later('dist/other.ts') }, true],
    ['output that took a while to write', dist, { more: later('dist/other.js') }, false],
    ['a newer README', dist, { more: later('README.md') }, false],
    ['no output for the entrypoint', dist, { entrypoint: 'dist/other.handler' }, true],
    ['TypeScript for the entrypoint', dist, { entrypoint: 'src/index.handler' }, true],
    ['output for the entrypoint alone', { 'out/a.js': '' }, { entrypoint: 'out/a.handler' }, false],
  ])('a build script and %s', async (_title, files, options, expected) => {
    const manifest = { main: './dist/index.js', scripts: { build: 'tsc' } };
    expect(await asks('nodejs', { 'package.json': manifest, ...files }, options)).toBe(expected);
  });

  test('only so many manifests of a very large zip are read', async () => {
    const chain = Array.from({ length: 25_000 }, (_, at) => ({
      name: `node_modules/p${at}/package.json`,
      content: JSON.stringify({ dependencies: { [`p${at + 1}`]: '1' } }),
      method: 0,
    }));
    await withTree(wants({ p0: '1' }), chain, async (tree) => {
      const read = vi.spyOn(tree, 'read');
      expect(await needsBuild(tree, 'nodejs')).toBe(false);
      expect(read.mock.calls.length).toBeLessThan(20_010);
    });
  });
});

describe('Python', () => {
  const has = (...names: string[]) =>
    Object.fromEntries(names.map((name) => [`${name}.dist-info/RECORD`, '']));
  const project = { 'pyproject.toml': '[project]\ndependencies = [\n  "Flask>=3",\n]' };

  test.each([
    ['My.Lib', false],
    ['my-lib[extra] == 1.10.0  # pinned', false],
    ['my_lib==1.10 \\\n  --hash=sha256:00', false],
    ['my-lib==1.9', true],
    ['my-lib>=1.9,<2', false],
    ['my-lib (>1.10)', true],
    ['my-lib~=1.2', false],
    ['my-lib~=1.2.0', true],
    ['my-lib==1.*', false],
    ['my-lib!=1.10.*', true],
    ['my-lib==1.10rc1', true],
    ['my-lib @ https://example.test/a.whl', false],
    ['--index-url https://example.test\nmy-lib', false],
    ['my-lib\nother', true],
    ['my-lib\ncolorama; sys_platform == "win32"', false],
    ['my-lib\n-e ./libs/shared', true],
    ['./libs/shared', true],
    ['-r more/base.txt', true],
  ])('my_lib 1.10.0 under %j', async (requirements, expected) => {
    const files = { 'requirements.txt': requirements, 'more/base.txt': 'my-lib>2', ...has('my_lib-1.10.0') };
    expect(await asks('python', files)).toBe(expected);
  });

  test.each([
    ['dependencies in pyproject.toml', project, true],
    ['those, shipped', { ...project, ...has('flask-3.1.0') }, false],
    ['those, too old', { ...project, ...has('flask-2.3.0') }, true],
    [
      'those, not as locked',
      { ...project, ...has('flask-3.1.0'), 'uv.lock': '[[package]]\nname = "flask"\nversion = "3.0.0"' },
      true,
    ],
    ['only settings in pyproject.toml', { 'pyproject.toml': '[tool.ruff]\nline-length = 99' }, false],
    ['dynamic dependencies', { 'pyproject.toml': '[project]\ndynamic = ["dependencies"]' }, true],
    ['dependencies in a Pipfile', { Pipfile: '[packages]\nflask = "*"' }, true],
    ['only development packages in a Pipfile', { Pipfile: '[dev-packages]\npytest = "*"' }, false],
    [
      'what its Pipfile names',
      { Pipfile: '[packages]\nFlask = "*"', 'flask-3.0.dist-info/RECORD': '' },
      false,
    ],
    ['dependencies in setup.py', { 'setup.py': 'setup(install_requires=["flask"])' }, true],
  ])('a zip with %s', async (_title, files, expected) => {
    expect(await asks('python', files)).toBe(expected);
  });

  test('an app is built unless it ships all of its server', async () => {
    const app = (...names: string[]) => asks('python', { 'main.py': '', ...has(...names) }, { style: 'app' });
    expect([await app(), await app('uvicorn-0.35.0', 'wsproto-1.2.0')]).toEqual([true, true]);
    for (const sockets of ['wsproto-1.2.0', 'websockets-15.0'])
      expect(await app('uvicorn-0.35.0', 'a2wsgi-1.10.10', sockets)).toBe(false);
  });

  test('a pyproject.toml that is no TOML is refused', async () => {
    await expect(asks('python', { 'pyproject.toml': '[project]\nname = x' })).rejects.toThrow(
      /pyproject.toml is not valid TOML.*\(line 2\)/,
    );
  });
});

test.each([
  ['1.16.0-x86_64-linux', false],
  ['1.15.2', true],
])('Ruby: a gem that is locked at 1.16.0 and shipped at %s', async (version, expected) => {
  const files = {
    Gemfile: "gem 'oauth-2fa'",
    'Gemfile.lock': 'GEM\n  specs:\n    oauth-2fa (1.16.0-arm64-darwin)\n    rspec (3.0.0)\n',
    [`vendor/bundle/ruby/3.3.0/specifications/oauth-2fa-${version}.gemspec`]: '',
  };
  expect(await asks('ruby', files)).toBe(expected);
});

test.each([
  [[{ name: 'psr/log', version: '3.0.2' }], false],
  [[{ name: 'psr/log', version: '3.0.0' }], true],
  [[], true],
])('PHP: a package that is locked at 3.0.2, and a vendor folder with %j', async (packages, expected) => {
  const files = {
    'composer.json': { require: { 'psr/log': '^3' } },
    'composer.lock': { packages: [{ name: 'psr/log', version: '3.0.2' }], 'packages-dev': [{ name: 'a/b' }] },
    'vendor/autoload.php': '',
    'vendor/composer/installed.json': { packages },
  };
  expect(await asks('php', files)).toBe(expected);
});
