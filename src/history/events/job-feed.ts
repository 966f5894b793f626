import type { Basics } from '../../lib/index.ts';
import type { History } from '../index.ts';
import type { JobQueue } from '../queue/index.ts';
import type { Job } from '../queue/job.ts';
import { type JobSearch, pageOfRows } from '../queue/queries.ts';
import { jobIn } from '../queue/rows.ts';
import type { Read } from '../tables.ts';
import type { Step } from './event-log.ts';
import type { StreamDeps } from './event-stream.ts';
import { jobEventRows } from './job-news.ts';
import { StoredFeed, type StoredFollower } from './stored-feed.ts';

export interface JobEvent {
  readonly kind: Job['status'];
  readonly at: number;
  readonly job: Job;
}

export type JobStep = Step<Job, JobEvent>;

export interface JobFollower extends StoredFollower<Job> {
  /** Where its snapshot is to be found: in one job, or among the unfinished ones. Without either it is empty. */
  readonly snapshot: () => { readonly id: string } | Omit<JobSearch, 'statuses'> | undefined;
}

export interface JobFeedDeps extends Pick<StreamDeps, 'installation'> {
  readonly history: History;
  readonly queue: Pick<JobQueue, 'onChanges'>;
}

const rowsPerRead = 200;

export class JobFeed extends StoredFeed<Job, JobEvent, JobFollower> {
  constructor(basics: Basics, { history, installation, queue }: JobFeedDeps) {
    super(basics, {
      name: 'jobs',
      history,
      installation,
      rows: jobEventRows,
      onStored: (listener, until) => queue.onChanges(listener, until),
      changeOf: (job, at) => ({ kind: job.status, at, job }),
      async *snapshot({ snapshot }, position, read) {
        for await (const row of rowsOf(snapshot(), read)) if (row.position <= position) yield jobIn(row);
      },
    });
  }
}

async function* rowsOf(
  where: ReturnType<JobFollower['snapshot']>,
  read: Read,
): AsyncGenerator<{ position: number; body: string }> {
  if (!where) return;
  if ('id' in where)
    return yield* await read((sql) =>
      sql.selectFrom('jobs').select(['position', 'body']).where('id', '=', where.id).execute(),
    );
  // Tenant by tenant, since no index has the unfinished jobs of all in order.
  const tenancies =
    where.tenancy === undefined
      ? await read((sql) => sql.selectFrom('job_lanes').select('tenancy').distinct().execute())
      : [where];
  for (const { tenancy } of tenancies) {
    const filter = { ...where, tenancy, statuses: ['QUEUED', 'RUNNING'] } as const;
    let before: string | undefined;
    do {
      const rows = await read((sql) => pageOfRows(sql, filter, before, rowsPerRead));
      yield* rows;
      before = rows[rowsPerRead - 1]?.id;
    } while (before !== undefined);
  }
}
