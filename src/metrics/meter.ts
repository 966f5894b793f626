import { Counter, Gauge, Histogram, type Metric, Registry } from 'prom-client';
import { type Clock, every } from '../lib/clock.ts';
import type { Basics, Module } from '../lib/index.ts';
import { Summary, windowMs } from './summary.ts';

export type Labels<Name extends string> = Record<Name, string>;
/** The values of one metric as they are now. Those with equal labels add up. */
type Reading<Name extends string> = () => Iterable<readonly [labels: Labels<Name>, value: number]>;

/** A slow store must not cost a scrape. What it answers later is in the next one. */
export const scrapePatienceMs = 1000;

/** From a part that has nothing to do, to a build or a retry that takes minutes. */
const secondsBuckets = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];

/** Declares the metrics of one server, in a registry of its own. */
export class Meter implements Module {
  readonly registry = new Registry();
  readonly #clock: Clock;
  readonly #summaries: Array<Pick<Summary<string>, 'rotate'>> = [];

  constructor({ clock }: Basics) {
    this.#clock = clock;
  }

  run(signal: AbortSignal): void {
    every(this.#clock, windowMs, signal, () => {
      for (const summary of this.#summaries) summary.rotate();
    });
  }

  counter<Name extends string>(name: string, help: string, labelNames: readonly Name[]): Counter<Name> {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  gauge<Name extends string>(name: string, help: string, labelNames: readonly Name[]): Gauge<Name> {
    return new Gauge({ name, help, labelNames, registers: [this.registry] });
  }

  histogram<Name extends string>(name: string, help: string, labelNames: readonly Name[]): Histogram<Name> {
    return new Histogram({ name, help, labelNames, buckets: secondsBuckets, registers: [this.registry] });
  }

  summary<Name extends string>(name: string, help: string, labelNames: readonly Name[]): Summary<Name> {
    const summary = new Summary(name, help, labelNames);
    this.#summaries.push(summary);
    // A registry uses only `name` and `get`, but its type admits only prom-client's own classes.
    this.registry.registerMetric(summary as unknown as Metric);
    return summary;
  }

  /** Read afresh at each scrape, so a series lasts only as long as what it describes. */
  readGauge<Name extends string>(
    name: string,
    help: string,
    labelNames: readonly Name[],
    read: Reading<Name>,
  ): void {
    new Gauge({ name, help, labelNames, registers: [this.registry], collect: refilling(read) });
  }

  /** Like `readGauge`, for a total that is kept elsewhere. */
  readCounter<Name extends string>(
    name: string,
    help: string,
    labelNames: readonly Name[],
    read: Reading<Name>,
  ): void {
    new Counter({ name, help, labelNames, registers: [this.registry], collect: refilling(read) });
  }
}

function refilling<Name extends string>(read: Reading<Name>) {
  return function (this: { reset(): void; inc(labels: Labels<Name>, value: number): void }): void {
    this.reset();
    for (const [labels, value] of read()) this.inc(labels, value);
  };
}
