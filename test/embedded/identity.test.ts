import { describe, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { sha256 } from '../../src/lib/hash.ts';
import * as op from '../generated/operations.ts';
import { call, type Transport } from '../support/api.ts';
import { adminToken } from '../support/backend.ts';
import { sharedServer, startServer } from '../support/server.ts';
import { reaches } from '../support/tenants.ts';

const server = sharedServer({ settings: { TENANTRY_DEMO_AUTH: 'true' } });
const transports: Transport[] = ['http', 'sse', 'ws'];
const namespaceOf = (subject: string) => `fission-${sha256(subject).slice(0, 16)}`;
const codesOf = ({ errors }) => errors?.map((error) => error.extensions?.code);
const jwt = [{ alg: 'none' }, { sub: 'someone' }, 'signature']
  .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
  .join('.');

describe.each(transports)('over %s', (transport) => {
  test('the admin token is the admin, who has no namespace', async () => {
    expect(await server.admin.raw(op.ViewerDocument, {}, transport)).toEqual({
      data: { viewer: { subject: 'admin', admin: true, namespace: null } },
    });
  });

  test.each([
    ['no token', undefined],
    ['a login of five characters', 'abcde'],
    ['a login of 257 characters', 'a'.repeat(257)],
    ['a mistyped token of ours', `${adminToken}x`],
    ['a JWT that nobody vouches for', jwt],
  ])('%s is UNAUTHENTICATED', async (_what, token) => {
    for (const operation of [op.ViewerDocument, op.NamespaceEventsDocument]) {
      const answer = await server.admin.as(token).raw(String(operation), {}, transport);
      expect([answer.data, codesOf(answer)]).toEqual([undefined, ['UNAUTHENTICATED']]);
    }
  });

  test.each(['abcdef', 'ann.lee@example.com'])('the demo login %s gets its own tenant', async (subject) => {
    const { data } = await server.admin.as(subject).raw(op.ViewerDocument, {}, transport);
    expect(data.viewer).toMatchObject({
      subject,
      admin: false,
      namespace: {
        name: namespaceOf(subject),
        owner: subject,
        phase: 'ACTIVE',
        routePrefix: `/${sha256(subject).slice(0, 12)}`,
      },
    });
  });

  test('a tenant is FORBIDDEN every admin operation, even on its own namespace', async () => {
    const name = namespaceOf('tenant-one');
    const attempts: Array<[unknown, object?]> = [
      [op.OnboardTenantDocument, { name: 'intruder' }],
      [op.OnboardTenantsDocument, { tenants: [{ name: 'intruder' }] }],
      [op.RetireTenantDocument, { name }],
      [op.SuspendTenantDocument, { name }],
      [op.ResumeTenantDocument, { name }],
      [op.UpdateTenantQuotaDocument, { name, quota: [] }],
      [op.SystemDocument],
    ];
    for (const [operation, input] of attempts) {
      const answer = await server.admin.as('tenant-one').raw(String(operation), { input }, transport);
      expect([answer.data, codesOf(answer)]).toEqual([null, ['FORBIDDEN']]);
    }
    expect(await server.admin.tenant('intruder')).toBeNull();
    // The first of these requests began its onboarding, and none has waited for that.
    expect(await reaches(server, name, 'ACTIVE')).toMatchObject({ suspended: false });
  });
});

async function subjectWith(headers: Record<string, string>) {
  const { status, body } = await call(`${server.admin.url}/graphql?query={viewer{subject}}`, { headers });
  return [status, JSON.parse(body).data?.viewer.subject];
}

test.each([
  [{ 'x-auth-token': adminToken }, [200, 'admin']],
  [{ 'x-auth-token': 'by-header' }, [200, 'by-header']],
  [{ authorization: `bearer ${adminToken}` }, [200, 'admin']],
  [{ authorization: 'Basic YTpi', 'x-auth-token': 'by-header' }, [200, 'by-header']],
  [{ authorization: adminToken }, [401, undefined]],
  [{}, [401, undefined]],
])('the headers %j give %j', async (headers, expected) => {
  expect(await subjectWith(headers)).toEqual(expected);
});

test('a login outside ASCII is the same subject in a header as on a socket', async () => {
  const onSocket = await server.admin.as('zoë-müller').raw(op.ViewerDocument, {}, 'ws');
  expect(onSocket.data.viewer.subject).toBe('zoë-müller');
  const asBytes = Buffer.from('zoë-müller').toString('latin1');
  expect(await subjectWith({ 'x-auth-token': asBytes })).toEqual([200, 'zoë-müller']);
});

test('simultaneous first logins share one namespace, labelled as the console labels it', async () => {
  const api = server.admin.as('in-a-hurry');
  const answers = await Promise.all(
    Array.from({ length: 18 }, (_, index) => api.raw(op.ViewerDocument, {}, transports[index % 3])),
  );
  const { metadata } = await server.cluster.get(kinds.namespace, { name: namespaceOf('in-a-hurry') });
  expect(answers.map(({ data }) => data.viewer.namespace.uid)).toEqual(Array(18).fill(metadata.uid));
  expect(metadata.labels).toMatchObject({ 'fission.io/managed': 'true', 'managed-by': 'fission-console' });
});

test('a login cannot take over a namespace that was made by someone else', async () => {
  await server.admin.onboard(namespaceOf('latecomer'));
  expect(codesOf(await server.admin.as('latecomer').raw(op.ViewerDocument))).toEqual(['UNAUTHENTICATED']);
});

test('a detached login is not onboarded again by signing in', async () => {
  const api = server.admin.as('detached-one');
  const { namespace } = await api.send(op.ViewerDocument);
  await server.admin.retire(namespace.name);

  expect((await api.send(op.ViewerDocument)).namespace.phase).toBe('REMOVED');
  expect(await api.refusals(op.CreateFunctionDocument, { name: 'f', language: 'NODEJS', code: '1' })).toEqual(
    [{ code: 'NOT_FOUND', field: ['input', 'namespace'], message: `"${namespace.name}" is not a tenant.` }],
  );
});

test('demo logins are off unless asked for', async () => {
  const { admin } = await startServer();
  const stranger = admin.as('ann.lee@example.com');
  for (const transport of transports) {
    expect(codesOf(await stranger.raw(op.ViewerDocument, {}, transport))).toEqual(['UNAUTHENTICATED']);
  }
  expect((await call(`${admin.url}/fn/any/thing`, { headers: stranger.headers })).status).toBe(401);
  expect((await admin.send(op.TenantsDocument)).totalCount).toBe(0);
});
