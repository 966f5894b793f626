import type { Cancel, Clock } from '../../lib/clock.ts';
import { FairSlots } from '../../lib/fair-slots.ts';
import { type Refusal, refusal } from '../../lib/refusal.ts';

/** Two tenants can each have their most, and still leave a quarter to the rest. */
export const tenantsPart = 3 / 8;
/** So that there is always something left for one more tenant. */
const partOfWhatIsLeft = 2 / 3;
/** Requests that wait for more while they hold some could otherwise leave no room for any of them to go on. */
const waitersPart = 1 / 16;
/** A request may have this much without asking, and asks for no less at a time. */
export const smallAmount = 32 * 1024;

export interface BudgetLimits {
  readonly total: number;
  /** Follows "no room for more" in a refusal. */
  readonly what: string;
  readonly patienceMs: number;
}

/** An amount of something, such as memory, that the requests of all tenants share. */
export class Budget {
  readonly mostForOne: number;
  readonly #clock: Clock;
  readonly #limits: BudgetLimits;
  readonly #slots: FairSlots;
  readonly #heldByWaiters = new Map<string, number>();

  constructor(clock: Clock, limits: BudgetLimits) {
    this.#clock = clock;
    this.#limits = limits;
    this.mostForOne = Math.floor(limits.total * tenantsPart);
    const perTenant = (left: number): number => Math.min(this.mostForOne, left * partOfWhatIsLeft);
    this.#slots = new FairSlots({ total: limits.total, perTenant });
  }

  tryAcquire(party: string, amount: number): Cancel | undefined {
    return this.#slots.tryAcquire(party, amount);
  }

  acquireRegardless(party: string, amount: number): Cancel {
    return this.#slots.acquireRegardless(party, amount);
  }

  /** Waits for the party's turn. `held` is what the same request has already. */
  async acquire(party: string, amount: number, held: number, gone: AbortSignal): Promise<Cancel> {
    if (held > 0 && (this.#heldByWaiters.get(party) ?? 0) + held > this.#limits.total * waitersPart)
      throw this.exhausted();
    const waiting = new AbortController();
    const giveUp = (): void => waiting.abort(this.exhausted());
    const cancel = this.#clock.after(this.#limits.patienceMs, giveUp);
    gone.addEventListener('abort', giveUp);
    if (gone.aborted) giveUp();
    this.#countWaiter(party, held);
    try {
      return await this.#slots.acquire(party, waiting.signal, amount);
    } finally {
      cancel();
      gone.removeEventListener('abort', giveUp);
      this.#countWaiter(party, -held);
    }
  }

  exhausted(): Refusal {
    return refusal('RATE_LIMITED', `There is no room for more ${this.#limits.what}. Try again in a moment.`);
  }

  #countWaiter(party: string, change: number): void {
    const held = (this.#heldByWaiters.get(party) ?? 0) + change;
    if (held > 0) this.#heldByWaiters.set(party, held);
    else this.#heldByWaiters.delete(party);
  }
}
