import type { Dispatcher } from 'undici';
import type { Address } from '../fetcher/runtime-protocol.ts';
import type { Cancel, Clock } from '../lib/clock.ts';
import { type FunctionSettings, settingsOf } from '../workloads/function-settings.ts';
import type { Deployable, Instance, Instances, Sharing } from '../workloads/index.ts';
import { CallError } from './call-error.ts';
import type { AskedService, InstanceBudget } from './instance-budget.ts';
import { PoolScaler } from './pool-scaler.ts';
import { type Resident, useOf } from './residents.ts';
import { RoomWait } from './room-wait.ts';
import type { Demand, Scaler } from './scaler.ts';
import { ServiceScaler } from './service-scaler.ts';
import type { Slot } from './slot.ts';
import { Slots } from './slots.ts';
import { passingCauseOf, Trial, type TrialPlan, type Verdict } from './trial.ts';

/** `silent`: the caller left before the instance had said anything, which may mean that it is stuck. */
export type Condition = 'broken' | 'silent';

/** For the calls that wait: an instance is on its way, the function may have no more, or none can be had just now. */
export type Room = 'coming' | 'at its limit' | 'lacking';

/** A call's place on an instance. */
export interface Lease {
  readonly connections: Dispatcher;
  readonly address: Address;
  readonly deployable: Deployable;
  readonly timeoutSeconds: number;
  readonly streamSeconds: number | undefined;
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
  /** Only the leader starts instances that no call asks for, and lets any go. */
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

/** Finds each call of one function its place, on the spec that serves or on a canary. Every decision here is synchronous. */
export class FunctionRunner {
  readonly #context: RunnerContext;
  readonly #slots: Slots;
  readonly #roomWait: RoomWait;
  readonly #waiting = new Map<Applicant, Cancel>();
  #inFlight = 0;
  /** By replica, its calls of this function as it last reported them. */
  #elsewhere: Map<string, { calls: number; at: number }> | undefined;
  /** Undefined once the function is deleted or cannot run, while its last calls drain. */
  #current: { deployable: Deployable; settings: FunctionSettings; scaler: Scaler } | undefined;
  #trial: Trial | undefined;

  constructor(context: RunnerContext) {
    this.#context = context;
    this.#slots = new Slots(context.clock, context.instances);
    this.#roomWait = new RoomWait(context.clock, context.budget);
  }

  get deployable(): Deployable | undefined {
    return this.#current?.deployable;
  }

