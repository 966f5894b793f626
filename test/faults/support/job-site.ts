// Built servers on one store, a function whose runs are witnessed, and a client that makes jobs for it.
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Agent, request } from 'undici';
import { expect, onTestFinished } from 'vitest';
import { engineFor } from '../../../src/history/index.ts';
import type { Job } from '../../../src/history/queue/job.ts';
import { uniqueName } from '../../support/backend.ts';
import { type BuiltServer, startBuiltServer } from '../../support/built-server.ts';
import { type JobRun, startJobWitness } from './job-witness.ts';
import { seededRandom } from './plan.ts';

/** The most jobs that one server runs at once. The function has room for those of several, so all get some. */
export const jobsAtOnce = 8;
export const patiently = { timeout: 120_000, interval: 100 };

export type JobSite = Awaited<ReturnType<typeof startJobSite>>;

export async function startJobSite(given: Record<string, string>, replicas = 1) {
  const [serving, all]: BuiltServer[][] = [[], []];
  const random = seededRandom();
  const settings = { TENANTRY_WARM_HOSTS: '0', TENANTRY_JOBS_AT_ONCE: String(jobsAtOnce), ...given };
  async function add(): Promise<void> {
    // A lone server's successor gets its folder and its ports.
    const server = await startBuiltServer((replicas === 1 && all[0]?.settings) || settings);
    for (const list of [serving, all]) list.push(server);
  }
  async function stop(server: BuiltServer, signal: NodeJS.Signals): Promise<number | null> {
    server.child.kill(signal);
    const code = await server.ended;
    serving.splice(serving.indexOf(server), 1);
    return code;
  }
  while (serving.length < replicas) await add();

  const witness = await startJobWitness(serving);
  const { name: namespace } = await serving[0].admin.onboard(uniqueName('jobs'));
  const { url } = await serving[0].admin.deploy({
    namespace,
    name: 'work',
    code: witness.code,
    public: false,
    methods: ['POST'],
    maxInstances: 1,
    requestsPerInstance: 200,
    timeoutSeconds: 900,
  });
  const { TENANTRY_DATABASE_URL, TENANTRY_DATA_DIR } = all[0].settings;
  const store = await engineFor(TENANTRY_DATABASE_URL, join(TENANTRY_DATA_DIR, 'history.db'));
  const dispatcher = new Agent();
  onTestFinished(async () => void (await Promise.all([store.close(), dispatcher.destroy()])));

  /** By key, every id that a server has answered with. */
  const accepted = new Map<string, Set<string>>();
  const receipts: Array<{ server: BuiltServer; sentAt: number; answeredAt: number }> = [];
  const counts = { unanswered: 0, refused: 0 };

  /** Tells whether the job was accepted. */
  async function send(key: string, server: BuiltServer): Promise<boolean> {
    const sentAt = performance.now();
    const isRepeat = accepted.has(key);
    const answer = await request(new URL(new URL(url).pathname, server.admin.url), {
      dispatcher,
      method: 'POST',
      headers: {
        ...server.admin.headers,
        'content-type': 'application/json',
        'x-fission-invoke-mode': 'async',
        'x-fission-dedup-key': key,
      },
      body: JSON.stringify({ key }),
    })
      .then(async ({ statusCode, body }) => ({ statusCode, text: await body.text() }))
      .catch((error) => (server.child.killed ? undefined : Promise.reject(error)));
    if (answer?.statusCode !== 202) {
      expect(answer?.statusCode, answer?.text).toBeOneOf([undefined, 503]);
      counts[answer ? 'refused' : 'unanswered']++;
      return false;
    }
    accepted.set(key, (accepted.get(key) ?? new Set<string>()).add(JSON.parse(answer.text).invocationId));
    if (!isRepeat) receipts.push({ server, sentAt, answeredAt: performance.now() });
    return true;
  }

  /** Asks again, with the same key, until some server has accepted it. */
  async function enqueue(key: string, to?: BuiltServer): Promise<void> {
    for (const giveUpAt = performance.now() + patiently.timeout; ; await pause(50)) {
      const alive = serving.filter(({ child }) => !child.killed);
      const server = to ?? alive[Math.floor(random() * alive.length)];
      if (server && (await send(key, server))) return;
      expect(performance.now(), `the job ${key} is accepted`).toBeLessThan(giveUpAt);
    }
  }

  /** Makes a job whose first run is on this server, and lasts until it is let go. */
  async function hold(key: string, server: BuiltServer): Promise<() => void> {
    let letGo: () => void;
    witness.holds.set(key, new Promise((resolve) => (letGo = resolve)));
    await enqueue(key, server);
    await expect.poll(() => runsOf(key).length, patiently).toBe(1);
    expect(all.indexOf(runsOf(key)[0].server), 'the server that runs it').toBe(all.indexOf(server));
    return letGo;
  }

  const runsOf = (key: string): JobRun[] => witness.runs.get([...accepted.get(key)][0]) ?? [];
  const count = async (where: string): Promise<number> =>
    (await store.read(`select count(*) as count from jobs where ${where}`))[0].count;
  const idle = () => expect.poll(() => count("status in ('QUEUED', 'RUNNING')"), patiently).toBe(0);

  /** Each key has made one job, which has run and succeeded, and there is no other. Resolves to the jobs. */
  async function expectAllSucceeded(): Promise<Job[]> {
    await idle();
    const jobs: Job[] = (await store.read('select body from jobs')).map(({ body }) => JSON.parse(body));
    const wanted = [...accepted].map(([key, ids]) => `${key} ${[...ids]} SUCCEEDED`).sort();
    expect(jobs.map(({ key, id, status }) => `${key} ${id} ${status}`).sort()).toEqual(wanted);
    const witnessed = [...witness.runs].map(
      ([id, runs]) => `${[...new Set(runs.map(({ key }) => key))]} ${id}`,
    );
    expect(witnessed.map((each) => `${each} SUCCEEDED`).sort()).toEqual(wanted);
    // No fault here is the function's, and each run is among the attempts that users see.
    const isAmiss = ({ id, failures, attempts }: Job): boolean =>
      failures > 0 ||
      witness.runs.get(id).some((run) => !attempts.some(({ number }) => number === run.attempt));
    expect(jobs.filter(isAmiss)).toEqual([]);
    expect(await store.read('select unfinished, running, request_bytes from job_accounts')).toEqual([
      { unfinished: 0, running: 0, request_bytes: 0 },
    ]);
    for (const { stderr } of all) expect(stderr.match(/.*"level":"error".*/g)).toBeNull();
    return jobs;
  }

  const repeated = (): JobRun[][] => [...witness.runs.values()].filter((runs) => runs.length > 1);
  return {
    ...{ serving, all, add, stop, witness, accepted, receipts, counts },
    ...{ enqueue, hold, runsOf, count, idle, expectAllSucceeded, repeated },
  };
}
