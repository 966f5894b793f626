// Following the events of jobs, which any replica may write.
import { expect, onTestFinished, test, vi } from 'vitest';
import { pruneEvents } from '../../src/history/events/event-rows.ts';
import { JobFeed } from '../../src/history/events/job-feed.ts';
import { JobQueue } from '../../src/history/queue/index.ts';
import { newJob } from '../../src/jobs/new-job.ts';
import { interruptible } from '../../src/lib/interruptible.ts';
import type { Opened } from '../support/history.ts';
import { away } from './store.ts';

const request = { method: 'GET', path: '/', headers: {}, body: Buffer.alloc(0) };
const many = (letter: string, count: number) => Array.from({ length: count }, (_, index) => letter + index);

/** A server whose jobs have keys such as `a1`, the first letter of which names a tenant. Nothing runs them. */
function replicaOn({ basics, history, faults, clock }: Opened) {
  const queue = new JobQueue(basics, history);
  const feed = new JobFeed(basics, { history, queue, installation: { sign: () => Buffer.alloc(32) } });
  const add = (...keys: string[]) =>
    Promise.all(
      keys.map((key) => {
        const target = {
          tenant: { name: key[0], tenancy: key[0] },
          fn: { metadata: { name: 'f', uid: key[0] }, spec: {} },
        };
        return queue.edit((edit) => edit.add(newJob(target, request, { key }, edit.now), request));
      }),
    );
  const set = ({ id }, status: string) =>
    queue.edit(async (edit) => edit.change((await edit.load([id]))[0], { status }));
  function follow({ after, tenant, id }: { after?: string; tenant?: string; id?: string } = {}) {
    const left = new AbortController();
    onTestFinished(() => left.abort());
    const follower = {
      after,
      tenant,
      snapshot: () => (id ? { id } : { tenancy: tenant }),
      wants: vi.fn((job) => job.id === (id ?? job.id)),
    };
    const steps = interruptible(left.signal, (signal) => feed.follow(follower, signal));
    const reader = {
      cursor: after,
      wants: follower.wants,
      leave: () => left.abort(),
      /** Such as `a1 QUEUED` for a change, and `a1 is QUEUED` in a snapshot. */
      async next(): Promise<string> {
        const { value = { step: 'ended' } } = await steps.next();
        reader.cursor = value.cursor;
        if (value.item) return `${value.item.key} is ${value.item.status}`;
        return value.change ? `${value.change.job.key} ${value.change.kind}` : value.step;
      },
      async upTo(last: string): Promise<string[]> {
        const taken = [];
        while (taken.at(-1) !== last && taken.at(-1) !== 'ended') taken.push(await reader.next());
        return taken;
      },
    };
    return reader;
  }
  async function synced(options = {}) {
    const reader = follow(options);
    await reader.upTo('synced');
    return reader;
  }
  const keepEvents = (count: number) => pruneEvents(history, { days: 1, count })(clock.now(), basics.signal);
  return { feed, history, faults, add, set, follow, synced, keepEvents };
}

