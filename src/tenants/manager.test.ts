import { describe, expect, test } from 'vitest';
import { settle } from '../../test/support/fake-clock.ts';
import { facts, lateMs, partTimeoutMs, startManager } from '../../test/support/manager.ts';
import type { NamespaceRecord } from './record.ts';

const former = facts('1', { standing: 'former' });
const states = (record: NamespaceRecord | undefined) =>
  record && [record.phase, ...record.parts.map((part) => part.state)].join(' ');

describe('a part that fails', () => {
  test('alone is retried, from 1 s to 30 s apart, and the tenant stays FAILED until it works', async () => {
    const { manager, records, clock, parts, changes } = startManager({ healthCheckMs: 1e9 });
    parts.free.faults.set('a', 'fail');
    manager.observe('a', facts('1'));
    await settle();

    for (const [index, leastMs] of [1000, 2000, 4000, 8000, 16_000, 25_000, 25_000].entries()) {
      const part = records.get('a')?.parts[2];
      expect(part).toMatchObject({ state: 'FAILED', attempts: index + 1, lastError: 'add broke.' });
      const waitMs = (part?.nextRetryAt ?? 0) - clock.now();
      expect(waitMs).toBeGreaterThanOrEqual(leastMs);
      expect(waitMs).toBeLessThanOrEqual(leastMs * 1.2);
      await clock.advance(waitMs - 1);
      expect(parts.free.calls).toHaveLength(index + 1);
      await clock.advance(1);
    }
    parts.free.faults.clear();
    await clock.advance(30_000);

    expect([parts.base.calls, parts.dependent.calls]).toEqual([['add a'], ['add a']]);
    const phases = changes.filter(({ kind }) => kind === 'PHASE_CHANGED').map(({ record }) => record.phase);
    expect(phases).toEqual(['DISCOVERED', 'REGISTERING', 'FAILED', 'ACTIVE']);
    expect(records.get('a')?.parts[2]).toMatchObject({
      attempts: 9,
      lastError: undefined,
      nextRetryAt: undefined,
    });
  });

  test('runs at once on a resync, and reports how long it took in all', async () => {
    const { manager, records, clock, parts } = startManager();
    parts.base.faults.set('a', 'fail');
    manager.observe('a', facts('1'));
    await clock.advance(400);
    expect(states(records.get('a'))).toBe('FAILED FAILED PENDING ACTIVE');
    parts.base.faults.clear();
    manager.resync('a');
    await settle();
    expect(states(records.get('a'))).toBe('ACTIVE ACTIVE ACTIVE ACTIVE');
    expect(records.get('a')?.parts.map((part) => part.durationMs)).toEqual([400, 0, 0]);
  });

  test('to remove is retried, while the part that it waited for stays', async () => {
    const { manager, records, clock, parts } = startManager();
    manager.observe('a', facts('1'));
    await settle();
    parts.dependent.faults.set('a', 'fail');
    manager.observe('a', former);
    await settle();
    expect(states(records.get('a'))).toBe('DEREGISTERING ACTIVE DEREGISTERING REMOVED');
    expect(records.get('a')?.lastError).toBe('dependent: remove broke.');
    parts.dependent.faults.clear();
    await clock.advance(1200);
    expect(records.get('a')).toMatchObject({ phase: 'REMOVED', lastError: undefined });
  });
});

describe('a part that hangs', () => {
  test('times out, and blocks neither other parts nor other tenants', async () => {
    const { manager, records, clock, parts } = startManager();
    for (const name of ['a', 'b', 'c']) parts.free.faults.set(name, 'hang');
    for (const name of ['a', 'b', 'c', 'healthy']) manager.observe(name, facts(name));
    await clock.advance(1000);
    expect(records.get('healthy')?.phase).toBe('ACTIVE');
    expect(states(records.get('a'))).toBe('REGISTERING ACTIVE ACTIVE REGISTERING');
    await clock.advance(partTimeoutMs - 1000);
    expect(records.get('a')).toMatchObject({
      phase: 'FAILED',
      lastError: 'free: add did not finish within 10 s.',
    });
  });

  test('is aborted by a removal', async () => {
    const { manager, records, parts } = startManager();
    parts.free.faults.set('a', 'hang');
    manager.observe('a', facts('1'));
    await settle();
    parts.free.faults.clear();
    manager.observe('a', former);
    await settle();
    expect(records.get('a')?.phase).toBe('REMOVED');
  });

  test('and lands after the removal is undone', async () => {
    const { manager, records, clock, parts } = startManager();
    parts.free.faults.set('a', 'late');
    manager.observe('a', facts('1'));
    await settle();
    parts.free.faults.clear();
    manager.observe('a', undefined);
    await clock.advance(partTimeoutMs);
    expect(records.get('a')?.phase).toBe('REMOVED');
    await clock.advance(lateMs);
    expect([parts.free.calls, parts.free.holds.size]).toEqual([['add a', 'remove a', 'remove a'], 0]);
  });
});

