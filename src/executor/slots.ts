import type { Clock } from '../lib/clock.ts';
import type { Instance, Instances } from '../workloads/index.ts';
import { Slot } from './slot.ts';

/** The instances of one function, of whatever spec: those that take calls, and those that are draining. */
export class Slots {
  readonly #clock: Clock;
  readonly #instances: Instances;
  readonly #byId = new Map<string, Slot>();
  /** By spec hash. It is read for every call, and so is made anew only when it changes. */
  #open = new Map<string, Slot[]>();

  constructor(clock: Clock, instances: Instances) {
    this.#clock = clock;
    this.#instances = instances;
  }

  get all(): Slot[] {
    return [...this.#byId.values()];
  }

  /** Those of this spec that take calls, in the order in which they came. */
  open(specHash: string | undefined): readonly Slot[] {
    return this.#open.get(specHash ?? '') ?? [];
  }

  /** Takes in the backend's list, and hands back what is new and not wanted. Returns whether any was added. */
  observe(instances: readonly Instance[], isWanted: (instance: Instance) => boolean): boolean {
    const listed = new Set(instances.map((instance) => instance.id));
    for (const slot of this.all) if (!listed.has(slot.instance.id)) this.#drop(slot);
    const before = this.#byId.size;
    for (const instance of instances) {
      const known = this.#byId.get(instance.id);
      if (known) known.instance = instance;
      else if (isWanted(instance)) this.#byId.set(instance.id, new Slot(instance, this.#clock.now()));
      else this.#instances.release(instance);
    }
    this.#regroup();
    return this.#byId.size > before;
  }

  /** Gives the instance no more calls, and hands it back once it has none. */
  retire(slot: Slot, fate: 'release' | 'discard'): void {
    slot.fate = slot.fate === 'discard' ? 'discard' : fate;
    if (slot.inFlight === 0 && this.#byId.has(slot.instance.id)) {
      this.#drop(slot);
      this.#instances[slot.fate](slot.instance);
    }
    this.#regroup();
  }

  /**
   * Retires the instances that `choose` finds to be too many. It chooses afresh, so one that is still draining
   * takes calls again if there is a place for it. Returns whether the choice has changed.
   */
  retireSurplus(choose: () => readonly Slot[]): boolean {
    const before = this.all.filter(({ isSurplus, fate }) => isSurplus && fate === 'release');
    for (const slot of before) Object.assign(slot, { fate: undefined, isSurplus: false });
    this.#regroup();
    const surplus = choose();
    for (const slot of surplus) {
      slot.isSurplus = true;
      this.retire(slot, 'release');
    }
    return surplus.length !== before.length || surplus.some((slot) => !before.includes(slot));
  }

  #drop(slot: Slot): void {
    this.#byId.delete(slot.instance.id);
    // Calls in flight keep their connections until they end.
    slot.connections.close().catch(() => {});
  }

  #regroup(): void {
    this.#open = new Map();
    for (const slot of this.#byId.values()) {
      const { specHash } = slot.instance;
      if (!slot.fate && !this.#open.get(specHash)?.push(slot)) this.#open.set(specHash, [slot]);
    }
  }
}
