import type { Archive, Environment } from '../../cluster/fission.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import { parseQuantity } from '../../cluster/quantity.ts';
import type { Cancel } from '../../lib/clock.ts';
import type { Basics } from '../../lib/index.ts';
import { Listeners } from '../../lib/listeners.ts';
import { quote } from '../../lib/refusal.ts';
import { poolSizeOf } from '../function-settings.ts';
import {
  type Build,
  type Deployable,
  type Instance,
  type Output,
  type Plan,
  WorkloadError,
  type Workloads,
} from '../index.ts';
import { type Language, languageNames, languageOf } from '../languages.ts';
import { HostProcess } from './host-process.ts';
import { type Interpreter, Interpreters } from './interpreters.ts';
import { loadFunction } from './load-function.ts';
import { type BuildOptions, ProcessBuilds } from './process-builds.ts';
import { ProcessService, type ServiceHost } from './process-service.ts';
import { removeTree } from './remove-tree.ts';
import type { Sandbox } from './sandbox.ts';
import { makeScratchDirectory } from './scratch-directory.ts';
import { WarmHosts } from './warm-hosts.ts';
import { Watchdog } from './watchdog.ts';
import type { Site } from './workspace.ts';

export interface ProcessOptions extends BuildOptions {
  readonly sandbox: Sandbox | undefined;
  /** For a function that has no limit of its own or of its environment. */
  readonly instanceMemory: string;
  readonly maxProcesses: number;
  /** The most pre-started hosts of each language. */
  readonly warmHosts: number;
}

const stopGraceMs = 1000;

/** Runs functions as child processes on unix sockets. */
export class ProcessWorkloads implements Workloads {
  /** Resolves when `unsupported` and `versionOf` have their final answers. */
  readonly discovered: Promise<unknown>;
  readonly #basics: Basics;
  readonly #options: ProcessOptions;
  readonly #site: Site;
  readonly #swept: Promise<unknown>;
  readonly #interpreters: Interpreters;
  readonly #watchdog: Watchdog;
  readonly #builds: ProcessBuilds;
  readonly #outputListeners: Listeners<[Output]>;
  readonly #listeners: Listeners<[string]>;
  readonly #pools = new Map<Language, WarmHosts>();
  readonly #everyHost = new Set<HostProcess>();
  /** By namespace, every host that was given its code, with its instance for as long as it takes calls. */
  readonly #claimed = new Map<string, Map<HostProcess, Instance | undefined>>();
  /** By namespace and spec hash. */
  readonly #services = new Map<string, Map<string, ProcessService>>();

