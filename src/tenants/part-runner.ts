import { type Backoff, backoffDelay } from '../lib/backoff.ts';
import { finishesWithin } from '../lib/clock.ts';
import { messageOf } from '../lib/errors.ts';
import { fingerprint } from '../lib/hash.ts';
import type { Basics } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import { isLive, type NamespaceRecord, noWarnings, type Part, partOf, type Tenant } from './record.ts';
import { ResyncSchedule } from './resync-schedule.ts';
import type { LeavingTenant, PartReport, PartResult, StillWorking, Subscriber } from './subscriber.ts';
import { settingsIn } from './tenant-settings.ts';

export interface PartPolicy {
  readonly timeoutMs: number;
  readonly retry: Backoff;
  /** How many tenants one subscriber works on at once. */
  readonly concurrency: number;
}

/** The manager, as one runner sees it. */
export interface PartHost {
  record(tenant: string): NamespaceRecord | undefined;
  updatePart(tenant: string, change: Partial<Part>): void;
  /** The parts that declared `after` this one. */
  dependents(): string[];
  isSettingUp(tenant: string, part: string): boolean;
  /** This part has had its first turn at a tenant that was taken over. */
  setUp(tenant: string): void;
}

type Method = 'add' | 'resync' | 'remove';
type CallResult = { readonly report: PartReport; readonly error?: undefined } | { readonly error: string };

/** Drift right after a repair means that something is fighting us; this keeps the fight slow. */
const minRepairSpacingMs = 250;
const defaultDeadlineMs = 3_600_000;
const longestAskedWaitMs = 600_000;

const removalOf = ({ purged }: LeavingTenant): string => (purged ? 'purged' : 'detached');

/** Drives one subscriber toward what each tenant's record asks of it. */
export class PartRunner {
  readonly subscriber: Subscriber;
  readonly #basics: Basics;
  readonly #policy: PartPolicy;
  readonly #host: PartHost;
  readonly #queue: KeyedQueue;
  readonly #calls = new Map<string, { method: Method; tenant: LeavingTenant; controller: AbortController }>();
  /** Tenants that need `add` again although their part is active. */
  readonly #outdated = new Set<string>();
  /** Tenants that were taken over from the history, and have yet to have their turn here. */
  readonly #settingUp = new Set<string>();
  /** By name and identity, the tenants still to be accounted for. */
  readonly #strays = new Map<string, Map<string, LeavingTenant>>();
  readonly #resyncs: ResyncSchedule | undefined;

