import { describe, expect, test, vi } from 'vitest';
import { canaryConfig, fn, weightedTrigger } from '../../../test/support/fission.ts';
import { startUnitBackend } from '../../../test/support/unit-backend.ts';
import { ClusterError } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import { takeOutOfRoute } from '../../functions/routes/function-route.ts';
import { KeyedLock } from '../../lib/keyed-lock.ts';
import { RecordStore } from '../../tenants/record-store.ts';
import { canaryConfigWatch } from './watch.ts';

/** A tenant whose trigger `split` has these weights, and a leader that runs its configs. */
async function rollingOut(startWeights: object = { old: 100, new: 0 }) {
  const { basics, backend, cluster, caches, clock, newTenant, lead } = await startUnitBackend();
  const tenant = await newTenant('acme');
  const ref = (name: string) => ({ namespace: 'acme', name });
  const records = new RecordStore(basics);
  const setRecord = (more: object) => records.resume({ ...tenant, phase: 'ACTIVE', ...more });
  setRecord({});
  for (const name of ['old', 'new', 'third']) await cluster.create(kinds.function, fn('acme', name));
  await cluster.create(kinds.httpTrigger, weightedTrigger('acme', 'split', startWeights));

  const total = { calls: 0, errors: 0 };
  const figures = {
    async startCounting(subject) {
      const before = { ...total };
      return async () =>
        subject.fn.name === 'new'
          ? { calls: total.calls - before.calls, errors: total.errors - before.errors }
          : { calls: 0, errors: 0 };
    },
  };
  const locks = new KeyedLock();
  const lockRuns = vi.spyOn(locks, 'run');
  const module = canaryConfigWatch(basics, { cluster, caches, records, locks, figures });
  let endTerm = lead(module);

  /** The store writes off the main thread, so this waits until no move is under way. */
  async function pass(seconds: number): Promise<void> {
    for (let second = 0; second <= seconds; second++) {
      let moves: number;
      do {
        moves = lockRuns.mock.calls.length;
        await locks.run('acme', () => cluster.list(kinds.canaryConfig, {}));
        await clock.advance(0);
      } while (lockRuns.mock.calls.length > moves + 1);
      if (second < seconds) await clock.advance(1000);
    }
  }
  const config = (name = 'canary') => cluster.get(kinds.canaryConfig, ref(name));
  return {
    backend,
    cluster,
    caches,
    ref,
    setRecord,
    pass,
    config,
    async create(spec?: object, name = 'canary', status = 'pending') {
      await cluster.create(kinds.canaryConfig, { ...canaryConfig('acme', name, spec), status: { status } });
      await pass(0);
    },
    call(calls: number, errors = 0) {
      total.calls += calls;
      total.errors += errors;
    },
    async changeLeader(meanwhile?: () => void) {
      endTerm();
      meanwhile?.();
      endTerm = lead(module);
      await pass(0);
    },
    /** Fails the writes that match, until the result is called. */
    failWrites(matches: (kind, patch) => unknown) {
      const patch = cluster.patch.bind(cluster);
      const spy = vi
        .spyOn(cluster, 'patch')
        .mockImplementation((kind, ...rest) =>
          matches(kind, rest[1])
            ? Promise.reject(new ClusterError('Unavailable', 'down'))
            : patch(kind, ...rest),
        );
      return () => spy.mockRestore();
    },
    weigh: (functionweights: object) =>
      cluster.patch(kinds.httpTrigger, ref('split'), { spec: { functionref: { functionweights } } }),
    weights: () => caches.httpTriggers.get('acme', 'split').spec.functionref.functionweights,
    async outcome(name?: string) {
      const { status, metadata } = await config(name);
      return [status.status, metadata.annotations?.['tenantry.io/last-error']];
    },
  };
}

const rolledBack = ['failed', '"new" was rolled back: 3 of its last 20 calls failed, and 10% may.'];

test('the first increment comes at once, and each later one needs its time and its calls', async () => {
  const { create, call, pass, weights, outcome, config } = await rollingOut();
  await create();
  expect(weights()).toEqual({ old: 60, new: 40 });
  call(20, 2);
  await pass(9);
  expect(weights()).toEqual({ old: 60, new: 40 });
  await pass(1);
  expect(weights()).toEqual({ old: 20, new: 80 });

  call(19);
  await pass(30);
  expect([weights(), await outcome()]).toEqual([{ old: 20, new: 80 }, ['pending', undefined]]);
  call(1);
  await pass(1);
  expect([weights(), await outcome()]).toEqual([{ old: 0, new: 100 }, ['succeeded', undefined]]);
  expect((await config()).metadata.annotations ?? {}).toEqual({});
});

