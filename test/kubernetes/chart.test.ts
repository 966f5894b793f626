// The gateway as a pod, with no rights but the chart's. A permission that is missing shows here.
import { beforeAll, expect, test } from 'vitest';
import type { Cluster } from '../../src/cluster/index.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { answering, brief, call } from '../support/api.ts';
import { openKubernetes, uniqueName } from '../support/backend.ts';
import { built, builtBy } from '../support/builds.ts';
import { chartNeeds, sharedRelease } from '../support/chart.ts';
import { kubectl } from '../support/cluster/control.ts';
import { languageImageSettings, loadLanguageImage } from '../support/language-images.ts';
import { suiteNeeding } from '../support/needs.ts';
import { printing } from '../support/printing.ts';
import { annotationsOf, fissionKindsIn, makeNamespace, objectsIn, provisioned } from '../support/tenants.ts';

suiteNeeding('the installed chart', chartNeeds, () => {
  const release = sharedRelease({
    settings: languageImageSettings,
    tenants: { createIngresses: true, protected: ['vault'], adoptable: ['borrowed-*'] },
  });
  const shop = uniqueName('shop');
  let cluster: Cluster;

  const setSecret = (namespace: string, value: string) =>
    release.admin.change(op.SetSecretDocument, { namespace, name: 'db', entries: [{ key: 'pass', value }] });
  const namesOf = async (...where: [string, Parameters<typeof objectsIn>[2]]) =>
    (await objectsIn(cluster, ...where)).map(({ metadata }) => metadata.name);
  const range = { from: new Date(0).toISOString(), to: new Date(Date.now() + 3_600_000).toISOString() };
  const usage = async () =>
    (await release.admin.send(op.UsageReportDocument, { ...range, byFunction: true })).nodes;

  beforeAll(async () => {
    cluster = await openKubernetes();
    await Promise.all([loadLanguageImage('nodejs'), release.admin.onboard(shop)]);
  });

  test('runs the main job through its Services', async () => {
    const { admin } = release;
    const namespace = uniqueName('acme');
    const events = admin.subscribe(op.NamespaceEventsDocument, { name: namespace });
    await events.until(({ kind }) => kind === 'SYNCED');
    expect((await admin.onboard(namespace)).warnings).toEqual([]);

    const hello = { namespace, name: 'hello' };
    const { url } = await admin.deploy({ ...hello, code: answering("'one'") });
    expect(url).toBe(`${release.routerUrl}/${namespace}/hello`);
    expect(await call(url)).toEqual({ status: 200, body: 'one' });
    await admin.change(op.UpdateFunctionDocument, { ...hello, code: answering("'two'") });
    expect(await call(url)).toEqual({ status: 200, body: 'two' });

    expect(await admin.retire(namespace)).toMatchObject({ phase: 'REMOVED', lastError: null });
    expect((await call(url)).status).toBe(404);
    expect(await provisioned(cluster, namespace)).toEqual([]);
    expect(await namesOf(namespace, [kinds.pod, kinds.deployment])).toEqual([]);
    await events.until((event) => brief(event) === 'REMOVED');
    const phases = events.events.filter(({ kind }) => kind === 'PHASE_CHANGED').map(brief);
    expect(phases).toEqual(['DISCOVERED', 'REGISTERING', 'ACTIVE', 'DEREGISTERING', 'REMOVED']);

    await admin.change(op.RetireTenantDocument, { name: namespace, mode: 'PURGE' });
    const left = await cluster.get(kinds.namespace, { name: namespace });
    expect(left?.status.phase ?? 'Terminating').toBe('Terminating');
  });

  test.concurrent('builds a function, and keeps the result on its volume', async () => {
    // Too large for a literal, even zipped.
    const script = `require('fs').writeFileSync('noise', require('crypto').randomBytes(300_000));`;
    const handler = answering("require('fs').statSync(__dirname + '/noise').size");
    const { url } = await release.admin.deploy({
      namespace: shop,
      name: 'built',
      ...builtBy(script, handler),
    });
    expect((await built(release.admin, shop, 'built')).status).not.toBe('FAILED');
    expect(await call(url)).toEqual({ status: 200, body: '300000' });
  });

  test.concurrent('gives a service its secret, replaces it when that changes, and lets it queue a job', async ({
    expect,
  }) => {
    const path = `process.env.TENANTRY_SECRETS_DIR + '/${shop}/db/pass'`;
    const queueing = `fetch(process.env.TENANTRY_FUNCTIONS_URL + '/service', {
      headers: { authorization: 'Bearer ' + process.env.TENANTRY_FUNCTIONS_TOKEN, 'x-fission-invoke-mode': 'async' },
    })`;
    const code = answering(
      `context.request.query.queue ? await (await ${queueing}).text() : require('fs').readFileSync(${path}, 'utf8')`,
    );
    await setSecret(shop, 'old');
    const input = { namespace: shop, name: 'service', code, secrets: ['db'] };
    const { url } = await release.admin.deploy({ ...input, executor: 'NEWDEPLOY', targetCpuPercent: 70 });
    expect(await call(url)).toEqual({ status: 200, body: 'old' });
    await setSecret(shop, 'new');
    expect(await call(url)).toEqual({ status: 200, body: 'new' });
    expect(await namesOf(shop, [kinds.service, kinds.autoscaler])).toHaveLength(2);

    const { invocationId: id } = JSON.parse((await call(`${url}?queue=1`)).body);
    await expect
      .poll(() => release.admin.send(op.JobDocument, { id }))
      .toMatchObject({ status: 'SUCCEEDED', answer: { body: 'new' } });
    await release.admin.change(op.DeleteFunctionDocument, { namespace: shop, name: 'service' });
    await expect.poll(() => namesOf(shop, [kinds.secret])).toEqual(['db']);
  });

  test.concurrent("fires a schedule, and shows its output to a tenant's token", async ({ expect }) => {
    const tenant = await release.admin.withNewToken(shop);
    await tenant.deploy({ name: 'talker', code: printing });
    const schedule = { name: 'often', functionName: 'talker', cron: '* * * * * *', subpath: '?say=tick' };
    await tenant.change(op.CreateTimeTriggerDocument, schedule);
    await expect
      .poll(async () => (await tenant.send(op.LogsDocument, { name: 'talker' })).logs[0]?.text)
      .toBe('tick');
    await tenant.change(op.DeleteTimeTriggerDocument, { name: 'often' });

    const [{ id }] = await release.admin.send(op.TenantTokensDocument, { namespace: shop });
    await release.admin.change(op.RevokeTenantTokenDocument, { namespace: shop, id });
    expect((await tenant.raw(op.ViewerDocument)).errors).toBeDefined();
  });

  test('checks code with each of its parsers', async () => {
    for (const language of ['NODEJS', 'PYTHON', 'RUBY', 'PHP'] as const) {
      const report = await release.admin.send(op.LintCodeDocument, { language, code: '<?php def (' });
      expect(JSON.stringify(report), language).toContain('"line":1');
    }
  });

  test('makes an Ingress for a trigger that asks for one', async () => {
    const spec = {
      relativeurl: `/${shop}/outside`,
      methods: ['GET'],
      createingress: true,
      functionref: { type: 'name', name: 'built' },
    };
    const trigger = await cluster.create(kinds.httpTrigger, {
      metadata: { namespace: shop, name: 'outside' },
      spec,
    });
    await expect.poll(() => namesOf(release.namespace, [kinds.ingress])).toHaveLength(1);
    await cluster.delete(kinds.httpTrigger, trigger.metadata);
    await expect.poll(() => namesOf(release.namespace, [kinds.ingress])).toEqual([]);
  });

  test('makes an Ingress for a domain, and takes it back if it has lost its labels', async () => {
    const host = `${shop}.example`;
    const ref = { namespace: release.namespace, name: `domain.${host}` };
    const ingresses = () => namesOf(release.namespace, [kinds.ingress]);
    await release.admin.change(op.AddDomainDocument, { namespace: shop, host });
    await expect.poll(ingresses).toEqual([ref.name]);
    await cluster.patch(kinds.ingress, ref, { metadata: { labels: null } });
    await expect.poll(async () => (await cluster.get(kinds.ingress, ref)).metadata.labels).toBeDefined();
    await release.admin.change(op.RemoveDomainDocument, { host });
    await expect.poll(ingresses).toEqual([]);
  });

  test('puts back what it provisioned, its own binding too, and says so in Events', async () => {
    const { name: namespace } = await release.admin.onboard(uniqueName('drift'));
    const whole = await provisioned(cluster, namespace);
    const binding = { namespace, name: 'tenantry-gateway-in-tenant' };
    const edits = [
      [kinds.serviceAccount, 'fission-fetcher', { automountServiceAccountToken: true }],
      [kinds.roleBinding, 'tenantry-builder', { subjects: [] }],
      [kinds.resourceQuota, 'tenantry', { spec: { hard: { pods: '999' } } }],
      [kinds.limitRange, 'tenantry', { spec: { limits: [] } }],
      [kinds.networkPolicy, 'tenantry-functions', { spec: { policyTypes: ['Ingress'] } }],
    ] as const;
    for (const [kind, name, edit] of edits) {
      await cluster.patch(kind, { namespace, name }, edit);
      await expect.poll(() => cluster.get(kind, { namespace, name })).not.toMatchObject(edit);
    }
    await cluster.delete(kinds.roleBinding, (await cluster.get(kinds.roleBinding, binding)).metadata);

    await expect.poll(() => provisioned(cluster, namespace)).toEqual(whole);
    await expect
      .poll(async () => (await objectsIn(cluster, namespace, [kinds.event])).map(({ reason }) => reason))
      .toEqual(expect.arrayContaining(['TenantFailed', 'TenantRecovered']));
  });

  test.each(['live', 'detached'])("purges a %s tenant in someone else's namespace", async (state) => {
    const { admin } = release;
    const namespace = await makeNamespace(cluster, 'borrowed');
    await cluster.create(kinds.secret, { metadata: { namespace, name: 'theirs' } });
    await admin.onboard(namespace);
    await setSecret(namespace, 'ours');
    await admin.change(op.SetConfigMapDocument, { namespace, name: 'ours', entries: [] });
    await admin.deploy({ namespace, name: 'hello', code: answering('1') });
    if (state === 'detached') {
      await admin.retire(namespace);
      expect(await provisioned(cluster, namespace)).toEqual([]);
    }

    expect(await admin.retire(namespace, 'PURGE')).toMatchObject({ phase: 'REMOVED', lastError: null });
    expect(await namesOf(namespace, [kinds.secret, kinds.configMap])).toEqual(['theirs', 'kube-root-ca.crt']);
    expect(await fissionKindsIn(cluster, namespace)).toEqual([]);
    await expect.poll(() => provisioned(cluster, namespace)).toEqual([]);
    await expect
      .poll(() => annotationsOf(cluster, namespace))
      .toEqual({ 'tenantry.io/purged': expect.any(String) });
  });

  test('makes and revokes a named admin token', async () => {
    const { created } = await release.admin.change(op.CreateAdminTokenDocument, { name: 'billing' });
    const named = release.admin.as(created.secret);
    expect(await named.send(op.ViewerDocument)).toMatchObject({ admin: true });
    await release.admin.change(op.RevokeAdminTokenDocument, { id: created.token.id });
    expect((await named.raw(op.ViewerDocument)).errors).toBeDefined();
  });

  test('creates, changes and deletes a plan', async () => {
    for (const instances of [1, 2]) {
      const { plan } = await release.admin.change(op.SetPlanDocument, { name: 'pro', limits: { instances } });
      expect(plan.limits).toMatchObject({ instances });
    }
    await release.admin.change(op.DeletePlanDocument, { name: 'pro' });
  });

  test('was refused nothing along the way', async () => {
    const { problems, watches } = await release.admin.send(op.SystemDocument);
    expect([problems, watches.filter(({ healthy }) => !healthy)]).toEqual([[], []]);
    const lines = (await release.logs()).split('\n');
    expect(lines.filter((line) => /forbidden|"level":"error"/i.test(line))).toEqual([]);
  });

  test('tells an admin why a protected namespace cannot be a tenant', async () => {
    expect(await release.admin.refusals(op.OnboardTenantDocument, { name: 'vault' })).toMatchObject([
      {
        code: 'CONFLICT',
        message:
          'The namespace vault is protected, so Tenantry may not use it. It is listed in the Helm value tenants.protected. Choose another name, or have a cluster admin take it off that list.',
      },
    ]);
  });

  test("takes up someone else's namespace only once a cluster admin has done as it says", async () => {
    const name = await makeNamespace(cluster, 'payments');
    const [{ code, message }] = await release.admin.refusals(op.OnboardTenantDocument, { name });
    expect([code, await annotationsOf(cluster, name)]).toEqual(['CONFLICT', {}]);
    expect(message).toMatch(/^The namespace .* has never been a tenant.*tenants\.adoptable\.$/);

    await kubectl(/"kubectl (.*)"/.exec(message)[1].split(' '));
    expect((await release.admin.onboard(name)).phase).toBe('ACTIVE');
    // From now on the platform can retire it and bring it back by itself.
    await release.admin.retire(name, 'PURGE');
    expect((await release.admin.onboard(name)).phase).toBe('ACTIVE');
  });

  test('keeps its history when its pod is deleted', async () => {
    const { admin } = release;
    const eventsAfter = async (after?: string) => {
      const subscribed = admin.subscribe(op.NamespaceEventsDocument, { name: shop, after });
      await subscribed.until(({ kind }) => kind === 'SYNCED');
      subscribed.stop();
      return subscribed.events;
    };
    const { cursor } = (await eventsAfter()).at(-1);
    await admin.change(op.UpdateTenantQuotaDocument, {
      name: shop,
      quota: [{ resource: 'pods', limit: '77' }],
    });
    const history = async () => ({
      usage: await usage(),
      audit: (await admin.send(op.AuditLogDocument, { tenant: shop })).nodes,
      timeline: (await admin.send(op.TimelineDocument, { name: shop })).timeline.nodes,
      // What it uses of its quota is no history: pods come and go meanwhile.
      record: await admin.tenant(shop).then(({ quota, ...record }) => ({
        ...record,
        limits: quota.map(({ limit }) => limit),
      })),
      events: (await eventsAfter(cursor)).filter(({ kind }) => kind !== 'SYNCED'),
    });
    const before = await history();
    expect(before.usage).toContainEqual(expect.objectContaining({ functionName: 'built', calls: 1 }));
    expect(before.audit[0].action).toBe('updateTenantQuota');
    expect(before.timeline.map(({ kind }) => kind)).toContain('QUOTA_CHANGED');
    expect(before.events[0].kind).toBe('UPDATED');

    // Unlike an upgrade, this starts the next pod while the old one still has the file open.
    const [pod] = await release.pods();
    await release.kubectl(['delete', 'pod', pod.name]);
    await release.rolledOut();
    expect(await history()).toEqual(before);
  });

  test('keeps its identity, tokens, archives and history through an upgrade, and through an uninstall', async () => {
    const secrets = () =>
      Promise.all(['tenantry-admin', 'tenantry-installation'].map((name) => release.secret(name)));
    const before = { secrets: await secrets(), pods: await release.pods(), usage: await usage() };
    const tenant = await release.admin.withNewToken(shop);

    await release.upgrade({ podAnnotations: { upgrade: '1' } });
    expect(await release.pods()).not.toEqual(before.pods);
    expect(await secrets()).toEqual(before.secrets);

    await release.uninstall();
    // The gateway lost its rights before it could give this up, and a successor would wait for it to lapse.
    await release.kubectl(['delete', 'leases', '--all']);
    // So that the next call must download the archive again.
    for (const pod of await objectsIn(cluster, shop, [kinds.pod], { labels: { functionName: 'built' } }))
      await cluster.delete(kinds.pod, pod.metadata, { graceSeconds: 0 });
    await release.install();
    expect(await usage()).toEqual(before.usage);
    expect(await secrets()).toEqual(before.secrets);
    expect(await call((await tenant.fn(shop, 'built')).url)).toEqual({ status: 200, body: '300000' });
  });
});
