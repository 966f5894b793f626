// What a job costs beside a bare queue and in a full store, and what a long queue costs another tenant.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { engineFor } from '../../src/history/index.ts';
import { firstKeyAt } from '../../src/history/keys.ts';
import { migrate } from '../../src/history/migrations.ts';
import { slowestWhile } from './kit/paced-calls.ts';
import { afterCase, scratchFolder } from './kit/programs.ts';
import { type Bench, bound, compare, interleaved, repeated, timed } from './kit/report.ts';
import { adminToken, hello, startServer, until } from './kit/server.ts';
import { fill, startStores } from './kit/stores.ts';
import { type Sample, startBareQueue } from './peers/bare-queue.ts';

const atOnce = 32;
const headers = { authorization: `Bearer ${adminToken}`, 'x-fission-invoke-mode': 'async' };

type Site = Awaited<ReturnType<typeof startSite>>;

async function startSite(databaseUrl: string | undefined, more = {}) {
  const settings = {
    TENANTRY_DATA_DIR: scratchFolder(),
    TENANTRY_DATABASE_URL: databaseUrl ?? '',
    TENANTRY_MAX_EVENTS: '10000000',
    ...more,
  };
  const server = await startServer(settings);
  const store = await engineFor(databaseUrl, join(settings.TENANTRY_DATA_DIR, 'history.db'));
  afterCase(() => store.close());
  const one = async (query: string) => (await store.read(query))[0];

  /** Resolves to what makes a job for the new tenant's function. Jobs get half of the calls that its instance takes. */
  async function addTenant(tenant: string, code = hello) {
    await server.api.onboard([tenant]);
    const limits = { maxInstances: 1, requestsPerInstance: 2 * atOnce, timeoutSeconds: 900 };
    await server.api.deploy(tenant, 'work', { code, public: false, ...limits });
    return async (): Promise<string> =>
      JSON.parse(await server.api.text(`/fn/${tenant}/work`, { headers })).invocationId;
  }
  const unfinished = async (tenant: string): Promise<number> =>
    (await one(`select unfinished from job_accounts where tenant = '${tenant}'`)).unfinished;
  return { ...server, store, one, addTenant, unfinished };
}

/** Resolves to what makes so many jobs, and waits until all have ended. */
async function jobRunner({ addTenant, unfinished }: Site) {
  const enqueue = await addTenant('acme');
  return async (count: number): Promise<void> => {
    await repeated(count, atOnce, enqueue);
    await until(async () => (await unfinished('acme')) === 0);
  };
}

/** The first job waits for its instance, which is when its request can be read. */
async function sampleOf({ one }: Site, run: (count: number) => Promise<void>): Promise<Sample> {
  let request: Sample['request'];
  const isRead = async () => (request = await one('select * from job_requests'));
  await Promise.all([run(1), until(isRead, 1)]);
  return { request, job: await one('select * from jobs'), answer: await one('select * from job_answers') };
}

/** Copies of the site's one job, of the same function, each with a key, an answer and its events. */
async function addFinished(site: Site, { job, answer }: Sample, count: number): Promise<void> {
  const { store } = site;
  const events = await store.read("select * from events where stream = 'jobs' order by position");
  const id = `'${firstKeyAt(Date.now() - 3_600_000)}' || (10000000000000000 + n)`;
  const copyOf = (body: string) => `replace('${body}', '${job.id}', ${id})`;
  const { head } = await site.one("select head from streams where name = 'jobs'");
  const ofFunction = `'${job.tenancy}', '${job.function_name}', '${job.function_uid}'`;
  const rest = `'SUCCEEDED', null, ${job.deadline} - ${count} + n, 'own ' || n, null, ${head} + n, ${copyOf(job.body)}`;
  await fill(store, 'jobs', `${id}, ${ofFunction}, ${rest}`, count);
  await fill(store, 'job_answers', `${id}, '${answer.head}', '${answer.body}'`, count);
  for (const [index, { mark, at, tenant, body }] of events.entries())
    await fill(
      store,
      'events',
      `'jobs', ${head + index * count} + n, ${mark}, ${at}, '${tenant}', ${copyOf(body)}`,
      count,
    );
  await store.transaction(async (run) => {
    await run(`update streams set head = head + ${events.length * count} where name = 'jobs'`);
    await run(`update job_accounts set kept_bytes = kept_bytes * ${count + 1}`);
  });
}