test('failing calls give the old function its calls back, until the config is made pending again', async () => {
  const { create, call, pass, weights, outcome, cluster, ref } = await rollingOut({ old: 90, new: 10 });
  await create();
  expect(weights()).toEqual({ old: 90, new: 10 });
  call(20, 3);
  await pass(30);
  expect([weights(), await outcome()]).toEqual([{ old: 100, new: 0 }, rolledBack]);

  await cluster.patch(kinds.canaryConfig, ref('canary'), { status: { status: 'pending' } });
  await pass(1);
  expect([weights(), await outcome()]).toEqual([{ old: 60, new: 40 }, ['pending', undefined]]);
});

test.each([
  [0, { old: 0, new: 50, third: 50 }, 'succeeded'],
  [20, { old: 50, new: 0, third: 50 }, 'failed'],
])('a third function keeps its weight when %i calls fail', async (errors, last, status) => {
  const { create, call, pass, weights, outcome } = await rollingOut({ old: 50, new: 0, third: 50 });
  await create();
  expect(weights()).toEqual({ old: 10, new: 40, third: 50 });
  call(20, errors);
  await pass(10);
  expect([weights(), (await outcome())[0]]).toEqual([last, status]);
});

test('a weight that is set by hand starts a new step, and a weight of 0 aborts the rollout', async () => {
  const { create, call, pass, weigh, weights, outcome } = await rollingOut();
  await create();
  await pass(8);
  await weigh({ old: 95, new: 5 });
  await pass(1);
  call(20);
  await pass(9);
  expect(weights()).toEqual({ old: 95, new: 5 });
  await pass(1);
  expect(weights()).toEqual({ old: 55, new: 45 });

  await weigh({ old: 100, new: 0 });
  await pass(30);
  expect([weights(), await outcome()]).toEqual([
    { old: 100, new: 0 },
    ['aborted', 'The weight of "new" was set back to 0.'],
  ]);
});

test.each(['', 'succeeded', 'failed', 'aborted'])(
  'a config whose status is "%s" is left alone',
  async (status) => {
    const { create, pass, weights, outcome } = await rollingOut();
    await create({}, 'canary', status);
    await pass(2);
    expect([weights(), await outcome()]).toEqual([{ old: 100, new: 0 }, [status, undefined]]);
  },
);

test.each([{ suspended: true }, { phase: 'REMOVED' }])(
  'a tenant with %o waits, and its calls do not count',
  async (record) => {
    const { create, call, pass, weights, setRecord } = await rollingOut();
    await create();
    setRecord(record);
    call(20, 20);
    await pass(20);
    setRecord({});
    await pass(1);
    expect(weights()).toEqual({ old: 60, new: 40 });
    call(20);
    await pass(1);
    expect(weights()).toEqual({ old: 20, new: 80 });
  },
);

describe('a new leader', () => {
  test('keeps the time that a step has lasted', async () => {
    const { create, call, pass, weights, changeLeader } = await rollingOut();
    await create();
    await pass(8);
    await changeLeader();
    call(20);
    await pass(2);
    expect(weights()).toEqual({ old: 20, new: 80 });
  });

  test('gives a step that reached only the trigger its full time', async () => {
    const { create, call, pass, weights, changeLeader, failWrites } = await rollingOut();
    await create({ weightincrement: 20 });
    const mend = failWrites((kind) => kind === kinds.canaryConfig);
    call(20);
    await pass(10);
    await changeLeader(mend);
    call(20);
    await pass(9);
    expect(weights()).toEqual({ old: 60, new: 40 });
    await pass(1);
    expect(weights()).toEqual({ old: 40, new: 60 });
  });

  test.each([
    ['trigger', (kind) => kind === kinds.httpTrigger, 40],
    ['status', (_kind, patch) => patch.status, 0],
  ])('finishes a rollback that did not reach the %s', async (_what, matches, weight) => {
    const { create, call, pass, weights, outcome, changeLeader, failWrites } = await rollingOut();
    await create();
    const mend = failWrites(matches);
    call(20, 3);
    await pass(1);
    expect([weights().new, (await outcome())[0]]).toEqual([weight, 'pending']);
    await changeLeader(mend);
    call(1000);
    await pass(20);
    expect([weights(), await outcome()]).toEqual([{ old: 100, new: 0 }, rolledBack]);
  });

  test('takes no step for a config that has ended unseen by its watch', async () => {
    const { backend, create, call, pass, weights, changeLeader, ref } = await rollingOut();
    await create();
    await changeLeader(() =>
      vi.spyOn(backend.cluster, 'watch').mockResolvedValue({
        [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }),
      }),
    );
    await backend.cluster.patch(kinds.canaryConfig, ref('canary'), { status: { status: 'aborted' } });
    call(20);
    await pass(20);
    expect(weights()).toEqual({ old: 60, new: 40 });
  });

  test('asks a cluster without the CRD only once', async () => {
    const { backend, pass, changeLeader } = await rollingOut();
    await pass(0);
    const list = vi.spyOn(backend.cluster, 'list');
    const watch = vi.spyOn(backend.cluster, 'watch');
    await changeLeader(() => list.mockRejectedValueOnce(new ClusterError('NotServed', 'no such kind')));
    await pass(20);
    expect(watch).not.toHaveBeenCalled();
  });

  test('that may not watch configs runs them once it may', async () => {
    const { backend, create, pass, weights, changeLeader } = await rollingOut();
    await pass(0);
    const watch = vi.spyOn(backend.cluster, 'watch').mockRejectedValue(new ClusterError('Forbidden', 'no'));
    await changeLeader();
    await create();
    await pass(10);
    expect(weights()).toEqual({ old: 100, new: 0 });
    watch.mockRestore();
    await pass(10);
    expect(weights()).toEqual({ old: 60, new: 40 });
  });
});

