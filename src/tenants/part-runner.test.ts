import { describe, expect, onTestFinished, test } from 'vitest';
import { settle } from '../../test/support/fake-clock.ts';
import { facts, startManager } from '../../test/support/manager.ts';
import { fromStored, toStored } from './stored-record.ts';
import type { PartReport, Subscriber } from './subscriber.ts';
import { blankSettings } from './tenant-settings.ts';

const former = facts('1', { standing: 'former' });
const suspended = facts('1', { settings: { ...blankSettings, suspended: true } });
const working = (message?: string, retryAfterMs?: number) => () => ({
  stillWorking: { message, retryAfterMs },
});
const done = () => ({});
const broken = () => {
  throw new Error('It broke.');
};

/** A manager with one more part, `slow`, which answers as it is told to. */
function start(options: Partial<Subscriber> = {}) {
  const started = startManager();
  onTestFinished(started.stop);
  const { manager, records, clock } = started;
  const slow = { answer: done as (name: string) => PartReport, calls: [] as string[], times: [] as number[] };
  const method = (name: string) => async (tenant: { name: string; tenancy: string; purged?: boolean }) => {
    slow.calls.push(`${name} ${tenant.tenancy}${tenant.purged ? ' purged' : ''}`);
    slow.times.push(clock.now());
    return slow.answer(tenant.name);
  };
  manager.subscribe({
    name: 'slow',
    add: method('add'),
    resync: method('resync'),
    remove: method('remove'),
    ...options,
  });
  const part = () => records.get('a')?.parts.at(-1);
  return {
    ...started,
    slow,
    part,
    states: () => `${records.get('a')?.phase} ${part()?.state}`,
    async see(seen: Parameters<typeof manager.observe>[1]) {
      manager.observe('a', seen);
      await settle();
    },
    /** Another server, which takes over what this one has stored, and finds the namespace like this. */
    async successor(seen: Parameters<typeof manager.observe>[1]) {
      const stored = [...records.after()].map((record) =>
        fromStored(JSON.parse(JSON.stringify(toStored(record)))),
      );
      started.stop();
      const next = start(options);
      next.manager.hold();
      next.manager.observe('a', seen);
      next.manager.resume(stored);
      next.manager.lead();
      await settle();
      return next;
    },
  };
}

describe('a part that is still working', () => {
  test('takes its tenant out of FAILED, since no error is left to show', async () => {
    const { slow, see, clock, states } = start();
    slow.answer = broken;
    await see(facts('1'));
    expect(states()).toBe('FAILED FAILED');
    slow.answer = working('Ordering.');
    await clock.advance(60_000);
    expect(states()).toBe('REGISTERING REGISTERING');
  });

  test('is asked again, ever less often, and only a new message is an event', async () => {
    const { slow, see, clock, changes, part, states } = start();
    slow.answer = working('Ordering.');
    await see(facts('1'));
    const events = changes.length;
    await clock.advance(600_000);
    const waits = slow.times.slice(1).map((at, index) => at - (slow.times[index] ?? 0));
    expect([waits[0], waits.at(-1), changes.length]).toEqual([1000, 30_000, events]);
    expect(part()).toMatchObject({
      state: 'REGISTERING',
      message: 'Ordering.',
      attempts: 1,
      lastError: undefined,
    });

    slow.answer = working('Installing.');
    await clock.advance(30_000);
    expect(changes.slice(events)).toMatchObject([{ kind: 'PART_CHANGED', part: { message: 'Installing.' } }]);
    slow.answer = done;
    await clock.advance(30_000);
    expect([states(), part()?.message, part()?.attempts]).toEqual(['ACTIVE ACTIVE', undefined, 1]);
  });

  test.each([
    [5000, 5000],
    [0, 1000],
    [Number.NaN, 1000],
    [1e12, 600_000],
  ])('and asks for %d ms is left alone for %d ms, also by health checks', async (askedMs, waitMs) => {
    const { slow, see, clock } = start();
    slow.answer = working(undefined, askedMs);
    await see(facts('1'));
    await clock.advance(waitMs - 1);
    expect(slow.calls).toHaveLength(1);
    await clock.advance(1);
    expect(slow.calls).toHaveLength(2);
  });

  test('holds no place among its concurrent calls', async () => {
    const { slow, manager, records } = start();
    slow.answer = (name) => (name === 'quick' ? done() : working()());
    for (const name of ['a', 'b', 'c', 'd', 'quick']) manager.observe(name, facts(name));
    await settle();
    expect(records.get('quick')?.phase).toBe('ACTIVE');
  });

  test('fails at its deadline, and recovers when it finishes', async () => {
    const { slow, see, clock, records, states } = start({ deadlineMs: 10_000 });
    slow.answer = working('Ordering.', 1000);
    await see(facts('1'));
    await clock.advance(9999);
    expect(states()).toBe('REGISTERING REGISTERING');
    await clock.advance(1);
    expect(states()).toBe('FAILED FAILED');
    expect(records.get('a')?.lastError).toBe('slow: It has not finished within 10 s. Ordering.');
    slow.answer = done;
    await clock.advance(1000);
    expect(states()).toBe('ACTIVE ACTIVE');
  });

  test("leaves an active tenant active, and has the tenant's removal wait for it", async () => {
    const { slow, see, clock, part, states } = start({ after: ['base'] });
    await see(facts('1'));
    slow.answer = working();
    await see(suspended);
    expect([states(), part()?.message]).toEqual(['ACTIVE REGISTERING', 'It is still working.']);
    slow.answer = working('Closing.');
    await see(former);
    await clock.advance(5000);
    expect(part()).toMatchObject({
      state: 'DEREGISTERING',
      message: 'Closing.',
      attempts: 1,
      lastError: undefined,
    });
    slow.answer = broken;
    await clock.advance(2000);
    expect(part()).toMatchObject({ message: undefined, lastError: 'It broke.' });
    slow.answer = done;
    await clock.advance(30_000);
    expect(states()).toBe('REMOVED REMOVED');
  });
});

