import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { TimeTrigger } from '../cluster/fission.ts';
import { kinds } from '../cluster/kinds.ts';
import type { Namespace } from '../cluster/objects.ts';
import type { History } from '../history/index.ts';
import {
  accountsOfTenant,
  eraseSome,
  idOf,
  type ScheduleAccount,
  tenantsWithAccounts,
} from '../history/ledgers/slots.ts';
import { inSteps } from '../history/pruning.ts';
import type { JobQueue } from '../history/queue/index.ts';
import { jobsOfSeries } from '../history/queue/queries.ts';
import { inChunks } from '../history/tables.ts';
import { every } from '../lib/clock.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import { tenancyOf } from '../tenants/facts.ts';
import { seriesOf, withdraw } from './slot-jobs.ts';

export interface CleanUpDeps {
  readonly cluster: Pick<CachedCluster, 'get' | 'list'>;
  readonly caches: Pick<Caches, 'namespaces' | 'timeTriggers'>;
  readonly history: History;
  readonly jobQueue: JobQueue;
}

/** A look at every tenant finds what went while no leader watched. */
const censusMs = 600_000;
/** No tenant has this name. */
const census = '*';

/** Withdraws the jobs of deleted schedules, and erases the ledger of those and of purged tenants. */
export function scheduleCleanUp(basics: Basics, { cluster, caches, history, jobQueue }: CleanUpDeps): Module {
  async function review(tenant: string, signal: AbortSignal): Promise<Outcome> {
    // Behind any transaction that is still settling what has just gone.
    const accounts = await jobQueue.edit(({ sql }) => accountsOfTenant(sql, tenant));
    const suspects = without(accounts, caches.namespaces.get('', tenant), caches.timeTriggers.in(tenant));
    if (suspects.length === 0) return undefined;
    // Another replica's watch may be ahead of this one's, so only the Cluster itself can say that something is gone.
    const namespace = await cluster.get(kinds.namespace, { name: tenant }, { signal });
    const listing = namespace && (await cluster.list(kinds.timeTrigger, { namespace: tenant }, { signal }));
    await inChunks(without(suspects, namespace, listing?.items ?? []), async (gone) => {
      await jobQueue.edit(async (edit) => {
        for (const job of await jobsOfSeries(
          edit,
          gone.map(({ tenancy, name }) => seriesOf(tenancy, name)),
        ))
          if (gone.some(({ uid }) => uid === job.schedule?.uid))
            await withdraw(edit, job, 'Its schedule was deleted.');
      });
      await inSteps(history, signal, (sql) => eraseSome(sql, gone));
    });
    return undefined;
  }

  return {
    lead(term) {
      async function work(key: string): Promise<Outcome> {
        if (key !== census) return review(key, term);
        for (const tenant of await history.readStored(tenantsWithAccounts)) reviews.add(tenant);
        return undefined;
      }
      const reviews = new KeyedQueue(basics, {
        name: 'slots of what is gone',
        concurrency: 2,
        until: term,
        work,
      });
      caches.timeTriggers.onChange(({ current, previous }) => {
        if (previous && previous.metadata.uid !== current?.metadata.uid)
          reviews.add(previous.metadata.namespace);
      }, term);
      caches.namespaces.onChange(({ current, previous }) => {
        if (previous && current && tenancyOf(current) !== tenancyOf(previous))
          reviews.add(current.metadata.name);
      }, term);
      reviews.add(census);
      every(basics.clock, censusMs, term, () => reviews.add(census));
    },
  };
}

function without(
  accounts: readonly ScheduleAccount[],
  namespace: Namespace | undefined,
  triggers: readonly TimeTrigger[],
): ScheduleAccount[] {
  const tenancy = namespace ? tenancyOf(namespace) : '';
  const existing = new Set(triggers.map(({ metadata: { uid } }) => idOf({ tenancy, uid })));
  return accounts.filter((account) => !existing.has(idOf(account)));
}
