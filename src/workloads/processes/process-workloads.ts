import { rm } from 'node:fs/promises';
import type { Environment } from '../../cluster/fission.ts';
import type { Basics } from '../../lib/basics.ts';
import type { Cancel } from '../../lib/clock.ts';
import { Listeners } from '../../lib/listeners.ts';
import { quote } from '../../lib/refusal.ts';
import { poolSizeOf } from '../function-settings.ts';
import { type Language, languageNames, languageOf } from '../languages.ts';
import {
  type Deployable,
  type Instance,
  type NamespaceId,
  type Plan,
  WorkloadError,
  type Workloads,
} from '../workloads.ts';
import { hostCommand } from './host-commands.ts';
import { HostProcess } from './host-process.ts';
import { type CodeSource, loadFunction } from './load-function.ts';
import { ProcessService, type ServiceHost } from './process-service.ts';
import { makeScratchDirectory } from './scratch-directory.ts';
import { WarmHosts } from './warm-hosts.ts';

export interface ProcessOptions extends CodeSource {
  readonly dataDir: string;
  /** The most pre-started hosts of each language. */
  readonly warmHosts: number;
}

const stopGraceMs = 1000;

/** Runs functions as child processes on unix sockets. */
export class ProcessWorkloads implements Workloads {
  readonly #basics: Basics;
  readonly #source: CodeSource;
  readonly #scratch: string;
  readonly #listeners: Listeners<[string]>;
  readonly #pools = new Map<Language, WarmHosts>();
  readonly #everyHost = new Set<HostProcess>();
  /** By namespace, every host that was given its code, with its instance for as long as it takes calls. */
  readonly #claimed = new Map<string, Map<HostProcess, Instance | undefined>>();
  /** By namespace and revision. */
  readonly #services = new Map<string, Map<string, ProcessService>>();

  constructor(basics: Basics, options: ProcessOptions) {
    this.#basics = basics;
    this.#source = options;
    this.#scratch = makeScratchDirectory(options.dataDir);
    this.#listeners = new Listeners((err) => basics.log.error({ err }, 'a workloads listener failed'));
    for (const language of languageNames) {
      const command = hostCommand(language);
      if (command)
        this.#pools.set(language, new WarmHosts(() => this.#start(language, command), options.warmHosts));
    }
  }

  unsupported(what: Language | 'container'): string | undefined {
    if (what === 'container')
      return 'The embedded backend cannot run container images. Use the Kubernetes backend.';
    return this.#pools.has(what) ? undefined : `There is no host for ${what} functions yet. Use nodejs.`;
  }

  async apply(namespace: NamespaceId, plan: Plan): Promise<void> {
    const before = this.#services.get(namespace.name) ?? new Map<string, ProcessService>();
    const after = new Map<string, ProcessService>();
    for (const { deployable, replicas } of plan.services) {
      const service =
        before.get(deployable.revision) ?? new ProcessService(this.#basics, this.#serviceHost, deployable);
      after.set(deployable.revision, service);
      service.scaleTo(replicas);
    }
    for (const [revision, service] of before) if (!after.has(revision)) service.close();
    if (after.size > 0) this.#services.set(namespace.name, after);
    else this.#services.delete(namespace.name);

    for (const [language, pool] of this.#pools) {
      const sizes = plan.pools.filter((environment) => languageOf(environment) === language).map(poolSizeOf);
      await pool.ask(namespace.name, Math.max(0, ...sizes));
    }
  }

  poolProblem(environment: Environment): WorkloadError | undefined {
    const pool = this.#poolFor(environment);
    return pool instanceof WorkloadError ? pool : undefined;
  }

  serviceProblem({ namespace, revision }: Deployable): WorkloadError | undefined {
    return this.#services.get(namespace.name)?.get(revision)?.problem;
  }

  async claim(deployable: Deployable, signal: AbortSignal): Promise<Instance> {
    const pool = this.#poolFor(deployable.environment);
    if (pool instanceof WorkloadError) throw pool;
    const namespace = deployable.namespace.name;
    const host = pool.take();
    const hosts = this.#track(namespace, host);
    try {
      await loadFunction(this.#source, host, deployable, signal);
      signal.throwIfAborted();
      if (!hosts.has(host))
        throw new WorkloadError('load', `The process ${await host.exited} once it had loaded.`);
    } catch (error) {
      await host.stop(0);
      throw error;
    } finally {
      // Afterwards, so that starting a replacement does not compete with the call that is waiting.
      setImmediate(() => this.#basics.signal.aborted || pool.refill());
    }
    const instance: Instance = {
      id: host.name,
      name: host.name,
      namespace,
      functionName: deployable.fn.metadata.name,
      revision: deployable.revision,
      address: { socketPath: host.socketPath },
      startedAt: this.#basics.clock.now(),
    };
    hosts.set(host, instance);
    return instance;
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
    await Promise.all(hosts.map((host) => host.stop(stopGraceMs)));
  }

  onChange(listener: (namespace: string) => void): Cancel {
    return this.#listeners.add(listener);
  }

  async close(): Promise<void> {
    for (const services of this.#services.values()) for (const service of services.values()) service.close();
    await Promise.all([...this.#everyHost].map((host) => host.stop(stopGraceMs)));
    await rm(this.#scratch, { recursive: true, force: true });
  }

  get #serviceHost(): ServiceHost {
    return {
      claim: (deployable, signal) => this.claim(deployable, signal),
      instances: (namespace) => this.instances(namespace),
      stop: (instance, graceMs) => this.#stop(instance, graceMs),
      changed: (namespace) => this.#listeners.emit(namespace),
    };
  }

  #poolFor(environment: Environment | undefined): WarmHosts | WorkloadError {
    const language = environment && languageOf(environment);
    const pool = language && this.#pools.get(language);
    if (pool) return pool;
    const image =
      environment && !language ? `${quote(environment.spec.runtime.image)} is not a stock image. ` : '';
    return new WorkloadError('unsupported', image + this.unsupported(language ?? 'container'));
  }

  #start(language: Language, command: readonly string[]): HostProcess {
    this.#basics.signal.throwIfAborted();
    const host = new HostProcess(this.#basics, language, command, this.#scratch);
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
