// How a WebSocket's messages get from the wire to graphql-ws: in turns, in order, and within the budget.
import { isUtf8 } from 'node:buffer';
import { StringDecoder } from 'node:string_decoder';
import { CloseCode } from 'graphql-ws';
import type { Cancel, Clock } from '../../../lib/clock.ts';
import { messageOf } from '../../../lib/errors.ts';
import { isRecord } from '../../../lib/json.ts';
import { JsonReader } from '../../../lib/json-reader.ts';
import { Refusal } from '../../../lib/refusal.ts';
import { slicesOfBytes } from '../../../lib/slices.ts';
import { AuthError } from '../../auth/auth-error.ts';
import type { Caller } from '../../auth/caller.ts';
import { requestTooLarge } from '../../limits.ts';
import { valueLimit } from '../../request-body.ts';
import type { ApiDeps } from '../../services.ts';
import { smallAmount } from '../../sharing/budget.ts';
import { partyOf, Share } from '../../sharing/share.ts';
import { type SocketConnection, tooBig, tryAgainLater } from './socket-connection.ts';

/** What came with a message. */
export interface Arrival {
  readonly share: Share;
  /** Why its operation must not run. */
  readonly refusal?: AuthError | undefined;
}

export interface Receiver {
  caller(): Caller | AuthError | undefined;
  /** Resolves when all that the message asked for has ended. */
  handle(message: Record<string, unknown>, arrival: Arrival): Promise<void>;
  fail(error: unknown): void;
}

/** `ws` does not tell how long a message will be, so one that passes this is taken to be of the largest size. */
const longMessageBytes = 2 ** 20;
const controlFrameHeadBytes = 6;
/** About how fast `ws` joins and unmasks a message, which it does in one go. */
const unmaskedBytesPerMs = 400_000;

export class SocketIntake {
  readonly #clock: Clock;
  readonly #deps: ApiDeps;
  readonly #connection: SocketConnection;
  readonly #receiver: Receiver;
  /** That of the message which is arriving. */
  #share: Share | undefined;
  #bytesArrived = 0;
  #isLong = false;
  #cancelDeadline: Cancel | undefined;
  #queue: Promise<void> = Promise.resolve();

  constructor(clock: Clock, deps: ApiDeps, connection: SocketConnection, receiver: Receiver) {
    this.#clock = clock;
    this.#deps = deps;
    this.#connection = connection;
    this.#receiver = receiver;
    connection.closed.addEventListener('abort', () => this.#endArrival()?.end());
  }

  /** Call it before `ws` sees the bytes. */
  onBytes({ length }: Buffer): void {
    const bytes = this.#bytesArrived + length;
    this.#bytesArrived = bytes;
    if (bytes <= smallAmount) return;
    this.#share ??= this.#newShare();
    const share = this.#share;
    const wasLong = this.#isLong;
    this.#isLong ||= bytes > longMessageBytes;
    if (wasLong) this.#inOrder(() => share.afterReceiving(length));
    else if (this.#isLong) this.#inOrder(() => this.#makeRoomForLong(share));
    else if (!share.request.tryReserve(bytes)) this.#inOrder(() => share.request.reserve(bytes));
  }

  /** A ping or a pong is no part of a message, although it may come in the middle of one. */
  onControlFrame({ length }: Buffer): void {
    this.#bytesArrived = Math.max(0, this.#bytesArrived - length - controlFrameHeadBytes);
  }

  onMessage(data: Buffer): void {
    const { commons, allowances } = this.#deps;
    const begun = this.#endArrival();
    this.#inOrder(async () => {
      const caller = this.#receiver.caller();
      // The peer may have become known since the message began.
      if (begun?.party !== partyOf(caller).key) begun?.end();
      const share = begun && !begun.hasEnded() ? begun : this.#newShare();
      let handled: Promise<void> | undefined;
      try {
        share.request.shrinkTo(data.length);
        await share.request.reserve(data.length);
        commons.turns.noteBusy(partyOf(caller), data.length / unmaskedBytesPerMs);
        const read = await this.#read(data, share);
        await share.turn();
        handled = read && this.#receiver.handle(read.message, { share, refusal: read.refusal });
        allowances.chargeFor(caller, { bytes: data.length });
      } finally {
        void (handled ?? Promise.resolve()).catch(this.#receiver.fail).finally(() => share.end());
      }
    });
  }

  async #makeRoomForLong(share: Share): Promise<void> {
    const { maxRequestBytes, clientTimeoutSeconds } = this.#deps.limits;
    share.request.release();
    await share.request.reserve(maxRequestBytes);
    await share.turn();
    if (share !== this.#share) return;
    const late = `A long message took over ${clientTimeoutSeconds} s (TENANTRY_CLIENT_TIMEOUT_SECONDS).`;
    this.#cancelDeadline = this.#clock.after(clientTimeoutSeconds * 1000, () =>
      this.#connection.shut(tooBig, late),
    );
  }

  /** Undefined if the socket has been closed for it. */
  async #read(
    data: Buffer,
    share: Share,
  ): Promise<{ message: Record<string, unknown>; refusal?: AuthError } | undefined> {
    const { limits } = this.#deps;
    // `ws` checks text frames in this way, but lets any binary frame through.
    if (!isUtf8(data))
      return void this.#connection.close(CloseCode.BadRequest, 'The message is not UTF-8 text.');
    const reader = new JsonReader(share.pacer, valueLimit(limits));
    let refusal = data.length > limits.maxRequestBytes ? requestTooLarge(limits) : undefined;
    try {
      await reader.read(textOf(data));
    } catch (error) {
      if (error instanceof Refusal) refusal ??= new AuthError('TOO_LARGE', error.message);
      else if (error instanceof SyntaxError) reader.value = undefined;
      else throw error;
    }
    const message = isRecord(reader.value) ? reader.value : {};
    const { id, type } = message;
    // Only an operation has a use for much data. The payload of a ping would be sent back.
    if (type !== 'subscribe' && data.length > longMessageBytes)
      return void this.#connection.close(tooBig, refusal?.message ?? 'Only an operation may be so long.');
    if (!refusal) return { message };
    if (type === 'subscribe' && id) return { message: { id, type, payload: { query: '' } }, refusal };
    return void this.#connection.close(tooBig, refusal.message);
  }

  /** Nothing more is read from the peer meanwhile. */
  #inOrder(step: () => Promise<void>): void {
    this.#queue = this.#queue.then(step).catch((error: unknown) => {
      if (error instanceof Refusal) this.#connection.shut(tryAgainLater, messageOf(error));
      else this.#receiver.fail(error);
    });
    this.#connection.pauseUntil(this.#queue);
  }

  #endArrival(): Share | undefined {
    const share = this.#share;
    this.#cancelDeadline?.();
    [this.#share, this.#bytesArrived, this.#isLong] = [undefined, 0, false];
    return share;
  }

  #newShare(): Share {
    return new Share(this.#deps.commons, partyOf(this.#receiver.caller()), this.#connection.closed);
  }
}

function* textOf(data: Buffer): Generator<string> {
  const decoder = new StringDecoder();
  for (const slice of slicesOfBytes(data)) yield decoder.write(slice);
}
