/** The answers that are valid in every style. They come from user code, so nothing about them can be assumed. */
import { once } from 'node:events';
import { type ServerResponse, STATUS_CODES } from 'node:http';
import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { inspect, types } from 'node:util';
import { traceOf } from './traces.ts';

export const INVALID_ANSWER = 'The function returned an invalid response. Its log has the details.';
const PLAIN_TEXT = 'text/plain; charset=utf-8';
const LAMBDA_KEYS = new Set([
  'statusCode',
  'headers',
  'multiValueHeaders',
  'cookies',
  'body',
  'isBase64Encoded',
]);
const WEB_BODIES = new Set(['Blob', 'File', 'FormData', 'URLSearchParams']);
const CONNECTION_HEADERS = new Set(['connection', 'keep-alive', 'transfer-encoding']);
const DECODED_BY_FETCH =
  Number.parseInt(process.versions.undici ?? '', 10) >= 7 ? /gzip|deflate|br|zstd/i : /gzip|deflate|br/i;

export interface LambdaResult {
  statusCode: unknown;
  headers?: unknown;
  multiValueHeaders?: unknown;
  cookies?: unknown;
  body?: unknown;
  isBase64Encoded?: unknown;
}

/** Not by `instanceof`: libraries have classes of their own, and Node loads the global ones at their first mention. */
export function webClassOf(value: unknown): string {
  return (value as { [Symbol.toStringTag]?: string } | null | undefined)?.[Symbol.toStringTag] ?? '';
}

/** Sends a `Response`, `Headers`, a stream, bytes or an object with only Lambda's keys. False for anything else. */
export function sendCommonAnswer(response: ServerResponse, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (webClassOf(value) === 'Response') response.statusCode = finalStatus((value as Response).status);
  if (sendRichBody(response, value)) return true;
  if (webClassOf(value) === 'Headers') {
    setHeaders(response, value);
    response.end();
  } else if (hasOnlyLambdaKeys(value)) sendLambdaResult(response, value);
  else return false;
  return true;
}

export function sendLambdaResult(response: ServerResponse, result: LambdaResult): void {
  const { statusCode, headers, multiValueHeaders, cookies, body, isBase64Encoded } = result;
  response.statusCode = finalStatus(typeof statusCode === 'string' ? Number(statusCode) : statusCode);
  setHeaders(response, headers);
  setHeaders(response, multiValueHeaders);
  if (cookies != null) response.appendHeader('set-cookie', cookies as string[]);
  if (body == null) response.end();
  else if (typeof body !== 'string') sendRichBody(response, body) || sendJson(response, JSON.stringify(body));
  else if (isBase64Encoded) sendRichBody(response, Buffer.from(body, 'base64'));
  else sendWhole(response, body, PLAIN_TEXT);
}

export function sendJson(response: ServerResponse, json: string): void {
  sendWhole(response, json, 'application/json');
}

/** Sends a body of a kind that JSON would empty or garble. False for anything else. */
export function sendRichBody(response: ServerResponse, body: unknown): boolean {
  if (typeof body !== 'object' || body === null) return false;
  const webClass = webClassOf(body);
  if (webClass === 'Response') sendContentOf(response, body as Response);
  else if (WEB_BODIES.has(webClass)) sendContentOf(response, new Response(body as Blob), true);
  else if (ArrayBuffer.isView(body))
    sendWhole(
      response,
      new Uint8Array(body.buffer, body.byteOffset, body.byteLength),
      'application/octet-stream',
    );
  else if (types.isAnyArrayBuffer(body)) sendRichBody(response, new Uint8Array(body));
  else if (Symbol.asyncIterator in body)
    sendStream(response, body as AsyncIterable<unknown>).catch((error) => sendFailure(response, error));
  else return false;
  return true;
}

/** The cause goes to the log alone, as callers may be strangers to the function's author. */
export function sendFailure(response: ServerResponse, cause: unknown, text = 'Internal server error'): void {
  console.error('The function failed:', traceOf(cause));
  sendText(response, 500, text);
}

/** The host's own answer, in place of anything that the function had prepared. */
export function sendText(response: ServerResponse, status: number, text: string): void {
  if (response.writableEnded) return;
  if (response.headersSent) {
    // Too late for a status. A broken connection at least keeps half a body from passing as whole.
    response.destroy();
    return;
  }
  for (const name of response.getHeaderNames()) response.removeHeader(name);
  response.writeHead(status, STATUS_CODES[status], {
    'Content-Type': PLAIN_TEXT,
    'Content-Length': Buffer.byteLength(text),
  });
  response.end(text);
}

