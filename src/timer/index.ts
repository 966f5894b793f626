// Turns a schedule's slots into jobs.
//
// Each slot is settled exactly once, as a job or as skipped with the reason. A ledger in the history is written in the
// transaction that stores the job, so no crash, clock or second leader can settle a slot twice or lose one. Nothing is
// written to the Cluster for a slot. `agenda.ts` says when to look, `settlement.ts` decides, and `bookkeeping.ts` stores.
import type { AnnotationPatch } from '../cluster/annotation-codec.ts';
import { AnnotationWriter } from '../cluster/annotation-writer.ts';
import { type Run, timeTriggerMarks } from '../cluster/annotations.ts';
import { keyOf } from '../cluster/cache.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { TimeTrigger } from '../cluster/fission.ts';
import { byTarget } from '../cluster/references.ts';
import { executorName } from '../executor/index.ts';
import type { History } from '../history/index.ts';
import {
  accountsOf,
  countEntries,
  pageOfEntries,
  type ScheduleKey,
  type SkipReason,
  type SlotEntry,
} from '../history/ledgers/slots.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import type { Tenant } from '../tenants/record.ts';
import type { Subscriber } from '../tenants/subscriber.ts';
import { Agenda, type AgendaDeps } from './agenda.ts';
import { noteRuns } from './slot-jobs.ts';
import { lastSlotOf, scheduleOf, slotsAfter } from './time-trigger.ts';

export interface TimerDeps extends Omit<AgendaDeps, 'settled'> {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly history: History;
  /** If not, this replica's watch may be behind that of the last leader. */
  readonly isAlone: boolean;
}

/** The part that runs time triggers. */
export class Timer implements Subscriber, Module {
  readonly name = 'timer';
  readonly after = [executorName];
  readonly #basics: Basics;
  readonly #deps: TimerDeps;
  readonly #served = new Map<string, Tenant>();
  readonly #marks: AnnotationWriter<TimeTrigger>;
  #agenda: Agenda | undefined;

  constructor(basics: Basics, deps: TimerDeps) {
    const { cluster, caches } = deps;
    this.#basics = basics;
    this.#deps = deps;
    this.#marks = new AnnotationWriter(basics, cluster, caches.timeTriggers, (trigger) =>
      this.#marksOf(trigger),
    );
    deps.jobQueue.followers.push(noteRuns);
    caches.timeTriggers.onChange(({ object, current }) =>
      current ? this.#review(current) : this.#agenda?.drop(keyOf(object.metadata)),
    );
    caches.functions.onChange(({ object: { metadata }, current, previous }) => {
      if (current && previous) return;
      for (const trigger of caches.timeTriggers.find(metadata.namespace, byTarget, metadata.name))
        this.#review(trigger);
    });
  }

  lead(term: AbortSignal): void {
    const { cluster, caches, isAlone } = this.#deps;
    const work = async (): Promise<Outcome> => {
      if (!isAlone) await cluster.catchUp(caches.timeTriggers, term);
      if (term.aborted) return undefined;
      const settled = (trigger: TimeTrigger): void => {
        if (timeTriggerMarks.has(trigger, 'lastSlot')) this.#marks.refresh(trigger.metadata);
      };
      this.#agenda = new Agenda(this.#basics, { ...this.#deps, settled }, term);
      for (const trigger of caches.timeTriggers.all()) this.#review(trigger);
      return undefined;
    };
    new KeyedQueue(this.#basics, { name: 'timers', concurrency: 1, until: term, work }).add('start');
    this.#marks.run(term);
    term.addEventListener('abort', () => {
      this.#agenda = undefined;
    });
  }

  async add(tenant: Tenant): Promise<void> {
    this.#served.set(tenant.name, tenant);
    for (const trigger of this.#deps.caches.timeTriggers.in(tenant.name)) this.#review(trigger);
  }

  /** It makes nothing that could drift. */
  async resync(): Promise<void> {}

  async remove(tenant: Tenant): Promise<void> {
    const { namespaces, timeTriggers } = this.#deps.caches;
    if (this.#served.get(tenant.name)?.uid === tenant.uid) this.#served.delete(tenant.name);
    if (namespaces.get('', tenant.name)?.metadata.uid !== tenant.uid) return;
    for (const trigger of timeTriggers.in(tenant.name))
      this.#agenda?.note({ tenant, trigger }, 'TENANT_RETIRED');
  }

  /** Why the trigger does not fire, if it does not. */
  problemOf(trigger: TimeTrigger): string | undefined {
    const schedule = scheduleOf(this.#deps.caches, trigger);
    return 'problem' in schedule ? schedule.problem : undefined;
  }

  /** None while its tenant is suspended. */
  nextRuns(trigger: TimeTrigger, count: number): number[] {
    const schedule = scheduleOf(this.#deps.caches, trigger);
    if ('problem' in schedule || this.#served.get(trigger.metadata.namespace)?.suspended !== false) return [];
    const settled = this.#agenda?.settledOf(keyOf(trigger.metadata)) ?? 0;
    return slotsAfter(schedule, Math.max(this.#basics.clock.now(), settled, lastSlotOf(trigger) ?? 0), count);
  }

  async lastRun(key: ScheduleKey): Promise<Run | undefined> {
    const [account] = (await this.#deps.history.readStored((sql) => accountsOf(sql, [key]))).values();
    return account?.lastRun;
  }

  /** Newest first. */
  entries(key: ScheduleKey, before: number | undefined, limit: number): Promise<SlotEntry[]> {
    return this.#deps.history.readStored((sql) => pageOfEntries(sql, key, before, limit));
  }

  countEntries(key: ScheduleKey): Promise<number> {
    return this.#deps.history.readStored((sql) => countEntries(sql, key));
  }

  #review(trigger: TimeTrigger): void {
    const tenant = this.#served.get(trigger.metadata.namespace);
    if (!tenant) return;
    this.#agenda?.note({ tenant, trigger }, this.#pauseOf(tenant, trigger));
    this.#marks.refresh(trigger.metadata);
  }

  #pauseOf({ name, suspended }: Tenant, trigger: TimeTrigger): SkipReason | undefined {
    if (suspended) return 'TENANT_SUSPENDED';
    if (!this.#deps.caches.functions.get(name, trigger.spec.functionref.name)) return 'FUNCTION_MISSING';
    return this.problemOf(trigger) ? 'SCHEDULE_INVALID' : undefined;
  }

  #marksOf(trigger: TimeTrigger): AnnotationPatch {
    if (!this.#served.has(trigger.metadata.namespace)) return {};
    // Once the ledger has it, it goes: a server with a new history would take it for the truth, and repeat later runs.
    const isInLedger =
      (this.#agenda?.settledOf(keyOf(trigger.metadata)) ?? 0) >= (lastSlotOf(trigger) ?? Infinity);
    return timeTriggerMarks.write({
      lastError: this.problemOf(trigger) ?? null,
      lastSlot: isInLedger ? null : undefined,
    });
  }
}
