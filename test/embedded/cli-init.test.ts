import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { Cli, failure, sharedServerAndCli, writeFiles } from '../support/cli.ts';
import { suiteNeeding } from '../support/needs.ts';

const { server, newTenant } = sharedServerAndCli();

const read = (path: string): string => readFileSync(path, 'utf8');

test('init needs no server, says what to run next, and overwrites nothing', async () => {
  const at = writeFiles({
    'repo/.git/HEAD': '',
    'repo/.gitignore': 'mine\n',
    'repo/README.md': '',
    file: '',
  });
  const cli = new Cli().with({}, { cwd: at('.') });
  const printed = await cli.ok('init', "Ada's Shop");
  expect(printed).toContain("tenantry apply -f 'Ada'\\''s Shop/tenantry.yaml' --tenant acme\n");
  expect(printed).toContain('tenantry fn invoke ada-s-shop --tenant acme\n');
  expect(readdirSync(at("Ada's Shop"))).toEqual([
    '.gitignore',
    'index.mjs',
    'tenantry.schema.json',
    'tenantry.yaml',
  ]);
  expect(await cli.ok('schema')).toBe(read(at("Ada's Shop/tenantry.schema.json")));

  const inRepo = cli.with({}, { cwd: at('repo') });
  expect(await inRepo.json('init', '.', '--language', 'go', '--tenant', 'globex')).toMatchObject({
    written: ['go.mod', 'main.go', 'tenantry.schema.json', 'tenantry.yaml'],
    kept: ['.gitignore'],
  });
  expect(read(at('repo/.gitignore'))).toBe('mine\n');
  expect(parse(read(at('repo/tenantry.yaml')))).toMatchObject({
    name: expect.stringMatching(/^repo-[\da-f]{6}$/),
    tenants: { globex: { functions: { repo: { path: '.', language: 'go' } } } },
  });
  expect(await inRepo.run('init')).toEqual(failure(1, 'tenantry.yaml exists already'));
  expect(await cli.run('init', 'file')).toEqual(failure(1, 'file is not a folder.'));
  expect(await cli.run('init', 'new', '--name', 'Shop')).toEqual(failure(2, 'Give another --name.'));
  expect(await cli.run('init', 'new', '--tenant', '')).toEqual(failure(2, 'Give another --tenant.'));
  expect(existsSync(at('new'))).toBe(false);
});

test('in a folder with code, init writes a manifest for that code', async () => {
  const at = writeFiles({ 'app/app.py': '', 'mixed/a.py': '', 'mixed/b.rb': '' });
  expect(await new Cli().json('init', at('app'))).toMatchObject({
    name: 'app',
    language: 'PYTHON',
    written: ['.gitignore', 'tenantry.schema.json', 'tenantry.yaml'],
  });
  expect(read(at('app/tenantry.yaml'))).not.toContain('GREETING');
  expect(await new Cli().run('init', at('mixed'))).toEqual(failure(2, 'Give --language.'));
});

/** Prose starts with two marks, and the first line is for editors. */
function uncommentExamples(path: string): void {
  writeFileSync(path, read(path).replace(/^( *)# (?!yaml-)/gm, '$1'));
}

test('a starter deploys as it is, and two of them in one tenant leave each other alone', async () => {
  const at = writeFiles({});
  const { namespace, cli } = await newTenant();
  const inFolder = (name: string) => cli.with({ API_KEY: name }, { cwd: at(name) });
  expect(await cli.ok('init', at('shop'))).not.toMatch(/tenantry serve|onboard/);
  await inFolder('shop').ok('apply');
  expect(await cli.with({ TENANTRY_TENANT: '' }).ok('init', at('admin'))).toMatch(
    /:\n {2}tenantry tenant onboard/,
  );
  expect(JSON.parse(await cli.ok('fn', 'invoke', 'shop'))).toEqual({
    message: 'Hello, world!',
    hasApiKey: false,
  });

  await cli.ok('init', at('blog'), '--tenant', namespace);
  for (const name of ['shop', 'blog']) {
    uncommentExamples(at(`${name}/tenantry.yaml`));
    await inFolder(name).ok('apply', '--prune');
  }
  expect(await cli.json('schedule', 'list')).toMatchObject([
    { name: 'blog-hourly' },
    { name: 'shop-hourly' },
  ]);
  expect(JSON.parse(await cli.ok('fn', 'invoke', 'shop'))).toMatchObject({ hasApiKey: true });
  expect((await inFolder('shop').run('fn', 'deploy', '.')).stderr).toContain('revision 1,');
  renameSync(at('shop/tenantry.yaml'), at('shop/tenantry.yml'));
  await inFolder('shop').ok('apply', '--prune', '--dry-run');
  expect(await inFolder('shop').run('init')).toEqual(failure(1, 'tenantry.yml exists already'));

  await cli.ok('init', at('other/shop'));
  expect(await inFolder('other/shop').run('apply', '--prune')).toEqual(
    failure(1, parse(read(at('shop/tenantry.yml'))).name),
  );
});

/** Go's starter is in `languages.test.ts`, whose tenant has already compiled the standard library. */
const versionCommands = {
  python: ['python3', '--version'],
  php: ['php', '--version'],
  ruby: ['ruby', '--version'],
};

for (const [language, command] of Object.entries(versionCommands)) {
  suiteNeeding(`the ${language} starter`, { [language]: command }, () => {
    test('it answers, and reads its secret', { timeout: 300_000 }, async () => {
      const at = writeFiles({});
      const { namespace, cli } = await newTenant();
      await cli.ok('init', at('shop'), '--language', language);
      uncommentExamples(at('shop/tenantry.yaml'));
      await cli.with({ API_KEY: 'key' }).ok('apply', '-f', at('shop/tenantry.yaml'));
      const response = await fetch(`${(await server.admin.fn(namespace, 'shop')).url}?name=Ada`);
      expect(await response.json()).toEqual({ message: 'Hello, Ada!', hasApiKey: true });
    });
  });
}
