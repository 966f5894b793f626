// The limits in a tenant's record, on each way of calling. The clock stands still unless a test moves it.
import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import WebSocket from 'ws';
import { basePath } from '../../src/api/console/route.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { dayMs } from '../../src/history/pruning.ts';
import * as op from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { listenTo } from '../support/endpoint.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { startGate } from '../support/gate.ts';
import { jobIn } from '../support/jobs.ts';
import { limitedTenant } from '../support/limits.ts';
import { scrape, withMetrics } from '../support/metrics.ts';
import { printing } from '../support/printing.ts';
import { sharedServer, startServer } from '../support/server.ts';
import { relay, unfollowedRelay } from '../support/siblings.ts';
import { cliOf } from '../support/transfer.ts';

const clock = new FakeClock();
const server = sharedServer({ clock, settings: { ...withMetrics, TENANTRY_CALLS_PER_TENANT: '4' } });

const enqueue = async (namespace: string, more = {}) =>
  (await server.admin.change(op.EnqueueJobDocument, { namespace, functionName: 'f', ...more })).job;

describe('requests per second', () => {
  test("a second's worth may come at once, over all functions, and no neighbour is held back", async () => {
    const [tenant, neighbour] = [
      await limitedTenant(server, { requestsPerSecond: 5 }),
      await limitedTenant(server, {}),
    ];
    await Promise.all([tenant.deploy('f'), tenant.deploy('g'), neighbour.deploy('f')]);
    const events = await tenant.watch();
    const refusals = async () =>
      (await scrape(server)).sum('tenantry_limit_refusals_total', { limit: 'requestsPerSecond' });
    const before = await refusals();

    expect(await tenant.statuses(5)).toEqual([200, 200, 200, 200, 200]);
    const refused = await tenant.ask('g');
    expect(refused).toMatchObject({ status: 429, retryAfter: '1' });
    expect(JSON.parse(refused.body).error).toBe('The tenant is over its limit of requests per second.');
    expect(await neighbour.statuses(7)).not.toContain(429);
    expect((await tenant.usage()).requestsPerSecond).toEqual({ used: 5, most: 5 });
    expect(await refusals()).toBe(before + 1);

    await clock.advance(400);
    expect(await tenant.statuses(3)).toEqual([200, 200, 429]);
    await events.tells('NEARING requestsPerSecond 4/5', 'REACHED requestsPerSecond 5/5');
    await tenant.limit({});
    expect(await tenant.statuses(7)).not.toContain(429);
  });

  test("the API's calls and those of siblings count, and a request for a private function uses up nothing", async () => {
    const tenant = await limitedTenant(server, { requestsPerSecond: 3 });
    await Promise.all([
      tenant.deploy('f', { code: relay }),
      tenant.deploy('g', { code: relay, public: false }),
    ]);
    expect(await tenant.statuses(4, 'g')).toEqual([404, 404, 404, 404]);
    expect(await tenant.statuses(2, 'f?via=g')).toEqual([200, 429]);

    const { userErrors } = await server.admin.send(`mutation {
      invokeFunction(input: { namespace: "${tenant.namespace}", name: "f" }) { userErrors { code message retryAfterSeconds } }
    }`);
    const message = 'The tenant is over its limit of requests per second. It is 3 (requestsPerSecond).';
    expect(userErrors).toEqual([{ code: 'RATE_LIMITED', message, retryAfterSeconds: 1 }]);
  });

  test('jobs keep to the rate with no failed attempt, and leave room for direct calls', async () => {
    const tenant = await limitedTenant(server, { requestsPerSecond: 4 });
    await tenant.deploy('f');
    const jobs = [];
    while (jobs.length < 5) jobs.push(await enqueue(tenant.namespace, { maxAttempts: 1 }));
    const read = () => Promise.all(jobs.map(({ id }) => server.admin.send(op.JobDocument, { id })));
    const ended = async () => (await read()).filter(({ status }) => status === 'SUCCEEDED').length;
    await expect.poll(ended).toBe(2);
    expect(await tenant.statuses(3)).toEqual([200, 200, 429]);
    expect(await ended()).toBe(2);

    await expect.poll(() => clock.advance(250).then(ended)).toBe(5);
    expect((await read()).map(({ attempts }) => attempts.length)).toEqual([1, 1, 1, 1, 1]);
  });
});

