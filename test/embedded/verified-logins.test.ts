import { once } from 'node:events';
import { createServer } from 'node:http';
import { decodeJwt, SignJWT, UnsecuredJWT } from 'jose';
import { expect, onTestFinished, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { readConfig } from '../../src/settings/index.ts';
import { namespaceOfLogin } from '../../src/tenants/logins.ts';
import * as op from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { startIssuer } from '../support/issuer.ts';
import { startServer, type TestServer } from '../support/server.ts';

const namespaceOf = (subject: string) => namespaceOfLogin({ issuer: '', subject });

/** The viewer, or else the status and the reason. */
async function signIn({ admin }: TestServer, token: string) {
  const query = '{viewer{subject admin scope namespace{name}}}';
  const { status, body } = await call(`${admin.url}/graphql?query=${query}`, {
    headers: admin.as(token).headers,
  });
  const { data, errors } = JSON.parse(body);
  return data?.viewer ?? `${status} ${errors[0].message}`;
}

async function trusting(settings = {}, clock?: FakeClock) {
  const [issuer, second] = [await startIssuer(), await startIssuer()];
  const TENANTRY_OIDC_ISSUERS = JSON.stringify([
    issuer.settings,
    { issuer: second.url, audience: issuer.settings.audience },
  ]);
  const server = await startServer({
    clock,
    settings: { TENANTRY_OIDC_ISSUERS, TENANTRY_DEMO_AUTH: 'true', ...settings },
  });
  return { issuer, second, server };
}

test("a claim makes an admin or a read-only one, by its own issuer's rules alone", async () => {
  const { issuer, second, server } = await trusting();
  const viewers = [
    await issuer.tokenOf('ann'),
    await issuer.tokenOf('operator'),
    await issuer.tokenOf('watcher'),
    await second.tokenOf('operator'),
  ];
  expect(await Promise.all(viewers.map((token) => signIn(server, token)))).toEqual([
    { subject: 'ann', admin: false, scope: 'MANAGE', namespace: { name: namespaceOf('ann') } },
    { subject: 'operator', admin: true, scope: 'MANAGE', namespace: null },
    { subject: 'watcher', admin: true, scope: 'READ', namespace: null },
    { subject: 'operator', admin: false, scope: 'MANAGE', namespace: { name: namespaceOf('operator') } },
  ]);
  expect(issuer.requests.filter((path) => path !== '/token')).toEqual([
    '/.well-known/openid-configuration',
    '/jwks',
  ]);
});

test('a token that is not exactly right is refused, and is never taken for a demo login', async () => {
  const { issuer, server } = await trusting();
  const good = await issuer.tokenOf('ann');
  const claims = decodeJwt(good);
  const [header, , signature] = good.split('.');
  const publicKey = Buffer.from(JSON.stringify((await (await fetch(`${issuer.url}/jwks`)).json()).keys[0]));
  const bad = {
    audience: await issuer.tokenOf('ann', 'https://elsewhere.test'),
    issuer: await (await startIssuer()).tokenOf('ann'),
    changed: [
      header,
      Buffer.from(JSON.stringify({ ...claims, sub: 'bob' })).toString('base64url'),
      signature,
    ].join('.'),
    unsigned: new UnsecuredJWT(claims).encode(),
    symmetric: await new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).sign(publicKey),
  };
  for (const [fault, token] of Object.entries(bad))
    expect(await signIn(server, token), fault).toMatch(/^401 The token is not valid/);
  expect((await server.admin.send(op.TenantsDocument)).totalCount).toBe(0);
});

test('when a token expires, its subscriptions end and say so', async () => {
  const clock = new FakeClock();
  clock.step(Date.now() - clock.now());
  const { issuer, server } = await trusting({}, clock);
  const token = await issuer.tokenOf('ann');
  const streams = (['ws', 'sse'] as const).map((via) =>
    server.admin.as(token).subscribe(op.NamespaceEventsDocument, {}, via),
  );
  for (const stream of streams) await stream.until(({ kind }) => kind === 'SYNCED');

  clock.step(decodeJwt(token).exp * 1000 - clock.now() - 1);
  expect(await signIn(server, token)).toMatchObject({ subject: 'ann' });
  await clock.advance(700_000);
  for (const stream of streams) {
    await expect.poll(() => stream.ended).toBe(true);
    expect(stream.errors).toEqual([
      { message: 'The token has expired.', extensions: { code: 'UNAUTHENTICATED' } },
    ]);
  }
  expect(await signIn(server, token)).toBe('401 The token has expired.');
});

