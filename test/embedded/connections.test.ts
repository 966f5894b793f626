import { beforeAll, expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: { TENANTRY_DEMO_AUTH: 'true' } });
const numbered = Array.from({ length: 50 }, (_, index) => `t${String(index).padStart(2, '0')}`);
const namesOf = ({ nodes }) =>
  nodes.map((node) => [node.namespace?.name, node.name].filter(Boolean).join('/'));
let login: string;

beforeAll(async () => {
  const { admin } = server;
  const tenants = [...numbered, 'acme-eu', 'acme', 'gone'].reverse().map((name) => ({ name }));
  await admin.change(op.OnboardTenantsDocument, { tenants, wait: true });
  login = (await admin.as('Ann.Lee@example.com').send(op.ViewerDocument)).namespace.name;
  for (const path of ['t07/alpha', 'acme-eu/alpha', 'acme/zeta', 'acme/beta', 'gone/alpha']) {
    const [namespace, name] = path.split('/');
    await admin.deploy({ namespace, name, code: name === 'zeta' ? 'syntax error' : answering('1') });
  }
  await call(`${server.routerUrl}/acme/zeta`);
  await admin.retire('gone');
});

async function pages(operation, variables: object): Promise<string[][]> {
  const page = await server.admin.send(operation, variables);
  const { hasNextPage, endCursor: after } = page.pageInfo;
  return [namesOf(page), ...(hasNextPage ? await pages(operation, { ...variables, after }) : [])];
}

test('namespaces come sorted by name, 50 to a page, without REMOVED ones', async () => {
  const all = ['acme', 'acme-eu', login, ...numbered];
  expect(await pages(op.TenantsDocument, {})).toEqual([all.slice(0, 50), all.slice(50)]);
  expect(await pages(op.TenantsDocument, { first: 53 })).toEqual([all]);
  expect(await pages(op.TenantsDocument, { first: 1000 })).toEqual([all]);
});

test('a page of none still counts them all', async () => {
  expect(await server.admin.send(op.TenantsDocument, { first: 0 })).toEqual({
    totalCount: 53,
    nodes: [],
    pageInfo: { hasNextPage: true, endCursor: null },
  });
});

test.each<[op.TenantsQueryVariables, () => string[]]>([
  [{ search: 'ACME' }, () => ['acme', 'acme-eu']],
  [{ search: 'ann.lee' }, () => [login]],
  [{ search: '.*' }, () => []],
  [{ search: 'gone' }, () => []],
  [{ phases: ['REMOVED'] }, () => ['gone']],
  [{ phases: ['REMOVED', 'REMOVED', 'FAILED'] }, () => ['gone']],
  [{ phases: ['ACTIVE', 'REMOVED'], search: 'ne' }, () => ['gone']],
])('namespaces are filtered and counted by %j', async (variables, expected) => {
  const page = await server.admin.send(op.TenantsDocument, variables);
  expect([namesOf(page), page.totalCount]).toEqual([expected(), expected().length]);
});

test("an admin's functions are paged across tenants, by namespace and name", async () => {
  const all = ['acme/beta', 'acme/zeta', 'acme-eu/alpha', 't07/alpha'];
  expect(await pages(op.FunctionsDocument, { first: 1 })).toEqual(all.map((name) => [name]));
  expect(await pages(op.FunctionsDocument, { first: 3 })).toEqual([all.slice(0, 3), all.slice(3)]);
});

test.each<[op.FunctionsQueryVariables, string[]]>([
  [{ search: 'ALPHA' }, ['acme-eu/alpha', 't07/alpha']],
  [{ search: 't07' }, ['t07/alpha']],
  [{ status: 'FAILED' }, ['acme/zeta']],
  [{ status: 'READY', search: 'acme' }, ['acme/beta', 'acme-eu/alpha']],
  [{ status: 'BUILDING' }, []],
])('functions are filtered and counted by %j', async (variables, expected) => {
  const page = await server.admin.send(op.FunctionsDocument, variables);
  expect([namesOf(page), page.totalCount]).toEqual([expected, expected.length]);
});

