import { AsyncLocalStorage } from 'node:async_hooks';
import type { IncomingMessage } from 'node:http';
import { finishLinesOf } from './tagged-output.ts';

const REQUEST_ID = /^[\w.:=-]{1,128}$/;

const storage = new AsyncLocalStorage<CallScope>();

/** The id of the call on whose behalf the running code runs, or '' if that is not known. */
export function currentRequestId(): string {
  return storage.getStore()?.requestId ?? '';
}

/**
 * What a call starts inherits its scope, even a timer or a pooled connection that later calls use too. So the
 * scope forgets the id when the call is over: once its handler has settled and its response or socket has closed.
 */
export class CallScope {
  requestId: string;
  #partsLeft = 2;

  constructor({ headers }: IncomingMessage) {
    const given = headers['x-request-id'];
    this.requestId = typeof given === 'string' && REQUEST_ID.test(given) ? given : '';
  }

  run<Result>(work: () => Result): Result {
    return storage.run(this, work);
  }

  /** Call it once for the handler, and once for the response or socket. */
  readonly endPart = (): void => {
    if (--this.#partsLeft > 0) return;
    finishLinesOf(this.requestId);
    this.requestId = '';
  };
}
