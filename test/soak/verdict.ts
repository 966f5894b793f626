import { median } from '../bench/kit/report.ts';

export const fewestSamples = 9;

/**
 * A measure has levelled off if the median of its last third is no more than the allowance above that of its
 * first. Medians pass over a sample that caught a process on its way out, while any steady growth shows.
 */
export function judge(samples: number[], allowance: number) {
  if (samples.length < fewestSamples) throw new Error(`${samples.length} samples are too few to judge.`);
  const size = Math.floor(samples.length / 3);
  const thirds = [samples.slice(0, size), samples.slice(size, -size), samples.slice(-size)].map(median);
  const growth = thirds[2] - thirds[0];
  return { thirds, growth, level: growth <= allowance };
}
