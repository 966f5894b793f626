import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { startServer } from '../support/server.ts';

test("a function's memory must fit the quota beside its fetcher, and a new limit serves from the pod that checked it", async () => {
  const server = await startServer({ settings: { FETCHER_MAXMEM: '100Mi', TENANTRY_POOL_SIZE: '1' } });
  const { admin, cluster } = server;
  const ref = { namespace: uniqueName('memory'), name: 'f' };
  const { namespace } = ref;
  await admin.onboard(namespace, { quota: [{ resource: 'limits.memory', limit: '2Gi' }] });
  const code = answering("require('node:os').hostname()");
  await admin.deploy({ ...ref, code, memory: '1948Mi' });

  expect(await admin.refusals(op.UpdateFunctionDocument, { ...ref, memory: '1949Mi' })).toMatchObject([
    { code: 'QUOTA_EXCEEDED', message: expect.stringContaining("with 100Mi for its pod's fetcher") },
  ]);
  await admin.change(op.UpdateFunctionDocument, { ...ref, memory: '300Mi' });
  expect((await cluster.get(kinds.function, ref)).spec.resources).toEqual({ limits: { memory: '300Mi' } });
  const { items: pods } = await cluster.list(kinds.pod, { namespace, labels: { functionName: 'f' } });
  expect(pods.map(({ spec }) => spec.containers[0].resources.limits.memory)).toEqual(['300Mi']);
  expect(await call(`${server.routerUrl}/${namespace}/f`)).toEqual({
    status: 200,
    body: pods[0].metadata.name,
  });
});
