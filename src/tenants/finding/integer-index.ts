import type { Comparison } from '../../cluster/label-selector.ts';
import { Bitmap } from '../../lib/bitmap.ts';

/**
 * A whole number for each slot, kept as one bitmap for each binary digit. A comparison then takes a set
 * operation for each digit, however many different numbers there are.
 */
export class IntegerIndex {
  readonly #all = new Bitmap();
  /** The slots whose number has a one there, from the lowest digit. */
  readonly #digits: Bitmap[] = [];

  add(slot: number, integer: bigint): void {
    this.#all.add(slot);
    for (let place = 0, rest = integer; rest > 0n; place++, rest >>= 1n) {
      this.#digits[place] ??= new Bitmap();
      if (rest & 1n) this.#digits[place]?.add(slot);
    }
  }

  delete(slot: number): void {
    for (const slots of [this.#all, ...this.#digits]) slots.delete(slot);
  }

  meeting({ operator, bound }: Comparison): Bitmap {
    if (operator === '>') return this.#above(bound);
    if (bound === 0n) return new Bitmap();
    const below = this.#all.copy();
    below.subtract(this.#above(bound - 1n));
    return below;
  }

  #above(bound: bigint): Bitmap {
    // After each step it has those that are above the bound if only the digits so far count.
    const above = new Bitmap();
    let rest = bound;
    for (const ones of this.#digits) {
      if (rest & 1n) above.intersect(ones);
      else above.unite(ones);
      rest >>= 1n;
    }
    return rest > 0n ? new Bitmap() : above;
  }
}
