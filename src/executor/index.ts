// Decides which instances should exist, and finds each call a place on one. The backend starts and stops them.
//
// A lease on an instance with room is granted synchronously. After a change, no new call goes to an
// outdated instance, and those in flight finish. A revision on trial gets no call before it has loaded. A
// tenant stays within its limits on calls, instances and memory, but for one instance while a revision is checked.
// At a limit, an idle instance makes way for a call, and no tenant keeps more than its share from another.

import { AnnotationWriter } from '../cluster/annotation-writer.ts';
import { environmentMarks, functionMarks } from '../cluster/annotations.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { Environment, FissionFunction } from '../cluster/fission.ts';
import type { NamespaceId } from '../cluster/objects.ts';
import { byEnvironment, byPackage } from '../cluster/references.ts';
import { activePackageName, rolloutOf } from '../cluster/revisions.ts';
import { type Cancel, every } from '../lib/clock.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedLock } from '../lib/keyed-lock.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import { Listeners } from '../lib/listeners.ts';
import { noLimits, type TenantLimits } from '../tenants/limits.ts';
import { provisionerName } from '../tenants/provisioner/provisioner.ts';
import type { Tenant } from '../tenants/record.ts';
import type { Subscriber } from '../tenants/subscriber.ts';
import { sameCaps } from '../workloads/caps.ts';
import { settingsOf } from '../workloads/function-settings.ts';
import type { Instance, Instances, Metering, Sharing } from '../workloads/index.ts';
import { CallError } from './call-error.ts';
import type { Applicant, FunctionRunner, Room } from './function-runner.ts';
import { builtHealthOf, type FunctionHealth, rolloutHealthOf, servingHealthOf } from './health.ts';
import { InstanceBudget } from './instance-budget.ts';
import type { InstanceLimits } from './limits.ts';
import { Resolver } from './resolver.ts';
import { type ServiceCalls, TenantRuntime } from './tenant-runtime.ts';
import type { Verdict } from './trial.ts';

export interface ExecutorDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly instances: Instances;
  readonly sharing: Sharing | undefined;
  readonly metering: Metering | undefined;
  readonly limits: InstanceLimits & {
    readonly queueLimit: number;
    readonly callsPerTenant: number;
    /** For a function that states none. */
    readonly instanceMemory: string;
  };
}

export interface InstanceUse {
  readonly instance: Instance;
  readonly inFlight: number;
}

/** What is known of the revision that a function serves. */
export interface ServingRecord {
  readonly specHash: string | undefined;
  readonly isRunning: boolean;
  readonly loadError: string | undefined;
}

type ChangeListener = (namespace: string, functionNames: readonly string[]) => void;

export const executorName = 'executor';
const sweepMs = 500;
/** How often a service that has fewer instances than it asked for looks for room. */
const roomRecheckMs = 1000;

const namesOf = (functions: readonly FissionFunction[]): string[] => functions.map((fn) => fn.metadata.name);

/** The part that runs a tenant's functions: it keeps pools warm, and finds each call an instance. */
export class Executor implements Subscriber, Module {
  readonly name = executorName;
  readonly after = [provisionerName];
  readonly #basics: Basics;
  readonly #deps: ExecutorDeps;
  readonly #resolver: Resolver;
  readonly #budget: InstanceBudget;
  readonly #runtimes = new Map<string, TenantRuntime>();
  /** The runtimes that may have something to sweep, so that idle tenants cost no time. */
  readonly #busy = new Set<TenantRuntime>();
  #plans: KeyedQueue | undefined;
  #term: AbortSignal | undefined;
  /** Keeps a plan from being applied to a namespace while it is cleared. */
  readonly #locks = new KeyedLock();
  readonly #listeners: Listeners<Parameters<ChangeListener>>;

