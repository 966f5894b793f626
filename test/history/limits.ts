// Limits on calls, and their events, with several replicas on one store.
import { expect, test } from 'vitest';
import { Meters } from '../../src/calls/meters.ts';
import { limitEventRows } from '../../src/history/events/limit-events.ts';
import { rollUpMinutes } from '../../src/history/ledgers/ageing-tallies.ts';
import { calmMs, LimitCrossings } from '../../src/history/ledgers/limit-crossings.ts';
import { RecentCalls } from '../../src/history/ledgers/recent-calls.ts';
import { dayMs } from '../../src/history/pruning.ts';
import { CallCounter } from '../../src/telemetry/call-counter.ts';
import type { TenantLimits } from '../../src/tenants/limits.ts';
import { RecordStore } from '../../src/tenants/record-store.ts';
import { type Opened, rowsIn } from '../support/history.ts';
import { away } from './store.ts';

/** A replica with one tenant, whose calls get an instance at once. */
function replicaOn({ basics, history, clock, faults, signal }: Opened, limits: TenantLimits) {
  const tenant = { name: 'acme', tenancy: 'one', phase: 'ACTIVE', limits };
  const records = new RecordStore(basics);
  records.resume(tenant);
  let hear: (call: object) => void;
  const invoker = { onCall: (listener) => (hear = listener), meterRunning: () => [] };
  new CallCounter(basics, { history, invoker, recentCalls: new RecentCalls(history, 7) });
  const crossings = new LimitCrossings(basics, history);
  const executor = { callsOf: () => replica.open };
  const meters = new Meters(basics, { history, records, executor, crossings, isAlone: false });
  const replica = {
    ...{ clock, history, faults, signal, crossings, meters, tenant },
    open: 0,
    /** Makes so many calls, and tells how many were let in. */
    async admitted(count: number): Promise<number> {
      const meter = meters.of(tenant);
      await meter.pending;
      let admitted = 0;
      for (; admitted < count && !meter.admit(); admitted++) {
        meter.settle(true);
        const usage = { calls: 1, executionMs: 1, bytesSent: 0 };
        hear({
          tenant,
          functionName: 'f',
          revision: 1,
          status: 200,
          latencyMs: 1,
          endedAt: clock.now(),
          usage,
        });
      }
      return admitted;
    },
    reportTo: (other) => other.meters.noteLoadsOf('peer', meters.takeLoads()),
    async events(): Promise<string[]> {
      const page = await history.read((sql) => limitEventRows.after(sql, 0, { upTo: 1000 }));
      return page.events.map(({ change }) => `${change.kind} ${change.limit}`);
    },
  };
  return replica;
}

export function limitsContract(newStore): void {
  async function pairWith(limits: TenantLimits) {
    const store = await newStore();
    return [replicaOn(await store.open(), limits), replicaOn(await store.open(), limits)];
  }

  test('a tenant with no limit on its calls has no meter', async () => {
    const [{ meters, tenant }] = await pairWith({ memoryMiB: 64, instances: 1 });
    expect([meters.of(tenant), meters.takeLoads()]).toEqual([undefined, []]);
  });

  test('replicas share one rate, and pay back what they let in before they knew', async () => {
    const [a, b] = await pairWith({ requestsPerSecond: 10 });
    expect([await a.admitted(20), await b.admitted(20)]).toEqual([10, 10]);
    a.reportTo(b);
    expect(b.meters.of(b.tenant).admit()).toMatchObject({ failure: 'limit-rate', retryAfterSeconds: 2 });
    b.clock.step(1500);
    expect(await b.admitted(20)).toBe(5);
  });

  test("another replica's open calls count until it reports their end, or falls silent", async () => {
    const [a, b] = await pairWith({ concurrentCalls: 2 });
    const report = (open: number) => {
      a.open = open;
      a.reportTo(b);
      return b.admitted(1);
    };
    await a.admitted(1);
    expect([await report(2), await report(0), await report(2)]).toEqual([0, 1, 0]);
    b.clock.step(3001);
    expect(await b.admitted(1)).toBe(1);
  });

  test('replicas share one month, and tell of each crossing once', async () => {
    const [a, b] = await pairWith({ callsPerMonth: 10 });
    await b.admitted(0);
    await a.admitted(8);
    a.reportTo(b);
    expect(await b.admitted(5)).toBe(2);
    b.reportTo(a);
    expect(await a.admitted(1)).toBe(0);
    await b.history.flush();
    expect(await a.events()).toEqual(['NEARING callsPerMonth', 'REACHED callsPerMonth']);
  });

  test('the history makes up for a lost report, also after its rows were rolled up', async () => {
    const [a, b] = await pairWith({ callsPerMonth: 10 });
    await Promise.all([a.admitted(7), b.admitted(3)]);
    await a.history.flush();
    await rollUpMinutes(a.history)(a.clock.now() + dayMs, a.signal);
    b.clock.step(dayMs);
    await expect.poll(() => b.meters.of(b.tenant).hasSpentMonth()).toBe(true);
  });

  test('while the store is away calls go on and are counted, and the event is stored afterwards', async () => {
    const [a] = await pairWith({ callsPerMonth: 5 });
    await a.admitted(1);
    a.faults.refusal = away;
    await a.history.flush().catch(() => {});
    a.clock.step(60_000);
    expect([await a.admitted(2), await a.admitted(9)]).toEqual([2, 2]);
    a.faults.refusal = undefined;
    await expect.poll(a.events).toEqual(['NEARING callsPerMonth', 'REACHED callsPerMonth']);
    a.clock.step(60_000);
    expect(await a.admitted(1)).toBe(0);
  });

  test('a replica that has not yet seen a raise tells of nothing, unless the limit is lowered again', async () => {
    const [a, b] = await pairWith({ callsPerMonth: 1 });
    const setTo = (most: number) =>
      a.crossings.note({ tenancy: 'one', limit: 'callsPerMonth', most, settledAt: a.clock.now() + 30_000 });
    await a.admitted(1);
    setTo(100);
    await a.history.flush();
    await b.admitted(1);
    expect(await b.events()).toEqual(['REACHED callsPerMonth']);
    setTo(1);
    const [at, sighting] = [a.clock.now(), { tenant: 'acme', tenancy: 'one', limit: 'callsPerMonth' }];
    a.crossings.note({ ...sighting, used: 1, most: 1, at, holdsUntil: at + calmMs });
    expect(await a.events()).toHaveLength(2);
  });

  test('a batch whose answer is lost stores its event once', async () => {
    const [a] = await pairWith({ requestsPerSecond: 1 });
    await a.history.flush();
    a.faults.lostAnswer = away;
    await a.admitted(1);
    await a.history.flush().catch(() => {});
    await expect.poll(() => a.history.problem).toBeUndefined();
    expect(await a.events()).toEqual(['REACHED requestsPerSecond']);
  });

  test('a rate that stays at its limit is one crossing, and a new one only after a calm', async () => {
    const [a] = await pairWith({ requestsPerSecond: 1 });
    for (let minute = 0; minute < 30; minute++) {
      await a.admitted(2);
      a.clock.step(60_000);
    }
    expect(await a.events()).toEqual(['REACHED requestsPerSecond']);
    a.clock.step(calmMs);
    await a.crossings.pruning(() => false)(a.clock.now(), a.signal);
    expect(await rowsIn(a.history, 'states')).toEqual([]);
    await a.admitted(1);
    expect(await a.events()).toHaveLength(2);
  });
}
