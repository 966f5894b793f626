// What a server remembers across a restart.
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { brief, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { printing } from '../support/printing.ts';
import { startServer } from '../support/server.ts';
import {
  annotationsOf,
  comesToRest,
  deployHello,
  makeNamespace,
  whileDown,
  withoutWarmPods,
} from '../support/tenants.ts';
import { allTime } from '../support/usage.ts';

const isSynced = ({ kind }) => kind === 'SYNCED';

test('usage, figures, calls, logs, the timeline and the audit log are as they were', async () => {
  const server = await startServer();
  const { name } = await server.admin.onboard(uniqueName('kept'));
  const fn = { namespace: name, name: 'f' };
  const { url } = await server.admin.deploy({ ...fn, code: printing });
  const say = (text: string) => call(`${url}?say=${text}`, { headers: { 'x-request-id': `id-${text}` } });
  const textsOf = async (more = {}) =>
    (await server.admin.send(op.LogLinesDocument, { ...fn, ...more })).logLines.nodes.map(({ text }) => text);
  for (const text of ['one', 'two', 'three']) await say(text);
  expect((await call(url, { method: 'DELETE' })).status).toBe(405);
  await expect.poll(textsOf).toEqual(['three', 'two', 'one']);
  const remembered = async () => {
    const { admin } = server;
    const { usage, figures } = await admin.send(op.TenantFiguresDocument, { name });
    return {
      usage,
      total: { ...figures.total, from: undefined },
      record: await admin.tenant(name),
      calls: (await admin.send(op.FunctionFiguresDocument, fn)).invocations,
      report: (await admin.send(op.UsageReportDocument, { ...allTime, tenant: name })).nodes,
      timeline: (await admin.send(op.TimelineDocument, { name })).timeline.nodes,
      audit: (await admin.send(op.AuditLogDocument, { tenant: name })).nodes,
    };
  };
  const before = await remembered();
  expect(before).toMatchObject({
    usage: { calls: 3 },
    total: { calls: 4, errors: 1 },
    calls: [{ status: 405 }, { requestId: 'id-three' }, { requestId: 'id-two' }, { coldStart: true }],
    report: [{ tenant: name, calls: 3, errors: 0, bytesSent: 3 * 'printed'.length }],
    timeline: [{ to: 'ACTIVE' }, { to: 'REGISTERING' }, { to: 'DISCOVERED', by: 'admin' }],
    audit: [{ action: 'createFunction' }, { action: 'onboardTenant' }],
  });

  await server.restart();
  expect(await remembered()).toEqual({ ...before, record: { ...before.record, quota: expect.anything() } });
  await say('four');
  // A pod outlasts the server, and its lines are not stored again.
  await expect.poll(textsOf).toEqual(['four', 'three', 'two', 'one']);
  expect([await textsOf({ requestId: 'id-two' }), await textsOf({ search: 'T' })]).toEqual([
    ['two'],
    ['three', 'two'],
  ]);
  const { nodes, pageInfo } = (await server.admin.send(op.LogLinesDocument, { ...fn, first: 1 })).logLines;
  expect(await textsOf({ after: pageInfo.endCursor, first: 2 })).toEqual(['three', 'two']);
  expect(await textsOf({ until: nodes[0].at })).toEqual(['three', 'two', 'one']);
});

test('a server with no history does not take its tenants for new ones', async () => {
  const server = await startServer();
  const [active, detached] = [
    await server.admin.onboard(uniqueName('active')),
    await server.admin.onboard(uniqueName('detached')),
  ];
  await server.admin.retire(detached.name);
  await comesToRest(server, active.name);
  await expect
    .poll(() => annotationsOf(server.cluster, detached.name))
    .toMatchObject({ 'tenantry.io/phase': 'REMOVED' });
  const retiredAt = (await annotationsOf(server.cluster, detached.name))['tenantry.io/detached'];

  const { historyPath, archivesPath } = server.app.dataDir;
  await server.restart({}, async () => {
    for (const path of [historyPath, `${historyPath}-wal`, `${historyPath}-shm`, `${archivesPath}/history`])
      rmSync(path, { recursive: true, force: true });
  });
  const timelineOf = async ({ name }) =>
    (await server.admin.send(op.TimelineDocument, { name })).timeline.nodes;
  expect(await timelineOf(active)).toMatchObject([{ to: 'ACTIVE', at: active.createdAt }]);
  expect(await timelineOf(detached)).toMatchObject([{ to: 'REMOVED', at: retiredAt }]);
});

test('cursors resume across a restart with just what changed meanwhile, and a deleted tenant is removed', async () => {
  const calls: string[] = [];
  const note = (method: string) => async (tenant) => void calls.push(`${method} ${tenant.name}`);
  const server = await startServer({
    subscribers: [{ name: 'billing', add: note('add'), resync: async () => {}, remove: note('remove') }],
  });
  const [same, changed, deleted] = await Promise.all(
    ['same', 'changed', 'deleted'].map((stem) => makeNamespace(server.cluster, stem, true)),
  );
  for (const name of [same, changed, deleted]) await comesToRest(server, name);
  await withoutWarmPods(server, same);
  for (const name of ['stays', 'goes']) await deployHello(server, same, name);
  const streams = [op.NamespaceEventsDocument, op.FunctionEventsDocument];
  const cursors = await Promise.all(
    streams.map(async (stream) => (await server.admin.subscribe(stream, {}).until(isSynced)).cursor),
  );

  calls.length = 0;
  await whileDown(server, async (cluster) => {
    const remove = async (kind, ref) => cluster.delete(kind, (await cluster.get(kind, ref)).metadata);
    await cluster.patch(
      kinds.namespace,
      { name: changed },
      { metadata: { annotations: { 'tenantry.io/suspended': 'true' } } },
    );
    await remove(kinds.function, { namespace: same, name: 'goes' });
    await remove(kinds.namespace, { name: deleted });
    await expect
      .poll(() => cluster.get(kinds.namespace, { name: deleted }), { timeout: 60_000 })
      .toBeUndefined();
  });
  const [tenants, functions] = streams.map((stream, index) =>
    server.admin.subscribe(stream, { after: cursors[index] }),
  );
  await tenants.until((event) => event.namespace?.name === deleted && event.namespace.phase === 'REMOVED');
  await deployHello(server, same, 'last');
  await functions.until((event) => event.function?.name === 'last');

  const eventsOf = (name: string) =>
    tenants.events.filter((event) => event.namespace?.name === name && !event.part).map(brief);
  expect([same, changed, deleted].map(eventsOf)).toEqual([[], ['UPDATED'], ['DEREGISTERING', 'REMOVED']]);
  expect(tenants.events.filter((event) => event.part && event.namespace.name !== deleted)).toEqual([]);
  expect(
    functions.events.flatMap((event) => (isSynced(event) ? [] : `${event.kind} ${event.function.name}`)),
  ).toEqual(['DELETED goes', 'CREATED last']);
  expect((await server.admin.send(op.TimelineDocument, { name: deleted })).timeline.nodes).toContainEqual(
    expect.objectContaining({ kind: 'PURGED', by: null }),
  );
  expect(new Set(calls)).toEqual(new Set([`add ${same}`, `add ${changed}`, `remove ${deleted}`]));
  expect(
    (await server.admin.send(op.TimelineDocument, { name: changed, first: 1 })).timeline.nodes,
  ).toMatchObject([{ kind: 'SUSPENDED', by: null }]);
});
