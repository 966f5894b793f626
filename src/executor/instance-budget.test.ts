import { describe, expect, test } from 'vitest';
import { leaseOf, startBareExecutor, statesOf } from '../../test/support/executor.ts';
import { strategy } from '../../test/support/fission.ts';
import { ask } from '../../test/support/process-workloads.ts';
import { kinds } from '../cluster/kinds.ts';
import type { Instance, Sharing } from '../workloads/index.ts';

const mebibytes = 2 ** 20;
/** Takes as many more MiB as the query says. */
const growing = `const held = [];
  module.exports = ({ request }) => String(held.push(Buffer.alloc(Number(request.query.take) * ${mebibytes}, 1)));`;
const heavy = `globalThis.held = Buffer.alloc(60 * ${mebibytes}, 1); module.exports = () => '';`;
const stalling = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60000);';

async function start(settings: Record<string, string>, sharing?: Sharing) {
  const started = await startBareExecutor(settings, sharing);
  const { clock, workloads } = started;
  const notices: string[] = [];
  workloads.outputs.onOutput(
    ({ namespace, notice, lines }) => notice && notices.push(`${namespace}: ${lines}`),
  );
  async function addTenant(name: string, quota?: Record<string, string>) {
    const tenant = await started.addTenant(name, quota);
    return {
      ...tenant,
      names: () =>
        tenant
          .running()
          .map(({ functionName }) => functionName)
          .sort(),
      /** One whole call, a moment after the last. */
      async use(functionName: string, take?: number): Promise<void> {
        const lease = await leaseOf(tenant.call(functionName));
        if (take) await ask(lease, `/?take=${take}`);
        lease.release();
        await clock.advance(1);
      },
    };
  }
  return { ...started, addTenant, notices, measure: () => workloads.metering.memory.measure() };
}

const idsOf = (instances: Instance[]) => instances.map(({ id }) => id);

describe.each([
  ['poolmgr', {}, (count: number) => ({ retainPods: count })],
  [
    'newdeploy',
    strategy('newdeploy', { MaxScale: 3 }),
    (MinScale: number) => strategy('newdeploy', { MinScale }),
  ],
])('%s', (_executor, spec, atLeast) => {
  test("the least recently used idle instance makes way: at a tenant's limit its own, else anyone's", async () => {
    const { addTenant } = await start({ TENANTRY_MAX_INSTANCES: '3' });
    const [quiet, noisy] = [await addTenant('quiet'), await addTenant('noisy', { pods: '2' })];
    for (const [tenant, name] of [
      [quiet, 'a'],
      [noisy, 'a'],
      [noisy, 'b'],
    ] as const) {
      await tenant.deploy(name, spec);
      await tenant.use(name);
    }
    await noisy.use('a');
    await noisy.deploy('c', spec);
    await noisy.use('c');
    expect([quiet.names(), noisy.names()]).toEqual([['a'], ['a', 'c']]);

    await quiet.use('a');
    await quiet.deploy('b', spec);
    await quiet.use('b');
    expect([quiet.names(), noisy.names()]).toEqual([['a', 'b'], ['c']]);
  });

  test('a call is refused only while every instance is busy', async () => {
    const { addTenant } = await start({ TENANTRY_INSTANCES_PER_TENANT: '1' });
    const { deploy, call } = await addTenant('acme');
    for (const name of ['a', 'b']) await deploy(name, spec);
    const lease = await leaseOf(call('a'));
    expect(call('b')).toMatchObject({
      state: 'too-many-instances',
      error: { message: expect.stringContaining('TENANTRY_INSTANCES_PER_TENANT') },
    });
    lease.release();
    await leaseOf(call('b'));
  });

  test('a minimum gives way to a call, and comes back only when there is free room', async () => {
    const { clock, addTenant, executor } = await start({ TENANTRY_MAX_INSTANCES: '2' });
    const [greedy, late] = [await addTenant('greedy'), await addTenant('late')];
    const kept = await greedy.deploy('f', atLeast(2));
    await expect.poll(greedy.names).toEqual(['f', 'f']);
    await late.deploy('f', { ...spec, idletimeout: 10 });
    await late.use('f');
    const all = () => idsOf([...greedy.running(), ...late.running()]);
    const before = all();
    await clock.advance(9000);
    expect([all(), greedy.names(), executor.healthOf(greedy.tenant, kept).status]).toEqual([
      before,
      ['f'],
      'READY',
    ]);

    await clock.advance(4000);
    await expect.poll(greedy.names).toEqual(['f', 'f']);
  });

  test("a tenant that keeps the server's instances busy loses one to another, after time for its calls", async () => {
    const { clock, addTenant, notices } = await start({ TENANTRY_MAX_INSTANCES: '2' });
    const [greedy, late] = [await addTenant('greedy'), await addTenant('late')];
    for (const name of ['a', 'b']) {
      await greedy.deploy(name, spec);
      await leaseOf(greedy.call(name));
    }
    for (const name of ['a', 'b']) await late.deploy(name, spec);
    await leaseOf(late.call('a'));
    // Each now has its share.
    expect([late.call('b').state, greedy.call('a').state]).toEqual(Array(2).fill('too-many-instances'));
    await clock.advance(9500);
    expect(greedy.names()).toEqual(['a', 'b']);

    await clock.advance(500);
    expect(greedy.names()).toEqual(['b']);
    await expect
      .poll(() => notices)
      .toEqual([expect.stringMatching(/^greedy: .*share.*TENANTRY_MAX_INSTANCES/)]);
  });

  test('a minimum that outgrows the quota is not started again and again', async () => {
    const { clock, addTenant, workloads, measure } = await start({});
    const { deploy, names } = await addTenant('acme', { 'limits.memory': '110Mi' });
    for (const name of ['a', 'b']) await deploy(name, atLeast(1), heavy);
    await expect.poll(names).toHaveLength(2);
    await measure();
    await clock.advance(15_000);
    expect([names().length, workloads.metering.countIn('acme')]).toEqual([1, 1]);
  });
});

