import { expect, test } from 'vitest';
import { pruneTallies, pruneTenancies, rollUpMinutes } from '../../src/history/ledgers/ageing-tallies.ts';
import { Tally } from '../../src/history/ledgers/figures.ts';
import { RecentCalls } from '../../src/history/ledgers/recent-calls.ts';
import { hourMs, minuteMs } from '../../src/history/ledgers/tallies.ts';
import { dayMs } from '../../src/history/pruning.ts';
import { CallCounter } from '../../src/telemetry/call-counter.ts';
import { Figures } from '../../src/telemetry/figures.ts';
import { type Opened, rowsIn } from '../support/history.ts';
import { away } from './store.ts';

/** A replica that counts calls. Its clock starts on 1 January 2030. */
function countingOn({ basics, history, clock, signal }: Opened) {
  const recentCalls = new RecentCalls(history, 7);
  let hear: (call: object) => void;
  const invoker = { onCall: (listener) => (hear = listener), meterRunning: () => [] };
  new CallCounter(basics, { history, recentCalls, invoker });
  const figures = new Figures({ clock, history, recentCalls, figureDays: 30 });
  return {
    figures,
    /** `who` is a tenant's name and its tenancy, such as `acme:1`. */
    call(who: string, more = {}) {
      const [name, tenancy] = who.split(':');
      const { functionName = 'f' } = more;
      const usual = {
        method: 'GET',
        requestId: 'r',
        revision: 1,
        status: 200,
        latencyMs: 3,
        usage: { calls: 1, executionMs: 2, bytesSent: 5 },
      };
      hear({
        tenant: { name, tenancy },
        functionName,
        functionUid: `${tenancy}-${functionName}`,
        endedAt: clock.now(),
        ...usual,
        ...more,
      });
    },
    async report(query, after?) {
      const rows = [];
      for await (const row of figures.usageRows({ from: 0, to: 2e12, byFunction: false, ...query }, after))
        rows.push(row);
      return rows;
    },
    async rollUp() {
      await history.flush();
      await rollUpMinutes(history)(clock.now(), signal);
    },
  };
}

const iso = (time: number) => new Date(time).toISOString().slice(0, 16);

