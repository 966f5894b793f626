const none: ReadonlySet<never> = new Set();

/** A set for each key. A key whose set is empty takes no memory. */
export class SetMap<Key, Member> {
  readonly #sets = new Map<Key, Set<Member>>();

  get(key: Key): ReadonlySet<Member> {
    return this.#sets.get(key) ?? none;
  }

  add(key: Key, member: Member): void {
    this.#sets.set(key, (this.#sets.get(key) ?? new Set<Member>()).add(member));
  }

  delete(key: Key, member: Member): void {
    const set = this.#sets.get(key);
    if (set?.delete(member) && set.size === 0) this.#sets.delete(key);
  }
}
