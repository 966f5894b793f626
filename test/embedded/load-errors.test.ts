// What updateFunction says of code that does not load: the author's own file and line, and nothing of the host's.
import { beforeAll, expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { zipped } from '../support/builds.ts';
import type { Code } from '../support/host-process.ts';
import { suiteNeeding } from '../support/needs.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();
const namespace = uniqueName('load');
beforeAll(() => server.admin.onboard(namespace));

/** A pattern stands for wording that differs between versions of the interpreter. */
type Fault = [code: Code, cause: string | RegExp];

const nodejs: Fault[] = [
  [
    '// import "./missing.js";\nimport x from "./missing.js";',
    "Error: Cannot find module 'missing.js' imported from index.js (index.js:2)",
  ],
  [
    {
      'index.js': 'import "./lib/a.js";',
      'lib/a.js': 'import "node:fs";\nexport { x }\n  from "../missing.js";',
    },
    "Error: Cannot find module 'missing.js' imported from lib/a.js (lib/a.js:3)",
  ],
  [
    'import "node:fs";\nimport x from "@absent/package/part";',
    "Error: Cannot find package '@absent/package' imported from index.js (index.js:2)",
  ],
  [
    { 'index.mjs': '\nawait import("./missing.js");' },
    "Error: Cannot find module 'missing.js' imported from index.mjs (index.mjs:2)",
  ],
  [
    { 'index.mjs': '\nimport "./lib";', 'lib/index.js': '' },
    /^Error: Directory import 'lib' is not supported .* \(index\.mjs:2\)$/s,
  ],
  [
    { 'index.mjs': '\nimport "a/b.js";', 'node_modules/a/package.json': '{"exports":"./a.js"}' },
    /Package subpath '.\/b.js' is not defined .* \(index.mjs:2\)$/,
  ],
  [
    { 'index.mjs': '\nimport "a/b.js";', 'node_modules/a/package.json': '{}' },
    "Error: Cannot find module 'node_modules/a/b.js' imported from index.mjs (index.mjs:2)",
  ],
  [
    '\nimport { nothing } from "node:fs";',
    "SyntaxError: The requested module 'node:fs' does not provide an export named 'nothing' (index.js:2)",
  ],
  [
    { 'index.js': '\nimport { b } from "./a.js";', 'a.js': 'export const a = 1;' },
    "SyntaxError: The requested module './a.js' does not provide an export named 'b' (index.js:2)",
  ],
  [
    { 'index.mjs': '\nimport { b } from "./a.cjs";', 'a.cjs': 'exports.a = 1;' },
    /Named export 'b' not found.* \(index.mjs:2\)$/s,
  ],
  ['\nrequire("./missing");', "Error: Cannot find module './missing' (index.js:2)"],
  [
    { 'index.js': 'require("./a");', 'a.js': '\nrequire("absent");' },
    "Error: Cannot find module 'absent' (a.js:2)",
  ],
  ...['import "./a.mjs";', 'import "./a.cjs";', 'import "./a.js";', 'require("./a.js");'].flatMap(
    (statement): Fault[] => {
      const name = /a\.\w+/.exec(statement)[0];
      return [
        [{ 'index.js': statement, [name]: '\n\nlet a = ;' }, `SyntaxError: Unexpected token ';' (${name}:3)`],
        [{ 'index.js': statement, [name]: '\n\nthrow new Error("no key");' }, `Error: no key (${name}:3)`],
      ];
    },
  ),
];

const python: Fault[] = [
  ['\nimport absent', "ModuleNotFoundError: No module named 'absent' (main.py:2)"],
  ['\nfrom json import nothing', "ImportError: cannot import name 'nothing' from 'json' (main.py:2)"],
  [
    { 'main.py': 'import a', 'a.py': '\nimport absent' },
    "ModuleNotFoundError: No module named 'absent' (a.py:2)",
  ],
  [
    { 'main.py': '\nfrom a import b', 'a.py': '' },
    "ImportError: cannot import name 'b' from 'a' (main.py:2)",
  ],
  [{ 'main.py': 'import lib.a', 'lib/a.py': '\n\na = = 1' }, 'SyntaxError: invalid syntax (lib/a.py:3)'],
  [{ 'main.py': 'import a', 'a.py': '\n\nraise ValueError("no key")' }, 'ValueError: no key (a.py:3)'],
];

const ruby: Fault[] = [
  ["\nrequire 'absent'", 'LoadError: cannot load such file -- absent (handler.rb:2)'],
  ["\nrequire_relative 'missing'", 'LoadError: cannot load such file -- missing (handler.rb:2)'],
  [{ 'a.rb': "\nrequire_relative 'lib/b'" }, 'LoadError: cannot load such file -- lib/b (a.rb:2)'],
  [
    { 'a.rb': "require_relative 'lib/b'", 'lib/b.rb': '\n\na = )' },
    /SyntaxError: [^/]*expected[^/]* \(lib\/b.rb:3\)$/,
  ],
  [{ 'a.rb': "require 'b'", 'lib/b.rb': "\n\nraise 'no key'" }, 'RuntimeError: no key (lib/b.rb:3)'],
];

const handler = 'function handler() {}';
const php: Fault[] = [
  [
    `<?php\nrequire 'missing.php'; ${handler}`,
    "Uncaught Error: Failed opening required 'missing.php' (index.php:2)",
  ],
  [
    { 'index.php': `<?php require 'lib/a.php'; ${handler}`, 'lib/a.php': '<?php\n\n$a = ;' },
    'syntax error, unexpected token ";" (lib/a.php:3)',
  ],
  [
    { 'index.php': `<?php require 'a.php'; ${handler}`, 'a.php': '<?php\n\nthrow new Exception("no key");' },
    'Uncaught Exception: no key (a.php:3)',
  ],
  ['<?php function handler($a, $b) {}', '"handler" needs 2 arguments. A handler takes none, or one.'],
  ["<?php header('A: b');\nrequire 'missing.php';", "Failed opening required 'missing.php' (index.php:2)"],
  [
    {
      'index.php':
        "<?php declare(strict_types=1);\nuse A\\B;\nrequire_once __DIR__ . '/vendor/autoload.php';",
    },
    "Failed opening required 'vendor/autoload.php' (index.php:3)",
  ],
  [
    {
      'index.php': "<?php require('lib/a.php');",
      'lib/a.php': "<?php require 'b.php';",
      'lib/b.php': '<?php\n\n$a = ;',
    },
    'ParseError: syntax error, unexpected token ";" (lib/b.php:3)',
  ],
  ['<?php\nbreak;', "'break' not in the 'loop' or 'switch' context (index.php:2)"],
];

const languages = {
  NODEJS: { program: process.execPath, working: answering('1'), faults: nodejs },
  PYTHON: { program: 'python3', working: 'def main():\n    return "1"', faults: python },
  RUBY: { program: 'ruby', working: 'def handler = 1', faults: ruby },
  PHP: { program: 'php', working: '1', faults: php },
};

for (const [language, { program, working, faults }] of Object.entries(languages)) {
  suiteNeeding(`${language} code that does not load`, { [language]: [program, '--version'] }, () => {
    const fn = { namespace, name: language.toLowerCase() };
    beforeAll(async () => void (await server.admin.deploy({ ...fn, language, code: working })));

    test.each(faults)('%j', async (code, cause) => {
      const source = typeof code === 'string' ? { code } : zipped(code);
      const [refusal] = await server.admin.refusals(op.UpdateFunctionDocument, { ...fn, ...source });
      expect(refusal?.message.replace(/^Revision \d+ failed to load\. /, '')).toEqual(
        typeof cause === 'string' ? cause : expect.stringMatching(cause),
      );
    });
  });
}
