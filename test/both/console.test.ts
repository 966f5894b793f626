import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { consoleRoutes } from '../../src/api/console/route-table.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { SuspendTenantDocument, UpdateTenantQuotaDocument } from '../generated/operations.ts';
import { adminToken, uniqueName } from '../support/backend.ts';
import { archiveForm, ConsoleUser, newFunction, refused, withDemoLogins } from '../support/console.ts';
import { sharedServer } from '../support/server.ts';

// No function answers a call here, so none needs a pod.
const server = sharedServer({
  settings: { ...withDemoLogins, QUOTA_PODS: '0', TENANTRY_MAX_REQUEST_BYTES: '200000' },
});
const nobody = new ConsoleUser(server, null);

describe('signing in', () => {
  test('a login gets its namespace, and sees its stages done', async () => {
    const user = new ConsoleUser(server, `${uniqueName('ann')}.lee@example.com`);
    const { token, namespace } = user;
    expect(await nobody.ok('POST', '/auth', { token })).toEqual({
      ok: true,
      env: 'test',
      namespace,
      email: '',
    });
    expect(await nobody.ok('POST', '/auth', { token, env: 'prod' })).toMatchObject({
      env: 'prod',
      namespace,
    });

    const stages = ['created', 'rbac', 'control-plane'].map((name) => ({ name, done: true }));
    await expect
      .poll(() => user.ok('GET', '/ns/status'))
      .toEqual({ namespace, ready: true, phase: 'ACTIVE', stages });
    const { metadata } = await server.cluster.get(kinds.namespace, { name: namespace });
    expect(metadata.labels).toMatchObject({ 'fission.io/managed': 'true', 'managed-by': 'fission-console' });
    const asBearer = await nobody.send('GET', '/ns/status', undefined, { authorization: `Bearer ${token}` });
    expect(asBearer.body.namespace).toBe(namespace);
  });

  const unsigned = [{ alg: 'none' }, { sub: 'ann' }].map((part) =>
    Buffer.from(JSON.stringify(part)).toString('base64url'),
  );

  test.each<[number, string, unknown]>([
    [400, 'not JSON', '{token'],
    [400, 'The body is missing', ''],
    [400, 'must be a JSON object', []],
    [400, '"token" is missing', {}],
    [400, 'not empty', { token: ' ' }],
    [400, 'one of prod, dev, test', { token: 'long-enough', env: 'staging' }],
    [401, 'not valid', { token: 'short' }],
    [401, 'not valid', { token: `${unsigned.join('.')}.c2ln` }],
    [403, 'An admin has no namespace', { token: adminToken }],
    [413, '65536', { token: 'x'.repeat(70_000) }],
  ])('POST /auth: %i, %s', async (status, cause, body) => {
    expect(await nobody.send('POST', '/auth', body)).toEqual(refused(status, cause));
  });
});

