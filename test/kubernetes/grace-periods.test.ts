import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { uniqueName } from '../support/backend.ts';
import { fn, RawTenant, strategy } from '../support/fission.ts';
import { startServer } from '../support/server.ts';

// `fission fn run-container` writes 0 unless it is given a number.
test('Kubernetes takes the Deployment of a container function with a grace period of 0 or 1', async () => {
  const server = await startServer();
  const tenant = new RawTenant(server, uniqueName('grace'));
  await server.admin.onboard(tenant.name, { quota: [{ resource: 'pods', limit: '0' }] });
  const containers = [{ name: 'main', image: 'absent:1', ports: [{ containerPort: 80 }] }];
  for (const [given, expected] of [
    [0, 60],
    [1, 1],
  ]) {
    const functionName = `given-${given}`;
    const podspec = { containers, terminationGracePeriodSeconds: given };
    await tenant.create(
      fn(tenant.name, functionName, { ...strategy('container', { MinScale: 1 }), podspec }),
    );
    const scope = { namespace: tenant.name, labels: { functionName } };
    await expect
      .poll(async () => (await server.cluster.list(kinds.deployment, scope)).items[0]?.spec.template.spec)
      .toMatchObject({
        terminationGracePeriodSeconds: expected,
        containers: [{ lifecycle: { preStop: { sleep: { seconds: 1 } } } }],
      });
  }
});
