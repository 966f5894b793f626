import { setTimeout as sleep } from 'node:timers/promises';
import { cpuPerQuery, eventsQuery, pageQuery } from './api.ts';
import { type Bench, bound, compare, interleaved, repeated } from './kit/report.ts';
import { namesOf, startServer, subscribe } from './kit/server.ts';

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
