// `tenantry fission check`, under an account that can only list. Fission's components are stood in for by
// objects with their names, labels and commands, whose pods no node takes.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { kind, kinds } from '../../src/cluster/kinds.ts';
import { answering } from '../support/api.ts';
import { openKubernetes, temporaryDirectory, uniqueName } from '../support/backend.ts';
import { Cli, failure, outcomeOf } from '../support/cli.ts';
import { clusterFile, kubectl } from '../support/cluster/control.ts';
import { installDefinition } from '../support/definitions.ts';
import {
  canaryConfig,
  environment,
  fn,
  pkg,
  startStorage,
  strategy,
  timeTrigger,
  trigger,
  weightedTrigger,
} from '../support/fission.ts';
import { startServer } from '../support/server.ts';
import { cliOf } from '../support/transfer.ts';
import { largeCode, postArchive } from '../support/uploads.ts';

const [home, role] = ['fission', 'reader'].map(uniqueName);
const create = (...items: object[]) =>
  kubectl(['create', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
const namespaceObject = (name: string) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
let reader: Cli;

function kubeconfigWith(change: (config) => void): string {
  const config = parse(readFileSync(clusterFile('kubeconfig'), 'utf8'));
  change(config);
  const path = join(temporaryDirectory(), 'kubeconfig');
  writeFileSync(path, JSON.stringify(config));
  return path;
}
const cliWith = (token: string) =>
  new Cli({ KUBECONFIG: kubeconfigWith(({ users }) => Object.assign(users[0], { user: { token } })) });
const cliOfAccount = async (name: string) =>
  cliWith((await kubectl(['-n', home, 'create', 'token', name])).trim());

beforeAll(async () => {
  // The role is the one that the manual gives.
  const [, manifest] = /```yaml\n([^`]*?kind: ClusterRole[^`]*)```/.exec(
    readFileSync('docs/guides/moving-from-fission.md', 'utf8'),
  );
  const account = (name: string) => ({
    apiVersion: 'v1',
    kind: 'ServiceAccount',
    metadata: { namespace: home, name },
  });
  await create(namespaceObject(home), account('reader'), account('nobody'), {
    ...parse(manifest),
    metadata: { name: role },
  });
  await kubectl([
    'create',
    'clusterrolebinding',
    role,
    `--clusterrole=${role}`,
    `--serviceaccount=${home}:reader`,
  ]);
  reader = await cliOfAccount('reader');
});
afterAll(async () => {
  await kubectl([
    'delete',
    `clusterrolebinding/${role}`,
    `clusterrole/${role}`,
    `namespace/${home}`,
    '--wait=false',
  ]);
});

async function newNamespace(): Promise<string> {
  const name = uniqueName('shop');
  await create(namespaceObject(name));
  onTestFinished(
    async () => void (await kubectl(['delete', 'namespace', name, '--wait=false', '--ignore-not-found'])),
  );
  return name;
}

function deployment(namespace: string, name: string, labels: object, container: object = {}) {
  const spec = {
    nodeSelector: { takes: 'nothing' },
    containers: [{ name: 'main', image: 'absent:1', ...container }],
  };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { namespace, name, labels },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
}
const component = (name: string, env: object[] = []) =>
  deployment(home, name, { svc: name }, { command: ['/fission-bundle'], env });
const service = (namespace: string, name: string, labels: object) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { namespace, name, labels },
  spec: { clusterIP: 'None' },
});
function packageWith(namespace: string, name: string, archives: object, buildstatus = 'succeeded') {
  const { spec, ...rest } = pkg(namespace, name, '');
  return { ...rest, spec: { environment: spec.environment, ...archives }, status: { buildstatus } };
}

async function check(cli = reader, ...flags: string[]) {
  const { code, stdout, stderr } = await cli.run('fission', 'check', '--json', ...flags);
  expect(stdout, stderr).not.toBe('');
  return { code, ...JSON.parse(stdout) };
}

async function verdictsIn(shop: string) {
  const { code, objects } = await check();
  expect(code).toBe(1);
  const inShop = objects.filter(({ namespace }) => namespace === shop);
  return Object.fromEntries(
    inShop.map(({ kind, name, verdict, reason }) => [`${kind} ${name}`, `${verdict}: ${reason}`]),
  );
}
const works = 'works: null';
const [fails, differs] = ['fails', 'differs'].map(
  (verdict) => (why: string) => expect.stringMatching(new RegExp(`^${verdict}: .*${why}`)),
);

