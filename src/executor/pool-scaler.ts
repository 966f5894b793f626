import type { Clock } from '../lib/clock.ts';
import type { Deployable, WorkloadError } from '../workloads/index.ts';
import { StartAttempts } from '../workloads/start-attempts.ts';
import type { Purpose } from './eviction-order.ts';
import type { InstanceBudget } from './instance-budget.ts';
import type { Demand, Scaler } from './scaler.ts';
import type { Slot } from './slot.ts';

/** A function that is busy at a limit asks with every call, and a search for room is too dear for that. */
const searchIntervalMs = 1000;

/** `poolmgr`: claims instances up to the minimum, and for waiting calls that none under way will take. */
export class PoolScaler implements Scaler {
  readonly #clock: Clock;
  readonly #budget: InstanceBudget;
  readonly #attempts: StartAttempts;
  /** Also called when a search for room has failed. */
  readonly #onClaimEnded: () => void;
  #failedSearch:
    | { readonly problem: WorkloadError; readonly purpose: Purpose; readonly at: number }
    | undefined;
  #lacksRoom = false;

  constructor(clock: Clock, budget: InstanceBudget, onClaimEnded: () => void) {
    this.#clock = clock;
    this.#budget = budget;
    this.#attempts = new StartAttempts(clock);
    this.#onClaimEnded = onClaimEnded;
  }

  get isClaiming(): boolean {
    return this.#attempts.pending > 0;
  }

  failure(): Error | undefined {
    return this.#lacksRoom ? this.#failedSearch?.problem : this.#attempts.failure;
  }

  service(): undefined {
    return undefined;
  }

  // The first with room and not the least busy, so that spare instances fall idle and go.
  pick({ slots, settings }: Demand): Slot | undefined {
    return slots.find((slot) => slot.inFlight < settings.requestsPerInstance);
  }

  /** `given` is the purpose of its instances, where that does not follow from the calls that wait. */
  grow({ deployable, settings, slots, inFlight, waiting }: Demand, given?: Purpose): number {
    const attempts = this.#attempts;
    // An instance for one call leaves the slots when it gets that call, and counts until it ends.
    const running = settings.onceOnly ? inFlight + slots.length : slots.length;
    // After a failure one instance has to prove the code, so that a burst does not burn a whole pool.
    const mostAtOnce = Math.min(
      settings.maxInstances - running,
      attempts.failure ? 1 : Number.POSITIVE_INFINITY,
    );
    this.#lacksRoom = false;
    while (
      (waiting > attempts.pending * settings.requestsPerInstance ||
        slots.length + attempts.pending < settings.minInstances) &&
      attempts.pending < mostAtOnce &&
      attempts.waitMs === 0
    ) {
      const isForCalls = waiting > attempts.pending * settings.requestsPerInstance;
      const purpose = given ?? (isForCalls ? (running + attempts.pending > 0 ? 'more' : 'first') : 'unasked');
      this.#lacksRoom = !this.#findRoom(deployable, purpose);
      if (this.#lacksRoom) break;
      void attempts
        .run(deployable, (signal) => this.#budget.claim(deployable, signal, purpose))
        .then(this.#onClaimEnded);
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

  evicted(): void {}

  close(): void {
    this.#attempts.abort();
  }

  #findRoom(deployable: Deployable, purpose: Purpose): boolean {
    const [last, now] = [this.#failedSearch, this.#clock.now()];
    const isRecent = last !== undefined && Math.abs(now - last.at) < searchIntervalMs;
    // A call is about to be refused for a `first`, so that one is always worth a search.
    if (isRecent && purpose !== 'first' && (purpose === last.purpose || purpose === 'unasked')) return false;
    const problem = this.#budget.makeRoom(deployable, purpose);
    this.#failedSearch = problem && { problem, purpose, at: isRecent ? last.at : now };
    if (problem && !isRecent) queueMicrotask(this.#onClaimEnded);
    return !problem;
  }
}
