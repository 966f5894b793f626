import type { MemoryHolder, MemoryMeter } from '../workloads/index.ts';
import { holdingsOf, isIdle, largestOf, leastRecentlyUsed, totalOf } from './eviction-order.ts';
import type { Evictions } from './evictions.ts';
import type { Limit, Limits } from './limits.ts';

const largestFirst = (holders: Iterable<MemoryHolder>): MemoryHolder[] =>
  [...holders].sort((a, b) => b.bytes - a.bytes);

/** Brings what has just been measured back within each tenant's quota, and then within the server's budget. */
export function guardMemory(memory: MemoryMeter, limits: Limits, evictions: Evictions): void {
  const holders = memory.holders();
  /** The ids of those that were stopped in this round. */
  const gone = new Set<string>();
  for (const [namespace, bytes] of holdingsOf(holders, 'bytes')) {
    for (const limit of limits.ofTenant(namespace))
      if (limit.unit === 'bytes' && bytes > limit.most) enforce(limit, memory.holders(namespace));
  }
  for (const limit of limits.ofServer) if (limit.unit === 'bytes') enforce(limit, holders);

  function enforce(limit: Limit, measured: readonly MemoryHolder[]): void {
    const present = measured.filter(({ id }) => !gone.has(id));
    let excess = totalOf(present, 'bytes') - limits.toleratedBy(limit);
    if (excess <= 0) return;
    const end = (holder: MemoryHolder, reason: string): void => {
      // One that is too large all by itself will never fit, and that is its code's fault.
      holder.end(reason, holder.bytes > limit.most ? 'load' : 'limit');
      gone.add(holder.id);
      excess -= holder.bytes;
    };
    for (const holder of largestFirst(present.filter(({ isStopping }) => isStopping)))
      if (excess > 0) end(holder, `its memory was needed to stay within ${limit.name}`);

    const active = new Map(present.flatMap((holder) => (holder.isStopping ? [] : [[holder.id, holder]])));
    const idle = evictions.occupantsOf(limit).flatMap((occupant) => {
      const holder = 'resident' in occupant && isIdle(occupant) && active.get(occupant.resident.instance.id);
      return holder ? { ...occupant, id: holder.id, bytes: holder.bytes, holder } : [];
    });
    for (const { id } of idle) active.delete(id);
    // The busy ones that have to go in any case are chosen first, so that no idle one is stopped in vain.
    while (excess > totalOf(idle, 'bytes')) {
      const [largest] = largestOf(holdingsOf([...active.values()], 'bytes'));
      const [holder] = largestFirst(active.values()).filter(({ namespace }) => namespace === largest);
      if (!holder) break;
      active.delete(holder.id);
      end(holder, reasonFor(limit));
      evictions.noteLoss(holder);
    }
    for (const victim of leastRecentlyUsed(idle, 'bytes', excess)) {
      gone.add(victim.id);
      victim.holder.notify(`The idle instance is stopped, to stay within ${limit.name}.`);
      evictions.evict(victim, limit);
    }
  }
}

function reasonFor({ namespace, name }: Limit): string {
  return namespace === undefined
    ? `all instances together passed ${name}, and its tenant used the most`
    : `its tenant's instances together passed ${name}`;
}
