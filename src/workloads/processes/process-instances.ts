import type { Environment } from '../../cluster/fission.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import { parseQuantity } from '../../cluster/quantity.ts';
import type { Cancel } from '../../lib/clock.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { Listeners } from '../../lib/listeners.ts';
import { onAbort, whenAborted } from '../../lib/signals.ts';
import { poolSizeOf } from '../function-settings.ts';
import {
  type Deployable,
  type Instance,
  type Instances,
  type Output,
  type Outputs,
  type Plan,
  WorkloadError,
} from '../index.ts';
import { type Language, languageNames, languageOf } from '../languages.ts';
import { stopGraceSeconds } from '../stop-grace.ts';
import { HostProcess } from './host-process.ts';
import type { Interpreters, Runtime } from './interpreters.ts';
import { type CodeSource, loadFunction } from './load-function.ts';
import { ProcessService, type ServiceHost } from './process-service.ts';
import { StoppingHosts, type StoppingLimits } from './stopping-hosts.ts';
import { WarmHosts } from './warm-hosts.ts';
import type { Watchdog } from './watchdog.ts';
import type { Site } from './workspace.ts';

export interface ProcessInstanceDeps {
  readonly code: CodeSource;
  readonly site: Site;
  readonly interpreters: Interpreters;
  readonly watchdog: Watchdog;
  /** For a function that has no limit of its own or of its environment. */
  readonly instanceMemory: string;
  /** The most pre-started hosts of each language. */
  readonly warmHosts: number;
  readonly limits: StoppingLimits;
}

const stopGraceMs = stopGraceSeconds * 1000;

/** Runs functions as child processes on unix sockets. */
export class ProcessInstances implements Instances, Outputs, Module {
  readonly #basics: Basics;
  readonly #deps: ProcessInstanceDeps;
  readonly #outputListeners: Listeners<[Output]>;
  readonly #listeners: Listeners<[string]>;
  readonly #pools: ReadonlyMap<Language, WarmHosts>;
  readonly #everyHost = new Set<HostProcess>();
  readonly #stopping: StoppingHosts;
  /** By namespace, every host that was given its code, with its instance for as long as it takes calls. */
  readonly #claimed = new Map<string, Map<HostProcess, Instance | undefined>>();
  /** By namespace and spec hash. */
  readonly #services = new Map<string, Map<string, ProcessService>>();

  constructor(basics: Basics, deps: ProcessInstanceDeps) {
    this.#basics = basics;
    this.#deps = deps;
    this.#stopping = new StoppingHosts(deps.limits);
    this.#pools = new Map(languageNames.map((language) => [language, new WarmHosts(deps.warmHosts)]));
    this.#outputListeners = new Listeners((err) => basics.log.error({ err }, 'an output listener failed'));
    this.#listeners = new Listeners((err) => basics.log.error({ err }, 'a workloads listener failed'));
  }

