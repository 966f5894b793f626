// A job is a call that is stored, and tried until it ends. Any replica may run one, under a lease that it renews.
//
// A job that has been accepted is never lost: it succeeds, is cancelled, or is kept as dead with the reason. It runs
// twice only if a server stopped, or lost the store, during an attempt. Only the function's own failures use up
// attempts. No credential is stored with a job, and nothing of a deleted function reaches a new one of its name.
import type { Invoker } from '../calls/index.ts';
import type { CachedCluster } from '../cluster/cached-cluster.ts';
import type { Caches } from '../cluster/caches.ts';
import type { History } from '../history/index.ts';
import { JobQueue } from '../history/queue/index.ts';
import type { Basics, Feature } from '../lib/index.ts';
import type { RecordStore } from '../tenants/record-store.ts';
import { CleanUp, type CleanUpDeps } from './clean-up.ts';
import { JobService, type JobServiceDeps } from './job-service.ts';
import { Targets } from './targets.ts';
import { Worker, type WorkerDeps } from './worker.ts';

export interface JobsDeps
  extends Pick<WorkerDeps, 'executor' | 'meters' | 'atOnce' | 'isAlone' | 'stopping'>,
    Pick<JobServiceDeps, 'perTenant' | 'adminToken'>,
    Pick<CleanUpDeps, 'kept'> {
  readonly cluster: CachedCluster;
  readonly caches: Caches;
  readonly records: Pick<RecordStore, 'get'>;
  readonly history: History;
  readonly invoker: Invoker;
}

export interface JobServices {
  readonly jobs: JobService;
  readonly jobQueue: JobQueue;
}

export interface Jobs extends Feature<JobServices> {
  /** Resolves when no job runs on this replica. */
  idle(): Promise<void>;
}

export function createJobs(basics: Basics, deps: JobsDeps): Jobs {
  const { cluster, caches, history, invoker, executor, atOnce, isAlone, stopping, perTenant, kept } = deps;
  const { meters } = deps;
  const queue = new JobQueue(basics, history);
  const targets = new Targets(deps.records, caches);
  const jobs = new JobService({
    clock: basics.clock,
    history,
    queue,
    targets,
    executor,
    meters,
    perTenant,
    adminToken: deps.adminToken,
  });
  const worker = new Worker(basics, { queue, targets, invoker, executor, meters, atOnce, isAlone, stopping });
  return {
    services: { jobs, jobQueue: queue },
    modules: [worker, new CleanUp(basics, { cluster, caches, history, queue, jobs, kept })],
    idle: () => worker.idle(),
  };
}
