import { Call, type CallDeps } from '../calls/call.ts';
import { addRouting, type Headers, requestIdOf } from '../calls/headers.ts';
import { asRequestPath } from '../calls/paths.ts';
import { AnnotationWriter } from '../cluster/annotation-writer.ts';
import { keyOf } from '../cluster/cache.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { TimeTrigger } from '../cluster/fission.ts';
import { ignoring } from '../cluster/index.ts';
import { kinds } from '../cluster/kinds.ts';
import { annotations } from '../cluster/markers.ts';
import type { Basics } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import { quote } from '../lib/refusal.ts';
import type { Tenant } from '../tenants/record.ts';
import type { Subscriber } from '../tenants/subscriber.ts';
import type { Schedule } from './schedule.ts';
import { lastSlotOf, methodOf, type Run, scheduleOf, slotsAfter } from './time-trigger.ts';

export interface TimerDeps extends CallDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
}

/** A slot that is later than this is skipped. It covers a restart, and not an outage. */
const latenessAllowedMs = 60_000;
/** A far slot is approached in steps: timers overflow at 24 days, and the clock may be set meanwhile. */
const longestWaitMs = latenessAllowedMs / 2;

/**
 * The part that fires time triggers. A slot is written on its trigger, on condition that nobody else has
 * written meanwhile, before the call is made. So no restart, clock or second server can fire it twice.
 */
export class Timer implements Subscriber {
  readonly name = 'timer';
  readonly after: readonly string[];
  readonly #basics: Basics;
  readonly #deps: TimerDeps;
  readonly #served = new Map<string, Tenant>();
  /** By trigger UID, when it was last rescheduled or resumed. Slots before that were never due. */
  readonly #dueFrom = new Map<string, number>();
  readonly #queue: KeyedQueue;
  readonly #problems: AnnotationWriter<TimeTrigger>;
  #draining = false;

  constructor(basics: Basics, deps: TimerDeps) {
    const { cluster, caches, executor } = deps;
    this.after = [executor.name];
    this.#basics = basics;
    this.#deps = deps;
    this.#queue = new KeyedQueue(basics, { name: 'timers', concurrency: 32, work: (key) => this.#tick(key) });
    this.#problems = new AnnotationWriter(basics, cluster, caches.timeTriggers, (trigger) =>
      this.#served.has(trigger.metadata.namespace ?? '') ? { lastError: this.problemOf(trigger) } : {},
    );
    caches.timeTriggers.onChange(({ object, current, previous }) => {
      if (!current) this.#dueFrom.delete(object.metadata.uid);
      else if (previous && previous.spec.cron !== current.spec.cron) this.#startAfresh(current);
      this.#review(object);
    });
    caches.functions.onChange(({ object: { metadata }, current, previous }) => {
      if (current && previous) return;
      for (const trigger of caches.timeTriggers.in(metadata.namespace ?? '')) {
        if (trigger.spec.functionref.name !== metadata.name) continue;
        if (this.#served.has(metadata.namespace ?? '')) this.#startAfresh(trigger);
        this.#review(trigger);
      }
    });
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

  /** Takes no more slots, and resolves when the calls in flight have ended and been recorded. */
  drain(): Promise<void> {
    this.#draining = true;
    return this.#queue.idle();
  }

  /** Why the trigger does not fire, if it does not. */
  problemOf(trigger: TimeTrigger): string | undefined {
    const schedule = this.#scheduleOf(trigger);
    return 'problem' in schedule ? schedule.problem : undefined;
  }

  /** None while its tenant is suspended. */
  nextRuns(trigger: TimeTrigger, count: number): number[] {
    const schedule = this.#scheduleOf(trigger);
    if ('problem' in schedule || !this.#runningTenantOf(trigger)) return [];
    return slotsAfter(schedule, Math.max(this.#basics.clock.now(), lastSlotOf(trigger)), count);
  }

  #scheduleOf(trigger: TimeTrigger): Schedule | { problem: string } {
    const schedule = scheduleOf(trigger);
    const { name } = trigger.spec.functionref;
    if ('problem' in schedule || this.#deps.caches.functions.get(trigger.metadata.namespace ?? '', name))
      return schedule;
    return { problem: `Its function ${quote(name)} does not exist.` };
  }

  #runningTenantOf({ metadata }: TimeTrigger): Tenant | undefined {
    const tenant = this.#served.get(metadata.namespace ?? '');
    return tenant?.suspended ? undefined : tenant;
  }

  #startAfresh({ metadata }: TimeTrigger): void {
    this.#dueFrom.set(metadata.uid, this.#basics.clock.now());
  }

  #review({ metadata }: TimeTrigger): void {
    this.#queue.add(keyOf(metadata));
    this.#problems.refresh(metadata);
  }

  async #tick(key: string): Promise<Outcome> {
    const trigger = this.#deps.caches.timeTriggers.at(key);
    const tenant = trigger && this.#runningTenantOf(trigger);
    const schedule = tenant && this.#scheduleOf(trigger);
    if (!schedule || 'problem' in schedule || this.#draining) return undefined;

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

    const slot = new Date(due).toISOString();
    // If it was changed meanwhile, that change brings us back here.
    if (!(await this.#annotate(trigger, { [annotations.lastSlot]: slot }, resourceVersion))) return undefined;
    const run = await this.#fire(tenant, trigger, slot);
    await this.#annotate(trigger, { [annotations.lastRun]: JSON.stringify(run) });
    return { recheckAfterMs: 0 };
  }

  #annotate(
    { metadata }: TimeTrigger,
    marks: Record<string, string>,
    resourceVersion?: string,
  ): Promise<TimeTrigger | undefined> {
    const { signal } = this.#basics;
    return this.#deps.cluster
      .patch(kinds.timeTrigger, metadata, { metadata: { resourceVersion, annotations: marks } }, { signal })
      .catch(ignoring('Conflict', 'NotFound'));
  }

  #fire(tenant: Tenant, trigger: TimeTrigger, slot: string): Promise<Run> {
    const path = asRequestPath(trigger.spec.subpath ?? '');
    const headers: Headers = {
      'x-fission-timer-name': trigger.metadata.name,
      'x-tenantry-slot': slot,
      'x-request-id': requestIdOf({}),
    };
    addRouting(headers, path, []);
    const functionName = trigger.spec.functionref.name;
    const request = { tenant, functionName, method: methodOf(trigger), path, headers, body: null };
    const startedAt = performance.now();
    let status = 0;
    return new Promise((resolve) => {
      const finish = (outcome: Pick<Run, 'status' | 'error'>): void =>
        resolve({ slot, durationMs: Math.round(performance.now() - startedAt), ...outcome });
      new Call(this.#deps, request, {
        head(answered) {
          status = answered;
        },
        data: () => true,
        end: () => finish({ status }),
        failed: (error) => finish({ status: error.status, error: error.message.slice(0, 500) }),
      }).start();
    });
  }
}
