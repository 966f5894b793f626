import { clientGroup } from './client.ts';
import { addEnqueue, addJobChanges } from './job-changes.ts';
import { addJobReads } from './job-reads.ts';
import { addJobWaits } from './job-waits.ts';

export const jobCommands = clientGroup((group) => {
  for (const add of [addEnqueue, addJobReads, addJobWaits, addJobChanges]) add(group);
});
