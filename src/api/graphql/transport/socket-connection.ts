import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import { CloseCode } from 'graphql-ws';
import type { WebSocket } from 'ws';
import type { Cancel, Clock } from '../../../lib/clock.ts';
import type { ApiLimits } from '../../limits.ts';

/** All that a peer may send before it has shown a good credential. */
const strangerBytes = 256 * 1024;
export const tooBig = 1009;
export const tryAgainLater = 1013;
/** The protocol has room for no more. */
const longestReason = 123;
/** Subscriptions wait for their reader long before this. Only answers to a peer that asks on can reach it. */
const mostUnsentBytes = 4 * 2 ** 20;
export const pingsPerTimeout = 5;

/** One client's WebSocket: how it is written to, and how long and how much it may go without a credential. */
export class SocketConnection {
  /** The ids of the queries and mutations that are running. */
  readonly calls = new Set<string>();
  readonly #client: WebSocket;
  readonly #socket: Socket;
  readonly #clock: Clock;
  readonly #life = new AbortController();
  #cancelDeadline: Cancel;
  #drained: Promise<void> | undefined;
  #unansweredPings = 0;
  #pauses = 0;
  /** Set while a message is being sent in fragments, between which no other may come. */
  #sendingLong: Promise<void> | undefined;
  #bytesHeldBack = 0;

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

  close(code: number, reason: string): void {
    this.#client.close(code, reason.slice(0, longestReason));
  }

  /** Reads nothing from the peer until the promise has resolved. */
  pauseUntil(resolved: Promise<void>): void {
    if (this.#pauses++ === 0) this.#client.pause();
    void resolved.then(() => --this.#pauses === 0 && this.#client.resume());
  }

  /** Without waiting for the peer, which may never answer. */
  shut(code: number, reason: string): void {
    this.close(code, reason);
    this.#socket.destroySoon();
  }

  /** Ends it if it has answered none for a whole timeout. */
  ping(): void {
    // One that waits for its turn has not been listened to. If it does not read, the port lets go of it.
    if (this.#pauses > 0) return;
    if (this.#unansweredPings++ < pingsPerTimeout) this.#client.ping();
    else this.#client.terminate();
  }

  /**
   * All that is sent in one turn of the event loop leaves in one write, which is most of what a message
   * costs. Gives a promise only if the sender should wait for the peer to read.
   */
  send(message: string): Promise<void> | undefined {
    if (!this.#sendingLong) return this.#write(message, true);
    this.#bytesHeldBack += message.length;
    if (this.#bytesHeldBack > mostUnsentBytes) this.pauseUntil(this.#sendingLong);
    return this.#sendingLong.then(() => {
      this.#bytesHeldBack -= message.length;
      return this.send(message);
    });
  }

  /** Sends one message, and asks for each of its pieces only once the peer has taken the last. */
  async sendInPieces(head: string, pieces: AsyncIterable<string>, tail: string): Promise<void> {
    while (this.#sendingLong) await this.#sendingLong;
    const sendAll = async (): Promise<void> => {
      await this.#write(head, false);
      for await (const piece of pieces) {
        if (!this.isOpen) return;
        await this.#write(piece, false);
      }
      await this.#write(tail, true);
    };
    this.#sendingLong = sendAll()
      .catch(() => this.#client.terminate())
      .finally(() => {
        this.#sendingLong = undefined;
      });
    await this.#sendingLong;
  }

  #write(text: string, fin: boolean): Promise<void> | undefined {
    if (!this.isOpen) return undefined;
    const socket = this.#socket;
    if (socket.writableCorked === 0) {
      socket.cork();
      setImmediate(uncork, socket);
    }
    this.#client.send(text, { fin });
    if (!socket.writableNeedDrain) return undefined;
    this.#drained ??= new Promise((resolve) => {
      const proceed = (): void => {
        socket.off('drain', proceed).off('close', proceed);
        this.#drained = undefined;
        resolve();
      };
      socket.on('drain', proceed).on('close', proceed);
    });
    if (socket.writableLength > mostUnsentBytes) this.pauseUntil(this.#drained);
    return this.#drained;
  }

  readonly #limitStranger = (): void => {
    if (this.#socket.bytesRead > strangerBytes) this.shut(tooBig, 'Send a credential first.');
  };
}

function uncork(socket: Socket): void {
  socket.uncork();
}
