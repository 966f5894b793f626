// Functions that misbehave beside a tenant whose calls must all succeed. Each also ends by itself in time.
import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { startBuiltServer } from '../support/built-server.ts';
import { suiteNeeding } from '../support/needs.ts';
import { bubblewrap } from '../support/process-workloads.ts';
import { hostMark, isRunning, newMark } from '../support/processes.ts';
import { besideQuietTenant } from './support/neighbours.ts';
import { sized } from './support/plan.ts';

/** Longer than a test waits for anything, so that only the server can end it in time. */
const lifeSeconds = 60;
const loop = `for (const end = Date.now() + ${lifeSeconds * 1000}; Date.now() < end; );`;

/** Answers with its host's mark, and misbehaves if it is called with `?now`. */
const misbehaving = (statements: string) => `const { spawn, spawnSync } = require('node:child_process');
  module.exports = async ({ request, response }) => {
    if ('now' in request.query) { ${statements} }
    return { status: 200, body: ${hostMark} };
  };`;

/** Each is a statement that starts a shell script, and does not wait for it. */
const waysToFork = {
  child: (script: string) => `spawn('sh', ['-c', ${JSON.stringify(script)}], { stdio: 'ignore' });`,
  // In a session of its own, with a parent that is gone at once.
  daemon: (script: string) =>
    `spawnSync('sh', ['-c', ${JSON.stringify(`(${script}) &`)}], { stdio: 'ignore', detached: true });`,
};
const idling = (mark: string) => `sleep ${lifeSeconds}; : ${mark}`;
const isGone = (mark: string) => expect.poll(() => isRunning(mark), { interval: 100 }).toBe(false);

const modes = { required: bubblewrap, off: { Linux: ['test', '-d', '/proc/self'] } };
for (const [mode, needs] of Object.entries(modes)) {
  suiteNeeding(`with the sandbox ${mode}`, needs, () => {
    test('an instance that loops, exits or passes a limit is ended with all that it started', async () => {
      const { deploy, setTimeoutOf, logOf, expectQuietUnharmed } = await besideQuietTenant({
        TENANTRY_SANDBOX: mode,
        TENANTRY_INSTANCE_MEMORY: '128Mi',
        TENANTRY_MAX_PROCESSES: '20',
      });
      const holding = (mebibytes: number) =>
        `globalThis.held = Buffer.alloc(${mebibytes} * 2 ** 20, 1); setTimeout(process.exit, ${lifeSeconds * 1000});`;
      const crowd = `for n in $(seq 25); do sleep ${lifeSeconds} & done; wait`;
      const overMemory = 'passed its memory limit of 128Mi';
      const overProcesses = 'passed its limit of 20 processes';
      const faults: Record<string, { does: string; status?: number; notice?: string }> = {
        loops: { does: loop, status: 504 },
        'loops-deaf': { does: `process.on('SIGTERM', () => {}); ${loop}`, status: 504 },
        exits: { does: 'process.exit(3);', status: 502, notice: 'exited with code 3' },
        'kills-itself': { does: "process.kill(process.pid, 'SIGKILL');", status: 502 },
        hoards: { does: holding(160), notice: overMemory },
        'hoards-in-daemon': { does: waysToFork.daemon(`node -e '${holding(160)}'`), notice: overMemory },
        crowds: { does: waysToFork.child(crowd), notice: overProcesses },
        'crowds-in-daemon': { does: waysToFork.daemon(crowd), notice: overProcesses },
      };

      async function provoke(name: string): Promise<void> {
        const { does, status, notice } = faults[name];
        const offspring = newMark();
        const forks = Object.values(waysToFork).map((fork) => fork(idling(offspring)));
        const code = misbehaving(`if (request.query.now) { ${does} } else { ${forks.join(' ')} }`);
        const { url } = await deploy(name, code);
        const { body: host } = await call(`${url}?now`);
        expect([isRunning(host), isRunning(offspring)], name).toEqual([true, true]);

        // Only now, so that no call that behaves can run out of time.
        if (status === 504) await setTimeoutOf(name, 1);
        const answer = await call(`${url}?now=yes`);
        if (status) expect(answer.status, name).toBe(status);
        if (notice) await expect.poll(() => logOf(name), { message: name }).toContain(notice);
        await Promise.all([host, offspring].map(isGone));
        if (status === 504) await setTimeoutOf(name, 60);
        expect((await call(url)).status, name).toBe(200);
      }
      const names = Object.keys(faults);
      for (let from = 0; from < names.length; from += 3)
        await Promise.all(names.slice(from, from + 3).map(provoke));
      await expectQuietUnharmed();
    });

    test('a daemon goes with its function, and with a server that was killed once the next one starts', async () => {
      const server = await startBuiltServer({ TENANTRY_SANDBOX: mode });
      await server.admin.onboard('acme');
      const marks = { deleted: newMark(), kept: newMark() };
      for (const [name, mark] of Object.entries(marks)) {
        const code = misbehaving(waysToFork.daemon(idling(mark)));
        await call(`${(await server.admin.deploy({ namespace: 'acme', name, code })).url}?now`);
      }
      await server.admin.change(op.DeleteFunctionDocument, { namespace: 'acme', name: 'deleted' });
      await isGone(marks.deleted);
      expect(isRunning(marks.kept)).toBe(true);

      server.child.kill('SIGKILL');
      await server.ended;
      await startBuiltServer(server.settings);
      await isGone(marks.kept);
    });
  });
}