describe('concurrent calls', () => {
  test('an open WebSocket holds a place, and one past the limit is refused with Retry-After', async () => {
    const [tenant, gate] = [await limitedTenant(server, { concurrentCalls: 2 }), await startGate()];
    await Promise.all([tenant.deploy('f'), tenant.deploy('chat', { code: 'module.exports = () => {};' })]);
    const events = await tenant.watch();
    const connect = () => new WebSocket(tenant.url('chat').replace('http', 'ws'));
    const socket = connect();
    await once(socket, 'open');
    const held = tenant.ask(`f${gate.query}`);
    await gate.holding(1);

    expect(await tenant.ask('f')).toMatchObject({
      status: 429,
      retryAfter: '1',
      body: expect.stringContaining('limit of concurrent calls'),
    });
    const [, refusal] = await once(connect(), 'unexpected-response');
    expect([refusal.resume().statusCode, refusal.headers['retry-after']]).toEqual([429, '1']);
    expect((await tenant.usage()).concurrentCalls).toEqual({ used: 2, most: 2 });
    await events.tells('REACHED concurrentCalls 2/2');

    socket.close();
    await expect.poll(() => tenant.statuses(1)).toEqual([200]);
    gate.open();
    expect((await held).status).toBe(200);
  });

  test("the tenant's limit may be above the server's setting, and lowering it cuts no call", async () => {
    const [tenant, gate] = [await limitedTenant(server, { concurrentCalls: 6 }), await startGate()];
    await tenant.deploy('f');
    const held = Array.from({ length: 6 }, () => tenant.ask(`f${gate.query}`));
    await gate.holding(6);
    await tenant.limit({ concurrentCalls: 1 });
    const job = await enqueue(tenant.namespace, { maxAttempts: 1 });
    expect([job.status, await tenant.statuses(1)]).toEqual(['QUEUED', [429]]);

    gate.open();
    expect((await Promise.all(held)).map(({ status }) => status)).toEqual(Array(6).fill(200));
    await clock.advance(250);
    expect((await jobIn(server.admin, job, 'SUCCEEDED')).attempts).toHaveLength(1);
  });

  test('a loop that fills the limit is called a loop', async () => {
    const tenant = await limitedTenant(server, { concurrentCalls: 3 });
    await tenant.deploy('f', { code: unfollowedRelay });
    expect(await tenant.statuses(1, 'f?loop=f')).toEqual([508]);
  });
});

describe('instances', () => {
  test('while all are busy a call is refused and a job waits, and a lowered limit stops only instances', async () => {
    const [tenant, gate] = [await limitedTenant(server, { instances: 2 }), await startGate()];
    for (const name of ['f', 'g', 'h']) await tenant.deploy(name);
    const events = await tenant.watch();
    const held = ['f', 'g'].map((name) => tenant.ask(name + gate.query));
    await gate.holding(2);
    await events.tells('REACHED instances 2/2');
    expect(await tenant.ask('h')).toMatchObject({ status: 429, retryAfter: '1' });
    expect(
      await server.admin.refusals(op.InvokeFunctionDocument, { namespace: tenant.namespace, name: 'h' }),
    ).toMatchObject([{ message: expect.stringContaining("the tenant's limit of 2 instances") }]);
    const job = await enqueue(tenant.namespace, { functionName: 'h', maxAttempts: 1 });

    gate.open();
    await Promise.all(held);
    await expect
      .poll(() => clock.advance(500).then(() => server.admin.send(op.JobDocument, { id: job.id })))
      .toMatchObject({ status: 'SUCCEEDED' });
    await expect.poll(tenant.usage).toMatchObject({ instances: { used: 2, most: 2 } });
    await tenant.limit({ instances: 1 });
    await clock.advance(500);
    await expect.poll(tenant.usage).toMatchObject({ instances: { used: 1, most: 1 } });
    for (const name of ['f', 'g', 'h'])
      expect((await server.admin.fn(tenant.namespace, name)).status).toBe('READY');
    expect(events.told()).toEqual(['REACHED instances 2/2']);
  });
});

