import type { Dispatcher } from 'undici';
import type { Address } from '../fetcher/runtime-protocol.ts';
import type { Cancel, Clock } from '../lib/clock.ts';
import { type FunctionSettings, settingsOf } from '../workloads/function-settings.ts';
import type { Deployable, Instance, Instances, Service, Sharing } from '../workloads/index.ts';
import { CallError } from './call-error.ts';
import type { InstanceBudget } from './instance-budget.ts';
import { PoolScaler } from './pool-scaler.ts';
import type { Demand, Scaler } from './scaler.ts';
import { ServiceScaler } from './service-scaler.ts';
import { Slot } from './slot.ts';

/** `silent`: the caller left before the instance had said anything, which may mean that it is stuck. */
export type Condition = 'broken' | 'silent';

/** A call's place on an instance. */
export interface Lease {
  readonly connections: Dispatcher;
  readonly address: Address;
  readonly deployable: Deployable;
  readonly timeoutSeconds: number;
  readonly coldStart: boolean;
  /** Gives the place back; only the first call counts. A `broken` instance is replaced. */
  release(condition?: Condition): void;
}

/** A call that wants a lease. Exactly one of these is called, perhaps at once, unless it withdraws. */
export interface Applicant {
  granted(lease: Lease): void;
  refused(error: CallError): void;
}

export interface RunnerContext {
  readonly clock: Clock;
  readonly instances: Instances;
  readonly sharing: Sharing | undefined;
  readonly budget: InstanceBudget;
  /** Only the leader lets idle instances go. */
  leads(): boolean;
  /** The tenant's calls that wait or run, which all of its runners count together. */
  readonly load: { calls: number };
  /** How many calls may wait beyond those that starting instances will take. */
  readonly queueLimit: number;
  /** Its instances, its failure or what it needs kept running may have changed. */
  changed(): void;
}

/** A call waits for an instance as long as it may run, but never too briefly for a pod to start. */
const shortestWaitSeconds = 30;
const reportLifeMs = 3000;

/** The instances of one function and the calls that wait for them. Every decision here is synchronous. */
export class FunctionRunner {
  readonly #context: RunnerContext;
  /** By instance id, those that are draining too. */
  readonly #slots = new Map<string, Slot>();
  readonly #waiting = new Map<Applicant, Cancel>();
  #open: Slot[] = [];
  #inFlight = 0;
  /** By replica, its calls of this function as it last reported them. */
  #elsewhere: Map<string, { calls: number; at: number }> | undefined;
  /** Undefined once the function is deleted or cannot run, while its last calls drain. */
  #current: { deployable: Deployable; settings: FunctionSettings; scaler: Scaler } | undefined;

  constructor(context: RunnerContext) {
    this.#context = context;
  }

  get deployable(): Deployable | undefined {
    return this.#current?.deployable;
  }

  get failure(): Error | undefined {
    return this.#open.length === 0 ? this.#current?.scaler.failure(this.#current.deployable) : undefined;
  }

