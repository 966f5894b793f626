// What goes into the policies, as a real API server stores them. The flows are only judged, and never sent.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CachedCluster } from '../../src/cluster/cached-cluster.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { podNetworkSettingsOf } from '../../src/server/exposure.ts';
import { readConfig } from '../../src/settings/index.ts';
import { PodNetwork } from '../../src/tenants/provisioner/pod-network.ts';
import { openKubernetes, uniqueName } from '../support/backend.ts';
import { clusterFile } from '../support/cluster/control.ts';
import { fakeBasics } from '../support/fake-clock.ts';
import { pkg } from '../support/fission.ts';
import { allows, type Flow, leaving } from '../support/flows.ts';
import { openProxy, startBehind } from '../support/proxied-server.ts';
import { startServer, type TestServer } from '../support/server.ts';
import { makeNamespace, noHealthCheck } from '../support/tenants.ts';

const settings = { ...noHealthCheck, TENANTRY_EGRESS_ALLOW: '' };
const node = process.env.NODE_IP;
const apiServerRef = { namespace: 'default', name: 'kubernetes' };
const privateHttps = { address: '10.1.0.9', port: 443 };

async function onboarded(server: TestServer) {
  const { name: namespace } = await server.admin.onboard(uniqueName('network'));
  const policy = (pods = 'functions') =>
    server.cluster.get(kinds.networkPolicy, { namespace, name: `tenantry-${pods}` });
  return {
    namespace,
    policy,
    reached: async (flows: Record<string, Flow>, pods?: string) => leaving(await policy(pods), flows),
    /** Every phase that the tenant has been in, also under an earlier server. */
    phases: async () => (await server.admin.tenant(namespace)).transitions.map(({ to }) => to),
  };
}
const neverFailed = ['DISCOVERED', 'REGISTERING', 'ACTIVE'];

test("pods reach the archives without a gateway's address, and the API server wherever it moves", async () => {
  const server = await startServer({ settings: { ...settings, TENANTRY_GATEWAY_CIDR: '' } });
  const { policy, reached, phases } = await onboarded(server);
  const flows = {
    archives: { address: node, port: Number(new URL(server.app.urls.api).port) },
    service: { address: '10.96.0.1', port: 443 },
    kubelet: { address: node, port: 10250 },
    privateHttps,
  };
  expect(await reached(flows)).toEqual(['archives', 'service']);
  expect(await reached(flows, 'builders')).toEqual(['archives', 'service']);
  expect(allows(await policy(), 'Egress', { address: node, port: 6443, isNode: true }, 'cilium')).toBe(true);

  // The API server puts its own address back every ten seconds, so each attempt moves it anew.
  const moves = {
    old: { address: node, port: 6443 },
    new: { address: '10.244.3.250', port: 443 },
    privateHttps,
  };
  const moved = { endpoints: [{ addresses: [moves.new.address] }], ports: [{ name: 'https', port: 443 }] };
  const { endpoints, ports } = await server.cluster.get(kinds.endpointSlice, apiServerRef);
  const moveBack = () => server.cluster.patch(kinds.endpointSlice, apiServerRef, { endpoints, ports });
  onTestFinished(async () => void (await moveBack()));
  await expect
    .poll(() => server.cluster.patch(kinds.endpointSlice, apiServerRef, moved).then(() => reached(moves)))
    .toEqual(['new']);
  await moveBack();
  await expect.poll(() => reached(moves)).toEqual(['old']);
  expect(await phases()).toEqual(neverFailed);
});

test("an upgrade rewrites 0.1.0's policies with no failure, and a restart then changes nothing", async () => {
  const server = await startServer({ settings });
  const { namespace, policy, reached, phases } = await onboarded(server);
  const released = [
    { ipBlock: { cidr: '0.0.0.0/0', except: ['169.254.0.0/16'] } },
    { ipBlock: { cidr: '::/0', except: ['fe80::/10'] } },
    { namespaceSelector: {} },
  ];
  const flows = {
    resolver: { address: '169.254.20.10', port: 53 },
    database: { address: 'fd12::5', port: 5432 },
    privateHttps,
  };
  await server.restart({ TENANTRY_EGRESS_ALLOW: '[FD12:0::0/64]:5432' }, async () => {
    await server.cluster.patch(kinds.networkPolicy, (await policy()).metadata, {
      spec: { egress: [{ to: released }] },
    });
    expect(await reached(flows)).toEqual(['database', 'privateHttps']);
  });
  await expect.poll(() => reached(flows)).toEqual(['resolver', 'database']);

  const before = await policy();
  await server.restart();
  await server.app.controlPlane.services.manager.caughtUp(namespace, 30_000);
  expect(await policy()).toEqual(before);
  expect(await phases()).toEqual(neverFailed);
});

test("a server that may not read the API server's addresses serves, says so, and uses them once it may", async () => {
  const proxy = await openProxy();
  const grant = proxy.fail(({ path }) => path.endsWith('/endpointslices'), { status: 403 });
  const server = await startBehind(proxy, { settings });
  const { namespace, policy, reached, phases } = await onboarded(server);
  const warnings = async () => (await server.admin.tenant(namespace)).warnings;
  const itsAddress = { ipBlock: { cidr: `${node}/32` } };
  const byAddress = { to: [itsAddress], ports: [{ protocol: 'TCP', port: 6443 }] };

  expect(await warnings()).toEqual([expect.stringContaining('EndpointSlice default/kubernetes')]);
  expect(await reached({ apiServer: { address: node, port: 6443 }, privateHttps })).toEqual(['apiServer']);
  expect((await policy()).spec.egress).not.toContainEqual(byAddress);

  grant();
  await expect.poll(warnings).toEqual([]);
  expect((await policy()).spec.egress).toContainEqual(byAddress);
  expect(await phases()).toEqual(neverFailed);
});

