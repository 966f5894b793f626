// Answers that go on for long, and bodies that are large or slow.
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { sharedServer, startServer } from '../support/server.ts';

const namespace = 'acme';
const listener = `(request, response) => {
  if (request.url === '/silent') return;
  if (request.url === '/early') return void response.writeHead(413).end('too large');
  if (request.url === '/slam')
    return void response.writeHead(413, { connection: 'close' }).end('too large', () => request.socket.destroy());
  if (request.url === '/count') {
    let bytes = 0;
    return void request.on('data', (chunk) => (bytes += chunk.length)).on('end', () => response.end(String(bytes)));
  }
  response.flushHeaders();
  request.pipe(response);
}`;
const code = `module.exports = require('node:http').createServer(${listener});`;
const app = { namespace, style: 'APP', code } as const;

function upload(url: string, headers = {}) {
  const sending = request(url, { method: 'POST', headers: { 'content-type': 'video/mp4', ...headers } });
  onTestFinished(() => void sending.destroy());
  const answer = once(sending, 'response').then(([response]) => response as IncomingMessage);
  return { sending: sending.on('error', () => {}), answer };
}

const chunk = Buffer.alloc(2 ** 16);
function* megabytes(count: number, beforeEach = () => {}): Generator<Buffer> {
  for (let index = 0; index < count * 16; index++) {
    beforeEach();
    yield chunk;
  }
}

const clock = new FakeClock();
const server = sharedServer({ clock });
beforeAll(() => server.admin.onboard(namespace));

describe('an answer that has begun', () => {
  async function openEcho(url: string) {
    const { sending, answer } = upload(url);
    sending.write('first');
    const response = await answer;
    const chunks = response[Symbol.asyncIterator]();
    await chunks.next();
    return {
      response,
      async echo(word: string) {
        sending.write(word);
        return String((await chunks.next()).value);
      },
    };
  }

  test('is cut at the timeout, unless the function has asked for longer', async () => {
    const { url } = await server.admin.deploy({
      ...app,
      name: 'short',
      timeoutSeconds: 5,
      streamSeconds: 30,
    });
    await server.admin.change(op.UpdateFunctionDocument, { namespace, name: 'short', streamSeconds: 0 });
    const cut = expect(finished((await openEcho(url)).response)).rejects.toThrow('aborted');
    await clock.advance(5000);
    await cut;
  });

  test('outlasts the timeout, the idle time and new code, and is cut at streamSeconds', async () => {
    const settings = { timeoutSeconds: 5, idleSeconds: 10, streamSeconds: 400 };
    const { url } = await server.admin.deploy({ ...app, name: 'long', ...settings });
    const { response, echo } = await openEcho(url);
    await clock.advance(30_000);
    await server.admin.change(op.UpdateFunctionDocument, { ...app, name: 'long', code: `${code} // 2` });
    await clock.advance(369_999);
    expect(await echo('still here')).toBe('still here');
    const cut = expect(finished(response)).rejects.toThrow('aborted');
    await clock.advance(1);
    await cut;
  });

  test('is the only kind that gets longer', async () => {
    const { url } = await server.admin.deploy({
      ...app,
      name: 'mute',
      timeoutSeconds: 5,
      streamSeconds: 400,
    });
    const answer = call(`${url}/silent`);
    await expect
      .poll(async () => (await server.admin.fn(namespace, 'mute')).instances)
      .toMatchObject([{ inFlight: 1 }]);
    await clock.advance(5000);
    expect((await answer).status).toBe(504);
  });
});

describe('a large body', () => {
  let url: string;
  beforeAll(async () => {
    ({ url } = await server.admin.deploy({ ...app, name: 'large' }));
  });

  test('streams through in both directions, and little of it is ever on its way', async () => {
    const { sending, answer } = upload(url);
    let [sent, received, mostOnItsWay] = [0, 0, 0];
    const noteChunk = () => {
      sent += chunk.length;
      mostOnItsWay = Math.max(mostOnItsWay, sent - received);
    };
    const sendingAll = pipeline(Readable.from(megabytes(256, noteChunk)), sending);
    for await (const piece of await answer) received += piece.length;
    await sendingAll;
    expect(received).toBe(256 * 2 ** 20);
    expect(mostOnItsWay).toBeLessThan(64 * 2 ** 20);
  });

  test.each(['early', 'slam'])(
    'that is answered unread (%s) gets that answer, and can be sent to its end',
    async (path) => {
      for (let round = 0; round < 10; round++) {
        const { sending, answer } = upload(`${url}/${path}`, { 'content-length': 16 * 2 ** 20 });
        sending.end(Buffer.alloc(16 * 2 ** 20));
        const sent = once(sending, 'finish');
        const response = await answer;
        expect([response.statusCode, await text(response)]).toEqual([413, 'too large']);
        await sent;
      }
    },
  );
});

test("a call's body may take longer than any other for as long as it keeps coming", async () => {
  const strict = await startServer({ settings: { TENANTRY_CLIENT_TIMEOUT_SECONDS: '1' } });
  await strict.admin.onboard(namespace);
  const { url } = await strict.admin.deploy({ ...app, name: 'slow' });
  const [steady, silent] = [upload(`${url}/count`), upload(`${url}/count`)];
  steady.sending.write('x');
  silent.sending.write('x');
  await expect
    .poll(async () => (await strict.admin.fn(namespace, 'slow')).instances)
    .toMatchObject([{ inFlight: 2 }]);
  const toApi = upload(`${strict.app.urls.api}/graphql`, {
    ...strict.admin.headers,
    'content-type': 'application/json',
  });
  let bytes = 1;
  const drip = setInterval(() => {
    bytes++;
    for (const { sending } of [steady, toApi]) sending.write(' ');
  }, 100);
  onTestFinished(() => clearInterval(drip));

  expect([(await silent.answer).statusCode, (await toApi.answer).statusCode]).toEqual([408, 408]);
  clearInterval(drip);
  steady.sending.end();
  expect(await text(await steady.answer)).toBe(String(bytes));
});
