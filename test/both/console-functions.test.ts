import { randomBytes } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { answering, call } from '../support/api.ts';
import { archiveForm, ConsoleUser, newFunction, refused, withDemoLogins } from '../support/console.ts';
import { startGate } from '../support/gate.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: withDemoLogins });
/** For the tests that need no tenant to themselves. */
const regular = new ConsoleUser(server);

const saying = (word: string) => ({ 'index.js': answering(`'${word}'`) });
const echo = answering('JSON.stringify([context.request.method, context.request.body])');
const overLimit = {
  packed: { ...saying('big'), noise: randomBytes(102_400) },
  unpacked: { ...saying('big'), zeros: Buffer.alloc(102_400) },
};

describe('inline code', () => {
  test('a function is created, read, called, changed and deleted', async () => {
    const user = new ConsoleUser(server);
    const { namespace } = user;
    const route = `${user.prefix}/hello`;
    expect(await user.ok('GET', '/functions')).toEqual([]);

    expect(await user.send('POST', '/functions', newFunction('hello'))).toMatchObject({
      status: 201,
      body: { name: 'hello', package: 'hello-pkg', httptrigger: 'hello-route', route, expires_at: null },
    });
    const raw = { apiVersion: 'fission.io/v1', kind: 'Function', metadata: { name: 'hello', namespace } };
    expect(await user.ok('GET', '/functions')).toMatchObject([raw]);
    const created = await user.ok('GET', '/functions/hello');
    expect(created).toMatchObject({
      name: 'hello',
      namespace,
      environment: 'nodejs-env',
      package: 'hello-pkg',
      entrypoint: '',
      timeout: 60,
      code: answering("'hello'"),
      source_type: 'code',
      archive_filename: '',
      route,
      methods: ['GET'],
      raw,
    });
    expect(await user.names('/environments')).toEqual(['nodejs-env']);
    expect(await user.names('/httptriggers')).toEqual(['hello-route']);
    const [pkg] = await user.ok('GET', '/packages');
    expect(atob(pkg.spec.deployment.literal)).toBe(answering("'hello'"));
    expect(await user.fn(route)).toEqual({ status: 200, body: 'hello' });

    const updated = await user.ok('PUT', '/functions/hello/code', {
      code: answering("'again'"),
      timeout: 30,
    });
    expect(updated).toEqual({ updated: true, package: expect.stringMatching(/^hello-pkg-\w{6}$/) });
    expect(await user.invoke('hello')).toBe('again');
    const changed = await user.ok('GET', '/functions/hello');
    expect(changed).toMatchObject({ package: updated.package, timeout: 30, created_at: created.created_at });
    expect(Date.parse(changed.updated_at)).toBeGreaterThan(Date.parse(created.updated_at));

    await user.ok('POST', '/timetriggers', { name: 'yearly', functionName: 'hello', cron: '@yearly' });
    const deleted = await user.ok('DELETE', '/functions/hello');
    expect(deleted).toEqual({ deleted: true, name: 'hello', package: updated.package });
    for (const list of ['/functions', '/packages', '/httptriggers', '/timetriggers', '/environments'])
      await expect.poll(() => user.names(list)).toEqual([]);
    expect(await user.send('DELETE', '/functions/hello')).toEqual(refused(404));
    expect((await user.fn(route)).status).toBe(404);
  });

  test('the optional fields take effect, also where they are spelled loosely', async () => {
    const user = regular;
    const before = Date.now();
    const fields = { language: 'NodeJS', route: 'a/b', methods: 'get, post', timeout: '15', ttl: '2h' };
    const { route, expires_at } = await user.deploy('loose', fields);
    expect(route).toBe(`${user.prefix}/a/b`);
    expect(Date.parse(expires_at) - 2 * 3_600_000).toSatisfy((at) => at >= before && at <= Date.now());
    expect(await user.ok('GET', '/functions/loose')).toMatchObject({ methods: ['GET', 'POST'], timeout: 15 });

    const empty = { entrypoint: '', methods: [], timeout: null, ttl: '' };
    const whole = await user.deploy('empty', { ...empty, route: `${user.prefix}/c` });
    expect(whole).toMatchObject({ route: `${user.prefix}/c`, expires_at: null });
    expect(await user.ok('GET', '/functions/empty')).toMatchObject({ methods: ['GET'], timeout: 60 });
  });

  test('the timeout changes alone, or with the entrypoint', async () => {
    const user = regular;
    const code = ['one', 'two'].map(
      (name) => `exports.${name} = async () => ({status: 200, body: '${name}'});`,
    );
    await user.deploy('pair', { code: code.join('\n'), entrypoint: 'index.one' });
    const path = '/functions/pair/timeout';
    expect(await user.ok('PUT', path, { timeout: 5 })).toEqual({ updated: true, timeout: 5 });
    expect(await user.ok('GET', '/functions/pair')).toMatchObject({ timeout: 5, entrypoint: 'index.one' });
    await user.ok('PUT', path, { timeout: '45', entrypoint: 'index.two' });
    expect(await user.invoke('pair')).toBe('two');
  });
});

