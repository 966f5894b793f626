import { beforeAll, describe, expect, test } from 'vitest';
import { queryRoom } from '../../src/api/graphql/transport/persisted-queries.ts';
import { sha256 } from '../../src/lib/hash.ts';
import type { Api } from '../support/api.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();
let acme: Api;
let globex: Api;
beforeAll(async () => {
  for (const name of ['acme', 'globex']) await server.admin.onboard(name);
  [acme, globex] = await Promise.all(['acme', 'globex'].map((name) => server.admin.withNewToken(name)));
});

const hashOf = (query: string) => ({
  extensions: { persistedQuery: { version: 1, sha256Hash: sha256(query) } },
});
const withText = (query: string) => ({ query, ...hashOf(query) });

async function send(api: Api, params: object, method = 'POST') {
  const fields = Object.entries(params).map(([key, value]) => [
    key,
    key === 'query' ? value : JSON.stringify(value),
  ]);
  const response = await fetch(
    `${api.url}/graphql${method === 'GET' ? `?${new URLSearchParams(fields)}` : ''}`,
    {
      method,
      headers: { ...api.headers, 'content-type': 'application/json' },
      body: method === 'GET' ? undefined : JSON.stringify(params),
    },
  );
  const { data, errors } = await response.json();
  const { status, headers } = response;
  return { status, headers, data, code: errors?.[0].extensions.code, message: errors?.[0].message };
}

const notFound = { status: 200, code: 'PERSISTED_QUERY_NOT_FOUND', message: 'PersistedQueryNotFound' };
const names = (...all: string[]) => ({ namespaces: { nodes: all.map((name) => ({ name })) } });

describe.each(['GET', 'POST'])('by %s', (method) => {
  const named = (name: string, body = '{ namespaces { nodes { name } } }') =>
    `query ${name}${method} ${body}`;

  test("a hash is known only to the credential that sent its text, and gives that caller's results", async () => {
    const query = named('Own');
    expect(await send(acme, hashOf(query), method)).toMatchObject(notFound);
    expect((await send(acme, withText(query), method)).data).toEqual(names('acme'));
    const { data, headers } = await send(acme, hashOf(query), method);
    expect([data, headers.get('cache-control')]).toEqual([
      names('acme'),
      method === 'GET' ? 'no-store' : null,
    ]);

    for (const other of [globex, server.admin, await server.admin.withNewToken('acme')])
      expect(await send(other, hashOf(query), method)).toMatchObject(notFound);
    for (const params of [hashOf(query), withText(query)])
      expect(await send(acme.as(undefined), params, method)).toMatchObject({ status: 401, data: undefined });
    await send(globex, withText(query), method);
    expect((await send(globex, hashOf(query), method)).data).toEqual(names('globex'));
  });

  test('another text cannot take the place of a kept one', async () => {
    const query = named('Kept');
    await send(acme, withText(query), method);
    expect(await send(acme, { ...hashOf(query), query: '{ __typename }' }, method)).toMatchObject({
      status: 400,
      message: 'The sha256Hash is not that of the query.',
    });
    expect((await send(acme, hashOf(query), method)).data).toEqual(names('acme'));
  });

  test('the limits and the rights are checked at each use', async () => {
    const pages = named(
      'Pages',
      '($n: Int) { namespaces(first: $n) { nodes { functions(first: $n) { nodes { name } } } } }',
    );
    expect((await send(acme, { ...withText(pages), variables: { n: 1 } }, method)).code).toBeUndefined();
    expect((await send(acme, { ...hashOf(pages), variables: { n: 1000 } }, method)).code).toBe('TOO_LARGE');
    for (const [query, code] of [
      [named('Repeats', `{ viewer { ${'admin '.repeat(101)} } }`), 'TOO_LARGE'],
      [named('Admins', '{ adminTokens { name } }'), 'FORBIDDEN'],
    ])
      for (const params of [withText(query), hashOf(query)])
        expect((await send(acme, params, method)).code).toBe(code);
  });

  test.each([
    { version: 2, sha256Hash: sha256('') },
    { version: 1, sha256Hash: 'abc' },
    { version: 1 },
    'abc',
    [],
  ])('the extension %j is refused with its cause', async (persistedQuery) => {
    expect(await send(acme, { extensions: { persistedQuery } }, method)).toMatchObject({
      status: 400,
      message: expect.stringContaining('needs the version 1, and a sha256Hash'),
    });
  });
});

test('a kept mutation does not run by GET', async () => {
  const mutation = 'mutation { suspendTenant(input: { name: "globex" }) { namespace { suspended } } }';
  for (const params of [withText(mutation), hashOf(mutation)])
    expect((await send(server.admin, params, 'GET')).status).toBe(405);
  expect((await server.admin.tenant('globex')).suspended).toBe(false);
});

test('a kept subscription is served as events', async () => {
  const subscription = 'subscription { namespaceEvents { kind } }';
  for (const params of [withText(subscription), hashOf(subscription)]) {
    const { body } = await fetch(`${acme.url}/graphql`, {
      method: 'POST',
      headers: { ...acme.headers, 'content-type': 'application/json', accept: 'text/event-stream' },
      body: JSON.stringify(params),
    });
    let received = '';
    for await (const text of body.pipeThrough(new TextDecoderStream())) {
      received += text;
      if (received.includes('SYNCED')) break;
    }
    expect(received).toContain('SNAPSHOT');
  }
});

test("a text that is too long runs but is not kept, and a tenant's many texts displace only its own", async () => {
  const padded = (mark: unknown, length: number) => `{ __typename } # ${mark} `.padEnd(length, '.');
  const tooLong = padded('long', queryRoom.one + 1);
  expect((await send(acme, withText(tooLong))).data).toEqual({ __typename: 'Query' });
  expect(await send(acme, hashOf(tooLong))).toMatchObject(notFound);

  const many = Array.from({ length: queryRoom.party / queryRoom.one }, (_, index) =>
    padded(index, queryRoom.one),
  );
  await send(globex, withText(many[0]));
  for (const query of many) await send(acme, withText(query));
  expect(await send(acme, hashOf(many[0]))).toMatchObject(notFound);
  expect((await send(acme, hashOf(many[1]))).code).toBeUndefined();
  expect((await send(globex, hashOf(many[0]))).code).toBeUndefined();
});

test.each([0, 1, 2])('a batch of %d is refused as one, and nothing in it runs', async (length) => {
  const query = 'mutation { onboardTenant(input: { name: "batched" }) { userErrors { code } } }';
  expect(await send(server.admin, Array(length).fill({ query }))).toMatchObject({
    status: 400,
    code: 'BAD_REQUEST',
    message: expect.stringMatching(/^Batching is not supported\. Send each operation/),
  });
  expect(await server.admin.tenant('batched')).toBeNull();
});