describe('timeout and memory', () => {
  test('a function cannot ask for more', async () => {
    const tenant = await limitedTenant(server, { timeoutSeconds: 10, memoryMiB: 128 });
    const ref = { namespace: tenant.namespace, name: 'f' };
    const tooMuch = { ...ref, memory: '129Mi', timeoutSeconds: 11, streamSeconds: 12 };
    const refusals = [
      ['memory', 'A memory limit of 129Mi', '128 MiB'],
      ['timeoutSeconds', 'A timeout of 11 s', '10 s'],
      ['streamSeconds', 'A stream timeout of 12 s', '10 s'],
    ].map(([field, wish, most]) => ({
      code: 'QUOTA_EXCEEDED',
      field: ['input', field],
      message: `${wish} is more than the tenant's limit of ${most} for each function.`,
    }));
    expect(
      await server.admin.refusals(op.CreateFunctionDocument, {
        ...tooMuch,
        language: 'NODEJS',
        code: printing,
      }),
    ).toEqual(refusals);
    expect(await tenant.deploy('f')).toMatchObject({ timeoutSeconds: 10, statusMessage: null });
    expect(await server.admin.refusals(op.UpdateFunctionDocument, tooMuch)).toEqual(refusals);
    await server.admin.change(op.UpdateFunctionDocument, { ...ref, memory: '128Mi' });

    await tenant.limit({});
    expect((await server.admin.fn(ref.namespace, 'f')).timeoutSeconds).toBe(60);
  });

  test('a lowered timeout holds a running function and its streams, until it is raised again', async () => {
    const [tenant, gate] = [await limitedTenant(server, {}), await startGate()];
    const code = `module.exports = async ({ request: { query }, response }) => {
      if (query.stream) response.write('begun');
      await fetch(query.gate);
    };`;
    await tenant.deploy('f', { code, timeoutSeconds: 100, streamSeconds: 400 });
    await tenant.limit({ timeoutSeconds: 5 });
    const [plain, stream] = [
      tenant.ask(`f${gate.query}`),
      await fetch(tenant.url(`f${gate.query}&stream=1`)),
    ];
    await gate.holding(2);
    const cut = expect(stream.text()).rejects.toThrow('terminated');
    await clock.advance(5000);
    expect((await plain).status).toBe(504);
    await cut;
    expect(await server.admin.fn(tenant.namespace, 'f')).toMatchObject({
      status: 'READY',
      timeoutSeconds: 5,
      statusMessage: expect.stringContaining("Its timeout of 100 s is held to the tenant's limit of 5 s."),
    });

    await tenant.limit({ timeoutSeconds: 400 });
    expect(await server.admin.fn(tenant.namespace, 'f')).toMatchObject({
      timeoutSeconds: 100,
      statusMessage: null,
    });
  });

  test('a lowered memory limit replaces the instances that have more, and leaves the spec alone', async () => {
    const real = await startServer();
    const [tenant, gate] = [await limitedTenant(real, {}), await startGate()];
    const code = `const kept = [];
      module.exports = async ({ request: { query } }) => {
        if (query.gate) await fetch(query.gate, kept.push(Buffer.alloc(150 * 2 ** 20, 1)) && {});
        return 'alive';
      };`;
    await Promise.all([
      tenant.deploy('f', { code, memory: '512Mi' }),
      tenant.deploy('small', { memory: '96Mi' }),
    ]);
    const [, small] = [await tenant.ask('f'), await tenant.ask('small')];
    await tenant.limit({ memoryMiB: 100 });
    expect((await real.admin.fn(tenant.namespace, 'f')).statusMessage).toBe(
      "Its memory of 512Mi is held to the tenant's limit of 100 MiB.",
    );
    expect((await tenant.ask(`f${gate.query}`)).status).toBe(502);
    expect((await real.admin.fn(tenant.namespace, 'f')).statusMessage).toContain('at its limit of 100Mi');
    expect(await tenant.ask('small')).toEqual(small);
    const { spec } = await real.cluster.get(kinds.function, { namespace: tenant.namespace, name: 'f' });
    expect(spec.resources.limits.memory).toBe('512Mi');
  });
});

