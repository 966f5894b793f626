import { beforeAll, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { sharedServer } from '../support/server.ts';
import { reportingTo, startSink } from '../support/sink.ts';

const server = sharedServer();
const namespace = uniqueName('schedules');
const triggerNamed = (name: string) => server.admin.send(op.TimeTriggerDocument, { namespace, name });

beforeAll(async () => {
  await server.admin.onboard(namespace);
  await server.admin.deploy({ namespace, name: 'idle', code: answering('1') });
});

test('a schedule fires a function once for each slot, across a restart', async () => {
  const { url, reports } = await startSink();
  await server.admin.deploy({ namespace, name: 'tick', code: reportingTo(url) });
  const input = { namespace, name: 'often', functionName: 'tick', cron: '* * * * * *' };
  await server.admin.change(op.CreateTimeTriggerDocument, { ...input, method: 'PUT', subpath: 'a b?c=1' });
  await expect.poll(() => reports.length).toBeGreaterThanOrEqual(2);
  await server.restart();
  const before = reports.length;
  await expect.poll(() => reports.length).toBeGreaterThanOrEqual(before + 2);

  expect(reports[0]).toMatchObject({ method: 'PUT', url: '/a%20b?c=1', timer: 'often' });
  const slots = reports.map(({ slot }) => slot);
  expect(slots).toEqual([...new Set(slots)].sort());
  expect((await triggerNamed('often')).lastRun).toMatchObject({ status: 202, error: null });
  await server.admin.change(op.DeleteTimeTriggerDocument, { namespace, name: 'often' });
  expect(await triggerNamed('often')).toBeNull();
});

test('a run that gets no answer says why', async () => {
  await server.admin.deploy({ namespace, name: 'broken', code: 'throw new Error("no licence")' });
  const input = { namespace, name: 'broken', functionName: 'broken', cron: '@every 1s' };
  await server.admin.change(op.CreateTimeTriggerDocument, input);
  await expect
    .poll(async () => (await triggerNamed('broken')).lastRun)
    .toMatchObject({ status: 502, error: expect.stringContaining('no licence') });
  await server.admin.change(op.DeleteFunctionDocument, { namespace, name: 'broken' });
});

test.each([
  [{ cron: '61 * * * *' }, 'INVALID', 'cron'],
  [{ name: 'Bad' }, 'INVALID', 'name'],
  [{ subpath: '/v2/specialize' }, 'INVALID', 'subpath'],
  [{ maxAttempts: 0 }, 'INVALID', 'maxAttempts'],
  [{ catchUp: 101 }, 'INVALID', 'catchUp'],
  [{ functionName: 'absent' }, 'NOT_FOUND', 'functionName'],
])('%j is refused', async (change, code, field) => {
  const input = { namespace, name: 'refused', functionName: 'idle', cron: '@daily', ...change };
  expect(await server.admin.refusals(op.CreateTimeTriggerDocument, input)).toMatchObject([
    { code, field: ['input', field] },
  ]);
  expect(await triggerNamed(input.name)).toBeNull();
});

test('a bad line that came by kubectl is marked on its trigger, until it is mended', async () => {
  const ref = { namespace, name: 'raw' };
  const spec = { cron: '* * * * 8', functionref: { type: 'name', name: 'idle' } };
  const mark = async () =>
    (await server.cluster.get(kinds.timeTrigger, ref)).metadata.annotations?.['tenantry.io/last-error'];
  await server.cluster.create(kinds.timeTrigger, { metadata: ref, spec });
  await expect.poll(mark).toContain('"8" is not a valid weekday');
  expect(await triggerNamed('raw')).toMatchObject({ problem: await mark(), nextRuns: [], method: 'POST' });

  const { timeTrigger } = await server.admin.change(op.UpdateTimeTriggerDocument, {
    ...ref,
    cron: '@yearly',
  });
  expect(timeTrigger.nextRuns).toEqual(
    await server.admin.send(op.SchedulePreviewDocument, { cron: '@yearly', first: 2 }),
  );
  await expect.poll(mark).toBeUndefined();
});

test('a function goes at its expiry with its triggers, package, instance and environment', async () => {
  const ref = { namespace: (await server.admin.onboard(uniqueName('brief'))).name, name: 'f' };
  const { url } = await server.admin.deploy({ ...ref, ttl: '1h', code: answering('1') });
  await server.admin.change(op.CreateTimeTriggerDocument, { ...ref, functionName: 'f', cron: '@yearly' });
  expect((await call(url)).status).toBe(200);

  // The API's shortest ttl is a minute.
  const annotations = { 'tenantry.io/expires-at': new Date(Date.now() + 500).toISOString() };
  await server.cluster.patch(kinds.function, ref, { metadata: { annotations } });
  const { function: fn, httpTrigger, timeTrigger, environment, pod } = kinds;
  for (const kind of [fn, httpTrigger, timeTrigger, kinds.package, environment, pod]) {
    await expect
      .poll(async () => (await server.cluster.list(kind, { namespace: ref.namespace })).items)
      .toEqual([]);
  }
  expect((await call(url)).status).toBe(404);
});
