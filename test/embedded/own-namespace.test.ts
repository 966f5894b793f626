// The chart refuses to make Tenantry's own namespace a tenant, but a setting or a label still can.
import { expect, test } from 'vitest';
import * as op from '../generated/operations.ts';
import { answering } from '../support/api.ts';
import { listenTo, startEndpoint } from '../support/endpoint.ts';
import { setPlan } from '../support/plans.ts';
import { sharedServer } from '../support/server.ts';
import { reaches } from '../support/tenants.ts';

const namespace = 'tenantry';
const server = sharedServer({ settings: { FISSION_DEFAULT_NAMESPACE: namespace } });
const entries = [{ key: 'value', value: 'mine' }];

test('its tenant can neither see, use nor change a webhook or a plan', async () => {
  await reaches(server, namespace, 'ACTIVE');
  await listenTo(server.admin, 'billing');
  await setPlan(server, 'pro');
  const tenant = await server.admin.withNewToken(namespace);
  expect(await tenant.send(op.SecretsDocument, {})).toEqual([]);
  const fn = { name: 'f', language: 'NODEJS', code: answering('1') };
  for (const name of ['webhook-billing', 'plan-pro']) {
    const refusals = [
      await tenant.refusals(op.SetSecretDocument, { name, entries }),
      await tenant.refusals(op.DeleteSecretDocument, { name }),
      await tenant.refusals(op.CreateFunctionDocument, { ...fn, secrets: [name] }),
    ];
    expect(refusals.flat().map(({ code }) => code)).toEqual(['CONFLICT', 'NOT_FOUND', 'NOT_FOUND']);
  }
});

test('a Secret that has the name of a new webhook or plan is named as the obstacle', async () => {
  const { admin } = server;
  await reaches(server, namespace, 'ACTIVE');
  const { url } = await startEndpoint(204);
  for (const [holds, operation, input] of [
    ['webhook', op.CreateWebhookDocument, { url }],
    ['plan', op.SetPlanDocument, {}],
  ]) {
    await admin.change(op.SetSecretDocument, { namespace, name: `${holds}-taken`, entries });
    expect(await admin.refusals(operation, { name: 'taken', ...input })).toMatchObject([
      { code: 'CONFLICT', message: expect.stringContaining(`tenantry/${holds}-taken is in the way`) },
    ]);
  }
});
