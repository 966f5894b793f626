// A query's cost counts fields, and cannot know that one holds a megabyte. This bounds what those add up to.
import { escapedBytes } from '../../../lib/json-pieces.ts';
import { refusal } from '../../../lib/refusal.ts';
import { slicesOf } from '../../../lib/slices.ts';
import { TokenBucket } from '../../../lib/token-bucket.ts';
import { smallAmount } from '../../sharing/budget.ts';
import type { Share } from '../../sharing/share.ts';

/** Shorter texts are bounded well enough by the cost. */
const longText = 128;
/** A subscription has one budget for all its events, so it fills again. */
const refillSeconds = 10;

/** Counts one operation's long texts as JSON spells them, against its own limit and against its share. */
export class AnswerBudget {
  /** Of the answer, or of a subscription's present event. */
  spentBytes = 0;
  readonly #maxBytes: number;
  readonly #share: Share;
  #bucket: TokenBucket | undefined;
  /** Long texts are counted one after another, and none is counted after one has been refused. */
  #counting: Promise<void> | undefined;

  constructor(maxBytes: number, share: Share) {
    this.#maxBytes = maxBytes;
    this.#share = share;
  }

  /** Passes the value on, and throws or rejects once there has been too much. */
  spend(value: unknown): unknown {
    if (typeof value !== 'string' || value.length <= longText) return value;
    if (!this.#counting && this.spentBytes + value.length <= smallAmount) {
      const bytes = escapedBytes(value);
      if (this.#share.answer.tryTake(bytes)) {
        this.#count(bytes);
        return value;
      }
    }
    this.#counting = (this.#counting ?? Promise.resolve()).then(() => this.#spendPaced(value));
    return this.#counting.then(() => value);
  }

  /** Counts what a field is about to load, and resolves once there is room for it. */
  reserve(bytes: number): Promise<void> {
    this.#counting = (this.#counting ?? Promise.resolve()).then(() => this.#take(bytes));
    return this.#counting;
  }

  /** A subscription's event has left. */
  startAgain(): void {
    this.spentBytes = 0;
    this.#counting = undefined;
    this.#share.answer.release();
  }

  async #spendPaced(text: string): Promise<void> {
    let bytes = 0;
    for (const slice of slicesOf(text, smallAmount)) {
      await this.#share.pacer.pause();
      bytes += escapedBytes(slice);
    }
    await this.#take(bytes);
  }

  async #take(bytes: number): Promise<void> {
    this.#count(bytes);
    await this.#share.answer.take(bytes);
  }

  #count(bytes: number): void {
    const maxBytes = this.#maxBytes;
    this.spentBytes += bytes;
    this.#bucket ??= new TokenBucket(maxBytes / refillSeconds, maxBytes);
    if (this.#bucket.take(performance.now(), bytes) === bytes && this.spentBytes <= maxBytes) return;
    throw refusal(
      'TOO_LARGE',
      `The answer is over the limit of ${maxBytes} bytes (TENANTRY_MAX_ANSWER_BYTES).`,
    );
  }
}
