import { AsyncLocalStorage } from 'node:async_hooks';
import type { EventEmitter } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { finishLinesOf } from './tagged-output.ts';

const REQUEST_ID = /^[\w.:=-]{1,128}$/;
export const MARK_HEADER = 'x-fission-call';

const storage = new AsyncLocalStorage<CallScope>();

/** The id of the call on whose behalf the running code runs, or '' if that is not known. */
export function currentRequestId(): string {
  return storage.getStore()?.requestId ?? '';
}

/** The server's mark of that call. Code outside any call may still be working for one, so it claims no depth. */
export function currentMark(): string | undefined {
  return storage.getStore()?.mark;
}

/**
 * What a call starts inherits its scope, even a timer or a pooled connection that later calls use too. So the
 * scope forgets the id when the call is over: once its response or socket has closed, and any handler has settled.
 */
export class CallScope {
  requestId: string;
  mark: string | undefined;
  #partsLeft = 1;

  /** `outlet` is the response, or the socket of an upgrade. */
  constructor(request: IncomingMessage, outlet: EventEmitter) {
    const given = request.headers['x-request-id'];
    this.requestId = typeof given === 'string' && REQUEST_ID.test(given) ? given : '';
    this.mark = request.headers[MARK_HEADER]?.toString();
    this.#follow(request, false);
    this.#follow(outlet, true);
  }

  run<Result>(work: () => Result): Result {
    return storage.run(this, work);
  }

  /** Keeps the id until the emitter has closed. */
  includeUntilClosed(emitter: EventEmitter): void {
    this.#partsLeft++;
    this.#follow(emitter, true);
  }

  /** Keeps the id until `handler` has settled. Then calls `onReturned`, and `onFailed` if either throws. */
  settle(
    handler: () => unknown,
    onReturned: (value: unknown) => void,
    onFailed: (error: unknown) => void,
  ): void {
    this.#partsLeft++;
    const fail = (error: unknown) => {
      onFailed(error);
      this.#endPart();
    };
    // One `then` and no chain: before Node.js 24, each promise in a scope costs a hook.
    try {
      Promise.resolve(handler()).then((value) => {
        try {
          onReturned(value);
        } catch (error) {
          return fail(error);
        }
        this.#endPart();
      }, fail);
    } catch (error) {
      fail(error);
    }
  }

  /** Its events come from a connection that is older than the scope. */
  #follow(emitter: EventEmitter, isPart: boolean): void {
    const { emit } = emitter;
    // Named first: V8 makes a function that is written straight into a property in the old generation, from
    // where it would keep every request alive until a full collection.
    const emitInScope: EventEmitter['emit'] = (...args) => {
      try {
        return storage.run(this, Reflect.apply, emit, emitter, args);
      } finally {
        if (isPart && args[0] === 'close') this.#endPart();
      }
    };
    emitter.emit = emitInScope;
  }

  #endPart(): void {
    if (--this.#partsLeft > 0) return;
    finishLinesOf(this.requestId);
    this.requestId = '';
    this.mark = undefined;
  }
}
