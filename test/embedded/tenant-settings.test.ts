// Writing what a platform keeps on a tenant, and what an onboarding says that it did.
import { describe, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { uniqueName } from '../support/backend.ts';
import { failure } from '../support/cli.ts';
import { ConsoleUser, withDemoLogins } from '../support/console.ts';
import { setPlan } from '../support/plans.ts';
import { sharedServer, startServer } from '../support/server.ts';
import {
  annotate,
  annotationsOf,
  deployHello,
  makeNamespace,
  reaches,
  timelineOf,
} from '../support/tenants.ts';
import { cliOf, newPath } from '../support/transfer.ts';

const server = sharedServer({ settings: withDemoLogins });

const settingsOf = (name: string) => server.admin.send(op.TenantSettingsDocument, { name });
const update = async (input: op.UpdateTenantInput) =>
  (await server.admin.change(op.UpdateTenantDocument, input)).namespace;
const onboard = (input: op.OnboardTenantInput) =>
  server.admin.send(op.OnboardTenantDocument, { input: { wait: true, ...input } });
const outcomeOf = async (input: op.OnboardTenantInput) => {
  const { outcome, userErrors } = await onboard(input);
  return outcome ?? userErrors[0].code;
};
const newTenant = async (more: Partial<op.OnboardTenantInput> = {}) =>
  (await server.admin.onboard(uniqueName('acme'), more)).name;
const label = (key: string, value = 'x') => ({ key, value });
const limitsOf = (name: string) => server.app.controlPlane.services.manager.records.get(name).limits;

describe('settings', () => {
  test('that are left out stay, and empty ones are removed', async () => {
    await setPlan(server, 'basic', {}, { instances: 2, concurrentCalls: 5 });
    const given = { displayName: 'Acme', labels: [label('a'), label('b')], metadata: { id: 1, old: true } };
    const name = await newTenant({ ...given, plan: 'basic', limits: { instances: 3 } });
    expect(await settingsOf(name)).toEqual({ ...given, plan: 'basic' });
    expect(limitsOf(name)).toEqual({ instances: 3, concurrentCalls: 5 });

    const changes = { labels: [label('c')], removeLabels: ['a'], metadata: { id: 2 }, displayName: null };
    expect(await update({ name, ...changes, limits: { instances: null } })).toEqual({
      displayName: 'Acme',
      labels: [label('b'), label('c')],
      metadata: { id: 2 },
      plan: 'basic',
    });
    expect(limitsOf(name)).toEqual({ instances: 2, concurrentCalls: 5 });

    expect(await update({ name, displayName: '', metadata: {}, plan: '' })).toMatchObject({
      displayName: null,
      metadata: null,
      plan: null,
    });
    expect(limitsOf(name)).toEqual({});
    expect((await server.admin.tenant(name)).quota).not.toEqual([]);
  });

  test('can be written in the query itself, and fill their bounds', async () => {
    const name = await newTenant();
    const query = `mutation { updateTenant(input: { name: "${name}", metadata: { a: [1.5, { b: null }] } }) {
      namespace { metadata } } }`;
    expect(await server.admin.send(query)).toEqual({ namespace: { metadata: { a: [1.5, { b: null }] } } });
    const full = { displayName: '😀'.repeat(200), metadata: { a: 'é'.repeat(2044) } };
    expect(await update({ name, ...full })).toMatchObject(full);
  });

  const nested = (depth: number): object => ({ a: depth === 1 ? 1 : nested(depth - 1) });
  test.each<[field: string, cause: string, Partial<op.UpdateTenantInput>]>([
    ['displayName', 'NUL', { displayName: 'a\0b' }],
    ['displayName', 'surrogate', { displayName: 'a\ud83d' }],
    ['displayName', 'more than 200', { displayName: 'a'.repeat(201) }],
    ['metadata', '4097 bytes', { metadata: { a: `${'é'.repeat(2044)}e` } }],
    ['metadata', 'must be a JSON object', { metadata: [1] }],
    ['metadata', 'must be a JSON object', { metadata: '{"a":1}' }],
    ['metadata', 'more than 8 levels', { metadata: nested(9) }],
    ['metadata', 'Give it as a string', { metadata: { id: 2 ** 53 } }],
    ['labels', 'Give a plan instead', { labels: [label('tenantry.io/plan')] }],
    ['labels', 'at most 64', { labels: Array.from({ length: 65 }, (_, index) => label(`l${index}`)) }],
    ['removeLabels', 'not yours', { removeLabels: ['fission.io/managed'] }],
    ['removeLabels', 'both set and removed', { labels: [label('a')], removeLabels: ['a'] }],
    ['limits', 'instances must be', { limits: { instances: 0 } }],
    ['limits', 'between 16 and', { limits: { memoryMiB: 1 } }],
    ['quota', 'needs a unit', { quota: [{ resource: 'limits.memory', limit: '512m' }] }],
    ['quota', 'needs a unit', { quota: [{ resource: 'requests.memory', limit: '2048' }] }],
    ['plan', 'no plan named', { plan: 'missing' }],
  ])('are refused as a whole for their %s: %s', async (field, cause, bad) => {
    const { name } = await server.admin.onboard('refusing');
    const input = { displayName: 'Changed', ...bad };
    const refused = [{ field: ['input', field], message: expect.stringContaining(cause) }];
    expect(await server.admin.refusals(op.UpdateTenantDocument, { name, ...input })).toMatchObject(refused);
    expect(await settingsOf(name)).toEqual({ displayName: null, labels: [], metadata: null, plan: null });
    if (bad.removeLabels) return;
    expect((await onboard({ name: 'unborn', ...input })).userErrors).toMatchObject(refused);
    expect(await server.cluster.get(kinds.namespace, { name: 'unborn' })).toBeUndefined();
  });

  test('cannot be put on a name that is no live tenant', async () => {
    const retired = await newTenant();
    await server.admin.retire(retired);
    for (const name of [retired, await makeNamespace(server.cluster, 'theirs'), 'nobody'])
      expect(await server.admin.refusals(op.UpdateTenantDocument, { name, displayName: 'x' })).toMatchObject([
        { code: 'NOT_FOUND' },
      ]);
  });

  test('that are badly written with kubectl give a warning, until they are set again', async () => {
    const name = await newTenant();
    await annotate(server.cluster, name, {
      'tenantry.io/display-name': 'a'.repeat(201),
      'tenantry.io/metadata': '{"confidential',
    });
    const { phase, warnings } = await server.admin.tenant(name);
    expect([phase, ...warnings]).toEqual([
      'ACTIVE',
      'tenantry.io/display-name is ignored. The display name has more than 200 characters.',
      'tenantry.io/metadata is ignored. The metadata must be a JSON object.',
    ]);
    expect(await settingsOf(name)).toMatchObject({ displayName: null, metadata: null });
    await update({ name, displayName: 'Acme', metadata: {} });
    expect((await server.admin.tenant(name)).warnings).toEqual([]);
  });

  test('are in the timeline and the audit log as they change', async () => {
    await setPlan(server, 'noted');
    const name = await newTenant({ displayName: 'Old' });
    const displayName = `a${'😀'.repeat(60)}`;
    const labels = [label('constructor')];
    await update({ name, displayName, labels, metadata: { a: 1 }, plan: 'noted', limits: { instances: 4 } });

    const change = (field: string, from: string | null, to: string | null) => ({ field, from, to });
    expect((await timelineOf(server.admin, name)).slice(-3)).toMatchObject([
      { kind: 'PLAN_CHANGED', by: 'admin', changes: [change('plan', null, 'noted')] },
      { kind: 'LIMITS_CHANGED', by: 'admin', changes: [change('instances', null, '4')] },
      {
        kind: 'PROFILE_CHANGED',
        by: 'admin',
        changes: [
          change('displayName', 'Old', displayName),
          change('labels.constructor', null, 'x'),
          change('metadata', null, null),
        ],
      },
    ]);
    const { nodes } = await server.admin.send(op.AuditLogDocument, { tenant: name, action: 'updateTenant' });
    expect(Object.fromEntries(nodes[0].changes.map(({ field, value }) => [field, value]))).toEqual({
      displayName: `a${'😀'.repeat(49)}\ufffd`,
      'labels.constructor': 'x',
      metadata: null,
      plan: 'noted',
      'limits.instances': '4',
    });
  });

  test("never show their metadata to the tenant's own login or token", async () => {
    const login = new ConsoleUser(server);
    await login.deploy('hello');
    const { namespace: name } = login;
    const own = await server.admin.withNewToken(name);
    const events =
      'subscription { namespaceEvents { kind reason namespace { displayName metadata warnings } } }';
    const [ofAdmin, ofTenant] = [server.admin.subscribe(events), own.subscribe(events)];
    for (const stream of [ofAdmin, ofTenant]) await stream.until(({ kind }) => kind === 'SYNCED');

    await onboard({ name, metadata: { hidden: 'hidden' } });
    await server.admin.refusals(op.UpdateTenantDocument, { name, metadata: 987654321 });
    await update({ name, displayName: 'Seen', metadata: { hidden: 987654321 } });
    for (const stream of [ofAdmin, ofTenant])
      await stream.until(({ namespace }) => namespace?.displayName === 'Seen');
    expect(JSON.stringify(ofAdmin.events)).toContain('987654321');

    const exported = await fetch(`${own.url}/export?name=${name}`, { method: 'POST', headers: own.headers });
    expect(exported.status).toBe(403);
    const readings = {
      record: await own.send(op.TenantSettingsDocument, { name }),
      audit: await own.send(op.AuditLogDocument),
      timeline: await timelineOf(own, name),
      events: ofTenant.events,
    };
    for (const reading of Object.values(readings)) expect(JSON.stringify(reading)).toContain('Seen');
    const inConsole = [
      await login.ok('POST', '/auth', { token: login.token }),
      await login.ok('GET', '/ns/status'),
      await login.ok('GET', '/functions'),
    ];
    expect(JSON.stringify([readings, inConsole, server.logs])).not.toMatch(/hidden|987654321/);
    expect((await own.send(op.TenantsDocument, { search: 'hidden' })).nodes).toEqual([]);
  });

  test("go with a purge, which leaves someone else's namespace its own labels", async () => {
    const { admin, cluster } = server;
    await setPlan(server, 'passing');
    const name = uniqueName('borrowed');
    await cluster.create(kinds.namespace, { metadata: { name, labels: { theirs: 'x' } } });
    const settings = { displayName: 'Acme', metadata: { id: 1 }, plan: 'passing', limits: { instances: 1 } };
    await admin.onboard(name, { ...settings, labels: [label('first')] });
    await update({ name, labels: [label('second')] });
    await admin.retire(name, 'PURGE');

    await expect
      .poll(() => annotationsOf(cluster, name))
      .toEqual({ 'tenantry.io/purged': expect.any(String) });
    await admin.onboard(name);
    expect(await settingsOf(name)).toEqual({
      displayName: null,
      labels: [label('theirs')],
      metadata: null,
      plan: null,
    });
  });
});

describe('an onboarding', () => {
  test('says what it did', async () => {
    const name = uniqueName('acme');
    const input = { name, displayName: 'Acme', metadata: { a: 1, b: 2 }, labels: [label('a')] };
    expect(await outcomeOf(input)).toBe('CREATED');
    expect(await outcomeOf({ ...input, metadata: { b: 2, a: 1 } })).toBe('UNCHANGED');
    expect(await outcomeOf({ name })).toBe('UNCHANGED');
    expect(await outcomeOf({ name, displayName: 'Acme Ltd' })).toBe('UPDATED');
    expect(await server.admin.retire(name)).toMatchObject({ purged: false, purgeAt: null });
    expect(await outcomeOf({ name })).toBe('REVIVED');
    expect(await settingsOf(name)).toMatchObject({ displayName: 'Acme Ltd' });
    expect(await server.admin.retire(name, 'PURGE')).toMatchObject({ purged: true });
    expect(await outcomeOf({ name, expect: 'NEW' })).toBe('CREATED');
    expect(await outcomeOf({ name: await makeNamespace(server.cluster, 'theirs') })).toBe('ADOPTED');
  });

  test('that finds what it did not expect changes nothing, in a batch too', async () => {
    const [live, retired] = [await newTenant(), await newTenant()];
    await deployHello(server, retired);
    await server.admin.retire(retired);
    const names = [live, retired, await makeNamespace(server.cluster, 'theirs'), uniqueName('free')];
    const batch = async (expected: op.OnboardingExpectation, ...some: string[]) => {
      const tenants = some.map((name) => ({ name, expect: expected, displayName: expected }));
      const { results } = await server.admin.change(op.OnboardTenantsDocument, { tenants, wait: true });
      return results.map(({ outcome, userErrors }) => outcome ?? userErrors[0].code);
    };

    expect(await batch('NEW', ...names)).toEqual([...Array(3).fill('ALREADY_EXISTS'), 'CREATED']);
    expect((await onboard({ name: retired, expect: 'NEW' })).userErrors[0].message).toContain('data is kept');
    expect(await settingsOf(live)).toMatchObject({ displayName: null });
    await reaches(server, retired, 'REMOVED');

    expect(await batch('EXISTING', ...names.slice(0, 3), 'typo')).toEqual([
      'UPDATED',
      'REVIVED',
      'ADOPTED',
      'NOT_FOUND',
    ]);
    expect(await server.cluster.get(kinds.namespace, { name: 'typo' })).toBeUndefined();
  });

  test('gives a new name to just one of those who ask at once', async () => {
    const name = uniqueName('wanted');
    const ask = (displayName: string) => ({ name, expect: 'NEW', displayName }) as const;
    const [batch, ...single] = await Promise.all([
      server.admin.change(op.OnboardTenantsDocument, { tenants: ['0', '1'].map(ask) }),
      ...['2', '3', '4'].map((caller) => onboard(ask(caller))),
    ]);
    const outcomes = [...batch.results, ...single].map((each) => each.outcome ?? each.userErrors[0].code);
    expect(outcomes.toSorted()).toEqual([...Array(4).fill('ALREADY_EXISTS'), 'CREATED']);
    expect((await settingsOf(name)).displayName).toBe(String(outcomes.indexOf('CREATED')));
  });
});

test('the command line onboards, updates and retires with all of it', async () => {
  await setPlan(server, 'typed');
  const [cli, name] = [cliOf(server.admin), uniqueName('acme')];
  const tenant = (verb: string, ...flags: string[]) => ['tenant', verb, name, ...flags];
  expect(await cli.run(...tenant('onboard', '--expect', 'existing'))).toEqual(failure(3, 'no tenant'));
  const profile = ['--display-name', 'A\x1b[2J\nB', '--label', 'a=x', '--metadata', '{"id":7}'];
  const terms = ['--plan', 'typed', '--limit', 'instances=2', '--limit', 'memoryMiB=256'];
  expect(await cli.json(...tenant('onboard', '--expect', 'new', ...profile, ...terms))).toMatchObject({
    outcome: 'CREATED',
    phase: 'ACTIVE',
  });
  expect(await settingsOf(name)).toMatchObject({ metadata: { id: 7 }, plan: 'typed' });

  const changes = ['--no-plan', '--remove-label', 'a', '--limit', 'instances=default', '--display-name', ''];
  expect(await cli.json(...tenant('update', ...changes))).toMatchObject({
    displayName: null,
    labels: [],
    metadata: { id: 7 },
    plan: null,
  });
  expect(limitsOf(name)).toEqual({ memoryMiB: 256 });
  expect(await cli.ok(...tenant('get'))).toContain('displayName: A\\u001b[2J B to none, labels.a: x to none');
  expect(await cli.run(...tenant('update'))).toEqual(failure(2, 'Name something to change'));
  expect(await cli.run(...tenant('update', '--plan', ''))).toEqual(failure(2, 'some text'));
  expect(await cli.run(...tenant('update', '--metadata', '[]'))).toEqual(failure(2, 'a JSON object'));

  for (const span of ['30', '0s', '99999d'])
    expect(await cli.run(...tenant('retire', '--purge-after', span))).toEqual(failure(2, 'such as 30d'));
  expect(await cli.run(...tenant('retire', '--purge-after', '6m'))).toEqual(failure(2, 'in 360 seconds'));
  await cli.ok(...tenant('update', '--quota', 'routes=3'));
  expect(await cli.ok(...tenant('get'))).toMatch(/QUOTA CHANGED +by admin +routes: 20 to 3\n/);
  await cli.ok(...tenant('suspend'));
  expect(await cli.ok(...tenant('retire', '--purge-after', '30d'))).toContain('will be purged at 20');
  expect(await cli.ok(...tenant('get'))).toContain('REMOVED (purge due in 30d)');
  expect(await cli.run(...tenant('update', '--plan', 'typed'))).toEqual(failure(3, 'is retired'));
  expect(await cli.run('export', name, newPath())).toEqual(failure(3, 'is retired'));
  expect(await cli.ok(...tenant('onboard'))).toMatch(/Revived it.*is active, but suspended/s);
});

test('the command line follows a missing static tenant until it is active', async () => {
  const { admin } = await startServer({ settings: { FISSION_RESOURCE_NAMESPACES: 'fixed' } });
  expect(await cliOf(admin).json('tenant', 'onboard', 'fixed')).toMatchObject({ phase: 'ACTIVE' });
});

test('a tenant reads nothing of another customer who asked for its name', async () => {
  const { admin } = server;
  const name = await newTenant();
  const rival = { name, expect: 'NEW', displayName: 'Rival' } as const;
  await onboard(rival);
  await onboard({ ...rival, plan: 'missing' });
  await admin.send(op.OnboardTenantsDocument, { input: { tenants: [rival] } });
  const outcomesFor = async (reader: typeof admin) =>
    (await reader.send(op.AuditLogDocument, { tenant: name, action: 'onboardTenant' })).nodes.map(
      ({ outcome }) => outcome,
    );
  expect(await outcomesFor(admin)).toEqual(['ALREADY_EXISTS', 'NOT_FOUND', 'ALREADY_EXISTS', 'OK']);
  expect(await outcomesFor(await admin.withNewToken(name))).toEqual(['OK']);
});
