// Text is what its byte order mark or its request's charset says, and otherwise UTF-8, on every way in.
import { once } from 'node:events';
import { beforeAll, describe, expect, test } from 'vitest';
import WebSocket from 'ws';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { ConsoleUser, newFunction, refused, withDemoLogins } from '../support/console.ts';
import { suiteNeeding } from '../support/needs.ts';
import { sharedServer } from '../support/server.ts';
import { cliOf, filesOfZip, newPath } from '../support/transfer.ts';
import { zip } from '../support/zip.ts';

const server = sharedServer({ settings: withDemoLogins });
const namespace = 'acme';
beforeAll(async () => void (await server.admin.onboard(namespace)));

type Save = (text: string) => Buffer;
type Files = Record<string, string | Buffer>;
const utf8: Save = (text) => Buffer.from(text);
const markedUtf8: Save = (text) => Buffer.from(`\uFEFF${text}`);
const utf16: Save = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const bigEndianUtf16: Save = (text) => utf16(text).swap16();
const windows1252: Save = (text) => Buffer.from(text.replaceAll('€', '\x80'), 'latin1');

const sample = 'café 5 €';
const readable: [title: string, save: Save, parameter: string][] = [
  ['UTF-8', utf8, ''],
  ['UTF-8 with a mark', markedUtf8, ''],
  ['UTF-16 with a mark', utf16, ''],
  ['big-endian UTF-16 with a mark', bigEndianUtf16, ''],
  ['Windows-1252 that says so', windows1252, '; Charset="windows-1252"'],
  ['UTF-16 whose mark overrules its charset', utf16, '; charset=utf-8'],
];
const unreadable: [title: string, save: Save, parameter: string, cause: string][] = [
  ['Windows-1252', windows1252, '', 'is not UTF-8 text'],
  ['Windows-1252 that claims to be UTF-8', windows1252, '; charset=utf-8', 'is not UTF-8 text'],
  ['UTF-16 that lacks a byte', (text) => utf16(text).subarray(0, -1), '', 'is not UTF-16LE text'],
  ['UTF-8 that claims to be ASCII', utf8, '; charset=us-ascii', 'is not ASCII text'],
  ['an unknown charset', utf8, '; charset=runes', 'unknown charset "runes"'],
];

describe('GraphQL', () => {
  const setSecret = (name: string) =>
    `mutation { setSecret(input: {namespace: "${namespace}", name: "${name}", entries: [{key: "word", value: "${sample}"}]}) { userErrors { message } } }`;
  const escaped = (bytes: Buffer) => bytes.toString('hex').replace(/../g, '%$&');

  async function post(type: string, body: Buffer | string) {
    const headers = { ...server.admin.headers, 'content-type': type };
    const answer = await call(`${server.app.urls.api}/graphql`, { method: 'POST', headers, body });
    return { status: answer.status, ...JSON.parse(answer.body) };
  }

  async function storedWord(name: string) {
    const secret = await server.cluster.get(kinds.secret, { namespace, name });
    return secret && Buffer.from(secret.data.word, 'base64').toString();
  }

  const badRequest = (cause: string) => ({
    status: 400,
    errors: [{ message: expect.stringContaining(cause), extensions: { code: 'BAD_REQUEST' } }],
  });

  describe.each([
    ['application/json', (query: string) => JSON.stringify({ query })],
    ['application/graphql', (query: string) => query],
  ])('as %s', (type, bodyOf) => {
    test.each(readable)('a secret in %s is stored as it was written', async (_title, save, parameter) => {
      const name = uniqueName('secret');
      await post(type + parameter, save(bodyOf(setSecret(name))));
      expect(await storedWord(name)).toBe(sample);
    });

    test.each(unreadable)('a secret in %s is refused', async (_title, save, parameter, cause) => {
      const name = uniqueName('secret');
      expect(await post(type + parameter, save(bodyOf(setSecret(name))))).toEqual(badRequest(cause));
      expect(await storedWord(name)).toBeUndefined();
    });
  });

  test("a form's escapes are read by its charset", async () => {
    const send = (name: string, save: Save, parameter = '') =>
      post(`application/x-www-form-urlencoded${parameter}`, `query=${escaped(save(setSecret(name)))}`);
    await send('plain', utf8);
    await send('declared', windows1252, '; charset=windows-1252');
    expect(await send('undeclared', windows1252)).toEqual(badRequest('is not UTF-8 text'));
    const words = await Promise.all(['plain', 'declared', 'undeclared'].map(storedWord));
    expect(words).toEqual([sample, sample, undefined]);
  });

  test("a URL's escapes must be UTF-8", async () => {
    const get = (save: Save) =>
      call(`${server.app.urls.api}/graphql?query=${escaped(save('{ __typename } # café'))}`, {
        headers: server.admin.headers,
      });
    expect(await get(utf8)).toEqual({ status: 200, body: '{"data":{"__typename":"Query"}}' });
    expect(await get(windows1252)).toEqual({ status: 400, body: expect.stringContaining('is not UTF-8') });
  });

  test.each([
    ['text', 1007],
    ['binary', 4400],
  ])('a %s frame that is not UTF-8 closes its WebSocket', async (kind, code) => {
    const socket = new WebSocket(
      `${server.app.urls.api.replace('http', 'ws')}/graphql`,
      'graphql-transport-ws',
    );
    await once(socket, 'open');
    socket.send(windows1252('{"type": "ping", "payload": {"word": "café"}}'), { binary: kind === 'binary' });
    expect((await once(socket, 'close'))[0]).toBe(code);
  });
});

