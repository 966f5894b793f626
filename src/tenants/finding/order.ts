import type { Bitmap } from '../../lib/bitmap.ts';
import { type NamespaceRecord, phases } from '../record.ts';

export type SortValue = string | number;

/** A position in an order, which stays where it is when its record changes or goes. */
export interface Place {
  readonly value: SortValue;
  readonly name: string;
}

interface Ordering {
  readonly type: 'string' | 'number';
  sortValueOf(record: NamespaceRecord): SortValue;
  compare(a: SortValue, b: SortValue): number;
}

const plainly = (a: SortValue, b: SortValue): number => (a < b ? -1 : a > b ? 1 : 0);

/** English has Unicode's default order. It is named, so that replicas agree whatever their machines' locales. */
const collator = new Intl.Collator('en', { numeric: true });

export const orderings = {
  NAME: { type: 'string', sortValueOf: ({ name }) => name, compare: plainly },
  DISPLAY_NAME: {
    type: 'string',
    sortValueOf: ({ displayName, name }) => displayName || name,
    compare: (a, b) => collator.compare(a as string, b as string),
  },
  CREATED_AT: { type: 'number', sortValueOf: ({ createdAt }) => createdAt, compare: plainly },
  UPDATED_AT: { type: 'number', sortValueOf: ({ updatedAt }) => updatedAt, compare: plainly },
  PHASE: { type: 'number', sortValueOf: ({ phase }) => phases.indexOf(phase), compare: plainly },
  PLAN: { type: 'string', sortValueOf: ({ plan }) => plan ?? '', compare: plainly },
} satisfies Record<string, Ordering>;

export type OrderField = keyof typeof orderings;

export function placeOf(record: NamespaceRecord, field: OrderField): Place {
  return { value: orderings[field].sortValueOf(record), name: record.name };
}

/** Both ends are left out. One that is missing is the end of the list. */
export interface Range {
  readonly from: Place | undefined;
  readonly to: Place | undefined;
  /** Whether it is read toward the lower values, so that `from` is the higher end. */
  readonly falling: boolean;
}

/** Slots, in the order of their records by one field, and by name where that is equal. */
export class SortedSlots {
  readonly #ordering: Ordering;
  readonly #recordAt: (slot: number) => NamespaceRecord;
  #slots = new Int32Array(8);
  #length = 0;

  constructor(field: OrderField, recordAt: (slot: number) => NamespaceRecord) {
    this.#ordering = orderings[field];
    this.#recordAt = recordAt;
  }

  /** Call it while `recordAt` still gives the earlier record. */
  move(slot: number, before: NamespaceRecord | undefined, after: NamespaceRecord | undefined): void {
    const { sortValueOf } = this.#ordering;
    if (before && after && sortValueOf(before) === sortValueOf(after)) return;
    if (before) {
      const index = this.#countBelow({ value: sortValueOf(before), name: before.name });
      this.#slots.copyWithin(index, index + 1, this.#length--);
    }
    if (!after) return;
    if (this.#length === this.#slots.length) {
      const longer = new Int32Array(Math.ceil(this.#length * 1.5));
      longer.set(this.#slots);
      this.#slots = longer;
    }
    const index = this.#countBelow({ value: sortValueOf(after), name: after.name });
    this.#slots.copyWithin(index + 1, index, this.#length++);
    this.#slots[index] = slot;
  }

  /** Consume it before a record comes, goes or moves. */
  *after(place: Place): Generator<NamespaceRecord> {
    for (let index = this.#countBelow(place, true); index < this.#length; index++)
      yield this.#recordAt(this.#slots[index] as number);
  }

  /** The first slots in the range that are candidates and pass the test. */
  read(
    { from, to, falling }: Range,
    limit: number,
    candidates: Bitmap,
    test: (slot: number) => boolean,
  ): number[] {
    const [low, high] = falling ? [to, from] : [from, to];
    const [start, end] = [
      low ? this.#countBelow(low, true) : 0,
      high ? this.#countBelow(high) : this.#length,
    ];
    const [slots, step, found] = [this.#slots, falling ? -1 : 1, [] as number[]];
    if (limit === 0) return found;
    for (let index = falling ? end - 1 : start, left = end - start; left > 0; index += step, left--) {
      const slot = slots[index] as number;
      if (candidates.has(slot) && test(slot) && found.push(slot) === limit) break;
    }
    return found;
  }

  #countBelow({ value, name }: Place, orEqual = false): number {
    const { sortValueOf, compare } = this.#ordering;
    let [low, high] = [0, this.#length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const record = this.#recordAt(this.#slots[middle] as number);
      const difference = compare(sortValueOf(record), value) || plainly(record.name, name);
      if (difference < 0 || (orEqual && difference === 0)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
