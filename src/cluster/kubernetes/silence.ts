import { type Clock, finishesWithin } from '../../lib/clock.ts';

/** How long a healthy API server may take over the simplest of requests. */
const probeMs = 1000;

/**
 * Spares requests their whole deadline while the API server answers nothing, where changes to one tenant
 * would each wait out those before them. Once a request has timed out, probes find out whether that was its
 * own bad luck. Until anything is answered, other requests wait only for a probe, and then fail.
 */
export class Silence {
  readonly #clock: Clock;
  readonly #probe: () => Promise<unknown>;
  #current: { cause: Error; doubt: Promise<unknown> } | undefined;
  #lastProbeAt = 0;

  /** `probe` sends a request whose answer, like any other, leads to `end`. */
  constructor(clock: Clock, probe: () => Promise<unknown>) {
    this.#clock = clock;
    this.#probe = probe;
  }

  begin(cause: Error): void {
    this.#current ??= { cause, doubt: this.#sendProbe() };
  }

  end(): void {
    this.#current = undefined;
  }

  /** Rejects, with the error that began the silence, for as long as that lasts. */
  async requireEnded(): Promise<void> {
    if (!this.#current) return;
    // Those that were queued behind one that waited share its verdict, and so do not add up.
    const isProbeDue = Math.abs(this.#clock.now() - this.#lastProbeAt) >= 2 * probeMs;
    if (isProbeDue) this.#current.doubt = this.#sendProbe();
    await this.#current.doubt;
    if (this.#current) throw this.#current.cause;
  }

  #sendProbe(): Promise<unknown> {
    this.#lastProbeAt = this.#clock.now();
    return finishesWithin(
      this.#clock,
      probeMs,
      this.#probe().catch(() => {}),
    );
  }
}
