import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { InvokeFunctionDocument } from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { openKubernetes, uniqueName } from '../support/backend.ts';
import { startBuiltServer } from '../support/built-server.ts';
import { identifying, RawTenant } from '../support/fission.ts';
import { startGate } from '../support/gate.ts';
import { images } from '../support/images.ts';
import { startServer } from '../support/server.ts';

test('after kill -9 the same pods serve with no cold start, and only leftovers go', async () => {
  const cluster = await openKubernetes();
  const first = await startBuiltServer();
  const [acme, zeta] = [uniqueName('acme'), uniqueName('zeta')];
  for (const namespace of [acme, zeta]) {
    await first.admin.onboard(namespace);
    await first.admin.deploy({ namespace, name: 'pooled', code: identifying() });
  }
  await first.admin.deploy({ namespace: zeta, name: 'stale', code: identifying() });
  await first.admin.deploy({ namespace: acme, name: 'service', code: identifying(), executor: 'NEWDEPLOY' });
  const kept = [
    [acme, 'pooled'],
    [zeta, 'pooled'],
    [acme, 'service'],
  ];
  const invoke = async ({ admin }, [namespace, name]) =>
    (await admin.change(InvokeFunctionDocument, { namespace, name })).invocation;
  const before = await Promise.all([...kept, [zeta, 'stale']].map((target) => invoke(first, target)));

  const serving = async () => {
    const pods = await Promise.all(
      [acme, zeta].map((namespace) => cluster.list(kinds.pod, { namespace, labels: { functionName: true } })),
    );
    const loaded = ({ metadata }) =>
      metadata.annotations.svcHost || metadata.labels.executorType !== 'poolmgr';
    return pods.flatMap(({ items }) =>
      items.filter(loaded).map(({ metadata }) => `${metadata.labels.functionName} ${metadata.uid}`),
    );
  };
  await expect.poll(serving).toHaveLength(4);
  const uids = await serving();
  first.child.kill('SIGKILL');
  await first.ended;
  await cluster.patch(
    kinds.function,
    { namespace: zeta, name: 'stale' },
    { spec: { package: { functionName: 'other' } } },
  );

  const second = await startBuiltServer(first.settings);
  const after = await Promise.all(kept.map((target) => invoke(second, target)));
  expect(after).toMatchObject(kept.map((_, index) => ({ body: before[index].body, coldStart: false })));
  await expect.poll(serving).toEqual(uids.filter((pod) => !pod.startsWith('stale')));
});

test('two gateways never load their functions into the same pod', async () => {
  const [one, two] = [await startServer(), await startServer()];
  const tenant = await new RawTenant(one).start({ poolsize: 4 });
  await tenant.deploy('left', identifying('left'));
  await tenant.deploy('right', identifying('right'));
  await expect.poll(async () => (await two.admin.fn(tenant.name, 'right'))?.route).toBeTruthy();
  const ready = (pod) =>
    pod.status.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');
  await expect.poll(async () => (await tenant.pods()).filter(ready)).toHaveLength(4);

  const gate = await startGate();
  const targets = [
    [one, 'left'],
    [two, 'right'],
    [one, 'left'],
    [two, 'right'],
  ] as const;
  const calls = targets.map(([server, name]) =>
    call(`${server.routerUrl}/${tenant.name}/${name}${gate.query}`),
  );
  await gate.holding(4);
  gate.open();
  const bodies = (await Promise.all(calls)).map(({ body }) => body);
  expect(bodies.map((body) => body.slice(0, -36))).toEqual(['left', 'right', 'left', 'right']);
  expect(new Set(bodies).size).toBe(4);
});

test('an operator can name another fetcher image, and allow privileged fields', async () => {
  const server = await startServer({
    settings: { FETCHER_IMAGE: images.fetcher, TENANTRY_ALLOW_PRIVILEGED_PODS: 'true' },
  });
  const tenant = await new RawTenant(server).start({ runtime: { podspec: { hostIPC: true } } });
  expect((await call(await tenant.deploy('f', identifying()))).status).toBe(200);
  const [{ spec }] = await tenant.pods({ functionName: 'f' });
  expect(spec.hostIPC).toBe(true);
  expect(spec.containers[1]).toMatchObject({
    image: images.fetcher,
    command: ['/fetcher', '-secret-dir', '/secrets', '-cfgmap-dir', '/configs', '/userfunc'],
  });
});