  /** No process outlives the server. */
  async run(signal: AbortSignal): Promise<void> {
    await whenAborted(signal);
    for (const services of this.#services.values()) for (const service of services.values()) service.close();
    const stopped = [...this.#everyHost].map((host) => host.stop(stopGraceMs));
    const { overdue } = this.#basics;
    if (overdue) {
      onAbort(overdue, () => {
        for (const host of this.#everyHost) host.process.kill('the server could wait for it no longer');
      });
    }
    await Promise.all(stopped);
  }

  async apply(namespace: NamespaceId, plan: Plan): Promise<void> {
    const before = this.#services.get(namespace.name) ?? new Map<string, ProcessService>();
    const after = new Map<string, ProcessService>();
    for (const wanted of plan.services) {
      const { deployable } = wanted;
      const service =
        before.get(deployable.specHash) ?? new ProcessService(this.#basics, this.#serviceHost, deployable);
      after.set(deployable.specHash, service);
      service.scaleTo(wanted);
    }
    for (const [specHash, service] of before) if (!after.has(specHash)) service.close();
    if (after.size > 0) this.#services.set(namespace.name, after);
    else this.#services.delete(namespace.name);

    for (const [language, pool] of this.#pools) {
      const sizes = plan.pools.filter((environment) => languageOf(environment) === language).map(poolSizeOf);
      if (sizes.length > 0) void this.#open(pool, language);
      await pool.ask(namespace.name, Math.max(0, ...sizes));
    }
  }

  poolProblem(environment: Environment): WorkloadError | undefined {
    return this.#deps.interpreters.refusalOf(environment);
  }

  serviceProblem({ namespace, specHash }: Deployable): WorkloadError | undefined {
    return this.#services.get(namespace.name)?.get(specHash)?.problem;
  }

  warningOf(): undefined {}

  async claim(deployable: Deployable, signal: AbortSignal): Promise<Instance> {
    const { code, interpreters, watchdog, instanceMemory } = this.#deps;
    const runtime = await interpreters.runtimeFor(deployable.environment, signal);
    const pool = this.#pools.get(runtime.language);
    const namespace = deployable.namespace.name;
    const { name: functionName, uid: functionUid } = deployable.fn.metadata;
    const host = pool?.take() ?? this.#start(runtime);
    const hosts = this.#track(namespace, host);
    const source = { namespace, functionName, functionUid, instance: host.name };
    host.onOutput = (written, notice) =>
      this.#outputListeners.emit({ ...source, at: this.#basics.clock.now(), ...written, notice });
    watchdog.watch(host.process, memoryLimitOf(deployable) ?? instanceMemory);
    try {
      await loadFunction(code, host, deployable, signal);
      signal.throwIfAborted();
      if (!hosts.has(host))
        throw new WorkloadError('load', `The process ${await host.exited} once it had loaded.`);
    } catch (error) {
      const cause = host.workspace.lackOfRoom() ?? error;
      await host.stop(0);
      // Again, since a host that ended first lost its folder while code and secrets were still being put there.
      await host.workspace.remove(this.#basics.log);
      throw cause;
    } finally {
      // Afterwards, so that starting a replacement does not compete with the call that is waiting.
      setImmediate(() => this.#basics.signal.aborted || pool?.refill());
    }
    const instance: Instance = {
      id: host.name,
      name: host.name,
      namespace,
      functionName,
      specHash: deployable.specHash,
      address: { socketPath: host.socketPath },
      startedAt: this.#basics.clock.now(),
    };
    hosts.set(host, instance);
    return instance;
  }

  in(namespace: string): Instance[] {
    return [...(this.#claimed.get(namespace)?.values() ?? [])].filter((instance) => instance !== undefined);
  }

  release(instance: Instance): void {
    this.#stop(instance, stopGraceMs);
  }

  discard(instance: Instance): void {
    this.#stop(instance, 0);
  }

  async clear(namespace: NamespaceId): Promise<void> {
    await this.apply(namespace, { pools: [], services: [] });
    const hosts = [...(this.#claimed.get(namespace.name)?.keys() ?? [])];
    await Promise.all(hosts.map((host) => host.stop(stopGraceMs)));
  }

  onChange(listener: (namespace: string) => void): Cancel {
    return this.#listeners.add(listener);
  }

  onOutput(listener: (output: Output) => void): Cancel {
    return this.#outputListeners.add(listener);
  }

  /** Output comes by pipes, which last as long as their processes. */
  async problemOf(): Promise<undefined> {}

  get #serviceHost(): ServiceHost {
    return {
      claim: (deployable, signal) => this.claim(deployable, signal),
      in: (namespace) => this.in(namespace),
      stop: (instance, callsMs) => this.#stop(instance, callsMs + stopGraceMs),
      changed: (namespace) => this.#listeners.emit(namespace),
    };
  }

  async #open(pool: WarmHosts, language: Language): Promise<void> {
    const interpreter = await this.#deps.interpreters.find(language);
    if (interpreter && !this.#basics.signal.aborted) pool.open(() => this.#start({ language, interpreter }));
  }

  #start({ language, interpreter }: Runtime): HostProcess {
    this.#basics.signal.throwIfAborted();
    const host = new HostProcess(this.#basics, this.#deps.site, language, interpreter);
    this.#everyHost.add(host);
    void host.gone.then(() => this.#everyHost.delete(host));
    return host;
  }

  #track(namespace: string, host: HostProcess): Map<HostProcess, Instance | undefined> {
    const hosts = this.#claimed.get(namespace) ?? new Map<HostProcess, Instance | undefined>();
    this.#claimed.set(namespace, hosts.set(host, undefined));
    void host.exited.then(() => {
      hosts.delete(host);
      if (hosts.size === 0) this.#claimed.delete(namespace);
      this.#listeners.emit(namespace);
    });
    return hosts;
  }

  #stop({ namespace, id }: Instance, graceMs: number): void {
    const hosts = this.#claimed.get(namespace);
    const [host] = [...(hosts ?? [])].find(([, instance]) => instance?.id === id) ?? [];
    if (!hosts || !host) return;
    hosts.set(host, undefined);
    void host.stop(graceMs);
    if (graceMs > 0) this.#stopping.add(namespace, host);
    queueMicrotask(() => this.#listeners.emit(namespace));
  }
}

function memoryLimitOf({ fn, environment }: Deployable): string | undefined {
  const limits = [fn, environment].map((owner) => String(owner?.spec.resources?.limits?.memory));
  // Fission's CLI writes 0 for no limit.
  return limits.find((limit) => parseQuantity(limit));
}
