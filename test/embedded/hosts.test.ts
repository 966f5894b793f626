// What a process host says and how it ends, in the sandbox and without one.
import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { stopGraceSeconds } from '../../src/workloads/stop-grace.ts';
import { answering } from '../support/api.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { startGate } from '../support/gate.ts';
import { suiteNeeding } from '../support/needs.ts';
import { ask, bubblewrap, startWorkloads } from '../support/process-workloads.ts';
import { isRunning, newMark } from '../support/processes.ts';

const memory = (limit: string) => ({ resources: { limits: { memory: limit } } });
const holding200Mi = answering('(globalThis.held = Buffer.alloc(200 * 2 ** 20, 1)).length');
const neverEnding = `process.on('SIGTERM', () => { console.log('stopping'); setInterval(() => {}, 1000); });
  ${answering('1')}`;

for (const [mode, needs] of Object.entries({
  required: bubblewrap,
  off: { Linux: ['test', '-d', '/proc/self'] },
})) {
  suiteNeeding(`hosts with the sandbox ${mode}`, needs, () => {
    const start = (settings = {}, clock?: FakeClock) =>
      startWorkloads({ TENANTRY_SANDBOX: mode, ...settings }, clock);

    test("output is passed on from loading to a crash's last words, and then how it ended", async () => {
      const { workloads, tenant, outputs, outputOf } = await start();
      const instance = await (await tenant()).claim(`console.log('héllo');
        module.exports = () => { require('node:fs').writeSync(1, 'last words'); process.exit(3); };`);
      await expect(ask(instance)).rejects.toThrow();
      workloads.instances.discard(instance);

      await expect
        .poll(() => outputOf(instance))
        .toBe('héllo\nlast words\nThe instance exited with code 3.\n');
      const { namespace, functionName, name } = instance;
      expect(outputs[0]).toMatchObject({ namespace, functionName, instance: name });
    });

    test('the output of code that fails to load is passed on', async () => {
      const { tenant, outputs } = await start();
      await expect((await tenant()).claim('throw new Error("no licence")')).rejects.toThrow('no licence');
      expect(outputs.flatMap(({ lines }) => lines).join('\n')).toContain('no licence');
    });

    test('a host that is let go gets SIGTERM, finishes its call, and leaves no notice, child or file', async () => {
      const [gate, child] = [await startGate(), newMark()];
      // With a clock that stands still, the grace time cannot run out.
      const { workloads, tenant, outputOf } = await start({}, new FakeClock());
      const instance = await (await tenant()).claim(`process.on('SIGTERM', () => console.log('draining'));
        require('node:child_process').spawn('sh', ['-c', 'sleep 600; :', '${child}'], { stdio: 'ignore' }).unref();
        ${answering(`(await fetch('${gate.url}')).status`)}`);
      const answer = ask(instance);
      await gate.holding(1);

      workloads.instances.release(instance);
      await expect.poll(() => outputOf(instance)).toBe('draining\n');
      expect(isRunning(child)).toBe(true);
      gate.open();
      expect(await answer).toBe('200');
      await expect.poll(() => existsSync(dirname(instance.address.socketPath))).toBe(false);
      expect([outputOf(instance), isRunning(child)]).toEqual(['draining\n', false]);
    });

    test('a clean-up that never ends gets one SIGTERM, and is killed at the grace time', async () => {
      const clock = new FakeClock();
      const { workloads, tenant, outputOf } = await start({}, clock);
      const { claim, namespace } = await tenant();
      const instance = await claim(neverEnding);
      workloads.instances.release(instance);
      await expect.poll(() => outputOf(instance)).toBe('stopping\n');
      const cleared = workloads.instances.clear(namespace);
      await clock.advance(stopGraceSeconds * 1000);
      await cleared;
      expect(outputOf(instance)).toBe(
        'stopping\nThe instance was ended because it had not stopped 10 s after SIGTERM.\n',
      );
    });

    test("the memory limit is the function's, else the environment's, else the setting", async () => {
      const { tenant, outputOf } = await start({ TENANTRY_INSTANCE_MEMORY: '100Mi' });
      const { claim } = await tenant();
      const roomy = await claim(holding200Mi, { fn: memory('1Gi'), environment: memory('110Mi') });
      await ask(roomy);

      const cases = {
        '120Mi': { fn: memory('120Mi') },
        '110Mi': { fn: memory('0'), environment: memory('110Mi') },
        '100Mi': {},
      };
      await Promise.all(
        Object.entries(cases).map(async ([limit, given]) => {
          const instance = await claim(holding200Mi, given);
          await ask(instance).catch(() => {});
          await expect
            .poll(() => outputOf(instance))
            .toBe(`The instance was ended because it passed its memory limit of ${limit}.\n`);
        }),
      );
      expect([await ask(roomy), outputOf(roomy)]).toEqual([String(200 * 2 ** 20), '']);
    });

    test('an instance with too many processes is ended, orphans counted', async () => {
      const { tenant, outputOf } = await start({ TENANTRY_MAX_PROCESSES: '10' });
      const spawning = `require('node:child_process').execSync('for n in 1 2 3 4 5 6 7 8 9 10 11 12; do sleep 60 & done', { stdio: 'ignore' })`;
      const instance = await (await tenant()).claim(answering(spawning));
      await ask(instance).catch(() => {});
      await expect
        .poll(() => outputOf(instance))
        .toBe('The instance was ended because it passed its limit of 10 processes.\n');
    });

    suiteNeeding('in Python', { python3: ['python3', '--version'] }, () => {
      test('files in memory and threads count too', async () => {
        const { tenant, outputOf } = await start({
          TENANTRY_INSTANCE_MEMORY: '64Mi',
          TENANTRY_MAX_PROCESSES: '8',
        });
        const { claim } = await tenant();
        const cases = {
          'memory limit of 64Mi': `file = ctypes.CDLL(None).memfd_create(b'held', 0)
    for _ in range(80): os.write(file, b'x' * 2 ** 20)`,
          'limit of 64 threads': 'for _ in range(70): threading.Thread(target=time.sleep, args=[60]).start()',
        };
        await Promise.all(
          Object.entries(cases).map(async ([limit, does]) => {
            const code = `import ctypes, os, threading, time\ndef main():\n    ${does}\n    return ''\n`;
            const instance = await claim(code, { language: 'python' });
            await ask(instance).catch(() => {});
            await expect
              .poll(() => outputOf(instance))
              .toBe(`The instance was ended because it passed its ${limit}.\n`);
          }),
        );
      });
    });

    test('one timer watches all hosts, and none runs once they are gone', async () => {
      const clock = new FakeClock();
      const { workloads, tenant } = await start({}, clock);
      const { claim, namespace } = await tenant();
      const before = clock.pendingTimers;
      await Promise.all([claim(answering('1')), claim(answering('2'))]);
      expect(clock.pendingTimers).toBe(before + 1);
      await workloads.instances.clear(namespace);
      expect(clock.pendingTimers).toBe(before);
    });
  });
}

