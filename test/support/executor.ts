// A real executor with real instances on a fake clock. A call here is only its lease: no request is sent.
import { expect } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import type { CallError } from '../../src/executor/call-error.ts';
import type { Lease } from '../../src/executor/function-runner.ts';
import { Executor } from '../../src/executor/index.ts';
import { environment, fn, identifying, pkg } from './fission.ts';
import { startUnitBackend } from './unit-backend.ts';

export interface Call {
  /** `waiting`, `granted`, or the way in which it failed. */
  state: 'waiting' | 'granted' | CallError['failure'];
  lease?: Lease;
  error?: CallError;
  withdraw?: () => void;
}

export const statesOf = (calls: Call[]) => calls.map(({ state }) => state);

/** Resolves to the call's lease, once it has one. */
export async function leaseOf(call: Call): Promise<Lease> {
  await expect.poll(() => call.state).toBe('granted');
  return call.lease;
}

/** Its one tenant has the function `f`, with this patch to its spec. */
export async function startExecutor(spec: object, { settings = {}, code = identifying() } = {}) {
  const { basics, config, clock, cluster, caches, workloads, newTenant, lead } =
    await startUnitBackend(settings);
  const { instances } = workloads;
  const executor = new Executor(basics, { cluster, caches, instances, sharing: undefined, limits: config });
  executor.run(basics.signal);
  const stepDown = lead(executor);
  const tenant = await newTenant('acme');
  const ref = { namespace: tenant.name, name: 'f' };
  await executor.add(tenant, basics.signal);
  await cluster.create(kinds.environment, environment(tenant.name));
  await cluster.create(kinds.package, pkg(tenant.name, 'f', code));
  const { metadata } = await cluster.create(kinds.function, fn(tenant.name, 'f', spec));

  function call(): Call {
    const made: Call = { state: 'waiting' };
    made.withdraw = executor.admit(tenant, 'f', {
      granted: (lease) => Object.assign(made, { state: 'granted', lease }),
      refused: (error) => Object.assign(made, { state: error.failure, error }),
    });
    return made;
  }

  return {
    clock,
    executor,
    tenant,
    stepDown,
    lead: () => lead(executor),
    call,
    calls: (count: number) => Array.from({ length: count }, call),
    /** For each instance, the calls on it. */
    inFlight: () => executor.instancesOf(tenant, 'f').map((each) => each.inFlight),
    /** What the backend runs, whatever the executor believes. */
    running: () => instances.in(tenant.name),
    setCode: (text: string) => cluster.patch(kinds.package, ref, { spec: pkg(tenant.name, 'f', text).spec }),
    change: (patch: object) => cluster.patch(kinds.function, ref, patch),
    deleteFunction: () => cluster.delete(kinds.function, metadata),
  };
}
