import { keyOf } from '../../cluster/cache.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import { type Clock, finishesWithin } from '../../lib/clock.ts';
import { KeyedLock } from '../../lib/keyed-lock.ts';

/** Code that hangs while it loads must not keep its own fix waiting for the whole load timeout. */
const longestTurnMs = 10_000;

/** Lets the deploys of one function follow each other, since each would call off the check of the one before. */
export class Turns {
  readonly #clock: Clock;
  readonly #locks = new KeyedLock();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  async take<T>(tenant: NamespaceId, name: string, deploy: () => Promise<T>): Promise<T> {
    const { outcome } = await this.#locks.run(keyOf({ namespace: tenant.name, name }), async () => {
      const outcome = deploy();
      await finishesWithin(this.#clock, longestTurnMs, outcome);
      return { outcome };
    });
    return outcome;
  }
}
