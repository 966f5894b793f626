/** A row of a list whose keys are distinct once it is saved, such as a variable or a label. */
export interface Entry {
  readonly key: string;
  readonly value: string;
}

type Item = string | Entry;

export type FieldValue = string | boolean | readonly string[] | readonly Entry[];

const keyOf = (item: Item): string => (typeof item === 'string' ? item : item.key);
const contentOf = (item: Item): string => (typeof item === 'string' ? '' : item.value);
const byKey = (items: readonly Item[]) => new Map(items.map((item) => [keyOf(item), contentOf(item)]));

/** The order of a list does not count. */
export function isSame(a: FieldValue, b: FieldValue): boolean {
  if (typeof a !== 'object' || typeof b !== 'object') return a === b;
  const [left, right] = [byKey(a), byKey(b)];
  return (
    a.length === b.length &&
    left.size === right.size &&
    [...left].every(([key, content]) => right.get(key) === content)
  );
}

export interface Merged {
  readonly value: FieldValue;
  /** Both changed the same thing, in different ways. `value` then has the user's version of it. */
  readonly conflict: boolean;
}

/** Joins the user's edit of `basis` with what is stored now. Lists are joined item by item. */
export function merge(basis: FieldValue, mine: FieldValue, theirs: FieldValue): Merged {
  if (typeof basis !== 'object' || typeof mine !== 'object' || typeof theirs !== 'object')
    return { value: mine, conflict: theirs !== basis && theirs !== mine };

  const [before, edited, stored] = [byKey(basis), byKey(mine), byKey(theirs)];
  const changedIn = (version: Map<string, string>, key: string) => version.get(key) !== before.get(key);
  const changedByThem = [...new Set([...before.keys(), ...stored.keys()])].filter((key) =>
    changedIn(stored, key),
  );
  const adopted = new Set(changedByThem.filter((key) => !changedIn(edited, key)));
  const theirItems = new Map<string, Item>(theirs.map((item) => [keyOf(item), item]));
  const added = [...adopted].filter((key) => !edited.has(key));
  const items = [
    ...mine.flatMap<Item>((item) => (adopted.has(keyOf(item)) ? (theirItems.get(keyOf(item)) ?? []) : item)),
    ...added.flatMap((key) => theirItems.get(key) ?? []),
  ];
  return {
    value: items as FieldValue,
    conflict: changedByThem.some((key) => !adopted.has(key) && edited.get(key) !== stored.get(key)),
  };
}

/** For an API that takes changes by key: what to set and what to remove, so that `stored` becomes `edited`. */
export function changedEntries(
  stored: readonly Entry[],
  edited: readonly Entry[],
): { set: Entry[]; removed: string[] } {
  const [before, after] = [byKey(stored), byKey(edited)];
  return {
    set: edited.filter(({ key, value }) => before.get(key) !== value),
    removed: [...before.keys()].filter((key) => !after.has(key)),
  };
}
