import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { kinds } from '../../src/cluster/kinds.ts';
import { CreateEnvironmentDocument } from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { kubectl } from '../support/cluster/control.ts';
import { environment, fn, identifying, pkg, RawTenant, strategy, trigger } from '../support/fission.ts';
import { startGate, steadyCalls } from '../support/gate.ts';
import { images } from '../support/images.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({
  settings: { TENANTRY_INGRESS_SERVICE: 'router', TENANTRY_TENANT_DOMAIN: 'localhost' },
});
const tenant = new RawTenant(server);
beforeAll(async () => void (await tenant.start({ poolsize: 2 })));

const apply = (...objects) =>
  kubectl(['apply', '-f', '-'], objects.map((object) => stringify(object)).join('---\n'));
const secret = (name, data) => ({
  kind: 'Secret',
  metadata: { namespace: tenant.name, name },
  stringData: data,
});

function imageFunction(namespace: string, name: string, body: string, spec = {}) {
  const program = `require('http').createServer((_, response) => response.end(${body})).listen(8080); process.on('SIGTERM', process.exit)`;
  const container = {
    name,
    image: images.nodejs,
    command: ['node', '-e', program],
    ports: [{ containerPort: 8080 }],
  };
  const noCode = {
    environment: { name: '', namespace: '' },
    package: { packageref: { name: '', namespace: '' } },
  };
  return fn(namespace, name, {
    ...strategy('container'),
    ...noCode,
    podspec: { containers: [container] },
    ...spec,
  });
}

test('kubectl alone gets a function of each executor type to answer, and retiring leaves no pod', async () => {
  const namespace = uniqueName('kubectl');
  await kubectl(['create', 'namespace', namespace]);
  await kubectl(['label', 'namespace', namespace, 'fission.io/managed=true']);
  const scaled = strategy('newdeploy', { MinScale: 1, MaxScale: 3, TargetCPUPercent: 70 });
  await apply(
    environment(namespace),
    ...['poolmgr', 'newdeploy'].map((name) => pkg(namespace, name, answering(`'${name}'`))),
    fn(namespace, 'poolmgr'),
    fn(namespace, 'newdeploy', scaled),
    imageFunction(namespace, 'container', "'container'"),
    ...['poolmgr', 'newdeploy', 'container'].map((name) => trigger(namespace, name)),
  );
  await expect.poll(async () => (await server.admin.fn(namespace, 'container'))?.route).toBeTruthy();
  for (const name of ['poolmgr', 'newdeploy', 'container']) {
    expect(await call(`${server.routerUrl}/${namespace}/${name}`)).toEqual({ status: 200, body: name });
  }

  const scope = { namespace, labels: { functionName: 'newdeploy' } };
  const [autoscaler] = (await server.cluster.list(kinds.autoscaler, scope)).items;
  expect(autoscaler.spec).toMatchObject({
    minReplicas: 1,
    maxReplicas: 3,
    metrics: [{ resource: { target: { averageUtilization: 70 } } }],
  });
  const [service] = (await server.cluster.list(kinds.service, scope)).items;
  await expect
    .poll(() => call(`http://${service.spec.clusterIP}`).catch(() => {}))
    .toEqual({ status: 200, body: 'newdeploy' });
  const found = await kubectl([
    'get',
    'pods',
    '-n',
    namespace,
    '-l',
    'functionName=poolmgr,environmentName=node,managed=false',
    '-o',
    'name',
  ]);
  expect(found).toMatch(/^pod\/poolmgr-node-\S+\n$/);

  await server.admin.retire(namespace);
  expect(await kubectl(['get', 'pods,deployments,services,hpa', '-n', namespace, '-o', 'name'])).toBe('');
});

