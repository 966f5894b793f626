import { beforeAll, describe, expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, brief, call } from '../support/api.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: { TENANTRY_DEMO_AUTH: 'true' } });

/** A login with one private function, which answers with the login. */
async function signUp(login: string, name: string) {
  const api = server.admin.as(login);
  const { namespace: record } = await api.send(op.ViewerDocument);
  return { api, record, fn: await api.deploy({ name, public: false, code: answering(`'${login}'`) }) };
}

let ann: Awaited<ReturnType<typeof signUp>>;
let bob: typeof ann;
beforeAll(async () => {
  ann = await signUp('ann-login', 'mine');
  bob = await signUp('bob-login', 'secret');
});

const lookup = (name: string) => ({ namespace: name, name: 'secret' });
const notATenant = (field: string) => [
  { code: 'NOT_FOUND', field: ['input', field], message: '"<name>" is not a tenant.' },
];

test.each<[string, unknown, (name: string) => object, unknown]>([
  ['namespace', op.TenantDocument, (name) => ({ name }), null],
  ['function', op.FunctionDocument, lookup, null],
  [
    'createFunction',
    op.CreateFunctionDocument,
    (name) => ({ input: { ...lookup(name), language: 'NODEJS', code: '1' } }),
    { function: null, userErrors: notATenant('namespace') },
  ],
  [
    'updateFunction',
    op.UpdateFunctionDocument,
    (name) => ({ input: { ...lookup(name), public: true } }),
    { function: null, userErrors: notATenant('namespace') },
  ],
  [
    'deleteFunction',
    op.DeleteFunctionDocument,
    (name) => ({ input: lookup(name) }),
    { deletedName: null, userErrors: notATenant('namespace') },
  ],
  [
    'invokeFunction',
    op.InvokeFunctionDocument,
    (name) => ({ input: lookup(name) }),
    { invocation: null, userErrors: notATenant('namespace') },
  ],
  [
    'resyncTenant',
    op.ResyncTenantDocument,
    (name) => ({ input: { name } }),
    { namespace: null, userErrors: notATenant('name') },
  ],
])('to %s, another tenant looks exactly like none', async (_field, operation, variablesFor, expected) => {
  for (const name of [bob.record.name, 'nowhere']) {
    const answer = await ann.api.send(String(operation), variablesFor(name));
    expect(JSON.parse(JSON.stringify(answer).replaceAll(name, '<name>'))).toEqual(expected);
  }
  expect(await bob.api.fn(undefined, 'secret')).toMatchObject({ id: bob.fn.id, public: false });
});

test("lists and counts hold only the caller's own", async () => {
  expect(await ann.api.send(op.TenantsDocument)).toMatchObject({
    totalCount: 1,
    nodes: [{ name: ann.record.name }],
  });
  expect(await ann.api.send(op.FunctionsDocument)).toMatchObject({
    totalCount: 1,
    nodes: [{ name: 'mine' }],
  });
  expect((await ann.api.send(op.TenantsDocument, { search: 'bob' })).totalCount).toBe(0);
  expect((await ann.api.send(op.FunctionsDocument, { search: 'secret' })).totalCount).toBe(0);
  const summary = await ann.api.send(op.SummaryDocument);
  expect([summary.total, summary.phases.filter(({ count }) => count > 0)]).toEqual([
    1,
    [{ phase: 'ACTIVE', count: 1 }],
  ]);
});

test("a cursor that points into another tenant's functions shows none of them", async () => {
  for (const [reader, other] of [
    [ann, bob],
    [bob, ann],
  ]) {
    const after = Buffer.from(`after:${other.record.name} `).toString('base64url');
    const { nodes } = await reader.api.send(op.FunctionsDocument, { after });
    expect(nodes.map(({ name }) => name)).toEqual(
      reader.record.name > other.record.name ? [reader.fn.name] : [],
    );
  }
});

test('node finds a thing for its tenant and the admin, and for nobody else', async () => {
  for (const [__typename, id] of [
    ['NamespaceRecord', bob.record.id],
    ['Function', bob.fn.id],
  ]) {
    const found = [bob.api, server.admin, ann.api].map((api) => api.send(op.NodeDocument, { id }));
    expect(await Promise.all(found)).toEqual([{ __typename, id }, { __typename, id }, null]);
  }
});

