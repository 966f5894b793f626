import { quantile, timed } from './report.ts';

/** Calls start at a fixed pace, so that a stall counts for every call that it holds up. */
export async function p99While(call: () => Promise<unknown>, work: () => Promise<unknown>): Promise<number> {
  const calls: Array<Promise<number>> = [];
  const pace = setInterval(() => calls.push(timed(call)), 2);
  await work().finally(() => clearInterval(pace));
  return quantile(await Promise.all(calls), 0.99);
}
