// Each record has a small number, its slot. A filter is worked out on bitmaps of slots, which also gives its
// count, and a page is read by testing those bits along a sorted list. Neither looks at a record that fails.
import type { Requirement } from '../../cluster/label-selector.ts';
import { Bitmap } from '../../lib/bitmap.ts';
import type { NamespaceRecord } from '../record.ts';
import { FacetIndex } from './facet-index.ts';
import type { Filter } from './filter.ts';
import { type OrderField, orderings, type Range, SortedSlots } from './order.ts';
import { searchTextOf } from './search-text.ts';
import { TextIndex } from './text-index.ts';
import { builtInFacets, facetOf } from './traits.ts';

/** The records that passed a filter when it was made. Read it before any record changes. */
export interface Selection {
  /** How many there are, or how many of them have the values that a requirement names. */
  count(having?: Requirement): number;
  read(field: OrderField, range: Range, limit: number): NamespaceRecord[];
}

export const everything: Range = { from: undefined, to: undefined, falling: false };

/** Sorting one record takes about as long as so many steps along a sorted list. */
const stepsPerSort = 200;

/** Records by name, and by all that they can be filtered and sorted by. */
export class RecordIndex {
  readonly #slots = new Map<string, number>();
  readonly #records: Array<NamespaceRecord | undefined> = [];
  readonly #freeSlots: number[] = [];
  readonly #all = new Bitmap();
  readonly #facets = new FacetIndex();
  readonly #texts = new TextIndex();
  readonly #recordAt = (slot: number): NamespaceRecord => this.#records[slot] as NamespaceRecord;
  readonly #orders = new Map(
    (Object.keys(orderings) as OrderField[]).map((field) => [field, new SortedSlots(field, this.#recordAt)]),
  );

  constructor(records: Iterable<NamespaceRecord> = []) {
    for (const record of records) this.set(record);
  }

  get(name: string): NamespaceRecord | undefined {
    const slot = this.#slots.get(name);
    return slot === undefined ? undefined : this.#records[slot];
  }

  /** In order of name. Consume it before a record comes or goes. */
  after(name = ''): Iterable<NamespaceRecord> {
    return this.#orderBy('NAME').after({ value: name, name });
  }

  set(record: NamespaceRecord): void {
    const slot = this.#slots.get(record.name) ?? this.#freeSlots.pop() ?? this.#records.length;
    this.#slots.set(record.name, slot);
    this.#all.add(slot);
    this.#replace(slot, record);
  }

  delete(name: string): void {
    const slot = this.#slots.get(name);
    if (slot === undefined) return;
    this.#replace(slot, undefined);
    this.#all.delete(slot);
    this.#slots.delete(name);
    this.#freeSlots.push(slot);
  }

  select({ requirements, search }: Filter): Selection {
    const slots = this.#all.copy();
    for (const requirement of requirements) {
      if (requirement.negated) slots.subtract(this.#facets.having(requirement));
      else slots.intersect(this.#facets.having(requirement));
    }
    // A page checks only the texts that it comes upon. A count needs them all checked.
    let unchecked = search !== '';
    if (unchecked) this.#texts.narrow(slots, search);
    const hasText = (slot: number): boolean => !unchecked || this.#texts.matches(slot, search);
    return {
      count: (having) => {
        if (unchecked) this.#texts.check(slots, search, this.#all);
        unchecked = false;
        return having ? slots.countShared(this.#facets.having(having)) : slots.size;
      },
      read: (field, range, limit) => {
        const steps = this.#all.size * Math.min(1, limit / slots.size);
        const order = slots.size * stepsPerSort < steps ? this.#sorted(slots, field) : this.#orderBy(field);
        return order.read(range, limit, slots, hasText).map(this.#recordAt);
      },
    };
  }

  #orderBy(field: OrderField): SortedSlots {
    return this.#orders.get(field) as SortedSlots;
  }

  #sorted(slots: Bitmap, field: OrderField): SortedSlots {
    const order = new SortedSlots(field, this.#recordAt);
    for (const slot of slots.members()) order.move(slot, undefined, this.#recordAt(slot));
    return order;
  }

  /** Most changes are to a record's parts, so it touches only what differs. */
  #replace(slot: number, after: NamespaceRecord | undefined): void {
    const before = this.#records[slot];
    for (const order of this.#orders.values()) order.move(slot, before, after);
    const keys =
      before?.labels === after?.labels
        ? builtInFacets.keys()
        : new Set([...builtInFacets.keys(), ...Object.keys({ ...before?.labels, ...after?.labels })]);
    for (const key of keys) {
      const [old, value] = [before && facetOf(before, key), after && facetOf(after, key)];
      if (old === value) continue;
      if (old !== undefined) this.#facets.delete(slot, key, old);
      if (value !== undefined) this.#facets.add(slot, key, value);
    }
    if (!before || !after || before.displayName !== after.displayName || before.owner !== after.owner)
      this.#texts.set(slot, after ? searchTextOf(after) : '');
    this.#records[slot] = after;
  }
}
