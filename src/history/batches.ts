import { randomBytes } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Cancel, sleep, systemClock } from '../lib/clock.ts';
import type { Basics } from '../lib/index.ts';
import { StoreError } from './engines/engine.ts';
import type { HistoryKind, Outbox, Parcel } from './outbox.ts';
import type { Store } from './store.ts';
import type { Sql } from './tables.ts';

const retryMs = 500;

export interface BatchDeps {
  readonly store: Store;
  /** Aborts when nothing more is to be tried, which is later than the server's own signal. */
  readonly closed: AbortSignal;
  lose(kind: HistoryKind, count: number): void;
}

/**
 * Empties the outboxes into the store, one transaction for all of them. A batch is tried until it is stored,
 * and is stored once: a retry finds out whether the commit before it got through.
 */
export class Batches {
  /** Tells this server's rows from those of its replicas and predecessors. */
  readonly writer = randomBytes(8).toString('hex');
  readonly #basics: Basics;
  readonly #deps: BatchDeps;
  readonly #outboxes: Outbox[] = [];
  #number = 0;
  #isProbeDue = false;
  #cancelSending: Cancel | undefined;
  #latest: Promise<unknown> = Promise.resolve();
  /** The batch that has been asked for, and has yet to empty the outboxes. */
  #coming: Promise<boolean> | undefined;

  constructor(basics: Basics, deps: BatchDeps) {
    this.#basics = basics;
    this.#deps = deps;
  }

  add(outbox: Outbox): void {
    this.#outboxes.push(outbox);
  }

  sendWithin(ms: number): void {
    if (ms === 0) void this.send();
    else if (!this.#coming) this.#cancelSending ??= systemClock.after(ms, () => void this.send());
  }

  /** Like `send`, but writes even if nothing waits, which shows whether the store can be written. */
  probe(): Promise<boolean> {
    this.#isProbeDue = true;
    return this.send();
  }

  /** Resolves, however long that takes, to whether all that waits now has been stored. */
  send(): Promise<boolean> {
    this.#cancelSending?.();
    this.#cancelSending = undefined;
    // Whatever else happens in this turn of the event loop shares the commit.
    this.#coming ??= Promise.all([this.#latest, nextTurn()]).then(() => {
      this.#coming = undefined;
      const isProbe = this.#isProbeDue;
      this.#isProbeDue = false;
      const parcels = this.#outboxes.flatMap((outbox) => outbox.take(isProbe) ?? []);
      return (parcels.length === 0 && !isProbe) || this.#deliver(parcels);
    });
    this.#latest = this.#coming;
    return this.#coming;
  }

  async #deliver(parcels: readonly Parcel[]): Promise<boolean> {
    const { store, closed } = this.#deps;
    const batch = ++this.#number;
    const refused = new Set<Parcel>();
    const write = async (sql: Sql, isRetry: boolean): Promise<void> => {
      if (!(await this.#enter(sql, batch, isRetry))) return;
      refused.clear();
      for (const parcel of parcels) if ((await parcel.write(sql)) === false) refused.add(parcel);
    };
    for (let isRetry = false; !closed.aborted; isRetry = true) {
      try {
        await store.transaction((sql) => write(sql, isRetry));
        for (const parcel of parcels) if (!refused.has(parcel)) parcel.ended?.(true);
        return refused.size === 0 || this.#giveUp([...refused]);
      } catch (error) {
        if (!(error instanceof StoreError) || error.trouble === 'data') return this.#salvage(parcels, error);
        await sleep(systemClock, retryMs, closed);
      }
    }
    return this.#giveUp(parcels);
  }

  /** Notes the batch as this server's last, unless an earlier try has stored it already. */
  async #enter(sql: Sql, batch: number, isRetry: boolean): Promise<boolean> {
    const [id, row] = [this.writer, { batch, at: this.#basics.clock.now() }];
    const last =
      isRetry && (await sql.selectFrom('writers').select('batch').where('id', '=', id).executeTakeFirst());
    if (last && last.batch >= batch) return false;
    await sql
      .insertInto('writers')
      .values({ id, ...row })
      .onConflict((conflict) => conflict.column('id').doUpdateSet(row))
      .execute();
    return true;
  }

  /** A parcel that can never be stored must not keep the others out, nor all that follows them. */
  async #salvage(parcels: readonly Parcel[], err: unknown): Promise<boolean> {
    if (parcels.length === 1) {
      this.#basics.log.error({ err, kind: parcels[0]?.kind }, 'the history store refused a batch');
      return this.#giveUp(parcels);
    }
    let allStored = true;
    for (const parcel of parcels) allStored = (await this.#deliver([parcel])) && allStored;
    return allStored;
  }

  #giveUp(parcels: readonly Parcel[]): false {
    for (const parcel of parcels) {
      if (parcel.size > 0) this.#deps.lose(parcel.kind, parcel.size);
      parcel.ended?.(false);
    }
    return false;
  }
}
