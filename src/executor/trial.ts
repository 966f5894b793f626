import type { Clock } from '../lib/clock.ts';
import { type FunctionSettings, settingsOf } from '../workloads/function-settings.ts';
import { type Deployable, WorkloadError } from '../workloads/index.ts';
import type { InstanceBudget } from './instance-budget.ts';
import { PoolScaler } from './pool-scaler.ts';
import { RoomWait } from './room-wait.ts';
import type { Demand } from './scaler.ts';
import type { Slot } from './slot.ts';
import type { Slots } from './slots.ts';

/** A function's rollout, as the executor needs to know it. */
export interface TrialPlan {
  readonly id: string;
  readonly deployable: Deployable;
  readonly isCanary: boolean;
  /** Its share of the function's calls. */
  readonly percent: number;
}

export type Verdict =
  | { readonly state: 'waiting' | 'loaded' }
  /** The revision itself is at fault. */
  | { readonly state: 'failed'; readonly message: string }
  /** It gets no instance, although the revision that serves has some. */
  | { readonly state: 'crowded out'; readonly message: string }
  /** Neither of the two gets an instance, so it costs nothing to keep trying. */
  | { readonly state: 'blocked'; readonly message: string };

export interface TrialContext {
  readonly clock: Clock;
  readonly budget: InstanceBudget;
  leads(): boolean;
  changed(): void;
}

/** How long a lack of room or an outage may last. An instance that makes room has calls to finish first. */
const patienceMs = { usual: 5000, afterMakingRoom: 25_000 };

/**
 * Runs a revision beside the one that serves: on one instance to see whether it loads, and on as many as its
 * share of the calls needs if it is a canary. No call ever waits for it, so its failure to start harms none.
 */
export class Trial {
  inFlight = 0;
  readonly #context: TrialContext;
  readonly #slots: Slots;
  readonly #scaler: PoolScaler;
  readonly #roomWait: RoomWait;
  /** Whether the function had no instance when it began, so that its own replaces none. */
  readonly #beganCold: boolean;
  #plan: TrialPlan;
  #settings: FunctionSettings;
  /** Set when it first lacks room: how many instances the serving revision may keep, and whether that is fewer. */
  #room: { readonly cap: number; readonly isMade: boolean } | undefined;
  #obstructedAt: number | undefined;
  #isBlocked = false;
  #hadInstance = false;