test('a built-in language runs in a restricted namespace, with large code, and sees no token', async () => {
  const name = uniqueName('restricted');
  await server.admin.onboard(name, {
    labels: [{ key: 'pod-security.kubernetes.io/enforce', value: 'restricted' }],
  });
  const probe =
    "[process.getuid(), require('fs').existsSync('/var/run/secrets/kubernetes.io/serviceaccount')]";
  const { url } = await server.admin.deploy({
    namespace: name,
    name: 'large',
    code: `${answering(probe)}//${'x'.repeat(400_000)}`,
  });
  expect(await call(url)).toEqual({ status: 200, body: '10001,false' });

  const { spec } = await server.cluster.get(kinds.package, { namespace: name, name: 'large-pkg' });
  expect((await call(spec.deployment.url)).status).toBe(200);
  expect((await call(`${spec.deployment.url.slice(0, -2)}xx`)).status).toBe(404);

  const own = new RawTenant(server, name);
  await own.create(environment(name));
  expect(await call(await own.deploy('own', answering(probe)))).toEqual({ status: 200, body: '10001,false' });
  await server.admin.retire(name);
});

test("an environment's container and podspec are merged into its pods, beside its secrets", async () => {
  const podspec = {
    containers: [
      {
        name: 'merged',
        env: [{ name: 'B', value: 'podspec' }],
        volumeMounts: [{ name: 'info', mountPath: '/info' }],
      },
    ],
    volumes: [
      {
        name: 'info',
        downwardAPI: { items: [{ path: 'labels', fieldRef: { fieldPath: 'metadata.name' } }] },
      },
    ],
  };
  const runtime = { container: { name: 'merged', env: [{ name: 'A', value: 'container' }] }, podspec };
  await tenant.create(environment(tenant.name, 'merged', { runtime }), secret('db', { password: 'hunter2' }));
  const read = (path) => `require('fs').readFileSync('${path}', 'utf8')`;
  const code = answering(
    `[process.env.A, process.env.B, ${read('/info/labels')} === require('os').hostname(), ${read(`/secrets/${tenant.name}/db/password`)}]`,
  );
  const url = await tenant.deploy('merged', code, {
    environment: { name: 'merged' },
    secrets: [{ namespace: tenant.name, name: 'db' }],
  });
  expect(await call(url)).toEqual({ status: 200, body: 'container,podspec,true,hunter2' });
  await tenant.delete(kinds.environment, 'merged');
  await expect.poll(() => tenant.pods({ environmentName: 'merged', managed: 'false' })).toEqual([]);
});

test('a version 1 environment gets its code at the fixed path', async () => {
  await tenant.create(environment(tenant.name, 'old', { version: 1, terminationGracePeriod: 2 }));
  const url = await tenant.deploy('old', answering("require('fs').readdirSync('/userfunc')"), {
    environment: { name: 'old' },
  });
  expect(await call(url)).toEqual({ status: 200, body: 'user' });
  await tenant.delete(kinds.environment, 'old');
});

test("user code cannot make its pod's fetcher do anything", async () => {
  const attempt = `module.exports = async () => {
    const body = JSON.stringify({ fetchType: 1, filename: 'more', package: { name: 'thief' }, secretList: [{ name: 'db' }] });
    const statuses = await Promise.all(['fetch', 'specialize'].map(async (path) => (await fetch('http://127.0.0.1:8000/' + path, { method: 'POST', body })).status));
    return { status: 200, body: String([statuses, require('fs').readdirSync('/secrets').length]) };
  };`;
  expect((await call(await tenant.deploy('thief', attempt))).body).toBe('401,401,0');
});

test('deleting a serving pod fails no call, not even the one in flight on it', async () => {
  const url = await tenant.deploy('evicted', identifying(), { requestsPerPod: 10 });
  const gate = await startGate();
  const held = call(url + gate.query);
  await gate.holding(1);
  const { answers, stop } = steadyCalls(url);
  await expect.poll(() => answers.length).toBeGreaterThan(10);

  const [{ name }] = await tenant.instances('evicted');
  await kubectl(['delete', 'pod', '-n', tenant.name, name, '--wait=false']);
  await expect.poll(() => answers.at(-1).body).not.toBe(answers[0].body);
  gate.open();
  expect(await held).toEqual(answers[0]);
  expect((await stop()).filter(({ status }) => status !== 200)).toEqual([]);
});

