import { setImmediate } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { answering } from '../../test/support/api.ts';
import { facts, startManager } from '../../test/support/manager.ts';
import { namesIn } from '../../test/support/stored.ts';
import { startUnitBackend } from '../../test/support/unit-backend.ts';
import { ClusterError } from '../cluster/index.ts';
import { kinds } from '../cluster/kinds.ts';
import { Linter } from '../code/linter.ts';
import { Executor } from '../executor/index.ts';
import { KeyedLock } from '../lib/keyed-lock.ts';
import { Spool } from '../storage/spool.ts';
import { Reconciler } from './changes/reconciler.ts';
import { Turns } from './changes/turns.ts';
import { FunctionService } from './function-service.ts';

const whole = ['nodejs-env', 'f-pkg', 'f', 'f-route'];
const codeOf = (outcome: Promise<unknown>) =>
  outcome.then(
    () => 'OK',
    (error) => error.code ?? error.reason,
  );

/** The service and its reconciler, with one tenant. No term has begun. */
async function startService({ lateWritesMs = 0 } = {}) {
  const backend = await startUnitBackend();
  const { basics, config, clock, cluster, caches, archives } = backend;
  const tenant = await backend.newTenant('acme');
  const { manager, records, stop } = startManager();
  onTestFinished(stop);
  manager.observe(tenant.name, facts(tenant.uid));
  await expect.poll(() => records.get(tenant.name).phase).toBe('ACTIVE');

  const { instances } = backend.workloads;
  const deps = {
    cluster,
    caches,
    records,
    archives,
    executor: new Executor(basics, {
      cluster,
      caches,
      instances,
      sharing: undefined,
      metering: undefined,
      limits: config,
    }),
    clock,
    locks: new KeyedLock(),
    spool: new Spool(backend.dataDir.spoolPath),
    linter: new Linter(basics),
    limits: config,
    languages: backend.workloads.languages,
    poolSize: 1,
  };
  const feed = { holdingBack: (_namespace, _name, change) => change() };
  const reconciler = new Reconciler(basics, { ...deps, feed, lateWritesMs });
  const functions = new FunctionService({ ...deps, reconciler, turns: new Turns(clock) });
  return {
    clock,
    functions,
    tenant,
    locks: deps.locks,
    lead: () => backend.lead(reconciler),
    create: (more = {}) =>
      functions.create(tenant, { name: 'f', language: 'nodejs', code: answering('1'), ...more }, 'ann'),
    update: (changes: object) => functions.update(tenant, 'f', changes, 'ann'),
    stored: () => namesIn({ cluster }, tenant.name),
    suspend: () => manager.observe(tenant.name, facts(tenant.uid, { settings: { suspended: true } })),
    /** Makes the next create of a Function time out, and returns a way to let it land after all. */
    delayCreate(): () => Promise<unknown> {
      const real = cluster.create.bind(cluster);
      let land: () => Promise<unknown>;
      const fault = vi.spyOn(cluster, 'create').mockImplementation((kind, draft) => {
        if (kind !== kinds.function) return real(kind, draft);
        fault.mockRestore();
        land = () => real(kind, draft);
        return Promise.reject(new ClusterError('Unavailable', 'no answer'));
      });
      return () => land();
    },
    /** Makes the store fail each such write, and returns a way to mend it. */
    fail(method: 'create' | 'delete', kind?: unknown): () => void {
      const real = cluster[method].bind(cluster);
      const fault = vi
        .spyOn(cluster, method)
        .mockImplementation((target, ...rest) =>
          kind && target !== kind
            ? real(target, ...rest)
            : Promise.reject(new ClusterError('Unavailable', 'down')),
        );
      return () => fault.mockRestore();
    },
  };
}

