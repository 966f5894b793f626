import { sleep } from '../lib/clock.ts';
import { FairSlots } from '../lib/fair-slots.ts';
import type { Basics } from '../lib/index.ts';
import { KeyedLock } from '../lib/keyed-lock.ts';
import { RecentMap } from '../lib/recent-map.ts';

/** A turn that is no longer than this is over before it delays many calls. */
const harmlessMs = 50;
/** So a tenant's queue of long lints keeps a processor busy for a fifth of the time. */
const restPerTurn = 4;

/** Gives tenants the one parser in rotation. A tenant with several lints at once rests after each long turn. */
export class ParserTurns {
  readonly #basics: Basics;
  readonly #parser = new FairSlots({ total: 1, perTenant: 1 });
  readonly #lines = new KeyedLock();
  readonly #lastTurns = new RecentMap<string, { endedAt: number; ms: number }>(10_000);

  constructor(basics: Basics) {
    this.#basics = basics;
  }

  /** Rejects if the signal aborts before its turn. */
  run<T>(tenant: string, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    const { clock, signal: stopping } = this.#basics;
    const askedAt = clock.now();
    return this.#lines.run(tenant, async () => {
      signal?.throwIfAborted();
      const last = this.#lastTurns.get(tenant);
      if (last && askedAt < last.endedAt && last.ms > harmlessMs)
        await sleep(clock, restPerTurn * (last.ms - harmlessMs), stopping);
      return this.#parser.run(tenant, signal, async () => {
        const startedAt = clock.now();
        return work().finally(() =>
          this.#lastTurns.set(tenant, { endedAt: clock.now(), ms: clock.now() - startedAt }),
        );
      });
    });
  }
}
