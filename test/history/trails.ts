import { expect, test } from 'vitest';
import { LogLines, matches } from '../../src/history/ledgers/log-lines.ts';
import { dayMs } from '../../src/history/pruning.ts';
import { type Opened, rowsIn } from '../support/history.ts';
import { away } from './store.ts';

const limits = { days: 7, bytes: 50_000, bytesPerTenant: 20_000 };

function logsOn({ history, clock }: Opened) {
  const lines = new LogLines(history, limits);
  function logOf(tenant: string, name: string) {
    const owner = { tenant, tenancy: tenant, function_name: name, function_uid: `${tenant}/${name}` };
    let written = 0;
    const log = {
      add(text: string, more = {}) {
        const { at = clock.now() } = more;
        const line = {
          key: history.keys.next(at),
          at,
          instance: 'i',
          requestId: undefined,
          notice: false,
          text,
          ...more,
        };
        return lines.add(owner, line) && line;
      },
      async write(count: number) {
        for (const end = written + count; written < end; ) log.add(String(++written));
        await history.flush();
      },
      read: async (filter = {}) =>
        (await lines.page(owner.function_uid, filter, 5000)).map(({ text }) => text).reverse(),
    };
    return log;
  }
  const bytesOf = async (table: string, tenancy?: string) =>
    (await rowsIn(history, table)).reduce(
      (sum, row) => ((tenancy ?? row.tenancy) === row.tenancy ? sum + row.bytes : sum),
      0,
    );
  return { lines, logOf, bytesOf };
}

export function trailsContract(newStore): void {
  test("logs are bounded for a tenant and for all, and a noisy log never takes a quiet one's lines", async () => {
    const { logOf, bytesOf } = logsOn(await (await newStore()).open());
    const quiet = [logOf('a', 'quiet'), logOf('z', 'quiet')];
    for (const log of quiet) await log.write(3);
    await logOf('a', 'noisy').write(2000);
    expect(await bytesOf('log_lines', 'a')).toSatisfy(
      (bytes) => bytes > 17_000 && bytes <= limits.bytesPerTenant,
    );

    const noisy = ['b', 'c', 'd', 'e'].map((tenant) => logOf(tenant, 'noisy'));
    for (const log of noisy) await log.write(500);
    await expect
      .poll(() => bytesOf('log_lines'))
      .toSatisfy((bytes) => bytes > 35_000 && bytes <= limits.bytes);
    for (const log of quiet) expect(await log.read()).toEqual(['1', '2', '3']);
    for (const log of noisy) expect((await log.read()).at(-1)).toBe('500');
    await expect.poll(async () => (await bytesOf('trails')) - (await bytesOf('log_lines'))).toBe(0);
  });

  test('pruning takes old lines, and all lines of those who are gone', async () => {
    const server = await (await newStore()).open();
    const { lines, logOf } = logsOn(server);
    const [kept, idle, gone] = [logOf('a', 'kept'), logOf('a', 'idle'), logOf('b', 'gone')];
    const longAgo = { at: server.clock.now() - 7 * dayMs - 1 };
    for (const log of [kept, idle]) log.add('old', longAgo);
    for (const log of [kept, gone]) await log.write(1);
    await lines.trail.prune(server.clock.now(), ({ tenant }) => tenant === 'b', server.signal);

    expect(await rowsIn(server.history, 'log_lines')).toMatchObject([{ function_uid: 'a/kept', text: '1' }]);
    expect(await rowsIn(server.history, 'trails')).toMatchObject([{ function_uid: 'a/kept', bytes: 101 }]);
  });

  test('a search finds the same in stored lines as in live ones, and takes its text literally', async () => {
    const log = logsOn(await (await newStore()).open()).logOf('a', 'f');
    const written = ['100%', '100 of them', 'a_b', 'axb', 'Hey!', 'ZOË', 'Zoë', 'c:\\dir'].map(
      (text, index) => log.add(text, { requestId: `r${index % 2}` }),
    );
    const found = { '0%': ['100%'], a_: ['a_b'], 'hEY!': ['Hey!'], zoë: ['Zoë'], '\\': ['c:\\dir'], "'": [] };
    for (const [search, texts] of Object.entries(found)) {
      expect(await log.read({ search }), search).toEqual(texts);
      expect(written.filter((line) => matches(line, { search })).map(({ text }) => text)).toEqual(texts);
    }
    expect(await log.read({ search: '100', requestId: 'r1' })).toEqual(['100 of them']);
    log.add('nul \0 here');
    expect(await log.read({ search: '\0' })).toEqual(['nul \uFFFD here']);
  });

  test('while the store is away, one function cannot take all the room that lines have to wait in', async () => {
    const server = await (await newStore()).open();
    const { logOf } = logsOn(server);
    const [noisy, quiet] = [logOf('a', 'f'), logOf('a', 'quiet')];
    server.faults.refusal = away;
    await expect(noisy.write(1)).rejects.toThrow();
    const accepted = Array.from({ length: 1026 }, () => noisy.add('x'.repeat(8192 - 100))).filter(Boolean);
    quiet.add('still here');
    server.faults.refusal = undefined;

    expect([accepted.length, [...server.history.lost]]).toEqual([1024, [['logs', 2]]]);
    await expect.poll(() => quiet.read()).toEqual(['still here']);
  });
}