test("a tenant's functions are paged by edge, and a retired tenant shows none", async () => {
  const query = `query ($name: String!, $after: String) { namespace(name: $name) {
    functions(first: 1, after: $after) { totalCount edges { cursor node { name } } pageInfo { hasNextPage hasPreviousPage } }
  } }`;
  const first = (await server.admin.send(query, { name: 'acme' })).functions;
  const second = (await server.admin.send(query, { name: 'acme', after: first.edges[0].cursor })).functions;
  expect([first, second]).toMatchObject([
    {
      totalCount: 2,
      edges: [{ node: { name: 'beta' } }],
      pageInfo: { hasNextPage: true, hasPreviousPage: false },
    },
    {
      totalCount: 2,
      edges: [{ node: { name: 'zeta' } }],
      pageInfo: { hasNextPage: false, hasPreviousPage: true },
    },
  ]);
  expect((await server.admin.send(query, { name: 'gone' })).functions.totalCount).toBe(0);
});

test('a cursor still works when its item has gone', async () => {
  const doomed = { namespace: 'acme', name: 'aaa' };
  await server.admin.deploy({ ...doomed, code: answering('1') });
  const { endCursor: after } = (await server.admin.send(op.FunctionsDocument, { first: 1 })).pageInfo;
  await server.admin.change(op.DeleteFunctionDocument, doomed);
  expect(namesOf(await server.admin.send(op.FunctionsDocument, { first: 1, after }))).toEqual(['acme/beta']);
});

test.each([
  ['{ namespaces(first: 1001) { totalCount } }', 'first must be between 0 and 1000, not 1001.'],
  ['{ functions(first: -1) { totalCount } }', 'first must be between 0 and 1000, not -1.'],
  ['{ namespaces(after: "garbage") { totalCount } }', 'after is not a cursor of this list.'],
  ['{ functions(after: "garbage") { totalCount } }', 'after is not a cursor of this list.'],
  ['{ function(name: "beta") { id } }', 'An admin must say which namespace is meant.'],
  ['{ node(id: "garbage") { id } }', 'That is not the id of a node.'],
  [`{ node(id: "${btoa('Viewer:admin')}") { id } }`, 'That is not the id of a node.'],
])('%s is INVALID', async (query, message) => {
  expect((await server.admin.raw(query)).errors).toMatchObject([
    { message, extensions: { code: 'INVALID' } },
  ]);
});

test("node gives a thing's own fields, and does not mistake a successor for it", async () => {
  const query = `query ($id: ID!) { node(id: $id) {
    ... on Function { route } ... on NamespaceRecord { phase }
  } }`;
  const input = { namespace: 't01', name: 'again' };
  const first = await server.admin.deploy({ ...input, code: answering('1') });
  await server.admin.change(op.DeleteFunctionDocument, input);
  const second = await server.admin.deploy({ ...input, code: answering('1') });

  const ids = [first.id, second.id, (await server.admin.tenant('gone')).id];
  expect(await Promise.all(ids.map((id) => server.admin.send(query, { id })))).toEqual([
    null,
    { route: '/t01/again' },
    { phase: 'REMOVED' },
  ]);
  await server.admin.change(op.DeleteFunctionDocument, input);
});

test('GraphiQL is served without a token, and loads nothing from another host', async () => {
  const { status, body } = await call(`${server.admin.url}/graphql`, { headers: { accept: 'text/html' } });
  expect([status, /<title>(.*?)<\/title>/.exec(body)?.[1]]).toEqual([200, 'Tenantry API']);
  const loads =
    /<(?:script|link|img|iframe)\b[^<>]*\b(?:src|href)=["']?(?:https?:)?\/\/[^\s>]+|url\(["']?https?:[^)]+/g;
  expect(body.match(loads)).toBeNull();
  expect(body.match(/https?:\/\/(?:unpkg\.com|esm\.sh|cdn\.)[^"'`\s]*/g)).toBeNull();
});
