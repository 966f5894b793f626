import type { Logger } from 'pino';
import type { Clock } from './clock.ts';

/** What every long-lived piece is given. */
export interface Basics {
  readonly clock: Clock;
  readonly log: Logger;
  /** Aborts when the server stops. */
  readonly signal: AbortSignal;
}
