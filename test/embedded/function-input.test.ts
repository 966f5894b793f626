import { beforeAll, beforeEach, expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { sharedServer } from '../support/server.ts';
import { archiveFiles, namesIn } from '../support/stored.ts';

const server = sharedServer();
const namespace = 'acme';
/** Too large for a literal, so that a refusal that came late would leave a file. */
const large = answering("'new'").padEnd(300_000);
const valid: op.CreateFunctionInput = { namespace, name: 'fresh', language: 'NODEJS', code: large };
const gist = (errors: op.ErrorsFragment[]) => errors.map(({ code, field }) => `${code} ${field?.join('.')}`);
let before: unknown;

async function stateNow() {
  const { instances: _, ...fn } = await server.admin.fn(namespace, 'taken');
  return { fn, names: await namesIn(server, namespace), files: archiveFiles(server) };
}

beforeAll(async () => {
  for (const name of [namespace, 'retired', 'paused']) await server.admin.onboard(name);
  await server.admin.retire('retired');
  await server.admin.change(op.SuspendTenantDocument, { name: 'paused' });
  for (const name of ['taken', 'other']) await server.admin.deploy({ namespace, name, code: answering('1') });
});

beforeEach(async () => {
  before = await stateNow();
});

type Case = [what: string, input: object, code: string, field: string];
const invalid = (field: string, ...values: unknown[]): Case[] =>
  values.map((value) => [`${field} ${JSON.stringify(value)}`, { [field]: value }, 'INVALID', field]);

const badChanges: Case[] = [
  ...invalid('code', '', ' \n\t'),
  ['code of 1 MB and a byte', { code: 'x'.repeat(2 ** 20 + 1) }, 'TOO_LARGE', 'code'],
  ['code that is over 1 MB only in bytes', { code: 'é'.repeat(2 ** 19 + 1) }, 'TOO_LARGE', 'code'],
  ['both code and a zip', { archiveBase64: 'UEsFBg==' }, 'INVALID', 'code'],
  ...invalid(
    'route',
    '',
    '/a b',
    'https://example.com/x',
    '/../other/x',
    '/%2e%2e/x',
    '/x?y=1',
    '/{open',
    '/{id:(}',
  ),
  ["another function's route", { route: '/other' }, 'CONFLICT', 'route'],
  ...invalid('methods', []),
  ...invalid('entrypoint', 'two\nlines'),
  ...invalid('timeoutSeconds', 0, -1, 86_401),
  ...invalid('requestsPerInstance', 0),
  ...invalid('maxInstances', 0),
  ...invalid('idleSeconds', -1),
  ...invalid('minInstances', -1),
  ...invalid('targetCpuPercent', 100, 50),
  ...invalid('port', 8080),
  ['a minimum above the maximum', { minInstances: 3, maxInstances: 2 }, 'INVALID', 'minInstances'],
  ['onceOnly for a service', { executor: 'NEWDEPLOY', onceOnly: true }, 'INVALID', 'onceOnly'],
  ...invalid('namespace', null),
  ['a namespace that does not exist', { namespace: 'nowhere' }, 'NOT_FOUND', 'namespace'],
  ['a namespace that is no tenant', { namespace: 'tenantry' }, 'NOT_FOUND', 'namespace'],
  ['a retired tenant', { namespace: 'retired' }, 'NOT_FOUND', 'namespace'],
];

test.each<Case>([
  ...invalid('name', '', 'Upper', 'under_score', 'dot.ted', '-lead', 'trail-', 'line\n', 'x'.repeat(58)),
  ...invalid('ttl', '0d', '-1h', '99z', 'abc', '1.5h', '10', '', '99999999999999d'),
  ...invalid('code', null),
  ...invalid('language', null),
  ['both a language and an environment', { environment: 'nodejs-env' }, 'INVALID', 'language'],
  ['an unknown environment', { language: null, environment: 'none' }, 'NOT_FOUND', 'environment'],
  ['a name that is taken', { name: 'taken' }, 'ALREADY_EXISTS', 'name'],
  ...badChanges,
])('createFunction refuses %s, and leaves nothing', async (_what, input, code, field) => {
  const errors = await server.admin.refusals(op.CreateFunctionDocument, { ...valid, ...input });
  expect(gist(errors)).toEqual([`${code} input.${field}`]);
  expect(await stateNow()).toEqual(before);
});

test.each<Case>([['a missing function', { name: 'missing' }, 'NOT_FOUND', 'name'], ...badChanges])(
  'updateFunction refuses %s, and changes nothing',
  async (_what, input, code, field) => {
    const changes = { namespace, name: 'taken', code: large, public: false, ...input };
    expect(gist(await server.admin.refusals(op.UpdateFunctionDocument, changes))).toEqual([
      `${code} input.${field}`,
    ]);
    expect(await stateNow()).toEqual(before);
  },
);

test.each<Case>([
  ['a missing function', { name: 'missing' }, 'NOT_FOUND', 'name'],
  ...invalid('headers', [{ name: 'a b', value: '1' }], [{ name: 'a', value: '1\r\nb: 2' }]),
  ...invalid('path', 'http://localhost/', '/v2/specialize'),
])('invokeFunction refuses %s', async (_what, input, code, field) => {
  const errors = await server.admin.refusals(op.InvokeFunctionDocument, {
    namespace,
    name: 'taken',
    ...input,
  });
  expect(gist(errors)).toEqual([`${code} input.${field}`]);
});

test('deleteFunction refuses a missing function', async () => {
  expect(await server.admin.refusals(op.DeleteFunctionDocument, { namespace, name: 'missing' })).toEqual([
    { code: 'NOT_FOUND', field: ['input', 'name'], message: 'There is no function named "missing".' },
  ]);
});

test('all that is wrong with an input is told at once', async () => {
  const input = { ...valid, name: 'Bad', ttl: '0d', code: ' ' };
  expect(gist(await server.admin.refusals(op.CreateFunctionDocument, input))).toEqual([
    'INVALID input.name',
    'INVALID input.code',
    'INVALID input.ttl',
  ]);
});

test('a suspended tenant gets no new function', async () => {
  expect(await server.admin.refusals(op.CreateFunctionDocument, { ...valid, namespace: 'paused' })).toEqual([
    { code: 'SUSPENDED', field: null, message: 'The tenant "paused" is suspended.' },
  ]);
  expect(await namesIn(server, 'paused')).toEqual([]);
});

test('a zip that is cut off changes nothing', async () => {
  const input = { ...valid, code: null, archiveBase64: 'UEsFBg==' };
  expect(gist(await server.admin.refusals(op.CreateFunctionDocument, input))).toEqual([
    'INVALID input.archiveBase64',
  ]);
  expect(await stateNow()).toEqual(before);
});

test.each([
  ['one free slot', (index: number) => `f${index}`, '1', 'QUOTA_EXCEEDED'],
  ['one name', () => 'same', '20', 'ALREADY_EXISTS'],
])('of 20 simultaneous creates for %s, exactly one succeeds', async (_what, nameOf, limit, code) => {
  const quota = [{ resource: 'count/functions.fission.io', limit }];
  const { name: namespace } = await server.admin.onboard(`race-${limit}`, { quota });
  const inputs = Array.from({ length: 20 }, (_, index) => ({
    ...valid,
    namespace,
    name: nameOf(index),
    code: answering(`${index}`),
  }));
  const results = await Promise.all(
    inputs.map((input) => server.admin.send(op.CreateFunctionDocument, { input })),
  );

  expect(results.flatMap(({ userErrors }) => userErrors.map((error) => error.code))).toEqual(
    Array(19).fill(code),
  );
  const winner = results.findIndex((result) => result.function);
  const { name, url } = results[winner].function;
  expect(await namesIn(server, namespace)).toEqual(['nodejs-env', `${name}-pkg`, name, `${name}-route`]);
  expect(await call(url, { headers: server.admin.headers })).toEqual({ status: 200, body: `${winner}` });
});
