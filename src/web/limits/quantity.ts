const factors: Record<string, number> = {
  n: 1e-9,
  u: 1e-6,
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  P: 1e15,
  E: 1e18,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
  Pi: 2 ** 50,
  Ei: 2 ** 60,
};

function amountOf(quantity: string): number {
  const suffix = /[a-z]*$/i.exec(quantity)?.[0] ?? '';
  return Number(quantity.slice(0, quantity.length - suffix.length)) * (factors[suffix] ?? 1);
}

/** How much of a limit is used, from 0 to 1. Both are Kubernetes quantities, such as `500m` or `2Gi`. */
export function fractionUsed(used: string, limit: string): number {
  return amountOf(limit) > 0 ? Math.min(1, amountOf(used) / amountOf(limit)) : 1;
}
