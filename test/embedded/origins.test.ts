// Tenants' own origins, and the one that path-prefixed URLs share.
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import WebSocket from 'ws';
import { tenantHostsOf } from '../../src/server/origins.ts';
import { readConfig } from '../../src/settings/index.ts';
import * as op from '../generated/operations.ts';
import { needsChromium, sharedBrowser } from '../support/browser.ts';
import { suiteNeeding } from '../support/needs.ts';
import { sharedServer, startServer, type TestServer } from '../support/server.ts';

/** A page that shows the request that it got, and has the headers that its query asks for. */
const code = `module.exports = ({ request: { url, headers, query } }) => ({
  status: query.locked && !headers.authorization ? 401 : 200,
  headers: { 'content-type': 'text/html', ...JSON.parse(query.headers ?? '{}') },
  body: JSON.stringify({ url, ...headers }),
});`;

async function deployPages(on: TestServer): Promise<void> {
  for (const namespace of ['acme', 'rival']) {
    await on.admin.onboard(namespace);
    await on.admin.deploy({ namespace, name: 'page', code });
  }
}

const server = sharedServer({ settings: { TENANTRY_ALLOWED_HOSTS: 'console.localhost' } });
beforeAll(() => deployPages(server));

const ownOrigin = (tenant: string) => `http://${tenant}.localhost:${new URL(server.routerUrl).port}`;
const answering = (headers: object) => `?headers=${encodeURIComponent(JSON.stringify(headers))}`;

const urlsOf = (on: TestServer, namespace: string) =>
  on.admin.send(
    `{ function(namespace: "${namespace}", name: "page") { url tenantUrl httpTriggers { name tenantUrl } } }`,
  );

const addRoute = (input: { name: string } & Partial<op.CreateHttpTriggerInput>) =>
  server.admin.change(op.CreateHttpTriggerDocument, {
    namespace: 'acme',
    functions: [{ name: 'page' }],
    public: true,
    ...input,
  });

