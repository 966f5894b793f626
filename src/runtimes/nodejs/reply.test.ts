import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startFunction } from '../../../test/support/nodejs-host.ts';

/** Each style's way to answer with `answers[path](query)`. */
const handlers = {
  fission: '({ request }) => answer(request.url)',
  app: 'async (request, response) => answer(request.url)',
  fetch: '(request) => answer(request.url)',
  lambda: "async (event) => answer(event.rawPath + '?' + event.rawQueryString)",
};
const program = `const { Readable } = require('node:stream');
  const answers = {
    redirect: () => new Response(null, { status: 302, headers: { location: '/login' } }),
    json: () => Response.json([1], { status: 201, headers: [['set-cookie', 'a=1'], ['set-cookie', 'b=2']] }),
    headers: () => new Headers({ a: '1' }),
    buffer: () => Buffer.from('a'),
    view: () => new TextEncoder().encode('abc').subarray(1),
    blob: () => new Blob(['a'], { type: 'text/csv' }),
    stream: () => Readable.from(['a', 'b']),
    web: () => ReadableStream.from([Buffer.from('a'), Buffer.from('b')]),
    lambda: () => ({ statusCode: 403, body: 'no' }),
    mixed: () => ({ statusCode: 201, headers: new Headers({ a: '1' }), body: Readable.from(['a']) }),
    failing: () => new Response(new ReadableStream({ pull: () => Promise.reject(new Error('broken')) })),
    events: () => new Response(new ReadableStream({ cancel: () => console.log('released') }), {
      headers: { 'content-type': 'text/event-stream' },
    }),
    proxy: (query) => fetch('http://127.0.0.1:' + query.get('port')),
  };
  function answer(target) {
    const { pathname, searchParams } = new URL(target, 'http://host');
    return answers[pathname.slice(1)](searchParams);
  }`;

describe.each(Object.entries(handlers))('in the style %s', (style, handler) => {
  const start = () => startFunction(`${program} module.exports = ${handler};`, { style });

  test('web objects, streams, bytes and Lambda’s envelope are answers', async () => {
    const host = await start();
    const expected = {
      redirect: { status: 302, headers: { location: '/login' }, body: '' },
      json: {
        status: 201,
        headers: { 'content-type': 'application/json', 'content-length': '3', 'set-cookie': ['a=1', 'b=2'] },
        body: '[1]',
      },
      headers: { status: 200, headers: { a: '1' }, body: '' },
      buffer: { status: 200, headers: { 'content-type': 'application/octet-stream' }, body: 'a' },
      view: { status: 200, body: 'bc' },
      blob: { status: 200, headers: { 'content-type': 'text/csv' }, body: 'a' },
      stream: { status: 200, body: 'ab' },
      web: { status: 200, body: 'ab' },
      lambda: { status: 403, body: 'no' },
      mixed: { status: 201, headers: { a: '1' }, body: 'a' },
      failing: { status: 500, body: 'Internal server error' },
    };
    for (const [name, answer] of Object.entries(expected))
      expect(await host.call({ path: `/${name}` }), name).toMatchObject(answer);
    expect(await host.call({ path: '/json', method: 'HEAD' })).toMatchObject({ status: 201, body: '' });

    // An event stream begins before its first event, and is cancelled when its caller leaves.
    (await host.open({ path: '/events' })).destroy();
    await expect.poll(() => host.log.stdout).toBe('released\n');
  });
});

test('a fetched Response loses the headers of the compression that fetch has undone', async () => {
  const text = 'text '.repeat(100);
  const upstream = createServer((_request, response) =>
    response.setHeader('content-encoding', 'gzip').setHeader('a', '1').end(gzipSync(text)),
  ).listen(0, '127.0.0.1');
  onTestFinished(() => void upstream.close());
  await once(upstream, 'listening');
  const host = await startFunction(`${program} module.exports = ${handlers.fetch};`, { style: 'fetch' });
  const { body, headers } = await host.call({
    path: `/proxy?port=${(upstream.address() as AddressInfo).port}`,
  });
  expect([body, headers.a, headers['content-encoding']]).toEqual([text, '1', undefined]);
});
