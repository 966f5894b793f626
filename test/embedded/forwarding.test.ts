// What a function and the log learn of a caller, on every way in. Of the loopback addresses, one is a trusted proxy.
import { once } from 'node:events';
import { type RequestOptions, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import WebSocket from 'ws';
import { kinds } from '../../src/cluster/kinds.ts';
import { InvokeFunctionDocument } from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { trigger } from '../support/fission.ts';
import { sharedServer } from '../support/server.ts';

const [stranger, proxy] = ['127.0.0.2', '127.0.0.3'];
const server = sharedServer({
  settings: { TENANTRY_HOST: '::', TENANTRY_OPERATOR_PORT: '0', TENANTRY_TRUSTED_PROXIES: proxy },
});

beforeAll(async () => {
  await server.admin.onboard('acme');
  const echo = 'module.exports = ({ request }) => ({ status: 200, body: JSON.stringify(request.headers) });';
  // A WebSocket's handler is not given the request, so this takes it from the host's server.
  const chat = `const { prototype } = require('node:http').Server;
    const { emit } = prototype;
    let headers;
    prototype.emit = function (event, ...args) {
      if (event === 'upgrade') headers = args[0].headers;
      return emit.call(this, event, ...args);
    };
    module.exports = (socket) => socket.send(JSON.stringify(headers));`;
  await server.admin.deploy({ namespace: 'acme', name: 'echo', code: echo });
  await server.admin.deploy({ namespace: 'acme', name: 'chat', code: chat });
});

const claims = {
  'x-forwarded-for': '203.0.113.1, 192.0.2.1',
  'x-forwarded-host': 'outer.example',
  'x-forwarded-proto': 'https',
  'x-forwarded-port': '443',
  'x-forwarded-prefix': '/outer',
  forwarded: 'for=203.0.113.1',
  'x-real-ip': '203.0.113.1',
  'true-client-ip': '203.0.113.1',
  X_Forwarded_For: '203.0.113.1',
  'X-Forwarded_Port': '1',
  'X.Real.IP': '203.0.113.1',
};

const from = (localAddress: string, more: object = {}) => ({
  localAddress,
  headers: { ...server.admin.headers, ...claims, host: 'inner.example', ...more },
});

async function send(url: string, options: RequestOptions, body?: string) {
  const [response] = await once(request(url, options).end(body), 'response');
  return { status: response.statusCode, body: await text(response) };
}

const get = async (url: string, options: RequestOptions) => JSON.parse((await send(url, options)).body);
const aboutCaller = (headers: object) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => /forwarded|ip$/i.test(name)));

const invocation = {
  query: String(InvokeFunctionDocument),
  variables: {
    input: {
      namespace: 'acme',
      name: 'echo',
      headers: Object.entries(claims).map(([name, value]) => ({ name, value })),
    },
  },
};
const seenBy = ({ data }: { data?: Record<string, { invocation: { body: string } }> }) =>
  JSON.parse(data.invokeFunction.invocation.body);

const asStranger = (host: string) => ({
  'x-forwarded-for': stranger,
  'x-forwarded-host': host,
  'x-forwarded-proto': 'http',
  'x-real-ip': stranger,
  forwarded: `for=${stranger};host=${host};proto=http`,
});
const throughProxy = {
  'x-forwarded-for': `192.0.2.1, ${proxy}`,
  'x-forwarded-host': 'outer.example',
  'x-forwarded-proto': 'https',
  'x-real-ip': '192.0.2.1',
  forwarded: 'for=192.0.2.1;host=outer.example;proto=https',
};

describe("only a trusted proxy's word on the caller reaches a function", () => {
  const host = 'localhost';
  const ways: Record<string, (address: string) => Promise<object>> = {
    'the router port': (address) => get(`${server.routerUrl}/acme/echo`, from(address, { host })),
    'a request that lists the headers in Connection': (address) =>
      get(
        `${server.routerUrl}/acme/echo`,
        from(address, { host, connection: 'X-Forwarded-For, x-real-ip, forwarded' }),
      ),
    'a private route': (address) => get(`${server.app.urls.api}/fn/acme/echo`, from(address, { host })),
    'the operator port': (address) =>
      get(`${server.app.urls.operator}/fission-function/acme/echo`, from(address, { host })),
    async 'a WebSocket'(address) {
      const socket = new WebSocket(`${server.app.urls.api}/fn/acme/chat`, from(address, { host }));
      const [message] = await once(socket, 'message');
      socket.close();
      return JSON.parse(String(message));
    },
  };

  test.each(Object.keys(ways))('by %s', async (way) => {
    expect(aboutCaller(await ways[way](stranger))).toEqual(asStranger(host));
    expect(aboutCaller(await ways[way](proxy))).toEqual({
      ...throughProxy,
      'x-forwarded-port': '443',
      'x-forwarded-prefix': '/outer',
    });
  });

  const invocations: Record<string, (address: string) => Promise<object>> = {
    async HTTP(address) {
      const options = { ...from(address, { 'content-type': 'application/json' }), method: 'POST' };
      const { body } = await send(`${server.app.urls.api}/graphql`, options, JSON.stringify(invocation));
      return seenBy(JSON.parse(body));
    },
    async 'a WebSocket'(address) {
      class FromAddress extends WebSocket {
        constructor(url: string, protocol: string) {
          super(url, protocol, from(address));
        }
      }
      return seenBy(
        (await server.admin.socket({ webSocketImpl: FromAddress }).iterate(invocation).next()).value,
      );
    },
  };

  test.each(Object.keys(invocations))('and the audit line, by invokeFunction over %s', async (way) => {
    expect(aboutCaller(await invocations[way](stranger))).toEqual(asStranger('inner.example'));
    expect(aboutCaller(await invocations[way](proxy))).toEqual(throughProxy);
    expect(server.logs.filter(({ msg }) => msg === 'audit').slice(-2)).toMatchObject([
      { action: 'invokeFunction', address: stranger },
      { action: 'invokeFunction', address: '192.0.2.1' },
    ]);
  });
});

test('a server on :: shows an IPv4 URL, which every machine has, and serves IPv6 too', async () => {
  const { hostname, port } = new URL(server.routerUrl);
  expect(hostname).toBe('127.0.0.1');
  expect(await get(`http://[::1]:${port}/acme/echo`, {})).toMatchObject({
    'x-real-ip': '::1',
    forwarded: `for="[::1]";host="[::1]:${port}";proto=http`,
  });
});

test("the router's / is a health check on shared hosts, until a public route takes it", async () => {
  const root = `${server.routerUrl}/?probe`;
  const statuses = () =>
    Promise.all(['GET', 'HEAD', 'POST'].map(async (method) => (await call(root, { method })).status));
  expect(await call(root)).toEqual({ status: 200, body: '' });
  expect(await statuses()).toEqual([200, 200, 404]);
  expect((await send(root, { headers: { host: 'acme.localhost' } })).status).toBe(404);

  const addRoute = (name: string, method: string) =>
    server.cluster.create(
      kinds.httpTrigger,
      trigger('acme', name, { functionref: { name: 'echo' }, relativeurl: '/', methods: [method] }),
    );
  await addRoute('post', 'POST');
  expect([await statuses(), (await call(root)).body]).toEqual([[200, 200, 200], '']);
  await addRoute('get', 'GET');
  expect(await get(root, {})).toMatchObject({ 'x-fission-function-name': 'echo' });
});
