// Webhooks on a whole server: what is told, to whom, and what stays secret. Retries are in test/history/deliveries.ts.

import { rmSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering } from '../support/api.ts';
import { temporaryDirectory, uniqueName } from '../support/backend.ts';
import { Cli, failure } from '../support/cli.ts';
import { listenTo, startEndpoint, verified } from '../support/endpoint.ts';
import { scrape, withMetrics } from '../support/metrics.ts';
import { sharedServer, startServer } from '../support/server.ts';
import { makeNamespace, whileDown } from '../support/tenants.ts';
import { cliOf, newPath } from '../support/transfer.ts';

describe('on one server', () => {
  const server = sharedServer({ settings: withMetrics });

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
    const tenant = {
      name,
      uid,
      tenancy: uid,
      displayName: null,
      labels: {},
      plan: null,
      metadata: null,
      suspended: false,
    };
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
    expect((await some.event('tenant.removed')).data).toMatchObject({ purged: false, purgeAt: null });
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

  test('a revision that does not load is told as failed, with its cause', async () => {
    const { admin } = server;
    const ref = { namespace: (await admin.onboard(uniqueName('acme'))).name, name: 'f' };
    const hook = await listen(['function.failed']);
    await admin.deploy({ ...ref, code: 'throw new Error("no licence")' });
    await admin.send(op.InvokeFunctionDocument, { input: ref });
    expect((await hook.event('function.failed')).data).toMatchObject({
      function: { name: 'f', revision: 1 },
      error: expect.stringContaining('no licence'),
    });
  });

  test('a new function that is checked is told as deployed only if it loads', async () => {
    const { admin } = server;
    const { name: namespace } = await admin.onboard(uniqueName('acme'));
    const hook = await listen(['function.deployed', 'function.deleted']);
    const create = (name: string, code: string) =>
      admin.refusals(op.CreateFunctionDocument, { namespace, name, language: 'NODEJS', code, check: true });
    expect(await create('bad', 'throw new Error("no licence")')).toMatchObject([{ code: 'LOAD_FAILED' }]);
    expect(await create('good', answering('1'))).toEqual([]);
    await expect
      .poll(() => hook.events().map(({ type, data }) => `${type} ${data.function.name}`))
      .toEqual(['function.deleted bad', 'function.deployed good']);
  });

  test('a tenant that nears and then reaches a quota is told once for each', async () => {
    const { admin } = server;
    const hook = await listen(['limit.nearing', 'limit.reached']);
    const namespace = uniqueName('acme');
    await admin.change(op.OnboardTenantDocument, {
      name: namespace,
      quota: [{ resource: 'functions', limit: '5' }],
    });
    await admin.onboard(namespace);
    for (const name of ['a', 'b', 'c', 'd']) await admin.deploy({ namespace, name, code: answering('1') });
    expect((await hook.event('limit.nearing')).data).toMatchObject({
      tenant: { name: namespace },
      limit: { name: 'functions', used: 4, most: 5 },
    });
    await admin.deploy({ namespace, name: 'e', code: answering('1') });
    const ofFunctions = () => hook.events().filter(({ data }) => data.limit.name === 'functions');
    await expect
      .poll(ofFunctions)
      .toMatchObject([
        { type: 'limit.nearing' },
        { type: 'limit.reached', data: { limit: { used: 5, most: 5 } } },
      ]);
  });

  test("a tenant's jobs run while an endpoint has all of its requests hanging", async () => {
    const { admin } = server;
    const { name: namespace } = await admin.onboard(uniqueName('acme'));
    await admin.deploy({ namespace, name: 'f', code: answering('1') });
    const { name, endpoint } = await listen(['job.dead']);
    endpoint.status = undefined;
    for (let sent = 0; sent < 11; sent++) await admin.change(op.TestWebhookDocument, { name });
    await expect.poll(() => endpoint.requests).toHaveLength(10);
    const { job } = await admin.change(op.EnqueueJobDocument, { namespace, functionName: 'f' });
    await expect
      .poll(async () => (await admin.send(op.JobDocument, { id: job.id })).status)
      .toBe('SUCCEEDED');
    expect((await scrape(server)).sum('tenantry_webhook_backlog', { webhook: name })).toBe(11);
    expect((await admin.send(op.JobsDocument, { namespace })).nodes).toMatchObject([{ id: job.id }]);
  });

  test('deliveries are listed by page, status and type, and are counted in the metrics', async () => {
    const { admin } = server;
    const { name, endpoint } = await listen(['tenant.active']);
    const list = async (more = {}) =>
      (await admin.send(op.WebhookDeliveriesDocument, { name, ...more })).deliveries;
    const { name: tenant } = await admin.onboard(uniqueName('acme'));
    await endpoint.next();
    endpoint.status = 410;
    const { delivery } = await admin.change(op.TestWebhookDocument, { name });
    await expect.poll(list).toMatchObject({ nodes: [{ status: 'DEAD' }, { status: 'SUCCEEDED' }] });

    const { nodes, totalCount, pageInfo } = await list({ first: 1 });
    expect([totalCount, nodes]).toMatchObject([2, [{ id: delivery.id, attempts: [{ status: 410 }] }]]);
    for (const filter of [
      { after: pageInfo.endCursor },
      { status: ['SUCCEEDED'] },
      { type: 'tenant.active' },
    ])
      expect((await list(filter)).nodes).toMatchObject([{ type: 'tenant.active', namespaceName: tenant }]);
    expect((await admin.raw(op.WebhookDeliveriesDocument, { name, type: 'tenant' })).errors).toMatchObject([
      { message: expect.stringContaining('There is no event type "tenant".') },
    ]);

    const metrics = await scrape(server);
    const sum = (metric: string, labels = {}) =>
      metrics.sum(`tenantry_webhook_${metric}`, { webhook: name, ...labels });
    expect([sum('attempts_total'), sum('attempts_total', { outcome: 'failed' })]).toEqual([2, 1]);
    expect([sum('deliveries_ended_total', { status: 'DEAD' }), sum('backlog'), sum('enabled')]).toEqual([
      1, 0, 0,
    ]);
  });

  test("secrets and a URL's credentials reach no log, audit entry, error or reader", async () => {
    const { admin } = server;
    const [name, endpoint] = [uniqueName('hook'), await startEndpoint(undefined)];
    const url = `${endpoint.url.replace('//', '//me:hush%20one@')}/hush-two?key=hush-three`;
    const { secret: first, webhook } = await admin.change(op.CreateWebhookDocument, { name, url });
    expect(webhook.url).toBe(url.replace('me:hush%20one', '***'));
    const { secret } = await admin.change(op.RotateWebhookSecretDocument, { name });
    const { delivery } = await admin.change(op.TestWebhookDocument, { name });
    const request = await endpoint.next();
    expect([request.path, request.headers.authorization, verified(request, secret).data]).toEqual([
      '/hooks/hush-two?key=hush-three',
      `Basic ${btoa('me:hush one')}`,
      { webhook: { name } },
    ]);
    request.answer(410, {}, `Nothing is at ${request.path}`);
    const detailsFor = (api) => api.send(op.WebhookDeliveryDocument, { id: delivery.id });
    await expect.poll(() => detailsFor(admin)).toMatchObject({ answerBody: `Nothing is at ${request.path}` });

    const reader = admin.as((await cliOf(admin).ok('admin-token', 'create', name, '--read-only')).trim());
    const audit = (await admin.send(op.AuditLogDocument, {})).nodes.filter(({ target }) => target === name);
    expect(audit.map(({ action }) => action)).toEqual(
      expect.arrayContaining(['createWebhook', 'rotateWebhookSecret', 'testWebhook']),
    );
    const shown = JSON.stringify([
      await admin.refusals(op.CreateWebhookDocument, { name, url }),
      await admin.refusals(op.UpdateWebhookDocument, { name, url: `${url} x` }),
      await reader.send(op.WebhooksDocument),
      await detailsFor(reader),
      (await scrape(server)).text,
      audit,
      server.logs,
    ]);
    for (const hidden of ['hush', first.slice(6), secret.slice(6)]) expect(shown).not.toContain(hidden);

    const tenant = await admin.withNewToken((await admin.onboard(uniqueName('acme'))).name);
    const byId = (api) => api.send(`{ node(id: "${webhook.id}") { ... on Webhook { name } } }`);
    expect([await byId(admin), await byId(tenant)]).toEqual([{ name }, null]);
    await admin.change(op.DeleteWebhookDocument, { name });
  });

  test('bad input is refused by its field, and there are at most 20 webhooks', async () => {
    const { admin } = server;
    const { name, endpoint } = await listen();
    const { url } = endpoint;
    const [create, update] = [op.CreateWebhookDocument, op.UpdateWebhookDocument];
    for (const [operation, input, field, message] of [
      [create, { name, url }, 'name', 'already a webhook'],
      [create, { name: 'Billing!', url }, 'name', 'lower-case'],
      [create, { name: 'new', url: 'example.com/hooks' }, 'url', 'http or https'],
      [create, { name: 'new', url: url.padEnd(2001, 'x') }, 'url', 'the most is 2000'],
      [create, { name: 'new', url, types: [] }, 'types', 'empty'],
      [update, { name, types: ['tenant.*'] }, 'types', 'The types are tenant.active,'],
      [update, { name, types: ['job.dead'], allTypes: true }, 'types', 'either'],
      [update, { name: '../x', enabled: true }, 'name', 'no webhook named'],
      [op.RotateWebhookSecretDocument, { name, overlapSeconds: -1 }, 'overlapSeconds', '0'],
      [op.RedeliverWebhookDocument, { id: '\0' }, 'id', 'no delivery'],
    ])
      expect(await admin.refusals(operation, input), message).toMatchObject([
        { field: expect.arrayContaining([field]), message: expect.stringContaining(message) },
      ]);

    const names = Array.from({ length: 20 }, (_, index) => `many-${index}`);
    const refusals = await Promise.all(names.map((name) => admin.refusals(create, { name, url })));
    expect(refusals.flat()).toMatchObject([{ code: 'QUOTA_EXCEEDED' }]);
    await Promise.all(names.map((name) => admin.refusals(op.DeleteWebhookDocument, { name })));
  });

  test('the command line manages a webhook from its creation to its deletion', async () => {
    const [cli, endpoint] = [cliOf(server.admin), await startEndpoint(200)];
    const secret = (await cli.ok('webhook', 'create', 'shop', endpoint.url, '--types', 'job.dead')).trim();
    expect(await cli.ok('webhook', 'list')).toMatch(/\nshop +http:\S+ +job\.dead +enabled/);
    expect(await cli.ok('webhook', 'test', 'shop')).toContain('The endpoint answered 200.');
    const { id } = await endpoint.next();
    const rotated = (await cli.ok('webhook', 'rotate', 'shop', '--overlap', '2h')).trim();
    await cli.ok('webhook', 'redeliver', id);
    const again = await endpoint.next();
    expect(verified(again, secret)).toEqual(verified(again, rotated));

    endpoint.status = undefined;
    const testing = cli.run('webhook', 'test', 'shop');
    const failed = await endpoint.next();
    failed.answer(410, {}, 'a\x1b]0;title\x07');
    expect(await testing).toEqual(failure(1, 'The endpoint answered 410.'));
    expect(await cli.ok('webhook', 'deliveries', 'shop', '--status', 'dead')).toMatch(
      new RegExp(`^ID .*\\n${failed.id} +webhook.test +DEAD +1 .*\\n$`),
    );
    expect(await cli.ok('webhook', 'delivery', failed.id)).toContain('Answer:\n  a\\u001b]0;title');
    expect(await cli.json('webhook', 'update', 'shop', '--types', 'all')).toMatchObject({ types: null });
    expect(await cli.json('webhook', 'enable', 'shop')).toMatchObject({ enabled: true });
    endpoint.status = 200;
    expect(await cli.json('webhook', 'recover', 'shop', '--since', '2999-01-01')).toEqual({ count: 0 });
    expect(await cli.ok('webhook', 'recover', 'shop', '--since', '1h')).toContain('Queued 1 dead delivery');
    expect((await endpoint.next()).id).toBe(failed.id);
    expect(await cli.ok('audit', '--action', 'redeliverDeadDeliveries')).toMatch(/ shop +OK .*count=1/);
    expect(await cli.json('webhook', 'disable', 'shop')).toMatchObject({ enabled: false });
    await cli.ok('webhook', 'delete', 'shop');
    expect((await cli.run('webhook', 'deliveries', 'shop')).stderr).toContain('shop');
    expect(await cli.json('webhook', 'list')).toEqual([]);
  });
});

