// Schedules on a server that is killed again and again.
import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { uniqueName } from '../support/backend.ts';
import { startBuiltServer } from '../support/built-server.ts';
import { onEachStore } from '../support/history.ts';
import { reportingTo, startSink } from '../support/sink.ts';
import { patiently } from './support/job-site.ts';
import { seed, seededRandom, sized } from './support/plan.ts';

const [schedules, kills] = [sized(20, 6), sized(10, 1)];

onEachStore((newDatabase) => {
  test(`each slot of ${schedules} schedules is stored once across ${kills} kills (seed ${seed})`, async () => {
    const [sink, random] = [await startSink(), seededRandom()];
    const given = { TENANTRY_WARM_HOSTS: '0', TENANTRY_DATABASE_URL: (await newDatabase()) ?? '' };
    let server = await startBuiltServer(given);
    const { name: namespace } = await server.admin.onboard(uniqueName('slots'));
    await server.admin.deploy({ namespace, name: 'f', code: reportingTo(sink.url) });
    const names = Array.from({ length: schedules }, (_, index) => `s${index}`);
    for (const [index, name] of names.entries()) {
      const input = { namespace, name, functionName: 'f', cron: '* * * * * *', catchUp: (index % 2) * 100 };
      await server.admin.change(op.CreateTimeTriggerDocument, input);
    }
    const runs = (more: number) =>
      expect
        .poll(() => sink.reports.length, { ...patiently, interval: 1 })
        .toBeGreaterThan(sink.reports.length + more);
    for (let kill = 0; kill < kills; kill++) {
      await runs(random() * 2 * schedules);
      server.child.kill('SIGKILL');
      await server.ended;
      server = await startBuiltServer(server.settings);
    }
    const upAt = Date.now();
    const historyOf = async (name: string) =>
      (
        await server.admin.send(op.ScheduleHistoryDocument, { namespace, name, first: 1000 })
      ).history.nodes.reverse();
    for (const name of names) {
      await expect
        .poll(async () => Date.parse((await historyOf(name)).at(-1)?.at), patiently)
        .toBeGreaterThan(upAt);
      await server.admin.change(op.UpdateTimeTriggerDocument, { namespace, name, cron: '0 0 29 2 *' });
    }

    const stored: string[] = [];
    for (const name of names) {
      const entries = await historyOf(name);
      // Each entry begins at the second after the last one's slots: none is missing, and none is there twice.
      expect(entries.slice(1).map(({ at }) => Date.parse(at))).toEqual(
        entries.slice(0, -1).map(({ at, count }) => Date.parse(at) + count * 1000),
      );
      stored.push(...entries.flatMap(({ at, skipped }) => (skipped ? [] : `${name} ${at}`)));
    }
    const { totalCount } = await server.admin.send(`{ jobs(namespace: "${namespace}") { totalCount } }`);
    expect(totalCount).toBe(stored.length);
    const called = sink.reports.map(({ timer, slot }) => `${timer} ${slot}`);
    expect(called).toEqual([...new Set(called)]);
    expect(stored).toEqual(expect.arrayContaining(called));
  });
});
