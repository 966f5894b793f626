import { expect, test } from 'vitest';
import { consoleRoutes } from '../../src/api/console/route-table.ts';
import { answering } from '../support/api.ts';
import { adminToken } from '../support/backend.ts';
import { archiveForm, ConsoleUser, newFunction, refused, withDemoLogins } from '../support/console.ts';
import { sharedServer, startServer } from '../support/server.ts';

const server = sharedServer({ settings: withDemoLogins });

interface Row {
  /** The statuses for another tenant, a READ token of the owner's, and the owner. */
  statuses: [stranger: number, reader: number, owner: number];
  body?: (token: string | null, namespace: string) => unknown;
}

// The owner has a function and a time trigger of this name.
const name = 'confidential';
const files = { 'index.js': answering("'new'") };
const ofOwnTenant: Row = { statuses: [200, 200, 200] };
const read: Row = { statuses: [404, 200, 200] };
const change = (body?: Row['body']): Row => ({ statuses: [404, 403, 200], body });

const table: Record<string, Row> = {
  'POST /auth': { ...ofOwnTenant, body: (token) => ({ token: token ?? 'none' }) },
  'GET /ns/status': ofOwnTenant,
  'GET /functions': ofOwnTenant,
  'GET /environments': ofOwnTenant,
  'GET /packages': ofOwnTenant,
  'GET /httptriggers': ofOwnTenant,
  'GET /timetriggers': ofOwnTenant,
  'POST /functions': { statuses: [201, 403, 201], body: (_, namespace) => newFunction('new', { namespace }) },
  'GET /functions/{name}': read,
  'GET /functions/{name}/logs': read,
  'POST /functions/{name}/invoke': change(() => ({})),
  'PUT /functions/{name}/code': change((_, namespace) => ({ code: files['index.js'], namespace })),
  'PUT /functions/{name}/archive': change((_, namespace) => archiveForm(files, { namespace })),
  'PUT /functions/{name}/timeout': change((_, namespace) => ({ timeout: 5, namespace })),
  'DELETE /functions/{name}': change(),
  'POST /timetriggers': {
    statuses: [404, 403, 201],
    body: (_, namespace) => ({ name: 'new', functionName: name, cron: '@yearly', namespace }),
  },
  'GET /timetriggers/{name}': read,
  'PUT /timetriggers/{name}': change((_, namespace) => ({ cron: '@monthly', namespace })),
  'DELETE /timetriggers/{name}': change(),
  'POST /ai/lint-archive': { ...ofOwnTenant, body: () => archiveForm(files) },
};

test('the table has every route, and every route that needs more than READ is audited', () => {
  expect(Object.keys(table).sort()).toEqual(
    consoleRoutes.map(({ method, path }) => `${method} ${path}`).sort(),
  );
  expect(consoleRoutes.filter(({ scope, action }) => scope !== 'READ' && !action)).toEqual([]);
});

test.each(Object.entries(table))('%s keeps tenants apart', async (title, { statuses, body }) => {
  const [method, path] = title.replace('{name}', name).split(' ');
  const owner = new ConsoleUser(server);
  const { namespace } = owner;
  await owner.deploy(name);
  await owner.ok('POST', '/timetriggers', { name, functionName: name, cron: '@yearly' });
  const reader = new ConsoleUser(
    server,
    (await server.admin.withNewToken(namespace, { scope: 'READ' })).token,
  );
  // Each names the owner's namespace wherever it can, which must count for nothing.
  const ask = (user: ConsoleUser) =>
    user.send(method, `${path}?namespace=${namespace}`, body?.(user.token, namespace));
  const holdings = async () => {
    const lists = ['/functions', '/packages', '/httptriggers', '/timetriggers'];
    const objects = await Promise.all(lists.map((list) => owner.ok('GET', list)));
    return objects.flat().map(({ metadata, spec }) => [metadata.uid, spec]);
  };
  const before = await holdings();

  expect(await ask(new ConsoleUser(server, null))).toEqual(refused(401));
  expect(await ask(new ConsoleUser(server, adminToken))).toEqual(refused(403, 'An admin has no namespace'));
  const asStranger = await ask(new ConsoleUser(server));
  const asReader = await ask(reader);
  const { token } = await server.admin.withNewToken(namespace, { scope: 'CALL' });
  expect(await ask(new ConsoleUser(server, token))).toMatchObject(
    path.endsWith('/invoke') ? { status: 200 } : refused(403, 'the token has CALL'),
  );
  expect(await holdings()).toEqual(before);
  const asOwner = await ask(owner);

  expect([asStranger.status, asReader.status, asOwner.status]).toEqual(statuses);
  expect(JSON.stringify(asStranger.body)).not.toContain(owner.prefix.slice(1));
  if (asStranger.status === 404)
    expect(asStranger.body.error).toMatch(/^There is no (function|time trigger) named "confidential"\.$/);
});

test('without a sandbox, a demo login deploys, and a token that it creates does all but that', async () => {
  const bare = await startServer({ settings: withDemoLogins, lacksSandbox: true });
  const login = new ConsoleUser(bare);
  await login.deploy(name);
  await login.ok('POST', '/timetriggers', { name, functionName: name, cron: '@yearly' });
  const { token } = await bare.admin.as(login.token).withNewToken(login.namespace);
  const closed: string[] = [];
  const deletionsLast = ([title]: [string, Row]) =>
    ['DELETE /timetriggers/{name}', 'DELETE /functions/{name}'].indexOf(title);
  for (const [title, row] of Object.entries(table).sort((a, b) => deletionsLast(a) - deletionsLast(b))) {
    const [method, path] = title.replace('{name}', name).split(' ');
    const answer = await new ConsoleUser(bare, token).send(method, path, row.body?.(token, login.namespace));
    if (answer.status === row.statuses[2]) continue;
    expect(answer, title).toEqual(refused(403, 'it lacks the full sandbox'));
    closed.push(title);
  }
  expect(closed).toEqual([
    'POST /functions',
    'PUT /functions/{name}/code',
    'PUT /functions/{name}/archive',
    'PUT /functions/{name}/timeout',
  ]);
});

test('an INVOKE token can call a function but not change it', async () => {
  const owner = new ConsoleUser(server);
  await owner.deploy(name);
  const { token } = await server.admin.withNewToken(owner.namespace, { scope: 'INVOKE' });
  const caller = new ConsoleUser(server, token);
  expect(await caller.invoke(name)).toBe('hello');
  expect(await caller.send('DELETE', `/functions/${name}`)).toEqual(refused(403, 'MANAGE'));
  expect(server.logs).toContainEqual(
    expect.objectContaining({ action: 'deleteFunction', tenant: owner.namespace, outcome: 'FORBIDDEN' }),
  );
});
