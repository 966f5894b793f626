import assert from 'node:assert/strict';
import { createClient as createSseClient } from 'graphql-sse';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';
import { eventsInMemory } from '../../src/history/events/event-stream.ts';
import { adminToken, until } from '../bench/kit/server.ts';

/** A subscription on a connection of its own. Resolves at its first event. An error ends the soak. */
export async function follow(url: string, transport: 'ws' | 'sse', field: string, token = adminToken) {
  const headers = { authorization: `Bearer ${token}` };
  const common = { url: `${url}/graphql`, retryAttempts: 0 };
  const client =
    transport === 'ws'
      ? createClient({ ...common, webSocketImpl: WebSocket, connectionParams: headers })
      : createSseClient({ ...common, headers });
  const [events, errors] = [[], []];
  const stop = client.subscribe(
    { query: `subscription { event: ${field} }` },
    {
      next: (result) => (result.errors ? errors.push(result.errors) : events.push(result.data.event)),
      error: (error) => errors.push(error),
      complete() {},
    },
  );
  /** Waits for an event that passes the test, and hands over all that have come. */
  async function take(test: (event) => boolean = () => true) {
    await until(() => errors.length > 0 || events.some(test));
    assert.deepEqual(errors, [], field);
    return events.splice(0);
  }
  return { opening: await take(), take, takeAll: () => events.splice(0), stop };
}

/** Gives a function that tells whether both streams have had more events than the server keeps in memory. */
export async function watchEventLogs(url: string): Promise<() => Promise<boolean>> {
  const streams = await Promise.all(
    ['namespaceEvents', 'functionEvents'].map(async (stream) => ({
      ...(await follow(url, 'ws', `${stream} { kind }`)),
      count: 0,
    })),
  );
  return async () => {
    for (const stream of streams) stream.count += stream.takeAll().length;
    const areFull = streams.every(({ count }) => count > eventsInMemory);
    if (areFull) for (const { stop } of streams) stop();
    return areFull;
  };
}
