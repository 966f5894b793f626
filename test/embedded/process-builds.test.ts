import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { answering } from '../support/api.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { suiteNeeding } from '../support/needs.ts';
import { ask, bubblewrap, startWorkloads } from '../support/process-workloads.ts';
import { isRunning, newMark } from '../support/processes.ts';
import { zip } from '../support/zip.ts';

afterEach(() => void vi.unstubAllEnvs());

const script = (text: string) => zip({ 'make.sh': text });
const byScript = { buildcmd: 'sh make.sh' };

function homeWith(files: Record<string, string>): string {
  const home = temporaryDirectory();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  // `npm test` hands its own settings down.
  for (const name of Object.keys(process.env)) if (/^npm_config_/i.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', home);
  return home;
}

test.each(['auto', 'off'])('a dependency is installed, and the result runs (sandbox %s)', async (mode) => {
  const { build, claim } = await (await startWorkloads({ TENANTRY_SANDBOX: mode })).tenant();
  const source = zip({
    'package.json': '{ "dependencies": { "word": "file:word" } }',
    'word/package.json': '{ "name": "word", "version": "1.0.0" }',
    'word/index.js': 'module.exports = "built";',
    'index.js': answering('require("word")'),
  });
  const built = build(source, { environment: { builder: { command: 'build' } } });
  expect(await ask(await claim(await built.result))).toBe('built');
  expect(built.log).toContain('added 1 package');
});

test("a single file gets its language's name, and the package's command beats the environment's", async () => {
  const { build } = await (await startWorkloads()).tenant();
  const environment = { builder: { command: 'cp  index.js ../result' } };
  expect(String(await build('one file', { environment }).result)).toBe('one file');
  await expect(build('x', { environment, buildcmd: 'false' }).result).rejects.toThrow(
    'The build exited with code 1.',
  );
});

test('a build that fails, writes nothing or passes its memory limit says so', async () => {
  const { build } = await (await startWorkloads({ TENANTRY_BUILD_MEMORY: '100Mi' })).tenant();
  const failing = build(script('echo no compiler >&2; exit 7'), byScript);
  await expect(failing.result).rejects.toThrow('The build exited with code 7.');
  expect(failing.log).toBe('no compiler\n');
  await expect(build(script(':'), byScript).result).rejects.toThrow('The build wrote nothing');
  const greedy = script('node -e "held = Buffer.alloc(200 * 2 ** 20, 1); setTimeout(() => {}, 60000)"');
  await expect(build(greedy, byScript).result).rejects.toThrow('it passed its memory limit of 100Mi.');
});

test('no link in a result is followed', async () => {
  const { tenant, dataDir } = await startWorkloads();
  const { build } = await tenant();
  const linking = (text: string) => build(script(text), byScript).result;
  for (const target of [dataDir.path, dataDir.databasePath])
    await expect(linking(`ln -s ${target} "$DEPLOY_PKG"`)).rejects.toThrow('The build wrote nothing');
  await expect(
    linking(`cp -a . "$DEPLOY_PKG"; ln -s ${dataDir.databasePath} "$DEPLOY_PKG/db"`),
  ).rejects.toThrow('The link "db" leads outside it.');
});

test('an abort stops a build, and leaves no process or file', async () => {
  const { tenant } = await startWorkloads();
  const { build } = await tenant();
  const scratch = dirname(dirname((await (await tenant()).claim(answering('1'))).address.socketPath));
  const [before, mark, abort] = [readdirSync(scratch), newMark(), new AbortController()];
  const running = build(script(`mkdir -p a/b; chmod 0 a; sh -c 'echo started; sleep 600; :' ${mark}`), {
    ...byScript,
    signal: abort.signal,
  });
  await expect.poll(() => running.log).toBe('started\n');
  expect(isRunning(mark)).toBe(true);

  abort.abort(new Error('The build was stopped.'));

  await expect(running.result).rejects.toThrow('The build was stopped.');
  await expect.poll(() => isRunning(mark)).toBe(false);
  expect(readdirSync(scratch)).toEqual(before);
});

test('an instance that is stopped while it is being filled leaves no file', async () => {
  const { workloads, backend, tenant } = await startWorkloads();
  const { claim, namespace } = await tenant();
  const scratch = dirname(dirname((await claim(answering('1'))).address.socketPath));
  const metadata = { namespace: namespace.name, name: 'key' };
  await backend.cluster.create(kinds.secret, { metadata, data: { key: 'AAAA' } });
  // A store so slow with the secret that the host has started, and been stopped, by then.
  const get = backend.cluster.get.bind(backend.cluster);
  const listens = (name: string) => existsSync(join(scratch, name, 'sock'));
  vi.spyOn(backend.cluster, 'get').mockImplementation(async (kind, ref) => {
    if (kind === kinds.secret) {
      await vi.waitUntil(() => readdirSync(scratch).filter(listens).length === 2, { timeout: 30_000 });
      await workloads.instances.clear(namespace);
    }
    return get(kind, ref);
  });

  await expect(claim(answering('2'), { fn: { secrets: [metadata] } })).rejects.toThrow();
  expect(readdirSync(scratch)).toEqual(['package.json']);
});

test("npm asks the machine's registry, without the machine's credentials", async () => {
  const seen: unknown[] = [];
  const registry = createServer(({ url, headers }, response) => {
    seen.push({ url, authorization: headers.authorization });
    response.writeHead(404).end('{}');
  });
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void registry.close());
  const address = `127.0.0.1:${registry.address().port}/npm/`;
  homeWith({ '.npmrc': `registry=http://me:hunter2@${address}\n//${address}:_authToken=hunter2\n` });
  vi.stubEnv('NO_PROXY', '127.0.0.1').stubEnv('no_proxy', '127.0.0.1');
  const { build } = await (await startWorkloads()).tenant();

  const { result } = build(zip({ 'package.json': '{ "dependencies": { "absent": "1" } }' }));
  await expect(result).rejects.toThrow('The build exited with code 1.');
  expect(seen).toContainEqual({ url: '/npm/absent', authorization: undefined });
});

