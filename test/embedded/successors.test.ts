// What a name's next tenant, or the same one brought back, gets and is told of.
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { addDomain, ownerOf } from '../support/domains.ts';
import { listenTo } from '../support/endpoint.ts';
import { setPlan } from '../support/plans.ts';
import { sharedServer } from '../support/server.ts';
import { makeNamespace, reaches } from '../support/tenants.ts';

/** By tenant, what its removal waits for. */
const removals = new Map<string, Promise<unknown>>();
const nothing = async () => {};
const slow = {
  name: 'slow',
  add: nothing,
  resync: nothing,
  remove: async ({ name }) => void (await removals.get(name)),
};
const server = sharedServer({ subscribers: [slow] });
const deploy = (namespace: string, name: string) =>
  server.admin.deploy({ namespace, name, code: answering('1') });

test('the functions of a revived tenant are not told as deployed again', async () => {
  const { admin } = server;
  const { name } = await admin.onboard(uniqueName('acme'));
  const hook = await listenTo(admin, uniqueName('hook'), ['function.deployed', 'function.deleted']);
  const told = () => hook.events().map(({ type, data }) => `${type} ${data.function.name}`);
  await deploy(name, 'old');
  await admin.retire(name);
  await admin.onboard(name);
  await deploy(name, 'new');
  await expect.poll(told).toContain('function.deployed new');
  expect(told()).toEqual(['function.deployed old', 'function.deployed new']);
});

test.each([
  ['a namespace of its own', async () => uniqueName('made')],
  ['a namespace that outlasts the purge', () => makeNamespace(server.cluster, 'adopted')],
])("a successor in %s has nothing of its predecessor's", async (_where, newName) => {
  const { admin } = server;
  const [name, host] = [await newName(), `${uniqueName('shop')}.example`];
  const hook = await listenTo(admin, uniqueName('hook'), ['limit.reached']);
  const { name: plan } = await setPlan(server, uniqueName('free'), {}, { callsPerMonth: 1 });
  const onboard = (input: object) => admin.change(op.OnboardTenantDocument, { name, wait: true, ...input });
  async function spendMonth() {
    await deploy(name, 'f');
    const call = () => admin.refusals(op.InvokeFunctionDocument, { namespace: name, name: 'f' });
    expect([await call(), await call()]).toMatchObject([[], [{ code: 'QUOTA_EXCEEDED' }]]);
  }
  const profile = { displayName: 'First', metadata: { customer: 1 } };
  await onboard({ ...profile, plan, labels: [{ key: 'team', value: 'blue' }] });
  await addDomain(server, name, host);
  await spendMonth();
  await hook.event('limit.reached');
  await admin.retire(name, 'PURGE');

  await onboard({ limits: { callsPerMonth: 1 } });
  await spendMonth();
  await expect.poll(hook.events).toHaveLength(2);
  const [first, second] = hook.events().map(({ data }) => data.tenant);
  expect(first).toMatchObject(profile);
  expect(second).toMatchObject({ displayName: null, metadata: null, plan: null });
  expect([second.labels, await ownerOf(server, host)]).toEqual([{}, undefined]);
  expect(second.tenancy).not.toBe(first.tenancy);
});

test("a change that ends after its tenant's successor has come is not in the successor's audit log", async () => {
  const { admin, cluster } = server;
  const { name } = await admin.onboard(uniqueName('acme'));
  const held = new AbortController();
  removals.set(name, once(held.signal, 'abort'));
  const retiring = admin.change(op.RetireTenantDocument, { name, mode: 'PURGE', wait: true });
  await expect.poll(() => cluster.get(kinds.namespace, { name })).toBeUndefined();
  await cluster.create(kinds.namespace, { metadata: { name, labels: { 'fission.io/managed': 'true' } } });
  // By the time that another tenant is active, the server has heard of the successor.
  await admin.onboard(uniqueName('later'));
  held.abort();
  await retiring;
  await reaches(server, name, 'ACTIVE');
  const { nodes } = await (await admin.withNewToken(name)).send(op.AuditLogDocument, {});
  expect(nodes).toMatchObject([{ action: 'createTenantToken' }]);
});
