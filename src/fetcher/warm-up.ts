import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fetchTypes, publicHalf, signatureHeader, signRequest } from './protocol.ts';
import { type Address, postJson } from './runtime-protocol.ts';
import { createFetcher, type FetcherOptions } from './server.ts';

/**
 * Node.js loads and compiles much of its code on first use. A rehearsal on a throwaway fetcher, with a key and a
 * runtime of its own, moves that cost from a caller's cold start to the pod's wait in the pool.
 */
export async function warmUp(options: FetcherOptions): Promise<void> {
  const { privateKey } = generateKeyPairSync('ed25519');
  const sharedDir = await mkdtemp(join(options.sharedDir, '.warm-up-'));
  const servers: Server[] = [];
  async function listening(server: Server): Promise<Address> {
    servers.push(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return { host: '127.0.0.1', port: (server.address() as AddressInfo).port };
  }
  try {
    const runtime = await listening(createServer((_, response) => response.end()));
    const { server } = createFetcher({ ...options, sharedDir, runtime, publicKey: publicHalf(privateKey) });
    const archive = { literal: 'AAAA' };
    const FetchReq = { fetchType: fetchTypes.deployment, package: { name: '' }, filename: 'code', archive };
    const [path, body] = ['/specialize', JSON.stringify({ FetchReq, LoadReq: { envVersion: 2 } })];
    const headers = { [signatureHeader]: signRequest(privateKey, { ...options, path, body }) };
    const answer = await postJson(await listening(server), path, body, { headers });
    if (answer.status >= 300) throw new Error(answer.body);
  } finally {
    for (const server of servers) server.close();
    await rm(sharedDir, { recursive: true, force: true });
  }
}
