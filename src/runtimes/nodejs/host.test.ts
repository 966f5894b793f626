import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { type Code, startHostProcess, writeCode } from '../../../test/support/host-process.ts';
import { isLoopback } from './specialization.ts';

const HOST = fileURLToPath(new URL('../../../dist/runtimes/nodejs/host.mjs', import.meta.url));
/** Set to try the host on another version of Node.js. */
const NODE = process.env.TENANTRY_TEST_NODE ?? process.execPath;
const PLAIN_TEXT = 'text/plain; charset=utf-8';

interface Setup {
  entrypoint?: string;
  env?: Record<string, string>;
  /** A package.json in a directory above the code. */
  outerPackage?: object;
}

async function startHost({ env, outerPackage }: Setup = {}) {
  const host = await startHostProcess([NODE, HOST], env);
  if (outerPackage) writeFileSync(join(host.folder, 'package.json'), JSON.stringify(outerPackage));
  return {
    ...host,
    specialize: (code: Code, functionName = '') =>
      host.specialize({ filepath: writeCode(join(host.folder, 'code'), code), functionName }),
    openWebSocket: (headers: Record<string, string> = {}) =>
      new WebSocket('ws://host/', { headers, createConnection: () => connect(host.socketPath) }),
  };
}

async function startFunction(code: Code, setup: Setup = {}) {
  const host = await startHost(setup);
  expect(await host.specialize(code, setup.entrypoint)).toMatchObject({ status: 202, body: '' });
  return host;
}

const says = (body: string) => `() => ({ status: 200, body: '${body}' })`;
const right = says('right');
const wrong = says('wrong');
const cjs = (handler: string) => `module.exports = ${handler};`;

describe('specialization', () => {
  test('an empty host refuses WebSockets', async () => {
    const host = await startHost();
    expect((await once(host.openWebSocket(), 'error'))[0].message).toBe('Unexpected server response: 500');
  });

  test('one racer wins while the code loads, and a malformed path is the function’s', async () => {
    const host = await startHost();
    const code = 'await null; export default ({ request }) => request.url;';
    const answers = await Promise.all([1, 2, 3].map(() => host.specialize(code)));
    expect(answers.map(({ status }) => status).sort()).toEqual([202, 400, 400]);
    expect(await host.call({ path: '/%zz' })).toMatchObject({ status: 200, body: '/%zz' });
  });

  test.each([
    ['127.0.0.1', true],
    ['::ffff:127.0.0.1', true],
    ['::1', true],
    ['10.0.0.127', false],
    ['::ffff:10.127.0.1', false],
    ['::12', false],
    [undefined, false],
  ])('a peer at %s is on loopback: %s', (address, expected) => {
    expect(isLoopback(address)).toBe(expected);
  });
});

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
        'or "main", or as the only exported function. Exports found: a (function), b (function).',
    ],
    [
      { 'README.md': '', 'app/index.js': '' },
      'The archive has no top-level .js, .mjs or .cjs file. Files found: README.md, app/index.js.',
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
    expect(stderr).toMatch(/^The function failed to load: (null|.*\n {4}at )/s);
    expect(stderr).not.toMatch(/Warning|Unhandled|Uncaught/);
  });
});

