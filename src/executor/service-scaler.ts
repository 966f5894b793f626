import type { Clock } from '../lib/clock.ts';
import type { Service } from '../workloads/index.ts';
import type { Demand, Scaler } from './scaler.ts';
import type { Slot } from './slot.ts';

/**
 * `newdeploy` and `container`: the backend keeps a service running. It is asked for more as concurrent
 * calls grow, and for the minimum, which may be none, once the function has been idle.
 */
export class ServiceScaler implements Scaler {
  readonly #clock: Clock;
  readonly failure: Scaler['failure'];
  readonly #replan: () => void;
  /** The most instances that calls have needed since the function was last idle; 0 while it is. */
  #peak: number;
  #lastBusyAt: number;

  constructor(clock: Clock, failure: Scaler['failure'], peak: number, replan: () => void) {
    this.#clock = clock;
    this.failure = failure;
    this.#replan = replan;
    this.#peak = peak;
    this.#lastBusyAt = clock.now();
  }

  service({ deployable, settings }: Demand): Omit<Service, 'draining'> {
    const replicas = Math.min(Math.max(this.#peak, settings.minInstances), settings.maxInstances);
    return { deployable, replicas, idle: this.#peak === 0, maxReplicas: settings.maxInstances };
  }

  pick({ slots, settings }: Demand): Slot | undefined {
    let best = slots[0];
    for (const slot of slots) {
      if (best && (slot.inFlight - best.inFlight || slot.lastUsedAt - best.lastUsedAt) < 0) best = slot;
    }
    return settings.holdsToRequests && (best?.inFlight ?? 0) >= settings.requestsPerInstance
      ? undefined
      : best;
  }

  grow({ deployable, settings, slots, inFlight, waiting }: Demand): number {
    const needed = Math.min(
      Math.ceil((inFlight + waiting) / settings.requestsPerInstance),
      settings.maxInstances,
    );
    if (needed > 0) this.#lastBusyAt = this.#clock.now();
    if (needed > this.#peak) {
      this.#peak = needed;
      this.#replan();
    }
    if (waiting > 0 && this.failure(deployable)) return 0;
    return Math.max(0, settings.maxInstances - slots.length) * settings.requestsPerInstance;
  }

  surplus(demand: Demand): Slot[] {
    const own = demand.slots.filter((slot) => !slot.instance.isStandIn);
    const missing = Math.max(0, this.service(demand).replicas - own.length);
    const standIns = demand.slots.filter((slot) => slot.instance.isStandIn);
    return [...own.slice(demand.settings.maxInstances), ...standIns.slice(missing)];
  }

  shrink({ settings, slots, inFlight, waiting }: Demand, now: number): Slot[] {
    if (inFlight + waiting > 0) this.#lastBusyAt = now;
    const lastUsedAt = Math.max(this.#lastBusyAt, ...slots.map((slot) => slot.lastUsedAt));
    if (this.#peak > 0 && now - lastUsedAt > settings.idleSeconds * 1000) {
      this.#peak = 0;
      this.#replan();
    }
    return [];
  }

  close(): void {
    this.#replan();
  }
}
