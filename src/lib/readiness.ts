import { setMaxListeners } from 'node:events';
import { type Clock, finishesWithin } from './clock.ts';

/** Long enough for a healthy start, so that a request sent right after the port opens just works. */
const startGraceMs = 2000;

/** Where the server is between starting and stopping, and what holds it up. */
export class Readiness {
  /** Resolves once the caches have synced and calls can be served. */
  readonly whenStarted: Promise<void>;
  readonly #clock: Clock;
  readonly #obstacles: () => string[];
  readonly #stopping = new AbortController();
  #started = false;
  #announceStart = (): void => {};

  constructor(clock: Clock, obstacles: () => string[]) {
    this.#clock = clock;
    this.#obstacles = obstacles;
    this.whenStarted = new Promise((resolve) => {
      this.#announceStart = resolve;
    });
    // Every open subscription listens to it.
    setMaxListeners(0, this.#stopping.signal);
  }

  get started(): boolean {
    return this.#started;
  }

  /** Stays true if the cluster is lost later on, since warm calls do not need it. */
  get ready(): boolean {
    return this.#started && !this.stopping.aborted;
  }

  /** Aborts when the server begins to drain. */
  get stopping(): AbortSignal {
    return this.#stopping.signal;
  }

  /** Why the server is not ready, or is ready but impaired. */
  get problems(): string[] {
    if (this.stopping.aborted) return ['The server is stopping.'];
    const obstacles = [...new Set(this.#obstacles())];
    return this.#started || obstacles.length > 0 ? obstacles : ['The server is starting.'];
  }

  async startsSoon(): Promise<boolean> {
    return this.#started || finishesWithin(this.#clock, startGraceMs, this.whenStarted);
  }

  markStarted(): void {
    this.#started = true;
    this.#announceStart();
  }

  markStopping(): void {
    this.#stopping.abort();
  }
}
