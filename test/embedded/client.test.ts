import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import { type NamespaceEvent, watchNamespaces } from '../../src/client/index.ts';
import { NamespaceEventsDocument } from '../generated/operations.ts';
import type { Api } from '../support/api.ts';
import { startServer } from '../support/server.ts';

/** The helper on a real socket, behind a network that the test can take down. */
function watch(api: Api, { name = undefined, onEvent = (_event: NamespaceEvent) => {}, ...options } = {}) {
  const sockets: WebSocket[] = [];
  let up = true;
  class Breakable extends WebSocket {
    constructor(url: string, protocol: string) {
      super(url, protocol);
      sockets.push(this);
      this.on('open', () => up || this.terminate());
    }

    // What had already arrived is lost too, so that a cut falls exactly where the test makes it.
    override emit(event: string, ...args: unknown[]): boolean {
      return event === 'message' && this.readyState !== WebSocket.OPEN ? false : super.emit(event, ...args);
    }
  }
  const seen = { events: [] as NamespaceEvent[], maps: [] as string[][], statuses: [], errors: [] };
  const watching = watchNamespaces(api.socket({ webSocketImpl: Breakable, ...options }), {
    name,
    onEvent(event) {
      seen.events.push(event);
      onEvent(event);
    },
    onChange: (items) => seen.maps.push([...items.keys()]),
    onStatus: (status) => seen.statuses.push(status),
    onError: (error) => seen.errors.push(error.message),
  });
  onTestFinished(watching.stop);
  const setNetwork = (state: 'up' | 'down') => {
    up = state === 'up';
    if (!up) for (const socket of sockets) if (socket.readyState === WebSocket.OPEN) socket.terminate();
  };
  const phases = () => Object.fromEntries([...watching.items].map(([key, { phase }]) => [key, phase]));
  const becomes = (status: string) => expect.poll(() => watching.status).toBe(status);
  return { ...seen, stop: watching.stop, setNetwork, phases, becomes };
}

const changesOf = (events: Array<{ kind: string; cursor?: string | null }>) =>
  events.filter(({ kind }) => kind !== 'SYNCED').map(({ kind, cursor }) => [kind, cursor]);

test.each([
  ['a client that retries by itself', { retryWait: async () => {} }],
  ['a client that does not', { retryAttempts: 0 }],
])('with %s, no event is missed or repeated across lost connections', async (_client, options) => {
  const { admin } = await startServer();
  const witness = admin.subscribe(NamespaceEventsDocument);
  await witness.until((event) => event.kind === 'SYNCED');
  const watcher = watch(admin, options);
  await watcher.becomes('live');

  for (const change of [() => admin.onboard('a'), () => admin.onboard('b'), () => admin.retire('a')]) {
    watcher.setNetwork('down');
    await watcher.becomes('reconnecting');
    await change();
    watcher.setNetwork('up');
    await watcher.becomes('live');
  }
  await admin.onboard('c');

  await expect.poll(watcher.phases).toEqual({ b: 'ACTIVE', c: 'ACTIVE' });
  await witness.until(({ namespace }) => namespace?.name === 'c' && namespace.phase === 'ACTIVE');
  expect(changesOf(watcher.events)).toEqual(changesOf(witness.events));
});

test('half a snapshot is never shown, and is thrown away', async () => {
  const { admin } = await startServer();
  for (const name of ['a', 'b', 'c']) await admin.onboard(name);
  const watcher = watch(admin, {
    retryAttempts: 0,
    onEvent: () => void (watcher.events.length === 1 && watcher.setNetwork('down')),
  });
  await watcher.becomes('reconnecting');
  expect([watcher.events.map((event) => event.namespace.name), watcher.phases()]).toEqual([['a'], {}]);

  await admin.retire('a');
  watcher.setNetwork('up');
  await watcher.becomes('live');
  expect(watcher.maps).toEqual([['b', 'c']]);
});

test('after a restart that has lost the history, the map is replaced in one step', async () => {
  const server = await startServer();
  for (const name of ['a', 'b']) await server.admin.onboard(name);
  const watcher = watch(server.admin, { retryWait: async () => {} });
  await watcher.becomes('live');

  await server.restart({}, async () => {
    await watcher.becomes('reconnecting');
    watcher.setNetwork('down');
    for (const ending of ['', '-wal', '-shm'])
      rmSync(server.app.dataDir.historyPath + ending, { force: true });
  });
  await server.admin.retire('a', 'PURGE');
  await server.admin.onboard('c');
  watcher.setNetwork('up');
  await watcher.becomes('live');

  expect(watcher.maps).toEqual([
    ['a', 'b'],
    ['b', 'c'],
  ]);
  expect(watcher.statuses).toEqual(['live', 'reconnecting', 'live']);
});

test('a record that is followed by name stays in the map when it is REMOVED', async () => {
  const { admin } = await startServer();
  const watcher = watch(admin, { name: 'a' });
  await watcher.becomes('live');
  for (const name of ['a', 'b']) await admin.onboard(name);
  await admin.retire('a');
  await expect.poll(watcher.phases).toEqual({ a: 'REMOVED' });
});

test('no handler is called once one of them has stopped it', async () => {
  const { admin } = await startServer();
  const watcher = watch(admin, { onEvent: () => watcher.stop() });
  await watcher.becomes('stopped');
  expect([watcher.maps, watcher.statuses]).toEqual([[], ['stopped']]);
});

test('a bad token stops it with one error', async () => {
  const { admin } = await startServer();
  const watcher = watch(admin.as('not-the-token'));
  await watcher.becomes('stopped');
  expect([watcher.errors, watcher.statuses]).toEqual([['The token is not valid.'], ['stopped']]);
});