/** `pipe()` listens for 'unpipe' on its destination from the start, before any byte has been written. */
export function hasBegun(response: ServerResponse): boolean {
  return response.headersSent || response.listenerCount('unpipe') > 0;
}

/** A 1xx status would leave the caller waiting for the real one. */
export function isFinalStatus(status: unknown): status is number {
  return typeof status === 'number' && Number.isInteger(status) && status >= 200 && status <= 999;
}

export function finalStatus(status: unknown): number {
  if (isFinalStatus(status)) return status;
  throw new TypeError(`The status must be a whole number from 200 to 999, not ${inspect(status)}.`);
}

/** Takes an object, `Headers`, a `Map` or a list of pairs. Cookies are added to those that are already set. */
export function setHeaders(response: ServerResponse, headers: unknown): void {
  if (headers == null) return;
  const isList = typeof headers === 'object' && Symbol.iterator in headers;
  const entries = isList ? [...(headers as Iterable<unknown>)] : Object.entries(headers);
  if (typeof headers !== 'object' || !entries.every(Array.isArray))
    throw new TypeError(`The headers must be an object, not ${inspect(headers)}.`);
  const given = new Set(['set-cookie']);
  for (const [name, value] of entries) {
    if (value === undefined) continue;
    const text = Array.isArray(value) ? value.map(String) : String(value);
    if (given.has(name.toLowerCase())) response.appendHeader(name, text);
    else response.setHeader(name, text);
    if (isList) given.add(name.toLowerCase());
  }
}

export function hasOnlyLambdaKeys(value: object): value is LambdaResult {
  const { statusCode } = value as LambdaResult;
  return (
    statusCode !== undefined &&
    isFinalStatus(Number(statusCode)) &&
    Object.keys(value).every((key) => LAMBDA_KEYS.has(key))
  );
}

function sendContentOf(response: ServerResponse, answer: Response, yieldsToGiven = false): void {
  if (answer.bodyUsed) throw new TypeError('The body of the Response has already been read.');
  // What `fetch` returns has been decompressed, but still has the headers that it came with.
  const wasDecoded = answer.url !== '' && DECODED_BY_FETCH.test(answer.headers.get('content-encoding') ?? '');
  const isStale = (name: string) =>
    CONNECTION_HEADERS.has(name) ||
    (wasDecoded && (name === 'content-encoding' || name === 'content-length')) ||
    (yieldsToGiven && response.hasHeader(name));
  setHeaders(
    response,
    [...answer.headers].filter(([name]) => !isStale(name)),
  );
  if (!sendRichBody(response, answer.body)) response.end();
}

function sendWhole(response: ServerResponse, body: string | Uint8Array, defaultType: string): void {
  if (response.statusCode === 204 || response.statusCode === 304) return void response.end();
  if (!response.hasHeader('content-type')) response.setHeader('Content-Type', defaultType);
  response.setHeader('Content-Length', Buffer.byteLength(body)).end(body);
}

/** Unlike `pipeline`, leaves the response intact when the stream fails early, so that it can be a 500. */
async function sendStream(response: ServerResponse, body: AsyncIterable<unknown>): Promise<void> {
  const { read, release } = readerOf(body);
  const callerLeft = new AbortController();
  if (response.destroyed) return release();
  response.once('close', () => {
    if (!response.writableFinished) callerLeft.abort();
    release();
  });
  if (response.req.method === 'HEAD') return void response.end();
  // Its first event may be long in coming.
  if (/^text\/event-stream/i.test(String(response.getHeader('content-type')))) response.flushHeaders();
  try {
    for (let piece = await read(); !piece.done; ) {
      const next = read();
      next.catch(() => {});
      // A body in one piece, as that of most `Response`s is, goes out with its length.
      if (!response.headersSent && (await Promise.race([next, setImmediate(undefined)]))?.done)
        return void response.end(piece.value);
      if (!response.write(piece.value)) await once(response, 'drain', { signal: callerLeft.signal });
      piece = await next;
    }
    response.end();
  } catch (error) {
    if (!callerLeft.signal.aborted) throw error;
  }
}

/** An iterator's own `return` would wait for the piece that is being read, which may never come. */
function readerOf(body: AsyncIterable<unknown>): {
  read(): Promise<{ done?: boolean; value?: unknown }>;
  release(): void;
} {
  if ('getReader' in body) {
    const reader = (body as ReadableStream).getReader();
    return { read: () => reader.read(), release: () => void reader.cancel().catch(() => {}) };
  }
  const source = body instanceof Readable ? body : Readable.from(body);
  // A stream that is abandoned unread may still fail, and by then that concerns nobody.
  const iterator = source.on('error', () => {})[Symbol.asyncIterator]();
  return { read: () => iterator.next(), release: () => void source.destroy() };
}