test('only builds reach the registries, also behind a Service that is made later', async () => {
  const mirrors = await makeNamespace(await openKubernetes(), 'mirrors');
  const TENANTRY_BUILD_VARIABLES = `npm_config_registry=http://npm.${mirrors}.svc/ PIP_INDEX_URL=https://me:secret@10.1.0.9/simple`;
  const server = await startServer({ settings: { ...settings, TENANTRY_BUILD_VARIABLES } });
  const { reached, phases } = await onboarded(server);
  const pod = (app: string, port: number) => ({
    address: '10.244.1.7',
    port,
    pod: { namespace: mirrors, labels: { app } },
  });
  const flows = {
    pip: privateHttps,
    npm: pod('npm', 4873),
    besidePip: { ...privateHttps, port: 22 },
    besideNpm: pod('other', 4873),
    npmAdmin: pod('npm', 9000),
  };
  expect(await reached(flows, 'builders')).toEqual(['pip']);

  const ports = [
    { name: 'admin', port: 9000 },
    { name: 'http', port: 80, targetPort: 4873 },
  ];
  await server.cluster.create(kinds.service, {
    metadata: { namespace: mirrors, name: 'npm' },
    spec: { selector: { app: 'npm' }, ports },
  });
  await expect.poll(() => reached(flows, 'builders')).toEqual(['pip', 'npm']);
  expect(await reached(flows)).toEqual([]);
  expect(await phases()).toEqual(neverFailed);
});

test("Fission's storage service is open to a tenant only while it has an archive there", async () => {
  const server = await startServer({ settings });
  const [moving, other] = [await onboarded(server), await onboarded(server)];
  const labels = { application: 'fission-storage', svc: 'storagesvc' };
  const flows = { storage: { address: '10.244.1.7', port: 8000, pod: { namespace: 'fission', labels } } };
  const stored = (namespace: string, id: string) => {
    const { spec, ...rest } = pkg(namespace, 'code', '');
    const deployment = { type: 'url', url: `http://storagesvc.fission/v1/archive?id=${id}` };
    return server.cluster.create(kinds.package, { ...rest, spec: { ...spec, deployment } });
  };
  const uploaded = await server.app.controlPlane.services.archives.cli.add('package.json');
  await stored(other.namespace, uploaded);
  const { metadata } = await stored(moving.namespace, 'one');
  await expect.poll(() => moving.reached(flows)).toEqual(['storage']);
  expect(await moving.reached(flows, 'builders')).toEqual(['storage']);

  await server.cluster.patch(kinds.package, metadata, {
    spec: { deployment: { url: null, literal: 'AA==' } },
  });
  await expect.poll(() => moving.reached(flows)).toEqual([]);
  expect(await other.reached(flows)).toEqual([]);
  expect(await moving.phases()).toEqual(neverFailed);
});

test("a name's private addresses are followed, and kept while it does not resolve", async () => {
  // The cluster has mounts of its own, so the machine's file stays as it is.
  const hosts = clusterFile('hosts');
  const resolveTo = (...addresses: string[]) =>
    writeFileSync(hosts, ['127.0.0.1 localhost\n', ...addresses.map((each) => `${each} gateway\n`)].join(''));
  resolveTo('10.1.0.9');
  execFileSync('mount', ['--bind', hosts, '/etc/hosts']);
  onTestFinished(() => void execFileSync('umount', ['--lazy', '/etc/hosts']));

  const [basics, backend] = [fakeBasics(), await openKubernetes()];
  const cluster = new CachedCluster(basics, backend);
  const timers = vi.spyOn(basics.clock, 'after');
  /** Each round of look-ups ends with a pause, which is longer than any of its other timers. */
  const pauses = () => timers.mock.calls.map(([delayMs]) => delayMs).filter((delayMs) => delayMs >= 10_000);
  let changes = 0;
  const network = new PodNetwork(
    basics,
    podNetworkSettingsOf(readConfig({}), () => 'https://gateway'),
    {
      cluster,
      backend,
      packages: cluster.cache(kinds.package),
      archives: { currentUrl: () => undefined },
      changed: () => changes++,
    },
  );
  await cluster.start();
  network.run(basics.signal);
  await network.loaded();
  const flows = { first: privateHttps, second: { address: '10.1.0.10', port: 443 } };
  const afterLookUp = async (...addresses: string[]) => {
    await expect.poll(() => pauses().length).toBeGreaterThan(0);
    const before = pauses();
    resolveTo(...addresses);
    changes = 0;
    await basics.clock.advance(before.at(-1));
    await expect.poll(pauses).toHaveLength(before.length + 1);
    return [...leaving(network.policy('acme', 'functions'), flows), changes];
  };

  expect(await afterLookUp('10.1.0.9')).toEqual(['first', 0]);
  expect(await afterLookUp('10.1.0.10')).toEqual(['second', 1]);
  expect(await afterLookUp()).toEqual(['second', 0]);
  expect(await afterLookUp('203.0.113.1')).toEqual([1]);
  expect(await afterLookUp('203.0.113.2')).toEqual([0]);
});
