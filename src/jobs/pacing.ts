import type { Executor } from '../executor/index.ts';
import type { Account } from '../history/queue/accounts.ts';
import { sleep } from '../lib/clock.ts';
import type { Basics } from '../lib/index.ts';
import type { WaitDeps } from './waits.ts';

export interface PacingDeps extends Pick<WaitDeps, 'targets' | 'meters'> {
  readonly executor: Pick<Executor, 'mostCallsOf'>;
  readonly atOnce: { readonly perTenant: number };
}

/** Half of a second's calls are open to jobs at any moment, so this lets them use the whole rate. */
const lookAgainMs = 250;

/** Starts a tenant's jobs only as its limits would let their calls in, so that they wait and are not refused. */
export class Pacing {
  readonly #basics: Basics;
  readonly #deps: PacingDeps;
  readonly #wake: (tenancy: string) => void;
  readonly #toBeWoken = new Set<string>();

  constructor(basics: Basics, deps: PacingDeps, wake: (tenancy: string) => void) {
    this.#basics = basics;
    this.#deps = deps;
    this.#wake = wake;
  }

  /** With those that its jobs have. They never get more than half of its concurrent calls. */
  placesOf(account: Account): number {
    const { executor, targets, meters, atOnce } = this.#deps;
    const tenant = targets.tenantOf(account);
    if (!tenant) return atOnce.perTenant;
    const places = Math.min(atOnce.perTenant, Math.ceil(executor.mostCallsOf(tenant) / 2));
    const meter = meters.of(tenant);
    if (!meter || account.running >= places) return places;
    const room = meter.roomForJobs();
    // A spent month is left to the queue's own, slower, second look.
    if (room === 0 && (meter.pending || !meter.hasSpentMonth()))
      void this.#wakeSoon(account.tenancy, meter.pending);
    return Math.min(places, account.running + room);
  }

  /** As soon as the month's calls have been read, if that is what its jobs wait for. */
  async #wakeSoon(tenancy: string, reading: Promise<void> | undefined): Promise<void> {
    const { clock, signal } = this.#basics;
    if (this.#toBeWoken.has(tenancy)) return;
    this.#toBeWoken.add(tenancy);
    await (reading ?? sleep(clock, lookAgainMs, signal));
    this.#toBeWoken.delete(tenancy);
    if (!signal.aborted) this.#wake(tenancy);
  }
}
