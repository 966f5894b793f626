import type { CallRecord, CallUsage, RunningCall } from '../calls/call.ts';
import type { Invoker } from '../calls/index.ts';
import type { History } from '../history/index.ts';
import type { RecentCalls } from '../history/ledgers/recent-calls.ts';
import { floorTo, type MinuteTally, minuteMs, noSums, parcelOfTallies } from '../history/ledgers/tallies.ts';
import type { TrailOwner } from '../history/ledgers/trail.ts';
import type { Parcel } from '../history/outbox.ts';
import { type Clock, every } from '../lib/clock.ts';
import { Histogram } from '../lib/histogram.ts';
import type { Basics, Module } from '../lib/index.ts';

export interface CallCounterDeps {
  readonly history: History;
  readonly invoker: Pick<Invoker, 'onCall' | 'meterRunning'>;
  readonly recentCalls: RecentCalls;
}

/** Of one function, the most calls that one batch stores in full. Storing them all would cost as much as routing them. */
export const callsPerBatch = 50;
/** While the store is away. A hundred busy functions reach the first in 16 hours. */
const mostWaiting = { minutes: 100_000, calls: 100_000 };

interface Sample {
  readonly owner: TrailOwner;
  readonly ring: CallRecord[];
  count: number;
}

/** Adds up this replica's calls in memory, for the next batch to take. */
export class CallCounter implements Module {
  readonly #clock: Clock;
  readonly #deps: CallCounterDeps;
  /** By function UID, or by tenancy where there is none: the latest minutes in which each of its revisions was called. */
  readonly #latest = new Map<string, MinuteTally[]>();
  readonly #changed = new Set<MinuteTally>();
  /** By function UID. */
  #samples = new Map<string, Sample>();
  #sampled = 0;

  constructor({ clock }: Basics, deps: CallCounterDeps) {
    this.#clock = clock;
    this.#deps = deps;
    deps.history.add({ take: () => this.#takeTallies() });
    deps.history.add({ take: () => this.#takeSamples() });
    // It never stops listening, since the calls that a stop cuts short count too.
    deps.invoker.onCall((call) => this.#count(call));
  }

  run(signal: AbortSignal): void {
    every(this.#clock, minuteMs, signal, () => {
      const present = floorTo(this.#clock.now(), minuteMs);
      for (const [id, tallies] of this.#latest) {
        const open = tallies.filter((tally) => tally.at === present || this.#changed.has(tally));
        if (open.length > 0) this.#latest.set(id, open);
        else this.#latest.delete(id);
      }
    });
  }

  #count(call: CallRecord): void {
    const tally = this.#tallyFor(call, call.endedAt);
    if (!tally) {
      this.#deps.history.lose('usage', 1);
      return;
    }
    const { sums } = tally;
    tally.latency.add(call.latencyMs);
    sums.calls++;
    if (call.failed) sums.errors++;
    if (call.coldStart) sums.cold_starts++;
    if (call.usage && call.failed) sums.billed_errors++;
    if (call.usage) charge(tally, call.usage);
    if (call.functionUid !== undefined) this.#sample(tally, call);
  }

  #tallyFor(
    { tenant, functionName, functionUid, revision }: Omit<RunningCall, 'usage'>,
    time: number,
  ): MinuteTally | undefined {
    const { tenancy } = tenant;
    const at = floorTo(time, minuteMs);
    const tallies = this.#latest.get(functionUid ?? tenancy) ?? [];
    let tally = tallies.findLast((each) => each.revision === revision && each.tenancy === tenancy);
    if (tally && tally.at >= at && this.#changed.has(tally)) return tally;
    if (this.#changed.size >= mostWaiting.minutes && this.#deps.history.problem) return undefined;
    // After the clock has been set back, calls join the minute that is open, whose row must be written once.
    if (!tally || tally.at < at) {
      const function_name = functionUid === undefined ? '' : functionName;
      const key = { tenancy, function_name, function_uid: functionUid ?? '', revision };
      tally = { ...key, tenant: tenant.name, at, sums: noSums(), latency: new Histogram() };
      this.#latest.set(functionUid ?? tenancy, [...tallies, tally]);
    }
    this.#changed.add(tally);
    return tally;
  }

  #sample({ tenant, tenancy, function_name, function_uid }: MinuteTally, call: CallRecord): void {
    let sample = this.#samples.get(function_uid);
    if ((sample?.count ?? 0) < callsPerBatch && this.#sampled++ >= mostWaiting.calls) {
      this.#deps.history.lose('calls', 1);
      return;
    }
    if (!sample) {
      sample = { owner: { tenant, tenancy, function_name, function_uid }, ring: [], count: 0 };
      this.#samples.set(function_uid, sample);
    }
    sample.ring[sample.count++ % callsPerBatch] = call;
  }

  #takeTallies(): Parcel | undefined {
    const now = this.#clock.now();
    for (const call of this.#deps.invoker.meterRunning()) {
      const tally = this.#tallyFor(call, now);
      if (tally) charge(tally, call.usage);
      else this.#deps.history.lose('usage', call.usage.calls);
    }
    if (this.#changed.size === 0) return undefined;
    const taken = [...this.#changed].map((tally) => {
      const sums = { ...tally.sums };
      Object.assign(tally.sums, noSums());
      return { ...tally, sums };
    });
    this.#changed.clear();
    return parcelOfTallies(this.#deps.history.writer, taken);
  }

  #takeSamples(): Parcel | undefined {
    const samples = [...this.#samples.values()].map(({ owner, ring, count }) => {
      const oldest = count % callsPerBatch;
      return { owner, calls: [...ring.slice(oldest), ...ring.slice(0, oldest)] };
    });
    [this.#samples, this.#sampled] = [new Map(), 0];
    return samples.length > 0 ? this.#deps.recentCalls.parcelOf(samples) : undefined;
  }
}

function charge({ sums }: MinuteTally, { calls, executionMs, bytesSent }: CallUsage): void {
  sums.billed_calls += calls;
  sums.execution_ms += executionMs;
  sums.bytes_sent += bytesSent;
}
