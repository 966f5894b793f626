import { setImmediate } from 'node:timers/promises';

/** Lets other work run during a long loop that would otherwise never wait. */
export class Pacer {
  readonly #share: number;
  #done = 0;

  /** `share` is how much work may be done at a stretch, in any unit. */
  constructor(share: number) {
    this.#share = share;
  }

  async did(work = 1): Promise<void> {
    this.#done += work;
    if (this.#done < this.#share) return;
    this.#done = 0;
    await setImmediate();
  }
}
