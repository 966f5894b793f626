import { expect, test } from 'vitest';
import { routed, type Setup, startFunction } from '../../../../test/support/nodejs-host.ts';

const start = (handler: string, setup: Setup = {}) =>
  startFunction(`exports.handler = ${handler};`, { style: 'lambda', ...setup });

test('the event and the context are API Gateway’s', async () => {
  const host = await start(
    'async (event, context) => ({ event, context, left: context.getRemainingTimeInMillis() })',
  );
  const day = 86_400_000;
  const headers = {
    ...routed,
    cookie: 'a=1; b=2',
    'X-Many': ['a', 'b'],
    'user-agent': 'test',
    'x-request-id': 'id',
    'x-fission-params-userName': Buffer.from('café').toString('latin1'),
    'x-fission-function-name': 'shop',
    'x-fission-deadline': Date.now() + day,
  };
  const { event, context, left } = JSON.parse(
    (await host.call({ path: '/a%20b?q=1&q=%C3%A9+x&r?', headers })).body,
  );
  expect(event).toEqual({
    version: '2.0',
    routeKey: '$default',
    rawPath: '/a%20b',
    rawQueryString: 'q=1&q=%C3%A9+x&r?',
    cookies: ['a=1', 'b=2'],
    headers: expect.objectContaining({
      host: 'example.com',
      'x-many': 'a,b',
      'x-forwarded-prefix': '/acme/shop',
    }),
    queryStringParameters: { q: '1,é x', 'r?': '' },
    pathParameters: { userName: 'café' },
    requestContext: expect.objectContaining({
      domainName: 'example.com',
      http: { method: 'GET', path: '/a b', protocol: 'HTTP/1.1', sourceIp: '192.0.2.7', userAgent: 'test' },
      requestId: 'id',
      time: expect.stringMatching(/^\d\d\/[A-Z][a-z]{2}\/\d{4}:\d\d:\d\d:\d\d \+0000$/),
    }),
    isBase64Encoded: false,
  });
  expect(event.headers).not.toHaveProperty('cookie');
  expect(context).toMatchObject({ awsRequestId: 'id', functionName: 'shop' });
  expect(Math.ceil(left / (day / 2))).toBe(2);
});

test('a body is text if it is UTF-8 of a text type, else base64, up to the limit', async () => {
  const host = await start('async ({ body, isBase64Encoded }) => [body, isBase64Encoded]', {
    env: { BODY_PARSER_LIMIT: '1kb' },
  });
  const post = (type: string, body: string | Buffer | Buffer[]) =>
    host.call({ method: 'POST', headers: { 'content-type': type }, body });
  expect((await post('application/json', '{"é": 1.0}')).body).toBe(JSON.stringify(['{"é": 1.0}', false]));
  expect((await post('text/plain', Buffer.from('é', 'latin1'))).body).toBe('["6Q==",true]');
  expect((await post('image/png', [Buffer.from('a'), Buffer.from('b')])).body).toBe('["YWI=",true]');
  for (const body of ['a'.repeat(1025), [Buffer.alloc(1025), Buffer.alloc(900_000)]])
    expect(await post('text/plain', body)).toMatchObject({
      status: 413,
      body: 'The request body is larger than 1kb.',
    });
  expect((await post('text/plain', [Buffer.alloc(0)])).body).toBe('[null,false]');
});

const json = { 'content-type': 'application/json' };
test.each<[string, number, string, object?]>([
  ["async () => 'hello'", 200, 'hello', json],
  ["async () => ({ body: 'a' })", 200, '{"body":"a"}', json],
  ['async () => {}', 200, 'null', json],
  [
    "() => ({ statusCode: 201, body: 'a', other: 1 })",
    201,
    'a',
    { 'content-type': 'text/plain; charset=utf-8' },
  ],
  [
    "async () => ({ statusCode: 200, headers: { a: 1 }, cookies: ['a=1', 'b=2'], body: 'YQ==', isBase64Encoded: true })",
    200,
    'a',
    { a: '1', 'set-cookie': ['a=1', 'b=2'] },
  ],
  ["(event, context, done) => setTimeout(() => done(null, { statusCode: 202, body: 'a' }))", 202, 'a'],
  ["async (event, context, done) => { setTimeout(() => done(null, 'a')); }", 200, 'a'],
  ["async (event, context, done) => 'a'", 200, 'a'],
  ["(event, context) => { setTimeout(() => context.succeed({ statusCode: 202, body: 'a' })); }", 202, 'a'],
  ["(event, context) => setTimeout(() => context.done(null, 'a'))", 200, 'a'],
  ['(event, context) => { setTimeout(() => context.fail()); }', 500, 'Internal server error'],
  ['(event, context) => {}', 200, 'null'],
  ["(event, context, done) => done('secret')", 500, 'Internal server error'],
  ["async () => { throw new Error('secret'); }", 500, 'Internal server error'],
  [
    "async () => ({ statusCode: 'fine' })",
    500,
    'The function returned an invalid response. Its log has the details.',
  ],
])('%s answers %i', async (handler, status, body, headers = {}) => {
  expect(await (await start(handler)).call()).toMatchObject({ status, body, headers });
});
