import type { Cancel } from '../../lib/clock.ts';
import { type Budget, smallAmount } from './budget.ts';

export interface Holder {
  readonly party: string;
  /** Aborts when the caller has gone. */
  readonly gone: AbortSignal;
  /** All that the request holds of the budget. */
  heldOf(budget: Budget): number;
  hasEnded(): boolean;
}

/** What one request has of a budget, for one purpose. It takes one thing at a time. */
export class Holding {
  readonly budget: Budget;
  held = 0;
  readonly #holder: Holder;
  readonly #free: number;
  #releases: Cancel[] = [];
  /** Reserved, and not taken yet. */
  #spare: number;

  constructor(budget: Budget, holder: Holder, free = smallAmount) {
    this.budget = budget;
    this.#holder = holder;
    this.#free = free;
    this.#spare = free;
  }

  tryTake(amount: number): boolean {
    if (!this.tryReserve(amount)) return false;
    this.#spare -= amount;
    return true;
  }

  /** Waits for room if need be, and rejects with a Refusal if none comes. */
  async take(amount: number): Promise<void> {
    await this.reserve(amount);
    this.#spare -= amount;
  }

  /** Makes sure that so much can be taken later without waiting. */
  tryReserve(amount: number): boolean {
    if (amount <= this.#spare) return true;
    const { wanted, asked } = this.#shortOf(amount);
    const release = asked === 0 ? () => {} : this.budget.tryAcquire(this.#holder.party, asked);
    if (release) this.#keep(release, asked, wanted);
    return release !== undefined;
  }

  async reserve(amount: number): Promise<void> {
    if (this.tryReserve(amount)) return;
    const { party, gone } = this.#holder;
    const { wanted, asked } = this.#shortOf(amount);
    this.#keep(
      await this.budget.acquire(party, asked, this.#holder.heldOf(this.budget), gone),
      asked,
      wanted,
    );
  }

  /** Gives it all back. It can be used again afterwards. */
  release(): void {
    this.held = 0;
    this.#spare = this.#free;
    for (const release of this.#releases.splice(0)) release();
  }

  /** For when less is needed than was reserved. */
  shrinkTo(amount: number): void {
    if (amount >= this.held) return;
    // Taking the smaller amount first keeps those who wait from getting all of it.
    const release =
      amount > this.#free ? this.budget.acquireRegardless(this.#holder.party, amount) : undefined;
    this.release();
    if (release) this.#keep(release, amount, amount);
  }

  /** A request that is larger than a tenant's part takes all of that, and so runs alone. */
  #shortOf(amount: number): { wanted: number; asked: number } {
    const wanted = Math.ceil(Math.max(amount - this.#spare, this.#free));
    const mostMore = Math.max(0, this.budget.mostForOne - this.#holder.heldOf(this.budget));
    return { wanted, asked: Math.min(wanted, mostMore) };
  }

  #keep(release: Cancel, asked: number, wanted: number): void {
    this.#releases.push(release);
    this.held += asked;
    this.#spare += wanted;
    // A field may still be resolving after an error has ended its operation.
    if (this.#holder.hasEnded()) this.release();
  }
}
