import { once } from 'node:events';
import { request } from 'node:http';
import { beforeAll, describe, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { call } from '../support/api.ts';
import { onKubernetes, uniqueName } from '../support/backend.ts';
import { environment, fn, identifying, RawTenant, strategy } from '../support/fission.ts';
import { startGate, steadyCalls } from '../support/gate.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: { TENANTRY_QUEUE_LIMIT: '2', TENANTRY_WARM_HOSTS: '4' } });
const tenant = new RawTenant(server);
beforeAll(async () => void (await tenant.start({ poolsize: 3 })));

const times = <T>(count: number, act: () => Promise<T>) => Promise.all(Array.from({ length: count }, act));
const distinct = (answers: Array<{ body: string }>) => new Set(answers.map(({ body }) => body)).size;
const inFlight = async (name: string) => (await tenant.instances(name)).map((instance) => instance.inFlight);
const code = (text: string) => ({ spec: { deployment: { literal: Buffer.from(text).toString('base64') } } });

describe('poolmgr', () => {
  test('30 calls at once to a cold function fill its 3 instances with 10 each', async () => {
    const url = await tenant.deploy('burst', identifying(), { requestsPerPod: 10, concurrency: 3 });
    const gate = await startGate();
    const answers = times(30, () => call(url + gate.query));
    await gate.holding(30);
    expect(await inFlight('burst')).toEqual([10, 10, 10]);
    gate.open();
    expect((await answers).map(({ status }) => status)).toEqual(Array(30).fill(200));
    expect(distinct(await answers)).toBe(3);
  });

  test('30 calls in sequence use one instance, which a change of labels or tuning keeps', async () => {
    const url = await tenant.deploy('serial', identifying());
    const answers = [];
    for (let count = 0; count < 30; count++) answers.push(await call(url));
    await tenant.patch(kinds.function, 'serial', {
      metadata: { labels: { team: 'a' } },
      spec: { functionTimeout: 9 },
    });
    await tenant.patch(kinds.package, 'serial', { metadata: { labels: { team: 'a' } } });
    answers.push(await call(url));
    expect([answers[0].status, distinct(answers)]).toEqual([200, 1]);
  });

  test('at its limit a function queues a few calls and turns the rest away with 429', async () => {
    const url = await tenant.deploy('narrow', identifying(), { concurrency: 1 });
    const gate = await startGate();
    const first = call(url + gate.query);
    await gate.holding(1);
    const responses: Response[] = [];
    const rest = times(5, async () => responses.push(await fetch(url)));
    await expect.poll(() => responses.map(({ status }) => status)).toEqual([429, 429, 429]);
    expect(responses[0].headers.get('retry-after')).toBe('1');
    gate.open();
    await Promise.all([first, rest]);
    expect(responses.map(({ status }) => status)).toEqual([429, 429, 429, 200, 200]);
  });

  test('onceOnly gives each call an instance of its own', async () => {
    const url = await tenant.deploy('once', identifying(), { onceOnly: true, requestsPerPod: 5 });
    const answers = [await call(url), await call(url)];
    expect([answers[1].status, distinct(answers)]).toEqual([200, 2]);
    expect(await tenant.instances('once')).toEqual([]);
  });

  test('calls that wait behind a crash are served by the next instance', async () => {
    const url = await tenant.deploy('behind', identifying(), { concurrency: 1 });
    const gate = await startGate();
    const crashing = call(`${url}${gate.query}&exit=1`);
    await gate.holding(1);
    const statuses: number[] = [];
    const rest = times(3, async () => statuses.push((await call(url, { method: 'POST', body: 'a' })).status));
    await expect.poll(() => statuses).toEqual([429]);
    gate.open();
    await rest;
    expect([(await crashing).status, ...statuses]).toEqual([502, 429, 200, 200]);
  });

  test('an instance that only drops a connection is kept', async () => {
    const rude = `const id = String(Math.random());
      module.exports = ({ request }) => (request.query.drop && request.socket.destroy(), { status: 200, body: id });`;
    const url = await tenant.deploy('rude', rude, { concurrency: 1 });
    const before = await call(url);
    expect((await call(`${url}?drop=1`)).status).toBe(502);
    expect(await call(url)).toEqual(before);
  });

  test('callers that leave during a cold start hold no place afterwards', async () => {
    const gate = await startGate();
    const slowToLoad = `await fetch('${gate.url}'); export default () => ({ status: 200, body: 'up' });`;
    const url = await tenant.deploy('left', slowToLoad, { requestsPerPod: 5, concurrency: 1 });
    const leaving = new AbortController();
    const calls = times(5, () => fetch(url, { signal: leaving.signal }).catch((error) => error.name));
    await gate.holding(1);
    leaving.abort();
    expect(await calls).toEqual(Array(5).fill('AbortError'));
    gate.open();
    await expect.poll(() => inFlight('left')).toEqual([0]);
    expect(await call(url)).toEqual({ status: 200, body: 'up' });
  });
});

describe('newdeploy', () => {
  test('goes to zero when idle, and comes back for a call', async () => {
    const url = await tenant.deploy('elastic', identifying(), { ...strategy('newdeploy'), idletimeout: 1 });
    const first = await call(url);
    await expect.poll(() => tenant.instances('elastic')).toEqual([]);
    const second = await call(url);
    expect([first.status, second.status, distinct([first, second])]).toEqual([200, 200, 2]);
  });

  test('keeps its minimum with no call, and grows to its maximum and no further', async () => {
    const spec = { ...strategy('newdeploy', { MinScale: 1, MaxScale: 2 }), idletimeout: 1 };
    const url = await tenant.deploy('steady', identifying(), spec);
    await expect.poll(() => inFlight('steady')).toEqual([0]);
    const gate = await startGate();
    const answers = times(4, () => call(url + gate.query));
    await gate.holding(4);
    await expect.poll(async () => (await inFlight('steady')).sort()).toEqual([0, 4]);
    gate.open();
    expect((await answers).map(({ status }) => status)).toEqual([200, 200, 200, 200]);
    await expect.poll(() => inFlight('steady')).toEqual([0]);
  });
});

describe.each(['poolmgr', 'newdeploy'])('instances of %s stay right', (type) => {
  const spec = { ...strategy(type), requestsPerPod: 10 };

  test('new code serves the next call, while a call in flight finishes on the old', async () => {
    const name = `${type}-updated`;
    const url = await tenant.deploy(name, identifying('old'), spec);
    const gate = await startGate();
    const slow = call(url + gate.query);
    await gate.holding(1);
    await tenant.patch(kinds.package, name, code(identifying('new')));
    expect((await call(url)).body).toMatch(/^new/);
    expect(await inFlight(name)).toEqual([1, 0]);
    gate.open();
    expect(await slow).toEqual({ status: 200, body: expect.stringMatching(/^old/) });
    await expect.poll(() => inFlight(name)).toEqual([0]);
    if (onKubernetes) await expect.poll(() => tenant.pods({ functionName: name })).toHaveLength(1);
  });

  test('an instance that crashes costs one call, and is replaced', async () => {
    const url = await tenant.deploy(`${type}-crash`, identifying(), spec);
    const before = await call(url);
    expect((await call(`${url}?exit=1`)).status).toBe(502);
    const after = await call(url);
    expect([after.status, distinct([before, after])]).toEqual([200, 2]);
  });

  test('code that fails to load says why on the function, until it is mended', async () => {
    const name = `${type}-broken`;
    const url = await tenant.deploy(name, 'throw new Error("no database");', spec);
    const failed = await call(url);
    expect(failed.status).toBe(502);
    expect(failed.body).not.toContain('no database');
    expect(await server.admin.fn(tenant.name, name)).toMatchObject({
      status: 'FAILED',
      statusMessage: expect.stringContaining('no database'),
    });
    await expect.poll(() => tenant.lastError(kinds.function, name)).toContain('no database');

    await tenant.patch(kinds.package, name, code(identifying()));
    expect((await call(url)).status).toBe(200);
    await expect.poll(() => tenant.lastError(kinds.function, name)).toBeUndefined();
  });
});

test('a call that hangs gets 504, and its instance is replaced', async () => {
  const url = await tenant.deploy('hang', identifying(), { functionTimeout: 1 });
  const before = await call(url);
  expect((await call(url + (await startGate()).query)).status).toBe(504);
  const after = await call(url);
  expect([after.status, distinct([before, after])]).toEqual([200, 2]);
});

test('a slow upload or a long answer times out without costing the instance', async () => {
  const endless = `const id = String(Math.random());
    module.exports = ({ request, response }) => request.query.endless ? (response.write('a'), response) : { status: 200, body: id };`;
  const url = await tenant.deploy('patient', endless, { functionTimeout: 2 });
  const before = await call(url);
  const upload = request(url, { method: 'POST', headers: { 'content-type': 'application/json' } });
  upload.write('[');
  const [{ statusCode }] = await once(upload, 'response');
  upload.destroy();
  expect(statusCode).toBe(504);
  expect(await call(url)).toEqual(before);
  await expect(call(`${url}?endless=1`)).rejects.toThrow();
  expect(await call(url)).toEqual(before);
});

test('no steady call fails through new code, a new environment, and another tenant coming and going', async () => {
  await tenant.create(environment(tenant.name, 'own'));
  const spec = { environment: { name: 'own' }, requestsPerPod: 10 };
  const { answers, stop } = steadyCalls(await tenant.deploy('busy', identifying('v1'), spec));
  const latest = () => answers.at(-1)?.body;
  await expect.poll(latest).toMatch(/^v1/);

  await tenant.patch(kinds.package, 'busy', code(identifying('v2')));
  await expect.poll(latest).toMatch(/^v2/);
  const onOldEnvironment = latest();
  await tenant.patch(kinds.environment, 'own', {
    spec: { runtime: { container: { env: [{ name: 'A', value: 'b' }] } } },
  });
  await expect.poll(latest).not.toBe(onOldEnvironment);
  const other = uniqueName('other');
  await server.admin.onboard(other);
  await server.admin.retire(other);

  expect((await stop()).filter(({ status }) => status !== 200)).toEqual([]);
});

test.each([
  [
    'an environment in another namespace',
    { environment: { namespace: 'default' } },
    'default/node, outside its own namespace',
  ],
  [
    'a secret in another namespace',
    { secrets: [{ namespace: 'kube-system', name: 's' }] },
    'kube-system/s, outside',
  ],
  ['a missing environment', { environment: { name: 'nope' } }, 'environment "nope" does not exist'],
  ['a missing package', { package: { packageref: { name: 'nope' } } }, 'package "nope" does not exist'],
  ['an unknown executor', strategy('magic'), '"magic" is not an executor type'],
])('a function with %s is refused, with the reason on it', async (_title, spec, reason) => {
  const name = uniqueName('bad');
  expect((await call(await tenant.deploy(name, identifying(), spec))).status).toBe(503);
  await expect.poll(() => tenant.lastError(kinds.function, name)).toContain(reason);
});

test('a container function that cannot run says why', async () => {
  await tenant.create(fn(tenant.name, 'image', strategy('container')));
  await expect
    .poll(() => tenant.lastError(kinds.function, 'image'))
    .toContain(onKubernetes ? 'exactly one container and one port' : 'cannot run container images');
});