async function get(host: string, path: string) {
  const [response] = await once(request(server.routerUrl, { path, headers: { host } }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, seen: JSON.parse(await text(response)) };
}

describe("a tenant's host", () => {
  test('is shown beside the path-prefixed URL of each public route that it serves', async () => {
    await addRoute({ name: 'hidden', public: false });
    await addRoute({ name: 'elsewhere', host: 'shop.test' });
    const tenantUrl = `${ownOrigin('acme')}/page`;
    expect(await urlsOf(server, 'acme')).toEqual({
      url: `${server.routerUrl}/acme/page`,
      tenantUrl,
      httpTriggers: [
        { name: 'elsewhere', tenantUrl: null },
        { name: 'hidden', tenantUrl: null },
        { name: expect.any(String), tenantUrl },
      ],
    });
    expect((await get('acme.localhost', '/hidden')).status).toBe(404);
  });

  test.each(['acme.localhost', 'ACME.LocalHost:1', 'acme.localhost.', 'acme.localhost.:80'])(
    'can be written %s',
    async (host) => {
      expect((await get(host, '/page')).seen['x-fission-function-namespace']).toBe('acme');
      expect((await get(host, '/rival/page')).status).toBe(404);
    },
  );

  test("gives a function the path that it gets on any host, and the caller's URL in headers", async () => {
    await addRoute({ name: 'whole', prefix: '/healthz', keepPrefix: true });
    expect((await get('acme.localhost', '/healthz?x')).seen).toMatchObject({
      url: '/acme/healthz?x',
      'x-fission-full-url': '/healthz?x',
      'x-forwarded-host': 'acme.localhost',
    });
  });

  test("passes its own WebSockets and no other tenant's", async () => {
    const chat = 'module.exports = (socket) => socket.send("hello");';
    await server.admin.deploy({ namespace: 'acme', name: 'chat', code: chat });
    const open = (host: string, path: string) =>
      new WebSocket(server.routerUrl.replace('http', 'ws') + path, { headers: { host } });
    const socket = open('acme.localhost', '/chat');
    expect(String((await once(socket, 'message'))[0])).toBe('hello');
    socket.close();
    expect((await once(open('rival.localhost', '/acme/chat'), 'error'))[0].message).toContain('404');
  });

  test("is never one of the server's own names", async () => {
    expect(await server.admin.refusals(op.OnboardTenantDocument, { name: 'console' })).toMatchObject([
      { code: 'CONFLICT', message: expect.stringContaining('reserved') },
    ]);
    expect((await get('console.localhost', '/acme/page')).headers['content-security-policy']).toMatch(
      /^sandbox/,
    );
  });

  test.each([
    [{ host: '0.0.0.0' }, 'http://acme.localhost:8888'],
    [{ host: '192.0.2.1' }, undefined],
    [{ 'router-url': 'http://127.0.0.1:9000' }, 'http://acme.localhost:9000'],
    [{ 'router-url': 'https://fn.test' }, undefined],
    [{ 'router-url': 'https://fn.test/base', 'tenant-domain': 'Apps.test.' }, 'https://acme.apps.test'],
    [{ 'router-url': 'http://[2001:db8::1]:81', 'tenant-domain': 'apps.test' }, 'http://acme.apps.test:81'],
    [{ 'router-url': 'https://acme.apps.test', 'tenant-domain': 'apps.test' }, undefined],
    [{ 'public-url': 'http://acme.localhost' }, undefined],
    [{ 'gateway-url': 'http://acme.localhost.:4000' }, undefined],
  ])('with the flags %j is at %s', (flags, origin) => {
    const config = readConfig({}, flags);
    expect(tenantHostsOf(config).originOf('acme', config.routerUrl ?? 'http://127.0.0.1:8888')).toBe(origin);
  });

  test.each(['192.0.2.1', '*.apps.test', 'https://apps.test', 'apps.test:80'])(
    'cannot be below %s',
    (domain) => {
      expect(() => readConfig({ TENANTRY_TENANT_DOMAIN: domain })).toThrow('expected a domain');
    },
  );
});

suiteNeeding('in a browser', needsChromium, () => {
  const visit = sharedBrowser();
  const open = (url: string) => visit(url, { expectedErrors: /./, mayLeave: true });
  const seenBy = async (page: Page) => JSON.parse(await page.locator('body').innerText());
  const cookiesSentTo = async (page: Page, url: string) => {
    await page.goto(url);
    return (await seenBy(page)).cookie;
  };
  /** What a script in the page gets, or the name of the error that stops it. */
  const attempt = (page: Page, script: string) =>
    page.evaluate(`(async () => ${script})().catch((error) => error.name)`);
  const fetching = (url: string) => `(await fetch('${url}', { credentials: 'include' })).status`;
  const framing = (url: string) => `{
    const frame = Object.assign(document.createElement('iframe'), { src: '${url}' });
    await new Promise((loaded) => (document.body.appendChild(frame).onload = loaded));
    return frame.contentWindow.localStorage.secret;
  }`;

  test("a tenant's origin has cookies and storage, which another tenant's page does not get", async () => {
    // Chromium takes `localhost` for a public suffix, and would refuse a cookie for it by itself.
    const below = await startServer({ settings: { TENANTRY_TENANT_DOMAIN: 'apps.localhost' } });
    await deployPages(below);
    const [acme, rival] = await Promise.all(
      ['acme', 'rival'].map(async (tenant) => (await urlsOf(below, tenant)).tenantUrl),
    );
    const cookies = ['root=1; Path=/', 'wide=1; Domain=apps.localhost', '__Host-own=1; Secure; Path=/'];
    const page = await open(acme + answering({ 'set-cookie': cookies }));
    await attempt(page, `localStorage.secret = sessionStorage.secret = 'of acme'`);

    expect(await cookiesSentTo(page, rival + answering({ 'clear-site-data': '"*"' }))).toBeUndefined();
    expect(await attempt(page, 'document.cookie + localStorage.length + sessionStorage.length')).toBe('00');
    expect(await attempt(page, fetching(acme))).toBe('TypeError');
    expect(await attempt(page, framing(acme))).toBe('SecurityError');

    expect(await cookiesSentTo(page, acme)).toBe('root=1; wide=1; __Host-own=1');
    expect(await attempt(page, 'localStorage.secret')).toBe('of acme');
  });

  test("at a path-prefixed URL, a page gets neither another tenant's cookies nor any storage", async () => {
    const [acme, rival] = ['acme', 'rival'].map((tenant) => `${server.routerUrl}/${tenant}/page`);
    const cookies = [
      'root=1; Path=/',
      'planted=1; Path=/rival',
      'dots=1; Path=/acme/../rival',
      '__Host-own=1; Secure; Path=/',
    ];
    const page = await open(acme + answering({ 'set-cookie': cookies }));

    const loosening = { 'content-security-policy': 'sandbox allow-scripts allow-same-origin' };
    expect(
      await cookiesSentTo(page, rival + answering({ ...loosening, 'clear-site-data': '"*"' })),
    ).toBeUndefined();
    for (const script of [
      'document.cookie',
      'localStorage.length',
      `indexedDB.open('a')`,
      'caches.keys()',
      'navigator.serviceWorker',
      framing(acme),
    ])
      expect(await attempt(page, script), script).toBe('SecurityError');
    expect(await attempt(page, fetching(acme))).toBe('TypeError');

    expect(await cookiesSentTo(page, acme)).toBe('root=1; planted=1; dots=1');
  });

  test("nor does it get a password that the browser remembers for another tenant's realm", async () => {
    const locked = `page${answering({ 'www-authenticate': 'Basic realm="staff"' })}&locked=1`;
    const page = await open(`${server.routerUrl.replace('//', '//ann:secret@')}/acme/${locked}`);
    await page.goto(`${server.routerUrl}/acme/${locked}`);
    expect((await seenBy(page)).authorization).toMatch(/^Basic /);
    const status = await page.goto(`${server.routerUrl}/rival/${locked}`).then(
      (response) => response.status(),
      // With nobody to ask for a password, Chromium may give up on the page.
      (error) => (/ERR_INVALID_AUTH_CREDENTIALS/.test(error.message) ? 401 : error),
    );
    expect(status).toBe(401);
  });

  test('a page elsewhere can still call a path-prefixed URL that allows it by CORS', async () => {
    const page = await open(`${ownOrigin('rival')}/page`);
    const allowing = {
      'access-control-allow-origin': ownOrigin('rival'),
      'access-control-allow-credentials': 'true',
    };
    expect(await attempt(page, fetching(`${server.routerUrl}/acme/page${answering(allowing)}`))).toBe(200);
  });

  test('tenants that trust each other share the cookies and storage of path-prefixed URLs', async () => {
    const trusting = await startServer({ settings: { TENANTRY_CONFINE_SHARED_ORIGIN: 'false' } });
    await deployPages(trusting);
    const page = await open(
      `${trusting.routerUrl}/acme/page${answering({ 'set-cookie': 'root=1; Path=/' })}`,
    );
    await attempt(page, `localStorage.secret = 'of acme'`);
    expect(await cookiesSentTo(page, `${trusting.routerUrl}/rival/page`)).toBe('root=1');
    expect(await attempt(page, 'localStorage.secret')).toBe('of acme');
  });
});
