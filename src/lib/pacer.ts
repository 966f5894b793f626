import { setImmediate } from 'node:timers/promises';

/** How long a loop may hold up calls at a stretch. */
const stretchMs = 1;

/** Lets other work run during a long loop that would otherwise never wait. */
export class Pacer {
  #since = performance.now();

  /** Call it in each round. It waits for a turn of the event loop when the stretch is used up. */
  async pause(): Promise<void> {
    if (performance.now() - this.#since < stretchMs) return;
    await setImmediate();
    this.#since = performance.now();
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
