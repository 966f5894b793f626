// Node.js projects, built by the real script with each real package manager. Every lockfile is the tool's own work.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CodeTree } from '../../src/code/code-tree.ts';
import { needsBuild } from '../../src/code/needs-build.ts';
import { defaultUnzipLimits as limits, unzip } from '../../src/storage/zip/unzip.ts';
import { fileOfResult } from '../../src/storage/zip/zip-folder.ts';
import { readZip } from '../../src/storage/zip/zip-reader.ts';
import { runBuildScript, temporaryFolder, writeSource } from '../support/build-script.ts';
import { suiteNeeding } from '../support/needs.ts';
import { packed, published, startRegistry } from '../support/npm-registry.ts';

const run = promisify(execFile);
const token = 'tok_5f1c9a7e3b2d4c68';
const json = JSON.stringify;
const program = (code: string) => `#!/usr/bin/env node\nconst fs = require('fs');\n${code}`;

/** What a developer's lockfile was made from. */
const packages = [
  published({ name: 'ms', version: '2.0.0' }),
  published({ name: 'inner', version: '1.0.0' }),
  published({ name: 'only-for-tools', version: '1.0.0' }),
  published(
    { name: '@acme/client', version: '1.0.0', dependencies: { inner: '^1.0.0' } },
    {
      'index.js': "module.exports = require('./generated') + require('inner');",
    },
  ),
  published(
    { name: 'husky', version: '9.0.0', bin: { husky: 'bin.js' } },
    { 'bin.js': program("console.log('hooks');") },
  ),
  published(
    {
      name: 'compiler',
      version: '1.0.0',
      bin: { compile: 'bin.js' },
      dependencies: { inner: '^1.0.0', 'only-for-tools': '1' },
    },
    {
      'bin.js': program(`require('only-for-tools');
        fs.cpSync('src/index.ts', 'dist/index.js');
        fs.cpSync('src/generated.js', 'node_modules/.client/index.js');
        fs.cpSync('src/generated.js', 'node_modules/@acme/client/generated.js');`),
    },
  ),
];
const later = [published({ name: 'ms', version: '2.1.3' }), published({ name: 'inner', version: '1.5.0' })];

interface Tool {
  readonly title: string;
  readonly spec?: string;
  readonly lockfile: string;
  readonly lock: string[];
}
const pnpm = { lockfile: 'pnpm-lock.yaml', lock: ['pnpm', 'install', '--lockfile-only'] };
const berry = { lockfile: 'yarn.lock', lock: ['yarn', 'install', '--mode=update-lockfile'] };
const tools: Tool[] = [
  {
    title: 'npm',
    lockfile: 'package-lock.json',
    lock: ['npm', 'install', '--package-lock-only', '--ignore-scripts'],
  },
  { title: 'pnpm', spec: 'pnpm@10', ...pnpm },
  { title: 'Yarn 1', spec: 'yarn@1', lockfile: 'yarn.lock', lock: ['yarn', 'install', '--ignore-scripts'] },
  { title: 'Yarn 4', spec: '@yarnpkg/cli-dist@4.13', ...berry },
];
const [npm] = tools;

type Registry = Awaited<ReturnType<typeof startRegistry>>;
let [atHome, mirror]: Registry[] = [];
const toolFolders = new Map<Tool, string>();

/** Nothing of this machine's settings, nor of the npm that runs the tests. */
function settingsFor({ url, login }: Registry, withToken = true): Record<string, string> {
  const HOME = temporaryFolder();
  writeFileSync(join(HOME, '.npmrc'), `registry=${url}\n${withToken ? `${login}=\${NPM_TOKEN}\n` : ''}`);
  const inherited = Object.keys(process.env).filter((name) =>
    /^(npm_|yarn_|xdg_|ci$|node_env$)|_proxy$/i.test(name),
  );
  return { ...Object.fromEntries(inherited.map((name) => [name, undefined])), HOME, NPM_TOKEN: token };
}