describe('handlers', () => {
  const prelude = "const { Readable } = require('stream'); const later = (work) => setTimeout(work, 1);";
  const failed = 'Internal server error';
  const invalid = 'The function returned an invalid response. Its log has the details.';

  /** The handler, then the status, the body and the headers of its answer, and a part of its log. */
  test.each<[string, number, string, Record<string, unknown>?, string?]>([
    ["() => ({ status: 201, body: 'a', headers: { b: 1, c: undefined } })", 201, 'a', { b: '1' }],
    [
      'async (c) => ({ status: 200, body: [1] })',
      200,
      '[1]',
      { 'content-type': 'application/json; charset=utf-8' },
    ],
    ["() => ({ status: 200, body: Readable.from(['a', 'b']) })", 200, 'ab'],
    ["() => Buffer.from('a')", 200, 'a', { 'content-type': 'application/octet-stream' }],
    ['(c) => { const response = { title: 1, body: 2 }; return response; }', 200, '{"title":1,"body":2}'],
    [
      "(c) => { c.response.set('a', '1'); return { body: 'b', headers: { c: 2 } }; }",
      200,
      'b',
      { a: '1', c: '2' },
    ],
    ["(c, done) => later(() => { done(202, 'a', { b: 1 }); done(500); })", 202, 'a', { b: '1' }],
    ["async (c, done) => { later(() => done(200, 'a')); return 'ignored'; }", 200, 'a'],
    ["async (c, done) => c.never ? done(500) : { status: 201, body: 'a' }", 201, 'a'],
    ["async (event, context) => 'a'", 200, 'a'],
    ["(c) => { c.response.status(418).send('a'); }", 418, 'a'],
    ["(c) => { Readable.from(['a']).pipe(c.response); }", 200, 'a'],
    ["(c) => { later(() => c.response.send('a')); return 'ignored'; }", 200, 'a'],
    ["({ response }) => { later(() => response.send('a')); return {}; }", 200, 'a'],
    ["(c) => { later(() => c.response.send('a')); return c.response; }", 200, 'a'],
    ["(c) => setTimeout((other) => other.response.send('a'), 1, c)", 200, 'a'],
    [
      '() => {}',
      500,
      'The function returned nothing. It should return { status, body }.',
      {},
      'returned nothing',
    ],
    [
      "() => { throw new Error('secret'); }",
      500,
      failed,
      { 'content-type': PLAIN_TEXT },
      'Error: secret\n    at ',
    ],
    ["async (c, done) => { throw new Error('secret'); }", 500, failed, {}, 'Error: secret\n    at '],
    ["() => ({ status: 200, body: require('fs').createReadStream('/no/file') })", 500, failed, {}, 'ENOENT'],
    ["() => ({ status: 'ok' })", 500, invalid, {}, "from 200 to 999, not 'ok'"],
    ['(c, done) => later(() => done(100))', 500, invalid, {}, 'from 200 to 999, not 100'],
    [
      "() => ({ status: 200, headers: { a: 1, b: 'x\\ny' } })",
      500,
      invalid,
      { a: undefined },
      'Invalid character',
    ],
    ['() => ({ status: 200, body: { a: 1n } })', 500, invalid, {}, 'BigInt'],
  ])('%s answers %i', async (handler, status, body, headers = {}, logged = undefined) => {
    const host = await startFunction(prelude + cjs(handler));
    const answer = await host.call();
    expect(answer).toMatchObject({ status, body });
    const expectedHeaders = {
      etag: undefined,
      'x-powered-by': undefined,
      'keep-alive': undefined,
      ...headers,
    };
    for (const [name, value] of Object.entries(expectedHeaders)) expect(answer.headers[name]).toBe(value);
    expect(await host.stop()).toEqual({
      exitCode: 0,
      stdout: '',
      stderr: logged ? expect.stringContaining(logged) : '',
    });
  });

  test('bodies are parsed by media type, up to the limit', async () => {
    const echo = cjs('({ request }) => ({ status: 200, body: { got: request.body } })');
    const host = await startFunction(echo, { env: { BODY_PARSER_LIMIT: '1kb' } });
    const cases: [string, string, number, string][] = [
      ['application/json', '{"a":1}', 200, '{"got":{"a":1}}'],
      ['application/json', '"a"', 200, '{"got":"a"}'],
      ['application/x-www-form-urlencoded', 'a=1&b=%C3%A9', 200, '{"got":{"a":"1","b":"é"}}'],
      ['text/csv', 'é', 200, '{"got":"é"}'],
      ['application/octet-stream', 'a', 200, '{"got":{"type":"Buffer","data":[97]}}'],
      ['image/png', 'a', 200, '{}'],
      [';;', 'a', 200, '{}'],
      ['application/json', '[', 400, 'The request body could not be read: Unexpected end of JSON input'],
      ['text/plain', 'a'.repeat(1025), 413, 'The request body is larger than 1kb.'],
    ];
    for (const [type, sent, status, body] of cases) {
      const answer = await host.call({ method: 'POST', headers: { 'content-type': type }, body: sent });
      expect(answer, type).toMatchObject({ status, body });
    }
  });

  test('a stream is released when its caller leaves, and breaks the connection when it fails', async () => {
    const host = await startFunction(`let body;
      module.exports = ({ request }) => {
        if (request.path === '/fail') return body.destroy(new Error('broken')) && 'done';
        body = new (require('stream').PassThrough)().on('close', () => console.log('released'));
        body.write('a');
        return { status: 200, body };
      };`);
    (await host.open()).destroy();
    await expect.poll(() => host.log).toEqual({ stdout: 'released\n', stderr: '' });
    const broken = expect(text(await host.open())).rejects.toThrow('aborted');
    await host.call({ path: '/fail' });
    await broken;
  });

  test('stray errors are logged and spare the calls in flight', async () => {
    const host = await startFunction(
      cjs(`(context, done) => {
        Promise.reject(new Error('rejected'));
        setImmediate(() => { setImmediate(done, 200, 'alive'); throw new Error('thrown'); });
      }`),
    );
    expect(await host.call({ headers: { 'x-request-id': 'a' } })).toMatchObject({
      status: 200,
      body: 'alive',
    });
    expect((await host.stop()).stderr.match(/^.*Error:.*/gm)).toEqual([
      '\x1f[a] Unhandled rejection: Error: rejected',
      '\x1f[a] Uncaught exception: Error: thrown',
    ]);
  });

  test('what an earlier call left running does not lend its id, and a WebSocket keeps its own', async () => {
    const host = await startFunction(`const jobs = [];
      let pool;
      module.exports = (given) => given.send ? given.on('message', () => console.log('message')) : new Promise((done) => {
        pool ??= setInterval(() => jobs.shift()?.(), 1);
        jobs.push(() => { console.log('job'); done('done'); });
      });`);
    for (const id of ['first', 'second']) await host.call({ headers: { 'x-request-id': id } });
    const webSocket = host.openWebSocket({ 'x-request-id': 'socket' });
    await once(webSocket, 'open');
    webSocket.send('');
    await expect.poll(() => host.log.stdout).toBe('\x1f[first] job\njob\n\x1f[socket] message\n');
  });

  test('WebSockets get the socket and all clients, and are closed on a throw and at the end', async () => {
    const host = await startFunction(
      cjs(
        "async (ws, clients) => { if (clients.size > 1) throw new Error('full'); ws.on('message', (m) => ws.send(m)); }",
      ),
    );
    const first = host.openWebSocket();
    await once(first, 'open');
    first.send('echo');
    expect(String((await once(first, 'message'))[0])).toBe('echo');
    expect((await once(host.openWebSocket(), 'close'))[0]).toBe(1011);
    const [[closeCode], { exitCode }] = await Promise.all([once(first, 'close'), host.stop()]);
    expect({ closeCode, exitCode }).toEqual({ closeCode: 1001, exitCode: 0 });
  });
});

