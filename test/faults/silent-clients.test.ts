// Clients that stay connected, and stop reading or writing.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { answering, call } from '../support/api.ts';
import { steadyCalls } from '../support/gate.ts';
import { suiteNeeding } from '../support/needs.ts';
import { startObservedServer } from './support/observed-server.ts';
import { sized } from './support/plan.ts';
import { frame, httpRequest, RawClient, signIn, subscribing, upgrade } from './support/raw-client.ts';
import { startWitnesses } from './support/witnesses.ts';

/** 4 KB for each event, so that the kernel's buffers soon fill. */
const padding = Array.from({ length: 16 }, (_, index) => `${'k'.repeat(245)}${index}: kind`).join(' ');
const bulkyEvents = `subscription { namespaceEvents { cursor ${padding} } }`;
const patient = { TENANTRY_CLIENT_TIMEOUT_SECONDS: '900' };

test('subscribers that never read cost no memory, hold up no other, and lose nothing', async () => {
  const server = await startObservedServer(patient);
  const { url, token } = server.admin;
  const witnesses = await startWitnesses(server.admin);
  const [leaving, returning] = await Promise.all(
    [1, 2].map(() =>
      Promise.all(
        Object.values(subscribing).map((steps) => new RawClient(url).play(steps(token, bulkyEvents))),
      ),
    ),
  );
  while (witnesses.heard() < sized(50_000, 2500)) await witnesses.onboard(100);
  const cursors = await witnesses.expectNothingMissed();

  // The log of events has grown too, so what they cost is what their leaving frees.
  const subscriptions = () => server.metric('tenantry_subscriptions');
  expect(await subscriptions()).toBe(witnesses.subscriptions + 4);
  const bytes = await server.settledBytes();
  for (const { socket } of leaving) socket.destroy();
  await expect.poll(subscriptions).toBe(witnesses.subscriptions + 2);
  expect(bytes - (await server.settledBytes())).toBeLessThan(3e6);

  for (const client of returning) {
    const text = await client.readUntil(cursors.at(-1));
    const received = Array.from(text.matchAll(/"cursor":"([\w-]+)/g), ([, cursor]) => cursor);
    expect(received.slice(0, cursors.length)).toEqual(cursors);
  }
});

test('a socket that asks on and never reads is no longer listened to, until it reads', async () => {
  const server = await startObservedServer(patient);
  const client = await new RawClient(server.admin.url).play(signIn(server.admin.token));
  const before = await server.census();
  // The protocol's ping is answered with its own payload.
  const ping = frame({ type: 'ping', payload: { text: 'x'.repeat(60_000) } });
  for (let count = 0; count < 1000; count++) client.socket.write(ping);
  client.socket.write(frame({ type: 'ping', payload: { text: 'the last' } }));

  // Each census takes many turns of the server's loop, in which it would have read on.
  expect((await server.settledBytes()) - before.bytes).toBeLessThan(25e6);
  await client.readUntil('the last');
});

/** The server's end of a client's connection, as the kernel lists it, for as long as the server holds it. */
function serverEndOf({ socket }: RawClient): { probed: boolean } | undefined {
  const [own, peer] = [socket.remotePort, socket.localPort].map(
    (port) => `0100007F:${port?.toString(16).toUpperCase().padStart(4, '0')}`,
  );
  const row = readFileSync('/proc/net/tcp', 'utf8')
    .split('\n')
    .find((line) => line.includes(`${own} ${peer}`));
  const { 5: timer, 9: inode = '0' } = row?.trim().split(/\s+/) ?? [];
  return inode === '0' ? undefined : { probed: timer.startsWith('02:') };
}

suiteNeeding('half-open sockets', { Linux: ['test', '-f', '/proc/net/tcp'] }, () => {
  test('are all let go in the end, while clients that are only quiet stay', async () => {
    const timeoutSeconds = sized(6, 2);
    const server = await startObservedServer({ TENANTRY_CLIENT_TIMEOUT_SECONDS: String(timeoutSeconds) });
    const { admin, routerUrl } = server;
    await admin.onboard('acme');
    const deploy = (name: string, code: string) =>
      admin.deploy({ namespace: 'acme', name, code, methods: ['GET', 'POST'], timeoutSeconds: 600 });
    await deploy('large', answering("'x'.repeat(30e6) + 'the end'"));
    await deploy(
      'echo',
      "module.exports = (socket) => socket.on('message', (text) => socket.send(String(text)));",
    );
    const small = await deploy('small', answering('1'));
    await call(small.url);
    const steady = steadyCalls(small.url, 1, 50);
    const witnesses = await startWitnesses(admin);
    const open = (url: string, steps) => new RawClient(url).play(steps);

    const signedIn = { ...admin.headers, 'content-type': 'application/json' };
    const silent: Record<string, RawClient> = {};
    for (const [port, url, post, large] of [
      ['API', admin.url, 'POST /graphql', 'GET /fn/acme/large'],
      ['router', routerUrl, 'POST /acme/small', 'GET /acme/large'],
    ]) {
      const whole = httpRequest(post, signedIn, JSON.stringify({ query: '{ __typename }' }));
      const cases = {
        'before its request': [],
        'in its headers': [{ send: whole.subarray(0, 30) }],
        'in its body': [{ send: whole.subarray(0, -5) }],
        'after an answer': [{ send: whole, until: '200 OK' }],
        "in a function's answer": [{ send: httpRequest(large, signedIn), until: '200 OK' }],
      };
      for (const [when, steps] of Object.entries(cases))
        silent[`${port} port, ${when}`] = await open(url, steps);
    }
    const page = httpRequest('GET /graphql', { accept: 'text/html' });
    silent['in a large page'] = await open(admin.url, [{ send: page, until: '200 OK' }]);
    silent['WebSocket, signed in'] = await open(admin.url, signIn(admin.token));
    for (const [transport, steps] of Object.entries(subscribing))
      silent[`${transport}, subscribed`] = await open(admin.url, steps(admin.token, bulkyEvents));
    const quietTunnel = await open(routerUrl, [upgrade('/acme/echo')]);
    await witnesses.onboard(150);

    await expect
      .poll(() => Object.keys(silent).filter((name) => serverEndOf(silent[name])), {
        timeout: 30_000 + 6000 * timeoutSeconds,
        interval: 200,
      })
      .toEqual([]);
    await expect.poll(() => server.metric('tenantry_subscriptions')).toBe(witnesses.subscriptions);
    const inFlight = async (name: string) =>
      (await admin.fn('acme', name)).instances.map((each) => each.inFlight);
    await expect.poll(async () => Math.max(...(await inFlight('large')))).toBe(0);

    // Only the kernel's probes can tell a quiet peer from one that has vanished. On loopback none does.
    expect(serverEndOf(quietTunnel)).toEqual({ probed: true });
    await quietTunnel.play([{ send: frame({ say: 'still here' }), until: 'still here' }]);
    quietTunnel.socket.end();
    await expect.poll(() => inFlight('echo')).toEqual([0]);

    await witnesses.expectNothingMissed();
    expect(new Set((await steady.stop()).map(({ status }) => status))).toEqual(new Set([200]));
  });
});
