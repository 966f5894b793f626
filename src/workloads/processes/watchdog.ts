import { parseQuantity } from '../../cluster/quantity.ts';
import type { Cancel, Clock } from '../../lib/clock.ts';
import { ProcessTable } from './process-table.ts';
import type { TenantProcess } from './tenant-process.ts';

const intervalMs = 500;

/** Ends what passes its memory or process limit. One timer serves all, and runs only while any is watched. */
export class Watchdog {
  readonly #clock: Clock;
  readonly #maxProcesses: number;
  readonly #table = new ProcessTable();
  readonly #watched = new Map<number, { target: TenantProcess; memory: string }>();
  #cancel: Cancel | undefined;

  constructor(clock: Clock, maxProcesses: number) {
    this.#clock = clock;
    this.#maxProcesses = maxProcesses;
  }

  /** Watches until the process ends. `memory` is a quantity, such as `256Mi`. */
  watch(target: TenantProcess, memory: string): void {
    const { pid } = target;
    if (pid === undefined) return;
    this.#watched.set(pid, { target, memory });
    this.#schedule();
    void target.exited.then(() => {
      this.#watched.delete(pid);
      if (this.#watched.size > 0) return;
      this.#cancel?.();
      this.#cancel = undefined;
    });
  }

  #schedule(): void {
    if (this.#watched.size === 0) return;
    this.#cancel ??= this.#clock.after(intervalMs, () => {
      this.#cancel = undefined;
      void this.#check().finally(() => this.#schedule());
    });
  }

  async #check(): Promise<void> {
    const homes = [...this.#watched].map(([pid, { target }]) => [pid, target.home] as const);
    const usages = await this.#table.measure(new Map(homes));
    for (const [pid, { target, memory }] of this.#watched) {
      const { memoryBytes = 0, processes = 0 } = usages.get(pid) ?? {};
      if (processes > this.#maxProcesses)
        target.kill(`it passed its limit of ${this.#maxProcesses} processes`);
      else if (memoryBytes > (parseQuantity(memory) ?? Number.POSITIVE_INFINITY))
        target.kill(`it passed its memory limit of ${memory}`);
    }
  }
}