test('a pod that is deleted as it starts, and misses SIGTERM, does not sit out its grace period', async () => {
  const gate = await startGate();
  const postStart = { exec: { command: ['node', '-e', `fetch('${gate.url}')`] } };
  const command = ['node', '-e', 'setInterval(() => {}, 1000)'];
  const container = { name: 'deaf', image: images.nodejs, command, ports: [{ containerPort: 8080 }] };
  const podspec = { containers: [{ ...container, lifecycle: { postStart } }] };
  await tenant.create(
    imageFunction(tenant.name, 'deaf', '', { ...strategy('container', { MinScale: 1 }), podspec }),
  );
  await gate.holding(1);
  await tenant.delete(kinds.function, 'deaf');
  const pods = () => tenant.pods({ functionName: 'deaf' });
  await expect.poll(async () => (await pods())[0].metadata.deletionGracePeriodSeconds).toBe(2);
  gate.open();
  await expect.poll(pods).toEqual([]);
});

test('nor does one that is deleted after it has started, and before it is ready', async () => {
  const command = ['node', '-e', 'setInterval(() => {}, 1000)'];
  const container = { name: 'unready', image: images.nodejs, command, ports: [{ containerPort: 8080 }] };
  const spec = { ...strategy('container', { MinScale: 1 }), podspec: { containers: [container] } };
  await tenant.create(imageFunction(tenant.name, 'unready', '', spec));
  const pods = () => tenant.pods({ functionName: 'unready' });
  await expect.poll(pods).toMatchObject([{ status: { phase: 'Running' } }]);
  await tenant.delete(kinds.function, 'unready');
  await expect.poll(pods).toEqual([]);
});

test('no pod of the old code is kept running beside new code that is slow to load', async () => {
  const url = await tenant.deploy('slow', identifying(), strategy('newdeploy', { MinScale: 1 }));
  await call(url);
  const gate = await startGate();
  const literal = Buffer.from(`await fetch('${gate.url}'); export default () => 'new';`).toString('base64');
  await tenant.patch(kinds.package, 'slow', { spec: { deployment: { literal } } });
  await gate.holding(1);
  await expect.poll(() => tenant.pods({ functionName: 'slow' })).toHaveLength(1);
  gate.open();
  expect((await call(url)).body).toBe('new');
  const scope = { namespace: tenant.name, labels: { functionName: 'slow' } };
  const [{ spec }] = (await server.cluster.list(kinds.deployment, scope)).items;
  expect(spec.strategy.rollingUpdate.maxUnavailable).toBe(0);
  await tenant.delete(kinds.function, 'slow');
});

test('a pool whose Deployment is deleted gets it back', async () => {
  const pools = async () =>
    (
      await server.cluster.list(kinds.deployment, {
        namespace: tenant.name,
        labels: { environmentName: 'node' },
      })
    ).items;
  const [{ metadata }] = await pools();
  await server.cluster.delete(kinds.deployment, metadata);
  await expect
    .poll(async () => (await pools()).filter((pool) => pool.metadata.uid !== metadata.uid))
    .toHaveLength(1);
});

test('an invalid autoscaler is named on the function, which keeps its pod, until it is mended', async () => {
  const url = await tenant.deploy('tuned', identifying(), strategy('newdeploy', { MinScale: 1 }));
  const before = await call(url);
  const tune = (hpaMetrics) =>
    tenant.patch(kinds.function, 'tuned', {
      spec: { InvokeStrategy: { ExecutionStrategy: { hpaMetrics } } },
    });
  const scope = { namespace: tenant.name, labels: { functionName: 'tuned' } };
  const autoscalers = async () => (await server.cluster.list(kinds.autoscaler, scope)).items;

  await tune([{ type: 'Guesswork' }]);
  await expect.poll(() => tenant.lastError(kinds.function, 'tuned')).toMatch(/no autoscaler.*Guesswork/);
  expect(await server.admin.fn(tenant.name, 'tuned')).toMatchObject({ status: 'READY' });
  await expect.poll(autoscalers).toEqual([]);
  expect(await call(url)).toEqual(before);

  const target = { type: 'Utilization', averageUtilization: 50 };
  await tune([{ type: 'Resource', resource: { name: 'memory', target } }]);
  await expect.poll(() => tenant.lastError(kinds.function, 'tuned')).toBeUndefined();
  await expect.poll(autoscalers).toHaveLength(1);
  expect(await call(url)).toEqual(before);
  await tenant.delete(kinds.function, 'tuned');
});

