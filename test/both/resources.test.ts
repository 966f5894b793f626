import { beforeAll, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { sha256 } from '../../src/lib/hash.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { onKubernetes, uniqueName } from '../support/backend.ts';
import { cliBeside, failure } from '../support/cli.ts';
import { images } from '../support/images.ts';
import { project } from '../support/manifests.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({
  settings: { TENANTRY_OPERATOR_PORT: '0', TENANTRY_DEMO_AUTH: 'true', TENANTRY_POOL_SIZE: '2' },
});
const namespace = uniqueName('resources');
const code = (name: string) => answering(`'${name} ' + context.request.url`);
const gist = (errors) => errors.map(({ code, field }) => `${code} ${field?.[1]}`);

beforeAll(async () => {
  await server.admin.onboard(namespace);
  for (const name of ['blue', 'green']) await server.admin.deploy({ namespace, name, code: code(name) });
});

test("a function's environment, package and trigger are linked, and each is a node", async () => {
  const { environments, packages, httpTriggers, functions } = await server.admin.send(op.ResourcesDocument, {
    namespace,
  });
  expect(functions.nodes[0]).toEqual({
    name: 'blue',
    environment: { name: 'nodejs-env' },
    package: { name: 'blue-pkg' },
    httpTriggers: [{ name: 'blue-route' }],
  });
  expect(environments.nodes).toMatchObject([
    { name: 'nodejs-env', language: 'NODEJS', poolSize: 2, problem: null },
  ]);
  expect(packages.nodes[0]).toMatchObject({
    checksum: sha256(code('blue')),
    environment: { name: 'nodejs-env' },
  });
  expect(httpTriggers.nodes[0]).toMatchObject({
    route: `/${namespace}/blue`,
    functions: [{ name: 'blue', weight: 100 }],
  });

  const stranger = server.admin.as('a-stranger');
  for (const { id } of [environments, packages, httpTriggers].map(({ nodes }) => nodes[0])) {
    expect(await server.admin.send(op.NodeDocument, { id })).toMatchObject({ id });
    expect(await stranger.send(op.NodeDocument, { id })).toBeNull();
  }
  const { data } = await stranger.raw(
    `{ environments { totalCount } packages { totalCount } httpTriggers { totalCount } instances(namespace: "${namespace}") { name } }`,
  );
  expect(data).toEqual({
    environments: { totalCount: 0 },
    packages: { totalCount: 0 },
    httpTriggers: { totalCount: 0 },
    instances: [],
  });
});

test('a trigger is created, moved between functions by weight, and deleted', async () => {
  const selector = { namespace, name: 'site' };
  const { httpTrigger } = await server.admin.change(op.CreateHttpTriggerDocument, {
    ...selector,
    prefix: 'site',
    public: true,
    functions: [{ name: 'blue' }],
  });
  expect(await call(`${httpTrigger.url}/a?b`)).toEqual({ status: 200, body: 'blue /a?b' });

  const functions = [
    { name: 'blue', weight: 0 },
    { name: 'green', weight: 100 },
  ];
  await server.admin.change(op.UpdateHttpTriggerDocument, { ...selector, keepPrefix: true, functions });
  expect((await call(`${httpTrigger.url}/a`)).body).toBe(`green /${namespace}/site/a`);
  const back = await server.admin.change(op.UpdateHttpTriggerDocument, {
    ...selector,
    route: '/site',
    functions: [{ name: 'blue' }],
  });
  expect(back.httpTrigger).toMatchObject({
    prefix: null,
    route: `/${namespace}/site`,
    functions: [{ name: 'blue', weight: 100 }],
  });

  await server.admin.change(op.DeleteHttpTriggerDocument, selector);
  expect((await call(httpTrigger.url)).status).toBe(404);
});