test('it leads from a live Fission to the end of the switch, and its commands do each step', async () => {
  const shop = await newNamespace();
  const storage = await startStorage({ code: answering('1') });
  const webhook = {
    name: 'vtimetrigger.fission.io',
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    clientConfig: { service: { namespace: home, name: 'webhook-service' } },
    // It must not stand in the way of the test's own writes.
    rules: [
      { apiGroups: ['fission.io'], apiVersions: ['v1'], operations: ['CREATE'], resources: ['timetriggers'] },
    ],
  };
  const binding = {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'RoleBinding',
    metadata: { namespace: shop, name: "it's $(admin)" },
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ kind: 'ServiceAccount', namespace: shop, name: 'fission-fetcher' }],
  };
  const ours = { 'app.kubernetes.io/managed-by': 'tenantry' };
  const { spec: pods, ...router } = component('router');
  await create(
    ...['executor', 'timer', 'storagesvc'].map((name) => component(name)),
    { ...router, kind: 'DaemonSet', spec: pods },
    deployment(shop, 'unrelated', { svc: 'router' }),
    deployment(shop, 'pool', { executorType: 'poolmgr' }),
    service(shop, 'newdeploy', { executorType: 'newdeploy' }),
    deployment(home, 'builder', { owner: 'buildermgr' }),
    deployment(home, 'our-builder', { owner: 'buildermgr', ...ours }),
    {
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingWebhookConfiguration',
      metadata: { name: home },
      webhooks: [webhook],
    },
    {
      apiVersion: 'discovery.k8s.io/v1',
      kind: 'EndpointSlice',
      metadata: {
        namespace: home,
        name: 'webhook',
        labels: { 'kubernetes.io/service-name': 'webhook-service' },
      },
      addressType: 'IPv4',
      endpoints: [{ addresses: [process.env.NODE_IP], conditions: { ready: true } }],
    },
    binding,
    environment(shop, 'node', { poolsize: 0 }),
    packageWith(shop, 'f', { deployment: { url: `http://storagesvc.${home}/v1/archive?id=code` } }),
    fn(shop, 'f'),
    trigger(shop, 'f'),
  );
  onTestFinished(
    async () =>
      void (await kubectl(['delete', 'validatingwebhookconfiguration', home, '--ignore-not-found'])),
  );
  // This cluster has no controller for DaemonSets.
  const scheduleRouter = (currentNumberScheduled: number) =>
    kubectl([
      '-n',
      home,
      'patch',
      'daemonset/router',
      '--subresource=status',
      '-p',
      JSON.stringify({ status: { currentNumberScheduled } }),
    ]);
  await scheduleRouter(1);

  async function reach(id: string) {
    await expect.poll(async () => (await check()).next?.id, { interval: 300 }).toBe(id);
    const { code, next } = await check();
    expect(code).toBe(6);
    return next;
  }
  async function carryOut(id: string): Promise<string[]> {
    const { commands, remaining } = await reach(id);
    const env = { PATH: process.env.PATH, KUBECONFIG: clusterFile('kubeconfig') };
    await promisify(execFile)('bash', ['-ec', commands.join('\n')], { env, cwd: temporaryDirectory() });
    return remaining;
  }

  const { stdout } = await reader.run('fission', 'check');
  expect(stdout).toContain('Will work:\n  1 Environment, 1 Package, 1 Function, 1 HTTPTrigger\n');
  expect(stdout).toMatch(
    /\n {2}done +Unregister any webhook.*\nNext step:\n {2}Turn off the pruner.*PRUNE_ENABLED=false\n$/s,
  );
  await carryOut('keep-archives');
  expect(await carryOut('stop-fission')).toEqual(
    [`Deployment ${home}/executor`, `Deployment ${home}/timer`, `DaemonSet ${home}/router`].map(
      (name) => `${name} is running.`,
    ),
  );
  await scheduleRouter(0);
  await reach('install');
  await kubectl(['-n', home, 'delete', 'endpointslice', 'webhook']);
  await carryOut('webhooks');

  await reach('install');
  const server = await startServer({ settings: { TENANTRY_OPERATOR_PORT: '0' } });
  await server.admin.onboard(uniqueName('first'));
  expect(await carryOut('namespaces')).toEqual([`Namespace ${shop} is not labelled.`]);
  // Fission's CLI gives what it uploads to Tenantry an address of the same form.
  const { id } = await (await postArchive(server.app.urls.operator, largeCode(''))).json();
  await create(
    packageWith(shop, 'uploaded', { deployment: { url: `http://storagesvc.${home}/v1/archive?id=${id}` } }),
  );
  expect(await reach('move-archives')).toMatchObject({
    remaining: [`Package ${shop}/f has its deployment in Fission's storage service.`],
    commands: [expect.stringContaining(`-n ${home} port-forward`), expect.stringContaining('move-archives')],
  });
  await cliOf(server.admin).ok('fission', 'move-archives', storage);
  await carryOut('admin-bindings');
  expect((await carryOut('clean-up')).join()).not.toContain('our-builder');
  await kubectl(['-n', home, 'get', 'deployment/our-builder']);

  await expect.poll(check, { interval: 300 }).toMatchObject({ code: 0, next: null });
  const built = await outcomeOf(reader.spawn('fission', 'check'));
  expect(built).toMatchObject({
    code: 0,
    stderr: '',
    stdout: expect.stringContaining('The switch is done.'),
  });
  await create(fn(shop, 'codeless'));
  expect(await reader.run('fission', 'check')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Keep Fission installed'),
  });
  await kubectl(['-n', home, 'delete', 'deployments,daemonsets', '--all']);
});

