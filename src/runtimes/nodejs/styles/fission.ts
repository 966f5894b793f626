/** Fission's style: `handler({ request, response }, callback)`, with Express's request and response. */
import { EventEmitter } from 'node:events';
import { type ServerResponse, STATUS_CODES } from 'node:http';
import { Readable, Stream } from 'node:stream';
import express, { type Request, type Response } from 'express';
import { BodyLimit, createBodyParser } from '../body.ts';
import { decodePathVariables } from '../caller.ts';
import type { CallScope } from '../current-call.ts';
import {
  finalStatus,
  hasBegun,
  hasOnlyLambdaKeys,
  INVALID_ANSWER,
  isFinalStatus,
  sendCommonAnswer,
  sendFailure,
  sendRichBody,
  sendText,
  setHeaders,
  webClassOf,
} from '../reply.ts';
import type { Handler, Host, Service } from '../service.ts';
import { acceptWebSockets } from './fission-websocket.ts';

const NOTHING_RETURNED = 'The function returned nothing. It should return { status, body }.';
const NEVER_ANSWERED =
  'The call ended unanswered. What the function returned was no answer, so it was expected to answer through ' +
  'context.response or its callback. To answer with a value, return { status, body }.';
const SECOND_PARAMETER = /^[^(]*\(\s*(?:[\w$]+|\{[^{}]*\})\s*,\s*([\w$]+)\s*[,)]/;

interface Result {
  status?: unknown;
  body?: unknown;
  headers?: unknown;
}

export function fissionService(handler: Handler, host: Host): Service {
  const parseBody = createBodyParser(new BodyLimit());
  const app = express().disable('x-powered-by').disable('etag');
  host.createMessagesWith(app);
  return {
    call(incoming, outgoing, scope) {
      // Both were born with Express's methods, so they lack only what its router would add.
      const [request, response] = [incoming as Request, outgoing as Response];
      request.res = response;
      // Not an arrow function, which V8 would make in the old generation, and so keep the call alive.
      request.next = sendExpressError.bind(undefined, response);
      request.baseUrl = '';
      request.originalUrl = request.url;
      request.params = {};
      response.locals = Object.create(null);
      decodePathVariables(request);
      parseBody(request, response, () => call(handler, request, response, scope));
    },
    ...acceptWebSockets(handler),
  };
}

/** A handler answers by its return value, its callback or `context.response`, and the first answer wins. */
function call(handler: Handler, request: Request, response: Response, scope: CallScope): void {
  const takesCallback = handler.length >= 2;
  let answered = false;

  function answer(send: () => void): void {
    if (answered || hasBegun(response)) return;
    answered = true;
    try {
      send();
    } catch (error) {
      sendFailure(response, error, INVALID_ANSWER);
    }
  }

  function fail(error: unknown): void {
    answered = true;
    sendFailure(response, error);
  }

  function callback(status?: unknown, body?: unknown, headers?: unknown): void {
    if (status instanceof Error) fail(status);
    else if (status == null && headers == null)
      answer(() => sendCommonAnswer(response, body) || sendResult(response, { body }));
    else answer(() => sendResult(response, { status, body, headers }));
  }

  function onReturned(value: unknown): void {
    // Returning the response itself is the way to say that the answer comes later.
    if (answered || hasBegun(response) || value === response) return;
    if (value == null) {
      if (!takesCallback) sendFailure(response, NOTHING_RETURNED, NOTHING_RETURNED);
    } else if (isPendingWork(value) || (takesCallback && !isPlainlyAnswer(value) && usesCallback(handler))) {
      response.once('close', () => response.headersSent || console.error(NEVER_ANSWERED));
    } else if (value instanceof Error) {
      fail(value);
    } else {
      answer(() => sendCommonAnswer(response, value) || sendResult(response, resultOf(value)));
    }
  }

  const context = { request, response };
  scope.settle(() => (takesCallback ? handler(context, callback) : handler(context)), onReturned, fail);
}

/** Tells `{ status, body, headers }` from data, such as `{ title, body }` or `{ status: 'ok' }`. */
function resultOf(value: NonNullable<unknown>): Result {
  if (typeof value !== 'object' || Array.isArray(value)) return { body: value };
  const { status, body, headers } = value as Result;
  const hasOtherKeys = Object.keys(value).some(
    (key) => key !== 'status' && key !== 'body' && key !== 'headers',
  );
  if (isFinalStatus(status)) {
    if (body !== undefined || !hasOtherKeys) return value;
    return { status, body: value, headers: Array.isArray(headers) ? undefined : headers };
  }
  // A status such as 99 or '404' beside a body is a mistake, which must not pass as a 200.
  const isResult =
    !hasOtherKeys &&
    (status == null
      ? 'body' in value || webClassOf(headers) === 'Headers'
      : /^\d+$/.test(String(status)) && ('body' in value || 'headers' in value));
  return isResult ? value : { body: value };
}

function sendResult(response: Response, { status, body, headers }: Result): void {
  if (status != null) response.statusCode = finalStatus(status);
  setHeaders(response, headers);
  // Express adds the charset of a text type.
  const type = response.getHeader('content-type');
  if (type !== undefined) response.set('Content-Type', type as string);
  if (Buffer.isBuffer(body) || !sendRichBody(response, body)) response.send(body);
}

/** Timers, child processes, queries and streams that are at work, which an arrow function returns without meaning to. */
function isPendingWork(value: NonNullable<unknown>): boolean {
  if (value instanceof Stream) return !(value instanceof Readable) || value.readableFlowing === true;
  if (value instanceof EventEmitter) return !('toJSON' in value);
  return typeof (value as { hasRef?: unknown }).hasRef === 'function';
}

/** Code with callbacks returns all sorts of things by accident, such as a row or the result of a `map`. */
function isPlainlyAnswer(value: NonNullable<unknown>): boolean {
  if (webClassOf(value) === 'Response') return !(value as globalThis.Response).bodyUsed;
  return typeof value === 'object' && (resultOf(value) === value || hasOnlyLambdaKeys(value));
}

/** False only if the second parameter is certainly unused, as in `async (event, context) => 'hello'`. */
function usesCallback(handler: Handler): boolean {
  const source = Function.prototype.toString.call(handler);
  const name = SECOND_PARAMETER.exec(source)?.[1];
  return !name || source.split(/[^\w$]+/).filter((word) => word === name || word === 'arguments').length > 1;
}

/** Helpers such as `response.sendFile` and `response.format` report their failures here. */
function sendExpressError(response: ServerResponse, error: unknown): void {
  const status = error ? Number((error as { status?: unknown }).status) : 404;
  if (status >= 400 && status < 500) sendText(response, status, STATUS_CODES[status] ?? 'Bad Request');
  else sendFailure(response, error);
}
