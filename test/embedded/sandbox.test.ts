import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findProgram } from '../../src/workloads/processes/programs.ts';
import { answering, call } from '../support/api.ts';
import { baseSettings, temporaryDirectory } from '../support/backend.ts';
import { runNode, startBuiltServer } from '../support/built-server.ts';
import { suiteNeeding } from '../support/needs.ts';
import { ask, bubblewrap, startWorkloads } from '../support/process-workloads.ts';
import { zip } from '../support/zip.ts';

/** Answers with which of the secrets it can find, knowing where to look. */
const probe = `const fs = require('node:fs');
  const read = (path) => { try { return fs.readFileSync(path, 'utf8'); } catch { return ''; } };
  const list = (path) => { try { return fs.readdirSync(path, { recursive: true }).map((name) => path + '/' + name); } catch { return []; } };
  module.exports = ({ request: { query } }) => ({ status: 200, body: JSON.stringify({
    adminToken: read(query.dataDir + '/admin-token').startsWith('tnt_'),
    serverEnvironment: read('/proc/' + query.pid + '/environ').includes('SERVER_SECRET'),
    homeFile: read(query.home + '/notes') === 'private',
    otherCode: list(query.scratch).some((path) => read(path).includes('trade' + ' secret')),
    sockets: list(query.scratch).some((path) => path.endsWith('/sock')),
  }) });`;

