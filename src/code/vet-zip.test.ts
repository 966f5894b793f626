import { lstatSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import yauzl from 'yauzl';
import { temporaryDirectory } from '../../test/support/backend.ts';
import { link, zip } from '../../test/support/zip.ts';
import { Refusal } from '../lib/refusal.ts';
import { defaultUnzipLimits, unzip } from '../storage/zip/unzip.ts';
import { vetZip } from './vet-zip.ts';

const index = { name: 'index.js', content: 'module.exports = () => {};' };
const limits = { maxUnpackedBytes: 2 ** 21, maxEntries: 20 };

function vet(contents, options = {}, folder = temporaryDirectory()) {
  const path = join(folder, 'in.zip');
  writeFileSync(path, Buffer.isBuffer(contents) ? contents : zip(contents));
  return { folder, path, done: vetZip(path, folder, { language: 'nodejs', limits, ...options }) };
}

/** The result's files, by the names that a reader with no tolerance finds, and its unpacked tree. */
async function unpacked(contents, options = {}) {
  const { folder, done } = vet(contents, options);
  const { path } = await done;
  const names: string[] = [];
  for await (const entry of (await yauzl.openPromise(path, { strictFileNames: true })).eachEntry()) {
    expect((entry.externalFileAttributes >>> 16) & 0o444).toBe(0o444);
    if (!entry.fileName.endsWith('/')) names.push(entry.fileName);
  }
  const root = join(folder, 'out');
  await unzip(path, root, limits);
  return { root, names: names.sort() };
}

describe('zips as people make them', () => {
  test.each([
    ['flat', zip([index, { name: 'lib/', mode: 0o40755 }, { name: 'lib/é.js' }])],
    ['zip64', zip([index], { zip64: true })],
  ])('a %s zip is kept as it is', async (_title, bytes) => {
    const { path, done } = vet(bytes);
    expect(await done).toMatchObject({ path, needsBuild: false });
  });

  const wrapped = { ...index, name: 'app/index.js' };
  test.each([
    [
      'wrapped in a folder',
      [{ name: 'app/', mode: 0o40755 }, wrapped, { name: 'app/lib/a.js' }],
      ['lib/a.js'],
    ],
    ['wrapped and zip64', zip([wrapped], { zip64: true }), []],
    ['stored', [{ ...wrapped, method: 0 }], []],
    [
      'from macOS',
      [wrapped, { name: '__MACOSX/app/._index.js' }, { name: '.DS_Store' }, { name: 'app/.DS_Store' }],
      [],
    ],
    [
      'from Windows',
      [
        { ...index, name: 'app\\index.js', mode: 0 },
        { name: 'app\\lib\\', mode: 0 },
        { name: 'app\\lib\\a.js', mode: 0 },
      ],
      ['lib/a.js'],
    ],
    [
      'with ./ before each name',
      [
        { name: './', mode: 0o40755 },
        { ...index, name: './index.js' },
      ],
      [],
    ],
    ['with private modes', [{ ...index, mode: 0o600 }], []],
    ['with UTF-8 names and no flag', [index, { name: '日本語.txt', flags: 0 }], ['日本語.txt']],
    ['with CP437 names', [index, { name: Buffer.from('m\x81de.txt', 'latin1'), flags: 0 }], ['müde.txt']],
    ['with accents apart from their letters', [index, { name: 'mu\u0308de.txt' }], ['müde.txt']],
  ])('a zip %s gives the right tree', async (_title, contents, others) => {
    const { root, names } = await unpacked(contents);
    expect(names).toEqual(['index.js', ...others]);
    expect(readFileSync(join(root, 'index.js'), 'utf8')).toBe(index.content);
  });

  test('links, execute bits, empty folders and large files survive a rewrite', async () => {
    const large = Array.from({ length: 150_000 }, (_, n) => n * 7919).join();
    const { root } = await unpacked([
      wrapped,
      { name: 'app/node_modules/tool/cli.js', content: large, mode: 0o100755 },
      link('app/node_modules/.bin/tool', '../tool/cli.js'),
      { name: 'app/build.sh', content: '#!/bin/sh', mode: 0 },
      { name: 'app/empty/', mode: 0o40755 },
    ]);
    const tool = join(root, 'node_modules/.bin/tool');
    expect(lstatSync(tool).isSymbolicLink()).toBe(true);
    expect(readFileSync(tool, 'utf8') === large).toBe(true);
    const canRun = (name) => (statSync(join(root, name)).mode & 0o100) !== 0;
    expect(['node_modules/.bin/tool', 'build.sh', 'index.js'].map(canRun)).toEqual([true, true, false]);
    expect(readdirSync(join(root, 'empty'))).toEqual([]);
  });

  test('a rewrite keeps more entries than a plain zip can count', async () => {
    const many = Array.from({ length: 66_000 }, (_, n) => ({ name: `app/${n}.js`, method: 0 }));
    const options = { limits: { ...limits, maxEntries: 70_000 } };
    const { path } = await vet(zip(many, { zip64: true }), options).done;
    const result = await yauzl.openPromise(path);
    result.close();
    expect(result.entryCount).toBe(66_000);
  });

  test.each([
    ['nodejs', 'src/app.run', ['src/app.js'], ['src/app.js']],
    ['nodejs', 'hello.run', ['hello/hello.mjs'], ['hello.mjs']],
    ['python', 'app.web.run', ['app/web.py'], ['app/web.py']],
    ['python', 'app.run', ['app/__init__.py'], ['app/__init__.py']],
    ['python', undefined, ['main/main.py'], ['main.py']],
    ['python', 'main.main', ['my project/__init__.py', 'my project/main.py'], ['__init__.py', 'main.py']],
    ['python', undefined, ['shop/__init__.py', 'shop/main.py'], ['__init__.py', 'main.py']],
    [
      'python',
      'my-shop.main.main',
      ['my-shop/__init__.py', 'my-shop/main.py'],
      ['my-shop/__init__.py', 'my-shop/main.py'],
    ],
    ['python', 'web:site.app', ['shop/web.py'], ['web.py']],
    ['python', undefined, ['src/main.py', 'src/requirements.txt'], ['main.py', 'requirements.txt']],
    ['ruby', 'web/config.ru', ['web/config.ru'], ['web/config.ru']],
    ['php', 'src/a.php::run', ['src/a.php'], ['src/a.php']],
    ['php', undefined, ['app/only.php'], ['only.php']],
    ['ruby', undefined, ['app/lib/a.rb'], ['lib/a.rb']],
    ['go', undefined, ['app/a.go'], ['a.go']],
    [undefined, 'com.example.Main', ['com/example/Main.class'], ['com/example/Main.class']],
    [undefined, 'hello.main', ['hello/hello.pl'], ['hello.pl']],
    [undefined, undefined, ['app/run'], ['run']],
  ])('%s with the entrypoint %s turns %j into %j', async (language, entrypoint, before, after) => {
    const { names } = await unpacked(
      before.map((name) => ({ name })),
      { language, entrypoint },
    );
    expect(names).toEqual(after);
  });
});

describe('refusals', () => {
  async function refusalOf(contents, options = {}) {
    const { folder, done } = vet(contents, options);
    const error = await done.catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Refusal);
    expect(readdirSync(folder)).toEqual(['in.zip']);
    return error.errors[0];
  }

  test.each([
    ['a gzip', gzipSync(index.content), 'is not a zip'],
    ['a script', Buffer.from(index.content), 'is not a zip'],
    ['an empty file', Buffer.alloc(0), 'empty file'],
    ['an empty zip', [], 'no files'],
    ['a zip of litter', [{ name: 'app/.DS_Store' }], 'no files'],
    ['an encrypted zip', [{ ...index, flags: 1 }], 'encrypted'],
    ['a cut-off zip', zip([index]).subarray(0, -30), 'cut off or damaged'],
    [
      'a zip with bytes after its end',
      Buffer.concat([zip([index]), Buffer.from('\n')]),
      'cut off or damaged',
    ],
    ['an unknown compression', [{ ...index, method: 12 }], 'method 12'],
    ['a bad checksum', [{ ...index, claimedCrc: 1 }], '"index.js" is damaged (its checksum is wrong)'],
    ['an overstated size', [{ ...index, claimedSize: 999 }], 'shorter than its header says'],
    ['a name used twice', [index, { name: './index.js' }], 'same name, "index.js"'],
    ['a file used as a folder', [index, { name: 'index.js/a' }], 'both a file and a folder'],
    ['an entry that climbs', [index, { name: '..\\x' }], '"../x" leads outside'],
    ['a drive letter', [index, { name: 'C:\\x' }], 'leads outside'],
    ['a name too long for a disk', [index, { name: 'x'.repeat(256) }], 'too long'],
    ['a link that leaves', [index, link('l', '../x')], 'link "l" leads outside'],
    ['a link that leaves once unwrapped', [{ name: 'app/index.js' }, link('app/l', '../x')], 'leads outside'],
    ['overlapping entries', [index, { ...index, name: 'b.js', overlaps: true }], 'overlap'],
    ['a broken package.json', [index, { name: 'package.json', content: '{' }], 'not valid JSON'],
    [
      'one that hides its entry file',
      [{ name: 'package.json', content: '{"main": "a/b.js",}' }, { name: 'a/b.js' }],
      'not valid JSON',
    ],
  ])('%s is invalid', async (_title, contents, cause) => {
    expect(await refusalOf(contents)).toEqual({ code: 'INVALID', message: expect.stringContaining(cause) });
  });

  const bomb = { name: 'bomb', content: Buffer.alloc(2 ** 22) };
  test.each([
    ['an honest bomb', [index, bomb], 'more than 2097152 bytes'],
    ['a bomb that claims to be tiny', [index, { ...bomb, claimedSize: 9 }], 'larger than its header says'],
    ['a bomb that claims to fit', [index, { ...bomb, claimedSize: 2 ** 20 }], 'larger than its header says'],
    [
      'a crowd of entries',
      Array.from({ length: 21 }, (_, n) => ({ name: `${n}.js` })),
      'more than 20 entries',
    ],
    ['a crowd of folders', [index, { name: `${'a/'.repeat(21)}b` }], 'more than 20 folders'],
  ])('%s is too large', async (_title, contents, cause) => {
    expect(await refusalOf(contents)).toEqual({ code: 'TOO_LARGE', message: expect.stringContaining(cause) });
  });

  test.each([
    ['nodejs', 'app.run', ['index.js'], 'no "app.js" for the entrypoint "app.run"'],
    ['nodejs', undefined, ['a.txt', 'lib/a.js'], 'no top-level .js'],
    ['python', undefined, ['app.py'], 'no "main.py" for the default entrypoint'],
    ['python', undefined, ['app/__init__.py', 'app/web.py'], '"app" is a Python package'],
    ['php', undefined, ['a.php', 'b.php'], 'no "index.php"'],
    ['ruby', undefined, ['Gemfile', 'vendor/a.rb'], 'no .rb file outside vendor'],
    ['go', undefined, ['go.mod', 'cmd/a.go'], 'no top-level .go file'],
  ])('%s with the entrypoint %s is missing from %j', async (language, entrypoint, names, cause) => {
    const { message } = await refusalOf(
      names.map((name) => ({ name })),
      { language, entrypoint },
    );
    expect(message).toContain(cause);
    expect(message).toContain(`Files found: "${names.join('", "')}".`);
  });

  test.each([
    ['python', 'app', 'a.py', 'no "main.py"'],
    ['python', 'lambda', 'main.py', 'no "lambda_function.py"'],
    ['ruby', 'app', 'a.rb', 'no "config.ru"'],
    ['nodejs', 'fetch', 'a.txt', 'no top-level .js'],
  ])('%s in the style %s needs its own entry file, which %s is not', async (language, style, name, cause) => {
    expect((await refusalOf([{ name }], { language, style })).message).toContain(cause);
  });

  test('a zip with any bytes changed is refused, or unpacks', async () => {
    const folder = temporaryDirectory();
    const entries = [index, link('bin/l', '../index.js'), { name: 'a', content: 'a', method: 0 }];
    const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
    let run = 0;
    const property = fc.asyncProperty(fc.boolean(), changes, async (zip64, changed) => {
      const bytes = zip(entries, { zip64 });
      for (const [position, value] of changed) bytes[position % bytes.length] = value;
      await vet(bytes, {}, folder).done.then(
        ({ path }) => unzip(path, join(folder, `out-${run++}`), defaultUnzipLimits),
        (error) => expect(error).toBeInstanceOf(Refusal),
      );
    });
    await fc.assert(property, { numRuns: 300 });
  });
});

