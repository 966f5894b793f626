// These run inside the test cluster's namespaces.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { kinds } from '../../src/cluster/kinds.ts';
import { KubernetesCluster } from '../../src/cluster/kubernetes/kubernetes-cluster.ts';
import type { NetworkPolicy } from '../../src/cluster/objects.ts';
import { systemClock } from '../../src/lib/clock.ts';
import * as blueprint from '../../src/tenants/provisioner/blueprint.ts';
import { startFaultProxy } from '../support/cluster/fault-proxy.ts';
import loadImages, { images } from '../support/images.ts';
import { afterCase, scratchFolder } from './kit/programs.ts';
import { builtRelease, release } from './kit/release.ts';
import { type Bench, bound, compare, interleaved, repeated, timed } from './kit/report.ts';
import { namesOf, type Server, startServer, subscribe, until } from './kit/server.ts';

const { KUBECONFIG, NODE_IP } = process.env;
const settings = {
  TENANTRY_BACKEND: 'kubernetes',
  KUBECONFIG,
  TENANTRY_HOST: NODE_IP,
  TENANTRY_GATEWAY_CIDR: `${NODE_IP}/32`,
  TENANTRY_IMAGE: images.gateway,
  TENANTRY_NODEJS_IMAGE: images.nodejs,
};
const connect = () =>
  KubernetesCluster.open(systemClock, { kubeconfig: KUBECONFIG, requestMs: 60_000, watchStallMs: 60_000 });
const unique = (stem: string) => `${stem}-${randomBytes(3).toString('hex')}`;

/** Resolves once the cluster's own controllers have dealt with them too. */
async function makeNamespaces(cluster: KubernetesCluster, names: string[]): Promise<string[]> {
  await repeated(names.length, 16, (index) =>
    cluster.create(kinds.namespace, { metadata: { name: names[index] } }),
  );
  const last = { namespace: names.at(-1) };
  await until(() => cluster.get(kinds.serviceAccount, { ...last, name: 'default' }), 50);
  await until(() => cluster.get(kinds.configMap, { ...last, name: 'kube-root-ca.crt' }), 50);
  return names;
}

const label = (cluster: KubernetesCluster, name: string, key: string) =>
  cluster.patch(kinds.namespace, { name }, { metadata: { labels: { [key]: 'true' } } });

/** What the server writes for a labelled namespace, all at once and as somebody else's. */
async function writeTheSame(
  cluster: KubernetesCluster,
  name: string,
  policies: NetworkPolicy[],
): Promise<void> {
  await label(cluster, name, 'example.com/bare');
  const drafts = [
    ...blueprint.accountNames.map((account) => [
      kinds.serviceAccount,
      blueprint.serviceAccount(name, account),
    ]),
    ...blueprint.accountNames.map((account) => [
      kinds.roleBinding,
      blueprint.roleBinding(name, blueprint.accountRoles[account], { namespace: name, name: account }),
    ]),
    ...policies.map((policy) => [kinds.networkPolicy, policy]),
  ];
  await Promise.all(
    drafts.map(([kind, draft]) =>
      cluster.create(kind, { ...draft, metadata: { namespace: name, name: `bare-${draft.metadata.name}` } }),
    ),
  );
}

/** Labels namespaces, 16 at a time, and resolves when a WebSocket client has heard that each is ACTIVE. */
async function onboarderOf({ api }: Server, cluster: KubernetesCluster) {
  const waiting = new Map<string, () => void>();
  await subscribe(
    api.url,
    'subscription { namespacePhaseChanged { kind namespace { name phase } } }',
    (message) => {
      const { name, phase } = JSON.parse(String(message)).payload.data.namespacePhaseChanged.namespace;
      if (phase === 'ACTIVE') waiting.get(name)?.();
    },
  );
  return async (names: string[]) => {
    const active = names.map((name) => new Promise<void>((resolve) => waiting.set(name, resolve)));
    await repeated(names.length, 16, (index) => label(cluster, names[index], 'fission.io/managed'));
    await Promise.all(active);
  };
}

export async function podColdStart({ quick }: Bench) {
  await loadImages();
  const [cluster, { api, router }] = [await connect(), await startServer(settings)];
  const namespace = unique('cold');
  await api.onboard([namespace]);
  await api.deploy(namespace, 'first');
  await router.hello(`/${namespace}/first`);
  const isReady = (pod) =>
    pod.status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');
  const atRest = () =>
    until(async () => {
      const { items } = await cluster.list(kinds.pod, { namespace });
      return items.length === 3 && items.every(isReady);
    }, 200);

  async function fromPool() {
    const name = unique('f');
    await api.deploy(namespace, name);
    await atRest();
    const ms = await timed(() => router.hello(`/${namespace}/${name}`));
    await api.change('deleteFunction', { namespace, name });
    return ms;
  }
  async function barePod() {
    const metadata = { namespace, name: unique('bare') };
    const script = "require('http').createServer((_, answer) => answer.end('hello')).listen(8888)";
    const spec = { containers: [{ name: 'main', image: images.nodejs, command: ['node', '-e', script] }] };
    await atRest();
    const ms = await timed(async () => {
      await cluster.create(kinds.pod, { metadata, spec });
      let address: string;
      await until(async () => (address = (await cluster.get(kinds.pod, metadata)).status?.podIP), 10);
      await until(() =>
        fetch(`http://${address}:8888`).then(
          async (answer) => (await answer.text()) === 'hello',
          () => false,
        ),
      );
    });
    await cluster.delete(kinds.pod, metadata, { graceSeconds: 0 });
    return ms;
  }
  compare(
    'A cold start, pods',
    'ms',
    await interleaved(quick ? 3 : 15, fromPool, barePod),
    'a bare pod',
    0.07,
  );
  await api.change('retireTenant', { name: namespace, mode: 'PURGE', wait: true });
}

