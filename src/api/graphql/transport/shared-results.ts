import { type ExecutionArgs, print } from 'graphql';
import type { Clock } from '../../../lib/clock.ts';
import { sha256 } from '../../../lib/hash.ts';
import type { Context } from '../context.ts';
import type { Result } from './compiler.ts';

/** A result has live fields too, and is handed to others only while those are as good as fresh. */
const sharedForMs = 200;
const mostEvents = 10_000;

/** Equal for subscribers that have asked for the same, and may see exactly the same. */
export function likenessOf({ document, operationName, variableValues, contextValue }: ExecutionArgs): string {
  const { admin, scope, namespace } = (contextValue as Context).caller;
  const text = document.loc?.source.body ?? print(document);
  return sha256(JSON.stringify([admin, scope, namespace?.uid, text, operationName, variableValues]));
}

/** Executes an event once for all subscribers that are alike. */
export class SharedResults {
  readonly #clock: Clock;
  readonly #results = new Map<unknown, Map<string, Result>>();
  #since = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  resultOf(event: unknown, likeness: string, execute: (event: unknown) => Result): Result {
    const now = this.#clock.now();
    if (Math.abs(now - this.#since) >= sharedForMs || this.#results.size > mostEvents) {
      this.#results.clear();
      this.#since = now;
    }
    const results = this.#results.get(event);
    const known = results?.get(likeness);
    if (known) return known;
    const result = execute(event);
    this.#results.set(event, (results ?? new Map<string, Result>()).set(likeness, result));
    return result;
  }
}