const sources = { nodejs: 'index.js', python: 'main.py', ruby: 'a.rb', php: 'index.php', go: 'a.go' };
const npm = { 'package.json': '\uFEFF{"dependencies":{"ms":"2"}}' };
const composer = { 'composer.json': '{"require":{"php":"^8","psr/log":"^3"}}' };
test.each([
  ['nodejs', npm, true],
  ['nodejs', { ...npm, 'node_modules/ms/index.js': '' }, false],
  ['nodejs', { 'package.json': '{"dependencies":{},"devDependencies":{"ms":"2"}}' }, false],
  ['python', { 'requirements.txt': '# web\r\nflask\r\n' }, true],
  ['python', { 'requirements.txt': 'flask', 'flask-3.0.dist-info/RECORD': '' }, false],
  ['python', { 'requirements.txt': Buffer.from('\uFEFF# none\r\n\r\n', 'utf16le') }, false],
  ['ruby', { Gemfile: "source 'https://rubygems.org'\ngem 'rack'" }, true],
  ['ruby', { Gemfile: "gem 'rack'", 'vendor/bundle/ruby/rack.rb': '' }, false],
  ['ruby', { Gemfile: "source 'https://rubygems.org'\n# gem 'rack'" }, false],
  ['php', composer, true],
  ['php', { ...composer, 'vendor/autoload.php': '' }, false],
  ['php', { 'composer.json': '{"require":{"php":"^8","ext-json":"*"}}' }, false],
  ['go', {}, true],
  [undefined, npm, false],
])('%s with %j needs a build: %s', async (language, files, expected) => {
  const { done } = vet({ [sources[language] ?? 'run']: '', ...files }, { language });
  expect((await done).needsBuild).toBe(expected);
});
