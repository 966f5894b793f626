import type { FunctionSettings } from '../workloads/function-settings.ts';
import type { Deployable } from '../workloads/index.ts';
import type { AskedService } from './instance-budget.ts';
import type { Slot } from './slot.ts';

/** A function's state, as its scaler sees it. */
export interface Demand {
  readonly deployable: Deployable;
  readonly settings: FunctionSettings;
  /** The instances that take calls. */
  readonly slots: readonly Slot[];
  readonly inFlight: number;
  readonly waiting: number;
}

/** An executor type: decides how many instances one spec of a function has, and gets them. */
export interface Scaler {
  /** Why no instance can be had just now, if that is so. */
  failure(deployable: Deployable): Error | undefined;
  /** What the backend should keep running for it, if anything. */
  service(demand: Demand): Omit<AskedService, 'draining'> | undefined;
  /** The instance for the next call, if one has room. */
  pick(demand: Demand): Slot | undefined;
  /** Starts what the demand calls for. Returns how many waiting calls the instances under way will take. */
  grow(demand: Demand): number;
  /** The instances that are too many, be they busy or not. */
  surplus(demand: Demand): Slot[];
  /** Lets go of what has been idle for long enough. Returns the instances to release. */
  shrink(demand: Demand, now: number): Slot[];
  /** An instance has had to make way, and this many are left. */
  evicted(left: number): void;
  close(): void;
}
