import { describe, expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { Cli } from '../support/cli.ts';
import { SettableClock } from '../support/fake-clock.ts';
import { sharedServer, startServer, type TestServer } from '../support/server.ts';
import {
  annotate,
  annotationsOf,
  deployHello,
  fissionKindsIn,
  makeNamespace,
  reaches,
  setLabel,
  timelineOf,
  whileDown,
} from '../support/tenants.ts';
import { newPath } from '../support/transfer.ts';

const day = 86_400;

async function retire({ admin }: TestServer, name: string, purgeAfterSeconds: number) {
  return (await admin.change(op.RetireTenantDocument, { name, purgeAfterSeconds, wait: true })).namespace;
}

const purgesOn = async ({ admin }: TestServer) =>
  (await admin.send(op.AuditLogDocument, { action: 'purgeTenant' })).nodes;

describe('on a running server', () => {
  const server = sharedServer();

  test('a purge comes at its time, frees the name, and is audited', async () => {
    const { admin, cluster } = server;
    const { name } = await admin.onboard('soon');
    await deployHello(server, name);
    const own = await admin.withNewToken(name);
    await retire(server, name, 30 * day);
    await retire(server, name, 1);

    await expect
      .poll(() => purgesOn(server))
      .toMatchObject([{ tenant: name, caller: 'server', outcome: 'OK' }]);
    await expect.poll(() => cluster.get(kinds.namespace, { name })).toBeUndefined();
    expect(await admin.tenant(name)).toMatchObject({ phase: 'REMOVED', purged: true, purgeAt: null });
    const entries = (await timelineOf(admin, name)).filter(({ kind }) => kind.startsWith('PURGE'));
    expect(entries).toMatchObject([
      { kind: 'PURGE_SCHEDULED', by: 'admin' },
      { kind: 'PURGE_SCHEDULED', by: 'admin' },
      { kind: 'PURGED', by: null },
    ]);
    const { nodes } = await admin.send(op.AuditLogDocument, { tenant: name, action: 'retireTenant' });
    expect(nodes[1].changes).toEqual([
      { field: 'mode', value: 'PURGE' },
      { field: 'purgeAfterSeconds', value: String(30 * day) },
      { field: 'purgeAt', value: entries[0].changes[0].to },
    ]);

    await admin.onboard(name, { expect: 'NEW' });
    expect(await admin.fn(name, 'hello')).toBeNull();
    expect((await own.raw(op.ViewerDocument)).errors).toMatchObject([
      { extensions: { code: 'UNAUTHENTICATED' } },
    ]);
  });

  test.each(['made', 'adopted'])(
    'what is meant for a retired tenant spares a live one and a namesake: %s',
    async (how) => {
      const { admin } = server;
      const name = how === 'adopted' ? await makeNamespace(server.cluster, 'meant') : 'meant';
      const conflict = [{ code: 'CONFLICT', message: expect.stringContaining('nothing was changed') }];
      const onboarding = (input) => admin.refusals(op.OnboardTenantDocument, { name, ...input });
      const purging = (input) =>
        admin.refusals(op.RetireTenantDocument, { name, mode: 'PURGE', wait: true, ...input });
      expect(await onboarding({ name: 'unheard-of', expect: 'RETIRED' })).toMatchObject([
        { code: 'NOT_FOUND' },
      ]);
      const { tenancy: expectedTenancy } = await admin.onboard(name, {
        expect: how === 'adopted' ? 'NAMESPACE' : 'NEW',
      });

      expect(await purging({ expectedTenancy, expectRetired: true })).toMatchObject(conflict);
      expect(await onboarding({ expect: 'RETIRED' })).toMatchObject(conflict);
      await retire(server, name, day);
      expect(await onboarding({ expect: 'NAMESPACE' })).toMatchObject(conflict);
      expect(await purging({ expectedTenancy, expectRetired: true })).toEqual([]);

      const { tenancy } = await admin.onboard(name);
      for (const [change, input] of [
        [op.SuspendTenantDocument, {}],
        [op.ResumeTenantDocument, {}],
        [op.UpdateTenantDocument, { displayName: 'Meant' }],
        [op.UpdateTenantQuotaDocument, { quota: [{ resource: 'pods', limit: '1' }] }],
      ] as const) {
        expect(await admin.refusals(change, { name, ...input, expectedTenancy })).toMatchObject(conflict);
        expect(await admin.refusals(change, { name, ...input, expectedTenancy: tenancy })).toEqual([]);
      }
      await retire(server, name, day);
      expect(await purging({ expectedTenancy })).toMatchObject(conflict);
      expect(await onboarding({ expect: 'RETIRED', expectedTenancy })).toMatchObject(conflict);
      expect(await admin.tenant(name)).toMatchObject({ phase: 'REMOVED', purged: false });
    },
  );

  test.each<[string, Partial<op.RetireTenantInput>]>([
    ['at least 1 second', { purgeAfterSeconds: 0 }],
    ['at least 1 second', { purgeAfterSeconds: -1, mode: 'PURGE' }],
    ['takes no delay', { purgeAfterSeconds: 60, mode: 'DETACH' }],
  ])('a delay is refused: %s, %j', async (cause, input) => {
    const { name } = await server.admin.onboard('staying');
    expect(await server.admin.refusals(op.RetireTenantDocument, { name, ...input })).toMatchObject([
      { code: 'INVALID', field: ['input', 'purgeAfterSeconds'], message: expect.stringContaining(cause) },
    ]);
    expect(await server.admin.tenant(name)).toMatchObject({ phase: 'ACTIVE' });
  });

  test('a time that is badly written with kubectl keeps the data, with a warning', async () => {
    const { name } = await server.admin.onboard('mistyped');
    await retire(server, name, day);
    await annotate(server.cluster, name, { 'tenantry.io/purge-at': '7' });
    expect(await server.admin.tenant(name)).toMatchObject({
      purged: false,
      purgeAt: null,
      warnings: [expect.stringContaining('so the data is kept')],
    });
  });
});

test('after a restart, just those are purged whose time has come and who have not come back', async () => {
  const clock = new SettableClock();
  const server = await startServer({ clock });
  const borrowed = await makeNamespace(server.cluster, 'borrowed');
  const spared = ['onboarded', 'labelled', 'labelled-briefly', 'labelled-while-down', 'detached', 'put-off'];
  const urls: Record<string, string> = {};
  for (const name of ['due', borrowed, ...spared]) {
    await server.admin.onboard(name);
    urls[name] = (await deployHello(server, name)).url;
    const asked = clock.now();
    const { phase, purged, purgeAt } = await retire(server, name, day);
    expect([phase, purged, (await call(urls[name])).status]).toEqual(['REMOVED', false, 404]);
    expect(Date.parse(purgeAt)).toBeGreaterThanOrEqual(asked + day * 1000);
  }
  expect(await server.admin.onboard('onboarded')).toMatchObject({ purgeAt: null });
  await setLabel(server.cluster, 'labelled', true);
  await setLabel(server.cluster, 'labelled-briefly', true);
  await setLabel(server.cluster, 'labelled-briefly', false);
  await expect
    .poll(() => annotationsOf(server.cluster, 'labelled-briefly'))
    .not.toHaveProperty(['tenantry.io/purge-at']);
  expect(await server.admin.retire('detached')).toMatchObject({ purgeAt: null });
  const { purgeAt } = await retire(server, 'put-off', 30 * day);

  await whileDown(server, (cluster) => {
    clock.aheadMs = 2 * day * 1000;
    return setLabel(cluster, 'labelled-while-down', true);
  });
  const purged = async () =>
    (await purgesOn(server)).map(({ tenant, outcome }) => `${tenant} ${outcome}`).sort();
  await expect.poll(purged).toEqual([`${borrowed} OK`, 'due OK']);
  await expect.poll(() => server.cluster.get(kinds.namespace, { name: 'due' })).toBeUndefined();
  expect(await fissionKindsIn(server.cluster, borrowed)).toEqual([]);
  await expect
    .poll(() => annotationsOf(server.cluster, borrowed))
    .toEqual({ 'tenantry.io/purged': expect.any(String) });

  await reaches(server, 'labelled-while-down', 'ACTIVE');
  expect((await call(urls['labelled-while-down'])).body).toBe('hello');
  for (const name of spared) {
    expect(await fissionKindsIn(server.cluster, name), name).toContain('Function');
    const kindsNoted = (await timelineOf(server.admin, name)).map(({ kind }) => kind);
    expect(kindsNoted.includes('PURGE_CANCELLED'), name).toBe(name !== 'put-off');
    expect((await server.admin.tenant(name)).purgeAt, name).toBe(name === 'put-off' ? purgeAt : null);
  }
});

test('a purge that was cut short is finished, and a label does not bring back half a tenant', async () => {
  const server = await startServer();
  const { name } = await server.admin.onboard(await makeNamespace(server.cluster, 'borrowed'), {
    displayName: 'Gone',
  });
  await deployHello(server, name);
  await server.admin.retire(name);
  await whileDown(server, async (cluster) => {
    await annotate(cluster, name, { 'tenantry.io/purging': 'true' });
    await setLabel(cluster, name, true);
  });
  await reaches(server, name, 'ACTIVE');
  expect(await fissionKindsIn(server.cluster, name)).toEqual([]);
  expect(await server.admin.send(op.TenantSettingsDocument, { name })).toMatchObject({ displayName: null });
});

test('a restored backup leaves a week to bring back a tenant whose purge has fallen due since', async () => {
  const clock = new SettableClock();
  clock.aheadMs = -10 * day * 1000;
  const original = await startServer({ clock });
  for (const name of ['overdue', 'later']) await original.admin.onboard(name);
  await deployHello(original, 'overdue');
  await retire(original, 'overdue', day);
  const { purgeAt } = await retire(original, 'later', 30 * day);
  const [file, dataDir] = [newPath(), newPath('restored')];
  await new Cli().ok('backup', file, '--data-dir', original.app.dataDir.path);

  const { stderr } = await new Cli().run('restore', file, '--data-dir', dataDir);
  expect(stderr).toBe('overdue is retired, and its purge is put off until 7 days from now.\n');
  const { admin } = await startServer({ settings: { TENANTRY_DATA_DIR: dataDir } });
  expect(await admin.tenant('later')).toMatchObject({ purgeAt });
  expect(Date.parse((await admin.tenant('overdue')).purgeAt)).toBeGreaterThan(Date.now() + 6 * day * 1000);
  await admin.onboard('overdue');
  expect(await admin.fn('overdue', 'hello')).not.toBeNull();
});

test('so does a Namespace that a restore tool has made again', async () => {
  const server = await startServer();
  const daysAgo = (days: number) => new Date(Date.now() - days * day * 1000).toISOString();
  const annotations = { 'tenantry.io/detached': daysAgo(40), 'tenantry.io/purge-at': daysAgo(10) };
  const { metadata } = await server.cluster.create(kinds.namespace, {
    metadata: { name: 'restored', annotations },
  });
  const inAWeek = new Date(Date.parse(metadata.creationTimestamp) + 7 * day * 1000).toISOString();
  await expect.poll(() => server.admin.tenant('restored')).toMatchObject({ purged: false, purgeAt: inAWeek });
  const { retirement } = server.app.controlPlane.services.tenants;
  expect(await retirement.purgeIfDue('restored')).toBe(false);
});
