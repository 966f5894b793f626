// What the tests' own servers, such as PostgreSQL and S3, have in common.
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export const toolsCache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tenantry');
const tools = join(toolsCache, 'tools/bin');

/** An argument for `env`, with which it finds the programs that `.ci/run install` fetches. */
export const withTools = `PATH=${tools}${delimiter}${process.env.PATH}`;

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}
