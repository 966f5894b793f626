// What an app is told of its place, and what becomes of its redirects and cookies, on every way in.
import type { RequestOptions } from 'node:http';
import { beforeAll, describe, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { exchange } from '../support/exchange.ts';
import { timeTrigger } from '../support/fission.ts';
import { sharedServer, startServer, type TestServer } from '../support/server.ts';

const proxy = '127.0.0.3';
const server = sharedServer({
  settings: { TENANTRY_OPERATOR_PORT: '0', TENANTRY_TRUSTED_PROXIES: proxy },
});

/** Shows what it was sent, and answers with the headers that `X-Answer` asks for. */
const listener = `(request, response) => {
  const { url, method, headers } = request;
  const seen = { url, method, host: headers.host, prefix: headers['x-forwarded-prefix'] };
  if (headers['x-fission-timer-name']) globalThis.scheduled = seen;
  response.writeHead(200, JSON.parse(headers['x-answer'] ?? '{}'));
  response.end(JSON.stringify(url === '/scheduled' ? (globalThis.scheduled ?? {}) : seen));
}`;
const handler = `module.exports = (context, _callback) => (${listener})(context.request, context.response);`;
const app = `module.exports = require('node:http').createServer(${listener});`;
const lambda =
  'exports.handler = async (_event, context) => ({ statusCode: 200, body: String(context.getRemainingTimeInMillis()) });';

async function deployApp(on: TestServer): Promise<void> {
  await on.admin.onboard('acme');
  await on.admin.deploy({ namespace: 'acme', name: 'app', style: 'APP', code: app });
}

beforeAll(async () => {
  await deployApp(server);
  await server.admin.deploy({ namespace: 'acme', name: 'plain', route: '/plain/*', code: handler });
  const routes = [
    { name: 'kept', prefix: '/kept', keepPrefix: true },
    { name: 'exact', route: '/exact' },
    { name: 'any', route: '/{rest:.*end}' },
  ];
  for (const route of routes) {
    const input = { namespace: 'acme', functions: [{ name: 'app' }], public: true, ...route };
    await server.admin.change(op.CreateHttpTriggerDocument, input);
  }
});

const outer = { 'x-forwarded-prefix': '/outer/', 'x-forwarded-host': 'outer.test' };
const withToken = (headers: object = {}) => ({ host: 'localhost', ...server.admin.headers, ...headers });
const ways = {
  router: () => [server.routerUrl, { headers: { host: 'fn.test:81', ...outer } }],
  host: () => [server.routerUrl, { headers: { host: 'acme.localhost', ...outer } }],
  api: () => [server.app.urls.api, { headers: withToken(outer) }],
  operator: () => [server.app.urls.operator, { headers: withToken(outer) }],
  proxy: () => [server.routerUrl, { localAddress: proxy, headers: outer }],
  'proxy to host': () => [
    server.routerUrl,
    { localAddress: proxy, headers: { host: 'acme.localhost', ...outer } },
  ],
  'proxy to api': () => [server.app.urls.api, { localAddress: proxy, headers: withToken(outer) }],
} satisfies Record<string, () => [string, RequestOptions]>;
type Way = keyof typeof ways;

function send(way: Way, path: string, headers: object = {}, method = 'GET') {
  const [origin, options] = ways[way]();
  return exchange(origin, { ...options, path, method, headers: { ...options.headers, ...headers } });
}

const answerTo = async (way: Way, path: string, headers: object) =>
  (await send(way, path, { 'x-answer': JSON.stringify(headers) })).headers;

describe('an app is told its host and prefix', () => {
  test.each<[Way, string, string, string | undefined, string]>([
    ['router', '/acme/app/a%2Fb/caf%C3%A9?q=/', 'fn.test:81', '/acme/app', '/a%2Fb/caf%C3%A9?q=/'],
    ['router', '/acme/app', 'fn.test:81', '/acme/app', '/'],
    ['router', '/acme/app/', 'fn.test:81', '/acme/app', '/'],
    ['router', '/acme/%61pp/x/../app', 'fn.test:81', '/acme/%61pp', '/app'],
    ['router', '/acme/exact?a', 'fn.test:81', '/acme/exact', '/?a'],
    ['router', '/acme/kept/x', 'fn.test:81', undefined, '/acme/kept/x'],
    ['host', '/app/x', 'acme.localhost', '/app', '/x'],
    ['host', '/acme/app/x', 'acme.localhost', '/acme/app', '/x'],
    ['host', '/kept/x', 'acme.localhost', undefined, '/acme/kept/x'],
    ['host', '//evil.test/\\"<,;end', 'acme.localhost', '/evil.test/%5C%22%3C%2C%3Bend', '/'],
    ['api', '/fn/acme/app/x', 'localhost', '/fn/acme/app', '/x'],
    ['api', '/fn/acme/kept/x', 'localhost', '/fn', '/acme/kept/x'],
    ['operator', '/fission-function/acme/app/x', 'localhost', '/fission-function/acme/app', '/x'],
    ['proxy', '/acme/app/x', 'outer.test', '/outer/acme/app', '/x'],
    ['proxy', '/acme/kept/x', 'outer.test', '/outer', '/acme/kept/x'],
    ['proxy to host', '/app/x', 'outer.test', '/outer/app', '/x'],
    ['proxy to api', '/fn/acme/app/x', 'outer.test', '/outer/fn/acme/app', '/x'],
  ])('by %s at %s', async (way, path, host, prefix, url) => {
    expect(JSON.parse((await send(way, path)).body)).toEqual({ method: 'GET', host, prefix, url });
  });

  test('whatever its caller lists in Connection, or gives for a host', async () => {
    const { body } = await send('router', '/acme/app', { connection: 'x-forwarded-prefix', host: '[a/b' });
    expect(JSON.parse(body)).toMatchObject({ host: 'localhost', prefix: '/acme/app' });
  });

  test('by invokeFunction, whose input can set neither', async () => {
    const headers = Object.entries({ ...outer, host: 'forged.test' }).map(([name, value]) => ({
      name,
      value,
    }));
    const input = { namespace: 'acme', name: 'app', path: '/x', headers };
    const { invocation } = await server.admin.change(op.InvokeFunctionDocument, input);
    expect(JSON.parse(invocation.body)).toEqual({
      method: 'GET',
      url: '/x',
      host: new URL(server.app.urls.api).host,
    });
  });

  test('by a schedule', async () => {
    const spec = { cron: '@every 1s', method: 'PUT', subpath: '/tick' };
    const { metadata } = await server.cluster.create(kinds.timeTrigger, timeTrigger('acme', 'app', spec));
    await expect
      .poll(async () => JSON.parse((await send('router', '/acme/app/scheduled')).body))
      .toEqual({ method: 'PUT', url: '/tick', host: 'localhost' });
    await server.cluster.delete(kinds.timeTrigger, metadata);
  });

  test('by the paths of the configured URLs, to which its cookies go too', async () => {
    const behind = await startServer({
      settings: { TENANTRY_ROUTER_URL: 'http://localhost/run', TENANTRY_PUBLIC_URL: 'http://localhost/api/' },
    });
    await deployApp(behind);
    const prefixAt = async (url: string, headers: object) =>
      JSON.parse((await exchange(url, { headers })).body).prefix;
    expect(await prefixAt(`${behind.routerUrl}/acme/app`, {})).toBe('/run/acme/app');
    expect(await prefixAt(`${behind.routerUrl}/app`, { host: 'acme.localhost' })).toBe('/app');
    expect(await prefixAt(`${behind.app.urls.api}/fn/acme/app`, behind.admin.headers)).toBe(
      '/api/fn/acme/app',
    );
    const { headers } = await exchange(`${behind.routerUrl}/acme/app`, {
      headers: { 'x-answer': JSON.stringify({ 'set-cookie': 'a=1; Path=/admin' }) },
    });
    expect(headers['set-cookie']).toEqual(['a=1; Path=/run/acme/app/admin']);
  });

  test("and a handler of Fission's style is told neither, although it is another's canary", async () => {
    const fn = { namespace: 'acme', name: 'mixed' };
    await server.admin.deploy({ ...fn, style: 'APP', code: app });
    const marked = handler.replace('{ url, method, host', '{ canary: true, url, method, host');
    const canary = { percent: 50, stepPercent: 0 };
    await server.admin.change(op.UpdateFunctionDocument, { ...fn, style: 'FISSION', code: marked, canary });
    const seen = new Set<string>();
    const look = async () => {
      const { canary = false, host, prefix } = JSON.parse((await send('router', '/acme/mixed/x')).body);
      return [...seen.add(`${canary} ${host} ${prefix}`)].sort();
    };
    await expect.poll(look).toEqual(['false fn.test:81 /acme/mixed', 'true localhost undefined']);
  });
});

test('a Lambda handler is told its deadline, which no caller can set', async () => {
  await server.admin.deploy({
    namespace: 'acme',
    name: 'aws',
    style: 'LAMBDA',
    code: lambda,
    timeoutSeconds: 900,
  });
  const { body } = await send('router', '/acme/aws', { 'x-fission-deadline': '1' });
  const left = Number(body);
  expect(left).toBeGreaterThan(600_000);
  expect(left).toBeLessThanOrEqual(900_000);
});

test.each<[Way, string, string, string]>([
  ['router', '/acme/app/x', '/login?next=/a#b', '/acme/app/login?next=/a#b'],
  ['router', '/acme/app/x', '/', '/acme/app/'],
  ['router', '/acme/app/x', '/acmeister', '/acme/app/acmeister'],
  ['router', '/acme/app/x', 'http://FN.test:81/login', 'http://FN.test:81/acme/app/login'],
  ['router', '/acme/app/x', '//fn.test:81?a', '//fn.test:81/acme/app/?a'],
  ['router', '/acme/app/x', '/acme/app?a', '/acme/app?a'],
  ['router', '/acme/%61pp/x', '/acme/app/y', '/acme/app/y'],
  ['router', '/acme/app/x', '/acme/other', '/acme/other'],
  ['router', '/acme/app/x', 'login', 'login'],
  ['router', '/acme/app/x', '?page=2', '?page=2'],
  ['router', '/acme/app/x', 'http://fn.test/login', 'http://fn.test/login'],
  ['router', '/acme/app/x', '//other.test/login', '//other.test/login'],
  ['router', '/acme/app/x', 'http://[/', 'http://[/'],
  ['router', '/acme/plain/x', '/login', '/login'],
  ['host', '/app/x', '/login', '/app/login'],
  ['host', '/app/x', '/application', '/app/application'],
  ['host', '/app/x', '/app/login', '/app/login'],
  ['api', '/fn/acme/app/x', '/login', '/fn/acme/app/login'],
  ['api', '/fn/acme/app/x', '/acme/other', '/fn/acme/other'],
  ['api', '/fn/acme/kept/x', '/acme/kept/y', '/fn/acme/kept/y'],
  ['proxy', '/acme/app/x', 'http://outer.test/login', 'http://outer.test/outer/acme/app/login'],
  ['proxy', '/acme/app/x', '/outer/acme/other', '/outer/acme/other'],
])('by %s at %s, the Location %s leads to %s', async (way, path, location, expected) => {
  expect((await answerTo(way, path, { location })).location).toBe(expected);
});

test.each<[Way, string, string, string[] | undefined]>([
  ['router', '/acme/app/x', 'a=1; Path=/', ['a=1; Path=/acme']],
  ['router', '/acme/app/x', 'a=1; HttpOnly; path=/admin', ['a=1; Path=/acme/app/admin; HttpOnly']],
  ['router', '/acme/app/x', 'a=1; Path=/acme/app', ['a=1; Path=/acme/app']],
  ['router', '/acme/app/x', 'a=1; Path=/../../rival; Domain=fn.test', ['a=1; Path=/acme']],
  ['router', '/acme/app/x', 'a=1', ['a=1']],
  ['router', '/acme/plain/x', 'a=1; Path=/admin', ['a=1; Path=/acme']],
  ['host', '/app/x', '__Host-a=1; Secure; Path=/', ['__Host-a=1; Secure; Path=/']],
  ['host', '/app/x', 'a=1; Path=/admin', ['a=1; Path=/app/admin']],
  ['host', '/kept/x', 'a=1; Path=/acme/kept', ['a=1; Path=/acme/kept', 'a=1; Path=/kept']],
  ['proxy to host', '/app/x', 'a=1; Path=/admin', ['a=1; Path=/outer/app/admin']],
  ['api', '/fn/acme/app/x', 'a=1; Path=/admin', undefined],
])('by %s at %s, the cookie %s becomes %j', async (way, path, cookie, expected) => {
  expect((await answerTo(way, path, { 'set-cookie': cookie }))['set-cookie']).toEqual(expected);
});

test("a browser is sent from an app's bare prefix to its folder, and nobody else is", async () => {
  const page = { accept: 'text/html,*/*;q=0.8' };
  expect(await send('router', '/acme/app?a=1', page)).toMatchObject({
    status: 307,
    headers: { location: './app/?a=1' },
  });
  expect((await send('host', '/app', page)).headers.location).toBe('./app/');
  const served = await Promise.all([
    send('router', '/acme/app', { accept: '*/*' }),
    send('router', '/acme/app', page, 'POST'),
    ...['app/', 'app/x', 'exact', 'kept', 'plain', 'the-end'].map((path) =>
      send('router', `/acme/${path}`, page),
    ),
  ]);
  expect(served.map(({ status }) => status)).toEqual(served.map(() => 200));
});
