// Each field of an environment, a function, a route and a schedule can be set by a manifest, and taken out again.
import { readFileSync } from 'node:fs';
import { buildSchema, type GraphQLInputObjectType } from 'graphql';
import { beforeAll, describe, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { environmentShape, functionShape, routeShape, scheduleShape } from '../../src/manifests/format.ts';
import * as op from '../generated/operations.ts';
import { TenantManifest, usualCode } from '../support/function-manifests.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();
const namespace = 'acme';
const manifest = () => new TenantManifest(server.admin, namespace);

const cors = {
  allowOrigins: ['https://a.example', 'https://b.example'],
  allowMethods: ['PUT'],
  allowHeaders: ['x-in'],
  exposeHeaders: ['x-out'],
  allowCredentials: true,
  maxAge: '1h',
};
const jobSettings = {
  maxAttempts: 7,
  maxAgeSeconds: 70,
  concurrency: 2,
  allowPublic: true,
  onSuccess: 'a',
  onDead: 'b',
};
const someCors = { allowOrigins: ['https://c.example'] };
const corsFields = `cors { ${Object.keys(cors).join(' ')} }`;
const routeFields = `route prefix keepPrefix host methods public ${corsFields} functions { name weight }`;

/** `rows` are laid over `base`, one at a time. `full` is then cut down to `part`, which has some of its inner fields. */
const sections = {
  environments: {
    kind: kinds.environment,
    read: 'environment(namespace: "acme", name: "it") { language image poolSize cpu memory }',
    base: { language: 'NODEJS' },
    full: { cpu: '1', memory: '1Gi' },
    part: { cpu: '1' },
    rows: [
      { language: 'PYTHON' },
      { language: undefined, image: 'ghcr.io/fission/node-env:1' },
      { poolSize: 0 },
      { cpu: '500m' },
      { memory: '1Gi' },
    ],
  },
  functions: {
    kind: kinds.function,
    read: `function(namespace: "acme", name: "it") {
      environment { name } style entrypoint buildSecret variables { name value } secrets configMaps timeoutSeconds
      streamSeconds memory executor requestsPerInstance minInstances maxInstances idleSeconds onceOnly
      targetCpuPercent jobSettings { ${Object.keys(jobSettings).join(' ')} } httpTriggers { ${routeFields} } }`,
    base: {},
    full: { cors, jobSettings, variables: { A: '1', B: '2' }, executor: 'NEWDEPLOY', maxInstances: 3 },
    part: { cors: someCors, jobSettings: { onDead: 'a' }, variables: { B: '2' }, executor: 'NEWDEPLOY' },
    rows: [
      { environment: 'large' },
      { style: 'LAMBDA' },
      { style: 'APP', route: '/shop' },
      { entrypoint: 'other' },
      { buildSecret: 'keys' },
      { route: '/at/{id}' },
      { route: '/below/*' },
      { methods: ['POST', 'GET'] },
      { public: true },
      { cors },
      { variables: { A: '1', B: '' } },
      { secrets: ['keys'] },
      { configMaps: ['texts'] },
      { timeoutSeconds: 5 },
      { streamSeconds: 300 },
      { memory: '128Mi' },
      { executor: 'NEWDEPLOY' },
      { executor: 'NEWDEPLOY', maxInstances: 3, targetCpuPercent: 50, requestsPerInstance: 100 },
      { requestsPerInstance: 3 },
      { minInstances: 1 },
      { maxInstances: 3 },
      { idleSeconds: 0 },
      { onceOnly: true },
      { jobSettings },
    ],
  },
  routes: {
    kind: kinds.httpTrigger,
    read: `httpTrigger(namespace: "acme", name: "it") { ${routeFields} }`,
    base: { functions: [{ name: 'a' }] },
    full: { cors, prefix: '/below', keepPrefix: true },
    part: { cors: someCors, prefix: '/below' },
    rows: [
      { route: '/at/{id}' },
      { prefix: '/below/', keepPrefix: true },
      { host: 'Shop.example' },
      { methods: ['POST'] },
      { public: true },
      {
        functions: [
          { name: 'a', weight: 100 },
          { name: 'b', weight: 0 },
        ],
      },
      { cors },
    ],
  },
  schedules: {
    kind: kinds.timeTrigger,
    read: 'timeTrigger(namespace: "acme", name: "it") { functionName cron method subpath maxAttempts catchUp }',
    base: { functionName: 'a', cron: '@yearly' },
    full: { maxAttempts: 2, catchUp: 2 },
    part: { catchUp: 2 },
    rows: [
      { functionName: 'b' },
      { cron: '0 0 2 1 *' },
      { method: 'GET' },
      { subpath: '/run?all' },
      { maxAttempts: 2 },
      { catchUp: 2 },
    ],
  },
};

beforeAll(async () => {
  await server.admin.onboard(namespace);
  for (const name of ['a', 'b']) await server.admin.deploy({ namespace, name, code: usualCode });
  const entries = [{ key: 'KEY', value: 'value' }];
  await server.admin.change(op.SetSecretDocument, { namespace, name: 'keys', entries });
  await server.admin.change(op.SetConfigMapDocument, { namespace, name: 'texts', entries });
  await server.admin.change(op.CreateEnvironmentDocument, { namespace, name: 'large', language: 'NODEJS' });
});

test.each(Object.entries(sections))(
  'each field of %s can be set, and leaves no trace when it is taken out',
  async (section, { kind, read, base, rows, full, part }) => {
    const apply = (it?: object) => manifest().apply({ [section]: it && { it } }, { prune: true });
    const state = async () => {
      const { spec } = await server.cluster.get(kind, { namespace, name: 'it' });
      // An update leaves an empty list or object where a create leaves none.
      const { package: _, secrets, configmaps, resources, subpath, ...rest } = spec;
      return { spec: rest, view: await server.admin.send(`{ ${read} }`) };
    };
    await apply(base);
    const fresh = await state();
    for (const row of rows) {
      const label = JSON.stringify(row);
      expect(await apply({ ...base, ...row }), label).toHaveLength(1);
      expect((await state()).view, label).not.toEqual(fresh.view);
      expect(await apply(base), label).toHaveLength(1);
      expect(await state(), label).toEqual(fresh);
    }
    await apply({ ...base, ...full });
    await apply({ ...base, ...part });
    const cutDown = await state();
    await apply();
    await apply({ ...base, ...part });
    expect(await state()).toEqual(cutDown);
    await apply();
  },
);

describe("the API's inputs", () => {
  const schema = buildSchema(readFileSync('schema/schema.graphql', 'utf8'));
  const fieldsOf = (type: string) =>
    Object.keys((schema.getType(type) as GraphQLInputObjectType).getFields());
  const aboutTheRequest = [
    'namespace',
    'name',
    'manifest',
    'expectedId',
    'expectedRevision',
    'replace',
    'check',
  ];
  // `path` stands for the code. An expiry and a canary are events, and no state that could be matched.
  const notInManifests = [...aboutTheRequest, 'code', 'archiveBase64', 'upload', 'ttl', 'canary'];
  // The command line reads the first two. The others are tested with images and with changes of language.
  const withoutRows = ['path', 'variablesFile', 'image', 'port', 'command', 'language'];

  test.each([
    ['Environment', environmentShape, sections.environments],
    ['Function', functionShape, sections.functions],
    ['HttpTrigger', routeShape, sections.routes],
    ['TimeTrigger', scheduleShape, sections.schedules],
  ])('for %s have no field that a manifest lacks, or that has no row above', (type, { shape }, { rows }) => {
    const fields = [...fieldsOf(`Create${type}Input`), ...fieldsOf(`Update${type}Input`)];
    expect(fields.filter((field) => !(field in shape) && !notInManifests.includes(field))).toEqual([]);
    const tested = [...rows.flatMap(Object.keys), ...withoutRows];
    expect(Object.keys(shape).filter((field) => !tested.includes(field))).toEqual([]);
  });

  test('for CORS and jobs have none either', () => {
    expect(fieldsOf('CorsInput').sort()).toEqual(Object.keys(cors).sort());
    expect(fieldsOf('JobSettingsInput').sort()).toEqual(Object.keys(jobSettings).sort());
  });
});
