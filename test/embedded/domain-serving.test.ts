// What a caller gets at a custom domain.
import { once } from 'node:events';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import WebSocket from 'ws';
import { EmbeddedCluster } from '../../src/cluster/embedded/embedded-cluster.ts';
import * as op from '../generated/operations.ts';
import { addDomain, visit } from '../support/domains.ts';
import { exchange } from '../support/exchange.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: { TENANTRY_OPERATOR_PORT: '0' } });
const namespace = 'acme';

/** Shows what it was sent, and answers with the headers that `X-Answer` asks for. */
const app = `module.exports = require('node:http').createServer(({ url, headers }, response) => {
  response.writeHead(200, JSON.parse(headers['x-answer'] ?? '{}'));
  const { host, 'x-forwarded-prefix': prefix, 'x-fission-function-namespace': tenant } = headers;
  response.end(JSON.stringify({ url, host, prefix, tenant }));
});`;
const handler = 'module.exports = ({ request }) => ({ status: 200, body: { url: request.url } });';
const friend = 'https://app.example';

beforeAll(async () => {
  const { admin } = server;
  for (const tenant of [namespace, 'rival']) {
    await admin.onboard(tenant);
    await admin.deploy({ namespace: tenant, name: 'app', style: 'APP', code: app });
  }
  await admin.deploy({ namespace, name: 'api', code: handler, cors: { allowOrigins: [friend] } });
  await admin.deploy({ namespace, name: 'hidden', code: handler, public: false });
  await admin.deploy({ namespace, name: 'chat', code: 'module.exports = (socket) => socket.send("hi");' });
  await addDomain(server, namespace, 'acme.example');
  for (const name of ['app', 'api', 'chat']) await addDomain(server, namespace, `${name}.acme.example`, name);
});

const seen = async (host: string, path: string) => JSON.parse((await visit(server, host, path)).body);
const statusAt = async (host: string, path = '/') => (await visit(server, host, path)).status;
const answered = async (host: string, path: string, headers: object) =>
  (await visit(server, host, path, { headers: { 'x-answer': JSON.stringify(headers) } })).headers;
const openSocket = (url: string, host: string, protocols?: string) =>
  new WebSocket(url.replace('http', 'ws'), protocols, { headers: { host } });
const addRoute = (input: { name: string } & Partial<op.CreateHttpTriggerInput>) =>
  server.admin.change(op.CreateHttpTriggerDocument, {
    namespace,
    functions: [{ name: 'app' }],
    public: true,
    ...input,
  });

describe("a domain of a tenant's routes", () => {
  test.each(['acme.example', 'ACME.Example.:443'])('serves them from the root, as %s', async (host) => {
    expect(await seen(host, '/app/a?b')).toEqual({ url: '/a?b', host, prefix: '/app', tenant: 'acme' });
  });

  test("serves no private route, no other tenant's, and none of the router's own paths", async () => {
    for (const path of ['/hidden', '/acme/hidden', '/rival/app/', '/', '/healthz', '/graphql'])
      expect(await statusAt('acme.example', path), path).toBe(404);
  });

  test("keeps an app's redirects and cookies below its route", async () => {
    const headers = await answered('acme.example', '/app/', {
      location: '/login',
      'set-cookie': ['a=1; Path=/account', '__Host-b=1; Secure; Path=/'],
    });
    expect(headers.location).toBe('/app/login');
    expect(headers['set-cookie']).toEqual(['a=1; Path=/app/account', '__Host-b=1; Secure; Path=/']);
    expect(headers['content-security-policy']).toBeUndefined();
  });

  test('serves a route that names it, and says so to another tenant whose route does', async () => {
    await addRoute({ name: 'named', host: 'acme.example' });
    await addRoute({ namespace: 'rival', name: 'named', host: 'acme.example' });
    const triggerOf = (tenant: string) =>
      server.admin.send(`{ httpTrigger(namespace: "${tenant}", name: "named") { url problem } }`);
    const { port } = new URL(server.routerUrl);
    expect(await triggerOf('acme')).toEqual({ url: `http://acme.example:${port}/named`, problem: null });
    expect((await triggerOf('rival')).problem).toContain("another tenant's domain");
    expect((await seen('acme.example', '/named')).tenant).toBe('acme');
    expect(await statusAt('acme.example', '/rival/named')).toBe(404);
  });
});

