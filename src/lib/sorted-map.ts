/** A map that can also be read in key order from any point, for paging without a sort or a scan. */
export class SortedMap<V> {
  readonly #values = new Map<string, V>();
  readonly #keys: string[] = [];

  get(key: string): V | undefined {
    return this.#values.get(key);
  }

  set(key: string, value: V): void {
    if (!this.#values.has(key)) this.#keys.splice(this.#indexAfter(key), 0, key);
    this.#values.set(key, value);
  }

  delete(key: string): void {
    if (this.#values.delete(key)) this.#keys.splice(this.#indexAfter(key) - 1, 1);
  }

  /** The values whose keys sort after `key`, in order. Consume it before the map changes. */
  *valuesAfter(key = ''): Generator<V> {
    for (let index = this.#indexAfter(key); index < this.#keys.length; index++) {
      yield this.#values.get(this.#keys[index] as string) as V;
    }
  }

  #indexAfter(key: string): number {
    let low = 0;
    let high = this.#keys.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#keys[middle] as string) <= key) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
