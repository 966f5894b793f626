// What an app's own process spends on a request: as a function, and on the server that it has at home.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zip } from '../support/zip.ts';
import { freePort, Program, scratchFolder, startPeer } from './kit/programs.ts';
import { type Bench, compare, interleaved, repeated } from './kit/report.ts';
import { Caller, startServer, until } from './kit/server.ts';

const folderOf = (app: string): string => `test/bench/peers/apps/${app}`;

/** Each app tells its own CPU time, which a sandbox hides from outside. */
function cpuPerRequest(caller: Caller, prefix: string, count: number) {
  const cpuMicros = async () => Number(await caller.text(`${prefix}/cpu`));
  return async () => {
    const before = await cpuMicros();
    await repeated(count, 8, async (id) =>
      assert.equal(await caller.text(`${prefix}/items/${id}`), `{"id":${id}}`),
    );
    return ((await cpuMicros()) - before) / count;
  };
}

async function asFunction(app: string, language: string): Promise<Caller> {
  // Builds need the machine's registries, which its variables and its home folder name.
  const { HOME, ...others } = process.env;
  const registries = Object.entries(others).filter(([name]) => /^(npm_config|pip)_|_proxy$|cert/i.test(name));
  const { api, router } = await startServer({ HOME, ...Object.fromEntries(registries) });
  const files = readdirSync(folderOf(app)).map((name) => [name, readFileSync(join(folderOf(app), name))]);
  const archiveBase64 = zip(Object.fromEntries(files)).toString('base64');
  await api.onboard(['acme']);
  await api.deploy('acme', app, { language, code: undefined, archiveBase64, maxInstances: 1 });
  const state = () => api.ask(`{ function(namespace: "acme", name: "${app}") { status statusMessage } }`);
  await until(async () => (await state()).status !== 'BUILDING', 200);
  assert.deepEqual(await state(), { status: 'READY', statusMessage: null });
  return router;
}

async function atHome(command: (port: string) => string[], variables = {}): Promise<Caller> {
  const port = String(await freePort());
  new Program(command(port), { PORT: port, ...variables }).child.stderr.resume();
  const caller = new Caller(`http://127.0.0.1:${port}`);
  await until(() => caller.text('/cpu').catch(() => false), 50);
  return caller;
}

/**
 * A server that is called directly finds several requests each time that it wakes, and one behind a proxy finds
 * fewer, whatever runs it. So the app's own server is measured both ways.
 */
async function compareCpu(
  { quick }: Bench,
  title: string,
  prefix: string,
  [ours, own]: Caller[],
  count: number,
) {
  const proxy = new Caller((await startPeer('bare-proxy.mjs', { UPSTREAM: own.url })).url);
  const sides = [
    cpuPerRequest(ours, prefix, count),
    cpuPerRequest(proxy, '', count),
    cpuPerRequest(own, '', count),
  ];
  await interleaved(quick ? 3 : 15, ...sides);
  const [hosted, proxied, direct] = await interleaved(quick ? 5 : 30, ...sides);
  compare(`A request to ${title}, its CPU`, 'µs', [hosted, proxied], 'its own server, behind a proxy', 1.2);
  compare('The same', 'µs', [hosted, direct], 'its own server, called directly', 1.2);
}

export async function expressApp(bench: Bench) {
  const own = await atHome(() => [process.execPath, `${folderOf('express')}/server.js`]);
  await compareCpu(
    bench,
    'an Express app',
    '/acme/express',
    [await asFunction('express', 'NODEJS'), own],
    2000,
  );
}

export async function fastApiApp(bench: Bench) {
  const packages = scratchFolder();
  execFileSync('python3', ['-m', 'pip', 'install', '--quiet', '--target', packages, 'fastapi', 'uvicorn'], {
    stdio: 'pipe',
  });
  const uvicorn = [
    'python3',
    '-B',
    '-m',
    'uvicorn',
    'main:app',
    '--no-access-log',
    '--app-dir',
    folderOf('fastapi'),
  ];
  const own = await atHome((port) => [...uvicorn, '--port', port], { PYTHONPATH: packages });
  await compareCpu(
    bench,
    'a FastAPI app',
    '/acme/fastapi',
    [await asFunction('fastapi', 'PYTHON'), own],
    1000,
  );
}
