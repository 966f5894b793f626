import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { kinds } from '../../src/cluster/kinds.ts';
import { KubernetesCluster } from '../../src/cluster/kubernetes/kubernetes-cluster.ts';
import { OnboardTenantDocument } from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { temporaryDirectory, uniqueName } from '../support/backend.ts';
import { clusterFile } from '../support/cluster/control.ts';
import type { FaultProxy } from '../support/cluster/fault-proxy.ts';
import { FakeClock } from '../support/fake-clock.ts';
import {
  CountingClock,
  onNamespaces,
  openProxy,
  startBehind,
  startProxied,
} from '../support/proxied-server.ts';

describe('a request', () => {
  const connect = ({ kubeconfig }: FaultProxy, clock = new FakeClock()) =>
    KubernetesCluster.open(clock, { kubeconfig, requestMs: 30_000, watchStallMs: 60_000 });
  const statuses = (proxy: FaultProxy) => proxy.requests.map(({ status }) => status);
  const home = { name: 'default' };

  test('that gets 429 is repeated after Retry-After', async () => {
    const proxy = await openProxy();
    const clock = new FakeClock();
    const cluster = await connect(proxy, clock);
    proxy.fail(() => true, { status: 429, headers: { 'retry-after': '7' }, times: 1 });
    const answer = cluster.get(kinds.namespace, home);
    await expect.poll(() => clock.pendingTimers).toBe(1);
    await clock.advance(6999);
    expect([clock.pendingTimers, statuses(proxy)]).toEqual([1, [429]]);
    await clock.advance(1);
    expect(await answer).toMatchObject({ metadata: home });
  });

  test('that gets 401 is repeated once, with the token read again', async () => {
    const tokenFile = join(temporaryDirectory(), 'token');
    writeFileSync(tokenFile, 'expired');
    const proxy = await openProxy({ tokenFile });
    const cluster = await connect(proxy);
    await expect(cluster.get(kinds.namespace, home)).rejects.toThrow('The API server answered 401');

    writeFileSync(tokenFile, parse(readFileSync(clusterFile('kubeconfig'), 'utf8')).users[0].user.token);
    expect(await cluster.get(kinds.namespace, home)).toMatchObject({ metadata: home });
    expect(statuses(proxy)).toEqual([401, 401, 401, 200]);
  });

  test('that is never answered fails at its deadline, and harms no other', async () => {
    const { server, proxy } = await startProxied({ settings: { TENANTRY_REQUEST_TIMEOUT_SECONDS: '1' } });
    const lift = proxy.hang(({ method }) => method === 'POST');
    expect(await server.admin.refusals(OnboardTenantDocument, { name: uniqueName('hung') })).toMatchObject([
      { code: 'UNAVAILABLE', message: 'The API server cannot be reached: no answer for 1 s' },
    ]);
    lift();
    await server.admin.onboard(uniqueName('next'));
  });
});

test('a watch that gets 429 stays away for as long as it is asked to', async () => {
  const clock = new CountingClock();
  const { proxy } = await startProxied({ clock });
  proxy.fail(onNamespaces, { status: 429, headers: { 'retry-after': '77' } });
  proxy.cutWatches(onNamespaces)();
  await expect.poll(() => clock.delays).toContain(77_000);
});

const denial = 'rolebindings.rbac.authorization.k8s.io is forbidden: User "gateway" cannot watch it';

test.each<[string, (proxy: FaultProxy) => () => unknown, string]>([
  ['the API server down', (proxy) => proxy.down(), 'The API server cannot be reached: connect ECONNREFUSED'],
  [
    'a permission missing',
    (proxy) =>
      proxy.fail(({ path, isWatch }) => isWatch && path.endsWith('/rolebindings'), {
        status: 403,
        message: denial,
      }),
    denial,
  ],
  [
    'the CRDs missing',
    (proxy) => proxy.fail(({ path }) => path.startsWith('/apis/fission.io/'), { status: 404 }),
    'The cluster does not serve functions.fission.io. Install the CRDs with: kubectl apply -f deploy/crds',
  ],
])(
  'started with %s, the server stays up, says so, and is ready once that is put right',
  async (_title, inflict, problem) => {
    const proxy = await openProxy();
    const lift = inflict(proxy);
    const server = await startBehind(proxy, { ready: false });
    const probe = (path: string) => call(server.app.urls.api + path);

    await expect
      .poll(() => probe('/readyz'))
      .toEqual({ status: 503, body: expect.stringContaining(JSON.stringify(problem).slice(1, -1)) });
    expect((await probe('/healthz')).status).toBe(200);
    expect(server.logs).toContainEqual(expect.objectContaining({ error: expect.stringContaining(problem) }));

    await lift();
    await expect.poll(() => probe('/readyz')).toEqual({ status: 200, body: '{"ok":true,"problems":[]}\n' });
    await server.admin.onboard(uniqueName('recovered'));
  },
);
