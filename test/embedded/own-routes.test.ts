// How a function's own route is written, shown and kept in step with its style, and what HEAD does on a route.
import { once } from 'node:events';
import { connect } from 'node:net';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { exchange } from '../support/exchange.ts';
import { sharedServer } from '../support/server.ts';
import { cliOf } from '../support/transfer.ts';

const server = sharedServer();
const namespace = 'acme';
beforeAll(() =>
  server.admin.onboard(namespace, { quota: [{ resource: 'count/functions.fission.io', limit: '100' }] }),
);

const handler = `module.exports = ({ request }) =>
  ({ status: 200, headers: { 'x-seen': request.method + ' ' + request.url }, body: request.url });`;
const app = `module.exports = require('node:http').createServer((request, response) => response.end(request.url));`;
const asApp = { style: 'APP', code: app } as const;
const asHandler = { style: 'FISSION', code: handler } as const;
const all = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];

const create = (name: string, more: Partial<op.CreateFunctionInput> = {}) =>
  server.admin.deploy({ namespace, name, code: handler, ...more });
const update = (name: string, more: Partial<op.UpdateFunctionInput>) =>
  server.admin.change(op.UpdateFunctionDocument, { namespace, name, ...more });
const rollBack = (name: string) => server.admin.change(op.RollbackFunctionDocument, { namespace, name });
const addRoute = (name: string, to: string, more: Partial<op.CreateHttpTriggerInput>) =>
  server.admin.change(op.CreateHttpTriggerDocument, {
    namespace,
    name,
    functions: [{ name: to }],
    public: true,
    ...more,
  });
const routeOf = (name: string) =>
  server.admin.send(`{ function(namespace: "acme", name: "${name}") { route methods } }`);
const at = (path: string) => call(server.routerUrl + path);

describe('a route', () => {
  test('that ends in /* is a prefix, for any function and in every API', async () => {
    expect(await create('star', { route: '/star/*' })).toMatchObject({
      route: '/acme/star/*',
      url: `${server.routerUrl}/acme/star`,
    });
    const { httpTrigger } = await addRoute('second', 'star', { route: '/second/*' });
    expect(httpTrigger).toMatchObject({ route: null, prefix: '/acme/second' });
    await addRoute('third', 'star', { prefix: '/third/*' });
    for (const name of ['star', 'second', 'third'])
      expect([(await at(`/acme/${name}/users/7`)).body, (await at(`/acme/${name}`)).body]).toEqual([
        '/users/7',
        '/',
      ]);
  });

  test("of /* takes all of its tenant's paths that no other has", async () => {
    await server.admin.onboard('solo');
    await server.admin.deploy({ namespace: 'solo', name: 'solo', ...asApp });
    expect((await at('/solo/x')).status).toBe(404);
    const site = await server.admin.deploy({ namespace: 'solo', name: 'site', ...asApp, route: '/' });
    expect(site.route).toBe('/solo/*');
    const bodies = ['/solo', '/solo/x', '/solo/solo/y'].map(async (path) => (await at(path)).body);
    expect(await Promise.all(bodies)).toEqual(['/', '/x', '/y']);
    expect((await exchange(`${server.routerUrl}/x`, { headers: { host: 'solo.localhost' } })).body).toBe(
      '/x',
    );
  });

  test.each([
    ['/a*', 'last segment'],
    ['/a/*/b', 'last segment'],
    ['/a/**', 'last segment'],
    ['/a/*.png', 'last segment'],
    ['/a/{id}/*', '{rest:.*}'],
  ])('of %s is refused with what to write', async (route, advice) => {
    const input = { namespace, name: 'refused', language: 'NODEJS', code: handler, route } as const;
    expect(await server.admin.refusals(op.CreateFunctionDocument, input)).toMatchObject([
      { code: 'INVALID', field: ['input', 'route'], message: expect.stringContaining(advice) },
    ]);
  });

  test('of an app is a prefix unless it has variables', async () => {
    await create('shop', { ...asApp, route: 'store/' });
    expect(await routeOf('shop')).toEqual({ route: '/acme/store/*', methods: all });
    await update('shop', { route: '/market' });
    expect((await at('/acme/market/cart')).body).toBe('/cart');
    await update('shop', { route: '/market/{id:[0-9]{1,2}.*}' });
    expect((await routeOf('shop')).route).toBe('/acme/market/{id:[0-9]{1,2}.*}');
  });

  test.each([
    { prefix: '/acme/back' },
    { prefix: '/acme/back/' },
    { prefix: '/outside' },
    { prefix: null, relativeurl: '/acme/back' },
    { prefix: null, relativeurl: '/acme/back/*' },
  ])('of %j stays as it is when it is sent back', async (spec) => {
    if (!(await routeOf('back'))) await create('back', asApp);
    const ref = { namespace, name: 'back-route' };
    const before = await server.cluster.patch(kinds.httpTrigger, ref, { spec });
    await update('back', await routeOf('back'));
    expect((await server.cluster.get(kinds.httpTrigger, ref)).spec).toEqual(before.spec);
  });
});