test('it gives each object the verdict that the server would, by the settings of the installed chart', async () => {
  const shop = await newNamespace();
  const workflow = kind('fission.io/v1', 'Workflow', 'workflows');
  for (const each of [workflow, kinds.canaryConfig]) onTestFinished(await installDefinition(each));
  const storageLabel = { application: 'fission-storage' };
  const podspec = { hostNetwork: true, containers: [{ name: 'image', image: 'absent:1' }] };
  const source = { literal: btoa('code') };
  const to = (name: string, more = {}) => ({ functionref: { name }, ...more });
  const withCodeOfF = { package: { packageref: { name: 'f' } } };
  const annotated = (object, visibility = 'private') => ({
    ...object,
    metadata: { ...object.metadata, annotations: { 'tenantry.io/visibility': visibility } },
  });
  await create(
    component('router', [
      { name: 'JWT_SIGNING_KEY', valueFrom: { secretKeyRef: { name: 'router', key: 'key' } } },
    ]),
    service(shop, 'one', storageLabel),
    service(shop, 'two', storageLabel),
    environment(shop),
    environment(shop, 'rooted', { runtime: { podspec: { hostPID: true } } }),
    pkg(shop, 'f', 'code'),
    packageWith(shop, 'oci', { deployment: { oci: { image: 'example.com/code:1' } } }),
    packageWith(shop, 'unbuilt', { source }, 'pending'),
    packageWith(shop, 'broken', { source }, 'failed'),
    packageWith(shop, 'foreign', { source, environment: { namespace: 'other', name: 'node' } }, 'pending'),
    fn(shop, 'f', { streaming: {} }),
    fn(shop, 'oci'),
    fn(shop, 'unbuilt'),
    fn(shop, 'rooted', { environment: { name: 'rooted' }, package: { packageref: { name: 'f' } } }),
    fn(shop, 'image', { ...strategy('container'), podspec }),
    fn(shop, 'nosy', { secrets: [{ namespace: 'other', name: 'keys' }] }),
    fn(shop, 'queued', {
      ...withCodeOfF,
      invocation: { onFailure: { function: { type: 'name', name: 'f' } } },
    }),
    fn(shop, 'hooked', { ...withCodeOfF, invocation: { retry: { maxAttempts: 5 }, maxAge: '1h' } }),
    fn(shop, 'tuned', { ...withCodeOfF, invocation: { retry: { jitter: false } } }),
    annotated(trigger(shop, 'queued'), 'public'),
    annotated(trigger(shop, 'hooked', { invocationMode: 'async' }), 'public'),
    trigger(shop, 'open', to('f')),
    ...[
      trigger(shop, 'f', { corsConfig: { allowOrigins: ['example.com'] } }),
      trigger(shop, 'oci'),
      trigger(shop, 'pattern', to('f', { relativeurl: `/${shop}/{id` })),
      trigger(shop, 'twin', to('f', { relativeurl: `/${shop}/f` })),
      trigger(shop, 'ingress', to('f', { createingress: true })),
      weightedTrigger(shop, 'drained', { f: 100, oci: 0, absent: 0 }),
      weightedTrigger(shop, 'split', { f: 90, oci: 10 }),
      weightedTrigger(shop, 'halved', { f: 50, absent: 50 }),
      weightedTrigger(shop, 'emptied', { f: 0, absent: 100 }),
    ].map((each) => annotated(each)),
    timeTrigger(shop, 'f'),
    timeTrigger(shop, 'never', to('f', { cron: '61 * * * *' })),
    canaryConfig(shop, 'canary'),
    { apiVersion: 'fission.io/v1', kind: 'Workflow', metadata: { namespace: shop, name: 'flow' } },
  );
  expect(await verdictsIn(shop)).toEqual({
    'Environment node': works,
    'Environment rooted': fails('podspec.hostPID'),
    'Package f': works,
    'Package oci': fails('spec.deployment.oci'),
    'Package unbuilt': works,
    'Package broken': fails('build has failed'),
    'Package foreign': fails('outside its own namespace'),
    'Function f': differs('spec.streaming'),
    'Function oci': fails('spec.deployment.oci'),
    'Function unbuilt': works,
    'Function rooted': fails('podspec.hostPID'),
    'Function image': fails('podspec.hostNetwork'),
    'Function nosy': fails('other/keys, outside its own namespace'),
    'Function queued': differs("other fields than Fission's.*public routes refuse.*allowPublic"),
    'Function hooked': works,
    'Function tuned': differs('ignores spec.invocation.retry.jitter.$'),
    'HTTPTrigger queued': works,
    'HTTPTrigger hooked': works,
    'HTTPTrigger f': differs('CORS setting is ignored'),
    'HTTPTrigger open': fails('serve it to anyone'),
    'HTTPTrigger oci': fails('"oci" will not work'),
    'HTTPTrigger pattern': fails('\\{'),
    'HTTPTrigger twin': fails('older trigger f'),
    'HTTPTrigger ingress': differs('no Ingress'),
    'HTTPTrigger drained': works,
    'HTTPTrigger split': fails('"oci" will not work'),
    'HTTPTrigger halved': differs('"absent" does not exist. The others take its share.'),
    'HTTPTrigger emptied': fails('"absent" does not exist'),
    'TimeTrigger f': works,
    'TimeTrigger never': fails('not a valid schedule'),
    'CanaryConfig canary': fails('no function named "old"'),
    'Workflow flow': fails('does not act on this kind'),
    'Service one': fails('cannot upload'),
    'Service two': fails('cannot upload'),
  });

  const variables = {
    TENANTRY_ALLOW_PRIVILEGED_PODS: 'true',
    TENANTRY_LEADER_ELECTION: 'true',
    FISSION_RESOURCE_NAMESPACES: shop,
  };
  const env = Object.entries(variables).map(([name, value]) => ({ name, value }));
  await create(deployment(home, 'tenantry', { 'app.kubernetes.io/name': 'tenantry' }, { env }));
  expect(await verdictsIn(shop)).toMatchObject({ 'Environment rooted': works, 'Function image': works });
  const { steps } = await check();
  expect(Object.fromEntries(steps.map(({ id, remaining }) => [id, remaining]))).toMatchObject({
    install: [`Deployment ${home}/tenantry has no ready pod.`],
    namespaces: [`Namespace ${shop} is not served yet.`],
  });
});

