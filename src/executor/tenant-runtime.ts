import type { Caches } from '../cluster/caches.ts';
import type { FissionFunction } from '../cluster/fission.ts';
import { byEnvironment } from '../cluster/references.ts';
import { liveRolloutOf } from '../cluster/revisions.ts';
import type { Cancel } from '../lib/clock.ts';
import type { Tenant } from '../tenants/record.ts';
import { settingsOf } from '../workloads/function-settings.ts';
import type { Instance, Plan } from '../workloads/index.ts';
import { CallError } from './call-error.ts';
import { type Applicant, FunctionRunner, type RunnerContext } from './function-runner.ts';
import type { AskedService } from './instance-budget.ts';
import type { Resident } from './residents.ts';
import type { Resolver } from './resolver.ts';
import type { TrialPlan } from './trial.ts';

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
  tenant: Tenant;
  readonly #context: RuntimeContext;
  readonly #runners = new Map<string, FunctionRunner>();
  /** By environment, what was wrong with its pool when that was last looked at. */
  #poolProblems: Map<string, string | undefined> | undefined;

  constructor(tenant: Tenant, context: RuntimeContext) {
    this.tenant = tenant;
    this.#context = context;
  }

  get busy(): boolean {
    return this.#runners.size > 0;
  }

  /** Those that wait or run. */
  get calls(): number {
    return this.#context.load.calls;
  }

  runnerOf(name: string): FunctionRunner | undefined {
    return this.#runners.get(name);
  }

  admit(name: string, applicant: Applicant): Cancel | undefined {
    const { load, callsPerTenant } = this.#context;
    // A limit of the tenant's own takes the setting's place, and the call has passed that already.
    if (load.calls >= callsPerTenant && this.tenant.limits.concurrentCalls === undefined) {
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

  /** Takes over whatever already runs. What belongs to no current spec goes when the instances are next observed. */
  adopt(): void {
    const running = new Set(
      this.#context.instances.in(this.tenant.name).map((instance) => instance.functionName),
    );
    for (const fn of this.#context.caches.functions.in(this.tenant.name)) {
      // A service that had gone to zero stays there.
      if (runsUnasked(fn)) this.#update(fn.metadata.name, running.has(fn.metadata.name) || this.#isNew(fn));
    }
  }

  /** The function has changed, or an object that its spec hash depends on. */
  functionChanged(name: string): void {
    const fn = this.#context.caches.functions.get(this.tenant.name, name);
    if (this.#runners.has(name) || (fn && runsUnasked(fn))) this.#update(name, true);
  }

  /** Returns the functions whose health or instances may have changed. */
  observeInstances(): string[] {
    const byFunction = new Map<string, Instance[]>();
    for (const instance of this.#context.instances.in(this.tenant.name)) {
      byFunction.set(instance.functionName, [...(byFunction.get(instance.functionName) ?? []), instance]);
    }
    for (const name of byFunction.keys()) if (!this.#runners.has(name)) this.#update(name, true);
    for (const [name, runner] of this.#runners) runner.observe(byFunction.get(name) ?? []);
    return [...this.#runners.keys(), ...this.#usersOfChangedPools()];
  }

  residents(): Resident[] {
    return [...this.#runners.values()].flatMap((runner) => runner.residents());
  }

  plan(): { pools: Plan['pools']; services: AskedService[] } {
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

  /** Returns the functions of which nothing is left here. */
  sweep(now: number): string[] {
    for (const runner of this.#runners.values()) runner.sweep(now);
    const spent = [...this.#runners].flatMap(([name, runner]) => (runner.spent ? name : []));
    for (const name of spent) this.#runners.delete(name);
    return spent;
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
    const trial = fn && this.#trialOf(fn);
    if (resolved && 'specHash' in resolved) {
      runner.run(resolved, awake, trial);
      return runner;
    }
    const error = resolved ? new CallError('not-ready', resolved.problem) : new CallError('no-route');
    runner.halt(error, trial);
    return error;
  }

  #trialOf(fn: FissionFunction): TrialPlan | undefined {
    const rollout = liveRolloutOf(fn);
    if (!rollout || rollout.unchecked) return undefined;
    const deployable = this.#context.resolver.resolveRollout(this.tenant, fn);
    if (!deployable || 'problem' in deployable) return undefined;
    const { id, canary } = rollout;
    return { id, deployable, isCanary: canary !== undefined, percent: canary?.since ? canary.percent : 0 };
  }

  #usersOfChangedPools(): string[] {
    const { caches, instances } = this.#context;
    return caches.environments.in(this.tenant.name).flatMap((environment) => {
      const [{ name }, problem] = [environment.metadata, instances.poolProblem(environment)?.message];
      if (problem === this.#poolProblems?.get(name)) return [];
      this.#poolProblems = (this.#poolProblems ?? new Map()).set(name, problem);
      return caches.functions.find(this.tenant.name, byEnvironment, name).map((fn) => fn.metadata.name);
    });
  }

  #isNew(fn: FissionFunction): boolean {
    return (
      this.#context.clock.now() - Date.parse(fn.metadata.creationTimestamp) <
      settingsOf(fn).idleSeconds * 1000
    );
  }
}

/** Whether it may need an instance although nobody calls it. */
function runsUnasked(fn: FissionFunction): boolean {
  const { executor, minInstances } = settingsOf(fn);
  return executor !== 'poolmgr' || minInstances > 0 || liveRolloutOf(fn) !== undefined;
}
