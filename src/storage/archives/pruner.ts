import type { Package } from '../../cluster/fission.ts';
import type { Cluster } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import { sleep } from '../../lib/clock.ts';
import { messageOf } from '../../lib/errors.ts';
import { type Basics, leads } from '../../lib/index.ts';
import { type ArchiveKey, type ArchiveStore, archiveIdsIn } from './archive-store.ts';

export interface PrunerDeps {
  readonly store: ArchiveStore;
  readonly cluster: Pick<Cluster, 'list'>;
  readonly intervalMs: number;
  /** How long an archive may wait for the Package that will refer to it. */
  readonly graceMs: number;
}

/** Removes, at each interval, the old archives that no Package refers to. Resolves when the server stops. */
export async function keepPruning(basics: Basics, deps: PrunerDeps): Promise<void> {
  const { clock, log, signal } = basics;
  for (;;) {
    await sleep(clock, deps.intervalMs, signal);
    if (signal.aborted) return;
    if (!leads(basics)) continue;
    await prune(basics, deps).catch((error: unknown) => {
      if (!signal.aborted) log.warn({ error: messageOf(error) }, 'cannot prune archives');
    });
  }
}

async function prune({ clock, log, signal }: Basics, { store, cluster, graceMs }: PrunerDeps): Promise<void> {
  const oldest = clock.now() - graceMs;
  const old: ArchiveKey[] = [];
  for await (const { key, storedAt } of store.list()) if (storedAt <= oldest) old.push(key);
  if (old.length === 0) return;

  // A cache may be behind, and what it lacks would look unused.
  const { items } = await cluster.list(kinds.package, {}, { signal });
  const inUse = new Set(items.flatMap(idsNamedBy));
  for (const key of old.filter(({ id }) => !inUse.has(id))) {
    signal.throwIfAborted();
    await store.delete(key);
    log.info(key, 'pruned an archive');
  }
}

/** An id counts wherever it is in a URL, so no change of host, path or signature costs anyone their code. */
export function idsNamedBy({ spec }: Package): string[] {
  return [spec.source, spec.deployment].flatMap((archive) => archiveIdsIn(archive?.url ?? ''));
}
