// What a replica does when it leads again, after another has led and died in the middle of its work.
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { publishProvisionally } from '../support/half-done.ts';
import { suiteNeeding } from '../support/needs.ts';
import { postgresqlNeeds, replicaSettings, sharedPostgresql } from '../support/postgresql.ts';
import { startServer } from '../support/server.ts';

suiteNeeding('a replica', postgresqlNeeds, () => {
  const postgresql = sharedPostgresql();

  test('a second term settles all that the leader in between left half done', async () => {
    const server = await startServer({ settings: await replicaSettings(postgresql) });
    const { cluster, admin } = server;
    const { election, services } = server.app.controlPlane;
    const { name: namespace } = await admin.onboard(uniqueName('term'));
    for (const name of ['private', 'doomed'])
      await admin.deploy({ namespace, name, code: answering('"secret"'), public: false });
    const statusForStrangers = async () => (await call(`${server.routerUrl}/${namespace}/private`)).status;
    const [lease] = (await cluster.list(kinds.lease, { name: 'tenantry-leader' })).items;
    const giveLeaseTo = (holderIdentity: string) =>
      cluster.patch(kinds.lease, lease.metadata, { spec: { holderIdentity } });

    await giveLeaseTo('http://127.0.0.1:1 another');
    await expect.poll(() => election.leads).toBe(false);
    await publishProvisionally(cluster, namespace, 'private');
    const deleting = { metadata: { annotations: { 'tenantry.io/deleting': 'true' } } };
    await cluster.patch(kinds.function, { namespace, name: 'doomed' }, deleting);
    const account = { namespace, name: 'fission-builder' };
    await cluster.delete(kinds.serviceAccount, (await cluster.get(kinds.serviceAccount, account)).metadata);
    await expect.poll(statusForStrangers).toBe(200);
    await services.manager.caughtUp(namespace, 30_000);
    // A follower writes nothing of its own accord.
    expect(await cluster.get(kinds.serviceAccount, account)).toBeUndefined();

    await giveLeaseTo('');
    await expect.poll(statusForStrangers).toBe(404);
    await expect.poll(() => cluster.get(kinds.function, { namespace, name: 'doomed' })).toBeUndefined();
    await expect.poll(() => cluster.get(kinds.serviceAccount, account)).toBeDefined();
    expect(await admin.fn(namespace, 'private')).toMatchObject({ public: false, status: 'READY' });
  });
});
