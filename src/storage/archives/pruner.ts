import type { Package } from '../../cluster/fission.ts';
import type { Cluster } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import { sleep } from '../../lib/clock.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Basics, Module } from '../../lib/index.ts';
import { type ArchiveKey, type ArchiveStore, archiveIdsIn } from './archive-store.ts';

export interface PrunerDeps {
  readonly store: ArchiveStore;
  readonly cluster: Pick<Cluster, 'list'>;
  readonly intervalMs: number;
  /** How long an archive may wait for the Package that will refer to it. */
  readonly graceMs: number;
}

/** Removes, at each interval, the old archives that no Package refers to. */
export function archivePruner(basics: Basics, deps: PrunerDeps): Module {
  return {
    async lead(term) {
      for (;;) {
        await sleep(basics.clock, deps.intervalMs, term);
        if (term.aborted) return;
        await prune(basics, deps, term).catch((error: unknown) => {
          if (!term.aborted) basics.log.warn({ error: messageOf(error) }, 'cannot prune archives');
        });
      }
    },
  };
}

async function prune(
  { clock, log }: Basics,
  { store, cluster, graceMs }: PrunerDeps,
  signal: AbortSignal,
): Promise<void> {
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

/** An id counts wherever it is in the spec, so no change of host or signature, and no new field, costs anyone their code. */
export function idsNamedBy({ spec }: Package): string[] {
  return archiveIdsIn(
    JSON.stringify(spec, (field, value: unknown) => (field === 'literal' ? undefined : value)),
  );
}
