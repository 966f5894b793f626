import * as types from '../types.ts';
import type { Section } from './section.ts';

export const jobs = {
  jobsPerTenant: {
    type: types.wholeNumber(1, 1_000_000_000),
    default: '200000',
    help: 'The most jobs that one tenant may have queued or running.',
  },
  jobBytesPerTenant: {
    type: types.wholeNumber(2 ** 14, 2 ** 42),
    default: '268435456',
    help: "The most that the requests of one tenant's queued, running and dead jobs may hold. A request counts as its size and 500 bytes.",
  },
  jobsAtOnce: {
    type: types.wholeNumber(1, 1_000_000),
    default: '1000',
    help: 'The most jobs that one replica runs at once. A job counts once for each 128 KB of its request.',
  },
  jobsAtOncePerTenant: {
    type: types.wholeNumber(1, 1_000_000),
    default: '250',
    help: "The most of one tenant's jobs that run at once on all replicas, counted in the same way. They never take more than half of its limit on concurrent calls.",
  },
  jobRetentionDays: {
    type: types.days,
    default: '14',
    help: 'How long a job is kept after it has ended.',
  },
  finishedJobBytesPerTenant: {
    type: types.wholeNumber(2 ** 14, 2 ** 42),
    default: '1073741824',
    help: "The most that one tenant's succeeded and cancelled jobs may hold, beyond which the oldest go early. Each counts as its kept answer and 500 bytes.",
  },
} satisfies Section;
