import type { Cancel } from './clock.ts';

/** Whether this replica is the one that writes of its own accord. */
export interface Leadership {
  readonly leads: boolean;
  onChange(listener: () => void): Cancel;
}

/** For a server that has no other beside it. */
export const alwaysLeading: Leadership = { leads: true, onChange: () => () => {} };
