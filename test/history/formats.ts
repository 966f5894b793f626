import { expect, test } from 'vitest';
import { sqlOver } from '../../src/history/engines/engine.ts';
import { migrate, migrations } from '../../src/history/migrations.ts';
import { rowsIn } from '../support/history.ts';
import { startJobBench } from '../support/job-bench.ts';

/** By table, a row with a value of its own in each column that the statements make. */
function sampleRows(statements: string[]): Record<string, object> {
  const tables = statements.map((each) => /^create table (\w+) (.*)/s.exec(each)).filter(Boolean);
  const rowOf = (columns: string) =>
    Object.fromEntries(
      [...columns.matchAll(/(\w+) (text|bigint|double)/g)].map(([, name, type], index) => [
        name,
        { text: `${name} é`, bigint: 2 ** 42 + index, double: index + 0.5 }[type],
      ]),
    );
  return Object.fromEntries(tables.map(([, table, columns]) => [table, rowOf(columns)]));
}

export function formatsContract(newStore): void {
  test('a history of format 1 keeps every row of every table, and then runs jobs', async () => {
    const store = await newStore();
    const engine = await store.connect();
    const rows = sampleRows(migrations[0](engine.spelling));
    expect(Object.keys(rows)).toHaveLength(14);
    await engine.transaction(async (run) => {
      await migrate(engine, run, { installation: 'ours', now: 1234 }, migrations.slice(0, 1));
      for (const [table, row] of Object.entries(rows))
        await sqlOver(engine, run).insertInto(table).values(row).execute();
    });
    expect(await engine.read('select format from history')).toEqual([{ format: 1 }]);
    await engine.close();

    const bench = await startJobBench(async () => store);
    bench.desk.always = 200;
    await bench.acme.deploy('f');
    await bench.reaches(await bench.acme.enqueue('f'), 'SUCCEEDED');
    expect(await rowsIn(bench.history, 'history')).toEqual([
      { format: migrations.length, installation: 'ours', created_at: 1234 },
    ]);
    for (const [table, row] of Object.entries(rows))
      expect(await rowsIn(bench.history, table), table).toContainEqual(expect.objectContaining(row));
  });
}
