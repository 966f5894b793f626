import { expect, test } from 'vitest';
import { parseEntrypoint, scriptCandidates } from './entrypoint.ts';

function chosen(files: string[], manifest: object = {}, style?: string): string | undefined {
  const topLevel = files.filter((name) => !name.includes('/'));
  return scriptCandidates('', topLevel, JSON.stringify(manifest), style).find((name) => files.includes(name));
}

test.each([
  ['src/app.ts', 'src/app.ts', ''],
  ['page.tsx.render', 'page.tsx', 'render'],
  ['./a.b.mts.run', 'a.b.mts', 'run'],
  ['a.tsv', 'a', 'tsv'],
])('the entrypoint %s', (entrypoint, file, exportName) => {
  expect(parseEntrypoint(entrypoint)).toEqual({ file, exportName });
});

test.each([
  ['node ./bin/www', 'bin/www'],
  ['NODE_ENV=production node --env-file .env -r dotenv/config --no-warnings lib/web', 'lib/web.js'],
  ['node migrate.js && tsx watch "lib/my web.ts" --port 1', 'lib/my web.ts'],
  ['nodemon --exec ts-node lib/web', 'lib/web.js'],
  ['npm run build && npm run serve', 'lib/web.js'],
  ['yarn start', 'index.js'],
  ['node .', 'index.js'],
  ['next start', 'index.js'],
])('the start script %s runs %s', (start, file) => {
  const files = ['index.js', 'migrate.js', '.env', 'bin/www', 'lib/web.js', 'lib/my web.ts'];
  expect(chosen(files, { scripts: { start, serve: 'cross-env A=1 node lib/web.js' } })).toBe(file);
});

test('a NestJS project starts from what its build made', () => {
  const scripts = { build: 'nest build', start: 'nest start', 'start:prod': 'node dist/main' };
  expect(chosen(['eslint.config.mjs', 'src/main.ts', 'dist/main.js'], { scripts })).toBe('dist/main.js');
});

test('a main that is not built yet comes first, and a tool’s file is never a candidate', () => {
  const tools = [
    'eslint.config.mjs',
    'vite.config.ts',
    '.prettierrc.js',
    'a.test.js',
    'env.d.ts',
    'gulpfile.js',
  ];
  const candidates = scriptCandidates('', tools, '{"main":"./dist/index.js"}');
  expect(candidates[0]).toBe('dist/index.js');
  expect(candidates.filter((name) => tools.includes(name))).toEqual([]);
});

test('a script that lies about does not stand in for the output of a build', () => {
  const built = { main: 'dist/index.js', scripts: { build: 'tsc' } };
  expect(chosen(['seed.js', 'dist/src/index.js'], built, 'fission')).toBeUndefined();
  expect(chosen(['api.ts'], built)).toBe('api.ts');
  // What `npm init` writes, whether or not there is such a file.
  expect(chosen(['hello.js'], { ...built, main: 'index.js' }, 'fission')).toBe('hello.js');
});

test('the usual names come before other scripts, also in src', () => {
  expect(chosen(['app.js', 'db.js', 'server.js'])).toBe('server.js');
  expect(chosen(['build.js', 'src/index.ts'])).toBe('src/index.ts');
  expect(chosen(['hello.ts'])).toBe('hello.ts');
});
