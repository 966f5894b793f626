// `kill -9` in the middle of operations. Each must then be just as it is before or after an undisturbed run.
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { findProgram } from '../../src/workloads/processes/programs.ts';
import { call } from '../support/api.ts';
import { baseSettings, temporaryDirectory } from '../support/backend.ts';
import { type BuiltServer, type Run, runNode, whenReady } from '../support/built-server.ts';
import { suiteNeeding } from '../support/needs.ts';
import {
  dealt,
  expectWholeAndRepeatable,
  killDuring,
  type Profile,
  prepare,
  purge,
  random,
  rehearse,
} from './support/kills.ts';
import { inline, operations } from './support/operations.ts';
import { seed, sized } from './support/plan.ts';
import { processesUsing, strayFiles } from './support/remains.ts';

const kills = sized(100, 3);
/** How many operations each kill may hit. The kill is timed for the first of them. */
const atOnce = 4;
/** After every so many kills, the server that recovers is killed too. */
const killsPerStartKill = 3;

/** One data directory and one temporary folder, and the servers that follow each other on them. */
class Machine {
  readonly settings: Record<string, string> = {
    ...baseSettings(),
    TMPDIR: temporaryDirectory(),
    TENANTRY_ADMIN_TOKEN: '',
  };
  readonly dataDir = this.settings.TENANTRY_DATA_DIR;
  server: BuiltServer;
  /** How long the last start took from its first touch of the data directory. */
  #recoveryMs = 0;

  async start(): Promise<void> {
    const { run, touched } = this.#launch();
    const touchedAt = await touched;
    this.server = await whenReady(run, this.settings);
    this.server.admin = this.server.admin.as(readFileSync(join(this.dataDir, 'admin-token'), 'utf8').trim());
    this.#recoveryMs = performance.now() - touchedAt;
  }

  /** Resolves to whether the kill came before the server was ready. */
  async startAndKill(): Promise<boolean> {
    const { run, touched } = this.#launch();
    await touched;
    await pause(random() * this.#recoveryMs);
    await this.kill(run);
    return !run.stderr.includes('"msg":"ready"');
  }

  /** As it was before the first start. */
  wipe(): void {
    for (const name of readdirSync(this.dataDir)) rmSync(join(this.dataDir, name), { recursive: true });
  }

  async kill(run: Run = this.server): Promise<void> {
    run.child.kill('SIGKILL');
    expect(await run.ended, run.stderr).toBeNull();
    expect(run.stderr.split('\n').filter((line) => line.includes('"level":"error"'))).toEqual([]);
    await expect.poll(() => processesUsing(this.settings.TMPDIR)).toEqual([]);
  }

  async expectNothingStray(): Promise<void> {
    await expect.poll(() => strayFiles(this.dataDir)).toEqual([]);
    // The one that is left has the sockets and code of the server that runs.
    await expect.poll(() => readdirSync(this.settings.TMPDIR)).toHaveLength(1);
  }

  #launch() {
    const watcher = watch(this.dataDir);
    const TENANTRY_SANDBOX = random() < 0.5 ? 'auto' : 'off';
    const run = runNode(['dist/main.js', 'serve'], { TENANTRY_SANDBOX, ...this.settings });
    const touched = Promise.race([once(watcher, 'change'), run.ended]).finally(() => watcher.close());
    return { run, touched: touched.then(() => performance.now()) };
  }
}

suiteNeeding('kill -9', { '/proc': ['test', '-r', '/proc/self/mountinfo'] }, () => {
  test(`at ${kills} moments loses nothing, leaves nothing half made and orphans nothing (seed ${seed})`, {
    timeout: kills * 20_000 + 120_000,
  }, async () => {
    const machine = new Machine();
    await machine.start();
    const profiles: Profile[] = [];
    for (let next = 0; next < operations.length; next += atOnce) {
      const group = operations.slice(next, next + atOnce);
      profiles.push(...(await Promise.all(group.map((operation) => rehearse(machine.server, operation)))));
    }
    const deck = dealt(profiles);
    const starts = { 'before ready': 0, 'just after': 0 };
    const isCovered = () =>
      profiles.every(({ found }) => found['under way'] >= sized(3, 0)) &&
      profiles.some(({ found }) => found['under way'] > 0);

    let round = 0;
    while (round < kills || (!isCovered() && round < kills + 50)) {
      const chosen = Array.from({ length: atOnce }, () => deck.next().value);
      const attempts = await Promise.all(chosen.map((profile) => prepare(machine.server, profile)));
      await killDuring(machine.server, attempts, () => machine.kill());
      if (++round % killsPerStartKill === 0)
        starts[(await machine.startAndKill()) ? 'before ready' : 'just after']++;

      await machine.start();
      await Promise.all(attempts.map((attempt) => expectWholeAndRepeatable(machine.server, attempt)));
      await Promise.all(attempts.map(({ tenant }) => purge(machine.server, tenant)));
      await machine.expectNothingStray();
      if (round % 10 === 0) console.log(`Recovered from ${round} of ${kills} kills.`);
    }

    console.log(`${round} kills found the operations as follows. More came during a start:`, starts);
    console.table(Object.fromEntries(profiles.map(({ operation, found }) => [operation.name, found])));
    expect(isCovered()).toBe(true);
    expect(starts['before ready']).toBeGreaterThanOrEqual(sized(3, 0));
    expect(processesUsing(machine.settings.TMPDIR)).not.toEqual([]);
    machine.server.child.kill('SIGTERM');
    expect([await machine.server.ended, readdirSync(machine.settings.TMPDIR)]).toEqual([0, []]);
  });

  test('during the very first start never keeps the second from working', async () => {
    const machine = new Machine();
    await machine.start();
    for (let round = 0; round < sized(15, 1); round++) {
      await machine.kill();
      machine.wipe();
      await machine.startAndKill();
      await machine.start();
      await machine.server.admin.onboard('acme');
      await machine.expectNothingStray();
    }
  });
});

suiteNeeding(
  'kill -9 while a sandbox starts',
  { bubblewrap: ['bwrap', '--unshare-all', '--ro-bind', '/', '/', 'true'] },
  () => {
    test('leaves no process, though bubblewrap has yet to tie the sandbox to itself', async () => {
      // The moment is too short to aim at, so this bubblewrap never does.
      const folder = temporaryDirectory();
      const script = `for word; do shift; [ "$word" = --die-with-parent ] || set -- "$@" "$word"; done`;
      const real = findProgram('bwrap', process.env);
      writeFileSync(join(folder, 'bwrap'), `#!/bin/sh\n${script}\nexec ${real} "$@"\n`, { mode: 0o755 });
      const machine = new Machine();
      Object.assign(machine.settings, {
        PATH: `${folder}:${process.env.PATH}`,
        TENANTRY_SANDBOX: 'required',
      });
      await machine.start();
      await machine.server.admin.onboard('acme');
      const { url } = await machine.server.admin.deploy({ namespace: 'acme', name: 'f', ...inline('f') });
      expect(await call(url)).toEqual({ status: 200, body: 'f' });
      await machine.kill();
    });
  },
);
