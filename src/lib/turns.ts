/** Shares the event loop among tasks that block it. They run in order, for about `shareMs` in each turn. */
export class Turns {
  readonly #shareMs: number;
  readonly #waiting: Array<() => void> = [];
  #spentMs = 0;
  #turnEnds = false;

  constructor(shareMs: number) {
    this.#shareMs = shareMs;
  }

  /** At once, unless this turn's share is used up. */
  run<T>(task: () => T): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#waiting.push(() => {
        try {
          resolve(task());
        } catch (error) {
          reject(error);
        }
      });
      this.#work();
    });
  }

  #work(): void {
    while (this.#spentMs < this.#shareMs && this.#waiting.length > 0) {
      const start = performance.now();
      this.#waiting.shift()?.();
      this.#spentMs += performance.now() - start;
    }
    if (this.#turnEnds || this.#spentMs === 0) return;
    this.#turnEnds = true;
    setImmediate(() => {
      this.#turnEnds = false;
      this.#spentMs = 0;
      this.#work();
    });
  }
}
