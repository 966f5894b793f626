import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { RawTenant } from '../support/fission.ts';
import { sharedServer } from '../support/server.ts';
import { withoutWarmPods } from '../support/tenants.ts';

const server = sharedServer({ settings: { TENANTRY_DEMO_AUTH: 'true' } });
const newTenant = async () => (await server.admin.onboard(uniqueName('tokens'))).name;
const reasonFor = async (api) => (await api.raw(op.ViewerDocument)).errors?.[0].message;
const stored = async () =>
  JSON.stringify(
    (await server.cluster.list(kinds.secret, { namespace: 'tenantry' })).items.map(({ data }) =>
      atob(data.value ?? ''),
    ),
  );

test('a token manages its tenant across a restart, and only its hash is kept', async () => {
  const namespace = await newTenant();
  const api = await server.admin.withNewToken(namespace);
  await server.restart();
  const { url } = await api.deploy({ name: 'f', public: false, code: answering('1') });
  expect(await call(url, { headers: api.headers })).toEqual({ status: 200, body: '1' });

  const [listed] = await api.send(op.TenantTokensDocument);
  expect(listed).toMatchObject({ name: 'test', scope: 'MANAGE', author: 'admin', expiresAt: null });
  expect(await stored()).toContain(listed.id);
  expect((await stored()) + JSON.stringify(server.logs)).not.toContain(api.token.slice(-32));
  expect(await reasonFor(api.as(`${api.token.slice(0, -1)}!`))).toBe('The token is not valid.');
});

test.each([
  ['READ', 403],
  ['INVOKE', 200],
] as const)('with %s a private call gets %i, and no change is allowed', async (scope, status) => {
  const namespace = await newTenant();
  if (status !== 200) await withoutWarmPods(server, namespace);
  const { url } = await server.admin.deploy({ namespace, name: 'f', public: false, code: answering('1') });
  const api = await server.admin.withNewToken(namespace, { scope });
  const { headers } = api;
  expect((await call(url, { headers })).status).toBe(status);
  expect((await api.raw(op.InvokeFunctionDocument, { input: { name: 'f' } })).data !== null).toBe(
    status === 200,
  );
  expect((await call(`${api.url}/uploads`, { method: 'POST', headers, body: 'x' })).status).toBe(403);
  expect((await api.raw(op.CreateTenantTokenDocument, { input: { name: 'more' } })).errors).toMatchObject([
    { message: `This needs the scope MANAGE, and the token has ${scope}.` },
  ]);
});

test('revoking a token ends its subscriptions, and what its open socket may do', async () => {
  const namespace = await newTenant();
  const api = await server.admin.withNewToken(namespace);
  const socket = api.socket({ lazy: false });
  const ask = () => socket.iterate({ query: '{ viewer { subject } }' }).next();
  await ask();
  const streams = (['ws', 'sse'] as const).map((via) => api.subscribe(op.FunctionEventsDocument, {}, via));
  for (const stream of streams) await stream.until(({ kind }) => kind === 'SYNCED');

  const [{ id }] = await api.send(op.TenantTokensDocument);
  await server.admin.change(op.RevokeTenantTokenDocument, { namespace, id });
  const revoked = [{ message: 'The token has been revoked.', extensions: { code: 'UNAUTHENTICATED' } }];
  for (const stream of streams)
    await expect.poll(() => [stream.ended, stream.errors]).toEqual([true, revoked]);
  await expect(ask()).rejects.toEqual(revoked);
  expect(await reasonFor(api)).toBe('The token is not valid.');
});

test('a token expires, and none that it creates outlasts it', async () => {
  const namespace = await newTenant();
  const inMs = (ms: number) => new Date(Date.now() + ms).toISOString();
  const expiresAt = inMs(3_600_000);
  const api = await server.admin.withNewToken(namespace, { expiresAt });
  const { created } = await api.change(op.CreateTenantTokenDocument, { name: 'child' });
  expect(created.token.expiresAt).toBe(expiresAt);
  for (const refused of [inMs(7_200_000), inMs(-1)]) {
    expect(await api.refusals(op.CreateTenantTokenDocument, { name: 'x', expiresAt: refused })).toMatchObject(
      [{ code: 'INVALID', field: ['input', 'expiresAt'] }],
    );
  }
  const brief = await server.admin.withNewToken(namespace, { expiresAt: inMs(2000) });
  await expect.poll(() => reasonFor(brief), { interval: 100 }).toBe('The token has expired.');
});

test('tokens go with a purge or a deleted namespace', async () => {
  const [labelled, deleted] = [(await new RawTenant(server).start(false)).name, await newTenant()];
  const apis = [await server.admin.withNewToken(labelled), await server.admin.withNewToken(deleted)];
  await server.admin.retire(labelled, 'PURGE');
  await server.admin.onboard(labelled);
  await server.cluster.delete(kinds.namespace, { name: deleted });

  await expect.poll(stored, { timeout: 90_000 }).not.toContain(deleted);
  expect(await stored()).not.toContain(labelled);
  for (const api of apis) expect(await reasonFor(api)).toBe('The token is not valid.');
});

test('every mutation is in the audit log, with no code, secret or credential', async () => {
  const namespace = await newTenant();
  await withoutWarmPods(server, namespace);
  const from = server.logs.length;
  const api = await server.admin.withNewToken(namespace);
  const demo = server.admin.as(uniqueName('hush-login'));
  await api.deploy({ name: 'f', code: answering('"hush-code"') });
  await api.change(op.SetSecretDocument, { name: 's', entries: [{ key: 'k', value: 'hush-value' }] });
  await api.raw(op.SuspendTenantDocument, { input: { name: namespace } });
  await demo.refusals(op.DeleteFunctionDocument, { namespace, name: 'f' });

  const audit = server.logs.slice(from).filter(({ msg }) => msg === 'audit');
  expect(audit).toMatchObject([
    { caller: 'admin', action: 'createTenantToken', tenant: namespace, target: 'test', outcome: 'OK' },
    { caller: 'token:test', action: 'createFunction', tenant: namespace, target: 'f', outcome: 'OK' },
    { caller: 'token:test', action: 'setSecret', tenant: namespace, target: 's', outcome: 'OK' },
    { caller: 'token:test', action: 'suspendTenant', tenant: namespace, outcome: 'FORBIDDEN' },
    { caller: expect.stringMatching(/^demo:fission-/), tenant: namespace, outcome: 'NOT_FOUND' },
  ]);
  expect(JSON.stringify(server.logs)).not.toContain('hush');
});
