import { type Backoff, backoffDelay } from '../lib/backoff.ts';
import { finishesWithin } from '../lib/clock.ts';
import { messageOf } from '../lib/errors.ts';
import type { Basics } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import { isLive, type NamespaceRecord, noWarnings, type Part, partOf, type Tenant } from './record.ts';
import type { PartReport, PartResult, Subscriber } from './subscriber.ts';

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

/** Drives one subscriber toward what each tenant's record asks of it. */
export class PartRunner {
  readonly subscriber: Subscriber;
  readonly #basics: Basics;
  readonly #policy: PartPolicy;
  readonly #host: PartHost;
  readonly #queue: KeyedQueue;
  readonly #calls = new Map<string, { method: Method; controller: AbortController }>();
  /** Tenants that need `add` again although their part is active. */
  readonly #outdated = new Set<string>();
  /** Tenants that were taken over from the history, and have yet to have their turn here. */
  readonly #settingUp = new Set<string>();
  /** By name and UID, the tenants still to be accounted for. */
  readonly #strays = new Map<string, Map<string, Tenant>>();

  constructor(basics: Basics, subscriber: Subscriber, policy: PartPolicy, host: PartHost) {
    this.subscriber = subscriber;
    this.#basics = basics;
    this.#policy = policy;
    this.#host = host;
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
    this.#settingUp.add(tenant);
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
  accountFor(tenant: Tenant): void {
    const strays = this.#strays.get(tenant.name) ?? new Map<string, Tenant>();
    this.#strays.set(tenant.name, strays.set(tenant.uid, tenant));
    this.#queue.nudge(tenant.name);
  }

  idle(tenant: string | undefined): Promise<void> {
    return this.#queue.idle(tenant);
  }

  async #reconcile(name: string): Promise<Outcome> {
    const isFirstTurn = this.#settingUp.has(name);
    if (isFirstTurn && this.subscriber.after?.some((part) => this.#host.isSettingUp(name, part)))
      return undefined;
    const strayError = this.#strays.has(name) ? await this.#settleStrays(name) : undefined;
    const outcome = await this.#followRecord(name);
    if (isFirstTurn && this.#settingUp.delete(name)) this.#host.setUp(name);
    // Thrown last, so that a predecessor that cannot be removed does not hold up the present tenant.
    if (strayError !== undefined && !outcome) throw new Error(strayError);
    return outcome;
  }

  async #followRecord(name: string): Promise<Outcome> {
    const outdated = this.#outdated.delete(name);
    const record = this.#host.record(name);
    const part = record && partOf(record, this.subscriber.name);
    if (!record || !part || part.state === 'REMOVED') return undefined;
    if (!isLive(record)) return this.#remove(record, part);
    if (record.uid === '') return undefined;
    if (part.state === 'ACTIVE') return this.#check(record, part, outdated ? 'add' : 'resync');
    const mayStart = (this.subscriber.after ?? []).every(
      (other) => partOf(record, other)?.state === 'ACTIVE',
    );
    return mayStart ? this.#register(record, part) : undefined;
  }

  async #register(tenant: Tenant, part: Part): Promise<Outcome> {
    const startedAt = part.startedAt ?? this.#basics.clock.now();
    const attempts = part.attempts + 1;
    // A failed part stays FAILED while it is retried, so that watchers see no flicker.
    if (part.state === 'PENDING')
      this.#host.updatePart(tenant.name, { state: 'REGISTERING', attempts, startedAt });
    const result = await this.#call('add', tenant);
    // A record that was taken over meanwhile may have this part as active already.
    const isPending = partOf(this.#host.record(tenant.name) ?? { parts: [] }, part.name)?.state !== 'ACTIVE';
    if (!this.#stillLive(tenant) || !isPending) return undefined;
    if (result.error !== undefined) return this.#retryLater(tenant, 'FAILED', attempts, result.error);
    this.#finish(tenant, 'ACTIVE', attempts, startedAt, result.report);
    return undefined;
  }

  async #check(tenant: Tenant, part: Part, method: 'add' | 'resync'): Promise<Outcome> {
    const result = await this.#call(method, tenant);
    if (!this.#stillLive(tenant)) return undefined;
    if (result.error === undefined) {
      this.#host.updatePart(tenant.name, { warnings: result.report.warnings ?? noWarnings });
      return undefined;
    }
    const now = this.#basics.clock.now();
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
    const attempts = retrying ? part.attempts + 1 : 1;
    const startedAt = (retrying ? part.startedAt : undefined) ?? this.#basics.clock.now();
    if (!retrying) {
      const cleared = { lastError: undefined, nextRetryAt: undefined, durationMs: undefined };
      this.#host.updatePart(record.name, { state: 'DEREGISTERING', attempts, startedAt, ...cleared });
    }
    const result = await this.#call('remove', record);
    const present = this.#host.record(record.name);
    // Another may have been taken over in its place.
    if (this.#basics.signal.aborted || present?.uid !== record.uid || isLive(present)) return undefined;
    if (result.error !== undefined) return this.#retryLater(record, 'DEREGISTERING', attempts, result.error);
    this.#finish(record, 'REMOVED', attempts, startedAt, {});
    return undefined;
  }

  /** A late `add` may have left a removed tenant behind, and a late `remove` may have hit a live one. */
  async #settleStrays(name: string): Promise<string | undefined> {
    const record = this.#host.record(name);
    // A removal that is still to come for the same namespace covers it too.
    const covered =
      record && partOf(record, this.subscriber.name)?.state !== 'REMOVED' ? record.uid : undefined;
    const strays = this.#strays.get(name) ?? new Map<string, Tenant>();
    for (const [uid, stray] of strays) {
      strays.delete(uid);
      const { error } = uid === covered ? {} : await this.#call('remove', stray);
      if (error === undefined) continue;
      strays.set(uid, stray);
      return error;
    }
    this.#strays.delete(name);
    this.#outdated.add(name);
    return undefined;
  }

  #finish(
    tenant: Tenant,
    state: Part['state'],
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
    });
  }

  #retryLater(tenant: Tenant, state: Part['state'], attempts: number, lastError: string): Outcome {
    const recheckAfterMs = backoffDelay(this.#policy.retry, attempts);
    const nextRetryAt = this.#basics.clock.now() + recheckAfterMs;
    this.#host.updatePart(tenant.name, { state, attempts, lastError, nextRetryAt });
    return { recheckAfterMs };
  }

  #stillLive({ name, uid }: Tenant): boolean {
    const record = this.#host.record(name);
    return !this.#basics.signal.aborted && record?.uid === uid && isLive(record);
  }

  async #call(method: Method, tenant: Tenant): Promise<CallResult> {
    const { timeoutMs } = this.#policy;
    const controller = new AbortController();
    this.#calls.set(tenant.name, { method, controller });
    const result = resultOf(() => this.subscriber[method](tenant, controller.signal));
    const inTime = await finishesWithin(this.#basics.clock, timeoutMs, result);
    this.#calls.delete(tenant.name);
    if (inTime) return result;

    controller.abort();
    void result.then(() => this.accountFor(tenant));
    return { error: `${method} did not finish within ${timeoutMs / 1000} s.` };
  }
}

async function resultOf(call: () => PartResult): Promise<CallResult> {
  try {
    return { report: (await call()) ?? {} };
  } catch (error) {
    return { error: messageOf(error) || 'It failed without a message.' };
  }
}
