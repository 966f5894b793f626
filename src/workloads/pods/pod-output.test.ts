// More pods than a test cluster can run, on a stand-in that serves their logs as a kubelet does.
import { EventEmitter, once } from 'node:events';
import { expect, test } from 'vitest';
import { fakeBasics, settle } from '../../../test/support/fake-clock.ts';
import { Cache } from '../../cluster/cache.ts';
import { ClusterError } from '../../cluster/index.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { LogQuery, PodLogs } from '../../cluster/pod-logs.ts';
import { LogStreams } from './log-streams.ts';
import { PodOutput } from './pod-output.ts';

type Entry = { stamp: string; text: string };

function setUp(streams?: LogStreams) {
  const basics = fakeBasics();
  const pods = new Cache(kinds.pod, basics.log);
  /** By pod, the log of each run. */
  const runs = new Map<string, Entry[][]>();
  const changes = new EventEmitter().setMaxListeners(0);
  const streamed = new Set<string>();
  const polls: Array<Partial<LogQuery> & { name: string }> = [];
  let [version, nanoseconds] = [0, 0];

  async function* textOf(name: string, log: Entry[], query: LogQuery, follows: boolean) {
    const { sinceTime = '', tailLines = log.length, signal } = query;
    const start = Math.max(0, log.length - tailLines);
    try {
      for (let at = start; !signal.aborted; ) {
        const entry = log[at];
        if (entry) {
          const prefix = at === start || log[at - 1]?.text.endsWith('\n') ? `${entry.stamp} ` : '';
          at++;
          if (entry.stamp >= sinceTime.slice(0, 19)) yield prefix + entry.text;
        } else if (follows && runs.get(name)?.at(-1) === log) {
          streamed.add(name);
          await once(changes, name, { signal }).catch(() => {});
        } else return;
      }
    } finally {
      if (follows) streamed.delete(name);
    }
  }
  const open = async (name: string, query: LogQuery, follows: boolean) => {
    if (!follows) polls.push({ ...query, name });
    const log = runs.get(name)?.at(query.previous ? -2 : -1);
    if (!log) throw new ClusterError('Invalid', 'There is no such container.');
    return textOf(name, log, query, follows);
  };
  const logs: PodLogs = {
    readLog: ({ name }, query) => open(name, query, false),
    followLog: ({ name }, query) => open(name, query, true),
  };

  const output = new PodOutput(basics, logs, pods, { bookmarkOf: async () => undefined }, streams);
  const lines = new Map<string, string[]>();
  output.onOutput((each) => lines.set(each.instance, [...(lines.get(each.instance) ?? []), ...each.lines]));
  output.lead(basics.signal);

  /** Tells the cache of a pod, which starts it if it is new. */
  function show(
    name: string,
    { node = 'a', deletionTimestamp = undefined as string | undefined } = {},
  ): void {
    if (!runs.has(name)) runs.set(name, [[]]);
    const containerID = `run-${runs.get(name)?.length}`;
    const container = { name: 'function', image: '', restartCount: 0, containerID, state: { running: {} } };
    const identity = { namespace: 'acme', name, uid: name, labels: { functionUid: name } };
    pods.applyWrite({
      metadata: { ...identity, resourceVersion: `${++version}`, creationTimestamp: '', deletionTimestamp },
      status: { hostIP: node, containerStatuses: [container] },
    });
  }
  const newStamp = (): string =>
    new Date(basics.clock.now()).toISOString().replace('Z', `${String(++nanoseconds).padStart(6, '0')}Z`);
  function print(name: string, text: string, stamp = newStamp()): void {
    runs.get(name)?.at(-1)?.push({ stamp, text });
    changes.emit(name);
  }
  function restart(name: string): void {
    runs.get(name)?.push([]);
    changes.emit(name);
  }
  /** The kubelet serves only the file that it writes to. */
  const rotate = (name: string): unknown => runs.get(name)?.at(-1)?.splice(0);
  const linesOf = (name: string): string[] => lines.get(name) ?? [];
  return {
    clock: basics.clock,
    logs,
    output,
    streamed,
    polls,
    show,
    print,
    newStamp,
    restart,
    rotate,
    linesOf,
  };
}

const named = (stem: string, count: number): string[] =>
  Array.from({ length: count }, (_, index) => `${stem}${index}`);