test('only a function with a target has an autoscaler, which cannot undo what calls need', async () => {
  const url = await tenant.deploy('scaled', identifying(), strategy('newdeploy', { MaxScale: 3 }));
  const tune = (TargetCPUPercent: number, idletimeout = 120) =>
    tenant.patch(kinds.function, 'scaled', {
      spec: { idletimeout, InvokeStrategy: { ExecutionStrategy: { TargetCPUPercent } } },
    });
  const scope = { namespace: tenant.name, labels: { functionName: 'scaled' } };
  const all = async (kind) => (await server.cluster.list(kind, scope)).items;
  const replicas = async () => (await all(kinds.deployment))[0].spec.replicas;
  const gate = await startGate();
  const calls = Promise.all([call(url + gate.query), call(url + gate.query)]);
  await gate.holding(2);
  await expect.poll(replicas).toBe(2);
  expect(await all(kinds.autoscaler)).toEqual([]);

  // As 0.1.0 left a function: with an autoscaler that has no metric, and that has scaled it down.
  const [{ metadata }] = await all(kinds.deployment);
  const { namespace, name, labels } = metadata;
  const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name };
  const left = await server.cluster.create(kinds.autoscaler, {
    metadata: { namespace, name, labels },
    spec: { scaleTargetRef, maxReplicas: 3, metrics: [] },
  });
  expect(left.spec.metrics).toMatchObject([{ resource: { target: { averageUtilization: 80 } } }]);
  await server.cluster.patch(kinds.deployment, metadata, { spec: { replicas: 1 } });
  await expect.poll(() => all(kinds.autoscaler)).toEqual([]);
  await expect.poll(replicas).toBe(2);

  await tune(70);
  await expect
    .poll(() => all(kinds.autoscaler))
    .toMatchObject([{ spec: { minReplicas: 2, maxReplicas: 3 } }]);
  // The cluster has no metrics, so the test adds a pod in the autoscaler's place.
  await server.cluster.patch(kinds.deployment, metadata, { spec: { replicas: 3 } });
  await expect.poll(() => tenant.instances('scaled')).toHaveLength(3);
  expect(await replicas()).toBe(3);

  gate.open();
  await calls;
  await tune(70, 0);
  await expect.poll(replicas).toBe(0);
  expect(await all(kinds.autoscaler)).toMatchObject([{ spec: { minReplicas: 1 } }]);
  await tenant.delete(kinds.function, 'scaled');
});

test('a full default quota of function pods starts', async () => {
  const { name } = await server.admin.onboard(uniqueName('crowded'));
  const { quota } = await server.admin.tenant(name);
  const poolSize = Number(quota.find(({ resource }) => resource === 'pods').limit);
  await server.admin.change(CreateEnvironmentDocument, {
    namespace: name,
    name: 'all',
    language: 'NODEJS',
    poolSize,
  });
  const pods = () => new RawTenant(server, name).pods();
  await expect
    .poll(async () => (await pods()).map(({ status }) => status.phase), { timeout: 100_000, interval: 250 })
    .toEqual(Array(poolSize).fill('Running'));
  await server.admin.retire(name);
});

