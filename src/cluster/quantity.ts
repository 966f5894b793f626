const decimal = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const binary = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const syntax = /^\+?(\d+\.?\d*|\.\d+)([eE][+-]?\d+|[KMGTPE]i|[numkMGTPE])?$/;

/** A quantity as `digits` × 10 ** `tens` × 2 ** `twos`. */
function partsOf(text: string): { digits: string; tens: number; twos: number } | undefined {
  const [, number, suffix = ''] = syntax.exec(text) ?? [];
  if (number === undefined) return undefined;
  const [whole, fraction = ''] = number.split('.');
  const twos = 10 * (binary.indexOf(suffix) + 1);
  let tens = -fraction.length;
  if (decimal.includes(suffix)) tens += 3 * (decimal.indexOf(suffix) - 3);
  else if (twos === 0) tens += Number(suffix.slice(1));
  return { digits: whole + fraction, tens, twos };
}

/** The value of a non-negative Kubernetes quantity, such as `250m` or `2Gi`. */
export function parseQuantity(text: string): number | undefined {
  const parts = partsOf(text);
  const value = parts ? Number(`${parts.digits}e${parts.tens}`) * 2 ** parts.twos : Number.NaN;
  return value < 2 ** 63 ? value : undefined;
}

/** The API server respells quantities (`1000m` becomes `1`) and rounds them up to a thousandth. */
export function sameQuantity(a: string, b: string): boolean {
  const first = thousandthsIn(a);
  return first !== undefined && first === thousandthsIn(b);
}

/** Rounded up, and exact: floating point cannot tell the thousandths of a large quantity apart. */
function thousandthsIn(text: string): bigint | undefined {
  const [parts, value] = [partsOf(text), parseQuantity(text)];
  if (!parts || value === undefined) return undefined;
  // Only such a quantity can have an exponent too large to work with.
  if (value === 0) return 0n;
  const scaled = BigInt(parts.digits) << BigInt(parts.twos);
  const shift = BigInt(parts.tens + 3);
  return shift >= 0n ? scaled * 10n ** shift : (scaled - 1n) / 10n ** -shift + 1n;
}
