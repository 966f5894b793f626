// Node.js projects as they lie on a developer's machine, from `fn deploy` to an answer.
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { answering, call } from '../support/api.ts';
import { sharedServerAndCli, writeFiles } from '../support/cli.ts';
import { suiteNeeding } from '../support/needs.ts';
import { published, startRegistry } from '../support/npm-registry.ts';
import { buildTimeoutMs, deployFolder, needsNpmRegistry } from '../support/projects.ts';

const { server, newTenant } = sharedServerAndCli();
const [token, json] = ['tok_5f1c9a7e3b2d4c68', JSON.stringify];
const compiler = published(
  { name: 'compiler', version: '1.0.0', bin: { compile: 'bin.js' } },
  {
    'bin.js': `#!/usr/bin/env node
      const fs = require('fs');
      fs.mkdirSync('dist', { recursive: true });
      fs.writeFileSync('dist/index.js', fs.readFileSync('src/index.ts', 'utf8').replace('source', 'built'));`,
  },
);
const registry = await startRegistry([compiler, published({ name: 'ms', version: '2.1.3' })], token);
afterAll(registry.close);

const npmrc = `registry=${registry.url}\n${registry.login}=\${NPM_TOKEN}\n`;

async function project(files: Record<string, string>) {
  const { cli, namespace } = await newTenant();
  await cli.ok('secret', 'set', 'registry', `NPM_TOKEN=${token}`);
  const path = writeFiles({ '.npmrc': npmrc, ...files });
  const deploy = (...more: string[]) =>
    cli.run('fn', 'deploy', path('.'), '--name', 'app', '--public', ...more);
  async function answer(): Promise<string> {
    const { code, stderr } = await deploy('--build-secret', 'registry');
    expect(code, stderr).toBe(0);
    return (await call((await server.admin.fn(namespace, 'app')).url)).body;
  }
  return { path, deploy, answer };
}

suiteNeeding('Node.js projects', { npm: ['npm', '--version'] }, () => {
  test('an old version in node_modules gives way to the one that package.json pins', async () => {
    const { answer } = await project({
      'package.json': json({ dependencies: { ms: '2.1.3' } }),
      'node_modules/ms/package.json': json({ name: 'ms', version: '2.0.0' }),
      'node_modules/ms/index.js': "module.exports = '2.0.0';",
      'index.js': answering("require('ms')"),
    });
    expect(await answer()).toBe('2.1.3');
  });

  test.each([
    ['main', { main: 'dist/index.js', scripts: { build: 'compile' } }],
    ['start', { scripts: { build: 'compile', start: 'node dist/index.js' } }],
  ])('the file in %s is built and run, also if an older one is sent', async (_field, manifest) => {
    const { path, answer } = await project({
      'package.json': json({ ...manifest, devDependencies: { compiler: '1' } }),
      'eslint.config.mjs': 'export default [];',
      'src/index.js': answering("'stray'"),
      'src/index.ts': answering("'source 1'"),
    });
    expect(await answer()).toBe('built 1');

    mkdirSync(path('dist'));
    writeFileSync(path('dist/index.js'), answering("'built 1'"));
    utimesSync(path('dist/index.js'), new Date(2020, 0), new Date(2020, 0));
    writeFileSync(path('src/index.ts'), answering("'source 2'"));
    expect(await answer()).toBe('built 2');
  });

  test('an entry file that the build did not make is named', async () => {
    const { deploy } = await project({
      'package.json': json({ main: 'dist/server.js', scripts: { build: 'true' } }),
      'src/shop.ts': answering('1'),
    });
    expect(await deploy()).toMatchObject({ code: 1, stderr: expect.stringContaining('no "dist/server.js"') });
  });

  test('an .npmrc with a token in it is not sent, and the advice is a build secret', async () => {
    const { deploy } = await project({
      '.npmrc': `registry=${registry.url}\n${registry.login}=${token}\n`,
      'package.json': json({ dependencies: { ms: '2.1.3' } }),
      'index.js': answering("require('ms')"),
    });
    expect(await deploy()).toMatchObject({ code: 1, stderr: expect.stringContaining('--build-secret') });
  });
});

suiteNeeding('a project that tsc compiles', needsNpmRegistry, () => {
  test('its traces name the source, and the compiler is gone', { timeout: buildTimeoutMs }, async () => {
    const { cli } = await newTenant();
    const path = writeFiles({
      'package.json': json({
        main: 'dist/index.js',
        scripts: { build: 'tsc' },
        devDependencies: { typescript: '5.9' },
      }),
      'tsconfig.json': json({
        compilerOptions: { outDir: 'dist', module: 'commonjs', lib: ['es5'], skipLibCheck: true },
      }),
      'src/index.ts': `declare const require: (name: string) => { existsSync(path: string): boolean };
        export default (): string => {
          throw new Error('compiler: ' + require('fs').existsSync('node_modules/typescript'));
        };`,
    });
    const { url } = await deployFolder(cli, path('.'), '--name', 'app');
    expect((await call(url)).status).toBe(500);
    await expect.poll(() => cli.ok('fn', 'logs', 'app')).toMatch(/compiler: false\n.* src\/index\.ts:3:/);
  });
});
