import { spawnSync } from 'node:child_process';
import type { Needs } from './needs.ts';
import type { TestServer } from './server.ts';

export const withMetrics = { TENANTRY_METRICS_PORT: '0' };
export const needsPromtool: Needs = { promtool: ['promtool', '--version'] };

type Labels = Record<string, string>;

/** What one scrape returned. */
export class Scrape {
  readonly #samples: Array<{ name: string; labels: Labels; value: number }>;

  constructor(readonly text: string) {
    this.#samples = [...text.matchAll(/^(\w+)(?:\{(.*)\})? (\S+)$/gm)].map(([, name, pairs = '', value]) => ({
      name,
      labels: Object.fromEntries([...pairs.matchAll(/(\w+)="(.*?)"(?:,|$)/g)].map((pair) => pair.slice(1))),
      value: Number(value),
    }));
  }

  /** The samples of a metric that have at least these labels. */
  all(name: string, labels: Labels = {}) {
    const fits = (given: Labels) => Object.entries(labels).every(([key, value]) => given[key] === value);
    return this.#samples.filter((sample) => sample.name === name && fits(sample.labels));
  }

  /** Their sum, or undefined if there are none. */
  sum(name: string, labels?: Labels): number | undefined {
    const samples = this.all(name, labels);
    return samples.length === 0 ? undefined : samples.reduce((sum, { value }) => sum + value, 0);
  }
}

export async function scrape(server: TestServer): Promise<Scrape> {
  return new Scrape(await (await fetch(`${server.app.urls.metrics}/metrics`)).text());
}

/** What promtool objects to, or nothing. */
export function promtoolComplaints(args: string[], input?: string): string {
  const { status, stdout, stderr } = spawnSync('promtool', args, { input, encoding: 'utf8' });
  return status === 0 ? '' : `exit ${status}: ${stdout}${stderr}`;
}
