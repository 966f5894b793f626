import { parseQuantity } from '../../cluster/quantity.ts';
import type { Cancel } from '../../lib/clock.ts';
import type { Basics } from '../../lib/index.ts';
import { Listeners } from '../../lib/listeners.ts';
import { ProcessTable, type Usage } from './process-table.ts';
import type { TenantProcess } from './tenant-process.ts';

const intervalMs = 500;
/** One Node.js process has about a dozen threads, so a thread cannot count for as much as a process. */
const threadsPerProcess = 8;

export interface Reading {
  readonly bytes: number;
  readonly round: number;
}

interface Watched {
  readonly target: TenantProcess;
  readonly memory: string;
  readonly onOutOfMemory: (() => void) | undefined;
  reading?: Reading;
}

/** Ends what passes its memory or process limit. One timer serves all, and runs only while any is watched. */
export class Watchdog {
  readonly #basics: Basics;
  readonly #maxProcesses: number;
  readonly #table = new ProcessTable();
  readonly #watched = new Map<number, Watched>();
  readonly #listeners: Listeners<[]>;
  #cancel: Cancel | undefined;
  #round = 0;
  #latestRound = Promise.resolve();
  #isRoundWaiting = false;

  constructor(basics: Basics, maxProcesses: number) {
    this.#basics = basics;
    this.#maxProcesses = maxProcesses;
    this.#listeners = new Listeners((err) => basics.log.error({ err }, 'a watchdog listener failed'));
  }

  /** The number of the last round of measuring that has begun. */
  get round(): number {
    return this.#round;
  }

  /** Watches until the process ends. `memory` is a quantity, such as `256Mi`. */
  watch(target: TenantProcess, memory: string, onOutOfMemory?: () => void): void {
    const { pid } = target;
    if (pid === undefined) return;
    this.#watched.set(pid, { target, memory, onOutOfMemory });
    this.#schedule();
    void target.exited.then(() => {
      this.#watched.delete(pid);
      if (this.#watched.size > 0) return;
      this.#cancel?.();
      this.#cancel = undefined;
    });
  }

  /** Missing until it has been measured, and once it has been ended. */
  readingOf({ pid }: TenantProcess): Reading | undefined {
    return this.#watched.get(pid ?? 0)?.reading;
  }

  onMeasured(listener: () => void): Cancel {
    return this.#listeners.add(listener);
  }

  /** Resolves after a round that began after this call. Rounds never overlap, and callers share them. */
  measure(): Promise<void> {
    if (this.#isRoundWaiting) return this.#latestRound;
    this.#isRoundWaiting = true;
    this.#latestRound = this.#latestRound.then(() => {
      this.#isRoundWaiting = false;
      return this.#check().catch((err: unknown) => this.#basics.log.error({ err }, 'measuring failed'));
    });
    return this.#latestRound;
  }

  #schedule(): void {
    if (this.#watched.size === 0) return;
    this.#cancel ??= this.#basics.clock.after(intervalMs, () => {
      this.#cancel = undefined;
      void this.measure().then(() => this.#schedule());
    });
  }

  async #check(): Promise<void> {
    const round = ++this.#round;
    const homes = [...this.#watched].map(([pid, { target }]) => [pid, target.home] as const);
    for (const [pid, usage] of await this.#table.measure(new Map(homes))) {
      const watched = this.#watched.get(pid);
      if (!watched) continue;
      usage.memoryBytes += watched.target.workspace.countedBytes;
      const isOutOfMemory = usage.memoryBytes > (parseQuantity(watched.memory) ?? Number.POSITIVE_INFINITY);
      const passed = this.#countPassedBy(usage) ?? (isOutOfMemory && `memory limit of ${watched.memory}`);
      if (isOutOfMemory) watched.onOutOfMemory?.();
      if (passed) watched.target.kill(`it passed its ${passed}`);
      watched.reading = passed ? undefined : { bytes: usage.memoryBytes, round };
    }
    this.#listeners.emit();
  }

  #countPassedBy({ processes, threads }: Usage): string | undefined {
    const maxThreads = this.#maxProcesses * threadsPerProcess;
    if (processes > this.#maxProcesses) return `limit of ${this.#maxProcesses} processes`;
    return threads > maxThreads ? `limit of ${maxThreads} threads` : undefined;
  }
}
