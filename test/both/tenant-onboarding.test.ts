import { describe, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { packageVersion } from '../../src/lib/package-root.ts';
import * as operations from '../generated/operations.ts';
import { answering, brief, call } from '../support/api.ts';
import { backend, onKubernetes, uniqueName } from '../support/backend.ts';
import { sharedServer } from '../support/server.ts';
import {
  deployHello,
  fissionKindsIn,
  follow,
  makeNamespace,
  phasesOf,
  reaches,
  setLabel,
  withoutWarmPods,
} from '../support/tenants.ts';

const server = sharedServer();
const functions = 'count/functions.fission.io';

describe('a tenant', () => {
  test.each(['label', 'API'])('comes and goes with the same events by %s', async (way) => {
    const name = await makeNamespace(server.cluster, 'life');
    const stream = await follow(server, name);
    await (way === 'label' ? setLabel(server.cluster, name, true) : server.admin.onboard(name));
    await stream.until((event) => brief(event) === 'ACTIVE');
    await (way === 'label' ? setLabel(server.cluster, name, false) : server.admin.retire(name));
    await stream.until((event) => brief(event) === 'REMOVED');

    const seen = stream.events.map(brief);
    expect(phasesOf(stream)).toEqual(['DISCOVERED', 'REGISTERING', 'ACTIVE', 'DEREGISTERING', 'REMOVED']);
    for (const part of ['provisioner', 'executor', 'router', 'buildermgr', 'timer']) {
      expect(seen.filter((step) => step.startsWith(part))).toEqual(
        ['REGISTERING', 'ACTIVE', 'DEREGISTERING', 'REMOVED'].map((state) => `${part} ${state}`),
      );
    }
    expect(seen.indexOf('executor REGISTERING')).toBeGreaterThan(seen.indexOf('provisioner ACTIVE'));
    expect(seen.indexOf('provisioner DEREGISTERING')).toBeGreaterThan(seen.indexOf('executor REMOVED'));

    const { transitions, parts, source } = await server.admin.tenant(name);
    expect(transitions.map(({ from, to, reason }) => [from, to, reason])).toEqual([
      [null, 'DISCOVERED', 'The namespace is labelled fission.io/managed=true.'],
      ['DISCOVERED', 'REGISTERING', 'Registering its parts.'],
      ['REGISTERING', 'ACTIVE', 'Every part is active.'],
      [
        'ACTIVE',
        'DEREGISTERING',
        way === 'label' ? 'The label fission.io/managed=true was removed.' : 'The tenant was retired.',
      ],
      ['DEREGISTERING', 'REMOVED', 'Every part is removed.'],
    ]);
    expect(transitions.map(({ at }) => at)).toEqual(
      stream.events.filter(({ kind }) => kind === 'PHASE_CHANGED').map(({ at }) => at),
    );
    expect([source, parts[0].durationMs]).toEqual(['WATCHER', expect.any(Number)]);
  });

  test('sees no event from being onboarded again, and 503 while it is suspended', async () => {
    const name = uniqueName('suspend');
    await server.admin.onboard(name);
    const { url } = await deployHello(server, name);
    expect((await call(url)).status).toBe(200);
    const stream = await follow(server, name);
    await server.admin.onboard(name);

    const suspended = await server.admin.change(operations.SuspendTenantDocument, { name });
    expect(suspended.namespace).toMatchObject({ phase: 'ACTIVE', suspended: true });
    expect(await call(url)).toEqual({ status: 503, body: expect.stringContaining('suspended') });
    expect((await server.admin.fn(name, 'hello')).instances).toEqual([]);

    const resumed = await server.admin.change(operations.ResumeTenantDocument, { name });
    expect(resumed.namespace).toMatchObject({ phase: 'ACTIVE', suspended: false });
    expect(await call(url)).toEqual({ status: 200, body: 'hello' });
    await expect.poll(() => stream.events.map(brief)).toEqual(['SNAPSHOT', 'SYNCED', 'UPDATED', 'UPDATED']);
  });
});

describe('onboarding', () => {
  test.each([
    ['name', { name: 'kube-system' }],
    ['name', { name: 'kube-new' }],
    ['name', { name: 'tenantry' }],
    ['name', { name: 'Not_A_Name' }],
    ['labels', { name: 'refused', labels: [{ key: 'a b', value: 'c' }] }],
    ['labels', { name: 'refused', labels: [{ key: 'managed-by', value: 'fission-console' }] }],
    ['quota', { name: 'refused', quota: [{ resource: 'gpus', limit: '1' }] }],
    ['quota', { name: 'refused', quota: [{ resource: 'pods', limit: '1.5' }] }],
  ])('refuses the %s of %j', async (field, input) => {
    expect(await server.admin.refusals(operations.OnboardTenantDocument, input)).toMatchObject([
      { code: 'INVALID', field: ['input', field] },
    ]);
    expect(await server.admin.tenant(input.name)).toBeNull();
  });

  test('a batch gives a result for each, in order', async () => {
    const [first, last] = [uniqueName('batch'), uniqueName('batch')];
    const tenants = [first, 'kube-public', last, first].map((name) => ({ name }));
    const { results } = await server.admin.change(operations.OnboardTenantsDocument, { tenants, wait: true });
    const active = { namespace: { phase: 'ACTIVE' }, userErrors: [] };
    expect(results).toMatchObject([
      { name: first, ...active },
      { name: 'kube-public', namespace: null, userErrors: [{ code: 'INVALID' }] },
      { name: last, ...active },
      { name: first, ...active },
    ]);
  });
});

describe('a quota', () => {
  const functionQuota = async (name: string) =>
    (await server.admin.tenant(name)).quota.find(({ resource }) => resource === functions);
  const setLimit = (name: string, limit: string | null) =>
    server.admin.change(operations.UpdateTenantQuotaDocument, {
      name,
      quota: [{ resource: functions, limit }],
    });

  test('and labels can be given when onboarding, and it holds from the first create', async () => {
    const name = uniqueName('quota');
    const labels = [{ key: 'example.com/team', value: 'red' }];
    await server.admin.onboard(name, { labels, quota: [{ resource: functions, limit: '1' }] });
    await deployHello(server, name);
    const { metadata } = await server.cluster.get(kinds.namespace, { name });
    expect(metadata.labels).toMatchObject({ 'example.com/team': 'red', 'fission.io/managed': 'true' });
    expect(await functionQuota(name)).toEqual({ resource: functions, used: '1', limit: '1', enforced: true });

    const second = { namespace: name, name: 'second', language: 'NODEJS', code: answering('2') } as const;
    expect(await server.admin.refusals(operations.CreateFunctionDocument, second)).toMatchObject([
      { code: 'QUOTA_EXCEEDED' },
    ]);
    expect(await fissionKindsIn(server.cluster, name)).toEqual([
      'Environment',
      'Package',
      'Function',
      'HTTPTrigger',
    ]);
  });

  test('has room at once after a delete, and after it is raised', async () => {
    const name = uniqueName('quota');
    await server.admin.onboard(name, { quota: [{ resource: functions, limit: '1' }] });
    await withoutWarmPods(server, name);
    await deployHello(server, name, 'first');
    await server.admin.change(operations.DeleteFunctionDocument, { namespace: name, name: 'first' });
    await deployHello(server, name, 'second');
    await setLimit(name, '2');
    await deployHello(server, name, 'third');
    expect(await functionQuota(name)).toMatchObject({ used: '2', limit: '2' });
    await setLimit(name, null);
    expect(await functionQuota(name)).toMatchObject({ used: '2', limit: '20' });
    expect((await server.admin.tenant(name)).transitions.map(({ to }) => to)).toEqual([
      'DISCOVERED',
      'REGISTERING',
      'ACTIVE',
    ]);
  });

  test('is given to a namespace that was merely labelled only when asked for', async () => {
    const name = await makeNamespace(server.cluster, 'quota', true);
    expect((await reaches(server, name, 'ACTIVE')).quota).toEqual([]);
    const { namespace } = await setLimit(name, '5');
    expect(Object.fromEntries(namespace.quota.map(({ resource, limit }) => [resource, limit]))).toEqual({
      [functions]: '5',
      'count/packages.fission.io': '40',
      'count/configmaps': '40',
      'count/httptriggers.fission.io': '20',
      'count/timetriggers.fission.io': '20',
      'count/environments.fission.io': '10',
      'count/secrets': '40',
      pods: '30',
      'requests.cpu': '1',
      'limits.cpu': onKubernetes ? '64' : '12',
      'requests.memory': '2Gi',
      'limits.memory': onKubernetes ? '20Gi' : '6Gi',
    });
  });
});

test('the summary subscription merges a burst and ends on the latest counts', async () => {
  const summaries = server.admin.subscribe(operations.SummaryChangesDocument);
  const { total } = await summaries.until(() => true);
  const tenants = Array.from({ length: 10 }, () => ({ name: uniqueName('burst') }));
  const began = performance.now();
  await server.admin.change(operations.OnboardTenantsDocument, { tenants, wait: true });

  const latest = await server.admin.send(operations.SummaryDocument);
  expect(latest.sources).toEqual([
    { source: 'ENV', count: 0 },
    { source: 'WATCHER', count: total + 10 },
  ]);
  await expect.poll(() => summaries.events.at(-1)).toEqual(latest);
  // A slow machine only loosens this bound.
  expect(summaries.events.length).toBeLessThanOrEqual(3 + (performance.now() - began) / 100);
});

test('the system query names the backend and version, and every watch is healthy', async () => {
  const { watches, ...system } = await server.admin.send(operations.SystemDocument);
  expect(system).toEqual({ backend, version: packageVersion(), ready: true, problems: [] });
  expect(watches).toContainEqual({
    name: 'namespaces',
    healthy: true,
    synced: true,
    error: null,
    lists: 1,
    failures: 0,
  });
  expect(watches.filter(({ healthy }) => !healthy)).toEqual([]);
});