describe('a domain of one function', () => {
  test.each(['/', '/a/b?c', '/healthz', '/acme/api', '/rival/app/'])('gives an app %s', async (url) => {
    expect(await seen('app.acme.example', url)).toEqual({ url, host: 'app.acme.example', tenant: 'acme' });
  });

  test("leaves an app's redirects and cookie paths as they are", async () => {
    const given = { location: '/login', 'set-cookie': ['a=1; Path=/account'] };
    expect(await answered('app.acme.example', '/', given)).toMatchObject(given);
  });

  test("answers only at the root if its route is one path, and with that route's methods", async () => {
    expect(await statusAt('api.acme.example', '/?a')).toBe(200);
    expect(await statusAt('api.acme.example', '/more')).toBe(404);
    expect((await visit(server, 'api.acme.example', '/', { method: 'DELETE' })).status).toBe(405);
  });

  test("keeps its route's parameters", async () => {
    const code =
      'module.exports = ({ request }) => ({ status: 200, body: request.get("x-fission-params-id") });';
    await server.admin.deploy({ namespace, name: 'item', route: '/items/{id}', code });
    await addDomain(server, namespace, 'items.example', 'item');
    expect((await visit(server, 'items.example', '/7')).body).toBe('7');
  });

  test('lets callers leave out a prefix that the function sees, and its cookies still come back', async () => {
    await server.admin.deploy({ namespace, name: 'kept', style: 'APP', code: app });
    const { httpTriggers } = await server.admin.send(
      '{ function(namespace: "acme", name: "kept") { httpTriggers { name } } }',
    );
    const change = { namespace, name: httpTriggers[0].name, prefix: '/kept', keepPrefix: true };
    await server.admin.change(op.UpdateHttpTriggerDocument, change);
    await addDomain(server, namespace, 'kept.example', 'kept');
    for (const path of ['/a', '/acme/kept/a'])
      expect((await seen('kept.example', path)).url).toBe('/acme/kept/a');
    const headers = await answered('kept.example', '/', { 'set-cookie': 'a=1; Path=/acme/kept' });
    expect(headers['set-cookie']).toEqual(['a=1; Path=/acme/kept', 'a=1; Path=/']);
  });

  test('takes jobs if the function does', async () => {
    await server.admin.deploy({
      namespace,
      name: 'mail',
      code: handler,
      jobSettings: { allowPublic: true },
      methods: ['POST'],
    });
    await addDomain(server, namespace, 'mail.example', 'mail');
    const headers = { 'x-fission-invoke-mode': 'async' };
    const { status, body } = await visit(server, 'mail.example', '/', { method: 'POST', headers });
    expect(status).toBe(202);
    const { invocationId: id } = JSON.parse(body);
    await expect.poll(async () => (await server.admin.send(op.JobDocument, { id })).status).toBe('SUCCEEDED');
  });

  test('answers nothing, and says why, while the function is private or gone', async () => {
    const ref = { namespace, name: 'hidden' };
    const problem = async () =>
      (await server.admin.send(op.DomainDocument, { host: 'hidden.example' })).problem;
    await addDomain(server, namespace, 'hidden.example', 'hidden');
    expect([await statusAt('hidden.example'), await problem()]).toEqual([
      404,
      expect.stringContaining('private'),
    ]);
    await server.admin.change(op.UpdateFunctionDocument, { ...ref, public: true });
    expect([await statusAt('hidden.example'), await problem()]).toEqual([200, null]);
    await server.admin.change(op.DeleteFunctionDocument, ref);
    expect([await statusAt('hidden.example'), await problem()]).toEqual([
      404,
      expect.stringContaining('not exist'),
    ]);
  });

  test('is among the URLs of that function alone', async () => {
    const { port } = new URL(server.routerUrl);
    expect(await server.admin.send('{ function(namespace: "acme", name: "api") { domainUrls } }')).toEqual({
      domainUrls: [`http://acme.example:${port}/api`, `http://api.acme.example:${port}/`],
    });
  });
});

test.each([
  ['acme.example', '/api'],
  ['api.acme.example', '/'],
])("%s follows the route's CORS setting", async (host, path) => {
  const headers = { origin: friend, 'access-control-request-method': 'GET' };
  for (const [method, status] of [
    ['OPTIONS', 204],
    ['GET', 200],
  ] as const) {
    const answer = await visit(server, host, path, { method, headers });
    expect([answer.status, answer.headers['access-control-allow-origin']]).toEqual([status, friend]);
  }
});

