import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { CallScope } from './current-call.ts';

export type Handler = (...args: unknown[]) => unknown;

/** Loaded code, as its style presents it to the server. Both kinds of call arrive within their scope. */
export interface Service {
  call(request: IncomingMessage, response: ServerResponse, scope: CallScope): void;
  /** Returns false if the code takes no WebSockets. */
  upgrade?(request: IncomingMessage, socket: Duplex, head: Buffer, scope: CallScope): boolean;
  /** The host has begun to end. */
  close?(): void;
}

/** An Express app has these. */
export interface MessagePrototypes {
  request: object;
  response: object;
}

/** What the server does for a style. */
export interface Host {
  /**
   * Express swaps the prototype of each request and response, which slows V8's every later access to them.
   * Those that are born with the prototypes that it wants are not changed by the swap.
   */
  createMessagesWith(prototypes: MessagePrototypes): void;
  /** Resolves when no call is in flight. */
  callsFinished(): Promise<void>;
  /** Resolves where a program on its own would exit, as it has nothing left to wait for. Or when told to. */
  nothingPending(giveUp: AbortSignal): Promise<void>;
}
