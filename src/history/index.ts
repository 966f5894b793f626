// What has happened, in SQLite or PostgreSQL: events, timelines, the audit log, usage, figures, calls, logs
// and jobs. What is wanted stays in the Cluster. Every query is in this folder, and serves both databases.
//
// Whoever has something to record puts it in an outbox, and goes on. The outboxes are stored in batches,
// each exactly once. While the store is away they wait in bounded memory, and what does not fit is counted.
import { every, finishesWithin, systemClock } from '../lib/clock.ts';
import type { StartError } from '../lib/errors.ts';
import type { Basics } from '../lib/index.ts';
import { Batches } from './batches.ts';
import { type Engine, StoreError } from './engines/engine.ts';
import { Keys } from './keys.ts';
import type { HistoryKind, Outbox } from './outbox.ts';
import { rethrowAsRefusal, Store, unavailable } from './store.ts';
import type { Sql } from './tables.ts';

/** With the time that a commit takes, a kill loses less than a second. */
const batchMs = 500;
/** How soon an idle server notices that the store has gone. */
const probeMs = 10_000;
const lastBatchMs = 5000;

export class History {
  readonly keys = new Keys();
  /** What this server has had to drop since it started. */
  readonly lost = new Map<HistoryKind, number>();
  readonly #basics: Basics;
  readonly #store: Store;
  readonly #batches: Batches;
  readonly #closed = new AbortController();
  readonly #unreported = new Map<HistoryKind, number>();

  constructor(basics: Basics) {
    this.#basics = basics;
    this.#store = new Store(basics);
    this.#batches = new Batches(basics, {
      store: this.#store,
      closed: this.#closed.signal,
      lose: (kind, count) => this.lose(kind, count),
    });
  }

  /** Why it cannot be written just now, for an operator. */
  get problem(): string | undefined {
    const { trouble } = this.#store;
    return trouble && `The history store cannot be written: ${trouble.message}`;
  }

  /** Resolves if the store proves to be one that this server must not use. */
  get unusable(): Promise<StartError> {
    return this.#store.unusable;
  }

  /** Aborts when nothing more is stored, which is after the server's own signal. */
  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  get createdAt(): number {
    return this.#store.createdAt;
  }

  get writer(): string {
    return this.#batches.writer;
  }

  /** Migrates the store, or finds that it is away and keeps trying. It rejects if the store is unusable. */
  async open(engine: Engine, installation: string): Promise<void> {
    const { signal } = this.#closed;
    if (signal.aborted) return engine.close();
    this.#store.attach(engine, installation);
    const batches = this.#batches;
    every(systemClock, batchMs, signal, () => void (this.#store.trouble ? batches.probe() : batches.send()));
    every(systemClock, probeMs, signal, () => {
      this.#reportLosses();
      void batches.probe();
    });
    const tried = this.#unlessTroubled(batches.probe()).catch(() => {});
    const refused = await Promise.race([this.unusable, tried.then(() => undefined)]);
    if (refused) throw refused;
  }

  add(outbox: Outbox): void {
    this.#batches.add(outbox);
  }

  /** Has the outboxes stored within this time, and not at the next tick. */
  hurry(withinMs = 0): void {
    this.#batches.sendWithin(withinMs);
  }

  /** Resolves once all that waits now is stored. It is refused with UNAVAILABLE as soon as that is in doubt. */
  async flush(): Promise<void> {
    this.requireWritable();
    if (!(await this.#unlessTroubled(this.#batches.send())))
      throw unavailable(new StoreError('away', 'It refused a batch.'));
  }

  requireWritable(): void {
    if (this.#store.trouble) throw unavailable(this.#store.trouble);
  }

  /** The query sees all that this server has recorded, unless the store is too full to take it. */
  async read<T>(query: (sql: Sql) => Promise<T>): Promise<T> {
    await this.flush().catch(() => {});
    return this.readStored(query);
  }

  /** Like `read`, without waiting for what is still in the outboxes. */
  readStored<T>(query: (sql: Sql) => Promise<T>): Promise<T> {
    return this.#unlessTroubled(this.#store.read(query));
  }

  /** For work that may be done twice, since it may be committed although this rejects. */
  async transaction<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    this.requireWritable();
    return this.#unlessTroubled(this.#store.transaction(work)).catch(rethrowAsRefusal);
  }

  /** Called when the store has stopped taking writes. */
  onTrouble(listener: () => void, until: AbortSignal): void {
    this.#store.onTrouble(listener, until);
  }

  lose(kind: HistoryKind, count: number): void {
    for (const counts of [this.lost, this.#unreported]) counts.set(kind, (counts.get(kind) ?? 0) + count);
  }

  /** Stores what waits, if the store takes it soon. */
  async close(): Promise<void> {
    await finishesWithin(systemClock, lastBatchMs, Promise.race([this.#batches.send(), this.unusable]));
    this.#closed.abort();
    await this.#store.close();
    await finishesWithin(systemClock, batchMs, this.#batches.send());
    this.#reportLosses();
  }

  #unlessTroubled<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const before = this.#store.trouble;
      const stopListening = this.#store.onTrouble(() => {
        const { trouble } = this.#store;
        // A full store can still be read, so only a change for the worse ends the wait.
        if (!trouble || trouble.trouble === before?.trouble) return;
        stopListening();
        reject(unavailable(trouble));
      });
      work.then(resolve, reject).finally(stopListening);
    });
  }

  #reportLosses(): void {
    if (this.#unreported.size > 0)
      this.#basics.log.warn({ lost: Object.fromEntries(this.#unreported) }, 'history was lost');
    this.#unreported.clear();
  }
}

/** PostgreSQL if there is a URL, and otherwise the SQLite file. Only the driver that is needed is loaded. */
export async function engineFor(databaseUrl: string | undefined, sqlitePath: string): Promise<Engine> {
  return databaseUrl
    ? (await import('./engines/postgresql.ts')).postgresqlEngine(databaseUrl)
    : (await import('./engines/sqlite.ts')).sqliteEngine(sqlitePath);
}
