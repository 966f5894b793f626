import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { type Clock, systemClock } from '../../src/lib/clock.ts';
import type { Basics } from '../../src/lib/index.ts';

/** A clock that moves only when it is told to. */
export class FakeClock implements Clock {
  #now = Date.UTC(2030, 0, 1);
  readonly #timers = new Set<{ at: number; callback: () => void }>();

  get pendingTimers(): number {
    return this.#timers.size;
  }

  now(): number {
    return this.#now;
  }

  after(delayMs: number, callback: () => void): () => void {
    const timer = { at: this.#now + delayMs, callback };
    this.#timers.add(timer);
    return () => void this.#timers.delete(timer);
  }

  /** Sets the time of day, which timers do not go by. */
  step(ms: number): void {
    this.#now += ms;
    for (const timer of this.#timers) timer.at += ms;
  }

  /** Fires the timers that fall due, in order, letting the work that each starts run on. */
  async advance(ms: number): Promise<void> {
    const end = this.#now + ms;
    for (;;) {
      await settle();
      const [next] = [...this.#timers].filter((timer) => timer.at <= end).sort((a, b) => a.at - b.at);
      if (!next) break;
      this.#timers.delete(next);
      this.#now = next.at;
      next.callback();
    }
    this.#now = end;
  }
}

/** Real time, which a test can put forward while its server is down. */
export class SettableClock implements Clock {
  aheadMs = 0;
  readonly after = systemClock.after;

  now(): number {
    return systemClock.now() + this.aheadMs;
  }
}

/** Lets work that waits for nothing but the event loop run to its end. */
export async function settle(turns = 12): Promise<void> {
  for (let turn = 0; turn < turns; turn++) await nextTurn();
}

/** What a long-lived piece needs, with a fake clock and a silent log. It stops with the test. */
export function fakeBasics(): Basics & { clock: FakeClock; stop(): void } {
  const lifetime = new AbortController();
  setMaxListeners(0, lifetime.signal);
  onTestFinished(() => lifetime.abort());
  return {
    clock: new FakeClock(),
    log: pino({ level: 'silent' }),
    signal: lifetime.signal,
    stop: () => lifetime.abort(),
  };
}
