import type { Clock } from '../lib/clock.ts';
import { sha256 } from '../lib/hash.ts';
import type { Tenant } from './record.ts';

/**
 * Gives each tenant one turn in each interval, at a time that follows from its UID. So the turns are spread
 * evenly, and a server that restarts often neither repeats them nor puts them off for ever.
 */
export class ResyncSchedule {
  readonly #clock: Clock;
  readonly #intervalMs: number;
  readonly #dueAt = new Map<string, number>();

  constructor(clock: Clock, intervalMs: number) {
    this.#clock = clock;
    this.#intervalMs = intervalMs;
  }

  /** Whether the tenant's turn has come. If so, it is used up. */
  takeTurn({ name, uid }: Tenant): boolean {
    const [now, dueAt] = [this.#clock.now(), this.#dueAt.get(name)];
    if (dueAt !== undefined && now < dueAt) return false;
    const offsetMs = Number.parseInt(sha256(uid).slice(0, 12), 16);
    this.#dueAt.set(name, now + this.#intervalMs - ((now + offsetMs) % this.#intervalMs));
    return dueAt !== undefined;
  }

  bringForward(name: string): void {
    this.#dueAt.set(name, 0);
  }

  forget(name: string): void {
    this.#dueAt.delete(name);
  }
}