test('each node has at most 16 streams, and every line of its other pods arrives once too', async () => {
  const { clock, streamed, show, print, linesOf } = setUp();
  const [crowded, roomy] = [named('a', 40), named('b', 3)];
  const all = [...crowded, ...roomy];
  for (const name of all) show(name, { node: name.slice(0, 1) });
  const printed = new Map(all.map((name) => [name, [] as string[]]));
  for (let round = 0; round < 12; round++) {
    // A different few are loud in each round, so that streams change hands.
    for (const [index, name] of all.entries()) {
      const line = `${round}`.padEnd(index % 12 === round ? 1500 : 1, '.');
      print(name, `${line}\n`);
      printed.get(name)?.push(line);
    }
    await clock.advance(700);
    expect(crowded.filter((name) => streamed.has(name)).length).toBeLessThanOrEqual(16);
  }
  await clock.advance(2500);
  expect(new Map(all.map((name) => [name, linesOf(name)]))).toEqual(printed);
  expect([streamed.size, roomy.every((name) => streamed.has(name))]).toEqual([19, true]);
});

test('a pod that gets busy takes the stream of a quiet one, and one that is deleted takes any', async () => {
  const { clock, streamed, polls, show, print, linesOf } = setUp(new LogStreams(1));
  for (const name of ['first', 'second']) show(name);
  await clock.advance(60_000);
  expect([...streamed]).toEqual(['first']);
  expect(polls.length).toBeLessThan(12);

  print('first', 'cut ');
  print('second', 'x'.repeat(100).concat('\n'));
  await clock.advance(10_000);
  print('second', 'at once\n');
  await settle();
  expect([[...streamed], linesOf('second').at(-1)]).toEqual([['second'], 'at once']);

  show('first', { deletionTimestamp: 'now' });
  await settle();
  print('first', 'and whole\n');
  await settle();
  expect([[...streamed], linesOf('first')]).toEqual([['first'], ['cut and whole']]);
});

test('polls neither lose nor repeat lines that share a stamp, come out of order or are many', async () => {
  const { clock, show, print, newStamp, linesOf } = setUp(new LogStreams(0));
  show('pod');
  const [earlier, later] = [newStamp(), newStamp()];
  for (const [index, stamp] of [later, later, earlier, later].entries()) {
    print('pod', `${index}\n`, stamp);
    await clock.advance(2500);
  }
  const many = named('line', 500);
  for (const line of many) print('pod', `${line}\n`);
  await clock.advance(10_000);
  expect(linesOf('pod')).toEqual(['0', '1', '2', '3', ...many]);
});

test.each([0, 20_000])('the last lines before a restart arrive, with its news %i ms late', async (lateMs) => {
  const { clock, show, print, restart, linesOf } = setUp(new LogStreams(0));
  show('pod');
  print('pod', 'first\n');
  await clock.advance(30_000);
  print('pod', 'last\n');
  restart('pod');
  print('pod', 'again\n');
  if (lateMs > 0) await clock.advance(lateMs);
  show('pod');
  await settle();
  expect(linesOf('pod')).toEqual(['first', 'last', 'again']);
});

test('a rotation between two polls is told of, once', async () => {
  const { clock, show, print, rotate, linesOf } = setUp(new LogStreams(0));
  show('pod');
  print('pod', 'first\n');
  await clock.advance(10_000);
  print('pod', 'rotated away\n');
  rotate('pod');
  for (const line of ['next', 'last']) {
    print('pod', `${line}\n`);
    await clock.advance(10_000);
  }
  expect(linesOf('pod')).toEqual(['first', expect.stringContaining('may be missing'), 'next', 'last']);
});

test('whoever asks for the logs of a quiet pod does not wait for its next poll', async () => {
  const { clock, output, show, print, linesOf } = setUp(new LogStreams(0));
  show('pod');
  await clock.advance(1000 - 1);
  print('pod', 'new\n');
  await output.problemOf('pod');
  expect(linesOf('pod')).toEqual(['new']);
});

test("on a node with no inotify instance left, lines arrive and the kubelet's complaint is not one", async () => {
  const { clock, logs, show, print, linesOf } = setUp();
  logs.followLog = async (pod, query) =>
    (async function* () {
      yield* await logs.readLog(pod, query);
      yield 'failed to create fsnotify watcher: too many open files';
    })();
  show('pod');
  for (const line of ['one', 'two']) {
    print('pod', `${line}\n`);
    await clock.advance(10_000);
  }
  expect(linesOf('pod')).toEqual(['one', 'two']);
});
