// Objects with fields that Tenantry does not know. On Kubernetes, Packages take their status as in Fission 1.27.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { onKubernetes } from '../support/backend.ts';
import { widenDefinitions } from '../support/definitions.ts';
import {
  environment,
  fn,
  pkg,
  RawTenant,
  timeTrigger,
  trigger,
  weightedTrigger,
} from '../support/fission.ts';
import { sharedServer } from '../support/server.ts';
import { cliOf, filesOfZip, newPath } from '../support/transfer.ts';

if (onKubernetes) {
  let restore: () => Promise<unknown>;
  beforeAll(async () => {
    restore = await widenDefinitions();
  });
  afterAll(() => restore());
}
const server = sharedServer({ settings: onKubernetes ? { TENANTRY_INGRESS_SERVICE: 'router' } : {} });

const oci = { type: 'oci', oci: { image: 'example.com/code:1' }, checksum: {} };
const source = { type: 'literal', literal: btoa(answering('1')) };
const idle = { poolsize: 0 };

const noteOn = async (tenant: RawTenant, kind, name: string) =>
  (await tenant.get(kind, name)).metadata.annotations?.['tenantry.io/unsupported'];

/** Writes a Package as a newer Fission does: the status apart, where the cluster takes it only so. */
async function writePackage(tenant: RawTenant, name: string, spec: object, status?: object) {
  const { metadata, spec: usual } = pkg(tenant.name, name, '');
  await server.cluster.create(kinds.package, { metadata, spec: { environment: usual.environment, ...spec } });
  if (status) await server.cluster.patch(kinds.package, metadata, { status }, { subresource: 'status' });
}

test('a package that is not understood keeps its spec and status, and is not built', async () => {
  const tenant = await new RawTenant(server).start(idle);
  const conditions = [{ type: 'Ready', status: 'True' }];
  const packages = {
    image: [{ deployment: oci }, { buildstatus: 'succeeded', conditions }],
    fresh: [{ deployment: { ...oci, checksum: { type: 'sha256', sum: 'ab' } } }, undefined],
    published: [
      { source, deployment: oci },
      { buildstatus: 'succeeded', buildlog: 'pushed' },
    ],
    waiting: [{ source: { ...source, cipher: 'x' }, buildCache: true }, { buildstatus: 'pending' }],
  };
  for (const [name, [spec, status]] of Object.entries(packages))
    await writePackage(tenant, name, spec, status);
  await tenant.create(fn(tenant.name, 'image'), fn(tenant.name, 'fresh'), fn(tenant.name, 'waiting'));
  // Once this one has its status, the builder has been past the others.
  await writePackage(tenant, 'zero', {});
  await expect.poll(async () => (await tenant.get(kinds.package, 'zero')).status?.buildstatus).toBe('failed');

  await expect.poll(() => noteOn(tenant, kinds.package, 'image')).toBe('spec.deployment.oci');
  await expect
    .poll(() => noteOn(tenant, kinds.package, 'waiting'))
    .toBe('spec.buildCache, spec.source.cipher');
  for (const [name, field] of [
    ['image', 'oci'],
    ['fresh', 'oci'],
    ['waiting', 'buildCache'],
  ])
    await expect
      .poll(() => tenant.lastError(kinds.function, name))
      .toMatch(new RegExp(`left alone.*${field}`));
  expect(
    await server.admin.refusals(op.RebuildPackageDocument, { namespace: tenant.name, name: 'published' }),
  ).toMatchObject([{ code: 'UNSUPPORTED' }]);
  const { data } = await server.admin.raw(
    `{ package(namespace: "${tenant.name}", name: "image") { buildStatus unsupportedFields } }`,
  );
  expect(data.package).toEqual({ buildStatus: 'SUCCEEDED', unsupportedFields: ['spec.deployment.oci'] });
  for (const [name, [spec, status]] of Object.entries(packages)) {
    const stored = await tenant.get(kinds.package, name);
    expect([stored.spec, stored.status], name).toEqual([
      { ...spec, environment: stored.spec.environment },
      status,
    ]);
  }
});

