import { beforeAll, expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { hostMark, isRunning } from '../support/processes.ts';
import { sharedServer } from '../support/server.ts';
import { namesIn } from '../support/stored.ts';

const clock = new FakeClock();
const server = sharedServer({ clock });
const namespace = 'acme';
const invoke = async (name: string, path?: string) =>
  (await server.admin.change(op.InvokeFunctionDocument, { namespace, name, path })).invocation;
const instancesOf = async (name: string) => (await server.admin.fn(namespace, name)).instances;

beforeAll(() => server.admin.onboard(namespace));

test('an idle instance is reaped, and the next call starts another', async () => {
  await server.admin.deploy({ namespace, name: 'idle', idleSeconds: 10, code: answering(hostMark) });
  const { body: mark } = await invoke('idle');
  for (let round = 0; round < 2; round++) {
    await clock.advance(9000);
    expect(await invoke('idle')).toMatchObject({ body: mark, coldStart: false });
  }

  await clock.advance(11_000);
  expect(await instancesOf('idle')).toEqual([]);
  await expect.poll(() => isRunning(mark)).toBe(false);
  expect(await invoke('idle')).toMatchObject({ status: 200, coldStart: true });
});

test('a call that outlasts its timeout is 504, and its stuck host is replaced', async () => {
  const code = `module.exports = ({ request }) => { while (request.url === '/spin'); return ${hostMark}; };`;
  await server.admin.deploy({ namespace, name: 'stuck', timeoutSeconds: 5, code });
  const mark = (await invoke('stuck')).body;
  const stuck = invoke('stuck', '/spin');
  await expect.poll(() => instancesOf('stuck')).toMatchObject([{ inFlight: 1 }]);

  await clock.advance(4999);
  expect(await instancesOf('stuck')).toMatchObject([{ inFlight: 1 }]);
  await clock.advance(1);
  expect(await stuck).toMatchObject({
    status: 504,
    body: 'The function did not answer in time. Its timeout is 5 s.',
  });
  await expect.poll(() => isRunning(mark)).toBe(false);
  expect(await invoke('stuck')).toMatchObject({ status: 200, coldStart: true });
});

test.each(['sse', 'ws'] as const)('a caller that leaves over %s frees its instance at once', async (via) => {
  const name = `left-${via}`;
  await server.admin.deploy({ namespace, name, code: 'module.exports = () => new Promise(() => {});' });
  const caller = server.admin.subscribe(op.InvokeFunctionDocument, { input: { namespace, name } }, via);
  await expect.poll(() => instancesOf(name)).toMatchObject([{ inFlight: 1 }]);
  caller.stop();
  await expect.poll(() => instancesOf(name)).toMatchObject([{ inFlight: 0 }]);
});

test.each([
  ['30m', 30 * 60_000],
  ['12h', 12 * 3_600_000],
  ['400d', 400 * 86_400_000],
])('a ttl of %s sets expiresAt', async (ttl, ms) => {
  const { expiresAt } = await server.admin.deploy({
    namespace,
    name: `for-${ttl}`,
    ttl,
    code: answering('1'),
  });
  expect(expiresAt).toBe(new Date(clock.now() + ms).toISOString());
});

test('a function is deleted when it expires, also if that was while the server was down', async () => {
  const { name: namespace } = await server.admin.onboard('brief');
  const { url } = await server.admin.deploy({ namespace, name: 'a', ttl: '1m', code: answering('1') });
  await server.admin.deploy({ namespace, name: 'b', ttl: '1h', code: answering('1') });

  await clock.advance(59_999);
  expect((await call(url)).status).toBe(200);
  await clock.advance(1);
  await expect.poll(() => namesIn(server, namespace)).toEqual(['nodejs-env', 'b-pkg', 'b', 'b-route']);
  expect((await call(url)).status).toBe(404);

  await server.restart({}, () => clock.advance(3_600_000));
  await expect.poll(() => namesIn(server, namespace)).toEqual([]);
});

test('a ttl can be extended, past what one timer can hold, and cleared', async () => {
  const fn = { namespace: (await server.admin.onboard('lasting')).name, name: 'f' };
  const { url } = await server.admin.deploy({ ...fn, ttl: '1m', code: answering('1') });
  const expiryAfter = async (ttl: string) =>
    (await server.admin.change(op.UpdateFunctionDocument, { ...fn, ttl })).function.expiresAt;

  expect(await expiryAfter('90d')).toBe(new Date(clock.now() + 90 * 86_400_000).toISOString());
  await clock.advance(61_000);
  expect((await call(url)).status).toBe(200);
  await expiryAfter('1m');
  expect(await expiryAfter('')).toBeNull();
  await clock.advance(61_000);
  expect((await call(url)).status).toBe(200);
});

test('a stuck host is replaced also if every caller leaves before its timeout', async () => {
  const name = 'deserted';
  const code = `module.exports = ({ request }) => { while (request.url === '/spin'); return ${hostMark}; };`;
  await server.admin.deploy({ namespace, name, timeoutSeconds: 5, code });
  const mark = (await invoke(name)).body;
  async function giveUpOn(path: string) {
    const caller = server.admin.subscribe(op.InvokeFunctionDocument, { input: { namespace, name, path } });
    await expect.poll(() => instancesOf(name)).toMatchObject([{ inFlight: 1 }]);
    caller.stop();
    await expect.poll(() => instancesOf(name)).toMatchObject([{ inFlight: 0 }]);
  }
  await giveUpOn('/spin');
  await clock.advance(6000);
  expect(await instancesOf(name)).toHaveLength(1);

  await giveUpOn('/');
  await clock.advance(500);
  await expect.poll(() => isRunning(mark)).toBe(false);
  expect(await invoke(name)).toMatchObject({ status: 200, coldStart: true });
});
