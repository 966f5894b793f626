// Collects samples, and prints each case beside its limit.
export interface Bench {
  /** The quick form has fewer rounds, and a tenth of the sizes where a case says so. */
  quick: boolean;
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * values.length) - 1)];
}

export const median = (values: number[]): number => quantile(values, 0.5);

/** Runs the sides in turn, each round in the opposite order, so that neither always has the warmer machine. */
export async function interleaved<T>(rounds: number, ...sides: Array<() => Promise<T>>): Promise<T[][]> {
  const samples: T[][] = sides.map(() => []);
  for (let round = 0; round < rounds; round++) {
    const order = [...sides.keys()];
    for (const side of round % 2 ? order.reverse() : order) samples[side].push(await sides[side]());
  }
  return samples;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Calls `work` with each number below `count`, so many at a time. */
export async function repeated(count: number, atOnce: number, work: (index: number) => Promise<unknown>) {
  let next = 0;
  await Promise.all(
    Array.from({ length: atOnce }, async () => {
      while (next < count) await work(next++);
    }),
  );
}

const shown = (value: number): string => Number(value.toPrecision(3)).toLocaleString('en');

/** The median, and the range of the middle half. */
function summary(samples: number[], unit: string): string {
  const spread = `${shown(quantile(samples, 0.25))}–${shown(quantile(samples, 0.75))}`;
  return `${shown(median(samples))} ${unit}${samples.length > 1 ? ` (${spread})` : ''}`;
}

export const tableHead = '| Case | Tenantry | Beside | Ratio | Target |\n|---|---|---|---|---|';

const verdict = (value: number, most: number): string => (value <= most ? '' : ', **missed**');

export function compare(
  name: string,
  unit: string,
  [ours, peer]: number[][],
  peerName: string,
  most?: number,
) {
  const ratio = median(ours) === median(peer) ? 1 : median(ours) / median(peer);
  const target = most === undefined ? '' : `≤ ${most}×${verdict(ratio, most)}`;
  console.log(
    `| ${name} | ${summary(ours, unit)} | ${peerName}: ${summary(peer, unit)} | ${shown(ratio)}× | ${target} |`,
  );
}

export function bound(name: string, unit: string, samples: number[], most: number) {
  console.log(
    `| ${name} | ${summary(samples, unit)} | | | ≤ ${most} ${unit}${verdict(median(samples), most)} |`,
  );
}
