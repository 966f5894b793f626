import type { Module } from '../lib/index.ts';
import type { Tenant } from './record.ts';

export interface StillWorking {
  /** Shown on the part, to the tenant too. */
  readonly message?: string | undefined;
  /** When to ask again. Unless given, the waits grow with the time that the work has taken. */
  readonly retryAfterMs?: number | undefined;
}

export interface LeavingTenant extends Tenant {
  /** Whether its data is deleted. If not, it is only detached so far, and may come back. */
  readonly purged?: boolean;
}

export interface PartReport {
  /** Shown on the tenant's record until a later report leaves them out. */
  readonly warnings?: readonly string[];
  /** The work goes on elsewhere. That is no failure, and `add` or `remove` is called until it has ended. */
  readonly stillWorking?: StillWorking;
}

// biome-ignore lint/suspicious/noConfusingVoidType: an async method with nothing to report returns Promise<void>
export type PartResult = Promise<PartReport | void>;

/**
 * One step of serving a tenant, shown as a part of its record.
 *
 * All three methods must be idempotent. For one tenant they are never called at the same time, unless
 * a call has outlived its time limit. The signal aborts at that limit, when the tenant is removed
 * during `add` or `resync`, and when the server stops.
 */
export interface Subscriber {
  readonly name: string;
  /** Parts that must be active before this one is added, and are removed only after it. */
  readonly after?: readonly string[];
  /**
   * Its work outlasts the server, so what it has confirmed is not asked of it again after a start. Since it
   * may keep something of a detached tenant, `remove` is called once more if that tenant is purged later.
   */
  readonly durable?: boolean | undefined;
  /** The time between two `resync`s of a tenant, if that should be longer than between health checks. */
  readonly resyncMs?: number | undefined;
  /** For how long it may be still working before that shows as an error. An hour unless given. */
  readonly deadlineMs?: number | undefined;
  /**
   * Serves the tenant as it is described. Called again when its settings change, after a failed
   * `resync` and after each start of the server. A throw fails the part, and is retried with back-off.
   */
  add(tenant: Tenant, signal: AbortSignal): PartResult;
  /** Checks, cheaply, that what `add` made still stands. A throw reports drift, and `add` repairs it. */
  resync(tenant: Tenant, signal: AbortSignal): PartResult;
  /** Undoes `add`, which may have run in part or not at all. A throw is retried with back-off. */
  remove(tenant: LeavingTenant, signal: AbortSignal): PartResult;
}

/** The subscriber, doing nothing while another replica leads. The manager redoes every part in each term. */
export function onLeaderOnly(subscriber: Subscriber): Subscriber & Module {
  let latestTerm: AbortSignal | undefined;
  const ifLeading = async <T>(work: () => Promise<T>): Promise<T | undefined> =>
    latestTerm?.aborted === false ? work() : undefined;
  return {
    lead(term) {
      latestTerm = term;
    },
    name: subscriber.name,
    after: subscriber.after,
    durable: subscriber.durable,
    resyncMs: subscriber.resyncMs,
    deadlineMs: subscriber.deadlineMs,
    add: (tenant, signal) => ifLeading(() => subscriber.add(tenant, signal)),
    resync: (tenant, signal) => ifLeading(() => subscriber.resync(tenant, signal)),
    remove: (tenant, signal) => ifLeading(() => subscriber.remove(tenant, signal)),
  };
}
