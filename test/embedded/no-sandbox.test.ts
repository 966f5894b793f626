// Who may deploy on a server with no sandbox. The tables of isolation say which requests count as a deploy.
import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { type Api, answering, call } from '../support/api.ts';
import { Cli, failure, writeFiles } from '../support/cli.ts';
import { startIssuer } from '../support/issuer.ts';
import { startServer } from '../support/server.ts';

const code = answering("'hello'");
const refusalTo = async (api: Api, name: string, namespace?: string) => {
  const input = { namespace, name, language: 'NODEJS', code } as const;
  const { data, errors } = await api.raw(op.CreateFunctionDocument, { input });
  return (errors ?? data.createFunction.userErrors)[0]?.message;
};

test('every kind of admin deploys, and a login or a tenant token is told what is lacking', async () => {
  const issuer = await startIssuer();
  const settings = { TENANTRY_OIDC_ISSUERS: JSON.stringify(issuer.settings) };
  const { admin, app } = await startServer({ settings, lacksSandbox: true });
  await admin.onboard('acme');
  const { created } = await admin.change(op.CreateAdminTokenDocument, { name: 'alice' });
  const admins = [admin, admin.as(created.secret), admin.as(await issuer.tokenOf('operator'))];
  for (const [index, api] of admins.entries())
    expect(await refusalTo(api, `f${index}`, 'acme')).toBeUndefined();

  const tenant = await admin.withNewToken('acme');
  for (const api of [admin.as(await issuer.tokenOf('ann')), tenant, await tenant.withNewToken('acme')]) {
    const refusal = await refusalTo(api, 'theirs');
    expect(refusal).toContain(`it lacks the full sandbox: ${app.sandboxProblem}.`);
    expect(await api.send('{ viewer { deployRefusal } }')).toEqual({ deployRefusal: refusal });
  }
  expect(await call(`${admin.url}/fn/acme/f0`, { headers: tenant.headers })).toEqual({
    status: 200,
    body: 'hello',
  });
});

test('a tenant is refused over a WebSocket, at an upload and on the command line', async () => {
  const server = await startServer({ lacksSandbox: true });
  await server.admin.onboard('acme');
  const tenant = await server.admin.withNewToken('acme');
  const input = { name: 'f', language: 'NODEJS', code } as const;
  expect((await tenant.raw(op.CreateFunctionDocument, { input }, 'ws')).errors).toMatchObject([
    { extensions: { code: 'FORBIDDEN' } },
  ]);
  const cli = new Cli({ TENANTRY_URL: tenant.url, TENANTRY_TOKEN: tenant.token });
  const path = writeFiles({ 'file.js': code, 'folder/index.js': code, 'folder/more.js': '' });
  for (const source of ['file.js', 'folder'])
    expect(await cli.run('fn', 'deploy', path(source))).toEqual(failure(4, 'Only an admin may deploy code'));
  expect((await call(`${tenant.url}/uploads`, { method: 'POST', headers: tenant.headers })).status).toBe(403);
  expect(server.logs).toContainEqual(
    expect.objectContaining({ action: 'createFunction', outcome: 'FORBIDDEN' }),
  );
});

test.each([{ TENANTRY_SANDBOX: 'off' }, { TENANTRY_EXPOSE_WITHOUT_SANDBOX: 'true' }])(
  'with %j a tenant deploys',
  async (settings) => {
    const { admin, app } = await startServer({ settings, lacksSandbox: true });
    expect(app.sandboxProblem).toBeDefined();
    await admin.onboard('acme');
    expect(await refusalTo(await admin.withNewToken('acme'), 'f')).toBeUndefined();
  },
);
