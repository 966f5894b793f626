// The test cluster enforces no memory limit, so the programs of a pod are measured against theirs here.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { parseQuantity } from '../../src/cluster/quantity.ts';
import { readConfig } from '../../src/settings/index.ts';
import { defaultUnzipLimits } from '../../src/storage/zip/unzip.ts';
import { readZip } from '../../src/storage/zip/zip-reader.ts';
import { hostFiles } from '../../src/workloads/languages.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { startHostProcess, writeCode } from '../support/host-process.ts';
import { inContainer, peakBytesOf } from '../support/memory/container.ts';
import { suiteNeeding } from '../support/needs.ts';
import { bubblewrap } from '../support/process-workloads.ts';
import { zip } from '../support/zip.ts';

const config = readConfig({});
const [fetcherLimit, instanceLimit] = [config.fetcherMaxMem, config.instanceMemory].map(parseQuantity);

async function run([program, ...args]: string[]): Promise<number> {
  return Number((await promisify(execFile)(program, args)).stdout);
}

suiteNeeding('peak memory', bubblewrap, () => {
  test('Node.js takes the limit that these tests give it for that of its container', async () => {
    const command = [process.execPath, '-p', 'String(process.constrainedMemory())'];
    expect(await run(inContainer(command, instanceLimit))).toBe(instanceLimit);
  });

  test('the fetcher stays within its limit while it unpacks, zips and uploads a package larger than pandas', async () => {
    const folder = temporaryDirectory();
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const modules = Array.from({ length: 8000 }, (_, index) => ({
      name: `site-packages/package-${index % 50}/internal/part-${index % 1000}/module-${index}.py`,
      content: `value = ${index}\n`,
      method: 0,
    }));
    const library = { name: 'library.so', content: randomBytes(80 * 2 ** 20), method: 0 };
    writeFileSync(join(folder, 'source.zip'), zip([...modules, library]));
    const podInfo = join(folder, 'podinfo');
    mkdirSync(podInfo);
    for (const field of ['namespace', 'name']) writeFileSync(join(podInfo, field), 'acme');

    const command = [process.execPath, '--import', 'tsx', 'test/support/memory/build-pod.ts', folder];
    const mounts = [
      '--tmpfs',
      join(folder, 'shared'),
      '--tmpfs',
      '/etc',
      '--ro-bind',
      podInfo,
      '/etc/podinfo',
    ];
    const peak = await run(inContainer(command, fetcherLimit, mounts));

    const result = join(folder, 'result.zip');
    expect(statSync(result).size).toBeGreaterThan(library.content.length);
    expect(await readZip(result, defaultUnzipLimits, async ({ entries }) => entries.length)).toBe(8001);
    expect(peak).toBeLessThan(fetcherLimit);
  });

  test.each([
    [
      'nodejs',
      [process.execPath],
      'export default async ({ request }) => ({ status: 200, body: { pid: process.pid, orders: request.body } });',
    ],
    [
      'python',
      ['python3', '-B'],
      'import os\ndef main(event, context):\n    return {"pid": os.getpid(), "orders": event["body"]}\n',
    ],
  ])(
    "the %s host needs less than half of an instance's limit for an ordinary function",
    async (language, interpreter, code) => {
      const program = resolve('dist/runtimes', language, hostFiles[language]);
      const host = await startHostProcess(inContainer([...interpreter, program], instanceLimit));
      const loaded = await host.specialize({ filepath: writeCode(host.folder, code), functionName: '' });
      expect(loaded.status, loaded.body).toBeLessThan(300);

      const orders = Array.from({ length: 1000 }, (_, id) => ({
        id,
        note: `Order ${id} of an ordinary size`,
      }));
      const request = {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(orders),
      };
      for (let round = 0; round < 20; round++)
        await Promise.all(Array.from({ length: 10 }, () => host.call(request)));
      const answer = JSON.parse((await host.call(request)).body);
      expect(answer.orders).toEqual(orders);
      expect(peakBytesOf(answer.pid)).toBeLessThan(instanceLimit / 2);
    },
  );
});