test('a health check that finds nothing wrong emits no event', async () => {
  const { manager, clock, parts, changes } = startManager();
  manager.observe('a', facts('1'));
  await settle();
  changes.length = 0;
  await clock.advance(120_000);
  expect([parts.base.calls, changes]).toEqual([['add a', 'resync a', 'resync a'], []]);
});

describe('records of deleted namespaces', () => {
  async function withRemoved(...names: string[]) {
    const started = startManager({ retention: { ms: 120_000, count: 2 } });
    for (const name of ['detached', ...names]) {
      started.manager.observe(name, facts('1'));
      started.manager.observe(name, name === 'detached' ? former : undefined);
      await settle();
    }
    return { ...started, listed: () => [...started.records.after()].map((record) => record.name) };
  }

  test('are bounded in count and time, while a detached tenant stays', async () => {
    const { clock, listed } = await withRemoved('a', 'b', 'c');
    await clock.advance(119_999);
    expect(listed()).toEqual(['b', 'c', 'detached']);
    await clock.advance(1);
    expect(listed()).toEqual(['detached']);
  });

  test('wake those who follow the summary when they are forgotten', async () => {
    const { clock, records, signal } = await withRemoved('a');
    let removed: number | undefined;
    void records
      .nextChange(() => true, signal)
      .then(() => {
        removed = records.summary().phases.at(-1)?.count;
      });
    await clock.advance(120_000);
    expect(removed).toBe(1);
  });
});

describe('records that are taken over', () => {
  /** The records of a leader that has stopped, and a manager with parts of its own to succeed it. */
  async function afterLeaderOf(...names: string[]) {
    const first = startManager();
    for (const name of names) first.manager.observe(name, facts(name));
    await settle();
    first.stop();
    const next = startManager();
    next.clock.step(1000);
    return { ...next, stored: [...first.records.after()] };
  }

  test('have their parts set up again in order, with no event', async () => {
    const { manager, records, parts, changes, clock, stored } = await afterLeaderOf('a');
    parts.base.faults.set('a', 'late');
    manager.hold();
    manager.observe('a', facts('a'));
    manager.resume(stored);
    await settle();
    expect([parts.free.calls, parts.dependent.calls, manager.isSettingUp('a')]).toEqual([
      ['add a'],
      [],
      true,
    ]);
    expect([changes, records.get('a')]).toEqual([[], stored[0]]);
    await clock.advance(partTimeoutMs);
    expect([parts.dependent.calls, manager.isSettingUp('a')]).toEqual([['add a'], false]);
  });

  test("replace a follower's own, and what differs from them is published", async () => {
    const { manager, records, parts, changes, stored } = await afterLeaderOf('kept', 'gone', 'reused');
    for (const name of ['kept', 'new']) manager.observe(name, facts(name));
    manager.observe('reused', facts('successor'));
    await settle();
    changes.length = 0;
    manager.resume(stored);
    await settle(40);

    const phasesOf = (name: string) =>
      changes.flatMap(({ kind, record }) =>
        kind === 'PHASE_CHANGED' && record.name === name ? record.phase : [],
      );
    const [onboarding, removal] = [
      ['DISCOVERED', 'REGISTERING', 'ACTIVE'],
      ['DEREGISTERING', 'REMOVED'],
    ];
    expect(['kept', 'new', 'gone', 'reused'].map(phasesOf)).toEqual([
      [],
      onboarding,
      removal,
      [...removal, ...onboarding],
    ]);
    expect(records.get('kept')).toBe(stored[1]);
    for (const part of Object.values(parts))
      expect(Object.fromEntries(part.holds)).toEqual({ kept: 'kept', new: 'new', reused: 'successor' });
  });

  test('gain the parts that are new, and lose those that are gone', async () => {
    const { manager, records, changes, stored } = await afterLeaderOf('a');
    const [base, dependent, free] = stored[0].parts;
    manager.hold();
    manager.observe('a', facts('a'));
    manager.resume([{ ...stored[0], parts: [base, dependent, { ...free, name: 'old' }] }]);
    await settle();
    expect(changes.map(({ kind, part }) => part?.state ?? kind)).toEqual([
      'UPDATED',
      'REGISTERING',
      'ACTIVE',
    ]);
    expect(records.get('a')?.parts.map(({ name }) => name)).toEqual(['base', 'dependent', 'free']);
  });
});

test('what turns up after a part was removed is undone, even if the namespace was wanted just then', async () => {
  const { manager, clock, records, parts } = startManager();
  manager.observe('a', facts('1'));
  await clock.advance(0);
  parts.base.faults.set('a', 'fail');
  manager.observe('a', former);
  await clock.advance(0);

  manager.observe('a', facts('1'));
  parts.free.holds.set('a', '1');
  manager.undoPart('a', 'free');
  manager.observe('a', former);
  parts.base.faults.clear();
  await clock.advance(5000);
  expect([records.get('a').phase, parts.free.holds.size]).toEqual(['REMOVED', 0]);
});
