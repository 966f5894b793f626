import type { Clock } from '../lib/clock.ts';
import { StartAttempts } from '../workloads/start-attempts.ts';
import type { InstanceBudget } from './instance-budget.ts';
import type { Demand, Scaler } from './scaler.ts';
import type { Slot } from './slot.ts';

/** `poolmgr`: claims a warm instance whenever calls are waiting that no instance under way will take. */
export class PoolScaler implements Scaler {
  readonly #budget: InstanceBudget;
  readonly #attempts: StartAttempts;
  readonly #onClaimEnded: () => void;

  constructor(clock: Clock, budget: InstanceBudget, onClaimEnded: () => void) {
    this.#budget = budget;
    this.#attempts = new StartAttempts(clock);
    this.#onClaimEnded = onClaimEnded;
  }

  failure(): Error | undefined {
    return this.#attempts.failure;
  }

  service(): undefined {
    return undefined;
  }

  // The first with room and not the least busy, so that spare instances fall idle and go.
  pick({ slots, settings }: Demand): Slot | undefined {
    return slots.find((slot) => slot.inFlight < settings.requestsPerInstance);
  }

  grow({ deployable, settings, slots, inFlight, waiting }: Demand): number {
    const attempts = this.#attempts;
    // An instance for one call leaves the slots when it gets that call, and counts until it ends.
    const running = settings.onceOnly ? inFlight + slots.length : slots.length;
    // After a failure one instance has to prove the code, so that a burst does not burn a whole pool.
    const mostAtOnce = Math.min(
      settings.maxInstances - running,
      attempts.failure ? 1 : Number.POSITIVE_INFINITY,
    );
    while (
      waiting > attempts.pending * settings.requestsPerInstance &&
      attempts.pending < mostAtOnce &&
      attempts.waitMs === 0
    ) {
      void attempts
        .run(deployable, (signal) => this.#budget.claim(deployable, signal))
        .then(this.#onClaimEnded);
    }
    return attempts.pending * settings.requestsPerInstance;
  }

  shrink({ slots, settings }: Demand, now: number): Slot[] {
    const idle = slots.filter(
      (slot) => slot.inFlight === 0 && now - slot.lastUsedAt >= settings.idleSeconds * 1000,
    );
    return idle.reverse().slice(0, Math.max(0, slots.length - settings.minInstances));
  }

  close(): void {
    this.#attempts.abort();
  }
}
