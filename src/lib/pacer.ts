import { setImmediate } from 'node:timers/promises';

/** How long a loop may hold up calls at a stretch. */
const stretchMs = 0.5;

/** Lets other work run during a long loop that would otherwise never wait. */
export class Pacer {
  readonly #wait: () => Promise<unknown>;
  #since = performance.now();

  /** `wait` resolves when the loop may go on. */
  constructor(wait: () => Promise<unknown> = setImmediate) {
    this.#wait = wait;
  }

  /** Whether the stretch is used up. */
  get isDue(): boolean {
    return performance.now() - this.#since >= stretchMs;
  }

  /** Call it in each round. It waits for the next turn when the stretch is used up. */
  async pause(): Promise<void> {
    if (this.isDue) await this.restartAfter(this.#wait());
  }

  async restartAfter(waiting: Promise<unknown>): Promise<void> {
    await waiting;
    this.#since = performance.now();
  }
}

/** The same items, with pauses between them. */
export async function* paced<Item>(items: Iterable<Item>, pacer: Pacer): AsyncGenerator<Item> {
  for (const item of items) {
    yield item;
    await pacer.pause();
  }
}

/** `Promise.all` of the work on each item, which is started a little at a time. */
export async function mapPaced<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const [pacer, results] = [new Pacer(), [] as Array<Promise<Result>>];
  for (const item of items) {
    const result = work(item);
    // A failure is reported at the end, and must not count as unhandled until then.
    result.catch(() => {});
    results.push(result);
    await pacer.pause();
  }
  return Promise.all(results);
}