describe('calls in a month', () => {
  test('the count and its events survive a restart, and start again with the next month', async () => {
    const clock = new FakeClock();
    const server = await startServer({ clock });
    const tenant = await limitedTenant(server, { callsPerMonth: 5 });
    await tenant.deploy('f');
    const { cursor } = await tenant.watch();
    expect([await tenant.statuses(2, 'absent'), await tenant.statuses(4)]).toEqual([
      [404, 404],
      [200, 200, 200, 200],
    ]);

    await server.restart();
    const together = await Promise.all([1, 2, 3].map(() => tenant.ask('f')));
    expect(together.map(({ status }) => status).sort()).toEqual([200, 429, 429]);
    await server.restart();
    expect(await tenant.ask('f')).toMatchObject({
      status: 429,
      retryAfter: String(31 * 86_400),
      body: expect.stringContaining('limit of calls for this month'),
    });
    expect(
      await server.admin.refusals(op.InvokeFunctionDocument, { namespace: tenant.namespace, name: 'f' }),
    ).toMatchObject([
      {
        code: 'QUOTA_EXCEEDED',
        message: expect.stringContaining('starts again at 2030-02-01T00:00:00.000Z'),
      },
    ]);
    expect((await tenant.usage()).callsPerMonth).toEqual({ used: 5, most: 5 });
    expect((await tenant.watch()).told()).toEqual(['SNAPSHOT callsPerMonth 5/5']);

    clock.step(31 * dayMs);
    expect((await tenant.watch()).told()).toEqual([]);
    expect(await tenant.statuses(6)).toEqual([200, 200, 200, 200, 200, 429]);
    const crossings = ['NEARING callsPerMonth 4/5', 'REACHED callsPerMonth 5/5'];
    await (await tenant.watch(cursor)).tells(...crossings, ...crossings);
  });

  test('calls from before the limit count, and a raise ends a crossing although no call follows', async () => {
    const tenant = await limitedTenant(server, {});
    await tenant.deploy('f');
    await tenant.statuses(2);
    const events = await tenant.watch();
    for (const round of [1, 2]) {
      await tenant.limit({ callsPerMonth: 2 });
      expect(await tenant.statuses(1)).toEqual([429]);
      await events.tells(...Array(round).fill('REACHED callsPerMonth 2/2'));
      await tenant.limit({ callsPerMonth: 100 });
      await tenant.usage();
      expect((await tenant.watch()).told()).toEqual([]);
    }
  });

  test("a tenant's first job starts as soon as the month's calls have been read", async () => {
    const tenant = await limitedTenant(server, { callsPerMonth: 1 });
    await tenant.deploy('f');
    await jobIn(server.admin, await enqueue(tenant.namespace), 'SUCCEEDED');
  });

  test('a job waits and says why, runs once the limit is raised, and names it if it grows too old', async () => {
    const tenant = await limitedTenant(server, { callsPerMonth: 0 });
    await Promise.all([tenant.deploy('f'), tenant.deploy('brief', { jobSettings: { maxAgeSeconds: 60 } })]);
    const [job, brief] = [
      await enqueue(tenant.namespace, { maxAttempts: 1 }),
      await enqueue(tenant.namespace, { functionName: 'brief' }),
    ];
    await clock.advance(65_000);
    expect((await jobIn(server.admin, brief, 'DEAD')).reason).toContain('limit of calls for this month');
    expect(
      await server.admin.send(`{ job(id: "${job.id}") { status attempts { number } waiting { reason } } }`),
    ).toEqual({
      status: 'QUEUED',
      attempts: [],
      waiting: { reason: 'MONTHLY_LIMIT_REACHED' },
    });
    await tenant.limit({ callsPerMonth: 1 });
    await jobIn(server.admin, job, 'SUCCEEDED');
    expect(await tenant.statuses(1)).toEqual([429]);
  });

  test("a schedule's runs count, and one that the limit keeps from its time says so", async () => {
    const tenant = await limitedTenant(server, { callsPerMonth: 1 });
    const { namespace } = tenant;
    await tenant.deploy('f');
    await server.admin.change(op.CreateTimeTriggerDocument, {
      namespace,
      name: 'tick',
      functionName: 'f',
      cron: '* * * * *',
    });
    const jobs = async () => (await server.admin.send(op.JobsDocument, { namespace })).nodes;
    await clock.advance(60_000);
    await expect.poll(jobs).toMatchObject([{ status: 'SUCCEEDED' }]);
    await expect
      .poll(() => clock.advance(6000).then(jobs), { interval: 5 })
      .toContainEqual(
        expect.objectContaining({
          status: 'DEAD',
          reason: expect.stringContaining('limit of calls for this month'),
        }),
      );
    expect((await tenant.usage()).callsPerMonth.used).toBe(1);
    await server.admin.retire(namespace);
  });
});

