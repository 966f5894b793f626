import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import type { Code } from '../../../../test/support/host-process.ts';
import { routed, type Setup, startFunction, startHost } from '../../../../test/support/nodejs-host.ts';

const setup = { style: 'app', hasPackages: true };
const startApp = (code: Code, more: Setup = {}) => startFunction(code, { ...setup, ...more });

/** Each answers a POST to /a/b with the URL that the caller asked for, the prefix, its address and the body. */
const frameworks = {
  Express: `const app = require('express')();
    app.post('/a/b', async (req, res) =>
      res.json([req.protocol + '://' + req.host + req.originalUrl, req.baseUrl, req.ip, String(await req.toArray())]));`,
  Koa: `const app = new (require('koa'))();
    app.use(async (ctx) => {
      ctx.cookies.set('a', '1', { secure: true });
      if (ctx.path === '/a/b') ctx.body = [ctx.href, ctx.mountPath, ctx.ip, String(await ctx.req.toArray())];
    });`,
  Fastify: `const app = require('fastify')();
    app.register(async (scope) => scope.post('/a/b', async (req) =>
      [req.protocol + '://' + req.host + req.originalUrl, req.headers['x-forwarded-prefix'], req.ip, req.body]));`,
};

test.each(
  Object.entries(frameworks).flatMap(([name, code]) => [
    [name, 'is exported', `${code} module.exports = app;`],
    [name, 'listens', `${code} app.listen({ port: 3000 });`],
  ]),
)('%s that %s sees the call as its caller made it', async (_name, _how, code) => {
  const host = await startApp(code);
  const headers = { ...routed, 'content-type': 'text/plain' };
  const answer = await host.call({ method: 'POST', path: '/a/b?c=%C3%A9', headers, body: 'sent' });
  expect(JSON.parse(answer.body)).toEqual([
    'https://example.com/acme/shop/a/b?c=%C3%A9',
    '/acme/shop',
    '192.0.2.7',
    'sent',
  ]);
  expect(await host.stop()).toEqual({ exitCode: 0, stdout: '', stderr: '' });
});

const serverSaying = (word: string) => `require('http').createServer((req, res) => res.end('${word}'))`;
const [right, wrong] = [serverSaying('right'), serverSaying('wrong')];
const inModule = "import { createRequire } from 'module'; const require = createRequire(import.meta.url);";

test.each<[string, Code, Setup?]>([
  ['an exported server', `module.exports = ${right};`],
  ['a listener', "export default (req, res) => res.end('right');"],
  [
    'an app by its name',
    `exports.app = ${wrong}; exports.admin = ${right}; exports.app.listen(1);`,
    { entrypoint: 'index.admin' },
  ],
  ['a server that listens after an await', `${inModule} await null; ${right}.listen(80);`],
  [
    'one that listens after work on another thread',
    `require('crypto').pbkdf2('a', 'b', 99999, 8, 'sha1', () => ${right}.listen());`,
  ],
  [
    'one that listens only as the main module',
    `if (require.main === module && !module.parent) ${right}.listen(80);`,
  ],
  [
    'the same in an ES module',
    `${inModule} if (process.argv[1] === import.meta.filename) ${right}.listen(80);`,
  ],
  [
    'one behind import.meta.main, where Node has it',
    { 'a.mts': `${inModule} if (import.meta.main !== false) ${right}.listen(80);` },
  ],
  [
    'an exported app, and not the server of its metrics',
    {
      'index.js': `require('./metrics'); module.exports = ${right};`,
      'metrics.js': `${wrong}.listen(9464);`,
    },
  ],
  ['the one on PORT', `${wrong}.listen(9090); ${right}.listen(process.env.PORT); ${wrong}.listen(9091);`],
  ['one that is not closed again', `${wrong}.listen(80).close(() => ${right}.listen(81));`],
  [
    'an exported app that gets its routes before it listens',
    `const app = (module.exports = require('express')());
    setTimeout(() => app.get('/', (req, res) => res.send('right')).listen(80), 100);`,
  ],
  [
    'an exported app that listens only at home',
    `module.exports = ${right}; if (process.env.NODE_ENV !== 'production') ${wrong}.listen(80);`,
  ],
  [
    'Hono’s own server',
    "import { serve } from '@hono/node-server'; serve({ fetch: () => new Response('right') });",
  ],
  [
    'the file of a start script',
    {
      'package.json': '{"scripts":{"start":"node ./bin/www"}}',
      'app.js': `module.exports = ${wrong};`,
      'bin/www': `#!/usr/bin/env node\n${right}.listen(80);`,
    },
  ],
])('serves %s', async (_title, code, more) => {
  const host = await startApp(code, more);
  expect(await host.call()).toMatchObject({ status: 200, body: 'right' });
  expect(await host.stop()).toEqual({ exitCode: 0, stdout: '', stderr: '' });
});

test('listen binds nothing, and its callback runs', async () => {
  const taken = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void taken.close());
  await once(taken, 'listening');
  const { port } = taken.address() as AddressInfo;
  const host = await startApp(`const server = ${right}.listen(${port}, '127.0.0.1', () =>
    console.log(server.listening, server.address().port, process.env.PORT));`);
  expect((await host.call()).body).toBe('right');
  expect(await host.stop()).toEqual({ exitCode: 0, stdout: `true ${port} 3000\n`, stderr: '' });
});

