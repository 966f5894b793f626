// What the executor relies on, whether instances are processes or pods.

import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { CachedCluster } from '../../src/cluster/cached-cluster.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { Resolver } from '../../src/executor/resolver.ts';
import * as blueprint from '../../src/tenants/provisioner/blueprint.ts';
import { roles } from '../../src/tenants/provisioner/roles.ts';
import type { Instance, Instances, Output, Plan } from '../../src/workloads/index.ts';
import { onKubernetes, uniqueName } from '../support/backend.ts';
import { environment, fn, identifying, pkg, strategy } from '../support/fission.ts';
import { startGate } from '../support/gate.ts';
import { attachBackend } from '../support/process-workloads.ts';
import { zip } from '../support/zip.ts';

const namespace = { name: uniqueName('contract'), uid: '' };
let instances: Instances;
let signal: AbortSignal;
let close: () => Promise<void>;
let cluster: CachedCluster;
let resolver: Resolver;
let plan: Plan;
let changes = 0;
const outputs: Output[] = [];

beforeAll(async () => {
  const attached = await attachBackend();
  ({ cluster, signal, close } = attached);
  instances = attached.workloads.instances;
  attached.workloads.outputs.onOutput((output) => outputs.push(output));
  resolver = new Resolver(attached.caches);

  const { name } = namespace;
  namespace.uid = (await cluster.create(kinds.namespace, { metadata: { name } })).metadata.uid;
  await cluster.create(kinds.clusterRole, blueprint.clusterRole(roles.fetcher)).catch(() => {});
  await cluster.create(kinds.serviceAccount, blueprint.serviceAccount(name, 'fission-fetcher'));
  await cluster.create(
    kinds.roleBinding,
    blueprint.roleBinding(name, roles.fetcher, { namespace: name, name: 'fission-fetcher' }),
  );
  await setPlan({
    pools: [await cluster.create(kinds.environment, environment(name, 'node', { poolsize: 2 }))],
    services: [],
  });
  instances.onChange((changed) => {
    if (changed !== name) return;
    changes++;
    void setPlan({});
  });
});

afterAll(async () => {
  await cluster.delete(kinds.namespace, namespace);
  await close();
});

/** Applies the plan after each change, one at a time, as the executor does. */
let applying = Promise.resolve();
function setPlan(change: Partial<Plan>): Promise<void> {
  plan = { ...plan, ...change };
  applying = applying.then(() => instances.apply(namespace, plan, signal)).catch(() => {});
  return applying;
}

async function deployable(code: string | Buffer, spec?: object) {
  const name = uniqueName('fn');
  await cluster.create(kinds.package, pkg(namespace.name, name, code));
  return resolver.resolve(namespace, await cluster.create(kinds.function, fn(namespace.name, name, spec)));
}

async function ask({ address }: Instance, path = '/', headers = {}): Promise<string> {
  return text((await once(request({ ...address, path, headers, agent: false }).end(), 'response'))[0]);
}

const listed = ({ specHash }) => instances.in(namespace.name).filter((each) => each.specHash === specHash);
const isGone = (instance: Instance) =>
  ask(instance).then(
    () => false,
    () => true,
  );

test('claims at once get different instances, each listed and serving the function', async () => {
  const target = await deployable(identifying('a'));
  const claimed = await Promise.all([instances.claim(target, signal), instances.claim(target, signal)]);
  const answers = await Promise.all(claimed.map((instance) => ask(instance)));

  expect(new Set(answers).size).toBe(2);
  expect(answers.map((answer) => answer[0])).toEqual(['a', 'a']);
  expect(listed(target)).toEqual(expect.arrayContaining(claimed));
  expect(claimed[0]).toMatchObject({ namespace: namespace.name, functionName: target.fn.metadata.name });

  instances.release(claimed[0]);
  instances.discard(claimed[1]);
  expect(listed(target)).toEqual([]);
});

test('a zip is unpacked, its entrypoint loaded, and its output passed on with the id of each call', async () => {
  const files = {
    'lib/word.js': 'module.exports = "zipped";',
    'app.js': `console.log('loading');
      exports.run = () => {
        process.stdout.write('in ');
        console.error('warned');
        console.log('pieces\\n' + 'x'.repeat(20000));
        return { status: 200, body: require('./lib/word') };
      };`,
  };
  const target = await deployable(zip(files), { package: { functionName: 'app.run' } });
  const instance = await instances.claim(target, signal);
  expect(await ask(instance, '/', { 'x-request-id': 'call-1' })).toBe('zipped');

  const linesOf = (requestId?: string) =>
    outputs.flatMap((each) =>
      each.instance === instance.name && each.requestId === requestId ? each.lines : [],
    );
  const pieces = [3616, 8192, 8192].map((length) => 'x'.repeat(length));
  // The two streams have no order between them.
  await expect.poll(() => linesOf('call-1').sort()).toEqual(['in pieces', 'warned', ...pieces]);
  expect(linesOf(undefined)).toEqual(['loading']);
});