describe('requests', () => {
  test('a known path with the wrong method is 405, and any other path 404', async () => {
    expect(await nobody.send('GET', '/auth')).toEqual(refused(405, 'Use POST'));
    for (const { path } of consoleRoutes)
      expect(await nobody.send('PATCH', path.replace('{name}', 'x'), {})).toEqual(refused(405));
    const { headers } = await fetch(`${server.app.urls.api}/console/api/functions`, { method: 'DELETE' });
    expect(headers.get('allow')).toBe('GET, POST');
    expect(await nobody.send('GET', '/function')).toEqual(refused(404, 'openapi.json'));
  });

  test('the OpenAPI document is served to anyone, and the committed one is current', async () => {
    expect(await nobody.ok('GET', '/openapi.json')).toEqual(
      JSON.parse(readFileSync('schema/openapi.json', 'utf8')),
    );
  });

  test('JSON is read whatever its type and byte order mark, and what is not JSON is explained', async () => {
    const user = new ConsoleUser(server);
    const json = (name: string) => JSON.stringify(newFunction(name));
    const asCurl = { 'content-type': 'application/x-www-form-urlencoded' };
    await user.ok('POST', '/functions', Buffer.from(json('untyped')));
    await user.ok('POST', '/functions', Buffer.from(`\ufeff${json('marked')}`));
    await user.ok('POST', '/functions', Buffer.from(`\ufeff${json('wide')}`, 'utf16le'));
    await user.send('POST', '/functions', json('curl'), asCurl);
    expect(await user.names('/functions/')).toEqual(['curl', 'marked', 'untyped', 'wide']);

    expect(await user.send('POST', '/functions', 'name=a&code=b', asCurl)).toEqual(
      refused(400, 'form fields'),
    );
    expect(await user.send('POST', '/functions', "'{name:a}'")).toEqual(refused(400, 'single quote'));
    expect(await user.send('POST', '/functions', Buffer.from('"é"', 'latin1'))).toEqual(
      refused(400, 'UTF-8'),
    );
  });

  test('a body over the limit is refused, whether or not it states its length', async () => {
    const user = new ConsoleUser(server);
    const body = JSON.stringify(newFunction('big', { code: 'x'.repeat(200_000) }));
    const tooLarge = refused(413, 'TENANTRY_MAX_REQUEST_BYTES');
    expect(await user.send('POST', '/functions', body)).toEqual(tooLarge);
    const init = { method: 'POST', headers: user.headers, body: new Blob([body]).stream(), duplex: 'half' };
    const response = await fetch(`${server.app.urls.api}/console/api/functions`, init);
    expect({ status: response.status, body: await response.json() }).toEqual(tooLarge);
  });

  test('a full quota is 429 and a suspended tenant 403, and the audit log has each attempt', async () => {
    const user = new ConsoleUser(server);
    const name = user.namespace;
    await user.deploy('first');
    const quota = [{ resource: 'count/functions.fission.io', limit: '1' }];
    await server.admin.change(UpdateTenantQuotaDocument, { name, quota });
    const full = refused(429, 'its quota of 1 function');
    expect(await user.send('POST', '/functions', newFunction('second'))).toEqual(full);
    await server.admin.change(SuspendTenantDocument, { name });
    expect(await user.send('POST', '/functions/first/invoke', {})).toEqual(refused(403, 'suspended'));

    expect(
      server.logs.filter(({ msg, caller }) => msg === 'audit' && caller === `demo:${name}`),
    ).toMatchObject([
      { action: 'createFunction', tenant: name, target: 'first', outcome: 'OK' },
      { action: 'createFunction', target: 'second', outcome: 'QUOTA_EXCEEDED' },
      { action: 'invokeFunction', target: 'first', outcome: 'SUSPENDED' },
    ]);
    // A demo login is its own credential.
    expect(JSON.stringify([server.logs, await user.ok('GET', '/functions')])).not.toContain(user.token);
  });
});