test('a crash costs exactly one call, however slowly the process dies', async () => {
  const { deploy, expectQuietUnharmed } = await besideQuietTenant();
  // Its connection closes first, and its listening socket lingers, as while the kernel takes a process apart.
  const dying = `request.socket.destroy();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Number(request.query.now));
    process.exit(1);`;
  const { url } = await deploy('dying', misbehaving(dying));
  for (let round = 0; round < sized(40, 2); round++) {
    const crash = await call(`${url}?now=${[600, 0, 1, 5, 20][round % 5]}`);
    expect([round, crash.status, (await call(url)).status]).toEqual([round, 502, 200]);
  }
  await expectQuietUnharmed();
});

test('a flood of output is held to the memory for logs, and pushes out no line of another', async () => {
  const { server, deploy, logOf, expectQuietUnharmed } = await besideQuietTenant();
  const { url } = await deploy(
    'flood',
    `module.exports = async ({ request: { query } }) => {
      const piece = query.lines ? 'noise\\n'.repeat(10_000) : 'x'.repeat(60_000);
      for (let count = 0; count < query.pieces; count++)
        await new Promise((resolve) => process.stdout.write(piece, resolve));
      return 'done';
    };`,
  );
  await call((await deploy('modest', answering("console.log('one line')"))).url);
  const before = await server.census();
  for (const query of [`pieces=${sized(400, 70)}`, `pieces=${sized(40, 8)}&lines=1`])
    expect(await call(`${url}?${query}`)).toEqual({ status: 200, body: 'done' });

  await expect.poll(() => logOf('flood')).toMatch(/\d+ lines were dropped/);
  // A tenant's logs may have 2 MB.
  expect((await server.census()).bytes - before.bytes).toBeLessThan(4e6);
  expect(await logOf('modest')).toBe('one line');
  await expectQuietUnharmed();
});

suiteNeeding('PHP', { php: ['php', '--version'] }, () => {
  test('a worker that crashes is a 502 as in any language, and an error of the code a 500', async () => {
    const { deploy, expectQuietUnharmed } = await besideQuietTenant();
    const code = `<?php function handler($context) {
      match ($_GET['do'] ?? '') {
        'exit' => exit(3),
        'die' => exec('kill -9 ' . getmypid()),
        'throw' => throw new Exception('deliberate'),
        'fatal' => eval('function handler() {}'),
        '' => null,
      };
    }`;
    const { url } = await deploy('worker', code, { language: 'PHP' });
    for (const [action, status] of Object.entries({ exit: 502, die: 502, throw: 500, fatal: 500 })) {
      const answer = await call(`${url}?do=${action}`);
      expect([action, answer.status, (await call(url)).status]).toEqual([action, status, 200]);
    }
    await expectQuietUnharmed();
  });
});