describe('what keeps a function from running is named on it and on its environment', () => {
  test.each([
    ['a privileged field', { runtime: { podspec: { hostNetwork: true } } }, 'podspec.hostNetwork'],
    [
      'an image that cannot be pulled',
      { runtime: { image: 'test.local/absent:1', podspec: null } },
      'test.local/absent:1 cannot be pulled',
    ],
    ['a pod spec that Kubernetes rejects', { runtime: { podspec: { dnsPolicy: 'Sometimes' } } }, 'dnsPolicy'],
  ])('%s', async (_title, spec, reason) => {
    const name = uniqueName('bad');
    await tenant.create(environment(tenant.name, name, spec));
    expect((await call(await tenant.deploy(name, identifying(), { environment: { name } }))).status).toBe(
      503,
    );
    await expect.poll(() => tenant.lastError(kinds.environment, name)).toContain(reason);
    await expect.poll(() => tenant.lastError(kinds.function, name)).toContain(reason);
    await tenant.delete(kinds.environment, name);
  });

  test('a rejected pool, which is noted once and not tried again for that note', async () => {
    const name = uniqueName('bad');
    await tenant.create(environment(tenant.name, name));
    const { metadata } = await tenant.get(kinds.environment, name);
    const reader = new AbortController();
    onTestFinished(() => reader.abort());
    const scope = { namespace: tenant.name };
    const changes = await server.cluster.watch(
      kinds.environment,
      scope,
      metadata.resourceVersion,
      reader.signal,
    );

    await server.cluster.patch(kinds.environment, metadata, {
      spec: { runtime: { podspec: { dnsPolicy: 'Sometimes' } } },
    });
    await expect.poll(() => tenant.lastError(kinds.environment, name)).toContain('dnsPolicy');
    await tenant.deploy(name, identifying(), { environment: { name } });
    await expect.poll(() => tenant.lastError(kinds.function, name)).toContain('dnsPolicy');
    await tenant.delete(kinds.environment, name);

    const noted = [];
    for await (const { type, object } of changes) {
      if (object.metadata.name !== name) continue;
      if (type === 'DELETED') break;
      noted.push('tenantry.io/last-error' in (object.metadata.annotations ?? {}));
    }
    expect(noted).toEqual([false, true]);
  });

  test('an exhausted quota, until it is raised', async () => {
    const name = uniqueName('full');
    const pods = (limit: string) => [
      { resource: 'pods', limit },
      { resource: 'requests.cpu', limit: '100m' },
    ];
    await server.admin.onboard(name, { quota: pods('0') });
    const { url } = await server.admin.deploy({ namespace: name, name: 'f', code: identifying() });
    expect((await call(url)).status).toBe(503);
    expect(await server.admin.fn(name, 'f')).toMatchObject({
      status: 'FAILED',
      statusMessage: expect.stringContaining('reached its quota of 0 pods'),
    });
    await expect
      .poll(() => new RawTenant(server, name).lastError(kinds.environment, 'nodejs-env'))
      .toContain('reached its quota of 0 pods');

    await server.admin.onboard(name, { quota: pods('2') });
    await expect.poll(async () => (await call(url)).status).toBe(200);
    expect(await server.admin.fn(name, 'f')).toMatchObject({ status: 'READY' });
  });
});

test("at the cluster's quota, an idle pod makes way for a call, of either executor", async () => {
  const namespace = uniqueName('tight');
  await server.admin.onboard(namespace, { quota: [{ resource: 'pods', limit: '2' }] });
  const deploy = async (name: string, more = {}) =>
    (await server.admin.deploy({ namespace, name, code: answering(`'${name}'`), ...more })).url;
  const urls = {
    a: await deploy('a'),
    b: await deploy('b'),
    c: await deploy('c'),
    d: await deploy('d', { executor: 'NEWDEPLOY' }),
  };
  for (const name of ['a', 'b', 'c']) expect(await call(urls[name])).toEqual({ status: 200, body: name });
  const running = async (name: string) => (await new RawTenant(server, namespace).instances(name)).length;
  expect([await running('a'), await running('b')]).toEqual([0, 1]);
  expect(await call(urls.d)).toEqual({ status: 200, body: 'd' });
});

test('createingress makes an Ingress to the router, which goes with its trigger', async () => {
  const ingresses = async () =>
    (
      await server.cluster.list(kinds.ingress, {
        namespace: 'tenantry',
        labels: { 'tenantry.io/tenant': tenant.name },
      })
    ).items;
  const ingressconfig = { host: 'shop.example.com', path: '/shop', tls: 'shop-tls' };
  // Another tenant's host gets none.
  await tenant.create(
    trigger(tenant.name, 'claim', { createingress: true, ingressconfig: { host: 'rival.localhost' } }),
  );
  await tenant.create(trigger(tenant.name, 'shop', { createingress: true, ingressconfig }));
  const rule = {
    host: 'shop.example.com',
    http: { paths: [{ path: '/shop', backend: { service: { name: 'router' } } }] },
  };
  await expect
    .poll(ingresses)
    .toMatchObject([{ spec: { rules: [rule], tls: [{ secretName: 'shop-tls' }] } }]);
  await tenant.delete(kinds.httpTrigger, 'shop');
  await expect.poll(ingresses).toEqual([]);
});
