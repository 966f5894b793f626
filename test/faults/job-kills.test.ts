// Jobs on one server, which is killed or stopped while they run, or loses its PostgreSQL.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { onEachStore } from '../support/history.ts';
import {
  draining,
  killWhileJobsRun,
  stopStoreWhileJobsRun,
  terminateWhileJobsRun,
} from './support/job-faults.ts';
import { startJobSite } from './support/job-site.ts';
import { seed, sized } from './support/plan.ts';

const [jobs, kills] = [sized(10_000, 200), sized(20, 1)];

onEachStore((newDatabase, postgresql) => {
  test(`${jobs} jobs all succeed across ${kills} kills and a SIGTERM, and only those in flight run twice (seed ${seed})`, async () => {
    const site = await startJobSite({ ...draining, TENANTRY_DATABASE_URL: (await newDatabase()) ?? '' });
    await killWhileJobsRun(site, jobs, kills);
    await terminateWhileJobsRun(site, site.serving[0]);
  });

  if (!postgresql) return;

  test('no job is lost or runs twice when the store is away for longer than a lease', async () => {
    await stopStoreWhileJobsRun(
      await startJobSite({ TENANTRY_DATABASE_URL: await newDatabase() }),
      postgresql,
    );
  });

  test('a job whose start was committed with no answer loses no attempt to that', async () => {
    let cuts = 0;
    const relay = createServer((near) => {
      const far = connect(postgresql.port, postgresql.host);
      let startsJob = false;
      near.on('data', (bytes) => {
        startsJob ||= cuts === 0 && bytes.includes('"status":"RUNNING"');
        if (startsJob && bytes.includes('commit\0')) {
          cuts++;
          far
            .unpipe(near)
            .once('data', () => far.destroy())
            .resume();
        }
      });
      for (const socket of [near, far])
        socket.on('error', () => {}).on('close', () => [near.destroy(), far.destroy()]);
      near.pipe(far).pipe(near);
    }).listen(0, '127.0.0.1');
    await once(relay, 'listening');
    onTestFinished(() => void relay.close());
    const url = Object.assign(new URL(await newDatabase()), { port: relay.address().port });
    const site = await startJobSite({ TENANTRY_DATABASE_URL: url.href });

    await site.enqueue('once');
    const [{ attempts }] = await site.expectAllSucceeded();
    expect([cuts, attempts]).toMatchObject([1, [{ number: 1, status: 200 }]]);
  });
});
