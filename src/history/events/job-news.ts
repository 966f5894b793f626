import type { Job } from '../queue/job.ts';
import { jobIn } from '../queue/rows.ts';
import { EventReader } from './event-rows.ts';

/** The queue writes these rows itself, in each job's own transaction. */
export const jobEventRows = new EventReader<Job>({
  name: 'jobs',
  decode: (body) => jobIn({ body }),
});