/** Writes the project, and has the tool lock it. Its addresses are then those of the public registry. */
async function locked(tool: Tool, files: Record<string, string>): Promise<string> {
  const source = writeSource(files);
  const env = {
    ...process.env,
    ...settingsFor(atHome),
    PATH: `${toolFolders.get(tool)}/node_modules/.bin:${process.env.PATH}`,
    ...(tool.lock === berry.lock && {
      YARN_NPM_REGISTRY_SERVER: atHome.url,
      YARN_UNSAFE_HTTP_WHITELIST: '127.0.0.1',
    }),
  };
  if (tool.lock === berry.lock) writeFileSync(join(source, 'yarn.lock'), '');
  await run(tool.lock[0], tool.lock.slice(1), { cwd: source, env });
  const path = join(source, tool.lockfile);
  const host = 'registry.example.test';
  writeFileSync(path, readFileSync(path, 'utf8').replaceAll(atHome.url, `https://${host}/`));
  return source;
}

const build = (source: string, withToken = true) =>
  runBuildScript('nodejs', source, settingsFor(mirror, withToken));

/** Builds, and takes the result through an archive, as a function gets it. */
async function deployed(source: string) {
  const { succeeded, log, filepath } = await build(source);
  expect(succeeded, log).toBe(true);
  const archive = await fileOfResult(filepath, join(temporaryFolder(), 'result.zip'), limits);
  rmSync(filepath, { recursive: true });
  const folder = join(temporaryFolder(), 'function');
  await unzip(archive, folder, limits);
  const evaluate = async (code: string) =>
    JSON.parse((await run('node', ['-p', `JSON.stringify(${code})`], { cwd: folder })).stdout);
  return { log, archive, folder, evaluate };
}

function workspaceProject({ lockfile }: Tool): Record<string, string> {
  const isPnpm = lockfile === pnpm.lockfile;
  return {
    'package.json': json({
      name: 'app',
      private: true,
      main: 'dist/index.js',
      ...(!isPnpm && { workspaces: ['packages/*'] }),
      scripts: { prepare: 'husky', build: 'compile' },
      dependencies: {
        ms: '^2.0.0',
        '@acme/client': '1',
        shared: isPnpm ? 'workspace:*' : '*',
        local: 'file:libs/local',
      },
      devDependencies: { husky: '9', compiler: '1' },
    }),
    ...(isPnpm && { 'pnpm-workspace.yaml': 'packages:\n  - packages/*\n' }),
    'packages/shared/package.json': json({
      name: 'shared',
      version: '1.0.0',
      dependencies: { inner: '^1.0.0' },
    }),
    'packages/shared/index.js': "module.exports = require('inner');",
    'libs/local/package.json': json({ name: 'local', version: '1.0.0' }),
    'libs/local/index.js': "module.exports = 'local';",
    'src/index.ts':
      "module.exports = ['ms', '@acme/client', '.client', 'shared', 'local'].map((name) => require(name));",
    'src/generated.js': "module.exports = 'generated ';",
  };
}

const simple = (more?: object) => ({ 'package.json': json({ dependencies: { ms: '^2.0.0' }, ...more }) });