test("logs are kept for the tenant's days, and a shorter time hides them without deleting them", async () => {
  const clock = new FakeClock();
  const server = await startServer({ clock });
  const [long, usual] = [
    await limitedTenant(server, { logRetentionDays: 30 }),
    await limitedTenant(server, {}),
  ];
  const seenBy = async ({ namespace }) => [
    (await server.admin.send(op.LogLinesDocument, { namespace, name: 'f', search: 'kept' })).logLines.nodes
      .length,
    (await server.admin.send(op.FunctionFiguresDocument, { namespace, name: 'f' })).invocations.length,
  ];
  async function pruneAfter(days: number) {
    clock.step(days * dayMs);
    await clock.advance(600_000);
  }
  for (const tenant of [long, usual]) {
    await tenant.deploy('f', { code: printing });
    await call(tenant.url('f?say=kept'));
    await expect.poll(() => seenBy(tenant)).toEqual([1, 1]);
  }
  await pruneAfter(8);
  await expect.poll(() => seenBy(usual)).toEqual([0, 0]);
  expect(await seenBy(long)).toEqual([1, 1]);

  await long.limit({ logRetentionDays: 1 });
  await pruneAfter(1);
  expect(await seenBy(long)).toEqual([0, 0]);
  await long.limit({ logRetentionDays: 30 });
  expect(await seenBy(long)).toEqual([1, 1]);
  clock.step(22 * dayMs);
  const { figures, manager } = server.app.controlPlane.services;
  const stored = () => figures.latestCalls({ tenancy: manager.records.get(long.namespace).tenancy }, {}, 1);
  await expect.poll(() => pruneAfter(0).then(stored)).toEqual([]);
  await long.limit({ logRetentionDays: 365 });
  expect(await seenBy(long)).toEqual([0, 0]);
});

describe('a quota', () => {
  const quota = (limit: string) => [{ resource: 'count/timetriggers.fission.io', limit }];

  test('each crossing is told once, also across a restart, and again after use has fallen', async () => {
    const server = await startServer();
    const tenant = await limitedTenant(server, {}, { quota: quota('5') });
    const { namespace } = tenant;
    await tenant.deploy('f');
    const add = (name: string) =>
      server.admin.change(op.CreateTimeTriggerDocument, {
        namespace,
        name,
        functionName: 'f',
        cron: '0 0 1 1 *',
      });
    const first = await tenant.watch();
    for (const name of ['a', 'b', 'c', 'd', 'e']) await add(name);
    const crossings = ['NEARING schedules 4/5', 'REACHED schedules 5/5'];
    await first.tells(...crossings);

    await server.restart();
    const resumed = await tenant.watch(first.cursor);
    expect((await tenant.watch()).told()).toEqual(['SNAPSHOT schedules 5/5']);
    await server.admin.change(op.DeleteTimeTriggerDocument, { namespace, name: 'e' });
    await add('e');
    await resumed.tells(...crossings, 'REACHED schedules 5/5');

    await server.admin.change(op.UpdateTenantQuotaDocument, { name: namespace, quota: quota('50') });
    await expect.poll(async () => (await tenant.watch()).told()).toEqual([]);
    await server.admin.change(op.UpdateTenantQuotaDocument, { name: namespace, quota: quota('2') });
    await resumed.tells(...crossings, 'REACHED schedules 5/5', 'REACHED schedules 5/2');
  });
});