suiteNeeding('the sandbox', bubblewrap, () => {
  test.each([
    ['required', false],
    ['off', true],
  ])("with the sandbox %s, a function's finding each secret is %s", async (mode, found) => {
    // All lie inside a folder that the sandbox shows, as they might under /usr. Its path suits a socket.
    const scratch = mkdtempSync('/tmp/tenantry-');
    onTestFinished(() => rmSync(scratch, { recursive: true }));
    const [home, dataDir] = [join(scratch, 'home'), join(scratch, 'data')];
    mkdirSync(home);
    writeFileSync(join(home, 'notes'), 'private');
    const { admin, child, stdout } = await startBuiltServer({
      TENANTRY_SANDBOX: mode,
      TENANTRY_SANDBOX_PATHS: scratch,
      TENANTRY_ADMIN_TOKEN: '',
      TENANTRY_DATA_DIR: dataDir,
      HOME: home,
      TMPDIR: scratch,
      SERVER_SECRET: 'x',
    });
    await Promise.all([admin.onboard('acme'), admin.onboard('rival')]);
    const other = await admin.deploy({
      namespace: 'acme',
      name: 'f',
      code: answering('1 /* trade secret */'),
    });
    expect(await call(other.url)).toMatchObject({ status: 200 });
    const { url } = await admin.deploy({ namespace: 'rival', name: 'probe', code: probe });
    const query = new URLSearchParams({ dataDir, home, scratch, pid: String(child.pid) });

    expect(JSON.parse((await call(`${url}?${query}`)).body)).toEqual({
      adminToken: found,
      serverEnvironment: found,
      homeFile: found,
      otherCode: found,
      sockets: found,
    });
    expect(stdout.includes('Functions are not fully isolated: TENANTRY_SANDBOX is off.')).toBe(found);
  });

  test('a function has no capabilities, a low priority, and only its own folders to write to', async () => {
    const shown = temporaryDirectory();
    writeFileSync(join(shown, 'data'), 'for all');
    const { tenant } = await startWorkloads({ TENANTRY_SANDBOX_PATHS: shown });
    const instance = await (await tenant()).claim(`const fs = require('node:fs');
      const writable = (path) => { try { fs.accessSync(path, fs.constants.W_OK); return true; } catch { return false; } };
      module.exports = () => ({ status: 200, body: JSON.stringify({
        capabilities: fs.readFileSync('/proc/self/status', 'utf8').match(/^Cap(Prm|Eff|Bnd):.*/gm).map((line) => parseInt(line.slice(7), 16)),
        priority: require('node:os').getPriority(),
        processes: fs.readdirSync('/proc').filter(Number).length,
        writable: ['.', '/tmp', '/dev/shm', '/', '/usr', '/etc', '/dev', '/proc/sys/kernel/hostname', process.argv[1], '${shown}'].filter(writable),
        etc: ['/etc/hosts', '/etc/shadow', '/etc/ssl/private'].filter(fs.existsSync),
        shown: fs.readFileSync('${shown}/data', 'utf8'),
      }) });`);
    expect(JSON.parse(await ask(instance))).toEqual({
      capabilities: [0, 0, 0],
      priority: Math.min(19, getPriority() + 5),
      processes: 3,
      writable: ['.', '/tmp', '/dev/shm'],
      etc: ['/etc/hosts'],
      shown: 'for all',
    });
  });

  test('all that a function writes shares one bound, and none of it reaches the disk', async () => {
    const { tenant } = await startWorkloads({ TENANTRY_INSTANCE_FILES: '4Mi' });
    const instance = await (await tenant()).claim(
      zip({
        shipped: 'old',
        'index.js': `const fs = require('node:fs');
      const attempt = (act) => { try { act(); return 'ok'; } catch (error) { return error.code; } };
      const write = (folder, mebibytes) => attempt(() => fs.writeFileSync(folder + '/written', Buffer.alloc(mebibytes * 2 ** 20)));
      const folders = ['.', __dirname, '/tmp', '/dev/shm', '/secrets', '/configs'];
      const each = (mebibytes) => [...new Set(folders.map((folder) => { const outcome = write(folder, mebibytes); fs.rmSync(folder + '/written'); return outcome; }))];
      module.exports = () => ({ status: 200, body: JSON.stringify({
        small: each(3), large: each(5), together: [write('/tmp', 3), write('.', 3), attempt(() => fs.truncateSync('written'))],
        sharedMemory: ['1M', '5M'].map((size) => require('node:child_process').spawnSync('ipcmk', ['-M', size]).status),
        socketFolder: write('/run/tenantry', 0),
        changed: [attempt(() => fs.appendFileSync(__dirname + '/shipped', '+new')), fs.readFileSync(__dirname + '/shipped', 'utf8')],
        files: attempt(() => { for (let count = 0; count < 2000; count++) fs.writeFileSync('/tmp/' + count, ''); }),
        device: attempt(() => fs.chmodSync('/dev/null', fs.statSync('/dev/null').mode)) !== 'ok',
      }) });`,
      }),
      { fn: { package: { functionName: 'index' } } },
    );
    expect(JSON.parse(await ask(instance))).toEqual({
      small: ['ok'],
      large: ['ENOSPC'],
      together: ['ok', 'ENOSPC', 'ok'],
      sharedMemory: [0, 1],
      socketFolder: 'ENOENT',
      changed: ['ok', 'old+new'],
      files: 'ENOSPC',
      device: true,
    });
    const onDisk = readdirSync(dirname(instance.address.socketPath), { recursive: true });
    expect(onDisk.filter((path) => /written|shipped/.test(path))).toEqual([
      'files/own/deployarchive/shipped',
    ]);
  });

  test('what a function writes counts toward its memory limit', async () => {
    const { tenant, outputOf } = await startWorkloads({ TENANTRY_INSTANCE_MEMORY: '80Mi' });
    const writing = `const piece = Buffer.alloc(2 ** 20);
      module.exports = () => { for (let count = 0; count < 90; count++) require('node:fs').appendFileSync('/tmp/big', piece); };`;
    const instance = await (await tenant()).claim(writing);
    await ask(instance).catch(() => {});
    await expect.poll(() => outputOf(instance)).toContain('it passed its memory limit of 80Mi');
  });

  test('a build that writes past its bound fails, and is told of the setting', async () => {
    const { tenant } = await startWorkloads({ TENANTRY_BUILD_FILES: '4Mi' });
    const source = zip({ 'make.sh': 'head -c 5000000 /dev/zero > "$DEPLOY_PKG"' });
    await expect((await tenant()).build(source, { buildcmd: 'sh make.sh' }).result).rejects.toThrow(
      'a build may write 4 MiB (TENANTRY_BUILD_FILES)',
    );
  });

  test('without a network helper it still hides files, and says what to install', async () => {
    const PATH = temporaryDirectory();
    symlinkSync(findProgram('bwrap', process.env), join(PATH, 'bwrap'));
    vi.stubEnv('PATH', PATH);
    const { tenant, backend, dataDir } = await startWorkloads({ TENANTRY_EGRESS_ALLOW: '' });
    expect(backend.sandboxProblem).toMatch(/^the sandbox needs these packages to be installed: slirp4netns/);
    expect(
      await ask(
        await (await tenant()).claim(
          answering(`String(require('node:fs').existsSync('${dataDir.databasePath}'))`),
        ),
      ),
    ).toBe('false');
  });

  test("a link in place of a function's socket leads no call to another instance", async () => {
    const { tenant } = await startWorkloads();
    const victim = await (await tenant()).claim(answering('"victim"'));
    const planter = await (await tenant()).claim(`const fs = require('node:fs');
      for (const path of ['sock', '/run/tenantry/sock'])
        try { fs.symlinkSync(${JSON.stringify(victim.address.socketPath)}, path); } catch {}
      ${answering('"planter"')}`);
    expect(await ask(planter)).toBe('planter');
  });

  test('an interpreter behind a shim in the home directory runs, and the rest of home stays hidden', async () => {
    const home = temporaryDirectory();
    const [shims, bin] = [join(home, 'shims'), join(home, 'versions/1/bin')];
    for (const folder of [shims, bin]) mkdirSync(folder, { recursive: true });
    // Says where the real one is, as Ruby itself does when a shim has started it.
    writeFileSync(join(shims, 'ruby'), `#!/bin/sh\necho 9.9.9; echo ${bin}/ruby`, { mode: 0o755 });
    writeFileSync(join(bin, 'ruby'), `#!/bin/sh\nls ${home} ${home}/versions/1 > "$DEPLOY_PKG"`, {
      mode: 0o755,
    });
    mkdirSync(join(home, 'versions/1/etc'));
    vi.stubEnv('HOME', home).stubEnv('PATH', `${shims}:${process.env.PATH}`);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { workloads, tenant } = await startWorkloads();

    const { result } = (await tenant()).build('x', { language: 'ruby', buildcmd: 'ruby' });
    expect(String(await result)).toBe(`${home}:\nversions\n\n${home}/versions/1:\nbin\n`);
    expect(await workloads.languages.versionOf('ruby')).toBe('9.9.9');
  });
});

