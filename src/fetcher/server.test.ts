import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryDirectory } from '../../test/support/backend.ts';
import { sha256 } from '../lib/hash.ts';
import { keyFromSeed, publicHalf, signatureHeader, signRequest } from './protocol.ts';
import { postJson } from './runtime-protocol.ts';
import { createFetcher } from './server.ts';
import { warmUp } from './warm-up.ts';

async function listening(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { host: '127.0.0.1', port: server.address().port };
}

/** Pods test it against the API server and a real runtime. Here only its own checks are of interest. */
async function start(checksum = sha256('the code')) {
  const key = keyFromSeed(randomBytes(32));
  const sharedDir = temporaryDirectory();
  const peer = await listening(createServer((_request, response) => response.end('the code')));
  const deployment = { url: `http://${peer.host}:${peer.port}/archive`, checksum: { sum: checksum } };
  const directories = { sharedDir, secretDir: sharedDir, configMapDir: sharedDir };
  const options = {
    namespace: 'acme',
    pod: 'pod-1',
    runtime: peer,
    publicKey: publicHalf(key),
    read: async () => ({ spec: { deployment } }),
  };
  const address = await listening(createFetcher({ ...options, ...directories }).server);

  function specialize({ signer = key, fetch = {}, ...signed } = {}) {
    const FetchReq = {
      fetchType: 1,
      package: { namespace: 'acme', name: 'p' },
      filename: 'deployarchive',
      ...fetch,
    };
    const request = {
      namespace: 'acme',
      pod: 'pod-1',
      path: '/specialize',
      body: JSON.stringify({ FetchReq, LoadReq: { envVersion: 2 } }),
    };
    const headers = { [signatureHeader]: signRequest(signer, { ...request, ...signed }) };
    return postJson(address, request.path, request.body, { headers });
  }
  return { sharedDir, specialize };
}

test('it takes exactly one specialization', async () => {
  const { sharedDir, specialize } = await start();
  const answers = await Promise.all([specialize(), specialize()]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(readFileSync(join(sharedDir, 'deployarchive'), 'utf8')).toBe('the code');
});

test.each([
  ["another tenant's key", { signer: keyFromSeed(randomBytes(32)) }],
  ['another namespace', { namespace: 'zeta' }],
  ['another pod', { pod: 'pod-2' }],
  ['another body', { body: '{}' }],
])('a signature with %s is refused, and does not use the pod up', async (_title, signed) => {
  const { specialize } = await start();
  expect((await specialize(signed)).status).toBe(401);
  expect((await specialize()).status).toBe(200);
});

test.each([
  ['a wrong checksum', sha256('other code'), {}, 'does not match its checksum'],
  [
    'a secret of another namespace',
    undefined,
    { secretList: [{ namespace: 'zeta', name: 's' }] },
    "outside the pod's namespace",
  ],
  ['a file name with a path in it', undefined, { filename: '../x' }, 'not a plain file name'],
])('%s is a 400 that leaves no file', async (_title, checksum, fetch, reason) => {
  const { sharedDir, specialize } = await start(checksum);
  expect(await specialize({ fetch })).toEqual({ status: 400, body: expect.stringContaining(reason) });
  expect(readdirSync(sharedDir)).toEqual([]);
});

test('the warm-up gets through a specialization, and leaves no file', async () => {
  const sharedDir = temporaryDirectory();
  await warmUp({ namespace: 'acme', pod: 'pod-1', sharedDir });
  expect(readdirSync(sharedDir)).toEqual([]);
});
