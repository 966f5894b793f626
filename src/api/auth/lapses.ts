import type { Cancel, Clock } from '../../lib/clock.ts';
import type { Tokens } from '../../tenants/tokens.ts';
import { AuthError, expiredToken } from './auth-error.ts';
import type { Caller } from './caller.ts';

/** A far expiry is approached in steps, since timers overflow at 24 days. */
const longestWaitMs = 3_600_000;

/** Tells when a credential that was good, and is still in use on a socket or a stream, has stopped being so. */
export class Lapses {
  readonly #clock: Clock;
  readonly #tokens: Tokens;

  constructor(clock: Clock, tokens: Tokens) {
    this.#clock = clock;
    this.#tokens = tokens;
  }

  of({ expiresAt, tokenId }: Caller): AuthError | undefined {
    if (tokenId !== undefined && !this.#tokens.exists(tokenId))
      return new AuthError('UNAUTHENTICATED', 'The token has been revoked.');
    return expiresAt !== undefined && expiresAt <= this.#clock.now() ? expiredToken() : undefined;
  }

  /** The listener is called once at most, and never before this has returned. */
  watch(caller: Caller, listener: (lapse: AuthError) => void): Cancel {
    const { expiresAt, tokenId } = caller;
    if (expiresAt === undefined && tokenId === undefined) return () => {};
    const check = (): void => {
      const lapse = this.of(caller);
      cancelTimer();
      if (lapse) {
        stop();
        listener(lapse);
      } else if (expiresAt !== undefined) {
        cancelTimer = this.#clock.after(Math.min(expiresAt - this.#clock.now(), longestWaitMs), check);
      }
    };
    let cancelTimer = this.#clock.after(0, check);
    const stopListening =
      tokenId === undefined ? undefined : this.#tokens.onRevoked((id) => id === tokenId && check());
    const stop = (): void => {
      cancelTimer();
      stopListening?.();
    };
    return stop;
  }
}
