// What is done to a site while its jobs run, and what must hold afterwards. It is the same for one server and for two.
import { setTimeout as pause } from 'node:timers/promises';
import { expect } from 'vitest';
import { leaseMs } from '../../../src/history/queue/rows.ts';
import type { BuiltServer } from '../../support/built-server.ts';
import type { Postgresql } from '../../support/postgresql.ts';
import { type JobSite, jobsAtOnce, patiently } from './job-site.ts';
import type { JobRun } from './job-witness.ts';
import { seededRandom, sized } from './plan.ts';
import { leads } from './replicas.ts';

const senders = 8;
/** Senders wait while this many jobs have yet to run, so that they are still sending at the last kill. */
const mostWaiting = 40;
const random = seededRandom();

/** Resolves when that many jobs are accepted. A tenth of them are asked for twice at once, and a tenth again later. */
async function makeJobs(
  { enqueue, accepted, witness }: JobSite,
  stem: string,
  count: number,
  allowed = () => count,
): Promise<void> {
  const choose = seededRandom();
  let made = 0;
  async function sender(): Promise<void> {
    while (made < count) {
      const [index, chance, earlier] = [made++, choose(), choose()];
      await expect
        .poll(() => index < allowed() && accepted.size - witness.runs.size < mostWaiting, {
          ...patiently,
          interval: 5,
        })
        .toBe(true);
      const again = chance < 0.1 ? [index] : chance < 0.2 ? [Math.floor(earlier * index)] : [];
      await Promise.all([index, ...again].map((number) => enqueue(`${stem}-${number}`)));
    }
  }
  await Promise.all(Array.from({ length: senders }, sender));
}

const lasted = (since: number, ms: number) =>
  expect.poll(() => performance.now() - since, { timeout: ms + 10_000 }).toBeGreaterThan(ms);

/**
 * Whether the server must have stored the run's outcome before it died. A server has read an answer by the time that
 * it accepts a job which was sent later, so the commit of the job after that one has the outcome too.
 */
function wasSettled({ receipts }: JobSite, { server, answeredAt }: JobRun): boolean {
  const acceptedAfter = (time?: number): number | undefined =>
    receipts.find((receipt) => receipt.server === server && receipt.sentAt > time)?.answeredAt;
  return acceptedAfter(acceptedAfter(answeredAt)) !== undefined;
}

/** `atLast` is called when no job is left but those that the test holds. */
export async function killWhileJobsRun(
  site: JobSite,
  jobs: number,
  kills: number,
  atLast?: () => Promise<void>,
): Promise<void> {
  const { witness, serving } = site;
  const before = witness.runs.size;
  const killedAt = new Map<BuiltServer, number>();
  let [leadersKilled, allowed] = [0, 0];
  async function killer(): Promise<void> {
    for (let kill = 0; kill < kills; kill++) {
      const due = ((kill + 0.2 + 0.6 * random()) * jobs) / (kills + 0.5);
      // Jobs go on during a restart and an election, but must not run out before the last kill.
      allowed = due;
      if (kill > 0) await site.add();
      await expect.poll(() => serving.length === 1 || serving.some(leads), patiently).toBe(true);
      // Leaders and followers take turns.
      const victim = serving.find((server) => leads(server) === (kill % 2 === 0)) ?? serving[0];
      // One run lasts until the kill, and the others go on.
      let isStruck = false;
      witness.during = (run) => {
        if (isStruck || witness.runs.size < before + due || run.server !== victim) return undefined;
        isStruck = true;
        return victim.ended;
      };
      allowed = jobs;
      await expect.poll(() => isStruck, { ...patiently, interval: 2 }).toBe(true);
      await pause(random() * 40);
      if (leads(victim)) leadersKilled++;
      killedAt.set(victim, performance.now());
      expect(await site.stop(victim, 'SIGKILL')).toBeNull();
    }
    await site.add();
  }
  await Promise.all([makeJobs(site, 'kills', jobs, () => allowed), killer()]);
  await expect.poll(() => site.count("key like 'own kills-%' and status <> 'SUCCEEDED'"), patiently).toBe(0);
  await atLast?.();
  await site.expectAllSucceeded();

  const repeats = site.repeated().flatMap((runs) => runs.slice(1).map((next, index) => [runs[index], next]));
  const takeUps = repeats.map(([cut, next]) => {
    // A call that a server sent just before its death may reach the witness after it.
    const diedAt = killedAt.get(cut.server) ?? [...killedAt.values()].findLast((at) => at < cut.startedAt);
    const facts = {
      serverWasKilled: !cut.server || killedAt.has(cut.server),
      wasSettled: wasSettled(site, cut),
      ranAgainBeforeTheKill: next.startedAt < diedAt,
      isNewAttempt: next.attempt > cut.attempt,
    };
    expect(facts, `${cut.key} ran again`).toEqual({
      serverWasKilled: true,
      wasSettled: false,
      ranAgainBeforeTheKill: false,
      isNewAttempt: true,
    });
    return { diedAt, ms: next.startedAt - diedAt };
  });
  const perKill = [...killedAt.values()].map((at) => takeUps.filter(({ diedAt }) => diedAt === at).length);
  const slowestTakeUpMs = Math.round(Math.max(...takeUps.map(({ ms }) => ms)));
  const runs = [...witness.runs.values()].flat();
  const runsByServer = site.all.map((server) => runs.filter((run) => run.server === server).length);
  console.log(
    JSON.stringify({ jobs, leadersKilled, ...site.counts, perKill, slowestTakeUpMs, runsByServer }),
  );
  expect(perKill.filter((count) => count < 1 || count > jobsAtOnce)).toEqual([]);
  expect(slowestTakeUpMs).toBeLessThan(30_000);
  expect(runsByServer.slice(0, -1)).not.toContain(0);
}

