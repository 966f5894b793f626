// CORS as a setting of a route.
import { beforeAll, describe, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { needsChromium, sharedBrowser } from '../support/browser.ts';
import { writeFiles } from '../support/cli.ts';
import { exchange } from '../support/exchange.ts';
import { trigger } from '../support/fission.ts';
import { suiteNeeding } from '../support/needs.ts';
import { sharedServer } from '../support/server.ts';
import { cliOf } from '../support/transfer.ts';

const server = sharedServer();
const namespace = 'acme';
const [friend, stranger] = ['https://app.example', 'https://other.example'];
const code = `module.exports = ({ request: { method, query } }) => {
  if (query.exit) process.exit(1);
  return { status: 200, headers: { 'x-total': '7', ...JSON.parse(query.headers ?? '{}') }, body: method };
};`;

const create = (name: string, more: Partial<op.CreateFunctionInput>) =>
  server.admin.deploy({ namespace, name, code, methods: ['GET', 'PUT'], ...more });
const update = (name: string, cors: op.CorsInput) =>
  server.admin.change(op.UpdateFunctionDocument, { namespace, name, cors });
const fields = 'cors { allowOrigins allowMethods allowHeaders exposeHeaders allowCredentials maxAge }';
const settingOf = async (name: string) =>
  (await server.admin.send(`{ function(namespace: "acme", name: "${name}") { ${fields} } }`)).cors;

/** The status, and the headers that concern CORS with no `access-control-` before their names. */
async function send(path: string, method: string, headers: object, base = server.routerUrl) {
  const answer = await exchange(`${base}/acme/${path}`, { method, headers });
  const about = Object.entries(answer.headers).filter(([name]) => /^access-control-|^vary$/.test(name));
  const named = about.map(([name, value]) => [name.replace('access-control-', ''), value]);
  return { status: answer.status, ...Object.fromEntries(named) };
}

const asking = (origin: string, method: string) => ({
  origin,
  'access-control-request-method': method,
  'access-control-request-headers': 'authorization,content-type',
});
const preflight = (path: string, origin = friend, method = 'PUT') =>
  send(path, 'OPTIONS', asking(origin, method));

beforeAll(async () => {
  await server.admin.onboard(namespace);
  await create('api', { cors: { allowOrigins: [friend], exposeHeaders: ['X-Total'] } });
});

describe('a preflight', () => {
  test('is answered with no instance and no call', async () => {
    await create('cold', { cors: { allowOrigins: ['HTTPS://App.example:443/'], allowCredentials: true } });
    const { invoker } = server.app.controlPlane.services;
    const before = invoker.endedCalls;
    expect(await preflight('cold')).toEqual({
      status: 204,
      'allow-origin': friend,
      'allow-credentials': 'true',
      'allow-methods': 'PUT',
      'allow-headers': 'authorization,content-type',
      'max-age': '600',
      vary: 'Origin, Access-Control-Request-Method, Access-Control-Request-Headers',
    });
    expect(await preflight('cold', friend, 'DELETE')).toMatchObject({ 'allow-methods': 'GET, PUT, HEAD' });
    for (const origin of [stranger, 'null', `${friend}.evil.example`])
      expect(await preflight('cold', origin)).toEqual({ status: 403, vary: 'Origin' });
    expect(invoker.endedCalls).toBe(before);
    expect((await server.admin.fn(namespace, 'cold')).instances).toEqual([]);
  });

  test("is the function's if the route of its method has no setting, as is any other OPTIONS", async () => {
    await create('own', { methods: ['PUT'] });
    expect(await preflight('own')).toEqual({ status: 405 });
    await server.admin.change(op.CreateHttpTriggerDocument, {
      namespace,
      name: 'options',
      route: '/own',
      methods: ['OPTIONS'],
      public: true,
      functions: [{ name: 'api' }],
      cors: { allowOrigins: ['*'], maxAge: null },
    });
    expect(await preflight('own')).toEqual({ status: 200 });
    expect(await send('own', 'OPTIONS', { origin: friend })).toEqual({ status: 200, 'allow-origin': '*' });
  });

  test("does not reveal a private route, and the setting opens nothing on the API's port", async () => {
    await create('hidden', { public: false, cors: { allowOrigins: ['*'] } });
    expect(await preflight('hidden')).toEqual(await preflight('absent'));
    expect(await send('hidden', 'GET', { origin: friend })).toEqual({ status: 404 });
    const fn = `${server.app.urls.api}/fn`;
    expect(await send('hidden', 'GET', server.admin.headers, fn)).not.toHaveProperty('allow-origin');
    expect((await send('hidden', 'OPTIONS', asking(friend, 'PUT'), fn)).status).toBe(403);
  });
});

test("answers and the router's errors follow the setting, whatever the function says", async () => {
  const allowed = { 'allow-origin': friend, 'expose-headers': 'X-Total', vary: 'Origin' };
  expect(await send('api', 'GET', { origin: friend })).toEqual({ status: 200, ...allowed });
  expect(await send('api', 'POST', { origin: friend })).toEqual({ status: 405, ...allowed });
  expect(await send('api?exit=1', 'GET', { origin: friend })).toEqual({ status: 502, ...allowed });
  expect(await send('api', 'GET', {})).toEqual({ status: 200, vary: 'Origin' });
  const own = {
    'Access-Control-Allow-Origin': stranger,
    'Access-Control-Allow-Credentials': 'true',
    vary: 'Accept',
  };
  expect(
    await send(`api?headers=${encodeURIComponent(JSON.stringify(own))}`, 'GET', { origin: stranger }),
  ).toEqual({
    status: 200,
    vary: 'Accept, Origin',
  });
});

test.each<[op.CorsInput, string]>([
  [{ allowOrigins: ['app.example'] }, 'not an origin'],
  [{ allowOrigins: ['https://app.example/page'] }, 'not an origin'],
  [{ allowOrigins: ['https://*.example.com'] }, 'not an origin'],
  [{ allowOrigins: ['null'] }, 'Any page'],
  [{ allowOrigins: ['*'], allowCredentials: true }, 'credentials'],
  [{ allowOrigins: [friend], allowHeaders: ['a\r\nb'] }, 'not the name'],
  [{ allowOrigins: [friend], maxAge: '600' }, 'not a span'],
  [{ allowCredentials: true }, 'Give the origins'],
])('%j is refused', async (cors, cause) => {
  const input = { namespace, name: 'refused', functions: [{ name: 'api' }], cors };
  expect(await server.admin.refusals(op.CreateHttpTriggerDocument, input)).toMatchObject([
    { code: 'INVALID', field: ['input', 'cors'], message: expect.stringContaining(cause) },
  ]);
});

test('a change keeps what it does not name, is judged with that, and can remove it all', async () => {
  await create('changed', { cors: { allowOrigins: [friend], allowCredentials: true, maxAge: '1h' } });
  await update('changed', { allowOrigins: [stranger] });
  expect(await settingOf('changed')).toMatchObject({
    allowOrigins: [stranger],
    allowCredentials: true,
    maxAge: '1h',
  });
  const input = { namespace, name: 'changed', cors: { allowOrigins: ['*'] } };
  expect(await server.admin.refusals(op.UpdateFunctionDocument, input)).toMatchObject([{ code: 'INVALID' }]);
  const ref = { namespace, name: 'changed-route' };
  expect((await server.cluster.get(kinds.httpTrigger, ref)).spec).not.toHaveProperty('corsConfig');
  await update('changed', { allowOrigins: [] });
  expect([await settingOf('changed'), await preflight('changed', stranger)]).toEqual([null, { status: 405 }]);
});

test("Fission's own field is followed and changed in place, and a wrong one leaves the route served", async () => {
  const ref = { namespace, name: 'theirs' };
  const corsConfig = { allowOrigins: [friend], allowMethods: ['GET', 'POST'], maxAge: '1m30s' };
  await server.cluster.create(
    kinds.httpTrigger,
    trigger(namespace, 'theirs', { functionref: { name: 'api' }, corsConfig }),
  );
  const answer = await preflight('theirs', friend, 'POST');
  expect(answer).toMatchObject({ status: 204, 'allow-methods': 'GET, POST', 'max-age': '90' });
  expect(answer).not.toHaveProperty('allow-headers');
  await server.admin.change(op.UpdateHttpTriggerDocument, { ...ref, cors: { allowOrigins: ['*'] } });
  expect((await server.cluster.get(kinds.httpTrigger, ref)).spec.corsConfig).toEqual({
    ...corsConfig,
    allowOrigins: ['*'],
  });

  for (const wrong of [{ allowCredentials: true }, { allowCredentials: null, allowOrigins: '*' }]) {
    await server.cluster.patch(kinds.httpTrigger, ref, { spec: { corsConfig: wrong } });
    expect(await send('theirs', 'GET', { origin: friend })).toEqual({ status: 200 });
    const { problem } = await server.admin.send(
      '{ httpTrigger(namespace: "acme", name: "theirs") { problem } }',
    );
    expect(problem).toContain('CORS setting is ignored');
  }
});

test('fn deploy sets it and the stream timeout, and fn get shows them', async () => {
  const cli = cliOf(server.admin);
  const path = writeFiles({ 'flags.js': code })('flags.js');
  const deploy = (...flags: string[]) => cli.ok('fn', 'deploy', path, '-t', namespace, ...flags);
  const shown = () => cli.ok('fn', 'get', 'flags', '-t', namespace);
  await deploy(
    '--cors',
    `${friend},${stranger}`,
    '--cors-credentials',
    '--stream-timeout',
    '900',
    '--route',
    '/flags/*',
  );
  await deploy();
  const text = await shown();
  expect(text).toContain(`CORS for ${friend} ${stranger} with credentials`);
  expect(text).toMatch(/Route +\/acme\/flags\/\*\n.*Style +fission\n.*Stream timeout +900 s/s);
  await deploy('--cors', '', '--stream-timeout', '0');
  expect(await shown()).not.toMatch(/CORS|Stream/);
});

suiteNeeding('in a browser', needsChromium, () => {
  const open = sharedBrowser();

  test('a page of an allowed origin sends JSON with a token and reads the answer, and no other can', async () => {
    const originOf = (tenant: string) => `http://${tenant}.localhost:${new URL(server.routerUrl).port}`;
    for (const tenant of ['friend', 'rival']) {
      await server.admin.onboard(tenant);
      await server.admin.deploy({ namespace: tenant, name: 'page', code });
    }
    const cors = { allowOrigins: [originOf('friend')], allowCredentials: true, exposeHeaders: ['*'] };
    const { url } = await create('shared', { cors });
    const attempt = async (tenant: string, target: string) => {
      const page = await open(`${originOf(tenant)}/page`, {
        mayLeave: true,
        expectedErrors: /CORS|Failed to load/,
      });
      return page.evaluate(`fetch('${target}', {
        method: 'PUT',
        credentials: 'include',
        headers: { authorization: 'Bearer own', 'content-type': 'application/json' },
        body: '{}',
      }).then(async (answer) => [await answer.text(), answer.headers.get('x-total')], (error) => error.name)`);
    };
    expect(await attempt('friend', url)).toEqual(['PUT', '7']);
    expect(await attempt('friend', `${originOf('acme')}/shared`)).toEqual(['PUT', '7']);
    expect(await attempt('rival', url)).toBe('TypeError');
  });
});