describe('archives', () => {
  test('a function is created from a zip, and gets another', async () => {
    const user = new ConsoleUser(server);
    const fields = {
      name: 'zipped',
      language: 'nodejs',
      methods: 'get,PUT',
      timeout: '20',
      route: '',
      ttl: '1d',
    };
    const route = `${user.prefix}/zipped`;
    expect(await user.send('POST', '/functions', archiveForm(saying('first'), fields))).toMatchObject({
      status: 201,
      body: {
        name: 'zipped',
        namespace: user.namespace,
        environment: 'nodejs-env',
        route,
        source_type: 'archive',
      },
    });
    expect(await user.ok('GET', '/functions/zipped')).toMatchObject({
      code: '',
      source_type: 'archive',
      archive_filename: 'code.zip',
      methods: ['GET', 'PUT'],
      timeout: 20,
    });
    expect(await user.invoke('zipped')).toBe('first');

    const updated = await user.ok('PUT', '/functions/zipped/archive', archiveForm(saying('second')));
    expect(updated).toEqual({ updated: true, package: expect.stringMatching(/^zipped-pkg-\w{6}$/) });
    expect(await user.invoke('zipped')).toBe('second');

    const inEnvironment = archiveForm(saying('third'), { name: 'other', environment: 'nodejs-env' });
    for (const method of ['GET', 'POST']) inEnvironment.append('methods', method);
    expect(await user.ok('POST', '/functions', inEnvironment)).toMatchObject({ environment: 'nodejs-env' });
    expect(await user.ok('GET', '/functions/other')).toMatchObject({ methods: ['GET', 'POST'] });
  });
});

describe('calls', () => {
  const user = regular;

  test("invoke passes any JSON to a GET-only function, and /fn/ passes on the caller's method", async () => {
    await user.deploy('echo', { code: echo });
    expect(await user.ok('POST', '/functions/echo/invoke', { a: [1] })).toEqual({
      status: 200,
      latency_ms: expect.any(Number),
      response_raw: '["POST",{"a":[1]}]',
    });
    expect(await user.invoke('echo', [1, 2])).toBe('["POST",[1,2]]');
    expect(await user.invoke('echo', '"text"')).toBe('["POST","text"]');
    expect(await user.invoke('echo', '')).toContain('"POST"');
    expect(await user.send('POST', '/functions/echo/invoke', '{')).toEqual(refused(400, 'not JSON'));

    const { route } = await user.deploy('put', { code: echo, methods: ['PUT'] });
    expect(await user.fn(route, { method: 'PUT' })).toEqual({
      status: 200,
      body: expect.stringContaining('PUT'),
    });
    expect((await new ConsoleUser(server, null).fn(route, { method: 'PUT' })).status).toBe(401);
    expect((await new ConsoleUser(server).fn(route, { method: 'PUT' })).status).toBe(404);
    expect((await call(server.routerUrl + route, { method: 'PUT' })).status).toBe(404);
  });

  test("a function's own 504 is an answer, and its output is in its logs", async () => {
    const code =
      "module.exports = async () => { console.log('one\\ntwo'); return { status: 504, body: 'mine' }; };";
    await user.deploy('own', { code });
    expect(await user.ok('POST', '/functions/own/invoke')).toMatchObject({
      status: 504,
      response_raw: 'mine',
    });
    await expect.poll(async () => (await user.ok('GET', '/functions/own/logs')).logs).toContain('one\ntwo\n');
    expect(await user.ok('GET', '/functions/own/logs?tail=1')).toEqual({ logs: 'two\n' });
    expect(await user.send('GET', '/functions/own/logs?tail=all')).toEqual(refused(400, '"tail"'));
  });

  test('a function that times out or cannot be loaded gives 502', async () => {
    const gate = await startGate();
    await user.deploy('slow', { code: answering(`await fetch('${gate.url}')`), timeout: 1 });
    await user.deploy('broken', { code: 'module.exports = (' });
    expect(await user.send('POST', '/functions/slow/invoke', {})).toEqual(refused(502, 'in time'));
    expect(await user.send('POST', '/functions/broken/invoke', {})).toEqual(refused(502, 'failed to load'));
  });
});

