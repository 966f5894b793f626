import { CallError } from '../executor/call-error.ts';
import type { Executor } from '../executor/index.ts';
import { calmMs, type LimitCrossings, type LimitLevel, levelOf } from '../history/ledgers/limit-crossings.ts';
import type { Basics } from '../lib/index.ts';
import { TokenBucket } from '../lib/token-bucket.ts';
import type { LimitName } from '../tenants/limits.ts';
import type { Tenant } from '../tenants/record.ts';
import { MonthCount, type MonthCountDeps } from './month-count.ts';

export interface MeterDeps extends MonthCountDeps {
  readonly executor: Pick<Executor, 'callsOf'>;
  readonly crossings: Pick<LimitCrossings, 'note'>;
}

/** What one replica tells the others of a tenant's calls. */
export interface TenantLoad {
  readonly tenant: string;
  readonly tenancy: string;
  /** Those that wait or run there. */
  readonly open: number;
  /** Since its last report: those that it has let in, and those that have got an instance. */
  readonly admitted: number;
  readonly billed: number;
}

const reportLifeMs = 3000;
/** While a tenant stays near or at a limit, the history is told so this often. */
const sightingMs = 60_000;
const idleMs = 300_000;

/** Holds one tenant to its request rate, its concurrent calls and its calls in a month. */
export class TenantMeter {
  readonly #basics: Basics;
  readonly #deps: MeterDeps;
  #tenant: Tenant;
  /** It holds a second's worth. Every replica's pays for the calls of all. */
  #bucket: TokenBucket | undefined;
  #month: MonthCount | undefined;
  /** Calls that have been let in, and have no instance yet. Each may still be billed. */
  #unsettled = 0;
  #second = { at: 0, calls: 0, callsBefore: 0 };
  #unreported = { admitted: 0, billed: 0 };
  #reportedOpen = 0;
  /** By replica. */
  #elsewhere: Map<string, { open: number; at: number }> | undefined;
  #sighted: Map<LimitName, { level: LimitLevel; until: number }> | undefined;
  #usedAt: number;

  constructor(basics: Basics, deps: MeterDeps, tenant: Tenant) {
    this.#basics = basics;
    this.#deps = deps;
    this.#tenant = tenant;
    this.#usedAt = basics.clock.now();
    this.#setUp(undefined);
  }

  /** Set while the month's calls are being read. Ask nothing else until it has resolved. */
  get pending(): Promise<void> | undefined {
    return this.#month?.pending;
  }

