// Jobs as the GraphQL API shows them. How the queue runs them is in test/history/.
import { describe, expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import type { Api } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { startGate } from '../support/gate.ts';
import { echoCode, jobIn, tomorrow } from '../support/jobs.ts';
import { sharedServer, startServer } from '../support/server.ts';

const server = sharedServer();

async function tenantOn(admin: Api, namespace = uniqueName('acme')) {
  await admin.onboard(namespace);
  for (const name of ['f', 'g']) await admin.deploy({ namespace, name, code: echoCode });
  const api = await admin.withNewToken(namespace);
  const enqueue = async (input: Partial<op.EnqueueJobInput> = {}) =>
    (await api.change(op.EnqueueJobDocument, { functionName: 'f', ...input })).job;
  const dead = async (input: Partial<op.EnqueueJobInput> = {}) =>
    jobIn(api, await enqueue({ path: '/?status=400', ...input }), 'DEAD');
  return { namespace, api, enqueue, dead };
}

const idsOf = ({ nodes }) => nodes.map(({ id }) => id);
const codesOf = ({ errors }) => errors?.map(({ extensions }) => extensions.code);

describe('enqueueJob', () => {
  test('a job shows its request, its attempts with their lines, and a bounded answer', async () => {
    const { api, enqueue } = await tenantOn(server.admin);
    const headers = [
      { name: 'Authorization', value: 'Bearer hunter2' },
      { name: 'X-Order', value: 'Zoë' },
    ];
    const queued = await enqueue({ path: '/?status=503&times=9000', body: 'é', headers, maxAttempts: 2 });
    expect(queued).toMatchObject({ status: 'QUEUED', attempts: [], dueAt: queued.createdAt, endedAt: null });

    const job = await jobIn(api, queued, 'DEAD');
    expect(job).toMatchObject({
      dueAt: null,
      reason: expect.stringContaining('last of its 2 attempts'),
      attempts: [1, 2].map((number) => ({ number, status: 503, error: 'The function answered 503.' })),
      request: { method: 'POST', body: 'é', bodyBase64: 'w6k=', size: 2, droppedHeaders: ['authorization'] },
      answer: { status: 503, body: 'é'.repeat(8192), size: 18_000, truncated: true },
    });
    expect(job.request.headers).toContainEqual({ name: 'x-order', value: 'Zoë' });
    expect(job.answer.headers).toContainEqual({ name: 'x-note', value: 'noted' });
    expect(JSON.stringify(job)).not.toContain('hunter2');
    await expect
      .poll(() => api.send(`{ job(id: "${job.id}") { function { name } attempts { logs { text } } } }`))
      .toEqual({
        function: { name: 'f' },
        attempts: [{ logs: [{ text: 'attempt 1' }] }, { logs: [{ text: 'attempt 2' }] }],
      });

    expect(await jobIn(api, await enqueue({ bodyBase64: '/wA=' }), 'SUCCEEDED')).toMatchObject({
      request: null,
      answer: { bodyBase64: '/wA=', truncated: false },
    });
    expect((await api.send(op.AuditLogDocument, { action: 'enqueueJob' })).nodes).toEqual([]);
  });

  test('bad input is refused by its field, and a body may have exactly a megabyte', async () => {
    const { api, enqueue } = await tenantOn(server.admin);
    const base64Of = (bytes: number) => Buffer.alloc(bytes).toString('base64').replace(/.{64}/g, '$&\r\n');
    for (const [input, code, field] of [
      [{ functionName: 'nothing' }, 'NOT_FOUND', 'functionName'],
      [{ maxAttempts: 0 }, 'INVALID', 'maxAttempts'],
      [{ idempotencyKey: '' }, 'INVALID', 'idempotencyKey'],
      [{ runAt: '2999-01-01' }, 'INVALID', 'runAt'],
      [{ path: 'http://localhost/' }, 'INVALID', 'path'],
      [{ bodyBase64: 'data:,x' }, 'INVALID', 'bodyBase64'],
      [{ body: `${'é'.repeat(2 ** 19)}x` }, 'TOO_LARGE', 'body'],
      [{ bodyBase64: base64Of(2 ** 20 + 1) }, 'TOO_LARGE', 'body'],
      // Its size is refused before it is decoded.
      [{ bodyBase64: '?'.repeat(2 ** 21) }, 'TOO_LARGE', 'body'],
    ])
      expect(await api.refusals(op.EnqueueJobDocument, { functionName: 'f', ...input })).toMatchObject([
        { code, field: ['input', field] },
      ]);
    for (const input of [{ body: 'x'.repeat(2 ** 20) }, { bodyBase64: base64Of(2 ** 20) }])
      await enqueue({ ...input, runAt: tomorrow() });
    expect((await api.send(op.JobsDocument)).totalCount).toBe(2);
  });

  test('a caller that may only call learns nothing of a job, even by repeating its key', async () => {
    const { namespace, api, dead } = await tenantOn(server.admin);
    const { id, createdAt } = await dead({ idempotencyKey: 'k', body: 'private' });
    const again = { functionName: 'f', idempotencyKey: 'k' };
    expect(await api.change(op.EnqueueJobDocument, again)).toMatchObject({
      isNew: false,
      job: { id, status: 'DEAD' },
    });

    const caller = await server.admin.withNewToken(namespace, {
      name: 'c',
      scope: 'CALL',
      functionNames: ['f'],
    });
    expect(await caller.change(op.EnqueueJobDocument, again)).toMatchObject({
      isNew: false,
      job: { id, createdAt, status: 'QUEUED', attempts: [], reason: null, endedAt: null },
    });
    for (const link of [
      'request { body }',
      'answer { body }',
      'parent { id }',
      'function { code }',
      'namespace { name }',
    ]) {
      const answer = await caller.raw(
        `mutation { enqueueJob(input: {functionName: "f", idempotencyKey: "k"}) { job { it: ${link} } } }`,
      );
      expect([codesOf(answer), answer.data.enqueueJob.job], link).toEqual([['FORBIDDEN'], { it: null }]);
    }
    expect(await caller.change(op.EnqueueJobDocument, { functionName: 'f' })).toMatchObject({ isNew: true });
    const other = await caller.raw(op.EnqueueJobDocument, { input: { functionName: 'g' } });
    expect(codesOf(other)).toEqual(['FORBIDDEN']);
  });
});

test('jobs come newest first, by page, function and status, and an admin gets those of every tenant', async () => {
  const { admin } = await startServer();
  const [{ namespace, api, enqueue, dead }, other] = [await tenantOn(admin), await tenantOn(admin)];
  const runAt = tomorrow();
  const made = [
    await enqueue({ runAt }),
    await dead(),
    await other.dead(),
    await enqueue({ functionName: 'g', runAt }),
  ];
  const [a, b, theirs, c] = made.map(({ id }) => id);

  const first = await api.send(op.JobsDocument, { first: 2 });
  expect([idsOf(first), first.totalCount, first.pageInfo.hasNextPage]).toEqual([[c, b], 3, true]);
  for (const [caller, variables, ids] of [
    [api, { after: first.pageInfo.endCursor }, [a]],
    [api, { functionName: 'f' }, [b, a]],
    [api, { status: 'QUEUED' }, [c, a]],
    [api, { functionName: 'f', status: ['DEAD', 'CANCELLED'] }, [b]],
    [api, { namespace: other.namespace }, []],
    [admin, { namespace }, [c, b, a]],
    [admin, {}, [c, theirs, b, a]],
    [admin, { status: 'DEAD' }, [theirs, b]],
  ]) {
    const page = await caller.send(op.JobsDocument, variables);
    expect([idsOf(page), page.totalCount]).toEqual([ids, variables.after ? 3 : ids.length]);
  }
});

test('requests are counted toward the size of a response before they are loaded', async () => {
  const { admin } = await startServer({ settings: { TENANTRY_MAX_ANSWER_BYTES: '250000' } });
  const { api, enqueue } = await tenantOn(admin);
  for (let count = 0; count < 3; count++) await enqueue({ body: 'x'.repeat(100_000), runAt: tomorrow() });
  const answer = await api.raw('{ jobs { nodes { request { size } } } }');
  expect(codesOf(answer)).toEqual(['TOO_LARGE']);
  expect(answer.data.jobs.nodes.map(({ request }) => request?.size)).toEqual([100_000, 100_000, undefined]);
});

describe('mending', () => {
  test("one job is retried or cancelled, and the tenant's audit log has it also from an admin", async () => {
    const { namespace, api, enqueue, dead } = await tenantOn(server.admin);
    const { id } = await dead();
    expect((await server.admin.change(op.RetryJobDocument, { id })).job).toMatchObject({ status: 'QUEUED' });
    expect((await jobIn(api, { id }, 'DEAD')).attempts.map(({ number }) => number)).toEqual([1, 2]);

    const gate = await startGate();
    const running = await enqueue({ path: `/${gate.query}` });
    await gate.holding(1);
    expect(await api.refusals(op.RetryJobDocument, { id: running.id })).toMatchObject([{ code: 'CONFLICT' }]);
    expect((await api.change(op.CancelJobDocument, { id: running.id })).job).toMatchObject({
      status: 'CANCELLED',
      reason: 'It was cancelled by token:test.',
    });
    expect(await server.admin.refusals(op.CancelJobDocument, { id, namespace: 'other' })).toMatchObject([
      { code: 'NOT_FOUND' },
    ]);
    expect((await api.send(op.AuditLogDocument, { first: 3 })).nodes).toMatchObject([
      { action: 'cancelJob', target: running.id, outcome: 'OK' },
      { action: 'retryJob', target: running.id, outcome: 'CONFLICT' },
      { action: 'retryJob', target: id, caller: 'admin', tenant: namespace, outcome: 'OK' },
    ]);
  });

  test('many are retried as far as the queue has room, and cancelled by function and status', async () => {
    const { admin } = await startServer({ settings: { TENANTRY_JOBS_PER_TENANT: '2' } });
    const { api, enqueue, dead } = await tenantOn(admin);
    const jobs = [await dead(), await dead(), await dead({ functionName: 'g' })];
    const retry = async (input = {}) => (await api.change(op.RetryJobsDocument, input)).retried;
    const cancel = async (input = {}) => (await api.change(op.CancelJobsDocument, input)).cancelledCount;

    expect(await retry({ functionName: 'g' })).toEqual({ count: 1, stoppedBy: null });
    await jobIn(api, jobs[2], 'DEAD');
    await enqueue({ runAt: tomorrow() });
    expect(await retry()).toMatchObject({
      count: 1,
      stoppedBy: { code: 'QUOTA_EXCEEDED', message: expect.stringContaining('TENANTRY_JOBS_PER_TENANT') },
    });
    await jobIn(api, jobs[0], 'DEAD');

    for (const operation of [op.RetryJobsDocument, op.CancelJobsDocument])
      expect(await api.refusals(operation, { functionName: 'typo' })).toMatchObject([{ code: 'NOT_FOUND' }]);
    expect(await api.refusals(op.CancelJobsDocument, { status: ['SUCCEEDED'] })).toMatchObject([
      { code: 'INVALID' },
    ]);
    const retryable = `{ viewer { namespace { all: retryableJobCount ofG: retryableJobCount(functionName: "g") } } }`;
    expect((await api.send(retryable)).namespace).toEqual({ all: 3, ofG: 1 });
    await api.change(op.DeleteFunctionDocument, { name: 'g' });
    expect((await api.send(retryable)).namespace).toEqual({ all: 2, ofG: 0 });
    expect([await cancel(), await cancel({ functionName: 'g', status: ['DEAD'] })]).toEqual([1, 1]);
    expect((await api.send(op.JobsDocument, { status: 'DEAD' })).totalCount).toBe(2);
    expect((await api.send(op.AuditLogDocument, { first: 1 })).nodes[0].changes).toEqual([
      { field: 'functionName', value: 'g' },
      { field: 'status', value: 'DEAD' },
      { field: 'count', value: '1' },
    ]);
  });
});

describe('jobEvents', () => {
  const told = ({ events }) => events.map(({ kind, job }) => (job ? `${kind} ${job.idempotencyKey}` : kind));
  const synced = async (api: Api, variables = {}, transport = 'ws') => {
    const stream = api.subscribe(op.JobEventsDocument, variables, transport);
    return Object.assign(stream, { cursor: (await stream.until(({ kind }) => kind === 'SYNCED')).cursor });
  };

  test.each(['ws', 'sse'])(
    "over %s it has the caller's jobs, of one function or one id",
    async (transport) => {
      const [{ api, enqueue }, other] = [await tenantOn(server.admin), await tenantOn(server.admin)];
      await enqueue({ idempotencyKey: 'later', runAt: tomorrow() });
      const [all, ofG] = [
        await synced(api, {}, transport),
        await synced(api, { functionName: 'g' }, transport),
      ];
      const theirs = await other.dead();
      const { id } = await jobIn(api, await enqueue({ idempotencyKey: 'now' }), 'SUCCEEDED');
      await enqueue({ functionName: 'g', idempotencyKey: 'last', runAt: tomorrow() });
      for (const stream of [all, ofG]) await stream.until(({ job }) => job?.functionName === 'g');
      expect(told(all)).toEqual([
        'SNAPSHOT later',
        'SYNCED',
        'QUEUED now',
        'RUNNING now',
        'SUCCEEDED now',
        'QUEUED last',
      ]);
      expect(all.events[4]).toMatchObject({
        at: all.events[4].job.endedAt,
        job: { attempts: [{ status: 200 }] },
      });
      expect(told(ofG)).toEqual(['SYNCED', 'QUEUED last']);

      expect((await synced(api, { id }, transport)).events).toMatchObject([
        { kind: 'SNAPSHOT', cursor: null, job: { id, status: 'SUCCEEDED' } },
        { kind: 'SYNCED' },
      ]);
      expect(codesOf(await api.raw(op.JobEventsDocument, { id: theirs.id }, transport))).toEqual([
        'NOT_FOUND',
      ]);
    },
  );

  test('a cursor outlasts a restart', async () => {
    const own = await startServer();
    const { api, enqueue } = await tenantOn(own.admin);
    const { cursor: after } = await synced(api);
    await enqueue({ idempotencyKey: 'missed', runAt: tomorrow() });
    await own.restart();
    expect(told(await synced(api, { after }))).toEqual(['QUEUED missed', 'SYNCED']);
    expect(told(await synced(api, { after: 'nonsense' }))).toEqual(['RESET', 'SNAPSHOT missed', 'SYNCED']);
  });

  test("nothing of a purged tenant's jobs shows to a new tenant of its name", async () => {
    const old = await tenantOn(server.admin);
    const { cursor: after } = await synced(old.api);
    const { id } = await old.dead({ idempotencyKey: 'k' });
    await server.admin.retire(old.namespace, 'PURGE');

    const { api, enqueue } = await tenantOn(server.admin, old.namespace);
    const job = await enqueue({ idempotencyKey: 'k', runAt: tomorrow() });
    expect(await api.send(op.JobDocument, { id })).toBeNull();
    expect(idsOf(await api.send(op.JobsDocument))).toEqual([job.id]);
    expect((await synced(api, { after })).events.map((event) => event.job?.id)).toEqual([job.id, undefined]);
  });
});
