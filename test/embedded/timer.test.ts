// Schedules under a clock that the test moves.
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { asking } from '../support/asking.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { startGate } from '../support/gate.ts';
import { rowsIn } from '../support/history.ts';
import { startServer } from '../support/server.ts';
import { reportingTo, startSink } from '../support/sink.ts';

const ref = { namespace: 'acme', name: 'tick' };

async function scheduled(cron: string, code = reportingTo) {
  const [clock, sink] = [new FakeClock(), await startSink()];
  const server = await startServer({ clock });
  await server.admin.onboard('acme');
  await server.admin.deploy({ ...ref, timeoutSeconds: 600, code: code(sink.url) });
  await server.admin.change(op.CreateTimeTriggerDocument, { ...ref, functionName: ref.name, cron });
  const trigger = () => server.admin.send(op.TimeTriggerDocument, ref);
  return {
    clock,
    server,
    trigger,
    /** Oldest first. */
    history: async () =>
      (await server.admin.send(op.ScheduleHistoryDocument, ref)).history.nodes
        .map(
          ({ at, count, skipped, job }) =>
            `${at.slice(11, 19)} ${skipped ? `${count} ${skipped}` : job.status}`,
        )
        .reverse(),
    fired: () => sink.reports.map(({ slot }) => slot.slice(11, 19)),
    ran: (time: string) => expect.poll(async () => (await trigger()).lastRun?.at.slice(11, 19)).toBe(time),
  };
}

test('the runs that the API announces are the ones that happen', async () => {
  const { clock, trigger, fired, ran } = await scheduled('CRON_TZ=UTC */20 * * * * *');
  expect((await trigger()).nextRuns).toEqual(['2030-01-01T00:00:20.000Z', '2030-01-01T00:00:40.000Z']);
  await clock.advance(20_000);
  await ran('00:00:20');
  await clock.advance(20_000);
  await ran('00:00:40');
  expect(fired()).toEqual(['00:00:20', '00:00:40']);
});

test('a timer that wakes early, or a clock that is set back, fires no slot again', async () => {
  const { clock, server, fired, ran } = await scheduled('@every 10s');
  clock.step(-500);
  await clock.advance(10_000);
  expect(fired()).toEqual([]);
  await clock.advance(500);
  await ran('00:00:10');

  clock.step(-8000);
  await server.restart();
  await clock.advance(18_000);
  await ran('00:00:20');
  expect(fired()).toEqual(['00:00:10', '00:00:20']);
});

test('of the slots that a stop or a leap of the clock passes over, only one of the last minute fires', async () => {
  const { clock, server, fired, ran, history } = await scheduled('@every 10m');
  await server.restart({}, () => clock.advance(20.5 * 60_000));
  await ran('00:20:00');
  clock.step(15 * 60_000);
  await clock.advance(4.5 * 60_000);
  await ran('00:40:00');
  expect(fired()).toEqual(['00:20:00', '00:40:00']);
  expect(await history()).toEqual([
    '00:10:00 1 SERVER_DOWN',
    '00:20:00 SUCCEEDED',
    '00:30:00 1 TOO_LATE',
    '00:40:00 SUCCEEDED',
  ]);

  const page = (after?: string) => server.admin.send(op.ScheduleHistoryDocument, { ...ref, first: 3, after });
  const { totalCount, pageInfo } = (await page()).history;
  expect([totalCount, (await page(pageInfo.endCursor)).history.nodes]).toMatchObject([
    4,
    [{ skipped: 'SERVER_DOWN', job: null }],
  ]);
  const after = Buffer.from('after:x').toString('base64url');
  const { errors } = await server.admin.raw(op.ScheduleHistoryDocument, { ...ref, after });
  expect(errors[0].message).toContain('not a cursor');
});

test('the slot that 0.1.0 recorded is not fired again, and its run shows until there is another', async () => {
  const { clock, server, trigger, fired, ran } = await scheduled('@every 10s');
  const slot = '2030-01-01T00:00:10.000Z';
  const lastRun = JSON.stringify({ slot, status: 418, durationMs: 7 });
  const annotations = { 'tenantry.io/last-slot': slot, 'tenantry.io/last-run': lastRun };
  await server.cluster.patch(kinds.timeTrigger, ref, { metadata: { annotations } });
  await server.restart({}, () => clock.advance(15_000));
  expect((await trigger()).lastRun).toEqual({ at: slot, status: 418, durationMs: 7, error: null });
  await clock.advance(5000);
  await ran('00:00:20');
  expect(fired()).toEqual(['00:00:20']);
});

test("a retired tenant's slots are skipped, and a purge erases them", async () => {
  const { clock, server, fired, ran, history } = await scheduled('@every 10s');
  await server.admin.retire('acme');
  await server.restart({}, () => clock.advance(25_000));
  await server.admin.onboard('acme');
  await clock.advance(5000);
  await ran('00:00:30');
  expect([fired(), await history()]).toEqual([
    ['00:00:30'],
    ['00:00:10 2 TENANT_RETIRED', '00:00:30 SUCCEEDED'],
  ]);

  await server.admin.retire('acme', 'PURGE');
  for (const table of ['schedules', 'schedule_slots'])
    await expect.poll(() => rowsIn(server.app.controlPlane.history, table)).toEqual([]);
});

test("a suspended tenant's timers pause, and make up for nothing", async () => {
  const { clock, server, trigger, fired, ran, history } = await scheduled('@every 10s');
  await server.admin.change(op.SuspendTenantDocument, { name: 'acme' });
  await clock.advance(25_000);
  expect(await trigger()).toMatchObject({ nextRuns: [], lastRun: null });
  await server.admin.change(op.ResumeTenantDocument, { name: 'acme' });
  await clock.advance(5000);
  await ran('00:00:30');
  expect(fired()).toEqual(['00:00:30']);
  expect(await history()).toEqual(['00:00:10 2 TENANT_SUSPENDED', '00:00:30 SUCCEEDED']);
});

test('a new schedule counts from the change', async () => {
  const { clock, server, fired, ran } = await scheduled('@every 1h');
  await clock.advance(25_000);
  await server.admin.change(op.UpdateTimeTriggerDocument, { ...ref, cron: '@every 10s' });
  await clock.advance(5000);
  await ran('00:00:30');
  expect(fired()).toEqual(['00:00:30']);
});

test("one trigger's calls never overlap", async () => {
  const gate = await startGate();
  const waiting = (url: string) => reportingTo(url, `await ${asking(`'${gate.url}'`)};`);
  const { clock, fired, ran, history } = await scheduled('@every 10s', waiting);
  await clock.advance(10_000);
  await gate.holding(1);
  await clock.advance(25_000);
  await expect.poll(history).toEqual(['00:00:10 RUNNING', '00:00:20 1 PREVIOUS_RUN_UNFINISHED']);
  gate.open();
  await ran('00:00:30');
  expect(fired()).toEqual(['00:00:10', '00:00:30']);
});

test('a stop lets a scheduled call finish, and records it', async () => {
  const gate = await startGate();
  const { clock, server, trigger } = await scheduled('@every 10s', (url) =>
    reportingTo(url, `await ${asking(`'${gate.url}'`)};`),
  );
  await clock.advance(10_000);
  await gate.holding(1);
  const restarted = server.restart();
  await clock.advance(5000);
  gate.open();
  await restarted;
  expect((await trigger()).lastRun).toMatchObject({ status: 202, error: null });
});
