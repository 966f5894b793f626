import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll, describe, expect, test } from 'vitest';
import { temporaryDirectory } from '../../test/support/backend.ts';
import { FakeClock, fakeBasics } from '../../test/support/fake-clock.ts';
import { zip } from '../../test/support/zip.ts';
import { defaultUnzipLimits as limits } from '../storage/zip/unzip.ts';
import { Linter, maxLintsPerTenant } from './linter.ts';
import { idleMs, parseLimitMs } from './parser-process.ts';

const lifetime = new AbortController();
const linter = new Linter({
  clock: new FakeClock(),
  log: pino({ level: 'silent' }),
  signal: lifetime.signal,
});
afterAll(() => lifetime.abort());

const fromWindows = (code: string) => `\uFEFF${code.replaceAll('\n', '\r\n')}`;
const refused = (code: string, text = '') => ({ errors: [{ code, message: expect.stringContaining(text) }] });

function lintZip(files, options = {}) {
  const path = join(temporaryDirectory(), 'in.zip');
  writeFileSync(path, Buffer.isBuffer(files) ? files : zip(files));
  return linter.lintArchive('a', path, { limits, ...options });
}

describe('inline code', () => {
  test.each([
    ['nodejs', '#!/usr/bin/env node\nif (!module.parent) return;\nwith (Math) PI;'],
    ['nodejs', "import a from './a.json' with { type: 'json' };\nexport default await a?.b;"],
    ['python', 'import unused\ntype A[T] = list[T]\nmatch undefined:\n    case [a, *_]: pass\n'],
    ['ruby', 'def a(...) = b(...)\ncase 1\nin Integer => n then n\nend\n'],
    ['php', '<p><?php\nenum A: int { case B = 1; }\necho match (1) { default => A::B?->name }; ?>'],
  ])('sound %s passes, also with a BOM and CRLF: %j', async (language, code) => {
    for (const text of [code, fromWindows(code)]) {
      const results = [{ file: expect.any(String), ok: true, problems: [] }];
      expect(await linter.lintCode('a', { language, code: text })).toEqual({
        ok: true,
        results,
        style: 'fission',
      });
    }
  });

  test.each([
    ['nodejs', 'a();\n"é" + ;', 'index.js', 2, 7],
    ['nodejs', 'import a from "a";\n\nlet = = 1;', 'index.js', 3, 1],
    ['python', 'a = 1\nprint "é"', 'main.py', 2, 7],
    ['python', 'a = 1\nreturn a', 'main.py', 2, 1],
    ['ruby', 'a = 1\n"é" + )', 'handler.rb', 2, 7],
    ['php', '<?php\n$a = ;', 'index.php', 2, 6],
  ])('a mistake in %s is placed: %j', async (language, code, file, line, column) => {
    for (const text of [code, fromWindows(code)]) {
      const { ok, results } = await linter.lintCode('a', { language, code: text });
      expect([ok, results[0].ok]).toEqual([false, false]);
      expect(results[0].problems).toContainEqual({ message: expect.any(String), line, column });
      expect(results[0].output).toContain(`${file}:${line}:${column}: `);
    }
  });

  const [found, missing, open] = ['Found the', 'Found no', 'Only running it'];
  test.each([
    ['nodejs', 'a.run', 'exports.run = () => {}', found],
    ['nodejs', 'a.run', 'module.exports = { run() {} }', found],
    ['nodejs', 'a.run', 'const b = () => {}; export { b as run }', found],
    ['nodejs', 'a.run', 'export const run = () => {}, other = 1', found],
    ['nodejs', 'a', 'export default async function () {}', found],
    ['nodejs', 'a.run', 'function run() {} module.exports = run', missing],
    ['nodejs', 'a.run', 'export function walk() {} // run', missing],
    ['nodejs', 'a', 'function handler() {}', missing],
    ['nodejs', 'a.run', 'module.exports = require("b")', open],
    ['nodejs', 'a.run', 'Object.assign(exports, b)', open],
    ['python', 'main.run', '__all__ = ["gone"]\nasync def run(): pass', found],
    ['python', 'run', 'from b import c as run', found],
    ['python', 'main.run', 'class A:\n  def run(self): pass\n"""\ndef run(): pass\n"""', missing],
    ['python', 'main.run', 'from b import *', open],
    ['python', 'main.run', 'def run(:', 'until main.py parses'],
    ['ruby', 'run', 'private def run = 1', found],
    ['ruby', 'run', 'class A\n  def run = 1\nend', missing],
    ['ruby', 'run', 'define_method(:run) { 1 }', open],
    ['php', 'a.php::run', '<?php namespace A; function Run() {}', found],
    ['php', 'a.php', 'Hello', 'Found index.php'],
    ['php', 'a.php::run', '<?php class A { function run() {} }', missing],
    ['php', 'a.php::run', '<?php require "b.php";', open],
  ])('%s: the entrypoint %s in %j', async (language, entrypoint, code, output) => {
    const { results } = await linter.lintCode('a', { language, code, entrypoint });
    const ok = output !== missing && !output.startsWith('until');
    expect(results[1]).toEqual({
      file: entrypoint,
      ok,
      output: expect.stringContaining(output),
      problems: [],
    });
  });

  test.each([
    ['nodejs', 'index', "require('express')().listen(1)", undefined, true],
    ['nodejs', 'index', "require('express')().listen(1)", 'fission', false],
    ['python', 'main:make()', 'def make(): pass', 'app', true],
    ['python', 'main:site.app', 'app = 1', 'app', false],
    ['ruby', 'config.ru', 'run App', undefined, true],
  ])(
    '%s: the entrypoint %s in %j, in the style %s, passes: %s',
    async (language, entrypoint, code, style, ok) => {
      expect((await linter.lintCode('a', { language, code, entrypoint, style })).ok).toBe(ok);
    },
  );

  test('TypeScript is told how to be deployed, and a mere mistake is not', async () => {
    const outputOf = async (code) =>
      (await linter.lintCode('a', { language: 'nodejs', code })).results[0].output;
    expect(await outputOf('\nlet a: number = 1')).toMatch(
      /^index.js:2:6: This is TypeScript.* as a .ts file/,
    );
    expect(await outputOf('let a: = 1')).toBe('index.js:1:6: Unexpected token');
  });

  test('the code is not run', async () => {
    const mark = join(temporaryDirectory(), 'ran');
    const code = `require('fs').writeFileSync(${JSON.stringify(mark)}, ''); exports.run = () => {};`;
    expect((await linter.lintCode('a', { language: 'nodejs', code, entrypoint: 'a.run' })).ok).toBe(true);
    expect(existsSync(mark)).toBe(false);
  });
});

