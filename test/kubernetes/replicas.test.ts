// Replicas as servers side by side on one cluster. The chart's tests run them as pods.
import { expect, onTestFinished, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { baseSettings, uniqueName } from '../support/backend.ts';
import { runNode } from '../support/built-server.ts';
import { listenTo } from '../support/endpoint.ts';
import { identifying } from '../support/fission.ts';
import { startGate } from '../support/gate.ts';
import { setLimits } from '../support/limits.ts';
import { suiteNeeding } from '../support/needs.ts';
import { postgresqlNeeds, replicaSettings, sharedPostgresql } from '../support/postgresql.ts';
import { openProxy, startBehind } from '../support/proxied-server.ts';
import { startServer, type TestServer } from '../support/server.ts';
import { startStep } from '../support/steps.ts';

const electing = { TENANTRY_LEADER_ELECTION: 'true' };
const leads = (server: TestServer) => server.app.controlPlane.election.leads;

async function startPair(settings: Record<string, string>) {
  const leader = await startServer({ settings });
  const follower = await startServer({ settings });
  expect([leads(leader), leads(follower)]).toEqual([true, false]);
  const { name: namespace } = await follower.admin.onboard(uniqueName('pair'));
  /** Resolves, once the follower knows the function too, to a way to call it on either. */
  async function deploy(name: string, input: object) {
    await follower.admin.deploy({ namespace, name, code: identifying(), ...input });
    const on = (server: TestServer, query = '') => call(`${server.routerUrl}/${namespace}/${name}${query}`);
    await expect
      .poll(async () => (await call(`${follower.routerUrl}/${namespace}/${name}`, { method: 'PUT' })).status)
      .toBe(405);
    return on;
  }
  return { leader, follower, namespace, deploy };
}

suiteNeeding('replicas on PostgreSQL', postgresqlNeeds, () => {
  const postgresql = sharedPostgresql();

  test("over IPv6, the leader learns a caller's address from a follower, and from nobody else", async () => {
    const settings = {
      ...(await replicaSettings(postgresql)),
      TENANTRY_HOST: '::',
      TENANTRY_POD_ADDRESS: '::1',
    };
    const [leader, follower] = [await startServer({ settings }), await startServer({ settings })];
    expect(follower.app.controlPlane.election.leaderUrl).toMatch(/^http:\/\/\[::1\]:\d+$/);
    const input = { name: uniqueName('absent') };
    const body = JSON.stringify({ query: String(op.SuspendTenantDocument), variables: { input } });
    const claims = { 'x-forwarded-for': '192.0.2.1', 'x-real-ip': '192.0.2.1' };
    const headers = { ...leader.admin.headers, ...claims, 'content-type': 'application/json' };
    await call(`${follower.admin.url}/graphql`, { method: 'POST', headers, body });
    await follower.admin.raw(op.SuspendTenantDocument, { input }, 'ws');
    const posing = { ...headers, 'x-tenantry-forwarded': 'true' };
    await call(`${leader.admin.url}/graphql`, { method: 'POST', headers: posing, body });
    const addresses = leader.logs.flatMap(({ msg, address }) => (msg === 'audit' ? address : []));
    expect(addresses).toEqual(['127.0.0.1', '127.0.0.1', '127.0.0.1']);
  });

  test('only the leader calls a step, and the next goes on with what is unfinished and no more', async () => {
    const step = await startStep();
    const settings = await replicaSettings(postgresql);
    const leader = await startServer({
      settings: { ...settings, ...step.settings({ url: `${step.url}/a` }) },
    });
    const follower = await startServer({
      settings: { ...settings, ...step.settings({ url: `${step.url}/b` }) },
    });
    const { name: done } = await follower.admin.onboard(uniqueName('done'));
    step.answer = () => ({ status: 202, body: { message: 'Checking the card.' } });
    const slow = uniqueName('slow');
    const events = follower.admin.subscribe('subscription { namespaceEvents { kind part { message } } }');
    await events.until(({ kind }) => kind === 'SYNCED');
    await follower.admin.change(op.OnboardTenantDocument, { name: slow });
    await events.until(({ part }) => part?.message === 'Checking the card.');
    expect(new Set(step.requests.map(({ path }) => path))).toEqual(new Set(['/a']));

    await leader.app.stop();
    step.answer = () => ({ status: 204 });
    await expect.poll(async () => (await follower.admin.tenant(slow)).phase).toBe('ACTIVE');
    const askedAbout = step.requests.filter(({ path }) => path === '/b').map(({ tenant }) => tenant.name);
    expect(new Set(askedAbout)).toEqual(new Set([slow]));
    expect(step.heard(done)).toEqual(['add']);
  });

  test("the next leader sends a webhook's unanswered request again, and tells nothing twice", async () => {
    const { leader, follower, namespace } = await startPair(await replicaSettings(postgresql));
    const { endpoint, told } = await listenTo(follower.admin, 'shop');
    endpoint.status = undefined;
    await follower.admin.change(op.SuspendTenantDocument, { name: namespace });
    const { id } = await endpoint.next();
    endpoint.status = 204;
    await leader.app.stop();
    expect((await endpoint.next()).id).toBe(id);

    const { name } = await follower.admin.onboard(uniqueName('later'));
    await expect.poll(told).toEqual([`tenant.suspended ${namespace}`, `tenant.active ${name}`]);
    await follower.admin.change(op.RotateWebhookSecretDocument, { name: 'shop' });
    await follower.admin.change(op.DeleteWebhookDocument, { name: 'shop' });
  });

  test('replicas share instances, figures and events, and hand over at once', async () => {
    const { leader, follower, namespace, deploy } = await startPair(await replicaSettings(postgresql));
    const streams = (['ws', 'sse'] as const).map((via) =>
      follower.admin.subscribe(op.FunctionEventsDocument, { namespace }, via),
    );
    for (const stream of streams) await stream.until(({ kind }) => kind === 'SYNCED');
    const [pooled, once] = [await deploy('pooled', {}), await deploy('once', { onceOnly: true })];
    const service = await deploy('service', { executor: 'NEWDEPLOY', idleSeconds: 0 });
    for (const stream of streams) await stream.until((event) => event.function?.name === 'service');

    const first = await pooled(follower);
    await expect.poll(async () => (await leader.admin.fn(namespace, 'pooled')).instances).toHaveLength(1);
    expect([first.status, await pooled(leader)]).toEqual([200, first]);
    // With the 405 by which `deploy` learnt that the follower had it.
    await expect
      .poll(
        async () =>
          (await follower.admin.send(op.FunctionFiguresDocument, { namespace, name: 'pooled' })).figures
            .total,
      )
      .toMatchObject({ calls: 3, coldStarts: 1 });

    const gate = await startGate();
    const held = once(follower, gate.query);
    await gate.holding(1);
    const other = await once(leader);
    gate.open();
    expect((await held).body).not.toBe(other.body);

    await expect
      .poll(async () => (await leader.admin.fn(namespace, 'service')).instances, { timeout: 60_000 })
      .toEqual([]);
    expect((await service(follower)).status).toBe(200);

    await leader.app.stop();
    expect(leads(follower)).toBe(true);
    expect(await pooled(follower)).toEqual(first);
    const resumed = follower.admin.subscribe(op.FunctionEventsDocument, {
      namespace,
      after: streams[0].events.at(-1).cursor,
    });
    await resumed.until(({ kind }) => kind === 'SYNCED');
    const { name } = await follower.admin.onboard(uniqueName('later'));
    // Events come in order, so whatever the handover caused is before this one.
    await follower.admin.change(op.DeleteFunctionDocument, { namespace, name: 'once' });
    await resumed.until(({ kind }) => kind === 'DELETED');
    expect(
      resumed.events.filter((event) => event.kind === 'RESET' || event.function?.name === 'pooled'),
    ).toEqual([]);
    for (const stream of streams) await expect.poll(() => stream.ended).toBe(true);
    expect(
      await follower.cluster.get(kinds.serviceAccount, { namespace: name, name: 'fission-fetcher' }),
    ).toBeDefined();
  });

  test('replicas hold a tenant to its limits together, and tell of each crossing once', async () => {
    const { leader, follower, namespace, deploy } = await startPair(await replicaSettings(postgresql));
    const [f, gate] = [await deploy('f', {}), await startGate()];
    const stream = follower.admin.subscribe(op.LimitEventsDocument, { namespace });
    await stream.until(({ kind }) => kind === 'SYNCED');
    const meterOn = ({ app: { controlPlane } }: TestServer) =>
      controlPlane.services.meters.of(controlPlane.services.manager.records.get(namespace));
    const refusedAt = (limit: string) => ({ status: 429, body: expect.stringContaining(limit) });

    await setLimits(namespace, { concurrentCalls: 2, callsPerMonth: 3 }, leader, follower);
    const held = [leader, follower].map((server) => f(server, gate.query));
    await gate.holding(2);
    for (const server of [leader, follower]) {
      await expect.poll(() => meterOn(server).concurrentCalls).toBe(2);
      expect(await f(server)).toEqual(refusedAt('concurrent calls'));
    }
    gate.open();
    await Promise.all(held);
    await expect.poll(async () => (await f(follower)).status).toBe(200);
    await expect.poll(() => meterOn(leader).hasSpentMonth()).toBe(true);
    for (const server of [leader, follower]) expect(await f(server)).toEqual(refusedAt('this month'));

    await stream.until(({ crossing }) => crossing?.limit === 'callsPerMonth');
    await setLimits(namespace, { instances: 1 }, leader, follower);
    await stream.until(({ crossing }) => crossing?.limit === 'instances');
    expect(
      stream.events.flatMap(({ kind, crossing }) => (crossing ? `${kind} ${crossing.limit}` : [])),
    ).toEqual(['REACHED concurrentCalls', 'REACHED callsPerMonth', 'REACHED instances']);
  });

  test("a pod with a follower's call on it is neither reaped nor replaced under it", async () => {
    const { leader, follower, namespace, deploy } = await startPair(await replicaSettings(postgresql));
    const [idle, updated] = [await deploy('idle', { idleSeconds: 0 }), await deploy('updated', {})];
    const gate = await startGate();
    const held = [idle(follower, gate.query), updated(follower, gate.query)];
    await gate.holding(2);
    const [ofIdle, ofUpdated] = await Promise.all(
      ['idle', 'updated'].map(async (functionName) => {
        const [{ metadata }] = (await leader.cluster.list(kinds.pod, { namespace, labels: { functionName } }))
          .items;
        return () => leader.cluster.get(kinds.pod, metadata);
      }),
    );
    const stamp = async () => (await ofUpdated())?.metadata.annotations['tenantry.io/used-at'];
    await follower.admin.change(op.UpdateFunctionDocument, {
      namespace,
      name: 'updated',
      code: answering('"new"'),
    });

    // Four stamps span more than the time after which an unstamped pod would be deleted.
    const stamps = new Set();
    await expect
      .poll(async () => stamps.add(await stamp()).size, { timeout: 60_000, interval: 200 })
      .toBeGreaterThan(4);
    gate.open();
    expect((await Promise.all(held)).map(({ status }) => status)).toEqual([200, 200]);
    for (const pod of [ofIdle, ofUpdated])
      await expect.poll(pod, { timeout: 60_000, interval: 200 }).toBeUndefined();
  });

  test('a leader that is cut off steps down before another takes over, and its calls go on', async () => {
    const settings = await replicaSettings(postgresql);
    const proxy = await openProxy();
    const cutOff = await startBehind(proxy, { settings });
    const other = await startServer({ settings });
    const { name: namespace } = await other.admin.onboard(uniqueName('cut'));
    const { url } = await cutOff.admin.deploy({ namespace, name: 'f', code: identifying() });
    const warm = await call(url);
    const history: string[] = [];
    onTestFinished(
      other.app.controlPlane.election.onTerm(() =>
        history.push(`cutOff ${leads(cutOff)}`, `other ${leads(other)}`),
      ),
    );

    const mend = proxy.down();
    await expect.poll(() => leads(cutOff)).toBe(false);
    expect((await cutOff.admin.raw(op.SummaryDocument)).errors).toMatchObject([
      { extensions: { code: 'UNAVAILABLE' } },
    ]);
    expect(await call(url)).toEqual(warm);
    await expect.poll(() => history).toEqual(['cutOff false', 'other true']);
    await mend();
    await expect.poll(async () => (await cutOff.admin.raw(op.SummaryDocument)).data).toBeDefined();
  });
});

test('a second replica with archives on its own disk refuses to go on', async () => {
  await startServer({ settings: electing });
  const second = runNode(['dist/main.js', 'serve'], { ...baseSettings(), ...electing });
  expect(await second.ended).toBe(1);
  expect(second.stderr).toContain('this one keeps archives on its own disk');
});
