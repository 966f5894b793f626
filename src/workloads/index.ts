// Where functions run: in child processes or in pods. Both offer the small interfaces in this file, and one
// contract suite holds them to the same behaviour.
//
// They start and stop things when told to, and decide nothing. What cannot run harms nothing else, and is
// explained in words for the person who defined it.

import type { Archive, Environment, FissionFunction, Package } from '../cluster/fission.ts';
import type { NamespaceId } from '../cluster/objects.ts';
import type { Address } from '../fetcher/runtime-protocol.ts';
import type { Cancel } from '../lib/clock.ts';
import type { BuildSecret } from './build-secret.ts';
import type { Caps } from './caps.ts';
import { type FunctionAccess, withoutFunctionTokens } from './function-access.ts';
import type { Language } from './languages.ts';

/** A function as it is now, with all that it takes to run it. */
export interface Deployable {
  readonly namespace: NamespaceId;
  readonly fn: FissionFunction;
  /** Both are missing for a function that is a container image. The package is without its literals. */
  readonly environment: Environment | undefined;
  readonly pkg: Package | undefined;
  readonly revision: number;
  readonly caps: Caps;
  /** Of all that is fixed when an instance starts. An instance with another hash is outdated. */
  readonly specHash: string;
}

/** A running copy of a function that is ready for calls. */
export interface Instance {
  /** Never used again, not even if the same pod restarts. */
  readonly id: string;
  readonly name: string;
  readonly namespace: string;
  readonly functionName: string;
  readonly specHash: string;
  readonly address: Address;
  readonly startedAt: number;
  /** It runs beside its service, which will start one of its own in its place. */
  readonly isStandIn?: boolean;
}

export interface Service {
  readonly deployable: Deployable;
  /** What its calls need just now. A backend with an autoscaler may run more, unless it is idle. */
  readonly replicas: number;
  readonly idle: boolean;
  /** A limit has taken instances from it, so any beyond `replicas` must go although it is not idle. */
  readonly isCutBack?: boolean | undefined;
  readonly maxReplicas: number;
  /** The ids of its instances that are finishing their last calls. They are no replicas, and are left to be released. */
  readonly draining: readonly string[];
}

/** Everything that should run in a namespace without being asked for by a call. */
export interface Plan {
  readonly pools: readonly Environment[];
  readonly services: readonly Service[];
}

/** One run of a source package through its environment's build. */
export interface Build {
  readonly namespace: NamespaceId;
  readonly environment: Environment;
  /** Without its literals. */
  readonly pkg: Package;
  readonly secret?: BuildSecret | undefined;
  /** Takes the build's output as it comes. */
  log(text: string): void;
}

/** Lines that an instance wrote, or a notice of ours about it. */
export interface Output {
  readonly namespace: string;
  readonly functionName: string;
  readonly functionUid: string;
  readonly instance: string;
  readonly at: number;
  readonly lines: readonly string[];
  /** Of the call that wrote them, where the host has said. */
  readonly requestId?: string | undefined;
  readonly notice?: boolean;
  /** Where a reader of the same source would go on after these lines, if the source keeps its lines. */
  readonly bookmark?: { readonly source: string; readonly stamp: string } | undefined;
}

/** A longer line of output is passed on as several. */
export const maxLineLength = 8192;

/** Why something cannot run, in words for the person who defined it. */
export class WorkloadError extends Error {
  /** `load`: the code itself. `start`: its image, its quota. `unsupported`: not here. `limit`: too many. */
  readonly stage: 'load' | 'start' | 'unsupported' | 'limit';
  /** Set if it may pass by itself, and so says nothing about the function. */
  readonly passing: 'no room' | 'outage' | undefined;

  constructor(stage: WorkloadError['stage'], message: string, passing?: WorkloadError['passing']) {
    // It may quote the code's own error or output.
    super(withoutFunctionTokens(message));
    this.stage = stage;
    this.passing = passing;
  }
}

/** Where functions run. Each backend has its own. */
export interface Workloads {
  readonly languages: Languages;
  readonly instances: Instances;
  readonly access: FunctionAccess;
  /** Set where other replicas call the same instances. */
  readonly sharing: Sharing | undefined;
  /** Set where no cluster holds a tenant's instances to its quota, so that the executor has to. */
  readonly metering: Metering | undefined;
  readonly builds: Builds;
  readonly outputs: Outputs;
}

