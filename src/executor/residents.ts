import type { Instance, Sharing } from '../workloads/index.ts';
import type { Occupant } from './eviction-order.ts';
import type { Slot } from './slot.ts';

/** A running instance, as its function's runner offers it for eviction. */
export interface Resident extends Pick<Occupant, 'state' | 'lastUsedAt'> {
  readonly instance: Instance;
  /** Gives it no more calls, and lets it go once it has none. */
  retire(): void;
}

export function useOf(
  slot: Slot,
  { isKept, sharing, now }: { isKept: boolean; sharing: Sharing | undefined; now: number },
): Pick<Resident, 'state' | 'lastUsedAt'> {
  const elsewhereUntil = sharing?.usedUntil(slot.instance) ?? 0;
  const lastUsedAt = Math.max(slot.lastUsedAt, elsewhereUntil);
  if (slot.fate) return { state: 'draining', lastUsedAt };
  if (slot.inFlight > 0 || elsewhereUntil > now) return { state: 'busy', lastUsedAt };
  return { state: isKept ? 'kept' : 'idle', lastUsedAt };
}
