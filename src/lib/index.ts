// Plumbing that knows nothing of tenants or functions: the clock, queues, listeners and refusals.
//
// Whatever waits does so on the clock in `Basics`, so that a test can move time, and ends with its signal.
import type { Logger } from 'pino';
import type { Clock } from './clock.ts';

export interface QueueStats {
  readonly name: string;
  /** Keys that are due and wait for a slot. */
  readonly depth: number;
  /** How often work has thrown. */
  readonly retries: number;
}

/** What every long-lived piece is given. */
export interface Basics {
  readonly clock: Clock;
  readonly log: Logger;
  /** Aborts when the server stops. */
  readonly signal: AbortSignal;
  /** Aborts when the server has taken all the time that it has for stopping. */
  readonly overdue?: AbortSignal;

  /** Each keyed queue enters itself here for as long as it runs, so that it can be measured. */
  readonly queues?: Set<() => QueueStats>;
}

/**
 * Background work. Making a feature starts nothing: it hands its modules to the composition root, which
 * calls them. Either method may return as soon as it has set its work going. One that returns a promise
 * is waited for when the server stops, and stops the server if it rejects.
 */
export interface Module {
  /** Runs on every replica, until the signal aborts. */
  run?(signal: AbortSignal): void | Promise<void>;
  /**
   * Runs on the leader, from scratch in each term, until the term ends. Another replica may have led in
   * between and left anything half done, so it begins by looking at all that there is.
   */
  lead?(term: AbortSignal): void | Promise<void>;
}

/** What a folder gives the composition root: services for those above it to call, and its background work. */
export interface Feature<Services> {
  readonly services: Services;
  readonly modules: readonly Module[];
}