suiteNeeding('builds in the sandbox', { ...bubblewrap, Go: ['go', 'version'] }, () => {
  test('a build gets certificates and proxies, and finds no credential', async () => {
    const certificate = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n';
    const home = homeWith({
      '.npmrc': '_authToken=hunter2',
      'ca.pem': `-----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----\n${certificate}`,
    });
    vi.stubEnv('SSL_CERT_FILE', join(home, 'ca.pem')).stubEnv('NPM_TOKEN', 'hunter2');
    vi.stubEnv('HTTPS_PROXY', 'http://me:hunter2@127.0.0.1:1');
    const { build } = await (await startWorkloads()).tenant();
    const looking = `{ env; cat "$SSL_CERT_FILE" ~/.npmrc ${home}/.npmrc; } > "$DEPLOY_PKG"; :`;

    const found = String(await build(script(looking), byScript).result);
    expect(found).toContain('HTTPS_PROXY=http://127.0.0.1:1\n');
    expect(found).toContain(certificate);
    expect(found).not.toContain('hunter2');
  });

  test('a process that a build leaves running is gone before its result is read', async () => {
    const { build } = await (await startWorkloads()).tenant();
    const mark = newMark();
    await build(script(`setsid sh -c 'sleep 600; :' ${mark} & echo done > "$DEPLOY_PKG"`), byScript).result;
    expect(isRunning(mark)).toBe(false);
  });

  test("Go's cache is one tenant's own, is out of reach of its own commands, and is bounded and cleared", async () => {
    // A stand-in for the compiler, which counts its builds in the cache and then gives up.
    const root = temporaryDirectory();
    mkdirSync(join(root, 'bin'));
    const counting = `[ "$2 $3" = "GOVERSION GOROOT" ] && exec printf 'go1.99\\n${root}\\n'
      [ "$1" = build ] || exit 0; mkdir -p "$GOCACHE"; cd "$GOCACHE"; echo run >> runs; head -c 5000000 /dev/zero >> bulk
      echo "runs: $(wc -l < runs)"; exit 1`;
    writeFileSync(join(root, 'bin/go'), `#!/bin/sh\n${counting}`, { mode: 0o755 });
    vi.stubEnv('PATH', `${join(root, 'bin')}:${process.env.PATH}`);
    const { workloads, tenant, dataDir } = await startWorkloads({ TENANTRY_BUILD_FILES: '8Mi' });
    const [first, second] = [await tenant(), await tenant()];
    const runs = async ({ build }) => {
      const built = build('package main', { language: 'go' });
      await built.result.catch(() => {});
      return Number(/runs: (\d+)/.exec(built.log)?.[1]);
    };
    expect([await runs(first), await runs(first), await runs(second), await runs(first)]).toEqual([
      1, 2, 1, 1,
    ]);
    const own = first.build(script('ls -d /cache; echo done > "$DEPLOY_PKG"'), {
      ...byScript,
      language: 'go',
    });
    await own.result;
    expect(own.log).toContain('No such file');

    await workloads.builds.clear(first.namespace);
    const kept = ({ namespace }) => existsSync(join(dataDir.path, 'build-cache', namespace.uid));
    expect([first, second].map(kept)).toEqual([false, true]);
  });
});
