// What a comparison needs of the backend: its secrets, its quota, and marks that last.
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { uniqueName } from '../support/backend.ts';
import { differenceOf, digestOf, match, problemsIn, tenantsOf } from '../support/differences.ts';
import { startServer } from '../support/server.ts';
import { annotationsOf, makeNamespace } from '../support/tenants.ts';

test('marks outlast edits, a restart and a retirement, and end with a purge', async () => {
  const server = await startServer();
  const [name, namespace] = ['platform', await makeNamespace(server.cluster, 'adopted')];
  const manifestOf = (tenant: object) => ({ name, tenants: { [namespace]: tenant } });
  const odd = (value: unknown) => Object.fromEntries(['__proto__', 'constructor'].map((key) => [key, value]));
  const secrets = { db: odd(digestOf('é')) };
  const first = manifestOf({
    labels: { tier: 'gold' },
    metadata: odd(1),
    secrets,
    configMaps: { old: odd('x') },
  });

  expect(problemsIn(await differenceOf(server.admin, first))).toEqual([
    `ALREADY_EXISTS tenants.${namespace}`,
  ]);
  expect(await match(server.admin, first, { adopt: true })).toEqual([
    `CREATE TENANT ${namespace}`,
    'CREATE SECRET db',
    'CREATE CONFIG_MAP old',
  ]);
  const { data } = await server.cluster.get(kinds.configMap, { namespace, name: 'old' });
  expect(Object.entries(data)).toEqual(Object.entries(odd('x')));

  const emptied = manifestOf({ ...first.tenants[namespace], configMaps: { old: {} } });
  expect(await match(server.admin, emptied)).toEqual(['UPDATE CONFIG_MAP old']);

  await server.cluster.create(kinds.secret, { metadata: { namespace, name: 'foreign' } });
  const clashing = await differenceOf(server.admin, manifestOf({ secrets: { foreign: {} } }));
  expect(problemsIn(clashing)).toEqual([`CONFLICT tenants.${namespace}.secrets.foreign`]);

  await server.admin.change(op.SetConfigMapDocument, {
    namespace,
    name: 'old',
    entries: [{ key: 'a', value: 'b' }],
  });
  await server.admin.change(op.UpdateTenantDocument, { name: namespace, displayName: 'By hand' });
  await server.restart();
  const { admin } = server;
  expect(await tenantsOf(admin, name)).toEqual([namespace]);
  expect(await match(admin, { name }, { prune: true, dropped: [namespace] })).toEqual([
    `DETACH TENANT ${namespace}`,
  ]);
  expect(await tenantsOf(admin, name)).toEqual([]);

  const second = manifestOf({ secrets, configMaps: { new: {} } });
  expect(problemsIn(await differenceOf(admin, second, { adopt: true }))).toEqual([
    `CONFLICT tenants.${namespace}`,
  ]);
  expect(await match(admin, second, { revive: true, prune: true })).toEqual([
    `REVIVE TENANT ${namespace}`,
    `UPDATE TENANT ${namespace}`,
    'CREATE CONFIG_MAP new',
    'DELETE CONFIG_MAP old',
  ]);
  const settings = await admin.send(op.TenantSettingsDocument, { name: namespace });
  expect(settings).toMatchObject({ displayName: 'By hand', labels: [], metadata: null });

  await admin.retire(namespace, 'PURGE');
  expect(JSON.stringify(await annotationsOf(server.cluster, namespace))).not.toContain(name);

  // The quota counts all config maps, of which a cluster makes one itself.
  const full = uniqueName('full');
  const within = (configMaps: object, most: number) => ({
    name,
    tenants: { [full]: { quota: { configmaps: String(most) }, configMaps } },
  });
  await match(admin, within({ a: {} }, 5));
  const { length } = (await server.cluster.list(kinds.configMap, { namespace: full })).items;
  const swapped = within({ b: {} }, length);
  expect(problemsIn(await differenceOf(admin, swapped))).toEqual([
    `QUOTA_EXCEEDED tenants.${full}.configMaps.b`,
  ]);
  expect(await match(admin, swapped, { prune: true })).toEqual([
    `UPDATE TENANT ${full}`,
    'DELETE CONFIG_MAP a',
    'CREATE CONFIG_MAP b',
  ]);
});
