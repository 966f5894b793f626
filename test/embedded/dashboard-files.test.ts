import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { dashboardFiles } from '../../src/api/dashboard-files.ts';
import { call } from '../support/api.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();
const fetchPath = (path: string, init?: RequestInit) => fetch(server.admin.url + path, init);

test('the page is served without a token at / and at each deep link, under a strict policy', async () => {
  for (const path of [
    '/',
    '/?phase=failed',
    '/tenants',
    '/admin/webhooks/billing',
    '/tenants/acme/functions/hello.js',
  ]) {
    const response = await fetchPath(path);
    expect(await response.text()).toContain('<title>Tenantry</title>');
    expect(response.headers.get('cache-control')).toBe('no-cache');
    const policy = response.headers.get('content-security-policy');
    expect(policy).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
    expect(policy).not.toMatch(/unsafe|\*|https?:/);
  }
});

test('an asset is cached for good, and compressed only for a client that accepts it', async () => {
  const [script] = /\/assets\/[^"]+\.js/.exec(await (await fetchPath('/')).text());
  const zipped = await fetchPath(script, { headers: { 'accept-encoding': 'gzip' } });
  const plain = await fetchPath(script, { headers: { 'accept-encoding': 'gzip;q=0' } });
  expect(Object.fromEntries(zipped.headers)).toMatchObject({
    'cache-control': 'public, max-age=31536000, immutable',
    'content-encoding': 'gzip',
    'content-type': 'text/javascript; charset=utf-8',
  });
  expect(plain.headers.get('content-encoding')).toBeNull();
  expect(await zipped.text()).toBe(await plain.text());
});

test('a page that has not changed is not sent again', async () => {
  const etag = (await fetchPath('/', { method: 'HEAD' })).headers.get('etag');
  expect((await fetchPath('/', { headers: { 'if-none-match': etag } })).status).toBe(304);
});

test.each([
  '/assets/missing.js',
  '/assets/../../main.js',
  '/assets/..%2f..%2fmain.js',
  '/assets/',
  '/elsewhere',
])('%s is not found', async (path) => {
  // Unlike fetch, this sends the path as it is written.
  const [response] = await once(get(server.admin.url, { path }), 'response');
  expect(response.resume().statusCode).toBe(404);
});

test('a browser that asks for an unknown path gets the page, as a 404', async () => {
  const response = await fetchPath('/plans', { headers: { accept: 'text/html,*/*' } });
  expect([response.status, await response.text()]).toEqual([404, expect.stringContaining('<title>Tenantry')]);
});

test('only GET and HEAD are allowed', async () => {
  const response = await fetchPath('/', { method: 'POST' });
  expect([response.status, response.headers.get('allow')]).toEqual([405, 'GET, HEAD']);
});

test('a dashboard that was never built says how to build it', async () => {
  const bare = createServer(dashboardFiles(join(temporaryDirectory(), 'absent')));
  await once(bare.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => bare.close().closeAllConnections());
  expect(await call(`http://127.0.0.1:${bare.address().port}/`)).toEqual({
    status: 503,
    body: expect.stringContaining('npm run build'),
  });
});
