/** Each bin is this much wider than the one before, so a quantile is off by 2.5% at most. */
const growth = 1.05;
const logGrowth = Math.log(growth);
const smallest = 0.01;

/** Counts positive values in bins of growing width. Its size follows their range, and not their number. */
export class Histogram {
  readonly #bins = new Map<number, number>();
  #count = 0;

  add(value: number): void {
    this.#addTo(Math.round(Math.log(Math.max(value, smallest)) / logGrowth), 1);
  }

  merge(other: Histogram): void {
    for (const [bin, count] of other.#bins) this.#addTo(bin, count);
  }

  /** It is stored, so the meaning of a bin must never change. */
  encode(): string {
    return JSON.stringify([...this.#bins]);
  }

  mergeEncoded(text: string): void {
    for (const [bin, count] of JSON.parse(text) as Array<[number, number]>) this.#addTo(bin, count);
  }

  /** The least value that this share of all are at or below. */
  quantile(share: number): number | undefined {
    let remaining = Math.ceil(share * this.#count);
    for (const [bin, count] of [...this.#bins].sort(([a], [b]) => a - b)) {
      remaining -= count;
      if (remaining <= 0) return Number((growth ** bin).toPrecision(4));
    }
    return undefined;
  }

  #addTo(bin: number, count: number): void {
    this.#bins.set(bin, (this.#bins.get(bin) ?? 0) + count);
    this.#count += count;
  }
}
