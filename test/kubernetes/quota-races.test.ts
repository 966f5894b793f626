import { expect, onTestFinished, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { openKubernetes, uniqueName } from '../support/backend.ts';
import { openProxy } from '../support/proxied-server.ts';

test('creates succeed although the API server loses races for their quota', async () => {
  const proxy = await openProxy();
  const [cluster, rival] = [await openKubernetes(proxy.kubeconfig), await openKubernetes()];
  const namespace = uniqueName('races');
  await rival.create(kinds.namespace, { metadata: { name: namespace } });
  onTestFinished(async () => void (await rival.delete(kinds.namespace, { name: namespace })));
  const quota = { namespace, name: 'all' };
  await rival.create(kinds.resourceQuota, { metadata: quota, spec: { hard: { secrets: '1000' } } });
  await expect.poll(async () => (await rival.get(kinds.resourceQuota, quota)).status?.used).toBeDefined();

  const hasLost = () => proxy.requests.some(({ status }) => status === 409);
  let turn = 0;
  const repeat = async (write: (name: string) => Promise<unknown>) => {
    while (!hasLost() && turn < 3000) await write(`turn-${turn++}`);
  };
  const disturb = (name: string) =>
    rival.patch(kinds.resourceQuota, quota, { metadata: { labels: { name } } });
  const create = (name: string) => cluster.create(kinds.secret, { metadata: { namespace, name } });
  await Promise.all([disturb, disturb, disturb, create].map(repeat));
  expect(hasLost()).toBe(true);
});
