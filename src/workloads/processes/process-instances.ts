import type { Environment } from '../../cluster/fission.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import { liveRolloutOf } from '../../cluster/revisions.ts';
import type { Cancel } from '../../lib/clock.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { Listeners } from '../../lib/listeners.ts';
import { RecentMap } from '../../lib/recent-map.ts';
import { onAbort, whenAborted } from '../../lib/signals.ts';
import { heldMemory } from '../caps.ts';
import { rangeOf } from '../egress.ts';
import type { FunctionAccess } from '../function-access.ts';
import { poolSizeOf } from '../function-settings.ts';
import {
  type Deployable,
  type Instance,
  type Instances,
  type MemoryHolder,
  type MemoryMeter,
  type Metering,
  type Output,
  type Outputs,
  type Plan,
  WorkloadError,
} from '../index.ts';
import { type Language, languageNames, languageOf } from '../languages.ts';
import { memoryLimitIn } from '../memory-limit.ts';
import { stopGraceSeconds } from '../stop-grace.ts';
import { HostProcess } from './host-process.ts';
import type { Interpreters, Runtime } from './interpreters.ts';
import { type CodeSource, loadFunction } from './load-function.ts';
import { ProcessService, type ServiceHost } from './process-service.ts';
import { canMeasureProcesses } from './process-table.ts';
import { StoppingHosts, type StoppingLimits } from './stopping-hosts.ts';
import { WarmHosts } from './warm-hosts.ts';
import type { Watchdog } from './watchdog.ts';
import type { Site } from './workspace.ts';

export interface ProcessInstanceDeps {
  readonly code: CodeSource;
  readonly access: FunctionAccess;
  readonly site: Site;
  readonly interpreters: Interpreters;
  readonly watchdog: Watchdog;
  /** For a function that has no limit of its own or of its environment. */
  readonly instanceMemory: string;
  /** For all instances together. */
  readonly memoryBudget: string;
  /** The most pre-started hosts of each language. */
  readonly warmHosts: number;
  readonly limits: StoppingLimits;
}

/** A host that was given its code. */
interface Claimed {
  readonly host: HostProcess;
  readonly specHash: string;
  /** Set for as long as it takes calls. */
  instance?: Instance | undefined;
  /** The watchdog's round when its code had loaded. */
  loadedInRound?: number;
  /** Set once it has been ended for using memory, to what its start fails with. */
  eviction?: WorkloadError;
}

const stopGraceMs = stopGraceSeconds * 1000;

/** Runs functions as child processes on unix sockets. */
export class ProcessInstances implements Instances, Outputs, Metering, Module {
  readonly memory: MemoryMeter | undefined;
  readonly #basics: Basics;
  readonly #deps: ProcessInstanceDeps;
  readonly #outputListeners: Listeners<[Output]>;
  readonly #listeners: Listeners<[string]>;
  readonly #pools: ReadonlyMap<Language, WarmHosts>;
  readonly #everyHost = new Set<HostProcess>();
  readonly #stopping: StoppingHosts;
  /** By namespace and the host's name, which is its instance's id. */
  readonly #claimed = new Map<string, Map<string, Claimed>>();
  /** By namespace and spec hash. */
  readonly #services = new Map<string, Map<string, ProcessService>>();
  /** By spec hash, the limit that one of its instances has passed. */
  readonly #memoryKills = new RecentMap<string, string>(10_000);
  #admit: Parameters<MemoryMeter['paceStarts']>[0] | undefined;

  constructor(basics: Basics, deps: ProcessInstanceDeps) {
    this.#basics = basics;
    this.#deps = deps;
    this.#stopping = new StoppingHosts(deps.limits);
    this.#pools = new Map(languageNames.map((language) => [language, new WarmHosts(deps.warmHosts)]));
    this.#outputListeners = new Listeners((err) => basics.log.error({ err }, 'an output listener failed'));
    this.#listeners = new Listeners((err) => basics.log.error({ err }, 'a workloads listener failed'));
    this.memory = canMeasureProcesses() ? this.#memoryMeter() : undefined;
  }

