// An API server may still carry out a write whose client has given up waiting for it.
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { openKubernetes, uniqueName } from '../support/backend.ts';
import type { Match } from '../support/cluster/fault-proxy.ts';
import { startProxied } from '../support/proxied-server.ts';
import { withoutWarmPods } from '../support/tenants.ts';

const code = (word: string) => `module.exports = async () => ({ status: 200, body: '${word}' });`;
const patchesFunction: Match = ({ method, path }) => method === 'PATCH' && path.endsWith('/functions/f');

async function startWithFunction() {
  const settings = { TENANTRY_REQUEST_TIMEOUT_SECONDS: '2' };
  const { server, proxy } = await startProxied({ settings });
  const { name: namespace } = await server.admin.onboard(uniqueName('late'));
  await withoutWarmPods(server, namespace);
  const fn = { namespace, name: 'f' };
  await server.admin.deploy({ ...fn, code: code('first') });
  return { admin: server.admin, proxy, fn, cluster: await openKubernetes() };
}

test('an update that lands after it was given up is carried out', async () => {
  const { admin, proxy, fn, cluster } = await startWithFunction();
  const deliver = proxy.delay(patchesFunction);
  const late = { ...fn, code: code('late'), check: false, route: '/late' };
  expect(await admin.refusals(op.UpdateFunctionDocument, late)).toMatchObject([{ code: 'UNAVAILABLE' }]);
  expect((await cluster.list(kinds.package, { namespace: fn.namespace })).items).toHaveLength(2);

  expect(await deliver()).toBe(200);
  await expect
    .poll(() => admin.fn(fn.namespace, fn.name))
    .toMatchObject({ status: 'READY', code: code('late'), route: `/${fn.namespace}/late` });
});

test('an update that was given up cannot overwrite a later one', async () => {
  const { admin, proxy, fn } = await startWithFunction();
  const update = (timeoutSeconds: number) =>
    admin.refusals(op.UpdateFunctionDocument, { ...fn, timeoutSeconds });
  const deliver = proxy.delay(patchesFunction);
  expect(await update(11)).toMatchObject([{ code: 'UNAVAILABLE' }]);
  await expect.poll(() => update(22)).toEqual([]);
  expect(await deliver()).toBe(409);
});

test('a create that lands after it was given up makes a whole function', async () => {
  const { admin, proxy, fn } = await startWithFunction();
  const input = { ...fn, name: 'late', language: 'NODEJS' as const, code: code('late') };
  const deliver = proxy.delay(({ method, path }) => method === 'POST' && path.endsWith('/functions'));
  expect(await admin.refusals(op.CreateFunctionDocument, input)).toMatchObject([{ code: 'UNAVAILABLE' }]);

  expect(await deliver()).toBe(201);
  await expect
    .poll(() => admin.fn(fn.namespace, 'late'))
    .toMatchObject({ status: 'READY', code: code('late'), route: `/${fn.namespace}/late` });
});

test('an update goes through though someone has changed the function, unseen by the server', async () => {
  const { admin, proxy, fn, cluster } = await startWithFunction();
  proxy.stallWatches(({ path }) => path.endsWith('/functions'));
  await cluster.patch(kinds.function, fn, { metadata: { labels: { team: 'blue' } } });
  expect(await admin.refusals(op.UpdateFunctionDocument, { ...fn, timeoutSeconds: 22 })).toEqual([]);
  expect(await cluster.get(kinds.function, fn)).toMatchObject({
    metadata: { labels: { team: 'blue' } },
    spec: { functionTimeout: 22 },
  });
});
