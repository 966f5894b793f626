import { afterEach, describe, expect, test, vi } from 'vitest';
import * as op from '../generated/operations.ts';
import { call, type Transport } from '../support/api.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({
  faultsExpected: true,
  settings: { TENANTRY_DEMO_AUTH: 'true', TENANTRY_MAX_ARCHIVE_BYTES: '1000000' },
});
const transports: Transport[] = ['http', 'sse', 'ws'];
const masked = { message: 'Unexpected error.', extensions: { code: 'INTERNAL_SERVER_ERROR' } };
const services = () => server.app.controlPlane.services;
const gistOf = ({ errors }) => errors?.map(({ message, extensions }) => ({ message, extensions }));
const nested = `{ namespaces(phases: ${'['.repeat(20_000)}`;

afterEach(() => vi.restoreAllMocks());

const badOperations: Array<[what: string, query: string, variables: object, code: string, message: unknown]> =
  [
    ['a syntax error', '{ viewer', {}, 'GRAPHQL_PARSE_FAILED', 'Syntax Error: Expected Name, found <EOF>.'],
    [
      'an unknown field',
      '{ xyz }',
      {},
      'GRAPHQL_VALIDATION_FAILED',
      'Cannot query field "xyz" on type "Query".',
    ],
    [
      'a variable of the wrong type',
      'query ($first: Int) { namespaces(first: $first) { totalCount } }',
      { first: 'ten' },
      undefined,
      'Variable "$first" got invalid value "ten"; Int cannot represent non-integer value: "ten"',
    ],
    [
      'a bad variable of a subscription',
      'subscription ($name: String) { namespaceEvents(name: $name) { kind } }',
      { name: 1 },
      'BAD_USER_INPUT',
      'Variable "$name" got invalid value 1; String cannot represent a non string value: 1',
    ],
    [
      'a refused argument',
      '{ namespaces(first: -1) { totalCount } }',
      {},
      'INVALID',
      'first must be between 0 and 1000, not -1.',
    ],
    [
      'two operations and no name',
      'query A { __typename } query B { __typename }',
      {},
      'OPERATION_RESOLUTION_FAILURE',
      'Could not determine what operation to execute.',
    ],
    ['nesting that overflows the parser', nested, {}, masked.extensions.code, masked.message],
  ];

describe.each(transports)('over %s', (transport) => {
  test.each(badOperations)('%s gives one plain error', async (_what, query, variables, code, message) => {
    expect(gistOf(await server.admin.raw(query, variables, transport))).toEqual([
      { message, extensions: code && { code } },
    ]);
  });

  test.each<[string, unknown, object, (fail: () => never) => unknown]>([
    [
      'a query',
      op.SummaryDocument,
      {},
      (fail) => vi.spyOn(services().manager.records, 'select').mockImplementation(fail),
    ],
    [
      'a mutation',
      op.OnboardTenantDocument,
      { input: { name: 'acme' } },
      (fail) => vi.spyOn(services().tenants.onboarding, 'onboard').mockImplementation(fail),
    ],
    [
      'opening a subscription',
      op.NamespaceEventsDocument,
      {},
      (fail) => vi.spyOn(services().recordFeed, 'follow').mockImplementation(fail),
    ],
    [
      'the middle of a subscription',
      op.NamespaceEventsDocument,
      {},
      (fail) => vi.spyOn(services().manager.records, 'after').mockImplementation(fail),
    ],
    [
      'signing in',
      op.ViewerDocument,
      {},
      (fail) => vi.spyOn(services().logins, 'tenantOf').mockImplementation(fail),
    ],
  ])('a fault in %s is logged, and hidden from the caller', async (what, operation, variables, inject) => {
    const secret = `the cause of the fault in ${what} over ${transport}`;
    inject(() => {
      throw new Error(secret);
    });
    const api = what === 'signing in' ? server.admin.as('a-demo-login') : server.admin;
    // A subscription over HTTP is always a stream of events.
    const via = transport === 'http' && operation === op.NamespaceEventsDocument ? 'sse' : transport;

    expect(gistOf(await api.raw(String(operation), variables, via))).toEqual([masked]);
    expect(server.logs.filter((line) => JSON.stringify(line).includes(secret))).toHaveLength(1);
  });
});

test('no bad operation or fault closes the socket that it came on', async () => {
  const closed = vi.fn();
  const socket = server.admin.socket({ retryAttempts: 0, on: { closed } });
  const bystander = socket.iterate({
    query: 'subscription { namespacePhaseChanged(name: "later") { kind } }',
  });
  expect((await bystander.next()).value.data.namespacePhaseChanged.kind).toBe('SYNCED');

  vi.spyOn(services().manager.records, 'after').mockImplementationOnce(() => {
    throw new Error('a fault');
  });
  const operations = badOperations.map(([, query, variables]) => ({ query, variables }));
  for (const operation of [{ query: String(op.NamespaceEventsDocument) }, ...operations]) {
    await socket
      .iterate(operation)
      .next()
      .catch(() => {});
  }
  await server.admin.onboard('later');

  expect((await bystander.next()).value.data.namespacePhaseChanged.kind).toBe('PHASE_CHANGED');
  expect(closed).not.toHaveBeenCalled();
});

test.each([
  ['a body that is no JSON', '{', 400],
  ['a body without a query', '{}', 400],
  ['a body over the limit', JSON.stringify({ query: ' '.repeat(8 * 2 ** 20) }), 413],
])('%s is refused', async (_what, body, status) => {
  const headers = {
    ...server.admin.headers,
    'content-type': 'application/json',
    accept: 'application/graphql-response+json',
  };
  expect((await call(`${server.admin.url}/graphql`, { method: 'POST', headers, body })).status).toBe(status);
});
