import { expect, onTestFinished, test } from 'vitest';
import { pruneEvents } from '../../src/history/events/event-rows.ts';
import { EventStream } from '../../src/history/events/event-stream.ts';
import { dayMs } from '../../src/history/pruning.ts';
import { interruptible } from '../../src/lib/interruptible.ts';
import { type Opened, rowsIn } from '../support/history.ts';
import { away } from './store.ts';

/** A leader of a stream whose changes are texts such as `a1`, the first letter of which names a tenant and a thing. */
async function leadOn({ basics, history, clock }: Opened) {
  const resumed: Array<string[] | undefined> = [];
  const installation = { sign: () => Buffer.alloc(32) };
  const stream = new EventStream<string>(
    basics,
    { history, installation, catchUp: async () => {} },
    {
      name: 'namespaces',
      about: (change) => ({ tenant: change[0], at: clock.now() }),
      encode: String,
      decode: String,
      resume: (states) => void resumed.push(states),
    },
  );
  const term = new AbortController();
  onTestFinished(() => term.abort());
  void stream.lead(term.signal);
  await stream.opened();
  function follow(after?: string, tenant?: string) {
    const follower = {
      after,
      tenant,
      snapshot: () => [],
      wants: (change) => change.startsWith(tenant ?? ''),
    };
    const steps = interruptible(term.signal, (signal) => stream.follow(follower, signal));
    const reader = {
      cursor: after,
      /** The steps up to this one. */
      async upTo(last: string) {
        const taken = [];
        while (taken.at(-1) !== last && taken.at(-1) !== 'ended') {
          const { value = { step: 'ended', cursor: reader.cursor } } = await steps.next();
          reader.cursor = value.cursor;
          taken.push(value.change ?? value.step);
        }
        return taken;
      },
    };
    return reader;
  }
  async function cursorNow() {
    const reader = follow();
    await reader.upTo('synced');
    return reader.cursor;
  }
  const append = (...changes: string[]) => {
    for (const change of changes) stream.append(change[0], change);
  };
  return { stream, resumed, follow, cursorNow, append, stepDown: () => term.abort() };
}

const many = (letter: string, count: number) => Array.from({ length: count }, (_, index) => letter + index);

