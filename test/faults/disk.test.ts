import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { built, builtBy } from '../support/builds.ts';
import type { BuiltServer } from '../support/built-server.ts';
import { startGate, steadyCalls } from '../support/gate.ts';
import { suiteNeeding } from '../support/needs.ts';
import { largeCode } from '../support/uploads.ts';
import { archive, inline } from './support/operations.ts';
import { storedOf, strayFiles } from './support/remains.ts';
import { SmallDisk, smallDiskNeeds } from './support/small-disk.ts';

const namespace = 'acme';
const fn = (name: string) => ({ namespace, name });
const unavailable = (message: RegExp) => [{ code: 'UNAVAILABLE', message: expect.stringMatching(message) }];

/** A tenant with a function that is being called, and one that has no instance yet. */
async function startBusy(disk: SmallDisk) {
  const server = await disk.start();
  await server.admin.onboard(namespace);
  const warm = await server.admin.deploy({ ...fn('warm'), ...inline('warm') });
  const cold = await server.admin.deploy({ ...fn('cold'), ...archive('cold') });
  expect((await call(warm.url)).status).toBe(200);
  return { server, cold, calls: steadyCalls(warm.url, 1, 10) };
}

/** Every way in which code comes to need a file. */
async function expectFilesRefused({ admin }: BuiltServer, cause: RegExp) {
  for (const code of [{ code: largeCode('large') }, archive('zip')]) {
    const created = await admin.refusals(op.CreateFunctionDocument, {
      ...fn('new'),
      language: 'NODEJS',
      ...code,
    });
    const updated = await admin.refusals(op.UpdateFunctionDocument, {
      ...fn('warm'),
      route: '/moved',
      ...code,
    });
    expect([created, updated]).toMatchObject([unavailable(cause), unavailable(cause)]);
  }
  const form = new FormData();
  form.append('archive', new Blob([largeCode('upload')]), 'code.zip');
  for (const body of [largeCode('upload'), form]) {
    const answer = await call(`${admin.url}/uploads`, { method: 'POST', headers: admin.headers, body });
    expect(answer).toEqual({ status: 503, body: expect.stringMatching(cause) });
  }
}

/** No call has failed, writes work again, and a restart finds just what was acknowledged. */
async function expectRecovery(
  disk: SmallDisk,
  { server, cold, calls }: Awaited<ReturnType<typeof startBusy>>,
) {
  const { url } = await server.admin.deploy({ ...fn('new'), ...archive('new') });
  expect(await call(url)).toEqual({ status: 200, body: 'new' });
  await expect.poll(() => call(cold.url)).toEqual({ status: 200, body: 'cold' });
  const answers = await calls.stop();
  expect(new Set(answers.map(({ status, body }) => `${status} ${body}`))).toEqual(new Set(['200 warm']));
  await expect.poll(() => strayFiles(disk.outside(disk.dataDir))).toEqual([]);
  expect(server.stderr).not.toContain('"level":"error"');

  server.child.kill('SIGKILL');
  await server.ended;
  const { routerUrl } = await disk.start();
  for (const name of ['warm', 'cold', 'new'])
    expect(await call(`${routerUrl}/${namespace}/${name}`)).toEqual({ status: 200, body: name });
}

