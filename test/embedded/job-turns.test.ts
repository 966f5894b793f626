// The benchmark `jobs` does the same behind 100,000.
import { expect, test } from 'vitest';
import { newStore, onEachStore } from '../support/history.ts';
import { startJobBench } from '../support/job-bench.ts';

onEachStore((newDatabase) => {
  test("behind another tenant's long queue, a job starts at the first turn or the second", async () => {
    const places = 4;
    const { acme, addTenant, arrival, pass } = await startJobBench(() => newStore(newDatabase), {
      atOnce: { total: places, perTenant: 250 },
    });
    const other = await addTenant('other');
    await Promise.all([acme.deploy('busy'), other.deploy('rare')]);
    await Promise.all(Array.from({ length: 1000 }, () => acme.enqueue('busy')));
    const running = [];
    while (running.length < places) running.push(await arrival());

    await other.enqueue('rare');
    const next: string[] = [];
    for (const { answer } of running.slice(0, 2)) {
      await pass(1);
      answer();
      next.push((await arrival()).headers['x-fission-function-name']);
    }
    expect(next.sort()).toEqual(['busy', 'rare']);
  });
});