describe('changes at the same moment', () => {
  test.each([
    ['name', {}, 'ALREADY_EXISTS'],
    ['route', { name: 'g', route: '/f' }, 'CONFLICT'],
  ])('cannot both take one %s, and the loser leaves nothing', async (_what, rival, code) => {
    const { create, stored } = await startService();
    expect(await Promise.all([create(), create(rival)].map(codeOf))).toEqual(['OK', code]);
    expect(await stored()).toEqual(whole);
  });

  test('cannot update a function that was deleted and made again meanwhile', async () => {
    const { functions, tenant, locks, create, update } = await startService();
    await create();
    // With the tenant's lock held, each has asked for its turn before any is made.
    const changes = await locks.run(tenant.name, async () => {
      const earlier = [functions.delete(tenant, 'f'), create()];
      await setImmediate();
      return [...earlier, update({ timeoutSeconds: 5 })];
    });
    expect(await Promise.all(changes.map(codeOf))).toEqual(['OK', 'OK', 'CONFLICT']);
  });
});

test('a suspended tenant can delete, and only its import can do more', async () => {
  const { functions, tenant, create, update, suspend, stored } = await startService();
  await create();
  suspend();
  const changes = [
    create({ name: 'g' }),
    update({ timeoutSeconds: 5 }),
    functions.update({ ...tenant, byImport: true }, 'f', { timeoutSeconds: 5 }, 'ann'),
    functions.delete(tenant, 'f'),
  ];
  expect(await Promise.all(changes.map(codeOf))).toEqual(['SUSPENDED', 'SUSPENDED', 'OK', 'OK']);
  expect(await stored()).toEqual([]);
});

test('a change for an earlier namespace of the same name is refused', async () => {
  const { functions, tenant, create, stored } = await startService();
  await create();
  expect(await codeOf(functions.delete({ ...tenant, uid: 'earlier' }, 'f'))).toBe('NOT_FOUND');
  expect(await stored()).toEqual(whole);
});

describe('an expiry', () => {
  test('counts from the last change of the ttl', async () => {
    const { clock, create, update, stored, lead } = await startService();
    lead();
    await create({ ttl: '1m' });
    await clock.advance(59_000);
    await update({ ttl: '2m' });
    await clock.advance(119_999);
    expect(await stored()).toEqual(whole);
    await clock.advance(1);
    await expect.poll(stored).toEqual([]);
  });

  test('that falls between two terms is carried out in the second', async () => {
    const { clock, create, stored, lead } = await startService();
    const stepDown = lead();
    await create({ ttl: '1m' });
    stepDown();
    await clock.advance(120_000);
    expect(await stored()).toEqual(whole);
    lead();
    await expect.poll(stored).toEqual([]);
  });
});

describe('what a create leaves when the store fails', () => {
  async function cutShort({ create, fail, stored }): Promise<() => void> {
    fail('create', kinds.function);
    const mend = fail('delete');
    expect(await codeOf(create())).toBe('Unavailable');
    expect(await stored()).toEqual(['nodejs-env', 'f-pkg']);
    return mend;
  }

  test('is removed once the store is back, however long that takes', async () => {
    const service = await startService();
    service.lead();
    const mend = await cutShort(service);
    await service.clock.advance(600_000);
    mend();
    await service.clock.advance(600_000);
    await expect.poll(service.stored).toEqual([]);
  });

  test('is removed in a later term, which was told nothing of it', async () => {
    const service = await startService();
    const stepDown = service.lead();
    stepDown();
    const mend = await cutShort(service);
    mend();
    service.lead();
    await expect.poll(service.stored).toEqual([]);
  });
});

describe('a create that got no answer', () => {
  async function timedOut() {
    const service = await startService({ lateWritesMs: 60_000 });
    service.lead();
    const land = service.delayCreate();
    expect(await codeOf(service.create())).toBe('Unavailable');
    return { ...service, land };
  }

  test('is finished if it lands late', async () => {
    const { clock, land, stored } = await timedOut();
    await clock.advance(59_000);
    await land();
    await clock.advance(600_000);
    await expect.poll(stored).toEqual(whole);
  });

  test('is removed if it lands even after its code was collected, and can then be made again', async () => {
    const { clock, land, stored, create } = await timedOut();
    await clock.advance(60_000);
    await expect.poll(stored).toEqual([]);
    await land();
    await expect.poll(stored).toEqual([]);
    expect(await codeOf(create())).toBe('OK');
  });
});
