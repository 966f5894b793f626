import type { Clock } from '../lib/clock.ts';
import type { Deployable, MemoryMeter } from '../workloads/index.ts';
import { holdingsOf } from './eviction-order.ts';
import type { InstanceLedger } from './instance-ledger.ts';
import { type Limit, type Limits, noRoomWithin } from './limits.ts';

interface Turn {
  readonly namespace: string;
  readonly instances: 1;
  readonly at: number;
  hasLoaded: boolean;
  /** Set once the start has taken it. */
  specHash?: string;
}

/** What a start may turn out to need, for all that is known before it is measured. */
const cautiousBytes = 256 * 2 ** 20;
/** However little memory is free, this many may start at once. */
const fewestAtOnce = 4;
/** By then it has been measured, loaded or not. Code that loads slowly must not hold up other starts. */
const longestTurnMs = 1000;

/**
 * Keeps a burst of starts from running far past a memory limit before any of them is measured. Only as many are
 * unmeasured at once as would fit if each were large, and the rest wait for their turn.
 */
export class StartPacer {
  readonly #clock: Clock;
  readonly #memory: MemoryMeter;
  readonly #ledger: InstanceLedger;
  readonly #limits: Limits;
  readonly #turns = new Set<Turn>();
  /** By namespace, in the order in which they came. */
  readonly #waiting = new Map<string, Set<(turn: Turn) => void>>();

  constructor(clock: Clock, memory: MemoryMeter, ledger: InstanceLedger, limits: Limits) {
    this.#clock = clock;
    this.#memory = memory;
    this.#ledger = ledger;
    this.#limits = limits;
    memory.onMeasured(() => this.#giveTurns());
  }

  /** Resolves to what the start calls once it has loaded or failed. */
  async admit(deployable: Deployable, signal: AbortSignal): Promise<() => void> {
    const namespace = deployable.namespace.name;
    const turn = await this.#nextTurn(namespace, signal);
    turn.specHash = deployable.specHash;
    const full = this.#limitInTheWayOf(deployable);
    if (full) {
      this.#turns.delete(turn);
      this.#giveTurns();
      throw noRoomWithin(full);
    }
    return () => {
      turn.hasLoaded = true;
      this.#measureForWaiting();
    };
  }

  /** A start is given room on a guess, and another instance of its spec may have shown better since. */
  #limitInTheWayOf(deployable: Deployable): Limit | undefined {
    const bytes = this.#ledger.measuredBytesOf(deployable);
    if (bytes === undefined) return undefined;
    const loading = [...this.#turns].filter(
      (turn) => turn.specHash === deployable.specHash && !turn.hasLoaded,
    );
    return this.#memoryLimitsOn(deployable.namespace.name).find((limit) => {
      const { runningBytes } = this.#ledger.totalsOf(limit.namespace);
      return runningBytes + bytes * loading.length > this.#limits.toleratedBy(limit);
    });
  }

  #nextTurn(namespace: string, signal: AbortSignal): Promise<Turn> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const queue = this.#waiting.get(namespace) ?? new Set();
      const leave = (): void => {
        signal.removeEventListener('abort', giveUp);
        queue.delete(take);
        if (queue.size === 0) this.#waiting.delete(namespace);
      };
      const take = (turn: Turn): void => {
        leave();
        resolve(turn);
      };
      const giveUp = (): void => {
        leave();
        reject(signal.reason);
      };
      signal.addEventListener('abort', giveUp);
      this.#waiting.set(namespace, queue.add(take));
      this.#giveTurns();
      this.#measureForWaiting();
    });
  }

  /** The tenant with the fewest turns goes first, so that one tenant's burst delays no other's start for long. */
  #giveTurns(): void {
    const now = this.#clock.now();
    for (const turn of this.#turns) if (Math.abs(now - turn.at) >= longestTurnMs) this.#turns.delete(turn);
    while (this.#waiting.size > 0) {
      const held = holdingsOf([...this.#turns], 'instances');
      const turnsOf = (namespace: string): number => held.get(namespace) ?? 0;
      const namespace = [...this.#waiting.keys()]
        .sort((a, b) => turnsOf(a) - turnsOf(b))
        .find((each) => this.#mayStart(each, turnsOf(each)));
      if (namespace === undefined) return;
      const [take] = this.#waiting.get(namespace) ?? [];
      const turn: Turn = { namespace, instances: 1, at: now, hasLoaded: false };
      this.#turns.add(turn);
      take?.(turn);
    }
  }

  #mayStart(namespace: string, ownTurns: number): boolean {
    return this.#memoryLimitsOn(namespace).every((limit) => {
      const free = limit.most - this.#ledger.totalsOf(limit.namespace).runningBytes;
      const turns = limit.namespace === undefined ? this.#turns.size : ownTurns;
      return turns < Math.max(fewestAtOnce, Math.floor(free / cautiousBytes));
    });
  }

  /** Nobody should wait for the next regular measurement. */
  #measureForWaiting(): void {
    const loaded = this.#waiting.size > 0 ? [...this.#turns].filter(({ hasLoaded }) => hasLoaded) : [];
    if (loaded.length === 0) return;
    void this.#memory.measure().then(() => {
      for (const turn of loaded) this.#turns.delete(turn);
      this.#giveTurns();
    });
  }

  #memoryLimitsOn(namespace: string): Limit[] {
    return this.#limits.on(namespace).filter(({ unit }) => unit === 'bytes');
  }
}
