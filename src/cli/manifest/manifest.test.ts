import { readFileSync, symlinkSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { writeFiles } from '../../../test/support/cli.ts';
import { sha256 } from '../../lib/hash.ts';
import { wantedShape } from '../../manifests/wanted.ts';
import { readManifest } from './index.ts';

const code = 'module.exports = async () => ({ status: 200 });\n';

function shellIn(cwd: string, env: Record<string, string> = {}, input = '') {
  const [stdin, stdout] = [new PassThrough().end(input), new PassThrough()];
  return { env, cwd, stdin, stdout, stderr: stdout, signal: new AbortController().signal };
}

async function read(manifest: string | Buffer, files: Record<string, string> = {}, env = {}) {
  const at = writeFiles({ 'tenantry.yaml': manifest, 'hello.js': code, ...files });
  const result = await readManifest(shellIn(at('.'), env), 'tenantry.yaml', async () => 'own');
  expect(wantedShape.parse(result.wanted)).toEqual(result.wanted);
  return result;
}

test('files are read from beside the manifest, and the server is told only digests of code and secrets', async () => {
  const at = writeFiles({
    'ops/tenantry.yaml': `name: shop
functions:
  hello: { path: ..\\src\\hello.js, variablesFile: stage.env, variables: { B: mine } }
  web: { image: example/web, port: 80 }
secrets:
  db: { password: { variable: PASSWORD }, key: { file: key.pem } }
configMaps:
  site: { title: Shop, page: { file: page.html } }
routes:
  split: { functions: { hello: 90, web: 10 } }
`,
    'ops/stage.env': 'A=1\nB=2\n',
    'ops/key.pem': 'K\nY\n',
    'ops/page.html': '<p>',
    'src/hello.js': code,
  });
  const manifest = await readManifest(
    shellIn(at('.'), { PASSWORD: 'pässword' }),
    'ops/tenantry.yaml',
    async () => 'own',
  );
  expect(manifest.wanted).toEqual({
    name: 'shop',
    tenants: {
      own: {
        functions: {
          hello: { language: 'NODEJS', codeDigest: sha256(code), variables: { A: '1', B: 'mine' } },
          web: { image: 'example/web', port: 80 },
        },
        secrets: {
          db: {
            password: { sha256: sha256('pässword'), bytes: 9 },
            key: { sha256: sha256('K\nY\n'), bytes: 4 },
          },
        },
        configMaps: { site: { title: 'Shop', page: '<p>' } },
        routes: {
          split: {
            functions: [
              { name: 'hello', weight: 90 },
              { name: 'web', weight: 10 },
            ],
          },
        },
      },
    },
  });
  expect(manifest.codeOf('own', 'hello')).toMatchObject({
    location: at('src/hello.js'),
    path: '../src/hello.js',
  });
  expect(manifest.secretValue('own', 'db', 'key')).toBe('K\nY\n');
  const describe = (...path: string[]) =>
    manifest.describe({ path: ['tenants', 'own', ...path], message: 'No.' });
  expect(describe('functions', 'web', 'port')).toBe('ops/tenantry.yaml:4:30: No.');
  expect(describe('functions', 'web', 'memory')).toBe('ops/tenantry.yaml:4:3: No.');
});

test.each(['pw', 'pw\n', 'pw\r\n', 'pw\r', '\ufeffpw\n \n'])(
  "the secret's file %j is its one line",
  async (key) => {
    const manifest = await read('secrets: { db: { key: { file: key } } }', { key });
    expect(manifest.secretValue('own', 'db', 'key')).toBe('pw');
  },
);

test("a field's type decides what a word means", async () => {
  const { wanted } = await read(
    `functions: { f: { image: "\${A}", port: "80", public: yes, onceOnly: "Off", variables: { A: yes } } }`,
  );
  expect(wanted.tenants.own.functions).toEqual({
    f: { image: `\${A}`, port: 80, public: true, onceOnly: false, variables: { A: 'yes' } },
  });
});

test("the server's findings are given in the file's order, each of them once", async () => {
  const manifest = await read('tenants:\n  b: &b { plan: x }\n  a: { plan: y }\n  c: *b');
  const findings = ['a', 'b', 'c'].map((name) => ({ path: ['tenants', name, 'plan'], message: 'No.' }));
  expect(manifest.describeAll(findings)).toEqual(['tenantry.yaml:2:11: No.', 'tenantry.yaml:3:8: No.']);
});

test('standard input has paths that start from the current folder', async () => {
  const at = writeFiles({ 'hello.js': code });
  const input = 'tenants: { acme: { functions: { a: { path: hello.js }, b: { path: ./hello.js } } } }';
  const manifest = await readManifest(shellIn(at('.'), {}, input), '-', () => expect.unreachable());
  expect(manifest.codeOf('acme', 'b')).toBe(manifest.codeOf('acme', 'a'));
  expect(manifest.describe({ path: ['tenants', 'acme'], message: 'No.' })).toBe('<stdin>:1:12: No.');
});

const schemaAccepts = new Ajv({ allowUnionTypes: true }).compile(
  JSON.parse(readFileSync('schema/tenantry.schema.json', 'utf8')),
);
const editorAccepts = (text: string) => schemaAccepts(parse(text, { merge: true }));

/** The lines of the failure, without its heading and the file's name. */
async function mistakesIn(...given: Parameters<typeof read>): Promise<string[]> {
  const { message } = await read(...given).then(
    () => expect.unreachable(),
    (error) => error,
  );
  return message
    .replaceAll('tenantry.yaml:', '')
    .split('\n')
    .filter((line) => !line.endsWith('so nothing was changed.'));
}

const clean = `name: shop
tenants:
  acme:
    displayName: Zürich AG
    configMaps:
      site:
        page: |
          one
          two
`;

test.each<[string, string | Buffer]>([
  ['as it is', clean],
  ['with a byte order mark', `\ufeff${clean}`],
  ['with CRLF', clean.replaceAll('\n', '\r\n')],
  ['with CR', clean.replaceAll('\n', '\r')],
  ['as UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
  ['with no last line break', clean.trimEnd()],
  ['between document markers', `%YAML 1.2\n---\n${clean}---\n# The end\n`],
  ['as JSON with tabs', JSON.stringify({ $schema: 'tenantry.schema.json', ...parse(clean) }, null, '\t')],
])('a manifest saved %s means the same', async (_, content) => {
  expect((await read(content)).wanted).toEqual({
    name: 'shop',
    tenants: { acme: { displayName: 'Zürich AG', configMaps: { site: { page: 'one\ntwo\n' } } } },
  });
});

const texts = [
  '8080',
  '1.10',
  '007',
  '0x10',
  '1e3',
  'no',
  'true',
  'null',
  '~',
  '2027-01-04',
  '12345678901234567890',
];

test.each<[string, unknown]>([
  ['{ acme: }', { acme: {} }],
  ['{ acme: { functions: , limits: ~ } }', { acme: { functions: {}, limits: {} } }],
  [
    '{ 007: , 1e3: , null: , constructor: , x-ray: }',
    { '007': {}, '1e3': {}, null: {}, constructor: {}, 'x-ray': {} },
  ],
  ['{ a: { plan: 1.0, quota: { functions: 50 } } }', { a: { plan: '1.0', quota: { functions: '50' } } }],
  ...texts.map((text): [string, unknown] => [
    `{ a: { labels: { k: ${text} } } }`,
    { a: { labels: { k: text } } },
  ]),
  [
    '{ a: { metadata: { n: 1.5, b: [true, null, no, "7"] } } }',
    { a: { metadata: { n: 1.5, b: [true, null, 'no', '7'] } } },
  ],
  [
    '{ a: { functions: { f: { path: hello.js, language: NodeJS, methods: [get, Put], idleSeconds: 0, public: False } } } }',
    {
      a: {
        functions: {
          f: {
            codeDigest: sha256(code),
            language: 'NODEJS',
            methods: ['GET', 'PUT'],
            idleSeconds: 0,
            public: false,
          },
        },
      },
    },
  ],
  [
    '{ a: { routes: { r: { functions: [{ name: f }] } } } }',
    { a: { routes: { r: { functions: [{ name: 'f' }] } } } },
  ],
  [
    '{ a: &a { plan: a, x-b: &b { plan: b, displayName: B } }, b: { <<: [*a, *b] }, c: { plan: c, <<: *b }, d: *a }',
    {
      a: { plan: 'a' },
      b: { plan: 'a', displayName: 'B' },
      c: { plan: 'c', displayName: 'B' },
      d: { plan: 'a' },
    },
  ],
])('the reader and the JSON Schema both take the tenants %s', async (tenants, expected) => {
  expect((await read(`tenants: ${tenants}`)).wanted.tenants).toEqual(expected);
  expect(editorAccepts(`tenants: ${tenants}`)).toBe(true);
});

test.each([
  ['function: {}', '1:1: The key function is not known. Did you mean functions?'],
  ['functions: { f: { timeout: 5 } }', '1:19: The key timeout is not known. Did you mean timeoutSeconds?'],
  ['functions: { f: { config_maps: [] } }', 'Did you mean configMaps?'],
  ['functions: { f: { path:a.js } }', 'Put a space after its colon.'],
  ['domains: { a.example: { tls: true } }', 'The key tls is not known. The keys here are functionName.'],
  ['functions: { f: { public: maybe } }', 'The value of public must be true or false'],
  ['functions: { f: { port: "" } }', 'The value of port must be a whole number'],
  ['functions: { f: { timeoutSeconds: 30s } }', 'must be a whole number'],
  ['functions: { f: { port: 1.5 } }', 'must be a whole number'],
  ['functions: { f: { port: -1 } }', 'must be a whole number'],
  ['functions: { f: { port: 3000000000 } }', 'must be a whole number from 0 to 2147483647'],
  ['functions: { f: { language: node } }', 'must be one of NODEJS, PYTHON, GO, PHP, RUBY.'],
  ['functions: { f: { secrets: db } }', 'The value of secrets must be a list'],
  ['functions: { f: { image: a, secrets: [[db]] } }', 'Each item of secrets must be text'],
  ['functions: { f: { route: null } }', 'The value of route is missing.'],
  [
    'functions: { f: { image: a, variables: { A: { variable: A } } } }',
    'Only a secret can come from a variable.',
  ],
  ['functions: [f]', 'The value of functions must be a mapping'],
  ['functions: { f: hello.js }', '1:14: The value of f must be a mapping'],
  ['schedules: { s: { functionName: f } }', '1:14: This needs the key cron.'],
  ['routes: { r: }', 'This needs the key functions.'],
  ['routes: { r: { functions: { f: half } } }', 'must be a whole number'],
  ['secrets: { db: { key: { variable: A, file: b } } }', "A secret's value cannot be in the manifest."],
  ['- name: a', '1:1: A manifest must be a mapping'],
])('the reader and the JSON Schema both refuse %s', async (text, message) => {
  expect(await mistakesIn(text)).toEqual([expect.stringContaining(message)]);
  expect(editorAccepts(text)).toBe(false);
});

const bomb = Array.from({ length: 20 }, (_, n) => `x-${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join(
  '\n',
);

test.each([
  ...['', '# Later\n', '---\n', 'null', '{}'].map((text) => [text, 'The manifest is empty']),
  ['name: a\nname: b', '2:1: This key is also on line 1.'],
  ['tenants: { 1: , "1": }', 'This key is also on line 1.'],
  ['name: a\n---\nname: b', '3:1: A manifest is one YAML document'],
  ['tenants:\n\tacme:', '2:1: YAML cannot be indented with tabs.'],
  ['tenants:\n\u00a0\u00a0acme:', '2:1: This line has a no-break space'],
  ['name:\u00a0a\nplans:', '1:1: This line has a no-break space'],
  ['```yaml\nname: a', '1:1: This is a fence of Markdown.'],
  ['name: “shop”', '1:7: This is in curly quotes.'],
  ['name: a\n<<<<<<< HEAD\nplans:\n', '2:1: This is a mark of a merge conflict.'],
  ['schedules:\n  s:\n    cron: */5 * * * *', 'such as a cron expression, put it in quotes.'],
  ['schedules:\n  s:\n    cron: * * * * *', 'such as a cron expression, put it in quotes.'],
  ['schedules:\n  s:\n    cron: @hourly', 'put it in quotes.'],
  ['functions: { f: { cors: { allowOrigins: [*] } } }', 'put it in quotes.'],
  ['functions: { f: { route: /orders/{id} } }', 'put it in quotes.'],
  ['name: !Ref other', 'has a YAML tag'],
  ['x-a: &a [*a]', 'no anchor before it has its name'],
  ['tenants: { <<: a }', 'Only a mapping can be merged'],
  ['tenants: { x-base: &base {}, a: *base }', 'Move it to the top of the file.'],
  ['tenants: { __proto__: { plan: a } }', 'No key can be named __proto__.'],
  ['configMaps:\n  site:\n    colour: #fff', '3:5: The value of colour is missing.'],
  ['tenants: { a: { metadata: { id: 12345678901234567890 } } }', 'Put it in quotes.'],
  ['tenants: { a: { metadata: { zip: 01234 } } }', 'Put it in quotes.'],
  ['functions: { f: { path: "C:\\Users\\a.js" } }', 'Use single quotes, and / in a path.'],
  ['functions: { f: { path: "src\\new.js" } }', 'with / for \\.'],
  ['functions: { f: { path: "" } }', 'The path is empty.'],
  ['functions: { f: { path: "-" } }', 'Cannot read ./-: it does not exist.'],
  ['functions: { f: }', 'A function needs the path of its code, or an image.'],
  ['functions: { f: { path: hello.js, image: a } }', 'a path or an image, not both.'],
  ['tenants: { a: }\nfunctions:', '2:1: A manifest with tenants cannot also have functions at its top.'],
  [
    'tenants:\n  a: { domains: { shop.example: } }\n  b: { domains: { Shop.Example.: } }',
    '3:19: The domain "shop.example" is already listed for the tenant "a".',
  ],
  [`x-0: &a0 lol\n${bomb}`, 'With its aliases written out, the manifest would be over 64 MiB.'],
  [`x-long: [${','.repeat(2e6)}]`, 'over 2 million YAML tokens'],
  [`x-deep: ${'['.repeat(100)}${']'.repeat(100)}`, 'This is nested too deeply.'],
  ['['.repeat(1e6), '1:64: This is nested too deeply.'],
  ['- '.repeat(4e5), 'This is nested too deeply.'],
  [']'.repeat(1e6), '1:1: This is not valid YAML.'],
  [`configMaps:\n  site:\n    url: https://\${HOST}/a`, '3:5: The value of url refers to a variable'],
  [`name: a\n#${' '.repeat(8 * 2 ** 20)}`, 'it is over 8 MiB.'],
])('an unsound manifest is refused with the cause (%#)', async (text, message) => {
  expect(await mistakesIn(text)).toEqual([expect.stringContaining(message)]);
});

test('all mistakes come at once and in order, each of them once, and only so many', async () => {
  const manifest = `x-shared: &shared
  functions: { f: { path: gone.js }, g: { path: notes.txt, variablesFile: bad.env } }
  secrets:
    db: { a: { variable: UNSET }, b: { variable: EMPTY }, c: { file: blank } }
  plna: pro
tenants: { a: *shared, b: *shared }`;
  expect(
    await mistakesIn(manifest, { 'notes.txt': '?', 'bad.env': 'A', blank: '\n' }, { EMPTY: '' }),
  ).toEqual([
    '2:21: Cannot read gone.js: it does not exist.',
    '2:43: Cannot tell the language of notes.txt. Add the key language.',
    expect.stringContaining('2:60: Line 1 of bad.env'),
    '4:11: The variable UNSET is not set. Export it, since apply does not load a .env file.',
    '4:35: The variable EMPTY is empty.',
    "4:59: blank is empty, and a secret's value cannot be.",
    '5:3: The key plna is not known. Did you mean plan?',
  ]);
  const many = await mistakesIn(
    `tenants:\n${Array.from({ length: 100 }, (_, n) => `  t${n}: 1\n`).join('')}`,
  );
  expect([many.length, many.at(-1)]).toEqual([31, 'And 70 more.']);
});

test.each([
  'hunter2',
  '*hunter2',
  '!hunter2',
  '|hunter2',
  '"\\hunter2"',
  '"a" hunter2',
  '{hunter2}',
  '[hunter2',
  'hunter2: a: b',
  '{ value: hunter2 }',
  '{ variable: hunter2 }',
  '{ variable: "$hunter2" }',
  '{ file: "hunter2\\n" }',
])('the secret %s is refused, and not shown', async (value) => {
  const mistakes = await mistakesIn(`secrets:\n  db:\n    password: ${value}\n`);
  expect(mistakes[0]).toMatch(/^[34]:\d+: /);
  expect(mistakes.join()).not.toContain('unter2');
});

test("no secret's file, variables file or manifest is deployed with a folder", async () => {
  const manifest = (extra: string) => `functions: { f: { path: ., variablesFile: .env } }\n${extra}`;
  const files = { '.env': 'A=1', 'keys/db': 'KEY' };
  const withKey = manifest('secrets: { db: { key: { file: keys/db } } }');
  expect(await mistakesIn(withKey, files)).toEqual([
    expect.stringContaining('2:18: keys/db would be deployed as part of the code in "."'),
  ]);
  const ignoring = { ...files, '.gitignore': 'keys/' };
  const digests = await Promise.all(
    [withKey, manifest('')].map(async (text) => (await read(text, ignoring)).codeOf('own', 'f')?.digest),
  );
  expect(digests).toEqual([expect.any(String), digests[0]]);

  const at = writeFiles({
    'prod.yaml': 'functions: { f: { path: link, variablesFile: vars } }',
    vars: 'A=1',
    'f.js': code,
  });
  symlinkSync('.', at('link'));
  await expect(readManifest(shellIn(at('.')), 'prod.yaml', async () => 'own')).rejects.toThrow(
    /This file would be deployed.*\n.*vars would be deployed/,
  );
});

test('a thousand tenants can share one alias', async () => {
  const tenants = Array.from({ length: 1000 }, (_, n) => `  t${n}: *all\n`).join('');
  const manifest = await read(`x-all: &all { functions: { f: { path: hello.js } } }\ntenants:\n${tenants}`);
  expect(Object.keys(manifest.wanted.tenants)).toHaveLength(1000);
  expect(manifest.codeOf('t999', 'f')).toBe(manifest.codeOf('t0', 'f'));
});

test("the manual's examples are sound", async () => {
  const examples = [...readFileSync('docs/reference/manifest.md', 'utf8').matchAll(/```yaml\n(.*?)```/gs)];
  expect(examples).toHaveLength(2);
  for (const [, text] of examples) {
    expect((await read(text, {}, { DB_PASSWORD: 'x' })).codeOf('acme', 'hello')).toBeDefined();
    expect(editorAccepts(text)).toBe(true);
  }
});
