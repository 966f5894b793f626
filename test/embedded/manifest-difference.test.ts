// The difference of plans, tenants, secrets, config maps and domains, as the API gives it.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ClusterError } from '../../src/cluster/index.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { uniqueName } from '../support/backend.ts';
import { differenceOf, digestOf, match, problemsIn, stepsIn, tenantsOf } from '../support/differences.ts';
import { addDomain, ownerOf } from '../support/domains.ts';
import { setPlan } from '../support/plans.ts';
import { sharedServer, startServer } from '../support/server.ts';
import { annotationsOf, noHealthCheck } from '../support/tenants.ts';

const prune = { prune: true };

describe('on one server', () => {
  const server = sharedServer({ settings: noHealthCheck });

  /** A manifest's name, a tenant's name, and a manifest that has only that tenant. */
  function names() {
    const [name, namespace] = [uniqueName('file'), uniqueName('acme')];
    return {
      name,
      namespace,
      of: (tenant: object, by = name) => ({ name: by, tenants: { [namespace]: tenant } }),
    };
  }
  const setKey = (namespace: string, name: string, key: string) =>
    server.admin.change(op.SetSecretDocument, { namespace, name, entries: [{ key, value: 'by hand' }] });
  const keysOf = async (namespace: string) =>
    Object.fromEntries(
      (await server.admin.send(op.SecretsDocument, { namespace })).map(({ name, keys }) => [name, keys]),
    );

  test('a plan is matched whole, and is pruned once its tenants have left it', async () => {
    const { admin } = server;
    const { name, namespace, of } = names();
    const [old, next, byHand] = ['old', 'next', 'by-hand'].map((stem) => uniqueName(stem));
    await setPlan(server, byHand, { pods: '3' });
    const terms = { quota: { routes: '5', 'limits.memory': '1Gi' }, limits: { instances: 2 } };
    const plans = { [old]: terms, [byHand]: {} };
    expect(await match(admin, { name, plans })).toEqual([`CREATE PLAN ${old}`, `UPDATE PLAN ${byHand}`]);
    expect((await admin.send(op.PlanDocument, { name: byHand })).quota).toEqual([]);
    const respelled = {
      ...terms,
      quota: { 'count/httptriggers.fission.io': '5', 'limits.memory': '1024Mi' },
    };
    expect(await match(admin, { name, plans: { [old]: respelled } })).toEqual([]);
    await setPlan(server, old, {}, { instances: 9, concurrentCalls: 1 });
    expect((await differenceOf(admin, { name, plans })).steps[0].changes).toEqual([
      { field: 'limits.instances', from: '9', to: '2' },
      { field: 'limits.concurrentCalls', from: '1', to: null },
    ]);
    expect(problemsIn(await differenceOf(admin, { name: 'other', plans }))).toEqual([
      `CONFLICT plans.${old}`,
    ]);
    expect(
      await differenceOf(admin, { name }, { ...prune, leaving: [{ plan: old, tenants: -1 }] }),
    ).toMatchObject({
      steps: [],
      remarks: [{ message: expect.stringContaining('1 tenant will be on it') }],
    });

    await match(admin, { ...of({ plan: old }), plans });
    const renamed = { name, plans: { [next]: terms } };
    const leaving = [{ plan: old, tenants: 1 }];
    expect(stepsIn(await differenceOf(admin, renamed, { ...prune, leaving }))).toEqual([
      `CREATE PLAN ${next}`,
      `DELETE PLAN ${old}`,
    ]);
    expect(await match(admin, renamed, prune)).toEqual([`CREATE PLAN ${next}`]);
    await match(admin, { ...renamed, ...of({ plan: next }) }, prune);
    await match(admin, { name }, { ...prune, dropped: [namespace] });
    expect(await match(admin, { name }, prune)).toEqual([`DELETE PLAN ${old}`]);
    expect((await differenceOf(admin, { name }, prune)).remarks).toEqual([
      { path: ['plans', next], message: expect.stringContaining('the retired tenant'), drift: false },
    ]);
  });

  test('of a tenant, only the settings that the manifest gives or gave are touched', async () => {
    const { admin } = server;
    const { name, namespace, of } = names();
    const { name: plan } = await setPlan(server, uniqueName('billed'));
    await admin.onboard(namespace, {
      plan,
      displayName: 'Acme',
      metadata: { customer: 7 },
      labels: [{ key: 'paid', value: 'yes' }],
    });
    expect(await match(admin, of({}))).toEqual([]);
    // It is right already, and is the manifest's to take away from now on.
    expect(await match(admin, of({ displayName: 'Acme' }))).toEqual([`UPDATE TENANT ${namespace}`]);
    const given = {
      labels: { region: 'eu' },
      metadata: { team: { a: 1, b: null } },
      quota: { pods: '4' },
      limits: { instances: 2 },
    };
    await match(admin, of({ displayName: 'Acme', ...given }));
    await match(admin, of({ labels: { region: 'eu' } }, 'another'));
    expect(await admin.send(op.TenantSettingsDocument, { name: namespace })).toMatchObject({
      metadata: { customer: 7, team: { a: 1, b: null } },
    });

    await match(admin, of({}));
    expect(await admin.send(op.TenantSettingsDocument, { name: namespace })).toEqual({
      plan,
      displayName: null,
      metadata: { customer: 7 },
      labels: [
        { key: 'paid', value: 'yes' },
        { key: 'region', value: 'eu' },
      ],
    });
    expect((await admin.send(op.TenantTermsDocument, { name: namespace })).overrides).toMatchObject({
      quota: [],
      limits: { instances: null },
    });
    await admin.change(op.UpdateTenantDocument, { name: namespace, displayName: 'Again' });
    expect(await match(admin, of({}))).toEqual([]);
    expect(await match(admin, { name }, { ...prune, dropped: [namespace] })).toEqual([]);
  });

  test('metadata that another system writes between the comparison and the step stays', async () => {
    const { admin } = server;
    const { namespace, of } = names();
    await match(admin, of({ metadata: { old: 1 } }));
    const [{ input }] = (await differenceOf(admin, of({ metadata: { team: null } }))).steps;
    const writeMetadata = (metadata: object) =>
      admin.change(op.UpdateTenantDocument, { name: namespace, metadata });
    await writeMetadata({ notes: 'x'.repeat(4080) });
    expect(await admin.refusals(op.UpdateTenantDocument, input)).toMatchObject([{ code: 'INVALID' }]);
    await writeMetadata({ old: 1, customer: 7 });
    await admin.change(op.UpdateTenantDocument, input);
    expect((await admin.send(op.TenantSettingsDocument, { name: namespace })).metadata).toEqual({
      customer: 7,
      team: null,
    });
  });

  test("another manifest's things are refused by its name, until they are adopted", async () => {
    const { admin } = server;
    const { name, namespace, of } = names();
    const host = `${namespace}.example`;
    const tenant = {
      displayName: 'A',
      secrets: { a: { k: digestOf('1') } },
      configMaps: { a: {} },
      domains: { [host]: {} },
    };
    await match(admin, of(tenant));
    await addDomain(server, namespace, host);
    const renamed = uniqueName('renamed');
    expect(await match(admin, of({ configMaps: { b: {} } }, renamed), prune)).toEqual([
      'CREATE CONFIG_MAP b',
    ]);
    for (const rival of [of(tenant, renamed), { tenants: of(tenant).tenants }]) {
      const { problems } = await differenceOf(admin, rival);
      expect(problems).toMatchObject(
        Array(4).fill({ code: 'CONFLICT', message: expect.stringContaining(name) }),
      );
    }
    expect(await match(admin, of(tenant, renamed), { adopt: true })).toHaveLength(4);
    expect([await tenantsOf(admin, name), await tenantsOf(admin, renamed)]).toEqual([[], [namespace]]);

    // A namesake that is made by hand is nobody's, and no step that was meant for the first one hits it.
    const [stale] = (await differenceOf(admin, of({ ...tenant, configMaps: { b: {} } }, renamed), prune))
      .steps;
    await admin.change(op.DeleteConfigMapDocument, { namespace, name: 'a' });
    await admin.change(op.SetConfigMapDocument, {
      namespace,
      name: 'a',
      entries: [{ key: 'extra', value: '' }],
    });
    expect(await admin.refusals(op.DeleteConfigMapDocument, stale.input)).toMatchObject([
      { code: 'CONFLICT' },
    ]);
    expect(await match(admin, of(tenant, renamed))).toEqual(['UPDATE CONFIG_MAP a']);
    expect(await match(admin, of({}, renamed), prune)).toEqual([
      `UPDATE TENANT ${namespace}`,
      `DELETE DOMAIN ${host}`,
      'DELETE CONFIG_MAP b',
      'DELETE SECRET a',
    ]);
  });

  test('a prune takes only its own keys from a secret, and nothing that a function uses', async () => {
    const { admin } = server;
    const { name, namespace, of } = names();
    await admin.onboard(namespace);
    await setKey(namespace, 'theirs', 'hand');
    const [one, two] = [digestOf('first-value'), digestOf('second-value')];
    await match(
      admin,
      of({ secrets: { theirs: { a: one }, shared: { a: one, b: one }, used: { a: one }, own: { a: one } } }),
    );
    expect(await tenantsOf(admin, name)).toEqual([namespace]);
    await setKey(namespace, 'shared', 'hand');
    await admin.deploy({ namespace, name: 'reader', code: '1', secrets: ['used'] });

    const rotated = of({ secrets: { shared: { a: two } } });
    const difference = await differenceOf(admin, rotated);
    expect(difference.steps).toMatchObject([{ neededKeys: ['a'], input: { entries: [] } }]);
    await match(admin, rotated);
    expect((await keysOf(namespace)).shared).toEqual(['a', 'b', 'hand']);
    const { metadata } = await server.cluster.get(kinds.secret, { namespace, name: 'shared' });
    const audit = await admin.send(op.AuditLogDocument, { tenant: namespace });
    const told = JSON.stringify([difference, metadata, audit, server.logs]);
    for (const hidden of ['-value', one.sha256, two.sha256])
      expect(told.includes(hidden), hidden).toBe(false);

    await match(admin, rotated, prune);
    expect(await keysOf(namespace)).toEqual({ theirs: ['hand'], shared: ['a', 'hand'], used: ['a'] });
    const dropping = { ...prune, dropped: [namespace] };
    await match(admin, { name }, dropping);
    expect(await keysOf(namespace)).toEqual({ theirs: ['hand'], shared: ['hand'], used: ['a'] });
    expect((await differenceOf(admin, { name }, dropping)).remarks.map(({ message }) => message)).toEqual([
      'The secret "shared" is kept, since the manifest did not set its key "hand".',
      'The secret "used" is kept, since the function "reader" uses it.',
    ]);
    await admin.change(op.DeleteFunctionDocument, { namespace, name: 'reader' });
    for (const each of ['shared', 'used'])
      await admin.change(op.DeleteSecretDocument, { namespace, name: each });
    expect(await tenantsOf(admin, name)).toEqual([]);
  });

  test('a domain moves to another tenant only with a prune, which frees it first', async () => {
    const { admin } = server;
    const { name, namespace, of } = names();
    const [heir, host] = [uniqueName('heir'), `${namespace}.example`];
    await match(admin, of({ domains: { [host.toUpperCase()]: {} } }));
    const moved = { name, tenants: { [heir]: { domains: { [host]: {} } } } };
    const taken = [`ALREADY_EXISTS tenants.${heir}.domains.${host}`];
    expect(problemsIn(await differenceOf(admin, moved))).toEqual(taken);
    const twice = {
      name,
      tenants: { ...of({ domains: { [`https://${host}`]: {} } }).tenants, ...moved.tenants },
    };
    expect(problemsIn(await differenceOf(admin, twice, prune))).toEqual(taken);
    expect(problemsIn(await differenceOf(admin, moved, prune))).toEqual([]);
    expect(await match(admin, { name }, { ...prune, dropped: [namespace] })).toEqual([
      `DELETE DOMAIN ${host}`,
      `DETACH TENANT ${namespace}`,
    ]);
    await match(admin, moved, prune);
    expect(await ownerOf(server, host)).toBe(heir);
  });

  test('all that is wrong is told at once, also of tenants and plans that do not exist yet', async () => {
    const { admin } = server;
    const plans = { small: { quota: { secrets: '1' } } };
    const tenants = {
      'kube-system': {},
      Upper: {},
      one: {
        plan: 'constructor',
        labels: { 'a b': '' },
        quota: { 'limits.memory': '512' },
        limits: { instances: 0 },
      },
      two: {
        plan: 'small',
        secrets: { a: { 'a/b': digestOf('') }, b: { big: { sha256: '', bytes: 300_000 } } },
        configMaps: { Upper: {} },
        domains: { 'no host': {}, 'two.example': { functionName: 'constructor' } },
      },
      three: {
        domains: Object.fromEntries(Array.from({ length: 51 }, (_, index) => [`d${index}.example`, {}])),
      },
    };
    expect(problemsIn(await differenceOf(admin, { plans, tenants }))).toEqual([
      'INVALID tenants.kube-system',
      'INVALID tenants.Upper',
      'NOT_FOUND tenants.one.plan',
      'INVALID tenants.one.quota',
      'INVALID tenants.one.labels',
      'INVALID tenants.one.limits',
      'INVALID tenants.two.secrets.a',
      'TOO_LARGE tenants.two.secrets.b',
      'INVALID tenants.two.configMaps.Upper',
      'INVALID tenants.two.domains.no host',
      'NOT_FOUND tenants.two.domains.two.example.functionName',
      'QUOTA_EXCEEDED tenants.two.secrets.b',
      'QUOTA_EXCEEDED tenants.three.domains',
    ]);
    const twice = { quota: { routes: '1', 'count/httptriggers.fission.io': '2' } };
    const problemsOf = async (manifest: unknown, options = {}) =>
      problemsIn(await differenceOf(admin, manifest, options));
    expect(await problemsOf({ plans: { twice, odd: { quota: { cows: '1' } } } })).toEqual([
      'INVALID plans.twice.quota',
      'INVALID plans.odd.quota',
    ]);
    expect(
      await problemsOf(JSON.parse('{"tenants": {"a": {"configMaps": {"b": {"__proto__": 1}}}}}')),
    ).toEqual(['INVALID tenants.a.configMaps.b.__proto__']);
    expect(await problemsOf(JSON.parse('{"tenants": {"__proto__": {}}}'))).toEqual([
      'INVALID tenants.__proto__',
    ]);
    expect(await problemsOf({ tenants: { a: { schedules: { b: { cron: 1, at: '' } } } } })).toEqual(
      ['cron', 'at', 'functionName'].map((key) => `INVALID tenants.a.schedules.b.${key}`),
    );
    expect(await problemsOf({}, prune)).toEqual(['INVALID name']);
    expect(await problemsOf([])).toEqual(['INVALID ']);
    const many = (length: number) =>
      Object.fromEntries(Array.from({ length }, (_, index) => [`t${index}`, {}]));
    for (const manifest of [{ tenants: many(101) }, { tenants: { a: { secrets: many(5001) } } }]) {
      const { errors } = await admin.raw(op.ManifestDifferenceDocument, { manifest });
      expect(errors).toMatchObject([{ extensions: { code: 'TOO_LARGE' } }]);
    }
  });

  test('a suspended tenant gets the steps that it would not refuse', async () => {
    const { admin } = server;
    const { namespace, of } = names();
    await match(admin, of({ secrets: { db: { key: digestOf('leaked') } } }));
    await admin.change(op.SuspendTenantDocument, { name: namespace });
    const changed = of({
      displayName: 'A',
      secrets: { db: { key: digestOf('new') }, more: {} },
      configMaps: { more: {} },
    });
    expect(await match(admin, changed)).toEqual([`UPDATE TENANT ${namespace}`, 'UPDATE SECRET db']);
    expect((await differenceOf(admin, changed)).remarks).toEqual([
      {
        path: ['tenants', namespace],
        message: expect.stringContaining('2 changes are left out'),
        drift: true,
      },
    ]);
    await admin.change(op.ResumeTenantDocument, { name: namespace });
    expect(await match(admin, changed)).toEqual(['CREATE SECRET more', 'CREATE CONFIG_MAP more']);
  });

  test("a tenant's token marks only its contents, and learns nothing that is hidden from it", async () => {
    const { admin } = server;
    const { name, namespace, of } = names();
    const [plan, host] = [uniqueName('plan'), `${namespace}.example`];
    const plans = { [plan]: { limits: { instances: 2 } } };
    const tenant = {
      plan,
      labels: { 'a.example/b': 'c' },
      domains: { [host]: {} },
      secrets: { db: { key: digestOf('right') } },
    };
    await match(admin, { name, plans });
    await match(admin, of({ ...tenant, metadata: { debt: 1 } }));
    const [owner, reader] = [
      await admin.withNewToken(namespace),
      await admin.withNewToken(namespace, { scope: 'READ' }),
    ];

    expect(await match(owner, { name, plans }, prune)).toEqual([]);
    expect(await match(owner, of(tenant, 'mine'), { adopt: true })).toEqual(['UPDATE SECRET db']);
    expect(await match(admin, { name: 'mine' }, { ...prune, dropped: [namespace] })).toEqual([
      'DELETE SECRET db',
    ]);
    await match(owner, of(tenant, 'mine'));
    const answersTo = (api: typeof admin, ...manifests: object[]) =>
      Promise.all(manifests.map((each) => differenceOf(api, each)));
    const [right, wrong] = await answersTo(
      reader,
      ...[
        ['right', 1],
        ['wrong', 2],
      ].map(([value, debt]) =>
        of({ metadata: { debt }, secrets: { db: { key: digestOf(String(value)) } } }, 'mine'),
      ),
    );
    expect(wrong).toEqual(right);
    expect(right).toMatchObject({ steps: [], problems: [], remarks: [{ drift: false }, { drift: false }] });

    const { name: neighbour } = await admin.onboard(uniqueName('neighbour'));
    await addDomain(server, neighbour, `${neighbour}.example`);
    await setPlan(server, neighbour, { pods: '1' });
    const about = async (other: string) => {
      const tenants = { [other]: {}, [namespace]: { plan: other, domains: { [`${other}.example`]: {} } } };
      const answers = await answersTo(owner, { tenants }, { plans: { [other]: { quota: { pods: '1' } } } });
      return JSON.stringify(answers).replaceAll(other, 'OTHER');
    };
    expect(await about(neighbour)).toBe(await about('nowhere'));
    const changed = of({
      labels: { 'a.example/b': 'd' },
      limits: { instances: 3 },
      domains: { 'new.example': {} },
    });
    expect((await differenceOf(owner, changed, prune)).problems).toMatchObject(
      [
        ['labels', 'a.example/b'],
        ['limits', 'instances'],
        ['domains', 'new.example'],
        ['domains', host],
      ].map((path) => ({
        code: 'FORBIDDEN',
        path: ['tenants', namespace, ...path],
      })),
    );
    expect(
      problemsIn(await differenceOf(owner, { plans: { [plan]: { limits: { instances: 3 } } } })),
    ).toEqual([`FORBIDDEN plans.${plan}`]);
    expect(problemsIn(await differenceOf(owner, { name }, { ...prune, dropped: [namespace] }))).toEqual([
      `FORBIDDEN tenants.${namespace}`,
    ]);

    // Nor can it fill its Namespace, or anything else that is cached, with names.
    const marking = (index: number) => ({
      name: 'db',
      entries: [],
      manifest: { name: `m${index}`, owns: false, keys: ['key'] },
    });
    for (let index = 1; index < 20; index++) await owner.change(op.SetSecretDocument, marking(index));
    expect(await owner.refusals(op.SetSecretDocument, marking(20))).toMatchObject([{ code: 'TOO_LARGE' }]);
    expect(problemsIn(await differenceOf(admin, of({ configMaps: { a: {} } })))).toEqual([
      `TOO_LARGE tenants.${namespace}.configMaps`,
    ]);
    const environment = {
      name: 'own',
      language: 'NODEJS',
      manifest: { name: 'mine', keys: ['key'] },
    } as const;
    await owner.change(op.CreateEnvironmentDocument, environment);
    const { metadata } = await server.cluster.get(kinds.environment, { namespace, name: 'own' });
    expect(metadata.annotations['tenantry.io/manifest']).toBe('{"madeBy":"mine"}');
    expect(JSON.parse((await annotationsOf(server.cluster, namespace))['tenantry.io/manifest']).madeBy).toBe(
      name,
    );
  });

  test('the cluster is asked only about the tenants whose configuration must be read', async () => {
    const { admin } = server;
    const { name, namespace } = names();
    const [plain, other] = [uniqueName('plain'), uniqueName('plain')];
    const manifest = {
      name,
      tenants: { [namespace]: { configMaps: { a: {} } }, [plain]: { displayName: 'A' }, [other]: {} },
    };
    await match(admin, manifest);
    const list = vi.spyOn(server.app.controlPlane.cluster, 'list');
    onTestFinished(() => list.mockRestore());
    await differenceOf(admin, manifest, prune);
    const page = await admin.send(op.ManifestTenantsDocument, { name, first: 2 });
    expect(page).toMatchObject({
      totalCount: 3,
      nodes: [{ name: namespace }, {}],
      pageInfo: { hasNextPage: true },
    });
    expect(list.mock.calls.map(([kind, scope]) => [kind, scope.namespace])).toEqual([
      [kinds.secret, namespace],
      [kinds.configMap, namespace],
    ]);
    list.mockRejectedValueOnce(new ClusterError('Unavailable', 'It is away.'));
    expect(problemsIn(await differenceOf(admin, manifest))).toEqual([`UNAVAILABLE tenants.${namespace}`]);
  });
});

test('a static tenant is not detached, and a tenant that may not deploy is told before it deletes', async () => {
  const { admin } = await startServer({
    lacksSandbox: true,
    settings: { FISSION_RESOURCE_NAMESPACES: 'fixed' },
  });
  const of = (configMaps: object) => ({ name: 'platform', tenants: { fixed: { configMaps } } });
  await match(admin, of({ a: {} }), { adopt: true });
  const refused = await differenceOf(await admin.withNewToken('fixed'), of({ b: {} }), prune);
  expect(refused.problems).toMatchObject([
    { code: 'FORBIDDEN', message: expect.stringContaining('sandbox') },
  ]);
  const dropped = await differenceOf(admin, { name: 'platform' }, { ...prune, dropped: ['fixed'] });
  expect(stepsIn(dropped)).toEqual(['DELETE CONFIG_MAP a']);
  expect(dropped.remarks).toMatchObject([{ message: expect.stringContaining('static tenant') }]);
});
