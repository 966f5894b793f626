import fc from 'fast-check';
import { expect, test } from 'vitest';
import { facts, lateMs, startManager } from '../../test/support/manager.ts';
import type { NamespaceFacts, NamespaceRecord, Phase } from './record.ts';
import type { RecordChange } from './record-store.ts';
import { fromStored, toStored } from './stored-record.ts';

/** Written out apart from the rules under test. */
const legal: Record<Phase | 'none', Phase[]> = {
  none: ['DISCOVERED'],
  DISCOVERED: ['REGISTERING', 'DEREGISTERING'],
  REGISTERING: ['ACTIVE', 'FAILED', 'DEREGISTERING'],
  ACTIVE: ['FAILED', 'DEREGISTERING'],
  FAILED: ['ACTIVE', 'DEREGISTERING'],
  DEREGISTERING: ['REMOVED'],
  REMOVED: ['DISCOVERED'],
};

const names = ['a', 'b'];
const step = fc.record({
  name: fc.constantFrom(...names),
  action: fc.constantFrom(
    ...(['add', 'remove', 'terminate', 'delete', 'recreate', 'suspend', 'resync'] as const),
    ...(['fail', 'hang', 'late', 'heal', 'stop or start'] as const),
  ),
  part: fc.constantFrom('base', 'dependent', 'free'),
  /** Without one, the next step follows in the same turn of the event loop. */
  waitMs: fc.constantFrom(undefined, 0, 1500, 11_000, 26_000),
});
type Step = typeof step extends fc.Arbitrary<infer T> ? T : never;

function after(action: Step['action'], now: NamespaceFacts | undefined, newUid: string) {
  if (action === 'delete') return undefined;
  if (action === 'recreate' || (action === 'add' && !now)) return facts(newUid);
  if (!now || now.terminating) return now;
  if (action === 'add') return facts(now.uid);
  if (action === 'remove') return facts(now.uid, { standing: 'former' });
  if (action === 'terminate') return facts(now.uid, { standing: 'former', terminating: 'Terminating.' });
  return { ...now, settings: { ...now.settings, suspended: !now.settings.suspended } };
}

/** Checks each change against the one before it, and returns the records that they add up to. */
function replay(changes: RecordChange[]): Map<string, NamespaceRecord> {
  const seen = new Map<string, NamespaceRecord>();
  for (const { kind, record, previousPhase, part } of changes) {
    const before = seen.get(record.name);
    seen.set(record.name, record);
    if (kind !== 'PHASE_CHANGED') {
      const parts = before?.parts.map((other) => (other.name === part?.name ? part : other));
      expect([record.uid, record.phase, record.parts]).toEqual([before?.uid, before?.phase, parts]);
      continue;
    }
    const from = before?.uid === record.uid ? before.phase : undefined;
    if (before && !from) expect(before.phase).toBe('REMOVED');
    expect(previousPhase).toBe(from);
    // A namespace that stopped being wanted before its turn came is only cleaned up.
    if (from || record.phase !== 'DEREGISTERING') expect(legal[from ?? 'none']).toContain(record.phase);
    if (record.phase === 'ACTIVE' || record.phase === 'REMOVED') {
      expect(record.parts.map(({ state }) => state)).toEqual(Array(3).fill(record.phase));
    }
  }
  return seen;
}

/** What the history would hold of a manager's records. */
const storedOf = ({ records }: ReturnType<typeof startManager>) =>
  [...records.after()].map((record) => fromStored(JSON.parse(JSON.stringify(toStored(record)))));

async function run(steps: Step[]): Promise<void> {
  const world = new Map<string, NamespaceFacts | undefined>();
  let leader = startManager();
  const { clock, parts, changes } = leader;
  /** While it is set, no server leads. */
  let stored: NamespaceRecord[] | undefined;
  function restart(): void {
    leader = startManager({}, leader);
    leader.manager.hold();
    for (const [name, seen] of world) leader.manager.observe(name, seen);
    leader.manager.resume(stored);
    stored = undefined;
  }

  for (const [index, { name, action, part, waitMs }] of steps.entries()) {
    if (action === 'fail' || action === 'hang' || action === 'late') parts[part].faults.set(name, action);
    else if (action === 'heal') parts[part].faults.delete(name);
    else if (action === 'resync') leader.manager.resync(name);
    else if (action === 'stop or start' && stored) restart();
    else if (action === 'stop or start') {
      // A stopped server's late calls would not land, so it waits for them first.
      for (const each of Object.values(parts))
        for (const [tenant, fault] of each.faults) if (fault === 'late') each.faults.delete(tenant);
      await clock.advance(2 * lateMs);
      leader.stop();
      stored = storedOf(leader);
    } else {
      world.set(name, after(action, world.get(name), `uid-${index}`));
      if (!stored) leader.manager.observe(name, world.get(name));
    }
    if (waitMs !== undefined) await clock.advance(waitMs);
  }
  if (stored) restart();
  for (const part of Object.values(parts)) part.faults.clear();
  await clock.advance(150_000);

  const { manager, records } = leader;
  const seen = replay(changes);
  for (const name of names) {
    const wanted = world.get(name)?.standing === 'wanted' ? world.get(name) : undefined;
    const unwantedPhase = world.get(name)?.terminating ? /^(DEREGISTERING|REMOVED)$/ : /^REMOVED$/;
    expect(seen.get(name)).toEqual(records.get(name));
    expect(records.get(name)?.phase ?? 'REMOVED').toMatch(wanted ? /^ACTIVE$/ : unwantedPhase);
    if (wanted) expect(records.get(name)).toMatchObject({ uid: wanted.uid, ...wanted.settings });
    for (const part of Object.values(parts)) expect(part.holds.get(name)).toBe(wanted?.uid);
    expect(manager.isSettingUp(name)).toBe(false);
  }
  // Only the health check is left. It begins with the first observation, which a short run may lack.
  manager.observe('unrelated', undefined);
  expect(clock.pendingTimers).toBe(1);

  const published = changes.length;
  leader.stop();
  stored = storedOf(leader);
  restart();
  await clock.advance(1000);
  expect(changes.slice(published)).toEqual([]);
  leader.stop();
}

test('whatever happens, restarts included, transitions are legal, events add up, and parts hold exactly the tenants', async () => {
  await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 40, size: 'max' }), run), {
    seed: 1,
    numRuns: 200,
  });
});
