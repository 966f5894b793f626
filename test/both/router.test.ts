import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import WebSocket from 'ws';
import { kinds } from '../../src/cluster/kinds.ts';
import { OnboardTenantDocument } from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { RawTenant, trigger } from '../support/fission.ts';
import { startGate } from '../support/gate.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();
const tenant = new RawTenant(server);
const home = `/${tenant.name}`;

const echo = `module.exports = async ({ request, response }) => {
  const { mode, gate } = request.query;
  if (mode === 'pipe') return void request.pipe(response);
  if (mode === 'hop') return { status: 200, body: 'x', headers: { connection: 'x-secret', 'x-secret': '1', 'set-cookie': ['a=1', 'b=2'] } };
  if (mode === 'abort') {
    const leave = new AbortController();
    response.on('close', () => leave.abort());
    await fetch(gate, { signal: leave.signal }).catch(() => {});
  }
  if (mode === 'flood') {
    globalThis.sent = 0;
    const chunks = function* () { for (; sent < 4096; sent++) yield Buffer.alloc(65536); };
    return { status: 200, body: require('node:stream').Readable.from(chunks()) };
  }
  const connection = (request.socket.id ??= Math.random());
  return { status: 200, body: { url: request.url, method: request.method, headers: request.headers, connection, sent: globalThis.sent } };
};`;

beforeAll(async () => {
  await tenant.start();
  await tenant.deploy('echo', echo, { requestsPerPod: 100 });
  await tenant.deploy('other', answering("'other'"), { requestsPerPod: 100 });
});

function route(spec: object, functionName = 'echo', owner = tenant) {
  const name = uniqueName('route');
  return owner
    .create(trigger(owner.name, name, { functionref: { name: functionName }, ...spec }))
    .then(() => name);
}

/** Sends the path and headers exactly as given, which fetch would tidy or refuse. */
async function raw(path: string, options = {}, body?: string) {
  const [response] = await once(httpRequest(server.routerUrl, { path, ...options }).end(body), 'response');
  const answer = await text(response);
  return {
    status: response.statusCode,
    headers: response.headers,
    body: answer,
    seen: answer.startsWith('{') && JSON.parse(answer),
  };
}

