// The API server is gone for the built server, and still there for everyone else.
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { kinds } from '../../../src/cluster/kinds.ts';
import * as op from '../../generated/operations.ts';
import { type Api, call } from '../../support/api.ts';
import { openKubernetes, uniqueName } from '../../support/backend.ts';
import { type BuiltServer, startBuiltServer } from '../../support/built-server.ts';
import type { FaultProxy, Match } from '../../support/cluster/fault-proxy.ts';
import { steadyCalls } from '../../support/gate.ts';
import { suiteNeeding } from '../../support/needs.ts';
import { postgresqlNeeds, replicaSettings, sharedPostgresql } from '../../support/postgresql.ts';
import { openProxy } from '../../support/proxied-server.ts';
import { makeNamespace, noHealthCheck, objectsIn, setLabel } from '../../support/tenants.ts';
import { inline } from '../support/operations.ts';
import { sized } from '../support/plan.ts';
import { leads } from '../support/replicas.ts';

const outageMs = sized(60_000, 0);
/** The full form has the defaults. */
const deadlines = {
  TENANTRY_REQUEST_TIMEOUT_SECONDS: String(sized(10, 2)),
  TENANTRY_WATCH_STALL_SECONDS: String(sized(60, 3)),
};
/** Long enough for the longest back-off, after the longest deadline. */
const eventually = { timeout: 90_000, interval: 100 };

const outages = {
  'refuses connections': (proxy: FaultProxy) => proxy.down(),
  'is silent'(proxy: FaultProxy) {
    proxy.stallWatches();
    return proxy.hang(() => true);
  },
};

const writesFunction: Match = ({ method, path }) => method !== 'GET' && path.includes('/functions');
const unreachable = [
  { code: 'UNAVAILABLE', message: expect.stringMatching(/^The API server cannot be reached: /) },
];

function startBehind(proxy: FaultProxy, settings = {}): Promise<BuiltServer> {
  return startBuiltServer({ ...noHealthCheck, ...deadlines, KUBECONFIG: proxy.kubeconfig, ...settings });
}

/** A new tenant with a function that is called through each server from now on. */
async function keepCalling(servers: BuiltServer[]) {
  const { admin } = servers[0];
  const { name: namespace } = await admin.onboard(uniqueName('calls'));
  await admin.deploy({ namespace, name: 'warm', ...inline('warm') });
  const urls = servers.map(({ routerUrl }) => `${routerUrl}/${namespace}/warm`);
  for (const url of urls)
    await expect.poll(() => call(url), eventually).toEqual({ status: 200, body: 'warm' });
  const callers = urls.map((url) => steadyCalls(url, 1, 20));
  async function expectAllAnswered() {
    const answers = (await Promise.all(callers.map(({ stop }) => stop()))).flat();
    expect(new Set(answers.map(({ status, body }) => `${status} ${body}`))).toEqual(new Set(['200 warm']));
  }
  return { namespace, expectAllAnswered };
}

/** Returns what others do during the outage, which in turn resolves to the check that the server has heard. */
async function prepareOthers(admin: Api, namespace: string) {
  const cluster = await openKubernetes();
  const { name: leaving } = await admin.onboard(uniqueName('leaving'));
  await admin.deploy({ namespace, name: 'doomed', ...inline('doomed') });
  const phaseOf = async (name: string) =>
    (await admin.raw(op.TenantDocument, { name })).data?.namespace?.phase;
  return async () => {
    const coming = await makeNamespace(cluster, 'coming', true);
    await setLabel(cluster, leaving, false);
    await cluster.delete(kinds.function, { namespace, name: 'doomed' });
    return async () => {
      await expect
        .poll(() => Promise.all([coming, leaving].map(phaseOf)), eventually)
        .toEqual(['ACTIVE', 'REMOVED']);
      await expect.poll(() => admin.fn(namespace, 'doomed'), eventually).toBeNull();
    };
  };
}

const problemsOf = async ({ admin }: BuiltServer) => {
  const { status, body } = await call(`${admin.url}/readyz`);
  expect(status).toBe(200);
  return JSON.parse(body).problems;
};

