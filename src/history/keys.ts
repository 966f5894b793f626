import { randomBytes } from 'node:crypto';
import { refusal } from '../lib/refusal.ts';

const timeDigits = 12;
const countDigits = 8;
const latestTime = 16 ** timeDigits - 1;

/** Makes keys that sort by time, then in the order in which they were made, and that no other server makes. */
export class Keys {
  readonly #maker = randomBytes(3).toString('hex');
  #count = 0;

  next(at: number): string {
    this.#count = (this.#count + 1) % 16 ** countDigits;
    return firstKeyAt(at) + this.#count.toString(16).padStart(countDigits, '0') + this.#maker;
  }
}

/** It sorts after every key of an earlier time, and before all others. */
export function firstKeyAt(at: number): string {
  return Math.min(Math.max(Math.floor(at), 0), latestTime)
    .toString(16)
    .padStart(timeDigits, '0');
}

export function timeOf(key: string): number {
  return Number.parseInt(key.slice(0, timeDigits), 16);
}

/** A stretch of a list that runs from the newest row to the oldest. */
export interface Stretch {
  /** Only rows from this time on. */
  readonly from?: number | undefined;
  /** Only rows before this time. */
  readonly to?: number | undefined;
  /** Only rows older than the one with this key. */
  readonly before?: string | undefined;
}

/** The keys of the stretch are at least the first of these, and less than the second. */
export function boundsOf({ from = 0, to = latestTime, before }: Stretch): [string, string] {
  requireInOrder(from, to);
  const end = firstKeyAt(to);
  return [firstKeyAt(from), before !== undefined && before < end ? before : end];
}

export function requireInOrder(from: number, to = latestTime): void {
  if (to < from) throw refusal('INVALID', 'The range of time ends before it begins.');
}
