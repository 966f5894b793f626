import type { Clock } from '../lib/clock.ts';
import type { Deployable, Instances, WorkloadError } from '../workloads/index.ts';
import type { AskedService, InstanceBudget } from './instance-budget.ts';
import type { Demand, Scaler } from './scaler.ts';
import type { Slot } from './slot.ts';

export interface ServiceContext {
  readonly clock: Clock;
  readonly instances: Instances;
  readonly budget: InstanceBudget;
  changed(): void;
}

/**
 * `newdeploy` and `container`: the backend keeps a service running. It is asked for more as concurrent
 * calls grow, and for the minimum, which may be none, once the function has been idle.
 */
export class ServiceScaler implements Scaler {
  readonly #context: ServiceContext;
  readonly #deployable: Deployable;
  /** The most instances that calls have needed since the function was last idle; 0 while it is. */
  #peak: number;
  #lastBusyAt: number;
  /** Set while it has calls and no room for any instance. */
  #lackOfRoom: WorkloadError | undefined;

  constructor(context: ServiceContext, deployable: Deployable, peak: number) {
    this.#context = context;
    this.#deployable = deployable;
    this.#peak = peak;
    this.#lastBusyAt = context.clock.now();
  }

  failure(deployable: Deployable): Error | undefined {
    return this.#lackOfRoom ?? this.#context.instances.serviceProblem(deployable);
  }

  service(demand: Demand): Omit<AskedService, 'draining'> {
    const { deployable, settings } = demand;
    const replicas = Math.min(Math.max(this.#peak, settings.minInstances), settings.maxInstances);
    const idle = this.#peak === 0;
    return { deployable, replicas, needed: neededFor(demand), idle, maxReplicas: settings.maxInstances };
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

  grow(demand: Demand): number {
    const { deployable, settings, slots, waiting } = demand;
    const needed = neededFor(demand);
    if (needed > 0) this.#lastBusyAt = this.#context.clock.now();
    if (needed > this.#peak) {
      this.#peak = needed;
      this.#context.changed();
    }
    const needsFirst = needed > 0 && slots.length === 0;
    this.#lackOfRoom = needsFirst ? this.#context.budget.allotFirst(deployable) : undefined;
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
      this.#context.changed();
    }
    return [];
  }

  evicted(left: number): void {
    this.#peak = Math.min(this.#peak, left);
  }

  close(): void {
    this.#context.budget.withdraw(this.#deployable);
    this.#context.changed();
  }
}

function neededFor({ settings, inFlight, waiting }: Demand): number {
  return Math.min(Math.ceil((inFlight + waiting) / settings.requestsPerInstance), settings.maxInstances);
}
