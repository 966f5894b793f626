import { AnnotationWriter } from '../cluster/annotation-writer.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { Environment, FissionFunction } from '../cluster/fission.ts';
import { annotationOf } from '../cluster/markers.ts';
import type { NamespaceId } from '../cluster/objects.ts';
import { type Cancel, every } from '../lib/clock.ts';
import { type Basics, leads } from '../lib/index.ts';
import { KeyedLock } from '../lib/keyed-lock.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import { Listeners } from '../lib/listeners.ts';
import { provisionerName } from '../tenants/provisioner/provisioner.ts';
import type { Tenant } from '../tenants/record.ts';
import type { Subscriber } from '../tenants/subscriber.ts';
import type { Instance, Workloads } from '../workloads/index.ts';
import { CallError } from './call-error.ts';
import type { Applicant } from './function-runner.ts';
import { buildHealthOf, type FunctionHealth, healthOf } from './health.ts';
import { InstanceBudget, type InstanceLimits } from './instance-budget.ts';
import { Resolver } from './resolver.ts';
import { type ServiceCalls, TenantRuntime } from './tenant-runtime.ts';

export interface ExecutorDeps {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly workloads: Workloads;
  readonly limits: InstanceLimits & { readonly queueLimit: number; readonly callsPerTenant: number };
}

export interface InstanceUse {
  readonly instance: Instance;
  readonly inFlight: number;
}

const sweepMs = 500;
/** How often a service that has fewer instances than it asked for looks for room. */
const roomRecheckMs = 1000;

/** The part that runs a tenant's functions: it keeps pools warm, and finds each call an instance. */
export class Executor implements Subscriber {
  readonly name = 'executor';
  readonly after = [provisionerName];
  readonly #basics: Basics;
  readonly #deps: ExecutorDeps;
  readonly #resolver: Resolver;
  readonly #budget: InstanceBudget;
  readonly #runtimes = new Map<string, TenantRuntime>();
  /** The runtimes that may have something to sweep, so that idle tenants cost no time. */
  readonly #busy = new Set<TenantRuntime>();
  readonly #plans: KeyedQueue;
  /** Keeps a plan from being applied to a namespace while it is cleared. */
  readonly #locks = new KeyedLock();
  readonly #listeners: Listeners<[namespace: string]>;