test("a tenant follows its own crossings, and neither a neighbour's nor a predecessor's", async () => {
  const [tenant, neighbour] = [
    await limitedTenant(server, { callsPerMonth: 0 }),
    await limitedTenant(server, { callsPerMonth: 0 }),
  ];
  const { namespace } = tenant;
  const all = server.admin.subscribe(op.LimitEventsDocument, {});
  const { cursor } = await all.until(({ kind }) => kind === 'SYNCED');
  for (const each of [tenant, neighbour]) await each.deploy('f').then(() => each.ask('f'));
  await all.until(({ crossing }) => crossing?.tenant === neighbour.namespace);
  async function seenWithToken(after?: string) {
    const stream = (
      await server.admin.withNewToken(namespace, { name: after ? 'resuming' : 'new' })
    ).subscribe(op.LimitEventsDocument, { after });
    await stream.until(({ kind }) => kind === 'SYNCED');
    return stream.events.flatMap(({ crossing }) => crossing?.tenant ?? []);
  }
  expect([await seenWithToken(), await seenWithToken(cursor)]).toEqual([[namespace], [namespace]]);

  await server.admin.retire(namespace, 'PURGE');
  await server.admin.onboard(namespace);
  expect([await seenWithToken(), await seenWithToken(cursor)]).toEqual([[], []]);
});

test("a plan's limit holds for its tenants, on the console API too, and a webhook hears of it", async () => {
  // On the real clock, by which a webhook's signature is checked.
  const { admin } = await startServer();
  await admin.change(op.SetPlanDocument, { name: 'trial', limits: { callsPerMonth: 1 } });
  const hook = await listenTo(admin, 'limits', ['limit.reached']);
  const { name: namespace } = await admin.onboard('on-trial', { plan: 'trial' });
  const { url } = await admin.deploy({ namespace, name: 'f', code: printing });
  expect([(await call(url)).status, (await call(url)).status]).toEqual([200, 429]);
  const { headers } = await admin.withNewToken(namespace);
  const refused = await fetch(`${admin.url}${basePath}/functions/f/invoke`, {
    method: 'POST',
    headers,
    body: '{}',
  });
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, expect.stringMatching(/^\d+$/)]);

  await expect.poll(hook.told).toEqual([`limit.reached ${namespace}`]);
  expect((await hook.event('limit.reached')).data.limit).toEqual({ name: 'callsPerMonth', used: 1, most: 1 });
  await admin.change(op.SetPlanDocument, { name: 'trial', limits: { callsPerMonth: 2 } });
  expect([(await call(url)).status, (await call(url)).status]).toEqual([200, 429]);
});

test('the command line shows the use of each limit, and watches crossings', async () => {
  const tenant = await limitedTenant(server, { callsPerMonth: 1 });
  await tenant.deploy('f');
  await tenant.ask('f');
  const cli = cliOf(server.admin).with({ TENANTRY_TENANT: tenant.namespace });
  expect(await cli.ok('limit', 'show')).toMatch(
    /^LIMIT +USED +MOST\nrequestsPerSecond +- +no limit\nconcurrentCalls +0 +4\n.*\ncallsPerMonth +1 +1\n$/s,
  );
  expect((await cli.run('limit', 'show', '--tenant', 'absent')).stderr).toContain(
    'There is no tenant named "absent".',
  );
  const watching = cli.start('limit', 'watch');
  await expect
    .poll(() => watching.stdout)
    .toContain(`${tenant.namespace} has reached its limit of callsPerMonth: 1 of 1`);
});
