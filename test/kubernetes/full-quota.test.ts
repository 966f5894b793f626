// Who gets the room when the cluster's quota is full: calls, checks and builds first, and warm pods last.
import { beforeAll, expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { builtBy } from '../support/builds.ts';
import { RawTenant } from '../support/fission.ts';
import { languageImageSettings, loadLanguageImage } from '../support/language-images.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: languageImageSettings });
beforeAll(() => loadLanguageImage('nodejs'));

const kept = { executor: 'NEWDEPLOY', minInstances: 1 };

async function tenantWith(resource: string, limit: string) {
  const { name: namespace } = await server.admin.onboard(uniqueName('full'), {
    quota: [{ resource, limit }],
  });
  const raw = new RawTenant(server, namespace);
  const instancesOf = async (name: string) => (await raw.instances(name)).map((each) => each.name);
  return {
    namespace,
    instancesOf,
    warmPods: async () => (await raw.pods({ executorType: 'poolmgr', managed: 'true' })).length,
    deploy: async (name: string, more = {}) =>
      (await server.admin.deploy({ namespace, name, code: answering(`'${name}'`), ...more })).url,
    async expectToOutlastBadDeploy(name: string) {
      const serving = await instancesOf(name);
      const code = 'throw new Error("boom")';
      expect(await server.admin.refusals(op.UpdateFunctionDocument, { namespace, name, code })).toMatchObject(
        [{ code: 'LOAD_FAILED' }],
      );
      expect([await instancesOf(name), serving.length]).toEqual([serving, 1]);
    },
  };
}

test.concurrent('a warm pod makes way for a function with more memory, and comes back', async ({
  expect,
}) => {
  const { namespace, deploy, warmPods } = await tenantWith('limits.memory', '1Gi');
  const [small, large] = [await deploy('small'), await deploy('large', { memory: '700Mi' })];
  await expect.poll(warmPods).toBe(1);
  expect(await call(large)).toEqual({ status: 200, body: 'large' });
  expect(await call(small)).toEqual({ status: 200, body: 'small' });
  await server.admin.change(op.DeleteFunctionDocument, { namespace, name: 'large' });
  await expect.poll(warmPods).toBe(1);
});

test.concurrent('a warm pod makes way for a check, and the instance that serves stays', async ({
  expect,
}) => {
  const { deploy, warmPods, expectToOutlastBadDeploy } = await tenantWith('pods', '2');
  expect((await call(await deploy('a', kept))).status).toBe(200);
  await expect.poll(warmPods).toBe(1);
  await expectToOutlastBadDeploy('a');
});

test.concurrent('a warm pod makes way for a build', async ({ expect }) => {
  const { namespace, deploy, warmPods } = await tenantWith('pods', '1');
  await deploy('plain');
  await expect.poll(warmPods).toBe(1);
  const { url } = await server.admin.deploy({ namespace, name: 'f', ...builtBy('', answering("'built'")) });
  await expect
    .poll(async () => (await server.admin.fn(namespace, 'f')).status, { timeout: 90_000 })
    .toBe('READY');
  expect(await call(url)).toEqual({ status: 200, body: 'built' });
});

test('a minimum gives way to a call and to a check, and does not take the room back', async () => {
  const { deploy, instancesOf, expectToOutlastBadDeploy } = await tenantWith('pods', '2');
  for (const name of ['a', 'b'])
    expect(await call(await deploy(name, kept))).toEqual({ status: 200, body: name });
  await deploy('uncalled', kept);
  expect(await call(await deploy('c', kept))).toEqual({ status: 200, body: 'c' });
  expect(await instancesOf('a')).toEqual([]);
  await expectToOutlastBadDeploy('c');
});