test.each([
  [{ name: 'blue-route' }, 'ALREADY_EXISTS name'],
  [{ route: '/blue' }, 'CONFLICT route'],
  [{ route: '/a', prefix: '/b' }, 'INVALID prefix'],
  [{ prefix: '/{a}' }, 'INVALID prefix'],
  [{ host: 'not a host' }, 'INVALID host'],
  [{ functions: [] }, 'INVALID functions'],
  [
    {
      functions: [
        { name: 'blue', weight: 60 },
        { name: 'green', weight: 60 },
      ],
    },
    'INVALID functions',
  ],
  [{ functions: [{ name: 'red' }] }, 'NOT_FOUND functions'],
])('createHttpTrigger refuses %j', async (input, expected) => {
  const valid = { namespace, name: 'new', functions: [{ name: 'blue' }] };
  expect(gist(await server.admin.refusals(op.CreateHttpTriggerDocument, { ...valid, ...input }))).toEqual([
    expected,
  ]);
});

test('an environment is created, resized, and deleted only when no function uses it', async () => {
  const selector = { namespace, name: 'roomy' };
  await server.admin.change(op.CreateEnvironmentDocument, {
    ...selector,
    language: 'NODEJS',
    memory: '256Mi',
    poolSize: 1,
  });
  const { url } = await server.admin.deploy({
    namespace,
    name: 'big',
    language: null,
    environment: 'roomy',
    code: code('big'),
  });
  expect((await call(url)).body).toBe('big /');
  const { environment } = await server.admin.change(op.UpdateEnvironmentDocument, {
    ...selector,
    memory: '',
    cpu: '1',
  });
  expect(environment).toMatchObject({ memory: null, cpu: '1', poolSize: 1 });

  expect(await server.admin.refusals(op.DeleteEnvironmentDocument, selector)).toMatchObject([
    { code: 'CONFLICT', message: 'Functions still use it: big.' },
  ]);
  await server.admin.change(op.DeleteFunctionDocument, { namespace, name: 'big' });
  await server.admin.change(op.DeleteEnvironmentDocument, selector);
  expect(await server.cluster.get(kinds.environment, selector)).toBeUndefined();
});

test.each([
  [{ name: 'nodejs-env' }, 'ALREADY_EXISTS name'],
  [{ image: 'a:1' }, 'INVALID language'],
  [{ language: null, image: 'https://a b' }, 'INVALID image'],
  [{ memory: '256' }, 'INVALID memory'],
  [{ cpu: 'lots' }, 'INVALID cpu'],
  [{ poolSize: -1 }, 'INVALID poolSize'],
])('createEnvironment refuses %j', async (input, expected) => {
  const errors = await server.admin.refusals(op.CreateEnvironmentDocument, {
    namespace,
    name: 'new',
    language: 'NODEJS',
    ...input,
  });
  expect(gist(errors)).toEqual([expected]);
});

test('a function moves to another executor with its limits, and keeps answering', async () => {
  const selector = { namespace, name: 'mover' };
  const { url } = await server.admin.deploy({ ...selector, code: code('mover'), maxInstances: 2 });
  const moved = await server.admin.change(op.UpdateFunctionDocument, {
    ...selector,
    executor: 'NEWDEPLOY',
    minInstances: 1,
  });
  expect(moved.function).toMatchObject({ executor: 'NEWDEPLOY', minInstances: 1, maxInstances: 2 });
  expect((await call(url)).body).toBe('mover /');
  expect(await server.admin.send(op.InstancesDocument, { namespace })).toContainEqual({
    name: expect.any(String),
    function: { name: 'mover' },
  });
  expect(
    gist(await server.admin.refusals(op.UpdateFunctionDocument, { ...selector, executor: 'CONTAINER' })),
  ).toEqual(['INVALID executor']);
  await server.admin.change(op.DeleteFunctionDocument, selector);
});