export function eventsContract(newStore): void {
  test("a new leader gets the last state of each thing, and resumes its predecessors' cursors", async () => {
    const store = await newStore();
    const server = await store.open();
    const first = await leadOn(server);
    const atStart = await first.cursorNow();
    first.append('a1', 'b1');
    const afterTwo = await first.cursorNow();
    first.append(...many('c', 450), 'a2');
    first.stream.forget('c');
    first.stepDown();
    await server.history.close();

    const second = await leadOn(await store.open());
    second.append('b2');
    expect([first.resumed, second.resumed]).toEqual([[[]], [['a2', 'b1']]]);
    expect(await second.follow(afterTwo).upTo('synced')).toEqual([...many('c', 450), 'a2', 'b2', 'synced']);
    expect(await second.follow(atStart, 'a').upTo('synced')).toEqual(['a1', 'a2', 'synced']);
  });

  test('a follower gets a change only once it is stored', async () => {
    const store = await newStore();
    const [leader, engine] = [await leadOn(await store.open()), await store.connect()];
    const reader = leader.follow();
    await reader.upTo('synced');
    for (const change of many('a', 5)) {
      leader.append(change);
      await reader.upTo(change);
      expect((await engine.read('select body from events order by position')).at(-1)).toEqual({
        body: change,
      });
    }
    await engine.close();
  });

  test('a follower that is further behind than memory reaches misses nothing', async () => {
    const leader = await leadOn(await (await newStore()).open());
    const reader = leader.follow();
    await reader.upTo('synced');
    const changes = many('a', 10_500);
    leader.append(...changes);
    expect(await reader.upTo(changes.at(-1))).toEqual(changes);
  });

  test('a deposed leader cannot append, and whoever saw its lost events is reset', async () => {
    const store = await newStore();
    const cutOff = await store.open();
    const old = await leadOn(cutOff);
    old.append('a1');
    const [good, reader] = [await old.cursorNow(), old.follow()];
    await reader.upTo('synced');
    cutOff.faults.refusal = away;
    old.append('a2');
    expect(await reader.upTo('a2')).toEqual(['a2']);
    old.stepDown();

    const next = await leadOn(await store.open());
    next.append('b1', 'b2');
    await next.cursorNow();
    cutOff.faults.refusal = undefined;
    await expect.poll(() => cutOff.history.flush()).toBeUndefined();
    expect(await next.follow(good).upTo('synced')).toEqual(['b1', 'b2', 'synced']);
    expect(await next.follow(reader.cursor).upTo('synced')).toEqual(['reset', 'synced']);
  });

  test('a leader whose store was set back takes it over again', async () => {
    const server = await (await newStore()).open();
    const leader = await leadOn(server);
    leader.append('a1');
    const reader = leader.follow();
    await reader.upTo('synced');
    await server.history.transaction(async (sql) => {
      for (const table of ['streams', 'events', 'states']) await sql.deleteFrom(table).execute();
    });
    leader.append('a2');
    await expect(server.history.flush()).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    expect([await reader.upTo('a2'), [...server.history.lost]]).toEqual([['ended'], [['events', 1]]]);
    await expect.poll(() => leader.resumed).toEqual([[], []]);
    expect(await leader.follow(reader.cursor).upTo('synced')).toEqual(['reset', 'synced']);
  });

  test('a term that begins while the store is away is live, and keeps a good cursor waiting until it is back', async () => {
    const server = await (await newStore()).open();
    const first = await leadOn(server);
    first.append('a1');
    const cursor = await first.cursorNow();
    first.stepDown();
    server.faults.refusal = away;

    const second = await leadOn(server);
    const [fresh, returning] = [second.follow(), second.follow(cursor).upTo('synced')];
    await fresh.upTo('synced');
    second.append('b1');
    expect(await fresh.upTo('b1')).toEqual(['b1']);
    server.faults.refusal = undefined;
    expect([await returning, await fresh.upTo('never'), second.resumed]).toEqual([
      ['ended'],
      ['ended'],
      [undefined, ['a1']],
    ]);
    expect(await second.follow(cursor).upTo('synced')).toEqual(['synced']);
    expect(await second.follow(fresh.cursor).upTo('synced')).toEqual(['reset', 'synced']);
  });

  test('events that did not fit in memory during an outage are counted, and nobody is led across the gap', async () => {
    const server = await (await newStore()).open();
    const { history, faults } = server;
    const leader = await leadOn(server);
    const before = await leader.cursorNow();
    faults.refusal = away;
    leader.append('a1');
    await expect.poll(() => history.problem).toBeDefined();
    leader.append('b1');
    for (let count = 0; count < 100_000; count++) leader.append('c');
    faults.refusal = undefined;
    await expect.poll(() => history.flush()).toBeUndefined();

    expect([...history.lost]).toEqual([['events', 10_000]]);
    expect(await leader.follow(before).upTo('synced')).toEqual(['reset', 'synced']);
    expect((await rowsIn(history, 'states')).map(({ body }) => body).sort()).toEqual(['a1', 'b1', 'c']);
  });

  test.each([
    ['age', { days: 30, count: 1000 }, 30 * dayMs],
    ['count', { days: 30, count: 2 }, 0],
  ])('pruning by %s resets only those who have missed what is gone', async (_by, kept, laterMs) => {
    const store = await newStore();
    const server = await store.open();
    const { history, clock, signal } = server;
    const first = await leadOn(server);
    first.append(...many('a', 600));
    const missedOne = await first.cursorNow();
    first.append('b1');
    const missedNone = await first.cursorNow();
    clock.step(1);
    first.append('c1', 'c2');
    await history.flush();
    first.stepDown();
    await pruneEvents(history, kept)(clock.now() + laterMs, signal);

    const second = await leadOn(server);
    expect(await rowsIn(history, 'events')).toHaveLength(3);
    expect(await second.follow(missedNone).upTo('synced')).toEqual(['c1', 'c2', 'synced']);
    expect(await second.follow(missedOne).upTo('synced')).toEqual(['reset', 'synced']);
  });
}
