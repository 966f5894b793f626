import type { Cancel } from './clock.ts';

export interface SlotLimits {
  readonly total: number;
  /** It may depend on how many the other tenants leave. */
  readonly perTenant: number | ((left: number) => number);
}

interface Waiter {
  readonly slots: number;
  grant(): void;
}

/**
 * A limited number of slots that tenants take in turn, so that one's long queue does not hold up the rest.
 * A slot may stand for anything, such as a build or a byte. One who asks for few may pass one who waits for
 * many.
 */
export class FairSlots {
  readonly #limits: SlotLimits;
  /** In the order in which tenants get their turn. */
  readonly #waiting = new Map<string, Set<Waiter>>();
  readonly #held = new Map<string, number>();
  #total = 0;

  constructor(limits: SlotLimits) {
    this.#limits = limits;
  }

  /** Runs the work in a slot. Rejects if the signal aborts while it waits. */
  async run<T>(tenant: string, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    const release = await this.acquire(tenant, signal);
    try {
      return await work();
    } finally {
      release();
    }
  }

  /** Resolves to what gives the slots back, which must be called exactly once. */
  acquire(tenant: string, signal?: AbortSignal, slots = 1): Promise<Cancel> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      // Nobody who waits has room, or they would have been let in.
      if (this.#hasRoom(tenant, slots)) return resolve(this.acquireRegardless(tenant, slots));
      const withdraw = (): void => {
        this.#leaveQueue(tenant, waiter);
        reject(signal?.reason);
      };
      const grant = (): void => {
        signal?.removeEventListener('abort', withdraw);
        resolve(this.acquireRegardless(tenant, slots));
      };
      const waiter = { slots, grant };
      signal?.addEventListener('abort', withdraw, { once: true });
      this.#waiting.set(tenant, (this.#waiting.get(tenant) ?? new Set<Waiter>()).add(waiter));
    });
  }

  /** As `acquire`, but only if that needs no waiting. */
  tryAcquire(tenant: string, slots: number): Cancel | undefined {
    return this.#hasRoom(tenant, slots) ? this.acquireRegardless(tenant, slots) : undefined;
  }

  /** Takes them even if there is no room, as a holder may that is about to give back more. */
  acquireRegardless(tenant: string, slots: number): Cancel {
    this.#count(tenant, slots);
    return () => {
      this.#count(tenant, -slots);
      this.#sendToBack(tenant);
      this.#dispatch();
    };
  }

  #hasRoom(tenant: string, slots: number): boolean {
    const { total, perTenant } = this.#limits;
    const held = this.#held.get(tenant) ?? 0;
    const left = total - (this.#total - held);
    return held + slots <= Math.min(left, typeof perTenant === 'number' ? perTenant : perTenant(left));
  }

  #dispatch(): void {
    // A tenant that is sent to the back is visited again, after the others.
    for (const [tenant, queue] of this.#waiting) {
      if (this.#total >= this.#limits.total) return;
      for (const waiter of queue) {
        if (!this.#hasRoom(tenant, waiter.slots)) continue;
        this.#leaveQueue(tenant, waiter);
        this.#sendToBack(tenant);
        waiter.grant();
        break;
      }
    }
  }

  #sendToBack(tenant: string): void {
    const queue = this.#waiting.get(tenant);
    if (queue && this.#waiting.delete(tenant)) this.#waiting.set(tenant, queue);
  }

  #leaveQueue(tenant: string, waiter: Waiter): void {
    const queue = this.#waiting.get(tenant);
    queue?.delete(waiter);
    if (queue?.size === 0) this.#waiting.delete(tenant);
  }

  #count(tenant: string, change: number): void {
    const held = (this.#held.get(tenant) ?? 0) + change;
    this.#total += change;
    if (held > 0) this.#held.set(tenant, held);
    else this.#held.delete(tenant);
  }
}