test.each([
  ['acme.example', '/chat'],
  ['chat.acme.example', '/'],
])('%s passes WebSockets', async (host, path) => {
  const socket = openSocket(server.routerUrl + path, host);
  expect(String((await once(socket, 'message'))[0])).toBe('hi');
  socket.close();
});

test("a cookie may cover a domain only while nothing below it is another tenant's", async () => {
  const cookies = ['own=1; Domain=acme.example', 'wide=1; Domain=example'];
  const sent = async () => (await answered('app.acme.example', '/', { 'set-cookie': cookies }))['set-cookie'];
  expect(await sent()).toEqual(['own=1; Domain=acme.example', 'wide=1']);
  await addDomain(server, 'rival', 'partner.acme.example');
  expect(await sent()).toEqual(['own=1', 'wide=1']);
});

test('a suspended tenant keeps its domains, which answer as its other URLs do', async () => {
  await server.admin.change(op.SuspendTenantDocument, { name: namespace });
  const expected = await statusAt('localhost', '/acme/api');
  expect(expected).toBeGreaterThanOrEqual(400);
  expect([await statusAt('acme.example', '/api'), await statusAt('app.acme.example')]).toEqual([
    expected,
    expected,
  ]);
  await server.admin.change(op.ResumeTenantDocument, { name: namespace });
  await expect.poll(() => statusAt('app.acme.example')).toBe(200);
});

test('the API and the dashboard are never served on a domain', async () => {
  const { url, headers } = server.admin;
  for (const path of ['/', '/graphql?query={viewer{admin}}', '/fn/acme/api'])
    expect((await exchange(url + path, { headers: { ...headers, host: 'Acme.example.:1' } })).status).toBe(
      421,
    );
  const [error] = await once(openSocket(`${url}/graphql`, 'acme.example', 'graphql-transport-ws'), 'error');
  expect(error.message).toContain('421');
});

test("a freed name takes its visitors' cookies to no other tenant, until it is given again", async () => {
  const [{ admin }, host] = [server, 'gone.example'];
  await admin.onboard('gone');
  await addDomain(server, 'gone', host);
  await admin.retire('gone', 'PURGE');
  await server.restart();
  for (const path of ['/rival/app/', '/', '/healthz']) expect(await statusAt(host, path), path).toBe(404);
  expect((await exchange(`${admin.url}/`, { headers: { host } })).status).toBe(421);
  expect(await statusAt('never.example', '/rival/app/')).toBe(200);
  const { httpTrigger } = await addRoute({ name: 'on-freed', host });
  expect(httpTrigger.problem).toContain('was a domain');

  await server.restart({ TENANTRY_ROUTER_URL: `http://${host}` });
  expect(await statusAt(host, '/rival/app/')).toBe(200);
  await server.restart({ TENANTRY_ROUTER_URL: 'http://fn.example' });
  await addDomain(server, 'rival', host);
  expect(await statusAt(host, '/app/')).toBe(200);
});

test('until a starting server knows the domains, its API port serves no name that could be one', async () => {
  const { url } = server.admin;
  const statusOf = async (host: string, path = '/') =>
    (await exchange(url + path, { headers: { host } })).status;
  const { list } = EmbeddedCluster.prototype;
  let release: () => void;
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  const spy = vi.spyOn(EmbeddedCluster.prototype, 'list');
  onTestFinished(() => spy.mockRestore());
  const restarted = server.restart({ TENANTRY_ALLOWED_HOSTS: 'own.example' }, async () =>
    spy.mockImplementation(function (...args) {
      return held.then(() => list.apply(this, args));
    }),
  );
  try {
    await expect.poll(async () => (await exchange(`${url}/readyz`)).body).toContain('starting');
    expect(await statusOf('acme.example')).toBe(503);
    const [error] = await once(openSocket(`${url}/graphql`, 'acme.example', 'graphql-transport-ws'), 'error');
    expect(error.message).toContain('503');
    for (const own of ['own.example', 'localhost']) expect(await statusOf(own, '/nothing'), own).toBe(404);
  } finally {
    release();
    await restarted;
  }
  expect(await statusOf('acme.example')).toBe(421);
});