  constructor(basics: Basics, deps: ExecutorDeps) {
    const { caches, workloads } = deps;
    this.#basics = basics;
    this.#deps = deps;
    this.#resolver = new Resolver(caches);
    this.#budget = new InstanceBudget(workloads, deps.limits);
    this.#listeners = new Listeners((err) => basics.log.error({ err }, 'an executor listener failed'));
    this.#plans = new KeyedQueue(basics, {
      name: 'workloads',
      concurrency: 16,
      work: (name) => this.#applyPlan(name),
    });

    caches.functions.onChange(({ object: { metadata } }) =>
      this.#react(metadata.namespace, (runtime) => runtime.functionChanged(metadata.name)),
    );
    for (const cache of [caches.environments, caches.packages]) {
      cache.onChange(({ object }) =>
        this.#react(object.metadata.namespace, (runtime) => runtime.dependencyChanged()),
      );
    }
    workloads.onChange((namespace) => this.#react(namespace, (runtime) => runtime.observeInstances()));
    every(basics.clock, sweepMs, basics.signal, () => this.#sweep());
    this.#annotateProblems();
  }

  async add(tenant: Tenant, signal: AbortSignal): Promise<void> {
    if (tenant.suspended) return this.#stop(tenant, new CallError('suspended'), signal);
    if (this.#runtimes.get(tenant.name)?.tenant.uid === tenant.uid) return this.resync(tenant);
    // Not at once: a runner reports from the middle of a change, and its callers may re-enter it.
    const changed = (): void =>
      queueMicrotask(() => this.#react(tenant.name, (runtime) => runtime.observeInstances()));
    const {
      caches,
      workloads,
      limits: { queueLimit, callsPerTenant },
    } = this.#deps;
    const shared = { caches, workloads, queueLimit, callsPerTenant, clock: this.#basics.clock };
    const context = {
      ...shared,
      resolver: this.#resolver,
      budget: this.#budget,
      load: { calls: 0 },
      leads: () => leads(this.#basics),
      changed,
    };
    this.#runtimes.set(tenant.name, new TenantRuntime(tenant, context));
    this.#react(tenant.name, (runtime) => runtime.adopt());
  }

  async resync(tenant: Tenant): Promise<void> {
    this.#react(tenant.name, (runtime) => runtime.observeInstances());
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

  healthOf(tenant: NamespaceId, fn: FissionFunction): FunctionHealth {
    const runner = this.#runtimeOf(tenant)?.runnerOf(fn.metadata.name);
    const resolved = this.#resolver.resolve(tenant, fn);
    const next = this.#deps.caches.packages.get(tenant.name, annotationOf(fn, 'nextPackage') ?? '');
    const ofBuild = 'specHash' in resolved ? buildHealthOf(resolved.pkg, next) : undefined;
    return ofBuild ?? healthOf(resolved, runner, this.#deps.workloads);
  }

  problemOf(environment: Environment): string | undefined {
    return this.#deps.workloads.poolProblem(environment)?.message;
  }

  instancesOf(tenant: NamespaceId, name: string): InstanceUse[] {
    return this.#runtimeOf(tenant)?.runnerOf(name)?.slots ?? [];
  }

  serviceCalls(): ServiceCalls[] {
    return [...this.#busy].flatMap((runtime) => runtime.serviceCalls());
  }

  noteCallsOf(replica: string, { namespace, functionName, calls }: ServiceCalls): void {
    const runner = this.#runtimes.get(namespace)?.runnerOf(functionName);
    if (runner?.service) runner.noteCallsOf(replica, calls);
  }

  /** Called when the health or instances of a namespace's functions may have changed. */
  onChange(listener: (namespace: string) => void): Cancel {
    return this.#listeners.add(listener);
  }

  #runtimeOf({ name, uid }: NamespaceId): TenantRuntime | undefined {
    const runtime = this.#runtimes.get(name);
    return runtime?.tenant.uid === uid ? runtime : undefined;
  }

  #react(namespace: string | undefined, change: (runtime: TenantRuntime) => void): void {
    const runtime = this.#runtimes.get(namespace ?? '');
    if (!runtime) return;
    change(runtime);
    if (runtime.busy) this.#busy.add(runtime);
    this.#plans.add(runtime.tenant.name);
    this.#listeners.emit(runtime.tenant.name);
  }

  #applyPlan(name: string): Promise<Outcome> {
    return this.#locks.run(name, async () => {
      const runtime = this.#runtimes.get(name);
      if (!runtime) return undefined;
      const { pools, services: asked } = runtime.plan();
      const services = this.#budget.allot(name, asked);
      const short = services.some(({ replicas }, index) => replicas !== asked[index]?.replicas);
      if (short) runtime.observeInstances();
      await this.#deps.workloads.apply(runtime.tenant, { pools, services }, this.#basics.signal);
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
    if (leads(this.#basics))
      await this.#locks.run(tenant.name, () => this.#deps.workloads.clear(tenant, signal));
    this.#budget.allot(tenant.name, []);
    this.#listeners.emit(tenant.name);
  }

  #sweep(): void {
    const now = this.#basics.clock.now();
    for (const runtime of this.#busy) {
      runtime.sweep(now);
      if (!runtime.busy) this.#busy.delete(runtime);
    }
  }

  #annotateProblems(): void {
    const { cluster, caches } = this.#deps;
    // A follower that finds the code to be at fault is the only one to know, and says so too.
    const functions = new AnnotationWriter(
      { ...this.#basics, leadership: undefined },
      cluster,
      caches.functions,
      (fn) => {
        const runtime = this.#runtimes.get(fn.metadata.namespace ?? '');
        if (!runtime) return {};
        const { status, message, failedSpecHash } = this.healthOf(runtime.tenant, fn);
        if (!leads(this.#basics) && !failedSpecHash) return {};
        return { lastError: status === 'BUILDING' ? undefined : message, failedSpecHash };
      },
    );
    const environments = new AnnotationWriter(this.#basics, cluster, caches.environments, (environment) =>
      this.#runtimes.has(environment.metadata.namespace ?? '')
        ? { lastError: this.problemOf(environment) }
        : {},
    );
    this.onChange((namespace) => {
      for (const fn of caches.functions.in(namespace)) functions.refresh(fn.metadata);
      for (const environment of caches.environments.in(namespace)) environments.refresh(environment.metadata);
    });
  }
}
