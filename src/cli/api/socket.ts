import { addAbortListener } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, createClient } from 'graphql-ws/client';
import WebSocket from 'ws';
import { Failure } from '../failure.ts';
import type { Api, Operation } from './api.ts';
import { failedWith, refused, type TopLevelError } from './refusals.ts';

export const reconnectMs = 500;

/** Runs the work with a WebSocket client, which connects again for each subscription after a loss. */
export async function withSocket<T>(api: Api, work: (client: Client) => Promise<T>): Promise<T> {
  let connection = api.connection();
  const client = createClient({
    webSocketImpl: WebSocket,
    retryAttempts: 0,
    async url() {
      // While a local server is away, its old address is not to be trusted with the token.
      while (!api.signal.aborted) {
        try {
          connection = api.connection();
          return `${connection.url.replace(/^http/, 'ws')}/graphql`;
        } catch {
          await sleep(reconnectMs);
        }
      }
      // graphql-ws would leave a rejection unhandled.
      return new Promise(() => {});
    },
    connectionParams: () => ({ authorization: `Bearer ${connection.token}` }),
  });
  try {
    return await work(client);
  } finally {
    void Promise.resolve(client.dispose()).catch(() => {});
  }
}

/** What `follow` reports when it gives up. */
export function failureOf({ cause }: Error): Failure {
  return refused((cause as TopLevelError[]).map(({ message, extensions }) => ({ message, ...extensions })));
}

/** For work that waits for events, and so cannot be given the signal. */
export function unlessAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason));
    work.finally(() => listener[Symbol.dispose]()).then(resolve, reject);
  });
}

/** Resolves when the server ends the stream. A lost connection is an `unavailable` Failure. */
export function subscribe<Result, Variables extends Record<string, unknown>>(
  api: Api,
  operation: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  onEvent: (event: Result) => void,
): Promise<void> {
  const { url, tokenSource } = api.connection();
  const lost = new Failure('unavailable', `The connection to ${url} was lost.`);
  return withSocket(api, (client) => {
    const ended = new Promise<void>((resolve, reject) => {
      client.subscribe<Result>(
        { query: String(operation), variables },
        {
          next: ({ data, errors }) =>
            errors ? reject(failedWith(errors, tokenSource)) : data && onEvent(data),
          error: (error) => reject(Array.isArray(error) ? failedWith(error, tokenSource) : lost),
          complete: resolve,
        },
      );
    });
    return unlessAborted(api.signal, ended);
  });
}