test('a part that keeps failing is told once, with its cause, and so is the recovery', async () => {
  let tries = 0;
  const nothing = async () => {};
  async function add() {
    if (++tries <= 2) throw new Error('The card was declined.');
  }
  const { admin } = await startServer({
    subscribers: [{ name: 'billing', add, resync: nothing, remove: nothing }],
  });
  const hook = await listenTo(admin, 'shop');
  await admin.change(op.OnboardTenantDocument, { name: 'acme' });
  await expect.poll(hook.events).toMatchObject([
    {
      type: 'tenant.failed',
      data: { phase: 'FAILED', previousPhase: 'REGISTERING', error: 'billing: The card was declined.' },
    },
    { type: 'tenant.active', data: { tenant: { name: 'acme' }, previousPhase: 'FAILED' } },
  ]);
});

test('a restart tells only what changed meanwhile, and one with a new history tells nothing', async () => {
  const server = await startServer();
  const hook = await listenTo(server.admin, 'shop');
  await server.admin.onboard('acme');
  await server.admin.deploy({ namespace: 'acme', name: 'f', code: answering('1') });
  const expected = ['tenant.active acme', 'function.deployed acme'];
  /** Whatever the start has queued is listed by the time that a later event has arrived. */
  async function expectOnlyNews(name: string, listed: number) {
    await server.admin.onboard(name);
    expected.push(`tenant.active ${name}`);
    await expect.poll(hook.told).toEqual(expected);
    const { deliveries } = await server.admin.send(op.WebhookDeliveriesDocument, { name: 'shop' });
    expect(deliveries.totalCount).toBe(listed);
  }
  await expect.poll(hook.told).toEqual(expected);

  await whileDown(server, async (cluster) =>
    expected.push(`tenant.active ${await makeNamespace(cluster, 'labelled', true)}`),
  );
  await expect.poll(hook.told).toEqual(expected);
  await expectOnlyNews('second', 4);

  const history = `${server.app.dataDir.path}/history.db`;
  await server.restart({}, async () => {
    for (const suffix of ['', '-wal', '-shm']) rmSync(history + suffix, { force: true });
  });
  await expectOnlyNews('third', 1);
});

test('a backup holds a webhook with its secret, and the restored server sends what was under way', async () => {
  const original = await startServer();
  const hook = await listenTo(original.admin, 'shop');
  hook.endpoint.status = undefined;
  await original.admin.onboard('acme');
  const { id } = await hook.endpoint.next();
  const [file, dataDir] = [newPath(), temporaryDirectory()];
  await new Cli({ TENANTRY_DATA_DIR: original.app.dataDir.path }).ok('backup', file);
  await original.app.stop();

  await new Cli({ TENANTRY_DATA_DIR: dataDir }).ok('restore', file);
  hook.endpoint.status = 200;
  const { admin } = await startServer({ settings: { TENANTRY_DATA_DIR: dataDir } });
  await expect
    .poll(() => admin.send(op.WebhookDeliveryDocument, { id }))
    .toMatchObject({ status: 'SUCCEEDED' });
  await admin.onboard('newer');
  await expect.poll(hook.told).toEqual(['tenant.active acme', 'tenant.active newer']);
});
