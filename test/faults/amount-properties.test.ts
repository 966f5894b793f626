// Times to live and Kubernetes quantities.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseQuantity, sameQuantity } from '../../src/cluster/quantity.ts';
import { parseTtl } from '../../src/functions/ttl.ts';
import { fractionUsed } from '../../src/web/limits/quantity.ts';
import { check, textOf } from './support/properties.ts';

test('a ttl is what the calendar makes of it, from a minute up to 36,500 days', () => {
  const calendar = {
    m: (count: number) => Date.UTC(1970, 0, 1, 0, count),
    h: (count: number) => Date.UTC(1970, 0, 1, count),
    d: (count: number) => Date.UTC(1970, 0, 1 + count),
  };
  const nearLimit = fc
    .tuple(fc.constantFrom(1, 24, 1440), fc.nat(2))
    .map(([each, by]) => 36_500 * each + by - 1);
  const counts = fc.oneof(fc.nat(100), nearLimit, fc.maxSafeNat());
  check(
    fc.property(counts, fc.constantFrom('m', 'h', 'd'), textOf(['0'], 2), (count, unit, zeros) => {
      const ms = calendar[unit](count);
      expect(parseTtl(` ${zeros}${count}${unit}\n`)).toBe(
        ms > 0 && ms <= calendar.d(36_500) ? ms : undefined,
      );
    }),
  );
});

test('a ttl or a quantity with anything foreign in it is refused, not read in part', () => {
  const foreign = fc.constantFrom(',', '_', 'x', 's', '٣', '１', '\0', '..', '--', '1 1', '1\n1', 'Infinity');
  check(
    fc.property(
      fc.nat(),
      fc.constantFrom('m', 'h', 'd', 'Gi', 'e3', ''),
      fc.nat(12),
      foreign,
      (count, unit, at, extra) => {
        const good = `${count}${unit}`;
        const text = good.slice(0, at) + extra + good.slice(at);
        expect([parseTtl(text), parseQuantity(text)]).toEqual([undefined, undefined]);
      },
    ),
  );
});

/** In units of 10^-18, in which every quantity here is a whole number. */
const one = 10n ** 18n;
const factors = {
  n: one / 1_000_000_000n,
  u: one / 1_000_000n,
  m: one / 1000n,
  '': one,
  k: one * 1000n,
  M: one * 1_000_000n,
  G: one * 1_000_000_000n,
  T: one * 1_000_000_000_000n,
  P: one * 1_000_000_000_000_000n,
  E: one * one,
  Ki: one << 10n,
  Mi: one << 20n,
  Gi: one << 30n,
  Ti: one << 40n,
  Pi: one << 50n,
  Ei: one << 60n,
  e2: one * 100n,
  'E+3': one * 1000n,
  'e-4': one / 10_000n,
};
const quantity = fc
  .tuple(fc.constantFrom('', '+'), fc.nat(99_999), fc.nat(5), fc.constantFrom(...Object.keys(factors)))
  .map(([sign, digits, decimals, suffix]) => {
    const padded = String(digits).padStart(decimals, '0');
    const number = decimals > 0 ? `${padded.slice(0, -decimals)}.${padded.slice(-decimals)}` : padded;
    return {
      text: sign + number + suffix,
      exact: (BigInt(digits) * factors[suffix]) / 10n ** BigInt(decimals),
    };
  });
const fits = ({ exact }) => exact < one << 63n;

test('a quantity is the number nearest to its exact value, if that fits in 63 bits', () => {
  check(
    fc.property(quantity, (given) => {
      expect(parseQuantity(given.text)).toBe(fits(given) ? Number(`${given.exact}e-18`) : undefined);
    }),
  );
});

test('a quantity is the same as what the API server rounds it up to, and as no neighbour of that', () => {
  check(
    fc.property(quantity.filter(fits), ({ text, exact }) => {
      const stored = (exact + factors.m - 1n) / factors.m;
      const verdicts = [stored - 1n, stored, stored + 1n].map((each) => sameQuantity(text, `${each}m`));
      expect(verdicts).toEqual([false, true, false]);
    }),
  );
});

test("the dashboard's share of a quota is the exact one", () => {
  const limits = quantity.filter(({ exact }) => exact > 0n);
  check(
    fc.property(quantity, limits, (used, limit) => {
      const millionths = Number((used.exact * 1_000_000n) / limit.exact);
      expect(fractionUsed(used.text, limit.text)).toBeCloseTo(Math.min(1, millionths / 1e6), 5);
    }),
  );
});