test("below /fn/, another tenant's route looks exactly like none, whatever the method", async () => {
  for (const method of ['GET', 'POST']) {
    const request = { method, headers: { ...ann.api.headers, 'x-request-id': 'same' } };
    const missing = await call(`${server.admin.url}/fn/nowhere/secret`, request);
    expect(missing.status).toBe(404);
    expect(await call(bob.fn.url, request)).toEqual(missing);
  }
  for (const { headers } of [bob.api, server.admin]) {
    expect(await call(bob.fn.url, { headers })).toEqual({ status: 200, body: 'bob-login' });
  }
});

describe.each(['ws', 'sse'] as const)('over %s', (transport) => {
  test('a subscriber hears only of its own tenant, live and in a replay', async () => {
    const all = ann.api.subscribe(op.NamespaceEventsDocument, {}, transport);
    const named = ann.api.subscribe(op.NamespaceEventsDocument, { name: bob.record.name }, transport);
    const { cursor } = await all.until((event) => event.kind === 'SYNCED');
    await named.until((event) => event.kind === 'SYNCED');

    for (const { record } of [bob, ann]) {
      await server.admin.change(op.SuspendTenantDocument, { name: record.name });
      await server.admin.change(op.ResumeTenantDocument, { name: record.name });
    }
    const replay = ann.api.subscribe(op.NamespaceEventsDocument, { after: cursor }, transport);
    await replay.until((event) => event.kind === 'SYNCED');
    await all.until((event) => event.kind === 'UPDATED' && !event.namespace.suspended);

    for (const { events } of [all, replay]) {
      expect(new Set(events.flatMap((event) => event.namespace?.name ?? []))).toEqual(
        new Set([ann.record.name]),
      );
    }
    expect(named.events.map(brief)).toEqual(['SYNCED']);
  });

  test('nor do the phase and summary streams tell of a newcomer', async () => {
    const own = await signUp(`leaver-${transport}`, 'f');
    const phases = own.api.subscribe(op.PhaseChangesDocument, {}, transport);
    const summaries = own.api.subscribe(op.SummaryChangesDocument, {}, transport);
    await phases.until((event) => event.kind === 'SYNCED');
    await summaries.until(() => true);

    await server.admin.onboard(`newcomer-${transport}`);
    await server.admin.retire(own.record.name);
    await phases.until((event) => brief(event) === 'REMOVED');
    await summaries.until(({ total }) => total === 0);
    expect(phases.events.map(brief)).toEqual(['SNAPSHOT', 'SYNCED', 'DEREGISTERING', 'REMOVED']);
    expect(Math.max(...summaries.events.map(({ total }) => total))).toBe(1);
  });
});

describe('a namespace that is purged and made again', () => {
  const withFunctions = `subscription ($name: String, $after: String) {
    namespaceEvents(name: $name, after: $after) { kind cursor namespace { uid phase functions { nodes { name } } } }
  }`;

  test('shows nothing of its successor through old ids, events or sockets', async () => {
    const old = await signUp('cat-login', 'hello');
    const { name, uid } = old.record;
    const socket = old.api.socket({ lazy: false });
    const ask = async (query: string) => (await socket.iterate({ query }).next()).value.data;
    expect(await ask('{ functions { totalCount } }')).toEqual({ functions: { totalCount: 1 } });
    const open = old.api.subscribe(op.NamespaceEventsDocument);
    const { cursor } = await open.until((event) => event.kind === 'SYNCED');

    await server.admin.retire(name, 'PURGE');
    await server.admin.onboard(name);
    const fresh = await signUp('cat-login', 'hello');
    expect([fresh.record.name, fresh.record.uid === uid]).toEqual([name, false]);

    for (const id of [old.record.id, old.fn.id]) {
      expect(await server.admin.send(op.NodeDocument, { id })).toBeNull();
    }
    expect(await ask('{ functions { totalCount } viewer { namespace { name } } }')).toEqual({
      functions: { totalCount: 0 },
      viewer: { namespace: null },
    });
    await open.until((event) => brief(event) === 'REMOVED');
    expect(new Set(open.events.flatMap((event) => event.namespace?.uid ?? []))).toEqual(new Set([uid]));

    const functionsByUid = async (api: typeof old.api) => {
      const replay = api.subscribe(withFunctions, { name, after: cursor });
      await replay.until((event) => event.kind === 'SYNCED');
      const records = replay.events.flatMap((event) => event.namespace ?? []);
      return Object.fromEntries(records.map((record) => [record.uid, record.functions.nodes]));
    };
    const successor = { [fresh.record.uid]: [{ name: 'hello' }] };
    expect(await functionsByUid(server.admin)).toEqual({ [uid]: [], ...successor });
    expect(await functionsByUid(fresh.api)).toEqual(successor);
  });
});
