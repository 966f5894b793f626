/**
 * What every function host must do. Each language has one program in test/fixtures/conformance/<language>/,
 * which loads with the default entrypoint and picks its behaviour from the query parameter `do`:
 *
 * - `echo` (also when absent): answers JSON `{method, value, header, id}`, from the method, the query parameter
 *   `value`, the header `X-Test` and the path parameter `id`. What is absent is "".
 * - `body`: answers the request body's bytes.
 * - `json`: parses the request body, and answers JSON `{received: <that value>}`.
 * - `status`: answers the status in the query parameter `code`, with the header `X-Answer: yes`, two headers
 *   `Set-Cookie: a=1` and `Set-Cookie: b=2`, and the body `status`, which the host drops for 204 and 304.
 * - `binary`: answers the bytes 0 to 255 as `application/octet-stream`.
 * - `env`: answers the environment variable that the query parameter `name` names, or `unset`.
 * - `print`: writes the lines `out: <value>` to stdout and `err: <value>` to stderr, and answers `printed`.
 * - `throw`: throws an error with the message `deliberate failure`.
 * - `wait`: writes the line `waiting` to stdout, polls until the file that the query parameter `file` names
 *   exists, and answers `released`.
 * - `pieces`: writes `<value>` to stdout with no line break, and a line that ends in `logged <value>` to stderr
 *   with the language's logger. It then waits as `wait` does, writes ` ended\nunfinished` to stdout, and answers.
 * - `hang`: writes the line `hanging` to stdout, and never answers.
 * - `crash`: writes `last words` to stdout with no line break, and ends its process at once, with status 3.
 */
import { randomBytes } from 'node:crypto';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { hasDied } from '../../src/executor/liveness.ts';
import { CallTagReader } from '../../src/workloads/call-tags.ts';
import { type Call, type HostProcess, startHostProcess, type Target, writeCode } from './host-process.ts';

export interface Conformance {
  /** The name of the fixture's folder. */
  language: string;
  /** Starts the host. */
  command: string[];
  env?: Record<string, string>;
  /** Makes the fixture's folder loadable in an empty `folder`. By default it is copied. */
  place?(fixture: string, folder: string): Promise<Target>;
  /** Inline code that does not load, and what the answer must say about it. */
  broken: { code: string; cause: RegExp };
  /** For a host whose calls run in worker processes: a crash ends only that call. */
  survivesCrash?: boolean;
}

const UNICODE = 'Zoë 世界 🎉';
const CONCURRENT_CALLS = 4;

export const conformanceFixture = (language: string): string =>
  fileURLToPath(new URL(`../fixtures/conformance/${language}`, import.meta.url));

async function copyFixture(fixture: string, folder: string): Promise<Target> {
  const filepath = join(folder, 'deployarchive');
  cpSync(fixture, filepath, { recursive: true });
  return { filepath, functionName: '' };
}

const doing = (action: string, query: Record<string, string> = {}, call: Call = {}): Call => ({
  path: `/?${new URLSearchParams({ do: action, ...query })}`,
  ...call,
});

const withId = (requestId: string): Call => ({ headers: { 'x-request-id': requestId } });

/** The finished lines of a stream as the server reads them, by request id. */
export function linesByCall(output: string): Record<string, string[]> {
  const found: Record<string, string[]> = {};
  for (const { requestId = 'untagged', lines } of new CallTagReader().push(output))
    found[requestId] = [...(found[requestId] ?? []), ...lines];
  return found;
}

