/**
 * The same requests, through the router, to every style and language. Each has a program in
 * test/fixtures/styles/, which is written as its framework's users write. Below `/echo/` it answers what it was
 * sent, as JSON with the body in base64, and below `/answer/` it gives one kind of answer.
 */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { httpMethods } from '../../src/client/http-methods.ts';
import { sharedServerAndCli } from '../support/cli.ts';
import { lendGoCacheTo } from '../support/go-cache.ts';
import { suiteNeeding } from '../support/needs.ts';
import { buildTimeoutMs, deployFolder, needsNpmRegistry, needsPythonRegistry } from '../support/projects.ts';

const python = { Python: ['python3', '--version'] };
const programs = {
  nodejs: { style: 'fission', needs: {} },
  python: { style: 'fission', needs: python },
  ruby: { style: 'fission', needs: { Ruby: ['ruby', '--version'] } },
  php: { style: 'fission', needs: { PHP: ['php', '--version'] } },
  go: { style: 'fission', needs: { Go: ['go', 'version'] } },
  express: { style: 'app', needs: needsNpmRegistry },
  koa: { style: 'app', needs: needsNpmRegistry },
  fastify: { style: 'app', needs: needsNpmRegistry },
  flask: { style: 'app', needs: needsPythonRegistry },
  django: { style: 'app', needs: needsPythonRegistry },
  fastapi: { style: 'app', needs: needsPythonRegistry },
  sinatra: { style: 'app', needs: { Sinatra: ['ruby', '-e', 'require "sinatra/base"'] } },
  hono: { style: 'fetch', needs: needsNpmRegistry },
  'nodejs-lambda': { style: 'lambda', needs: {} },
  'python-lambda': { style: 'lambda', needs: python },
};

const posted = (type: string, body: string | Buffer | Buffer[], headers = {}) => ({
  method: 'POST',
  headers: { 'content-type': type, ...headers },
  body,
});

/** What is sent, and what the program must see beside its method and the very bytes of its body. */
const requests = {
  'a nested path': [{ path: '/echo/a/b.json' }, { path: '/echo/a/b.json' }],
  'an encoded path': [{ path: '/echo/caf%C3%A9%20au/%E4%B8%96' }, { path: '/echo/café au/世' }],
  'a path that is decoded only once': [{ path: '/echo/100%2541%3F' }, { path: '/echo/100%41?' }],
  'an encoded query': [{ path: '/echo/x?q=caf%C3%A9+%26%2B%3D&other' }, { q: 'café &+=' }],
  'a repeated header': [{ headers: { 'x-many': ['a', 'b'] } }, { many: expect.stringMatching(/^a, ?b$/) }],
  cookies: [{ headers: { cookie: 'a=1; b=x%20y' } }, { cookie: 'a=1; b=x%20y' }],
  'JSON that would be written otherwise': [posted('application/json', '{"a":  1.0, "é": "\\u00e9"}')],
  'a form': [posted('application/x-www-form-urlencoded', 'a=caf%C3%A9+au&a=2')],
  'a compressed body': [posted('application/json', gzipSync('{"a": 1}'), { 'content-encoding': 'gzip' })],
  'text that is not UTF-8': [posted('text/plain; charset=iso-8859-1', Buffer.from('café', 'latin1'))],
  'a binary body of 5 MB': [posted('application/octet-stream', randomBytes(5_000_000))],
  'a body of unknown length': [posted('text/plain', [Buffer.from('one '), Buffer.from('two')])],
  'an empty body': [posted('text/plain', '')],
  PUT: [{ ...posted('text/csv', 'a,b'), method: 'PUT' }],
  PATCH: [{ ...posted('application/merge-patch+json', '{}'), method: 'PATCH' }],
  DELETE: [{ method: 'DELETE' }],
  OPTIONS: [{ method: 'OPTIONS' }],
};

const { server, newTenant } = sharedServerAndCli();

async function send(url: string, { path = '/echo/x', body = [], ...options }) {
  const sent = request(url + path, { ...options, agent: false });
  if (Array.isArray(body)) for (const part of body) sent.write(part);
  const [response] = await once(sent.end(Array.isArray(body) ? undefined : body), 'response');
  const bytes = await buffer(response);
  return { status: response.statusCode, headers: response.headers, bytes, text: bytes.toString() };
}

for (const [name, { style, needs }] of Object.entries(programs)) {
  suiteNeeding(`${name}, in the style ${style}`, needs, () => {
    let [url, said] = ['', ''];
    const answer = (kind: string, method = 'GET') => send(url, { path: `/answer/${kind}`, method });

    beforeAll(async () => {
      const tenant = await newTenant();
      if (name === 'go')
        await lendGoCacheTo(server.app.dataDir.path, (await server.admin.tenant(tenant.namespace)).uid);
      const everything =
        style === 'fission' ? ['--route', `/${name}/*`, '--methods', httpMethods.join()] : [];
      ({ url, said } = await deployFolder(tenant.cli, `test/fixtures/styles/${name}`, ...everything));
    }, buildTimeoutMs);

    test('the deploy says which style it chose', () =>
      expect(said).toMatch(new RegExp(`style.* ${style}\\b|\\b${style} style`)));

    test.for(Object.entries(requests))('is sent %s', async ([, [call, seen]]) => {
      const { status, text } = await send(url, call);
      expect(status, text).toBe(200);
      const { body, ...rest } = JSON.parse(text);
      expect(rest).toEqual({
        method: call.method ?? 'GET',
        path: '/echo/x',
        q: '',
        many: '',
        cookie: '',
        ...seen,
      });
      const sent = Buffer.concat([call.body ?? []].flat().map((part) => Buffer.from(part)));
      expect(Buffer.from(body, 'base64').equals(sent), body.slice(0, 100)).toBe(true);
    });

    test('answers with no body', async () => {
      expect(await answer('empty')).toMatchObject({ status: 204, text: '' });
      expect(await answer('nothing')).toMatchObject({ status: 200, text: '' });
    });

    test('answers every byte, and HEAD as GET with no body', async () => {
      const headers = { 'content-type': 'image/png' };
      const bytes = Buffer.from([...Array(256).keys()]);
      expect(await answer('binary')).toMatchObject({ status: 200, headers, bytes });
      expect(await answer('binary', 'HEAD')).toMatchObject({ status: 200, headers, text: '' });
    });

    test('answers a status with two cookies', async () => {
      const { status, headers, text } = await answer('cookies');
      const cookies = headers['set-cookie'].map((cookie) => cookie.split(';')[0]);
      expect({ status, cookies, text }).toEqual({ status: 201, cookies: ['a=1', 'b=2'], text: 'set' });
    });

    test('answers a body that it has compressed', async () => {
      const { headers, bytes } = await answer('gzip');
      expect([headers['content-encoding'], gunzipSync(bytes).toString()]).toEqual(['gzip', 'packed']);
    });

    if (style !== 'lambda')
      test('answers in parts', async () =>
        expect(await answer('stream')).toMatchObject({ status: 200, text: 'one two' }));

    if (style !== 'fission')
      test('redirects within its prefix', async () => {
        const { status, headers } = await answer('redirect');
        expect([status, new URL(headers.location, url).href]).toEqual([302, `${url}/echo/there`]);
      });

    if (style === 'app' || style === 'fetch')
      test('makes a link that leads back to it', async () =>
        expect((await answer('link')).text).toBe(`${url}/echo/there`));
  });
}