test('it repeats what the server has found, for as long as that serves the namespace', async () => {
  const shop = await newNamespace();
  const containers = [{ name: 'image', image: 'absent:1', ports: [{ containerPort: 80 }] }];
  await create(
    fn(shop, 'image', {
      ...strategy('container', { MinScale: 1 }),
      podspec: { containers, dnsPolicy: 'Never' },
    }),
    environment(shop, 'node', { poolsize: 0 }),
    environment(shop, 'odd', { runtime: { podspec: { dnsPolicy: 'Never' } } }),
    pkg(shop, 'f', 'code'),
    fn(shop, 'codeless'),
    timeTrigger(shop, 'image'),
  );
  const unserved = { 'Environment odd': works, 'Function image': works, 'TimeTrigger image': works };
  expect(await verdictsIn(shop)).toMatchObject(unserved);

  const server = await startServer();
  await server.admin.onboard(shop);
  await expect
    .poll(() => verdictsIn(shop), { interval: 300 })
    .toMatchObject({
      'Environment node': works,
      'Environment odd': fails('The server reports: .*dnsPolicy'),
      'Function image': fails('The server reports: .*dnsPolicy'),
      'TimeTrigger image': fails('"image" will not work'),
    });

  await server.app.stop();
  const warned = fn(shop, 'f');
  const annotations = {
    'tenantry.io/last-error': 'It has no autoscaler.',
    'tenantry.io/still-serves': 'true',
  };
  await create({ ...warned, metadata: { ...warned.metadata, annotations } });
  expect(await verdictsIn(shop)).toMatchObject({ 'Function f': differs('It has no autoscaler') });
  await kubectl(['annotate', 'namespace', shop, 'tenantry.io/phase-']);
  expect(await verdictsIn(shop)).toMatchObject(unserved);
});

