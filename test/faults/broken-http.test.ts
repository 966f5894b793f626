// A function that writes to its connection whatever bytes it is sent.
import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { besideQuietTenant } from './support/neighbours.ts';
import { seededRandom, sized } from './support/plan.ts';

const parrot = `const { Server } = require('node:http');
  const write = ({ url, socket }) => {
    const query = new URL(url, 'http://host').searchParams;
    const bytes = Buffer.concat([Buffer.from(query.get('say'), 'hex'), Buffer.alloc(Number(query.get('pad')), 'x')]);
    socket.on('error', () => {}).end(bytes);
  };
  const { emit } = Server.prototype;
  Server.prototype.emit = function (event, request, ...rest) {
    const raw = (event === 'request' || event === 'upgrade') && request.url.includes('say=');
    return raw ? (write(request), true) : emit.call(this, event, request, ...rest);
  };
  module.exports = () => 'proper';`;

const saying = (text: string, pad = 0) => `?say=${Buffer.from(text, 'latin1').toString('hex')}&pad=${pad}`;
const upgrading = { connection: 'upgrade', upgrade: 'websocket' };
const ok = 'HTTP/1.1 200 OK\r\nconnection: close\r\n';
const chunked = `${ok}transfer-encoding: chunked\r\n\r\n`;

/** What the caller may get: the router's 502, a cut connection, or the part that was a valid answer. */
const answers: Record<string, [query: string, outcome: RegExp]> = {
  nothing: [saying(''), /^502/],
  'no HTTP': [saying('\x00\xff hello\r\n\r\n'), /^502/],
  'half a head': [saying(`${ok}content-le`), /^502/],
  'a status of two digits': [saying('HTTP/1.1 99 Low\r\n\r\n'), /^502/],
  'a status of four digits': [saying('HTTP/1.1 1000 High\r\n\r\n'), /^502/],
  'only interim answers': [saying('HTTP/1.1 103 Hints\r\n\r\n'.repeat(50)), /^502/],
  'a 100 that nobody asked for': [saying('HTTP/1.1 100 Continue\r\n\r\n'), /^502/],
  'an upgrade that nobody asked for': [
    saying('HTTP/1.1 101 Go\r\nconnection: upgrade\r\nupgrade: x\r\n\r\n'),
    /^502/,
  ],
  'a 101 with no upgrade': [saying('HTTP/1.1 101 Go\r\n\r\n'), /^502/],
  "a space in a header's name": [saying(`${ok}a b: c\r\n\r\n`), /^502/],
  'a control character in a header': [saying(`${ok}a: \x01\r\n\r\n`), /^502/],
  'an endless header': [saying(`${ok}a: `, 5e6), /^502/],
  'two lengths': [saying(`${ok}content-length: 1\r\ncontent-length: 2\r\n\r\nab`), /^502/],
  'a negative length': [saying(`${ok}content-length: -1\r\n\r\n`), /^502/],
  'a length and chunks': [
    saying(`${ok}content-length: 1\r\ntransfer-encoding: chunked\r\n\r\n0\r\n\r\n`),
    /^502/,
  ],
  'a body that is too short': [saying(`${ok}content-length: 10\r\n\r\nhalf`), /^cut/],
  'a large body that is too short': [saying(`${ok}content-length: 9000000\r\n\r\n`, 5e6), /^cut/],
  'a chunk with no size': [saying(`${chunked}zz\r\n`), /^cut/],
  'no last chunk': [saying(`${chunked}4\r\nhalf\r\n`), /^cut/],
  'a body that is too long': [saying(`${ok}content-length: 2\r\n\r\nabcdef`), /^200 2 bytes/],
  'two answers': [saying('HTTP/1.1 200 OK\r\ncontent-length: 1\r\n\r\na'.repeat(2)), /^200 1 bytes/],
  'a body with a 204': [saying('HTTP/1.1 204 None\r\nconnection: close\r\n\r\nbody'), /^204 0 bytes/],
  'a large body that ends with its connection': [saying(`${ok}\r\n`, 5e6), /^200 5000000 bytes/],
  'a small body that ends with its connection': [saying(`${ok}\r\n`, 40_000), /^200 40000 bytes/],
  'a file name that is not ASCII': [
    saying(`${ok}content-length: 1\r\ncontent-disposition: attachment; filename="\xc3\xa9"\r\n\r\na`),
    /^200 1 bytes/,
  ],
};

async function outcomeOf(url: string, headers = {}): Promise<string> {
  try {
    const [response] = await once(request(url, { agent: false, headers }).end(), 'response');
    let bytes = 0;
    for await (const chunk of response) bytes += chunk.length;
    return `${response.statusCode} ${bytes} bytes`;
  } catch (error) {
    return error.code === 'ECONNRESET' ? 'cut' : `passed on as broken HTTP: ${error.message}`;
  }
}

test('broken HTTP from a function never passes as a whole answer, and never reaches the next call', async () => {
  const { server, deploy, expectQuietUnharmed } = await besideQuietTenant();
  const { admin } = server;
  const { url } = await deploy('parrot', parrot);
  const named = { namespace: 'unruly', name: 'parrot' };
  const proper = `200 ${'proper'.length} bytes`;

  const expectRecovery = async (what: string) =>
    expect.soft(await outcomeOf(url), `after ${what}`).toBe(proper);

  for (const [what, [query, outcome]] of Object.entries(answers)) {
    const ways = {
      'on the router port': () => outcomeOf(url + query),
      'below /fn/': () => outcomeOf(`${admin.url}/fn/unruly/parrot${query}`, admin.headers),
      ...(!what.includes('upgrade') && { 'to an upgrade': () => outcomeOf(url + query, upgrading) }),
    };
    for (const [way, ask] of Object.entries(ways)) {
      expect.soft(await ask(), `${what}, ${way}`).toMatch(outcome);
      await expectRecovery(`${what}, ${way}`);
    }
    const { invocation } = await admin.send(op.InvokeFunctionDocument, {
      input: { ...named, path: `/${query}` },
    });
    if (!outcome.source.startsWith('^20'))
      expect.soft(invocation?.status ?? 502, `${what}, invoked`).toBe(502);
    await expectRecovery(`${what}, invoked`);
  }

  const random = seededRandom();
  const valid = [
    `${ok}content-length: 5\r\nx-a: b\r\n\r\nhello`,
    `${chunked}5\r\nhello\r\n0\r\nx-a: b\r\n\r\n`,
  ];
  for (let round = 0; round < sized(1000, 50); round++) {
    const bytes = Buffer.from(valid[round % 2]);
    for (let count = 0; count <= round % 3; count++)
      bytes[Math.floor(random() * bytes.length)] = random() * 256;
    const text = bytes.toString('latin1');
    expect.soft(await outcomeOf(url + saying(text)), JSON.stringify(text)).toMatch(/^(?!504)(cut|\d{3} )/);
  }

  await expect
    .poll(async () => (await admin.fn('unruly', 'parrot')).instances)
    .toMatchObject([{ inFlight: 0 }]);
  await expectQuietUnharmed();
});