  constructor(basics: Basics, deps: ExecutorDeps) {
    const { caches, instances } = deps;
    this.#basics = basics;
    this.#deps = deps;
    const limitsOf = (namespace: string): TenantLimits =>
      this.#runtimes.get(namespace)?.tenant.limits ?? noLimits;
    this.#resolver = new Resolver(caches, { capsOf: limitsOf, usualMemory: deps.limits.instanceMemory });
    this.#budget = new InstanceBudget({
      ...deps,
      limitsOf,
      clock: basics.clock,
      leads: () => this.#leads,
      residentsIn: (namespace) => this.#runtimes.get(namespace)?.residents() ?? [],
      replan: (namespace) => this.#reactSoon(namespace),
    });
    this.#listeners = new Listeners((err) => basics.log.error({ err }, 'an executor listener failed'));
    caches.functions.onChange(({ object }) => this.#react(object.metadata.namespace, [object]));
    for (const [cache, byUse] of [
      [caches.environments, byEnvironment],
      [caches.packages, byPackage],
    ] as const) {
      cache.onChange(({ object: { metadata } }) => {
        const { namespace, name } = metadata;
        if (this.#runtimes.has(namespace))
          this.#react(namespace, caches.functions.find(namespace, byUse, name));
      });
    }
    instances.onChange((namespace, functionName) =>
      functionName ? this.#listeners.emit(namespace, [functionName]) : this.#react(namespace),
    );
  }

  run(signal: AbortSignal): void {
    const { cluster, caches } = this.#deps;
    every(this.#basics.clock, sweepMs, signal, () => this.#sweep());
    // A follower that finds the code to be at fault is the only one to know, and says so too.
    const problems = new AnnotationWriter(this.#basics, cluster, caches.functions, (fn) => {
      const runtime = this.#runtimes.get(fn.metadata.namespace);
      if (!runtime) return {};
      const serving = this.servingHealthOf(runtime.tenant, fn);
      const { status, message, failedSpecHash } = serving.failedSpecHash
        ? serving
        : this.healthOf(runtime.tenant, fn);
      if (!this.#leads && !failedSpecHash) return {};
      const lastError = (status !== 'BUILDING' && message) || null;
      const stillServes = (lastError !== null && serving.status === 'READY') || null;
      return functionMarks.write({ lastError, stillServes, failedSpecHash: failedSpecHash ?? null });
    });
    problems.run(signal);
    this.onChange((namespace, names) => {
      for (const name of names) problems.refresh({ namespace, name });
    }, signal);
  }

  /** Keeps each tenant's pools and services as its plan has them. */
  lead(term: AbortSignal): void {
    const { cluster, caches } = this.#deps;
    this.#term = term;
    this.#plans = new KeyedQueue(this.#basics, {
      name: 'workloads',
      concurrency: 16,
      until: term,
      work: (name) => this.#applyPlan(name, term),
    });
    const problems = new AnnotationWriter(this.#basics, cluster, caches.environments, (environment) =>
      this.#runtimes.has(environment.metadata.namespace)
        ? environmentMarks.write({ lastError: this.problemOf(environment) ?? null })
        : {},
    );
    problems.run(term);
    this.onChange((namespace) => {
      for (const { metadata } of caches.environments.in(namespace)) problems.refresh(metadata);
    }, term);
    for (const name of this.#runtimes.keys()) this.#react(name);
  }

  async add(tenant: Tenant, signal: AbortSignal): Promise<void> {
    if (tenant.suspended) return this.#stop(tenant, new CallError('suspended'), signal);
    this.#budget.limitsChanged(tenant.name);
    const known = this.#runtimeOf(tenant);
    if (known) {
      const keepsCaps = sameCaps(known.tenant.limits, tenant.limits);
      known.tenant = tenant;
      return this.#react(tenant.name, keepsCaps ? [] : this.#deps.caches.functions.in(tenant.name));
    }
    const { caches, instances, sharing, limits } = this.#deps;
    const context = {
      clock: this.#basics.clock,
      caches,
      instances,
      sharing,
      queueLimit: limits.queueLimit,
      callsPerTenant: limits.callsPerTenant,
      resolver: this.#resolver,
      budget: this.#budget,
      load: { calls: 0 },
      leads: () => this.#leads,
      changed: () => this.#reactSoon(tenant.name),
    };
    const runtime = new TenantRuntime(tenant, context);
    this.#runtimes.set(tenant.name, runtime);
    runtime.adopt();
    this.#react(tenant.name);
    this.#listeners.emit(tenant.name, namesOf(caches.functions.in(tenant.name)));
  }

  async resync(tenant: Tenant): Promise<void> {
    this.#react(tenant.name);
  }

  remove(tenant: Tenant, signal: AbortSignal): Promise<void> {
    return this.#stop(tenant, new CallError('no-route'), signal);
  }

  /** Finds a call its place. Returns a way to withdraw, if it has to wait. */
  admit(tenant: NamespaceId, name: string, applicant: Applicant): Cancel | undefined {
    const runtime = this.#runtimeOf(tenant);
    if (!runtime) {
      applicant.refused(new CallError('not-ready', "The tenant's executor part is not active."));
      return undefined;
    }
    this.#busy.add(runtime);
    return runtime.admit(name, applicant);
  }

  /**
   * The most calls that the function can have at once, if others have the share `taken` of the room for instances.
   * It is 0 while the function cannot run.
   */
  capacityOf(tenant: NamespaceId, fn: FissionFunction, taken = 0): number {
    const resolved = this.#runtimeOf(tenant) && this.#resolver.resolve(tenant, fn);
    if (!resolved || 'problem' in resolved) return 0;
    const { maxInstances, requestsPerInstance, holdsToRequests } = settingsOf(fn, resolved.pkg);
    const room = Math.max(1, Math.floor(this.#budget.mostInstancesOf(resolved) * (1 - taken)));
    const instances = Math.min(maxInstances, room);
    const perInstance = holdsToRequests ? requestsPerInstance : Number.POSITIVE_INFINITY;
    return Math.min(instances * perInstance, this.mostCallsOf(tenant));
  }

  /** The tenant's calls that wait or run on this replica. */
  callsOf(tenant: NamespaceId): number {
    return this.#runtimeOf(tenant)?.calls ?? 0;
  }

  /** How many calls the tenant may have at once, by its own limit or else by the server's setting. */
  mostCallsOf(tenant: NamespaceId): number {
    return this.#runtimeOf(tenant)?.tenant.limits.concurrentCalls ?? this.#deps.limits.callsPerTenant;
  }

  /** The share of the tenant's room for instances that so many calls of the function take. */
  shareOf(tenant: NamespaceId, fn: FissionFunction, calls: number): number {
    const resolved = this.#resolver.resolve(tenant, fn);
    if ('problem' in resolved) return 0;
    const { maxInstances, requestsPerInstance } = settingsOf(fn, resolved.pkg);
    return (
      Math.min(maxInstances, Math.ceil(calls / requestsPerInstance)) / this.#budget.mostInstancesOf(resolved)
    );
  }

  functionUidOf({ name, uid }: NamespaceId, functionName: string): string | undefined {
    const { namespaces, functions } = this.#deps.caches;
    return namespaces.get('', name)?.metadata.uid === uid
      ? functions.get(name, functionName)?.metadata.uid
      : undefined;
  }

  healthOf(tenant: NamespaceId, fn: FissionFunction): FunctionHealth {
    const resolved = this.#resolver.resolve(tenant, fn);
    const serving = this.servingHealthOf(tenant, fn);
    const rollout = rolloutOf(fn);
    if (!rollout) return ('pkg' in resolved && builtHealthOf(resolved)) || serving;
    const name = rollout.spec.package?.packageref.name;
    const pkg = this.#deps.caches.packages.get(tenant.name, name ?? '');
    const isNewCode = name === undefined || name !== activePackageName(fn) || rollout.error !== undefined;
    return (
      rolloutHealthOf({ rollout, pkg, isNewCode, verdict: this.verdictOn(tenant, fn) }, serving) ?? serving
    );
  }

  /** How the function's rollout is doing, once its package has been built. */
  verdictOn(tenant: NamespaceId, fn: FissionFunction): Verdict {
    if (!this.#runtimeOf(tenant))
      return { state: 'blocked', message: 'The tenant is suspended, or its executor part is not active.' };
    const resolved = this.#resolver.resolveRollout(tenant, fn);
    if (resolved && 'problem' in resolved) return { state: 'blocked', message: resolved.problem };
    return this.#runnerOf(tenant, fn)?.verdict ?? { state: 'waiting' };
  }

  servingRecordOf(tenant: NamespaceId, fn: FissionFunction): ServingRecord {
    const [resolved, runner] = [this.#resolver.resolve(tenant, fn), this.#runnerOf(tenant, fn)];
    const { failedSpecHash, message } = this.servingHealthOf(tenant, fn);
    const specHash = 'specHash' in resolved ? resolved.specHash : undefined;
    const isRunning = runner?.slots.some(({ instance }) => instance.specHash === specHash) === true;
    return { specHash, isRunning, loadError: failedSpecHash && message };
  }

  problemOf(environment: Environment): string | undefined {
    return this.#deps.instances.poolProblem(environment)?.message;
  }

  instancesOf(tenant: NamespaceId, name: string): InstanceUse[] {
    return this.#runtimeOf(tenant)?.runnerOf(name)?.slots ?? [];
  }

  countInstancesOf(tenant: NamespaceId): number {
    return this.#runtimeOf(tenant) ? this.#deps.instances.in(tenant.name).length : 0;
  }

  roomOf(tenant: NamespaceId, name: string): Room | undefined {
    return this.#runtimeOf(tenant)?.runnerOf(name)?.room;
  }

  serviceCalls(): ServiceCalls[] {
    return [...this.#busy].flatMap((runtime) => runtime.serviceCalls());
  }

  noteCallsOf(replica: string, { namespace, functionName, calls }: ServiceCalls): void {
    const runner = this.#runtimes.get(namespace)?.runnerOf(functionName);
    if (runner?.service) runner.noteCallsOf(replica, calls);
  }

  /** Called with the functions whose health, instances or verdict may have changed. */
  onChange(listener: ChangeListener, until?: AbortSignal): Cancel {
    return this.#listeners.add(listener, until);
  }

  get #leads(): boolean {
    return this.#term?.aborted === false;
  }

  #runtimeOf({ name, uid }: NamespaceId): TenantRuntime | undefined {
    const runtime = this.#runtimes.get(name);
    return runtime?.tenant.uid === uid ? runtime : undefined;
  }

  servingHealthOf(tenant: NamespaceId, fn: FissionFunction): FunctionHealth {
    return servingHealthOf(
      this.#resolver.resolve(tenant, fn),
      this.#runnerOf(tenant, fn),
      this.#deps.instances,
    );
  }

  #runnerOf(tenant: NamespaceId, fn: FissionFunction): FunctionRunner | undefined {
    return this.#runtimeOf(tenant)?.runnerOf(fn.metadata.name);
  }

  /** Not at once: a runner reports from the middle of a change, and its callers may re-enter it. */
  #reactSoon(namespace: string): void {
    queueMicrotask(() => this.#react(namespace));
  }

  /** Its cost depends on these functions and on those that run, and not on the namespace's others. */
  #react(namespace: string, changed: readonly FissionFunction[] = []): void {
    const runtime = this.#runtimes.get(namespace);
    if (!runtime) return;
    for (const name of namesOf(changed)) runtime.functionChanged(name);
    const affected = new Set([...namesOf(changed), ...runtime.observeInstances()]);
    if (runtime.busy) this.#busy.add(runtime);
    this.#plans?.add(namespace);
    this.#listeners.emit(namespace, [...affected]);
  }

  #applyPlan(name: string, term: AbortSignal): Promise<Outcome> {
    return this.#locks.run(name, async () => {
      const runtime = this.#runtimes.get(name);
      if (!runtime || term.aborted) return undefined;
      const { pools, services: asked } = runtime.plan();
      const services = this.#budget.allot(name, asked);
      const short = services.some(({ replicas }, index) => replicas !== asked[index]?.replicas);
      await this.#deps.instances.apply(runtime.tenant, { pools, services }, term);
      return short ? { recheckAfterMs: roomRecheckMs } : undefined;
    });
  }

  async #stop(tenant: Tenant, error: CallError, signal: AbortSignal): Promise<void> {
    const runtime = this.#runtimes.get(tenant.name);
    // The name has passed to another namespace, and nothing of this one is left.
    if (runtime && runtime.tenant.uid !== tenant.uid) return;
    if (runtime) this.#busy.delete(runtime);
    this.#runtimes.delete(tenant.name);
    runtime?.halt(error);
    if (this.#leads) await this.#locks.run(tenant.name, () => this.#deps.instances.clear(tenant, signal));
    this.#budget.forget(tenant.name);
    this.#listeners.emit(tenant.name, namesOf(this.#deps.caches.functions.in(tenant.name)));
  }

  #sweep(): void {
    const now = this.#basics.clock.now();
    for (const runtime of this.#busy) {
      const spent = runtime.sweep(now);
      if (spent.length > 0) this.#listeners.emit(runtime.tenant.name, spent);
      if (!runtime.busy) this.#busy.delete(runtime);
    }
    this.#budget.sweep(now);
  }
}