describe('matching', () => {
  test('variables reach the function as headers, and the function sees / with the query', async () => {
    await route({ relativeurl: `${home}/users/{id:[0-9]+}/files/{name}/{rest:.*}` });
    const { seen } = await raw(`${home}/users/42/files/caf%C3%A9%0D%0A/a/b?x=1`);
    expect(seen.url).toBe('/?x=1');
    expect(seen.headers).toMatchObject({
      'x-fission-params-id': '42',
      'x-fission-params-name': 'café%0D%0A',
      'x-fission-params-rest': 'a/b',
      'x-fission-full-url': `${home}/users/42/files/caf%C3%A9%0D%0A/a/b?x=1`,
      'x-fission-function-name': 'echo',
      'x-fission-function-namespace': tenant.name,
      'x-fission-function-uid': (await tenant.get(kinds.function, 'echo')).metadata.uid,
    });
    expect((await raw(`${home}/users/ann/files/a/b`)).status).toBe(404);
  });

  test('a prefix passes on the rest of the path, or all of it with keepPrefix', async () => {
    await route({ prefix: `${home}/cut` });
    await route({ prefix: `${home}/keep/`, keepPrefix: true });
    const seen = async (path) => {
      const answer = await raw(home + path);
      return answer.status === 200 ? answer.seen.url : answer.status;
    };
    const paths = ['/cut', '/cut/a%2Fb/c?q', '/cutlery', '/keep/a', '/keep', '/keep/../cut/z'];
    expect(await Promise.all(paths.map(seen))).toEqual(['/', '/a%2Fb/c?q', 404, `${home}/keep/a`, 404, '/z']);
  });

  test('an exact path beats a template, that beats a prefix, and a named host beats any host', async () => {
    await route({ prefix: `${home}/rank` }, 'other');
    await route({ relativeurl: `${home}/rank/{any}` });
    await route({ relativeurl: `${home}/rank/exact` }, 'other');
    await route({ relativeurl: `${home}/rank/exact`, host: 'api.example.com' });
    const who = async (path, host = 'localhost') =>
      (await raw(home + path, { headers: { host } })).seen ? 'echo' : 'other';
    expect([await who('/rank/a/b'), await who('/rank/a'), await who('/rank/exact')]).toEqual([
      'other',
      'echo',
      'other',
    ]);
    expect(await who('/rank/exact', 'API.example.com:8888')).toBe('echo');
  });

  test('404 and 405 carry a request id, and 405 the methods that would work', async () => {
    const wrong = await raw(`${home}/echo`, { method: 'DELETE' });
    expect([wrong.status, wrong.headers.allow]).toEqual([405, 'GET, POST, HEAD']);
    expect(wrong.seen.requestId).toMatch(/^[0-9a-f-]{36}$/);
    const missing = await raw('/nothing', { headers: { 'x-request-id': 'mine-1' } });
    expect([missing.status, missing.headers['x-request-id'], missing.seen.requestId]).toEqual([
      404,
      'mine-1',
      'mine-1',
    ]);
  });

  test('weights share calls between functions, and one with no weight gets none', async () => {
    const weighted = (relativeurl, functionweights) =>
      route({ relativeurl, functionref: { type: 'function-weights', name: '', functionweights } });
    await weighted(`${home}/split`, { echo: 50, other: 50 });
    await weighted(`${home}/all`, { echo: 0, other: 100 });
    const winners = async (path) => {
      const answers = await Promise.all(Array.from({ length: 60 }, () => raw(home + path)));
      return [...new Set(answers.map(({ seen, body }) => (seen ? 'echo' : body)))].sort();
    };
    expect([await winners('/split'), await winners('/all')]).toEqual([['echo', 'other'], ['other']]);
  });

  test.each([
    [{ relativeurl: `${home}/{unclosed` }, 'braces'],
    [{ relativeurl: `${home}/{v:(?=x)}` }, 'not a valid RE2 expression'],
    [{ relativeurl: '/router-healthz' }, "the router's own path"],
    [{ relativeurl: `${home}/none`, methods: [] }, 'allows no method'],
    [{ relativeurl: `${home}/lost`, functionref: { name: 'lost' } }, 'function "lost" does not exist'],
  ])('the bad trigger %j says so, and harms no other', async (spec, reason) => {
    const name = await route(spec);
    await expect.poll(() => tenant.lastError(kinds.httpTrigger, name)).toContain(reason);
    expect((await raw(`${home}/echo`)).status).toBe(200);
    expect((await raw('/router-healthz')).seen).toEqual({ ok: true });
  });
});

describe('between tenants', () => {
  test('the oldest trigger wins a path, and the loser says so until it has it', async () => {
    const [path, first, second] = [`/${uniqueName('shared')}`, uniqueName('a'), uniqueName('b')];
    await tenant.create(trigger(tenant.name, first, { relativeurl: path, functionref: { name: 'other' } }));
    await tenant.create(trigger(tenant.name, second, { relativeurl: path, functionref: { name: 'echo' } }));
    expect((await raw(path)).body).toBe('other');
    await expect.poll(() => tenant.lastError(kinds.httpTrigger, second)).toContain(`older trigger ${first}`);

    await tenant.delete(kinds.httpTrigger, first);
    await expect.poll(() => tenant.lastError(kinds.httpTrigger, second)).toBeUndefined();
    expect((await raw(path)).seen.method).toBe('GET');
  });

  test("no trigger gets a path below an older tenant's prefix, not even by a wildcard", async () => {
    const neighbour = await new RawTenant(server).start(false);
    const direct = await route({ relativeurl: `/${neighbour.name}/login` });
    const wildcard = await route({ relativeurl: '/{any}/login' });
    expect([(await raw(`/${neighbour.name}/login`)).status, (await raw('/elsewhere/login')).status]).toEqual([
      404, 200,
    ]);
    await expect
      .poll(() => tenant.lastError(kinds.httpTrigger, direct))
      .toContain('prefix of another, older tenant');
    await tenant.delete(kinds.httpTrigger, wildcard);
  });

  test('a name whose prefix is in use cannot be onboarded', async () => {
    const name = uniqueName('taken');
    await route({ prefix: `/${name}/api` });
    expect(await server.admin.refusals(OnboardTenantDocument, { name })).toMatchObject([
      { code: 'CONFLICT' },
    ]);
    expect(await server.cluster.get(kinds.namespace, { name })).toBeUndefined();
  });
});

