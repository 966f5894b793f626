import { once } from 'node:events';
import { STATUS_CODES } from 'node:http';
import { Readable } from 'node:stream';
import { inspect } from 'node:util';
import type { Response } from 'express';

/** What a function answers. It comes from user code, so nothing about it can be assumed. */
export interface Result {
  status?: unknown;
  body?: unknown;
  headers?: unknown;
}

/** Never throws: a result that cannot be sent becomes a 500. */
export function sendResult(response: Response, { status, body, headers }: Result): void {
  try {
    if (status != null) response.status(finalStatus(status));
    if (headers != null) setHeaders(response, headers);
    if (isStream(body)) sendStream(response, body).catch((error) => sendFailure(response, error));
    else response.send(body);
  } catch (error) {
    sendFailure(response, error, 'The function returned an invalid response. Its log has the details.');
  }
}

/** The cause goes to the log alone, as callers may be strangers to the function's author. */
export function sendFailure(response: Response, cause: unknown, text = 'Internal server error'): void {
  console.error('The function failed:', cause);
  sendText(response, 500, text);
}

/** The host's own answer, in place of anything that the function had prepared. */
export function sendText(response: Response, status: number, text: string): void {
  if (response.writableEnded) return;
  if (response.headersSent) {
    // Too late for a status. A broken connection at least keeps half a body from passing as whole.
    response.destroy();
    return;
  }
  for (const name of response.getHeaderNames()) response.removeHeader(name);
  response.writeHead(status, STATUS_CODES[status], {
    'Content-Type': 'text/plain; charset=utf-8',
    'Content-Length': Buffer.byteLength(text),
  });
  response.end(text);
}

/** A 1xx status would leave the caller waiting for the real one. */
function finalStatus(status: unknown): number {
  if (typeof status === 'number' && Number.isInteger(status) && status >= 200 && status <= 999) return status;
  throw new TypeError(`The status must be a whole number from 200 to 999, not ${inspect(status)}.`);
}

function setHeaders(response: Response, headers: unknown): void {
  if (typeof headers !== 'object' || Array.isArray(headers)) {
    throw new TypeError(`The headers must be an object, not ${inspect(headers)}.`);
  }
  for (const [name, value] of Object.entries(headers as Record<string, string | string[] | undefined>)) {
    if (value !== undefined) response.set(name, value);
  }
}

function isStream(body: unknown): body is AsyncIterable<unknown> {
  return typeof body === 'object' && body !== null && Symbol.asyncIterator in body;
}

/** Unlike `pipeline`, leaves the response intact when the stream fails early, so that it can be a 500. */
async function sendStream(response: Response, body: AsyncIterable<unknown>): Promise<void> {
  const source = body instanceof Readable ? body : Readable.from(body);
  // A stream that is abandoned unread may still fail, and by then that concerns nobody.
  source.on('error', () => {});
  const callerLeft = new AbortController();
  const stop = () => {
    callerLeft.abort();
    source.destroy();
  };
  if (response.destroyed) return stop();
  response.once('close', stop);
  try {
    if (response.req.method !== 'HEAD') {
      for await (const chunk of source) {
        if (!response.write(chunk)) await once(response, 'drain', { signal: callerLeft.signal });
      }
    }
    response.end();
  } catch (error) {
    if (!callerLeft.signal.aborted) throw error;
  }
}
