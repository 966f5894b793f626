import { setMaxListeners } from 'node:events';
import { messageOf } from '../lib/errors.ts';
import type { Module } from '../lib/index.ts';
import { onAbort } from '../lib/signals.ts';

/** Calls the modules of one server: `run` once, and `lead` in each term. */
export class Modules {
  /** Resolves if a module fails. */
  readonly failed: Promise<Error>;
  readonly #lifetime: AbortSignal;
  readonly #started: Module[] = [];
  readonly #work = { run: new Set<Promise<void>>(), lead: new Set<Promise<void>>() };
  #term: AbortController | undefined;
  #fail = (_error: Error): void => {};

  constructor(lifetime: AbortSignal) {
    this.#lifetime = lifetime;
    this.failed = new Promise((resolve) => {
      this.#fail = resolve;
    });
    onAbort(lifetime, () => this.#term?.abort());
  }

  /** Runs them in order, and then has them join the term that is under way, if one is. */
  start(modules: readonly Module[]): void {
    this.#started.push(...modules);
    this.#call('run', modules, this.#lifetime);
    if (this.#term) this.#call('lead', modules, this.#term.signal);
  }

  /** Begins a term, which lasts until the signal aborts or the server stops. */
  lead(until: AbortSignal): void {
    if (this.#lifetime.aborted) return;
    const term = new AbortController();
    setMaxListeners(0, term.signal);
    this.#term = term;
    onAbort(until, () => term.abort());
    this.#call('lead', this.#started, term.signal);
  }

  /** Ends the term, and resolves when the work of every term has ended. */
  async stepDown(): Promise<void> {
    this.#term?.abort();
    await Promise.all(this.#work.lead);
  }

  /** Resolves, once the server's signal has aborted, when all work has ended. */
  async ended(): Promise<void> {
    await Promise.all([...this.#work.lead, ...this.#work.run]);
  }

  #call(method: keyof Module, modules: readonly Module[], signal: AbortSignal): void {
    if (signal.aborted) return;
    for (const module of modules) {
      const work = (async () => module[method]?.(signal))()
        .catch((error: unknown) =>
          this.#fail(new Error(`Background work failed: ${messageOf(error)}`, { cause: error })),
        )
        .finally(() => this.#work[method].delete(work));
      this.#work[method].add(work);
    }
  }
}
