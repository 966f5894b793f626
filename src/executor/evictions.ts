import type { Cancel, Clock } from '../lib/clock.ts';
import type { Deployable, Instance, Instances } from '../workloads/index.ts';
import { isIdle, type Occupant, type Purpose } from './eviction-order.ts';
import type { InstanceLedger, Start } from './instance-ledger.ts';
import { type Limit, type Limits, noRoomWithin } from './limits.ts';
import type { Resident } from './residents.ts';

export interface EvictionDeps {
  readonly clock: Clock;
  readonly instances: Instances;
  leads(): boolean;
  residentsIn(namespace: string): Resident[];
  /** Asks for the namespace's plan to be applied again. */
  replan(namespace: string): void;
}

export type Evictable = Occupant & { readonly specHash: string } & (
    | { resident: Resident }
    | { start: Start }
  );

interface Departure {
  readonly instance: Instance;
  readonly until: number;
  /** Missing on a follower, which ends nothing. */
  readonly reason: string | undefined;
  readonly endSpare: Cancel | undefined;
}

/** How long a busy instance has for its calls once its room has gone to another tenant. */
const noticeMs = 10_000;
/** For how long waiting calls do not try again what has just proved too large. */
const recentMs = 10_000;
const mostRemembered = 10_000;

/** Takes room away from instances, and remembers how much they had so that they do not come straight back. */
export class Evictions {
  readonly #deps: EvictionDeps;
  readonly #ledger: InstanceLedger;
  readonly #limits: Limits;
  /** By spec hash, oldest first. */
  readonly #sizes = new Map<string, { bytes: number; at: number }>();
  readonly #leaving = new Set<Departure>();

  constructor(deps: EvictionDeps, ledger: InstanceLedger, limits: Limits) {
    this.#deps = deps;
    this.#ledger = ledger;
    this.#limits = limits;
  }

  /** All that counts toward the limit. */
  occupantsOf(limit: Limit): Evictable[] {
    const ledger = this.#ledger;
    return (limit.namespace === undefined ? ledger.namespaces : [limit.namespace]).flatMap((namespace) => [
      ...this.#deps.residentsIn(namespace).flatMap((resident): Evictable | [] => {
        const { instance, state, lastUsedAt } = resident;
        if (ledger.isLeaving(instance)) return [];
        const [{ functionName, specHash }, bytes] = [instance, ledger.bytesOf(instance)];
        return { namespace, functionName, specHash, state, lastUsedAt, instances: 1, bytes, resident };
      }),
      ...ledger.startsIn(namespace).map((start): Evictable => {
        const [{ fn, specHash }, bytes] = [start.deployable, ledger.expectedBytesOf(start.deployable)];
        const functionName = fn.metadata.name;
        return {
          namespace,
          functionName,
          specHash,
          state: 'starting',
          lastUsedAt: 0,
          instances: 1,
          bytes,
          start,
        };
      }),
    ]);
  }

  /** Stops it once it has no calls. Only the leader may. */
  evict(victim: Evictable, limit: Limit): void {
    if ('resident' in victim) victim.resident.retire();
    else {
      victim.start.abort?.(noRoomWithin(limit));
      this.#ledger.change(victim.namespace, ({ claims }) => claims.delete(victim.start));
    }
    this.noteLoss(victim);
  }

  /** Frees its room at once. A follower only counts it as gone, and the leader stops one when it sees the excess. */
  displace(victim: Evictable, limit: Limit): void {
    const leads = this.#deps.leads();
    if ('resident' in victim && !(leads && isIdle(victim))) {
      const { instance } = victim.resident;
      const reason = leads ? `its tenant had more than its share of ${limit.name}` : undefined;
      // Its memory is in use until its calls end.
      const endSpare = limit.unit === 'bytes' ? this.#limits.useSpare() : undefined;
      this.#leaving.add({ instance, until: this.#deps.clock.now() + noticeMs, reason, endSpare });
      this.#ledger.change(victim.namespace, ({ leaving }) => leaving.add(instance.id));
    }
    if (leads || 'start' in victim) this.evict(victim, limit);
  }

  /** A service loses the replica too, or its backend would start another. */
  noteLoss({ namespace, specHash, bytes }: Pick<Evictable, 'namespace' | 'specHash' | 'bytes'>): void {
    this.#sizes.delete(specHash);
    this.#sizes.set(specHash, { bytes, at: this.#deps.clock.now() });
    const [oldest = ''] = this.#sizes.keys();
    if (this.#sizes.size > mostRemembered) this.#sizes.delete(oldest);
    this.#ledger.change(namespace, ({ allotted }) => {
      const service = allotted.get(specHash);
      if (service) Object.assign(service, { replicas: Math.max(0, service.replicas - 1), isCutBack: true });
    });
    this.#deps.replan(namespace);
  }

  /** How large the spec's last evicted instance was, if a start for this purpose has to have room for that. */
  provenBytesOf({ specHash }: Deployable, purpose: Purpose): number {
    const last = this.#sizes.get(specHash);
    if (!last || purpose === 'first') return 0;
    return purpose === 'more' && this.#deps.clock.now() - last.at >= recentMs ? 0 : last.bytes;
  }

  /** Ends the displaced instances whose calls have outlasted their notice. */
  sweep(now: number): void {
    for (const entry of this.#leaving) {
      const { instance, until, reason } = entry;
      if (now < until) continue;
      this.#leaving.delete(entry);
      entry.endSpare?.();
      const { instances, leads } = this.#deps;
      const runs = instances.in(instance.namespace).some(({ id }) => id === instance.id);
      if (runs && reason && leads()) instances.discard(instance, reason);
      this.#ledger.change(instance.namespace, ({ leaving }) => leaving.delete(instance.id));
    }
  }
}
