import type { Cancel } from './clock.ts';
import { onAbort } from './signals.ts';

/** Synchronous listeners. One that throws is reported, and disturbs neither the emitter nor the rest. */
export class Listeners<Args extends unknown[]> {
  readonly #listeners = new Set<(...args: Args) => void>();
  readonly #onError: (error: unknown) => void;

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError;
  }

  get size(): number {
    return this.#listeners.size;
  }

  add(listener: (...args: Args) => void, until?: AbortSignal): Cancel {
    const cancel = (): void => void this.#listeners.delete(listener);
    this.#listeners.add(listener);
    if (until) onAbort(until, cancel);
    return cancel;
  }

  emit(...args: Args): void {
    for (const listener of this.#listeners) {
      try {
        listener(...args);
      } catch (error) {
        this.#onError(error);
      }
    }
  }
}
