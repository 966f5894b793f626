import type { Clock } from '../lib/clock.ts';
import type { Instances } from '../workloads/index.ts';
import { StartAttempts } from '../workloads/start-attempts.ts';
import type { Demand, Scaler } from './scaler.ts';
import type { Slot } from './slot.ts';

/** `poolmgr`: claims instances up to the minimum, and for waiting calls that none under way will take. */
export class PoolScaler implements Scaler {
  readonly #claim: Instances['claim'];
  readonly #attempts: StartAttempts;
  readonly #onClaimEnded: () => void;

  constructor(clock: Clock, claim: Instances['claim'], onClaimEnded: () => void) {
    this.#claim = claim;
    this.#attempts = new StartAttempts(clock);
    this.#onClaimEnded = onClaimEnded;
  }

  get isClaiming(): boolean {
    return this.#attempts.pending > 0;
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
      (waiting > attempts.pending * settings.requestsPerInstance ||
        slots.length + attempts.pending < settings.minInstances) &&
      attempts.pending < mostAtOnce &&
      attempts.waitMs === 0
    ) {
      void attempts.run(deployable, (signal) => this.#claim(deployable, signal)).then(this.#onClaimEnded);
    }
    return attempts.pending * settings.requestsPerInstance;
  }

  surplus({ slots, settings }: Demand): Slot[] {
    return slots.slice(settings.maxInstances);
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