  get slots(): Slot[] {
    return [...this.#slots.values()];
  }

  /** Its calls here that wait or run. */
  get calls(): number {
    return this.#inFlight + this.#waiting.size;
  }

  get service(): Service | undefined {
    const demand = this.#demand();
    return demand && this.#current?.scaler.service(demand);
  }

  /** Whether there is nothing here to keep. */
  get spent(): boolean {
    return (
      this.#slots.size === 0 &&
      this.#waiting.size === 0 &&
      !this.failure &&
      !this.service &&
      this.#grow() === 0
    );
  }

  /** From now on calls go to this spec, and instances of any other drain. */
  run(deployable: Deployable, awake: boolean): void {
    if (deployable === this.deployable) return;
    const kept = deployable.specHash === this.deployable?.specHash ? this.#current?.scaler : undefined;
    if (!kept) this.#endSpec();
    const settings = settingsOf(deployable.fn);
    this.#current = { deployable, settings, scaler: kept ?? this.#scalerFor(settings, awake) };
    this.#dispatch(false);
  }

  /** Refuses the calls that wait, and lets those in flight finish. */
  halt(error: CallError): void {
    this.#endSpec();
    this.#current = undefined;
    this.#refuseWaiting(error);
  }

  /** Takes in the backend's list of this function's instances. */
  observe(instances: readonly Instance[]): void {
    const listed = new Set(instances.map((instance) => instance.id));
    for (const slot of this.#slots.values()) if (!listed.has(slot.instance.id)) this.#drop(slot);
    let grew = false;
    for (const instance of instances) {
      if (this.#slots.has(instance.id)) continue;
      if (instance.specHash === this.deployable?.specHash) {
        const slot = new Slot(instance, this.#context.clock.now());
        this.#slots.set(instance.id, slot);
        this.#open.push(slot);
        grew = true;
      } else {
        this.#context.instances.release(instance);
      }
    }
    this.#dispatch(grew);
  }

  /** Returns a way to withdraw, if the call has to wait. */
  admit(applicant: Applicant): Cancel | undefined {
    const demand = this.#demand();
    const slot = demand && this.#waiting.size === 0 ? this.#current?.scaler.pick(demand) : undefined;
    if (slot) {
      this.#grant(applicant, slot, false);
      this.#grow();
      return undefined;
    }
    const waitSeconds = Math.max(this.#current?.settings.timeoutSeconds ?? 0, shortestWaitSeconds);
    const giveUp = (): void =>
      this.#refuse(
        applicant,
        this.#open.length > 0 || (this.#current?.settings.onceOnly && this.#inFlight > 0)
          ? overloaded()
          : new CallError('unavailable', `None was ready within ${waitSeconds} s.`),
      );
    this.#waiting.set(applicant, this.#context.clock.after(waitSeconds * 1000, giveUp));
    this.#context.load.calls++;
    if (this.#waiting.size > this.#dispatch(false) + this.#context.queueLimit)
      this.#refuse(applicant, overloaded());
    return () => this.#stopWaiting(applicant);
  }

  /** Lets go of idle instances, and picks up what a back-off has held back. */
  sweep(now: number): void {
    const { sharing, leads } = this.#context;
    for (const slot of this.#open)
      slot.lastUsedAt = Math.max(slot.lastUsedAt, sharing?.usedUntil(slot.instance) ?? 0);
    for (const [replica, { at }] of this.#elsewhere ?? [])
      if (now - at > reportLifeMs) this.#elsewhere?.delete(replica);
    for (const slot of this.#open) {
      // One impatient caller proves nothing, and must not be able to have instances stopped.
      if (slot.silence && slot.silence.calls > 1 && now >= slot.silence.deadline)
        this.#retire(slot, 'discard');
    }
    const demand = this.#demand();
    const idle = (demand && this.#current?.scaler.shrink(demand, now)) ?? [];
    for (const slot of leads() ? idle : []) this.#retire(slot, 'release');
    this.#dispatch(false);
  }

  /** Only the leader scales a service, so it must hear of the calls that other replicas have for it. */
  noteCallsOf(replica: string, calls: number): void {
    this.#elsewhere ??= new Map();
    this.#elsewhere.set(replica, { calls, at: this.#context.clock.now() });
    this.#grow();
  }

  #scalerFor(settings: FunctionSettings, awake: boolean): Scaler {
    const { clock, instances, budget, changed } = this.#context;
    const problemOf: Scaler['failure'] = (deployable) =>
      budget.problemOf(deployable) ?? instances.serviceProblem(deployable);
    return settings.executor === 'poolmgr'
      ? new PoolScaler(clock, budget, changed)
      : new ServiceScaler(clock, problemOf, awake, changed);
  }

  #endSpec(): void {
    this.#current?.scaler.close();
    for (const slot of this.#open) this.#retire(slot, 'release');
  }

  #demand(): Demand | undefined {
    if (!this.#current) return undefined;
    const { deployable, settings } = this.#current;
    let inFlight = this.#inFlight;
    if (this.#elsewhere) for (const { calls } of this.#elsewhere.values()) inFlight += calls;
    return { deployable, settings, slots: this.#open, inFlight, waiting: this.#waiting.size };
  }

  #grow(): number {
    const demand = this.#demand();
    return (demand && this.#current?.scaler.grow(demand)) ?? 0;
  }

  /** Places the waiting calls that can be placed. Returns how many more the instances under way will take. */
  #dispatch(coldStart: boolean): number {
    if (this.#waiting.size === 0) return 0;
    for (const applicant of this.#waiting.keys()) {
      const demand = this.#demand();
      const slot = demand && this.#current?.scaler.pick(demand);
      if (!slot) break;
      this.#stopWaiting(applicant);
      this.#grant(applicant, slot, coldStart);
    }
    const expected = this.#grow();
    const failure = expected === 0 ? this.failure : undefined;
    if (failure) this.#refuseWaiting(CallError.fromStartFailure(failure));
    return expected;
  }

  #grant(applicant: Applicant, slot: Slot, coldStart: boolean): void {
    if (!this.#current) return;
    const { deployable, settings } = this.#current;
    const letGo = this.#context.sharing?.hold(slot.instance);
    const grantedAt = this.#context.clock.now();
    let held = true;
    slot.inFlight++;
    this.#inFlight++;
    this.#context.load.calls++;
    if (settings.onceOnly) this.#retire(slot, 'release');
    applicant.granted({
      connections: slot.connections,
      address: slot.instance.address,
      deployable,
      timeoutSeconds: settings.timeoutSeconds,
      coldStart,
      release: (condition) => {
        if (!held) return;
        held = false;
        letGo?.();
        slot.inFlight--;
        this.#inFlight--;
        this.#context.load.calls--;
        slot.lastUsedAt = this.#context.clock.now();
        const silence = slot.silence ?? { calls: 0, deadline: grantedAt + settings.timeoutSeconds * 1000 };
        slot.silence = condition === 'silent' ? { ...silence, calls: silence.calls + 1 } : undefined;
        const fate = condition === 'broken' ? 'discard' : slot.fate;
        if (fate) this.#retire(slot, fate);
        this.#dispatch(false);
      },
    });
  }

  /** Gives the instance no more calls, and hands it back once it has none. */
  #retire(slot: Slot, fate: 'release' | 'discard'): void {
    slot.fate = slot.fate === 'discard' ? 'discard' : fate;
    this.#open = this.#open.filter((other) => other !== slot);
    if (slot.inFlight > 0 || !this.#slots.has(slot.instance.id)) return;
    this.#drop(slot);
    this.#context.instances[slot.fate](slot.instance);
  }

  #drop(slot: Slot): void {
    this.#slots.delete(slot.instance.id);
    this.#open = this.#open.filter((other) => other !== slot);
    // Calls in flight keep their connections until they end.
    slot.connections.close().catch(() => {});
  }

  #stopWaiting(applicant: Applicant): boolean {
    this.#waiting.get(applicant)?.();
    const waited = this.#waiting.delete(applicant);
    if (waited) this.#context.load.calls--;
    return waited;
  }

  #refuse(applicant: Applicant, error: CallError): void {
    if (this.#stopWaiting(applicant)) applicant.refused(error);
  }

  #refuseWaiting(error: CallError): void {
    for (const applicant of this.#waiting.keys()) this.#refuse(applicant, error);
  }
}

function overloaded(): CallError {
  return new CallError('overloaded', 'Raise its maxInstances or requestsPerInstance to take more.');
}