suiteNeeding('a disk of its own', smallDiskNeeds, () => {
  test('while it is full, writes and cold starts fail with that cause and warm calls go on', async () => {
    const disk = await SmallDisk.mount();
    const busy = await startBusy(disk);
    const { admin } = busy.server;
    const stored = () => storedOf({ settings: { TENANTRY_DATA_DIR: disk.outside(disk.dataDir) } }, namespace);
    await expect.poll(stored).toContainEqual(expect.stringContaining('tenantry.io/phase'));
    // A new function's trigger has one for a moment, until its Function is written.
    await expect.poll(stored).not.toContainEqual(expect.stringContaining('tenantry.io/last-error'));
    const before = await stored();
    const free = disk.fill();

    // Enough of them that the server's log runs out of room too.
    for (let round = 0; round < 10; round++) {
      const refusals = await Promise.all([
        admin.refusals(op.OnboardTenantDocument, { name: 'late' }),
        admin.refusals(op.CreateFunctionDocument, { ...fn('new'), language: 'NODEJS', ...inline('new') }),
        admin.refusals(op.UpdateFunctionDocument, { ...fn('warm'), route: '/moved', ...inline('new') }),
        admin.refusals(op.DeleteFunctionDocument, fn('warm')),
        admin.refusals(op.RetireTenantDocument, { name: namespace, mode: 'PURGE' }),
      ]);
      expect(refusals).toMatchObject(Array(5).fill(unavailable(/disk is full/)));
    }
    await expectFilesRefused(busy.server, /disk is full/);
    expect(await admin.refusals(op.InvokeFunctionDocument, fn('cold'))).toMatchObject(
      unavailable(/disk is full/),
    );
    expect(await admin.fn(namespace, 'cold')).toMatchObject({ status: 'READY' });
    expect(await stored()).toEqual(before);
    const readiness = async () => JSON.parse((await call(`${admin.url}/readyz`)).body);
    const problems = [
      "The server's disk is full.",
      expect.stringMatching(/^The history store cannot be written: .*full/),
    ];
    expect(await readiness()).toEqual({ ok: true, problems });

    free();
    await expect.poll(readiness).toEqual({ ok: true, problems: [] });
    const { nodes } = await admin.send(op.AuditLogDocument, {
      outcome: 'UNAVAILABLE',
      action: 'retireTenant',
    });
    expect(nodes).toHaveLength(10);
    await admin.onboard('late');
    expect(busy.server.stderr).toMatch(/"action":"onboardTenant"[^\n]*"late","outcome":"OK"/);
    await expectRecovery(disk, busy);
  });

  test('whichever file of a cold start is one too many, the caller hears that the disk is full', async () => {
    const disk = await SmallDisk.mount({ TENANTRY_WARM_HOSTS: '0' });
    const { admin } = await disk.start();
    await admin.onboard(namespace);
    const free = disk.useUpFiles();
    const heard = [];
    // A function each, since one that has just failed to start is refused without an attempt.
    for (let spare = 0; spare < 20; spare++) {
      await admin.deploy({ ...fn(`cold-${spare}`), ...inline('cold') });
      const [refusal] = await admin.refusals(op.InvokeFunctionDocument, fn(`cold-${spare}`));
      heard.push(refusal?.message ?? 'an answer');
      if (!refusal) break;
      expect(disk.workspaces()).toEqual([]);
      free(1);
    }
    expect([...new Set(heard)]).toEqual([
      "No instance of the function could be started. The server's disk is full.",
      'an answer',
    ]);
  });

  test('a build whose own command meets a full disk is run again', async () => {
    const disk = await SmallDisk.mount({ TENANTRY_WARM_HOSTS: '0' });
    const { admin } = await disk.start();
    await admin.onboard(namespace);
    const gate = await startGate();
    const script = `fetch('${gate.url}').then(() => require('node:fs').writeFileSync('made', ''))`;
    const { url } = await admin.deploy({ ...fn('slow'), ...builtBy(script, inline('slow').code) });
    await gate.holding(1);
    const free = disk.useUpFiles();
    gate.open();
    await expect
      .poll(() => admin.send(op.PackageBuildDocument, fn('slow-pkg')))
      .toMatchObject({ buildLog: expect.stringContaining("will be run again. The server's disk is full.") });

    free();
    expect(await built(admin, namespace, 'slow')).toMatchObject({ status: 'READY' });
    expect(await call(url)).toEqual({ status: 200, body: 'slow' });
  });

  test.each([
    [
      'read-only',
      ['mount', '--bind', '-o', 'ro', '$data', '$data'],
      ['umount', '$data'],
      /disk is read-only/,
    ],
    [
      'without permission',
      ['chmod', '-R', 'u-w', '$data'],
      ['chmod', '-R', 'u+w', '$data'],
      /lacks permission/,
    ],
  ])(
    'while the data directory is %s, code is refused, a build waits and calls go on',
    async (_how, inflict, lift, cause) => {
      const disk = await SmallDisk.mount();
      const run = (command: string[]) =>
        disk.run(...command.map((word) => word.replace('$data', disk.dataDir)));
      const busy = await startBusy(disk);
      const { admin } = busy.server;
      const gate = await startGate();
      const script = `fetch('${gate.url}'); require('node:fs').writeFileSync('ballast', require('node:crypto').randomBytes(3e5))`;
      await admin.deploy({ ...fn('slow'), ...builtBy(script, inline('slow').code) });
      await gate.holding(1);
      run(inflict);

      await expectFilesRefused(busy.server, cause);
      expect(await call(busy.cold.url)).toEqual({ status: 200, body: 'cold' });
      gate.open();
      const build = () => admin.send(op.PackageBuildDocument, fn('slow-pkg'));
      await expect.poll(build).toMatchObject({ buildLog: expect.stringMatching(cause) });

      run(lift);
      expect(await built(admin, namespace, 'slow')).toMatchObject({ status: 'READY' });
      await expectRecovery(disk, busy);
    },
  );

  test('a server stops cleanly on a read-only data directory, and says in one line why it cannot start on one', async () => {
    const disk = await SmallDisk.mount();
    const server = await disk.start();
    disk.run('mount', '--bind', '-o', 'ro', disk.dataDir, disk.dataDir);
    server.child.kill('SIGTERM');
    expect(await server.ended).toBe(0);

    const next = disk.launch();
    expect([await next.ended, next.stderr]).toEqual([
      1,
      expect.stringMatching(
        /^tenantry: Cannot use the data directory \S+: EROFS: read-only file system.*\n$/,
      ),
    ]);
  });
});
