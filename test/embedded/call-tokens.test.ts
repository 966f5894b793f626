// Tokens with the scope CALL. The tables of isolation have them too, for every root field and console route.
import { once } from 'node:events';
import { type GraphQLNamedType, getNamedType, isObjectType } from 'graphql';
import { beforeAll, expect, test } from 'vitest';
import WebSocket from 'ws';
import { schema } from '../../src/api/graphql/schema/index.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { labels } from '../../src/cluster/markers.ts';
import { sha256 } from '../../src/lib/hash.ts';
import * as op from '../generated/operations.ts';
import { type Api, answering, call } from '../support/api.ts';
import { ConsoleUser, refused } from '../support/console.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: { TENANTRY_OPERATOR_PORT: '0' } });
const namespace = 'acme';
const functionNames = ['named', 'socket', 'broken', 'later'];
let caller: Api;

const acceptingSockets = `module.exports = (socket) => socket.send('connected');`;
const viaRoute = (api: Api, path: string, method = 'GET') =>
  call(`${api.url}/fn/${namespace}/${path}`, { method, headers: { ...api.headers, 'x-request-id': 'same' } });
const viaGraphql = (api: Api, name: string) => api.raw(op.InvokeFunctionDocument, { input: { name } });
const viaConsole = (api: Api, name: string) =>
  new ConsoleUser(server, api.token).send('POST', `/functions/${name}/invoke`, {});

beforeAll(async () => {
  const { admin } = server;
  await admin.onboard(namespace);
  for (const name of ['named', 'other'])
    await admin.deploy({ namespace, name, public: false, code: answering(`'${name}'`) });
  caller = await admin.withNewToken(namespace, { scope: 'CALL', functionNames });
});

test('it calls a named function in every way, even one that comes later', async () => {
  await server.admin.deploy({ namespace, name: 'later', public: false, code: answering("'later'") });
  for (const name of ['named', 'later']) {
    expect(await viaRoute(caller, name)).toEqual({ status: 200, body: name });
    expect((await viaGraphql(caller, name)).data.invokeFunction.invocation.body).toBe(name);
    expect((await viaConsole(caller, name)).body.response_raw).toBe(name);
  }
});

test('a function that is not named cannot be told from one that does not exist', async () => {
  const answersFor = async (name: string) => [
    await viaRoute(caller, name),
    await viaRoute(caller, name, 'DELETE'),
    await viaGraphql(caller, name),
    await viaConsole(caller, name),
  ];
  const answers = await answersFor('other');
  expect(answers).toMatchObject([
    { status: 404 },
    { status: 404 },
    { errors: [{ extensions: { code: 'FORBIDDEN' } }] },
    refused(403, 'may not call'),
  ]);
  expect(JSON.stringify(answers).replaceAll('other', 'none')).toBe(JSON.stringify(await answersFor('none')));
});

test("a name does not open another tenant's function of that name", async () => {
  await server.admin.onboard('rival');
  const rival = await server.admin.withNewToken('rival', { scope: 'CALL', functionNames });
  expect((await viaRoute(rival, 'named')).status).toBe(404);
  expect(await rival.refusals(op.InvokeFunctionDocument, { namespace, name: 'named' })).toMatchObject([
    { code: 'NOT_FOUND' },
  ]);
});

test('on a weighted route, all of its calls go to the named function', async () => {
  const functions = [
    { name: 'named', weight: 1 },
    { name: 'other', weight: 99 },
  ];
  await server.admin.change(op.CreateHttpTriggerDocument, { namespace, name: 'split', functions });
  const answers = await Promise.all(Array.from({ length: 10 }, () => viaRoute(caller, 'split')));
  expect(answers).toEqual(Array(10).fill({ status: 200, body: 'named' }));
});

test('it opens a WebSocket only to a named function', async () => {
  for (const name of ['socket', 'other-socket'])
    await server.admin.deploy({ namespace, name, public: false, code: acceptingSockets });
  const outcomeAt = (name: string) => {
    const socket = new WebSocket(`${caller.url}/fn/${namespace}/${name}`, { headers: caller.headers });
    return once(socket, 'message')
      .then(
        ([data]) => String(data),
        ({ message }) => message,
      )
      .finally(() => socket.terminate());
  };
  expect(await outcomeAt('socket')).toBe('connected');
  expect(await outcomeAt('other-socket')).toBe('Unexpected server response: 404');
});

