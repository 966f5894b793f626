import type { Logger } from 'pino';
import type { Clock } from './clock.ts';
import type { Leadership } from './leadership.ts';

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
  /** Given to a piece that is the leader's business: its queues hold their work while another replica leads. */
  readonly leadership?: Leadership;
  /** Each keyed queue enters itself here for as long as it runs, so that it can be measured. */
  readonly queues?: Set<() => QueueStats>;
}

export function leads({ leadership }: Basics): boolean {
  return leadership?.leads ?? true;
}
