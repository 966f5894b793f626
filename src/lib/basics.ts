import type { Logger } from 'pino';
import type { Clock } from './clock.ts';
import type { Leadership } from './leadership.ts';

/** What every long-lived piece is given. */
export interface Basics {
  readonly clock: Clock;
  readonly log: Logger;
  /** Aborts when the server stops. */
  readonly signal: AbortSignal;
  /** Given to a piece that is the leader's business: its queues hold their work while another replica leads. */
  readonly leadership?: Leadership;
}

export function leads({ leadership }: Basics): boolean {
  return leadership?.leads ?? true;
}