describe('forwarding', () => {
  test("hop-by-hop headers and a caller's own X-Fission headers stop at the router", async () => {
    const headers = {
      connection: 'x-hop',
      'x-hop': '1',
      te: 'trailers',
      'x-fission-params-user': 'admin',
      X_Fission_Params_Role: 'root',
      'x-kept': 'yes',
      'x-forwarded-for': '192.0.2.1',
      host: 'a.example',
    };
    const { seen } = await raw(`${home}/echo`, { headers });
    expect(Object.keys(seen.headers).filter((name) => /hop|^te$|params/.test(name))).toEqual([]);
    expect(seen.headers).toMatchObject({
      'x-kept': 'yes',
      'x-forwarded-host': 'a.example',
      'x-forwarded-for': new URL(server.routerUrl).hostname,
    });
    const answer = await raw(`${home}/echo?mode=hop`);
    expect([answer.headers['x-secret'], answer.headers['set-cookie']]).toEqual([undefined, ['a=1', 'b=2']]);
  });

  test('an offer to upgrade to h2c is a plain request', async () => {
    const headers = { connection: 'Upgrade', upgrade: 'h2c', 'content-type': 'application/x-raw' };
    expect((await raw(`${home}/echo?mode=pipe`, { method: 'POST', headers }, 'body')).body).toBe('body');
  });

  test('bodies stream in both directions at once', async () => {
    const request = httpRequest(`${server.routerUrl}${home}/echo?mode=pipe`, {
      method: 'POST',
      headers: { 'content-type': 'application/x-raw' },
    });
    request.write('first');
    const [response] = await once(request, 'response');
    expect(String((await once(response, 'data'))[0])).toBe('first');
    const rest = randomBytes(4 << 20);
    request.end(rest);
    expect(Buffer.concat(await response.toArray()).equals(rest)).toBe(true);
  });

  test('a caller that does not read holds the function back', async () => {
    const request = httpRequest(`${server.routerUrl}${home}/echo?mode=flood`).end();
    await once(request, 'response');
    const readings: number[] = [];
    const standstill = async () => {
      readings.unshift((await raw(`${home}/echo`)).seen.sent);
      return readings[0] === readings[5];
    };
    await expect.poll(standstill).toBe(true);
    expect(readings[0]).toBeLessThan(1024);
    request.destroy();
  });

  test("a caller's abort reaches the function and frees its place", async () => {
    const gate = await startGate();
    const leaving = new AbortController();
    const calling = fetch(`${server.routerUrl}${home}/echo${gate.query}&mode=abort`, {
      signal: leaving.signal,
    });
    await gate.holding(1);
    leaving.abort();
    await expect(calling).rejects.toThrow();
    await gate.holding(0);
    expect(await tenant.instances('echo')).toMatchObject([{ inFlight: 0 }]);
  });

  test('calls in sequence share a connection to the instance', async () => {
    const connections = new Set();
    for (let count = 0; count < 10; count++) connections.add((await raw(`${home}/echo`)).seen.connection);
    expect(connections.size).toBeLessThanOrEqual(2);
  });

  test('a WebSocket passes, and holds its instance until it closes', async () => {
    const chat = 'module.exports = (socket) => socket.on("message", (said) => socket.send("heard " + said));';
    const socket = new WebSocket(
      (await tenant.deploy('chat', chat, { idletimeout: 30 })).replace('http', 'ws'),
    );
    await once(socket, 'open');
    socket.send('hello');
    expect(String((await once(socket, 'message'))[0])).toBe('heard hello');
    expect(await tenant.instances('chat')).toMatchObject([{ inFlight: 1 }]);
    socket.close();
    await expect.poll(() => tenant.instances('chat')).toMatchObject([{ inFlight: 0 }]);

    const [refusal] = await once(new WebSocket(`${server.routerUrl.replace('http', 'ws')}/nothing`), 'error');
    expect(refusal.message).toContain('404');
  });

  test("no spelling of a path reaches the runtime's specialize endpoint", async () => {
    await route({ prefix: `${home}/open` });
    const spellings = [
      '/specialize',
      '/v2/specialize/',
      '//v2//specialize',
      '/V2/Specialize?x',
      '/v2/%73pecialize',
      '/v2%2Fspecialize',
      '/x/%252e%252e/specialize',
      '/v2\\specialize',
      '/specialize;a=b',
      '/specialize#x',
    ];
    const statuses = await Promise.all(
      spellings.map(async (path) => (await raw(`${home}/open${path}`, { method: 'POST' })).status),
    );
    expect(statuses).toEqual(spellings.map(() => 404));
    expect((await call(`${server.routerUrl}${home}/open/doctors/specialize`)).status).toBe(200);
  });
});