/** A server sees every tenant of its cluster, so the two take turns at running. */
export async function labelBesideRelease({ quick }: Bench) {
  const cluster = await connect();
  const sides = ['dist/main.js', builtRelease()].map((main) => {
    const own = { ...settings, TENANTRY_DATA_DIR: scratchFolder() };
    return async () => {
      const names = await makeNamespaces(cluster, namesOf(unique('t'), 50));
      const server = await startServer(own, { main });
      const onboard = await onboarderOf(server, cluster);
      const times: number[] = [];
      for (const name of names) {
        await sleep(100);
        times.push(await timed(() => onboard([name])));
      }
      await server.program.stop();
      return times.slice(20);
    };
  });
  const rounds = await interleaved(quick ? 2 : 10, ...sides);
  compare(
    'From the label to ACTIVE on Kubernetes',
    'ms',
    rounds.map((times) => times.flat()),
    release.version,
    1.15,
  );
}

export async function onboardingOnKubernetes({ quick }: Bench) {
  const [cluster, count] = [await connect(), quick ? 100 : 1000];
  const proxy = await startFaultProxy();
  afterCase(() => proxy.close());
  // Tenants' network policies name the port, so a new one at each start would rewrite them all.
  const restarted = { ...settings, TENANTRY_PORT: '4000' };
  // Checks for drift come every minute unless told otherwise, and an idle spell should include some.
  const watched = { ...restarted, KUBECONFIG: proxy.kubeconfig, TENANTRY_HEALTH_CHECK_SECONDS: '2' };
  const plainRequests = () => proxy.requests.filter(({ isWatch }) => !isWatch);

  async function whenIdle(): Promise<{ watches: number; requests: number; writes: number }> {
    const from = plainRequests().length;
    const server = await startServer(watched);
    await sleep(1000);
    const before = plainRequests().length;
    await sleep(4000);
    const idle = { watches: proxy.openWatches(), requests: plainRequests().length - before };
    await server.program.stop();
    return {
      ...idle,
      writes: plainRequests()
        .slice(from)
        .filter(({ method }) => method !== 'GET').length,
    };
  }

  async function onboardAndStop(work: (onboard: (names: string[]) => Promise<void>) => Promise<unknown>) {
    const server = await startServer(restarted);
    await work(await onboarderOf(server, cluster));
    await until(async () => {
      const { items } = await cluster.list(kinds.namespace, { labels: { 'fission.io/managed': 'true' } });
      return items.every(({ metadata }) => metadata.annotations?.['tenantry.io/phase'] === 'ACTIVE');
    }, 500);
    await server.program.stop();
  }

  const only = unique('only');
  await onboardAndStop(async (onboard) => onboard(await makeNamespaces(cluster, [only])));
  const { items: policies } = await cluster.list(kinds.networkPolicy, { namespace: only });
  const one = await whenIdle();
  await onboardAndStop(async (onboard) => {
    const timing = (size: number, work: (names: string[]) => Promise<unknown>) => async () => {
      const names = await makeNamespaces(cluster, namesOf(unique('t'), size));
      await sleep(size > 1 ? 2000 : 50);
      return timed(() => work(names));
    };
    const bare = (names: string[]) =>
      repeated(names.length, 16, (index) => writeTheSame(cluster, names[index], policies));
    await interleaved(10, timing(1, onboard), timing(1, bare));
    const single = await interleaved(quick ? 10 : 30, timing(1, onboard), timing(1, bare));
    compare('Onboarding one tenant on Kubernetes', 'ms', single, 'a bare script', 1.5);
    const many = await interleaved(1, timing(count, bare), timing(count, onboard));
    compare(
      `${count.toLocaleString('en')} tenants at once on Kubernetes`,
      'ms',
      many.reverse(),
      'a bare script',
      1.5,
    );
  });

  const mark = proxy.requests.length;
  const all = await whenIdle();
  const at = `at ${count.toLocaleString('en')} tenants`;
  compare(`Watches ${at}`, 'open', [[all.watches], [one.watches]], 'at 1', 1);
  compare(`API requests in 4 idle seconds ${at}`, 'sent', [[all.requests], [one.requests]], 'at 1', 1);
  bound(`Writes of a restart ${at}`, 'sent', [all.writes], 0);

  const lists = proxy.requests
    .slice(mark)
    .filter(({ isWatch }) => isWatch)
    .slice(0, all.watches);
  assert.ok(lists.length > 10);
  const listTheSame = () => timed(() => Promise.all(lists.map((list) => listAs(cluster, list))));
  async function restart() {
    let server: Server;
    const ms = await timed(async () => (server = await startServer(restarted)));
    assert.ok((await server.api.ask('{ namespaceSummary { total } }')).total > count);
    await server.program.stop();
    return ms;
  }
  compare(
    `A restart ${at}, until ready`,
    'ms',
    await interleaved(3, restart, listTheSame),
    'listing the same',
    3,
  );
}

/** Lists what one of the server's watches covers. */
function listAs(cluster: KubernetesCluster, { path, query }) {
  const kind = Object.values(kinds).find(({ plural }) => path.endsWith(`/${plural}`));
  const labels = (query.labelSelector ?? '')
    .split(',')
    .filter(Boolean)
    .map((term) => [term.split('=')[0], term.split('=')[1] ?? true]);
  const scope = {
    namespace: /namespaces\/([^/]+)\//.exec(path)?.[1],
    name: query.fieldSelector?.split('=')[1],
    labels: Object.fromEntries(labels),
  };
  return cluster.list(kind, scope);
}
