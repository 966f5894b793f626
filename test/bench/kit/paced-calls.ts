import { quantile, timed } from './report.ts';

type Work = () => Promise<unknown>;

/** Calls start at a fixed pace, so that a stall counts for every call that it holds up. */
export async function timesWhile(call: Work, work: Work): Promise<number[]> {
  const calls: Array<Promise<number>> = [];
  const pace = setInterval(() => calls.push(timed(call)), 2);
  await work().finally(() => clearInterval(pace));
  return Promise.all(calls);
}

export const p99While = async (call: Work, work: Work) => quantile(await timesWhile(call, work), 0.99);
export const slowestWhile = async (call: Work, work: Work) => quantile(await timesWhile(call, work), 1);