test('code that is slow to load keeps no room from another tenant', async () => {
  const { cluster, addTenant } = await start({ TENANTRY_MAX_INSTANCES: '2' });
  const [greedy, late] = [await addTenant('greedy'), await addTenant('late')];
  const { metadata } = await greedy.deploy('f', { retainPods: 2 }, stalling);
  await late.deploy('f');
  await late.use('f');
  await cluster.delete(kinds.function, metadata);
});

test('a lowered quota stops idle instances first, and lets a busy one finish', async () => {
  const { clock, cluster, addTenant } = await start({});
  const { deploy, call, use, names } = await addTenant('acme', { pods: '2' });
  const lowerTo = async (pods: string) => {
    await cluster.patch(
      kinds.resourceQuota,
      { namespace: 'acme', name: 'tenantry' },
      { spec: { hard: { pods } } },
    );
    await clock.advance(20_000);
  };
  for (const name of ['busy', 'idle']) await deploy(name);
  const lease = await leaseOf(call('busy'));
  await use('idle');
  await lowerTo('1');
  expect(names()).toEqual(['busy']);
  await lowerTo('0');
  expect(names()).toEqual(['busy']);
  lease.release();
  expect([names(), call('idle').error.message]).toEqual([[], expect.stringContaining('(pods)')]);
});

test("another replica's calls keep an instance, and a follower leaves the stopping to the leader", async () => {
  let usedUntil = 0;
  const sharing: Sharing = {
    hold: () => () => {},
    usedUntil: ({ functionName }) => (functionName === 'a' ? usedUntil : 0),
  };
  const { clock, addTenant, stepDown, lead } = await start({ TENANTRY_INSTANCES_PER_TENANT: '1' }, sharing);
  const { deploy, call, use, names } = await addTenant('acme');
  for (const name of ['a', 'b']) await deploy(name);
  await use('a');
  usedUntil = clock.now() + 100;
  expect(call('b').state).toBe('too-many-instances');

  stepDown();
  await clock.advance(1000);
  await use('b');
  await clock.advance(11_000);
  expect(names()).toEqual(['a', 'b']);
  lead();
  await clock.advance(500);
  expect(names()).toEqual(['b']);
});

