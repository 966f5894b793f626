// A real executor with real instances on a fake clock. A call here is only its lease: no request is sent.
import { expect } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import type { CallError } from '../../src/executor/call-error.ts';
import type { Lease } from '../../src/executor/function-runner.ts';
import { Executor } from '../../src/executor/index.ts';
import { resourceQuota } from '../../src/tenants/provisioner/blueprint.ts';
import type { Sharing } from '../../src/workloads/index.ts';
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

/** An executor that leads, and has no tenant yet. */
export async function startBareExecutor(settings = {}, sharing?: Sharing) {
  const { basics, config, clock, cluster, caches, workloads, newTenant, lead } =
    await startUnitBackend(settings);
  const { instances, metering } = workloads;
  const executor = new Executor(basics, { cluster, caches, instances, sharing, metering, limits: config });
  executor.run(basics.signal);

  async function addTenant(name: string, quota?: Record<string, string>) {
    const tenant = await newTenant(name);
    if (quota) await cluster.create(kinds.resourceQuota, resourceQuota(name, quota));
    await executor.add(tenant, basics.signal);
    await cluster.create(kinds.environment, environment(name));
    return {
      tenant,
      async deploy(functionName: string, spec: object = {}, code = identifying()) {
        await cluster.create(kinds.package, pkg(name, functionName, code));
        return cluster.create(kinds.function, fn(name, functionName, spec));
      },
      call(functionName: string): Call {
        const made: Call = { state: 'waiting' };
        made.withdraw = executor.admit(tenant, functionName, {
          granted: (lease) => Object.assign(made, { state: 'granted', lease }),
          refused: (error) => Object.assign(made, { state: error.failure, error }),
        });
        return made;
      },
      /** What the backend runs, whatever the executor believes. */
      running: () => instances.in(name),
    };
  }

  return {
    basics,
    clock,
    cluster,
    caches,
    workloads,
    executor,
    addTenant,
    stepDown: lead(executor),
    lead: () => lead(executor),
  };
}

/** Its one tenant has the function `f`, with this patch to its spec. */
export async function startExecutor(spec: object, { settings = {}, code = identifying() } = {}) {
  const { clock, cluster, executor, addTenant, stepDown, lead } = await startBareExecutor(settings);
  const { tenant, deploy, running, call: callOf } = await addTenant('acme');
  const ref = { namespace: tenant.name, name: 'f' };
  const { metadata } = await deploy('f', spec, code);
  const call = () => callOf('f');

  return {
    clock,
    executor,
    tenant,
    stepDown,
    lead,
    call,
    calls: (count: number) => Array.from({ length: count }, call),
    /** For each instance, the calls on it. */
    inFlight: () => executor.instancesOf(tenant, 'f').map((each) => each.inFlight),
    running,
    setCode: (text: string) => cluster.patch(kinds.package, ref, { spec: pkg(tenant.name, 'f', text).spec }),
    change: (patch: object) => cluster.patch(kinds.function, ref, patch),
    deleteFunction: () => cluster.delete(kinds.function, metadata),
  };
}
