import { ChildProcess } from 'node:child_process';
import type { Request, Response } from 'express';
import { CallScope } from './current-call.ts';
import { type Result, sendFailure, sendResult } from './reply.ts';
import { readSignature } from './signature.ts';

export type Handler = (...args: unknown[]) => unknown;
export type Call = (request: Request, response: Response) => void;

const NOTHING_RETURNED = 'The function returned nothing. It should return { status, body }.';
const NEVER_ANSWERED =
  'The call ended unanswered. The function returned no status, so it was expected to answer through ' +
  'context.response or its callback. To answer with a value, return { status, body }.';

/**
 * A handler answers in one of three ways, and the first answer wins: its return value, its callback, or
 * `context.response`. A returned value with no status is the body only if no other answer can be on its way.
 */
export function createCall(handler: Handler): Call {
  const { takesCallback, mentionsCallback, mentionsResponse } = readSignature(handler);

  return (request, response) => {
    const scope = new CallScope(request);
    response.on('close', scope.endPart);
    let usesResponse = mentionsResponse;
    let answered = false;
    const isAnswered = () => answered || response.headersSent || isBeingPipedTo(response);

    const context = {
      request,
      get response() {
        usesResponse = true;
        return response;
      },
      // Middleware that wraps the response assigns to this property.
      set response(value) {
        Object.defineProperty(this, 'response', { value, writable: true });
      },
    };

    function answer(result: Result): void {
      answered = true;
      sendResult(response, result);
    }

    function fail(error: unknown): void {
      answered = true;
      sendFailure(response, error);
    }

    function callback(status?: unknown, body?: unknown, headers?: unknown): void {
      if (status instanceof Error) fail(status);
      else if (!isAnswered() && (status || !usesResponse)) answer({ status, body, headers });
    }

    function settle(value: unknown): void {
      // Returning the response itself is the explicit way to say that the answer comes later.
      if (isAnswered() || value === response) return;
      if (value == null) {
        if (!takesCallback) sendFailure(response, NOTHING_RETURNED, NOTHING_RETURNED);
      } else if (isResult(value, mentionsCallback)) {
        answer(value);
      } else if (usesResponse || mentionsCallback || isPendingWork(value)) {
        // Ahead of the listener that ends the scope.
        response.prependOnceListener(
          'close',
          () => response.headersSent || scope.run(() => console.error(NEVER_ANSWERED)),
        );
      } else if (value instanceof Error) {
        fail(value);
      } else {
        answer({ body: value });
      }
    }

    function onRejected(error: unknown): void {
      fail(error);
      scope.endPart();
    }

    function onReturned(value: unknown): void {
      try {
        settle(value);
      } catch (error) {
        fail(error);
      }
      scope.endPart();
    }

    // One `then` and no chain: before Node.js 24, each promise in a scope costs a hook.
    scope.run(() => {
      try {
        const returned = takesCallback ? handler(context, callback) : handler(context);
        Promise.resolve(returned).then(onReturned, onRejected);
      } catch (error) {
        onRejected(error);
      }
    });
  };
}

/** Tells `{ status, body, headers }` from data, such as `{ title, body }`. */
function isResult(value: unknown, mayCallBack: boolean): value is Result {
  if (typeof value !== 'object' || value === null) return false;
  const { status } = value as Result;
  // Callback code returns things by accident, such as the fetch Response at the end of a promise chain.
  if (status != null && !mayCallBack) return !(value instanceof Error);
  const keys = Object.keys(value);
  return (
    (typeof status === 'number' || keys.includes('body')) &&
    keys.length > 0 &&
    keys.every((key) => key === 'status' || key === 'body' || key === 'headers')
  );
}

/** Timers and child processes, which an arrow function returns without meaning to. */
function isPendingWork(value: unknown): boolean {
  return typeof (value as { hasRef?: unknown }).hasRef === 'function' || value instanceof ChildProcess;
}

/** `pipe()` listens for 'unpipe' on its destination from the start, before any byte has been written. */
function isBeingPipedTo(response: Response): boolean {
  return response.listenerCount('unpipe') > 0;
}