describe('a change of style', () => {
  const [exact, owned] = [
    (name: string) => ({ route: `/acme/${name}`, methods: ['GET'] }),
    (name: string) => ({ route: `/acme/${name}/*`, methods: all }),
  ];

  test('takes the usual route along when its code takes over, and so does a rollback', async () => {
    await create('grows');
    await update('grows', { ...asApp, canary: { percent: 10, stepPercent: 0 } });
    expect(await routeOf('grows')).toEqual(exact('grows'));
    await server.admin.change(op.PromoteCanaryDocument, { namespace, name: 'grows' });
    expect(await routeOf('grows')).toEqual(owned('grows'));
    await rollBack('grows');
    expect(await routeOf('grows')).toEqual(exact('grows'));
    await create('shrinks', asApp);
    await update('shrinks', asHandler);
    expect(await routeOf('shrinks')).toEqual(exact('shrinks'));
  });

  test('leaves the route if its code fails, and what the user has chosen in any case', async () => {
    await create('chosen', { methods: ['POST'] });
    const broken = { namespace, name: 'chosen', style: 'APP', code: 'throw new Error("no")' } as const;
    expect(await server.admin.refusals(op.UpdateFunctionDocument, broken)).toMatchObject([
      { code: 'LOAD_FAILED' },
    ]);
    expect((await routeOf('chosen')).route).toBe('/acme/chosen');
    await update('chosen', asApp);
    expect(await routeOf('chosen')).toEqual({ route: '/acme/chosen/*', methods: ['POST'] });

    await create('moved', { route: '/elsewhere' });
    await update('moved', asApp);
    expect(await routeOf('moved')).toEqual(exact('elsewhere'));
    await create('both');
    await update('both', { ...asApp, route: '/anew' });
    expect(await routeOf('both')).toEqual(owned('anew'));
  });

  test('is refused if another trigger has that route, unless it is a rollback', async () => {
    await create('blocked');
    await update('blocked', asApp);
    await addRoute('squatter', 'blocked', { route: '/blocked' });
    const input = { namespace, name: 'blocked', ...asHandler };
    expect(await server.admin.refusals(op.UpdateFunctionDocument, input)).toMatchObject([
      { code: 'CONFLICT', message: expect.stringContaining('squatter') },
    ]);
    expect((await rollBack('blocked')).function.revision).toBe(1);
    expect(await routeOf('blocked')).toEqual(owned('blocked'));
  });
});

describe('HEAD', () => {
  const head = (path: string) => exchange(server.routerUrl + path, { method: 'HEAD' });

  test('on a GET route is sent as GET, and answered without the body', async () => {
    await create('page');
    expect(await head('/acme/page?a=1')).toMatchObject({
      status: 200,
      headers: { 'x-seen': 'GET /?a=1', 'content-length': '5' },
    });
    const refused = await exchange(`${server.routerUrl}/acme/page`, { method: 'PUT' });
    expect(refused).toMatchObject({ status: 405, headers: { allow: 'GET, HEAD' } });
    await create('posted', { methods: ['POST'] });
    expect(await head('/acme/posted')).toMatchObject({ status: 405, headers: { allow: 'POST' } });
  });

  test('is answered by an app that knows only GET', async () => {
    const code = `module.exports = require('node:http').createServer((request, response) =>
      response.writeHead(request.method === 'GET' ? 200 : 405).end());`;
    await create('strict', { style: 'APP', code });
    expect((await head('/acme/strict/x')).status).toBe(200);
  });

  test('goes to a route that names it, but not to a wider one that has lost the GET', async () => {
    await create('wide', { route: '/wide/*', methods: ['GET', 'HEAD'] });
    await addRoute('narrow', 'wide', { route: '/wide/narrow' });
    const seen = async (path: string) => (await head(path)).headers['x-seen'];
    expect([await seen('/acme/wide/x'), await seen('/acme/wide/narrow')]).toEqual(['HEAD /x', 'GET /']);
    await addRoute('named', 'wide', { route: '/wide/narrow', methods: ['HEAD'] });
    expect(await seen('/acme/wide/narrow')).toBe('HEAD /');
  });

  test('ends the call of an endless stream, and keeps its instance', async () => {
    const code = `module.exports = ({ response }, _callback) => void response.write('data: 1\\n\\n');`;
    await create('endless', { code, timeoutSeconds: 3600 });
    const instances = async () => (await server.admin.fn(namespace, 'endless')).instances;
    // Node.js's client would hang up after such an answer, which ends any call.
    const socket = connect(Number(new URL(server.routerUrl).port), '127.0.0.1');
    onTestFinished(() => void socket.destroy());
    socket.write('HEAD /acme/endless HTTP/1.1\r\nHost: localhost\r\n\r\n');
    expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 200 /);
    await expect.poll(instances).toMatchObject([{ inFlight: 0 }]);
  });
});

test('fn list has a column of styles once there is more than the usual one', async () => {
  await server.admin.onboard('listed');
  const list = () => cliOf(server.admin).ok('fn', 'list', '-t', 'listed');
  await server.admin.deploy({ namespace: 'listed', name: 'one', ...asHandler });
  expect(await list()).not.toContain('STYLE');
  await server.admin.deploy({ namespace: 'listed', name: 'two', ...asApp });
  expect(await list()).toMatch(/STYLE.*\none +nodejs +fission .*\ntwo +nodejs +app /);
});