  /** No process outlives the server. */
  async run(signal: AbortSignal): Promise<void> {
    await whenAborted(signal);
    for (const services of this.#services.values()) for (const service of services.values()) service.close();
    // Code that has yet to load has no calls to finish, and its host would wait for the load.
    const loading = [...this.#claimed.keys()]
      .flatMap((namespace) => this.#claimedIn(namespace))
      .flatMap(({ host, loadedInRound }) => (loadedInRound === undefined ? host : []));
    for (const host of loading) host.process.kill();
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

  warningOf({ specHash }: Deployable): string | undefined {
    const limit = this.#memoryKills.get(specHash);
    return (
      limit &&
      `An instance ran out of memory and was killed, at its limit of ${limit}. Raise the function's memory.`
    );
  }

  async claim(deployable: Deployable, signal: AbortSignal): Promise<Instance> {
    const runtime = await this.#deps.interpreters.runtimeFor(deployable.environment, signal);
    const ended = await this.#admit?.(deployable, signal);
    return this.#load(runtime, deployable, signal).finally(ended);
  }

  async #load(runtime: Runtime, deployable: Deployable, signal: AbortSignal): Promise<Instance> {
    const { code, access, watchdog, instanceMemory } = this.#deps;
    const pool = this.#pools.get(runtime.language);
    const namespace = deployable.namespace.name;
    const { name: functionName, uid: functionUid } = deployable.fn.metadata;
    const host = pool?.take() ?? this.#start(runtime);
    const claimed: Claimed = { host, specHash: deployable.specHash };
    const hosts = this.#track(namespace, claimed);
    const source = { namespace, functionName, functionUid, instance: host.name };
    host.onOutput = (written, notice) =>
      this.#outputListeners.emit({ ...source, at: this.#basics.clock.now(), ...written, notice });
    const { fn, environment, caps } = deployable;
    const memory = heldMemory(
      memoryLimitIn(fn.spec.resources) ?? memoryLimitIn(environment?.spec.resources) ?? instanceMemory,
      caps,
    );
    let isOutOfMemory = false;
    watchdog.watch(host.process, memory, () => {
      isOutOfMemory = true;
      this.#memoryKills.set(deployable.specHash, memory);
    });
    try {
      await loadFunction(code, access, host, deployable, signal);
      // Code can load between two rounds of measuring, and must not pass its check with more than it may have.
      if (this.memory && liveRolloutOf(fn)) await watchdog.measure();
      signal.throwIfAborted();
      if (claimed.eviction) throw claimed.eviction;
      if (isOutOfMemory || !hosts.has(host.name))
        throw new WorkloadError('load', `The process ${await host.exited} once it had loaded.`);
    } catch (error) {
      const cause = claimed.eviction ?? host.workspace.lackOfRoom() ?? error;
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
    claimed.instance = instance;
    claimed.loadedInRound = watchdog.round;
    return instance;
  }

  in(namespace: string): Instance[] {
    return this.#claimedIn(namespace).flatMap(({ instance }) => instance ?? []);
  }

  countIn(namespace: string): number {
    return this.#claimedIn(namespace).filter((claimed) => !isStopping(claimed)).length;
  }

  release(instance: Instance): void {
    this.#stop(instance, stopGraceMs);
  }

  discard(instance: Instance, reason?: string): void {
    if (reason) this.#claimedAs(instance)?.host.process.kill(reason);
    this.#stop(instance, 0);
  }

  async clear(namespace: NamespaceId): Promise<void> {
    await this.apply(namespace, { pools: [], services: [] });
    await Promise.all(this.#claimedIn(namespace.name).map(({ host }) => host.stop(stopGraceMs)));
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
    const { site, access } = this.#deps;
    const toSiblings = { range: rangeOf('127.0.0.1'), port: Number(new URL(access.url()).port) };
    const host = new HostProcess(this.#basics, site, language, interpreter, [toSiblings]);
    this.#everyHost.add(host);
    void host.gone.then(() => this.#everyHost.delete(host));
    return host;
  }

  #track(namespace: string, claimed: Claimed): Map<string, Claimed> {
    const { host } = claimed;
    const hosts = this.#claimed.get(namespace) ?? new Map<string, Claimed>();
    this.#claimed.set(namespace, hosts.set(host.name, claimed));
    void host.exited.then(() => {
      hosts.delete(host.name);
      if (hosts.size === 0) this.#claimed.delete(namespace);
      this.#listeners.emit(namespace);
    });
    return hosts;
  }

  #claimedIn(namespace: string): Claimed[] {
    return [...(this.#claimed.get(namespace)?.values() ?? [])];
  }

  #claimedAs({ namespace, id }: Instance): Claimed | undefined {
    return this.#claimed.get(namespace)?.get(id);
  }

  #stop(instance: Instance, graceMs: number): void {
    const claimed = this.#claimedAs(instance);
    if (!claimed?.instance) return;
    claimed.instance = undefined;
    void claimed.host.stop(graceMs);
    if (graceMs > 0) this.#stopping.add(instance.namespace, claimed.host);
    queueMicrotask(() => this.#listeners.emit(instance.namespace));
  }

  #memoryMeter(): MemoryMeter {
    const { watchdog, memoryBudget } = this.#deps;
    return {
      budget: memoryBudget,
      bytesOf: (instance) => {
        const claimed = this.#claimedAs(instance);
        const reading = claimed && watchdog.readingOf(claimed.host.process);
        return reading && reading.round > (claimed.loadedInRound ?? 0) ? reading.bytes : undefined;
      },
      holders: (only) =>
        (only === undefined ? [...this.#claimed.keys()] : [only]).flatMap((namespace) =>
          this.#claimedIn(namespace).flatMap((claimed) => this.#holderOf(namespace, claimed) ?? []),
        ),
      measure: () => watchdog.measure(),
      onMeasured: (listener) => watchdog.onMeasured(listener),
      paceStarts: (admit) => {
        this.#admit = admit;
      },
    };
  }

  #holderOf(namespace: string, claimed: Claimed): MemoryHolder | undefined {
    const { host, specHash } = claimed;
    const reading = this.#deps.watchdog.readingOf(host.process);
    // The kernel takes a while to free a large process, and no other should be ended for that.
    if (!reading || claimed.eviction) return undefined;
    const end: MemoryHolder['end'] = (reason, stage) => {
      const message = `The instance was ended while its code was loading, because ${reason}.`;
      claimed.eviction = new WorkloadError(stage, message, stage === 'limit' ? 'no room' : undefined);
      host.process.kill(reason);
      if (claimed.instance) this.discard(claimed.instance);
    };
    return {
      id: host.name,
      namespace,
      specHash,
      isStopping: isStopping(claimed),
      bytes: reading.bytes,
      end,
      notify: (line) => host.notify(line),
    };
  }
}

function isStopping({ instance, loadedInRound }: Claimed): boolean {
  return !instance && loadedInRound !== undefined;
}
