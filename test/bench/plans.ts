// What changing a plan that has many tenants does to the calls of some of them.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { timesWhile } from './kit/paced-calls.ts';
import { type Bench, bound, compare, quantile, repeated, timed } from './kit/report.ts';
import { type Caller, namesOf, startServer, until } from './kit/server.ts';

const resource = 'count/functions.fission.io';

/** The limit in each tenant's ResourceQuota, which is what refuses a create. */
async function functionQuotas(api: Caller): Promise<string[]> {
  const limits: string[] = [];
  for (let after = null, more = true; more; ) {
    const { nodes, pageInfo } = await api.ask(
      `query ($after: String) { namespaces(first: 200, after: $after) {
        nodes { quota { resource limit } } pageInfo { hasNextPage endCursor } } }`,
      { after },
    );
    limits.push(...nodes.map(({ quota }) => quota.find((each) => each.resource === resource).limit));
    [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage];
  }
  return limits;
}

export async function planChange({ quick }: Bench) {
  const count = quick ? 1000 : 10_000;
  const { api, router, program } = await startServer({ TENANTRY_DEFAULT_PLAN: 'shared' });
  const setPlan = (round: number) =>
    api.change('setPlan', {
      name: 'shared',
      quota: [{ resource, limit: String(30 + round) }],
      limits: { requestsPerSecond: 100_000 + round },
    });
  await setPlan(0);
  const names = namesOf('tenant', count);
  await api.onboard(names);
  // The change reaches these at its start, in its course and at its end.
  const called = [0, 0.25, 0.5, 0.75, 1].map((share) => names[Math.round(share * (count - 1))]);
  for (const name of called) await api.deploy(name, 'hello');
  let [turn, failures] = [0, 0];
  const hello = () => router.hello(`/${called[turn++ % called.length]}/hello`);
  await repeated(5000, called.length, hello);
  const call = () => hello().catch((error) => void (failures++ === 0 && console.error(error)));

  const [changing, quiet, seconds]: [number[][], number[][], number[]] = [[], [], []];
  for (const round of quick ? [1] : [1, 2, 3]) {
    await until(async () => (await program.cpuOf(() => sleep(200))) < 5000);
    const change = async () => {
      await setPlan(round);
      await until(async () => !(await api.ask('{ plan(name: "shared") { applying } }')).applying, 50);
    };
    changing.push(await timesWhile(call, async () => seconds.push((await timed(change)) / 1000)));
    assert.deepEqual(await functionQuotas(api), Array(count).fill(String(30 + round)));
    await until(async () => (await program.cpuOf(() => sleep(200))) < 5000);
    // For as long, since a longer stretch has a slower slowest call by chance alone.
    quiet.push(await timesWhile(call, () => sleep(seconds.at(-1) * 1000)));
  }

  const during = `while a plan of ${count.toLocaleString('en')} tenants changes`;
  bound(`Failed calls ${during}, of ${changing.flat().length.toLocaleString('en')}`, 'calls', [failures], 0);
  for (const [title, share] of Object.entries({ 'The slowest call': 1, 'p99 of calls': 0.99 })) {
    const samples = [changing, quiet].map((rounds) => rounds.map((times) => quantile(times, share)));
    compare(`${title} ${during}`, 'ms', samples, 'when quiet');
  }
  bound('Until every tenant has the new quota', 's', seconds, 60);
}