  constructor(basics: Basics, subscriber: Subscriber, policy: PartPolicy, host: PartHost) {
    this.subscriber = subscriber;
    this.#basics = basics;
    this.#policy = policy;
    this.#host = host;
    this.#resyncs = subscriber.resyncMs ? new ResyncSchedule(basics.clock, subscriber.resyncMs) : undefined;
    this.#queue = new KeyedQueue(basics, {
      name: `part ${subscriber.name}`,
      concurrency: policy.concurrency,
      backoff: policy.retry,
      work: (tenant) => this.#reconcile(tenant),
    });
    basics.signal.addEventListener('abort', () => {
      for (const { controller } of this.#calls.values()) controller.abort();
    });
  }

  /** Looks at the tenant now, even if it waits for a retry. */
  runNow(tenant: string): void {
    this.#resyncs?.bringForward(tenant);
    this.#queue.add(tenant);
  }

  /** Looks at the tenant, unless it waits for a retry. */
  nudge(tenant: string): void {
    this.#queue.nudge(tenant);
  }

  addAgain(tenant: string): void {
    this.#outdated.add(tenant);
    this.#queue.add(tenant);
  }

  /** Like `addAgain`, but only after the parts that this one waits for have had their turn. */
  setUpAgain(tenant: string): void {
    // What a durable part has made still stands, so nothing has to wait for it.
    if (!this.subscriber.durable) this.#settingUp.add(tenant);
    this.addAgain(tenant);
  }

  isSettingUp(tenant: string): boolean {
    return this.#settingUp.has(tenant);
  }

  beginRemoval(tenant: string): void {
    const call = this.#calls.get(tenant);
    if (call?.method !== 'remove') call?.controller.abort();
    this.#queue.add(tenant);
  }

  /** Something was done for this tenant outside the normal order: redo it, or undo it, as its record asks. */
  accountFor(tenant: LeavingTenant): void {
    const strays = this.#strays.get(tenant.name) ?? new Map<string, LeavingTenant>();
    this.#strays.set(tenant.name, strays.set(this.#identityOf(tenant), tenant));
    this.#queue.nudge(tenant.name);
  }

  /** Has a durable part remove a purged tenant again, if it last heard that the tenant was only detached. */
  tellOfPurge(record: NamespaceRecord): void {
    const beingTold = this.#calls.get(record.name)?.tenant;
    if (beingTold?.purged && beingTold.tenancy === record.tenancy) return;
    if (partOf(record, this.subscriber.name)?.applied === 'detached') this.accountFor(record);
  }

  idle(tenant: string | undefined): Promise<void> {
    return this.#queue.idle(tenant);
  }

  async #reconcile(name: string): Promise<Outcome> {
    const isFirstTurn = this.#settingUp.has(name);
    if (isFirstTurn && this.subscriber.after?.some((part) => this.#host.isSettingUp(name, part)))
      return undefined;
    const unsettled = this.#strays.has(name) ? await this.#settleStrays(name) : undefined;
    const outcome = await this.#followRecord(name);
    if (isFirstTurn && this.#settingUp.delete(name)) this.#host.setUp(name);
    // Last, so that a predecessor that cannot be removed does not hold up the present tenant.
    if (outcome || !unsettled) return outcome;
    if (unsettled.error !== undefined) throw new Error(unsettled.error);
    const { maxMs } = this.#policy.retry;
    return this.#askAgain(Math.min(unsettled.report.stillWorking?.retryAfterMs ?? maxMs, maxMs));
  }

  async #followRecord(name: string): Promise<Outcome> {
    const outdated = this.#outdated.delete(name);
    const record = this.#host.record(name);
    const part = record && partOf(record, this.subscriber.name);
    if (!record || part?.state !== 'ACTIVE') this.#resyncs?.forget(name);
    if (!record || !part || part.state === 'REMOVED') return undefined;
    if (!isLive(record)) return this.#remove(record, part);
    if (record.uid === '') return undefined;
    if (part.state === 'ACTIVE') {
      const needsAdd = outdated && (!this.subscriber.durable || part.applied !== this.#additionOf(record));
      if (needsAdd) return this.#check(record, part, 'add');
      return this.#resyncs?.takeTurn(record) === false ? undefined : this.#check(record, part, 'resync');
    }
    const mayStart = (this.subscriber.after ?? []).every(
      (other) => partOf(record, other)?.state === 'ACTIVE',
    );
    return mayStart ? this.#register(record, part) : undefined;
  }

  async #register(tenant: Tenant, part: Part): Promise<Outcome> {
    const startedAt = part.startedAt ?? this.#basics.clock.now();
    const attempts = attemptAfter(part);
    // A failed part stays FAILED while it is retried, so that watchers see no flicker.
    if (part.state === 'PENDING')
      this.#host.updatePart(tenant.name, { state: 'REGISTERING', attempts, startedAt });
    const result = await this.#call('add', tenant);
    // A record that was taken over meanwhile may have this part as active already.
    const isPending = partOf(this.#host.record(tenant.name) ?? { parts: [] }, part.name)?.state !== 'ACTIVE';
    if (!this.#stillLive(tenant) || !isPending) return undefined;
    if (result.error !== undefined) return this.#retryLater(tenant, 'FAILED', attempts, result.error);
    const { stillWorking } = result.report;
    if (stillWorking) return this.#wait(tenant, 'REGISTERING', attempts, startedAt, stillWorking);
    this.#finish(tenant, 'ACTIVE', attempts, startedAt, result.report);
    return undefined;
  }

  async #check(tenant: Tenant, part: Part, method: 'add' | 'resync'): Promise<Outcome> {
    const result = await this.#call(method, tenant);
    if (!this.#stillLive(tenant)) return undefined;
    const now = this.#basics.clock.now();
    if (result.error === undefined) {
      const { stillWorking, warnings = noWarnings } = result.report;
      if (stillWorking) return this.#wait(tenant, 'REGISTERING', 1, now, stillWorking);
      const applied = method === 'add' ? this.#additionOf(tenant) : part.applied;
      this.#host.updatePart(tenant.name, { warnings, applied });
      return undefined;
    }
    const recheckAfterMs = now - part.updatedAt < minRepairSpacingMs ? minRepairSpacingMs : 0;
    this.#host.updatePart(tenant.name, {
      state: 'FAILED',
      attempts: 0,
      lastError: result.error,
      nextRetryAt: now + recheckAfterMs,
      startedAt: now,
      durationMs: undefined,
    });
    return { recheckAfterMs };
  }

  async #remove(record: NamespaceRecord, part: Part): Promise<Outcome> {
    if (this.#host.dependents().some((other) => partOf(record, other)?.state !== 'REMOVED')) return undefined;
    const retrying = part.state === 'DEREGISTERING';
    const attempts = retrying ? attemptAfter(part) : 1;
    const startedAt = (retrying ? part.startedAt : undefined) ?? this.#basics.clock.now();
    if (!retrying) {
      const cleared = {
        lastError: undefined,
        nextRetryAt: undefined,
        durationMs: undefined,
        message: undefined,
      };
      this.#host.updatePart(record.name, { state: 'DEREGISTERING', attempts, startedAt, ...cleared });
    }
    const result = await this.#call('remove', record);
    const present = this.#host.record(record.name);
    // Another may have been taken over in its place.
    if (this.#basics.signal.aborted || present?.uid !== record.uid || isLive(present)) return undefined;
    if (result.error !== undefined) return this.#retryLater(record, 'DEREGISTERING', attempts, result.error);
    const { stillWorking } = result.report;
    if (stillWorking) return this.#wait(record, 'DEREGISTERING', attempts, startedAt, stillWorking);
    if (this.subscriber.durable && present.purged && !record.purged) return { recheckAfterMs: 0 };
    this.#finish(record, 'REMOVED', attempts, startedAt, {});
    return undefined;
  }

  /**
   * A late `add` may have left a removed tenant behind, and a late `remove` may have hit a live one.
   * Resolves to the answer that keeps one from being settled, if any does.
   */
  async #settleStrays(name: string): Promise<CallResult | undefined> {
    const strays = this.#strays.get(name) ?? new Map<string, LeavingTenant>();
    for (const [identity, stray] of strays) {
      strays.delete(identity);
      const state = this.#presentPart(stray)?.state;
      if (state === 'ACTIVE') this.#host.updatePart(name, { applied: undefined });
      // A removal that is still to come for the same tenant covers it too.
      if (state !== undefined && state !== 'REMOVED') continue;
      const result = await this.#call('remove', stray);
      if (result.error !== undefined || result.report.stillWorking) {
        if (!strays.has(identity)) strays.set(identity, stray);
        return result;
      }
      if (stray.purged && this.#presentPart(stray)?.applied === 'detached')
        this.#host.updatePart(name, { applied: 'purged' });
    }
    this.#strays.delete(name);
    this.#outdated.add(name);
    return undefined;
  }

  /** This part on the present record of that name, if that is of the same tenant. */
  #presentPart(tenant: Tenant): Part | undefined {
    const record = this.#host.record(tenant.name);
    const isSame = record && this.#identityOf(record) === this.#identityOf(tenant);
    return isSame ? partOf(record, this.subscriber.name) : undefined;
  }

  #finish(
    tenant: LeavingTenant,
    state: 'ACTIVE' | 'REMOVED',
    attempts: number,
    startedAt: number,
    report: PartReport,
  ): void {
    this.#host.updatePart(tenant.name, {
      state,
      attempts,
      lastError: undefined,
      nextRetryAt: undefined,
      warnings: report.warnings ?? noWarnings,
      durationMs: Math.max(0, this.#basics.clock.now() - startedAt),
      message: undefined,
      applied:
        state === 'ACTIVE'
          ? this.#additionOf(tenant)
          : this.subscriber.durable
            ? removalOf(tenant)
            : undefined,
    });
  }

  /** The same answer again changes nothing on the record, so long work does not fill the stream of events. */
  #wait(
    tenant: Tenant,
    state: 'REGISTERING' | 'DEREGISTERING',
    attempts: number,
    startedAt: number,
    { message: given, retryAfterMs }: StillWorking,
  ): Outcome {
    const { deadlineMs = defaultDeadlineMs } = this.subscriber;
    const message = given || 'It is still working.';
    const takenMs = this.#basics.clock.now() - startedAt;
    const isOverdue = takenMs >= deadlineMs;
    this.#host.updatePart(tenant.name, {
      state: isOverdue && state === 'REGISTERING' ? 'FAILED' : state,
      attempts,
      startedAt,
      message,
      lastError: isOverdue ? `It has not finished within ${deadlineMs / 1000} s. ${message}` : undefined,
      nextRetryAt: undefined,
      durationMs: undefined,
    });
    return this.#askAgain(retryAfterMs ?? Math.min(takenMs / 4, this.#policy.retry.maxMs));
  }

  #askAgain(waitMs: number): Outcome {
    const { firstMs } = this.#policy.retry;
    return { recheckAfterMs: waitMs > firstMs ? Math.min(waitMs, longestAskedWaitMs) : firstMs };
  }

  #additionOf(tenant: Tenant): string | undefined {
    return this.subscriber.durable ? fingerprint(settingsIn(tenant)) : undefined;
  }

  /** A namespace can outlast a purge, and a durable part tells the tenants before and after that apart. */
  #identityOf({ uid, tenancy }: Tenant): string {
    return this.subscriber.durable ? tenancy : uid;
  }

  #retryLater(tenant: Tenant, state: Part['state'], attempts: number, lastError: string): Outcome {
    const recheckAfterMs = backoffDelay(this.#policy.retry, attempts);
    const nextRetryAt = this.#basics.clock.now() + recheckAfterMs;
    this.#host.updatePart(tenant.name, { state, attempts, lastError, nextRetryAt, message: undefined });
    return { recheckAfterMs };
  }

  #stillLive({ name, uid }: Tenant): boolean {
    const record = this.#host.record(name);
    return !this.#basics.signal.aborted && record?.uid === uid && isLive(record);
  }

  async #call(method: Method, tenant: LeavingTenant): Promise<CallResult> {
    const { timeoutMs } = this.#policy;
    const controller = new AbortController();
    this.#calls.set(tenant.name, { method, tenant, controller });
    const result = resultOf(() => this.subscriber[method](tenant, controller.signal));
    const inTime = await finishesWithin(this.#basics.clock, timeoutMs, result);
    this.#calls.delete(tenant.name);
    if (inTime) return result;

    controller.abort();
    void result.then(() => this.accountFor(tenant));
    return { error: `${method} did not finish within ${timeoutMs / 1000} s.` };
  }
}

/** Asking a part whether it has finished is no new attempt. */
function attemptAfter({ attempts, message }: Part): number {
  return message === undefined ? attempts + 1 : attempts;
}

async function resultOf(call: () => PartResult): Promise<CallResult> {
  try {
    return { report: (await call()) ?? {} };
  } catch (error) {
    return { error: messageOf(error) || 'It failed without a message.' };
  }
}