test('an issuer that is down gives 503, and one with a new key is followed', async () => {
  const { issuer, server } = await trusting();
  const old = await issuer.tokenOf('ann');
  issuer.down();
  expect(await signIn(server, old)).toMatch(/^503 The token's issuer cannot be reached/);
  await issuer.up();
  await expect.poll(() => signIn(server, old)).toMatchObject({ subject: 'ann' });

  issuer.rotate();
  const fresh = await issuer.tokenOf('ann');
  issuer.down();
  await expect.poll(() => signIn(server, fresh)).toMatch(/^503/);
  await issuer.up();
  await expect.poll(() => signIn(server, fresh)).toMatchObject({ subject: 'ann' });
  expect(await signIn(server, old)).toMatch(/^401/);
});

test("neither a demo login nor another issuer's subject lands in a verified user's namespace", async () => {
  const { issuer, second, server } = await trusting();
  expect(await signIn(server, await issuer.tokenOf('shared-name'))).toMatchObject({ subject: 'shared-name' });
  for (const token of ['shared-name', await second.tokenOf('shared-name')])
    expect(await signIn(server, token)).toBe("401 This login's namespace belongs to someone else.");
});

test("only the console's issuer may claim a namespace that the old console left", async () => {
  const { issuer, second, server } = await trusting();
  await server.restart({ TENANTRY_CONSOLE_ISSUER: issuer.url });
  const name = namespaceOf('shared-name');
  await server.cluster.create(kinds.namespace, {
    metadata: { name, labels: { 'fission.io/managed': 'true' } },
  });
  for (const token of ['shared-name', await second.tokenOf('shared-name')])
    expect(await signIn(server, token)).toMatch(/^401/);
  expect(await signIn(server, await issuer.tokenOf('shared-name'))).toMatchObject({ namespace: { name } });
  expect((await server.admin.tenant(name)).owner).toBe('shared-name');
});

test('self-onboarding stops at its cap, or when it is off, and an admin can still give a login its tenant', async () => {
  const server = await startServer({
    settings: { TENANTRY_DEMO_AUTH: 'true', TENANTRY_MAX_LOGIN_TENANTS: '2' },
  });
  const answers = await Promise.all(
    Array.from({ length: 10 }, (_, index) => signIn(server, `login-${index}`)),
  );
  expect(answers.filter((answer) => /^403 .*TENANTRY_MAX_LOGIN_TENANTS/.test(answer))).toHaveLength(8);

  await server.restart({ TENANTRY_MAX_LOGIN_TENANTS: '10', TENANTRY_SELF_ONBOARDING: 'false' });
  expect(await signIn(server, 'invited')).toMatch(/^403 .*only an admin can onboard/);
  const owner = { issuer: 'demo', subject: 'invited' };
  expect(await server.admin.refusals(op.OnboardTenantDocument, { name: 'other', owner })).toMatchObject([
    { message: expect.stringContaining(namespaceOf('invited')) },
  ]);
  await server.admin.onboard(namespaceOf('invited'), { owner });
  expect(await signIn(server, 'invited')).toMatchObject({ namespace: { name: namespaceOf('invited') } });
});

test('logging in undoes neither a suspension nor a purge', async () => {
  const server = await startServer({ settings: { TENANTRY_DEMO_AUTH: 'true' } });
  const { name } = (await signIn(server, 'unwelcome')).namespace;
  await server.admin.change(op.SuspendTenantDocument, { name });
  await signIn(server, 'unwelcome');
  expect((await server.admin.tenant(name)).suspended).toBe(true);

  await server.admin.retire(name, 'PURGE');
  await server.restart();
  expect(await signIn(server, 'unwelcome')).toMatch(/^403 This login's tenant was retired/);
  await server.admin.onboard(name);
  expect(await signIn(server, 'unwelcome')).toMatchObject({ namespace: { name } });
});

test('a validation endpoint decides on a token, and only the chosen one sees it', async () => {
  const asked: string[] = [];
  let status = 200;
  const cloud = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(request.headers['x-auth-token'] === good ? status : 401).end();
  });
  await once(cloud.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => cloud.close().closeAllConnections());
  const signed = (sub: string) =>
    new SignJWT({ sub }).setProtectedHeader({ alg: 'HS256' }).sign(Buffer.alloc(32));
  const good = await signed('cloud-user');
  const endpoints = ['prod', 'dev'].map((env) => ({
    env,
    url: `http://127.0.0.1:${cloud.address().port}/${env}`,
  }));
  const clock = new FakeClock();
  const server = await startServer({
    clock,
    settings: { TENANTRY_VALIDATION_ENDPOINTS: JSON.stringify(endpoints) },
  });

  expect(await signIn(server, await signed('forged'))).toMatch(/^401/);
  for (const _ of [1, 2]) expect(await signIn(server, good)).toMatchObject({ subject: 'cloud-user' });
  expect(asked).toEqual(['/prod', '/prod']);
  clock.step(60_000);
  status = 500;
  expect(await signIn(server, good)).toMatch(/^503/);
});

test.each([
  ['https://id.example.com', 'expected JSON'],
  ['{"issuer": "http://id.example.com", "audience": "a"}', 'issuer: expected an https URL'],
  ['[{"issuer": "https://id.example.com"}]', 'audience: expected the audience'],
  ['{"issuer": "https://id.example.com", "audience": "a", "adminClaim": {}}', 'expected at least one claim'],
])('the issuers %s are refused at start', (TENANTRY_OIDC_ISSUERS, cause) => {
  expect(() => readConfig({ TENANTRY_OIDC_ISSUERS })).toThrow(cause);
});
