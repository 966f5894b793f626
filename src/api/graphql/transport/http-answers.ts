import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { isAsyncIterable, type Plugin } from 'graphql-yoga';
import { jsonPieces } from '../../../lib/json-pieces.ts';
import type { Admission } from './over-http.ts';

const notAcceptable = 406;

/**
 * Sends a large result a piece at a time. Yoga still chooses its status and its framing, as JSON, an event
 * or a part, but does so around a placeholder.
 */
export function useAnswersInPieces(): Plugin<object, Admission> {
  const placeholder = randomUUID();
  const withheld = new WeakMap<Request, object>();
  return {
    onResultProcess({ request, result, setResult, serverContext: { share } }) {
      if (!share.mayHaveLargeAnswer || Array.isArray(result) || isAsyncIterable(result)) return;
      const stringify = ({ errors, data, extensions }: typeof result): string => {
        withheld.set(request, { errors, data, extensions });
        return placeholder;
      };
      // An event stream has its result spelled only when it is read.
      withheld.set(request, {});
      setResult({ ...result, stringify });
    },
    onResponse({ request, response, setResponse, serverContext: { share }, fetchAPI }) {
      if (!withheld.has(request) || response.status === notAcceptable) return undefined;
      const { status, headers } = response;
      return response.text().then((frame) => {
        const [head = '', tail = ''] = frame.split(placeholder);
        async function* body(): AsyncGenerator<string> {
          // A part need not tell its length.
          yield head.replace(/Content-Length: \d+\r\n/, '');
          yield* jsonPieces(withheld.get(request) ?? {}, share.pacer);
          yield tail;
        }
        headers.delete('content-length');
        // Yoga's own Response takes a Node.js stream, although its type does not say so.
        const stream = Readable.from(body(), { objectMode: false }) as unknown as ReadableStream;
        setResponse(new fetchAPI.Response(stream, { status, headers }));
      });
    },
  };
}
