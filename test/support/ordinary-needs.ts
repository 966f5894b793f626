/**
 * What the web ordinarily needs of the Ruby, PHP and Go hosts. Each has one program in test/fixtures/needs/<language>/,
 * which picks its behaviour from the query parameter `do`:
 *
 * - `digest`: answers the SHA-256 of the request body, in hex.
 * - `variable`: answers the path variable `id`.
 * - `file`: answers the file `data/word.txt`, which it reads by that path.
 * - `stream`: sends `first`, waits until the file that the query parameter `file` names exists, and sends `last`.
 * - `endless`: sends pieces until it is stopped.
 * - `break`: sends `first`, and fails.
 * - `fail`: fails with the message `deliberate`, in a file of a subfolder.
 * - `unfinished`: writes `seen` to stderr with no line break, and never answers.
 * - `cut`: writes the two bytes of `é` to stderr one by one, and then a line break.
 * - `flood`: writes 16,384 lines of 1,024 bytes to stderr, and answers.
 */
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { headerText } from '../../src/calls/headers.ts';
import { linesByCall } from './conformance.ts';
import type { Call, HostProcess } from './host-process.ts';

interface Needs {
  start(): Promise<HostProcess>;
  /** All that `fail` may write to stderr. */
  trace: RegExp;
  /** Whether the host reads a body whole. */
  limitsBodies: boolean;
}

const MEGABYTE = 2 ** 20;
const doing = (action: string, call: Call = {}): Call => ({ path: `/?do=${action}`, ...call });

/** Declares the tests. Call it within a suite. */
export function ordinaryNeeds({ start, trace, limitsBodies }: Needs): void {
  test('the bytes of a body arrive as they were sent, up to 32 MB', async () => {
    const host = await start();
    for (const [type, body] of [
      ['application/json', Buffer.from('{"a": 1.0}')],
      ['application/x-www-form-urlencoded', Buffer.from('a=b+c&a=%7e')],
      ['text/plain; charset=iso-8859-1', Buffer.from('café', 'latin1')],
      ['application/octet-stream', randomBytes(32 * MEGABYTE)],
    ] as const) {
      const answer = await host.call(
        doing('digest', { method: 'POST', headers: { 'content-type': type }, body }),
      );
      expect(answer.body, type).toBe(createHash('sha256').update(body).digest('hex'));
    }
  });

  if (limitsBodies) {
    test('a larger body is refused, and before it is sent if it says its length', async () => {
      const host = await start();
      const socket = connect(host.socketPath);
      onTestFinished(() => void socket.destroy());
      socket.write(`POST /?do=digest HTTP/1.1\r\nContent-Length: ${32 * MEGABYTE + 1}\r\n\r\n`);
      expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 413 /);
      const body = [Buffer.alloc(32 * MEGABYTE), Buffer.alloc(1)];
      expect(await host.call(doing('digest', { method: 'POST', body }))).toMatchObject({
        status: 413,
        body: 'The request body is larger than 32 MB.',
      });
    });
  }

  test('a path variable arrives in UTF-8', async () => {
    const headers = { 'x-fission-params-id': headerText('café à 世界') };
    expect((await (await start()).call(doing('variable', { headers }))).body).toBe('café à 世界');
  });

  test('a file beside the code is read by its relative path, and HEAD has the headers of GET', async () => {
    const host = await start();
    const get = await host.call(doing('file'));
    expect(get).toMatchObject({ status: 200, body: 'shipped\n', headers: { 'content-length': '8' } });
    const { date, ...headers } = get.headers;
    expect(await host.call(doing('file', { method: 'HEAD' }))).toMatchObject({
      status: 200,
      body: '',
      headers,
    });
  });

  test('a stream leaves piece by piece, and one that fails is cut off', async () => {
    const host = await start();
    const file = join(host.folder, 'go on');
    const response = await host.open(doing(`stream&${new URLSearchParams({ file })}`));
    await once(response, 'readable');
    expect(String(response.read())).toBe('first');
    writeFileSync(file, '');
    expect(await text(response)).toBe('last');
    await expect(host.call(doing('break'))).rejects.toMatchObject({ code: 'ECONNRESET' });
  });

  test('an endless stream ends when its caller leaves, or asks only for its head', async () => {
    const host = await start();
    // More than PHP runs at once.
    for (let count = 0; count < 9; count++) {
      const response = await host.open(doing('endless'));
      await once(response, 'readable');
      response.destroy();
      expect(await host.call(doing('endless', { method: 'HEAD' }))).toMatchObject({ status: 200, body: '' });
    }
    expect((await host.stop()).exitCode).toBe(0);
  });

  test('a trace names the function’s own files, and no others', async () => {
    const host = await start();
    expect((await host.call(doing('fail'))).status).toBe(500);
    expect((await host.stop()).stderr).toMatch(trace);
  });

  test('output with no line break leaves as a line that is set aside, which a container’s runtime logs', async () => {
    const host = await start();
    host.call(doing('unfinished', { headers: { 'x-request-id': 'a' } })).catch(() => {});
    await expect.poll(() => host.log.stderr).toBe('\x1f[a] seen\x1f\n');
    host.call(doing('unfinished')).catch(() => {});
    await expect.poll(() => host.log.stderr).toBe('\x1f[a] seen\x1f\nseen\x1f\n');
    await host.call(doing('cut', { headers: { 'x-request-id': 'b' } }));
    await expect.poll(() => linesByCall(host.log.stderr)).toEqual({ b: ['é'] });
  });

  test('code that logs in a loop is held up by the reader, so nothing piles up', async () => {
    const host = await start();
    await host.call(doing('flood'));
    expect(host.log.stderr.length).toBeGreaterThan(15 * MEGABYTE);
  });
}
