// Jobs on two built servers that share a PostgreSQL. The cases share them and their one pod, which saves CI time.
import { test } from 'vitest';
import { suiteNeeding } from '../../support/needs.ts';
import { postgresqlNeeds, replicaSettings, sharedPostgresql } from '../../support/postgresql.ts';
import {
  draining,
  killWhileJobsRun,
  startLongJob,
  stopStoreWhileJobsRun,
  terminateWhileJobsRun,
} from '../support/job-faults.ts';
import { startJobSite } from '../support/job-site.ts';
import { seed, sized } from '../support/plan.ts';
import { leads } from '../support/replicas.ts';

const [jobs, kills] = [sized(10_000, 200), sized(20, 1)];

suiteNeeding('jobs on replicas', postgresqlNeeds, () => {
  const postgresql = sharedPostgresql();

  test(`${jobs} jobs all succeed across ${kills} kills, an outage of the store and a SIGTERM (seed ${seed})`, {
    timeout: sized(1_200_000, 240_000),
  }, async () => {
    const site = await startJobSite({ ...draining, ...(await replicaSettings(postgresql)) }, 2);
    const follower = site.serving.find((server) => !leads(server));
    // The first kill is the leader's. With no other, this job goes on until the leader's leases have ended.
    const endLongJob = await startLongJob(site, follower, sized(4, 1));
    if (kills > 1) await endLongJob();
    await killWhileJobsRun(site, jobs, kills, endLongJob);
    await stopStoreWhileJobsRun(site, postgresql);
    await terminateWhileJobsRun(site, site.serving.find(leads));
    // A server that still ran would retire the tenant as the test clears it away.
    await site.stop(site.serving[0], 'SIGTERM');
  });
});
