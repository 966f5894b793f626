import { type Backoff, backoffDelay } from './backoff.ts';
import type { Cancel } from './clock.ts';
import { messageOf } from './errors.ts';
import type { Basics, QueueStats } from './index.ts';
import { onAbort } from './signals.ts';

/** Nothing when the key is settled, or when to look at it again. A failure is a throw. */
export type Outcome = undefined | { readonly recheckAfterMs: number };

export interface KeyedQueueOptions {
  /** Names the work in the log and the metrics. */
  readonly name: string;
  readonly concurrency: number;
  readonly work: (key: string) => Promise<Outcome>;
  readonly backoff?: Backoff;
  /** Ends the queue before the server stops. What waits is dropped, and what runs is left to finish. */
  readonly until?: AbortSignal;
}

const defaultBackoff: Backoff = { firstMs: 250, maxMs: 30_000 };
const slotMs = 1000;
const startsPerTurn = 2;

/**
 * Level-triggered work, by key.
 *
 * - A key has one worker at a time, and duplicates merge.
 * - A key added while it runs is run again afterwards.
 * - Work that throws is retried with jittered back-off.
 * - Work holds one of `concurrency` slots, but for a second at most, so hung keys cannot starve the rest.
 */
export class KeyedQueue {
  readonly #basics: Basics;
  readonly #options: KeyedQueueOptions;
  readonly #until: AbortSignal;
  readonly #ready = new Set<string>();
  /** Running keys, with what was asked for them meanwhile. */
  readonly #running = new Map<string, 'nothing' | 'nudged' | 'added'>();
  readonly #delayed = new Map<string, Cancel>();
  readonly #failures = new Map<string, number>();
  readonly #idleWaiters = new Map<string | undefined, Array<() => void>>();
  #slotsTaken = 0;
  #pumpScheduled = false;
  #retries = 0;
  readonly #stats = (): QueueStats => ({
    name: this.#options.name,
    depth: this.#ready.size,
    retries: this.#retries,
  });

  constructor(basics: Basics, options: KeyedQueueOptions) {
    this.#basics = basics;
    this.#options = options;
    this.#until = options.until ?? basics.signal;
    basics.queues?.add(this.#stats);
    onAbort(this.#until, () => this.#stop());
  }

  /** Runs the key as soon as possible, cutting short any wait. */
  add(key: string): void {
    if (this.#until.aborted) return;
    this.#delayed.get(key)?.();
    this.#delayed.delete(key);
    if (this.#running.has(key)) {
      this.#running.set(key, 'added');
    } else {
      this.#ready.add(key);
      this.#schedulePump();
    }
  }

  /** Like `add`, but respects a wait, including one that the current run ends with. */
  nudge(key: string): void {
    const asked = this.#running.get(key);
    if (asked === 'nothing') this.#running.set(key, 'nudged');
    else if (!asked && !this.#delayed.has(key)) this.add(key);
  }

  /** Resolves when the key, or without one every key, neither runs nor is ready to. No wait counts. */
  idle(key?: string): Promise<void> {
    return new Promise((resolve) => {
      this.#idleWaiters.set(key, [...(this.#idleWaiters.get(key) ?? []), resolve]);
      this.#reportIfIdle(key);
    });
  }

  // Starting a few keys in each turn of the event loop lets I/O in between, however long the queue is.
  #schedulePump(): void {
    if (this.#pumpScheduled || this.#ready.size === 0) return;
    this.#pumpScheduled = true;
    setImmediate(() => {
      this.#pumpScheduled = false;
      let started = 0;
      for (const key of this.#ready) {
        if (this.#slotsTaken >= this.#options.concurrency) break;
        if (started++ === startsPerTurn) return this.#schedulePump();
        this.#ready.delete(key);
        void this.#run(key);
      }
    });
  }

  async #run(key: string): Promise<void> {
    this.#running.set(key, 'nothing');
    const freeSlot = this.#takeSlot();
    const outcome = await this.#attempt(key);
    const asked = this.#running.get(key);
    this.#running.delete(key);
    freeSlot();
    if (asked === 'added' || (asked === 'nudged' && !outcome)) this.add(key);
    else if (outcome) this.#addAfter(key, outcome.recheckAfterMs);
    this.#reportIfIdle(key);
    this.#reportIfIdle(undefined);
  }

  async #attempt(key: string): Promise<Outcome> {
    try {
      const outcome = await this.#options.work(key);
      this.#failures.delete(key);
      return outcome;
    } catch (error) {
      if (this.#until.aborted) return undefined;
      const failures = (this.#failures.get(key) ?? 0) + 1;
      this.#failures.set(key, failures);
      this.#retries++;
      this.#basics.log.warn(
        { work: this.#options.name, key, failures, error: messageOf(error) },
        'will retry',
      );
      return { recheckAfterMs: backoffDelay(this.#options.backoff ?? defaultBackoff, failures) };
    }
  }

  #takeSlot(): () => void {
    let held = true;
    const free = (): void => {
      if (!held) return;
      held = false;
      cancel();
      this.#slotsTaken--;
      this.#schedulePump();
    };
    const cancel = this.#basics.clock.after(slotMs, free);
    this.#slotsTaken++;
    return free;
  }

  #addAfter(key: string, delayMs: number): void {
    if (this.#until.aborted) return;
    if (delayMs <= 0) this.add(key);
    else
      this.#delayed.set(
        key,
        this.#basics.clock.after(delayMs, () => this.add(key)),
      );
  }

  #reportIfIdle(key: string | undefined): void {
    const busy = (keys: Set<string> | Map<string, unknown>): boolean =>
      key === undefined ? keys.size > 0 : keys.has(key);
    if (busy(this.#ready) || busy(this.#running)) return;
    for (const resolve of this.#idleWaiters.get(key) ?? []) resolve();
    this.#idleWaiters.delete(key);
  }

  #stop(): void {
    this.#basics.queues?.delete(this.#stats);
    for (const cancel of this.#delayed.values()) cancel();
    this.#delayed.clear();
    this.#ready.clear();
    for (const key of this.#idleWaiters.keys()) this.#reportIfIdle(key);
  }
}
