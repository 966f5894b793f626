// Webhooks on a whole server: what is told, to whom, and what stays secret. Retries are in test/history/deliveries.ts.
import { describe, expect, onTestFinished, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { listenTo } from '../support/endpoint.ts';
import { sharedServer } from '../support/server.ts';

describe('on one server', () => {
  const server = sharedServer();

  async function listen(types?: string[]) {
    const name = uniqueName('hook');
    const hook = await listenTo(server.admin, name, types);
    onTestFinished(async () => void (await server.admin.send(op.DeleteWebhookDocument, { input: { name } })));
    return { ...hook, name };
  }

  test("a tenant's life is told, with what its platform knows it by", async () => {
    const { admin } = server;
    await admin.onboard(uniqueName('earlier'));
    const [all, some] = [await listen(), await listen(['tenant.removed'])];
    const { name, uid } = await admin.onboard(uniqueName('acme'));
    const displayName = 'Ünï "Co" </script>\n😀';
    const annotations = { 'tenantry.io/display-name': displayName, 'tenantry.io/metadata': '{"customer":7}' };
    await server.cluster.patch(kinds.namespace, { name }, { metadata: { annotations } });
    await admin.change(op.SuspendTenantDocument, { name });
    await admin.change(op.ResumeTenantDocument, { name });
    await admin.retire(name);
    await admin.retire(name, 'PURGE');

    const types = ['active', 'updated', 'suspended', 'resumed', 'removed', 'purged'];
    await expect.poll(all.told).toEqual(types.map((type) => `tenant.${type} ${name}`));
    const tenant = { name, uid, displayName: null, labels: {}, plan: null, metadata: null, suspended: false };
    expect(await all.event('tenant.active')).toEqual({
      type: 'tenant.active',
      timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
      data: { tenant, phase: 'ACTIVE', previousPhase: 'REGISTERING' },
    });
    expect((await all.event('tenant.updated')).data).toEqual({
      tenant: { ...tenant, displayName, metadata: { customer: 7 } },
      phase: 'ACTIVE',
      changed: ['displayName', 'metadata'],
    });
    await expect.poll(some.told).toEqual([`tenant.removed ${name}`]);
  });

  test('deploys, a dead job and a deletion are told, and a change of settings is not', async () => {
    const { admin } = server;
    const { name: namespace } = await admin.onboard(uniqueName('acme'));
    const hook = await listen();
    const ref = { namespace, name: 'f' };
    const told = () =>
      hook.events().map(({ type, data }) => `${type} ${data.function.revision ?? data.job.id}`);
    await admin.deploy({ ...ref, code: answering('1') });
    await hook.event('function.deployed');
    await admin.change(op.UpdateFunctionDocument, { ...ref, public: false });
    await admin.change(op.UpdateFunctionDocument, { ...ref, code: answering('fail()') });
    await expect.poll(told).toHaveLength(2);
    const { job } = await admin.change(op.EnqueueJobDocument, {
      namespace,
      functionName: 'f',
      maxAttempts: 1,
    });
    expect((await hook.event('job.dead')).data).toMatchObject({
      tenant: { name: namespace },
      function: { name: 'f' },
      job: { id: job.id, attempts: 1, reason: expect.stringContaining('500'), schedule: null },
    });
    await admin.change(op.DeleteFunctionDocument, ref);
    await expect
      .poll(told)
      .toEqual(['function.deployed 1', 'function.deployed 2', `job.dead ${job.id}`, 'function.deleted 2']);
  });
});
