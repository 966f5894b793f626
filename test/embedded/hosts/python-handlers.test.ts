import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { linesByCall } from '../../support/conformance.ts';
import type { Code } from '../../support/host-process.ts';
import { suiteNeeding } from '../../support/needs.ts';
import { type Load, loadPython, posting, servePython } from '../../support/python-host.ts';

const evaluating = (expression: string) => posting('text/plain', expression);
const lambda = { style: 'lambda' };

suiteNeeding('Python handlers', { Python: ['python3', '--version'] }, () => {
  test('the raw body can be signed, and the event can still be written as JSON', async () => {
    const host = await servePython(`import hmac
def main(event):
    assert "raw_body" in event and event.get("raw_body") == event["raw_body"]
    return {"signature": hmac.new(b"key", event["raw_body"], "sha256").hexdigest(), "event": event}`);
    const signed = (body: string | Buffer) => createHmac('sha256', 'key').update(body).digest('hex');
    const [plain, packed] = ['{"a": 1.0}', gzipSync('{"a": 1.0}')];
    for (const call of [
      posting('application/json', plain),
      posting('application/json', packed, { 'content-encoding': 'gzip' }),
    ])
      expect(JSON.parse((await host.call(call)).body)).toMatchObject({
        signature: signed(call.body),
        event: { body: { a: 1 } },
      });
    expect(JSON.parse((await host.call()).body).signature).toBe(signed(''));
  });

  test('a body is read in its charset, and one that cannot be read is refused', async () => {
    const host = await servePython('def main(event):\n    return [event["body"]]');
    const latin = (text: string) => Buffer.from(text, 'latin1');
    const gzip = { 'content-encoding': 'gzip' };
    for (const [call, body] of [
      [posting('text/plain; charset=iso-8859-1', latin('café')), 'café'],
      [posting('text/csv;Charset="UTF-16LE"', Buffer.from('café', 'utf16le')), 'café'],
      [posting('application/json; charset=windows-1252', latin('"café"')), 'café'],
      [posting('application/x-www-form-urlencoded; charset=latin1', 'a=caf%E9'), { a: 'café' }],
    ] as const)
      expect(JSON.parse((await host.call(call)).body)).toEqual([body]);
    for (const [call, status, cause] of [
      [posting('text/plain; charset=klingon', 'a'), 415, 'klingon'],
      [posting('text/plain; charset=punycode', 'a'), 415, 'punycode'],
      [posting('text/plain', 'a', { 'content-encoding': 'br' }), 415, 'br'],
      [posting('text/plain', gzipSync('abc').subarray(0, 14), gzip), 400, 'gzip'],
      [posting('text/plain', gzipSync(Buffer.alloc(2 ** 25 + 1)), gzip), 413, '32 MB'],
      [posting('a/b', [Buffer.alloc(2 ** 25), Buffer.alloc(2 ** 20)]), 413, '32 MB'],
    ] as const)
      expect(await host.call(call)).toMatchObject({ status, body: expect.stringContaining(cause) });
  });

  test('a body that says it is too large is refused before it is sent', async () => {
    const { socketPath } = await servePython('def main():\n    return "reached"');
    const call = request({ socketPath, method: 'POST', headers: { 'content-length': 2 ** 25 + 1 } });
    call.flushHeaders();
    expect((await once(call, 'response'))[0].statusCode).toBe(413);
    call.destroy();
  });

  test('an answer keeps its status, headers and body, in each of its forms', async () => {
    const host = await servePython(`from wsgiref.headers import Headers
async def pieces():
    yield "a"
    yield b"b"
def main(event):
    return eval(event["body"])`);
    const cases = {
      '{"statusCode": 403, "body": "no"}': { status: 403, body: 'no' },
      '{"statusCode": 302, "headers": {"Location": "/in"}, "cookies": ["a=1", "b=2"]}': {
        status: 302,
        headers: { location: '/in', 'set-cookie': ['a=1', 'b=2'] },
      },
      '{"statusCode": 403, "reason": "no"}': { status: 200, body: '{"statusCode":403,"reason":"no"}' },
      '{"statusCode": "ok"}': { status: 200, body: '{"statusCode":"ok"}' },
      '{"status": "ok"}': { status: 200, body: '{"status":"ok"}' },
      '"a", Headers([("Content-Type", "text/csv")])': { body: 'a', headers: { 'content-type': 'text/csv' } },
      '"a", {b"X-A": b"b"}': { headers: { 'x-a': 'b' } },
      '"é", {"Content-Type": "text/plain; charset=iso-8859-1"}': { bytes: Buffer.from([0xe9]) },
      'pieces()': { body: 'ab' },
    };
    for (const [result, expected] of Object.entries(cases))
      expect(await host.call(evaluating(result)), result).toMatchObject(expected);
  });

  test('HEAD has the headers of GET, and no body', async () => {
    const host = await servePython('def main():\n    return "four", {"X-A": "b"}');
    const headers = { 'content-length': '4', 'x-a': 'b' };
    expect(await host.call({ method: 'HEAD' })).toMatchObject({ status: 200, headers, body: '' });
    expect(await host.call()).toMatchObject({ headers, body: 'four' });
  });

  test.each([
    ['at its first call', ''],
    [
      'while it is imported',
      'asyncio.set_event_loop(loop := asyncio.new_event_loop())\nloop.run_until_complete(connect())',
    ],
  ])('an async handler keeps a connection that it opens %s', async (_title, opening) => {
    const host = await servePython(`import asyncio, socket, sys
ends = []
async def connect():
    for end in socket.socketpair():
        ends.append(await asyncio.open_connection(sock=end))
${opening}
async def main(event):
    if event["body"] == "exit":
        sys.exit()
    if not ends:
        await connect()
    print(event["body"])
    ends[0][1].write(event["raw_body"])
    return await ends[1][0].read(99)`);
    const say = (word: string) =>
      host.call({ ...posting('text/plain', word, { 'x-request-id': word }), agent: false });
    expect((await say('one')).body).toBe('one');
    expect((await say('exit')).status).toBe(500);
    expect((await say('two')).body).toBe('two');
    expect(linesByCall((await host.stop()).stdout)).toEqual({ one: ['one'], two: ['two'] });
  });

  test('output with no line break is set aside, from a call that goes on and from outside any', async () => {
    const host = await servePython(`import sys, threading
sys.stdout.write("loading")
def main():
    sys.stderr.write("seen")
    threading.Event().wait()`);
    host.call({ headers: { 'x-request-id': 'a' } }).catch(() => {});
    await expect.poll(() => host.log).toEqual({ stdout: 'loading\x1f\n', stderr: '\x1f[a] seen\x1f\n' });
  });

  const says = (expression: string, head = '') => `${head}\ndef main():\n    return ${expression}\n`;
  test.each<[string, Code, string?]>([
    ['a file by its relative path', { 'main.py': says('open("data.txt").read()'), 'data.txt': 'right' }],
    [
      'its folder first on the path',
      { 'main.py': says('sys.path[0] == os.getcwd() and "right"', 'import os, sys') },
    ],
    ['its own json.py', { 'main.py': says('json.word', 'import json'), 'json.py': 'word = "right"' }],
    [
      'its own types/',
      {
        'main.py': says('types.a.word', 'import types.a'),
        'types/__init__.py': '',
        'types/a.py': 'from types.b import word',
        'types/b.py': 'word = "right"',
      },
    ],
    [
      'the standard module, in a library, despite its own',
      {
        'main.py': says('library.word and smtplib.SMTP and email.word', 'import email, library, smtplib'),
        'email.py': 'word = "right"',
        'library.py': 'from email import message_from_string as word',
        'library-1.dist-info/RECORD': 'library.py,,\n',
      },
    ],
    [
      'the standard module, despite an installed backport',
      {
        'main.py': says('uuid.uuid4() and "right"', 'import uuid'),
        'uuid.py': 'print "old"',
        'uuid-1.dist-info/RECORD': 'uuid.py,,\n',
      },
    ],
    [
      'modules named host and build',
      {
        'main.py': 'from host import main',
        'host.py': 'from build import main',
        'build.py': says('"right"'),
      },
    ],
    [
      'a package in src/',
      {
        'src/shop/api.py': says('word', 'from shop.words import word'),
        'src/shop/words.py': 'word = "right"',
      },
      'shop.api:main',
    ],
    ['an entry module named like a built-in one', { 'time.py': says('"right"') }, 'time.main'],
  ])('code finds %s', async (_title, code, entrypoint) => {
    expect((await (await servePython(code, { entrypoint })).call()).body).toBe('right');
  });

  test.each<[Code, string[]]>([
    ['async def main():\n    1 / 0', ['main.py']],
    [
      { 'main.py': says('lib.a.fail()', 'import lib.a'), 'lib/a.py': 'fail = lambda: 1 / 0' },
      ['main.py', 'lib/a.py'],
    ],
    [{ 'main.py': 'import lib.a', 'lib/a.py': '1 / 0' }, ['main.py', 'lib/a.py']],
    [
      { 'main.py': says('""', 'import logging\ntry: 1 / 0\nexcept Exception: logging.exception("")') },
      ['main.py'],
    ],
  ])('the trace of %j has only its own files', async (code, files) => {
    const { host } = await loadPython(code);
    await host.call();
    const { stderr } = await host.stop();
    expect([...stderr.matchAll(/File "(.*)"/g)].map(([, file]) => file)).toEqual(files);
  });

  test('a warning names its file as its author does', async () => {
    const host = await servePython({ 'main.py': says('""', 'import warnings; warnings.warn("old")') });
    expect((await host.stop()).stderr).toMatch(/^main.py:1: UserWarning: old/);
  });

  const wsgi = 'def app(environ, start_response): pass';
  test.each<[Code, Load, string]>([
    [wsgi, { entrypoint: 'app' }, '"app" is an app (WSGI), not a handler. Deploy it with --style app.'],
    [wsgi, {}, '"app" is an app: name it in the entrypoint, with --style app.'],
    ['async def lambda_handler(scope, receive, send): pass', lambda, 'is an app (ASGI)'],
    ['def lambda_handler(event, context): pass', {}, 'use --style lambda'],
    ['def lambda_handler(): pass', lambda, 'Try --style fission'],
    [wsgi, { style: 'fetch' }, 'Python has no style "fetch". Use --style fission, app or lambda.'],
    [wsgi, { style: 'app' }, 'The app needs uvicorn, which is not installed.'],
  ])('%j does not load with %j', async (code, load, cause) => {
    const { host, answer } = await loadPython(code, load);
    expect(answer).toMatchObject({ status: 500, body: expect.stringContaining(cause) });
    expect((await host.stop()).stderr).toBe(`The function failed to load: LoadError: ${answer.body}\n`);
  });

  describe('in the style lambda', () => {
    test('the root logger has a handler, so setting its level is enough', async () => {
      const code = `import logging
logger = logging.getLogger()
logger.setLevel("INFO")
logger.info("loading")
def lambda_handler(event, context):
    logger.debug("unwanted")
    logging.getLogger("shop").info("called")`;
      const host = await servePython({ 'lambda_function.py': code }, lambda);
      await host.call();
      expect((await host.stop()).stderr).toBe('[INFO] loading\n[INFO] called\n');
    });

    const serveEcho = () =>
      servePython({ 'lambda_function.py': 'def lambda_handler(event, context):\n    return event' }, lambda);

    test('the event is version 2 of API Gateway’s', async () => {
      const host = await serveEcho();
      const before = Date.now();
      const headers = {
        host: 'api.example.test',
        cookie: 'a=1; b=x%20y',
        'X-Many': ['a', 'b'],
        'user-agent': 'tester',
        'x-real-ip': '192.0.2.7',
        'x-request-id': 'r1',
        'x-fission-params-userId': Buffer.from('café').toString('latin1'),
      };
      const event = JSON.parse((await host.call({ path: '/a%20b?q=1&q=%C3%A9&e=', headers })).body);
      expect(event).toEqual({
        version: '2.0',
        routeKey: '$default',
        rawPath: '/a%20b',
        rawQueryString: 'q=1&q=%C3%A9&e=',
        cookies: ['a=1', 'b=x%20y'],
        headers: expect.objectContaining({ 'x-many': 'a,b' }),
        queryStringParameters: { q: '1,é', e: '' },
        pathParameters: { userId: 'café' },
        requestContext: expect.objectContaining({
          domainName: 'api.example.test',
          domainPrefix: 'api',
          http: {
            method: 'GET',
            path: '/a%20b',
            protocol: 'HTTP/1.1',
            sourceIp: '192.0.2.7',
            userAgent: 'tester',
          },
          requestId: 'r1',
          stage: '$default',
          time: expect.stringMatching(/^\d\d\/[A-Z][a-z]{2}\/\d{4}(:\d\d){3} \+0000$/),
        }),
        isBase64Encoded: false,
      });
      expect(event.headers).not.toHaveProperty('cookie');
      expect(event.requestContext.timeEpoch).toBeGreaterThanOrEqual(before);
      expect(Object.keys(JSON.parse((await host.call()).body)).join()).not.toMatch(/cookies|Parameters|body/);
    });

    test('a body is text only where that loses no byte', async () => {
      const host = await serveEcho();
      for (const [call, isBase64Encoded] of [
        [posting('application/json', '{"é": 1.0'), false],
        [posting('text/plain; charset=iso-8859-1', Buffer.from('é', 'latin1')), true],
        [posting('application/x-www-form-urlencoded', 'a=1'), true],
        [posting('text/plain', gzipSync('a'), { 'content-encoding': 'gzip' }), true],
      ] as const) {
        const body = Buffer.from(call.body).toString(isBase64Encoded ? 'base64' : 'utf8');
        expect(JSON.parse((await host.call(call)).body)).toMatchObject({ body, isBase64Encoded });
      }
    });

    test('the context counts down to the deadline, and an answer is inferred if it has no statusCode', async () => {
      const host = await servePython(
        'import asyncio, decimal\ndef handle(event, context):\n    return eval(event["body"])',
        { ...lambda, entrypoint: 'handle' },
      );
      const json = { 'content-type': 'application/json' };
      const cases = {
        '[context.aws_request_id, context.function_name]': { body: '["r1", "greet"]' },
        '0 < context.get_remaining_time_in_millis() <= 600_000': { body: 'true' },
        'asyncio.get_event_loop().run_until_complete(asyncio.sleep(0, "ran"))': { body: 'ran' },
        '"hello"': { status: 200, headers: json, body: 'hello' },
        None: { status: 200, headers: json, body: 'null' },
        '{"body": decimal.Decimal("1.5")}': { status: 200, headers: json, body: '{"body": 1.5}' },
        '{"statusCode": 201, "body": "é", "headers": {"X-N": 1}, "cookies": ["a=1", "b=2"]}': {
          status: 201,
          headers: { 'x-n': '1', 'set-cookie': ['a=1', 'b=2'], 'content-type': 'text/plain; charset=utf-8' },
          body: 'é',
        },
        '{"statusCode": 200, "isBase64Encoded": True, "body": "AP8="}': { bytes: Buffer.from([0, 255]) },
        '{"statusCode": 200, "headers": {"X-A": "1"}, "multiValueHeaders": {"X-A": ["1", "2"]}}': {
          headers: { 'x-a': '1, 2' },
          body: '',
        },
        '{"statusCode": 200, "body": {"a": 1}}': { headers: json, body: '{"a": 1}' },
        '{"statusCode": 404, "error": "no"}': { status: 404, body: '{"statusCode": 404, "error": "no"}' },
        '{"statusCode": "ok"}': { status: 500, body: expect.stringContaining('invalid response') },
        '1 / 0': { status: 500, body: 'Internal server error' },
      };
      const headers = {
        'x-request-id': 'r1',
        'x-fission-function-name': 'greet',
        'x-fission-deadline': Date.now() + 600_000,
      };
      for (const [result, expected] of Object.entries(cases))
        expect(await host.call(posting('text/plain', result, headers)), result).toMatchObject(expected);
    });
  });
});
