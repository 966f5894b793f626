import type { Caches } from '../cluster/caches.ts';
import type { LogLines } from '../history/ledgers/log-lines.ts';
import type { RecentCalls } from '../history/ledgers/recent-calls.ts';
import type { TrailOwner } from '../history/ledgers/trail.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import { tenancyOf } from '../tenants/facts.ts';

export interface ErasureDeps {
  readonly caches: Pick<Caches, 'functions' | 'namespaces'>;
  readonly lines: LogLines;
  readonly recentCalls: RecentCalls;
}

/** Tells whose logs and calls must go, and deletes them as soon as they must. Pruning finds any that this misses. */
export class Erasure implements Module {
  readonly #basics: Basics;
  readonly #deps: ErasureDeps;

  constructor(basics: Basics, deps: ErasureDeps) {
    this.#basics = basics;
    this.#deps = deps;
  }

  /** Whether it was purged, or its namespace is gone. */
  readonly hasEnded = ({ tenant, tenancy }: Pick<TrailOwner, 'tenant' | 'tenancy'>): boolean => {
    const namespace = this.#deps.caches.namespaces.get('', tenant);
    return !namespace || tenancyOf(namespace) !== tenancy;
  };

  readonly isDeleted = (owner: TrailOwner): boolean =>
    this.#deps.caches.functions.get(owner.tenant, owner.function_name)?.metadata.uid !== owner.function_uid ||
    this.hasEnded(owner);

  lead(term: AbortSignal): void {
    const { caches, lines, recentCalls } = this.#deps;
    const queue = new KeyedQueue(this.#basics, {
      name: 'logs and calls of what is gone',
      concurrency: 1,
      until: term,
      work: async (tenancy) => {
        await lines.trail.drop(tenancy, this.isDeleted, term);
        await recentCalls.trail.drop(tenancy, this.hasEnded, term);
        return undefined;
      },
    });
    caches.namespaces.onChange(({ current, previous }) => {
      if (previous && (!current || tenancyOf(current) !== tenancyOf(previous)))
        queue.add(tenancyOf(previous));
    }, term);
    caches.functions.onChange(({ object, current }) => {
      const namespace = current ? undefined : caches.namespaces.get('', object.metadata.namespace);
      if (namespace) queue.add(tenancyOf(namespace));
    }, term);
  }
}
