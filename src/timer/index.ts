// Turns a schedule's tick into a call.
//
// Only the leader fires, and a slot fires at most once. A run that is over a minute late, or that falls
// due while its tenant is suspended, is skipped.
import { addRouting, type Headers, requestIdOf } from '../calls/headers.ts';
import type { Invoker } from '../calls/index.ts';
import { asRequestPath } from '../calls/paths.ts';
import type { MarkChanges } from '../cluster/annotation-codec.ts';
import { AnnotationWriter } from '../cluster/annotation-writer.ts';
import { type Run, timeTriggerMarks } from '../cluster/annotations.ts';
import { keyOf } from '../cluster/cache.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { TimeTrigger } from '../cluster/fission.ts';
import { ignoring } from '../cluster/index.ts';
import { kinds } from '../cluster/kinds.ts';
import { byTarget } from '../cluster/references.ts';
import { executorName } from '../executor/index.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import { whenAborted } from '../lib/signals.ts';
import type { Tenant } from '../tenants/record.ts';
import type { Subscriber } from '../tenants/subscriber.ts';
import { lastSlotOf, methodOf, scheduleOf, slotsAfter } from './time-trigger.ts';

export interface TimerDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly invoker: Invoker;
  /** Once it aborts, no more slots are taken. */
  readonly stopping: AbortSignal;
}

/** A slot that is later than this is skipped. It covers a restart, and not an outage. */
const latenessAllowedMs = 60_000;
/** A far slot is approached in steps: timers overflow at 24 days, and the clock may be set meanwhile. */
const longestWaitMs = latenessAllowedMs / 2;

/**
 * The part that fires time triggers. A slot is written on its trigger, on condition that nobody else has
 * written meanwhile, before the call is made. So no restart, clock or second server can fire it twice.
 */
export class Timer implements Subscriber, Module {
  readonly name = 'timer';
  readonly after = [executorName];
  readonly #basics: Basics;
  readonly #deps: TimerDeps;
  readonly #served = new Map<string, Tenant>();
  /** By trigger UID, when it was last rescheduled or resumed. Slots before that were never due. */
  readonly #dueFrom = new Map<string, number>();

  readonly #problems: AnnotationWriter<TimeTrigger>;
  #queue: KeyedQueue | undefined;

  constructor(basics: Basics, deps: TimerDeps) {
    const { cluster, caches } = deps;
    this.#basics = basics;
    this.#deps = deps;

    this.#problems = new AnnotationWriter(basics, cluster, caches.timeTriggers, (trigger) =>
      this.#served.has(trigger.metadata.namespace)
        ? timeTriggerMarks.write({ lastError: this.problemOf(trigger) ?? null })
        : {},
    );
    caches.timeTriggers.onChange(({ object, current, previous }) => {
      if (!current) this.#dueFrom.delete(object.metadata.uid);
      else if (previous && previous.spec.cron !== current.spec.cron) this.#startAfresh(current);
      this.#review(object);
    });
    caches.functions.onChange(({ object: { metadata }, current, previous }) => {
      if (current && previous) return;
      for (const trigger of caches.timeTriggers.find(metadata.namespace, byTarget, metadata.name)) {
        if (this.#served.has(metadata.namespace)) this.#startAfresh(trigger);
        this.#review(trigger);
      }
    });
  }

