// Webhooks' deliveries on a real store and real endpoints, with a fake clock and no server around them.
import { setMaxListeners } from 'node:events';
import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CachedCluster } from '../../src/cluster/cached-cluster.ts';
import { EmbeddedCluster } from '../../src/cluster/embedded/embedded-cluster.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { appendEvents, pruneEvents } from '../../src/history/events/event-rows.ts';
import { addLimitEvents } from '../../src/history/events/limit-events.ts';
import { unreadStreams } from '../../src/history/events/unread-events.ts';
import { dayMs, rowsPerStep } from '../../src/history/pruning.ts';
import { systemClock } from '../../src/lib/clock.ts';
import { declareOwnSecrets } from '../../src/tenants/own-secrets.ts';
import { createWebhooks } from '../../src/webhooks/index.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { type Received, startEndpoint, verified } from '../support/endpoint.ts';
import { fakeBasics } from '../support/fake-clock.ts';
import { rowsIn } from '../support/history.ts';
import { away } from './store.ts';

const [minuteMs, hourMs] = [60_000, 3_600_000];
const often = { interval: 5 };
const numberIn = ({ body }: Received): number => JSON.parse(body).data.limit.used;
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

async function startBench(newStore) {
  const { history, faults } = await (await newStore()).open();
  const basics = fakeBasics();
  const { clock, signal } = basics;
  // The library refuses a request from another time.
  clock.step(Date.now() - clock.now());
  const backend = new EmbeddedCluster(systemClock, `${temporaryDirectory()}/tenantry.db`);
  onTestFinished(() => backend.close());
  await backend.create(kinds.namespace, { metadata: { name: 'own' } });
  const cluster = new CachedCluster(basics, backend);
  const ownSecrets = declareOwnSecrets(cluster, 'own');
  await cluster.start();
  const { services, modules } = createWebhooks(basics, {
    ...{ cluster, ownSecrets, history, records: new Map() },
    ...{ keptDays: 30, stopping: signal, isAlone: false },
  });
  const { webhooks, deliveries } = services;

  /** Begins a term, and returns what ends it. */
  function lead() {
    const term = new AbortController();
    setMaxListeners(0, term.signal);
    const ended = Promise.all(modules.map((module) => module.lead(term.signal)));
    const stepDown = async () => {
      term.abort();
      await ended;
    };
    onTestFinished(stepDown);
    return stepDown;
  }

  let happened = 0;
  return {
    ...{ history, faults, clock, signal, webhooks, deliveries, lead },
    async hook(name: string, status?: number) {
      const endpoint = await startEndpoint(status);
      const webhook = await webhooks.create({ name, url: endpoint.url });
      const count = (...statuses) => deliveries.count(webhook, statuses.length > 0 ? { statuses } : {});
      return Object.assign(endpoint, { webhook, count });
    },
    /** Stores events, which are numbered from 1. */
    happen(count = 1) {
      const about = { kind: 'REACHED', tenant: 'acme', tenancy: 'uid', limit: 'routes', most: 1 } as const;
      const events = upTo(count).map(() => ({ ...about, used: ++happened, at: clock.now() }));
      return history.transaction((sql) => addLimitEvents(sql, events));
    },
    async reaches({ id }, status: string) {
      await expect.poll(async () => (await deliveries.get(id))?.status, often).toBe(status);
      return deliveries.get(id);
    },
    /** Jumps to that time, and goes on until the worker's next round. */
    async skipTo(time: number) {
      clock.step(time - clock.now());
      await clock.advance(3000);
    },
  };
}

