import type { Cache } from '../../cluster/cache.ts';
import type { Pod } from '../../cluster/workload-objects.ts';
import type { Cancel } from '../../lib/clock.ts';
import type { Basics } from '../../lib/index.ts';
import { Listeners } from '../../lib/listeners.ts';
import { onAbort } from '../../lib/signals.ts';
import { labelOf } from './pod-labels.ts';

/** Longer than any pause between two tries for a pod, so that a pool does not take the room back in between. */
const wantedMs = 10_000;
/** For the quota to stop counting a pod that has gone, and for a Deployment to try again. */
const recountMs = 5000;

type Timers = Map<string, Cancel>;

export const isWarm = (pod: Pod): boolean =>
  labelOf(pod, 'executorType') === 'poolmgr' && labelOf(pod, 'managed') === 'true';

/** Warm pods serve nobody, so at a full quota their room goes to any pod that has work. This tracks the hand-over. */
export class PoolRoom {
  readonly #basics: Basics;
  readonly #pods: Cache<Pod>;
  readonly #listeners: Listeners<[namespace: string]>;
  /** By namespace, for as long as each holds. */
  readonly #wanted: Timers = new Map();
  readonly #justFreed: Timers = new Map();

  constructor(basics: Basics, pods: Cache<Pod>) {
    this.#basics = basics;
    this.#pods = pods;
    this.#listeners = new Listeners((err) => basics.log.error({ err }, 'a listener for room failed'));
    pods.onChange(({ object, current }) => {
      if (!current && isWarm(object)) this.#hold(this.#justFreed, object.metadata.namespace, recountMs);
    });
    onAbort(basics.signal, () => {
      for (const cancel of [...this.#wanted.values(), ...this.#justFreed.values()]) cancel();
    });
  }

  /** The quota has refused a pod that no Deployment makes. */
  want(namespace: string): void {
    const isNews = !this.isWanted(namespace);
    this.#hold(this.#wanted, namespace, wantedMs);
    if (isNews) this.#listeners.emit(namespace);
  }

  isWanted(namespace: string): boolean {
    return this.#wanted.has(namespace);
  }

  /** Whether a refusal by the quota may still pass without any instance being stopped. */
  isToCome(namespace: string): boolean {
    return this.#justFreed.has(namespace) || this.#pods.in(namespace).some(isWarm);
  }

  onChange(listener: (namespace: string) => void): Cancel {
    return this.#listeners.add(listener);
  }

  #hold(timers: Timers, namespace: string, ms: number): void {
    if (this.#basics.signal.aborted) return;
    timers.get(namespace)?.();
    const end = (): void => {
      timers.delete(namespace);
      this.#listeners.emit(namespace);
    };
    timers.set(namespace, this.#basics.clock.after(ms, end));
  }
}
