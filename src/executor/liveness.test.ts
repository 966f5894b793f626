import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { hasDied } from './liveness.ts';

/** A server on TCP, as a pod has. Once it listens it runs the statement. */
async function serverThat(statement: string) {
  const code = `const server = http.createServer().listen(0, '127.0.0.1', () => {
    fs.writeSync(1, String(server.address().port));
    ${statement}
  });
  setTimeout(process.exit, 60_000);`;
  const child = spawn(process.execPath, ['-e', code]);
  onTestFinished(() => void child.kill('SIGKILL'));
  const [port] = await once(child.stdout, 'data');
  return { child, address: { host: '127.0.0.1', port: Number(String(port)) } };
}

const blocks = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000);';

test('a server that takes connections lives, and so does one that is too busy to', async () => {
  const servers = await Promise.all(['', blocks].map(serverThat));
  expect(await Promise.all(servers.map(({ address }) => hasDied(address)))).toEqual([false, false]);
});

test('one that ends with the connection in its backlog has died', async () => {
  const { child, address } = await serverThat(blocks);
  const verdict = hasDied(address);
  setImmediate(() => child.kill('SIGKILL'));
  expect(await verdict).toBe(true);
});