async function rates(store: string, newDatabase: () => Promise<string | undefined>, { quick }: Bench) {
  const [finished, count, rounds] = quick ? [100_000, 50 * atOnce, 3] : [1_000_000, 100 * atOnce, 11];
  const sites = [await startSite(await newDatabase()), await startSite(await newDatabase())];
  const [onEmpty, onFull] = [await jobRunner(sites[0]), await jobRunner(sites[1])];
  const sample = await sampleOf(sites[1], onFull);
  await addFinished(sites[1], sample, finished);

  const [url, path] = [await newDatabase(), join(scratchFolder(), 'bare.db')];
  const engine = await engineFor(url, path);
  await engine.transaction((run) => migrate(engine, run, { installation: 'bare', now: 0 }));
  await engine.close();
  const bare = await startBareQueue(url, path, sample, atOnce);

  const sides = [onEmpty, onFull, () => bare(count, 1), () => bare(count, atOnce)].map(
    (run) => async () => (1000 * (await timed(() => run(count)))) / count,
  );
  await interleaved(quick ? 1 : 3, ...sides);
  const [empty, full, oneByOne, inBatches] = await interleaved(rounds, ...sides);
  compare(`A job on ${store}`, 'µs', [empty, oneByOne], 'a bare loop', 2);
  compare('The same', 'µs', [empty, inBatches], `a bare loop, ${atOnce} jobs to a commit`);
  compare(
    `A job on ${store}, with ${finished.toLocaleString('en')} finished`,
    'µs',
    [full, empty],
    'with none',
    1.2,
  );

  const { api, router } = sites[1];
  await api.onboard(['other']);
  await api.deploy('other', 'hello');
  const call = () => router.hello('/other/hello');
  await repeated(2000, 1, call);
  const quiet = () => new Promise((done) => setTimeout(done, 2000));
  const works = [() => onFull(count), quiet].map((work) => () => slowestWhile(call, work));
  compare(
    `The slowest direct call while jobs run on ${store}`,
    'ms',
    await interleaved(quick ? 2 : 5, ...works),
    'when quiet',
  );
  for (const { one, program } of sites) {
    assert.equal(await one("select id from jobs where status <> 'SUCCEEDED'"), undefined);
    await program.stop();
  }
}

/** Its jobs wait until it is called with `?open`, and then take 50 ms each. */
const gated = `let open;
  const opened = new Promise((resolve) => (open = resolve));
  module.exports = async ({ request }) => {
    if ('open' in request.query) open();
    await opened;
    await new Promise((resolve) => setTimeout(resolve, 50));
    return { status: 200, body: 'hello' };
  };`;

/** The busy tenant has every place of the server, so the other's job starts only by taking a turn. */
async function turns(store: string, databaseUrl: string | undefined, { quick }: Bench) {
  const [waiting, tries] = [quick ? 10_000 : 100_000, 20];
  const site = await startSite(databaseUrl, { TENANTRY_JOBS_AT_ONCE: String(atOnce) });
  const [ofBusy, ofOther] = [await site.addTenant('busy', gated), await site.addTenant('other')];
  await repeated(waiting + 5000, atOnce, ofBusy);
  await site.api.text('/fn/busy/work?open', { headers: { authorization: headers.authorization } });
  const [overtakers, waits]: number[][] = [[], []];
  while (overtakers.length < tries) {
    const { head } = await site.one("select head from streams where name = 'jobs'");
    const id = await ofOther();
    await until(async () => (await site.unfinished('other')) === 0);
    const rows = await site.store.read(
      `select body from events where stream = 'jobs' and position > ${head} order by position`,
    );
    const changes = rows.map(({ body }) => JSON.parse(body));
    const [queued, started] = ['QUEUED', 'RUNNING'].map((status) =>
      changes.findIndex((job) => job.id === id && job.status === status),
    );
    overtakers.push(changes.slice(queued, started).filter(({ status }) => status === 'RUNNING').length);
    waits.push(changes[started].attempts[0].startedAt - changes[started].createdAt);
  }
  assert.ok((await site.unfinished('busy')) >= waiting);
  const behind = `${waiting.toLocaleString('en')} of another tenant's on ${store}`;
  bound(`The most jobs that start before one behind ${behind}`, 'jobs', [Math.max(...overtakers)], atOnce);
  bound('Its wait, while each of those takes 50 ms', 'ms', waits, 100);
  await site.program.stop();
}

export async function jobs(bench: Bench) {
  for (const [store, newDatabase] of Object.entries(await startStores())) {
    await rates(store, newDatabase, bench);
    await turns(store, await newDatabase(), bench);
  }
}