describe('time triggers', () => {
  const nightly = { name: 'nightly', functionName: 'job', cron: '0 3 * * *' };

  test('one is created, read, changed field by field and deleted', async () => {
    const user = new ConsoleUser(server);
    await user.deploy('job');
    const { status, body: trigger } = await user.send('POST', '/timetriggers', nightly);
    const raw = expect.objectContaining({ kind: 'TimeTrigger' });
    const shape = {
      name: 'nightly',
      namespace: user.namespace,
      cron: '0 3 * * *',
      method: 'POST',
      subpath: '',
      function: 'job',
      max_attempts: 1,
      catch_up: 0,
      next_runs: Array(5).fill(expect.stringMatching(/:00\.000Z$/)),
      raw,
    };
    expect([status, trigger]).toEqual([201, shape]);
    expect(await user.ok('GET', '/timetriggers/nightly')).toEqual(shape);
    expect(await user.ok('GET', '/timetriggers')).toEqual([raw]);

    const change = (fields: object) => user.ok('PUT', '/timetriggers/nightly', fields);
    await change({ method: 'put', subpath: '/report', maxAttempts: '3', catchUp: 2 });
    expect(await change({ cron: '@yearly' })).toEqual({
      updated: true,
      trigger: { ...shape, cron: '@yearly', method: 'PUT', subpath: '/report', max_attempts: 3, catch_up: 2 },
    });
    expect((await change({ subpath: '' })).trigger.subpath).toBe('');

    expect(await user.ok('DELETE', '/timetriggers/nightly')).toEqual({ deleted: true, name: 'nightly' });
    expect(await user.names('/timetriggers')).toEqual([]);
    expect(await user.names('/functions')).toEqual(['job']);
  });

  test('what is wrong, missing or taken is refused', async () => {
    const user = new ConsoleUser(server);
    await user.deploy('job');
    await user.ok('POST', '/timetriggers', nightly);
    const create = (fields: object) =>
      user.send('POST', '/timetriggers', { ...nightly, name: 'new', ...fields });
    expect(await create({ cron: undefined })).toEqual(refused(400, '"cron" is missing'));
    expect(await create({ cron: 'at noon' })).toEqual(refused(400));
    expect(await create({ method: 'FETCH' })).toEqual(refused(400, '"method" must be one of'));
    expect(await create({ functionName: 'none' })).toEqual(refused(404, 'no function'));
    expect(await create({ name: 'nightly' })).toEqual(refused(409, 'already exists'));

    const path = '/timetriggers/nightly';
    expect(await user.send('PUT', path, { cron: 'at noon' })).toEqual(refused(400));
    expect(await user.send('PUT', path, { schedule: '@daily' })).toEqual(refused(400, 'at least one of'));
    expect(await user.send('PUT', path, { functionName: 'none' })).toEqual(refused(404, 'no function'));
    for (const [method, body] of [['GET'], ['PUT', { cron: '@daily' }], ['DELETE']])
      expect(await user.send(method, '/timetriggers/none', body)).toEqual(refused(404, 'no time trigger'));
  });
});

describe('lint', () => {
  const user = new ConsoleUser(server);
  const main = { 'main.py': 'def main(event, context):\n    return "hello"\n' };
  const lint = (...form: Parameters<typeof archiveForm>) =>
    user.send('POST', '/ai/lint-archive', archiveForm(...form));

  test('each file and the entrypoint get a result, and nothing is created', async () => {
    const passed = { file: 'main.py', ok: true };
    expect(await lint(main, { language: 'Python', entrypoint: 'main.main' })).toEqual({
      status: 200,
      body: { ok: true, results: [passed, { file: 'main.main', ok: true, output: expect.any(String) }] },
    });
    expect((await lint(main, { entrypoint: 'main.other' })).body).toMatchObject({
      ok: false,
      results: [passed, { file: 'main.other', ok: false }],
    });
    expect((await lint({ ...main, 'bad.js': '\nlet = = 1' })).body).toEqual({
      ok: false,
      results: [{ file: 'bad.js', ok: false, output: expect.stringContaining('bad.js:2') }, passed],
    });
    expect(await user.names('/packages')).toEqual([]);
  });

  test('an archive that is missing, has nothing to check or is too large is refused', async () => {
    expect(await lint(undefined, { language: 'python' })).toEqual(refused(400, '"archive"'));
    expect(await lint({ 'notes.txt': 'hello' })).toEqual(refused(400, '.py, .js, .rb or .php'));
    expect(await lint(main, { language: 'ruby' })).toEqual(refused(400, 'no .rb file'));
    expect(await lint(main, { language: 'go' })).toEqual(refused(400, 'Go cannot be linted'));
    expect(await lint({ ...main, noise: randomBytes(102_400) })).toEqual(refused(413, 'larger than 102400'));
    expect(await lint({ ...main, zeros: Buffer.alloc(102_400) })).toEqual(refused(413, 'unpacks'));
  });
});
