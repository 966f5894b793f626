import type { Pacer } from '../../../lib/pacer.ts';

/** Cuts a costly operation into steps, which it takes as its turns allow. */
export class ExecutionSteps {
  readonly #pacer: Pacer;
  /** The last is taken first, so one item is finished before the next begins, and few wait at a time. */
  readonly #waiting: Array<() => void> = [];
  #isRunning = false;

  constructor(pacer: Pacer) {
    this.#pacer = pacer;
  }

  /** Does the work now if the turn has time left, and otherwise as a step of its own. */
  soon(work: () => unknown): unknown {
    return this.#pacer.isDue ? this.#later(undefined).then(work) : work();
  }

  /** The executor completes a list in one go, unless its items are promises. */
  oneByOne(list: unknown): unknown {
    return Array.isArray(list) ? list.map((item) => this.#later(item)) : list;
  }

  #later(value: unknown): Promise<unknown> {
    const step = new Promise((resolve) => this.#waiting.push(() => resolve(value)));
    if (!this.#isRunning) void this.#run();
    return step;
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    while (this.#waiting.length > 0) {
      await this.#pacer.pause();
      this.#waiting.pop()?.();
    }
    this.#isRunning = false;
  }
}
