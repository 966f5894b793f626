import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer();

test('the figures equal the calls that were made, by whatever way', async () => {
  const { name: namespace } = await server.admin.onboard(uniqueName('figures'));
  const { name: bystander } = await server.admin.onboard(uniqueName('quiet'));
  const code =
    'module.exports = ({ request }) => ({ status: Number(request.query.status ?? 200), body: "" });';
  const { url } = await server.admin.deploy({ namespace, name: 'f', code });
  const other = await server.admin.deploy({ namespace, name: 'other', code: answering('1') });

  for (const status of [200, 200, 404, 500, 503]) await call(`${url}?status=${status}`);
  await call(`${server.admin.url}/fn/${namespace}/f`, { headers: server.admin.headers });
  await server.admin.change(op.InvokeFunctionDocument, { namespace, name: 'f', method: 'PUT' });
  await call(url, { headers: { 'x-request-id': 'the-last' } });
  await call(other.url);
  await server.admin.change(op.SuspendTenantDocument, { name: namespace });
  expect((await call(other.url)).status).toBe(503);

  const { figures, invocations } = await server.admin.send(op.FunctionFiguresDocument, {
    namespace,
    name: 'f',
  });
  expect(figures.total).toMatchObject({ calls: 8, errors: 2, coldStarts: 1 });
  expect(figures.byMinute).toHaveLength(60);
  expect(figures.byMinute.reduce((sum, { calls }) => sum + calls, 0)).toBe(8);
  expect(invocations.map(({ status }) => status)).toEqual([200, 200, 200, 503, 500, 404, 200, 200]);
  expect(invocations.slice(0, 2)).toMatchObject([{ requestId: 'the-last' }, { method: 'PUT' }]);
  const durations = invocations.map(({ durationMs }) => durationMs).sort((a, b) => a - b);
  expect(figures.total.p50Ms / durations[3]).toBeCloseTo(1, 1);
  expect(figures.total.p99Ms / durations[7]).toBeCloseTo(1, 1);

  const ofFunction = (fields: string) => `{ function(namespace: "${namespace}", name: "f") { ${fields} } }`;
  const pageOf = async (args: string) => {
    const fields = `invocationRecords(${args}) { totalCount nodes { status } pageInfo { endCursor } }`;
    return (await server.admin.send(ofFunction(fields))).invocationRecords;
  };
  const first = await pageOf('first: 4');
  const second = await pageOf(`after: "${first.pageInfo.endCursor}"`);
  expect([first.totalCount, second.totalCount]).toEqual([8, 8]);
  expect(invocations).toMatchObject([...first.nodes, ...second.nodes]);
  const stepless = ofFunction('figuresBetween(from: "2020-01-01", stepSeconds: 0) { to }');
  expect((await server.admin.raw(stepless)).errors).toMatchObject([{ extensions: { code: 'INVALID' } }]);

  await server.admin.change(op.DeleteFunctionDocument, { namespace, name: 'f' });
  const tenant = await server.admin.send(op.TenantFiguresDocument, { name: namespace });
  expect(tenant.figures.total).toMatchObject({ calls: 10, errors: 3, coldStarts: 2 });
  expect(tenant.usage.calls).toBe(9);
  expect(tenant.usage.executionMs).toBeGreaterThan(0);
  expect(await server.admin.send(op.TenantFiguresDocument, { name: bystander })).toMatchObject({
    figures: { total: { calls: 0, p50Ms: null } },
    usage: { calls: 0, executionMs: 0, since: tenant.usage.since },
  });
});
