import { expect, test } from 'vitest';
import { writeFiles } from '../../../../test/support/cli.ts';
import { lacksSourceMaps } from './source-maps.ts';

const path = writeFiles({
  'plain.json': '{ /* As tsc --init leaves it. */ "compilerOptions": { "outDir": "dist", } }',
  'refusing.json': '{ "compilerOptions": { "sourceMap": false } }',
  'base.json': '{ "compilerOptions": { "inlineSourceMap": true } }',
  'extending.json': '{ "extends": "./base.json" }',
});

test.each([
  ['tsc -p plain.json', true],
  ['rimraf dist && tsc --project plain.json', true],
  ['tsc -p plain.json && cp -r views dist', false],
  ['cd server && tsc -p plain.json', false],
  ['vue-tsc -p plain.json', false],
  ['tsc -p refusing.json', false],
  ['tsc -p extending.json', false],
  ['tsc -p missing.json', false],
])('source maps are added to "%s": %s', (script, added) => {
  expect(lacksSourceMaps(script.replace(/\w+\.json/, (name) => path(name)))).toBe(added);
});