test('SIGTERM lets an unread answer finish, and exits despite timers', async () => {
  const size = 8_000_000;
  const host = await startFunction(`setInterval(() => {}, 1000);
    process.on('SIGTERM', () => console.log('terminated'));
    module.exports = () => 'a'.repeat(${size});`);
  const unread = await host.open();
  const stopped = host.stop();
  await expect.poll(() => host.log.stdout).toBe('terminated\n');
  expect((await text(unread)).length).toBe(size);
  expect(await stopped).toMatchObject({ exitCode: 0, stderr: '' });
});

test.each([
  ['an async listener', `process.on('SIGTERM', async () => { await pause(200); done(); });`],
  [
    'a listener with callbacks',
    `process.once('SIGTERM', () => setTimeout(() => require('zlib').gzip('a', done), 200));`,
  ],
  ['a listener that exits', `process.on('SIGTERM', () => void pause(200).then(done).then(process.exit));`],
  [
    'a listener that waits for an earlier interval',
    `let tick; setInterval(() => tick?.(), 200);
    process.on('SIGTERM', () => new Promise((resolve) => { tick = resolve; }).then(done));`,
  ],
  [
    'a listener with an interval of its own',
    `process.on('SIGTERM', () => { const own = setInterval(() => done(clearInterval(own)), 200); });`,
  ],
  ['an exit listener', `process.on('exit', done); require('net').createServer().listen(0, '127.0.0.1');`],
])('%s finishes, and then the host exits despite intervals and connections', async (_title, cleanUp) => {
  const host = await startFunction(`const pause = require('timers/promises').setTimeout;
    const done = () => console.log('done');
    setInterval(() => {}, 1000);
    ${cleanUp}
    module.exports = () => String(require('timers').setInterval(() => {}, 1000));`);
  expect((await host.call()).status).toBe(200);
  expect(await host.stop()).toEqual({ exitCode: 0, stdout: 'done\n', stderr: '' });
});

test('a SIGTERM listener that fails is logged, and the next still runs', async () => {
  const host = await startFunction(`process.on('SIGTERM', () => { throw new Error('no disk'); });
    process.on('SIGTERM', (signal) => console.log(signal));
    ${cjs(right)}`);
  expect(await host.stop()).toEqual({
    exitCode: 0,
    stdout: 'SIGTERM\n',
    stderr: expect.stringContaining('no disk'),
  });
});
