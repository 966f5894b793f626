import { isLive, type NamespaceRecord } from '../record.ts';
import type { RecordStore } from '../record-store.ts';

/** `retired` ones still have their data, and so can come back on the plan. */
type Group = 'served' | 'retired';

/** How many tenants each plan has, kept up to date so that asking costs the same for any number. */
export class PlanCensus {
  /** By tenant, where it is counted. One with no plan is not here. */
  readonly #places = new Map<string, { readonly plan: string; readonly group: Group }>();
  readonly #counts = new Map<string, Record<Group, number>>();

  constructor(records: RecordStore) {
    records.onChange(({ record }) => this.#place(record));
    records.onResume((record) => this.#place(record));
    records.onForget(({ name }) => this.#remove(name));
  }

  of(plan: string): Readonly<Record<Group, number>> {
    return this.#counts.get(plan) ?? { served: 0, retired: 0 };
  }

  #place(record: NamespaceRecord): void {
    const { name, plan, purged } = record;
    this.#remove(name);
    if (plan === undefined || purged) return;
    const group = isLive(record) ? 'served' : 'retired';
    this.#places.set(name, { plan, group });
    this.#count(plan, group, 1);
  }

  #remove(name: string): void {
    const place = this.#places.get(name);
    if (place) this.#count(place.plan, place.group, -1);
    this.#places.delete(name);
  }

  #count(plan: string, group: Group, by: number): void {
    const counts = { ...this.of(plan) };
    counts[group] += by;
    if (counts.served + counts.retired > 0) this.#counts.set(plan, counts);
    else this.#counts.delete(plan);
  }
}
