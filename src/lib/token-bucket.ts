/** Allows a steady rate, and a burst of what has been saved up. */
export class TokenBucket {
  readonly #perSecond: number;
  readonly #burst: number;
  #tokens: number;
  #filledAt = Number.NEGATIVE_INFINITY;

  constructor(perSecond: number, burst: number) {
    this.#perSecond = perSecond;
    this.#burst = burst;
    this.#tokens = burst;
  }

  /** Takes as many as there are, up to those wanted, and tells how many that was. */
  take(now: number, wanted = 1): number {
    const taken = Math.min(wanted, Math.max(0, Math.floor(this.#refill(now))));
    this.#tokens -= taken;
    return taken;
  }

  /** Takes them all, going into debt if need be. Tells how many milliseconds it will take to pay that off. */
  charge(now: number, amount: number): number {
    this.#tokens = this.#refill(now) - amount;
    return (Math.max(0, -this.#tokens) / this.#perSecond) * 1000;
  }

  /** Below 0 while it is in debt. */
  left(now: number): number {
    return this.#refill(now);
  }

  /** A full one is as good as a new one. */
  isFull(now: number): boolean {
    return this.#refill(now) === this.#burst;
  }

  #refill(now: number): number {
    const earned = (Math.max(0, now - this.#filledAt) / 1000) * this.#perSecond;
    this.#filledAt = now;
    this.#tokens = Math.min(this.#burst, this.#tokens + earned);
    return this.#tokens;
  }
}
