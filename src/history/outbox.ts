import type { Sql } from './tables.ts';

export const historyKinds = ['events', 'timeline', 'audit', 'usage', 'calls', 'logs'] as const;
export type HistoryKind = (typeof historyKinds)[number];

/** What one outbox adds to a transaction. */
export interface Parcel {
  readonly kind: HistoryKind;
  /** How many events, entries, calls or lines it stands for. */
  readonly size: number;
  /** It is called again if the transaction fails. It resolves to false if it finds that it must not be stored. */
  write(sql: Sql): Promise<unknown>;
  /** Called once, when it is stored or has been given up. */
  ended?(stored: boolean): void;
}

/** History that waits in memory for the next batch. Each outbox bounds its own size. */
export interface Outbox {
  /** Hands over all that waits, if anything does. For a probe, it may hand over a check of the store instead. */
  take(isProbe: boolean): Parcel | undefined;
}