test('the cause of a failed call is kept from it, and told to a token that may read', async () => {
  const code = 'throw new Error("confidential");';
  await server.admin.deploy({ namespace, name: 'broken', public: false, code });
  const reader = await server.admin.withNewToken(namespace, { scope: 'INVOKE' });
  for (const via of [viaRoute, viaGraphql, viaConsole]) {
    expect(JSON.stringify(await via(reader, 'broken'))).toContain('confidential');
    expect(JSON.stringify(await via(caller, 'broken'))).toContain('The function failed to load.');
    expect(JSON.stringify(await via(caller, 'broken'))).not.toContain('confidential');
  }
});

test('it learns what it may do, and no field leads on from there', async () => {
  expect(await caller.send('{ viewer { scope functionNames namespaceName namespace { name } } }')).toEqual({
    scope: 'CALL',
    functionNames,
    namespaceName: namespace,
    namespace: null,
  });
  const linksOf = (type: GraphQLNamedType): string[] =>
    Object.values(isObjectType(type) ? type.getFields() : {}).flatMap((field) => {
      const target = getNamedType(field.type);
      if (!('getFields' in target)) return [];
      return [`${type.name}.${field.name}`, ...(target.name === 'NamespaceRecord' ? [] : linksOf(target))];
    });
  // A link that is added to these types needs a check of its own, as `Viewer.namespace` has.
  expect(['Viewer', 'InvokeFunctionPayload'].flatMap((name) => linksOf(schema.getType(name)))).toEqual([
    'Viewer.namespace',
    'InvokeFunctionPayload.invocation',
    'Invocation.headers',
    'InvokeFunctionPayload.userErrors',
  ]);
});

test('a query stays closed to it once others have had that query compiled', async () => {
  const query = '{ functions { nodes { code } } }';
  for (let run = 0; run < 12; run++) await server.admin.send(query);
  expect(await caller.raw(query)).toMatchObject({
    data: null,
    errors: [{ extensions: { code: 'FORBIDDEN' } }],
  });
});

test('it moves no files, and cannot use the operator port', async () => {
  const { api, operator } = server.app.urls;
  const urls = [
    `${api}/uploads`,
    `${api}/export`,
    `${api}/import`,
    `${operator}/fission-function/acme/named`,
  ];
  for (const url of urls)
    expect((await call(url, { method: 'POST', headers: caller.headers })).status, url).toBe(403);
});

test.each([
  [{ functionNames: ['named'] }, 'Only a token with the scope CALL'],
  [{ scope: 'INVOKE', functionNames: ['named'] }, 'Only a token with the scope CALL'],
  [{ scope: 'CALL', functionNames: [] }, 'Name 1 to 100 functions'],
  [{ scope: 'CALL', functionNames: ['named', '*'] }, '"*" cannot be the name'],
] as const)('a token with %j is refused', async (input, message) => {
  expect(
    await server.admin.refusals(op.CreateTenantTokenDocument, { namespace, name: 'bad', ...input }),
  ).toMatchObject([{ field: ['input', 'functionNames'], message: expect.stringContaining(message) }]);
});

test('the audit log has the functions that a token was made for', async () => {
  const { nodes } = await server.admin.send(
    '{ auditLog(tenant: "acme", action: "createTenantToken", outcome: "OK") { nodes { changes { field value } } } }',
  );
  expect(nodes.at(-1).changes).toContainEqual({ field: 'functionNames', value: functionNames.join() });
});

test.each([
  ['as 0.1.0 stored it works', '0', {}, 200],
  ['with a scope that is not known is refused', '1', { scope: 'PEEK' }, 401],
  ['with a limit that is not known is refused', '2', { addresses: ['192.0.2.1'] }, 401],
])('a token %s', async (_title, digit, later, status) => {
  const id = digit.repeat(16);
  const text = `tnt_${id}_secret`;
  const tenant = { name: namespace, uid: (await server.admin.tenant(namespace)).uid };
  const token = {
    name: 'old',
    scope: 'INVOKE',
    author: 'admin',
    id,
    tenant,
    hash: sha256(text),
    createdAt: 1,
  };
  await server.cluster.create(kinds.secret, {
    metadata: { namespace: 'tenantry', name: `token-${id}`, labels: { [labels.holds]: 'token' } },
    data: { value: btoa(JSON.stringify({ ...token, ...later })) },
  });
  expect((await viaRoute(caller.as(text), 'other')).status).toBe(status);
});
