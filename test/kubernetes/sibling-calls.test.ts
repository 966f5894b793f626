// Pods that call one another, through any of three replicas.
import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import * as op from '../generated/operations.ts';
import { call } from '../support/api.ts';
import { uniqueName } from '../support/backend.ts';
import { kubectl } from '../support/cluster/control.ts';
import { leaving } from '../support/flows.ts';
import { startGate } from '../support/gate.ts';
import { images } from '../support/images.ts';
import { suiteNeeding } from '../support/needs.ts';
import { postgresqlNeeds, replicaSettings, sharedPostgresql } from '../support/postgresql.ts';
import { startServer } from '../support/server.ts';
import { cutAtDepth, relay, relayServer } from '../support/siblings.ts';

const container = {
  executor: 'CONTAINER',
  language: undefined,
  image: images.nodejs,
  port: 8080,
  command: ['node', '-e', relayServer],
};
const atDepth = (depth: number) => ({ status: 200, body: String(depth) });
const secretName = 'tenantry.function-tokens';

suiteNeeding('functions on pods', postgresqlNeeds, () => {
  const postgresql = sharedPostgresql();

  test('call one another under every executor, and a loop is cut off across replicas', {
    timeout: 300_000,
  }, async () => {
    const settings = { ...(await replicaSettings(postgresql)), TENANTRY_EGRESS_ALLOW: '' };
    const replicas = [
      await startServer({ settings }),
      await startServer({ settings }),
      await startServer({ settings }),
    ];
    const [{ admin, cluster, routerUrl }] = replicas;
    const { name: namespace } = await admin.onboard(uniqueName('siblings'));
    await admin.deploy({ namespace, name: 'pooled', code: relay, maxInstances: 1 });
    await admin.deploy({ namespace, name: 'service', code: relay, executor: 'NEWDEPLOY' });
    await admin.deploy({ namespace, name: 'image', ...container });
    const ask = (path: string) => call(`${routerUrl}/${namespace}/${path}`);
    expect(await ask('pooled?via=service,image,pooled')).toEqual(atDepth(3));

    const { url, token } = JSON.parse((await ask('service?access')).body);
    const policy = await cluster.get(kinds.networkPolicy, { namespace, name: 'tenantry-functions' });
    const flow = { address: new URL(url).hostname, port: Number(new URL(url).port) };
    expect(leaving(policy, { flow })).toEqual(['flow']);
    const visible = await kubectl([
      'get',
      'pods,deployments,functions.fission.io,events',
      '-n',
      namespace,
      '-o',
      'json',
    ]);
    expect(visible).toContain('TENANTRY_FUNCTIONS_TOKEN');
    expect(visible).not.toContain('tnt_fn_');
    expect(JSON.stringify(await admin.send(op.SecretsDocument, { namespace }))).not.toContain(secretName);

    const urls = replicas.map(({ app }) => `${app.urls.api}/siblings`);
    const send = (replica: number, path: string, mark = '0') =>
      call(`${urls[replica]}/${path}`, {
        headers: { authorization: `Bearer ${token}`, 'x-fission-call': mark },
      });
    const inTurn = urls.map((each) => `url=${each}`).join('&');
    await expect.poll(() => ask(`pooled?via=${'service,pooled,'.repeat(8)}&${inTurn}`)).toEqual(atDepth(16));
    expect(await ask(`pooled?loop=service,pooled&${inTurn}`)).toEqual(cutAtDepth);

    // A container has no host to name its call, so the replica that it asks has to find that on another.
    const onward = (from: number, to: number, mark: string) =>
      send(from, `image?via=pooled&url=${urls[to]}`, mark);
    for (const [from, to] of [
      [0, 1],
      [1, 0],
      [1, 2],
    ]) {
      await expect.poll(() => onward(from, to, '14')).toEqual(atDepth(16));
      expect(await onward(from, to, '15')).toEqual(cutAtDepth);
    }
    const gate = await startGate();
    const deep = send(1, `image${gate.query}`, '15');
    await gate.holding(1);
    expect(await onward(2, 1, '0')).toEqual(atDepth(2));
    gate.open();
    await deep;

    await admin.change(op.DeleteFunctionDocument, { namespace, name: 'service' });
    for (const replica of urls.keys())
      await expect.poll(async () => (await send(replica, 'pooled')).status).toBe(401);
    await admin.retire(namespace);
    expect(await cluster.get(kinds.secret, { namespace, name: secretName })).toBeUndefined();
  });
});

test('a container has a token for as long as the quota has room, and its Secret goes with the last service', async () => {
  const { admin, cluster, routerUrl } = await startServer({ settings: { QUOTA_SECRETS: '1' } });
  const { name: namespace } = await admin.onboard(uniqueName('tight'));
  const [image, own] = [
    { namespace, name: 'image' },
    { namespace, name: 'own' },
  ];
  const access = async () => JSON.parse((await call(`${routerUrl}/${namespace}/image?access`)).body);
  await admin.change(op.SetSecretDocument, { ...own, entries: [] });
  await admin.deploy({ ...image, ...container, minInstances: 1 });
  expect(await access()).toEqual({});
  expect((await admin.fn(namespace, 'image')).statusMessage).toMatch(/cannot call other functions.*quota/);

  await admin.change(op.DeleteSecretDocument, own);
  await expect.poll(access).toHaveProperty('token');
  expect((await admin.fn(namespace, 'image')).statusMessage).toBeNull();

  const codeOf = async (refusals) => (await refusals)[0]?.code;
  const hidden = { namespace, name: secretName };
  expect([
    await codeOf(admin.refusals(op.SetSecretDocument, { ...hidden, entries: [] })),
    await codeOf(admin.refusals(op.DeleteSecretDocument, hidden)),
    await codeOf(admin.refusals(op.UpdateFunctionDocument, { ...image, secrets: [secretName] })),
  ]).toEqual(['INVALID', 'NOT_FOUND', 'NOT_FOUND']);

  await admin.change(op.DeleteFunctionDocument, image);
  await expect.poll(() => cluster.get(kinds.secret, hidden)).toBeUndefined();
  await admin.change(op.SetSecretDocument, { ...own, entries: [] });
});