describe('the console API', () => {
  const user = new ConsoleUser(server);
  const code = `module.exports = () => '${sample}';`;
  const create = (name: string, save: Save, parameter: string) =>
    user.send('POST', '/functions', save(JSON.stringify(newFunction(name, { code }))), {
      'content-type': `application/json${parameter}`,
    });

  test.each(readable)('code in %s is stored as it was written', async (_title, save, parameter) => {
    const name = uniqueName('fn');
    await create(name, save, parameter);
    expect(await user.ok('GET', `/functions/${name}`)).toMatchObject({ code });
  });

  test.each(unreadable)('code in %s is refused', async (_title, save, parameter, cause) => {
    expect(await create('refused', save, parameter)).toEqual(refused(400, cause));
  });

  function lintWithEntrypoint(save: Save, parameter: string) {
    const part = (head: string, content: Buffer) => [
      utf8(`--edge\r\nContent-Disposition: form-data; ${head}\r\n\r\n`),
      content,
      utf8('\r\n'),
    ];
    const body = Buffer.concat([
      ...part(`name="entrypoint"\r\nContent-Type: text/plain${parameter}`, save('café')),
      ...part('name="archive"; filename="code.zip"', zip({ 'café.js': code })),
      utf8('--edge--\r\n'),
    ]);
    return user.send('POST', '/ai/lint-archive', body, {
      'content-type': 'multipart/form-data; boundary=edge',
    });
  }

  test.each(readable.filter(([title]) => !title.includes('UTF-16')))(
    "a form's field in %s is read",
    async (_title, save, parameter) => {
      const { body } = await lintWithEntrypoint(save, parameter);
      expect(body).toMatchObject({ ok: true, results: [{ file: 'café.js' }, { file: 'café' }] });
    },
  );

  // The form's parser shows neither a field's bytes nor its charset, and reads ASCII as Latin-1.
  test.each(unreadable.filter(([title]) => !title.includes('ASCII')))(
    "a form's field in %s is refused",
    async (_title, save, parameter) => {
      expect(await lintWithEntrypoint(save, parameter)).toEqual(
        refused(400, '"entrypoint" is not UTF-8 text'),
      );
    },
  );
});

const projects = {
  NODEJS: { file: 'index.js', manifest: 'package.json', code: `module.exports = () => 'café';` },
  PYTHON: { file: 'main.py', manifest: 'requirements.txt', code: `def main():\n    return 'café'\n` },
  RUBY: { file: 'handler.rb', manifest: 'Gemfile', code: `def handler = 'café'.encode('UTF-8')\n` },
  PHP: { file: 'index.php', manifest: 'composer.json', code: `<?php echo 'café';` },
  GO: { file: 'main.go', manifest: 'go.mod', code: 'package main // café\n' },
};
type Language = keyof typeof projects;

const inputOf = (language: Language, files: Files) => ({
  namespace,
  name: uniqueName('fn'),
  language,
  archiveBase64: zip(files).toString('base64'),
});

async function lint(language: Language, files: Files) {
  const query = `query ($language: Language, $zip: String) {
    lintArchive(language: $language, archiveBase64: $zip) { results { ok output } }
  }`;
  const { results } = await server.admin.send(query, { language, zip: zip(files).toString('base64') });
  return results.filter(({ ok }) => !ok).map(({ output }) => output);
}

/** The bytes that a function made of these files answers with, once they have passed the linter. */
async function answerOf(language: Language, files: Files): Promise<Buffer> {
  expect(await lint(language, files)).toEqual([]);
  const { url } = await server.admin.deploy(inputOf(language, files));
  return Buffer.from(await (await fetch(url)).arrayBuffer());
}

function testRefusals(language: Language): void {
  const { file, manifest, code } = projects[language];
  const helper = `lib/${file.replace(/^\w+/, 'helper')}`;
  test.each([
    [file, 'is not UTF-8 text', windows1252],
    [file, 'is UTF-16LE text', utf16],
    [helper, 'is not UTF-8 text', windows1252],
    [helper, 'is UTF-16BE text', bigEndianUtf16],
    [manifest, 'is not UTF-8 text', windows1252],
  ])('a zip is refused if %s %s', async (name, cause, save) => {
    const files = { [file]: code, [name]: save(code) };
    expect(await server.admin.refusals(op.CreateFunctionDocument, inputOf(language, files))).toMatchObject([
      { code: 'INVALID', message: expect.stringContaining(`${name} ${cause}`) },
    ]);
  });
}