test.each([
  ["(async () => { await null;\nthrow new Error('no database'); })();", 'Error: no database (index.js:2)'],
  [`${right}.listen(80, () => {\nthrow new Error('no disk'); });`, 'Error: no disk (index.js:2)'],
  ['setTimeout(() => {}, 50);', expect.stringContaining('Nor did it call listen in its own process.')],
])('%s fails to load', async (code, body) => {
  expect(await (await startHost(setup)).specialize(code)).toMatchObject({ status: 500, body });
});

test('a rejection that the app itself listens for does not fail its load', async () => {
  const host =
    await startApp(`process.on('unhandledRejection', () => setImmediate(() => ${right}.listen(80)));
    Promise.reject(new Error('survived'));`);
  expect((await host.call()).body).toBe('right');
});

test('a server that a call starts does not take the app’s place', async () => {
  const host = await startApp(`module.exports = (req, res) => {
    ${wrong}.listen(0, () => res.end('right'));
  };`);
  expect([(await host.call()).body, (await host.call()).body]).toEqual(['right', 'right']);
});

test('a request keeps its caller when the connection has gone on to another', async () => {
  const host = await startApp(`const seen = [];
    module.exports = require('express')().use((req, res) => res.json(seen.push(req) && seen.map((one) => one.protocol + ' ' + one.ip)));`);
  const first = await host.call({ headers: routed });
  const second = await host.call({ headers: { 'x-real-ip': '2001:db8::1', 'x-forwarded-proto': 'http' } });
  expect(second.connection === first.connection).toBe(true);
  expect(JSON.parse(second.body)).toEqual(['https 192.0.2.7', 'http 2001:db8::1']);
});

test('Express’s static files redirect within the prefix, and its errors keep their traces in the log', async () => {
  const host = await startApp({
    'app.js': `const express = require('express');
      module.exports = express().use(express.static('public')).get('/fail', () => { throw new Error('secret'); });`,
    'public/index.html': 'home',
    'public/docs/index.html': 'docs',
  });
  const get = (path: string, asked: string) =>
    host.call({ path, headers: { ...routed, 'x-fission-full-url': `/acme/shop${asked}` } });
  expect((await get('/', '/')).body).toBe('home');
  expect((await get('/', '')).headers.location).toBe('/acme/shop/');
  expect((await get('/docs', '/docs')).headers.location).toBe('/acme/shop/docs/');
  expect(await get('/fail', '/fail')).toMatchObject({
    status: 500,
    body: expect.not.stringContaining('secret'),
  });
  await expect.poll(() => host.log.stderr).toMatch(/^Error: secret\n {4}at app\.js:2:/);
});

test('a listener gets a plain request with its body unread, and one that rejects is a 500', async () => {
  const host = await startApp(`module.exports = async (req, res) => {
    if (req.url === '/fail') throw new Error('deliberate');
    res.setHeader('express', String('path' in req || 'send' in res));
    req.pipe(res);
  };`);
  const body = Buffer.alloc(33 * 2 ** 20, 'a');
  const { bytes, headers } = await host.call({
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });
  expect([bytes.equals(body), headers.express]).toEqual([true, 'false']);
  expect(await host.call({ path: '/fail' })).toMatchObject({ status: 500, body: 'Internal server error' });
  expect((await once(host.openWebSocket(), 'error'))[0].message).toBe('Unexpected server response: 400');
});

test('the app’s own WebSocket server gets its sockets, which do not keep the host from ending', async () => {
  const host = await startApp(`const app = (module.exports = require('express')());
    const sockets = new (require('ws').WebSocketServer)({ server: app.listen(80), path: '/live' });
    sockets.on('connection', (ws, req) => ws.on('message', (data) => {
      console.log('message');
      ws.send(data + ' ' + req.socket.remoteAddress);
    }));
    process.on('SIGTERM', () => {});`);
  expect((await host.call()).status).toBe(404);
  const webSocket = host.openWebSocket({ ...routed, 'x-request-id': 'a' }, '/live');
  await once(webSocket, 'open');
  webSocket.send('from');
  expect(String((await once(webSocket, 'message'))[0])).toBe('from 192.0.2.7');
  expect(await host.stop()).toEqual({ exitCode: 0, stdout: '\x1f[a] message\n', stderr: '' });
});

test('on SIGTERM, the app’s own close waits for its calls', async () => {
  const host = await startApp(`const server = require('http').createServer((req, res) => {
      res.write('begun ');
      const poll = setInterval(() => require('fs').existsSync('release') && res.end('ended', clearInterval(poll)), 10);
    }).listen(80);
    process.on('SIGTERM', () => console.log(server.close(() => process.exit(7)).listening));`);
  const answer = await host.open();
  const stopped = host.stop();
  await expect.poll(() => host.log.stdout).toBe('false\n');
  writeFileSync(join(host.folder, 'code/release'), '');
  expect(await text(answer)).toBe('begun ended');
  expect(await stopped).toMatchObject({ exitCode: 7, stderr: '' });
});
