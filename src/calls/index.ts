// A call is one request to a function. The router, the API and jobs all make theirs through the
// Invoker, so every call has the same limits, time-out and record, however it came.
//
// A call is sent to an instance at most once. Its lease is released exactly once, and it ends in exactly
// one record. A call to a warm instance touches no store, except that a tenant's first call in a while waits
// for its month's count, if that has a limit. Calls that functions make of one another are cut off when they
// go too deep, or hold all the places that they wait for.

import type { CallError } from '../executor/call-error.ts';
import type { Cancel } from '../lib/clock.ts';
import type { Basics } from '../lib/index.ts';
import { Listeners } from '../lib/listeners.ts';
import { refusal } from '../lib/refusal.ts';
import {
  Call,
  type CallDeps,
  type CallRecord,
  type CallRequest,
  type Reply,
  type RunningCall,
} from './call.ts';

import type { Headers } from './headers.ts';
import { Roster } from './roster.ts';
import { Standstills } from './standstills.ts';

/** How a call ended, for a caller that waits for all of it. */
export interface Completion {
  /** The function's, or else that of the error. */
  readonly status: number;
  readonly headers: Headers;
  /** Set if the function gave no whole answer. */
  readonly error?: CallError;
  readonly coldStart: boolean;
  readonly latencyMs: number;
}

export class Invoker {
  /** Tells other work whether there are calls to make way for. */
  endedCalls = 0;
  readonly #deps: CallDeps;
  readonly #listeners: Listeners<[CallRecord]>;

  constructor({ clock, log, signal }: Basics, { executor, meters }: Pick<CallDeps, 'executor' | 'meters'>) {
    this.#listeners = new Listeners((err) => log.error({ err }, 'a call listener failed'));
    const running = new Roster<Call>();
    this.#deps = {
      clock,
      executor,
      meters,
      stopped: signal,
      running,
      standstills: new Standstills({ clock, executor, running: () => running.members }),
      ended: (call) => {
        this.endedCalls++;
        this.#listeners.emit(call);
      },
    };
  }

  /** Streams the answer to `reply`, which may hear of a failure before this returns. */
  start(request: CallRequest, reply: Reply): Pick<Call, 'resume' | 'cancel'> {
    const call = new Call(this.#deps, request, reply);
    call.start();
    return call;
  }

  /** Ends a call that was turned away on its way here, so that it counts for its function as any other does. */
  refuse(request: Omit<CallRequest, 'body'>, error: CallError): void {
    const unheard = { head() {}, data: () => true, end() {}, failed() {} };
    new Call(this.#deps, { ...request, body: null }, unheard).refused(error);
  }

  /**
   * Passes the answer's body to `take`, and pauses it for any promise that this gives. If that fails or the
   * signal aborts, the call is cancelled and this rejects.
   */
  complete(
    request: CallRequest,
    signal: AbortSignal | undefined,
    take?: (chunk: Buffer) => Promise<void> | undefined,
  ): Promise<Completion> {
    const startedAt = performance.now();
    let abandon = (): void => {};
    return new Promise<Completion>((resolve, reject) => {
      let head = { status: 0, headers: {} as Headers };
      const finish = (outcome: Pick<Completion, 'status' | 'headers' | 'error'>): void =>
        resolve({ ...outcome, coldStart: call.coldStart, latencyMs: performance.now() - startedAt });
      const giveUp = (reason: unknown): void => {
        call.cancel();
        reject(reason);
      };
      const call = new Call(this.#deps, request, {
        head(status, headers) {
          head = { status, headers };
        },
        data(chunk) {
          try {
            const taken = take?.(chunk);
            taken?.then(() => call.resume(), giveUp);
            return taken === undefined;
          } catch (error) {
            giveUp(error);
            return true;
          }
        },
        end: () => finish(head),
        failed: (error) => finish({ status: error.status, headers: {}, error }),
      });
      abandon = () => giveUp(refusal('UNAVAILABLE', 'The request was cancelled.'));
      signal?.addEventListener('abort', abandon);
      if (signal?.aborted) abandon();
      else call.start();
    }).finally(() => signal?.removeEventListener('abort', abandon));
  }

  /** Takes what the calls in flight have used so far. The record of each then has only the rest. */
  meterRunning(): RunningCall[] {
    return this.#deps.running.members.map((call) => call.meter());
  }

  /** The marks of the calls that a function is running for this replica. */
  marksOn(tenantUid: string, functionName: string): string[] {
    return this.#deps.running.members
      .filter((call) => call.functionName === functionName && call.tenant.uid === tenantUid)
      .flatMap(({ mark }) => mark ?? []);
  }

  /** The listener is told of each call when it ends. */
  onCall(listener: (call: CallRecord) => void, until?: AbortSignal): Cancel {
    return this.#listeners.add(listener, until);
  }
}