export function talliesContract(newStore): void {
  test("replicas' calls add up, once each, through lost commits and an outage", async () => {
    const store = await newStore();
    const servers = [await store.open(), await store.open()];
    const [one, other] = servers.map(countingOn);
    for (const fault of ['lostAnswer', 'refusal']) {
      servers[0].faults[fault] = away;
      one.call('acme:1');
      await expect(servers[0].history.flush()).rejects.toThrow();
      one.call('acme:1', { failed: true });
      other.call('acme:1', { usage: undefined, failed: true });
      other.call('acme:1');
      servers[0].faults.refusal = undefined;
      for (const { history } of servers) await expect.poll(() => history.flush()).toBeUndefined();
    }
    expect(await other.report({})).toMatchObject([
      { tenant: 'acme', billed_calls: 6, billed_errors: 2, execution_ms: 12, bytes_sent: 30 },
    ]);
    expect(await one.figures.lastMinutes({ tenancy: '1' }, 2)).toMatchObject([
      { calls: 0 },
      { calls: 8, errors: 4 },
    ]);
  });

  test('a report is the same before and after its minutes are rolled up, in every grouping and from every row on', async () => {
    const server = await (await newStore()).open();
    const { call, report, rollUp, figures } = countingOn(server);
    const start = server.clock.now();
    for (const endedAt of [start - 1, start, start + 59 * minuteMs, start + hourMs, start + dayMs])
      for (const who of ['b:3', 'a:2', 'a:1'])
        for (const functionName of ['g', 'f']) call(who, { endedAt, functionName });
    server.clock.step(2 * dayMs);
    const queries = [undefined, 'HOUR', 'DAY', 'MONTH'].flatMap((period) =>
      [false, true].map((byFunction) => ({ period, byFunction })),
    );
    const before = await Promise.all(queries.map((query) => report(query)));
    await rollUp();

    expect(await rowsIn(server.history, 'call_minutes')).toEqual([]);
    expect(await Promise.all(queries.map((query) => report(query)))).toEqual(before);
    expect(await figures.usageOf({ tenancy: '1' })).toMatchObject({ calls: 10, executionMs: 20 });
    expect(before[0].map(({ tenant, tenancy, billed_calls }) => [tenant, tenancy, billed_calls])).toEqual([
      ['a', '1', 10],
      ['a', '2', 10],
      ['b', '3', 10],
    ]);
    const spans = async (period) =>
      (await report({ period, tenancy: '3' })).map(
        ({ from, to, billed_calls }) => `${iso(from)} ${iso(to)} ${billed_calls}`,
      );
    expect(await spans('MONTH')).toEqual([
      '2029-12-01T00:00 2030-01-01T00:00 2',
      '2030-01-01T00:00 2030-02-01T00:00 8',
    ]);
    expect(await spans('DAY')).toEqual([
      '2029-12-31T00:00 2030-01-01T00:00 2',
      '2030-01-01T00:00 2030-01-02T00:00 6',
      '2030-01-02T00:00 2030-01-03T00:00 2',
    ]);
    const finest = before[3];
    expect(finest).toHaveLength(24);
    for (const [index, { key }] of finest.entries())
      expect(await report(queries[3], key)).toEqual(finest.slice(index + 1));
    expect(await report({ tenant: 'a', tenancy: '3' })).toEqual([]);
  });

  test('a range is widened to minutes, or to quarter hours once it is old, and its rows say so', async () => {
    const server = await (await newStore()).open();
    const { call, report, rollUp } = countingOn(server);
    const start = server.clock.now();
    for (let minute = 0; minute < 60; minute++) call('acme:1', { endedAt: start + minute * minuteMs });
    const between = async (from: number, to: number) => {
      const [row] = await report({ from: start + from * minuteMs, to: start + to * minuteMs });
      return [(row.from - start) / minuteMs, (row.to - start) / minuteMs, row.billed_calls];
    };
    expect(await between(10.5, 20.5)).toEqual([10, 21, 11]);
    server.clock.step(dayMs);
    await rollUp();
    expect([await between(10.5, 20.5), await between(30, 45)]).toEqual([
      [0, 30, 30],
      [30, 45, 15],
    ]);
  });

  test('figures keep their quantiles as they get coarser, and reach back as far as they are kept', async () => {
    const server = await (await newStore()).open();
    const { clock, history, signal } = server;
    const { call, figures, rollUp } = countingOn(server);
    const [start, subject] = [clock.now(), { tenancy: '1', fn: { name: 'f', uid: '1-f' } }];
    // More rows than one step moves, so that an hour is added to twice.
    for (let ms = 1; ms <= 1000; ms++)
      call('acme:1', { latencyMs: ms, endedAt: start + Math.floor(ms * 0.7) * minuteMs });
    call('acme:1', { functionName: 'other' });
    clock.step(2 * hourMs);
    expect(await figures.between(subject, start, start + 2 * minuteMs)).toMatchObject({
      stepMs: minuteMs,
      steps: [{ calls: 1 }, { calls: 1 }],
    });
    clock.step(20 * dayMs);
    await rollUp();

    const { stepMs, steps } = await figures.between(subject, 0, undefined);
    const { calls, latency } = Tally.sum(steps);
    expect([stepMs, steps.length, calls]).toEqual([hourMs, 30 * 24 + 1, 1000]);
    for (const share of [0.5, 0.95, 0.99])
      expect(Math.abs(latency.quantile(share) / (share * 1000) - 1)).toBeLessThan(0.025);
    const longer = await figures.between(subject, start, start + 12 * hourMs, 4.5 * hourMs);
    expect(longer).toMatchObject({
      stepMs: 5 * hourMs,
      steps: [{ calls: 428 }, { calls: 429 }, { calls: 143 }],
      to: start + 12 * hourMs,
    });
    await pruneTallies(history, 'figure_hours', 30)(start + 30 * dayMs + 11 * hourMs, signal);
    expect(await rowsIn(history, 'figure_hours')).toMatchObject([{ at: start + 11 * hourMs }]);
  });

  test("usage expires, but a living tenant's running total never goes back", async () => {
    const server = await (await newStore()).open();
    const { clock, history, signal } = server;
    const { call, figures, report, rollUp } = countingOn(server);
    for (const who of ['living:1', 'purged:2']) call(who);
    async function pruneAfter(ms: number) {
      clock.step(ms);
      await rollUp();
      await pruneTallies(history, 'usage_quarters', 400)(clock.now(), signal);
      await pruneTenancies(history, 400, ({ tenant }) => tenant === 'purged')(clock.now(), signal);
      return (await report({})).map(({ tenant }) => tenant);
    }
    expect([await pruneAfter(400 * dayMs), await pruneAfter(hourMs)]).toEqual([['living', 'purged'], []]);
    expect(await rowsIn(history, 'tenancies')).toMatchObject([{ tenant: 'living' }]);
    expect(await figures.usageOf({ tenancy: '1' })).toMatchObject({ calls: 1 });
  });

  test('of a burst the last 50 calls are kept in full, and can be read for a time range', async () => {
    const server = await (await newStore()).open();
    const { call, figures } = countingOn(server);
    const start = server.clock.now();
    for (let ms = 1; ms <= 70; ms++) call('acme:1', { latencyMs: ms, endedAt: start + ms });
    const latencies = async (stretch) =>
      (await figures.latestCalls({ tenancy: '1' }, stretch, 100)).map(({ latencyMs }) => latencyMs);
    expect(await latencies({})).toEqual(Array.from({ length: 50 }, (_, index) => 70 - index));
    expect(await latencies({ from: start + 30, to: start + 32 })).toEqual([31, 30]);
    expect(await figures.countLatestCalls({ tenancy: '1' }, { from: start + 30 })).toBe(41);
  });

  test('longer steps of figures hold each call once, and the last may be shorter', async () => {
    const server = await (await newStore()).open();
    const { call, figures, rollUp } = countingOn(server);
    const start = server.clock.now();
    for (const minutes of [0, 9, 10, 24, 60, 150]) call('acme:1', { endedAt: start + minutes * minuteMs });
    const callsByStep = async (minutes, stepMinutes) => {
      const range = await figures.between(
        { tenancy: '1' },
        start,
        start + minutes * minuteMs,
        stepMinutes * minuteMs,
      );
      return range.steps.map(({ calls }) => calls);
    };
    server.clock.step(3 * hourMs);
    expect(await callsByStep(25, 10)).toEqual([2, 1, 1]);
    server.clock.step(dayMs);
    await rollUp();
    expect(await callsByStep(180, 90)).toEqual([5, 1]);
  });
}