test('a field that only adds something is done without, and any other keeps a trigger from working', async () => {
  const tenant = await new RawTenant(server).start({ warmUp: 'eager' });
  const { name: namespace } = tenant;
  const { spec } = pkg(namespace, 'f', answering('"served"'));
  await writePackage(tenant, 'f', { deployment: spec.deployment, buildCache: true });
  const functionref = { name: 'f', alias: 'stable' };
  await tenant.create(
    fn(namespace, 'f', { streaming: {} }),
    trigger(namespace, 'f', {
      corsConfig: { allowOrigins: ['https://example.com'], later: true },
      routeConfig: { provider: 'gateway' },
    }),
    trigger(namespace, 'pinned', { functionref }),
    trigger(namespace, 'guarded', { functionref: { name: 'f' }, anonymous: false }),
    timeTrigger(namespace, 'pinned', { functionref }),
  );
  const statusOf = async (name: string) => (await call(`${server.routerUrl}/${namespace}/${name}`)).status;
  await expect.poll(() => statusOf('f')).toBe(200);
  expect([await statusOf('pinned'), await statusOf('guarded')]).toEqual([404, 404]);

  const leftAlone = expect.stringMatching(/left alone.*spec\.functionref\.alias/);
  const at = (name: string) => `(namespace: "${namespace}", name: "${name}")`;
  const { data } = await server.admin.raw(`{
    function${at('f')} { status unsupportedFields environment { unsupportedFields } }
    served: httpTrigger${at('f')} { problem unsupportedFields }
    pinned: httpTrigger${at('pinned')} { problem }
    timeTrigger${at('pinned')} { problem nextRuns }
  }`);
  expect(data).toEqual({
    function: {
      status: 'READY',
      unsupportedFields: ['spec.streaming'],
      environment: { unsupportedFields: ['spec.warmUp'] },
    },
    served: { problem: null, unsupportedFields: ['spec.corsConfig.later', 'spec.routeConfig'] },
    pinned: { problem: leftAlone },
    timeTrigger: { problem: leftAlone, nextRuns: [] },
  });
  await expect.poll(() => noteOn(tenant, kinds.function, 'f')).toBe('spec.streaming');
  await expect.poll(() => noteOn(tenant, kinds.environment, 'node')).toBe('spec.warmUp');
  await expect
    .poll(() => noteOn(tenant, kinds.httpTrigger, 'f'))
    .toBe('spec.corsConfig.later, spec.routeConfig');
  await expect.poll(() => noteOn(tenant, kinds.timeTrigger, 'pinned')).toBe('spec.functionref.alias');

  await tenant.patch(kinds.httpTrigger, 'pinned', { spec: { functionref: { alias: null } } });
  expect(await statusOf('pinned')).toBe(200);
  await expect.poll(() => noteOn(tenant, kinds.httpTrigger, 'pinned')).toBeUndefined();
});

test('changes through the API keep what they do not know, and old revisions that are not understood stay', async () => {
  const tenant = await new RawTenant(server).start({ ...idle, warmUp: 'eager' });
  const { name: namespace } = tenant;
  const [{ admin }, ref] = [server, { namespace, name: 'f' }];
  for (const name of ['one', 'two'])
    await admin.change(op.SetSecretDocument, { namespace, name, entries: [] });
  await admin.deploy({
    ...ref,
    language: undefined,
    environment: 'node',
    code: answering('0'),
    secrets: ['one'],
  });
  await admin.deploy({
    namespace,
    name: 'other',
    language: undefined,
    environment: 'node',
    code: answering('0'),
  });
  const secrets = [{ namespace, name: 'one', mountPath: '/keys' }];
  const cors = { corsConfig: { maxAge: '1m' } };
  await tenant.patch(kinds.function, 'f', {
    spec: { streaming: { protocol: 'sse' }, secrets, package: { stage: 2 } },
  });
  await tenant.patch(kinds.package, 'f-pkg', { spec: { deployment: { ...oci, literal: null } } });
  await tenant.patch(kinds.httpTrigger, 'f-route', { spec: cors });
  await tenant.create(
    weightedTrigger(namespace, 'split', { f: 50, other: 50 }),
    timeTrigger(namespace, 'f', { jitter: 5 }),
  );
  await tenant.patch(kinds.httpTrigger, 'split', { spec: { functionref: { sticky: true } } });

  for (let version = 1; version <= 6; version++)
    await admin.change(op.UpdateFunctionDocument, { ...ref, code: answering(`${version}`), check: false });
  await admin.change(op.UpdateFunctionDocument, { ...ref, secrets: ['one', 'two'], methods: ['PUT'] });
  await admin.change(op.UpdateEnvironmentDocument, { namespace, name: 'node', memory: '64Mi' });
  await admin.change(op.UpdateTimeTriggerDocument, { ...ref, cron: '@monthly' });
  await admin.change(op.DeleteFunctionDocument, { namespace, name: 'other' });

  const specOf = async (kind, name: string) => (await tenant.get(kind, name))?.spec;
  expect(await specOf(kinds.function, 'f')).toMatchObject({
    streaming: { protocol: 'sse' },
    package: { stage: 2 },
    secrets: [...secrets, { name: 'two' }],
  });
  expect(await specOf(kinds.httpTrigger, 'f-route')).toMatchObject({ ...cors, methods: ['PUT'] });
  expect((await specOf(kinds.httpTrigger, 'split')).functionref).toEqual({
    type: 'name',
    name: 'f',
    sticky: true,
  });
  expect(await specOf(kinds.environment, 'node')).toMatchObject({ warmUp: 'eager' });
  expect(await specOf(kinds.timeTrigger, 'f')).toMatchObject({ jitter: 5, cron: '@monthly' });
  expect(await specOf(kinds.package, 'f-pkg')).toMatchObject({ deployment: { oci: oci.oci } });
});

