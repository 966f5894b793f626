/** The same seed makes the same choices. Set another to explore, or that of a failed run to repeat it. */
export const seed = Number(process.env.TENANTRY_FAULT_SEED ?? 1);

/** A count or a duration, which the short form cuts down. */
export const sized = (full: number, short: number): number =>
  process.env.TENANTRY_FAULTS === 'short' ? short : full;

/** Numbers from 0 up to 1, by the Park-Miller generator. */
export function seededRandom(): () => number {
  const modulus = 2 ** 31 - 1;
  let state = (Math.abs(seed) * 7919) % modulus || 1;
  return () => {
    state = (state * 48_271) % modulus;
    return state / modulus;
  };
}
