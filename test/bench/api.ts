import assert from 'node:assert/strict';
import { once } from 'node:events';
import WebSocket from 'ws';
import { afterCase, type Program, startPeer } from './kit/programs.ts';
import { type Bench, compare, interleaved, repeated } from './kit/report.ts';
import { Caller, namesOf, type Server, serverSettings, startServer, subscribe, until } from './kit/server.ts';

export const pageQuery =
  '{ namespaces(first: 50) { totalCount nodes { name phase source lastError parts { name state attempts } } } }';
export const eventsQuery =
  'subscription { namespaceEvents { kind cursor at namespace { name phase suspended parts { name state } } } }';

export function cpuPerQuery(program: Program, api: Caller, query: string, count: number) {
  return async () => (await program.cpuOf(() => repeated(count, 8, () => api.ask(query)))) / count;
}

export async function listQuery({ quick }: Bench) {
  const tenants = namesOf('tenant', 50);
  const server = await startServer();
  await server.api.onboard(tenants);
  const stock = await startPeer('stock-yoga.mjs', { ...serverSettings(), TENANTS: tenants.join() });
  const stockApi = new Caller(stock.url);
  const count = quick ? 300 : 1000;
  const sides = [
    cpuPerQuery(server.program, server.api, pageQuery, count),
    cpuPerQuery(stock.program, stockApi, pageQuery, count),
  ];
  await interleaved(2, ...sides);
  assert.deepEqual(await server.api.ask(pageQuery), await stockApi.ask(pageQuery));
  compare(
    '50 tenants with their parts, CPU',
    'µs',
    await interleaved(quick ? 3 : 5, ...sides),
    'stock Yoga',
    0.55,
  );
}

/** Counts what each of many sockets receives, and keeps what the first one does. */
class Audience {
  readonly counts: number[];
  messages: string[] = [];

  constructor(size: number) {
    this.counts = Array(size).fill(0);
  }

  listener(index: number) {
    return (message: Buffer) => {
      this.counts[index]++;
      if (index === 0) this.messages.push(String(message));
    };
  }

  /** The server's CPU, in milliseconds, until everyone has exactly so many messages. */
  async cpuUntilEachHas(expected: number, program: Program, cause: () => Promise<unknown>): Promise<number> {
    this.counts.fill(0);
    this.messages = [];
    const micros = await program.cpuOf(async () => {
      await cause();
      await until(() => this.counts.every((count) => count >= expected), 20);
    });
    assert.deepEqual(new Set(this.counts), new Set([expected]));
    return micros / 1000;
  }
}

async function startBroadcast(size: number) {
  const { program, url } = await startPeer('broadcast.mjs');
  const audience = new Audience(size);
  await repeated(size, 50, async (index) => {
    const socket = new WebSocket(url).on('message', audience.listener(index));
    afterCase(() => socket.terminate());
    await once(socket, 'open');
  });
  return (messages: string[]) =>
    audience.cpuUntilEachHas(messages.length, program, async () => program.child.send(messages));
}

/** Each suspension, and each end of one, is one event. */
function toggler({ api }: Server) {
  const suspended = new Set<string>();
  return (name: string) => {
    const resumes = suspended.delete(name) || !suspended.add(name);
    return api.change(resumes ? 'resumeTenant' : 'suspendTenant', { name });
  };
}

export async function fanOut({ quick }: Bench) {
  const size = quick ? 300 : 1000;
  const [server, tenants, audience] = [await startServer(), namesOf('tenant', 200), new Audience(size)];
  await server.api.onboard(tenants);
  await repeated(size, 10, (index) => subscribe(server.api.url, eventsQuery, audience.listener(index)));
  const [broadcast, toggle] = [await startBroadcast(size), toggler(server)];
  const ours = () =>
    audience.cpuUntilEachHas(200, server.program, () => repeated(200, 16, (index) => toggle(tenants[index])));
  const sides = [ours, () => broadcast(audience.messages)];
  await interleaved(1, ...sides);
  compare(
    `200 events to ${size.toLocaleString('en')} subscribers, CPU`,
    'ms',
    await interleaved(quick ? 2 : 5, ...sides),
    'bare `ws`',
    1.3,
  );
}

/** Nothing can be shared here, and each event has its own change behind it, which is paid for too. */
export async function fanOutToTenants({ quick }: Bench) {
  const size = quick ? 100 : 1000;
  const [server, tenants, audience] = [await startServer(), namesOf('tenant', size), new Audience(size)];
  await server.api.onboard(tenants);
  const [toggle, unheard] = [toggler(server), await startServer()];
  await unheard.api.onboard(tenants);
  await repeated(size, 10, async (index) => {
    const input = { namespace: tenants[index], name: 'bench' };
    const { created } = await server.api.change('createTenantToken', input, 'created { secret }');
    await subscribe(server.api.url, eventsQuery, audience.listener(index), created.secret);
  });
  const toggleUnheard = toggler(unheard);
  const sides = [
    () =>
      audience.cpuUntilEachHas(1, server.program, () =>
        repeated(size, 16, (index) => toggle(tenants[index])),
      ),
    async () =>
      (await unheard.program.cpuOf(() => repeated(size, 16, (index) => toggleUnheard(tenants[index])))) /
      1000,
  ];
  await interleaved(quick ? 1 : 4, ...sides);
  const samples = await interleaved(quick ? 2 : 7, ...sides);
  compare(
    `A change and its event for each of ${size.toLocaleString('en')} subscribed tenants, CPU`,
    'ms',
    samples,
    'no subscribers',
  );
}