describe('archives', () => {
  test("each of the author's files has a result, and then the entrypoint", async () => {
    const files = {
      'app/web/a.py': 'def run(): pass',
      'app/b.cjs': 'export {}',
      'app/c.rb': 'def a = 1',
      'app/d.php': '<?php (',
      'app/latin.py': Buffer.from('# coding: latin-1\né = 1', 'latin1'),
      'app/notes.txt': '(',
      'app/node_modules/a/a.js': '(',
      'app/vendor/a.php': '<?php (',
      'app/six.py': '(',
      'app/six-1.0.dist-info/RECORD': 'six.py,,\r\n',
      'app/undeclared.py': Buffer.from('a = "é"', 'latin1'),
      '__MACOSX/app/._c.rb': '(',
    };
    const { ok, results } = await lintZip(files, { entrypoint: 'web.a.run' });
    expect(ok).toBe(false);
    expect(results.map((result) => `${result.file} ${result.ok}`)).toEqual([
      'b.cjs false',
      'c.rb true',
      'd.php false',
      'latin.py true',
      'undeclared.py false',
      'web/a.py true',
      'web.a.run true',
    ]);
  });

  test.each([
    [
      'nodejs',
      'app.run',
      { 'a.js': '' },
      false,
      'no "app.js" for the entrypoint "app.run". Files found: "a.js"',
    ],
    ['ruby', 'run', { 'a.rb': '', 'lib/b.rb': 'def run = 1' }, true, 'in lib/b.rb'],
    ['ruby', 'run', { 'a.rb': '', 'spec/b.rb': 'def run = 1' }, false, 'Found no function "run"'],
    [undefined, 'b::run', { 'a.js': '', 'b.php': '<?php function run() {}' }, true, 'in b.php'],
  ])('%s: the entrypoint %s in %j', async (language, entrypoint, files, ok, output) => {
    const report = await lintZip(files, { language, entrypoint });
    expect(report.ok).toBe(ok);
    expect(report.results.at(-1).output).toContain(output);
  });

  test.each([
    [{ 'a.txt': '', 'vendor/a.rb': '' }, undefined, refused('INVALID', 'no .py, .js, .rb or .php file')],
    [{ 'a.js': '' }, 'python', refused('INVALID', 'no .py file')],
    [{ 'package.json': '{"scripts": {"build": "make"},}' }, 'nodejs', refused('INVALID', 'not valid JSON')],
    [{ 'a.go': '' }, 'go', refused('UNSUPPORTED')],
    [Buffer.from('text'), undefined, refused('INVALID', 'not a zip')],
  ])('%j as %s is refused', async (files, language, error) => {
    await expect(lintZip(files, { language })).rejects.toMatchObject(error);
  });

  const built = { 'package.json': '{"main":"dist/a.js","scripts":{"build":"tsc"}}' };
  test.each([
    [
      'TypeScript',
      'nodejs',
      { 'index.ts': 'type A = 1;\nlet a: = 1', 'a.tsx': '<a b={1 as A} />', 'b.d.ts': '(' },
      ['index.ts:2:8: Unexpected token'],
    ],
    ['a .ts file beside JavaScript', 'nodejs', { 'index.js': '', 'video.ts': '\0(' }, []],
    [
      "what a project's own compiler takes",
      'nodejs',
      { ...built, 'src/index.ts': 'class A { b(@C() d) {} }', 'ui/a.js': '<a />', 'b.js': ')' },
      ['b.js:1:1: Unexpected token'],
    ],
    [
      "another language's scripts for browsers",
      'python',
      { 'main.py': '', 'templates/a.js': 'let a = {{ b }}' },
      [],
    ],
    [
      'a rackup file',
      'ruby',
      { 'config.ru': '1 +\n)' },
      expect.arrayContaining([expect.stringContaining('config.ru:2:1')]),
    ],
  ])('the findings in %s', async (_, language, files, findings) => {
    const { results } = await lintZip(files, { language });
    expect(results.flatMap(({ output }) => output ?? [])).toEqual(findings);
  });

  test('an entry file that a build is yet to make passes', async () => {
    const report = await lintZip(
      { ...built, 'src/a.ts': '' },
      { language: 'nodejs', entrypoint: 'dist/a.run' },
    );
    expect(report).toMatchObject({ ok: true, results: [{ output: 'The build script has yet to make it.' }] });
  });

  test('a file that is too large, or that crashes its parser, fails alone', async () => {
    const { results } = await lintZip({
      'a.rb': '['.repeat(200_000),
      'b.rb': '1',
      'c.rb': ' '.repeat(2 ** 21),
    });
    expect(results.map(({ output }) => output)).toEqual([
      'a.rb could not be checked: the parser failed on it, or ran out of memory.',
      undefined,
      'c.rb could not be checked: it has more than 1048576 bytes.',
    ]);
  });
});

