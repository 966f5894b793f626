import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering } from '../support/api.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();

test('subscribers of the very same operation each get only what is theirs', async () => {
  const names = ['ann', 'bob'];
  for (const namespace of names) {
    await server.admin.onboard(namespace);
    await server.admin.deploy({ namespace, name: `of-${namespace}`, code: answering('1') });
  }
  const query =
    'subscription ($first: Int) { namespaceEvents { kind namespace { suspended functions(first: $first) { nodes { name } } } } }';
  const [ann, bob] = await Promise.all(names.map((name) => server.admin.withNewToken(name)));
  const streams = [
    server.admin.subscribe(query),
    server.admin.subscribe(query, {}, 'sse'),
    server.admin.subscribe(query, { first: 0 }),
    ann.subscribe(query),
    ann.subscribe(query),
    bob.subscribe(query),
  ];
  for (const stream of streams) await stream.until(({ kind }) => kind === 'SYNCED');

  // Enough events for the operation to be compiled on the way.
  const rounds = 12;
  for (let round = 0; round < rounds; round++) {
    const change = round % 2 ? op.ResumeTenantDocument : op.SuspendTenantDocument;
    for (const name of names) await server.admin.change(change, { name });
  }
  const seenBy = ({ events }) =>
    events.flatMap(({ kind, namespace }) =>
      kind === 'UPDATED' ? `${namespace.suspended} ${namespace.functions.nodes[0]?.name}` : [],
    );
  const expected = (...functions: unknown[]) =>
    Array.from({ length: rounds }, (_, round) =>
      functions.map((name) => `${round % 2 === 0} ${name}`),
    ).flat();
  await expect
    .poll(() => streams.map(seenBy))
    .toEqual([
      expected('of-ann', 'of-bob'),
      expected('of-ann', 'of-bob'),
      expected(undefined, undefined),
      expected('of-ann'),
      expected('of-ann'),
      expected('of-bob'),
    ]);
});

test('a query answers the same once it has been compiled, refusals and all', async () => {
  const { name } = await server.admin.onboard('compiled');
  const tenant = await server.admin.withNewToken(name);
  const { id } = await tenant.deploy({ name: 'f', code: answering('1') });
  const cases: Array<[string, object?]> = [
    [String(op.FunctionDocument), { name: 'f' }],
    [String(op.NodeDocument), { id }],
    [String(op.SystemDocument)],
    [String(op.TenantsDocument), { first: -1 }],
    [String(op.TenantsDocument), { first: 'many' }],
    [String(op.LogsDocument), { name: 'f', since: '2020-01-01T00:00:00Z' }],
    ['{ __proto__: viewer { constructor: admin } function(name: "`+process.exit()+`\\"\\u2028") { name } }'],
  ];
  for (const [query, variables] of cases) {
    const first = await tenant.raw(query, variables);
    for (let run = 0; run < 12; run++) expect(await tenant.raw(query, variables), query).toEqual(first);
  }
});
