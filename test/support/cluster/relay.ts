import { once } from 'node:events';
import type { ClientRequest, IncomingMessage, ServerResponse } from 'node:http';
import { type Agent, request } from 'node:https';

/** The ways to spoil a response that is being passed on. */
export interface Relay {
  /** Delivers nothing more, not even the end. */
  stall(): void;
  /** Ends the response properly, after the line that is under way. */
  finish(): void;
  /** Drops the client's connection. */
  cut(): void;
}

export interface Upstream {
  url: string;
  agent: Agent;
}

const newline = 0x0a;

function requestLike(incoming: IncomingMessage, { url, agent }: Upstream): ClientRequest {
  const { host: _proxyHost, ...headers } = incoming.headers;
  return request(url, { method: incoming.method, path: incoming.url, headers, agent });
}

/** Sends a request whose answer no client waits for, and resolves to its status. */
export async function deliver(incoming: IncomingMessage, body: Buffer, upstream: Upstream): Promise<number> {
  const [answer] = await once(requestLike(incoming, upstream).end(body), 'response');
  return answer.resume().statusCode;
}

/** Streams a request to the upstream and its response back. A failure on one side drops the other. */
export function relay(
  incoming: IncomingMessage,
  response: ServerResponse,
  upstream: Upstream,
  onStatus: (status: number) => void,
): Relay {
  let state: 'flowing' | 'finishing' | 'detached' = 'flowing';
  let midLine = false;

  const outgoing = requestLike(incoming, upstream);

  function detach(): void {
    state = 'detached';
    outgoing.destroy();
  }

  function dropClient(): void {
    if (state !== 'detached') response.destroy();
  }

  outgoing.on('error', dropClient).on('response', (answer) => {
    const status = answer.statusCode ?? 502;
    onStatus(status);
    // A watch may have nothing to say for minutes, and its client waits for the headers.
    response.writeHead(status, answer.headers).flushHeaders();
    response.on('drain', () => answer.resume());
    answer.on('error', dropClient);
    answer.on('end', () => {
      if (state !== 'detached') response.end();
    });
    answer.on('data', (chunk: Buffer) => {
      if (state === 'detached') return;
      if (state === 'finishing' && chunk.includes(newline)) {
        detach();
        response.end(chunk.subarray(0, chunk.indexOf(newline) + 1));
        return;
      }
      midLine = chunk.at(-1) !== newline;
      if (!response.write(chunk)) answer.pause();
    });
  });
  response.on('close', () => {
    if (!response.writableEnded) detach();
  });
  incoming.pipe(outgoing);

  return {
    stall: detach,
    cut: () => response.destroy(),
    finish() {
      if (midLine && state !== 'detached') {
        state = 'finishing';
      } else {
        detach();
        response.end();
      }
    },
  };
}
