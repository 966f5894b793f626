// Clients that go away at the worst moment.
import { expect, test } from 'vitest';
import { call } from '../support/api.ts';
import { startGate } from '../support/gate.ts';
import { printing } from '../support/printing.ts';
import { type Census, type ObservedServer, startObservedServer } from './support/observed-server.ts';
import { seededRandom, sized } from './support/plan.ts';
import { graphqlRequest, httpRequest, RawClient, type Step, subscribing } from './support/raw-client.ts';
import { startWitnesses } from './support/witnesses.ts';

const queries = [
  'namespaceEvents { kind }',
  'namespaceEvents(name: "quiet") { kind }',
  'namespacePhaseChanged(after: "stale") { kind }',
  'namespaceSummaryChanged { total }',
  'functionEvents(namespace: "acme") { kind }',
  'functionLogs(namespace: "acme", name: "talk") { text }',
].map((field) => `subscription { ${field} }`);

/** The test's own kept connections, and the server's routine timers, come and go. */
const slack: Census = { sockets: 5, timers: 5, signals: 5, bytes: 3e6 };

async function expectBackAt(server: ObservedServer, baseline: Census, subscriptions: number): Promise<void> {
  await expect.poll(() => server.metric('tenantry_subscriptions')).toBe(subscriptions);
  await expect
    .poll(async () =>
      Object.entries(await server.census())
        .filter(([kind, count]) => count > baseline[kind] + slack[kind])
        .map(([kind, count]) => `${kind} grew from ${baseline[kind]} to ${count}`),
    )
    .toEqual([]);
}

test('clients that drop in the middle of subscribing leave nothing behind, and others miss nothing', async () => {
  const random = seededRandom();
  const pick = <T>(choices: T[]): T => choices[Math.floor(random() * choices.length)];
  const server = await startObservedServer();
  const { admin } = server;
  await admin.onboard('acme');
  await call(`${(await admin.deploy({ namespace: 'acme', name: 'talk', code: printing })).url}?say=hello`);
  const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
  const tokens = [admin.token, (await admin.withNewToken('acme', { expiresAt })).token];
  const witnesses = await startWitnesses(admin);

  function cutShort(steps: Step[]): Step[] {
    const last = random() < 0.7 ? steps.length - 1 : Math.floor(random() * steps.length);
    const { send } = steps[last];
    const endings = [{ send: send.subarray(0, random() * send.length) }, { send }, steps[last]];
    return [...steps.slice(0, last), pick(endings)];
  }
  async function dropOne(): Promise<void> {
    const steps = cutShort(pick(Object.values(subscribing))(pick(tokens), pick(queries)));
    const leave = pick(['destroy', 'resetAndDestroy', 'end']);
    (await new RawClient(admin.url).play(steps)).socket[leave]();
  }
  async function drop(count: number): Promise<void> {
    for (let dropped = 0; dropped < count; dropped += 50)
      await Promise.all([witnesses.onboard(2), ...Array.from({ length: 50 }, dropOne)]);
  }

  // The first ones pay for code that is loaded and compiled once.
  await drop(50);
  await expect.poll(() => server.metric('tenantry_subscriptions')).toBe(witnesses.subscriptions);
  const baseline = await server.census();
  await drop(sized(500, 100));
  await expectBackAt(server, baseline, witnesses.subscriptions);
  await witnesses.expectNothingMissed();
});

test('nor is a subscription left whose stream never began', async () => {
  const gate = await startGate();
  const endpoints = JSON.stringify([{ env: 'test', url: gate.url }]);
  const server = await startObservedServer({ TENANTRY_VALIDATION_ENDPOINTS: endpoints });
  const { url, token } = server.admin;
  const [query] = queries;
  const claims = [{ alg: 'RS256' }, { sub: 'ann', exp: Math.floor(Date.now() / 1000) + 3600 }, 'signature'];
  const login = claims.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  const baseline = await server.census();
  const each = (steps: Step[]) =>
    Promise.all(Array.from({ length: 20 }, () => new RawClient(url).play(steps)));

  const inAddress = `GET /graphql?query=${encodeURIComponent(query)}`;
  const headers = { authorization: `Bearer ${login}`, accept: 'text/event-stream' };
  const stream = graphqlRequest(token, query, 'text/event-stream');
  const clients = [
    // In a form that cannot carry a stream.
    ...(await each([{ send: graphqlRequest(token, query, 'application/json'), until: 'HTTP/1.1' }])),
    // In the queue behind another on the same connection.
    ...(await each([{ send: Buffer.concat([stream, stream]), until: '"data":' }])),
    // While their credential is being checked.
    ...(await each([{ send: httpRequest(inAddress, headers) }])),
    ...(await each([{ send: graphqlRequest(login, query, 'text/event-stream') }])),
  ];
  await gate.holding(40);
  for (const { socket } of clients) socket.destroy();
  await expect.poll(() => server.metric('http_requests_total', { code: '499' })).toBeGreaterThanOrEqual(40);
  gate.open();
  await server.admin.as(login).send('{ viewer { subject } }');
  await expectBackAt(server, { ...baseline, bytes: Number.POSITIVE_INFINITY }, 0);
});