describe('refusals', () => {
  const user = new ConsoleUser(server);
  const zipped = { name: 'new', language: 'nodejs' };
  const tooMuchCode = 'x'.repeat(2 ** 20 + 1);
  beforeAll(() => user.deploy('taken').then(() => {}));

  test.each<[number, string, object]>([
    [400, '"name" is missing', { name: undefined }],
    [400, '"language" is missing', { language: undefined }],
    [400, '"code" is missing', { code: undefined }],
    [400, '"code" must be a string', { code: 7 }],
    [400, 'blank', { code: ' \n' }],
    [400, 'Bad_Name', { name: 'Bad_Name' }],
    [400, '-edge', { name: '-edge' }],
    [400, '57', { name: 'n'.repeat(58) }],
    [400, 'one of nodejs, python, go, php, ruby', { language: 'cobol' }],
    [400, 'Each item of "methods" must be one of GET', { methods: ['FETCH'] }],
    [400, '"methods" must be a list', { methods: 7 }],
    [400, '"timeout" must be a whole number', { timeout: '30s' }],
    [400, 'between 1 and', { timeout: -1 }],
    ...['0d', '-1h', '99z', 'abc'].map((ttl) => [400, `"${ttl}" is not a valid ttl`, { ttl }]),
    [409, 'already exists', { name: 'taken' }],
    [409, 'already the route', { route: '/taken' }],
    [413, '1048576', { code: tooMuchCode }],
  ])('creating from code: %i, %s', async (status, cause, fields) => {
    expect(await user.send('POST', '/functions', newFunction('new', fields))).toEqual(refused(status, cause));
    expect(await user.names('/packages')).toEqual(['taken-pkg']);
  });

  test.each<[number, string, FormData]>([
    [400, 'zip', archiveForm(Buffer.from('plain text'), zipped)],
    [400, 'no file in the field "archive"', archiveForm(undefined, zipped)],
    [413, 'larger than 102400', archiveForm(overLimit.packed, zipped)],
    [413, 'unpacks to more than 102400', archiveForm(overLimit.unpacked, zipped)],
  ])('creating or updating from a zip: %i, %s', async (status, cause, form) => {
    expect(await user.send('POST', '/functions', form)).toEqual(refused(status, cause));
    expect(await user.send('PUT', '/functions/taken/archive', form)).toEqual(refused(status, cause));
    expect(await user.names('/packages')).toEqual(['taken-pkg']);
  });

  test.each<[string, string, number, string, unknown?]>([
    ['POST', '/functions', 409, 'already exists', archiveForm(saying('x'), { ...zipped, name: 'taken' })],
    ['POST', '/functions', 400, 'language and environment', archiveForm(saying('x'), { name: 'new' })],
    [
      'POST',
      '/functions',
      404,
      'no environment',
      archiveForm(saying('x'), { name: 'new', environment: 'e' }),
    ],
    ['PUT', '/functions/taken/code', 400, 'blank', { code: '' }],
    ['PUT', '/functions/taken/code', 400, 'blank', { code: '  ' }],
    ['PUT', '/functions/taken/code', 413, '1048576', { code: tooMuchCode }],
    ['PUT', '/functions/taken/code', 400, 'Send JSON', archiveForm(saying('x'))],
    ['PUT', '/functions/taken/archive', 400, 'Send multipart/form-data', {}],
    ['PUT', '/functions/taken/timeout', 400, '"timeout" is missing', {}],
    ['PUT', '/functions/taken/timeout', 400, 'between 1 and', { timeout: 0 }],
    ['GET', '/functions/none', 404, 'no function'],
    ['GET', '/functions/none/logs', 404, 'no function'],
    ['POST', '/functions/none/invoke', 404, 'no function', {}],
    ['PUT', '/functions/none/code', 404, 'no function', { code: 'x' }],
    ['PUT', '/functions/none/archive', 404, 'no function', archiveForm(saying('x'))],
    ['PUT', '/functions/none/timeout', 404, 'no function', { timeout: 5 }],
  ])('%s %s: %i, %s', async (method, path, status, cause, body) => {
    expect(await user.send(method, path, body)).toEqual(refused(status, cause));
  });
});