  constructor(basics: Basics, options: ProcessOptions) {
    this.#basics = basics;
    this.#options = options;
    const scratch = makeScratchDirectory(basics.log, options.dataDir);
    this.#site = { scratch: scratch.path, sandbox: options.sandbox };
    this.#swept = scratch.swept;
    this.#interpreters = new Interpreters(options.variables, basics.signal);
    this.#watchdog = new Watchdog(basics.clock, options.maxProcesses);
    this.#builds = new ProcessBuilds(basics, options, this.#site, this.#watchdog);
    this.#outputListeners = new Listeners((err) => basics.log.error({ err }, 'an output listener failed'));
    this.#listeners = new Listeners((err) => basics.log.error({ err }, 'a workloads listener failed'));
    this.discovered = Promise.all(languageNames.map((language) => this.#openPool(language)));
  }

  unsupported(what: Language | 'container'): string | undefined {
    if (what === 'container')
      return 'The embedded backend cannot run container images. Use the Kubernetes backend.';
    return this.#interpreters.problem(what);
  }

  versionOf(language: Language): string | undefined {
    return this.#interpreters.get(language)?.version;
  }

  async apply(namespace: NamespaceId, plan: Plan): Promise<void> {
    const before = this.#services.get(namespace.name) ?? new Map<string, ProcessService>();
    const after = new Map<string, ProcessService>();
    for (const { deployable, replicas } of plan.services) {
      const service =
        before.get(deployable.specHash) ?? new ProcessService(this.#basics, this.#serviceHost, deployable);
      after.set(deployable.specHash, service);
      service.scaleTo(replicas);
    }
    for (const [specHash, service] of before) if (!after.has(specHash)) service.close();
    if (after.size > 0) this.#services.set(namespace.name, after);
    else this.#services.delete(namespace.name);

    for (const [language, pool] of this.#pools) {
      const sizes = plan.pools.filter((environment) => languageOf(environment) === language).map(poolSizeOf);
      await pool.ask(namespace.name, Math.max(0, ...sizes));
    }
  }

  poolProblem(environment: Environment): WorkloadError | undefined {
    const language = languageOf(environment);
    return language && !this.unsupported(language) ? undefined : this.#refusal(environment);
  }

  serviceProblem({ namespace, specHash }: Deployable): WorkloadError | undefined {
    return this.#services.get(namespace.name)?.get(specHash)?.problem;
  }

  async claim(deployable: Deployable, signal: AbortSignal): Promise<Instance> {
    const { language, interpreter } = await this.#runtimeFor(deployable.environment, signal);
    const pool = this.#pools.get(language);
    const namespace = deployable.namespace.name;
    const { name: functionName, uid: functionUid } = deployable.fn.metadata;
    const host = pool?.take() ?? this.#start(language, interpreter);
    const hosts = this.#track(namespace, host);
    const source = { namespace, functionName, functionUid, instance: host.name };
    host.onOutput = (lines, notice) =>
      this.#outputListeners.emit({ ...source, at: this.#basics.clock.now(), lines, notice });
    this.#watchdog.watch(host.process, memoryLimitOf(deployable) ?? this.#options.instanceMemory);
    try {
      await loadFunction(this.#options, host, deployable, signal);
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

  async build(build: Build, signal: AbortSignal): Promise<Archive> {
    return this.#builds.run({ ...build, ...(await this.#runtimeFor(build.environment, signal)) }, signal);
  }

  instances(namespace: string): Instance[] {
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
    await Promise.all([this.#builds.clear(namespace), ...hosts.map((host) => host.stop(stopGraceMs))]);
  }

  onChange(listener: (namespace: string) => void): Cancel {
    return this.#listeners.add(listener);
  }

  onOutput(listener: (output: Output) => void): Cancel {
    return this.#outputListeners.add(listener);
  }

  /** Output comes by pipes, which last as long as their processes. */
  async outputProblem(): Promise<undefined> {}

  async close(): Promise<void> {
    for (const services of this.#services.values()) for (const service of services.values()) service.close();
    const hosts = [...this.#everyHost].map((host) => host.stop(stopGraceMs));
    await Promise.all([...hosts, this.#builds.stop(), this.#swept]);
    await removeTree(this.#site.scratch);
  }

  get #serviceHost(): ServiceHost {
    return {
      claim: (deployable, signal) => this.claim(deployable, signal),
      instances: (namespace) => this.instances(namespace),
      stop: (instance, graceMs) => this.#stop(instance, graceMs),
      changed: (namespace) => this.#listeners.emit(namespace),
    };
  }

  async #openPool(language: Language): Promise<void> {
    const pool = new WarmHosts(this.#options.warmHosts);
    this.#pools.set(language, pool);
    await this.#interpreters.settled(language);
    const interpreter = this.#interpreters.get(language);
    if (interpreter && !this.#basics.signal.aborted) pool.open(() => this.#start(language, interpreter));
  }

  async #runtimeFor(
    environment: Environment | undefined,
    signal: AbortSignal,
  ): Promise<{ language: Language; interpreter: Interpreter }> {
    const language = environment && languageOf(environment);
    if (language) await this.#interpreters.settled(language);
    signal.throwIfAborted();
    const interpreter = language && this.#interpreters.get(language);
    if (!interpreter) throw this.#refusal(environment);
    return { language, interpreter };
  }

  #refusal(environment: Environment | undefined): WorkloadError {
    const language = environment && languageOf(environment);
    const image =
      environment && !language ? `${quote(environment.spec.runtime.image)} is not a stock image. ` : '';
    return new WorkloadError('unsupported', image + this.unsupported(language ?? 'container'));
  }

  #start(language: Language, interpreter: Interpreter): HostProcess {
    this.#basics.signal.throwIfAborted();
    const host = new HostProcess(this.#basics, this.#site, language, interpreter);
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
    queueMicrotask(() => this.#listeners.emit(namespace));
  }
}

function memoryLimitOf({ fn, environment }: Deployable): string | undefined {
  const limits = [fn, environment].map((owner) => String(owner?.spec.resources?.limits?.memory));
  // Fission's CLI writes 0 for no limit.
  return limits.find((limit) => parseQuantity(limit));
}
