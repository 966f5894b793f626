import { integerIn, type Requirement } from '../../cluster/label-selector.ts';
import { Bitmap } from '../../lib/bitmap.ts';
import { IntegerIndex } from './integer-index.ts';

/** In the form that takes the least memory. Many values, such as a customer's id, have only one slot. */
type Slots = number | number[] | Bitmap;

interface Facet {
  /** Those that have the key, with any value. */
  all: Slots | undefined;
  readonly byValue: Map<string, Slots>;
  /** Made when the key is first compared with a number, which few keys ever are. */
  integers?: IntegerIndex;
}

/** An entry of an array takes as much memory as this many of a bitmap. */
const bitsPerEntry = 64;

/** For each key and value, the slots of the records that have them. */
export class FacetIndex {
  readonly #facets = new Map<string, Facet>();

  add(slot: number, key: string, value: string): void {
    const facet: Facet = this.#facets.get(key) ?? { all: undefined, byValue: new Map() };
    facet.all = withSlot(facet.all, slot);
    facet.byValue.set(value, withSlot(facet.byValue.get(value), slot));
    const integer = facet.integers && integerIn(value);
    if (integer !== undefined) facet.integers?.add(slot, integer);
    this.#facets.set(key, facet);
  }

  delete(slot: number, key: string, value: string): void {
    const facet = this.#facets.get(key);
    if (!facet) return;
    const rest = withoutSlot(facet.byValue.get(value), slot);
    if (rest === undefined) facet.byValue.delete(value);
    facet.integers?.delete(slot);
    facet.all = withoutSlot(facet.all, slot);
    if (facet.all === undefined) this.#facets.delete(key);
  }

  /** The slots that have one of the requirement's values, whether it is negated or not. Do not change them. */
  having({ key, values }: Requirement): Bitmap {
    const facet = this.#facets.get(key);
    if (!facet) return new Bitmap();
    if (values && 'bound' in values) {
      facet.integers ??= integersOf(facet);
      return facet.integers.meeting(values);
    }
    const found = values ? [...values].map((value) => facet.byValue.get(value)) : [facet.all];
    if (found.length === 1 && found[0] instanceof Bitmap) return found[0];
    const union = new Bitmap();
    for (const slots of found) {
      if (slots instanceof Bitmap) union.unite(slots);
      else for (const slot of membersOf(slots)) union.add(slot);
    }
    return union;
  }
}

function integersOf({ byValue }: Facet): IntegerIndex {
  const integers = new IntegerIndex();
  for (const [value, slots] of byValue) {
    const integer = integerIn(value);
    if (integer !== undefined) for (const slot of membersOf(slots)) integers.add(slot, integer);
  }
  return integers;
}

function membersOf(slots: Slots | undefined = []): readonly number[] {
  if (typeof slots === 'number') return [slots];
  return slots instanceof Bitmap ? slots.members() : slots;
}

function withSlot(slots: Slots | undefined, slot: number): Slots {
  if (slots === undefined) return slot;
  if (typeof slots === 'number') return [slots, slot];
  if (slots instanceof Bitmap) slots.add(slot);
  else if (slots.push(slot) > Math.max(bitsPerEntry, slot / bitsPerEntry)) return Bitmap.of(slots);
  return slots;
}

/** The same value, or nothing if that was its last slot. */
function withoutSlot(slots: Slots | undefined, slot: number): Slots | undefined {
  if (slots === undefined || typeof slots === 'number') return undefined;
  if (slots instanceof Bitmap) slots.delete(slot);
  else slots.splice(slots.lastIndexOf(slot), 1);
  return (slots instanceof Bitmap ? slots.size : slots.length) > 0 ? slots : undefined;
}
