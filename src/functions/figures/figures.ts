import type { Caches } from '../../cluster/caches.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import { type Basics, leads } from '../../lib/basics.ts';
import { every } from '../../lib/clock.ts';
import type { CallParts, CallRecord } from '../../router/call.ts';
import type { RecordStore } from '../../tenants/record-store.ts';
import { CallHistory, minuteMs } from './call-history.ts';

export interface FigureParts extends Pick<CallParts, 'calls'> {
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
export class Figures {
  readonly #parts: FigureParts;
  #since: number;
  /** By the UID of a function or a namespace. */
  readonly #histories = new Map<string, CallHistory>();
  /** By namespace UID. They last as long as the tenant's record, so that a last bill can be collected. */
  readonly #totals = new Map<string, { name: string; calls: number; executionMs: number }>();

  constructor(basics: Basics, parts: FigureParts) {
    const { clock, signal, leadership } = basics;
    this.#parts = parts;
    this.#since = clock.now();
    // A follower's calls are counted by the leader, and a term's figures begin with it.
    parts.calls.add((call) => leads(basics) && this.count(call));
    leadership?.onChange(() => {
      this.#since = clock.now();
      this.#histories.clear();
      this.#totals.clear();
    });
    parts.caches.functions.onChange(
      ({ object, current }) => current || this.#histories.delete(object.metadata.uid),
    );
    every(clock, minuteMs, signal, () => this.#expire(clock.now()));
  }

  historyOf(uid: string): CallHistory {
    return this.#histories.get(uid) ?? new CallHistory();
  }

  usageOf({ uid }: NamespaceId): Usage {
    return { calls: 0, executionMs: 0, ...this.#totals.get(uid), since: this.#since };
  }

  count(call: CallRecord): void {
    const { tenant, functionName, executionMs } = call;
    const { caches, records } = this.#parts;
    if (records.get(tenant.name)?.uid !== tenant.uid) return;
    const fn = caches.functions.get(tenant.name, functionName);
    this.#openHistory(tenant.uid).add(call);
    if (fn) this.#openHistory(fn.metadata.uid).add(call);
    const totals = this.#totals.get(tenant.uid) ?? { name: tenant.name, calls: 0, executionMs: 0 };
    this.#totals.set(tenant.uid, totals);
    if (executionMs === undefined) return;
    totals.calls++;
    totals.executionMs += executionMs;
  }

  #openHistory(uid: string): CallHistory {
    const history = this.historyOf(uid);
    this.#histories.set(uid, history);
    return history;
  }

  #expire(now: number): void {
    for (const [uid, history] of this.#histories) if (history.expire(now)) this.#histories.delete(uid);
    for (const [uid, { name }] of this.#totals) {
      if (this.#parts.records.get(name)?.uid === uid) continue;
      this.#totals.delete(uid);
      this.#histories.delete(uid);
    }
  }
}
