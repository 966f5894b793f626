import { expect, test } from 'vitest';
import { functionMarks } from '../../src/cluster/annotations.ts';
import { fetcherAccount } from '../../src/cluster/fission.ts';
import { kinds } from '../../src/cluster/kinds.ts';
import { isGoing, isReady } from '../../src/workloads/pods/pod-status.ts';
import { answering, call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { kubectl } from '../support/cluster/control.ts';
import { environment, RawTenant } from '../support/fission.ts';
import { startProxied } from '../support/proxied-server.ts';
import { startServer } from '../support/server.ts';

/** Resolves to the pool's one pod, once that is ready and is not the former. */
async function warmPod(tenant: RawTenant, former?) {
  const warm = async () => (await tenant.pods({ managed: 'true' })).filter(isReady);
  await expect
    .poll(async () => (await warm()).map(({ metadata }) => metadata.uid === former?.metadata.uid))
    .toEqual([false]);
  return (await warm())[0];
}

test("a warm pod goes with the fetcher's account, and one whose token is dead fails no call", async () => {
  const { proxy, server } = await startProxied();
  const tenant = await new RawTenant(server).start({ terminationGracePeriod: 2 });
  const first = await warmPod(tenant);
  await tenant.delete(kinds.serviceAccount, fetcherAccount);
  const second = await warmPod(tenant, first);

  // This time the server does not hear of it. The API server remembers a good token for ten seconds.
  proxy.stallWatches(({ path }) => path.endsWith('/serviceaccounts'));
  const token = (await kubectl(['create', 'token', fetcherAccount, '-n', tenant.name])).trim();
  const isAccepted = () =>
    kubectl(['get', '--raw', '/version', '--token', token]).then(
      () => true,
      () => false,
    );
  expect(await isAccepted()).toBe(true);
  await tenant.delete(kinds.serviceAccount, fetcherAccount);
  await kubectl(['create', 'serviceaccount', fetcherAccount, '-n', tenant.name]);
  await expect.poll(isAccepted, { interval: 1000 }).toBe(false);

  await tenant.create({ kind: 'Secret', metadata: { namespace: tenant.name, name: 'db' } });
  const url = await tenant.deploy('f', answering("require('os').hostname()"), {
    secrets: [{ namespace: tenant.name, name: 'db' }],
  });
  // The server first notes the secret's version, which would call off a cold start that was under way.
  const { functions } = server.app.controlPlane.caches;
  await expect.poll(() => functionMarks.read(functions.get(tenant.name, 'f'), 'configuration')).toBeTruthy();
  const { status, body } = await call(url);
  expect([status, body === second.metadata.name]).toEqual([200, false]);
  const claims = proxy.requests.filter(({ method, path }) => method === 'PATCH' && path.includes('/pods/'));
  expect(claims[0].path).toContain(second.metadata.name);
});

test("the operator's pod spec reaches function pods, and a change of it replaces the warm ones", async () => {
  const podSpec = (runAsUser: number) => ({
    TENANTRY_RUNTIME_POD_SPEC: JSON.stringify({
      securityContext: { runAsUser },
      tolerations: [{ key: 'functions', operator: 'Exists' }],
      hostIPC: true,
    }),
  });
  const server = await startServer({ settings: podSpec(1000) });
  const renamed = { name: 'main', env: [{ name: 'A', value: 'renamed' }] };
  const runtime = { container: { name: 'main' }, podspec: { containers: [renamed] } };
  const tenant = await new RawTenant(server).start({ runtime, terminationGracePeriod: 2 });
  const first = await warmPod(tenant);
  expect(first.spec).toMatchObject({ hostIPC: true, containers: [{ name: 'main' }, { name: 'fetcher' }] });
  expect(first.spec.tolerations).toContainEqual({ key: 'functions', operator: 'Exists' });

  await server.restart(podSpec(2000));
  await warmPod(tenant, first);
  const code = answering(
    "[process.env.A, process.getuid(), require('fs').statSync('/userfunc/deployarchive').uid]",
  );
  expect(await call(await tenant.deploy('f', code))).toEqual({ status: 200, body: 'renamed,2000,2000' });
});

test('a warm pod makes way at a full quota, although the watch has yet to tell of it', async () => {
  const { proxy, server } = await startProxied();
  const { name } = await server.admin.onboard(uniqueName('full'), {
    quota: [{ resource: 'pods', limit: '1' }],
  });
  const tenant = new RawTenant(server, name);
  const resumeWatch = proxy.cutWatches(({ path }) => path === '/api/v1/pods');
  await tenant.create(environment(name));
  const url = await tenant.deploy('large', answering("'large'"), {
    resources: { limits: { memory: '700Mi' } },
  });
  await expect.poll(() => tenant.pods()).toHaveLength(1);

  const answer = call(url);
  const staying = async () => (await tenant.pods({ managed: 'true' })).filter((pod) => !isGoing(pod));
  await expect.poll(staying).toEqual([]);
  resumeWatch();
  expect(await answer).toEqual({ status: 200, body: 'large' });
});
