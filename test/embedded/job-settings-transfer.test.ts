// What an export and an import do with the settings of jobs and schedules.
import { expect, test } from 'vitest';
import { functionMarks } from '../../src/cluster/annotations.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering } from '../support/api.ts';
import { startServer } from '../support/server.ts';

test("a function's job settings and a schedule's options move, and jobs do not", async () => {
  const { admin, cluster, app } = await startServer();
  await admin.onboard('from');
  for (const name of ['first', 'second'])
    await admin.deploy({ namespace: 'from', name, code: answering('1') });
  // Its destination is imported after it, and only kubectl can write so many attempts.
  const jobs = { maxAttempts: 999, maxAgeSeconds: 60, concurrency: 2, allowPublic: true, onDead: 'second' };
  const annotations = functionMarks.write({ jobs });
  await cluster.patch(kinds.function, { namespace: 'from', name: 'first' }, { metadata: { annotations } });
  const schedule = { name: 'leap', functionName: 'first', cron: '0 3 29 2 *', maxAttempts: 4, catchUp: 2 };
  await admin.change(op.CreateTimeTriggerDocument, { namespace: 'from', ...schedule });
  const { services } = app.controlPlane;
  const request = { method: 'GET', path: '/', headers: {}, body: null };
  await services.jobs.enqueue(services.manager.records.get('from'), 'first', request);

  const post = (path: string, body?: ArrayBuffer) =>
    fetch(admin.url + path, { method: 'POST', headers: admin.headers, body });
  const imported = await post('/import?name=to', await (await post('/export?name=from')).arrayBuffer());
  expect(imported.status, await imported.text()).toBe(200);
  const settingsOf = async (name: string) =>
    functionMarks.read(await cluster.get(kinds.function, { namespace: 'to', name }), 'jobs');
  expect([await settingsOf('first'), await settingsOf('second')]).toEqual([
    { ...jobs, maxAttempts: 100 },
    undefined,
  ]);
  expect(await admin.send(op.TimeTriggerDocument, { namespace: 'to', name: 'leap' })).toMatchObject(schedule);
  expect(await services.jobs.count({ tenancy: services.manager.records.get('to').tenancy })).toBe(0);
});
