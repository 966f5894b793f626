// Which instances give way at a limit. These rules only choose, and stop nothing.
import type { Amount, Limit } from './limits.ts';

/**
 * Why an instance is wanted. `first`: for a call whose function has none. `check`: to try a revision. `more`:
 * for calls that can also wait for one that it has. `unasked`: for no call, as for a minimum.
 */
export type Purpose = 'first' | 'check' | 'more' | 'unasked';

/** In the order in which they give way. `kept` is idle, but within its function's minimum or on trial. */
const states = ['idle', 'kept', 'starting', 'draining', 'busy'] as const;

/** Something that takes up room: an instance, or one that is starting. */
export interface Occupant extends Amount {
  readonly namespace: string;
  readonly functionName: string;
  readonly state: (typeof states)[number];
  readonly lastUsedAt: number;
}

export interface Claimant extends Amount {
  readonly namespace: string;
  readonly functionName: string;
  readonly purpose: Exclude<Purpose, 'unasked'>;
}

/** An instance that is merely between two calls must not go for a function that has one already. */
const settledMs = 1000;

export const isIdle = ({ state }: Occupant): boolean => state === 'idle' || state === 'kept';

export const totalOf = <Unit extends keyof Amount>(
  occupants: ReadonlyArray<Pick<Amount, Unit>>,
  unit: Unit,
): number => occupants.reduce((sum, each) => sum + each[unit], 0);

const inOrder = <T extends Occupant>(occupants: readonly T[]): T[] =>
  occupants.toSorted(
    (a, b) => states.indexOf(a.state) - states.indexOf(b.state) || a.lastUsedAt - b.lastUsedAt,
  );

/** The least recently used that free this much, or all if they cannot. Those that a later, larger one makes needless stay. */
export function leastRecentlyUsed<T extends Occupant>(
  occupants: readonly T[],
  unit: keyof Amount,
  wanted: number,
): T[] {
  const chosen: T[] = [];
  let lacking = wanted;
  for (const occupant of inOrder(occupants)) {
    if (lacking <= 0) break;
    chosen.unshift(occupant);
    lacking -= occupant[unit];
  }
  return chosen.filter((occupant) => {
    const isNeeded = lacking + occupant[unit] > 0;
    if (!isNeeded) lacking += occupant[unit];
    return isNeeded;
  });
}

/** By namespace, how much each has. */
export function holdingsOf<Unit extends keyof Amount>(
  occupants: ReadonlyArray<Pick<Amount, Unit> & { readonly namespace: string }>,
  unit: Unit,
): Map<string, number> {
  const holdings = new Map<string, number>();
  for (const each of occupants)
    holdings.set(each.namespace, (holdings.get(each.namespace) ?? 0) + each[unit]);
  return holdings;
}

/** The tenant that has the most, and how much. Shares are equal, so it is also the furthest over its share. */
export function largestOf(holdings: ReadonlyMap<string, number>): [namespace: string, held: number] {
  return [...holdings].reduce((most, each) => (each[1] > most[1] ? each : most), ['', 0]);
}

/**
 * Who makes room within a limit for one more instance, if enough can. Idle instances go first. On the server's
 * limits a tenant that is over its share then gives way, busy or not, to one that stays within its own.
 */
export function makingRoom<T extends Occupant>(
  occupants: readonly T[],
  claimant: Claimant,
  { limit, lacking, now }: { limit: Limit; lacking: number; now: number },
): T[] | undefined {
  const { unit } = limit;
  const mayGo = (each: T): boolean =>
    (each.namespace !== claimant.namespace || each.functionName !== claimant.functionName) &&
    (claimant.purpose === 'more'
      ? each.state === 'idle' && now - each.lastUsedAt >= settledMs
      : isIdle(each));
  const chosen = new Set(leastRecentlyUsed(occupants.filter(mayGo), unit, lacking));
  while (totalOf([...chosen], unit) < lacking) {
    const others = occupants.filter((each) => !chosen.has(each));
    const next = limit.namespace === undefined ? overItsShare(others, claimant, limit) : undefined;
    if (!next) return undefined;
    chosen.add(next);
  }
  return leastRecentlyUsed([...chosen], unit, lacking);
}

/** Who goes when more instances run than a limit allows. Those that are draining go by themselves. */
export function beyondCount<T extends Occupant>(occupants: readonly T[], excess: number): T[] {
  const staying = occupants.filter(({ state }) => state !== 'draining');
  const wanted = excess - (occupants.length - staying.length);
  const chosen = new Set(leastRecentlyUsed(staying.filter(isIdle), 'instances', wanted));
  while (chosen.size < Math.min(wanted, staying.length)) {
    const others = staying.filter((each) => !chosen.has(each));
    const [largest] = largestOf(holdingsOf(others, 'instances'));
    for (const next of inOrder(others.filter(({ namespace }) => namespace === largest)).slice(0, 1))
      chosen.add(next);
  }
  return [...chosen];
}

function overItsShare<T extends Occupant>(
  occupants: readonly T[],
  claimant: Claimant,
  { unit, most }: Limit,
) {
  const holdings = holdingsOf(occupants, unit);
  const own = holdings.get(claimant.namespace) ?? 0;
  const share = most / holdings.set(claimant.namespace, own).size;
  const [largest, held] = largestOf(holdings);
  const after = own + claimant[unit];
  // The claimant must end up with less than the other had, or the two would take the room in turns.
  if (held <= Math.max(share, after) || (own > 0 && after > share)) return undefined;
  return inOrder(occupants.filter(({ namespace }) => namespace === largest))[0];
}