test.each(Object.entries(outages))(
  'while the API server %s, calls go on and mutations fail fast, and afterwards everything converges',
  async (_how, inflict) => {
    const proxy = await openProxy();
    const server = await startBehind(proxy);
    const { admin } = server;
    const { namespace, expectAllAnswered } = await keepCalling([server]);
    const changeMeanwhile = await prepareOthers(admin, namespace);
    const { name: other } = await admin.onboard(uniqueName('other'));
    const cut = { namespace: other, name: 'cut', language: 'NODEJS' as const, ...inline('cut') };
    const changed = { namespace, name: 'warm', ...inline('changed') };

    // It begins when a create and an update have each written all but their Function.
    const sentEarlier = proxy.requests.length;
    const release = proxy.hang(writesFunction);
    const cutShort = [
      admin.refusals(op.CreateFunctionDocument, cut),
      admin.refusals(op.UpdateFunctionDocument, { ...changed, methods: ['GET', 'PUT'] }),
    ];
    await expect.poll(() => proxy.requests.slice(sentEarlier).filter(writesFunction)).toHaveLength(2);
    const mend = inflict(proxy);
    const lasted = pause(outageMs);
    const expectOthersHeard = await changeMeanwhile();
    expect(await Promise.all(cutShort)).toMatchObject([unreachable, unreachable]);

    const late = { name: uniqueName('late') };
    expect(await admin.refusals(op.OnboardTenantDocument, late)).toMatchObject(unreachable);

    // By now it knows. None of these is sent, so none waits for its own deadline or for another's.
    const sentBefore = proxy.requests.length;
    const refusals = await Promise.all([
      admin.refusals(op.OnboardTenantDocument, late),
      admin.refusals(op.CreateFunctionDocument, { ...cut, namespace }),
      admin.refusals(op.UpdateFunctionDocument, changed),
      admin.refusals(op.DeleteFunctionDocument, { namespace, name: 'warm' }),
      admin.refusals(op.RetireTenantDocument, { name: namespace, mode: 'PURGE' }),
    ]);
    expect(refusals).toMatchObject(Array(5).fill(unreachable));
    expect(proxy.requests.slice(sentBefore).filter(({ path }) => path !== '/version')).toEqual([]);
    await expect.poll(() => problemsOf(server), eventually).toContainEqual(unreachable[0].message);
    expect(await admin.tenant(namespace)).toMatchObject({ phase: 'ACTIVE' });

    await lasted;
    release();
    await mend();
    await expectOthersHeard();
    await expect.poll(() => problemsOf(server), eventually).toEqual([]);
    const cluster = await openKubernetes();
    const madeFor = (tenant: string, name: string) =>
      objectsIn(cluster, tenant, [kinds.package, kinds.httpTrigger], {
        labels: { 'tenantry.io/function': name },
      });
    await expect.poll(() => madeFor(other, 'cut'), eventually).toEqual([]);
    await expect
      .poll(() => madeFor(namespace, 'warm'), eventually)
      .toMatchObject([{ kind: 'Package' }, { spec: { methods: ['GET'] } }]);
    await expectAllAnswered();
    expect(await call((await admin.deploy(cut)).url)).toEqual({ status: 200, body: 'cut' });
    expect(server.stderr).not.toContain('"level":"error"');
  },
);

suiteNeeding('replicas on PostgreSQL', postgresqlNeeds, () => {
  const postgresql = sharedPostgresql();

  test.each(Object.entries(outages))(
    'while the API server %s, two replicas serve calls with no leader, and afterwards one leads',
    async (_how, inflict) => {
      const proxy = await openProxy();
      // Nothing here waits for a request to time out, so a slow machine may have the usual deadline.
      const settings = {
        ...(await replicaSettings(postgresql)),
        TENANTRY_REQUEST_TIMEOUT_SECONDS: '10',
      };
      const replicas = [await startBehind(proxy, settings), await startBehind(proxy, settings)];
      const leaders = () => replicas.filter(leads).length;
      const { namespace, expectAllAnswered } = await keepCalling(replicas);
      const changeMeanwhile = await prepareOthers(replicas[1].admin, namespace);
      expect(leaders()).toBe(1);

      const mend = inflict(proxy);
      const lasted = pause(outageMs);
      const expectOthersHeard = await changeMeanwhile();
      await expect.poll(leaders).toBe(0);
      for (const { admin } of replicas) {
        expect((await admin.raw(op.OnboardTenantDocument, { input: { name: 'late' } })).errors).toEqual([
          {
            message: 'No replica leads just now. Try again in a few seconds.',
            extensions: { code: 'UNAVAILABLE' },
          },
        ]);
      }
      await lasted;
      expect(leaders()).toBe(0);

      await mend();
      await expectOthersHeard();
      for (const replica of replicas) {
        await expect.poll(() => problemsOf(replica), eventually).toEqual([]);
        await replica.admin.onboard(uniqueName('later'));
        expect(replica.stderr).not.toContain('"level":"error"');
      }
      expect(leaders()).toBe(1);
      await expectAllAnswered();
    },
  );
});