/** Each server has one job that outlasts the outage, one that ends during it, and a stream of others. */
export async function stopStoreWhileJobsRun(site: JobSite, postgresql: Postgresql): Promise<void> {
  const { serving, witness } = site;
  const holdOnEach = async (stem: string) => {
    const releases: Array<() => void> = [];
    for (const [index, server] of serving.entries())
      releases.push(await site.hold(`${stem}-${index}`, server));
    return () => releases.map((letGo) => letGo());
  };
  const [endLong, endShort] = [await holdOnEach('outlasts'), await holdOnEach('ends-meanwhile')];
  const [before, repeatedBefore, jobs] = [witness.runs.size, site.repeated(), sized(2000, 120)];
  const making = makeJobs(site, 'outage', jobs);
  await expect.poll(() => witness.runs.size, { interval: 5 }).toBeGreaterThan(before + jobs / 5);

  await postgresql.stop();
  const stoppedAt = performance.now();
  endShort();
  await lasted(stoppedAt, sized(3, 1) * leaseMs);
  await postgresql.start();
  await making;
  // Only a lease that is renewed can have its end in the future.
  await expect.poll(() => site.count(`status = 'RUNNING' and deadline < ${Date.now()}`)).toBe(0);
  endLong();
  await site.expectAllSucceeded();
  expect(site.repeated().length).toBe(repeatedBefore.length);
  expect(site.counts.refused).toBeGreaterThan(0);
}

/** The server is given a few seconds to stop. One job ends in that time, and one does not. */
export const draining = { TENANTRY_DRAIN_SECONDS: '3' };

export async function terminateWhileJobsRun(site: JobSite, server: BuiltServer): Promise<void> {
  const letGo = await site.hold('ends-in-time', server);
  await site.hold('too-long', server);
  const stopped = site.stop(server, 'SIGTERM');
  await expect.poll(() => server.stderr).toContain('"msg":"stopping"');
  letGo();
  expect(await stopped).toBe(0);
  // It has handed the job back, so nobody has to wait for its lease.
  expect(await site.count("key = 'own too-long' and body like '%The server stopped during%'")).toBe(1);
  if (site.serving.length === 0) await site.add();
  await site.expectAllSucceeded();
  expect(['ends-in-time', 'too-long'].map((key) => site.runsOf(key).length)).toEqual([1, 2]);
}

/** Resolves to what ends the job, once it has lasted for that many leases, and checks that it ran once. */
export async function startLongJob(site: JobSite, server: BuiltServer, leases: number) {
  const letGo = await site.hold('long', server);
  const since = performance.now();
  return async (): Promise<void> => {
    await lasted(since, leases * leaseMs);
    letGo();
    await site.idle();
    expect(site.runsOf('long').length).toBe(1);
  };
}