  get failure(): Error | undefined {
    if (this.#open.length > 0 || !this.#current) return undefined;
    if (this.#cap !== 0) return this.#current.scaler.failure(this.#current.deployable);
    const failure = this.#trial?.failure;
    return this.#checksItself || passingCauseOf(failure) ? failure : undefined;
  }

  /** On its rollout, if that is on trial here. */
  get verdict(): Verdict | undefined {
    const specHash = this.deployable?.specHash;
    return this.#trial?.verdict(this.slots.some(({ instance }) => instance.specHash === specHash));
  }

  get slots(): Slot[] {
    return this.#slots.all;
  }

  /** Its calls here that wait or run. */
  get calls(): number {
    return this.#inFlight + this.#waiting.size;
  }

  get room(): Room {
    if (this.#grow() > 0) return 'coming';
    const { onceOnly, maxInstances = 0 } = this.#current?.settings ?? {};
    return (onceOnly ? this.#inFlight : this.#open.length) >= maxInstances ? 'at its limit' : 'lacking';
  }

  get service(): AskedService | undefined {
    const demand = this.#demand();
    const service = demand && this.#current?.scaler.service(demand);
    return (
      service && {
        ...service,
        draining: this.slots.flatMap(({ fate, instance }) => (fate ? instance.id : [])),
      }
    );
  }

  /** Whether there is nothing here to keep. */
  get spent(): boolean {
    return (
      this.slots.length === 0 &&
      this.#waiting.size === 0 &&
      !this.failure &&
      !this.service &&
      !this.#trial &&
      !this.#current?.settings.minInstances &&
      this.#grow() === 0
    );
  }

  residents(): Resident[] {
    const { sharing, clock } = this.#context;
    const unkept = this.#open.slice(this.#current?.settings.minInstances);
    return this.slots.map((slot) => ({
      instance: slot.instance,
      ...useOf(slot, { isKept: !unkept.includes(slot), sharing, now: clock.now() }),
      retire: () => {
        slot.isSurplus = false;
        this.#slots.retire(slot, 'release');
        this.#current?.scaler.evicted(this.#open.length);
      },
    }));
  }

  /** From now on calls go to this spec, or to that of the trial. Instances of any other drain. */
  run(deployable: Deployable, awake: boolean, plan?: TrialPlan): void {
    const ended = this.#tryOut(plan);
    if (ended?.deployable.specHash === deployable.specHash) ended.keepWithinLimits();
    else if (ended) this.#roomWait.begin();
    const kept = deployable.specHash === this.deployable?.specHash ? this.#current?.scaler : undefined;
    if (!kept) this.#current?.scaler.close();
    const settings = settingsOf(deployable.fn, deployable.pkg, deployable.caps);
    const peak = awake ? Math.max(1, ended?.open.length ?? 0) : 0;
    this.#current = { deployable, settings, scaler: kept ?? this.#scalerFor(deployable, settings, peak) };
    this.#settle(false);
  }

  /** Refuses the calls that wait, and lets those in flight finish. A revision that would mend it is still tried. */
  halt(error: CallError, plan?: TrialPlan): void {
    this.#current?.scaler.close();
    this.#current = undefined;
    this.#tryOut(plan);
    this.#refuseWaiting(error);
    this.#settle(false);
  }

  /** Takes in the backend's list of this function's instances. */
  observe(instances: readonly Instance[]): void {
    this.#settle(this.#slots.observe(instances, (instance) => this.#isWanted(instance)));
  }

  /** Returns a way to withdraw, if the call has to wait. */
  admit(applicant: Applicant): Cancel | undefined {
    const ofCanary = this.#trial?.pick();
    if (ofCanary) return void this.#grant(applicant, ofCanary, false, this.#trial);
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
    const open = this.slots.filter((slot) => !slot.fate);
    for (const slot of open)
      slot.lastUsedAt = Math.max(slot.lastUsedAt, sharing?.usedUntil(slot.instance) ?? 0);
    for (const [replica, { at }] of this.#elsewhere ?? [])
      if (now - at > reportLifeMs) this.#elsewhere?.delete(replica);
    for (const slot of open) {
      // One impatient caller proves nothing, and must not be able to have instances stopped.
      if (slot.silence && slot.silence.calls > 1 && now >= slot.silence.deadline)
        this.#slots.retire(slot, 'discard');
    }
    const demand = this.#demand();
    const idle = [
      ...((demand && this.#current?.scaler.shrink(demand, now)) ?? []),
      ...(this.#trial?.idle(now) ?? []),
    ];
    for (const slot of leads() ? idle : []) this.#slots.retire(slot, 'release');
    this.#settle(false);
  }

  /** Only the leader scales a service, so it must hear of the calls that other replicas have for it. */
  noteCallsOf(replica: string, calls: number): void {
    this.#elsewhere ??= new Map();
    this.#elsewhere.set(replica, { calls, at: this.#context.clock.now() });
    this.#grow();
  }

  #scalerFor(deployable: Deployable, settings: FunctionSettings, peak: number): Scaler {
    const { clock, budget, changed } = this.#context;
    return settings.executor === 'poolmgr'
      ? new PoolScaler(clock, budget, changed)
      : new ServiceScaler(this.#context, deployable, peak);
  }

  get #open(): readonly Slot[] {
    return this.#slots.open(this.deployable?.specHash);
  }

  /** Whether the trial is of the very spec that serves, as for a first deploy. */
  get #checksItself(): boolean {
    return this.#trial !== undefined && this.#trial.deployable.specHash === this.deployable?.specHash;
  }

  /** The most instances that the serving spec may have for now. It starts none that a check is already starting. */
  get #cap(): number | undefined {
    if (!this.#trial || !this.#context.leads()) return undefined;
    if (this.#checksItself) return this.#trial.hasLoaded ? undefined : 0;
    return this.#trial.cap;
  }

  /** Returns the trial that this ends, if it ends one. */
  #tryOut(plan: TrialPlan | undefined): Trial | undefined {
    const former = this.#trial;
    if (former?.follow(plan)) return undefined;
    former?.close();
    this.#trial = plan && new Trial(this.#context, this.#slots, plan);
    return former;
  }

  #isWanted({ specHash }: Instance): boolean {
    return specHash === this.deployable?.specHash || specHash === this.#trial?.deployable.specHash;
  }

  /** Brings the instances in line with the specs and the settings, and places the calls that wait. */
  #settle(coldStart: boolean): void {
    const { leads, changed } = this.#context;
    for (const slot of this.slots) if (!this.#isWanted(slot.instance)) this.#slots.retire(slot, 'release');
    if (leads()) {
      if (this.#trial?.askForRoom(this.#open.length) && this.#open.length > 0) this.#roomWait.begin();
      const surplus = (): Slot[] => {
        const demand = this.#demand();
        return (demand && this.#current?.scaler.surplus(demand)) ?? [];
      };
      if (this.#slots.retireSurplus(surplus)) changed();
    }
    this.#trial?.grow();
    this.#dispatch(coldStart);
    this.#grow();
  }

  #demand(): Demand | undefined {
    if (!this.#current) return undefined;
    let inFlight = this.#inFlight - (this.#trial?.inFlight ?? 0);
    if (this.#elsewhere) for (const { calls } of this.#elsewhere.values()) inFlight += calls;
    const { deployable, settings: given } = this.#current;
    const maxInstances = Math.min(given.maxInstances, this.#cap ?? given.maxInstances);
    const minInstances = this.#context.leads() ? Math.min(given.minInstances, maxInstances) : 0;
    const isAsGiven = maxInstances === given.maxInstances && minInstances === given.minInstances;
    const settings = isAsGiven ? given : { ...given, minInstances, maxInstances };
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
    const isTakingOver = this.#open.length === 0 && this.#trial?.isPromising;
    const expected = this.#grow() + (isTakingOver ? (this.#trial?.settings.requestsPerInstance ?? 0) : 0);
    const failure = expected === 0 ? this.failure : undefined;
    if (failure && !this.#roomWait.outlasts(failure, this.deployable))
      this.#refuseWaiting(CallError.fromStartFailure(failure));
    return expected;
  }

  #grant(applicant: Applicant, slot: Slot, coldStart: boolean, canary?: Trial): void {
    if (!this.#current) return;
    const { deployable, settings } = canary ?? this.#current;
    const letGo = this.#context.sharing?.hold(slot.instance);
    const grantedAt = this.#context.clock.now();
    let held = true;
    slot.inFlight++;
    this.#inFlight++;
    if (canary) canary.inFlight++;
    this.#context.load.calls++;
    if (settings.onceOnly) this.#slots.retire(slot, 'release');
    applicant.granted({
      connections: slot.connections,
      address: slot.instance.address,
      deployable,
      timeoutSeconds: settings.timeoutSeconds,
      streamSeconds: settings.streamSeconds,
      coldStart,
      release: (condition) => {
        if (!held) return;
        held = false;
        letGo?.();
        slot.inFlight--;
        this.#inFlight--;
        if (canary) canary.inFlight--;
        this.#context.load.calls--;
        slot.lastUsedAt = this.#context.clock.now();
        const silence = slot.silence ?? { calls: 0, deadline: grantedAt + settings.timeoutSeconds * 1000 };
        slot.silence = condition === 'silent' ? { ...silence, calls: silence.calls + 1 } : undefined;
        const fate = condition === 'broken' ? 'discard' : slot.fate;
        if (fate) this.#slots.retire(slot, fate);
        this.#dispatch(false);
      },
    });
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
