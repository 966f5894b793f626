import type { Caches } from '../cluster/caches.ts';
import type { Cancel } from '../lib/clock.ts';
import { onAbort } from '../lib/signals.ts';
import {
  type Deployable,
  type Instance,
  type Metering,
  type Service,
  WorkloadError,
} from '../workloads/index.ts';
import { beyondCount, makingRoom, type Purpose, totalOf } from './eviction-order.ts';
import { type Evictable, type EvictionDeps, Evictions } from './evictions.ts';
import { type Allotment, InstanceLedger, type Start } from './instance-ledger.ts';
import { type InstanceLimits, type Limit, Limits, type LimitsOf, noRoomWithin } from './limits.ts';
import { guardMemory } from './memory-guard.ts';
import { StartPacer } from './start-pacer.ts';

export interface BudgetDeps extends EvictionDeps {
  readonly caches: Caches;
  readonly metering: Metering | undefined;
  readonly limits: InstanceLimits;
  readonly limitsOf: LimitsOf;
}

export interface AskedService extends Service {
  /** How many of its replicas have calls to take just now. */
  readonly needed: number;
}

/** How long the instance that a check replaces has for its last calls, before the two count against the limits. */
const handOverMs = 25_000;
/** How long the pod that made way at a cluster's quota has to end, and the one that it went for to start. */
const reservedMs = 25_000;

/**
 * Keeps each tenant, and all together, within their limits on instances and memory. What a call needs takes the
 * room of what is idle. What no call needs takes only free room, so evictions cannot go round in a circle.
 */
export class InstanceBudget {
  readonly #deps: BudgetDeps;
  readonly #limits: Limits;
  readonly #ledger: InstanceLedger;
  readonly #evictions: Evictions;
  readonly #handOvers = new Set<{ readonly until: number; readonly endSpare: Cancel }>();
  /** By namespace, until when room that was made in its cluster's quota is kept from what no call needs. */
  readonly #reservedUntil = new Map<string, number>();