function testReading(language: Language): void {
  const { file, code } = projects[language];
  test('a source with a UTF-8 mark runs, beside data and vendored code in any encoding', async () => {
    const files = {
      [file]: markedUtf8(code),
      'prices.csv': windows1252(sample),
      'prices.json': utf16('[]'),
      [language === 'NODEJS' ? 'samples/old.py' : 'static/old.js']: windows1252('"café"'),
      [`vendor/old/${file}`]: windows1252(code),
      'public/legacy.js': windows1252('// ©'),
      'chart.min.js': windows1252('// ©'),
      'node_modules/old/index.js': utf16(''),
      'old.py': windows1252('"café"'),
      'old-1.0.dist-info/RECORD': windows1252('old.py,,\ncafé.txt,,\n'),
    };
    expect(await answerOf(language, files)).toEqual(utf8('café'));
  });

  test('the linter places the first invalid byte', async () => {
    const problems = await lint(language, { [file]: windows1252('\n"café"') });
    expect(problems).toEqual([expect.stringContaining(`${file}:2:5: ${file} is not UTF-8 text`)]);
  });
}

describe('Node.js', () => {
  testRefusals('NODEJS');
  testReading('NODEJS');

  test('an export is imported with the code that it holds, whatever its encoding', async () => {
    const { file, code } = projects.NODEJS;
    const [cli, path] = [cliOf(server.admin), newPath()];
    await server.admin.onboard('old');
    await server.admin.deploy({ ...inputOf('NODEJS', { [file]: code }), namespace: 'old', name: 'zipped' });
    await server.admin.deploy({ namespace: 'old', name: 'single', code });
    await cli.ok('export', 'old', path);
    const exported = await filesOfZip(path);
    const fileEnding = (ending: string) => Object.keys(exported).find((name) => name.endsWith(ending));
    const importWith = (name: string, files: Files) => {
      const headers = server.admin.headers;
      const body = zip({ ...exported, ...files });
      return call(`${server.app.urls.api}/import?name=${name}`, { method: 'POST', headers, body });
    };

    // An earlier release stored such zips.
    const stored = zip({ [file]: windows1252(code), 'package.json': windows1252('{"author": "Zoë"}') });
    await importWith('kept', { [fileEnding('.zip')]: stored, [fileEnding('.txt')]: utf16(code) });
    expect(await call(`${server.routerUrl}/kept/zipped`)).toEqual({ status: 200, body: 'caf\uFFFD' });
    expect(await call(`${server.routerUrl}/kept/single`)).toEqual({ status: 200, body: 'café' });

    for (const name of [fileEnding('.txt'), 'manifest.json']) {
      const answer = await importWith(uniqueName('edited'), { [name]: windows1252(code) });
      expect(answer).toEqual({ status: 400, body: expect.stringMatching(`${name}.* is not UTF-8 text`) });
    }
  });
});

suiteNeeding('Python', { Python: ['python3', '--version'] }, () => {
  testRefusals('PYTHON');
  testReading('PYTHON');

  test.each([
    ['latin-1', 'caf\xe9'],
    ['cp437', 'caf\x82'],
  ])('a coding line of %s counts', async (encoding, word) => {
    const source = `#!/usr/bin/env python3\n# -*- coding: ${encoding} -*-\ndef main():\n    return '${word}'\n`;
    expect(await answerOf('PYTHON', { 'main.py': Buffer.from(source, 'latin1') })).toEqual(utf8('café'));
  });

  test.each(['utf_8', 'euc_jp'])(
    'a file that is not the %s that it declares is refused',
    async (encoding) => {
      const input = inputOf('PYTHON', { 'main.py': windows1252(`# coding: ${encoding}\n'café'`) });
      expect(await server.admin.refusals(op.CreateFunctionDocument, input)).toMatchObject([
        { message: expect.stringMatching(/^main.py is not (UTF-8|EUC-JP) text/) },
      ]);
    },
  );
});

suiteNeeding('Ruby', { Ruby: ['ruby', '--version'] }, () => {
  testRefusals('RUBY');
  testReading('RUBY');

  test('a magic comment counts', async () => {
    const source = windows1252(`# encoding: Windows-1252\n${projects.RUBY.code}`);
    expect(await answerOf('RUBY', { 'handler.rb': source })).toEqual(utf8('café'));
  });
});

suiteNeeding('PHP', { PHP: ['php', '--version'] }, () => {
  testRefusals('PHP');
  testReading('PHP');

  test('a script that declares its encoding prints its own bytes', async () => {
    const source = windows1252(`<?php declare(encoding='ISO-8859-1'); echo 'café';`);
    expect(await answerOf('PHP', { 'index.php': source })).toEqual(windows1252('café'));
  });
});

suiteNeeding('Go', { Go: ['go', 'version'] }, () => testRefusals('GO'));