describe('the parser', () => {
  const quick = { language: 'nodejs', code: '1' } as const;
  const slow = { language: 'nodejs', code: 'a;'.repeat(2 ** 21) } as const;

  test('a parse ends at its time limit, and the next one works', async () => {
    const basics = fakeBasics();
    const own = new Linter(basics);
    const [first, second] = [own.lintCode('a', slow), own.lintCode('b', quick)];
    await basics.clock.advance(parseLimitMs);
    expect((await first).results[0].output).toContain('took more than 10 seconds');
    expect((await second).ok).toBe(true);
  });

  test('it ends when idle, and starts again', async () => {
    const basics = fakeBasics();
    const own = new Linter(basics);
    const processes = () => process.getActiveResourcesInfo().filter((type) => type === 'ProcessWrap').length;
    await own.lintCode('a', quick);
    const busy = processes();
    await basics.clock.advance(idleMs);
    await expect.poll(processes).toBeLessThan(busy);
    expect((await own.lintCode('a', quick)).ok).toBe(true);
  });

  test("a tenant whose queue is full neither refuses another's lints nor keeps them waiting", async () => {
    const order: string[] = [];
    const lints = (tenant: string) =>
      Array.from({ length: maxLintsPerTenant }, () =>
        linter.lintCode(tenant, quick).then(() => order.push(tenant)),
      );
    await Promise.all([...lints('a'), ...lints('b')]);
    expect(order.join('')).toBe('ab'.repeat(maxLintsPerTenant));
  });

  test('Python that would take hundreds of megabytes fails alone', async () => {
    const { results } = await lintZip({ 'a.py': '$ '.repeat(2 ** 19), 'b.py': 'a = 1' });
    expect(results.map(({ output }) => output)).toEqual([
      expect.stringContaining('ran out of memory'),
      undefined,
    ]);
  });

  test('its queue is bounded, and a stop refuses all who wait', async () => {
    const basics = fakeBasics();
    const own = new Linter(basics);
    const waiting = Promise.allSettled(
      Array.from({ length: maxLintsPerTenant }, () => own.lintCode('a', slow)),
    );
    await expect(own.lintCode('a', quick)).rejects.toMatchObject(refused('RATE_LIMITED'));
    basics.stop();
    for (const { reason } of await waiting) expect(reason).toMatchObject(refused('UNAVAILABLE'));
    expect(basics.clock.pendingTimers).toBe(0);
  });
});
