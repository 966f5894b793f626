import type { CallRecord } from '../../calls/call.ts';
import type { Invoker } from '../../calls/index.ts';
import type { Caches } from '../../cluster/caches.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import { type Clock, every } from '../../lib/clock.ts';
import type { Basics, Module } from '../../lib/index.ts';
import type { RecordStore } from '../../tenants/record-store.ts';
import { minuteMs, RecentCalls } from './recent-calls.ts';

export interface FigureDeps {
  readonly invoker: Pick<Invoker, 'onCall'>;
  readonly caches: Caches;
  readonly records: RecordStore;
}

/** Of the calls that got an instance. */
export interface Usage {
  readonly calls: number;
  readonly executionMs: number;
  readonly since: number;
}

/** Counts calls for each function and tenant. One that has had none for an hour costs only its totals. */
export class Figures implements Module {
  readonly #clock: Clock;
  readonly #deps: FigureDeps;
  #since = 0;
  /** By the UID of a function or a namespace. */
  readonly #recent = new Map<string, RecentCalls>();
  /** By namespace UID. They last as long as the tenant's record, so that a last bill can be collected. */
  readonly #totals = new Map<string, { name: string; calls: number; executionMs: number }>();

  constructor({ clock }: Basics, deps: FigureDeps) {
    this.#clock = clock;
    this.#deps = deps;
  }

  /** A follower's calls are counted by the leader, and a term's figures begin with it. */
  lead(term: AbortSignal): void {
    const { invoker, caches } = this.#deps;
    this.#since = this.#clock.now();
    this.#recent.clear();
    this.#totals.clear();
    invoker.onCall((call) => this.count(call), term);
    caches.functions.onChange(
      ({ object, current }) => current || this.#recent.delete(object.metadata.uid),
      term,
    );
    every(this.#clock, minuteMs, term, () => this.#expire(this.#clock.now()));
  }

  recentCallsOf(uid: string): RecentCalls {
    return this.#recent.get(uid) ?? new RecentCalls();
  }

  usageOf({ uid }: NamespaceId): Usage {
    return { calls: 0, executionMs: 0, ...this.#totals.get(uid), since: this.#since };
  }

  count(call: CallRecord): void {
    const { tenant, functionName, executionMs } = call;
    const { caches, records } = this.#deps;
    if (records.get(tenant.name)?.uid !== tenant.uid) return;
    const fn = caches.functions.get(tenant.name, functionName);
    this.#open(tenant.uid).add(call);
    if (fn) this.#open(fn.metadata.uid).add(call);
    const totals = this.#totals.get(tenant.uid) ?? { name: tenant.name, calls: 0, executionMs: 0 };
    this.#totals.set(tenant.uid, totals);
    if (executionMs === undefined) return;
    totals.calls++;
    totals.executionMs += executionMs;
  }

  #open(uid: string): RecentCalls {
    const calls = this.recentCallsOf(uid);
    this.#recent.set(uid, calls);
    return calls;
  }

  #expire(now: number): void {
    for (const [uid, calls] of this.#recent) if (calls.expire(now)) this.#recent.delete(uid);
    for (const [uid, { name }] of this.#totals) {
      if (this.#deps.records.get(name)?.uid === uid) continue;
      this.#totals.delete(uid);
      this.#recent.delete(uid);
    }
  }
}