test('where bubblewrap is missing, the banner says why', async () => {
  const missing = await startBuiltServer({ PATH: temporaryDirectory() });
  const reason =
    process.platform === 'linux'
      ? 'the sandbox needs these packages to be installed: bubblewrap'
      : 'the sandbox needs Linux';
  await expect.poll(() => missing.stdout).toContain(`Functions are not fully isolated: ${reason}.`);
});

suiteNeeding('a bubblewrap that cannot start', { Linux: ['test', '-d', '/proc/self'] }, () => {
  test('makes `required` refuse, with its complaint', async () => {
    const PATH = temporaryDirectory();
    writeFileSync(join(PATH, 'bwrap'), '#!/bin/sh\necho "bwrap: No permissions." >&2; exit 1', {
      mode: 0o755,
    });
    const refused = runNode(['dist/main.js', 'serve'], {
      ...baseSettings(),
      PATH,
      TENANTRY_SANDBOX: 'required',
    });
    expect([await refused.ended, refused.stderr]).toEqual([
      1,
      'tenantry: TENANTRY_SANDBOX is required, but bubblewrap cannot start (bwrap: No permissions).\n',
    ]);
  });
});

test('a language whose interpreter is missing or broken says what to install', async () => {
  const PATH = temporaryDirectory();
  writeFileSync(join(PATH, 'ruby'), '#!/bin/sh\necho "rbenv: no version set" >&2; exit 1', { mode: 0o755 });
  vi.stubEnv('PATH', PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { workloads, tenant } = await startWorkloads();
  const noPython =
    'This server cannot run python functions: python3 is not on its PATH. Install Python 3 and restart the server.';

  expect(await workloads.languages.unsupported('python')).toBe(noPython);
  await expect((await tenant()).claim('x', { language: 'python' })).rejects.toMatchObject({
    stage: 'unsupported',
    message: noPython,
  });
  expect(await workloads.languages.unsupported('ruby')).toContain(
    'ruby does not work (rbenv: no version set). Install Ruby',
  );
  expect([
    await workloads.languages.versionOf('ruby'),
    await workloads.languages.versionOf('nodejs'),
  ]).toEqual([undefined, process.versions.node]);
});
