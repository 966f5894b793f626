const decimal = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const binary = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const syntax = /^\+?(\d+\.?\d*|\.\d+)([eE][+-]?\d+|[KMGTPE]i|[numkMGTPE])?$/;

/** The value of a non-negative Kubernetes quantity, such as `250m` or `2Gi`. */
export function parseQuantity(text: string): number | undefined {
  const [, digits, suffix = ''] = syntax.exec(text) ?? [];
  if (digits === undefined) return undefined;
  let value: number;
  if (binary.includes(suffix)) value = Number(digits) * 1024 ** (binary.indexOf(suffix) + 1);
  else if (decimal.includes(suffix)) value = Number(`${digits}e${3 * (decimal.indexOf(suffix) - 3)}`);
  else value = Number(digits + suffix);
  return value < 2 ** 63 ? value : undefined;
}

/** The API server respells quantities (`1000m` becomes `1`) and rounds them up to a thousandth. */
export function sameQuantity(a: string, b: string): boolean {
  const [first, second] = [parseQuantity(a), parseQuantity(b)];
  return first !== undefined && second !== undefined && Math.abs(first - second) < 0.000_999_9;
}
