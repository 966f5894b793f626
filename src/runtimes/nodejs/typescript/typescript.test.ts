import { describe, expect, test } from 'vitest';
import type { Code } from '../../../../test/support/host-process.ts';
import { type Setup, startFunction, startHost } from '../../../../test/support/nodejs-host.ts';

async function answerOf(code: Code, setup: Setup = {}) {
  const host = await startFunction(code, { hasPackages: true, ...setup });
  const { body } = await host.call();
  expect(await host.stop()).toEqual({ exitCode: 0, stdout: '', stderr: '' });
  return body;
}

describe.each(['module', 'commonjs'])('in a package of the type %s', (type) => {
  const manifest = { 'package.json': JSON.stringify({ type }) };

  test('imports mean what they do to TypeScript', async () => {
    const code = {
      ...manifest,
      'tsconfig.json': '{ "extends": "./base.json", /* none of its own */ }',
      'base.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
      'src/index.ts': `import { basename } from 'node:path';
        import { Bare, type Shape } from './bare';
        import { twin } from './twin.js';
        import { folder } from '@/folder';
        import { old } from './old.cjs';
        import { plain } from './plain.js';
        import { OnlyAType } from 'not-installed';
        import data from './data.json';
        export default async (): Promise<Shape | OnlyAType> =>
          [Bare.B, twin, folder, old, plain, data.a, (await import('./twin.ts')).twin, basename(import.meta.url)];`,
      'src/bare.ts': 'export enum Bare { A, B } export interface Shape {}',
      'src/twin.ts': "export const twin: string = 'source';",
      'src/twin.js': "throw new Error('stale');",
      'src/folder/index.tsx': 'export const folder = 2 as const;',
      'src/old.cts': "import os = require('node:os'); export const old: string = typeof os.EOL;",
      'src/plain.js': type === 'module' ? 'export const plain = 3;' : 'exports.plain = 3;',
      'src/data.json': '{"a":4}',
    };
    expect(JSON.parse(await answerOf(code))).toEqual([1, 'source', 2, 'string', 3, 4, 'source', 'index.ts']);
  });

  test('JSX follows tsconfig.json', async () => {
    const code = {
      ...manifest,
      'tsconfig.json': '{ "compilerOptions": { "jsx": "react-jsx", "jsxImportSource": "hono/jsx" } }',
      'index.tsx': `import { Hono } from 'hono';
        export default new Hono().get('/', (c) => c.html(<p>@{'<' as string}</p>));`,
    };
    expect(await answerOf(code, { style: 'fetch' })).toBe('<p>@&lt;</p>');
  });

  test.each([
    ['class A {\n  @log b() {}\n}', 'A decorator'],
    ['class A {\n  constructor(@inject() b: string) {}\n}', 'A decorator'],
    ['class A {\n  accessor b = 1;\n}', 'An accessor field'],
    ['declare global { var a: 1 }\nexport namespace A.B { export const b = {}; }', 'A namespace with values'],
    ['namespace A {\n  namespace B { console.log(1); } }', 'A namespace with values'],
  ])('%j is refused', async (source, feature) => {
    const host = await startHost();
    const code = { ...manifest, 'index.ts': "import './lib/a'; export default () => 1;", 'lib/a.ts': source };
    expect((await host.specialize(code)).body).toBe(
      `SyntaxError: ${feature} cannot run without a compiler. In package.json, "main" must name the output of a "build" script. (lib/a.ts:2)`,
    );
  });

  test.each([
    ['\nconst a: = 1;', /^SyntaxError: Unexpected token \(index\.ts:2\)$/],
    ["type A = 1;\nimport './missing';", /^Error: Cannot find module '(\.\/)?missing'.* \(index\.ts:2\)$/],
  ])('%j is explained', async (source, cause) => {
    expect((await (await startHost()).specialize({ ...manifest, 'index.ts': source })).body).toMatch(cause);
  });
});

const fields = 'class A { a = 1 } class B extends A { a!: number } export default () => [new B().a];';
test.each<[string, Code, string, Setup?]>([
  [
    'one file with require',
    { 'a.ts': "export const handler = (): string => typeof require('os') + typeof __dirname;" },
    'objectstring',
  ],
  [
    'one that awaits at its top level',
    {
      'index.ts': "import { b } from './b'; const a: string = await b; export default () => a;",
      'b.ts': "export const b = 'b';",
    },
    'b',
  ],
  [
    'a named export',
    { 'a.cts': 'export = { b: (): number[] => [1], c() {} };' },
    '[1]',
    { entrypoint: 'a.b' },
  ],
  [
    'namespaces of types',
    {
      'index.ts': `namespace A { export interface B { c: 1 }; export type D = 1 }
        declare module 'a' { namespace E { const f: 1 } }
        const namespace = 1, module_ = { accessor: 2 };
        export default () => [namespace as A.D, module_.accessor as number];`,
    },
    '[1,2]',
  ],
  ['class fields as they are today', { 'index.ts': fields }, '[null]'],
  [
    'class fields for an older target',
    { 'index.ts': fields, 'tsconfig.json': '{"compilerOptions":{"target":"ES2020"}}' },
    '[1]',
  ],
  [
    'a JSX pragma',
    { 'index.tsx': '/** @jsx h */\nconst h = (tag: string) => tag;\nexport default () => <b />;' },
    'b',
  ],
  [
    'an app that listens',
    {
      'server.ts': `import express, { Request } from 'express';
        if (require.main === module) express().use((req: Request, res) => res.send(req.path)).listen(80);`,
    },
    '/',
    { style: 'app' },
  ],
])('runs %s', async (_title, code, answer, setup) => {
  expect(await answerOf(code, setup)).toBe(answer);
});

test('a tsconfig.json whose base is not installed keeps its own options', async () => {
  const host = await startFunction({
    'tsconfig.json':
      '{ "extends": "@tsconfig/none", // a comment\n "compilerOptions": { "paths": { "~": ["./b"] }, } }',
    'index.ts': "export { default } from '~';",
    'b.ts': "export default () => 'b';",
  });
  expect((await host.call()).body).toBe('b');
  expect((await host.stop()).stderr).toContain('extends @tsconfig/none, which is not installed');
});