describe('a config that cannot run', () => {
  test('says why, and holds up no other', async () => {
    const { create, pass, weights, outcome, cluster } = await rollingOut();
    const triggers = {
      short: { old: 5, new: 5 },
      minus: { old: 110, new: -10 },
      idle: { old: 0, new: 0, third: 100 },
    };
    for (const [name, each] of Object.entries(triggers))
      await cluster.create(kinds.httpTrigger, weightedTrigger('acme', name, each));
    const sticky = weightedTrigger('acme', 'sticky', { old: 100, new: 0 });
    await cluster.create(kinds.httpTrigger, { ...sticky, spec: { ...sticky.spec, sticky: true } });
    const cases = [
      [{ approval: 'manual' }, 'does not support spec.approval'],
      [{ trigger: 'sticky' }, '"sticky" has fields that are not supported'],
      [{ trigger: '' }, 'There is no HTTP trigger named "".'],
      [{ oldfunction: 'gone' }, 'There is no function named "gone".'],
      [{ oldfunction: 'new' }, 'must differ'],
      [{ newfunction: 'third' }, 'has no weight for "third"'],
      [{ trigger: 'short' }, 'add up to 100'],
      [{ trigger: 'minus' }, 'weights of 0 or more'],
      [{ trigger: 'idle' }, 'gives no calls to either function'],
      [{ duration: '2d' }, 'not "2d"'],
      [{ duration: '0s' }, 'not "0s"'],
      [{ duration: null }, 'duration must be'],
      [{ weightincrement: null }, 'weightincrement must be between 1 and 100, not 0.'],
      [{ failurethreshold: 101 }, 'failurethreshold must be between 0 and 100, not 101.'],
    ] as const;
    for (const [index, [spec, problem]] of cases.entries()) {
      await create(spec, `bad-${index}`);
      expect(await outcome(`bad-${index}`)).toEqual(['pending', expect.stringContaining(problem)]);
    }
    const requests = [vi.spyOn(cluster, 'get'), vi.spyOn(cluster, 'patch')];
    await pass(5);
    expect([weights(), ...requests.map(({ mock }) => mock.calls)]).toEqual([{ old: 100, new: 0 }, [], []]);
    await create();
    expect(weights()).toEqual({ old: 60, new: 40 });
  });

  test('because a function was deleted starts afresh once that is back in the trigger', async () => {
    const { create, pass, weights, outcome, cluster, caches, ref } = await rollingOut();
    await create();
    await takeOutOfRoute({ cluster, caches }, caches.httpTriggers.get('acme', 'split'), 'new');
    await cluster.delete(kinds.function, caches.functions.get('acme', 'new').metadata);
    await pass(1);
    expect(await outcome()).toEqual(['pending', 'There is no function named "new".']);
    await cluster.create(kinds.function, fn('acme', 'new'));
    await pass(1);
    expect(await outcome()).toEqual([
      'pending',
      expect.stringContaining('does not split its calls by weight'),
    ]);

    const { spec } = weightedTrigger('acme', 'split', { old: 100, new: 0 });
    await cluster.patch(kinds.httpTrigger, ref('split'), { spec });
    await pass(1);
    expect([weights(), await outcome()]).toEqual([{ old: 60, new: 40 }, ['pending', undefined]]);
  });

  test('because another has its trigger starts when that has ended', async () => {
    const { create, call, pass, weights, outcome } = await rollingOut({ old: 100, new: 0, third: 0 });
    await create();
    await create({ newfunction: 'third' }, 'another');
    expect(await outcome('another')).toEqual([
      'pending',
      expect.stringContaining('waits for the canary config "canary"'),
    ]);
    call(20, 3);
    await pass(2);
    expect([weights(), await outcome('another')]).toEqual([
      { old: 60, new: 0, third: 40 },
      ['pending', undefined],
    ]);
  });
});
