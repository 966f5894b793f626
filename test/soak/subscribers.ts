import assert from 'node:assert/strict';
import { createClient as createSseClient } from 'graphql-sse';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';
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
  return { opening: await take(), take, stop };
}

/** Gives a function that tells whether both logs of events are full: their oldest cursors then get RESET. */
export async function watchEventLogs(url: string): Promise<() => Promise<boolean>> {
  async function firstEvent(stream: string, after?: string) {
    const field = `${stream}(name: "none", after: ${JSON.stringify(after ?? null)}) { kind cursor }`;
    const { opening, stop } = await follow(url, 'ws', field);
    stop();
    return opening[0];
  }
  const streams = ['namespaceEvents', 'functionEvents'];
  const oldest = await Promise.all(streams.map((stream) => firstEvent(stream)));
  return async () => {
    const answers = await Promise.all(
      streams.map((stream, index) => firstEvent(stream, oldest[index].cursor)),
    );
    return answers.every(({ kind }) => kind === 'RESET');
  };
}
