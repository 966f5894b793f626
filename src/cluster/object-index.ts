/** The keys under which an object is found. They may depend on nothing but the object. */
export type KeysOf<T> = (object: T) => readonly string[];

/** The objects of one namespace, by such keys. */
export class ObjectIndex<T> {
  readonly #keysOf: KeysOf<T>;
  /** Nearly every key has one object, for which an array is a third of a set's size. */
  readonly #byKey = new Map<string, [T] | Set<T>>();

  constructor(keysOf: KeysOf<T>, objects: Iterable<T>) {
    this.#keysOf = keysOf;
    for (const object of objects) this.add(object);
  }

  at(key: string): Iterable<T> {
    return this.#byKey.get(key) ?? [];
  }

  add(object: T): void {
    for (const key of this.#keysOf(object)) {
      const held = this.#byKey.get(key);
      if (held instanceof Set) held.add(object);
      else this.#byKey.set(key, held ? new Set([...held, object]) : [object]);
    }
  }

  delete(object: T): void {
    for (const key of this.#keysOf(object)) {
      const held = this.#byKey.get(key);
      if (held instanceof Set) held.delete(object);
      if (!(held instanceof Set) || held.size === 0) this.#byKey.delete(key);
    }
  }
}