test('no more hosts are stopping than may run, for a tenant and for the server', async () => {
  const clock = new FakeClock();
  const limits = { TENANTRY_INSTANCES_PER_TENANT: '1', TENANTRY_MAX_INSTANCES: '2' };
  const { workloads, tenant, outputOf } = await startWorkloads(limits, clock);
  const [calm, hasty, late] = [await tenant(), await tenant(), await tenant()];
  async function stopOne({ claim }: typeof calm) {
    const instance = await claim(neverEnding);
    workloads.instances.release(instance);
    await expect.poll(() => outputOf(instance)).toBe('stopping\n');
    return instance;
  }
  const crowdedOut = 'stopping\nThe instance was ended because too many instances were stopping at once.\n';

  const [oldest, first, second] = [await stopOne(calm), await stopOne(hasty), await stopOne(hasty)];
  await expect.poll(() => [oldest, first].map(outputOf)).toEqual(['stopping\n', crowdedOut]);
  await stopOne(late);
  await expect.poll(() => [oldest, second].map(outputOf)).toEqual([crowdedOut, 'stopping\n']);
  await clock.advance(stopGraceSeconds * 1000);
});

test('a claim that is given up ends a host that never listens', async () => {
  const python = join(temporaryDirectory(), 'python3');
  const hanging = `case $1 in *.py) touch "$0.started"; exec sleep 300;; esac; echo 3.11.0; echo "$0"`;
  writeFileSync(python, `#!/bin/sh\n${hanging}\n`, { mode: 0o755 });
  vi.stubEnv('PATH', `${dirname(python)}:${process.env.PATH}`);
  const { tenant } = await startWorkloads({ TENANTRY_SANDBOX: 'off', TENANTRY_WARM_HOSTS: '0' });
  const attempt = new AbortController();
  const claim = (await tenant()).claim('pass', { language: 'python', signal: attempt.signal });

  await expect.poll(() => existsSync(`${python}.started`)).toBe(true);
  attempt.abort();
  await expect(claim).rejects.toThrow(/python host .* at start/);
});
