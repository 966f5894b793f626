import type { Caches } from '../cluster/caches.ts';
import type { FissionFunction } from '../cluster/fission.ts';
import type { Cancel } from '../lib/clock.ts';
import type { Tenant } from '../tenants/record.ts';
import { settingsOf } from '../workloads/function-settings.ts';
import type { Instance, Plan } from '../workloads/index.ts';
import { CallError } from './call-error.ts';
import { type Applicant, FunctionRunner, type RunnerContext } from './function-runner.ts';
import type { Resolver } from './resolver.ts';

export interface RuntimeContext extends RunnerContext {
  readonly caches: Caches;
  readonly resolver: Resolver;
  readonly callsPerTenant: number;
}

/** How many calls wait for, or run on, a function that is a service. */
export interface ServiceCalls {
  readonly namespace: string;
  readonly functionName: string;
  readonly calls: number;
}

/** One tenant's running functions. A function that has no instance, call or failure costs nothing here. */
export class TenantRuntime {
  readonly tenant: Tenant;
  readonly #context: RuntimeContext;
  readonly #runners = new Map<string, FunctionRunner>();

  constructor(tenant: Tenant, context: RuntimeContext) {
    this.tenant = tenant;
    this.#context = context;
  }

  get busy(): boolean {
    return this.#runners.size > 0;
  }

  runnerOf(name: string): FunctionRunner | undefined {
    return this.#runners.get(name);
  }

  admit(name: string, applicant: Applicant): Cancel | undefined {
    const { load, callsPerTenant } = this.#context;
    if (load.calls >= callsPerTenant) {
      applicant.refused(
        new CallError('too-many-calls', `It is ${callsPerTenant} (TENANTRY_CALLS_PER_TENANT).`),
      );
      return undefined;
    }
    const running = this.#runners.get(name);
    const runner = running?.deployable ? running : this.#update(name, true);
    if (runner instanceof FunctionRunner) return runner.admit(applicant);
    applicant.refused(runner);
    return undefined;
  }

  /** Takes over whatever already runs, and only then lets go of what belongs to no current spec. */
  adopt(): void {
    const running = new Set(
      this.#context.instances.in(this.tenant.name).map((instance) => instance.functionName),
    );
    for (const fn of this.#context.caches.functions.in(this.tenant.name)) {
      // A service that had gone to zero stays there.
      if (isService(fn)) this.#update(fn.metadata.name, running.has(fn.metadata.name) || this.#isNew(fn));
    }
    this.observeInstances();
  }

  functionChanged(name: string): void {
    const fn = this.#context.caches.functions.get(this.tenant.name, name);
    if (this.#runners.has(name) || (fn && isService(fn))) this.#update(name, true);
  }

  /** An environment or package has changed, which may change the spec hash of any function. */
  dependencyChanged(): void {
    for (const fn of this.#context.caches.functions.in(this.tenant.name))
      this.functionChanged(fn.metadata.name);
  }

  observeInstances(): void {
    const byFunction = new Map<string, Instance[]>();
    for (const instance of this.#context.instances.in(this.tenant.name)) {
      byFunction.set(instance.functionName, [...(byFunction.get(instance.functionName) ?? []), instance]);
    }
    for (const name of byFunction.keys()) if (!this.#runners.has(name)) this.#update(name, true);
    for (const [name, runner] of this.#runners) runner.observe(byFunction.get(name) ?? []);
  }

  plan(): Plan {
    return {
      pools: this.#context.caches.environments.in(this.tenant.name),
      services: [...this.#runners.values()].flatMap((runner) => runner.service ?? []),
    };
  }

  serviceCalls(): ServiceCalls[] {
    const { name: namespace } = this.tenant;
    return [...this.#runners].flatMap(([functionName, { calls, service }]) =>
      calls > 0 && service ? [{ namespace, functionName, calls }] : [],
    );
  }

  sweep(now: number): void {
    for (const [name, runner] of this.#runners) {
      runner.sweep(now);
      if (runner.spent) this.#runners.delete(name);
    }
  }

  halt(error: CallError): void {
    for (const runner of this.#runners.values()) runner.halt(error);
  }

  /** Points the function's runner at its current spec, or halts it and says why. */
  #update(name: string, awake: boolean): FunctionRunner | CallError {
    const runner = this.#runners.get(name) ?? new FunctionRunner(this.#context);
    this.#runners.set(name, runner);
    const fn = this.#context.caches.functions.get(this.tenant.name, name);
    const resolved = fn && this.#context.resolver.resolve(this.tenant, fn);
    if (resolved && 'specHash' in resolved) {
      runner.run(resolved, awake);
      return runner;
    }
    const error = resolved ? new CallError('not-ready', resolved.problem) : new CallError('no-route');
    runner.halt(error);
    return error;
  }

  #isNew(fn: FissionFunction): boolean {
    return (
      this.#context.clock.now() - Date.parse(fn.metadata.creationTimestamp) <
      settingsOf(fn).idleSeconds * 1000
    );
  }
}

function isService(fn: FissionFunction): boolean {
  return settingsOf(fn).executor !== 'poolmgr';
}
