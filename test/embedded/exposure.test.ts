import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { beforeAll, expect, test } from 'vitest';
import WebSocket from 'ws';
import { requireSafeExposure } from '../../src/server/exposure.ts';
import { readConfig } from '../../src/settings/index.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { sharedServer, startServer } from '../support/server.ts';

const friend = 'https://console.example.com';
const server = sharedServer({
  settings: {
    TENANTRY_CORS_ORIGINS: `${friend}/`,
    TENANTRY_ALLOWED_HOSTS: 'Api.Example.com',
    TENANTRY_OPERATOR_PORT: '0',
  },
});

beforeAll(() => Promise.all([server.admin.onboard('acme'), server.admin.onboard('rival')]));

/** Unlike fetch, it may send any Host. */
async function send(url: string, headers: object, method = 'GET') {
  const [response] = await once(
    request(url, { method, headers: { ...server.admin.headers, ...headers } }).end(),
    'response',
  );
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test.each([
  [{ TENANTRY_HOST: '0.0.0.0' }, 'listens on 0.0.0.0'],
  [{ TENANTRY_PUBLIC_URL: 'https://api.example.com' }, 'api.example.com (TENANTRY_PUBLIC_URL)'],
  [{ TENANTRY_ROUTER_URL: 'http://192.0.2.1:8888' }, '192.0.2.1 (TENANTRY_ROUTER_URL)'],
  [{ TENANTRY_GATEWAY_URL: 'http://gateway' }, 'gateway (TENANTRY_GATEWAY_URL)'],
  [
    { TENANTRY_ALLOWED_HOSTS: 'localhost,localhost.example.com' },
    'localhost.example.com (TENANTRY_ALLOWED_HOSTS)',
  ],
])('%j exposes the server, which needs consent with demo logins or no sandbox', (exposed, cause) => {
  const starting = (settings: object, sandboxProblem?: string) => () =>
    requireSafeExposure(readConfig({ ...exposed, ...settings }), sandboxProblem);
  const demo = { TENANTRY_DEMO_AUTH: 'true' };
  expect(starting({})).not.toThrow();
  expect(starting(demo)).toThrow(cause);
  expect(starting(demo)).toThrow('--expose-demo-auth');
  expect(starting({ ...demo, TENANTRY_EXPOSE_DEMO_AUTH: 'true' })).not.toThrow();
  expect(starting({}, 'it is broken')).toThrow(cause);
  expect(starting({ TENANTRY_SANDBOX: 'off' }, 'it is off')).toThrow(/it is off.*--expose-without-sandbox/);
  expect(starting({ TENANTRY_EXPOSE_WITHOUT_SANDBOX: 'true' }, 'it is broken')).not.toThrow();
});

test('names that can only mean this machine expose nothing', () => {
  const config = readConfig({
    TENANTRY_DEMO_AUTH: 'true',
    TENANTRY_PUBLIC_URL: 'http://[::1]:8080',
    TENANTRY_ROUTER_URL: 'http://127.0.0.1:8081',
    TENANTRY_ALLOWED_HOSTS: 'LOCALHOST,Tenantry.Localhost',
  });
  expect(() => requireSafeExposure(config, 'it is broken')).not.toThrow();
});

test('a server with a public URL and no sandbox does not start', async () => {
  const settings = { TENANTRY_PUBLIC_URL: 'https://api.example.com' };
  await expect(startServer({ settings, lacksSandbox: true })).rejects.toThrow('--expose-without-sandbox');
});

test.each([
  [{ host: 'localhost:1' }, 200],
  [{ host: '[::1]' }, 200],
  [{ host: 'api.example.com', origin: 'https://api.example.com' }, 200],
  [{ origin: friend }, 200],
  [{ host: 'rebound.example.com', origin: 'http://rebound.example.com' }, 403],
  [{ host: 'localhost.example.com' }, 403],
  [{ origin: 'http://127.0.0.1:1' }, 403],
  [{ origin: `${friend}.example.org` }, 403],
  [{ origin: 'null' }, 403],
])('a request or a WebSocket with %j gets %i', async (headers, status) => {
  const answer = await send(`${server.admin.url}/graphql?query={viewer{admin}}`, headers);
  expect([answer.status, answer.headers['access-control-allow-origin']]).toEqual([
    status,
    headers.origin === friend ? friend : undefined,
  ]);
  const socket = new WebSocket(`${server.admin.url}/graphql`, 'graphql-transport-ws', { headers });
  const outcome = await once(socket, 'open').then(
    () => 'open',
    (error) => error.message,
  );
  socket.terminate();
  expect(outcome).toBe(status === 200 ? 'open' : 'Unexpected server response: 403');
});

test('only an allowed page passes a preflight, and none may use the operator port', async () => {
  const preflight = {
    'access-control-request-method': 'POST',
    'access-control-request-headers': 'authorization',
  };
  const from = (origin: string) => send(`${server.admin.url}/graphql`, { ...preflight, origin }, 'OPTIONS');
  expect(await from(friend)).toMatchObject({
    status: 204,
    headers: { 'access-control-allow-headers': 'authorization' },
  });
  expect((await from('https://other.example.com')).status).toBe(403);
  const version = `${server.app.urls.operator}/_version`;
  const statuses = [{}, { origin: friend }, { host: 'api.example.com' }].map(
    async (headers) => (await send(version, headers)).status,
  );
  expect(await Promise.all(statuses)).toEqual([200, 403, 403]);
});

test("a function never sees a token of the server's, and its own callers' credentials pass", async () => {
  const code = answering('JSON.stringify(context.request.headers)');
  const { url } = await server.admin.deploy({ namespace: 'acme', name: 'peek', code });
  const { token } = await server.admin.withNewToken('acme');
  for (const target of [url, `${server.admin.url}/fn/acme/peek`]) {
    const { status, body } = await call(target, {
      headers: { authorization: `Bearer ${token}`, 'x-auth-token': token },
    });
    expect([status, body.includes(token)]).toEqual([200, false]);
  }
  expect((await call(url, { headers: { authorization: 'Bearer its-own' } })).body).toContain('its-own');
});

test("an answer below /fn/ cannot act as the dashboard's origin", async () => {
  const headers = {
    'set-cookie': 'a=1',
    'clear-site-data': '"*"',
    'access-control-allow-origin': '*',
    'content-security-policy': 'img-src *',
  };
  const code = `module.exports = () => ({ status: 200, body: '<script></script>', headers: ${JSON.stringify(headers)} });`;
  const { url } = await server.admin.deploy({ namespace: 'acme', name: 'page', code });
  const confined = (await send(`${server.admin.url}/fn/acme/page`, {})).headers;
  expect(Object.keys(headers).map((name) => confined[name])).toEqual([
    undefined,
    undefined,
    undefined,
    'sandbox, img-src *',
  ]);
  expect((await fetch(url)).headers.get('set-cookie')).toBe('a=1');
});

test("a function reaches another tenant's private function through none of the listeners", async () => {
  const victim = { namespace: 'acme', name: 'hidden' };
  await server.admin.deploy({ ...victim, public: false, code: answering('"reached"') });
  const { api, router, operator } = server.app.urls;
  const mutation = { query: String(op.InvokeFunctionDocument), variables: { input: victim } };
  const attempts = [
    [`${router}/acme/hidden`],
    [`${router}/fission-function/acme/hidden`],
    [`${api}/fn/acme/hidden`],
    [`${api}/fn/rival/../acme/hidden`],
    [`${operator}/fission-function/acme/hidden`],
    [`${api}/graphql`, { method: 'POST', body: JSON.stringify(mutation) }],
  ];
  const code = `module.exports = async ({ request }) => ({ status: 200, body: await Promise.all(${JSON.stringify(attempts)}.map(async ([url, init]) => {
    const answer = await fetch(url, { ...init, headers: { 'content-type': 'application/json', 'x-auth-token': request.query.token } });
    return (await answer.text()).includes('reached') ? 'reached' : answer.status;
  })) });`;
  const { url } = await server.admin.deploy({ namespace: 'rival', name: 'prowler', code });
  const trying = async (token: string) => JSON.parse((await call(`${url}?token=${token}`)).body);

  expect(await trying('')).toEqual([404, 404, 401, 401, 401, 401]);
  expect(await trying((await server.admin.withNewToken('rival')).token)).toEqual([
    404, 404, 404, 404, 403, 200,
  ]);
  expect((await server.admin.send(op.FunctionFiguresDocument, victim)).invocations).toEqual([]);
  expect(await trying(server.admin.token)).toEqual([404, 404, ...Array(4).fill('reached')]);
});
