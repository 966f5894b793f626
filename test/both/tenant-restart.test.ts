import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { RetireTenantDocument, SummaryDocument, SuspendTenantDocument } from '../generated/operations.ts';
import { uniqueName } from '../support/backend.ts';
import { startServer } from '../support/server.ts';
import {
  annotationsOf,
  comesToRest,
  makeNamespace,
  objectsIn,
  provisioned,
  reaches,
  setLabel,
  whileDown,
} from '../support/tenants.ts';

test('a restart restores every record and changes no object', async () => {
  const server = await startServer();
  const [active, detached] = [uniqueName('active'), uniqueName('detached')];
  await Promise.all([active, detached].map((name) => server.admin.onboard(name)));
  const { namespace } = await server.admin.change(SuspendTenantDocument, { name: active });
  await server.admin.retire(detached);
  await comesToRest(server, active);
  await expect
    .poll(() => annotationsOf(server.cluster, detached))
    .toMatchObject({ 'tenantry.io/phase': 'REMOVED' });
  const objects = () =>
    Promise.all([
      ...[active, detached].map((name) => server.cluster.get(kinds.namespace, { name })),
      objectsIn(server.cluster, active, [kinds.roleBinding, kinds.limitRange, kinds.networkPolicy]),
    ]);
  const before = await objects();

  await server.restart();
  const { id, createdAt } = namespace;
  expect(await reaches(server, active, 'ACTIVE')).toMatchObject({ id, createdAt, suspended: true });
  await reaches(server, detached, 'REMOVED');
  // Status is written in order, so this write comes after any for the other two.
  await comesToRest(server, await makeNamespace(server.cluster, 'later', true));
  expect(await objects()).toEqual(before);
});

test('labels that change while the server is down take effect when it starts', async () => {
  const server = await startServer();
  const lost = await makeNamespace(server.cluster, 'lost', true);
  const gained = await makeNamespace(server.cluster, 'gained');
  await comesToRest(server, lost);

  await whileDown(server, (cluster) =>
    Promise.all([setLabel(cluster, lost, false), setLabel(cluster, gained, true)]),
  );
  await reaches(server, gained, 'ACTIVE');
  await reaches(server, lost, 'REMOVED');
  expect(await provisioned(server.cluster, lost)).toEqual([]);
});

test('under track-only a lost label is a warning, across restarts too, and retiring still works', async () => {
  const server = await startServer({ settings: { TENANTRY_REMOVAL_STRATEGY: 'track-only' } });
  const name = await makeNamespace(server.cluster, 'tracked', true);
  await comesToRest(server, name);
  const warned = { phase: 'ACTIVE', warnings: [expect.stringContaining('has lost its label')] };

  await setLabel(server.cluster, name, false);
  await expect.poll(() => server.admin.tenant(name)).toMatchObject(warned);
  await server.restart();
  await expect.poll(() => server.admin.tenant(name)).toMatchObject(warned);

  expect(await server.admin.retire(name)).toMatchObject({ phase: 'REMOVED', warnings: [] });
  await server.restart();
  await reaches(server, name, 'REMOVED');
});

test('static namespaces need no label, cannot be retired, and are FAILED until they exist', async () => {
  const [listed, fallback] = [uniqueName('listed'), uniqueName('default')];
  const server = await startServer({
    settings: { FISSION_RESOURCE_NAMESPACES: listed, FISSION_DEFAULT_NAMESPACE: fallback },
  });
  const { admin, cluster } = server;
  expect(await admin.tenant(listed)).toMatchObject({
    phase: 'FAILED',
    source: 'ENV',
    lastError: 'The namespace does not exist. It is onboarded as soon as it does.',
  });
  expect((await admin.send(SummaryDocument)).sources).toContainEqual({ source: 'ENV', count: 2 });

  const { metadata } = await cluster.create(kinds.namespace, { metadata: { name: listed } });
  expect(await reaches(server, listed, 'ACTIVE')).toMatchObject({ uid: metadata.uid, lastError: null });
  expect(await admin.onboard(fallback)).toMatchObject({ source: 'ENV' });

  await setLabel(cluster, fallback, false);
  // Its answer comes after the server has seen the write before it.
  await admin.change(SuspendTenantDocument, { name: fallback });
  expect((await admin.tenant(fallback)).transitions.map(({ to }) => to)).toEqual([
    'DISCOVERED',
    'REGISTERING',
    'FAILED',
    'ACTIVE',
  ]);
  expect(await admin.refusals(RetireTenantDocument, { name: fallback, mode: 'PURGE' })).toMatchObject([
    { code: 'CONFLICT', message: expect.stringContaining('is a static tenant') },
  ]);

  await server.restart({ FISSION_RESOURCE_NAMESPACES: '' });
  await reaches(server, listed, 'REMOVED');
  expect(await provisioned(server.cluster, listed)).toEqual([]);
});