  constructor(context: TrialContext, slots: Slots, plan: TrialPlan) {
    const { clock, budget, changed } = context;
    this.#context = context;
    this.#slots = slots;
    this.#roomWait = new RoomWait(clock, budget);
    this.#beganCold = slots.all.length === 0;
    this.#plan = plan;
    this.#settings = settingsOf(plan.deployable.fn, plan.deployable.pkg, plan.deployable.caps);
    this.#scaler = new PoolScaler(clock, budget, () => {
      this.#obstructedAt = this.failure ? (this.#obstructedAt ?? clock.now()) : undefined;
      changed();
    });
  }

  get deployable(): Deployable {
    return this.#plan.deployable;
  }

  get settings(): FunctionSettings {
    return this.#settings;
  }

  get open(): readonly Slot[] {
    return this.#slots.open(this.deployable.specHash);
  }

  /** It stays so when the instance goes, as one that is for a single call does at once. */
  get hasLoaded(): boolean {
    return this.open.length > 0 || (this.#hadInstance && !this.failure);
  }

  get failure(): Error | undefined {
    return this.#scaler.failure();
  }

  /** Whether it is about to take over, as far as is known. */
  get isPromising(): boolean {
    return !this.#plan.isCanary && (this.hasLoaded || this.#scaler.isClaiming);
  }

  /** The most instances that the serving revision may have, if it must leave room for this one. */
  get cap(): number | undefined {
    return this.#room?.cap;
  }

  /** Takes the plan, unless that is for another attempt or another spec. */
  follow(plan: TrialPlan | undefined): boolean {
    if (plan?.id !== this.#plan.id || plan.deployable.specHash !== this.deployable.specHash) return false;
    this.#plan = plan;
    this.#settings = settingsOf(plan.deployable.fn, plan.deployable.pkg, plan.deployable.caps);
    return true;
  }

  /** The instance for the next call, if that falls to the canary and it has room. */
  pick(): Slot | undefined {
    if (Math.random() * 100 >= this.#plan.percent) return undefined;
    const slot = this.#scaler.pick(this.#demand(0));
    if (!slot) this.#scaler.grow(this.#demand(1), 'more');
    return slot;
  }

  grow(): void {
    this.#hadInstance ||= this.open.length > 0;
    // A canary stays beside the other revision, so it must fit within the limits. Once evicted, it waits for calls.
    if (this.#plan.isCanary) this.#scaler.grow(this.#demand(0), this.#hadInstance ? 'unasked' : 'first');
    else if (!this.hasLoaded) this.#scaler.grow(this.#demand(0), 'check');
  }

  idle(now: number): Slot[] {
    return this.#plan.percent > 0 ? this.#scaler.shrink(this.#demand(0), now) : [];
  }

  /** Where there is no room for one more instance, and no idle one can make it, the check takes the place of one that serves. */
  askForRoom(serving: number): boolean {
    const { failure } = this;
    if (!failure || passingCauseOf(failure) !== 'no room' || this.open.length > 0) return false;
    if (this.#room || this.#plan.isCanary || this.#scaler.isClaiming) return false;
    if (this.#roomWait.outlasts(failure, this.deployable)) return false;
    this.#obstructedAt = this.#context.clock.now();
    this.#room = { cap: Math.max(0, serving - 1), isMade: serving > 0 };
    return true;
  }

  verdict(othersRun: boolean): Verdict {
    const { failure } = this;
    if (this.hasLoaded) return { state: 'loaded' };
    if (!failure) return { state: 'waiting' };
    const { message } = failure;
    const passing = passingCauseOf(failure);
    // An environment's image is the same for both revisions, but a container function's image is its code.
    const isItsOwn = this.deployable.environment ? ['load'] : ['load', 'start'];
    if (failure instanceof WorkloadError && !passing && isItsOwn.includes(failure.stage))
      return { state: 'failed', message };

    const waitedMs = this.#context.clock.now() - (this.#obstructedAt ?? Number.POSITIVE_INFINITY);
    const isPatient = waitedMs < patienceMs[this.#room?.isMade ? 'afterMakingRoom' : 'usual'];
    const hasHope = passing && (isPatient || this.#roomWait.isOn);
    this.#isBlocked ||= !hasHope && !this.#scaler.isClaiming;
    if (!this.#isBlocked) return { state: 'waiting' };
    const isInTheWay = othersRun && this.#plan.percent === 0 && !this.#scaler.isClaiming;
    return { state: isInTheWay ? 'crowded out' : 'blocked', message };
  }

  /** A check may go past the limits. Once it has taken over, its instance stays there only in another's place. */
  keepWithinLimits(): void {
    const replacesNone = this.#beganCold && this.open.length === this.#slots.all.length;
    if (replacesNone && this.#context.budget.isExceeded(this.deployable.namespace.name))
      for (const slot of this.open) this.#slots.retire(slot, 'release');
  }

  close(): void {
    this.#scaler.close();
  }

  #demand(waiting: number): Demand {
    const settings = { ...this.#settings, minInstances: this.#context.leads() ? 1 : 0 };
    return { deployable: this.deployable, settings, slots: this.open, inFlight: this.inFlight, waiting };
  }
}

/** A failure that no backend has explained is taken for an outage. */
export function passingCauseOf(failure: Error | undefined): WorkloadError['passing'] {
  return failure instanceof WorkloadError ? failure.passing : failure && 'outage';
}
