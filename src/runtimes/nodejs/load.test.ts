import { describe, expect, test } from 'vitest';
import type { Code } from '../../../test/support/host-process.ts';
import { cjs, PLAIN_TEXT, type Setup, startFunction, startHost } from '../../../test/support/nodejs-host.ts';

const says = (body: string) => `() => ({ status: 200, body: '${body}' })`;
const right = says('right');
const wrong = says('wrong');

describe('loading', () => {
  const prelude = '\uFEFF#!/usr/bin/env node\r\nconsole.log("loaded");\r\n';
  const inline = {
    CommonJS: `${prelude}require('os'); import('node:os'); ${cjs(right)} // no newline`,
    ESM: `${prelude}import 'os'; String(await null); export default ${right} // no newline`,
  };
  const outerPackages = [undefined, {}, { type: 'module' }, { type: 'commonjs' }];

  test.each(
    outerPackages.flatMap((outer) =>
      (['CommonJS', 'ESM'] as const).map((format) => [format, outer] as const),
    ),
  )('inline %s runs once and silently below the package.json %j', async (format, outerPackage) => {
    const host = await startFunction(inline[format], { outerPackage });
    expect(await host.call()).toMatchObject({ status: 200, body: 'right' });
    expect(await host.stop()).toEqual({ exitCode: 0, stdout: 'loaded\n', stderr: '' });
  });

  test.each<[string, Code, Setup?]>([
    [
      'a transpiled default',
      `exports.__esModule = true; exports.main = ${wrong}; exports.default = ${right};`,
    ],
    ['handler before main', `export const main = ${wrong}, handler = ${right};`],
    ['main before others', cjs(`{ other: ${wrong}, main: ${right} }`)],
    ['a module that reads import.meta', `new URL('./a', import.meta.url); await 0; export default ${right};`],
    ['the only function', `export const limit = 1, greet = ${right};`],
    ['a bare word as an export', `export default ${wrong}; export const b = ${right};`, { entrypoint: 'b' }],
    ['the default when a bare word is no export', cjs(right), { entrypoint: 'call' }],
    ['a name on the default export', `export default { a: ${wrong}, b: ${right} };`, { entrypoint: 'any.b' }],
    ['the only script', { 'app.mjs': `export default ${right};`, '._app.mjs': '\0' }],
    [
      'main before index.js',
      { 'package.json': '{"main":"./z"}', 'index.js': cjs(wrong), 'z.js': cjs(right) },
    ],
    ['index.js before main.js', { 'a.js': cjs(wrong), 'main.js': cjs(wrong), 'index.js': cjs(right) }],
    ['the first script', { 'b.js': cjs(wrong), 'a.cjs': cjs(right) }],
    ['a nested main', { 'package.json': '{"main":"dist/app.js"}', 'dist/app.js': cjs(right) }],
    [
      'a nested main before a config file and index.js',
      {
        'package.json': '{"main":"dist/a.js"}',
        'eslint.config.mjs': cjs(wrong),
        'index.js': cjs(wrong),
        'dist/a.js': cjs(right),
      },
    ],
    ['src/index.js, and no config file', { 'eslint.config.js': cjs(wrong), 'src/index.js': cjs(right) }],
    [
      'a handler, and not the server that tries it at home',
      {
        'package.json': '{"scripts":{"start":"node server.js"}}',
        'server.js': cjs(wrong),
        'hello.js': cjs(right),
      },
    ],
    ['a function that is named fetch', `exports.fetch = ${right};`],
    [
      'a handler beside an app',
      `const app = require('express')(); module.exports = app; app.handler = ${right};`,
      { hasPackages: true },
    ],
    ['a bare word as a file', { 'index.js': cjs(wrong), 'b.cjs': cjs(right) }, { entrypoint: 'b' }],
    ['file.export', { 'lib/a.js': cjs(`{ handler: ${wrong}, b: ${right} }`) }, { entrypoint: 'lib/a.b' }],
    ['a file with its extension', { 'a.js': cjs(wrong), 'a.cjs': cjs(right) }, { entrypoint: './a.cjs' }],
    [
      'ESM and dependencies in a package with no type',
      {
        'package.json': '{}',
        'index.js': "export { default } from 'dep';",
        'node_modules/dep/index.js': cjs(right),
      },
    ],
    [
      'CommonJS files below an ESM project',
      { 'index.js': cjs("require('./lib/a')"), 'lib/a.js': cjs(right) },
      { outerPackage: { type: 'module' } },
    ],
  ])('finds %s', async (_title, code, setup) => {
    const host = await startFunction(code, setup);
    expect(await host.call()).toMatchObject({ status: 200, body: 'right' });
    expect(await host.stop()).toEqual({ exitCode: 0, stdout: '', stderr: '' });
  });

  test.each<[Code, string, Setup?]>([
    ['\nmodule.exports = ;', "SyntaxError: Unexpected token ';' (index.js:2)"],
    ['export default 1;\n\nlet a = ;', "SyntaxError: Unexpected token ';' (index.js:3)"],
    [
      'export default 1;\nlet a = ;',
      "SyntaxError: Unexpected token ';' (index.js:2)",
      { outerPackage: { type: 'commonjs' } },
    ],
    [
      { 'index.mjs': "import './lib/a.mjs';", 'lib/a.mjs': '\nlet a = ;' },
      "SyntaxError: Unexpected token ';' (lib/a.mjs:2)",
    ],
    ['\nthrow new SyntaxError("no route /api/users");', 'SyntaxError: no route /api/users (index.js:2)'],
    ['throw new Error("see " + process.execPath);', 'Error: see node (index.js:1)'],
    [
      '\nimport "./missing.js";',
      expect.stringMatching(/"\.\/missing\.js".* \(index\.js:2\)$/),
      { outerPackage: { type: 'commonjs' } },
    ],
    ['throw null;', 'Thrown: null'],
    ['require("left-pad");', "Error: Cannot find module 'left-pad' (index.js:1)"],
    ['import "left-pad";', "Error: Cannot find package 'left-pad' imported from index.js (index.js:1)"],
    [
      { 'a.js': cjs(`{ b: 1, c: ${wrong} }`) },
      'a.js exports no function named "b". Exports found: b (number), c (function).',
      { entrypoint: 'a.b' },
    ],
    [
      `export const a = ${wrong}, b = ${wrong};`,
      'The code exports no handler: looked for a function as the default export (module.exports), as "handler" ' +
        'or "main", or as the only one exported. Exports found: a (function), b (function). ' +
        'A file that calls listen needs --style app.',
    ],
    [
      { 'README.md': '', 'app/index.js': '' },
      'The archive has no script that package.json names, and no index.js or other top-level script. Files found: README.md, app/index.js.',
    ],
    [
      { 'a.js': '', '../outside.js': cjs(wrong) },
      'The archive has no script for the entrypoint "../outside.js". Files found: a.js.',
      { entrypoint: '../outside.js' },
    ],
  ])('explains why %j does not load', async (code, body, setup) => {
    const host = await startHost(setup);
    const answer = await host.specialize(code, setup?.entrypoint);
    expect(answer).toMatchObject({ status: 500, headers: { 'content-type': PLAIN_TEXT }, body });
    const { stderr } = await host.stop();
    expect(stderr).toMatch(/^The function failed to load: .*(null|Error)/s);
    expect(stderr).not.toMatch(/deployarchive|host\.mjs/);
    expect(stderr).not.toMatch(/Warning|Unhandled|Uncaught/);
  });

  const express = "const app = require('express')();";
  test.each([
    ['fission', `${express} module.exports = app;`, '--style app.'],
    ['fission', `${express} app.listen(0, '127.0.0.1');`, '--style app.'],
    ['fission', "module.exports = new (require('koa'))();", '--style app.'],
    ['fission', 'export default { fetch() {} };', '--style fetch.'],
    ['fission', "module.exports = new (require('hono').Hono)();", '--style fetch.'],
    ['lambda', "exports.app = require('fastify')();", '--style app.'],
    ['fetch', `${express} module.exports = app;`, '--style app.'],
    ['app', "import { Hono } from 'hono'; export default new Hono();", '--style fetch.'],
    [
      'app',
      'export default async (context) => 1;',
      'A handler needs --style fission, --style fetch or --style lambda.',
    ],
    ['toString', cjs(right), 'Node.js has no style "toString". Its styles are fission, lambda, fetch, app.'],
  ])('the style %s refuses %s', async (style, code, advice) => {
    const host = await startHost({ style, hasPackages: true });
    const { status, body } = await host.specialize(code);
    expect([status, body.slice(-advice.length)]).toEqual([500, advice]);
  });

  test('code runs in its own folder, and inline code in the one that holds it', async () => {
    const reads = "const data = require('fs').readFileSync('data.txt', 'utf8'); module.exports = () => data;";
    const archive = await startFunction({ 'src/index.js': reads, 'data.txt': 'shipped' });
    expect((await archive.call()).body).toBe('shipped');
    const inline = await startFunction(cjs('() => [process.cwd() === __dirname]'));
    expect((await inline.call()).body).toBe('[true]');
  });
});
