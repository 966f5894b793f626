import { beforeAll, describe, expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { brief } from '../support/api.ts';
import { sharedServer, startServer } from '../support/server.ts';
import { audienceOf } from '../support/tenants.ts';

const isSynced = (event: op.EventFragment) => event.kind === 'SYNCED';
const labelled = (event: op.EventFragment) => [brief(event), event.namespace?.name].filter(Boolean).join(' ');

describe.each(['ws', 'sse'] as const)('over %s', (transport) => {
  const server = sharedServer();
  const follow = (variables: op.NamespaceEventsSubscriptionVariables = {}) =>
    server.admin.subscribe(op.NamespaceEventsDocument, variables, transport);
  const audience = () => audienceOf(server);
  let quiet: number;

  beforeAll(async () => {
    for (const name of ['beta', 'alpha', 'gone']) await server.admin.onboard(name);
    await server.admin.retire('gone');
    quiet = audience();
  });

  test('a snapshot leaves out REMOVED records, and only its SYNCED has a cursor', async () => {
    const stream = follow();
    await stream.until(isSynced);
    expect(stream.events.map((event) => [labelled(event), event.cursor])).toEqual([
      ['SNAPSHOT alpha', null],
      ['SNAPSHOT beta', null],
      ['SYNCED', expect.any(String)],
    ]);
  });

  test.each([
    [{ name: 'gone' }, ['SNAPSHOT gone', 'SYNCED']],
    [{ name: 'not-yet' }, ['SYNCED']],
    [{ name: 'alpha', after: 'garbage' }, ['RESET', 'SNAPSHOT alpha', 'SYNCED']],
  ])('%j begins with %j', async (variables, expected) => {
    const stream = follow(variables);
    await stream.until(isSynced);
    expect(stream.events.map(labelled)).toEqual(expected);
  });

  test('resuming from any cursor gives exactly the later events, as they were, and then live ones', async () => {
    const name = 'resumed';
    const live = follow({ name });
    await live.until(isSynced);
    await server.admin.onboard(name);
    await live.until((event) => brief(event) === 'ACTIVE');
    const history = [...live.events];

    const resumed = history.map(({ cursor }) => follow({ name, after: cursor }));
    for (const [index, stream] of resumed.entries()) {
      await stream.until(isSynced);
      expect(stream.events.slice(0, -1)).toEqual(history.slice(index + 1));
    }
    await server.admin.retire(name);
    for (const stream of [live, ...resumed]) await stream.until((event) => brief(event) === 'REMOVED');
    for (const [index, { events }] of resumed.entries()) {
      expect(events.filter((event) => !isSynced(event))).toEqual(live.events.slice(index + 1));
    }
  });

  test('namespacePhaseChanged tells of phases only', async () => {
    const name = 'phases';
    const stream = server.admin.subscribe(op.PhaseChangesDocument, { name }, transport);
    await stream.until(isSynced);
    await server.admin.onboard(name);
    await server.admin.change(op.SuspendTenantDocument, { name });
    await server.admin.retire(name);
    await stream.until((event) => brief(event) === 'REMOVED');
    expect(stream.events.map((event) => [event.previousPhase, brief(event)])).toEqual([
      [null, 'SYNCED'],
      [null, 'DISCOVERED'],
      ['DISCOVERED', 'REGISTERING'],
      ['REGISTERING', 'ACTIVE'],
      ['ACTIVE', 'DEREGISTERING'],
      ['DEREGISTERING', 'REMOVED'],
    ]);
  });

  test('subscribers that leave a quiet stream leave no listener behind', async () => {
    await expect.poll(audience).toBe(quiet);
    const streams = [
      follow(),
      follow({ name: 'x' }),
      server.admin.subscribe(op.SummaryChangesDocument, {}, transport),
    ];
    await expect.poll(audience).toBe(quiet + 3);
    for (const stream of streams) stream.stop();
    await expect.poll(audience).toBe(quiet);
  });

  test('a cursor from before a restart has missed nothing', async () => {
    const { cursor } = await follow().until(isSynced);
    await server.restart();
    const stream = follow({ after: cursor });
    await stream.until(isSynced);
    expect(stream.events.map(labelled)).toEqual(['SYNCED']);
  });
});

test('a socket that is cut without a word leaves no listener behind', async () => {
  const server = await startServer();
  const audience = () => audienceOf(server);
  const quiet = audience();
  let cut = () => {};
  const opened = (socket) => {
    cut = () => socket.terminate();
  };
  const client = server.admin.socket({ retryAttempts: 0, on: { opened } });
  for (const operation of [op.NamespaceEventsDocument, op.PhaseChangesDocument]) {
    client.subscribe({ query: String(operation) }, { next() {}, error() {}, complete() {} });
  }
  await expect.poll(audience).toBe(quiet + 2);
  cut();
  await expect.poll(audience).toBe(quiet);
});
