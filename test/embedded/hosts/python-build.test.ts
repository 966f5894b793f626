import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { runBuildScript, temporaryFolder, writeSource } from '../../support/build-script.ts';
import { filesIn } from '../../support/builds.ts';
import { run } from '../../support/host-checks.ts';
import { suiteNeeding } from '../../support/needs.ts';
import { startPythonHost } from '../../support/python-host.ts';
import {
  type IndexOptions,
  pythonPackageNeeds,
  pythonWheels,
  servePythonIndex,
} from '../../support/python-packages.ts';
import { zip } from '../../support/zip.ts';

type Files = Record<string, string>;

/** A module whose `version` says which one was installed. */
function wheel(name: string, version: string) {
  const info = `${name}-${version}.dist-info`;
  const files = {
    [`${name}.py`]: `version = "${version}"`,
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`,
    [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
  };
  const record = [...Object.keys(files), `${info}/RECORD`].map((path) => `${path},,\n`).join('');
  return { [`${name}-${version}-py3-none-any.whl`]: zip({ ...files, [`${info}/RECORD`]: record }) };
}

const older = { ...wheel('greeting', '1.0'), ...wheel('devtool', '1.0') };
const hashOf = (name: string) =>
  `sha256:${createHash('sha256').update(older[`${name}-1.0-py3-none-any.whl`]).digest('hex')}`;
const pipenv = (...hashes: string[]) => ({
  Pipfile: '[packages]\nGreeting = "*"\n[dev-packages]\ndevtool = "*"',
  'Pipfile.lock': JSON.stringify({
    default: {
      greeting: { version: '==1.0', hashes },
      devtool: { version: '==1.0', hashes, markers: "sys_platform == 'win32'" },
    },
    develop: { devtool: { version: '==1.0', hashes: [hashOf('devtool')] } },
  }),
});
const project = (dependencies: string[], rest = '', name = 'shop') =>
  `[project]\nname = "${name}"\nversion = "3.0"\nrequires-python = ">=3.10"\ndependencies = ${JSON.stringify(dependencies)}\n${rest}\n`;
const builtWith = (tool: string, backend: string) =>
  `[build-system]\nrequires = ["${tool}"]\nbuild-backend = "${backend}"`;
const hatchling = builtWith('hatchling', 'hatchling.build');
const answering = (module: string, expression = `${module}.version`) => ({
  'main.py': `import ${module}\ndef main():\n    return ${expression}`,
});

suiteNeeding('the Python build', pythonPackageNeeds(), () => {
  let mirror: Awaited<ReturnType<typeof servePythonIndex>>;
  beforeAll(async () => {
    const wheels = { ...older, ...wheel('greeting', '2.0'), ...wheel('private', '9.0') };
    mirror = await servePythonIndex({ wheels, folder: pythonWheels() });
  });
  afterAll(() => mirror.close());

  async function serveIndex(options: IndexOptions) {
    const index = await servePythonIndex(options);
    onTestFinished(index.close);
    return index;
  }

  /** The source is gone afterwards, as it is for a function that runs. */
  async function build(files: Files | string, variables: Files = {}) {
    const source = typeof files === 'string' ? files : writeSource(files);
    const outcome = await runBuildScript('python', source, {
      HOME: temporaryFolder(),
      PIP_INDEX_URL: mirror.url,
      PIP_EXTRA_INDEX_URL: '',
      ...variables,
    });
    rmSync(source, { recursive: true });
    const installed = readdirSync(outcome.filepath).flatMap(
      (name) => /(.*)\.dist-info$/.exec(name)?.[1] ?? [],
    );
    return { ...outcome, installed };
  }

  async function answerOf({ succeeded, log, filepath }: Awaited<ReturnType<typeof build>>, style?: string) {
    expect(succeeded, log).toBe(true);
    const host = await startPythonHost();
    expect(await host.specialize({ filepath, functionName: '', style })).toMatchObject({
      status: 202,
      body: '',
    });
    return (await host.call()).body;
  }

  test.each<[string, Files, string]>([
    [
      'pyproject.toml',
      { 'pyproject.toml': project(['greeting<2'], '[dependency-groups]\ndev = ["devtool"]') },
      '1.0',
    ],
    [
      'requirements.txt, beside a pyproject.toml of tool settings',
      { 'pyproject.toml': '[tool.ruff]\nline-length = 99', 'requirements.txt': 'greeting==1.0' },
      '1.0',
    ],
    [
      'requirements.txt, before the ranges of pyproject.toml',
      { 'pyproject.toml': project(['greeting']), 'requirements.txt': 'greeting==1.0' },
      '1.0',
    ],
    [
      'pyproject.toml, within poetry.lock',
      {
        'pyproject.toml': project(['greeting']),
        'poetry.lock': '[[package]]\nname = "greeting"\nversion = "1.0"',
      },
      '1.0',
    ],
    ...[
      ['pdm.lock', 'package'],
      ['pylock.toml', 'packages'],
    ].map(([lock, key]): [string, Files, string] => [
      `pyproject.toml, within ${lock}`,
      { 'pyproject.toml': project(['greeting']), [lock]: `[[${key}]]\nname = "greeting"\nversion = "1.0"` },
      '1.0',
    ]),
    ['Pipfile.lock, without its development packages', pipenv(hashOf('greeting')), '1.0'],
    [
      'requirements.txt, in place of a version that the zip ships',
      {
        'requirements.txt': 'greeting==2.0',
        'greeting.py': 'version = "0.1"',
        'greeting-0.1.dist-info/METADATA': 'Name: greeting\nVersion: 0.1',
        'greeting-0.1.dist-info/RECORD': 'greeting.py,,',
      },
      '2.0',
    ],
    [
      'nowhere, if the zip ships what its Pipfile names',
      {
        Pipfile: '[packages]\nGreeting = "*"',
        'greeting.py': 'version = "0.1"',
        'greeting-0.1.dist-info/METADATA': 'Name: greeting\nVersion: 0.1',
      },
      '0.1',
    ],
  ])('installs from %s', async (_title, files, version) => {
    const result = await build({ ...answering('greeting'), ...files });
    expect(await answerOf(result)).toBe(version);
    expect(result.installed).toEqual([`greeting-${version}`]);
  });

  test.each<[Files, string]>([
    [
      { 'pyproject.toml': '[tool.poetry.dependencies]\npython = "^3.10"\ngreeting = "*"' },
      'Run `poetry export',
    ],
    [{ Pipfile: '[packages]\ngreeting = "*"' }, 'Run `pipenv lock`'],
    [{ ...pipenv(hashOf('greeting')), Pipfile: '[packages]\nprivate = "*"' }, 'Run `pipenv lock`'],
    [{ ...pipenv(), 'Pipfile.lock': '{' }, 'Pipfile.lock is not valid JSON'],
    [pipenv(), 'Run `pipenv requirements'],
    [pipenv(hashOf('devtool')), 'DO NOT MATCH THE HASHES'],
    [{ 'pyproject.toml': '[project' }, 'pyproject.toml is not valid TOML'],
    [
      { 'pyproject.toml': project(['greeting']).replace('>=3.10', '<3') },
      'requires Python <3, and functions here',
    ],
  ])('refuses %j', async (files, cause) => {
    expect(await build(files)).toMatchObject({ succeeded: false, log: expect.stringContaining(cause) });
  });

  test('local packages can be imported, with their dependencies and the files beside them', async () => {
    const result = await build({
      ...answering('shop, shared', 'f"{shop.version} {shared.word} {shared.greeting.version}"'),
      'requirements.txt': '-e .\n-r more/local.txt',
      'more/local.txt': '--editable libs/shared  # ours',
      'pyproject.toml': project([], hatchling),
      'src/shop/__init__.py': 'import importlib.metadata\nversion = importlib.metadata.version("shop")',
      'libs/shared/setup.py':
        'from setuptools import setup\nsetup(name="shared", packages=["shared"], install_requires=["greeting"])',
      'libs/shared/shared/__init__.py': 'import greeting\nword = open(__path__[0] + "/word.txt").read()',
      'libs/shared/shared/word.txt': 'unlisted',
    });
    expect(await answerOf(result)).toBe('3.0 unlisted 2.0');
    expect(readdirSync(join(result.filepath, 'libs/shared')).sort()).toEqual(['setup.py', 'shared']);
  });

  const wsgi = (expression: string, head = '') => ({
    'main.py': `${head}\ndef app(environ, start_response):\n    start_response("200 OK", [])\n    return [${expression}.encode()]`,
  });

  test('an app gets its server, and keeps the versions that it has pinned', async () => {
    const own = await serveIndex({ wheels: wheel('click', '7.5') });
    const files = { ...wsgi('click.version', 'import click'), 'requirements.txt': 'click==7.5' };
    const { installed, succeeded, log } = await build(files, {
      TENANTRY_STYLE: 'app',
      PIP_EXTRA_INDEX_URL: own.url,
    });
    expect(succeeded, log).toBe(true);
    expect(installed.filter((name) => /^(click|uvicorn|a2wsgi|wsproto)-/.test(name))).toEqual([
      expect.stringMatching(/^a2wsgi/),
      'click-7.5',
      expect.stringMatching(/^uvicorn/),
      expect.stringMatching(/^wsproto/),
    ]);
  });

  test('an app runs despite a websockets that uvicorn cannot use, and on its own server if it has one', async () => {
    const app = { TENANTRY_STYLE: 'app' };
    const old = {
      'websockets.py': '',
      'websockets-9.0.dist-info/METADATA': 'Name: websockets\nVersion: 9.0',
    };
    expect(await answerOf(await build({ ...wsgi('"plain"'), ...old }, app), 'app')).toBe('plain');

    const loaded = 'str([name in sys.modules for name in ("uvloop", "httptools", "websockets")])';
    const requirements = { 'requirements.txt': 'uvicorn\nuvloop\nhttptools\nwebsockets' };
    const result = await build({ ...wsgi(loaded, 'import sys'), ...requirements }, app);
    expect(await answerOf(result, 'app')).toBe('[True, True, True]');
  });

  describe('with uv', () => {
    const tools = temporaryFolder();
    beforeAll(() =>
      run('python3', ['-m', 'pip', 'install', '--no-index', '-f', pythonWheels(), '--target', tools, 'uv']),
    );

    /** Locks against an index that is gone by the time of the build. */
    async function locked(files: Files, variables: Files = {}): Promise<string> {
      const [cwd, home] = [writeSource(files), await serveIndex({ wheels: older })];
      const env = { PATH: process.env.PATH, HOME: tools, UV_DEFAULT_INDEX: home.url, ...variables };
      await run(join(tools, 'bin/uv'), ['lock', '--python', 'python3'], { cwd, env });
      home.close();
      return cwd;
    }

    test('the lock decides, with no development group, from the mirror', async () => {
      const rest = `[dependency-groups]\ndev = ["devtool"]\n[tool.uv.sources]\nshared = { path = "shared", editable = true }\n${hatchling}`;
      const source = await locked({
        ...answering('shared', 'shared.greeting.version'),
        'pyproject.toml': project(['shared'], rest),
        'src/shop/__init__.py': '',
        'shared/pyproject.toml': project(['greeting'], hatchling, 'shared'),
        'shared/src/shared/__init__.py': 'import greeting',
      });
      const result = await build(source);
      expect(await answerOf(result)).toBe('1.0');
      expect(result.installed).toEqual(['greeting-1.0', 'shared-3.0', 'shop-3.0']);
    });

    test('a stale lock fails, and so does a file that is not the locked one', async () => {
      const files = { 'pyproject.toml': project(['greeting']) };
      const stale = await locked(files);
      writeFileSync(join(stale, 'pyproject.toml'), project(['greeting>=2']));
      expect(await build(stale)).toMatchObject({
        succeeded: false,
        log: expect.stringContaining('uv.lock does not match pyproject.toml. Run `uv lock`'),
      });

      const lock = join(await locked(files), 'uv.lock');
      writeFileSync(lock, readFileSync(lock, 'utf8').replace(/sha256:\w+/g, `sha256:${'0'.repeat(64)}`));
      expect(await build(join(lock, '..'))).toMatchObject({
        succeeded: false,
        log: expect.stringContaining('DO NOT MATCH THE HASHES'),
      });
    });

    // The mirror has a stranger's newer package of the same name.
    const password = 'made-for-this-test';
    const login = { UV_INDEX_OUR_OWN_USERNAME: 'ci', UV_INDEX_OUR_OWN_PASSWORD: password };
    const sourced = (url: string) => ({
      ...answering('private'),
      'pyproject.toml': project(
        ['private'],
        `[tool.uv.sources]\nprivate = { index = "our-own" }\n[[tool.uv.index]]\nname = "our-own"\nurl = "${url}"\nexplicit = true`,
      ),
    });
    const required = (requirement: string) => ({ ...answering('private'), 'requirements.txt': requirement });

    test.each<[string, (url: string) => ReturnType<typeof build>]>([
      [
        'PIP_INDEX_URL',
        (url) => build(required('private'), { PIP_INDEX_URL: url.replace('//', `//ci:${password}@`) }),
      ],
      [
        '.netrc',
        (url) => {
          const HOME = writeSource({ '.netrc': `machine 127.0.0.1 login ci password ${password}` });
          return build(required(`--index-url ${url}\nprivate`), { HOME });
        },
      ],
      [
        'a variable in a requirement',
        (url) => {
          const file = url
            .replace('//', `//ci:\${TOKEN}@`)
            .replace('simple', 'files/private-1.0-py3-none-any.whl');
          return build(required(`private @ ${file}?token=\${TOKEN}`), { TOKEN: password });
        },
      ],
      ['UV_INDEX', (url) => build(required('private'), { ...login, UV_INDEX: `our-own=${url}` })],
      ['an index of pyproject.toml', (url) => build(sourced(url), login)],
      ['an index of uv.lock', async (url) => build(await locked(sourced(url), login), login)],
    ])('the credentials for %s work, and are not in the result', async (title, buildFrom) => {
      const { url } = await serveIndex({ wheels: wheel('private', '1.0'), login: `ci:${password}` });
      const result = await buildFrom(url);
      expect(await answerOf(result), title).toBe('1.0');
      const leaks = Object.entries(filesIn(result.filepath)).filter(([, content]) =>
        content.includes(password),
      );
      expect(leaks.map(([name]) => name)).toEqual([]);
    });
  });
});