test.each([
  ['throws', 'throw new Error("no licence");', 'no licence'],
  ['exits', 'process.exit(3);', 'while the code was loading'],
  ['is a zip that climbs out of its folder', zip({ '../evil.js': '' }), 'leads outside'],
])('code that %s fails to load with the reason, and leaves no instance', async (_title, code, reason) => {
  const target = await deployable(code);
  await expect(instances.claim(target, signal)).rejects.toMatchObject({
    stage: 'load',
    message: expect.stringContaining(reason),
  });
  expect(listed(target)).toEqual([]);
});

test('an aborted claim stops its instance', async () => {
  const gate = await startGate();
  const target = await deployable(`await fetch('${gate.url}'); export default () => 1;`);
  const abort = new AbortController();
  const claiming = instances.claim(target, abort.signal);
  await gate.holding(1);
  abort.abort();
  await expect(claiming).rejects.toThrow();
  await gate.holding(0);
  expect(listed(target)).toEqual([]);
});

if (onKubernetes) {
  test('a claim whose pod is deleted while the code loads takes another', async () => {
    const gate = await startGate();
    const target = await deployable(`await fetch('${gate.url}'); export default () => 1;`);
    const claiming = instances.claim(target, signal);
    await gate.holding(1);
    const scope = { namespace: namespace.name, labels: { functionName: target.fn.metadata.name } };
    const [{ metadata }] = (await cluster.list(kinds.pod, scope)).items;
    await cluster.delete(kinds.pod, metadata, { graceSeconds: 2 });
    gate.open();
    const instance = await claiming;
    expect(instance.name).not.toBe(metadata.name);
    expect(listed(target)).toEqual([instance]);
  });
}

test('an instance that dies leaves the list, and the change is reported', async () => {
  const target = await deployable(identifying());
  const instance = await instances.claim(target, signal);
  const before = changes;
  await expect(ask(instance, '/?exit=1')).rejects.toThrow();
  await expect.poll(() => listed(target)).toEqual([]);
  expect(changes).toBeGreaterThan(before);
});

test('a service has its replicas, replaces one that is discarded, and goes to zero', async () => {
  const target = await deployable(identifying('s'), strategy('newdeploy', { MaxScale: 2 }));
  const service = { deployable: target, maxReplicas: 2, draining: [] };
  await setPlan({ services: [{ ...service, replicas: 2, idle: false }] });
  await expect.poll(() => listed(target)).toHaveLength(2);
  const [discarded] = listed(target);
  expect(await ask(discarded)).toMatch(/^s/);

  instances.discard(discarded);
  await expect.poll(() => listed(target)).toHaveLength(2);
  expect(listed(target)).not.toContainEqual(discarded);

  await setPlan({ services: [{ ...service, replicas: 0, idle: true }] });
  await expect.poll(() => listed(target)).toEqual([]);
});

test('an environment that cannot run has a problem that names its image, and fails claims', async () => {
  const broken = environment(namespace.name, 'broken', {
    runtime: { image: 'test.local/absent:1', podspec: null },
  });
  const created = await cluster.create(kinds.environment, broken);
  await setPlan({ pools: [...plan.pools, created] });
  const target = await deployable(identifying(), { environment: { name: 'broken' } });
  await expect(instances.claim(target, signal)).rejects.toThrow('test.local/absent:1');
  expect(instances.poolProblem(created).message).toContain('test.local/absent:1');
  expect(instances.poolProblem(plan.pools[0])).toBeUndefined();
});

test('clearing a namespace resolves when nothing of it runs', async () => {
  const instance = await instances.claim(await deployable(identifying()), signal);
  await setPlan({ pools: [], services: [] });
  await instances.clear(namespace, signal);
  expect(instances.in(namespace.name)).toEqual([]);
  expect((await cluster.list(kinds.pod, { namespace: namespace.name })).items).toEqual([]);
  if ('socketPath' in instance.address) expect(await isGone(instance)).toBe(true);
});
