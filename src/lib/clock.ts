export type Cancel = () => void;

export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  after(delayMs: number, callback: () => void): Cancel;
}

export const systemClock: Clock = {
  now: Date.now,
  after(delayMs, callback) {
    const timer = setTimeout(callback, delayMs);
    return () => clearTimeout(timer);
  },
};

/** Resolves after the delay, or as soon as the signal aborts. */
export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const wake = (): void => {
      cancel();
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const cancel = clock.after(delayMs, wake);
    signal?.addEventListener('abort', wake);
  });
}

/** Calls `tick` at each interval until the signal aborts. */
export function every(clock: Clock, intervalMs: number, signal: AbortSignal, tick: () => void): void {
  if (signal.aborted) return;
  const run = (): void => {
    cancel = clock.after(intervalMs, run);
    tick();
  };
  let cancel = clock.after(intervalMs, run);
  signal.addEventListener('abort', () => cancel(), { once: true });
}

/** Waits for the work, but no longer than the limit. Tells whether it finished; it is not stopped. */
export async function finishesWithin(
  clock: Clock,
  limitMs: number,
  work: Promise<unknown>,
): Promise<boolean> {
  let cancel: Cancel | undefined;
  const expired = new Promise<false>((resolve) => {
    cancel = clock.after(limitMs, () => resolve(false));
  });
  try {
    return await Promise.race([work.then(() => true), expired]);
  } finally {
    cancel?.();
  }
}