  /** On all replicas. */
  get concurrentCalls(): number {
    let open = this.#deps.executor.callsOf(this.#tenant);
    for (const report of this.#elsewhere?.values() ?? [])
      if (this.#basics.clock.now() - report.at <= reportLifeMs) open += report.open;
    return open;
  }

  /** On all replicas, in this second or the last, whichever has more. */
  get requestsPerSecond(): number {
    this.#countInSecond(this.#basics.clock.now(), 0);
    return Math.max(this.#second.calls, this.#second.callsBefore);
  }

  /** Takes in the tenant's present limits. */
  follow(tenant: Tenant): void {
    if (tenant === this.#tenant) return;
    const rateBefore = this.#tenant.limits.requestsPerSecond;
    this.#tenant = tenant;
    this.#sighted = undefined;
    this.#setUp(rateBefore);
  }

  /** Lets a call in, which must then be settled, or says why not. */
  admit(): CallError | undefined {
    const now = this.#basics.clock.now();
    this.#usedAt = now;
    const error = this.#monthRefusal(now) ?? this.#concurrencyRefusal(now) ?? this.#rateRefusal(now);
    if (error) return error;
    this.#unsettled++;
    this.#unreported.admitted++;
    return undefined;
  }

  /** A call that was let in has got an instance, or has ended without one. */
  settle(isBilled: boolean): void {
    this.#unsettled--;
    if (!isBilled) return;
    this.#unreported.billed++;
    this.#countInMonth(this.#basics.clock.now(), 1);
  }

  /** Whether the month's calls are used up, so that no wait of seconds would help. */
  hasSpentMonth(): boolean {
    return this.#countInMonth(this.#basics.clock.now(), 0) >= (this.#tenant.limits.callsPerMonth ?? Infinity);
  }

  /** How many jobs may start now. They leave half a second's calls in the bucket, for callers that cannot wait. */
  roomForJobs(): number {
    const now = this.#basics.clock.now();
    const {
      requestsPerSecond = 0,
      concurrentCalls = Infinity,
      callsPerMonth = Infinity,
    } = this.#tenant.limits;
    this.#usedAt = now;
    if (this.pending) return 0;
    const room = Math.min(
      callsPerMonth - this.#countInMonth(now, 0) - this.#unsettled,
      concurrentCalls - this.concurrentCalls,
      (this.#bucket?.left(now) ?? Infinity) - Math.floor(requestsPerSecond / 2),
    );
    return Math.max(0, Math.floor(room));
  }

  /** Nothing if there is nothing to tell. */
  takeLoad(): TenantLoad | undefined {
    const { name: tenant, tenancy } = this.#tenant;
    const [open, { admitted, billed }] = [this.#deps.executor.callsOf(this.#tenant), this.#unreported];
    if (open + admitted + billed + this.#reportedOpen === 0) return undefined;
    [this.#reportedOpen, this.#unreported] = [open, { admitted: 0, billed: 0 }];
    return { tenant, tenancy, open, admitted, billed };
  }

  noteLoadOf(replica: string, { open, admitted, billed }: TenantLoad): void {
    const now = this.#basics.clock.now();
    this.#usedAt = now;
    this.#elsewhere ??= new Map();
    this.#elsewhere.set(replica, { open, at: now });
    this.#bucket?.charge(now, admitted);
    this.#countInSecond(now, admitted);
    // The first reading is about to include these.
    if (!this.pending) this.#countInMonth(now, billed);
  }

  /** Keeps up what long calls hold, and tells whether the meter is still needed. */
  sweep(now: number): boolean {
    for (const [replica, { at }] of this.#elsewhere ?? [])
      if (now - at > reportLifeMs) this.#elsewhere?.delete(replica);
    const open = this.concurrentCalls;
    const most = this.#tenant.limits.concurrentCalls;
    if (most !== undefined) this.#sight('concurrentCalls', open, most, now);
    // While the history is away, a count that was dropped could not be read again.
    return open > 0 || now - this.#usedAt < idleMs || this.#deps.history.problem !== undefined;
  }

  #setUp(rateBefore: number | undefined): void {
    const { tenancy, limits } = this.#tenant;
    const rate = limits.requestsPerSecond;
    if (rate !== rateBefore) this.#bucket = rate === undefined ? undefined : new TokenBucket(rate, rate);
    if (limits.callsPerMonth === undefined) this.#month = undefined;
    else this.#month ??= new MonthCount(this.#basics, this.#deps, tenancy);
  }

  #monthRefusal(now: number): CallError | undefined {
    const most = this.#tenant.limits.callsPerMonth;
    if (most === undefined || !this.#month) return undefined;
    const used = this.#countInMonth(now, 0);
    if (used + this.#unsettled < most) return undefined;
    const { endsAt } = this.#month;
    const detail = `It is ${most} (callsPerMonth), and the count starts again at ${new Date(endsAt).toISOString()}.`;
    // The calls that have the last places may yet end with no instance.
    return new CallError('limit-month', detail, used < most ? 1 : Math.ceil((endsAt - now) / 1000));
  }

  #concurrencyRefusal(now: number): CallError | undefined {
    const most = this.#tenant.limits.concurrentCalls;
    if (most === undefined) return undefined;
    const open = this.concurrentCalls;
    this.#sight('concurrentCalls', Math.max(open, Math.min(open + 1, most)), most, now);
    return open < most ? undefined : new CallError('limit-concurrency', `It is ${most} (concurrentCalls).`);
  }

  #rateRefusal(now: number): CallError | undefined {
    const most = this.#tenant.limits.requestsPerSecond;
    if (most === undefined || !this.#bucket) return undefined;
    const isAdmitted = this.#bucket.take(now) === 1;
    const used = isAdmitted ? Math.min(this.#countInSecond(now, 1), most) : most;
    this.#sight('requestsPerSecond', used, most, now);
    if (isAdmitted) return undefined;
    const waitSeconds = Math.ceil((1 - this.#bucket.left(now)) / most);
    return new CallError('limit-rate', `It is ${most} (requestsPerSecond).`, waitSeconds);
  }

  #countInSecond(now: number, added: number): number {
    const [at, last] = [Math.floor(now / 1000), this.#second];
    if (at !== last.at) this.#second = { at, calls: 0, callsBefore: at === last.at + 1 ? last.calls : 0 };
    this.#second.calls += added;
    return this.#second.calls;
  }

  #countInMonth(now: number, added: number): number {
    const most = this.#tenant.limits.callsPerMonth;
    if (most === undefined || !this.#month) return 0;
    const used = this.#month.count(now, added);
    if (!this.pending) this.#sight('callsPerMonth', used, most, now, this.#month.endsAt);
    return used;
  }

  #sight(limit: LimitName, used: number, most: number, at: number, holdsUntil = at + calmMs): void {
    const level = levelOf(used, most);
    if (!level) return;
    this.#sighted ??= new Map();
    const last = this.#sighted.get(limit);
    if (last && at < last.until && (level === last.level || level === 'NEARING')) return;
    this.#sighted.set(limit, { level, until: Math.min(at + sightingMs, holdsUntil) });
    const { name: tenant, tenancy } = this.#tenant;
    this.#deps.crossings.note({ tenant, tenancy, limit, used, most, at, holdsUntil });
  }
}
