import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { cjs, PLAIN_TEXT, startFunction } from '../../../../test/support/nodejs-host.ts';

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
    ["async (c, done) => { later(() => done(200, 'late')); return { body: 'first' }; }", 200, 'first'],
    ["async (c, done) => c.never ? done(500) : new Response('a')", 200, 'a'],
    ["async (c, done) => c.never ? done(500) : { statusCode: 403, body: 'a' }", 403, 'a'],
    ["async (c, done) => { later(() => done(200, 'a')); return 'an id'; }", 200, 'a'],
    ["(c, done) => ['a'].map((each) => void later(() => done(200, each)))", 200, 'a'],
    ["async ({ request }, done) => (later(() => done(200, 'a')), { status: 202, job: 1 })", 200, 'a'],
    [
      "async function (c, unused) { later(() => arguments[1](200, 'a')); return Buffer.from('b'); }",
      200,
      'a',
    ],
    ['async (event, context) => 7', 200, '7'],
    [
      "(c) => { const query = new (require('events'))(); later(() => c.response.send('a')); return query; }",
      200,
      'a',
    ],
    ["(c, done) => [].push(later(() => done(200, 'a')))", 200, 'a'],
    ["async (c, done) => new (class Query { id = later(() => done(200, 'a')) })()", 200, 'a'],
    ["(c, done) => Readable.from(['a']).on('data', (data) => later(() => done(200, data)))", 200, 'a'],
    ["async (c, done) => c.never ? done(500) : { status: 201, body: 'a' }", 201, 'a'],
    ["async (event, context) => 'a'", 200, 'a'],
    ["(c) => { c.response.status(418).send('a'); }", 418, 'a'],
    ["(c) => { Readable.from(['a']).pipe(c.response); }", 200, 'a'],
    [
      "async ({ response }) => { response.cookie('a', '1'); return 'hi'; }",
      200,
      'hi',
      { 'set-cookie': ['a=1; Path=/'] },
    ],
    [
      "(c) => (c.response.cookie('a', '1'), { body: '', headers: { 'set-cookie': 'b=2' } })",
      200,
      '',
      { 'set-cookie': ['a=1; Path=/', 'b=2'] },
    ],
    [
      "() => ({ headers: new Headers({ 'content-type': 'text/csv' }), body: 'a' })",
      200,
      'a',
      { 'content-type': 'text/csv; charset=utf-8' },
    ],
    ["() => ({ status: 201, headers: new Map([['a', 1]]), body: new Blob(['b']) })", 201, 'b', { a: '1' }],
    ["() => ({ status: 201, body: new Response('a', { headers: { b: 1 } }) })", 201, 'a', { b: '1' }],
    ["() => ({ body: new TextEncoder().encode('a').buffer })", 200, 'a'],
    ["() => ({ status: 'ok' })", 200, '{"status":"ok"}'],
    ["() => ({ status: 'draft', body: 'a' })", 200, '{"status":"draft","body":"a"}'],
    ["() => ({ status: 1, name: 'a' })", 200, '{"status":1,"name":"a"}'],
    [
      "() => ({ status: 201, message: 'ok', data: { id: 1 } })",
      201,
      '{"status":201,"message":"ok","data":{"id":1}}',
    ],
    ["() => ({ status: 201, body: 'a', note: 1 })", 201, 'a'],
    ["() => ({ statusCode: 403, error: 'no' })", 200, '{"statusCode":403,"error":"no"}'],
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
    ["() => ({ status: '404', body: 'a' })", 500, invalid, {}, "from 200 to 999, not '404'"],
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
    for (const [name, value] of Object.entries(expectedHeaders)) expect(answer.headers[name]).toEqual(value);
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

  test('rawBody has the bytes as they were sent, and a body that is not parsed can still be read', async () => {
    const host = await startFunction(
      cjs(`async ({ request }) => ({
        raw: request.rawBody?.toString('hex'),
        seen: request.body ?? Buffer.concat(await request.toArray()).toString(),
      })`),
    );
    const json = Buffer.from('{"a":  1.0}');
    const cases: [Record<string, string>, Buffer | Buffer[], unknown][] = [
      [{ 'content-type': 'application/json' }, json, { a: 1 }],
      [{ 'content-type': 'application/json', 'content-encoding': 'gzip' }, gzipSync(json), { a: 1 }],
      [{ 'content-type': 'text/plain; charset=iso-8859-1' }, Buffer.from('café', 'latin1'), 'café'],
      [{ 'content-type': 'text/plain; charset=shift_jis' }, Buffer.from('93fa967b', 'hex'), '日本'],
      [
        { 'content-type': 'multipart/form-data; boundary=a' },
        Buffer.alloc(300_000, 'a'),
        'a'.repeat(300_000),
      ],
      [{ 'content-type': 'application/cloudevents+json' }, [json, json], `${json}${json}`],
      [{}, json, `${json}`],
      [{}, Buffer.alloc(0), ''],
    ];
    for (const [headers, body, seen] of cases) {
      const answer = await host.call({ method: 'POST', headers, body });
      expect(JSON.parse(answer.body)).toEqual({ raw: Buffer.concat([body].flat()).toString('hex'), seen });
    }
  });

  test('a body may have 32 MB, and a larger one is refused before it is sent', async () => {
    const host = await startFunction(cjs('({ request }) => [request.body.length, request.rawBody.length]'));
    const size = 32 * 2 ** 20;
    const post = { method: 'POST', headers: { 'content-type': 'application/octet-stream' } };
    expect((await host.call({ ...post, body: Buffer.alloc(size) })).body).toBe(`[${size},${size}]`);
    const announced = { ...post, headers: { ...post.headers, 'content-length': size + 1 } };
    expect(await host.call(announced)).toMatchObject({
      status: 413,
      body: 'The request body is larger than 32mb.',
    });
  });

  test('a path variable is text', async () => {
    const host = await startFunction(cjs("({ request }) => request.get('x-fission-params-name')"));
    const headers = { 'x-fission-params-name': Buffer.from('café 世').toString('latin1') };
    expect((await host.call({ headers })).body).toBe('café 世');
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