test('it reads a list of kubeconfigs as kubectl does, and its commands keep to the context that it was given', async () => {
  const shop = await newNamespace();
  await create(environment(shop));
  const folder = temporaryDirectory();
  const file = (name: string, text: string) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const blanks = [file('empty', ''), file('comment', '# Nothing yet.\n'), join(folder, 'absent')];
  const unfinished = kubeconfigWith((config) => {
    config.contexts.push({ name: 'bare', context: {} }, { name: 'lost', context: { cluster: 'gone' } });
    config.users.push({ name: 'former', user: { tokenFile: 'absent' } });
    config['current-context'] = 'lost';
  });
  const list = [...blanks, clusterFile('kubeconfig')].join(':');
  expect((await check(new Cli({ KUBECONFIG: list }))).objects).toContainEqual(
    expect.objectContaining({ namespace: shop }),
  );
  expect((await (await openKubernetes(list)).get(kinds.namespace, { name: shop })).metadata.name).toBe(shop);

  const { steps } = await check(reader, '--kubeconfig', unfinished, '--context', 'test');
  expect(steps.find(({ id }) => id === 'namespaces').commands).toContain(
    `kubectl --kubeconfig=${unfinished} --context=test label namespace/${shop} --overwrite fission.io/managed=true`,
  );

  const run = (...flags: string[]) => reader.run('fission', 'check', ...flags);
  expect(await run('--kubeconfig', blanks[0])).toEqual(failure(2, 'has no current context'));
  expect(await run('--kubeconfig', file('words', 'hello'))).toEqual(failure(2, 'is not a kubeconfig'));
  expect(await run('--kubeconfig', unfinished)).toEqual(failure(2, 'no server for the cluster "gone"'));
  expect(await run('--context', 'prod')).toEqual(failure(2, 'no context "prod". It has "test".'));
});

test('it says why it cannot read the cluster', async () => {
  const run = (cli: Cli, ...args: string[]) => cli.run('fission', 'check', ...args);
  const empty = temporaryDirectory();
  expect(await run(new Cli({ HOME: empty }))).toEqual(failure(3, `no kubeconfig at ${empty}/.kube/config`));
  expect(await run(reader, '--kubeconfig', join(empty, 'absent'))).toEqual(failure(3, 'no kubeconfig at'));
  writeFileSync(join(empty, 'garbled'), '{');
  expect(await run(reader, '--kubeconfig', join(empty, 'garbled'))).toEqual(
    failure(2, 'Cannot read cluster credentials'),
  );

  const hangsUp = createServer((socket) => socket.destroy());
  await promisify(hangsUp.listen.bind(hangsUp))(0, '127.0.0.1');
  onTestFinished(() => void hangsUp.close());
  const server = `https://127.0.0.1:${hangsUp.address().port}`;
  const unreachable = kubeconfigWith(({ clusters }) => Object.assign(clusters[0].cluster, { server }));
  expect(await run(reader, '--kubeconfig', unreachable)).toEqual(
    failure(5, 'The API server cannot be reached'),
  );

  expect(await run(cliWith('expired'))).toEqual(failure(4, '401'));
  const refused = await run(await cliOfAccount('nobody'));
  expect(refused).toEqual(failure(4, 'needs the right to list'));
  expect(refused.stderr).toMatch(/clusterrolebindings.*functions\.fission\.io.*pods/);
});