suiteNeeding('Node.js builds', { 'an npm registry': ['npm', 'view', 'yarn@1', 'name'] }, () => {
  beforeAll(async () => {
    // The tools come from this machine's registry once, and the builds get them from the mirror.
    const brought = [];
    for (const tool of tools.filter(({ spec }) => spec)) {
      const folder = temporaryFolder();
      await run('npm', ['install', '--prefix', folder, '--prefer-offline', '--ignore-scripts', tool.spec]);
      const installed = realpathSync(join(folder, 'node_modules', tool.spec.replace(/@[^@]+$/, '')));
      brought.push(packed(JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8')), installed));
      toolFolders.set(tool, folder);
    }
    atHome = await startRegistry(packages);
    mirror = await startRegistry([...packages, ...later, ...brought], token);
  });
  afterAll(() => [atHome, mirror].map((registry) => registry?.close()));

  describe.each(tools)('with $title', (tool) => {
    test('the lockfile decides, behind a mirror with a token, and the tools are there for the scripts alone', async () => {
      const source = await locked(tool, workspaceProject(tool));
      const lock = readFileSync(join(source, tool.lockfile), 'utf8');
      const { archive, folder, evaluate } = await deployed(source);
      expect(await evaluate("require('./')")).toEqual([
        '2.0.0',
        'generated 1.0.0',
        'generated ',
        '1.0.0',
        'local',
      ]);
      const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
      expect(names.filter((name) => /husky|compile|only-for-tools|^\.pnp/.test(name))).toEqual([]);
      expect(readFileSync(join(folder, tool.lockfile), 'utf8')).toBe(lock);
      await expect(run('grep', ['-r', token, folder])).rejects.toMatchObject({ code: 1 });

      // What a build leaves is a project that needs none, until its lockfile moves on.
      const wouldBuild = (zip: string) =>
        readZip(zip, limits, async (reader) => needsBuild(await CodeTree.of(reader, limits), 'nodejs'));
      const undated = async () => {
        await run('find', [folder, '-type', 'f', '-exec', 'touch', '-t', '202001010000', '{}', '+']);
        return fileOfResult(folder, join(temporaryFolder(), basename(archive)), limits);
      };
      expect(await wouldBuild(await undated())).toBe(false);
      writeFileSync(join(folder, tool.lockfile), lock.replaceAll(/(?<!\^)2\.0\.0/g, '2.1.3'));
      expect(await wouldBuild(await undated())).toBe(true);
    });

    test("a lockfile that is out of step with a workspace's manifest fails the build", async () => {
      const source = await locked(tool, workspaceProject(tool));
      const manifest = { name: 'shared', version: '1.0.0', dependencies: { inner: '^1.5.0' } };
      writeFileSync(join(source, 'packages/shared/package.json'), json(manifest));
      const { succeeded, log } = await build(source);
      expect(log.trim().split('\n').at(-1), log).toContain(
        `${tool.lockfile} is out of step with package.json.`,
      );
      expect(succeeded).toBe(false);
    });
  });

  test('a stale node_modules is replaced, and with no script to run no tools are fetched', async () => {
    mirror.requests.length = 0;
    const { evaluate, folder } = await deployed(
      writeSource({
        'package.json': json({ dependencies: { ms: '2.1.3' }, devDependencies: { husky: '9' } }),
        'node_modules/ms/package.json': json({ name: 'ms', version: '2.0.0' }),
        'node_modules/ms/index.js': "module.exports = '2.0.0';",
        'node_modules/.stale/index.js': '',
      }),
    );
    expect(await evaluate("require('ms')")).toBe('2.1.3');
    expect(existsSync(join(folder, 'node_modules/.stale'))).toBe(false);
    expect(mirror.requests.filter((request) => request.endsWith('.tgz'))).toEqual([
      '200 /npm/ms/-/ms-2.1.3.tgz',
    ]);
  });

  test('of two lockfiles that differ, packageManager chooses, and without it the build fails', async () => {
    const lockOf = async (tool: Tool) =>
      readFileSync(join(await locked(tool, simple()), tool.lockfile), 'utf8');
    const [shrinkwrap, yarnLock] = [await lockOf(npm), await lockOf(tools[2])];
    const agreeing = { ...simple(), 'npm-shrinkwrap.json': shrinkwrap, 'yarn.lock': yarnLock };
    expect(await (await deployed(writeSource(agreeing))).evaluate("require('ms')")).toBe('2.0.0');

    const differing = { ...agreeing, 'npm-shrinkwrap.json': shrinkwrap.replaceAll('"2.0.0"', '"2.1.3"') };
    expect(await build(writeSource(differing))).toMatchObject({
      succeeded: false,
      log: expect.stringContaining('npm-shrinkwrap.json and yarn.lock pin different packages.'),
    });
    const { log, evaluate } = await deployed(
      writeSource({ ...differing, ...simple({ packageManager: 'yarn@1.22.22+sha1.00' }) }),
    );
    expect(log).toContain('Installing with yarn@1.22.22, from yarn.lock.');
    expect(await evaluate("require('ms')")).toBe('2.0.0');
  });

  test.each([
    [
      'a failing build script',
      { scripts: { build: 'exit 3' } },
      true,
      'The "build" script of package.json failed.',
    ],
    [
      'a path outside the project',
      { dependencies: { far: 'file:../far' } },
      true,
      'far (file:../far) was not installed',
    ],
    ['a registry that wants a token', {}, false, 'credentials, in a build secret.'],
    [
      'a tool that does not exist',
      { packageManager: 'pnpm@10.999.0' },
      true,
      'pnpm@10.999.0, which this project',
    ],
  ])('the last line of the log explains %s', async (_title, manifest, withToken, explanation) => {
    const { succeeded, log } = await build(writeSource(simple(manifest)), withToken);
    expect(log.trim().split('\n').at(-1), log).toContain(explanation);
    expect(succeeded).toBe(false);
  });
});
