import { outageBehind } from '../cluster/refusals.ts';
import { type Backoff, backoffDelay } from '../lib/backoff.ts';
import type { Clock } from '../lib/clock.ts';
import { messageOf } from '../lib/errors.ts';
import { settingsOf } from './function-settings.ts';
import { type Deployable, WorkloadError } from './index.ts';

const afterLoadFailure: Backoff = { firstMs: 1000, maxMs: 60_000 };
/** Other causes lie outside the function and may pass at any moment, and trying again burns nothing. */
const afterOtherFailure: Backoff = { firstMs: 250, maxMs: 2000 };

/** The attempts to start instances of one spec: their time limit, last failure and back-off. */
export class StartAttempts {
  readonly #clock: Clock;
  readonly #pending = new Set<AbortController>();
  #failure: Error | undefined;
  #failures = 0;
  #retryAt = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get pending(): number {
    return this.#pending.size;
  }

  /** Why the last attempt failed, until one succeeds. */
  get failure(): Error | undefined {
    return this.#failure;
  }

  /** How long to hold off the next attempt. */
  get waitMs(): number {
    return Math.max(0, this.#retryAt - this.#clock.now());
  }

  /** Never rejects: the outcome is in `failure`. */
  async run({ fn }: Deployable, start: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    const { loadTimeoutSeconds } = settingsOf(fn);
    const attempt = new AbortController();
    const cancelLimit = this.#clock.after(loadTimeoutSeconds * 1000, () =>
      attempt.abort(new WorkloadError('load', `No instance was ready within ${loadTimeoutSeconds} s.`)),
    );
    this.#pending.add(attempt);
    try {
      await start(attempt.signal);
      this.#failure = undefined;
      this.#failures = this.#retryAt = 0;
    } catch (error) {
      this.#noteFailure(attempt.signal.aborted ? attempt.signal.reason : error);
    } finally {
      cancelLimit();
      this.#pending.delete(attempt);
    }
  }

  abort(): void {
    for (const attempt of this.#pending) attempt.abort();
  }

  #noteFailure(error: unknown): void {
    const outage = outageBehind(error);
    if (outage) this.#failure = new WorkloadError('start', outage, 'outage');
    else this.#failure = error instanceof Error ? error : new Error(messageOf(error));
    // Attempts that ran side by side count as one.
    if (this.waitMs > 0) return;
    const policy =
      error instanceof WorkloadError && error.stage === 'load' ? afterLoadFailure : afterOtherFailure;
    this.#retryAt = this.#clock.now() + backoffDelay(policy, ++this.#failures);
  }
}
