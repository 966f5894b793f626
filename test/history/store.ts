import { expect, test } from 'vitest';
import { StoreError } from '../../src/history/engines/engine.ts';
import { AuditLog } from '../../src/history/ledgers/audit-log.ts';
import { migrate, migrations } from '../../src/history/migrations.ts';
import { dayMs, pruneByKey, rowsPerStep } from '../../src/history/pruning.ts';
import { type Opened, rowsIn } from '../support/history.ts';

export const away = new StoreError('away', 'The test says so.');

function auditOn({ history, clock }: Opened) {
  const log = new AuditLog(history);
  const put = (more = {}, at = clock.now()) => {
    const about = { action: 'a', tenant: 'acme', tenancy: '1', caller: 'admin', outcome: 'OK', changes: [] };
    const entry = { key: history.keys.next(at), at, ...about, ...more };
    log.put(entry);
    return entry;
  };
  return { log, put };
}

export function storeContract(newStore): void {
  test('servers that start together migrate once, and agree on when the history began', async () => {
    const store = await newStore();
    const servers = await Promise.all([store.open(), store.open(), store.open()]);
    for (const { history } of servers) await expect.poll(() => history.problem).toBeUndefined();
    expect(await rowsIn(servers[0].history, 'history')).toEqual([
      { format: migrations.length, installation: 'ours', created_at: servers[2].history.createdAt },
    ]);
  });

  test('a migration keeps the rows, one that fails changes nothing, and the format before it is then refused', async () => {
    const store = await newStore();
    const first = await store.open();
    auditOn(first).put();
    await first.history.close();
    const engine = await store.connect();
    const migrateWith = (...statements: string[]) =>
      engine.transaction((run) =>
        migrate(engine, run, { installation: 'ours', now: 1 }, [...migrations, () => statements]),
      );

    await expect(migrateWith('delete from audit', 'nonsense')).rejects.toThrow(/syntax/);
    await migrateWith('alter table audit add column more bigint');
    expect(await engine.read('select action, more from audit')).toEqual([{ action: 'a', more: null }]);
    await engine.close();
    const newest = migrations.length;
    await expect(store.open()).rejects.toThrow(
      `has format ${newest + 1}, and this version of Tenantry reads up to ${newest}`,
    );
  });

  test("another installation's history is refused", async () => {
    const store = await newStore();
    await store.open('ours');
    await expect(store.open('theirs')).rejects.toThrow(
      'belongs to the installation ours, and this is theirs',
    );
  });

  test('a batch whose commit was not confirmed is stored once', async () => {
    const { history, faults } = await (await newStore()).open();
    const parcels = [
      {
        kind: 'timeline',
        size: 1,
        write: (sql) =>
          sql
            .insertInto('timeline')
            .values({ key: history.keys.next(1), tenancy: '', body: '' })
            .execute(),
      },
    ];
    history.add({ take: () => parcels.pop() });
    faults.lostAnswer = away;
    await expect(history.flush()).rejects.toThrow('The history store cannot be reached.');
    await expect.poll(() => history.problem).toBeUndefined();
    await history.flush();
    expect(await rowsIn(history, 'timeline')).toHaveLength(1);
  });

  test('a parcel that can never be stored is counted as lost, and keeps no other out', async () => {
    const server = await (await newStore()).open();
    const { history } = server;
    const parcels = [
      { kind: 'logs', size: 3, write: (sql) => sql.insertInto('timeline').values({ key: 'k' }).execute() },
    ];
    history.add({ take: () => parcels.pop() });
    const { log, put } = auditOn(server);
    put();
    await expect(history.flush()).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    expect([await log.count({}), [...history.lost], history.problem]).toEqual([1, [['logs', 3]], undefined]);
  });

  test('while it is away, entries wait up to a bound, and the rest are counted', async () => {
    const server = await (await newStore()).open();
    const { history, faults } = server;
    const { log, put } = auditOn(server);
    faults.refusal = away;
    put();
    await expect(history.flush()).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    await expect(log.count({})).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    const entries = Array.from({ length: 50_007 }, () => put());
    expect([history.problem, [...history.lost]]).toEqual([
      'The history store cannot be written: The test says so.',
      [['audit', 7]],
    ]);

    for (const entry of entries.slice(10, 50_000)) log.withdraw(entry);
    faults.refusal = undefined;
    await expect.poll(() => history.problem).toBeUndefined();
    expect(await log.count({})).toBe(11);
  });

  test('the audit log is filtered and paged newest first, and any text stays text', async () => {
    const server = await (await newStore()).open();
    const { log, put } = auditOn(server);
    const now = server.clock.now();
    const odd = `'); drop table audit; -- $1 ? % \\ Zoë 😀`;
    const [first, second, third] = [
      put({ caller: odd }),
      put({ action: 'b' }),
      put({ tenancy: '2', tenant: 'a\0b' }, now + 1),
    ];
    await server.history.flush();
    log.put({ ...second, outcome: 'INVALID', changes: [{ field: '\0', value: '\ud800' }] });
    const keysOf = async (filter, limit = 10) => (await log.page(filter, limit)).map(({ key }) => key);

    expect(await keysOf({})).toEqual([third.key, second.key, first.key]);
    expect(await keysOf({ before: third.key }, 1)).toEqual([second.key]);
    expect(await keysOf({ from: now + 1 })).toEqual([third.key]);
    expect(await keysOf({ to: now + 1, action: 'a' })).toEqual([first.key]);
    expect(await keysOf({ tenant: 'a\0b', tenancy: '2' })).toEqual([third.key]);
    expect(await log.page({ caller: odd }, 10)).toEqual([first]);
    expect(await log.page({ outcome: 'INVALID' }, 10)).toMatchObject([
      { changes: [{ field: '\0', value: '\ud800' }] },
    ]);
  });

  test('pruning takes what has expired, however much, and no more', async () => {
    const server = await (await newStore()).open();
    const { history, clock, signal } = server;
    const { log, put } = auditOn(server);
    for (let count = 0; count < 2 * rowsPerStep + 1; count++) put({}, clock.now() - 400 * dayMs - 1);
    const kept = put({}, clock.now() - 400 * dayMs);
    await history.flush();
    await pruneByKey(history, 'audit', 400)(clock.now(), signal);
    expect(await log.page({}, 10)).toEqual([kept]);
  });
}