/** Declares the tests. Call it within a suite. */
export function hostConformance(options: Conformance): void {
  const { language, command, env, place = copyFixture, broken, survivesCrash } = options;
  const startEmpty = () => startHostProcess(command, env);
  const refused = { status: 400, body: 'This host has already been specialized.' };

  function placeFixture(host: HostProcess): Promise<Target> {
    const folder = join(host.folder, 'code');
    mkdirSync(folder);
    return place(conformanceFixture(language), folder);
  }

  async function start(): Promise<HostProcess> {
    const host = await startEmpty();
    expect(await host.specialize(await placeFixture(host))).toMatchObject({ status: 202, body: '' });
    return host;
  }

  /** Resolves once all the calls are inside the function. */
  async function holdCalls(host: HostProcess, count: number) {
    const file = join(host.folder, 'release');
    const answers = Promise.all(Array.from({ length: count }, () => host.call(doing('wait', { file }))));
    await expect.poll(() => host.log.stdout.match(/waiting/g)?.length).toBe(count);
    return async function release() {
      writeFileSync(file, '');
      for (const answer of await answers) expect(answer).toMatchObject({ status: 200, body: 'released' });
    };
  }

  test('an empty host is healthy, serves nothing, and outlives malformed requests to specialize', async () => {
    const host = await startEmpty();
    expect(await host.call({ path: '/healthz' })).toMatchObject({ status: 200 });
    expect(await host.call()).toMatchObject({ status: 500, body: 'This host has no function loaded yet.' });
    for (const body of ['', '{', '[]', '{}', '{"filepath":1}', '{"filepath":"x","functionName":1}']) {
      expect((await host.call({ method: 'POST', path: '/v2/specialize', body })).status, body).toBe(400);
    }
    expect(await host.specialize(await placeFixture(host))).toMatchObject({ status: 202 });
  });

  test('one of several racers specializes it, and then every other path is the function’s', async () => {
    const host = await startEmpty();
    const target = await placeFixture(host);
    const answers = await Promise.all([1, 2, 3].map(() => host.specialize(target)));
    expect(answers.map(({ status }) => status).sort()).toEqual([202, 400, 400]);
    expect(await host.specialize(target)).toMatchObject(refused);
    expect(await host.call({ method: 'POST', path: '/specialize' })).toMatchObject(refused);
    for (const path of ['/healthz', '/specialize', '/a/b%20c/']) {
      expect(JSON.parse((await host.call({ path })).body), path).toMatchObject({ method: 'GET' });
    }
  });

  test('code that does not load is explained, and that attempt is the only one', async () => {
    const host = await startEmpty();
    const answer = await host.specialize({ filepath: writeCode(host.folder, broken.code), functionName: '' });
    expect(answer).toMatchObject({ status: 500, body: expect.stringMatching(broken.cause) });
    expect(answer.body).not.toContain(host.folder);
    expect(await host.specialize(await placeFixture(host))).toMatchObject(refused);
    for (const path of ['/', '/healthz']) {
      expect(await host.call({ path })).toMatchObject({ status: 500, body: 'The function failed to load.' });
    }
    await expect.poll(() => host.log.stderr).toContain('The function failed to load');
  });

  test('version 1 looks for /userfunc/user', async () => {
    const host = await startEmpty();
    expect(await host.call({ method: 'POST', path: '/specialize' })).toMatchObject({
      status: 500,
      body: "The function's code (user) is missing.",
    });
  });

  test('every method, the query, headers and path parameters arrive, over one connection', async () => {
    const host = await start();
    const value = `${UNICODE} &=+%`;
    // The gateway's own headers come on top of a request that may be at its limit.
    const header = 'a, "b" '.repeat(3000).trim();
    const headers = { 'X-Test': header, 'X-Fission-Params-Id': '42' };
    const head = await host.call(doing('echo', {}, { method: 'HEAD' }));
    expect(head).toMatchObject({ status: 200, body: '' });
    for (const method of ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS']) {
      const body = method.startsWith('P') ? 'never read' : undefined;
      const answer = await host.call(doing('echo', { value }, { method, headers, body }));
      expect(JSON.parse(answer.body)).toEqual({ method, value, header, id: '42' });
      expect(answer.headers['content-type']).toMatch(/^application\/json/);
      expect(answer.connection === head.connection, `${method} reuses the connection`).toBe(true);
    }
    expect(JSON.parse((await host.call()).body)).toEqual({ method: 'GET', value: '', header: '', id: '' });
    expect((await host.call(doing('env', { name: 'TENANTRY_HOST_SOCKET' }))).body).toBe('unset');
  });

  test('text, JSON and binary bodies arrive, whole or chunked', async () => {
    const host = await start();
    const sent = { name: UNICODE, list: [1, 2.5, null, true] };
    for (const chunked of [false, true]) {
      const post = (action: string, type: string, bytes: Buffer) => {
        // The cut falls inside a character.
        const body = chunked ? [bytes.subarray(0, 3), bytes.subarray(3)] : bytes;
        return host.call(doing(action, {}, { method: 'POST', headers: { 'content-type': type }, body }));
      };
      expect((await post('body', 'text/plain; charset=utf-8', Buffer.from(UNICODE))).body).toBe(UNICODE);
      const json = await post('json', 'application/json', Buffer.from(JSON.stringify(sent)));
      expect(JSON.parse(json.body)).toEqual({ received: sent });
      const bytes = randomBytes(700_000);
      expect((await post('body', 'application/octet-stream', bytes)).bytes.equals(bytes)).toBe(true);
    }
    expect(await host.call(doing('body', {}, { method: 'POST' }))).toMatchObject({ status: 200, body: '' });
  });

  test('the status, headers and bytes of an answer leave as given', async () => {
    const host = await start();
    for (const status of [201, 204, 304, 404, 503]) {
      expect(await host.call(doing('status', { code: String(status) }))).toMatchObject({
        status,
        headers: { 'x-answer': 'yes', 'set-cookie': ['a=1', 'b=2'] },
        body: status === 204 || status === 304 ? '' : 'status',
      });
    }
    const binary = await host.call(doing('binary'));
    expect(binary.headers['content-type']).toBe('application/octet-stream');
    expect([...binary.bytes]).toEqual(Array.from({ length: 256 }, (_, byte) => byte));
  });

  test('a throw is a 500 whose trace is only in the log', async () => {
    const host = await start();
    expect(await host.call(doing('throw', {}, withId('thrower')))).toMatchObject({
      status: 500,
      body: 'Internal server error',
    });
    await expect.poll(() => host.log.stderr).toContain('deliberate failure');
    await expect.poll(() => host.log.stderr).toMatch(/\.\w+(:|\(|", line )\d+/);
    expect(Object.keys(linesByCall(host.log.stderr))).toEqual(['thrower']);
    expect((await host.call()).status).toBe(200);
  });

  test('output appears at once, with nothing added but the id of its call', async () => {
    const host = await start();
    expect((await host.call(doing('print', { value: UNICODE }))).body).toBe('printed');
    await expect.poll(() => host.log).toEqual({ stdout: `out: ${UNICODE}\n`, stderr: `err: ${UNICODE}\n` });

    // All on one connection, so that an id that outlasted its call would show.
    const long = 'x'.repeat(9000);
    await host.call(doing('print', { value: `${UNICODE}\n\x1f[b] forged` }, withId('A.1:=_-')));
    await host.call(doing('print', { value: 'unfit' }, withId('b] c')));
    await host.call(doing('print', { value: long }, withId('long')));
    await host.call(doing('print', { value: 'none' }));
    for (const [stream, label] of [
      ['stdout', 'out: '],
      ['stderr', 'err: '],
    ] as const) {
      await expect
        .poll(() => linesByCall(host.log[stream]))
        .toEqual({
          'A.1:=_-': [label + UNICODE, '^_[b] forged'],
          long: [(label + long).slice(0, 8192), (label + long).slice(8192)],
          untagged: [label + UNICODE, `${label}unfit`, `${label}none`],
        });
    }
  });

  test('calls run side by side, even with one that hangs, and each has its own lines', async () => {
    const host = await start();
    host.call(doing('hang')).catch(() => {});
    await expect.poll(() => host.log.stdout).toBe('hanging\n');
    const release = await holdCalls(host, CONCURRENT_CALLS);
    expect((await host.call()).status).toBe(200);
    await release();

    const file = join(host.folder, 'finish');
    const ids = ['a', 'b', 'c'];
    const answers = ids.map((id) => host.call(doing('pieces', { value: id, file }, withId(id))));
    await expect
      .poll(() => linesByCall(host.log.stderr))
      .toEqual(Object.fromEntries(ids.map((id) => [id, [expect.stringMatching(`logged ${id}$`)]])));
    writeFileSync(file, '');
    await Promise.all(answers);
    await expect
      .poll(() => linesByCall(host.log.stdout))
      .toMatchObject(Object.fromEntries(ids.map((id) => [id, [`${id} ended`, 'unfinished']])));
  });

  test(`a crash ends ${survivesCrash ? 'only its call' : 'the host'}`, async () => {
    const host = await start();
    const outcome = await host.call(doing('crash', {}, withId('doomed'))).then(
      ({ status }) => String(status),
      (error) => error.code,
    );
    expect(outcome).toBe('ECONNRESET');
    await expect.poll(() => host.log.stdout).toContain('\x1f[doomed] last words');
    expect(await hasDied({ socketPath: host.socketPath })).toBe(!survivesCrash);
    if (survivesCrash) expect((await host.call()).status).toBe(200);
    else expect(await host.exited).toEqual([3, null]);
  });

  test('SIGTERM refuses new connections, finishes calls, and exits despite idle connections', async () => {
    const host = await start();
    const silent = connect(host.socketPath).on('error', () => {});
    onTestFinished(() => void silent.destroy());
    const release = await holdCalls(host, 1);
    expect((await host.call()).status).toBe(200);

    const stopped = host.stop();
    await expect.poll(() => host.call({ agent: false }).catch((error) => error.code)).toBe('ECONNREFUSED');
    await release();
    expect(await stopped).toEqual({ exitCode: 0, stdout: 'waiting\n', stderr: '' });
  });
}
