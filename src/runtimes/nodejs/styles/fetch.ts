/** The style `fetch`: `(Request) => Response`, or an object that has such a `fetch`. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { inspect } from 'node:util';
import { hasBody } from '../body.ts';
import { callerOf } from '../caller.ts';
import { hasBegun, INVALID_ANSWER, sendCommonAnswer, sendFailure, sendText } from '../reply.ts';
import type { Handler, Service } from '../service.ts';
import { presentCaller } from './caller-socket.ts';

export function fetchService(exported: Handler | { fetch: Handler }): Service {
  const owner = typeof exported === 'function' ? { fetch: exported } : exported;
  return {
    call(incoming, outgoing, scope) {
      let request: Request;
      try {
        request = webRequestOf(incoming, outgoing);
      } catch (error) {
        return sendText(
          outgoing,
          400,
          `The request has no form as a web Request: ${(error as Error).message}`,
        );
      }
      presentCaller(incoming, outgoing);
      scope.settle(
        // The second argument is the one that Hono's helpers for Node.js, such as getConnInfo, expect.
        () => owner.fetch(request, { incoming, outgoing }),
        (value) => answer(outgoing, value),
        (error) => sendFailure(outgoing, error),
      );
    },
  };
}

function webRequestOf(incoming: IncomingMessage, outgoing: ServerResponse): Request {
  const { method = 'GET', rawHeaders } = incoming;
  const { scheme, host } = callerOf(incoming);
  const callerLeft = new AbortController();
  const isSent = method !== 'GET' && method !== 'HEAD' && hasBody(incoming);
  const options = {
    method,
    // Node takes an iterator too, and reads it on demand. The request must outlive it, for the answer's sake.
    body: isSent ? (incoming.iterator({ destroyOnReturn: false }) as unknown as ReadableStream) : null,
    duplex: 'half',
    signal: callerLeft.signal,
  };
  const request = new Request(new URL(`${scheme}://${host}`).origin + incoming.url, options);
  for (let index = 0; index < rawHeaders.length; index += 2)
    request.headers.append(rawHeaders[index] as string, rawHeaders[index + 1] as string);
  // A Request's signal follows ours only while the Request is alive, so this listener holds on to it.
  outgoing.on('close', () => outgoing.writableFinished || request.signal.aborted || callerLeft.abort());
  return request;
}

function answer(outgoing: ServerResponse, value: unknown): void {
  try {
    if (hasBegun(outgoing) || sendCommonAnswer(outgoing, value)) return;
    throw new TypeError(`The style "fetch" needs a Response, not ${inspect(value, { depth: 0 })}.`);
  } catch (error) {
    sendFailure(outgoing, error, INVALID_ANSWER);
  }
}
