import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { Cli, failure, writeFiles } from '../support/cli.ts';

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
  expect(await inRepo.run('init', '.')).toEqual(failure(1, 'tenantry.yaml exists already'));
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
  expect(await new Cli().run('init', at('mixed'))).toEqual(failure(2, 'Give --language.'));
});
