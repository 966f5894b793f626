// The server reads an entrypoint at upload, and the language's host reads it again. The host is the judge.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CodeTree } from '../../src/code/code-tree.ts';
import { findEntryFiles, splitEntrypoint } from '../../src/code/entrypoints.ts';
import { defaultUnzipLimits as limits } from '../../src/storage/zip/unzip.ts';
import { readZip } from '../../src/storage/zip/zip-reader.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { startHostProcess, writeCode } from '../support/host-process.ts';
import { suiteNeeding } from '../support/needs.ts';
import { zip } from '../support/zip.ts';
import { sized } from './support/plan.ts';
import { check, textOf } from './support/properties.ts';

/** In each file, the function `run` and the default one answer with the names of the file and of themselves. */
const languages = {
  nodejs: {
    command: [process.execPath, 'dist/runtimes/nodejs/host.mjs'],
    files: ['index.js', 'main.js', 'a.js', 'a.cjs', 'a/index.js', 'a/b.js', 'a.b.js', '.a.js'],
    source: (file: string) => `exports.run = () => '${file} run'; exports.handler = () => '${file} default';`,
    modules: ['', 'a', 'a.js', 'a.cjs', 'a/b', 'a/b.js', 'a.b.js', 'a/', 'a/../a', 'a//b'],
    symbols: ['', '.', '.run'],
  },
  python: {
    command: ['python3', '-B', '-S', 'dist/runtimes/python/host.py'],
    files: ['main.py', 'a.py', 'a/__init__.py', 'p/b.py', 'p/main.py', 'code.py'],
    source: (file: string) => `def run(): return '${file} run'\ndef main(): return '${file} default'\n`,
    modules: ['', 'a', 'p.b', 'p/b', 'p.main', 'code', 'p..b', 'p//b', 'p/./b', 'a/'],
    symbols: ['.', '.run', '/run', '.main'],
  },
  php: {
    command: ['php', 'dist/runtimes/php/host.php'],
    files: ['index.php', 'a.php', 'B.PHP', 'a/b.php', 'a.php.php', '.a.php'],
    source: (file: string) => `<?php if ($_SERVER['SCRIPT_FILENAME'] === __FILE__) echo '${file} default';
      function run($c) { $c['response']->getBody()->write('${file} run'); }
      function handler($c) { $c['response']->getBody()->write('${file} default'); }`,
    modules: ['', 'a', 'a.php', 'a/b', 'a/b.php', 'B.PHP', 'a//b', 'a/../a', 'c/../a', 'a.php/'],
    symbols: ['', '::', '::run'],
  },
};

for (const [language, { command, files, source, modules, symbols }] of Object.entries(languages)) {
  suiteNeeding(`entrypoints in ${language}`, { [language]: [command[0], '--version'] }, () => {
    test('the file and function that an upload is accepted for are those that the host runs', async () => {
      const path = join(temporaryDirectory(), 'code.zip');
      const entrypoints = fc
        .tuple(textOf(['./', ' ', '/', '../'], 1), fc.constantFrom(...modules), fc.constantFrom(...symbols))
        .map((parts) => parts.join(''));
      const property = fc.asyncProperty(
        fc.subarray(files, { minLength: 1 }),
        entrypoints,
        async (names, entrypoint) => {
          const code = Object.fromEntries(names.map((name) => [name, source(name)]));
          writeFileSync(path, zip(code));
          const { found } = await readZip(path, limits, async (reader) =>
            findEntryFiles(await CodeTree.of(reader, limits), language, entrypoint),
          );
          fc.pre(found.length > 0);

          const host = await startHostProcess(command);
          const loaded = await host.specialize({
            filepath: writeCode(host.folder, code),
            functionName: entrypoint,
          });
          const answer = loaded.body || (await host.call()).body;
          await host.stop();
          const symbol = splitEntrypoint(language, entrypoint).symbol === 'run' ? 'run' : 'default';
          expect(answer).toBe(`${found[0]} ${symbol}`);
        },
      );
      await check(property, sized(100, 1));
    });
  });
}
