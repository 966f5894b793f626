// The order of one tenant's steps. What is new comes first and deletions last, so that a failure half way leaves the
// old things serving. A step is brought forward only for one that waits for it, or that needs its room in the quota.
import { parseQuantity } from '../cluster/quantity.ts';
import { amountInWords, countedResources } from '../cluster/quota-words.ts';
import { type Item, inWords, keyOf, type Move, type Room } from './item.ts';
import { type ContentKind, contentKinds } from './steps.ts';
import type { TenantComparison } from './tenant-comparison.ts';

export type Counted = keyof Room;

/** How much of a counted resource the tenant has, and the most that it will be allowed. */
export type Levels = ReadonlyMap<Counted, { readonly used: number; readonly limit: string }>;

const referredFirst = Object.keys(contentKinds) as ContentKind[];
const isRemoval = (item: Item): boolean => item.usedBy !== undefined;

function rankOf(item: Item): number {
  const rank = referredFirst.indexOf(item.kind);
  if (!isRemoval(item)) return rank;
  // Another tenant may be waiting for the name.
  return item.kind === 'DOMAIN' ? -1 : 2 * referredFirst.length - rank;
}

/** The things that have steps, in their usual order. One that a prune would take from under another is kept. */
export function itemsToChange(tenant: TenantComparison): Item[] {
  const items = [...tenant.items.values()].filter(({ moves }) => moves.length > 0);
  const going = new Set(items.filter(isRemoval).map(keyOf));
  const listed = (key: string): boolean => tenant.items.get(key)?.isListed === true;
  for (let before = -1; before !== going.size; ) {
    before = going.size;
    for (const item of items.filter((each) => going.has(keyOf(each)))) {
      const user = item.usedBy?.find((ref) => !going.has(keyOf(ref)) && !listed(keyOf(ref)));
      if (!user) continue;
      going.delete(keyOf(item));
      item.remark(`The ${inWords(item)} is kept, since the ${inWords(user)} uses it.`);
    }
  }
  for (const item of items.filter((each) => each.isListed)) {
    const kept = item.awaited.find((ref) => tenant.items.get(keyOf(ref))?.usedBy && !going.has(keyOf(ref)));
    if (kept) item.problem('CONFLICT', `It needs the route of the ${inWords(kept)}, which is still in use.`);
  }
  return items
    .filter((item) => !isRemoval(item) || going.has(keyOf(item)))
    .sort((a, b) => rankOf(a) - rankOf(b));
}

/** Puts steps in order, and notes a problem for each that no order has room for. */
export class Sequence {
  readonly moves: Move[] = [];
  readonly #items: ReadonlyMap<string, Item>;
  readonly #levels: Levels;
  readonly #added = new Map<Counted, number>();
  readonly #placed = new Set<Item>();
  /** Those that are waiting for the one that is being placed. */
  readonly #waiting = new Set<Item>();
  /** For each resource, the things that give some of it back and have not been brought forward yet. */
  readonly #freeing = new Map<Counted, Set<Item>>();

  constructor(items: readonly Item[], levels: Levels) {
    this.#items = new Map(items.map((item) => [keyOf(item), item]));
    this.#levels = levels;
    for (const name of levels.keys())
      this.#freeing.set(
        name,
        new Set(items.filter(({ moves }) => moves.some(({ room }) => (room[name] ?? 0) < 0))),
      );
  }

  place(item: Item): void {
    if (this.#placed.has(item)) return;
    this.#waiting.add(item);
    for (const other of this.#awaitedBy(item)) {
      if (!this.#waiting.has(other)) this.place(other);
      else if (!isRemoval(item) || !isRemoval(other)) {
        const message = `The ${inWords(item)} and the ${inWords(other)} each need the other to change first.`;
        item.problem('CONFLICT', `${message} Make the change in two applies.`);
      }
    }
    for (const move of item.moves) {
      for (const [name, more] of Object.entries(move.room) as Array<[Counted, number]>)
        this.#take(item, name, more);
      this.moves.push(move);
    }
    this.#waiting.delete(item);
    this.#placed.add(item);
  }

  #awaitedBy(item: Item): Item[] {
    return item.awaited.flatMap((ref) => this.#items.get(keyOf(ref)) ?? []).filter((other) => other !== item);
  }

  #take(item: Item, name: Counted, more: number): void {
    const level = this.#levels.get(name);
    if (!level) return;
    const most = parseQuantity(level.limit) ?? Number.POSITIVE_INFINITY;
    const isOver = (): boolean => more > 0 && level.used + (this.#added.get(name) ?? 0) + more > most;
    const freeing = this.#freeing.get(name) ?? new Set();
    for (const other of freeing) {
      if (!isOver()) break;
      if (this.#waitsForPresent(other)) continue;
      freeing.delete(other);
      this.place(other);
    }
    if (isOver()) {
      const quota = amountInWords(countedResources[name], level.limit);
      item.problem('QUOTA_EXCEEDED', `The tenant's quota of ${quota} has no room for the ${inWords(item)}.`);
    }
    this.#added.set(name, (this.#added.get(name) ?? 0) + more);
  }

  /** Whether it can only follow one of those that are waiting. */
  #waitsForPresent(item: Item, seen = new Set<Item>()): boolean {
    if (this.#waiting.has(item)) return true;
    if (this.#placed.has(item) || seen.has(item)) return false;
    seen.add(item);
    return this.#awaitedBy(item).some((other) => this.#waitsForPresent(other, seen));
  }
}
