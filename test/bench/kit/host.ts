import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterCase, scratchFolder } from './programs.ts';
import { hello } from './server.ts';

/** Starts the Node.js host by itself, with no sandbox, and has it load and answer the benchmarks' function. */
export async function startBareHost(folder = scratchFolder()) {
  const [socketPath, filepath] = [join(folder, 'socket'), join(folder, 'code')];
  writeFileSync(filepath, hello);
  const child = spawn(process.execPath, ['dist/runtimes/nodejs/host.mjs'], {
    env: { TENANTRY_HOST_SOCKET: socketPath },
    stdio: ['ignore', 'ignore', 'inherit', 'pipe'],
  });
  const stop = () => child.kill('SIGKILL');
  afterCase(stop);
  await once(child.stdio[3], 'data');
  const send = async (method: string, path: string, body?: string) =>
    text((await once(request({ socketPath, method, path, agent: false }).end(body), 'response'))[0]);
  await send('POST', '/v2/specialize', JSON.stringify({ filepath }));
  assert.equal(await send('GET', '/'), 'hello');
  return { socketPath, stop };
}
