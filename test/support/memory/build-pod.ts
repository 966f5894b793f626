// Plays the gateway for the built fetcher, whose port is fixed, from inside its container. It has the fetcher
// unpack FOLDER/source.zip in FOLDER/shared and upload that as FOLDER/result.zip, and prints its peak memory.
import { spawn } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { receiveMultipartFile } from '../../../src/api/multipart.ts';
import * as protocol from '../../../src/fetcher/protocol.ts';
import { postJson } from '../../../src/fetcher/runtime-protocol.ts';
import { peakBytesOf } from './container.ts';

const [folder = ''] = process.argv.slice(2);
const { privateKey } = generateKeyPairSync('ed25519');
const [namespace, pod] = ['namespace', 'name'].map((field) => readFileSync(`/etc/podinfo/${field}`, 'utf8'));
const address = { host: '127.0.0.1', port: protocol.fetcherPort };
const gateway = 'http://127.0.0.1:4000';

const storage = createServer(async (request, response) => {
  if (request.method === 'GET') return void createReadStream(join(folder, 'source.zip')).pipe(response);
  await untilFetcherStopsReading();
  await receiveMultipartFile(request, 'uploadfile', join(folder, 'result.zip'), Number.POSITIVE_INFINITY);
  response.end('{"id":"result"}');
});
await once(storage.listen(4000, '127.0.0.1'), 'listening');

const fetcher = spawn(
  process.execPath,
  ['dist/main.js', 'fetcher', '-secret-dir', folder, '-cfgmap-dir', folder, join(folder, 'shared')],
  { stdio: 'inherit', env: { [protocol.publicKeyVariable]: protocol.publicHalf(privateKey) } },
);
fetcher.on('exit', () => process.exit(1));
process.on('exit', () => fetcher.kill());
while (!(await postJson(address, '/healthz', '').catch(() => undefined))) await sleep(20);

/** A gateway is slower than a disk. What the fetcher reads ahead of it meanwhile, it has to hold. */
async function untilFetcherStopsReading(): Promise<void> {
  const mebibytesRead = () =>
    Number(/^rchar: (\d+)/.exec(readFileSync(`/proc/${fetcher.pid}/io`, 'utf8'))?.[1]) >> 20;
  for (let before = -1; before !== mebibytesRead(); await sleep(100)) before = mebibytesRead();
}

async function ask(path: string, request: object): Promise<void> {
  const body = JSON.stringify({ filename: 'code', ...request });
  const signature = protocol.signRequest(privateKey, { namespace, pod, path, body });
  const answer = await postJson(address, path, body, { headers: { [protocol.signatureHeader]: signature } });
  if (answer.status !== 200) throw new Error(answer.body);
}

await ask('/fetch', { fetchType: protocol.fetchTypes.url, url: gateway, package: { name: '' } });
await ask('/upload', { storagesvcurl: gateway });
console.log(peakBytesOf(Number(fetcher.pid)));
process.exit(0);
