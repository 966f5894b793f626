// A deploy never takes a function down: each revision loads before it serves.
import { beforeAll, describe, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { onKubernetes, uniqueName } from '../support/backend.ts';
import { identifying } from '../support/fission.ts';
import { startGate, steadyCalls } from '../support/gate.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: { TENANTRY_INSTANCES_PER_TENANT: '6' } });
const namespace = uniqueName('deploys');
const broken = '\nimport x from "./missing.js";\nexport default () => x;';
const update = (fn: object, changes: object) =>
  server.admin.refusals(op.UpdateFunctionDocument, { ...fn, ...changes });
const states = async (fn: { namespace: string; name: string }) =>
  (await server.admin.send(op.RevisionsDocument, fn)).revisions.map(
    ({ number, state }) => `${number} ${state}`,
  );
const instances = async ({ namespace, name }) => (await server.admin.fn(namespace, name)).instances;
const statuses = (answers: Array<{ status: number }>) => [...new Set(answers.map(({ status }) => status))];

beforeAll(() => server.admin.onboard(namespace));

describe.each(['POOLMGR', 'NEWDEPLOY'] as const)('a %s function', (executor) => {
  const fn = { namespace, name: executor.toLowerCase() };

  test('answers every call through a deploy that cannot load, and the next call after one that can', async () => {
    const { url } = await server.admin.deploy({ ...fn, executor, code: answering("'one'"), check: true });
    expect(await instances(fn)).not.toEqual([]);
    const load = steadyCalls(url, 2, 5);

    expect(await update(fn, { code: broken })).toMatchObject([
      { code: 'LOAD_FAILED', message: expect.stringMatching(/^Revision 2 failed to load\. .*missing\.js/s) },
    ]);
    expect(await server.admin.fn(namespace, fn.name)).toMatchObject({
      status: 'READY',
      code: answering("'one'"),
    });
    expect(await call(url)).toEqual({ status: 200, body: 'one' });

    expect(await update(fn, { code: answering("'three'"), expectedRevision: 1 })).toEqual([]);
    const { invocation } = await server.admin.change(op.InvokeFunctionDocument, fn);
    expect(invocation).toMatchObject({ body: 'three', coldStart: false });
    expect(await states(fn)).toEqual(['3 SERVING', '2 FAILED', '1 EARLIER']);
    await expect.poll(async () => (await instances(fn)).length).toBe(1);
    expect(statuses(await load.stop())).toEqual([200]);
  });

  test('drains down to a lower maximum, without cutting a call', async () => {
    const gate = await startGate();
    await server.admin.change(op.DeleteFunctionDocument, fn);
    const scale = { executor, requestsPerInstance: 1, maxInstances: 2 };
    const { url } = await server.admin.deploy({ ...fn, ...scale, code: identifying() });
    const held = [call(url + gate.query), call(url + gate.query)];
    await gate.holding(2);
    expect((await instances(fn)).map(({ inFlight }) => inFlight)).toEqual([1, 1]);

    await update(fn, { maxInstances: 1 });
    const later = Array.from({ length: 6 }, () => call(url));
    gate.open();
    expect(statuses(await Promise.all(held))).toEqual([200]);
    expect(new Set((await Promise.all(later)).map(({ body }) => body)).size).toBe(1);
    await expect.poll(async () => (await instances(fn)).length).toBe(1);
    await server.admin.change(op.DeleteFunctionDocument, fn);
  });
});

if (onKubernetes) {
  test.each(['POOLMGR', 'NEWDEPLOY'] as const)(
    "a %s function that has its tenant's only pod can be updated, and outlasts a bad deploy",
    { timeout: 120_000 },
    async (executor) => {
      const fn = { namespace: uniqueName('full'), name: 'f' };
      await server.admin.onboard(fn.namespace, { quota: [{ resource: 'pods', limit: '1' }] });
      const poolSize = executor === 'POOLMGR' ? 1 : 0;
      const environment = {
        namespace: fn.namespace,
        name: 'nodejs-env',
        language: 'NODEJS',
        poolSize,
      } as const;
      await server.admin.change(op.CreateEnvironmentDocument, environment);
      const { url } = await server.admin.deploy({ ...fn, executor, code: answering("'one'") });
      await expect.poll(() => call(url)).toEqual({ status: 200, body: 'one' });
      const load = steadyCalls(url, 2, 5);

      expect(await update(fn, { code: broken })).toMatchObject([{ code: 'LOAD_FAILED' }]);
      expect(await call(url)).toEqual({ status: 200, body: 'one' });
      expect(await update(fn, { code: answering("'two'") })).toEqual([]);
      expect(await call(url)).toEqual({ status: 200, body: 'two' });
      expect(statuses(await load.stop())).toEqual([200]);
    },
  );

  test("a service's pod that was checked beside its Deployment gives way to one of that", async () => {
    const fn = { namespace, name: 'handed' };
    const { url } = await server.admin.deploy({
      ...fn,
      executor: 'NEWDEPLOY',
      code: answering('1'),
      check: true,
    });
    const load = steadyCalls(url, 2, 5);
    const scope = { namespace, labels: { functionName: fn.name } };
    await expect
      .poll(async () =>
        (await server.cluster.list(kinds.pod, scope)).items.map(({ metadata }) => metadata.labels.managed),
      )
      .toEqual(['true']);
    expect(statuses(await load.stop())).toEqual([200]);
  });
}
