import { refusal } from '../../lib/refusal.ts';
import { onAbort } from '../../lib/signals.ts';
import type { Conclusion } from '../revisions/rollout-step.ts';

/** The mutations that wait to hear how a rollout ends: at most one for each function. */
export class Waiters {
  readonly #byFunction = new Map<string, { rollout: string; end(conclusion: Conclusion): void }>();
  #term: AbortSignal | undefined;

  /** Rollouts go on under the next leader, but nobody here would hear of them. */
  open(term: AbortSignal): void {
    this.#term = term;
    onAbort(term, () => {
      for (const key of this.#byFunction.keys()) this.end(key, handedOver());
    });
  }

  /** Never rejects. */
  async add(key: string, rollout: string): Promise<Conclusion> {
    const message = 'Another deploy has taken the place of this one while its code was being checked.';
    this.end(key, { error: refusal('CONFLICT', message) });
    if (this.#term?.aborted !== false) return handedOver();
    return new Promise((end) => this.#byFunction.set(key, { rollout, end }));
  }

  /** The id of the rollout that is waited for, if one is. */
  rolloutAt(key: string): string | undefined {
    return this.#byFunction.get(key)?.rollout;
  }

  end(key: string, conclusion: Conclusion): void {
    this.#byFunction.get(key)?.end(conclusion);
    this.#byFunction.delete(key);
  }
}

function handedOver(): Conclusion {
  const message =
    'The server stopped leading. The revision is stored, and takes over if it passes its check.';
  return { error: refusal('UNAVAILABLE', message) };
}