test('a container image runs on Kubernetes with its command as written, and is UNSUPPORTED elsewhere', async () => {
  const program = "require('http').createServer((_, response) => response.end('$(HOME) $$')).listen(3000)";
  const image = { image: images.nodejs, port: 3000, command: ['node', '-e', program], public: true };
  const { cli, write, steps } = project(cliBeside(server).with({ TENANTRY_TENANT: namespace }));
  write({ functions: { image } });
  if (!onKubernetes) {
    const input = { namespace, name: 'image', ...image };
    expect(gist(await server.admin.refusals(op.CreateFunctionDocument, input))).toEqual([
      'UNSUPPORTED image',
    ]);
    expect(await cli.run('apply')).toEqual(failure(1, 'so nothing was changed'));
    return;
  }
  expect(await steps()).toEqual([`CREATE FUNCTION ${namespace}/image`]);
  expect((await call(`${server.routerUrl}/${namespace}/image`)).body).toBe('$(HOME) $$');
  const command = image.command.map((word) => `--command=${word}`);
  await cli.ok('fn', 'deploy', '--image', image.image, '--name', 'image', '--port', '3000', ...command);
  expect(await steps()).toEqual([]);
});

test('functionEvents tells each change once, resumes from a cursor, and shows a stranger nothing', async () => {
  const selector = { namespace, name: 'watched' };
  const stream = server.admin.subscribe(op.FunctionEventsDocument, selector);
  const stranger = server.admin.as('a-stranger').subscribe(op.FunctionEventsDocument, {});
  const seen = (kind: string) => stream.until((event) => event.kind === kind);
  await seen('SYNCED');
  const { url } = await server.admin.deploy({ ...selector, code: code('one') });
  const created = await seen('CREATED');
  await call(url);
  expect((await seen('INSTANCES_CHANGED')).function.instances).toHaveLength(1);
  await server.admin.change(op.UpdateFunctionDocument, {
    ...selector,
    timeoutSeconds: 7,
    code: 'throw new Error("no")',
    check: false,
  });
  expect((await seen('UPDATED')).function.timeoutSeconds).toBe(7);
  await call(url);
  expect((await seen('STATUS_CHANGED')).function.status).toBe('FAILED');
  await server.admin.change(op.DeleteFunctionDocument, selector);
  await seen('DELETED');

  const resumed = server.admin.subscribe(
    op.FunctionEventsDocument,
    { ...selector, after: created.cursor },
    'sse',
  );
  await resumed.until((event) => event.kind === 'SYNCED');
  expect(resumed.events.slice(0, -1)).toEqual(stream.events.slice(2));
  const stale = server.admin.subscribe(op.FunctionEventsDocument, {
    namespace,
    name: 'blue',
    after: 'stale',
  });
  await expect.poll(() => stale.events.map(({ kind }) => kind)).toEqual(['RESET', 'SNAPSHOT', 'SYNCED']);
  expect(stranger.events.map(({ kind }) => kind)).toEqual(['SYNCED']);
});

test("the operator port serves Fission's CLI, to an admin only, and the public port does not", async () => {
  const { operator, router } = server.app.urls;
  const path = `/fission-function/${namespace}/blue/sub?x=1`;
  expect(await call(operator + path, { method: 'PUT', headers: server.admin.headers })).toEqual({
    status: 200,
    body: 'blue /sub?x=1',
  });
  const statuses = await Promise.all([
    call(operator + path),
    call(operator + path, { headers: server.admin.as('a-stranger').headers }),
    call(`${operator}/fission-function/${namespace}/blue/v2/specialize`, {
      method: 'POST',
      headers: server.admin.headers,
    }),
    call(router + path, { headers: server.admin.headers }),
    call(`${router}/_version`),
  ]);
  expect(statuses.map(({ status }) => status)).toEqual([401, 403, 404, 404, 404]);
  expect(new URL(operator).hostname).toBe('127.0.0.1');
  expect(JSON.parse((await call(`${operator}/_version`)).body)).toMatchObject({
    Build: { Version: 'v1.22.0' },
    ServerTime: { Timezone: 'UTC' },
  });
});
