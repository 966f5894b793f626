// The audit log, timelines and admin tokens: who did what, and who may read it.
import { expect, test } from 'vitest';
import { namespaceOfLogin } from '../../src/tenants/logins.ts';
import * as op from '../generated/operations.ts';
import { type Api, answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { rowsIn } from '../support/history.ts';
import { printing } from '../support/printing.ts';
import { sharedServer } from '../support/server.ts';
import { makeNamespace } from '../support/tenants.ts';
import { allTime } from '../support/usage.ts';

const server = sharedServer();
const entriesOf = async (api: Api, filter = {}) => (await api.send(op.AuditLogDocument, filter)).nodes;
const inWords = ({ caller, action, outcome, changes }) =>
  [caller, action, outcome, ...changes.map(({ field, value }) => `${field}=${value}`)].join(' ');

async function newAdmin(name: string, readOnly = false) {
  const { created } = await server.admin.change(op.CreateAdminTokenDocument, { name, readOnly });
  expect((await entriesOf(server.admin, { first: 1 }))[0].changes).toContainEqual({
    field: 'tokenId',
    value: created.token.id,
  });
  return { api: server.admin.as(created.secret), id: created.token.id };
}

test('the audit log and the timeline say who did what to a tenant, in pages', async () => {
  const [{ api: alice }, name] = [await newAdmin('alice'), uniqueName('acme')];
  await server.admin.onboard(name);
  await alice.change(op.SuspendTenantDocument, { name });
  await server.admin.change(op.ResumeTenantDocument, { name });
  await alice.change(op.UpdateTenantQuotaDocument, { name, quota: [{ resource: 'pods', limit: '7' }] });
  await alice.change(op.RetireTenantDocument, { name, wait: true });
  await alice.retire(name, 'PURGE');

  expect((await entriesOf(alice, { tenant: name })).map(inWords)).toEqual([
    'admin:alice retireTenant OK mode=PURGE',
    'admin:alice retireTenant OK mode=DETACH',
    'admin:alice updateTenantQuota OK quota.pods=7',
    'admin resumeTenant OK',
    'admin:alice suspendTenant OK',
    'admin onboardTenant OK',
  ]);
  expect(await entriesOf(alice, { tenant: name, caller: 'admin', action: 'resumeTenant' })).toHaveLength(1);
  const { timeline: first } = await alice.send(op.TimelineDocument, { name, first: 4 });
  const { timeline: rest } = await alice.send(op.TimelineDocument, { name, after: first.pageInfo.endCursor });
  expect([...first.nodes, ...rest.nodes].map(({ kind, to, by }) => `${to ?? kind} ${by}`)).toEqual([
    'PURGED admin:alice',
    'REMOVED null',
    'DEREGISTERING admin:alice',
    'QUOTA_CHANGED admin:alice',
    'RESUMED admin',
    'SUSPENDED admin:alice',
    'ACTIVE null',
    'REGISTERING null',
    'DISCOVERED admin',
  ]);
  expect([first.totalCount, rest.pageInfo.hasNextPage, first.nodes[3].quota]).toEqual([
    9,
    false,
    [{ resource: 'pods', from: '30', to: '7' }],
  ]);
});

test('an entry has no code or secret, through either API, and a call has no entry', async () => {
  const owner = { issuer: 'demo', subject: 'hush-login' };
  const { name: namespace } = await server.admin.onboard(namespaceOfLogin(owner), { owner });
  const api = await server.admin.withNewToken(namespace);
  await api.change(op.SetSecretDocument, {
    name: 's',
    entries: [{ key: 'KEY', value: 'hush' }, { key: 'OLD' }],
  });
  await api.deploy({
    name: 'f',
    code: `${printing} // hush`,
    variables: [{ name: 'V', value: 'hush' }],
    timeoutSeconds: 9,
  });
  await api.change(op.InvokeFunctionDocument, { name: 'f', body: 'hush' });
  const [headers, body] = [
    { ...api.headers, 'content-type': 'application/json' },
    JSON.stringify({ code: answering('"hush"') }),
  ];
  expect(
    (await call(`${api.url}/console/api/functions/f/code`, { method: 'PUT', headers, body })).status,
  ).toBe(200);

  expect((await entriesOf(api)).slice(0, 3).map(inWords)).toEqual([
    'token:test updateFunction OK code=null',
    'token:test createFunction OK code=null language=nodejs public=true timeoutSeconds=9 variables.V=null',
    'token:test setSecret OK entries.KEY=null entries.OLD=removed',
  ]);
  expect(JSON.stringify(await rowsIn(server.app.controlPlane.history, 'audit'))).not.toContain('hush');
});

test('what a tenant tries on another is its own entry, and its refusals cannot flood the log', async () => {
  const [{ name: victim }, { name: rude }] = [
    await server.admin.onboard(uniqueName('victim')),
    await server.admin.onboard(uniqueName('rude')),
  ];
  const [ofVictim, ofRude] = [await server.admin.withNewToken(victim), await server.admin.withNewToken(rude)];
  await Promise.all(
    Array.from({ length: 130 }, () => ofRude.raw(op.SuspendTenantDocument, { input: { name: victim } })),
  );
  await ofRude.deploy({ name: 'f', code: answering('1') });
  await ofRude.refusals(op.UpdateFunctionDocument, { name: 'f', code: 'throw 1', timeoutSeconds: 9 });
  await ofRude.change(op.SetSecretDocument, { name: 's', entries: [] });

  // A deploy that fails its check has changed settings all the same, so it is never left out.
  expect((await entriesOf(ofRude, { outcome: 'LOAD_FAILED' })).map(inWords)).toEqual([
    'token:test updateFunction LOAD_FAILED code=null timeoutSeconds=9',
  ]);
  const refused = await entriesOf(ofRude, { outcome: 'FORBIDDEN', first: 1000 });
  expect([refused.length, refused.reduce((sum, { omitted }) => sum + omitted, 0)]).toEqual([100, 30]);
  expect([refused[0].tenant, inWords(refused[0])]).toEqual([
    rude,
    `token:test suspendTenant FORBIDDEN namespace=${victim}`,
  ]);
  expect(await entriesOf(ofRude, { outcome: 'UNKNOWN' })).toEqual([]);
  expect(await entriesOf(ofRude, { first: 1 })).toMatchObject([{ action: 'setSecret', outcome: 'OK' }]);
  expect((await entriesOf(ofVictim)).map(({ action }) => action)).toEqual([
    'createTenantToken',
    'onboardTenant',
  ]);
});

test.each([
  ['was deleted with it', async () => uniqueName('created')],
  ['outlasted it', () => makeNamespace(server.cluster, 'adopted')],
])(
  'after a purge, a new tenant sees nothing of one whose namespace %s, and admins can bill both',
  async (_how, newName) => {
    const [name, { admin }, { history }] = [await newName(), server, server.app.controlPlane];
    const fn = { namespace: name, name: 'f' };
    async function moveIn(calls: number) {
      await admin.onboard(name);
      const { url } = await admin.deploy({ ...fn, code: printing });
      for (let count = 0; count < calls; count++) await call(`${url}?say=${name}`);
      await expect.poll(async () => (await admin.send(op.LogsDocument, fn)).logs).toHaveLength(calls);
    }
    await moveIn(2);
    const { uid } = await admin.retire(name, 'PURGE');
    for (const table of ['log_lines', 'calls'])
      await expect
        .poll(async () => (await rowsIn(history, table)).filter(({ tenancy }) => tenancy === uid))
        .toEqual([]);
    await moveIn(1);

    const api = await admin.withNewToken(name);
    expect((await entriesOf(api)).map(({ action }) => action)).toEqual([
      'createTenantToken',
      'createFunction',
      'onboardTenant',
    ]);
    expect((await api.send(op.TimelineDocument, { name })).timeline.nodes).toMatchObject([
      {},
      {},
      { to: 'DISCOVERED', by: 'admin' },
    ]);
    expect((await api.tenant(name)).transitions).toHaveLength(3);
    expect(await api.send(op.TenantFiguresDocument, { name })).toMatchObject({
      usage: { calls: 1 },
      figures: { total: { calls: 1 } },
    });
    expect((await api.send(op.UsageReportDocument, allTime)).nodes).toMatchObject([{ calls: 1 }]);
    // Only an admin can choose the earlier tenant.
    const earlier = `tenancy: "${uid}"`;
    const usage = `{ usageReport(${earlier}, from: "${allTime.from}", to: "${allTime.to}") { nodes { calls } } }`;
    const retirements = `{ auditLog(${earlier}, action: "retireTenant") { totalCount } }`;
    expect([await admin.send(usage), await admin.send(retirements)]).toEqual([
      { nodes: [{ calls: 2 }] },
      { totalCount: 1 },
    ]);
    expect([await api.send(usage), await api.send(retirements)]).toEqual([
      { nodes: [{ calls: 1 }] },
      { totalCount: 0 },
    ]);
    const { nodes } = await admin.send(op.UsageReportDocument, { ...allTime, tenant: name });
    expect(nodes.map(({ tenancy, calls }) => [tenancy === uid, calls]).sort()).toEqual([
      [false, 1],
      [true, 2],
    ]);
  },
);

test("a read-only admin's refusals are counted on the entries of the tenant that they were about", async () => {
  const { api } = await newAdmin('prober', true);
  const [{ name: first }, { name: second }] = [
    await server.admin.onboard(uniqueName('a')),
    await server.admin.onboard(uniqueName('b')),
  ];
  const attempt = (name: string) => api.raw(op.SuspendTenantDocument, { input: { name } });
  await Promise.all(Array.from({ length: 100 }, () => attempt(first)));
  await attempt(second);
  expect(await entriesOf(api, { caller: 'admin:prober', first: 2 })).toMatchObject([
    { tenant: second, omitted: 0 },
    { tenant: first, omitted: 0 },
  ]);
});

test('a long list does not push other changes out of an entry', async () => {
  const labels = Array.from({ length: 55 }, (_, index) => ({ key: `l${index}`, value: 'v' }));
  const { name } = await server.admin.onboard(uniqueName('labelled'), {
    labels,
    quota: [{ resource: 'pods', limit: '99' }],
  });
  expect(inWords((await entriesOf(server.admin, { tenant: name }))[0])).toMatch(
    /labels.l24=v labels=30 more quota.pods=99$/,
  );
});

test('a named admin token can be read-only, and ends with its subscriptions when it is revoked', async () => {
  const [{ api, id }, { api: watcher }] = [await newAdmin('bob'), await newAdmin('watcher', true)];
  expect((await watcher.raw(op.OnboardTenantDocument, { input: { name: 'x' } })).errors).toMatchObject([
    { extensions: { code: 'FORBIDDEN' } },
  ]);
  expect(await watcher.send(op.AdminTokensDocument)).toContainEqual({
    id,
    name: 'bob',
    readOnly: false,
    author: 'admin',
  });
  expect(await api.refusals(op.CreateAdminTokenDocument, { name: 'watcher' })).toMatchObject([
    { code: 'ALREADY_EXISTS' },
  ]);
  const { name: namespace } = await api.onboard(uniqueName('tenant'));
  const tenant = await api.withNewToken(namespace);
  expect(await tenant.refusals(op.RevokeTenantTokenDocument, { id })).toMatchObject([{ code: 'NOT_FOUND' }]);
  const stream = api.subscribe(op.NamespaceEventsDocument, {});
  await stream.until(({ kind }) => kind === 'SYNCED');

  await server.admin.change(op.RevokeAdminTokenDocument, { id });
  await expect.poll(() => stream.ended).toBe(true);
  expect((await api.raw(op.SummaryDocument)).errors).toMatchObject([
    { extensions: { code: 'UNAUTHENTICATED' } },
  ]);
  expect(await entriesOf(watcher, { first: 1 })).toMatchObject([
    { action: 'revokeAdminToken', target: id, tenant: null },
  ]);
});

test.each([
  [{ from: allTime.to, to: allTime.from }, 'The range of time ends before it begins.'],
  [{ ...allTime, after: btoa('after:[1]') }, 'after is not a cursor of this list.'],
])('a usage report of %j is refused', async (variables, message) => {
  expect((await server.admin.raw(op.UsageReportDocument, variables)).errors).toMatchObject([{ message }]);
});

test.each([
  ['2030-02-28', true],
  ['2030-02-28 12:00:00.123456+05:30', true],
  ['2030-02-30', false],
  ['2030-02-28T12:00:00', false],
  ['01/02/2030', false],
])('a range that begins at %s is accepted: %s', async (from, accepted) => {
  const { errors } = await server.admin.raw(op.UsageReportDocument, { ...allTime, from });
  expect(errors?.[0].message).toEqual(accepted ? undefined : expect.stringContaining('a date that exists'));
});
