import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { routed, startFunction } from '../../../../test/support/nodejs-host.ts';

const start = (code: string) => startFunction(code, { style: 'fetch', hasPackages: true });

test('Hono routes by the path below the prefix, and knows its caller', async () => {
  const host = await start(`import { Hono } from 'hono';
    import { getConnInfo } from '@hono/node-server/conninfo';
    export default new Hono().post('/a/:b', async (c) =>
      c.json([c.req.url, c.req.param('b'), getConnInfo(c).remote.address, await c.req.parseBody()]));`);
  const headers = { ...routed, 'content-type': 'application/x-www-form-urlencoded' };
  const answer = await host.call({ method: 'POST', path: '/a/caf%C3%A9?c', headers, body: 'd=1' });
  expect(JSON.parse(answer.body)).toEqual([
    'https://example.com/a/caf%C3%A9?c',
    'café',
    '192.0.2.7',
    { d: '1' },
  ]);
});

test.each([
  'export default (request) => new Response(new Request(request).url);',
  'export function fetch(request) { return new Response(request.url); }',
  'export default { Response, fetch(request) { return new this.Response(request.url); } };',
  'exports.app = { fetch: (request) => new Response(request.url) };',
  `import { serve } from '@hono/node-server';
  const app = { fetch: (request) => new Response(request.url) };
  serve(app);
  export default app;`,
])('calls %s', async (code) => {
  const host = await start(code);
  expect((await host.call({ path: '//a', headers: routed })).body).toBe('https://example.com//a');
});

test('bodies stream in both directions, and the signal tells that the caller has left', async () => {
  const host = await start(`export default (request) => {
    request.signal.onabort = () => console.log('left');
    return new Response(request.body);
  };`);
  const sent = request({ socketPath: host.socketPath, method: 'POST' });
  sent.write('first');
  const [answer] = await once(sent, 'response');
  expect(String((await once(answer, 'data'))[0])).toBe('first');
  sent.end('second');
  expect(await text(answer)).toBe('second');

  const abandoned = request({ socketPath: host.socketPath, method: 'POST' });
  abandoned.write('first');
  (await once(abandoned, 'response'))[0].destroy();
  await expect.poll(() => host.log.stdout).toBe('left\n');
  expect(await host.stop()).toEqual({ exitCode: 0, stdout: 'left\n', stderr: '' });
});

test('what is no Response is a 500 that the log explains', async () => {
  const host = await start("export default () => ({ hello: 'you' });");
  expect((await host.call()).status).toBe(500);
  expect((await host.call({ method: 'TRACE' })).status).toBe(400);
  expect((await host.stop()).stderr).toContain(`The style "fetch" needs a Response, not { hello: 'you' }.`);
});
