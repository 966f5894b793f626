import { expect, onTestFinished } from 'vitest';
import { startBuiltServer } from '../../support/built-server.ts';
import { Scrape, withMetrics } from '../../support/metrics.ts';

/** The objects of each kind that outlive a garbage collection, and the bytes of the heap and of buffers. */
export type Census = Record<'sockets' | 'timers' | 'signals' | 'bytes', number>;

export type ObservedServer = Awaited<ReturnType<typeof startObservedServer>>;

const command = [
  '--expose-gc',
  '--import',
  './test/faults/support/census-probe.mjs',
  'dist/main.js',
  'serve',
];

/** The built server, with ways to look inside. The test fails if it ends, or logs a fault of its own. */
export async function startObservedServer(settings: Record<string, string> = {}) {
  const server = await startBuiltServer({ ...withMetrics, ...settings }, command);
  const metricsUrl = /"metrics":"(.*?)"/.exec(server.stderr)[1];
  onTestFinished(() => {
    const faults = server.stderr
      .split('\n')
      .filter((line) => /^[^{]|"level":("error"|"fatal"|[56]0)/.test(line));
    expect({ faults, exitCode: server.child.exitCode }).toEqual({ faults: [], exitCode: null });
  });

  async function census(): Promise<Census> {
    const from = server.stdout.length;
    const answer = () => /^census (.*)\n/m.exec(server.stdout.slice(from))?.[1];
    server.child.kill('SIGUSR2');
    await expect.poll(answer).toBeDefined();
    return JSON.parse(answer());
  }

  /** The bytes in use, once the work under way has ended and they no longer change. */
  async function settledBytes(): Promise<number> {
    const readings: number[] = [];
    const spread = async () => {
      readings.unshift((await census()).bytes);
      const latest = readings.slice(0, 3);
      return latest.length < 3 ? Number.POSITIVE_INFINITY : Math.max(...latest) - Math.min(...latest);
    };
    await expect.poll(spread, { timeout: 120_000 }).toBeLessThan(100_000);
    return readings[0];
  }

  async function metric(name: string, labels?: Record<string, string>): Promise<number> {
    return new Scrape(await (await fetch(`${metricsUrl}/metrics`)).text()).sum(name, labels) ?? 0;
  }

  return Object.assign(server, { census, settledBytes, metric });
}