export function deliveriesContract(newStore): void {
  test('a failing delivery is tried ten times in over three days, is kept as dead, and can be sent again', async () => {
    const bench = await startBench(newStore);
    bench.lead();
    const hook = await bench.hook('a');
    await bench.happen();
    const first = await hook.next();
    expect(verified(first, hook.webhook.secret)).toMatchObject({ type: 'limit.reached' });

    let request = first;
    for (const delayMs of [
      5000,
      5 * minuteMs,
      30 * minuteMs,
      ...[2, 5, 10, 14, 20, 24].map((n) => n * hourMs),
    ]) {
      request.answer(500);
      const { dueAt, attempts } = await bench.reaches(first, 'QUEUED');
      expect(dueAt - attempts.at(-1).endedAt).toSatisfy((ms) => ms >= delayMs && ms <= 1.1 * delayMs);
      await bench.skipTo(dueAt);
      request = await hook.next();
      const sentAt = new Date(Number(request.headers['webhook-timestamp']) * 1000);
      expect(sentAt.getTime()).toBeGreaterThan(dueAt - 1000);
      expect([request.id, request.body, request.headers['webhook-signature']]).toEqual([
        first.id,
        first.body,
        new Webhook(hook.webhook.secret).sign(first.id, sentAt, first.body),
      ]);
    }
    request.answer(500, {}, 'x'.repeat(5000));
    const dead = await bench.reaches(first, 'DEAD');
    expect(dead.reason).toBe('The endpoint answered 500. That was the last of 10 attempts.');
    expect(await bench.deliveries.bodyOf(dead, 'answer')).toHaveLength(1024);

    for (const number of [11, 12]) {
      await bench.deliveries.redeliver(first.id);
      const again = await hook.next();
      expect([again.id, again.body]).toEqual([first.id, first.body]);
      await expect(bench.deliveries.redeliver(first.id)).rejects.toThrow('It is being sent just now.');
      again.answer(200);
      expect((await bench.reaches(first, 'SUCCEEDED')).attempts.at(-1)).toMatchObject({
        number,
        status: 200,
      });
    }
  });

  test('a redirect, a cut connection and silence are failures, each with its cause', async () => {
    const bench = await startBench(newStore);
    bench.lead();
    const [hook, elsewhere] = [await bench.hook('a'), await startEndpoint(200)];
    const causes: Array<[(request: Received) => unknown, RegExp]> = [
      [(request) => request.answer(307, { location: elsewhere.url }), /307\. Redirects are not followed/],
      [(request) => request.hangUp(), /^The request failed: other side closed/],
      [() => bench.clock.advance(15_000), /^The endpoint did not answer within 15 s/],
    ];
    await bench.happen();
    for (const [fail, cause] of causes) {
      const request = await hook.next();
      await fail(request);
      const { attempts, dueAt } = await bench.reaches(request, 'QUEUED');
      expect(attempts.at(-1).error).toMatch(cause);
      await bench.skipTo(dueAt);
    }
    expect(elsewhere.requests).toEqual([]);
  });

  test("an endpoint that hangs has ten requests, and delays no other's deliveries", async () => {
    const bench = await startBench(newStore);
    bench.lead();
    const [hanging, failing, well] = [
      await bench.hook('a'),
      await bench.hook('b', 503),
      await bench.hook('c', 200),
    ];
    await bench.happen(250);
    // The clock stands still, so no request has timed out to make room.
    await expect.poll(() => well.count('SUCCEEDED')).toBe(250);
    expect(well.requests.map(numberIn).sort((a, b) => a - b)).toEqual(upTo(250));
    expect([hanging.requests.length, await hanging.count('QUEUED')]).toEqual([10, 240]);
    expect([failing.requests.length, await failing.count('QUEUED')]).toEqual([10, 250]);
    for (const table of ['jobs', 'job_requests', 'job_accounts', 'job_lanes'])
      expect(await rowsIn(bench.history, table), table).toEqual([]);
  });

  test('Retry-After on an overloaded endpoint pauses its other deliveries too, until it has passed', async () => {
    const bench = await startBench(newStore);
    bench.lead();
    const hook = await bench.hook('a');
    await bench.happen();
    const request = await hook.next();
    request.answer(429, { 'retry-after': '600' });
    const { dueAt } = await bench.reaches(request, 'QUEUED');
    expect(dueAt - bench.clock.now()).toBeGreaterThanOrEqual(600_000);
    hook.status = 200;
    await bench.happen();
    await expect.poll(() => hook.count()).toBe(2);
    expect(await hook.count('QUEUED')).toBe(2);
    await bench.skipTo(dueAt);
    await expect.poll(() => hook.count('SUCCEEDED')).toBe(2);
  });

  test('410 disables a webhook, which keeps new events as dead, and sends what waited once it is enabled', async () => {
    const bench = await startBench(newStore);
    bench.lead();
    const hook = await bench.hook('a');
    await bench.happen(2);
    const [waiting, gone] = [await hook.next(), await hook.next()];
    waiting.answer(500);
    gone.answer(410);
    expect((await bench.reaches(gone, 'DEAD')).attempts).toHaveLength(1);
    expect(bench.webhooks.get('a').disabled).toBe('Its endpoint answered 410.');
    await expect(bench.deliveries.redeliver(gone.id)).rejects.toThrow('is disabled. Enable it first.');
    await expect(bench.deliveries.redeliverDead('a')).rejects.toThrow('is disabled. Enable it first.');
    await bench.skipTo((await bench.reaches(waiting, 'QUEUED')).dueAt);
    await bench.happen();

    const moved = await startEndpoint(200);
    await bench.webhooks.update('a', { enabled: true, url: moved.url });
    await bench.happen();
    await expect.poll(() => hook.count('SUCCEEDED')).toBe(2);
    expect(moved.requests.map(numberIn).sort()).toEqual([numberIn(waiting), 4]);
    expect([hook.requests.length, await hook.count('DEAD')]).toEqual([2, 2]);

    expect(await bench.deliveries.redeliverDead('a')).toBe(2);
    await expect.poll(() => hook.count('SUCCEEDED')).toBe(4);
    expect(moved.requests.map(numberIn).sort()).toEqual(upTo(4));
  });

  test("a webhook's dead deliveries are sent again together, by type and time, and no other's", async () => {
    const bench = await startBench(newStore);
    const { clock, webhooks, deliveries } = bench;
    const [hook, other] = [await bench.hook('a', 200), await bench.hook('b', 200)];
    for (const name of ['a', 'b']) await webhooks.update(name, { enabled: false });
    await bench.happen(2);
    clock.step(1);
    const [since, many] = [clock.now(), rowsPerStep + 1];
    await bench.happen(many);
    for (const name of ['a', 'b']) await webhooks.update(name, { enabled: true });

    expect(await deliveries.redeliverDead('a', { type: 'job.dead' })).toBe(0);
    expect(await deliveries.redeliverDead('a', { type: 'limit.reached', since })).toBe(many);
    expect([await hook.count('QUEUED'), await hook.count('DEAD')]).toEqual([many, 2]);
    expect(await deliveries.redeliverDead('a')).toBe(2);
    expect(await other.count('DEAD')).toBe(many + 2);
  });

  test('after a rotation both secrets verify, until the overlap ends', async () => {
    const bench = await startBench(newStore);
    bench.lead();
    const hook = await bench.hook('a', 200);
    const secrets = [hook.webhook.secret, (await bench.webhooks.rotateSecret('a', 60)).secret];
    async function whichVerify() {
      const delivery = await bench.reaches(await bench.deliveries.sendTest('a'), 'SUCCEEDED');
      const request = hook.requests.find(({ id }) => id === delivery.id);
      const tries = await Promise.allSettled(secrets.map(async (secret) => verified(request, secret)));
      return tries.map(({ status }) => status === 'fulfilled');
    }
    expect(await whichVerify()).toEqual([true, true]);
    bench.clock.step(60_000);
    expect(await whichVerify()).toEqual([false, true]);

    for (const _ of upTo(4)) secrets.push((await bench.webhooks.rotateSecret('a')).secret);
    await expect(bench.webhooks.rotateSecret('a')).rejects.toThrow('4 earlier secrets still sign.');
    expect(await whichVerify()).toEqual([false, true, true, true, true, true]);
    secrets.push((await bench.webhooks.rotateSecret('a', 0)).secret);
    expect(await whichVerify()).toEqual([false, false, false, false, false, false, true]);
  });

  test('each event is queued once, across a commit with no answer, an outage and a change of leader', async () => {
    const bench = await startBench(newStore);
    const { faults, history } = bench;
    await bench.happen();
    const hook = await bench.hook('a');
    expect(await history.readStored(unreadStreams)).toEqual([]);
    await bench.happen(2);
    // With no leader, a change of a webhook is what reads the events.
    // `faults.lostAnswer` might fall on one of the history's own batches.
    vi.spyOn(history, 'transaction').mockImplementationOnce(async (work) => {
      await history.transaction(work);
      throw away;
    });
    await expect(bench.webhooks.update('a', { allTypes: true })).rejects.toBe(away);
    expect(await hook.count()).toBe(2);

    const stepDown = bench.lead();
    const [answered, cut] = [await hook.next(), await hook.next()];
    faults.refusal = away;
    answered.answer(200);
    await expect.poll(() => history.problem).toBeDefined();
    faults.refusal = undefined;
    await expect.poll(() => history.problem).toBeUndefined();
    await bench.clock.advance(3000);
    await bench.reaches(answered, 'SUCCEEDED');

    await stepDown();
    await bench.happen();
    hook.status = 200;
    bench.lead();
    await expect.poll(() => hook.count('SUCCEEDED')).toBe(3);
    expect(hook.requests.map(numberIn).sort()).toEqual([2, 3, 4, numberIn(cut)].sort());
    expect(await bench.deliveries.get(cut.id)).toMatchObject({
      failures: 0,
      attempts: [{}, { status: 200 }],
    });
    expect(await rowsIn(history, 'delivery_accounts')).toMatchObject([{ unfinished: 0, running: 0 }]);
  });

  test('pruning spares unread events, and one that cannot be read holds up no other', async () => {
    const bench = await startBench(newStore);
    const { history, clock, signal } = bench;
    const prune = () => pruneEvents(history, { days: 1, count: 1 })(clock.now() + 2 * dayMs, signal);
    const hook = await bench.hook('a', 200);
    await history.transaction((sql) => appendEvents(sql, 'limits', [{ at: 0, tenant: 'acme', body: '{' }]));
    await bench.happen(3);
    await prune();
    bench.lead();
    await expect.poll(() => hook.requests.map(numberIn).sort()).toEqual([1, 2, 3]);
    await prune();
    expect((await rowsIn(history, 'events')).length).toBeLessThan(3);
  });

  test('deliveries expire and are pruned, and a deleted webhook leaves nothing to its successor', async () => {
    const bench = await startBench(newStore);
    const { clock, history, webhooks } = bench;
    bench.lead();
    const hook = await bench.hook('a', 500);
    await bench.happen();
    const request = await hook.next();
    await bench.reaches(request, 'QUEUED');
    await webhooks.update('a', { enabled: false });
    await bench.skipTo(clock.now() + 5 * dayMs + 1);
    expect((await bench.reaches(request, 'DEAD')).reason).toBe('It could not be delivered within 5 days.');
    clock.step(31 * dayMs);
    // The pruner sets its next timer only when a round has ended, and one may still be under way.
    await expect.poll(() => clock.advance(10 * minuteMs).then(() => hook.count())).toBe(0);

    hook.status = undefined;
    await webhooks.update('a', { enabled: true });
    await bench.happen(11);
    await expect.poll(() => hook.count('RUNNING')).toBe(10);
    await webhooks.delete('a');
    for (const table of [
      'deliveries',
      'delivery_requests',
      'delivery_accounts',
      'delivery_lanes',
      'webhook_positions',
    ])
      await expect.poll(() => rowsIn(history, table), { message: table }).toEqual([]);
    await bench.happen();
    const successor = await bench.hook('a', 200);
    await bench.happen();
    expect([numberIn(await successor.next()), await successor.count()]).toEqual([14, 1]);
  });
}
