// What the history costs: beside the release that had none, and as it grows.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';
import { engineFor } from '../../src/history/index.ts';
import { firstKeyAt } from '../../src/history/keys.ts';
import { cpuPerCall, serving } from './calls.ts';
import { scratchFolder } from './kit/programs.ts';
import { builtRelease, release } from './kit/release.ts';
import { type Bench, compare, interleaved, timed } from './kit/report.ts';
import { adminToken, namesOf, startServer, until } from './kit/server.ts';
import { fill, startStores } from './kit/stores.ts';

/** Two servers of one version differ by a tenth, as the compiler happens to treat each. So there are several. */
export async function warmCallBesideRelease({ quick }: Bench) {
  const mains = ['dist/main.js', builtRelease()];
  const samples = mains.map((): number[] => []);
  for (let pair = 0; pair < (quick ? 1 : 10); pair++) {
    const servers = await Promise.all(mains.map((main) => serving({}, { main })));
    // A round is longer than the time between two batches, so each has its share of them.
    const calls = servers.map(({ program, router }) => cpuPerCall(program, router, 8000));
    await interleaved(quick ? 1 : 4, ...calls);
    for (const [side, rounds] of (await interleaved(quick ? 2 : 6, ...calls)).entries())
      samples[side].push(...rounds);
    for (const { program } of servers) await program.stop();
  }
  compare('A warm call, server CPU', 'µs', samples, release.version, 1.05);
}

export async function besideRelease({ quick }: Bench) {
  const versions = ['dist/main.js', builtRelease()].map((main) => ({
    main,
    settings: { TENANTRY_DATA_DIR: scratchFolder() },
  }));
  const servers = await Promise.all(versions.map(({ main, settings }) => serving(settings, { main })));
  let onboarded = 0;
  const onboardings = servers.map(
    ({ api }) =>
      () =>
        timed(() => api.change('onboardTenant', { name: `one-${onboarded++}`, wait: true })),
  );
  await interleaved(100, ...onboardings);
  compare(
    '`onboardTenant` until ACTIVE, embedded',
    'ms',
    await interleaved(quick ? 20 : 200, ...onboardings),
    release.version,
  );

  const count = quick ? 1000 : 10_000;
  for (const { api, program } of servers) {
    // It is the last that a start gets to, by name and by age.
    await api.onboard([...namesOf('tenant', count - 1), 'zeta']);
    await api.deploy('zeta', 'hello');
    await until(
      async () => (await program.cpuOf(() => new Promise((done) => setTimeout(done, 200)))) < 20_000,
    );
    await program.stop();
  }
  const restarts = versions.map(({ main, settings }) => async () => {
    const startedAt = performance.now();
    const { router, program } = await startServer(settings, { main });
    await until(() => router.text('/zeta/hello').catch(() => false), 20);
    const ms = performance.now() - startedAt;
    await program.stop();
    return ms;
  });
  const name = `A restart with ${count.toLocaleString('en')} tenants, until the last one's function answers`;
  compare(name, 'ms', await interleaved(quick ? 2 : 5, ...restarts), release.version, 1);
}

const pageRows = 100;

/** A server with so many rows of each kind. A page's worth of them, spread evenly, are those that a filter finds. */
async function serverWith(rows: number, databaseUrl: string | undefined) {
  const settings = {
    TENANTRY_DATA_DIR: scratchFolder(),
    TENANTRY_DATABASE_URL: databaseUrl ?? '',
    TENANTRY_MAX_EVENTS: '10000000',
  };
  const first = await serving(settings);
  const { uid } = await first.api.ask('{ function(namespace: "acme", name: "hello") { uid: id } }');
  const [{ cursor }] = await eventsFrom(first.api.url, 'name: "none"', 1);
  await first.program.stop();

  const engine = await engineFor(databaseUrl, join(settings.TENANTRY_DATA_DIR, 'history.db'));
  const [last] = await engine.read(
    "select * from events where stream = 'namespaces' order by position desc limit 1",
  );
  const functionUid = atob(uid).split('/').at(-1);
  const key = `'${firstKeyAt(Date.now() - 1000)}' || (100000000 + n)`;
  const ifSought = (sought: string, other: string) =>
    `case when n % ${rows / pageRows} = 0 then ${sought} else ${other} end`;
  const values = {
    'log_lines (function_uid, key, tenancy, bytes, instance, request_id, notice, text)': `'${functionUid}', ${key}, 't', 130, 'i', ${ifSought("'sought'", "'r' || n")}, 0, 'A line of a log, number ' || n`,
    audit: `${key}, 'updateFunction', ${ifSought("'sought'", "'t' || n % 1000")}, 'u' || n % 1000, 'admin', 'OK', '{"target":"f","changes":[{"field":"code"}]}'`,
    events: `'namespaces', ${last.position} + n, ${last.mark}, ${last.at}, ${ifSought("'acme'", "'t' || n % 1000")}, '${last.body}'`,
  };
  for (const [table, columns] of Object.entries(values)) await fill(engine, table, columns, rows);
  await engine.transaction((run) =>
    run(`update streams set head = head + ${rows} where name = 'namespaces'`),
  );
  // PostgreSQL does this by itself within a minute of such growth.
  if (databaseUrl) await engine.read('analyze');
  await engine.close();
  return { ...(await startServer(settings)), cursor };
}

/** The first events of a subscription, on a new connection. */
async function eventsFrom(url: string, args: string, count: number) {
  const client = createClient({
    url: `${url}/graphql`,
    webSocketImpl: WebSocket,
    connectionParams: { authorization: `Bearer ${adminToken}` },
  });
  const events = [];
  for await (const { data } of client.iterate({
    query: `subscription { namespaceEvents(${args}) { kind cursor namespace { name phase } } }`,
  }))
    if (events.push(data.namespaceEvents) === count || data.namespaceEvents.kind === 'SYNCED') break;
  await client.dispose();
  return events;
}

const logs =
  (args: string) =>
  async ({ api }) =>
    (
      await api.ask(
        `{ function(namespace: "acme", name: "hello") { logLines(first: ${pageRows} ${args}) { nodes { at text } } } }`,
      )
    ).logLines.nodes;
const audit =
  (args: string) =>
  async ({ api }) =>
    (
      await api.ask(
        `{ auditLog(first: ${pageRows} ${args}) { nodes { at action caller changes { field } } } }`,
      )
    ).nodes;
const pages = {
  logs: logs(''),
  'logs by request id': logs('requestId: "sought"'),
  'the audit log': audit(''),
  'the audit log by tenant and action': audit('tenant: "sought", action: "updateFunction"'),
  "one tenant's events": ({ api, cursor }) =>
    eventsFrom(api.url, `name: "acme", after: "${cursor}"`, pageRows),
};

export async function historyPages({ quick }: Bench) {
  const [many, few] = quick ? [200_000, 2000] : [5_000_000, 50_000];
  for (const [store, newDatabase] of Object.entries(await startStores())) {
    const servers = [await serverWith(many, await newDatabase()), await serverWith(few, await newDatabase())];
    for (const [name, read] of Object.entries(pages)) {
      const sides = servers.map(
        (server) => () => timed(async () => assert.equal((await read(server)).length, pageRows)),
      );
      await interleaved(30, ...sides);
      const title = `A page of ${name} on ${store}, of ${many.toLocaleString('en')} rows`;
      compare(
        title,
        'ms',
        await interleaved(quick ? 20 : 100, ...sides),
        `of ${few.toLocaleString('en')}`,
        1.5,
      );
    }
    for (const server of servers) await server.program.stop();
  }
}
