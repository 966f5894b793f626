import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import { kinds } from '../cluster/kinds.ts';
import type { Namespace } from '../cluster/objects.ts';
import type { History } from '../history/index.ts';
import { dayMs, rowsPerStep } from '../history/pruning.ts';
import type { JobQueue } from '../history/queue/index.ts';
import { type Job, keptBytesOf } from '../history/queue/job.ts';
import {
  accountsAfter,
  accountsKeepingOver,
  holdingsOf,
  nextJobs,
  pastDeadline,
} from '../history/queue/queries.ts';
import { sleep } from '../lib/clock.ts';
import type { Basics, Module } from '../lib/index.ts';
import { KeyedQueue, type Outcome } from '../lib/keyed-queue.ts';
import { Refusal } from '../lib/refusal.ts';
import { tenancyOf } from '../tenants/facts.ts';
import type { JobService } from './job-service.ts';

export interface CleanUpDeps {
  readonly cluster: Pick<CachedCluster, 'get'>;
  readonly caches: Pick<Caches, 'functions' | 'namespaces'>;
  readonly history: History;
  readonly queue: JobQueue;
  readonly jobs: JobService;
  readonly kept: { readonly days: number; readonly bytesPerTenant: number };
}

const roundMs = 30_000;
/** A look at every tenant finds what went while no leader watched, or just as a job was being stored. */
const roundsPerCensus = 20;
const finished = ['SUCCEEDED', 'CANCELLED', 'DEAD'] as const;

/** Cancels the jobs of deleted functions, deletes those of purged tenants, and forgets old ones. */
export class CleanUp implements Module {
  readonly #basics: Basics;
  readonly #deps: CleanUpDeps;

  constructor(basics: Basics, deps: CleanUpDeps) {
    this.#basics = basics;
    this.#deps = deps;
  }

  async lead(term: AbortSignal): Promise<void> {
    const [{ clock, log }, { caches }] = [this.#basics, this.#deps];
    const work = (tenancy: string): Promise<Outcome> => this.#review(tenancy, term);
    const reviews = new KeyedQueue(this.#basics, {
      name: 'jobs of what is gone',
      concurrency: 1,
      until: term,
      work,
    });
    caches.namespaces.onChange(({ current, previous }) => {
      if (previous && (!current || tenancyOf(current) !== tenancyOf(previous)))
        reviews.add(tenancyOf(previous));
    }, term);
    caches.functions.onChange(({ object, current, previous }) => {
      const namespace = caches.namespaces.get('', object.metadata.namespace);
      if (namespace && previous && previous.metadata.uid !== current?.metadata.uid)
        reviews.add(tenancyOf(namespace));
    }, term);
    for (let round = 0; !term.aborted; await sleep(clock, roundMs, term)) {
      try {
        if (round % roundsPerCensus === 0)
          for (const tenancy of await this.#tenancies()) reviews.add(tenancy);
        await this.#prune(term);
        round++;
      } catch (err) {
        if (!(err instanceof Refusal)) log.error({ err }, 'pruning jobs failed');
      }
    }
  }

  async #tenancies(): Promise<string[]> {
    const all: string[] = [];
    for (let after: string | undefined = ''; after !== undefined; ) {
      const from: string = after;
      const rows = await this.#deps.history.transaction((sql) => accountsAfter(sql, from, rowsPerStep));
      all.push(...rows.map(({ tenancy }) => tenancy));
      after = rows[rowsPerStep - 1]?.tenancy;
    }
    return all;
  }

  /** Another replica's watch may be ahead of this one's, so only the Cluster itself can say that something is gone. */
  async #review(tenancy: string, signal: AbortSignal): Promise<Outcome> {
    const { cluster, caches, history, queue, jobs } = this.#deps;
    const holdings = await history.readStored((sql) => holdingsOf(sql, tenancy));
    if (!holdings) return undefined;
    const { tenant, lanes } = holdings;
    const isIts = (namespace: Namespace | undefined): boolean =>
      namespace !== undefined && tenancyOf(namespace) === tenancy;
    if (
      !isIts(caches.namespaces.get('', tenant)) &&
      !isIts(await cluster.get(kinds.namespace, { name: tenant }, { signal }))
    ) {
      await jobs.cancelAll({ tenancy }, 'Its tenant was purged.');
      for (const status of finished)
        await queue.removeAll(signal, (edit) => nextJobs(edit, { tenancy }, status, '', rowsPerStep));
      return undefined;
    }
    for (const { function_name: name, function_uid: uid } of lanes) {
      if (caches.functions.get(tenant, name)?.metadata.uid === uid) continue;
      if ((await cluster.get(kinds.function, { namespace: tenant, name }, { signal }))?.metadata.uid === uid)
        continue;
      await jobs.cancelAll(
        { tenancy, functionName: name },
        'Its function was deleted.',
        (job) => job.functionUid === uid,
      );
    }
    return undefined;
  }

  async #prune(term: AbortSignal): Promise<void> {
    const { history, queue, kept } = this.#deps;
    for (const status of finished)
      await queue.removeAll(term, (edit) =>
        pastDeadline(edit, status, edit.now - kept.days * dayMs, rowsPerStep),
      );
    const over = await history.transaction((sql) => accountsKeepingOver(sql, kept.bytesPerTenant));
    for (const { tenancy, kept_bytes } of over) {
      let excess = kept_bytes - kept.bytesPerTenant;
      await queue.removeAll(term, async (edit) => {
        const oldest: Job[] = [];
        for (const status of ['SUCCEEDED', 'CANCELLED'] as const)
          oldest.push(...(await nextJobs(edit, { tenancy }, status, '', rowsPerStep)));
        const going: Job[] = [];
        for (const job of oldest.sort((a, b) => (a.id < b.id ? -1 : 1)).slice(0, rowsPerStep)) {
          if (excess > 0) going.push(job);
          excess -= keptBytesOf(job);
        }
        return going;
      });
    }
  }
}