export function jobFeedContract(newStore): void {
  async function twoReplicas() {
    const store = await newStore();
    return [replicaOn(await store.open()), replicaOn(await store.open())];
  }

  test("a follower gets the unfinished jobs, then both replicas' changes in order, and resumes on either", async () => {
    const [one, two] = await twoReplicas();
    const [a1, a2] = await two.add('a1', 'a2', 'b1');
    await one.set(a2, 'SUCCEEDED');
    expect((await one.follow().upTo('synced')).sort()).toEqual(['a1 is QUEUED', 'b1 is QUEUED', 'synced']);
    expect(await one.follow({ id: a2.id }).upTo('synced')).toEqual(['a2 is SUCCEEDED', 'synced']);

    const reader = one.follow({ tenant: 'a' });
    expect(await reader.upTo('synced')).toEqual(['a1 is QUEUED', 'synced']);
    const next = reader.next();
    await two.set(a1, 'RUNNING');
    expect(await next).toBe('a1 RUNNING');

    await one.set(a1, 'DEAD');
    await two.add('b2', 'a3');
    const missed = ['a1 DEAD', 'a3 QUEUED'];
    expect(await two.follow({ tenant: 'a', after: reader.cursor }).upTo('synced')).toEqual([
      ...missed,
      'synced',
    ]);
    expect(await reader.upTo('a3 QUEUED')).toEqual(missed);
  });

  test('no event is lost or repeated while two replicas write at once', async () => {
    const [one, two] = await twoReplicas();
    const [all, ofA] = [await one.synced(), await two.synced({ tenant: 'a' })];
    const reading = Promise.all([all.upTo('a QUEUED'), ofA.upTo('a QUEUED')]);
    const write = async (replica, name: string) => {
      for (const round of many(name, 15)) await replica.add(...many(`a${round}-`, 20), `b${round}`);
    };
    await Promise.all([write(one, 'x'), write(two, 'y')]);
    await two.add('a');
    const [seen, seenOfA] = await reading;
    expect([seen.length, new Set(seen).size]).toEqual([631, 631]);
    expect(seenOfA).toEqual(seen.filter((step) => step.startsWith('a')));
  });

  test('a snapshot of many pages is exact at its end, whatever changes while it is read', async () => {
    const [one, two] = await twoReplicas();
    const jobs = await one.add(...many('a', 450));
    const reader = one.follow({ tenant: 'a' });
    expect(await reader.next()).toBe('a449 is QUEUED');
    await two.set(jobs[0], 'RUNNING');
    await two.set(jobs[1], 'RUNNING');
    await two.set(jobs[1], 'QUEUED');
    await two.set(jobs[449], 'CANCELLED');
    await two.add('aNew');
    expect(await reader.upTo('synced')).toEqual([
      ...many('a', 449)
        .slice(2)
        .reverse()
        .map((key) => `${key} is QUEUED`),
      ...['a0 is RUNNING', 'a1 is RUNNING', 'a1 is QUEUED', 'a449 is CANCELLED', 'aNew is QUEUED', 'synced'],
    ]);
  });

  test('a follower whose events are gone starts over, but one that had none to miss does not', async () => {
    const [one, two] = await twoReplicas();
    const [slow, idle, witness] = [
      await one.synced({ tenant: 'a' }),
      await one.synced({ tenant: 'c' }),
      await one.synced(),
    ];
    const { cursor } = slow;
    const next = idle.next();
    const [a1] = await two.add('a1', 'a2');
    await two.set(a1, 'CANCELLED');
    await two.add(...many('b', 10));
    await witness.upTo('b9 QUEUED');
    await two.keepEvents(2);

    const startedOver = ['reset', 'a2 is QUEUED', 'synced'];
    expect(await slow.upTo('synced')).toEqual(startedOver);
    for (const after of [cursor, 'no cursor'])
      expect(await one.follow({ tenant: 'a', after }).upTo('synced')).toEqual(startedOver);
    await two.add('c1');
    expect(await next).toBe('c1 QUEUED');
    expect(one.feed.resets).toBe(3);
  });

  test('after a restore, followers start over although their positions exist again', async () => {
    const [one, two] = await twoReplicas();
    await two.add('a1');
    const [lost] = await two.add('a2');
    const [live, paused] = [await one.synced({ tenant: 'a' }), await one.synced({ tenant: 'a' })];
    const { cursor } = live;
    const next = live.next();
    await two.history.transaction(async (sql) => {
      await sql.deleteFrom('jobs').where('id', '=', lost.id).execute();
      await sql.updateTable('events').set({ mark: 7, tenant: 'b' }).where('position', '=', 2).execute();
    });
    expect(await next).toBe('reset');
    await two.add('b1');
    for (const reader of [paused, one.follow({ tenant: 'a', after: cursor })])
      expect(await reader.upTo('synced')).toEqual(['reset', 'a1 is QUEUED', 'synced']);
  });

  test('idle followers read nothing, those that wake together share a read, and with none the store is left alone', async () => {
    const [one] = await twoReplicas();
    const idle = await Promise.all(many('', 100).map(() => one.synced({ tenant: 'c' })));
    const busy = await Promise.all(many('', 100).map(() => one.synced({ tenant: 'a' })));
    const [ends, news] = [idle.map((reader) => reader.next()), busy.map((reader) => reader.next())];
    const readStored = one.history.readStored.bind(one.history);
    const pages = [];
    const reads = vi.spyOn(one.history, 'readStored').mockImplementation(async (query) => {
      const result = await readStored(query);
      if (result?.events) pages.push(result);
      return result;
    });
    await one.add('a1');
    expect(new Set(await Promise.all(news))).toEqual(new Set(['a1 QUEUED']));
    expect(pages).toHaveLength(1);

    for (const reader of [...idle, ...busy]) reader.leave();
    expect(new Set(await Promise.all(ends))).toEqual(new Set(['ended']));
    reads.mockClear();
    for (const key of many('b', 50)) await one.add(key);
    // One look may have been under way.
    expect(reads.mock.calls.length).toBeLessThanOrEqual(2);
  });

  test('while the store is away, a new follower is refused and an old one waits', async () => {
    const [one, two] = await twoReplicas();
    const reader = await one.synced();
    const next = reader.next();
    one.faults.refusal = away;
    await expect(one.add('a1')).rejects.toThrow('cannot be reached');
    await expect(one.follow().next()).rejects.toThrow('cannot be reached');
    await two.add('a2');
    one.faults.refusal = undefined;
    expect(await next).toBe('a2 QUEUED');
  });
}