  constructor(deps: BudgetDeps) {
    const { clock, caches, instances, metering } = deps;
    const memory = metering?.memory;
    this.#deps = deps;
    this.#limits = new Limits(caches, metering, deps.limits, deps.limitsOf);
    this.#ledger = new InstanceLedger(instances, memory);
    this.#evictions = new Evictions(deps, this.#ledger, this.#limits);
    if (!memory) return;
    memory.onMeasured(() => guardMemory(memory, this.#limits, this.#evictions));
    const pacer = new StartPacer(clock, memory, this.#ledger, this.#limits);
    memory.paceStarts((deployable, signal) => pacer.admit(deployable, signal));
  }

  /** Makes room for one more instance, which the caller must take at once. If it cannot, it stops nothing and says why. */
  makeRoom(deployable: Deployable, purpose: Purpose): WorkloadError | undefined {
    const [namespace, functionName] = [deployable.namespace.name, deployable.fn.metadata.name];
    if (purpose === 'unasked' && this.#reservedUntil.has(namespace))
      return new WorkloadError('limit', "The tenant's quota is full.", 'no room');
    this.#ledger.change(namespace);
    const expectedBytes = this.#ledger.expectedBytesOf(deployable);
    const provenBytes = this.#evictions.provenBytesOf(deployable, purpose);
    const chosen = new Map<unknown, { victim: Evictable; limit: Limit }>();
    for (const limit of this.#limits.on(namespace)) {
      // A guess must not keep out the only instance that a small limit has room for.
      const need = { instances: 1, bytes: Math.max(Math.min(expectedBytes, limit.most || 1), provenBytes) };
      const going = [...chosen.values()].map(({ victim }) => victim);
      const free = limit.most + (purpose === 'check' ? limit.spare : 0) - this.#ledger.usedOf(limit);
      const lacking = need[limit.unit] - free - totalOf(going, limit.unit);
      if (lacking <= 0) continue;
      if (purpose === 'unasked') return noRoomWithin(limit);
      const victims = makingRoom(
        this.#evictions.occupantsOf(limit).filter((each) => !chosen.has(keyOf(each))),
        { namespace, functionName, purpose, ...need },
        { limit, lacking, now: this.#deps.clock.now() },
      );
      if (!victims) return noRoomWithin(limit);
      for (const victim of victims) chosen.set(keyOf(victim), { victim, limit });
    }
    for (const { victim, limit } of chosen.values()) this.#evictions.displace(victim, limit);
    return undefined;
  }

  /** How many of its instances the limits would hold if nothing else ran. */
  mostInstancesOf(deployable: Deployable): number {
    const each = { instances: 1, bytes: Math.max(1, this.#ledger.expectedBytesOf(deployable)) };
    const limits = this.#limits.on(deployable.namespace.name);
    return Math.max(1, Math.floor(Math.min(...limits.map(({ most, unit }) => most / each[unit]))));
  }

  /** Stops the idle instance that the tenant has used least recently, if it has one. Only the leader may. */
  freePod(deployable: Deployable): boolean {
    const [namespace, functionName] = [deployable.namespace.name, deployable.fn.metadata.name];
    const [limit] = this.#limits.ofTenant(namespace);
    if (!limit || !this.#deps.leads()) return false;
    const [victim] =
      makingRoom(
        this.#evictions.occupantsOf(limit),
        { namespace, functionName, purpose: 'first', instances: 1, bytes: 0 },
        { limit, lacking: 1, now: this.#deps.clock.now() },
      ) ?? [];
    if (!victim) return false;
    this.#reservedUntil.set(namespace, this.#deps.clock.now() + reservedMs);
    this.#evictions.evict(victim, limit);
    return true;
  }

  /** Gets an instance, in the room that has just been made for it. */
  async claim(deployable: Deployable, signal: AbortSignal, purpose: Purpose): Promise<Instance> {
    const { name } = deployable.namespace;
    const claim = new AbortController();
    const start: Start = { deployable, abort: (reason) => claim.abort(reason) };
    onAbort(signal, () => claim.abort(signal.reason));
    this.#ledger.change(name, ({ claims }) => claims.add(start));
    const endSpare = purpose === 'check' ? this.#limits.useSpare(name) : undefined;
    try {
      return await this.#deps.instances.claim(deployable, claim.signal);
    } catch (error) {
      throw claim.signal.aborted ? claim.signal.reason : error;
    } finally {
      this.#ledger.change(name, ({ claims }) => claims.delete(start));
      if (endSpare) this.#handOvers.add({ until: this.#deps.clock.now() + handOverMs, endSpare });
    }
  }

  /** The services with as many replicas as fit. */
  allot(namespace: string, asked: readonly AskedService[]): Service[] {
    this.#ledger.change(namespace);
    const entries = asked.map(({ needed, ...service }) => {
      const { deployable } = service;
      const { replicas, isCutBack } = this.#ledger.allotmentOf(deployable);
      // A replica that waits for room, and has no call, would take the room that was made for another.
      const most = this.#reservedUntil.has(namespace)
        ? Math.max(needed, this.#ledger.countOf(deployable))
        : replicas;
      const allotment: Allotment = {
        deployable,
        replicas: Math.min(service.replicas, replicas, most),
        isCutBack: isCutBack || most < replicas,
      };
      return { service, needed, allotment };
    });
    this.#ledger.change(namespace, ({ allotted }) => {
      allotted.clear();
      for (const { allotment } of entries) allotted.set(allotment.deployable.specHash, allotment);
    });
    for (const { service, needed, allotment } of entries) {
      while (allotment.replicas < service.replicas) {
        if (this.makeRoom(service.deployable, allotment.replicas < needed ? 'more' : 'unasked')) break;
        allotment.isCutBack = false;
        this.#ledger.change(namespace, () => allotment.replicas++);
      }
    }
    return entries.map(({ service, allotment }) => ({ ...service, ...allotment }));
  }

  /** Sees to it that a service with calls has a replica, or says why it cannot. Only the leader allots any. */
  allotFirst(deployable: Deployable): WorkloadError | undefined {
    if (!this.#deps.leads() || this.#ledger.allotmentOf(deployable).replicas > 0) return undefined;
    const problem = this.makeRoom(deployable, 'first');
    if (problem) return problem;
    const { namespace, specHash } = deployable;
    this.#ledger.change(namespace.name, ({ allotted }) =>
      allotted.set(specHash, { deployable, replicas: 1 }),
    );
    this.#deps.replan(namespace.name);
    return undefined;
  }

  /** Frees a service's replicas, without waiting for the next plan. Its instances count for as long as they run. */
  withdraw({ namespace, specHash }: Deployable): void {
    this.#ledger.change(namespace.name, ({ allotted }) => allotted.delete(specHash));
  }

  /** Whether a check has taken the namespace, or the server, past a limit. */
  isExceeded(namespace: string): boolean {
    this.#ledger.change(namespace);
    return this.#limits.on(namespace).some((limit) => this.#ledger.usedOf(limit) > limit.most);
  }

  /** Lets go of instances beyond a limit on their number: after a quota was lowered, or a follower took room. */
  sweep(now: number): void {
    this.#evictions.sweep(now);
    for (const each of this.#handOvers)
      if (now >= each.until && this.#handOvers.delete(each)) each.endSpare();
    for (const [namespace, until] of this.#reservedUntil)
      if (now >= until) this.#reservedUntil.delete(namespace);
    if (!this.#deps.leads()) return;
    const ofTenants = this.#ledger.namespaces.flatMap((namespace) => this.#limits.ofTenant(namespace));
    for (const limit of [...ofTenants, ...this.#limits.ofServer]) {
      const excess = this.#ledger.usedOf(limit) - this.#limits.toleratedBy(limit);
      if (limit.unit !== 'instances' || excess <= 0) continue;
      for (const victim of beyondCount(this.#evictions.occupantsOf(limit), excess))
        this.#evictions.evict(victim, limit);
    }
  }

  limitsChanged(namespace: string): void {
    this.#limits.forget(namespace);
  }

  forget(namespace: string): void {
    this.allot(namespace, []);
    this.#limits.forget(namespace);
  }
}

const keyOf = (occupant: Evictable): unknown =>
  'resident' in occupant ? occupant.resident.instance.id : occupant.start;