  /** Resolves after the term, once the calls in flight have ended and been recorded. */
  async lead(term: AbortSignal): Promise<void> {
    const work = (key: string): Promise<Outcome> => this.#tick(key);
    const queue = new KeyedQueue(this.#basics, { name: 'timers', concurrency: 32, until: term, work });
    this.#queue = queue;
    this.#problems.run(term);
    for (const trigger of this.#deps.caches.timeTriggers.all()) this.#review(trigger);
    await whenAborted(term);
    await queue.idle();
  }

  async add(tenant: Tenant): Promise<void> {
    const resumed = this.#served.get(tenant.name)?.suspended && !tenant.suspended;
    this.#served.set(tenant.name, tenant);
    for (const trigger of this.#deps.caches.timeTriggers.in(tenant.name)) {
      if (resumed) this.#startAfresh(trigger);
      this.#review(trigger);
    }
  }

  /** It makes nothing that could drift. */
  async resync(): Promise<void> {}

  async remove({ name, uid }: Tenant): Promise<void> {
    if (this.#served.get(name)?.uid === uid) this.#served.delete(name);
  }

  /** Why the trigger does not fire, if it does not. */
  problemOf(trigger: TimeTrigger): string | undefined {
    const schedule = scheduleOf(this.#deps.caches, trigger);
    return 'problem' in schedule ? schedule.problem : undefined;
  }

  /** None while its tenant is suspended. */
  nextRuns(trigger: TimeTrigger, count: number): number[] {
    const schedule = scheduleOf(this.#deps.caches, trigger);
    if ('problem' in schedule || !this.#runningTenantOf(trigger)) return [];
    return slotsAfter(schedule, Math.max(this.#basics.clock.now(), lastSlotOf(trigger)), count);
  }

  #runningTenantOf({ metadata }: TimeTrigger): Tenant | undefined {
    const tenant = this.#served.get(metadata.namespace);
    return tenant?.suspended ? undefined : tenant;
  }

  #startAfresh({ metadata }: TimeTrigger): void {
    this.#dueFrom.set(metadata.uid, this.#basics.clock.now());
  }

  #review({ metadata }: TimeTrigger): void {
    this.#queue?.add(keyOf(metadata));
    this.#problems.refresh(metadata);
  }

  async #tick(key: string): Promise<Outcome> {
    const trigger = this.#deps.caches.timeTriggers.at(key);
    const tenant = trigger && this.#runningTenantOf(trigger);
    const schedule = tenant && scheduleOf(this.#deps.caches, trigger);
    if (!schedule || 'problem' in schedule || this.#deps.stopping.aborted) return undefined;

    const now = this.#basics.clock.now();
    const { uid, creationTimestamp, resourceVersion } = trigger.metadata;
    const from = Math.max(
      lastSlotOf(trigger),
      Date.parse(creationTimestamp),
      this.#dueFrom.get(uid) ?? 0,
      now - latenessAllowedMs,
    );
    let due: number | undefined;
    let next = schedule.next(from);
    for (; next !== undefined && next <= now; next = schedule.next(next)) due = next;
    if (due === undefined)
      return next === undefined ? undefined : { recheckAfterMs: Math.min(next - now, longestWaitMs) };

    // If it was changed meanwhile, that change brings us back here.
    if (!(await this.#annotate(trigger, { lastSlot: due }, resourceVersion))) return undefined;
    await this.#annotate(trigger, {
      lastRun: await this.#fire(tenant, trigger, new Date(due).toISOString()),
    });
    return { recheckAfterMs: 0 };
  }

  #annotate(
    { metadata }: TimeTrigger,
    marks: MarkChanges<typeof timeTriggerMarks>,
    resourceVersion?: string,
  ): Promise<TimeTrigger | undefined> {
    const [{ signal }, annotations] = [this.#basics, timeTriggerMarks.write(marks)];
    return this.#deps.cluster
      .patch(kinds.timeTrigger, metadata, { metadata: { resourceVersion, annotations } }, { signal })
      .catch(ignoring('Conflict', 'NotFound'));
  }

  async #fire(tenant: Tenant, trigger: TimeTrigger, slot: string): Promise<Run> {
    const path = asRequestPath(trigger.spec.subpath ?? '');
    const headers: Headers = {
      'x-fission-timer-name': trigger.metadata.name,
      'x-tenantry-slot': slot,
      'x-request-id': requestIdOf({}),
    };
    addRouting(headers, path, []);
    const functionName = trigger.spec.functionref.name;
    const request = { tenant, functionName, method: methodOf(trigger), path, headers, body: null };
    const { status, latencyMs, error } = await this.#deps.invoker.complete(request, this.#basics.signal);
    return { slot, durationMs: Math.round(latencyMs), status, error: error?.message.slice(0, 500) };
  }
}
