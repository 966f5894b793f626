import type { Module } from '../lib/index.ts';
import type { Tenant } from './record.ts';

export interface PartReport {
  /** Shown on the tenant's record until a later report leaves them out. */
  readonly warnings?: readonly string[];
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
   * Serves the tenant as it is described. Called again when its settings change, after a failed
   * `resync` and after each start of the server. A throw fails the part, and is retried with back-off.
   */
  add(tenant: Tenant, signal: AbortSignal): PartResult;
  /** Checks, cheaply, that what `add` made still stands. A throw reports drift, and `add` repairs it. */
  resync(tenant: Tenant, signal: AbortSignal): PartResult;
  /** Undoes `add`, which may have run in part or not at all. A throw is retried with back-off. */
  remove(tenant: Tenant, signal: AbortSignal): Promise<void>;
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
    add: (tenant, signal) => ifLeading(() => subscriber.add(tenant, signal)),
    resync: (tenant, signal) => ifLeading(() => subscriber.resync(tenant, signal)),
    remove: (tenant, signal) => ifLeading(() => subscriber.remove(tenant, signal)),
  };
}