describe('memory', () => {
  test('an idle instance makes way within the budget', async () => {
    const { addTenant, measure } = await start({ TENANTRY_MEMORY_BUDGET: '100Mi' });
    const [first, second] = [await addTenant('first'), await addTenant('second')];
    for (const tenant of [first, second]) await tenant.deploy('f', {}, growing);
    await first.use('f', 65);
    await measure();
    expect(first.names()).toEqual(['f']);
    await second.use('f');
    expect(first.names()).toEqual([]);
  });

  test("a tenant cannot raise its own limit past its quota, and others' instances stay", async () => {
    const { addTenant, measure, notices } = await start({});
    const [other, acme] = [await addTenant('other'), await addTenant('acme', { 'limits.memory': '100Mi' })];
    await other.deploy('f');
    await other.use('f');
    await acme.deploy('idle', {}, growing);
    await acme.use('idle', 20);
    await acme.deploy('busy', { resources: { limits: { memory: '1Gi' } } }, growing);
    const lease = await leaseOf(acme.call('busy'));
    await ask(lease, '/?take=60');
    await measure();
    expect(acme.names()).toEqual(['busy']);
    expect(notices).toEqual([expect.stringMatching(/^acme: The idle instance is stopped.*limits.memory/)]);

    await ask(lease, '/?take=40');
    await measure();
    expect([other.names(), acme.names()]).toEqual([['f'], []]);
    await expect
      .poll(() => notices)
      .toContain(
        "acme: The instance was ended because its tenant's instances together passed the tenant's memory quota of 100Mi (limits.memory).",
      );
  });

  test('past the budget, the tenant that uses the most loses an instance, though another has the largest', async () => {
    const { addTenant, measure, notices } = await start({ TENANTRY_MEMORY_BUDGET: '172Mi' });
    const [modest, greedy] = [await addTenant('modest'), await addTenant('greedy')];
    for (const tenant of [modest, greedy]) await tenant.deploy('f', {}, growing);
    const leases = await Promise.all([modest, greedy, greedy].map(({ call }) => leaseOf(call('f'))));
    await Promise.all(leases.map((lease, index) => ask(lease, `/?take=${index === 0 ? 65 : 45}`)));
    await measure();
    expect([modest.names(), greedy.names()]).toEqual([['f'], ['f']]);
    await expect.poll(() => notices).toEqual([expect.stringMatching(/^greedy: .*TENANTRY_MEMORY_BUDGET/)]);
  });

  test('a burst of large instances starts only a few before they are measured', async () => {
    const { addTenant, workloads, measure } = await start({ TENANTRY_MEMORY_BUDGET: '335Mi' });
    const { deploy, call, names } = await addTenant('acme');
    const started = new Set<string>();
    workloads.outputs.onOutput(({ instance }) => started.add(instance));
    await deploy('f', {}, `console.log('loading'); ${heavy}`);
    // Ten would fit by the guess, and four do. The calls that get none wait for those.
    const burst = Array.from({ length: 10 }, () => call('f'));
    await expect.poll(names).toHaveLength(4);
    await measure();
    expect([started.size, workloads.metering.countIn('acme')]).toEqual([4, 4]);
    expect(new Set(statesOf(burst))).toEqual(new Set(['granted', 'waiting']));
  });

  test('code that cannot load within the quota fails to load, and says why', async () => {
    const { addTenant, measure } = await start({});
    const { deploy, call } = await addTenant('acme', { 'limits.memory': '50Mi' });
    await deploy('f', {}, heavy + stalling);
    const waiting = call('f');
    await expect.poll(() => measure().then(() => waiting.state)).toBe('load-failed');
    expect(waiting.error.message).toContain('memory quota of 50Mi');
  });
});
