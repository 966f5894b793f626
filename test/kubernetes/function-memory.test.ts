import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { limitedTenant } from '../support/limits.ts';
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

test("a tenant's lowered memory limit reaches the pods of pooled functions and of services", async () => {
  const server = await startServer();
  const tenant = await limitedTenant(server, {});
  const { namespace } = tenant;
  const code = answering("require('node:os').hostname()");
  await tenant.deploy('pooled', { code });
  await tenant.deploy('service', { code, executor: 'NEWDEPLOY', memory: '300Mi' });
  async function memoryOf(name: string) {
    const { status, body } = await tenant.ask(name);
    expect(status).toBe(200);
    const pod = await server.cluster.get(kinds.pod, { namespace, name: body });
    return pod.spec.containers[0].resources.limits?.memory;
  }
  const both = () => Promise.all(['pooled', 'service'].map(memoryOf));
  expect(await both()).toEqual([expect.not.stringMatching('^150Mi$'), '300Mi']);

  await tenant.limit({ memoryMiB: 150 });
  expect(await both()).toEqual(['150Mi', '150Mi']);
  const { spec } = await server.cluster.get(kinds.function, { namespace, name: 'service' });
  expect(spec.resources.limits.memory).toBe('300Mi');
});
