import { setImmediate as nextTurn } from 'node:timers/promises';
import { keyOf } from '../cluster/cache.ts';
import type { Caches } from '../cluster/caches.ts';
import type { TimeTrigger } from '../cluster/fission.ts';
import type { SkipReason } from '../history/ledgers/slots.ts';
import type { QueueEdit } from '../history/queue/edit.ts';
import type { JobQueue } from '../history/queue/index.ts';
import { isUnfinished } from '../history/queue/job.ts';
import { latenessAllowedMs } from '../jobs/missed.ts';
import type { Cancel } from '../lib/clock.ts';
import type { Basics } from '../lib/index.ts';
import { Refusal } from '../lib/refusal.ts';
import { onAbort } from '../lib/signals.ts';
import { type BookkeepingDeps, type Settled, type Sighting, settleAll } from './bookkeeping.ts';
import { type Era, isSameStanding } from './settlement.ts';

export interface AgendaDeps extends BookkeepingDeps {
  readonly caches: Pick<Caches, 'functions'>;
  readonly jobQueue: JobQueue;
  /** Told of each schedule whose account is stored. */
  settled(trigger: TimeTrigger): void;
  /** Once it aborts, no more slots are taken. */
  readonly stopping: AbortSignal;
}

export type Subject = Pick<Sighting, 'tenant' | 'trigger'>;

interface Item {
  subject: Subject;
  watchedFrom: number;
  earlier: Era[];
  present: Era;
  hindrance: SkipReason | undefined;
  settled?: number;
  cancelTimer?: Cancel;
}

type Visit = Sighting & Settled & { readonly item: Item; readonly at: number };

const perTransaction = 200;
/** How soon it tries the store again, and looks again for the end of a run that another replica may have. */
const retryMs = 1000;
/** A far slot is approached in steps: timers overflow at 24 days, and the clock may be set meanwhile. */
const longestWaitMs = latenessAllowedMs / 2;

/**
 * The schedules that a leader attends to in one term. Those that are due are settled together. It only decides when to
 * look at a schedule and remembers what it has seen: which slots are left is for the store to say.
 */
export class Agenda {
  readonly #basics: Basics;
  readonly #deps: AgendaDeps;
  readonly #term: AbortSignal;
  readonly #items = new Map<string, Item>();
  readonly #due = new Set<Item>();
  #isBusy = false;

  constructor(basics: Basics, deps: AgendaDeps, term: AbortSignal) {
    this.#basics = basics;
    this.#deps = deps;
    this.#term = term;
    deps.jobQueue.onChanges((changes) => {
      for (const { job } of changes) {
        const item =
          job.schedule && this.#items.get(keyOf({ namespace: job.tenant, name: job.schedule.name }));
        if (item?.hindrance && !isUnfinished(job)) this.#lookAt(item);
      }
    }, term);
    onAbort(term, () => {
      for (const key of this.#items.keys()) this.drop(key);
    });
  }

  /** Call it at each change, since slots are judged by how things stood when they fell due. */
  note(subject: Subject, pause: SkipReason | undefined): void {
    const [{ tenant, trigger }, now] = [subject, this.#basics.clock.now()];
    const [key, present] = [keyOf(trigger.metadata), { cron: trigger.spec.cron, pause, from: now }];
    const known = this.#items.get(key)?.subject;
    if (known?.trigger.metadata.uid !== trigger.metadata.uid || known.tenant.tenancy !== tenant.tenancy)
      this.drop(key);
    const item = this.#items.get(key) ?? {
      subject,
      watchedFrom: now,
      earlier: [],
      present,
      hindrance: undefined,
    };
    this.#items.set(key, item);
    item.subject = subject;
    if (!isSameStanding(present, item.present))
      [item.earlier, item.present] = [[...item.earlier, item.present], present];
    this.#lookAt(item);
  }

  drop(key: string): void {
    const item = this.#items.get(key);
    item?.cancelTimer?.();
    if (item) this.#due.delete(item);
    this.#items.delete(key);
  }

  /** How far the schedule's slots are known to be settled. */
  settledOf(key: string): number | undefined {
    return this.#items.get(key)?.settled;
  }

  #holds(item: Item): boolean {
    return this.#items.get(keyOf(item.subject.trigger.metadata)) === item;
  }

  #lookAt(item: Item): void {
    item.cancelTimer?.();
    this.#due.add(item);
    if (!this.#isBusy) void this.#work();
  }

  #lookLater(item: Item, time: number): void {
    if (!this.#holds(item) || this.#due.has(item)) return;
    const { clock } = this.#basics;
    const since = clock.now();
    const wake = (): void => (clock.now() < since ? this.#lookAt(item) : this.#lookLater(item, time));
    if (time <= since) this.#lookAt(item);
    else item.cancelTimer = clock.after(Math.min(time - since, longestWaitMs), wake);
  }

  async #work(): Promise<void> {
    const { clock, log } = this.#basics;
    this.#isBusy = true;
    while (this.#due.size > 0 && !this.#term.aborted && !this.#deps.stopping.aborted) {
      // Others are falling due at the same moment.
      await nextTurn();
      const batch = this.#takeBatch();
      try {
        const results = await this.#deps.jobQueue.edit((edit) => this.#settle(edit, batch));
        for (const result of results) this.#afterCommit(result);
      } catch (err) {
        if (!(err instanceof Refusal)) log.error({ err }, 'settling schedules failed');
        for (const item of batch) {
          item.hindrance = 'STORE_AWAY';
          this.#lookLater(item, clock.now() + retryMs);
        }
      }
    }
    this.#isBusy = false;
  }

  #takeBatch(): Item[] {
    const batch: Item[] = [];
    for (const item of this.#due) {
      if (batch.length === perTransaction) break;
      batch.push(item);
      this.#due.delete(item);
    }
    return batch;
  }

  async #settle(edit: QueueEdit, batch: readonly Item[]): Promise<Visit[]> {
    const sightings = batch
      .filter((item) => this.#holds(item))
      .map((item) => {
        const { tenant, trigger } = item.subject;
        const fn = this.#deps.caches.functions.get(tenant.name, trigger.spec.functionref.name);
        return { ...item, tenant, trigger, fn, item, at: edit.now };
      });
    const results = await settleAll(this.#deps, edit, sightings);
    // Before the commit, since the run that a slot waits for may end in this very transaction.
    for (const { item, next } of results)
      item.hindrance = next !== undefined && next <= edit.now ? 'PREVIOUS_RUN_UNFINISHED' : undefined;
    return results;
  }

  #afterCommit({ item, trigger, at, earlier, present, settled, next }: Visit): void {
    // What it has stored holds from the start now, even if the clock is set back.
    present.from = 0;
    item.earlier = item.earlier.slice(earlier.length);
    item.watchedFrom = Math.min(item.watchedFrom, at);
    item.settled = settled;
    this.#deps.settled(trigger);
    if (next === undefined || present.pause === 'TENANT_RETIRED') return;
    this.#lookLater(item, next > at ? next : (Math.floor(at / retryMs) + 1) * retryMs);
  }
}
