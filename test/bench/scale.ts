import { setTimeout as sleep } from 'node:timers/promises';
import { cpuPerQuery, eventsQuery, pageQuery } from './api.ts';
import { type Bench, bound, compare, interleaved, repeated } from './kit/report.ts';
import { hello, namesOf, startServer, subscribe } from './kit/server.ts';

export async function manyTenants({ quick }: Bench) {
  const [many, few] = quick ? [1000, 100] : [10_000, 1000];
  const [batch, rounds] = [few / 10, 5];
  const servers = [await startServer(), await startServer()];
  // Both are warmed up alike, and are at their size in the middle round.
  for (const [index, count] of [many, few].entries())
    await servers[index].api.onboard(namesOf('tenant', count - 2 * batch));
  let batches = 0;
  const onboarding = servers.map(
    ({ program, api }) =>
      async () =>
        (await program.cpuOf(() => api.onboard(namesOf(`batch-${batches++}`, batch)))) / batch,
  );
  const [at, beside] = [`at ${many.toLocaleString('en')} tenants, CPU`, `at ${few.toLocaleString('en')}`];
  compare(`Onboarding one ${at}`, 'µs', await interleaved(rounds, ...onboarding), beside, 1.3);

  const queries = {
    'A first page of 50': pageQuery,
    'The summary': '{ namespaceSummary { total phases { phase count } } }',
  };
  for (const [name, query] of Object.entries(queries)) {
    const sides = servers.map(({ program, api }) => cpuPerQuery(program, api, query, quick ? 300 : 1000));
    await interleaved(2, ...sides);
    compare(`${name} ${at}`, 'µs', await interleaved(quick ? 3 : 5, ...sides), beside, 1.3);
  }
}

export async function manyFunctions({ quick }: Bench) {
  const [many, few] = quick ? [500, 10] : [5000, 100];
  const quota = ['functions', 'packages', 'httptriggers'].map((kind) => ({
    resource: `count/${kind}.fission.io`,
    limit: '20000',
  }));
  // One server has both tenants, so that both sides run the same compiled code on the same heap.
  const { api, program } = await startServer();
  const tenants = Object.entries({ many, few });
  for (const [name, count] of tenants) {
    await api.change('onboardTenant', { name, quota, wait: true });
    await repeated(count, 8, (index) => api.deploy(name, `f-${index}`));
  }

  const batch = 5;
  const changes = {
    'A create': (fn) => api.deploy(fn.namespace, fn.name),
    'An update of code': (fn) => api.change('updateFunction', { ...fn, code: `${hello}//` }),
    'A delete': (fn) => api.change('deleteFunction', fn),
  };
  const sides = tenants.map(([namespace]) => async () => {
    const costs = [];
    for (const change of Object.values(changes))
      costs.push(
        (await program.cpuOf(() =>
          repeated(batch, 1, (index) => change({ namespace, name: `new-${index}` })),
        )) / batch,
      );
    return costs;
  });
  await interleaved(2, ...sides);
  const rounds = await interleaved(quick ? 4 : 20, ...sides);
  for (const [index, name] of Object.keys(changes).entries()) {
    const samples = rounds.map((side) => side.map((costs) => costs[index]));
    compare(`${name} among ${many.toLocaleString('en')} functions, CPU`, 'µs', samples, `among ${few}`, 1.5);
  }
}

export async function memory({ quick }: Bench) {
  const idle = await startServer();
  await sleep(1000);
  bound('Resident memory, idle', 'MB', [idle.program.residentBytes / 1e6], 150);

  const { api, heapBytes } = await startServer({}, { probed: true });
  const count = quick ? 200 : 1000;
  /** The first batch is not counted, since it also pays for code that is loaded and compiled once. */
  async function perItem(name: string, most: number, add: (batch: number) => Promise<unknown>) {
    await add(0);
    const samples = [];
    for (const batch of quick ? [1] : [1, 2, 3]) {
      const before = await heapBytes();
      await add(batch);
      await sleep(1500);
      samples.push(((await heapBytes()) - before) / count / 1000);
    }
    bound(name, 'KB', samples, most);
  }
  const query = eventsQuery.replace('namespaceEvents', 'namespaceEvents(name: "none")');
  await perItem('Heap per idle subscriber', 30, () =>
    repeated(count, 10, () => subscribe(api.url, query, () => {})),
  );
  await perItem('Heap per idle tenant', 15, (batch) => api.onboard(namesOf(`batch-${batch}`, count)));
  await perItem('Heap per idle function', 10, (batch) =>
    repeated(count, 8, (index) => api.deploy(`batch-${batch}-${index % (count / 10)}`, `f-${index}`)),
  );
}
