import { expect, test } from 'vitest';
import { fakeBasics } from '../../../test/support/fake-clock.ts';
import { Cache } from '../../cluster/cache.ts';
import { kinds } from '../../cluster/kinds.ts';
import { LogStore } from './log-store.ts';

const limits = { logBytes: 50_000, logBytesPerTenant: 20_000, logLinesPerSecond: 1e6 };
const everything = { tail: 5000 };

function openStore() {
  const basics = fakeBasics();
  const functions = new Cache(kinds.function, basics.log);
  let emit: (output: object) => void;
  const outputs = { onOutput: (listener) => (emit = listener), problemOf: async () => undefined };
  const store = new LogStore(basics, { caches: { functions }, outputs, limits });
  function add(namespace: string, name: string) {
    const fn = { metadata: { namespace, name, uid: `${namespace}/${name}`, resourceVersion: '1' } };
    functions.applyWrite(fn);
    const source = { namespace, functionName: name, functionUid: fn.metadata.uid, instance: 'i', at: 1 };
    let written = 0;
    return {
      fn,
      write(count: number) {
        for (const end = written + count; written < end; ) emit({ ...source, lines: [String(++written)] });
      },
      read: async () => (await store.read(fn, everything)).map(({ text }) => text),
    };
  }
  return { store, functions, add, signal: basics.signal };
}

test("memory is bounded for a tenant and for all, and a noisy log never takes a quiet one's lines", async () => {
  const { store, functions, add } = openStore();
  const quiet = [add('a', 'quiet'), add('z', 'quiet')];
  for (const log of quiet) log.write(3);
  add('a', 'noisy').write(5000);
  expect(store.bytes).toBeLessThanOrEqual(limits.logBytesPerTenant + 303);

  const noisy = ['b', 'c', 'd', 'e'].map((namespace) => add(namespace, 'noisy'));
  for (const log of noisy) log.write(5000);
  expect(store.bytes).toBeLessThanOrEqual(limits.logBytes);
  for (const log of quiet) expect(await log.read()).toEqual(['1', '2', '3']);
  for (const log of noisy) expect((await log.read()).at(-1)).toBe('5000');

  for (const { metadata } of functions.all()) functions.applyDeletion(metadata);
  expect(store.bytes).toBe(0);
});

test('a reader that falls behind is told how many lines it has lost', async () => {
  const { store, add, signal } = openStore();
  const log = add('a', 'f');
  log.write(1);
  const lines = (await store.follow(log.fn, everything))(signal);
  const next = async () => (await lines.next()).value.text;
  expect(await next()).toBe('1');
  log.write(1000);
  const [oldestKept] = await log.read();
  expect(await next()).toBe(`${oldestKept - 2} lines were dropped before this reader could take them.`);
  expect(await next()).toBe(oldestKept);
});