export interface Languages {
  /** Why this backend cannot run a language, or any container image, if it cannot. */
  unsupported(what: Language | 'container'): Promise<string | undefined>;
  /** The interpreter's version or the image that a language runs on, if it can run. */
  versionOf(language: Language): Promise<string | undefined>;
}

/** Starts and stops instances. The executor decides when. */
export interface Instances {
  /** Makes the namespace's warm pools and services match the plan. One that cannot run harms no other. */
  apply(namespace: NamespaceId, plan: Plan, signal: AbortSignal): Promise<void>;
  /** What keeps an environment from having warm instances, if anything does. */
  poolProblem(environment: Environment): WorkloadError | undefined;
  /** What keeps a service from getting instances of this spec, if anything does. */
  serviceProblem(deployable: Deployable): WorkloadError | undefined;
  /** What a function has to do without, or has had happen to it, although it runs. */
  warningOf(deployable: Deployable): string | undefined;
  /** Gets one instance of the function: a warm one, if it has a pool. On failure or abort, that is stopped. */
  claim(deployable: Deployable, signal: AbortSignal): Promise<Instance>;
  in(namespace: string): Instance[];
  /** Lets go of an instance that has no calls and will get none. */
  release(instance: Instance): void;
  /** Stops an instance that no longer works. A service gets a new one. A reason completes "was ended because". */
  discard(instance: Instance, reason?: string): void;
  /** Stops all that runs in the namespace, and resolves when it is gone. */
  clear(namespace: NamespaceId, signal: AbortSignal): Promise<void>;
  /** Called when a namespace's instances or problems may have changed, or its plan needs applying again. */
  onChange(listener: InstancesListener): Cancel;
}

/** A function is named if its warning has changed, since it may have no instance left to show that. */
export type InstancesListener = (namespace: string, functionName?: string) => void;

export interface Sharing {
  /** Tells the other replicas that a call is on this instance, until it is cancelled. */
  hold(instance: Instance): Cancel;
  /** Until when some replica may have had a call on it. */
  usedUntil(instance: Instance): number;
}

export interface Metering {
  /** How many instances the namespace has, with those that are still loading. */
  countIn(namespace: string): number;
  /** Missing where memory cannot be measured. */
  readonly memory: MemoryMeter | undefined;
}

export interface MemoryMeter {
  /** A quantity: the most that all instances may use together. */
  readonly budget: string;
  /** Unknown until it has been measured with its code loaded. */
  bytesOf(instance: Instance): number | undefined;
  /** Of one namespace, or of all. */
  holders(namespace?: string): MemoryHolder[];
  /** Measures now, and not only when that is next due. */
  measure(): Promise<void>;
  onMeasured(listener: () => void): Cancel;
  /** Each start, a service's too, waits for `admit`, and calls what that resolves to once it has loaded or failed. */
  paceStarts(admit: (deployable: Deployable, signal: AbortSignal) => Promise<() => void>): void;
}

/** An instance as it uses memory, which it does from before it is ready until after it is let go. */
export interface MemoryHolder {
  /** The same as its instance's. */
  readonly id: string;
  readonly namespace: string;
  readonly specHash: string;
  readonly isStopping: boolean;
  readonly bytes: number;
  /** Puts a notice in its log. */
  notify(line: string): void;
  /** Ends it at once. The reason completes "was ended because". If it is loading, its start fails at this stage. */
  end(reason: string, stage: 'load' | 'limit'): void;
}

export interface Builds {
  /**
   * Builds a package's source, isolated as a function is, and resolves to the stored result. A failure's
   * message is for the code's author. On abort the build is stopped, and nothing of it is left either way.
   */
  build(build: Build, signal: AbortSignal): Promise<Archive>;
  /** Removes what is kept for a namespace's builds. Call it once they have ended. */
  clear(namespace: NamespaceId, signal: AbortSignal): Promise<void>;
}

export interface Outputs {
  /** Gets what each instance writes from the moment it is claimed, and a notice if it ends unasked. */
  onOutput(listener: (output: Output) => void): Cancel;
  /** What keeps the output of one of the function's instances from being read just now, if anything does. */
  problemOf(functionUid: string): Promise<string | undefined>;
}
