import { setTimeout as sleep } from 'node:timers/promises';
import { backoffDelay } from '../../lib/backoff.ts';
import { Api, type Operation } from '../api/api.ts';
import type { ProblemFragment } from '../api/generated/operations.ts';
import { TooSoon } from '../api/refusals.ts';

/** The first wait is the one that the server asks for in Retry-After. Together they come to about three minutes. */
const backoff = { firstMs: 1000, maxMs: 10_000 };
const maxTries = 20;

/** The API for a command that makes many requests: what is refused for coming too soon is sent again. */
export class PatientApi extends Api {
  /** Its mutations are queries too, which this one must not repeat a second time. */
  readonly #hasty: Api;

  constructor(api: Api) {
    super(api.connection, api.signal);
    this.#hasty = api;
  }

  override query<Result, Variables>(operation: Operation<Result, Variables>, variables: NoInfer<Variables>) {
    return this.#patiently(() => this.#hasty.query(operation, variables));
  }

  override change<Result extends Record<string, { userErrors: ProblemFragment[] }>, Input>(
    operation: Operation<Result, { input: Input }>,
    input: NoInfer<Input>,
  ) {
    return this.#patiently(() => this.#hasty.change(operation, input));
  }

  override upload(zip: Buffer): Promise<string> {
    return this.#patiently(() => this.#hasty.upload(zip));
  }

  async #patiently<T>(request: () => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        return await request();
      } catch (error) {
        if (!(error instanceof TooSoon) || tries === maxTries) throw error;
        await sleep(backoffDelay(backoff, tries), undefined, { signal: this.signal });
      }
    }
  }
}
