import { readdirSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { temporaryDirectory } from '../../../test/support/backend.ts';
import { fakeBasics, settle } from '../../../test/support/fake-clock.ts';
import { Spool } from '../../storage/spool.ts';
import { Commons, Share } from './share.ts';
import { mostCountedMs, overrunMs, ThreadTurns } from './thread-turns.ts';

const megabyte = 2 ** 20;
const tenant = (key: string) => ({ key, isTenant: true });
const noRoom = { code: 'RATE_LIMITED', message: expect.stringContaining('TENANTRY_MAX_BUFFERED_BYTES') };

function commonsOf(megabytes: number) {
  const [basics, folder] = [fakeBasics(), temporaryDirectory()];
  const limits = { maxBufferedBytes: megabytes * megabyte, maxQueryCost: 1000, clientTimeoutSeconds: 1 };
  const commons = new Commons(basics, { spool: new Spool(folder), invoker: { endedCalls: 0 } }, limits);
  const shareOf = (key: string, gone = new AbortController().signal) => new Share(commons, tenant(key), gone);
  return { clock: basics.clock, folder, shareOf };
}

describe('memory', () => {
  test('a tenant has at most its part, and each further one leaves some for the next', () => {
    const { shareOf } = commonsOf(64);
    const taken = ['a', 'b', 'c', 'd'].map((key) => {
      let megabytes = 0;
      while (shareOf(key).answer.tryTake(megabyte)) megabytes++;
      return megabytes;
    });
    expect(taken).toEqual([24, 24, 12, 4]);
  });

  test('a request waits until another ends, and is refused if none does or its caller leaves', async () => {
    const { shareOf, clock } = commonsOf(8);
    const leaving = new AbortController();
    const [first, second, third, fourth] = [
      shareOf('a'),
      shareOf('a'),
      shareOf('a'),
      shareOf('a', leaving.signal),
    ];
    // Each is larger than a tenant's part, and so runs alone.
    const takes = [first, second, third, fourth].map(({ answer }) =>
      answer.take(5 * megabyte).catch((error) => error),
    );
    leaving.abort();
    expect(await takes[3]).toMatchObject(noRoom);
    first.end();
    expect(await takes[1]).toBeUndefined();
    await clock.advance(2000);
    expect(await takes[2]).toMatchObject(noRoom);
  });

  test('requests that hold much do not wait for each other', async () => {
    const { shareOf } = commonsOf(8);
    const shares = [shareOf('a'), shareOf('a')];
    for (const { request } of shares) await request.take(megabyte);
    await expect(shares[0].answer.take(2 * megabyte)).rejects.toMatchObject(noRoom);
  });

  test('a large body takes none while it arrives, and leaves no file', async () => {
    const { shareOf, folder } = commonsOf(8);
    const share = shareOf('a');
    const [body, chunks] = [
      share.park(),
      [Buffer.alloc(megabyte, 1), Buffer.alloc(megabyte, 2), Buffer.from('end')],
    ];
    for (const chunk of chunks) await body.add(chunk);
    const other = shareOf('a');
    expect(other.answer.tryTake(3 * megabyte - 100_000)).toBe(true);
    other.end();
    await body.reserve(share.request, body.length);
    expect((await buffer(body.slices())).equals(Buffer.concat(chunks))).toBe(true);
    share.end();
    await expect.poll(() => readdirSync(folder)).toEqual([]);
  });

  test('the disk is bounded too', async () => {
    const { shareOf } = commonsOf(1);
    const park = (key: string) =>
      shareOf(key)
        .park()
        .add(Buffer.alloc(2 * megabyte));
    await park('a');
    await expect(park('a')).rejects.toMatchObject(noRoom);
    await park('b');
  });
});

describe('turns', () => {
  test('tenants get them in rotation, and other work runs between any two', async () => {
    const turns = new ThreadTurns(fakeBasics(), { endedCalls: 0 });
    const order: string[] = [];
    const take = async (key: string) => {
      await turns.take(tenant(key));
      order.push(key);
      process.nextTick(() => order.push('.'));
    };
    await Promise.all([...'aaabbc'].map(take));
    expect(order.join('')).toBe('a.b.c.a.b.a');
  });

  test('long work is held to a part of the time only while calls are being made', async () => {
    const [basics, calls] = [fakeBasics(), { endedCalls: 0 }];
    const { clock } = basics;
    const turns = new ThreadTurns(basics, calls);
    turns.noteBusy(tenant('a'), 100);
    await turns.take(tenant('a'));
    calls.endedCalls++;
    turns.noteBusy(tenant('b'), 100);
    const resting = turns.take(tenant('b'));
    await settle();
    expect(clock.pendingTimers).toBe(1);
    await clock.advance(1000);
    await resting;
  });

  test('a tenant whose turns keep running over rests, and nobody else does', async () => {
    const basics = fakeBasics();
    const turns = new ThreadTurns(basics, { endedCalls: 0 });
    const admins = { key: 'admins', isTenant: false };
    for (const party of [tenant('a'), tenant('a'), admins, admins]) turns.noteBusy(party, 1000);
    const order: string[] = [];
    const [resting, ...others] = [tenant('a'), tenant('b'), admins].map((party) =>
      turns.take(party).then(() => order.push(party.key)),
    );
    await Promise.all(others);
    await settle();
    expect(order).toEqual(['b', 'admins']);
    await basics.clock.advance((1000 * mostCountedMs) / overrunMs.perSecond);
    await resting;
  });
});
