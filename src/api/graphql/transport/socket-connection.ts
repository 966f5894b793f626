import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import { CloseCode } from 'graphql-ws';
import type { WebSocket } from 'ws';
import type { Cancel, Clock } from '../../../lib/clock.ts';
import type { ApiLimits } from '../../limits.ts';

/** All that a peer may send before it has shown a good credential. */
const strangerBytes = 256 * 1024;
const tooBig = 1009;
/** Subscriptions wait for their reader long before this. Only answers to a peer that asks on can reach it. */
const mostUnsentBytes = 4 * 2 ** 20;
export const pingsPerTimeout = 5;

/** One client's WebSocket: how it is written to, and how long and how much it may go without a credential. */
export class SocketConnection {
  /** The ids of the queries and mutations that are running. */
  readonly calls = new Set<string>();
  lastMessageBytes = 0;
  readonly #client: WebSocket;
  readonly #socket: Socket;
  readonly #clock: Clock;
  readonly #life = new AbortController();
  #cancelDeadline: Cancel;
  #drained: Promise<void> | undefined;
  #unansweredPings = 0;

  constructor(client: WebSocket, socket: Socket, clock: Clock, { socketAuthSeconds }: ApiLimits) {
    this.#client = client;
    this.#socket = socket;
    this.#clock = clock;
    setMaxListeners(0, this.#life.signal);
    const late = `No credential within ${socketAuthSeconds} s (TENANTRY_SOCKET_AUTH_SECONDS).`;
    this.#cancelDeadline = clock.after(socketAuthSeconds * 1000, () =>
      this.shut(CloseCode.ConnectionInitialisationTimeout, late),
    );
    socket.on('data', this.#limitStranger);
    client.on('message', (data: Buffer) => {
      this.lastMessageBytes = data.length;
    });
    client.on('pong', () => {
      this.#unansweredPings = 0;
    });
    client.once('close', () => {
      this.#cancelDeadline();
      this.#life.abort();
    });
  }

  get closed(): AbortSignal {
    return this.#life.signal;
  }

  get isOpen(): boolean {
    return this.#client.readyState === this.#client.OPEN;
  }

  /** It has sent a credential, which may take a while to check. */
  introduced(): void {
    this.#cancelDeadline();
  }

  trust(): void {
    this.#socket.off('data', this.#limitStranger);
  }

  closeAfter(delayMs: number, code: number, reason: string): void {
    if (this.isOpen)
      this.#cancelDeadline = this.#clock.after(delayMs, () => this.#client.close(code, reason));
  }

  /** Without waiting for the peer, which may never answer. */
  shut(code: number, reason: string): void {
    this.#client.close(code, reason);
    this.#socket.destroySoon();
  }

  /** Ends it if it has answered none for a whole timeout. */
  ping(): void {
    if (this.#unansweredPings++ < pingsPerTimeout) this.#client.ping();
    else this.#client.terminate();
  }

  /**
   * All that is sent in one turn of the event loop leaves in one write, which is most of what a message
   * costs. Gives a promise only if the sender should wait for the peer to read.
   */
  send(message: string): Promise<void> | undefined {
    if (!this.isOpen) return undefined;
    const socket = this.#socket;
    if (socket.writableCorked === 0) {
      socket.cork();
      setImmediate(uncork, socket);
    }
    this.#client.send(message);
    if (!socket.writableNeedDrain) return undefined;
    if (socket.writableLength > mostUnsentBytes) this.#client.pause();
    this.#drained ??= new Promise((resolve) => {
      const proceed = (): void => {
        socket.off('drain', proceed).off('close', proceed);
        this.#drained = undefined;
        if (this.#client.isPaused) this.#client.resume();
        resolve();
      };
      socket.on('drain', proceed).on('close', proceed);
    });
    return this.#drained;
  }

  readonly #limitStranger = (): void => {
    if (this.#socket.bytesRead > strangerBytes) this.shut(tooBig, 'Send a credential first.');
  };
}

function uncork(socket: Socket): void {
  socket.uncork();
}
