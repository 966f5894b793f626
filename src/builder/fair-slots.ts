import type { Cancel } from '../lib/clock.ts';

export interface SlotLimits {
  readonly total: number;
  readonly perTenant: number;
}

/** A limited number of slots that tenants take in turn, so that one's long queue does not hold up the rest. */
export class FairSlots {
  readonly #limits: SlotLimits;
  /** In the order in which tenants get their turn. */
  readonly #waiting = new Map<string, Set<() => void>>();
  readonly #held = new Map<string, number>();
  #total = 0;

  constructor(limits: SlotLimits) {
    this.#limits = limits;
  }

  /** Runs the work in a slot. Rejects if the signal aborts while it waits. */
  async run<T>(tenant: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const release = await this.#acquire(tenant, signal);
    try {
      return await work();
    } finally {
      release();
    }
  }

  #acquire(tenant: string, signal: AbortSignal): Promise<Cancel> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const withdraw = (): void => {
        this.#leaveQueue(tenant, grant);
        reject(signal.reason);
      };
      const grant = (): void => {
        signal.removeEventListener('abort', withdraw);
        this.#count(tenant, 1);
        resolve(() => this.#release(tenant));
      };
      signal.addEventListener('abort', withdraw, { once: true });
      this.#waiting.set(tenant, (this.#waiting.get(tenant) ?? new Set<() => void>()).add(grant));
      this.#dispatch();
    });
  }

  #release(tenant: string): void {
    this.#count(tenant, -1);
    this.#sendToBack(tenant);
    this.#dispatch();
  }

  #dispatch(): void {
    // A tenant that is sent to the back is visited again, after the others.
    for (const [tenant, [grant]] of this.#waiting) {
      if (this.#total >= this.#limits.total) return;
      if (!grant || (this.#held.get(tenant) ?? 0) >= this.#limits.perTenant) continue;
      this.#leaveQueue(tenant, grant);
      this.#sendToBack(tenant);
      grant();
    }
  }

  #sendToBack(tenant: string): void {
    const queue = this.#waiting.get(tenant);
    if (queue && this.#waiting.delete(tenant)) this.#waiting.set(tenant, queue);
  }

  #leaveQueue(tenant: string, grant: () => void): void {
    const queue = this.#waiting.get(tenant);
    queue?.delete(grant);
    if (queue?.size === 0) this.#waiting.delete(tenant);
  }

  #count(tenant: string, change: 1 | -1): void {
    const held = (this.#held.get(tenant) ?? 0) + change;
    this.#total += change;
    if (held > 0) this.#held.set(tenant, held);
    else this.#held.delete(tenant);
  }
}