test('undoing a change that 0.1.0 left half done keeps a field that came later', async () => {
  const tenant = await new RawTenant(server).start(false);
  const { spec, ...rest } = trigger(tenant.name, 'f');
  const provisional = JSON.stringify({ id: 'the-change', before: { spec } });
  const metadata = { ...rest.metadata, annotations: { 'tenantry.io/provisional': provisional } };
  await tenant.create({
    ...rest,
    metadata,
    spec: { ...spec, methods: ['PUT'], corsConfig: { maxAge: '1m' } },
  });
  await expect
    .poll(async () => (await tenant.get(kinds.httpTrigger, 'f')).spec)
    .toMatchObject({ methods: spec.methods, corsConfig: { maxAge: '1m' } });
});

test('an export names each field that it would lose, and leaves out the triggers that are left alone', async () => {
  const tenant = await new RawTenant(server).start(false);
  const { name: namespace } = tenant;
  const functionref = { name: 'f', alias: 'stable' };
  await tenant.create(environment(namespace, 'node', { ...idle, warmUp: 'eager' }));
  await tenant.deploy('f', answering('1'), { streaming: {} }, { routeConfig: {} });
  await writePackage(tenant, 'image', { deployment: oci });
  await tenant.create(
    fn(namespace, 'image'),
    trigger(namespace, 'pinned', { functionref }),
    timeTrigger(namespace, 'pinned', { functionref }),
  );
  await expect.poll(() => noteOn(tenant, kinds.package, 'image')).toBeDefined();

  const [cli, path] = [cliOf(server.admin), newPath()];
  const { code, stderr } = await cli.run('export', namespace, path);
  expect(code).toBe(1);
  for (const field of ['warmUp', 'streaming', 'routeConfig', 'deployment.oci', 'functionref.alias'])
    expect(stderr).toContain(`spec.${field}`);
  await cli.ok('export', namespace, path, '--allow-partial');
  const manifest = JSON.parse(String((await filesOfZip(path))['manifest.json']));
  expect(manifest.contents).toMatchObject({
    functions: [{ name: 'f' }],
    routes: [{ name: 'f' }],
    schedules: [],
  });
});

test('a function whose environment has no name, as newer definitions allow, says so', async () => {
  const tenant = await new RawTenant(server).start(false);
  await tenant.create(fn(tenant.name, 'f', { environment: { name: null } }));
  await expect.poll(() => tenant.lastError(kinds.function, 'f')).toBe('Its environment "" does not exist.');
});

if (onKubernetes) {
  test('a trigger whose routeConfig takes the place of createingress gets no Ingress', async () => {
    const tenant = await new RawTenant(server).start(false);
    const exposed = (name: string, more?: object) =>
      trigger(tenant.name, name, {
        createingress: true,
        ingressconfig: { host: `${name}.example.com` },
        ...more,
      });
    await tenant.create(exposed('former', { routeConfig: { provider: 'gateway' } }), exposed('plain'));
    const scope = { namespace: 'tenantry', labels: { 'tenantry.io/tenant': tenant.name } };
    await expect
      .poll(async () => (await server.cluster.list(kinds.ingress, scope)).items)
      .toMatchObject([{ spec: { rules: [{ host: 'plain.example.com' }] } }]);
  });
}
