import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import type { Code } from '../../../test/support/host-process.ts';
import { startFunction, startHost } from '../../../test/support/nodejs-host.ts';

const source = `interface Unused {
  a: number;
}
export default function fail(): never {
  throw new Error('deliberate');
}`;

function built(sourcemap: 'inline' | 'external', text = source, sourcefile = '../src/index.ts'): Code {
  const { code, map } = transformSync(text, {
    loader: 'ts',
    format: 'cjs',
    minify: true,
    sourcemap,
    sourcefile,
  });
  const comment = sourcemap === 'external' ? '//# sourceMappingURL=index.js.map' : '';
  return {
    'package.json': '{"main":"dist/index.js"}',
    'dist/index.js': code + comment,
    'dist/index.js.map': map,
  };
}

test.each<[string, Code, string[]]>([
  ['inline code', "\nexport default () => { throw new Error('deliberate'); };", ['index.js:2']],
  [
    'an archive',
    {
      'index.mjs': "import a from './my lib/a.cjs';\nexport default () => a();",
      'my lib/a.cjs': "module.exports = () => { throw new Error('deliberate'); };",
    },
    ['my lib/a.cjs:1', 'index.mjs:2'],
  ],
  ['TypeScript as CommonJS', { 'src/index.ts': source }, ['src/index.ts:5']],
  ['TypeScript as a module', { 'index.mts': source }, ['index.mts:5']],
  ['built code with a source map beside it', built('external'), ['src/index.ts:5']],
  ['code that webpack built', built('external', source, 'webpack://shop/./src/index.ts'), ['src/index.ts:5']],
  ['built code with a source map in it', built('inline'), ['src/index.ts:5']],
])('a trace of %s has the author’s files and lines, and no others', async (_title, code, positions) => {
  const host = await startFunction(code);
  expect((await host.call()).status).toBe(500);
  const [first, ...frames] = (await host.stop()).stderr.trimEnd().split('\n');
  expect(first).toBe('The function failed: Error: deliberate');
  expect(frames.map((frame) => /^ {4}at (?:.* \()?(.*):\d+\)?$/.exec(frame)?.[1])).toEqual(positions);
});

test('so has a trace that the code logs itself', async () => {
  const host = await startFunction({ 'index.js': "module.exports = () => new Error('a').stack;" });
  expect((await host.call()).body).toBe('Error: a\n    at module.exports (index.js:1:24)');
});

test('built code that fails to load names its source', async () => {
  const host = await startHost();
  expect((await host.specialize(built('external', `${source}\nfail();`))).body).toBe(
    'Error: deliberate (src/index.ts:5)',
  );
});