describe('a durable part', () => {
  const durable = { durable: true, resyncMs: 86_400_000 };

  test('is told by a new server only what it has not confirmed', async () => {
    const first = start(durable);
    await first.see(facts('1'));
    const unchanged = await first.successor(facts('1'));
    expect(unchanged.slow.calls).toEqual([]);
    const changed = await unchanged.successor(suspended);
    expect(changed.slow.calls).toEqual(['add 1']);
    // The change is stored, and the server stops before the part has heard of it.
    changed.manager.observe('a', facts('1'));
    const cutShort = await changed.successor(facts('1'));
    expect(cutShort.slow.calls).toEqual(['add 1']);
    await cutShort.see(former);
    const detached = await cutShort.successor(former);
    expect(detached.slow.calls).toEqual([]);
    const purged = await detached.successor(undefined);
    expect(purged.slow.calls).toEqual(['remove 1 purged']);
    expect((await purged.successor(undefined)).slow.calls).toEqual([]);
  });

  test('hears of a purge that it missed, although the namespace has a new tenant by then', async () => {
    const { slow, see, clock, states } = start(durable);
    await see(facts('1'));
    await see(former);
    slow.answer = broken;
    await see(facts('1', { tenancy: '1/2' }));
    slow.answer = done;
    slow.calls.length = 0;
    await clock.advance(120_000);
    expect([states(), slow.calls]).toEqual(['ACTIVE ACTIVE', ['remove 1 purged', 'add 1/2']]);
  });

  test('hears of a purge that came while it was removing the tenant', async () => {
    const { slow, see, manager } = start(durable);
    await see(facts('1'));
    slow.answer = () => {
      manager.observe('a', undefined);
      return {};
    };
    await see(former);
    expect(slow.calls).toEqual(['add 1', 'remove 1', 'remove 1 purged']);
  });

  test('hears of a purge once, although the namespace changes while it is told', async () => {
    const { slow, see, manager } = start(durable);
    await see(facts('1'));
    await see(former);
    slow.answer = () => {
      manager.observe('a', undefined);
      return {};
    };
    await see(facts('1', { standing: 'former', purge: 'begun' }));
    expect(slow.calls).toEqual(['add 1', 'remove 1', 'remove 1 purged']);
  });

  test('checks each tenant once in its interval, spread over that, and at once on request', async () => {
    const { slow, manager, clock } = start({ durable: true, resyncMs: 600_000 });
    const names = Array.from({ length: 10 }, (_, index) => `t${index}`);
    for (const name of names) manager.observe(name, facts(name));
    await clock.advance(90_000);
    slow.calls.length = slow.times.length = 0;
    await clock.advance(1_200_000);
    expect(slow.calls.sort()).toEqual(names.flatMap((name) => [`resync ${name}`, `resync ${name}`]));
    expect(new Set(slow.times).size).toBeGreaterThan(8);
    manager.resync('t0');
    await settle();
    expect(slow.calls).toHaveLength(21);
  });
});
