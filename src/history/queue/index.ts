// The queue of jobs. A job is a row, which is queued until a time, then leased to one server, and then kept for a while.
//
// Both databases have one writer at a time, so a change reads and writes with no locks of its own. Changes that are
// asked for together share a transaction, which also starts the jobs whose turn has come.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Cancel, Clock } from '../../lib/clock.ts';
import type { Basics } from '../../lib/index.ts';
import { Listeners } from '../../lib/listeners.ts';
import type { History } from '../index.ts';
import { rowsPerStep } from '../pruning.ts';
import type { Sql } from '../tables.ts';
import { type JobChange, QueueEdit } from './edit.ts';
import type { Job, JobStatus } from './job.ts';
import { jobLayout, type QueueLayout } from './layouts.ts';
import { type JobFilter, nextJobs } from './queries.ts';

/** What ends each transaction. It resolves to what is to be done once that is committed. */
export type LastStep = (edit: QueueEdit) => Promise<() => void>;

interface Asked {
  readonly bytes: number;
  /** Resolves to what tells its asker of the commit. */
  work(edit: QueueEdit): Promise<() => void>;
  fail(error: unknown): void;
}

const perTransaction = { changes: 500, bytes: 4 * 2 ** 20 };

export class JobQueue {
  lastStep: LastStep | undefined;
  /** Each is given every transaction once its changes are saved, and can store what follows from them. */
  readonly followers: Array<(edit: QueueEdit) => Promise<void>> = [];
  readonly #clock: Clock;
  readonly #history: History;
  readonly #layout: QueueLayout;
  readonly #listeners: Listeners<[readonly JobChange[]]>;
  readonly #asked: Asked[] = [];
  #isWriting = false;

  constructor({ clock, log }: Basics, history: History, layout = jobLayout) {
    this.#layout = layout;
    this.#clock = clock;
    this.#history = history;
    this.#listeners = new Listeners((err) => log.error({ err }, 'a job listener failed'));
  }

  /**
   * Resolves once the work is committed. If it is refused with UNAVAILABLE, it may have been committed all the same.
   * Work that throws undoes that of others too, so it must return its own refusals. `bytes` is about what it stores.
   */
  edit<T>(work: (edit: QueueEdit) => Promise<T>, bytes = 0): Promise<T> {
    return new Promise((resolve, fail) => {
      const settled = (result: T) => () => resolve(result);
      this.#asked.push({ bytes, fail, work: (edit) => work(edit).then(settled) });
      if (!this.#isWriting) void this.#write();
    });
  }

  /** For queries of this queue's tables as they are stored. */
  read<T>(query: (sql: Sql) => Promise<T>): Promise<T> {
    return this.#history.readStored((sql) => query(this.#layout.view(sql)));
  }

  /** Deletes what it finds, for as long as that is a full step's worth. */
  async removeAll(until: AbortSignal, find: (edit: QueueEdit) => Promise<Job[]>): Promise<void> {
    const step = async (edit: QueueEdit): Promise<boolean> => {
      await edit.save();
      const jobs = await find(edit);
      await edit.remove(jobs);
      return jobs.length === rowsPerStep;
    };
    while (!until.aborted && (await this.edit(step)));
  }

  /**
   * Goes once through the jobs that there are when it begins, oldest first and a few hundred to a transaction.
   * Resolves to how many of them `change` has returned.
   */
  async changeAll(
    filter: JobFilter,
    status: JobStatus,
    change: (edit: QueueEdit, job: Job) => Promise<Job | undefined>,
    firstAfter = '',
  ): Promise<number> {
    const began = this.#clock.now();
    let count = 0;
    for (let after: string | undefined = firstAfter; after !== undefined; ) {
      const from: string = after;
      after = await this.edit(async (edit) => {
        await edit.save();
        const jobs = (await nextJobs(edit, filter, status, from, rowsPerStep)).filter(
          (job) => job.createdAt <= began,
        );
        for (const job of jobs) if (await change(edit, job)) count++;
        return jobs[rowsPerStep - 1]?.id;
      });
    }
    return count;
  }

  /** Tells of the changes that this server has committed. Those of other replicas are only in the store. */
  onChanges(listener: (changes: readonly JobChange[]) => void, until?: AbortSignal): Cancel {
    return this.#listeners.add(listener, until);
  }

  async #write(): Promise<void> {
    this.#isWriting = true;
    while (this.#asked.length > 0) {
      await nextTurn();
      const batch = this.#takeBatch();
      try {
        const { changes, afterwards } = await this.#history.transaction(async (sql) => {
          const edit = new QueueEdit(sql, this.#clock.now(), this.#layout);
          const afterwards: Array<() => void> = [];
          for (const { work } of batch) afterwards.push(await work(edit));
          if (this.lastStep) afterwards.push(await this.lastStep(edit));
          await edit.save();
          for (const follow of this.followers) await follow(edit);
          return { changes: edit.changes, afterwards };
        });
        for (const step of afterwards) step();
        if (changes.length > 0) this.#listeners.emit(changes);
      } catch (error) {
        for (const { fail } of batch) fail(error);
      }
    }
    this.#isWriting = false;
  }

  #takeBatch(): Asked[] {
    let bytes = 0;
    const end = this.#asked.findIndex((each, index) => {
      bytes += each.bytes;
      return index === perTransaction.changes || (index > 0 && bytes > perTransaction.bytes);
    });
    return this.#asked.splice(0, end < 0 ? this.#asked.length : end);
  }
}
