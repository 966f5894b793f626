import { Histogram } from '../lib/histogram.ts';

interface Series {
  readonly labels: Readonly<Record<string, string>>;
  count: number;
  sum: number;
  /** In milliseconds: the values of this window, and of the one before. */
  current: Histogram;
  previous: Histogram;
}

const quantiles = [0.5, 0.9, 0.99];
export const windowMs = 5 * 60_000;

/**
 * A Prometheus summary of seconds, with Fission's quantiles over the last five to ten minutes. It stands in
 * for prom-client's, whose t-digests are too slow to update on every call.
 */
export class Summary<Name extends string> {
  readonly name: string;
  readonly #help: string;
  readonly #labelNames: readonly Name[];
  readonly #series = new Map<string, Series>();

  constructor(name: string, help: string, labelNames: readonly Name[]) {
    this.name = name;
    this.#help = help;
    this.#labelNames = labelNames;
  }

  /** Call it at the end of each window. */
  rotate(): void {
    for (const series of this.#series.values())
      [series.previous, series.current] = [series.current, new Histogram()];
  }

  observe(labels: Record<Name, string>, seconds: number): void {
    const key = this.#keyOf(labels);
    const series = this.#series.get(key) ?? {
      labels,
      count: 0,
      sum: 0,
      current: new Histogram(),
      previous: new Histogram(),
    };
    this.#series.set(key, series);
    series.count++;
    series.sum += seconds;
    series.current.add(seconds * 1000);
  }

  remove(labels: Record<Name, string>): void {
    this.#series.delete(this.#keyOf(labels));
  }

  /** What a registry asks of a metric at each scrape. */
  get() {
    const values = [...this.#series.values()].flatMap(({ labels, count, sum, current, previous }) => {
      const recent = new Histogram();
      recent.merge(current);
      recent.merge(previous);
      return [
        ...quantiles.map((quantile) => ({
          labels: { ...labels, quantile },
          value: (recent.quantile(quantile) ?? Number.NaN) / 1000,
        })),
        { metricName: `${this.name}_sum`, labels, value: sum },
        { metricName: `${this.name}_count`, labels, value: count },
      ];
    });
    return { name: this.name, help: this.#help, type: 'summary', values };
  }

  #keyOf(labels: Record<Name, string>): string {
    return this.#labelNames.map((name) => labels[name]).join('\0');
  }
}
