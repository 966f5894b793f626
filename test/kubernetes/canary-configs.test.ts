// Fission's CanaryConfigs on a real API server. Their rules are tested in src/triggers/canary-configs.
import { expect, onTestFinished, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, call } from '../support/api.ts';
import type { Match } from '../support/cluster/fault-proxy.ts';
import { installDefinition } from '../support/definitions.ts';
import { canaryConfig, fn, pkg, RawTenant, weightedTrigger } from '../support/fission.ts';
import { openProxy, startBehind } from '../support/proxied-server.ts';
import { startServer } from '../support/server.ts';
import { makeNamespace } from '../support/tenants.ts';
import { cliOf, newPath } from '../support/transfer.ts';

const onConfigs: Match = ({ path }) => path.endsWith('/canaryconfigs');
const failingOnRequest = `module.exports = async ({ request }) => ({ status: request.query.fail ? 500 : 200, body: 'new' });`;

async function addSplit(tenant: RawTenant, weights: object): Promise<void> {
  const { name } = tenant;
  await tenant.create(
    pkg(name, 'old', answering("'old'")),
    pkg(name, 'new', failingOnRequest),
    fn(name, 'old'),
    fn(name, 'new'),
    weightedTrigger(name, 'split', weights),
  );
}

const statusOf = async (tenant: RawTenant, name: string) =>
  (await tenant.get(kinds.canaryConfig, name)).status?.status;
const weightsOf = async (tenant: RawTenant) =>
  (await tenant.get(kinds.httpTrigger, 'split')).spec.functionref.functionweights;

test('an invalid config explains itself, a failing one is rolled back, and a good one outlasts a restart', async () => {
  onTestFinished(await installDefinition(kinds.canaryConfig));
  const server = await startServer();
  const tenant = await new RawTenant(server).start();
  await addSplit(tenant, { old: 100, new: 0 });
  const url = `${server.routerUrl}/${tenant.name}/split`;
  const whileCalling = (query: string, read: () => Promise<unknown>) =>
    expect.poll(async () => (await call(url + query)) && read(), { timeout: 60_000, interval: 10 });

  await tenant.create(canaryConfig(tenant.name, 'invalid', { duration: 'soon' }));
  await expect.poll(() => tenant.lastError(kinds.canaryConfig, 'invalid')).toContain('not "soon"');

  await tenant.create(canaryConfig(tenant.name, 'bad', { duration: '1h' }));
  await whileCalling('?fail=1', () => statusOf(tenant, 'bad')).toBe('failed');
  expect(await weightsOf(tenant)).toEqual({ old: 100, new: 0 });
  expect(await tenant.lastError(kinds.canaryConfig, 'bad')).toContain('"new" was rolled back');
  await expect.poll(() => call(`${url}?fail=1`)).toEqual({ status: 200, body: 'old' });

  // The restart also stores the last of the failed calls, which would count against the next config.
  await server.restart({}, () =>
    server.cluster.create(kinds.canaryConfig, canaryConfig(tenant.name, 'good', { duration: '1s' })),
  );
  await expect.poll(() => weightsOf(tenant)).toEqual({ old: 60, new: 40 });
  await server.restart();
  expect([await statusOf(tenant, 'good'), await weightsOf(tenant)]).toEqual([
    'pending',
    { old: 60, new: 40 },
  ]);
  await whileCalling('', () => statusOf(tenant, 'good')).toBe('succeeded');
  expect(await weightsOf(tenant)).toEqual({ old: 0, new: 100 });
  expect(await call(url)).toEqual({ status: 200, body: 'new' });

  const { stderr } = await cliOf(server.admin).run('export', tenant.name, newPath());
  expect(stderr.match(/The canary config "\w+"/g)).toEqual(['The canary config "invalid"']);
});

test('a server serves without the CRD or the right to watch it, and takes a CRD with a status subresource', async () => {
  const proxy = await openProxy();
  const server = await startBehind(proxy);
  const tenant = await new RawTenant(server).start({ poolsize: 0 });
  await addSplit(tenant, { old: 0, new: 100 });
  expect(proxy.requests.filter(onConfigs).map(({ status }) => status)).toEqual([404]);

  onTestFinished(await installDefinition(kinds.canaryConfig, { status: {} }));
  const { metadata } = await server.cluster.create(kinds.canaryConfig, canaryConfig(tenant.name, 'done'));
  await server.cluster.patch(
    kinds.canaryConfig,
    metadata,
    { status: { status: 'pending' } },
    { subresource: 'status' },
  );
  const allow = proxy.fail((request) => request.isWatch && onConfigs(request), { status: 403 });
  await server.restart();
  await expect
    .poll(() => server.logs)
    .toContainEqual(expect.objectContaining({ msg: 'watch is down', watch: kinds.canaryConfig.resource }));
  expect((await server.admin.send(op.SystemDocument)).problems).toEqual([]);
  expect(await statusOf(tenant, 'done')).toBe('pending');
  allow();
  await expect.poll(() => statusOf(tenant, 'done')).toBe('succeeded');

  const borrowed = await makeNamespace(server.cluster, 'borrowed');
  await server.admin.onboard(borrowed);
  await server.cluster.create(kinds.canaryConfig, canaryConfig(borrowed, 'purged'));
  await server.admin.retire(borrowed, 'PURGE');
  expect((await server.cluster.list(kinds.canaryConfig, { namespace: borrowed })).items).toEqual([]);
});
