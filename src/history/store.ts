import { systemClock } from '../lib/clock.ts';
import { StartError } from '../lib/errors.ts';
import type { Basics } from '../lib/index.ts';
import { KeyedLock } from '../lib/keyed-lock.ts';
import { Listeners } from '../lib/listeners.ts';
import { type Refusal, refusal } from '../lib/refusal.ts';
import { type Engine, type Run, StoreError, sqlOver } from './engines/engine.ts';
import { migrate } from './migrations.ts';
import type { Sql } from './tables.ts';

/** A store that leaves a statement unanswered for this long counts as away. */
const patienceMs = 5000;

/** The database, in its newest format, and whether it can be written just now. */
export class Store {
  /** Resolves if it proves to be one that this server must not use. */
  readonly unusable: Promise<StartError>;
  readonly #basics: Basics;
  readonly #turns = new KeyedLock();
  readonly #listeners: Listeners<[]>;
  #site: { readonly engine: Engine; readonly installation: string; readonly reader: Sql } | undefined;
  #giveUp = (_error: StartError): void => {};
  #createdAt: number | undefined;
  #trouble: StoreError | undefined;

  constructor(basics: Basics) {
    this.#basics = basics;
    this.#listeners = new Listeners((err) => basics.log.error({ err }, 'a history listener failed'));
    this.unusable = new Promise((resolve) => {
      this.#giveUp = resolve;
    });
  }

  /** Why the last write failed, until one has succeeded. */
  get trouble(): StoreError | undefined {
    return this.#trouble;
  }

  /** When the history began. It is known to any query that gets to run. */
  get createdAt(): number {
    return this.#createdAt ?? 0;
  }

  /** Called when the store has stopped taking writes. */
  onTrouble(listener: () => void, until?: AbortSignal): () => void {
    return this.#listeners.add(listener, until);
  }

  attach(engine: Engine, installation: string): void {
    this.#site = { engine, installation, reader: sqlOver(engine, engine.read) };
  }

  /** Tries whatever the trouble, and waits for as long as the engine does. */
  transaction<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.#turns.run('', async () => {
      if (!this.#site) throw new StoreError('away', 'The server is still starting.');
      const { engine, installation } = this.#site;
      try {
        // What comes back after an outage may have been restored, or migrated by a newer replica.
        if (this.#createdAt === undefined || this.#trouble) {
          const owner = { installation, now: this.#basics.clock.now() };
          this.#createdAt = await this.#watched(engine, (run) => migrate(engine, run, owner));
        }
        const result = await this.#watched(engine, (run) => work(sqlOver(engine, run)));
        if (this.#trouble) this.#basics.log.info('the history store is back');
        this.#trouble = undefined;
        return result;
      } catch (error) {
        throw this.#noted(error, engine);
      }
    });
  }

  async read<T>(query: (sql: Sql) => Promise<T>): Promise<T> {
    try {
      if (!this.#site || this.#createdAt === undefined || this.#trouble?.trouble === 'away')
        throw this.#trouble ?? new StoreError('away', 'The server is still starting.');
      return await query(this.#site.reader);
    } catch (error) {
      return rethrowAsRefusal(error);
    }
  }

  async close(): Promise<void> {
    const engine = this.#site?.engine;
    this.#site = undefined;
    await engine?.close();
  }

  /** The wait is for the disk or the network, so it goes by the real clock. */
  async #watched<T>(engine: Engine, work: (run: Run) => Promise<T>): Promise<T> {
    const silence = (): void =>
      this.#enter(new StoreError('away', `It has not answered for ${patienceMs / 1000} s.`));
    let cancel = systemClock.after(patienceMs, silence);
    const noteAnswer = (): void => {
      cancel();
      cancel = systemClock.after(patienceMs, silence);
    };
    try {
      return await engine.transaction((run) => work((text, values) => run(text, values).finally(noteAnswer)));
    } finally {
      cancel();
    }
  }

  #noted(failure: unknown, { title }: Engine): unknown {
    if (failure instanceof StartError) this.#giveUp(failure);
    const error = failure instanceof StartError ? new StoreError('away', failure.message) : failure;
    if (!(error instanceof StoreError) || error.trouble === 'data') return error;
    // A mistake in the settings is refused at start. The same error later on is an outage, and may pass.
    if (error.trouble === 'setUp' && this.#createdAt === undefined && !this.#trouble)
      this.#giveUp(new StartError(`Cannot use the history in ${title}: ${error.message}`));
    this.#enter(error);
    return error;
  }

  #enter(trouble: StoreError): void {
    if (!this.#site) return;
    if (trouble.message !== this.#trouble?.message)
      this.#basics.log.warn({ error: trouble.message }, 'the history store cannot be written');
    this.#trouble = trouble;
    this.#listeners.emit();
  }
}

/** The cause may name the database's host, so tenants are not told it. */
export function unavailable({ trouble }: StoreError): Refusal {
  const state = trouble === 'full' ? "'s disk is full or cannot be written" : ' cannot be reached';
  return refusal('UNAVAILABLE', `The history store${state}. Try again later.`);
}

/** A fault of ours stays what it is. */
export function rethrowAsRefusal(error: unknown): never {
  throw error instanceof StoreError && error.trouble !== 'data' ? unavailable(error) : error;
}
